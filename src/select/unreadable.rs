//! Notes on the filled cells that the spec's formulas read as missing.

use forecheck_schema::{Spec, note::Note};
use forecheck_table::formula::TableView;

/// `frame` has the rows that `where` kept. Returns one note for each column and type.
pub fn make_unreadable_cell_notes(frame: &TableView, spec: &Spec) -> Vec<Note> {
    let table = frame.get_table();
    let full_frame = TableView::new(table.clone(), frame.get_date_order()).with_context(spec);
    // A plain column in one of these roles has its own note, or is read as a key.
    let optional_roles =
        [&spec.outcome, &spec.time, &spec.known_at, &spec.forecaster, &spec.side, &spec.reference];
    let roles =
        spec.forecast.iter().chain(&spec.cluster).chain(optional_roles.into_iter().flatten());
    let formulas = roles.filter(|text| table.get_column(text.trim()).is_none());
    let scoped_formulas =
        formulas.chain(&spec.weight).chain(&spec.score_where).map(|text| (frame, text));
    let mut notes: Vec<Note> = Vec::new();
    for (frame, text) in scoped_formulas.chain(spec.r#where.iter().map(|text| (&full_frame, text)))
    {
        for note in frame.make_unreadable_cell_notes(text) {
            if !notes.contains(&note) {
                notes.push(note);
            }
        }
    }
    notes
}
