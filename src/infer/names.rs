//! Tokenizes column names, and lists the keywords that indicate each role.

use std::{borrow::Cow, cell::OnceCell};

/// Space-separated keywords. A keyword that ends in `*` matches every word with that prefix.
pub type Keywords = &'static str;

pub const FORECAST_KEYWORDS: Keywords = "prob* forecast* fcst fcast fc p pr pred preds predict* chance* \
    likelihood confidence conf credence belief pop risk wp winprob* winchance yhat phat hat implied \
    posterior propensity certainty wahrsch* prognos* prévision* prevision* previsão pronóstico kans \
    sannolikhet prawdopod* вероятность 概率";
pub const OUTCOME_KEYWORDS: Keywords = "outcome* result* résultat* ergebnis esito uitkomst resolution actual* \
    obs observ* truth true label* target y happen* occur* won winner realized realised \
    eingetreten verif* gt";
pub const YEAR_KEYWORDS: Keywords = "year yr yyyy season cycle année annee jahr año ano";
/// Name keywords of the events that are forecast.
pub const EVENT_KEYWORDS: Keywords = "game* match* event* question* race* contest* fixture* bout fight prop \
    market* contract* ticker slug ifp qid gid title statement claim";
pub const ID_KEYWORDS: Keywords = "id ids uuid guid key no nr num number code pk row idx";

#[derive(Debug, Clone, Default)]
pub struct ColumnName {
    words: Vec<String>,
    /// Cached, because every forecast's subject is compared with every outcome's.
    subject: OnceCell<Box<ColumnName>>,
}

impl PartialEq for ColumnName {
    fn eq(&self, other: &Self) -> bool {
        self.words == other.words
    }
}

impl ColumnName {
    fn from_words(words: Vec<String>) -> Self {
        Self { words, subject: OnceCell::new() }
    }

    /// `homeWinProb2` and `Home win prob. 2` both give home, win, prob, 2.
    pub fn new(text: &str) -> Self {
        let mut spaced = String::new();
        let mut previous = ' ';
        let mut text = Cow::Borrowed(text);
        if text.bytes().any(|byte| b"PG<>".contains(&byte)) {
            let replacements =
                [("PoP", "Pop"), ("xG", "xg"), ("->", " "), (">", " over "), ("<", " under ")];
            replacements.iter().for_each(|(from, to)| text = text.replace(from, to).into());
        }
        for character in text.chars() {
            let is_case_boundary = previous.is_lowercase() && character.is_uppercase();
            if is_case_boundary || previous.is_numeric() != character.is_numeric() {
                spaced.push(' ');
            }
            spaced.push(if character.is_alphanumeric() { character } else { ' ' });
            previous = character;
        }
        let words = spaced.to_lowercase();
        Self::from_words(
            words.split_whitespace().flat_map(split_compound_word).map(str::to_owned).collect(),
        )
    }

    pub fn get_words(&self) -> &[String] {
        &self.words
    }

    pub fn has_keyword(&self, keywords: Keywords) -> bool {
        self.words.iter().any(|word| matches_keyword(word, keywords))
    }

    /// Whether the name is non-empty and each of its words matches `keywords`.
    pub fn has_only_keywords(&self, keywords: Keywords) -> bool {
        !self.words.is_empty() && self.words.iter().all(|word| matches_keyword(word, keywords))
    }

    pub fn strip_keywords(&self, keywords: Keywords) -> Self {
        Self::from_words(
            self.words.iter().filter(|word| !matches_keyword(word, keywords)).cloned().collect(),
        )
    }

    /// Returns the name without role keywords and filler words: `home` for `home_prob`.
    pub fn extract_subject(&self) -> &Self {
        self.subject.get_or_init(|| {
            let name = self.strip_keywords(FORECAST_KEYWORDS).strip_keywords(OUTCOME_KEYWORDS);
            name.strip_keywords("of the is did it flag pct percent team").into()
        })
    }

    /// Whether two names have opposite meanings: `p_dry` or `prob_no_rain`, and `rained`.
    pub fn is_opposite_of(&self, other: &Self) -> bool {
        const NEGATION_KEYWORDS: Keywords = "no not non";
        const ANTONYM_PAIRS: [[Keywords; 2]; 7] = [
            ["dry", "wet rain* precip*"],
            ["surv surviv* alive", "died death dead mortality"],
            ["win wins won", "lose loss lost"],
            ["home", "away visitor*"],
            ["over", "under"],
            ["fav favorite favourite", "dog underdog"],
            ["dem democrat*", "rep republican* gop"],
        ];
        let is_same_word =
            |a: &str, b: &str| a.len().min(b.len()) > 2 && (a.starts_with(b) || b.starts_with(a));
        let count_contradictions = |a: &Self, b: &Self| {
            let is_negated = |pair: &[String]| {
                matches_keyword(&pair[0], NEGATION_KEYWORDS)
                    && b.words.iter().any(|word| is_same_word(word, &pair[1]))
            };
            let is_antonym_pair = |[first, second]: &&[Keywords; 2]| {
                a.has_keyword(first)
                    && !a.has_keyword(second)
                    && b.has_keyword(second)
                    && !b.has_keyword(first)
            };
            usize::from(!b.has_keyword(NEGATION_KEYWORDS) && a.words.windows(2).any(is_negated))
                + ANTONYM_PAIRS.iter().filter(is_antonym_pair).count()
        };
        // Two opposites cancel: `home_win` is `away_loss`.
        (count_contradictions(self, other) + count_contradictions(other, self)) % 2 == 1
    }

