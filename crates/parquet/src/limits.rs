//! Limits on decoding. Run-length encoding lets a small file declare any number of values, so most
//! limits grow with the file's size.

use forecheck_schema::{Error, ErrorKind, LimitedResource, Result};
use parquet::file::metadata::{ColumnChunkMetaData, ParquetMetaData};

use crate::errors::make_corrupt_error;

const MAX_SCHEMA_DEPTH: usize = 32;
const MAX_ROWS: u64 = 50_000_000;
const MAX_VALUES: u64 = 400_000_000;
const MAX_BYTES: u64 = 2_000_000_000;
const MAX_CHUNK_BYTES: u64 = 500_000_000;
/// Allowed in a file of any size.
const BASE_VALUES: u64 = 20_000_000;
const BASE_BYTES: u64 = 200_000_000;
/// Allowed in addition, per byte of the file.
const VALUES_PER_BYTE: u64 = 50;
const BYTES_PER_BYTE: u64 = 500;

pub fn check_depth(depth: usize) -> Result<()> {
    check_limit(
        depth as u64,
        MAX_SCHEMA_DEPTH as u64,
        LimitedResource::NestingDepth,
        "levels of nesting",
    )
}

pub fn check_declared_sizes(metadata: &ParquetMetaData, file_size: usize) -> Result<()> {
    let chunks = || metadata.row_groups().iter().flat_map(|group| group.columns());
    let row_count = sum_sizes(metadata.row_groups().iter().map(|group| group.num_rows()))?;
    if row_count == 0 || chunks().next().is_none() {
        return Err(Error::new(ErrorKind::NoRows, "The Parquet file has no rows of data."));
    }
    check_limit(row_count, MAX_ROWS, LimitedResource::Rows, "rows")?;
    let max_values = (BASE_VALUES + VALUES_PER_BYTE * file_size as u64).min(MAX_VALUES);
    let value_count = sum_sizes(chunks().map(ColumnChunkMetaData::num_values))?;
    check_limit(value_count, max_values, LimitedResource::Cells, "values for a file of its size")?;
    let chunk_sizes = || chunks().map(ColumnChunkMetaData::uncompressed_size);
    check_byte_count(sum_sizes(chunk_sizes())?, compute_max_bytes(file_size))?;
    let largest_size = chunk_sizes().max().unwrap_or(0) as u64;
    check_limit(
        largest_size,
        MAX_CHUNK_BYTES,
        LimitedResource::Bytes,
        "bytes in one column of a row group",
    )
}

fn sum_sizes(mut sizes: impl Iterator<Item = i64>) -> Result<u64> {
    let total = sizes.try_fold(0u64, |total, size| total.checked_add(size.try_into().ok()?));
    total.ok_or_else(|| make_corrupt_error("its footer has an invalid size"))
}

fn compute_max_bytes(file_size: usize) -> u64 {
    (BASE_BYTES + BYTES_PER_BYTE * file_size as u64).min(MAX_BYTES)
}

fn check_byte_count(byte_count: u64, max_bytes: u64) -> Result<()> {
    check_limit(
        byte_count,
        max_bytes,
        LimitedResource::Bytes,
        "decoded bytes for a file of its size",
    )
}

fn check_limit(size: u64, limit: u64, resource: LimitedResource, unit: &str) -> Result<()> {
    let limit_text = match limit {
        _ if size <= limit => return Ok(()),
        1_000_000.. => format!("{} million", limit / 1_000_000),
        _ => limit.to_string(),
    };
    Err(Error::new(
        ErrorKind::LimitExceeded { resource, limit },
        format!(
            "The Parquet file is past the limit of {limit_text} {unit}. Remove columns or rows that \
         are not needed."
        ),
    ))
}

/// The decoded text. A dictionary entry can repeat without bound, so its total length is limited too.
pub struct Output {
    pub text: Vec<u8>,
    taken_bytes: u64,
    max_bytes: u64,
}

impl Output {
    pub fn new(file_size: usize) -> Self {
        Self { text: Vec::new(), taken_bytes: 0, max_bytes: compute_max_bytes(file_size) }
    }

    pub fn check_length(&self) -> Result<()> {
        check_byte_count(self.taken_bytes + self.text.len() as u64, self.max_bytes)
    }

    /// Counts text that was produced outside `text`.
    pub fn add_byte_count(&mut self, byte_count: usize) -> Result<()> {
        self.taken_bytes += byte_count as u64;
        self.check_length()
    }

    pub fn take_text(&mut self) -> Vec<u8> {
        self.taken_bytes += self.text.len() as u64;
        std::mem::take(&mut self.text)
    }
}
