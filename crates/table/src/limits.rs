//! Input size limits. Each is far above real forecast files, and within wasm's 4 GB address space.

use forecheck_schema::{Error, ErrorKind, LimitedResource, Result, format::format_count};

/// Bytes of text in one file, after unpacking.
pub const MAX_FILE_BYTES: u64 = 2_000_000_000;
pub const MAX_ROWS: usize = 50_000_000;
/// The column limit of a spreadsheet.
pub const MAX_COLUMNS: usize = 16_384;
/// Rows times columns. Each cell takes four bytes.
pub const MAX_CELLS: usize = 400_000_000;
/// Bytes in one row, and so in one cell.
pub const MAX_ROW_BYTES: usize = 4_000_000;
/// Arrays and objects inside each other.
pub const MAX_JSON_DEPTH: usize = 64;
/// Bytes of one JSON document, or of one line of JSON Lines, which are buffered whole.
pub const MAX_JSON_VALUE_BYTES: usize = 1_000_000_000;
/// Values in the objects and lists of a JSON table that is stored by column or by key, which are indexed whole.
pub const MAX_JSON_ENTRIES: usize = 10_000_000;
/// Bytes in the dotted name of a JSON column.
pub const MAX_NAME_BYTES: usize = 4_000;
/// Tables in one JSON document.
pub const MAX_SHEETS: usize = 1_000;
/// The cells that a file may have beyond one per byte.
pub const MAX_IMPLIED_CELLS: u64 = 50_000_000;

/// Limits the cells that take no space in a file: those of short rows and absent keys, and the fields
/// that the rows of a nested list repeat. Without it, a few kilobytes could reach `MAX_CELLS`.
#[derive(Default)]
pub struct CellBudget {
    cell_count: u64,
    input_bytes: u64,
}

impl CellBudget {
    pub fn add_input_bytes(&mut self, byte_count: usize) {
        self.input_bytes += byte_count as u64;
    }

    /// Call before allocating the cells. After an error, nothing is consumed.
    pub fn consume_cells(&mut self, cell_count: usize) -> Result<()> {
        let (total, limit) =
            (self.cell_count + cell_count as u64, MAX_IMPLIED_CELLS + self.input_bytes);
        if total > limit {
            let message = format!(
                "The table is larger than the limit of {} for a file of its size, as most of its \
                 cells are missing or repeated. Remove columns that are not needed.",
                format_count(limit as usize, "cell")
            );
            return Err(Error::new(LimitedResource::Cells.to_error_kind(limit as usize), message));
        }
        check_cells(total as usize)?;
        self.cell_count = total;
        Ok(())
    }
}

pub fn check_json_value_bytes(byte_count: usize) -> Result<()> {
    if byte_count <= MAX_JSON_VALUE_BYTES {
        return Ok(());
    }
    let message = format!(
        "The JSON document is larger than the limit of {} GB. Save it as JSON Lines in UTF-8.",
        MAX_JSON_VALUE_BYTES / 1_000_000_000
    );
    Err(Error::new(LimitedResource::Bytes.to_error_kind(MAX_JSON_VALUE_BYTES), message))
}

pub fn check_json_entries(entry_count: usize) -> Result<()> {
    if entry_count <= MAX_JSON_ENTRIES {
        return Ok(());
    }
    let limit = format_count(MAX_JSON_ENTRIES, "value");
    let message = format!(
        "The JSON is past the limit of {limit} stored by column or by key. Save it as a list of records."
    );
    Err(Error::new(LimitedResource::Cells.to_error_kind(MAX_JSON_ENTRIES), message))
}

pub fn check_name_bytes(byte_count: usize) -> Result<()> {
    if byte_count <= MAX_NAME_BYTES {
        return Ok(());
    }
    let limit = format_count(MAX_NAME_BYTES, "byte");
    let message = format!("A key is longer than the limit of {limit} for the name of a column.");
    Err(Error::new(LimitedResource::Bytes.to_error_kind(MAX_NAME_BYTES), message))
}

pub fn check_sheet_count(sheet_count: usize) -> Result<()> {
    check_limit(sheet_count, MAX_SHEETS, LimitedResource::Sheets, "list")
}

pub fn check_bytes(byte_count: u64) -> Result<()> {
    if byte_count <= MAX_FILE_BYTES {
        return Ok(());
    }
    Err(Error::new(
        ErrorKind::LimitExceeded { resource: LimitedResource::Bytes, limit: MAX_FILE_BYTES },
        format!(
            "The text is larger than the limit of {} GB. Remove columns or rows that are not needed.",
            MAX_FILE_BYTES / 1_000_000_000
        ),
    ))
}

pub fn check_shape(row_count: usize, column_count: usize) -> Result<()> {
    check_limit(column_count, MAX_COLUMNS, LimitedResource::Columns, "column")?;
    check_limit(row_count, MAX_ROWS, LimitedResource::Rows, "row")?;
    check_cells(row_count.saturating_mul(column_count))
}

pub fn check_cells(cell_count: usize) -> Result<()> {
    check_limit(cell_count, MAX_CELLS, LimitedResource::Cells, "cell")
}

fn check_limit(size: usize, limit: usize, resource: LimitedResource, noun: &str) -> Result<()> {
    if size <= limit {
        return Ok(());
    }
    Err(Error::new(
        resource.to_error_kind(limit),
        format!(
            "The table is larger than the limit of {}. Remove columns or rows that are not needed.",
            format_count(limit, noun)
        ),
    ))
}
