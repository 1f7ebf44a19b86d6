//! Reports the filled cells that a formula reads as missing.

use forecheck_numerics::column::DictionaryColumn;
use forecheck_schema::{
    format::{format_count, quote_and_truncate},
    note::Note,
};

use super::{Formula, TableView};
use crate::Column;

/// The entries of one column that could not be read as `expected_type`.
pub(super) struct UnreadableEntries<'a> {
    column: &'a Column,
    expected_type: &'static str,
    /// Ascending.
    codes: Vec<u32>,
}

impl<'a> Formula<'a> {
    pub(super) fn record_unreadable_entries(
        &self,
        column: &'a Column,
        expected_type: &'static str,
        codes: &[u32],
    ) {
        let mut records = self.unreadable_entries.borrow_mut();
        if !codes.is_empty() && !records.iter().any(|record| std::ptr::eq(record.column, column)) {
            records.push(UnreadableEntries { column, expected_type, codes: codes.to_vec() });
        }
    }
}

impl TableView {
    /// Returns a note for each column with cells in this view that the formula `text` cannot read.
    pub fn make_unreadable_cell_notes(&self, text: &str) -> Vec<Note> {
        // The type that a column is read as does not depend on the rows, so none are evaluated.
        let empty_view = self.select_rows(&[]);
        let Ok(formula) = Formula::new(&empty_view, "", text) else { return Vec::new() };
        let _ = formula.evaluate_values();
        let records = formula.unreadable_entries.take();
        records.iter().filter_map(|record| self.make_unreadable_cell_note(record)).collect()
    }

    fn make_unreadable_cell_note(&self, record: &UnreadableEntries) -> Option<Note> {
        let UnreadableEntries { column, expected_type, codes } = record;
        let mut flags = vec![false; column.get_entry_count()];
        codes.iter().for_each(|&code| flags[code as usize] = true);
        let flags = self.filter_column(&DictionaryColumn::new(flags, column.get_codes().clone()));
        let mut rows: Vec<u32> =
            (0..self.len() as u32).filter(|&row| flags.get(row as usize)).collect();
        // A view repeats a row for each of its categories.
        rows.dedup_by_key(|row| self.to_table_row(*row));
        rows.first()?;
        let message = format!(
            "{} has {} that cannot be read as {expected_type}, taken as missing.",
            quote_and_truncate(column.get_name()),
            format_count(rows.len(), "cell"),
        );
        let make_note =
            if rows.len() * 100 >= self.len() { Note::new_warning } else { Note::new_detail };
        Some(
            make_note("unreadable-cells", message)
                .with_lines(rows.iter().map(|&row| self.get_line_number(row)))
                .with_examples(rows.iter().map(|&row| self.get_entry(column, row))),
        )
    }
}
