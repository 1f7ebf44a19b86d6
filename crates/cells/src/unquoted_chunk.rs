//! Splits a chunk that has no quotation mark, with no branch that depends on a cell's content.

use crate::{
    batch::{CellSpan, Quoting, Record},
    structural_scanner::{BLOCK_BYTES, match_bytes},
};

/// The bytes of one block that end a cell, and those of them that also end a record.
#[derive(Clone, Copy)]
struct BlockMasks {
    cell_ends: u64,
    record_ends: u64,
}

#[derive(Default)]
pub struct UnquotedSplitter {
    masks: Vec<BlockMasks>,
}

impl UnquotedSplitter {
    /// Fills `cells` and `records`, and returns the number of bytes consumed. The length of `text` must be a
    /// multiple of `BLOCK_BYTES`, and its last byte must be padding.
    pub fn split_text(
        &mut self,
        text: &[u8],
        delimiter: u8,
        first_line: u32,
        (cells, records): (&mut Vec<CellSpan>, &mut Vec<Record>),
    ) -> usize {
        let [cell_count, record_count] = self.compute_masks(text, delimiter);
        cells.resize(cell_count, CellSpan::default());
        self.write_cells(cells);
        let empty_record =
            Record { first_cell: 0, cell_count: 0, line: 0, quoting: Quoting::Ordinary };
        records.resize(record_count, empty_record);
        self.write_records(text, first_line, cells, records)
    }

    /// Returns the cell count and the record count.
    #[inline(never)]
    fn compute_masks(&mut self, text: &[u8], delimiter: u8) -> [usize; 2] {
        let (mut counts, mut carry) = ([0; 2], 0);
        self.masks.clear();
        self.masks.extend(text.as_chunks::<BLOCK_BYTES>().0.iter().map(|block| {
            let returns = match_bytes(block, *b"\r");
            let record_ends = returns | match_bytes(block, *b"\n") & !(returns << 1 | carry);
            let cell_ends = record_ends | match_bytes(block, [delimiter]);
            carry = returns >> (BLOCK_BYTES - 1);
            counts[0] += cell_ends.count_ones() as usize;
            counts[1] += record_ends.count_ones() as usize;
            BlockMasks { cell_ends, record_ends }
        }));
        counts
    }

    #[inline(never)]
    fn write_cells(&self, mut cells: &mut [CellSpan]) {
        let mut start = 0;
        for (index, masks) in self.masks.iter().enumerate() {
            let mut bits = masks.cell_ends;
            let (block_cells, other_cells) = cells.split_at_mut(bits.count_ones() as usize);
            for cell in block_cells {
                let end = index * BLOCK_BYTES + bits.trailing_zeros() as usize;
                (*cell, start) = (CellSpan::new(start..end), end + 1);
                bits &= bits - 1;
            }
            cells = other_cells;
        }
    }

    /// Also moves the start of a record's first cell past the LF of a CRLF.
    #[inline(never)]
    fn write_records(
        &self,
        text: &[u8],
        first_line: u32,
        cells: &mut [CellSpan],
        records: &mut [Record],
    ) -> usize {
        let (mut record_index, mut first_cell, mut preceding_cell_count, mut start) = (0, 0, 0, 0);
        for (index, masks) in self.masks.iter().enumerate() {
            let mut bits = masks.record_ends;
            while bits != 0 {
                let end_cell =
                    preceding_cell_count + (masks.cell_ends & (bits ^ (bits - 1))).count_ones();
                let (cell_count, line) = (end_cell - first_cell, first_line + record_index);
                records[record_index as usize] =
                    Record { first_cell, cell_count, line, quoting: Quoting::Ordinary };
                let cell = &mut cells[first_cell as usize];
                *cell = CellSpan::new(start..cell.to_range().end);
                let end = index * BLOCK_BYTES + bits.trailing_zeros() as usize;
                start = end + 1 + usize::from(text[end] == b'\r' && text[end + 1] == b'\n');
                (record_index, first_cell) = (record_index + 1, end_cell);
                bits &= bits - 1;
            }
            preceding_cell_count += masks.cell_ends.count_ones();
        }
        start
    }
}
