//! Notes on the rows that a join left unmatched, repeated or unused.

use std::rc::Rc;

use forecheck_schema::{
    format::format_count,
    note::{Note, UnmatchedValues},
};

use super::{
    key::{KeyColumnPair, format_key_names},
    matches::JoinMatches,
    unmatched::suggest_pairs,
};
use crate::Table;

pub fn build_notes(
    matches: &JoinMatches,
    key: &[&KeyColumnPair],
    tables: [&Rc<Table>; 2],
    file_name: &str,
    unmatched_values: Option<UnmatchedValues>,
) -> Vec<Note> {
    let add_rows = |mut note: Note, side: usize, rows: Vec<u32>| {
        let format_key = |&row: &u32| {
            key.iter().map(|pair| pair.columns[side].get_cell(row)).collect::<Vec<_>>().join(", ")
        };
        note.message += &format!(": {}.", format_count(rows.len(), "row"));
        let lines = rows.iter().map(|&row| tables[side].get_line_number(row));
        (!rows.is_empty())
            .then(|| note.with_lines(lines).with_examples(rows.iter().map(format_key)))
    };
    let find_duplicates = |is_conflicting: bool| -> Vec<u32> {
        let is_selected =
            |(_, first): &&(u32, u32)| matches.conflicting_rows.contains(first) == is_conflicting;
        matches.duplicates.iter().filter(is_selected).map(|&(row, _)| row).collect()
    };
    let unmatched_rows =
        (0..tables[0].len() as u32).filter(|&row| matches.matched_rows[row as usize].is_none());
    let unused_rows = (0..tables[1].len() as u32).filter(|&row| !matches.is_used[row as usize]);

    let key_names = format_key_names(key);
    let mut unmatched =
        Note::new_warning("join-unmatched", format!("No match in {file_name} on {key_names}"));
    unmatched.evidence.suggested_fixes.extend(unmatched_values.as_ref().and_then(suggest_pairs));
    unmatched.evidence.unmatched_values = unmatched_values;
    let conflict = Note::new_warning(
        "join-conflict",
        format!(
            "Cells were left blank where {file_name} repeats a key ({key_names}) with other values"
        ),
    );
    let repeated =
        Note::new_detail("join-repeated", format!("Repeats in {file_name} were used once"));
    let unused = Note::new_detail("join-unused", format!("Nothing matches part of {file_name}"));
    let notes = [
        add_rows(unmatched, 0, unmatched_rows.collect()),
        add_rows(conflict, 1, find_duplicates(true)),
        add_rows(repeated, 1, find_duplicates(false)),
        add_rows(unused, 1, unused_rows.collect()),
    ];
    notes.into_iter().flatten().collect()
}
