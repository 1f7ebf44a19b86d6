//! Irregular input files must parse to the same table as a clean file, or fail with an error that gives the cause.

mod alignment;
mod files;
mod formats;
mod input_errors;
mod joins;
mod json;
mod layout;
mod properties;
mod values;

use std::{io::Cursor, rc::Rc};

use forecheck_schema::{Result, Spec};
use forecheck_table::{Files, Table};

pub fn load_named_files(files: &[(&str, &[u8])]) -> Result<Files> {
    let mut loaded = Files::default();
    files.iter().try_for_each(|(name, bytes)| loaded.add_file(name, Cursor::new(bytes)))?;
    Ok(loaded)
}

fn read_files(files: &[(&str, &[u8])], spec: &str) -> Result<Rc<Table>> {
    load_named_files(files)?.get_table(&Spec::from_json(spec)?)
}

fn read_file(bytes: &[u8]) -> Result<Rc<Table>> {
    read_files(&[("f", bytes)], "{}")
}

pub fn read_fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/fixtures/formats/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// Formats the header and rows, with `|` between cells and ` / ` between rows.
fn format_table(table: &Table) -> String {
    let names: Vec<_> = table.get_columns().iter().map(|column| column.get_name().into()).collect();
    let get_cells = |row| {
        table.get_columns().iter().map(|column| column.get_entry(column.get_codes()[row])).collect()
    };
    let rows = [names].into_iter().chain((0..table.len()).map(get_cells));
    rows.map(|cells: Vec<_>| cells.join("|")).collect::<Vec<_>>().join(" / ")
}

fn parse_table(text: &str) -> Table {
    Table::from_text(text).unwrap_or_else(|error| panic!("{text:?}: {error}"))
}

fn get_line_numbers(table: &Table) -> Vec<u32> {
    (0..table.len() as u32).map(|row| table.get_line_number(row)).collect()
}

fn get_note_line_numbers(table: &Table, code: &str) -> Vec<u32> {
    table.get_notes().iter().find(|note| note.code == code).expect(code).evidence.lines.clone()
}
