//! Number and date formatting conventions shared by all columns of one file.

use std::{cell::OnceCell, rc::Rc};

use forecheck_numerics::column::dictionary::DictionaryEntries;
use forecheck_schema::spec::DateOrder;

use super::{
    date::parse_date,
    dates::infer_date_order,
    normalize_cell,
    number::{DecimalSeparator, DecimalSeparatorSet, NumberToken},
};
use crate::cells::ColumnCells;

#[derive(Debug)]
pub struct Dialect {
    /// Spreadsheets delimit with semicolons in locales where the comma is the decimal separator.
    pub has_semicolons: bool,
    columns: Vec<Rc<ColumnCells>>,
    separators: OnceCell<DecimalSeparatorSet>,
    date_order: OnceCell<Option<DateOrder>>,
}

impl Dialect {
    pub fn new(has_semicolons: bool, columns: Vec<Rc<ColumnCells>>) -> Self {
        Self { has_semicolons, columns, separators: OnceCell::new(), date_order: OnceCell::new() }
    }

    /// Returns the date order that some column proves, unless another column proves a different one.
    pub(super) fn infer_date_order(&self) -> Option<DateOrder> {
        let infer_column_order = |cells: &Rc<ColumnCells>| {
            let entries = cells.get_entries();
            let has_separators =
                |bytes: &[u8]| bytes.iter().filter(|byte| b"/.-".contains(byte)).nth(1).is_some();
            let parse_entry = |(code, bytes)| {
                Some((code, parse_date(normalize_cell(&String::from_utf8_lossy(bytes)))?))
            };
            let candidates = (0..).zip(entries.iter()).filter(|(_, bytes)| has_separators(bytes));
            let dates: Vec<_> = candidates.filter_map(parse_entry).collect();
            // A few dates among other text, such as version numbers, prove nothing.
            infer_date_order(&dates).filter(|_| dates.len() * 2 >= entries.len())
        };
        *self.date_order.get_or_init(|| {
            let mut orders = self.columns.iter().filter_map(infer_column_order);
            orders.next().filter(|&first| orders.all(|order| order == first))
        })
    }

    /// Returns the decimal separators that the file's probabilities prove, or else those that any cell does.
    /// A note or a code in an unrelated column therefore cannot contradict the forecasts.
    pub(super) fn infer_decimal_separators(&self) -> DecimalSeparatorSet {
        *self.separators.get_or_init(|| {
            let columns = self.columns.iter().map(|cells| cells.get_stored_entries());
            let probability_columns =
                columns.clone().filter(|entries| has_mostly_fractions(entries));
            let separators =
                find_separators(&mut probability_columns.flat_map(DictionaryEntries::iter));
            match separators.is_empty() {
                true => find_separators(&mut columns.flat_map(DictionaryEntries::iter)),
                false => separators,
            }
        })
    }
}

/// Whether most filled entries start with `0.` or `0,`.
fn has_mostly_fractions(entries: &DictionaryEntries) -> bool {
    let cells = entries.iter().map(<[u8]>::trim_ascii).filter(|cell| !cell.is_empty());
    let votes = cells.map(|cell| if matches!(cell, [b'0', b'.' | b',', ..]) { 1 } else { -1 });
    votes.sum::<i64>() > 0
}

fn find_separators(cells: &mut dyn Iterator<Item = &[u8]>) -> DecimalSeparatorSet {
    let mut separators = DecimalSeparatorSet::default();
    for bytes in cells {
        let is_unseen_separator = |byte: &u8| match byte {
            b'.' => !separators.contains(DecimalSeparator::Point),
            b',' => !separators.contains(DecimalSeparator::Comma),
            _ => false,
        };
        if bytes.iter().any(is_unseen_separator)
            && let Some(token) = NumberToken::parse(normalize_cell(&String::from_utf8_lossy(bytes)))
        {
            separators.insert(token.infer_decimal_separator());
        }
    }
    separators
}
