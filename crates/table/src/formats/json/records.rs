//! Flattens records into columns. A nested object adds dotted columns, a list of scalars is one cell,
//! and each nested list of records is a `Level` with rows of its own.

use std::fmt::Write;

use forecheck_numerics::column::dictionary::DictionaryBuilder;
use forecheck_schema::{Error, ErrorKind, Result};
use hashbrown::HashMap;

use super::value::{Kind, Value};
use crate::{
    limits::{self, CellBudget},
    table::{LineMap, make_names_unique},
    values::parse_number,
};

/// Deeper values stay JSON text in one cell. Each level is parsed again, so this bounds the time.
pub const MAX_FLATTENED_DEPTH: usize = 8;
/// Further nested lists stay JSON text in one cell.
const MAX_LEVEL_COUNT: usize = 64;

pub struct RecordBuilder {
    /// The records are level 0. A level's parent precedes it.
    pub(super) levels: Vec<Level>,
    pub(super) lines: LineMap,
    pub(super) constants: Vec<(String, String)>,
    /// The column names for records that are arrays. Empty if they have no header.
    header: Option<Vec<String>>,
    /// The dotted name of the value being added.
    path: String,
}

#[derive(Default)]
pub struct Level {
    pub path: String,
    pub parent: usize,
    /// For each row, its row in the parent level, in ascending order.
    pub parent_rows: Vec<u32>,
    pub row_count: usize,
    pub columns: Vec<ColumnBuilder>,
    column_indices: HashMap<String, usize>,
    /// Records usually repeat one order of keys, so this column is tried before the hash map.
    expected_column: usize,
}

#[derive(Default)]
pub struct ColumnBuilder {
    pub name: String,
    pub dictionary: DictionaryBuilder,
    /// Shorter than the level if its last rows lack this key.
    pub codes: Vec<u32>,
    pub max_list_length: usize,
}

impl ColumnBuilder {
    /// `row` must not precede the last row that was set. Of duplicate keys the last is kept.
    pub fn set_cell(&mut self, row: usize, cell: &str) {
        self.resize_rows(row);
        self.codes.push(self.dictionary.intern_cell(cell.as_bytes()));
    }

    pub fn resize_rows(&mut self, row_count: usize) {
        if self.codes.len() < row_count {
            self.codes.resize(row_count, self.dictionary.intern_cell(b""));
        }
        self.codes.truncate(row_count);
    }
}

impl Level {
    pub fn new(path: String, parent: usize) -> Self {
        Self { path, parent, ..Self::default() }
    }

    pub fn add_row(&mut self, budget: &mut CellBudget) -> Result<()> {
        self.row_count += 1;
        self.expected_column = 0;
        limits::check_shape(self.row_count, 0)?;
        budget.consume_cells(self.columns.len())
    }

    /// Adds a column even if one has this `name`, and returns its index.
    pub fn add_column(&mut self, name: &str, budget: &mut CellBudget) -> Result<usize> {
        limits::check_shape(0, self.columns.len() + 1)?;
        budget.consume_cells(self.row_count)?;
        self.columns.push(ColumnBuilder { name: name.to_owned(), ..ColumnBuilder::default() });
        Ok(self.columns.len() - 1)
    }

    fn set_cell(
        &mut self,
        name: &str,
        cell: &str,
        budget: &mut CellBudget,
    ) -> Result<&mut ColumnBuilder> {
        let index =
            if self.columns.get(self.expected_column).is_some_and(|column| column.name == name) {
                self.expected_column
            } else if let Some(&index) = self.column_indices.get(name) {
                index
            } else {
                limits::check_name_bytes(name.len())?;
                self.column_indices.insert(name.to_owned(), self.columns.len());
                self.add_column(name, budget)?
            };
        self.expected_column = index + 1;
        self.columns[index].set_cell(self.row_count - 1, cell);
        Ok(&mut self.columns[index])
    }
}

impl Default for RecordBuilder {
    fn default() -> Self {
        Self {
            levels: vec![Level::default()],
            lines: LineMap::default(),
            constants: Vec::new(),
            header: None,
            path: String::new(),
        }
    }
}

impl RecordBuilder {
    pub fn set_header(&mut self, names: Vec<String>) -> Result<()> {
        limits::check_shape(0, names.len())?;
        self.header = Some(make_names_unique(names));
        Ok(())
    }

    pub fn has_header(&self) -> bool {
        self.header.is_some()
    }

    /// Adds an object, an array of cells, or a scalar as one row. The first array may be the header.
    pub fn add_record(&mut self, record: Value, line: u32, budget: &mut CellBudget) -> Result<()> {
        if record.get_kind() == Kind::Array && self.header.is_none() {
            let cells = record.collect_entries()?;
            let is_name = |cell: Value| {
                cell.as_str().starts_with('"')
                    && parse_number(&cell.to_cell()).is_none_or(|number| number.fract() == 0.0)
            };
            if cells.iter().all(|&(_, cell)| is_name(cell)) {
                return self
                    .set_header(cells.iter().map(|(_, cell)| cell.to_cell().into()).collect());
            }
            self.header = Some(Vec::new());
        }
        self.start_row(line, budget)?;
        self.add_fields(record, budget)
    }

