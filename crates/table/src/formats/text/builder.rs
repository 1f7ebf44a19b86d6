//! Builds a `Table` from batches of records.

use std::{ops::Range, rc::Rc};

use forecheck_cells::{Batch, Record};
use forecheck_numerics::{
    column::dictionary::{DictionaryBuilder, DictionaryEntries},
    shared_sort::SharedSort,
};
use forecheck_schema::{Error, ErrorKind, Result, format::format_count, note::Note};

use super::{
    column_names::build_column_names,
    column_writer::{ColumnUpdate, ColumnWriter},
    footer,
    layout::Layout,
    record_classifier::{RecordClass, RecordClassifier, TOO_MANY_CELLS},
    row::TypedRow,
};
use crate::{
    Table,
    cells::ColumnCells,
    encoding::{LegacyDecoder, to_utf8},
    limits::{self, CellBudget},
    table::{LineMap, build_columns},
};

/// From this width, most columns will not be used, so each is encoded only when it is first read.
const MIN_DEFERRED_COLUMN_COUNT: usize = 20;
/// Past this much text, every column is encoded, which takes less memory.
const MAX_DEFERRED_BYTES: usize = 500_000_000;

pub struct TableBuilder {
    layout: Rc<Layout>,
    classifier: RecordClassifier,
    writer: ColumnWriter,
    row_count: usize,
    reserved_row_count: usize,
    lines: LineMap,
    unreadable_rows: Vec<(u32, &'static str)>,
    skipped_lines: Vec<u32>,
    /// For each row of the current batch, the index of its first cell.
    row_starts: Vec<u32>,
    budget: CellBudget,
    byte_count: usize,
}

impl TableBuilder {
    pub fn new(layout: Layout) -> Result<Self> {
        let layout = Rc::new(layout);
        limits::check_shape(0, layout.names.len())?;
        let create_column = match layout.names.len() {
            MIN_DEFERRED_COLUMN_COUNT.. => DictionaryBuilder::new_deferred,
            _ => DictionaryBuilder::default,
        };
        let writer = ColumnWriter::new(layout.names.iter().map(|_| create_column()).collect());
        let (row_count, reserved_row_count, lines, unreadable_rows, skipped_lines, row_starts) =
            Default::default();
        let classifier = RecordClassifier::new(layout.clone());
        Ok(Self {
            layout,
            classifier,
            writer,
            row_count,
            reserved_row_count,
            lines,
            unreadable_rows,
            skipped_lines,
            row_starts,
            budget: CellBudget::default(),
            byte_count: 0,
        })
    }

    /// `progress` is the fraction of the file read up to the end of `batch`, if the file size is known.
    #[inline(never)]
    pub fn add_batch(&mut self, batch: &mut Batch, progress: Option<f64>) -> Result<()> {
        // Padding many short rows of a wide table at once would take too much memory.
        const MAX_CELLS_PER_STEP: usize = 1 << 20;
        self.layout.alignment.iter().for_each(|alignment| alignment.regroup_cells(batch));
        let (record_count, cell_count) = (batch.records.len(), batch.cells.len());
        self.byte_count += batch.text.len();
        let expected_bytes = self.byte_count as f64 / progress.unwrap_or(1.0);
        if expected_bytes > MAX_DEFERRED_BYTES as f64 {
            self.writer.apply_update(ColumnUpdate::EncodeDeferred);
        }
        self.budget.add_input_bytes(batch.text.len());
        let rows_per_step = MAX_CELLS_PER_STEP / self.layout.names.len();
        for first in (0..record_count).step_by(rows_per_step) {
            self.select_data_rows(batch, first..record_count.min(first + rows_per_step))?;
            limits::check_shape(self.row_count, self.layout.names.len())?;
            self.budget.consume_cells(self.row_starts.len() * self.layout.names.len())?;
            self.writer.apply_update(ColumnUpdate::AppendRows {
                text: batch.text.as_slice().into(),
                cells: batch.cells.as_slice().into(),
                row_starts: self.row_starts.as_slice().into(),
            });
            batch.cells.truncate(cell_count);
        }
        self.reserve_rows(self.row_count + record_count, progress);
        Ok(())
    }

    /// Reserves for the whole file, unless `next_row_count` rows already fit.
    fn reserve_rows(&mut self, next_row_count: usize, progress: Option<f64>) {
        if let Some(progress) = progress.filter(|_| next_row_count > self.reserved_row_count) {
            let estimated_row_count = (self.row_count as f64 / progress * 1.05) as usize;
            self.reserved_row_count = estimated_row_count
                .min(limits::MAX_ROWS)
                .min(limits::MAX_CELLS / self.layout.names.len());
            self.writer.apply_update(ColumnUpdate::Reserve(self.reserved_row_count));
        }
    }

    fn select_data_rows(&mut self, batch: &mut Batch, mut records: Range<usize>) -> Result<()> {
        self.row_starts.clear();
        while !records.is_empty() {
            let record = batch.records[records.start];
            let regular_count = batch.append_regular_rows(
                records.clone(),
                self.classifier.regular_shape,
                &mut self.row_starts,
            );
            let row_count = match regular_count {
                0 => usize::from(self.add_irregular_record(batch, record)?),
                _ => regular_count,
            };
            if row_count > 0 {
                self.lines.set_line(self.row_count as u32, record.line);
            }
            self.row_count += row_count;
            records.start += regular_count.max(1);
        }
        Ok(())
    }

