//! Parses cell text as blanks, numbers and dates.

mod date;
mod dates;
mod dialect;
mod list;
mod month_year;
mod null_word;
mod number;
mod numbers;
mod numeric_dates;
mod odds;
mod period;
mod span;
mod spelling;
mod time_of_day;

use std::borrow::Cow;

pub use date::{parse_date, parse_date_literal};
pub use dates::DateColumn;
pub use dialect::Dialect;
pub use list::parse_list;
pub use null_word::is_null_word;
pub use number::{DecimalSeparator, NumberToken, parse_number};
pub use numbers::NumberColumn;
pub use numeric_dates::is_time_name;
pub use odds::OddsFormat;
pub use period::Period;
pub use span::{add_span, subtract_span};
pub use spelling::{merge_spellings, normalize_spelling};

#[rustfmt::skip]
const MISSING_VALUE_TOKENS: [&str; 28] = [
    "na", "n/a", "n.a.", "#n/a", "#na", "<na>", "nan", "nat", "null", "(null)", "\\n", ".", "-",
    "--", "–", "—",
    // As C libraries print NaN.
    "-nan", "+nan", "nan%", "nan(ind)", "-nan(ind)", "1.#qnan", "-1.#ind",
    // `#N/A` in Excel's localised versions.
    "#nv", "#n/d", "#n/b", "#i/t", "#Н/Д",
];

/// Equivalent to `String::from_utf8_lossy`, and several times faster for valid text.
pub fn decode_cell(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed)
}

/// Strips whitespace and a spreadsheet's `="…"` wrapper. Returns "" for a missing-value token.
pub fn normalize_cell(cell: &str) -> &str {
    let text = trim_whitespace(cell);
    let text = text
        .strip_prefix("=\"")
        .and_then(|rest| rest.strip_suffix('"'))
        .map_or(text, trim_whitespace);
    let could_be_blank = matches!(
        text.as_bytes(),
        [b'n' | b'N' | b'#' | b'<' | b'(' | b'\\' | b'.' | b'-' | b'+' | 0x80.., ..]
            | [b'1', b'.', b'#', ..]
    );
    let is_blank = could_be_blank
        && text.len() <= 9
        && MISSING_VALUE_TOKENS.iter().any(|token| text.eq_ignore_ascii_case(token));
    if is_blank { "" } else { text }
}

/// Trims Unicode whitespace, zero-width characters, byte-order marks, SUB and NUL.
pub fn trim_whitespace(text: &str) -> &str {
    if let [b'!'..=b'~', .., b'!'..=b'~'] = text.as_bytes() {
        return text;
    }
    text.trim_matches(|character: char| {
        character.is_whitespace()
            || matches!(character, '\u{200b}'..='\u{200f}' | '\u{feff}' | '\u{1a}' | '\0')
    })
}

/// A cell's type, inferred without the rest of its column.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum CellKind {
    Blank,
    Text,
    Number,
    Year,
    Date,
}

impl CellKind {
    pub fn from_cell(cell: &str) -> Self {
        let text = normalize_cell(cell);
        match parse_number(text) {
            Some(1900.0..2100.0) if text.len() == 4 => Self::Year,
            Some(_) => Self::Number,
            None if text.is_empty() || is_null_word(text) => Self::Blank,
            None if parse_date(text).is_some() => Self::Date,
            None if number::NumberToken::parse(text).is_some() => Self::Number,
            None => Self::Text,
        }
    }

    pub fn is_value(self) -> bool {
        !matches!(self, Self::Blank | Self::Text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_missing_value_token_is_blank_in_either_case() {
        for token in MISSING_VALUE_TOKENS {
            assert_eq!(
                [normalize_cell(token), normalize_cell(&token.to_ascii_uppercase())],
                ["", ""]
            );
        }
    }
}
