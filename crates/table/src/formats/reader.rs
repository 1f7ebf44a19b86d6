//! Identifies a file's format by its content, and passes its bytes to that format's reader.

use forecheck_numerics::column::dictionary::DictionaryEntries;
use forecheck_schema::Error;

use super::{
    json::{self, JsonReader},
    text::TextReader,
};
use crate::{
    Column,
    article::TextCopy,
    encoding::{EncodingTracker, LegacyDecoder},
    file::Sheet,
    limits,
    table::LineMap,
};

/// The number of leading bytes that `detect_container` needs.
pub const MAGIC_BYTES: usize = 8;
const HEAD_BYTES: usize = 4096;

/// A binary format, which another crate converts to text.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Container {
    /// A workbook, zip or gz.
    Archive,
    Parquet,
}

pub fn detect_container(magic_bytes: &[u8]) -> Option<Container> {
    match magic_bytes {
        [b'P', b'K', 3, 4, ..]
        | [b'P', b'K', 5, 6, ..]
        | [0xd0, 0xcf, 0x11, 0xe0, ..]
        | [0x1f, 0x8b, ..] => Some(Container::Archive),
        // A text file can start with a column named `PAR1`.
        [b'P', b'A', b'R', b'1' | b'E', rest @ ..]
            if rest.iter().any(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace()) =>
        {
            Some(Container::Parquet)
        }
        _ => None,
    }
}

/// Push-based reader of delimited text and JSON. The input must have no byte-order mark.
pub struct FileReader {
    size: Option<u64>,
    encoding: EncodingTracker,
    state: State,
    text_copy: TextCopy,
    /// Set by `close`, if the file may be an article.
    pub(crate) article_text: Option<String>,
}

enum State {
    Head(Vec<u8>),
    Text(Box<TextReader>),
    Json(Box<JsonReader>),
    Columns(Vec<Column>),
    Failed(Error),
    Closed(Vec<Sheet>),
}

impl FileReader {
    /// `size` is the file's length in bytes, if that is known.
    pub fn new(size: Option<u64>) -> Self {
        let state = limits::check_bytes(size.unwrap_or(0))
            .map_or_else(State::Failed, |()| State::Head(Vec::new()));
        Self {
            size,
            encoding: EncodingTracker::default(),
            state,
            text_copy: TextCopy::new(size),
            article_text: None,
        }
    }

    /// Parses `bytes`. Returns `false` once further input is ignored, after an error.
    pub fn push(&mut self, bytes: &[u8]) -> bool {
        self.encoding.push(bytes);
        self.text_copy.push(bytes) | self.parse_bytes(bytes)
    }

    /// Adds a column that a decoder has encoded, in place of any text. Returns `false` after an error.
    pub fn add_column(&mut self, name: &str, entries: DictionaryEntries, codes: Vec<u32>) -> bool {
        if let State::Head(_) = self.state {
            self.state = State::Columns(Vec::new());
        }
        let State::Columns(columns) = &mut self.state else { return false };
        let result = limits::check_shape(codes.len(), columns.len() + 1);
        columns.push(json::build_column(name.trim().to_owned(), &entries.into(), codes));
        result.map_err(|error| self.set_error(error)).is_ok()
    }

    /// Whether the text so far is not UTF-8, and `set_decoder` has not been called.
    pub fn needs_decoder(&self) -> bool {
        self.encoding.needs_decoder()
    }

    pub fn set_decoder(&mut self, decoder: Box<dyn LegacyDecoder>) {
        self.encoding.set_decoder(decoder);
    }

    /// Records that the source of the bytes failed.
    pub fn set_error(&mut self, error: Error) {
        self.state = State::Failed(error);
    }

    /// Ends the input. Returns whether adding the file requires the article reader.
    pub fn close(&mut self) -> bool {
        self.select_format();
        let decoder = self.encoding.get_decoder();
        let sheets = match std::mem::replace(&mut self.state, State::Closed(Vec::new())) {
            State::Head(_) => unreachable!("`select_format` replaces `State::Head`"),
            State::Text(reader) => {
                let table = reader.finish(decoder);
                self.article_text = self.text_copy.take_if_irregular(&table, decoder);
                Ok(vec![table.into()])
            }
            State::Json(reader) => reader.finish(decoder),
            State::Columns(columns) => {
                // Rows are numbered as in a CSV export, after its header.
                let mut lines = LineMap::default();
                lines.set_line(0, 2);
                Ok(vec![Ok(json::build_table(columns, lines)).into()])
            }
            State::Failed(error) => Err(error),
            State::Closed(sheets) => Ok(sheets),
        };
        self.state = State::Closed(sheets.unwrap_or_else(|error| vec![Err(error).into()]));
        self.article_text.is_some()
    }

    /// Returns at least one sheet. The name of the file's main table is empty.
    pub(crate) fn finish(mut self) -> Vec<Sheet> {
        self.close();
        let State::Closed(sheets) = self.state else {
            unreachable!("`close` sets `State::Closed`")
        };
        sheets
    }

    fn parse_bytes(&mut self, bytes: &[u8]) -> bool {
        match &mut self.state {
            State::Head(head) => {
                head.extend_from_slice(bytes);
                head.len() < HEAD_BYTES || self.select_format()
            }
            State::Text(reader) => reader.push(bytes),
            State::Json(reader) => {
                let result = reader.push(bytes, self.encoding.is_utf8());
                result.map_err(|error| self.set_error(error)).is_ok()
            }
            State::Columns(_) | State::Failed(_) | State::Closed(_) => false,
        }
    }

    fn select_format(&mut self) -> bool {
        let State::Head(head) = &mut self.state else { return true };
        let head = std::mem::take(head);
        self.state = if json::is_json(&head[..head.len().min(HEAD_BYTES)]) {
            State::Json(Box::default())
        } else {
            State::Text(Box::new(TextReader::new(self.size)))
        };
        self.parse_bytes(&head)
    }
}
