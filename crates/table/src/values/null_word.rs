//! Words that mean a missing value among numbers, dates or outcomes, but are labels among other labels.

use forecheck_numerics::column::DictionaryColumn;

use super::date::parse_date;
use crate::formula::OutcomeToken;

/// As Python, Julia, Ruby and JavaScript print a missing value.
const NULL_WORDS: [&str; 5] = ["none", "missing", "nothing", "nil", "undefined"];

pub fn is_null_word(text: &str) -> bool {
    NULL_WORDS.iter().any(|word| text.eq_ignore_ascii_case(word))
}

/// Whether the null words of a column are blanks: at most 10% of its other filled rows are labels.
/// `text_entries` are the code and text of the entries that are not among `numbers`.
pub fn are_null_words_blank(
    numbers: &DictionaryColumn<f64>,
    text_entries: impl Iterator<Item = (u32, String)>,
) -> bool {
    let row_counts = numbers.count_rows_per_value();
    let numeric_entries =
        row_counts.iter().zip(numbers.get_values()).filter(|(_, number)| !number.is_nan());
    let mut value_count: u64 = numeric_entries.map(|(&count, _)| u64::from(count)).sum();
    let (mut yes_count, mut no_count, mut tie_count, mut label_count) = (0, 0, 0, 0);
    for (code, text) in text_entries.filter(|(_, text)| !is_null_word(text)) {
        *match OutcomeToken::from_word(&text) {
            OutcomeToken::Yes => &mut yes_count,
            OutcomeToken::No => &mut no_count,
            OutcomeToken::Tie => &mut tie_count,
            OutcomeToken::Other if parse_date(&text).is_some() => &mut value_count,
            OutcomeToken::Other => &mut label_count,
            _ => continue,
        } += u64::from(row_counts[code as usize]);
    }
    // In a column of `Yes` and `None`, `None` may be the other outcome.
    let has_both_outcomes = yes_count > 0 && no_count > 0;
    *if has_both_outcomes { &mut value_count } else { &mut label_count } +=
        yes_count + no_count + tie_count;
    label_count * 9 <= value_count
}
