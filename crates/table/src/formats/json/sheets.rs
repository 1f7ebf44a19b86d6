//! Converts flattened records to sheets: one for the records, and one for each nested list, in which
//! a row repeats the fields of its enclosing records.

use std::rc::Rc;

use forecheck_numerics::column::dictionary::DictionaryEntries;
use forecheck_schema::Result;

use super::{
    records::{ColumnBuilder, Level, RecordBuilder},
    value::Value,
};
use crate::{
    Column, Table,
    cells::ColumnCells,
    file::{Sheet, SheetRole},
    limits::{self, CellBudget},
    table::{LineMap, make_names_unique},
    values::Dialect,
};

/// A longer list of scalars may be a series through time rather than one value per category.
const MAX_SHORT_LIST_LENGTH: usize = 20;
/// Stands for the row of a level in which an enclosing record has an empty list.
const NO_ROW: u32 = u32::MAX;

/// A level with its finished columns.
struct LevelColumns {
    path: String,
    parent: usize,
    parent_rows: Vec<u32>,
    columns: Vec<SharedColumn>,
}

struct SharedColumn {
    entries: Rc<DictionaryEntries>,
    blank_code: u32,
    column: Column,
}

impl RecordBuilder {
    pub fn into_sheets(mut self, name: &str, budget: &mut CellBudget) -> Result<Vec<Sheet>> {
        for index in 0..self.levels.len() {
            let series_levels = build_series_levels(&mut self.levels[index], index, budget)?;
            self.levels.extend(series_levels);
        }
        let record_count = self.levels[0].row_count;
        let paths: Vec<String> = self.levels.iter().map(|level| level.path.clone()).collect();
        let levels = self.levels.into_iter().enumerate();
        let levels: Vec<_> =
            levels.map(|(index, level)| finish_level(level, index > 0, &paths)).collect();
        let columns = levels[0].columns.iter().map(|shared| shared.column.clone()).collect();
        let add_constants = |table| Table { constants: self.constants.clone(), ..table };
        let records = add_constants(build_table(columns, self.lines.clone()));
        let mut sheets = vec![Sheet { name: name.to_owned(), ..Ok(records).into() }];
        for (index, level) in levels.iter().enumerate().skip(1) {
            if let Some(role) = classify_level(level) {
                let table = expand_level(&levels, index, record_count, &self.lines, budget);
                let separator = if name.is_empty() { "" } else { "." };
                sheets.push(Sheet {
                    name: [name, separator, &level.path].concat(),
                    role,
                    table: table.map(add_constants).map(Rc::new),
                });
            }
        }
        Ok(sheets)
    }
}

/// Returns a level for each set of long list columns whose lengths agree in every row. One column of
/// equal lengths, such as an embedding or class probabilities, is not a series.
fn build_series_levels(
    level: &mut Level,
    index: usize,
    budget: &mut CellBudget,
) -> Result<Vec<Level>> {
    let mut groups: Vec<(Vec<usize>, Vec<&ColumnBuilder>)> = Vec::new();
    for column in &mut level.columns {
        column.resize_rows(level.row_count);
    }
    for column in
        level.columns.iter().filter(|column| column.max_list_length > MAX_SHORT_LIST_LENGTH)
    {
        let count_elements = |row| Value::new(get_cell(column, row)).count_elements().unwrap_or(0);
        let lengths: Vec<usize> = (0..level.row_count).map(count_elements).collect();
        match groups.iter_mut().find(|(group_lengths, _)| *group_lengths == lengths) {
            Some((_, columns)) => columns.push(column),
            None => groups.push((lengths, vec![column])),
        }
    }
    groups.retain(|(lengths, columns)| {
        columns.len() > 1
            || lengths.iter().any(|length| (1..columns[0].max_list_length).contains(length))
    });
    let build_level = |(lengths, columns): (Vec<usize>, Vec<&ColumnBuilder>)| {
        let mut series = Level::new(columns[0].name.clone(), index);
        let filled_rows = || lengths.iter().enumerate().filter(|(_, length)| **length > 0);
        for (row, &length) in filled_rows() {
            (0..length).try_for_each(|_| series.add_row(budget))?;
            series.parent_rows.resize(series.row_count, row as u32);
        }
        for column in columns {
            let target_index = series.add_column(&column.name, budget)?;
            let target = &mut series.columns[target_index];
            for (row, _) in filled_rows() {
                Value::new(get_cell(column, row)).for_each_element(|element| {
                    target.set_cell(target.codes.len(), &element.to_cell());
                    Ok(())
                })?;
            }
        }
        Ok(series)
    };
    groups.into_iter().map(build_level).collect()
}

fn get_cell(column: &ColumnBuilder, row: usize) -> &str {
    str::from_utf8(column.dictionary.get_entry(column.codes[row])).unwrap_or_default()
}

