//! Vertical concatenation of tables.

use forecheck_numerics::{column::dictionary::DictionaryBuilder, shared_sort::SharedSort};
use forecheck_schema::{
    Result,
    format::{format_count, format_list, quote_and_truncate},
    note::Note,
};
use hashbrown::HashMap;

use crate::{
    Column, Table, cells::ColumnCells, constants::add_varying_constants, limits,
    table::build_columns,
};

/// Whether two tables have the same columns, in any order.
pub fn has_same_header(left: &Table, right: &Table) -> bool {
    fn get_sorted_names(table: &Table) -> Vec<String> {
        let mut names: Vec<String> =
            table.columns.iter().map(Column::get_normalized_name).collect();
        names.sort_shared();
        names
    }
    get_sorted_names(left) == get_sorted_names(right)
}

/// Stacks `parts` by column name, and adds a column `label_column_name` with each part's name. A column that
/// a part lacks is blank in its rows.
pub fn stack_tables(parts: &[(&str, &Table)], label_column_name: &str) -> Result<Table> {
    let tables = add_varying_constants(&parts.iter().map(|&(_, table)| table).collect::<Vec<_>>())?;
    let parts =
        &parts.iter().zip(&tables).map(|(&(name, _), table)| (name, &**table)).collect::<Vec<_>>()
            [..];
    let row_count = parts.iter().map(|(_, table)| table.len()).sum();
    let aligned_columns = align_columns(parts);
    limits::check_shape(row_count, aligned_columns.len() + 1)?;
    let all_columns = parts.iter().flat_map(|(_, table)| &table.columns);
    limits::check_bytes(all_columns.map(|column| column.get_byte_count() as u64).sum())?;

    let mut stacked = Table::default();
    let mut columns: Vec<DictionaryBuilder> =
        aligned_columns.iter().map(|_| DictionaryBuilder::default()).collect();
    let (mut labels, mut first_row) = (DictionaryBuilder::default(), 0);
    for (part_index, &(name, table)) in parts.iter().enumerate() {
        let append_constant = |cells: &mut DictionaryBuilder, text: &str| {
            let code = cells.intern_cell(text.as_bytes());
            cells.extend_codes(std::iter::repeat_n(code, table.len()));
        };
        for (cells, aligned) in columns.iter_mut().zip(&aligned_columns) {
            cells.reserve(row_count);
            match aligned.sources.get(&part_index) {
                Some(column) => {
                    column.copy_to(cells, column.get_codes().iter().map(|&code| Some(code)))
                }
                None => append_constant(cells, ""),
            }
        }
        append_constant(&mut labels, name);
        stacked.lines.append(&table.lines, first_row);
        stacked
            .unreadable_rows
            .extend(table.unreadable_rows.iter().map(|&(row, reason)| (first_row + row, reason)));
        stacked.notes.extend(prefix_notes(name, table));
        first_row += table.len() as u32;
    }
    stacked.notes.extend(make_missing_columns_note(&aligned_columns, parts.len()));
    let names = aligned_columns.iter().map(|aligned| aligned.first.get_name());
    let cells = columns.into_iter().chain([labels]).map(ColumnCells::from);
    stacked.columns = build_columns(
        names.chain([label_column_name]).map(str::to_owned).zip(cells).collect(),
        parts.iter().any(|(_, table)| table.has_semicolons()),
    );
    let label_flags =
        aligned_columns.iter().map(|aligned| aligned.first.is_source_label).chain([true]);
    stacked
        .columns
        .iter_mut()
        .zip(label_flags)
        .for_each(|(column, flag)| column.is_source_label = flag);
    Ok(stacked)
}

/// Returns the notes of `table`, each prefixed with the file `name`.
pub fn prefix_notes(name: &str, table: &Table) -> impl Iterator<Item = Note> {
    let add_prefix = move |note: &Note| Note {
        message: format!("In {}: {}", quote_and_truncate(name), note.message),
        ..note.clone()
    };
    table.notes.iter().map(add_prefix)
}

/// The columns of all parts that have one normalized name.
struct AlignedColumn<'a> {
    first: &'a Column,
    /// By part index.
    sources: HashMap<usize, &'a Column>,
}

/// Returns the columns in order of first appearance. Equal normalized names within a part keep their order.
fn align_columns<'a>(parts: &[(&str, &'a Table)]) -> Vec<AlignedColumn<'a>> {
    let mut aligned_columns = Vec::new();
    let mut indices = HashMap::<(String, usize), usize>::new();
    for (part_index, (_, table)) in parts.iter().enumerate() {
        let mut name_counts = HashMap::<String, usize>::new();
        for column in &table.columns {
            let name = column.get_normalized_name();
            let occurrence =
                *name_counts.entry_ref(&name).and_modify(|count| *count += 1).or_insert(0);
            let index = *indices.entry((name, occurrence)).or_insert_with(|| {
                aligned_columns.push(AlignedColumn { first: column, sources: HashMap::new() });
                aligned_columns.len() - 1
            });
            aligned_columns[index].sources.insert(part_index, column);
        }
    }
    aligned_columns
}

fn make_missing_columns_note(columns: &[AlignedColumn], part_count: usize) -> Option<Note> {
    const MAX_LISTED_NAME_COUNT: usize = 5;
    let partial_columns = || columns.iter().filter(|aligned| aligned.sources.len() < part_count);
    let quote_name = |aligned: &AlignedColumn| quote_and_truncate(aligned.first.get_name());
    let mut names: Vec<String> =
        partial_columns().take(MAX_LISTED_NAME_COUNT).map(quote_name).collect();
    let other_count = partial_columns().count() - names.len();
    names.extend((other_count > 0).then(|| format_count(other_count, "other")));
    let message = format!(
        "The files were stacked, with blanks where one lacks a column: {}.",
        format_list(&names, "and")
    );
    (!names.is_empty()).then(|| Note::new_detail("stacked-columns", message))
}
