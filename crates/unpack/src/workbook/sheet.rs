//! A sheet's cells as CSV, with one line for each of its rows, so that line numbers are row numbers.

use std::collections::{BTreeMap, HashMap};

use calamine::{Data, Dimensions, ExcelDateTime};
use forecheck_schema::Result;

use crate::{
    errors::make_corrupt_error,
    limits::{self, ByteBudget},
};

pub struct SheetText {
    /// For each non-empty row: its index, the index of its last non-empty column, and its CSV text.
    rows: Vec<(u32, u32, String)>,
    last_column: u32,
    /// The index and the cells of the row being read.
    row: u32,
    cells: Vec<(u32, String)>,
    /// Whether the row being read has a number outside merged regions, which a title or header lacks.
    has_number: bool,
    /// The last row and column of each merged region, by its first.
    merged_regions: HashMap<(u32, u32), (u32, u32)>,
    /// The last row, last column and text of each region that may reach the row being read, by first column.
    open_regions: BTreeMap<u32, (u32, u32, String)>,
    budget: ByteBudget,
}

impl SheetText {
    pub fn new(merged_regions: Vec<Dimensions>, budget: &ByteBudget) -> Self {
        let merged_regions =
            merged_regions.iter().map(|region| (region.start, region.end)).collect();
        let (rows, last_column, row, cells, has_number, open_regions) = Default::default();
        Self {
            rows,
            last_column,
            row,
            cells,
            has_number,
            merged_regions,
            open_regions,
            budget: budget.clone(),
        }
    }

    /// Cells must be added in row-major order.
    pub fn add_cell(&mut self, (row, column): (u32, u32), value: &Data) -> Result<()> {
        let cell = format_cell(value);
        if cell.is_empty() {
            return Ok(());
        }
        if self
            .cells
            .last()
            .is_some_and(|&(last_column, _)| (self.row, last_column) >= (row, column))
        {
            return Err(make_corrupt_error("its cells are out of order"));
        }
        if row != self.row {
            self.finish_row()?;
            self.row = row;
        }
        self.last_column = self.last_column.max(column);
        limits::check_sheet_size(u64::from(row) + 1, 1)?;
        limits::check_sheet_size(self.rows.len() as u64 + 1, u64::from(self.last_column) + 1)?;
        self.budget.consume_bytes(cell.len())?;
        match self.merged_regions.get(&(row, column)) {
            Some(&(end_row, end_column)) => {
                _ = self.open_regions.insert(column, (end_row, end_column, cell.clone()))
            }
            None => self.has_number |= matches!(value, Data::Float(_) | Data::Int(_)),
        }
        self.cells.push((column, cell));
        Ok(())
    }

    /// Pads every non-empty row to the maximum width, so that a note beside the table does not misalign columns.
    pub fn finish(mut self) -> Result<Vec<u8>> {
        self.finish_row()?;
        self.budget
            .consume_bytes(self.rows.len() * self.last_column as usize + self.row as usize)?;
        let (mut text, mut line) = (Vec::new(), 0);
        for (row, last_filled_column, cells) in self.rows {
            text.extend((line..row).map(|_| b'\n'));
            text.extend_from_slice(cells.as_bytes());
            text.extend((last_filled_column..self.last_column).map(|_| b','));
            line = row;
        }
        Ok(text)
    }

    fn finish_row(&mut self) -> Result<()> {
        if self.cells.is_empty() {
            return Ok(());
        }
        self.fill_merged_cells()?;
        let (mut text, mut last_column) = (String::new(), 0);
        for (column, cell) in self.cells.drain(..) {
            text.extend((last_column..column).map(|_| ','));
            text.push_str(&cell);
            last_column = column;
        }
        self.rows.push((self.row, last_column, text));
        self.has_number = false;
        Ok(())
    }

    /// Repeats a merged cell in each of its rows. It is repeated across columns only in a row of data,
    /// because a title in every column would look like a header.
    fn fill_merged_cells(&mut self) -> Result<()> {
        self.open_regions.retain(|_, (end_row, ..)| *end_row >= self.row);
        for (&start_column, (_, end_column, text)) in &self.open_regions {
            let end_column =
                if self.has_number { self.last_column.min(*end_column) } else { start_column };
            for column in start_column..=end_column {
                self.budget.consume_bytes(text.len())?;
                self.cells.push((column, text.clone()));
            }
            // Regions overlap only in a corrupt sheet.
            if self.cells.len() > 2 * (self.last_column as usize + 1) {
                return Err(make_corrupt_error("its merged cells overlap"));
            }
        }
        // A covered cell can keep an old value, which the spreadsheet does not show.
        if !self.open_regions.is_empty() {
            self.cells.reverse();
            self.cells.sort_by_key(|&(column, _)| column);
            self.cells.dedup_by_key(|&mut (column, _)| column);
        }
        Ok(())
    }
}

fn format_cell(value: &Data) -> String {
    match value {
        Data::String(text) if text.is_empty() => String::new(),
        Data::String(text) => {
            format!("\"{}\"", text.replace('"', "\"\"").replace(['\r', '\n'], " "))
        }
        Data::Float(number) => format_number(*number),
        Data::DateTime(datetime) => format_datetime(datetime),
        Data::Bool(flag) => flag.to_string().to_uppercase(),
        other => other.to_string(),
    }
}

/// Formats `number` at full precision. `1.234` becomes `1.2340`, so that `.` is not read as a thousands separator.
fn format_number(number: f64) -> String {
    let digits = number.to_string();
    let has_three_decimals = digits.split_once('.').is_some_and(|(_, rest)| rest.len() == 3);
    if has_three_decimals && (1.0..1000.0).contains(&number.abs()) { digits + "0" } else { digits }
}

fn format_datetime(datetime: &ExcelDateTime) -> String {
    let (year, month, day, hour, minute, second, milli) = datetime.to_ymd_hms_milli();
    let date = format!("{year:04}-{month:02}-{day:02}");
    let fraction = if milli == 0 { String::new() } else { format!(".{milli:03}") };
    let time = format!("{hour:02}:{minute:02}:{second:02}{fraction}");
    match datetime.as_f64() {
        days if datetime.is_duration() || days < 0.0 => format_number(days),
        ..1.0 => time,
        _ if time == "00:00:00" => date,
        _ => format!("{date} {time}"),
    }
}
