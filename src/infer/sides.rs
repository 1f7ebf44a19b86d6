//! The sides of a contest: how names and labels refer to them, and columns that differ only in their side.

use std::collections::BTreeMap;

use forecheck_numerics::shared_sort::SharedSort;
use forecheck_table::{normalize_spelling, parse_number};

use super::names::{ColumnName, FORECAST_KEYWORDS, Keywords, matches_keyword};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Position {
    First,
    Draw,
    Second,
}

/// A way of naming two opposed sides.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Axis {
    Venue,
    Number,
    Result,
    Threshold,
    Answer,
    Favorite,
    Letter,
    Opponent,
}

/// Each axis's keywords and canonical names, for its first side and its second.
const AXES: [(Axis, [Keywords; 2], [&str; 2]); 8] = [
    (Axis::Venue, ["home h", "away a visitor* vis v road guest"], ["home", "away"]),
    (Axis::Number, ["1", "2"], ["team 1", "team 2"]),
    (Axis::Result, ["win wins won winner w", "loss lose lost loser l"], ["win", "loss"]),
    (Axis::Threshold, ["over", "under"], ["over", "under"]),
    (Axis::Answer, ["yes", "no"], ["yes", "no"]),
    (Axis::Favorite, ["fav favorite favourite", "dog underdog"], ["favourite", "underdog"]),
    (Axis::Letter, ["a r red", "b blue"], ["team 1", "team 2"]),
    (Axis::Opponent, ["team player", "opp opponent"], ["team", "opponent"]),
];
const DRAW_KEYWORDS: Keywords = "draw drawn tie tied d x";

impl Axis {
    pub fn get_side_name(self, position: Position) -> &'static str {
        let [first, second] = AXES[self as usize].2;
        match position {
            Position::First => first,
            Position::Draw => "draw",
            Position::Second => second,
        }
    }

    /// Whether its sides are the two contestants, or winning and losing.
    pub fn is_contest(self) -> bool {
        !matches!(self, Self::Threshold | Self::Answer)
    }
}

/// Columns whose names differ only in their side, in the order of `Position`.
pub struct SideFamily {
    pub axis: Axis,
    /// What the names have in common.
    pub stem: ColumnName,
    /// Indices into the headers.
    pub members: Vec<(usize, Position)>,
}

/// Returns the families among `headers`, in column order. Their values decide which of them are real.
pub fn find_side_families(headers: &[&str]) -> Vec<SideFamily> {
    let mut slots = BTreeMap::<(Axis, Vec<String>), [Option<usize>; 3]>::new();
    for (index, header) in headers.iter().enumerate() {
        for (stem, word) in list_decompositions(header) {
            for (axis, [first, second], _) in AXES {
                let Some(position) = [first, DRAW_KEYWORDS, second]
                    .iter()
                    .position(|keywords| matches_keyword(&word, keywords))
                else {
                    continue;
                };
                // `p_home_win` and `team1_prob` belong with `p_draw` and `draw_prob`.
                let stem = if axis == Axis::Result {
                    stem.clone()
                } else {
                    stem.strip_keywords("win wins team")
                };
                slots.entry((axis, stem.get_words().to_vec())).or_default()[position]
                    .get_or_insert(index);
            }
        }
    }
    let to_family = |((axis, words), slots): ((Axis, Vec<String>), [Option<usize>; 3])| {
        slots[0].zip(slots[2]).filter(|(first, second)| first != second)?;
        let positions = slots.into_iter().zip([Position::First, Position::Draw, Position::Second]);
        let members = positions.filter_map(|(index, position)| Some((index?, position))).collect();
        Some(SideFamily { axis, stem: ColumnName::new(&words.join(" ")), members })
    };
    let mut families: Vec<SideFamily> = slots.into_iter().filter_map(to_family).collect();
    families.sort_shared_by_key(|family| {
        (family.members[0].0, std::cmp::Reverse(family.members.len()))
    });
    families
}

/// Returns each way to split `header` into a stem and one word or, in an abbreviation such as `BWH`, one letter.
fn list_decompositions(header: &str) -> Vec<(ColumnName, String)> {
    const MAX_ABBREVIATION_LENGTH: usize = 8;
    let name = ColumnName::new(header);
    let mut decompositions = Vec::new();
    for (index, word) in name.get_words().iter().enumerate() {
        decompositions.push((name.without_word(index), word.clone()));
        if (2..=MAX_ABBREVIATION_LENGTH).contains(&word.len()) && word.is_ascii() {
            for (offset, letter) in word.match_indices(['h', 'a', 'd', 'x', 'w', 'l']) {
                let remainder = format!("{}{}", &word[..offset], &word[offset + 1..]);
                decompositions
                    .push((name.without_word(index).with_word(&remainder), letter.to_owned()));
            }
        }
    }
    decompositions
}

/// Returns the contestant whose win `name` refers to, judging by whole words only.
pub fn find_name_position(name: &ColumnName) -> Option<Position> {
    let has_number = |number: &str| {
        let is_side_noun = |word: &str| {
            [FORECAST_KEYWORDS, "team player fighter score result win winner"]
                .iter()
                .any(|keywords| matches_keyword(word, keywords))
        };
        name.get_words().array_windows().any(|[noun, word]| word == number && is_side_noun(noun))
    };
    let is_first = name.has_keyword("home") || has_number("1");
    let is_second = name.has_keyword("away visitor* road") || has_number("2");
    match (is_first, is_second) {
        (false, false) => name.has_keyword("draw tie").then_some(Position::Draw),
        (true, true) => None,
        _ if is_first != name.has_keyword("loss lose lost") => Some(Position::First),
        _ => Some(Position::Second),
    }
}

/// Parses a result such as `H`, `X`, `away` or `Home win`.
pub fn parse_result_label(label: &str) -> Option<(Option<Axis>, Position)> {
    let name = ColumnName::new(label.trim_end_matches(".0"));
    let name = if name.get_words().len() > 1 { name.strip_keywords("win wins team") } else { name };
    let [word] = name.get_words() else { return None };
    if matches_keyword(word, DRAW_KEYWORDS) || word == "t" {
        return Some((None, Position::Draw));
    }
    let find_position = |(axis, keywords, _): &(Axis, [Keywords; 2], _)| {
        let index = keywords.iter().position(|keywords| matches_keyword(word, keywords))?;
        Some((Some(*axis), [Position::First, Position::Second][index]))
    };
    AXES[..=Axis::Result as usize]
        .iter()
        .find_map(find_position)
        .filter(|_| !label.starts_with('-'))
}

/// Returns the index of the category that `label` names: by spelling, by number, or as a result such as `H`.
pub fn find_category(categories: &[String], label: &str) -> Option<usize> {
    if label.is_empty() {
        return None;
    }
    let find_by_spelling = || {
        let (spelling, number) = (normalize_spelling(label), parse_number(label));
        categories.iter().position(|name| {
            normalize_spelling(name) == spelling
                || (number.is_some() && parse_number(name) == number)
        })
    };
    let find_by_position = || {
        let positions: Vec<Position> = categories
            .iter()
            .map(|name| Some(parse_result_label(name)?.1))
            .collect::<Option<_>>()?;
        let position = parse_result_label(label).filter(|_| categories.len() <= 3)?.1;
        positions.iter().position(|&other| other == position)
    };
    categories
        .iter()
        .position(|name| name == label)
        .or_else(find_by_spelling)
        .or_else(find_by_position)
}
