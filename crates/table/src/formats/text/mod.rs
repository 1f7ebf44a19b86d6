//! Streaming parser from delimited text to a `Table`.

mod alignment;

mod builder;
mod column_names;
#[cfg(not(target_family = "wasm"))]
mod column_threads;
mod column_writer;
#[cfg(test)]
mod differential_tests;
mod footer;
mod format_detection;
mod header;
mod layout;
mod record_classifier;
mod row;

mod stream;

use builder::TableBuilder;
use forecheck_cells::{Batch, Splitter};
use forecheck_schema::{Error, Result};
use layout::Layout;
use stream::ChunkStream;

use crate::{LegacyDecoder, Table};

/// Small enough for the CPU cache, and for a browser to tier up wasm between chunks.
const CHUNK_BYTES: usize = 65_536;
/// A very wide table gets larger chunks, so that each column still receives many rows at once.
const MIN_BYTES_PER_COLUMN: usize = 256;
const MAX_CHUNK_BYTES: usize = 1 << 21;

/// Push-based reader, so that the caller can load the next chunk while this one is parsed.
/// The result is independent of chunk boundaries. The input must have no byte-order mark.
pub struct TextReader {
    stream: ChunkStream,
    size: Option<u64>,
    batch: Batch,
    /// `None` until the layout has been detected from the head of the file.
    stages: Option<(Splitter, TableBuilder)>,
    error: Option<Error>,
}

impl TextReader {
    /// `size` is the file's length in bytes, if that is known.
    pub fn new(size: Option<u64>) -> Self {
        Self {
            stream: ChunkStream::new(CHUNK_BYTES),
            size,
            batch: Batch::default(),
            stages: None,
            error: None,
        }
    }

    /// Parses `bytes`. Returns `false` after an error, when further input is ignored.
    pub fn push(&mut self, bytes: &[u8]) -> bool {
        for chunk in bytes.chunks(CHUNK_BYTES) {
            if self.error.is_none() {
                self.stream.push(chunk);
                self.error = self.process_available_input().err();
            }
        }
        self.error.is_none()
    }

    /// The table may have no rows. Without `decoder`, the text must be UTF-8.
    pub fn finish(mut self, decoder: Option<&dyn LegacyDecoder>) -> Result<Table> {
        self.error.take().map_or(Ok(()), Err)?;
        self.stream.close();
        self.process_available_input()?;
        self.stages.expect("a closed stream has a head").1.finish(decoder)
    }

    fn process_available_input(&mut self) -> Result<()> {
        if self.stages.is_none()
            && let Some(head) = self.stream.peek_head()?
        {
            format_detection::reject_unsupported_format(head)?;
            let layout = Layout::detect_from_head(head);
            let splitter = Splitter::new(layout.delimiter);
            self.stream.chunk_size =
                (layout.names.len() * MIN_BYTES_PER_COLUMN).clamp(CHUNK_BYTES, MAX_CHUNK_BYTES);
            self.stages = Some((splitter, TableBuilder::new(layout)?));
        }
        let Some((splitter, builder)) = &mut self.stages else { return Ok(()) };
        while self.stream.read_next_batch(splitter, &mut self.batch)? {
            let size = self.size.filter(|&size| size >= self.stream.consumed_bytes);
            builder.add_batch(
                &mut self.batch,
                size.map(|size| self.stream.consumed_bytes as f64 / size as f64),
            )?;
        }
        Ok(())
    }
}

impl Table {
    pub fn from_text(text: &str) -> Result<Self> {
        let mut reader = TextReader::new(None);
        reader.push(text.trim_start_matches('\u{feff}').as_bytes());
        let table = reader.finish(None)?;
        table.require_rows()?;
        Ok(table)
    }
}
