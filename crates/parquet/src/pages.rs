//! Decompresses the pages of a column chunk, within the sizes that the footer declares.
//!
//! The `parquet` crate's zstd codec needs a C compiler and its codecs cannot be replaced, so it is
//! given each chunk as uncompressed, and the pages that it returns are decompressed here.

use std::{
    io::{self, Read},
    sync::Arc,
};

use bytes::Bytes;
use flate2::bufread::MultiGzDecoder;
use forecheck_schema::{Error, ErrorKind, Result};
use parquet::{
    basic::CompressionCodec,
    column::page::{Page, PageMetadata, PageReader},
    errors::{ParquetError, Result as ParquetResult},
    file::{metadata::ColumnChunkMetaData, serialized_reader::SerializedPageReader},
};

use crate::errors::convert_parquet_error;

/// Appends `input`, decompressed, to `output`. Appends at most `max_bytes + 1` bytes.
type Decompress = fn(input: &[u8], max_bytes: u64, output: &mut Vec<u8>) -> io::Result<()>;

pub struct DecompressingPageReader {
    pages: SerializedPageReader<Bytes>,
    decompress: Option<Decompress>,
    remaining_bytes: u64,
    remaining_values: u64,
}

impl DecompressingPageReader {
    pub fn new(file: &Arc<Bytes>, chunk: &ColumnChunkMetaData) -> Result<Self> {
        let decompress: Option<Decompress> = match chunk.compression_codec() {
            CompressionCodec::UNCOMPRESSED => None,
            CompressionCodec::SNAPPY => Some(decompress_snappy),
            CompressionCodec::GZIP => Some(decompress_gzip),
            CompressionCodec::ZSTD => Some(decompress_zstd),
            codec => {
                return Err(Error::new(
                    ErrorKind::UnsupportedFormat,
                    format!(
                        "The Parquet file is compressed with {codec:?}, which cannot be read. Save it \
                     with Snappy, gzip or zstd."
                    ),
                ));
            }
        };
        let raw_chunk =
            chunk.clone().into_builder().set_compression_codec(CompressionCodec::UNCOMPRESSED);
        Ok(Self {
            // The row count is used only with a page index.
            pages: raw_chunk
                .build()
                .and_then(|chunk| SerializedPageReader::new(file.clone(), &chunk, 0, None))
                .map_err(convert_parquet_error)?,
            decompress,
            remaining_bytes: chunk.uncompressed_size() as u64,
            remaining_values: chunk.num_values() as u64,
        })
    }

    fn decompress_page(&mut self, page: &mut Page) -> io::Result<()> {
        let Some(decompress) = self.decompress else { return Ok(()) };
        let (buffer, level_bytes) = match page {
            Page::DataPageV2 { is_compressed: false, .. } => return Ok(()),
            Page::DataPageV2 { buf, def_levels_byte_len, rep_levels_byte_len, .. } => {
                (buf, def_levels_byte_len.saturating_add(*rep_levels_byte_len) as usize)
            }
            Page::DataPage { buf, .. } | Page::DictionaryPage { buf, .. } => (buf, 0),
        };
        let (levels, input) = buffer.split_at_checked(level_bytes).ok_or_else(make_size_error)?;
        let mut output = levels.to_vec();
        if !input.is_empty() {
            decompress(input, self.remaining_bytes, &mut output)?;
        }
        self.remaining_bytes =
            self.remaining_bytes.checked_sub(output.len() as u64).ok_or_else(make_size_error)?;
        *buffer = output.into();
        Ok(())
    }

    /// The decoders allocate by a page's value count, before they read its values.
    fn check_value_count(&mut self, page: &Page) -> io::Result<()> {
        let value_count = u64::from(page.num_values());
        if page.is_data_page() {
            self.remaining_values =
                self.remaining_values.checked_sub(value_count).ok_or_else(make_size_error)?;
        } else if value_count > page.buffer().len() as u64 + 1 {
            return Err(make_size_error());
        }
        Ok(())
    }
}

fn make_size_error() -> io::Error {
    io::Error::other("a page is larger than the footer declares")
}

fn decompress_snappy(input: &[u8], max_bytes: u64, output: &mut Vec<u8>) -> io::Result<()> {
    let (start, length) = (output.len(), snap::raw::decompress_len(input)?);
    if length as u64 > max_bytes {
        return Err(make_size_error());
    }
    output.resize(start + length, 0);
    snap::raw::Decoder::new().decompress(input, &mut output[start..])?;
    Ok(())
}

fn decompress_gzip(input: &[u8], max_bytes: u64, output: &mut Vec<u8>) -> io::Result<()> {
    MultiGzDecoder::new(input).take(max_bytes + 1).read_to_end(output).map(drop)
}

fn decompress_zstd(input: &[u8], max_bytes: u64, output: &mut Vec<u8>) -> io::Result<()> {
    let max_bytes = usize::try_from(max_bytes).unwrap_or(usize::MAX);
    zrip::decompress_frame_into(input, output, max_bytes).map(drop).map_err(io::Error::other)
}

impl Iterator for DecompressingPageReader {
    type Item = ParquetResult<Page>;

    fn next(&mut self) -> Option<Self::Item> {
        self.get_next_page().transpose()
    }
}

impl PageReader for DecompressingPageReader {
    fn get_next_page(&mut self) -> ParquetResult<Option<Page>> {
        let Some(mut page) = self.pages.get_next_page()? else { return Ok(None) };
        self.decompress_page(&mut page)
            .and_then(|()| self.check_value_count(&page))
            .map_err(|error| ParquetError::General(error.to_string()))?;
        Ok(Some(page))
    }

    fn peek_next_page(&mut self) -> ParquetResult<Option<PageMetadata>> {
        self.pages.peek_next_page()
    }

    fn skip_next_page(&mut self) -> ParquetResult<()> {
        self.pages.skip_next_page()
    }
}
