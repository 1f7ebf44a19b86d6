//! Locates the header row and the first data row among a file's first rows.

use std::cmp::Reverse;

use hashbrown::HashSet;

use super::row::{RowProfile, TypedRow, parse_approximate_number};
use crate::values::CellKind;

/// Indices into the sampled rows.
#[derive(Debug, Clone, Copy)]
pub struct HeaderLocation {
    pub header_index: Option<usize>,
    pub data_index: usize,
}

/// Selects as the header the row above the data with the most labels in value columns.
pub fn locate_header(rows: &[TypedRow], profile: &RowProfile) -> HeaderLocation {
    let detector = HeaderDetector { rows, profile };
    if profile.iter_value_columns().next().is_none() {
        let is_full = |row: &TypedRow| {
            row.count_filled_cells() >= profile.filled_count && !row.cells[0].starts_with("# ")
        };
        let header_index = rows.iter().position(is_full).unwrap_or(0);
        return HeaderLocation { header_index: Some(header_index), data_index: header_index + 1 };
    }
    let first_data_index =
        rows.iter().position(|row| detector.is_data_row(row)).unwrap_or(rows.len());
    let late_candidates = (first_data_index + 1..rows.len())
        .take(10)
        .filter(|&index| detector.is_header_after_metadata(index));
    let candidates = (0..first_data_index).chain(late_candidates);
    let header_index =
        candidates.filter(|&index| detector.can_be_header(&rows[index])).max_by_key(|&index| {
            (
                detector.score_header(&rows[index]),
                index < first_data_index,
                !detector.is_followed_by_metadata(index),
                Reverse(index),
            )
        });
    let data_index = match header_index {
        Some(header) if rows.get(header + 1).is_some_and(|row| detector.is_units_row(row)) => {
            header + 2
        }
        Some(header) => header + 1,
        None => rows
            .iter()
            .position(|row| row.count_values() > 0 && !is_comment_or_metadata(row))
            .unwrap_or(0),
    };
    HeaderLocation { header_index, data_index }
}

struct HeaderDetector<'a> {
    rows: &'a [TypedRow],
    profile: &'a RowProfile,
}

impl HeaderDetector<'_> {
    fn is_data_row(&self, row: &TypedRow) -> bool {
        let has_value =
            |column| row.kinds.get(column).is_some_and(|kind: &CellKind| kind.is_value());
        self.profile.iter_value_columns().any(has_value)
            && row.count_filled_cells() >= self.profile.filled_count
            && self.count_labels(row) == 0
            && !is_comment_or_metadata(row)
            && !is_column_index_header(row)
    }

    /// Export metadata such as `Version,2.1` can be mistaken for data. A header below it follows an empty
    /// line, or has a label in every column, which no data row with a pending outcome has.
    fn is_header_after_metadata(&self, index: usize) -> bool {
        let (above, row) = (&self.rows[..index], &self.rows[index]);
        let follows_gap = row.line > above[index - 1].line + 1;
        (follows_gap || self.count_labels(row) == self.profile.cell_count)
            && (index == 1 || !above.iter().all(|row| self.is_data_row(row)))
            && row.count_values() == 0
            && row.count_filled_cells() >= self.profile.filled_count
            && self.rows.get(index + 1).is_some_and(|next| self.is_data_row(next))
    }

    fn is_followed_by_metadata(&self, index: usize) -> bool {
        self.rows
            .get(index + 1)
            .is_some_and(|next| next.count_values() > 0 && self.count_labels(next) > 0)
    }

    fn can_be_header(&self, row: &TypedRow) -> bool {
        // `2016` or `12` may name a column, but `0.35` is a forecast beside a word like `pending`.
        let is_fraction = |(cell, kind): (&String, &CellKind)| {
            *kind == CellKind::Number && !cell.bytes().all(|byte| byte.is_ascii_digit())
        };
        let fraction_count =
            row.cells.iter().zip(&row.kinds).filter(|&pair| is_fraction(pair)).count();
        let has_enough_labels = self.count_labels(row) > fraction_count || row.count_values() == 0;
        (has_enough_labels || is_column_index_header(row))
            && row.count_filled_cells() >= self.profile.cell_count.min(2)
            && (!row.has_hash_prefix() || row.cells.len() == self.profile.cell_count)
    }

    fn score_header(&self, row: &TypedRow) -> impl Ord {
        let names: HashSet<&String> = row.cells.iter().filter(|cell| !cell.is_empty()).collect();
        let has_modal_width = row.cells.len() == self.profile.cell_count;
        let has_no_values = row.count_values() == 0;
        (
            self.count_labels(row),
            !is_comment_or_metadata(row),
            has_no_values,
            has_modal_width,
            names.len(),
        )
    }

    /// A units row has no values, and is bracketed, labels every value column, or has text only in value
    /// columns. This distinguishes it from a pending row such as `q1,,pending`.
    fn is_units_row(&self, row: &TypedRow) -> bool {
        let label_count = self.count_labels(row);
        let has_no_id =
            label_count == row.kinds.iter().filter(|&&kind| kind == CellKind::Text).count();
        let is_bracketed =
            row.cells.iter().all(|cell| cell.is_empty() || cell.starts_with(['(', '[']));
        let labels_all_values = label_count == self.profile.iter_value_columns().count();
        row.count_values() == 0
            && (is_bracketed || label_count > 0 && (has_no_id || labels_all_values))
    }

    /// Counts the cells of `row` that do not fit their value column: text, or an outlying number or date.
    fn count_labels(&self, row: &TypedRow) -> usize {
        // R's header is one cell short, and its first name belongs to the second column.
        let shift =
            usize::from(row.cells.len() + 1 == self.profile.cell_count && row.count_values() == 0);
        let is_label = |&column: &usize| match column
            .checked_sub(shift)
            .and_then(|cell_index| row.kinds.get(cell_index))
        {
            Some(CellKind::Text) => true,
            Some(kind @ (CellKind::Year | CellKind::Date)) => {
                let same_kind_rows =
                    self.rows.iter().filter(|row| row.kinds.get(column) == Some(kind));
                self.rows.len() > 2 && same_kind_rows.take(2).count() == 1
            }
            Some(CellKind::Number) => self.is_numeric_label(row, column),
            _ => false,
        };
        self.profile.iter_value_columns().filter(is_label).count()
    }

    /// Whether the cell is an integer far above the values below it, such as `538` above probabilities.
    fn is_numeric_label(&self, row: &TypedRow, column: usize) -> bool {
        let Ok(name @ 10..) = row.cells[column].parse::<u32>() else { return false };
        let max_value = if name > 100 { 100.0 } else { 1.0 };
        let rows_below = self.rows.iter().filter(|other| other.line > row.line);
        let mut numbers =
            rows_below.filter_map(|other| parse_approximate_number(other.cells.get(column)?));
        numbers.clone().nth(1).is_some()
            && numbers.all(|number| number <= max_value && number * 5.0 < name.into())
    }
}

/// Matches a comment, or metadata such as `Exported:,2024-05-01`.
fn is_comment_or_metadata(row: &TypedRow) -> bool {
    row.cells[0].starts_with("# ") || row.get_first_filled_cell().1.ends_with(':')
}

/// The header that pandas writes for unnamed columns: `0,1,2`, or `,0,1` with an index.
fn is_column_index_header(row: &TypedRow) -> bool {
    let names = &row.cells[usize::from(row.cells[0].is_empty())..];
    row.cells.len() >= 3 && (0..).zip(names).all(|(index, name)| name.parse() == Ok(index))
}
