//! The records of one chunk of text.

use std::ops::Range;

pub use forecheck_numerics::column::dictionary::CellSpan;

#[derive(Debug, Clone, Copy)]
pub struct Record {
    pub first_cell: u32,
    pub cell_count: u32,
    /// The line number on which the record starts.
    pub line: u32,
    pub quoting: Quoting,
}

/// The most irregular quoting among a record's cells. Variants are in ascending order of irregularity.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd, Eq, Ord)]
pub enum Quoting {
    Ordinary,
    /// A cell starts with a quote and has an odd number of them.
    Unpaired,
    /// A cell contains a line terminator.
    Multiline,
}

/// Identifies the records that are certainly data, which most are.
#[derive(Debug, Clone, Copy)]
pub struct RegularShape {
    pub cell_count: usize,
    pub first_line: u32,
    /// The column in which a leading digit identifies a record as data.
    pub indicator_column: usize,
}

#[derive(Debug, Default)]
pub struct Batch {
    /// The chunk, then padding, then the cells that had to be unquoted.
    pub text: Vec<u8>,
    pub cells: Vec<CellSpan>,
    pub records: Vec<Record>,
}

impl Batch {
    #[inline(always)]
    pub fn get_cell(&self, record: &Record, column: usize) -> &[u8] {
        &self.text[self.cells[record.first_cell as usize + column].to_range()]
    }

    pub fn iter_cells(&self, record: &Record) -> impl Iterator<Item = &[u8]> + Clone {
        let cells = &self.cells[record.first_cell as usize..][..record.cell_count as usize];
        cells.iter().map(|cell| &self.text[cell.to_range()])
    }

    /// Appends to `row_starts` the first cell of each leading record of `records` that has `shape`, and returns
    /// their count. They are on consecutive lines.
    #[inline(never)]
    pub fn append_regular_rows(
        &self,
        records: Range<usize>,
        shape: RegularShape,
        row_starts: &mut Vec<u32>,
    ) -> usize {
        let is_regular = |record: &&Record| {
            record.cell_count as usize == shape.cell_count
                && record.quoting == Quoting::Ordinary
                && record.line >= shape.first_line
                && self
                    .get_cell(record, shape.indicator_column)
                    .first()
                    .is_some_and(u8::is_ascii_digit)
                && self.get_cell(record, 0).first() != Some(&b'#')
        };
        let records = &self.records[records];
        let row_count = records.iter().take_while(is_regular).count();
        row_starts.extend(records[..row_count].iter().map(|record| record.first_cell));
        row_count
    }

    pub fn is_first_cell_quoted(&self, record: &Record) -> bool {
        self.text[..self.cells[record.first_cell as usize].to_range().start].ends_with(b"\"")
    }

    /// Appends a copy of `record`'s cells, padded with blanks to `column_count`. Returns its first cell's index.
    pub fn pad_record(&mut self, record: &Record, column_count: usize) -> u32 {
        let (source_start, padded_start) = (record.first_cell as usize, self.cells.len());
        self.cells.extend_from_within(source_start..source_start + record.cell_count as usize);
        self.cells.resize(padded_start + column_count, CellSpan::default());
        padded_start as u32
    }
}
