//! Named columns of equal length, with the source line number of each row.

use std::rc::Rc;

use forecheck_schema::{
    Error, ErrorKind, Result,
    format::{format_list, quote_and_truncate},
    note::Note,
};
use hashbrown::HashMap;

use crate::{Column, cells::ColumnCells, values::Dialect};

#[derive(Debug, Clone, Default)]
pub struct Table {
    pub(super) columns: Vec<Column>,
    pub(super) lines: LineMap,
    pub(super) unreadable_rows: Vec<(u32, &'static str)>,
    pub(super) notes: Vec<Note>,
    pub(super) footer: Vec<Vec<String>>,
    /// The names and values of the scalars in the JSON objects around this table.
    pub(super) constants: Vec<(String, String)>,
}

impl Table {
    /// The number of data rows.
    pub fn len(&self) -> usize {
        self.columns.first().map_or(0, Column::get_row_count)
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn get_columns(&self) -> &[Column] {
        &self.columns
    }

    pub fn find_column(&self, name: &str) -> Result<&Column> {
        self.get_column(name).ok_or_else(|| self.make_unknown_column_error(name))
    }

    /// Like `find_column`, without the cost of suggesting a similar name.
    pub fn get_column(&self, name: &str) -> Option<&Column> {
        self.columns.iter().find(|column| column.get_name() == name)
    }

    /// Returns the 1-based line number of `row` in its source file.
    pub fn get_line_number(&self, row: u32) -> u32 {
        self.lines.get_line(row)
    }

    /// Returns each malformed row and its reason, ascending. Their cells are blank, and callers must count them.
    pub fn get_unreadable_rows(&self) -> &[(u32, &'static str)] {
        &self.unreadable_rows
    }

    pub fn get_notes(&self) -> &[Note] {
        &self.notes
    }

    /// Returns a table of `rows` alone, without line numbers or notes.
    pub(super) fn copy_rows(&self, rows: &[u32]) -> Self {
        Self {
            columns: self.columns.iter().map(|column| column.copy_rows(rows)).collect(),
            ..Self::default()
        }
    }

    pub(super) fn has_semicolons(&self) -> bool {
        self.columns.iter().any(|column| column.dialect.has_semicolons)
    }

    /// The totals and notes that were skipped under the data, with a cell for each column.
    pub fn get_footer(&self) -> &[Vec<String>] {
        &self.footer
    }

    pub(super) fn require_rows(&self) -> Result<()> {
        match (self.columns.len(), self.len()) {
            (0, _) => Err(Error::new(ErrorKind::EmptyFile, "The file is empty.")),
            (_, 0) => Err(Error::new(
                ErrorKind::NoRows,
                "The file has a header, but no rows of data under it.",
            )),
            _ => Ok(()),
        }
    }

    fn make_unknown_column_error(&self, name: &str) -> Error {
        const MAX_LISTED_COLUMNS: usize = 12;
        let requested_name: String = name.to_lowercase().chars().take(100).collect();
        let similarity = |name: &str| strsim::jaro_winkler(&requested_name, &name.to_lowercase());
        let names = self.columns.iter().map(Column::get_name);
        let nearest = names.clone().max_by(|a, b| similarity(a).total_cmp(&similarity(b)));
        let hint = match nearest.filter(|nearest| similarity(nearest) > 0.7) {
            Some(nearest) => format!("Did you mean {}?", quote_and_truncate(nearest)),
            None => {
                let mut listed_names: Vec<String> =
                    names.take(MAX_LISTED_COLUMNS).map(quote_and_truncate).collect();
                listed_names
                    .extend((self.columns.len() > MAX_LISTED_COLUMNS).then(|| "others".to_owned()));
                format!("The columns are {}.", format_list(&listed_names, "and"))
            }
        };
        Error::new(
            ErrorKind::UnknownColumn { column: name.to_owned() },
            format!("There is no column {}. {hint}", quote_and_truncate(name)),
        )
    }
}

/// Builds the columns of one file from their names and dictionaries.
pub fn build_columns(
    named_columns: Vec<(String, ColumnCells)>,
    has_semicolons: bool,
) -> Vec<Column> {
    let (names, cells): (Vec<_>, Vec<_>) =
        named_columns.into_iter().map(|(name, cells)| (name, Rc::new(cells))).unzip();
    let dialect = Rc::new(Dialect::new(has_semicolons, cells.clone()));
    let parts = make_names_unique(names).into_iter().zip(cells);
    parts.map(|(name, cells)| Column::new(name, cells, dialect.clone())).collect()
}

/// A blank name becomes `column 3`, and a second `p` becomes `p (2)`.
pub fn make_names_unique(names: Vec<String>) -> Vec<String> {
    let mut name_counts = HashMap::<String, usize>::new();
    let make_unique = |(position, name): (usize, String)| {
        let mut name = if name.is_empty() { format!("column {position}") } else { name };
        loop {
            match *name_counts.entry_ref(&name).and_modify(|count| *count += 1).or_insert(1) {
                1 => return name,
                count => name = format!("{name} ({count})"),
            }
        }
    };
    (1..).zip(names).map(make_unique).collect()
}

/// Run-length map from row index to line number: one `(row, line)` pair per run of consecutive lines.
#[derive(Debug, Clone, Default)]
pub struct LineMap(Vec<(u32, u32)>);

impl LineMap {
    /// Must be called in ascending order of `row`.
    pub fn set_line(&mut self, row: u32, line: u32) {
        if self.0.last().is_none_or(|&(run_start, run_line)| run_line + (row - run_start) != line) {
            self.0.push((row, line));
        }
    }

    pub fn get_line(&self, row: u32) -> u32 {
        let preceding_runs = &self.0[..self.0.partition_point(|&(run_start, _)| run_start <= row)];
        preceding_runs.last().map_or(0, |&(run_start, line)| line + (row - run_start))
    }

    /// Whether `row` on `line` would follow a gap after a run of at least 2 consecutive rows.
    pub fn has_gap_before(&self, row: u32, line: u32) -> bool {
        self.0.last().is_some_and(|&(run_start, run_line)| {
            row > run_start + 1 && line > run_line + (row - run_start)
        })
    }

    pub fn truncate(&mut self, row_count: u32) {
        self.0.retain(|&(run_start, _)| run_start < row_count);
    }

    /// Adds the lines of another file, whose rows start at `first_row`.
    pub fn append(&mut self, other: &Self, first_row: u32) {
        self.0.extend(other.0.iter().map(|&(row, line)| (first_row + row, line)));
    }
}
