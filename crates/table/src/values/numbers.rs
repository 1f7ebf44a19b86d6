//! Parses a column as numbers.

use std::rc::Rc;

use forecheck_cells::PlainNumbers;
use forecheck_numerics::{
    column::{DictionaryColumn, dictionary::DictionaryEntries},
    sort_keys::sort_integers,
};

use super::{
    Dialect, decode_cell, normalize_cell,
    null_word::{are_null_words_blank, is_null_word},
    number::{DecimalSeparator, DecimalSeparatorSet, NumberToken},
};

/// Each list holds codes of entries, ascending.
#[derive(Debug, Clone)]
pub struct NumberColumn {
    /// NaN where blank or unreadable. `70%` is 70 here.
    pub values: DictionaryColumn<f64>,
    /// Written with a percent sign.
    pub percent: Vec<u32>,
    /// Entries such as `<1%` and `>99%`, parsed as the midpoint of the bound and the scale's endpoint.
    pub bounded: Vec<u32>,
    /// Neither blank nor a number.
    pub unreadable: Vec<u32>,
    /// An entry such as `1,234` whose separator cannot be inferred from the column or the rest of the file.
    pub ambiguous: Option<u32>,
    /// Whether the column has words such as `None`, and they are blanks rather than labels.
    pub has_blank_null_words: bool,
}

impl NumberColumn {
    pub(crate) fn from_entries(
        entries: &DictionaryEntries,
        codes: &Rc<Vec<u32>>,
        dialect: &Dialect,
    ) -> Self {
        let mut parser = NumberColumnParser::default();
        let PlainNumbers { mut values, other_codes, ambiguous_codes, has_decimal_point } =
            PlainNumbers::parse(entries);
        parser.separators.insert(has_decimal_point.then_some(DecimalSeparator::Point));
        parser.parse_entries(entries, &other_codes, &mut values);
        if !has_decimal_point || parser.separators.contains(DecimalSeparator::Comma) {
            parser.parse_entries(entries, &ambiguous_codes, &mut values);
        }
        let ambiguous = parser.resolve_decimal_separator(&mut values, entries, dialect);
        let bounded = parser.resolve_bounds(&mut values);
        let NumberColumnParser { percent, mut unreadable, has_null_words, .. } = parser;
        sort_integers(&mut unreadable);
        let values = DictionaryColumn::new(values, codes.clone());
        let get_text =
            |code: u32| normalize_cell(&String::from_utf8_lossy(entries.get(code))).to_owned();
        let has_blank_null_words = has_null_words
            && are_null_words_blank(&values, unreadable.iter().map(|&code| (code, get_text(code))));
        if has_blank_null_words {
            unreadable.retain(|&code| !is_null_word(&get_text(code)));
        }
        Self { values, has_blank_null_words, percent, bounded, unreadable, ambiguous }
    }
}

/// State of one pass over the entries, including tokens that can be resolved only after the pass.
#[derive(Default)]
struct NumberColumnParser {
    separators: DecimalSeparatorSet,
    percent: Vec<u32>,
    unreadable: Vec<u32>,
    ambiguous_tokens: Vec<(u32, NumberToken)>,
    bound_tokens: Vec<(u32, NumberToken)>,
    has_null_words: bool,
}

impl NumberColumnParser {
    fn parse_entries(&mut self, entries: &DictionaryEntries, codes: &[u32], values: &mut [f64]) {
        codes
            .iter()
            .for_each(|&code| values[code as usize] = self.parse_entry(code, entries.get(code)));
    }

    /// Not inlined, because browsers tier up wasm only between calls.
    #[inline(never)]
    fn parse_entry(&mut self, code: u32, bytes: &[u8]) -> f64 {
        let cell = decode_cell(bytes);
        let text = normalize_cell(&cell);
        let Some(token) = NumberToken::parse(text) else {
            self.unreadable.extend((!text.is_empty()).then_some(code));
            self.has_null_words |= is_null_word(text);
            return f64::NAN;
        };
        self.separators.insert(token.infer_decimal_separator());
        self.percent.extend(token.is_percent.then_some(code));
        self.ambiguous_tokens.extend(token.is_ambiguous().then_some((code, token)));
        self.bound_tokens.extend(token.bound.map(|_| (code, token)));
        token.get_value(DecimalSeparator::Point)
    }

    /// Resolves `1,234` and `1.234` from the column's other cells, or else the file's. Without evidence of a
    /// decimal comma, `1.234` has a decimal point. Returns the code of an entry that remains ambiguous.
    fn resolve_decimal_separator(
        &self,
        values: &mut [f64],
        entries: &DictionaryEntries,
        dialect: &Dialect,
    ) -> Option<u32> {
        self.ambiguous_tokens.first()?;
        let separators = if self.separators.is_empty() {
            dialect.infer_decimal_separators()
        } else {
            self.separators
        };
        let mut ambiguous_codes = self.ambiguous_tokens.iter().map(|&(code, _)| code);
        match (
            separators.contains(DecimalSeparator::Point),
            separators.contains(DecimalSeparator::Comma),
        ) {
            (true, false) => None,
            (false, true) => {
                for (code, token) in &self.ambiguous_tokens {
                    values[*code as usize] = token.get_value(DecimalSeparator::Comma);
                }
                None
            }
            (false, false) if !dialect.has_semicolons => {
                ambiguous_codes.find(|&code| entries.get(code).contains(&b','))
            }
            _ => ambiguous_codes.next(),
        }
    }

    /// Converts bounds within 10% of an endpoint of the probability scale to numbers, and returns their codes.
    /// Other bounds are unreadable.
    fn resolve_bounds(&mut self, values: &mut [f64]) -> Vec<u32> {
        let is_percent = !self.bound_tokens.is_empty() && values.iter().any(|&value| value > 1.0);
        let mut bounded = Vec::new();
        for (code, token) in &self.bound_tokens {
            let scale_max = if token.is_percent || is_percent { 100.0 } else { 1.0 };
            let endpoint = if token.bound == Some('<') { 0.0 } else { scale_max };
            let value = &mut values[*code as usize];
            if (0.0..=scale_max).contains(value) && (*value - endpoint).abs() <= scale_max * 0.1001
            {
                *value = (*value + endpoint) / 2.0;
                bounded.push(*code);
            } else {
                *value = f64::NAN;
                self.unreadable.push(*code);
            }
        }
        bounded
    }
}
