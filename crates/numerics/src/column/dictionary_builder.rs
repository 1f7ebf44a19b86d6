//! Dictionary encoding: gives each distinct cell of a column one code.

use super::{
    code_table::{CellList, CodeTable},
    dictionary::{CellSpan, DictionaryEntries},
};
use crate::batches::{BATCH_SIZE, for_each_batch};

/// Builds a column from batches of cells.
#[derive(Default)]
pub struct DictionaryBuilder {
    entries: DictionaryEntries,
    /// Empty while the mode is `Deferred`.
    codes: Vec<u32>,
    table: CodeTable,
    mode: Mode,
}

#[derive(Default, PartialEq)]
enum Mode {
    #[default]
    Interning,
    /// Each further row gets a new entry.
    MostlyDistinct,
    /// Each row is one entry, and has no code.
    Deferred,
}

impl DictionaryBuilder {
    /// Returns a builder that only copies cells, until `encode_deferred`. It must get its rows from `extend`.
    pub fn new_deferred() -> Self {
        Self { mode: Mode::Deferred, ..Self::default() }
    }

    /// Returns a builder with a row for each entry of `cells`.
    pub fn from_rows(cells: &DictionaryEntries) -> Self {
        let mut builder = Self::default();
        builder.reserve(cells.len());
        let (mut spans, indices) =
            (Vec::new(), Vec::from_iter(0..cells.len().min(BATCH_SIZE) as u32));
        for_each_batch(cells.len(), &mut |rows| {
            let (text, ranges) = cells.slice_entries(rows);
            spans.clear();
            spans.extend(ranges.map(CellSpan::new));
            builder.extend(text, &spans, &indices[..spans.len()]);
        });
        builder
    }

    pub fn encode_deferred(&mut self) {
        if self.mode == Mode::Deferred {
            *self = Self::from_rows(&self.entries);
        }
    }

    /// Appends one row per index in `cell_indices`. `cells` holds byte ranges of `text`.
    pub fn extend(&mut self, text: &[u8], cells: &[CellSpan], cell_indices: &[u32]) {
        if self.mode == Mode::Interning {
            let first_row = self.codes.len();
            self.codes.resize(first_row + cell_indices.len(), 0);
            let cells = CellList { text, spans: cells, indices: cell_indices };
            self.table.intern_cells(&mut self.entries, cells, &mut self.codes[first_row..]);
            return self.disable_interning_if_mostly_distinct();
        }
        let first_code = self.entries.len() as u32;
        self.entries.extend(text, cells, cell_indices);
        if self.mode == Mode::MostlyDistinct {
            self.codes.extend(first_code..self.entries.len() as u32);
        }
    }

    /// Returns the code of `cell`, inserting an entry if needed. Does not append a row.
    pub fn intern_cell(&mut self, cell: &[u8]) -> u32 {
        let cells = CellList { text: cell, spans: &[CellSpan::new(0..cell.len())], indices: &[0] };
        let mut codes = [0];
        self.table.intern_cells(&mut self.entries, cells, &mut codes);
        codes[0]
    }

    /// Appends rows from `codes` returned by `intern_cell`.
    pub fn extend_codes(&mut self, codes: impl Iterator<Item = u32>) {
        self.codes.extend(codes);
    }

    /// Reserves capacity for `row_count` rows in total. If allocation fails, the buffer grows on demand.
    pub fn reserve(&mut self, row_count: usize) {
        match self.mode {
            Mode::Deferred => self.entries.reserve(row_count.saturating_sub(self.entries.len())),
            _ => _ = self.codes.try_reserve_exact(row_count.saturating_sub(self.codes.len())),
        }
    }

    pub fn get_entry(&self, code: u32) -> &[u8] {
        self.entries.get(code)
    }

    pub fn get_cell(&self, row: usize) -> &[u8] {
        self.entries.get(if self.mode == Mode::Deferred { row as u32 } else { self.codes[row] })
    }

    /// Whether no other row has the same cell as `row`.
    pub fn is_unique(&self, row: usize) -> bool {
        let row_count =
            if self.mode == Mode::Deferred { self.entries.len() } else { self.codes.len() };
        (0..row_count).all(|other| other == row || self.get_cell(other) != self.get_cell(row))
    }

    /// Keeps the first `row_count` rows and only their entries. No rows may be appended afterwards.
    pub fn truncate(&mut self, row_count: usize) {
        self.codes.truncate(row_count);
        self.entries.truncate(match self.mode {
            Mode::Deferred => row_count,
            _ => self.codes.iter().max().map_or(0, |&last| last as usize + 1),
        });
    }

    /// Returns the entries and each row's code.
    pub fn into_parts(mut self) -> (DictionaryEntries, Vec<u32>) {
        self.encode_deferred();
        (self.entries, self.codes)
    }

    /// Like `into_parts`, but a deferred column has one entry per row and no codes.
    pub fn into_stored_parts(self) -> (DictionaryEntries, Option<Vec<u32>>) {
        (self.entries, (self.mode != Mode::Deferred).then_some(self.codes))
    }

    /// Sampling n cells from N distinct values gives about n²/2N repeats. If the repeats so far imply
    /// that N exceeds `MAX_CARDINALITY`, the table outgrows the CPU cache and interning is a net cost.
    fn disable_interning_if_mostly_distinct(&mut self) {
        const MIN_ENTRY_COUNT: u64 = 16_384;
        const MAX_CARDINALITY: u64 = 250_000;
        let entry_count = self.entries.len() as u64;
        let repeat_count = (self.codes.len() as u64).saturating_sub(entry_count);
        let is_high_cardinality = entry_count * entry_count > 2 * repeat_count * MAX_CARDINALITY;
        if entry_count >= MIN_ENTRY_COUNT && repeat_count < entry_count && is_high_cardinality {
            (self.mode, self.table) = (Mode::MostlyDistinct, CodeTable::default());
            self.entries.reserve(self.codes.capacity() - self.codes.len());
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn rows_share_a_code_exactly_when_their_cells_are_equal(
            cells in prop::collection::vec("(a{0,8}|a{14,17}|a{22,25}|a{38,42})[ab\\x00]?", 0..60),
            is_deferred: bool,
        ) {
            let (text, mut end) = (cells.concat(), 0);
            let spans = cells.iter().map(|cell| {
                end += cell.len();
                CellSpan::new(end - cell.len()..end)
            });
            let mut builder = if is_deferred { DictionaryBuilder::new_deferred() } else { DictionaryBuilder::default() };
            builder.extend(text.as_bytes(), &spans.collect::<Vec<_>>(), &Vec::from_iter(0..cells.len() as u32));
            let (entries, codes) = builder.into_parts();
            prop_assert_eq!(codes.len(), cells.len());
            for (cell, &code) in cells.iter().zip(&codes) {
                prop_assert_eq!(entries.get(code), cell.as_bytes());
                prop_assert_eq!(code, codes[cells.iter().position(|other| other == cell).unwrap()]);
            }
        }
    }
}
