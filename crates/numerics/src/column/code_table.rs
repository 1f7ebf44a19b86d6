//! The hash table from a column's distinct cells to their codes.

use hashbrown::{HashTable, hash_table::Entry};
use xxhash_rust::xxh3::xxh3_64;

use super::{
    dictionary::{CellSpan, DictionaryEntries},
    inline_cell::InlineCell,
};

/// Short cells are stored inline, in as few words as the longest of them needs.
pub struct CodeTable {
    inline_cells: Box<dyn InlineTable>,
    /// The hash and the code of each longer cell.
    long_cells: HashTable<(u64, u32)>,
}

impl Default for CodeTable {
    fn default() -> Self {
        Self { inline_cells: Box::<InlineCodes<1>>::default(), long_cells: HashTable::new() }
    }
}

impl CodeTable {
    /// Writes the code of each of `cells` into `codes`, and appends the new cells to `entries`.
    pub fn intern_cells(
        &mut self,
        entries: &mut DictionaryEntries,
        mut cells: CellList,
        mut codes: &mut [u32],
    ) {
        loop {
            let mut count = self.inline_cells.intern_leading_cells(entries, cells, codes);
            let Some(&index) = cells.indices.get(count) else { return };
            let cell = &cells.text[cells.spans[index as usize].to_range()];
            match cell.len() {
                ..16 => self.widen_table::<2>(entries),
                16..24 => self.widen_table::<3>(entries),
                24..40 => self.widen_table::<5>(entries),
                _ => {
                    codes[count] = self.intern_long_cell(entries, cell);
                    count += 1;
                }
            }
            (cells.indices, codes) = (&cells.indices[count..], &mut codes[count..]);
        }
    }

    fn widen_table<const N: usize>(&mut self, entries: &DictionaryEntries) {
        let mut table = InlineCodes::<N>::default();
        (0..).zip(entries.iter()).for_each(|(code, cell)| table.insert_cell(cell, code));
        self.inline_cells = Box::new(table);
    }

    fn intern_long_cell(&mut self, entries: &mut DictionaryEntries, cell: &[u8]) -> u32 {
        let hash = xxh3_64(cell);
        let is_match =
            |&(existing, code): &(u64, u32)| existing == hash && entries.get(code) == cell;
        match self.long_cells.entry(hash, is_match, |&(existing, _)| existing) {
            Entry::Occupied(existing) => existing.get().1,
            Entry::Vacant(vacant) => vacant.insert((hash, entries.push(cell))).get().1,
        }
    }
}

/// The cells of `text` whose `spans` are at `indices`.
#[derive(Clone, Copy)]
pub struct CellList<'a> {
    pub text: &'a [u8],
    pub spans: &'a [CellSpan],
    pub indices: &'a [u32],
}

/// Erases the word count of `InlineCodes`.
trait InlineTable: Send {
    /// Stops at the first cell that is too long, and returns the number of codes written.
    fn intern_leading_cells(
        &mut self,
        entries: &mut DictionaryEntries,
        cells: CellList,
        codes: &mut [u32],
    ) -> usize;
}

#[derive(Default)]
struct InlineCodes<const N: usize>(HashTable<(InlineCell<N>, u32)>);

impl<const N: usize> InlineCodes<N> {
    /// Ignores a cell that is too long.
    #[cold]
    #[inline(never)]
    fn insert_cell(&mut self, bytes: &[u8], code: u32) {
        if let Some(cell) = InlineCell::new(bytes, &(0..bytes.len())) {
            self.0.insert_unique(cell.compute_hash(), (cell, code), |entry| entry.0.compute_hash());
        }
    }
}

impl<const N: usize> InlineTable for InlineCodes<N> {
    fn intern_leading_cells(
        &mut self,
        entries: &mut DictionaryEntries,
        CellList { text, spans, indices }: CellList,
        codes: &mut [u32],
    ) -> usize {
        let (mut previous_cell, mut previous_code) = (InlineCell::NONE, 0);
        for (row, (code, &index)) in codes.iter_mut().zip(indices).enumerate() {
            let range = spans[index as usize].to_range();
            let Some(cell) = InlineCell::new(text, &range) else { return row };
            if cell != previous_cell {
                previous_cell = cell;
                previous_code = match self.0.find(cell.compute_hash(), |entry| entry.0 == cell) {
                    Some(&(_, code)) => code,
                    None => {
                        let code = entries.push(&text[range.clone()]);
                        self.insert_cell(&text[range], code);
                        code
                    }
                };
            }
            *code = previous_code;
        }
        indices.len()
    }
}
