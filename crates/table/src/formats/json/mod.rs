//! Reads JSON and JSON Lines as tables.
//!
//! A sequence of values is parsed as it arrives. A single document is buffered, because the meaning
//! of its parts depends on their siblings.

mod document;
mod orientation;
mod records;
mod scanner;
mod sheets;
mod value;

use std::ops::Range;

use forecheck_schema::{Error, ErrorKind, LimitedResource, Result};
use records::RecordBuilder;
use scanner::{ScanError, Scanner};
use serde::de::IgnoredAny;
pub use sheets::{build_column, build_table};
use value::Value;

use crate::{
    encoding::LegacyDecoder,
    file::Sheet,
    limits::{self, CellBudget},
};

/// Whether text that starts with `head` is JSON. A delimited file can start with a bin such as `[0, 0.1]`.
pub fn is_json(head: &[u8]) -> bool {
    let mut head = head.trim_ascii_start();
    while scanner::is_comment(head) {
        head = head[memchr::memchr(b'\n', head).unwrap_or(head.len())..].trim_ascii_start();
    }
    let [opening @ (b'{' | b'['), rest @ ..] = head else { return false };
    match (opening, rest.trim_ascii_start().first()) {
        (_, None) | (b'{', Some(b'"' | b'\'' | b'}')) | (b'[', Some(b'{' | b'[' | b']' | b'"')) => {
            true
        }
        _ => {
            let first_line = head.split(|&byte| byte == b'\n').next().unwrap_or(head);
            serde_json::from_slice::<IgnoredAny>(first_line)
                .map_or_else(|error| error.is_eof(), |_| true)
        }
    }
}

#[derive(Default)]
pub struct JsonReader {
    /// Input that has not been converted to rows.
    buffer: Vec<u8>,
    scanner: Scanner,
    /// The number of line feeds before `buffer[counted_offset]`.
    line_feed_count: u32,
    counted_offset: usize,
    byte_count: u64,
    /// Held until a second value shows that the file is a sequence and not one document.
    first_value: Option<Range<usize>>,
    sequence: Option<RecordBuilder>,
    budget: CellBudget,
}

impl JsonReader {
    /// Text that is not UTF-8 is only buffered, since its encoding is known at the end of the file.
    pub fn push(&mut self, bytes: &[u8], is_utf8: bool) -> Result<()> {
        self.byte_count += bytes.len() as u64;
        limits::check_bytes(self.byte_count)?;
        limits::check_json_value_bytes(self.buffer.len() + bytes.len())?;
        self.budget.add_input_bytes(bytes.len());
        self.buffer.extend_from_slice(bytes);
        if is_utf8 { self.read_complete_values(false) } else { Ok(()) }
    }

    pub fn finish(mut self, decoder: Option<&dyn LegacyDecoder>) -> Result<Vec<Sheet>> {
        if let Some(decoder) = decoder {
            self.buffer = decoder.decode_cells(&self.buffer, &mut [self.buffer.len() as u32]);
            (self.scanner, self.first_value) = Default::default();
        }
        self.read_complete_values(true)?;
        if let Some(start) = self.scanner.get_open_value_start() {
            self.validate_syntax(start..self.buffer.len())?;
        }
        if let Some(builder) = self.sequence {
            return builder.into_sheets("", &mut self.budget);
        }
        let range = self.first_value.clone().unwrap_or_default();
        self.validate_syntax(range.clone())?;
        let first_line = self.get_line(range.start);
        let text = String::from_utf8_lossy(&self.buffer[range]);
        document::find_sheets(&text, first_line, &mut self.budget)
    }