    /// Returns whether `record` is a row.
    fn add_irregular_record(&mut self, batch: &mut Batch, mut record: Record) -> Result<bool> {
        let follows_gap = self.lines.has_gap_before(self.row_count as u32, record.line);
        match self.classifier.classify_record(batch, &record, follows_gap)? {
            RecordClass::Data => {}
            RecordClass::Unreadable(reason) => {
                self.unreadable_rows.push((self.row_count as u32, reason));
                // Drop the misaligned cells so that they do not affect column type inference.
                record.cell_count = 0;
            }
            RecordClass::Skipped => {
                self.skipped_lines.push(record.line);
                return Ok(false);
            }
            RecordClass::Ignored => return Ok(false),
        }
        if (record.cell_count as usize) < self.layout.names.len() {
            record.first_cell = batch.pad_record(&record, self.layout.names.len());
        }
        self.row_starts.push(record.first_cell);
        Ok(true)
    }

    pub fn finish(mut self, decoder: Option<&dyn LegacyDecoder>) -> Result<Table> {
        let mut columns = self.writer.take_columns();
        let footer = self.drop_footer(&mut columns);
        self.check_unreadable_ratio()?;
        let notes = self.build_notes();
        let mut cells: Vec<_> =
            columns.into_iter().map(DictionaryBuilder::into_stored_parts).collect();
        let [mut names, mut groups] = [&self.layout.names, &self.layout.groups]
            .map(|labels| DictionaryEntries::from_cells(labels));
        if let Some(decoder) = decoder {
            let mut lists = vec![&mut names, &mut groups];
            lists.extend(cells.iter_mut().map(|(entries, _)| entries));
            to_utf8(&mut lists, decoder)?;
        }
        let is_used = |(name, cells): &(String, ColumnCells)| {
            !name.is_empty()
                || cells.get_stored_entries().iter().any(|entry| !entry.trim_ascii().is_empty())
        };
        let cells = cells.into_iter().map(|(entries, codes)| match codes {
            Some(codes) => ColumnCells::new(entries.into(), codes.into()),
            None => ColumnCells::new_deferred(entries),
        });
        let named_columns = build_column_names(&names, &groups).into_iter().zip(cells);
        let (used_indices, used_columns): (Vec<usize>, _) =
            named_columns.enumerate().filter(|(_, column)| is_used(column)).unzip();
        let used_cells =
            |row: &TypedRow| used_indices.iter().map(|&index| row.cells[index].clone()).collect();
        let footer = footer.iter().map(used_cells).collect();
        let columns = build_columns(used_columns, self.layout.delimiter == b';');
        Ok(Table {
            columns,
            lines: self.lines,
            unreadable_rows: self.unreadable_rows,
            notes,
            footer,
            constants: Vec::new(),
        })
    }

    fn drop_footer(&mut self, columns: &mut [DictionaryBuilder]) -> Vec<TypedRow> {
        let first_row = self.row_count.saturating_sub(footer::MAX_FOOTER_ROWS);
        let row = |row: usize| {
            TypedRow::new(
                self.lines.get_line(row as u32),
                columns.iter().map(|column| column.get_cell(row)),
            )
        };
        let mut last_rows: Vec<TypedRow> = (first_row..self.row_count).map(row).collect();
        let kept_row_count = self.row_count
            - footer::count_footer_rows(&last_rows, first_row, columns, &self.layout.profile);
        if kept_row_count < self.row_count {
            self.skipped_lines
                .extend(last_rows[kept_row_count - first_row..].iter().map(|row| row.line));
            self.skipped_lines.sort_shared();
            columns.iter_mut().for_each(|column| column.truncate(kept_row_count));
            self.unreadable_rows.retain(|&(row, _)| (row as usize) < kept_row_count);
            self.lines.truncate(kept_row_count as u32);
            self.row_count = kept_row_count;
        }
        last_rows.split_off(kept_row_count - first_row)
    }

    fn check_unreadable_ratio(&self) -> Result<()> {
        match self.unreadable_rows.iter().find(|(_, reason)| *reason == TOO_MANY_CELLS) {
            Some(&(row, _)) if self.unreadable_rows.len() * 2 > self.row_count => {
                let (line, expected_count) = (self.lines.get_line(row), self.layout.names.len());
                Err(Error::new(
                    ErrorKind::TooManyCells { line, expected_count },
                    format!(
                        "Line {line} and most other rows have more cells than the header's {expected_count}. \
                 Name every column, and put quotation marks around cells that hold the delimiter, such as \
                 numbers with a decimal comma."
                    ),
                ))
            }
            _ => Ok(()),
        }
    }

    fn build_notes(&self) -> Vec<Note> {
        let skipped_note = (!self.skipped_lines.is_empty()).then(|| {
            let lines = format_count(self.skipped_lines.len(), "line");
            let skipped_kinds = "titles, comments, units, repeated headers, totals or notes";
            Note::new_detail("skipped-lines", format!("Skipped {lines} of {skipped_kinds}."))
                .with_lines(self.skipped_lines.iter().copied())
        });
        let no_header_note = self.layout.header_line.is_none().then(|| {
            Note::new_detail("no-header", "The file has no header, so its columns are numbered.")
        });
        skipped_note.into_iter().chain(no_header_note).collect()
    }
}
