//! A cursor over the values and the definition and repetition levels of one leaf column.

use std::{ops::Range, sync::Arc};

use bytes::Bytes;
use forecheck_schema::{Error, Result};
use parquet::{
    column::reader::{ColumnReader, ColumnReaderImpl, get_column_reader},
    data_type::DataType,
    errors::Result as ParquetResult,
    file::metadata::ColumnChunkMetaData,
};

use crate::{
    encoder::ColumnEncoder,
    errors::{convert_parquet_error, make_corrupt_error},
    pages::DecompressingPageReader,
    value::{ValueType, WriteJson},
};

pub struct ColumnCursor {
    values: Box<dyn ValueBatch>,
    value_type: ValueType,
    levels: Levels,
    level_index: usize,
    value_index: usize,
}

/// Each is empty if the column's maximum level is 0.
#[derive(Default)]
struct Levels {
    definition: Vec<i16>,
    repetition: Vec<i16>,
}

impl ColumnCursor {
    pub fn new(file: &Arc<Bytes>, chunk: &ColumnChunkMetaData) -> Result<Self> {
        let pages = Box::new(DecompressingPageReader::new(file, chunk)?);
        let values = match get_column_reader(chunk.column_descr_ptr(), pages) {
            ColumnReader::BoolColumnReader(reader) => create_batch(reader),
            ColumnReader::Int32ColumnReader(reader) => create_batch(reader),
            ColumnReader::Int64ColumnReader(reader) => create_batch(reader),
            ColumnReader::Int96ColumnReader(reader) => create_batch(reader),
            ColumnReader::FloatColumnReader(reader) => create_batch(reader),
            ColumnReader::DoubleColumnReader(reader) => create_batch(reader),
            ColumnReader::ByteArrayColumnReader(reader) => create_batch(reader),
            ColumnReader::FixedLenByteArrayColumnReader(reader) => create_batch(reader),
        };
        let value_type = ValueType::from_column(chunk.column_descr());
        Ok(Self { values, value_type, levels: Levels::default(), level_index: 0, value_index: 0 })
    }

    pub fn read_batch(&mut self, row_count: usize) -> Result<()> {
        self.levels.definition.clear();
        self.levels.repetition.clear();
        (self.level_index, self.value_index) = (0, 0);
        if self.values.read_rows(row_count, &mut self.levels).map_err(convert_parquet_error)?
            < row_count
        {
            return Err(make_missing_value_error());
        }
        Ok(())
    }

    /// Appends the rows of the batch to `encoder`. The column must be neither nested nor repeated.
    #[inline(never)]
    pub fn encode_batch(&self, row_count: usize, encoder: &mut ColumnEncoder) -> Result<()> {
        if !self.levels.definition.contains(&0) {
            return self.values.encode_values(0..row_count, self.value_type, encoder);
        }
        let mut end = 0;
        for levels in self.levels.definition.chunk_by(|a, b| a == b) {
            if levels[0] == 0 {
                levels.iter().for_each(|_| encoder.add_null());
            } else {
                end += levels.len();
                self.values.encode_values(end - levels.len()..end, self.value_type, encoder)?;
            }
        }
        Ok(())
    }

    pub fn get_definition_level(&self) -> i16 {
        self.levels.definition.get(self.level_index).copied().unwrap_or(0)
    }

    /// 0 at the start of a row, and at the end of the batch.
    pub fn get_repetition_level(&self) -> i16 {
        self.levels.repetition.get(self.level_index).copied().unwrap_or(0)
    }

    pub fn skip_null(&mut self) {
        self.level_index += 1;
    }

    pub fn write_value(&mut self, text: &mut Vec<u8>) -> Result<()> {
        self.values.write_value(self.value_index, self.value_type, text)?;
        self.level_index += 1;
        self.value_index += 1;
        Ok(())
    }
}

fn make_missing_value_error() -> Error {
    make_corrupt_error("a column has fewer values than the footer declares")
}

/// Erases the physical type of a column reader and its buffered values.
trait ValueBatch {
    /// Replaces the buffered values, and returns the number of rows read.
    fn read_rows(&mut self, row_count: usize, levels: &mut Levels) -> ParquetResult<usize>;
    fn write_value(&self, index: usize, value_type: ValueType, text: &mut Vec<u8>) -> Result<()>;
    fn encode_values(
        &self,
        indices: Range<usize>,
        value_type: ValueType,
        encoder: &mut ColumnEncoder,
    ) -> Result<()>;
}

struct TypedBatch<T: DataType> {
    reader: ColumnReaderImpl<T>,
    values: Vec<T::T>,
}

fn create_batch<T: DataType<T: WriteJson>>(reader: ColumnReaderImpl<T>) -> Box<dyn ValueBatch> {
    Box::new(TypedBatch::<T> { reader, values: Vec::new() })
}

impl<T: DataType<T: WriteJson>> ValueBatch for TypedBatch<T> {
    fn read_rows(&mut self, row_count: usize, levels: &mut Levels) -> ParquetResult<usize> {
        self.values.clear();
        let (definition, repetition) = (Some(&mut levels.definition), Some(&mut levels.repetition));
        Ok(self.reader.read_records(row_count, definition, repetition, &mut self.values)?.0)
    }

    fn write_value(&self, index: usize, value_type: ValueType, text: &mut Vec<u8>) -> Result<()> {
        self.values.get(index).ok_or_else(make_missing_value_error)?.write_json(value_type, text);
        Ok(())
    }

    fn encode_values(
        &self,
        indices: Range<usize>,
        value_type: ValueType,
        encoder: &mut ColumnEncoder,
    ) -> Result<()> {
        encoder
            .add_values(self.values.get(indices).ok_or_else(make_missing_value_error)?, value_type);
        Ok(())
    }
}
