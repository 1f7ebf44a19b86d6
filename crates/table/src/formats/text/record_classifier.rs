//! Classifies each record as data, skipped, ignored or unreadable.

use std::rc::Rc;

use forecheck_cells::{Batch, Quoting, Record, RegularShape};
use forecheck_schema::{Error, ErrorKind, Result};
use hashbrown::HashSet;

use super::{
    layout::Layout,
    row::{TypedRow, is_blank_or_rule},
    stream::make_unclosed_quote_error,
};
use crate::values::CellKind;

pub const TOO_MANY_CELLS: &str = "more cells than the header";
const MISALIGNED_CELLS: &str = "cells do not line up with the header";
const UNPAIRED_QUOTE: &str = "an unpaired quotation mark";

pub enum RecordClass {
    Data,
    Unreadable(&'static str),
    /// A title, a comment or a repeated header. Reported in a note.
    Skipped,
    /// An empty row, or the header itself.
    Ignored,
}

pub struct RecordClassifier {
    layout: Rc<Layout>,
    names: HashSet<Vec<u8>>,
    /// The cell count of a regular record. With a trailing delimiter, it exceeds the number of names.
    expected_cell_count: usize,
    /// Records with this shape skip `classify_record`.
    pub regular_shape: RegularShape,
}

impl RecordClassifier {
    pub fn new(layout: Rc<Layout>) -> Self {
        let Layout { names, profile, .. } = &*layout;
        let is_non_numeric = |name: &Vec<u8>| !name.first().is_some_and(u8::is_ascii_digit);
        let indicator_column = profile
            .iter_value_columns()
            .find(|&column| names.get(column).is_some_and(is_non_numeric));
        Self {
            names: names
                .iter()
                .map(|name| normalize_header_cell(name).to_vec())
                .filter(|name| !name.is_empty())
                .collect(),
            expected_cell_count: profile.cell_count.max(names.len()),
            regular_shape: RegularShape {
                cell_count: names.len(),
                first_line: layout.data_line,
                indicator_column: indicator_column.unwrap_or(0),
            },
            layout,
        }
    }

    /// `follows_gap` is true if other lines separate `record` from a preceding run of data rows.
    #[inline(never)]
    pub fn classify_record(
        &self,
        batch: &Batch,
        record: &Record,
        follows_gap: bool,
    ) -> Result<RecordClass> {
        let cells = || batch.iter_cells(record);
        let row = || TypedRow::new(record.line, cells());
        let (cell_count, column_count) = (record.cell_count as usize, self.layout.names.len());
        if record.quoting == Quoting::Multiline && self.has_merged_rows(cells()) {
            return Err(make_unclosed_quote_error(record.line));
        }
        Ok(if is_blank_or_rule(cells()) || Some(record.line) == self.layout.header_line {
            RecordClass::Ignored
        } else if record.line < self.layout.data_line
            || batch.get_cell(record, 0).starts_with(b"#") && self.is_comment(&row())
            || self.is_repeated_header(cells(), record.line)?
        {
            RecordClass::Skipped
        } else if follows_gap && self.layout.profile.is_header_like(&row()) {
            return Err(make_second_table_error(record.line));
        } else if cells().skip(column_count).any(|cell| !cell.trim_ascii().is_empty())
            // If the extra cells are blank, detect misalignment from the cell kinds.
            || cell_count > self.expected_cell_count && !self.layout.profile.has_matching_kinds(&row())
        {
            RecordClass::Unreadable(TOO_MANY_CELLS)
        } else if cell_count < column_count && record.quoting == Quoting::Unpaired {
            RecordClass::Unreadable(UNPAIRED_QUOTE)
        } else if cell_count < column_count && self.layout.alignment.is_some() {
            // Without delimiters, it is unknown which cells are missing.
            RecordClass::Unreadable(MISALIGNED_CELLS)
        } else {
            RecordClass::Data
        })
    }

    /// A leading `#` is not sufficient: data rows can start with `#1 seed` or `#N/A`.
    fn is_comment(&self, row: &TypedRow) -> bool {
        let profile = &self.layout.profile;
        let is_spreadsheet_error =
            row.cells[0].bytes().all(|byte| byte.is_ascii_uppercase() || b"#/0!?".contains(&byte));
        let lacks_values = row.count_values() == 0 && profile.iter_value_columns().next().is_some();
        let is_prose = row.cells[0].starts_with("# ") && row.cells.len() != profile.cell_count;
        let is_commented_out_value =
            profile.is_value_column(0) && CellKind::from_cell(&row.cells[0][1..]).is_value();
        is_prose
            || is_commented_out_value
            || (row.count_filled_cells() == 1 || lacks_values)
                && (row.cells[0] == "#" || !is_spreadsheet_error)
    }

    fn is_repeated_header<'b>(
        &self,
        cells: impl Iterator<Item = &'b [u8]> + Clone,
        line: u32,
    ) -> Result<bool> {
        let filled_cells =
            || cells.clone().map(normalize_header_cell).filter(|cell| !cell.is_empty());
        if !filled_cells().all(|cell| self.names.contains(cell))
            || filled_cells().collect::<HashSet<_>>().len() < self.names.len()
        {
            return Ok(false);
        }
        let names = self
            .layout
            .names
            .iter()
            .map(|name| normalize_header_cell(name))
            .filter(|name| !name.is_empty());
        if filled_cells().eq(names) {
            return Ok(true);
        }
        Err(Error::new(
            ErrorKind::ReorderedHeader { line },
            format!(
                "Line {line} repeats the header with the columns in another order. Give the parts as \
             separate files, which are then stacked by name."
            ),
        ))
    }

    /// Two unmatched quotes on different lines merge the rows between them into one cell. Each of its lines
    /// then has a full row's delimiters, whereas in prose a space would follow each delimiter.
    fn has_merged_rows<'b>(&self, cells: impl Iterator<Item = &'b [u8]>) -> bool {
        let delimiter = self.layout.delimiter;
        let text = cells.collect::<Vec<_>>().join(&delimiter);
        let is_row = |line: &[u8]| {
            let cells = line.split(|&byte| byte == delimiter);
            cells.filter(|cell| !cell.starts_with(b" ")).count() == self.layout.profile.cell_count
        };
        let lines = text.split(|byte| b"\r\n".contains(byte)).filter(|line| !line.is_empty());
        self.layout.profile.cell_count > 1 && lines.clone().count() > 1 && lines.clone().all(is_row)
    }
}

fn make_second_table_error(line: u32) -> Error {
    Error::new(
        ErrorKind::SecondTable { line },
        format!(
            "Line {line} starts a second table, with other columns. Remove it, or move it to a file of its own."
        ),
    )
}

/// Strips a byte-order mark, whitespace and quotes. In concatenated files a byte-order mark precedes each
/// header, which makes the first cell's quotes literal.
fn normalize_header_cell(cell: &[u8]) -> &[u8] {
    match cell.strip_prefix("\u{feff}".as_bytes()).unwrap_or(cell).trim_ascii() {
        [b'"', name @ .., b'"'] | name => name,
    }
}
