//! Buffers input and yields it as batches, so that the whole file is never in memory.

use std::ops::Range;

use forecheck_cells::{Batch, Splitter};
use forecheck_schema::{Error, ErrorKind, Result, format::format_integer};

use crate::limits;

pub struct ChunkStream {
    pub chunk_size: usize,
    /// Buffered input. The `pending` range has been examined but not yet split into records.
    bytes: Vec<u8>,
    pending: Range<usize>,
    is_closed: bool,
    is_exhausted: bool,
    /// Bytes that have been split into records.
    pub consumed_bytes: u64,
}

impl ChunkStream {
    pub fn new(chunk_size: usize) -> Self {
        let (bytes, pending, is_closed, is_exhausted, consumed_bytes) = Default::default();
        Self { chunk_size, bytes, pending, is_closed, is_exhausted, consumed_bytes }
    }

    pub fn push(&mut self, bytes: &[u8]) {
        self.bytes.drain(..self.pending.start);
        self.pending = 0..self.pending.len();
        self.bytes.extend_from_slice(bytes);
    }

    /// Marks the end of input.
    pub fn close(&mut self) {
        self.is_closed = true;
    }

    /// Returns the head of the file: one chunk, extended until it has `MIN_HEAD_LINES` (100) line terminator
    /// bytes or exceeds the row size limit. Returns `None` until that much input is buffered.
    pub fn peek_head(&mut self) -> Result<Option<&[u8]>> {
        const MIN_HEAD_LINES: usize = 100;
        let count_lines =
            |text: &[u8]| memchr::memchr2_iter(b'\n', b'\r', text).take(MIN_HEAD_LINES).count();
        while !self.is_exhausted
            && self.pending.len() <= limits::MAX_ROW_BYTES
            && count_lines(self.get_pending_text()) < MIN_HEAD_LINES
        {
            if !self.extend_pending()? {
                return Ok(None);
            }
        }
        Ok(Some(self.get_pending_text()))
    }

    /// Fills `batch` with the next records. Returns whether any were available.
    pub fn read_next_batch(&mut self, splitter: &mut Splitter, batch: &mut Batch) -> Result<bool> {
        loop {
            if !self.extend_pending()? {
                return Ok(false);
            }
            let may_precede_lf = !self.is_exhausted && self.get_pending_text().ends_with(b"\r");
            let chunk =
                &self.get_pending_text()[..self.pending.len() - usize::from(may_precede_lf)];
            let consumed_bytes = splitter.split_chunk(chunk, batch);
            self.pending.start += consumed_bytes;
            self.consumed_bytes += consumed_bytes as u64;
            if consumed_bytes > 0 || self.pending.is_empty() {
                return Ok(consumed_bytes > 0);
            }
            if self.is_exhausted || self.pending.len() > limits::MAX_ROW_BYTES {
                return Err(match splitter.unclosed_quote_line {
                    Some(line) if self.is_exhausted => make_unclosed_quote_error(line),
                    Some(line)
                        if memchr::memchr2(b'\n', b'\r', self.get_pending_text()).is_some() =>
                    {
                        make_cell_too_long_error(line)
                    }
                    _ => make_row_too_long_error(splitter.line),
                });
            }
        }
    }

    /// Extends `pending`, and returns whether enough input was buffered. Doubling its length keeps the cost of
    /// a long record linear. Appends a line terminator to the last line if it has none.
    fn extend_pending(&mut self) -> Result<bool> {
        let pending_length = self.pending.len();
        let requested_length = self
            .chunk_size
            .max(pending_length.min(limits::MAX_ROW_BYTES.saturating_sub(pending_length)));
        let available_length = self.bytes.len() - self.pending.end;
        if self.is_exhausted || !self.is_closed && available_length < requested_length {
            return Ok(self.is_exhausted);
        }
        self.is_exhausted = available_length < requested_length;
        self.pending.end += available_length.min(requested_length);
        limits::check_bytes(self.consumed_bytes + self.pending.len() as u64)?;
        if self.is_exhausted
            && !matches!(self.get_pending_text().last(), None | Some(b'\n' | b'\r'))
        {
            self.bytes.push(b'\n');
            self.pending.end += 1;
        }
        Ok(true)
    }

    fn get_pending_text(&self) -> &[u8] {
        &self.bytes[self.pending.clone()]
    }
}

pub fn make_unclosed_quote_error(line: u32) -> Error {
    Error::new(
        ErrorKind::UnclosedQuote { line },
        format!(
            "Line {line} opens a quotation mark that is not closed, so it would swallow the rows after \
         it. Close it or remove it."
        ),
    )
}

/// The rest of the file is not read, so it is unknown whether the cell ends.
fn make_cell_too_long_error(line: u32) -> Error {
    let limit = format_integer(limits::MAX_ROW_BYTES);
    Error::new(
        ErrorKind::RowTooLong { line, limit: limits::MAX_ROW_BYTES },
        format!(
            "Line {line} starts a quoted cell that is longer than the limit of {limit} bytes for one \
         row. Shorten it or, if its closing quotation mark is missing, add one."
        ),
    )
}

pub fn make_row_too_long_error(line: u32) -> Error {
    let limit = format_integer(limits::MAX_ROW_BYTES);
    Error::new(
        ErrorKind::RowTooLong { line, limit: limits::MAX_ROW_BYTES },
        format!("Line {line} is longer than the limit of {limit} bytes for one row."),
    )
}
