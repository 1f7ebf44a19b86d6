//! Reads the sheets of each workbook format.

mod ods_layout;
mod package;
mod sheet;

use std::{fmt::Display, io::Cursor};

use calamine::{
    Data, DataRef, Dimensions, Ods, Reader, SheetType, SheetVisible, Xls, XlsOptions, Xlsb, Xlsx,
};
use forecheck_schema::{Error, ErrorKind, Result};
use sheet::SheetText;

use crate::{
    Entry,
    errors::make_corrupt_error,
    limits::{self, ByteBudget},
    source::{SharedBytes, Source},
};

type WorkbookCursor = Cursor<SharedBytes>;

pub fn read_xlsx_sheets(bytes: SharedBytes, budget: &ByteBudget) -> Result<Vec<Entry>> {
    let has_merge_tag = package::scan_package(&bytes, budget)?.has_merge_tag;
    let requests_recalculation = package::requests_recalculation(&bytes)?;
    // The first formula of each sheet, and what the results of all formulas show.
    let (mut formula_cells, mut has_result, mut has_nonzero_result) = (Vec::new(), false, false);
    let mut entries = read_sheets(Xlsx::new(Cursor::new(bytes)), |workbook, name| {
        let regions =
            if has_merge_tag { workbook.merge_cells_by_sheet_name(name) } else { Ok(Vec::new()) };
        let mut text = SheetText::new(regions.map_err(make_corrupt_error)?, budget);
        let mut cells = workbook.worksheet_cells_reader(name).map_err(make_corrupt_error)?;
        let mut formula_cell = None;
        repeat_until_done(&mut || {
            let cell = cells.next_cell_with_formula_metadata().map_err(make_corrupt_error)?;
            let Some(cell) = cell else { return Ok(true) };
            let value = Data::from(cell.value);
            if cell.formula.is_some() {
                formula_cell.get_or_insert(cell.pos);
                has_result |= value != Data::Empty;
                has_nonzero_result |= !is_placeholder_result(&value);
            }
            text.add_cell(cell.pos, &value).map(|()| false)
        })?;
        formula_cells.push(formula_cell);
        text.finish()
    })?;
    if !has_result || requests_recalculation && !has_nonzero_result {
        for (entry, cell) in entries.iter_mut().zip(formula_cells) {
            if let Some(position) = cell {
                entry.source = Source::Invalid(make_uncalculated_error(position));
            }
        }
    }
    Ok(entries)
}

/// Keeps `step` out of line, because a browser optimizes a wasm function only between its calls.
fn repeat_until_done(step: &mut dyn FnMut() -> Result<bool>) -> Result<()> {
    let step = std::hint::black_box(step);
    while !step()? {}
    Ok(())
}

/// Whether `value` is what a library saves for a formula that it cannot calculate.
fn is_placeholder_result(value: &Data) -> bool {
    match value {
        Data::Empty | Data::Int(0) | Data::Float(0.0) => true,
        Data::String(text) => matches!(text.as_str(), "" | "0"),
        Data::DateTime(datetime) => datetime.as_f64() == 0.0,
        _ => false,
    }
}

fn make_uncalculated_error((row, column): (u32, u32)) -> Error {
    Error::new(
        ErrorKind::UncalculatedFormulas,
        format!(
            "The formulas, from row {} of column {}, were never calculated, so the workbook does not \
         hold their results. Open it in a spreadsheet program, recalculate it and save it.",
            u64::from(row) + 1,
            u64::from(column) + 1
        ),
    )
}

pub fn read_xlsb_sheets(bytes: SharedBytes, budget: &ByteBudget) -> Result<Vec<Entry>> {
    package::scan_package(&bytes, budget)?;
    read_sheets(Xlsb::new(Cursor::new(bytes)), |workbook, name| {
        let regions = workbook.merge_cells_by_sheet_name(name).map_err(make_corrupt_error)?;
        let mut text = SheetText::new(regions, budget);
        let mut cells = workbook.worksheet_cells_reader(name).map_err(make_corrupt_error)?;
        while let Some(cell) = cells.next_cell().map_err(make_corrupt_error)? {
            text.add_cell(cell.get_position(), &DataRef::clone(cell.get_value()).into())?;
        }
        text.finish()
    })
}

pub fn read_ods_sheets(bytes: SharedBytes, budget: &ByteBudget) -> Result<Vec<Entry>> {
    let xml_bytes = package::scan_package(&bytes, budget)?.unpacked_bytes;
    let mut regions = ods_layout::scan_layout(&bytes, xml_bytes, budget)?;
    read_sheets(Ods::new(Cursor::new(bytes)), |workbook, name| {
        convert_range(workbook, name, regions.remove(name).unwrap_or_default(), budget)
    })
}

/// An xlsx file with a password is stored in the same container as an xls file.
pub fn read_xls_sheets(bytes: SharedBytes, budget: &ByteBudget) -> Result<Vec<Entry>> {
    if let Err(calamine::XlsxError::Password) = Xlsx::new(Cursor::new(bytes.clone())) {
        return Err(Error::new(
            ErrorKind::UnsupportedFormat,
            "The workbook has a password. Save a copy without one.",
        ));
    }
    let mut options = XlsOptions::default();
    options.max_cells = limits::compute_max_dense_cells(bytes.as_ref().len() as u64) as usize;
    read_sheets(Xls::new_with_options(Cursor::new(bytes), options), |workbook, name| {
        let regions = workbook.merge_cells_by_sheet_name(name).map_err(make_corrupt_error)?;
        convert_range(workbook, name, regions, budget)
    })
}

/// The worksheets in their order, but with hidden ones last.
fn read_sheets<Book: Reader<WorkbookCursor, Error: Display>>(
    workbook: std::result::Result<Book, Book::Error>,
    mut convert_sheet: impl FnMut(&mut Book, &str) -> Result<Vec<u8>>,
) -> Result<Vec<Entry>> {
    let mut workbook = workbook.map_err(make_corrupt_error)?;
    let mut metadata = workbook.sheets_metadata().to_vec();
    limits::check_part_count(metadata.len())?;
    metadata.retain(|sheet| sheet.typ == SheetType::WorkSheet);
    metadata.sort_by_key(|sheet| sheet.visible != SheetVisible::Visible);
    let build_entry = |sheet: calamine::Sheet| {
        let source = convert_sheet(&mut workbook, &sheet.name)?.into();
        Ok(Entry { name: sheet.name, is_hidden: sheet.visible != SheetVisible::Visible, source })
    };
    metadata.into_iter().map(build_entry).collect()
}

fn convert_range<Book: Reader<WorkbookCursor, Error: Display>>(
    workbook: &mut Book,
    name: &str,
    merged_regions: Vec<Dimensions>,
    budget: &ByteBudget,
) -> Result<Vec<u8>> {
    let mut text = SheetText::new(merged_regions, budget);
    let range = workbook.worksheet_range(name).map_err(make_corrupt_error)?;
    let (top, left) = range.start().unwrap_or_default();
    for (row, column, value) in range.used_cells() {
        text.add_cell((top + row as u32, left + column as u32), value)?;
    }
    text.finish()
}