    /// Whether the name says only what role its column has, as `forecast` and `actual_outcome` do.
    pub fn is_plain(&self) -> bool {
        !self.words.is_empty() && !self.has_keyword("is") && self.extract_subject().words.is_empty()
    }

    pub fn with_word(&self, word: &str) -> Self {
        Self::from_words(self.words.iter().cloned().chain([word.to_owned()]).collect())
    }

    pub fn without_word(&self, index: usize) -> Self {
        Self::from_words([&self.words[..index], &self.words[index + 1..]].concat())
    }

    /// Measures how specifically this forecast's name refers to `outcome`.
    pub fn compute_affinity(&self, outcome: &Self) -> Affinity {
        let (own_words, outcome_words) =
            (&self.extract_subject().words, &outcome.extract_subject().words);
        // Long words may be run together, as in `cancerpredmarker`.
        let is_same_word = |a: &str, b: &str| {
            a == b || (a.len().min(b.len()) > 3 && (a.starts_with(b) || b.starts_with(a)))
        };
        let is_shared =
            |word: &&String| own_words.iter().any(|own_word| is_same_word(own_word, word));
        match outcome_words.iter().filter(is_shared).count() {
            0 => Affinity::None,
            _ if *self == outcome.strip_keywords(OUTCOME_KEYWORDS) => Affinity::SameName,
            _ if own_words == outcome_words => Affinity::SameSubject,
            shared_count if shared_count == outcome_words.len() => Affinity::Includes(shared_count),
            shared_count => Affinity::Overlaps(shared_count),
        }
    }
}

/// How strongly a column name indicates a role.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum NameHint {
    Negative,
    Neutral,
    Weak,
    Strong,
}

/// How a forecast's subject relates to an outcome's. The numbers count shared words.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Affinity {
    None,
    Overlaps(usize),
    /// The forecast's name has every word of the outcome's.
    Includes(usize),
    SameSubject,
    /// The outcome's name is the forecast's with an outcome keyword, as in `prob1_outcome`.
    SameName,
}

pub fn matches_keyword(word: &str, keywords: Keywords) -> bool {
    let (word, keywords) = (word.as_bytes(), keywords.as_bytes());
    let mut start = 0;
    // Inference makes thousands of these calls, and most keywords differ from `word` in their first byte.
    for end in 0..=keywords.len() {
        if keywords.get(end).is_none_or(|&byte| byte == b' ') {
            let is_match = keywords.get(start) == word.first()
                && match &keywords[start..end] {
                    [prefix @ .., b'*'] => word.starts_with(prefix),
                    keyword => keyword == word,
                };
            if is_match {
                return true;
            }
            start = end + 1;
        }
    }
    false
}

/// Splits names that were typed as one word, such as `forecastdate`, `probtie` and `userid`.
fn split_compound_word(word: &str) -> Vec<&str> {
    const SUFFIXES: [&str; 9] =
        ["odds", "date", "time", "prob", "tie", "draw", "type", "share", "id"];
    const NON_COMPOUND_WORDS: Keywords = "candidate update overtime";
    // Too many words and names end in `id`: `hybrid`, `sigmoid`, `David`.
    const ID_STEMS: Keywords = "user patient customer subject person player team model sample case record \
        row obs station session run bet forecast* prediction condition token image item author";
    let is_compound = |prefix: &&str| match &word[prefix.len()..] {
        "id" => matches_keyword(prefix, ID_STEMS) || matches_keyword(prefix, EVENT_KEYWORDS),
        _ => prefix.len() > 2 && !matches_keyword(word, NON_COMPOUND_WORDS),
    };
    match SUFFIXES.iter().find_map(|suffix| word.strip_suffix(suffix)).filter(is_compound) {
        Some(prefix) => vec![prefix, &word[prefix.len()..]],
        None => vec![word],
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn matches_keyword_equals_a_search_of_the_split_list(word in "[abé]{1,3}", keywords in "[abé]{1,2}\\*?( [abé]{1,3}\\*?){0,4}") {
            let is_match = |keyword: &str| keyword.strip_suffix('*').map_or(keyword == word, |prefix| word.starts_with(prefix));
            prop_assert_eq!(matches_keyword(&word, keywords.clone().leak()), keywords.split(' ').any(is_match));
        }
    }
}
