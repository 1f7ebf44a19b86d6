//! Infers the roles in a large, wide table without parsing most of its columns.
//!
//! A sample of rows shows which columns matter, and the whole table is read with only those as candidates.
//! The result is accepted if, on a sample of whole questions, the other columns change nothing.

use forecheck_numerics::column::Keys;
use forecheck_schema::{Result, Spec, note::Note};
use forecheck_table::formula::TableView;
use serde_json::Value;

use super::{roles, rows::WorkingRows, used_columns::list_column_names};
use crate::infer;

const MIN_COLUMN_COUNT: usize = 20;
const MIN_ROW_COUNT: usize = 12_000;
/// The first sample is runs of adjacent rows, because the rows of one question usually are.
const RUN_COUNT: usize = 16;
const RUN_LENGTH: usize = 24;
const MIN_VERIFIED_ROW_COUNT: usize = 600;
const MIN_VERIFIED_QUESTION_COUNT: usize = 6;

/// What inference made of a table.
type Inference = (Spec, Vec<Note>);

/// Like `roles::read_rows`, but misses a column whose role neither sample shows.
pub fn read_rows(view: TableView, spec: &mut Spec, notes: &mut Vec<Note>) -> Result<WorkingRows> {
    let Some((rows, (resolved_spec, new_notes))) = try_screened_columns(&view, spec) else {
        return roles::read_rows(view, spec, notes);
    };
    *spec = resolved_spec;
    notes.extend(new_notes);
    Ok(rows)
}

fn try_screened_columns(view: &TableView, spec: &Spec) -> Option<(WorkingRows, Inference)> {
    if view.get_table().get_columns().len() < MIN_COLUMN_COUNT || view.len() < MIN_ROW_COUNT {
        return None;
    }
    let to_row =
        |index: usize| (index / RUN_LENGTH * (view.len() / RUN_COUNT) + index % RUN_LENGTH) as u32;
    let sample = view.copy_rows(&(0..RUN_COUNT * RUN_LENGTH).map(to_row).collect::<Vec<_>>());
    let flags = flag_candidate_columns(&sample, spec)?;
    let (rows, inference) = try_inference(view.with_candidate_columns(&flags), spec)?;
    // Without questions, every column that could be a key was a candidate.
    let sample = match evaluate_questions(view, &inference.0) {
        Some(questions) => {
            let row_count = view.len() / questions.count_used_ids() * MIN_VERIFIED_QUESTION_COUNT;
            view.copy_rows(&infer::sample_rows_by_key(
                &questions,
                row_count.max(MIN_VERIFIED_ROW_COUNT),
            )?)
        }
        None => sample,
    };
    let (_, screened) = try_inference(sample.with_candidate_columns(&flags), spec)?;
    let (_, complete) = try_inference(sample, spec)?;
    (screened == complete && complete.0.question == inference.0.question)
        .then_some((rows, inference))
}

/// Returns a key per row of `view`. `WorkingRows::questions` has one per category instead.
fn evaluate_questions(view: &TableView, spec: &Spec) -> Option<Keys> {
    view.clone().with_context(spec).evaluate_keys("question", &spec.question).ok()?
}

fn try_inference(view: TableView, spec: &Spec) -> Option<(WorkingRows, Inference)> {
    let (mut spec, mut notes) = (spec.clone(), Vec::new());
    let rows = roles::read_rows(view, &mut spec, &mut notes).ok()?;
    Some((rows, (spec, notes)))
}

/// Returns whether each column has a role in `sample`, or could have one in the other rows.
fn flag_candidate_columns(sample: &TableView, spec: &Spec) -> Option<Vec<bool>> {
    let (_, (spec, notes)) = try_inference(sample.clone(), spec)?;
    let has_questions = evaluate_questions(sample, &spec).is_some();
    let fixes = notes.iter().flat_map(|note| &note.evidence.suggested_fixes);
    let mut used_names = Vec::new();
    for spec in fixes.map(|fix| &fix.spec).chain([&spec]) {
        for value in spec.to_json_map().values() {
            let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
            let texts = items.iter().filter_map(Value::as_str);
            used_names.extend(texts.flat_map(|text| list_column_names(sample, text)));
        }
    }
    let flags = sample.get_table().get_columns().iter().map(|column| {
        used_names.contains(&column.get_name())
            || infer::could_have_role(sample, column, has_questions)
    });
    Some(flags.collect())
}
