//! Detects footer rows: notes and totals below the data.

use forecheck_numerics::column::dictionary::DictionaryBuilder;

use super::row::{RowProfile, TypedRow, parse_approximate_number};
use crate::values::CellKind;

/// The maximum number of trailing rows searched for a footer.
pub const MAX_FOOTER_ROWS: usize = 50;

#[rustfmt::skip]
const TOTAL_KEYWORDS: [&str; 14] = [
    "total", "totals", "grand total", "sum", "average", "averages", "avg", "mean", "median",
    "count", "overall", "summe", "gesamt", "totale",
];
const NOTE_PREFIXES: [&str; 4] = ["source:", "sources:", "note:", "notes:"];

/// Returns how many of `last_rows` are footer rows. `last_rows[0]` is row `first_row` of `columns`.
pub fn count_footer_rows(
    last_rows: &[TypedRow],
    first_row: usize,
    columns: &[DictionaryBuilder],
    profile: &RowProfile,
) -> usize {
    let is_total = |index: usize| {
        let (row, row_index) = (&last_rows[index], first_row + index);
        is_labeled_total(row, profile)
            && columns[row.get_first_filled_cell().0].is_unique(row_index)
            || is_unlabeled_total(row, row_index, columns)
    };
    let mut footer_start = last_rows.len();
    for (index, row) in last_rows.iter().enumerate().skip(1).rev() {
        let follows_gap = row.line > last_rows[index - 1].line + 1;
        if is_total(index) || is_note(row, profile) {
            if footer_start == index + 1 || follows_gap {
                footer_start = index;
            }
        } else if !is_label_value_row(row, profile) {
            break;
        } else if follows_gap {
            footer_start = index;
        }
    }
    last_rows.len() - footer_start
}

/// “Total” is also a bet type and “Average” a forecaster name, so the caller also requires a unique label.
fn is_labeled_total(row: &TypedRow, profile: &RowProfile) -> bool {
    let label = row.get_first_filled_cell().1.trim_end_matches(':').to_lowercase();
    let first_word = label.split(' ').next().unwrap_or_default();
    TOTAL_KEYWORDS.contains(&label.as_str())
        || TOTAL_KEYWORDS.contains(&first_word) && row.count_filled_cells() < profile.filled_count
}

/// Whether `row` has the only blank of some column, and each filled cell is its column's sum within 0.5%.
fn is_unlabeled_total(row: &TypedRow, row_index: usize, columns: &[DictionaryBuilder]) -> bool {
    let is_sum = |(cell, column): (&String, &DictionaryBuilder)| {
        let values_above = (0..row_index).filter_map(|row| {
            parse_approximate_number(&String::from_utf8_lossy(column.get_cell(row)))
        });
        parse_approximate_number(cell).is_some_and(|total| {
            total > 0.0 && (values_above.sum::<f64>() / total - 1.0).abs() < 0.005
        })
    };
    let cells = || row.cells.iter().zip(columns);
    row_index > 1
        && row.count_values() == row.count_filled_cells()
        && row.count_filled_cells() > 0
        && cells().any(|(cell, column)| cell.is_empty() && column.is_unique(row_index))
        && cells().filter(|(cell, _)| !cell.is_empty()).all(is_sum)
}

fn is_note(row: &TypedRow, profile: &RowProfile) -> bool {
    let (_, first_cell) = row.get_first_filled_cell();
    let has_note_prefix =
        NOTE_PREFIXES.iter().any(|prefix| first_cell.to_lowercase().starts_with(prefix))
            || first_cell.ends_with(':') && row.count_filled_cells() < profile.filled_count.max(3);
    let is_prose = first_cell.contains([' ', '`'])
        && row.count_filled_cells() == 1
        && profile.filled_count > 1;
    let is_text_in_value_column =
        profile.is_value_column(0) && row.kinds[0] == CellKind::Text && profile.cell_count > 1;
    has_note_prefix || row.count_values() == 0 && (is_prose || is_text_in_value_column)
}

/// Matches a label and a value, such as `Brier score,0.21`. Such a row is a footer only after an empty line.
fn is_label_value_row(row: &TypedRow, profile: &RowProfile) -> bool {
    row.kinds[row.get_first_filled_cell().0] == CellKind::Text
        && row.count_filled_cells() < profile.filled_count.min(3)
}
