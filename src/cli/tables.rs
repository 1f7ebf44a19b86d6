//! Formats a table for a terminal, with one line per cell.

use comfy_table::{CellAlignment, presets};
use forecheck_render::tables::{FormattedCell, FormattedTable};

use crate::terminal::{format_paragraph, sanitize_text};

/// Columns beyond this width wrap to another grid below, which repeats the first column.
const MAX_TABLE_WIDTH: usize = 110;
/// Characters of padding per column.
const COLUMN_PADDING: usize = 3;

pub fn format_table(table: &FormattedTable) -> String {
    let lines = [&table.head].into_iter().chain(&table.rows);
    let lines: Vec<Vec<String>> =
        lines.map(|row| row.iter().enumerate().map(format_cell).collect()).collect();
    let grids =
        split_column_ranges(&lines).into_iter().map(|column_range| {
            format_grid(lines.iter().map(|line| {
                line.iter().take(1).chain(&line[column_range.clone()]).cloned().collect()
            }))
        });
    let mut seen = hashbrown::HashSet::new();
    let footnotes = table.rows.iter().flat_map(|row| {
        row.iter()
            .filter_map(get_detail_sentence)
            .map(|sentence| format!("{}: {sentence}", row[0].text))
    });
    let footnotes =
        footnotes.filter(|footnote| seen.insert(footnote.clone())).chain(table.note.clone());
    let grids = grids.collect::<Vec<_>>().join("\n\n");
    [format_paragraph([&table.title]), grids, format_paragraph(footnotes)]
        .join("\n")
        .trim_end()
        .to_owned()
}

/// A detail that is a whole sentence is too long for a cell.
fn get_detail_sentence(cell: &FormattedCell) -> Option<&str> {
    cell.detail.as_deref().filter(|detail| detail.ends_with('.'))
}

/// Appends the cell's detail in brackets, except in the first column, where details only explain the names.
fn format_cell((column, cell): (usize, &FormattedCell)) -> String {
    match &cell.detail {
        Some(detail) if column > 0 && get_detail_sentence(cell).is_none() => {
            format!("{} [{detail}]", cell.text)
        }
        _ => cell.text.clone(),
    }
}

/// Splits the columns after the first into ranges that fit in `MAX_TABLE_WIDTH` with the first column.
fn split_column_ranges(lines: &[Vec<String>]) -> Vec<std::ops::Range<usize>> {
    let width = |column: usize| {
        lines.iter().map(|line| line[column].chars().count()).max().unwrap_or(0) + COLUMN_PADDING
    };
    let (mut column_ranges, mut used_width) = (Vec::<std::ops::Range<usize>>::new(), 0);
    for column in 1..lines[0].len() {
        used_width += width(column);
        match column_ranges.last_mut() {
            Some(column_range) if used_width <= MAX_TABLE_WIDTH => column_range.end += 1,
            _ => {
                column_ranges.push(column..column + 1);
                used_width = width(0) + width(column);
            }
        }
    }
    column_ranges
}

/// The first row is the header; every column but the first is aligned to the right.
pub fn format_grid(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut rows =
        rows.into_iter().map(|row| row.iter().map(|cell| sanitize_text(cell)).collect::<Vec<_>>());
    let mut table = comfy_table::Table::new();
    table.load_style(presets::NOTHING).set_header(rows.next().unwrap_or_default()).add_rows(rows);
    table
        .column_iter_mut()
        .skip(1)
        .for_each(|column| column.set_cell_alignment(CellAlignment::Right));
    table.trim_fmt()
}
