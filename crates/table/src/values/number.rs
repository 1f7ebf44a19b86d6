//! Parses a single number, before the column's decimal separator is resolved.

use forecheck_cells::parse_plain_number;
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum DecimalSeparator {
    Point,
    Comma,
}

/// The decimal separators that have occurred unambiguously.
#[derive(Debug, Clone, Copy, Default)]
pub struct DecimalSeparatorSet([bool; 2]);

impl DecimalSeparatorSet {
    pub fn insert(&mut self, separator: Option<DecimalSeparator>) {
        if let Some(separator) = separator {
            self.0[separator as usize] = true;
        }
    }

    pub fn contains(self, separator: DecimalSeparator) -> bool {
        self.0[separator as usize]
    }

    pub fn is_empty(self) -> bool {
        self.0 == [false; 2]
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct NumberToken {
    /// The value with a decimal point, and with a decimal comma. At least one is `Some`.
    candidates: [Option<f64>; 2],
    pub is_percent: bool,
    /// `<` or `>`.
    pub bound: Option<char>,
}

const CURRENCY_SYMBOLS: [char; 6] = ['$', '€', '£', '¥', '₹', '¢'];
const MINUS_SIGNS: [char; 3] = ['-', '−', '–'];

impl NumberToken {
    pub fn parse(text: &str) -> Option<Self> {
        if is_obviously_non_numeric(text.as_bytes()) {
            return None;
        }
        if text.contains(|character| to_half_width(character) != character) {
            return Self::parse(&text.chars().map(to_half_width).collect::<String>());
        }
        let text = text.strip_prefix('\'').unwrap_or(text);
        let (bound, text) = match text.strip_prefix(['<', '≤']) {
            Some(rest) => (Some('<'), rest),
            None => text.strip_prefix(['>', '≥']).map_or((None, text), |rest| (Some('>'), rest)),
        };
        let text = if bound.is_some() { text.trim_start_matches('=') } else { text };
        let without_percent = text.strip_suffix('%').or_else(|| text.strip_prefix('%'));
        let (is_negative, digits) = split_sign(without_percent.unwrap_or(text));
        let candidates = [DecimalSeparator::Point, DecimalSeparator::Comma].map(|separator| {
            parse_unsigned(digits, separator).map(|value| if is_negative { -value } else { value })
        });
        let token = Self { candidates, is_percent: without_percent.is_some(), bound };
        (candidates != [None; 2]).then_some(token)
    }

    /// Returns the decimal separator if exactly one gives a valid number.
    pub fn infer_decimal_separator(&self) -> Option<DecimalSeparator> {
        match self.candidates {
            [Some(_), None] => Some(DecimalSeparator::Point),
            [None, Some(_)] => Some(DecimalSeparator::Comma),
            _ => None,
        }
    }

    pub fn is_ambiguous(&self) -> bool {
        matches!(self.candidates, [Some(point), Some(comma)] if point != comma)
    }

    /// Returns the value under `separator`, or under the other separator if only that one is valid.
    pub fn get_value(&self, separator: DecimalSeparator) -> f64 {
        self.candidates[separator as usize]
            .or(self.candidates[1 - separator as usize])
            .unwrap_or(f64::NAN)
    }
}

/// Parses a plain finite literal, such as `0.25` or `-9e-4`.
pub fn parse_number(text: &str) -> Option<f64> {
    parse_plain_number(text.trim())
}

/// Fast rejection of words, dates and times before the full parse.
fn is_obviously_non_numeric(text: &[u8]) -> bool {
    let is_date_fragment = |pair: &[u8]| matches!(pair, [b'0'..=b'9', b'-' | b'/' | b':']);
    text.first().is_none_or(u8::is_ascii_alphabetic) || text.windows(2).any(is_date_fragment)
}

/// Maps full-width ASCII forms, which East Asian keyboards produce, to ASCII.
fn to_half_width(character: char) -> char {
    match character {
        '！'..='～' => char::from((character as u32 - '！' as u32) as u8 + b'!'),
        _ => character,
    }
}

/// Returns whether `text` is negative, and its digits without sign, currency or accounting parentheses.
fn split_sign(text: &str) -> (bool, &str) {
    fn trim_currency(text: &str) -> &str {
        text.trim_matches(|character: char| {
            character.is_whitespace() || CURRENCY_SYMBOLS.contains(&character)
        })
    }
    let text = trim_currency(text);
    let bracketed = || text.strip_prefix('(')?.strip_suffix(')');
    match text.strip_prefix(MINUS_SIGNS).or_else(bracketed) {
        Some(rest) => (true, trim_currency(rest)),
        None => (false, trim_currency(text.strip_prefix('+').unwrap_or(text))),
    }
}

fn parse_unsigned(text: &str, separator: DecimalSeparator) -> Option<f64> {
    let (decimal, grouping) =
        if separator == DecimalSeparator::Point { ('.', ',') } else { (',', '.') };
    let (integer_part, rest) = text.split_at(text.find([decimal, 'e', 'E']).unwrap_or(text.len()));
    let is_separator = |character: char| {
        character == grouping || character.is_whitespace() || "'’".contains(character)
    };
    let groups: Vec<&str> = integer_part.split(is_separator).collect();
    if !is_valid_digit_grouping(&groups) || rest.contains(grouping) {
        return None;
    }
    parse_plain_number(&(groups.concat() + &rest.replace(decimal, ".").replace('−', "-")))
}

/// Digits in one run, or grouped as `1,234,567` or India's `12,34,567`.
fn is_valid_digit_grouping(groups: &[&str]) -> bool {
    let all_digits = groups.iter().all(|group| group.bytes().all(|byte| byte.is_ascii_digit()));
    all_digits
        && match groups {
            [first, middle @ .., last] => {
                (1..=3).contains(&first.len())
                    && !first.starts_with('0')
                    && middle.iter().all(|group| (2..=3).contains(&group.len()))
                    && last.len() == 3
            }
            _ => true,
        }
}