    fn read_complete_values(&mut self, is_closed: bool) -> Result<()> {
        while let Some(range) = self
            .scanner
            .find_next_value(&mut self.buffer, is_closed)
            .map_err(|error| self.make_scan_error(error))?
        {
            if let Some(first_value) = self.first_value.take() {
                self.add_to_sequence(first_value)?;
            } else if self.sequence.is_none() {
                self.first_value = Some(range);
                continue;
            }
            self.add_to_sequence(range)?;
        }
        if self.sequence.is_some() {
            let consumed_bytes = self.scanner.release_consumed_bytes();
            self.line_feed_count = self.get_line(consumed_bytes) - 1;
            self.counted_offset = 0;
            self.buffer.drain(..consumed_bytes);
        }
        Ok(())
    }

    fn add_to_sequence(&mut self, range: Range<usize>) -> Result<()> {
        let line = self.get_line(range.start);
        (self.line_feed_count, self.counted_offset) = (line - 1, range.start);
        let bytes = &self.buffer[range.clone()];
        let text = crate::values::decode_cell(bytes);
        let (value, is_first) = (Value::new(&text), self.sequence.is_none());
        let builder = self.sequence.get_or_insert_default();
        let result = match is_first.then(|| document::parse_header_record(value)).flatten() {
            Some(names) => builder.set_header(names),
            // Each line may be one page of records.
            None if value.is_record_list() && !builder.has_header() => {
                value.for_each_element(|record| builder.add_record(record, line, &mut self.budget))
            }
            None => builder.add_record(value, line, &mut self.budget),
        };
        result.or_else(|error| self.validate_syntax(range).and(Err(error)))
    }

    /// Returns the line number of `buffer[offset]`.
    fn get_line(&self, offset: usize) -> u32 {
        self.line_feed_count + 1 + count_line_feeds(&self.buffer[self.counted_offset..offset])
    }

    fn validate_syntax(&self, range: Range<usize>) -> Result<()> {
        let bytes = &self.buffer[range.clone()];
        let Err(error) = serde_json::from_slice::<IgnoredAny>(bytes) else { return Ok(()) };
        if error.is_eof() {
            let end = range.start + bytes.trim_ascii_end().len();
            return Err(
                self.make_syntax_error(end, "the text ends too soon, so it may be cut short")
            );
        }
        let lines = bytes.split_inclusive(|&byte| byte == b'\n');
        let line_start: usize = lines.take(error.line() - 1).map(<[u8]>::len).sum();
        let offset = (line_start + error.column()).saturating_sub(1);
        let message = error.to_string();
        let cause = match bytes.split_at_checked(offset) {
            Some((before, [b']' | b'}', ..])) if before.trim_ascii_end().ends_with(b",") => {
                "trailing comma"
            }
            _ => message.split(" at line ").next().unwrap_or_default(),
        };
        Err(self.make_syntax_error((range.start + offset).min(range.end), cause))
    }

    fn make_scan_error(&self, error: ScanError) -> Error {
        match error {
            ScanError::UnexpectedText(offset) => {
                let earlier_error =
                    self.first_value.clone().and_then(|range| self.validate_syntax(range).err());
                earlier_error
                    .unwrap_or_else(|| self.make_syntax_error(offset, "expected `{` or `[`"))
            }
            ScanError::TooDeep(offset) => Error::new(
                LimitedResource::NestingDepth.to_error_kind(limits::MAX_JSON_DEPTH),
                format!(
                    "The JSON on line {} is nested past the limit of {} levels.",
                    self.get_line(offset),
                    limits::MAX_JSON_DEPTH
                ),
            ),
        }
    }

    fn make_syntax_error(&self, offset: usize, cause: &str) -> Error {
        let line_start = memchr::memrchr(b'\n', &self.buffer[..offset]).map_or(0, |end| end + 1);
        let is_character_start = |byte: &&u8| **byte & 0xc0 != 0x80;
        let character =
            1 + self.buffer[line_start..offset].iter().filter(is_character_start).count();
        let line = self.get_line(offset);
        Error::new(
            ErrorKind::InvalidJson { line },
            format!("The JSON is not valid at line {line}, character {character}: {cause}."),
        )
    }
}

fn count_line_feeds(bytes: &[u8]) -> u32 {
    memchr::memchr_iter(b'\n', bytes).count() as u32
}
