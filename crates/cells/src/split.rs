//! Splits text into records and cells. A scan handles plain and simply quoted cells; `csv-core` the rest.

use csv_core::{ReadFieldResult, ReaderBuilder};

use crate::{
    batch::{Batch, CellSpan, Quoting, Record},
    structural_scanner::{BLOCK_BYTES, StructuralScanner},
    unquoted_chunk::UnquotedSplitter,
};

pub struct Splitter {
    delimiter: u8,
    unquoted_splitter: UnquotedSplitter,
    quoted_field_reader: Option<csv_core::Reader>,
    unquoted: Vec<u8>,
    /// The line of the next record.
    pub line: u32,
    /// The line of the unclosed quote at which the last `split_chunk` stopped, if any.
    pub unclosed_quote_line: Option<u32>,
}

impl Splitter {
    pub fn new(delimiter: u8) -> Self {
        Self {
            delimiter,
            unquoted_splitter: UnquotedSplitter::default(),
            quoted_field_reader: None,
            unquoted: Vec::new(),
            line: 1,
            unclosed_quote_line: None,
        }
    }

    /// Fills `batch` with the complete records in `chunk`, and returns the number of bytes consumed.
    /// `chunk` must not end between a CR and its LF.
    #[inline(never)]
    pub fn split_chunk(&mut self, chunk: &[u8], batch: &mut Batch) -> usize {
        batch.text.clear();
        batch.text.extend_from_slice(chunk);
        batch.text.resize(chunk.len().next_multiple_of(BLOCK_BYTES) + BLOCK_BYTES, 0);
        self.unclosed_quote_line = None;
        if memchr::memchr(b'"', chunk).is_none() {
            let output = (&mut batch.cells, &mut batch.records);
            let consumed_bytes =
                self.unquoted_splitter.split_text(&batch.text, self.delimiter, self.line, output);
            self.line += batch.records.len() as u32;
            return consumed_bytes;
        }
        batch.cells.clear();
        batch.records.clear();
        let consumed_bytes = self.scan_records(&batch.text, &mut batch.cells, &mut batch.records);
        batch.text.append(&mut self.unquoted);

        consumed_bytes
    }

    #[inline(never)]
    fn scan_records(
        &mut self,
        text: &[u8],
        cells: &mut Vec<CellSpan>,
        records: &mut Vec<Record>,
    ) -> usize {
        let delimiter = self.delimiter;
        let mut scanner = StructuralScanner::new(text, delimiter);
        let (mut consumed_bytes, mut start, mut first_cell) = (0, 0, 0);
        let (mut quoting, mut embedded_line_count) = (Quoting::Ordinary, 0);
        while let Some(mut end) = scanner.next() {
            if text[end] != b'"' {
                cells.push(CellSpan::new(start..end));
            } else if text[start..end].iter().rev().any(|&byte| byte != b' ') {
                continue;
            } else if let Some(close) = find_simple_closing_quote(text, delimiter, &mut scanner) {
                cells.push(CellSpan::new(end + 1..close));
                end = close + 1;
                scanner.next();
            } else if let Some(cell) = self.read_quoted_cell(text, end) {
                cells.push(cell.cell);
                (quoting, embedded_line_count) =
                    (quoting.max(cell.quoting), embedded_line_count + cell.line_count);
                end = cell.end;
                scanner.skip_to(end + 1);
            } else {
                self.unclosed_quote_line = Some(self.line + embedded_line_count);
                break;
            }
            start = end + 1;
            if text[end] != delimiter {
                if text[end] == b'\r' && text[start] == b'\n' {
                    start += 1;
                    scanner.next();
                }
                let cell_count = cells.len() as u32 - first_cell;
                records.push(Record { first_cell, cell_count, line: self.line, quoting });
                self.line += 1 + embedded_line_count;
                (consumed_bytes, first_cell) = (start, first_cell + cell_count);
                (quoting, embedded_line_count) = (Quoting::Ordinary, 0);
            }
        }
        consumed_bytes
    }

    /// Reads the cell whose opening quote is at `open`. Returns `None` if `text` has no closing quote for it.
    #[inline(never)]
    fn read_quoted_cell(&mut self, text: &[u8], open: usize) -> Option<UnquotedCell> {
        let build_reader = || ReaderBuilder::new().delimiter(self.delimiter).build();
        let reader = self.quoted_field_reader.get_or_insert_with(build_reader);
        reader.reset();
        let (output_start, mut position, mut buffer) = (self.unquoted.len(), open, [0; 256]);
        loop {
            let (result, bytes_read, bytes_written) =
                reader.read_field(&text[position..], &mut buffer);
            self.unquoted.extend_from_slice(&buffer[..bytes_written]);
            position += bytes_read;
            match result {
                _ if position == text.len() => return None,
                ReadFieldResult::Field { .. } => break,
                _ => {}
            }
        }
        let raw = &text[open..position - 1];
        let is_paired = raw.iter().filter(|&&byte| byte == b'"').count().is_multiple_of(2);
        let line_count = count_line_terminators(raw);
        let quoting = match (line_count, is_paired) {
            (0, true) => Quoting::Ordinary,
            (0, false) => Quoting::Unpaired,
            (_, true) if raw.trim_ascii_end().ends_with(b"\"") => Quoting::Multiline,
            // The apparent closing quote belongs to a later row.
            _ => return None,
        };
        let cell = CellSpan::new(text.len() + output_start..text.len() + self.unquoted.len());
        Some(UnquotedCell { cell, end: position - 1, line_count, quoting })
    }
}

struct UnquotedCell {
    cell: CellSpan,
    /// The position of the delimiter or line end after it.
    end: usize,
    line_count: u32,
    quoting: Quoting,
}

/// Returns the closing quote's position if the cell contains no quote or line terminator and ends there.
#[inline(always)]
fn find_simple_closing_quote(
    text: &[u8],
    delimiter: u8,
    scanner: &mut StructuralScanner,
) -> Option<usize> {
    let close = scanner.find(|&position| text[position] != delimiter)?;
    let next_byte = text[close + 1];
    (text[close] == b'"' && (next_byte == delimiter || next_byte == b'\n' || next_byte == b'\r'))
        .then_some(close)
}

fn count_line_terminators(text: &[u8]) -> u32 {
    let is_end = |&position: &usize| !text[position..].starts_with(b"\r\n");
    memchr::memchr2_iter(b'\n', b'\r', text).filter(is_end).count() as u32
}
