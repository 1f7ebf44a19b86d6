//! Decodes a Parquet file. A flat one gives dictionary-encoded columns. A nested one gives JSON Lines:
//! `{"columns": [names]}`, then one array of values per row, whose structs and lists the JSON reader flattens.
//!
//! It is a separate crate so that a browser downloads it only when such a file is dropped.

mod column;
mod encoder;
mod errors;
mod limits;
mod pages;
mod panic_guard;
mod record;
mod value;

use std::sync::Arc;

use bytes::Bytes;
use column::ColumnCursor;
use encoder::ColumnEncoder;
pub use encoder::EncodedColumn;
pub use errors::make_panic_error;
use forecheck_schema::{Error, ErrorKind, Result};
use panic_guard::catch_decoder_panic;
use parquet::file::metadata::{ParquetMetaData, ParquetMetaDataReader};
use record::Node;

use crate::errors::{convert_parquet_error, make_corrupt_error};

const CHUNK_BYTES: usize = 1 << 18;
const BATCH_ROWS: usize = 1024;

pub struct ParquetDecoder {
    bytes: Arc<Bytes>,
    metadata: ParquetMetaData,
    fields: Vec<Node>,
    /// One per leaf column of the current row group.
    cursors: Vec<ColumnCursor>,
    next_column: usize,
    next_row_group: usize,
    remaining_group_rows: usize,
    remaining_batch_rows: usize,
    output: limits::Output,
}

impl ParquetDecoder {
    /// Reads the footer, and checks the sizes that it declares.
    pub fn new(bytes: Vec<u8>) -> Result<Self> {
        if bytes.ends_with(b"PARE") {
            return Err(Error::new(
                ErrorKind::UnsupportedFormat,
                "The Parquet file is encrypted. Save a plain copy.",
            ));
        } else if !bytes.ends_with(b"PAR1") {
            return Err(make_corrupt_error("it is cut short"));
        }
        catch_decoder_panic(|| {
            let bytes = Bytes::from(bytes);
            let metadata = ParquetMetaDataReader::new()
                .parse_and_finish(&bytes)
                .map_err(convert_parquet_error)?;
            limits::check_declared_sizes(&metadata, bytes.len())?;
            let root = metadata.file_metadata().schema_descr().root_schema();
            let mut output = limits::Output::new(bytes.len());
            record::write_header(root, &mut output.text);
            Ok(Self {
                fields: record::build_nodes(root)?,
                bytes: Arc::new(bytes),
                metadata,
                cursors: Vec::new(),
                next_column: 0,
                next_row_group: 0,
                remaining_group_rows: 0,
                remaining_batch_rows: 0,
                output,
            })
        })
    }

    /// Whether the file has no structs or lists, so that `read_column` can read it.
    pub fn is_flat(&self) -> bool {
        self.fields.iter().all(Node::is_leaf)
    }

    /// Returns the next column of a flat file, or `None` after the last.
    pub fn read_column(&mut self) -> Result<Option<EncodedColumn>> {
        let (index, schema) = (self.next_column, self.metadata.file_metadata().schema());
        let Some(field) = schema.get_fields().get(index) else { return Ok(None) };
        self.next_column += 1;
        catch_decoder_panic(|| {
            let (mut encoder, groups) = (ColumnEncoder::default(), self.metadata.row_groups());
            encoder.codes.reserve_exact(groups.iter().map(|group| group.num_rows() as usize).sum());
            for group in groups.iter().filter(|group| group.num_rows() > 0) {
                let mut cursor = ColumnCursor::new(&self.bytes, group.column(index))?;
                for first_row in (0..group.num_rows() as usize).step_by(BATCH_ROWS) {
                    let row_count = BATCH_ROWS.min(group.num_rows() as usize - first_row);
                    cursor.read_batch(row_count)?;
                    cursor.encode_batch(row_count, &mut encoder)?;
                    self.output.add_byte_count(std::mem::take(&mut encoder.byte_count))?;
                }
            }
            Ok(Some(encoder.into_column(record::get_column_name(field))))
        })
    }

    /// Returns the next lines of text, or an empty vector at the end of the file.
    pub fn read_chunk(&mut self) -> Result<Vec<u8>> {
        catch_decoder_panic(|| {
            while self.output.text.len() < CHUNK_BYTES && self.advance_row()? {
                record::write_row(&self.fields, &mut self.cursors, &mut self.output)?;
            }
            Ok(self.output.take_text())
        })
    }

    /// Returns whether another row exists, and buffers its values.
    fn advance_row(&mut self) -> Result<bool> {
        while self.remaining_group_rows == 0 {
            let Some(group) = self.metadata.row_groups().get(self.next_row_group) else {
                return Ok(false);
            };
            let open_cursor = |chunk| ColumnCursor::new(&self.bytes, chunk);
            self.cursors = group.columns().iter().map(open_cursor).collect::<Result<_>>()?;
            self.remaining_group_rows = group.num_rows() as usize;
            self.next_row_group += 1;
        }
        if self.remaining_batch_rows == 0 {
            let row_count = self.remaining_group_rows.min(BATCH_ROWS);
            self.cursors.iter_mut().try_for_each(|cursor| cursor.read_batch(row_count))?;
            self.remaining_batch_rows = row_count;
        }
        self.remaining_group_rows -= 1;
        self.remaining_batch_rows -= 1;
        Ok(true)
    }
}