    pub fn start_row(&mut self, line: u32, budget: &mut CellBudget) -> Result<()> {
        self.lines.set_line(self.levels[0].row_count as u32, line);
        self.levels[0].add_row(budget)
    }

    /// Adds the content of `record` to the current row.
    pub fn add_fields(&mut self, record: Value, budget: &mut CellBudget) -> Result<()> {
        match record.get_kind() {
            Kind::Null => Ok(()),
            Kind::Object => record.for_each_entry(|key, value| self.add_field(&key, value, budget)),
            Kind::Array => {
                let header = self.header.take().unwrap_or_default();
                let mut cell_count = 0;
                let result = record.for_each_element(|value| {
                    cell_count += 1;
                    match header.get(cell_count - 1) {
                        Some(name) => self.add_field(name, value, budget),
                        None if header.is_empty() => {
                            self.add_field(&format!("column {cell_count}"), value, budget)
                        }
                        None => Err(self.make_long_row_error(header.len())),
                    }
                });
                self.header = Some(header);
                result
            }
            _ => self.add_field("value", record, budget),
        }
    }

    pub fn add_field(&mut self, name: &str, value: Value, budget: &mut CellBudget) -> Result<()> {
        self.path.clear();
        self.path.push_str(name.trim());
        self.add_value(0, value, 0, budget)
    }

    pub fn add_text_field(
        &mut self,
        name: &str,
        cell: &str,
        budget: &mut CellBudget,
    ) -> Result<()> {
        self.levels[0].set_cell(name, cell, budget).map(drop)
    }

    /// Adds `value`, which is named `self.path`, to the last row of `level`.
    fn add_value(
        &mut self,
        level: usize,
        value: Value,
        depth: usize,
        budget: &mut CellBudget,
    ) -> Result<()> {
        match (value.get_kind(), value.get_element_kind()) {
            (Kind::Array, None) => {
                return self.levels[level].set_cell(&self.path, "", budget).map(drop);
            }
            (Kind::Array, Some(kind)) if kind.is_scalar() => {
                return self.add_list_cell(level, value, budget);
            }
            _ if depth == MAX_FLATTENED_DEPTH => {}
            (Kind::Object, _) => return self.add_members(level, value, depth, budget),
            (Kind::Array, _) if let Some(child) = self.find_or_add_level(level) => {
                let parent_row = self.levels[level].row_count as u32 - 1;
                return value.for_each_element(|element| {
                    self.levels[child].add_row(budget)?;
                    self.levels[child].parent_rows.push(parent_row);
                    if element.get_kind().is_scalar() {
                        self.add_value(child, element, depth + 1, budget)
                    } else {
                        self.add_members(child, element, depth, budget)
                    }
                });
            }
            _ => {}
        }
        self.levels[level].set_cell(&self.path, &value.to_cell(), budget).map(drop)
    }

    /// Adds an object's values as `path.key`, or an array's as `path.1`, `path.2` and so on.
    fn add_members(
        &mut self,
        level: usize,
        parent: Value,
        depth: usize,
        budget: &mut CellBudget,
    ) -> Result<()> {
        let (path_length, mut position) = (self.path.len(), 0);
        parent.for_each_entry(|key, value| {
            position += 1;
            self.path.push('.');
            match key.trim() {
                "" => write!(self.path, "{position}").expect("writing to a String cannot fail"),
                key => self.path.push_str(key),
            }
            self.add_value(level, value, depth + 1, budget)?;
            self.path.truncate(path_length);
            Ok(())
        })
    }

    /// Writes `list` without whitespace, so that equal lists are equal cells.
    fn add_list_cell(&mut self, level: usize, list: Value, budget: &mut CellBudget) -> Result<()> {
        let (mut cell, mut length) = (String::with_capacity(list.as_str().len()), 0);
        list.for_each_element(|element| {
            cell.push(if length == 0 { '[' } else { ',' });
            cell.push_str(if element.get_kind() == Kind::Null { "null" } else { element.as_str() });
            length += 1;
            Ok(())
        })?;
        cell.push(']');
        let column = self.levels[level].set_cell(&self.path, &cell, budget)?;
        column.max_list_length = column.max_list_length.max(length);
        Ok(())
    }

    fn find_or_add_level(&mut self, parent: usize) -> Option<usize> {
        let is_match = |level: &Level| level.parent == parent && level.path == self.path;
        let existing = self.levels[1..].iter().position(is_match).map(|index| index + 1);
        existing.or_else(|| {
            (self.levels.len() < MAX_LEVEL_COUNT).then(|| {
                self.levels.push(Level::new(self.path.clone(), parent));
                self.levels.len() - 1
            })
        })
    }

    fn make_long_row_error(&self, expected_count: usize) -> Error {
        let line = self.lines.get_line(self.levels[0].row_count as u32 - 1);
        Error::new(
            ErrorKind::TooManyCells { line, expected_count },
            format!(
                "Line {line} has more values than the header's {expected_count}. Name every column."
            ),
        )
    }
}