fn finish_level(level: Level, is_nested: bool, level_paths: &[String]) -> LevelColumns {
    let names = level.columns.iter().map(|column| column.name.as_str());
    let parent_paths =
        names.flat_map(|name| name.match_indices('.').map(|(end, _)| name[..end].to_owned()));
    let container_paths: hashbrown::HashSet<String> =
        parent_paths.chain(level_paths.iter().cloned()).collect();
    let finish_column = |mut builder: ColumnBuilder| {
        builder.resize_rows(level.row_count);
        let blank_code = if is_nested { builder.dictionary.intern_cell(b"") } else { 0 };
        let entries = Rc::new(builder.dictionary.into_parts().0);
        let column = build_column(builder.name, &entries, builder.codes);
        SharedColumn { entries, blank_code, column }
    };
    let mut columns: Vec<_> = level.columns.into_iter().map(finish_column).collect();
    // A `null` or `[]` in place of an object or a list of records is not a column.
    columns.retain(|shared| {
        shared.entries.get_byte_count() > 0 || !container_paths.contains(shared.column.get_name())
    });
    LevelColumns { path: level.path, parent: level.parent, parent_rows: level.parent_rows, columns }
}

/// JSON numbers always have a decimal point, so text in other columns is no evidence of the separator.
pub fn build_column(name: String, entries: &Rc<DictionaryEntries>, codes: Vec<u32>) -> Column {
    let cells = Rc::new(ColumnCells::new(entries.clone(), codes.into()));
    Column::new(name, cells.clone(), Rc::new(Dialect::new(false, vec![cells])))
}

pub fn build_table(mut columns: Vec<Column>, lines: LineMap) -> Table {
    let names =
        make_names_unique(columns.iter().map(|column| column.get_name().to_owned()).collect());
    columns.iter_mut().zip(names).for_each(|(column, name)| column.set_name(name));
    Table { columns, lines, ..Table::default() }
}

/// `None` for a list with no numbers. A list of tags with ids has numbers, but none like probabilities.
fn classify_level(level: &LevelColumns) -> Option<SheetRole> {
    let classify_column = |shared: &SharedColumn| {
        let numbers = shared.column.get_numbers().values.get_values();
        let mut numbers = numbers.iter().filter(|number| !number.is_nan());
        let is_percentage = |number: &f64| (0.0..=100.0).contains(number);
        numbers.clone().next()?;
        Some(numbers.clone().all(is_percentage) || numbers.any(|number| number.fract() != 0.0))
    };
    let has_probabilities = level.columns.iter().filter_map(classify_column).max()?;
    Some(if has_probabilities { SheetRole::NestedList } else { SheetRole::Auxiliary })
}

/// Left-joins the records with each level down to `levels[index]`, so that an empty list keeps one row.
fn expand_level(
    levels: &[LevelColumns],
    index: usize,
    record_count: usize,
    record_lines: &LineMap,
    budget: &mut CellBudget,
) -> Result<Table> {
    let indices =
        std::iter::successors(Some(index), |&index| (index > 0).then(|| levels[index].parent));
    let mut chain: Vec<&LevelColumns> = indices.map(|index| &levels[index]).collect();
    chain.reverse();
    // For each level of `chain`, its row for each row of the result.
    let mut row_maps: Vec<Vec<u32>> = vec![(0..record_count as u32).collect()];
    for level in &chain[1..] {
        let (mut source_rows, mut child_rows, mut next_child) = (Vec::new(), Vec::new(), 0);
        for (row, parent_row) in row_maps[row_maps.len() - 1].iter().enumerate() {
            let child_count =
                level.parent_rows[next_child..].iter().take_while(|row| *row == parent_row).count();
            child_rows.extend(next_child as u32..(next_child + child_count) as u32);
            child_rows.extend((child_count == 0).then_some(NO_ROW));
            source_rows.resize(child_rows.len(), row);
            next_child += child_count;
        }
        for rows in &mut row_maps {
            *rows = source_rows.iter().map(|&row| rows[row]).collect();
        }
        row_maps.push(child_rows);
    }
    let mut sources: Vec<(&SharedColumn, &Vec<u32>)> = Vec::new();
    for (level, rows) in chain.iter().zip(&row_maps) {
        // A series replaces the list cells that it was built from.
        let names: hashbrown::HashSet<&str> =
            level.columns.iter().map(|shared| shared.column.get_name()).collect();
        sources.retain(|(shared, _)| {
            !names.contains(shared.column.get_name()) || !is_list_column(shared)
        });
        sources.extend(level.columns.iter().map(|shared| (shared, rows)));
    }
    limits::check_shape(row_maps[0].len(), sources.len())?;
    budget.consume_cells(row_maps[0].len() * sources.len())?;
    let expand_column = |(shared, rows): (&SharedColumn, &Vec<u32>)| {
        let codes = shared.column.get_codes();
        let codes =
            rows.iter().map(|&row| codes.get(row as usize).copied().unwrap_or(shared.blank_code));
        build_column(shared.column.get_name().to_owned(), &shared.entries, codes.collect())
    };
    let mut lines = LineMap::default();
    (0..)
        .zip(&row_maps[0])
        .for_each(|(row, &record)| lines.set_line(row, record_lines.get_line(record)));
    Ok(build_table(sources.into_iter().map(expand_column).collect(), lines))
}

fn is_list_column(shared: &SharedColumn) -> bool {
    shared.entries.iter().any(|entry| entry.starts_with(b"["))
}
