//! Parses the numbers whose value depends on no other cell.

use forecheck_numerics::{batches::for_each_batch, column::dictionary::DictionaryEntries};

/// Parses a finite literal, such as `0.25` or `-9e-4`.
#[inline]
pub fn parse_plain_number(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite())
}

#[derive(Default)]
pub struct PlainNumbers {
    /// One per entry. NaN for each of `other_codes`.
    pub values: Vec<f64>,
    /// The entries that are not plain numbers.
    pub other_codes: Vec<u32>,
    /// The entries like `1.234`, whose point was read as a decimal point but may separate thousands.
    pub ambiguous_codes: Vec<u32>,
    /// Whether some other plain number has a decimal point.
    pub has_decimal_point: bool,
}

impl PlainNumbers {
    pub fn parse(entries: &DictionaryEntries) -> Self {
        let (mut values, mut numbers) = (Vec::with_capacity(entries.len()), Self::default());
        for_each_batch(entries.len(), &mut |codes| {
            let (bytes, ranges) = entries.slice_entries(codes.clone());
            // One validation per batch is several times faster than one per entry.
            let text = str::from_utf8(bytes).unwrap_or_default();
            let cells = ranges.map(|range| text.get(range).unwrap_or_default().trim_ascii());
            values
                .extend(cells.zip(codes).map(|(cell, code)| numbers.parse_cell(cell, code as u32)));
        });
        Self { values, ..numbers }
    }

    fn parse_cell(&mut self, cell: &str, code: u32) -> f64 {
        let value = parse_plain_number(cell);
        match value {
            None => self.other_codes.push(code),
            _ if can_be_thousands_grouped(cell.as_bytes()) => self.ambiguous_codes.push(code),
            _ => self.has_decimal_point = self.has_decimal_point || cell.contains('.'),
        }
        value.unwrap_or(f64::NAN)
    }
}

/// Whether a plain number has the shape of `1.234`.
fn can_be_thousands_grouped(bytes: &[u8]) -> bool {
    matches!(bytes, [first, .., b'.', _, _, _] if *first != b'0' && bytes.len() <= 8)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finite_literals_are_parsed_and_the_rest_are_listed() {
        let cells = [" 0.25", "1.234", "", "-9e-4", "inf", "5%"].map(Vec::from);
        let numbers = PlainNumbers::parse(&DictionaryEntries::from_cells(&cells));
        assert_eq!([0, 1, 3].map(|code| numbers.values[code]), [0.25, 1.234, -9e-4]);
        assert_eq!((numbers.other_codes, numbers.ambiguous_codes), (vec![2, 4, 5], vec![1]));
        assert!(numbers.has_decimal_point);
        assert!(
            !PlainNumbers::parse(&DictionaryEntries::from_cells(&cells[1..])).has_decimal_point
        );
    }
}
