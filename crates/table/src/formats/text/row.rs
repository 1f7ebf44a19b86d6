//! Rows with classified cells, used to distinguish headers, titles and footers from data.

use forecheck_numerics::shared_sort::SharedSort;
use hashbrown::HashSet;

use crate::values::{CellKind, parse_number, trim_whitespace};

#[derive(Debug, Clone)]
pub struct TypedRow {
    pub line: u32,
    /// Trimmed. The encoding is not yet known, so only ASCII and valid UTF-8 content is reliable.
    pub cells: Vec<String>,
    pub kinds: Vec<CellKind>,
}

impl TypedRow {
    pub fn new<'a>(line: u32, cells: impl Iterator<Item = &'a [u8]>) -> Self {
        let cells: Vec<String> =
            cells.map(|cell| trim_whitespace(&String::from_utf8_lossy(cell)).to_owned()).collect();
        Self { line, kinds: cells.iter().map(|cell| CellKind::from_cell(cell)).collect(), cells }
    }

    pub fn count_filled_cells(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }

    /// Returns the cell count without trailing empty cells.
    pub fn get_trimmed_width(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    }

    pub fn count_values(&self) -> usize {
        self.kinds.iter().filter(|kind| kind.is_value()).count()
    }

    /// Returns the column index and text of the first non-empty cell.
    pub fn get_first_filled_cell(&self) -> (usize, &str) {
        let column = self.cells.iter().position(|cell| !cell.is_empty()).unwrap_or(0);
        (column, &self.cells[column])
    }

    pub fn has_hash_prefix(&self) -> bool {
        self.cells[0].starts_with('#')
    }
}

/// Parses `cell` approximately, for classifying rows before the column's decimal separator is known.
pub fn parse_approximate_number(cell: &str) -> Option<f64> {
    parse_number(&cell.replace(',', ".").replace('%', ""))
}

/// Whether a row is empty or a horizontal rule such as `---`.
pub fn is_blank_or_rule<'a>(mut cells: impl Iterator<Item = &'a [u8]>) -> bool {
    cells.all(|cell| match cell.trim_ascii() {
        [] | [0x1a] | [0xa0] | [0xc2, 0xa0] | b"-" | b":-" | b"-:" => true,
        rule => rule.len() >= 2 && rule.iter().all(|byte| b"-=:+|_ ,;".contains(byte)),
    })
}

/// The modal shape of a file's data rows: cell count, filled-cell count and column kinds.
#[derive(Debug, Clone)]
pub struct RowProfile {
    pub cell_count: usize,
    pub filled_count: usize,
    /// Per column: `Number` stands for any value.
    pub kinds: Vec<CellKind>,
}

impl RowProfile {
    pub fn from_rows(rows: &[TypedRow]) -> Self {
        // Preamble rows can outnumber the rows of a short table, but rarely contain values.
        let has_values = rows.iter().any(|row| row.count_values() > 0 && row.cells.len() > 1);
        let informative_rows = rows.iter().filter(|row| !has_values || row.count_values() > 0);
        let cell_count = find_modal_count(informative_rows.map(|row| row.cells.len()));
        let modal_width_rows = || rows.iter().filter(|row| row.cells.len() == cell_count);
        let infer_kind = |column: usize| {
            let kinds = modal_width_rows()
                .map(|row| row.kinds[column])
                .filter(|&kind| kind != CellKind::Blank);
            let (values, texts): (Vec<_>, Vec<_>) = kinds.partition(|kind| kind.is_value());
            match (values.len(), texts.len()) {
                (0, 0) => CellKind::Blank,
                // The texts may include a title, a name and a unit.
                (value_count, text_count) if value_count > 0 && value_count + 2 >= text_count => {
                    CellKind::Number
                }
                _ => CellKind::Text,
            }
        };
        let filled_count = find_modal_count(modal_width_rows().map(TypedRow::count_filled_cells));
        Self { cell_count, filled_count, kinds: (0..cell_count).map(infer_kind).collect() }
    }

    pub fn is_value_column(&self, column: usize) -> bool {
        self.kinds.get(column) == Some(&CellKind::Number)
    }

    pub fn iter_value_columns(&self) -> impl Iterator<Item = usize> {
        (0..self.cell_count).filter(|&column| self.is_value_column(column))
    }

    /// Whether `row` has no values, and distinct text in every value column. Requires at least 2 such columns.
    pub fn is_header_like(&self, row: &TypedRow) -> bool {
        let is_text = |&column: &usize| row.kinds.get(column) == Some(&CellKind::Text);
        let labels: HashSet<&String> =
            self.iter_value_columns().filter(is_text).map(|column| &row.cells[column]).collect();
        row.count_values() == 0
            && row.count_filled_cells() >= self.filled_count
            && labels.len() == self.iter_value_columns().count().max(2)
    }

    /// Whether each non-blank cell of `row` matches its column's kind.
    pub fn has_matching_kinds(&self, row: &TypedRow) -> bool {
        row.kinds.iter().enumerate().all(|(column, kind)| match kind {
            CellKind::Blank => true,
            CellKind::Text => self.kinds.get(column) == Some(&CellKind::Text),
            _ => self.is_value_column(column),
        })
    }
}

/// Returns the mode of the `counts` above 1 (title rows have 1), the largest on ties, or 1 if there is none.
fn find_modal_count(counts: impl Iterator<Item = usize>) -> usize {
    let mut counts: Vec<usize> = counts.filter(|&count| count > 1).collect();
    counts.sort_shared();
    counts.chunk_by(usize::eq).max_by_key(|run| run.len()).map_or(1, |run| run[0])
}
