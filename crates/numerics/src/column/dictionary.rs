//! The text of a column: a list of cells that its rows index by code.

use std::ops::Range;

pub use super::dictionary_builder::DictionaryBuilder;

/// Byte range of a cell in a text buffer.
#[derive(Debug, Clone, Copy, Default)]
pub struct CellSpan {
    start: u32,
    end: u32,
}

impl CellSpan {
    #[inline]
    pub fn new(range: Range<usize>) -> Self {
        Self { start: range.start as u32, end: range.end as u32 }
    }

    #[inline]
    pub fn to_range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// Byte strings stored contiguously in one allocation.
#[derive(Debug)]
pub struct DictionaryEntries {
    bytes: Vec<u8>,
    bounds: Vec<u32>,
}

impl Default for DictionaryEntries {
    fn default() -> Self {
        Self { bytes: Vec::new(), bounds: vec![0] }
    }
}

impl DictionaryEntries {
    pub fn from_cells(cells: &[Vec<u8>]) -> Self {
        let mut entries = Self::default();
        cells.iter().for_each(|cell| _ = entries.push(cell));
        entries
    }

    pub fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn get(&self, code: u32) -> &[u8] {
        &self.bytes[self.bounds[code as usize] as usize..self.bounds[code as usize + 1] as usize]
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        self.bounds.array_windows().map(|&[start, end]| &self.bytes[start as usize..end as usize])
    }

    pub fn get_byte_count(&self) -> usize {
        self.bytes.len()
    }

    pub fn is_ascii(&self) -> bool {
        self.bytes.is_ascii()
    }

    /// Replaces the bytes with the result of `convert`, which must also update each entry's end offset.
    pub fn transcode(&mut self, convert: impl FnOnce(&[u8], &mut [u32]) -> Vec<u8>) {
        self.bytes = convert(&self.bytes, &mut self.bounds[1..]);
    }

    /// Returns `None` unless `bounds` ascends from 0 to the length of `bytes`.
    pub fn from_parts(bytes: Vec<u8>, bounds: Vec<u32>) -> Option<Self> {
        let is_valid = bounds.first() == Some(&0)
            && bounds.is_sorted()
            && bounds.last() == Some(&(bytes.len() as u32));
        is_valid.then_some(Self { bytes, bounds })
    }

    /// The inverse of `from_parts`.
    pub fn get_parts(&self) -> (&[u8], &[u32]) {
        (&self.bytes, &self.bounds)
    }

    /// Returns the bytes of the entries in `codes`, and each entry's range within them.
    #[inline]
    pub fn slice_entries(
        &self,
        codes: Range<usize>,
    ) -> (&[u8], impl Iterator<Item = Range<usize>>) {
        let bounds = &self.bounds[codes.start..=codes.end];
        let offset = bounds[0];
        let ranges = bounds
            .array_windows()
            .map(move |[start, end]| (start - offset) as usize..(end - offset) as usize);
        (&self.bytes[offset as usize..self.bounds[codes.end] as usize], ranges)
    }

    /// Appends an entry for each index in `cell_indices`. `cells` holds byte ranges of `text`.
    #[inline(never)]
    pub(super) fn extend(&mut self, text: &[u8], cells: &[CellSpan], cell_indices: &[u32]) {
        // A copy of constant length is a few instructions, where one of variable length is a call.
        const COPY_BYTES: usize = 16;
        let mut bytes = std::mem::take(&mut self.bytes);
        self.bounds.extend(cell_indices.iter().map(|&index| {
            let range = cells[index as usize].to_range();
            let (length, start) = (range.end - range.start, bytes.len());
            match text[range.start..].first_chunk::<COPY_BYTES>().filter(|_| length <= COPY_BYTES) {
                Some(padded_cell) => {
                    bytes.extend_from_slice(padded_cell);
                    bytes.truncate(start + length);
                }
                None => append_cell(&text[range], &mut bytes),
            }
            (start + length) as u32
        }));
        self.bytes = bytes;
    }

    /// Reserves capacity for `entry_count` more entries of the mean size. If that fails, it grows on demand.
    pub(super) fn reserve(&mut self, entry_count: usize) {
        let mean_bytes = 1.1 * self.bytes.len() as f64 / self.len().max(1) as f64;
        let _ = self.bounds.try_reserve_exact(entry_count);
        let _ = self.bytes.try_reserve_exact((mean_bytes * entry_count as f64) as usize);
    }

    pub(super) fn truncate(&mut self, entry_count: usize) {
        self.bounds.truncate(entry_count + 1);
        self.bytes.truncate(self.bounds[entry_count] as usize);
    }

    /// Appends an entry, and returns its code.
    pub fn push(&mut self, cell: &[u8]) -> u32 {
        self.bytes.extend_from_slice(cell);
        self.bounds.push(self.bytes.len() as u32);
        self.len() as u32 - 1
    }
}

/// Not inlined, because the compiler would merge it with the copy of constant length.
#[inline(never)]
fn append_cell(cell: &[u8], bytes: &mut Vec<u8>) {
    bytes.extend_from_slice(cell);
}
