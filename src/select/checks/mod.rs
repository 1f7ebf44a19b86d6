//! Data quality checks. Each produces a note with its evidence and suggested fixes.

mod duplicates;
mod odds;
mod questions;
mod settled;
mod spelling;
mod spike;
mod timing;

use forecheck_numerics::shared_sort::SharedSort;
use forecheck_schema::{Spec, note::Note, spec::NONE};
use forecheck_table::formula::{combine_conditions, quote_name, quote_text};

use super::{Forecasts, LABEL_SEPARATOR};
use crate::infer::OutcomeCounts;

/// Maximum number of questions that a suggested fix lists.
const MAX_LISTED_QUESTION_COUNT: usize = 200;

/// Adds the notes, and sets `has_all_sides`.
pub fn run_checks(forecasts: &mut Forecasts) {
    let mut notes = Vec::new();
    if let Some(keys) = &forecasts.questions {
        let counts = OutcomeCounts::new(keys, &forecasts.outcome);
        let is_categorical = forecasts.categories.is_some();
        forecasts.has_all_sides =
            is_categorical || questions::has_all_sides(forecasts, keys, &counts);
        if forecasts.has_all_sides && !is_categorical {
            notes.push(questions::make_both_sides_note(forecasts));
        }
        notes.extend(questions::check_varying_outcomes(forecasts, keys, counts));
    }
    notes.extend(duplicates::check_duplicates(forecasts));
    notes.extend(spelling::check_similar_names(forecasts));
    notes.extend(settled::check_settled_forecasts(forecasts));
    notes.extend(odds::check_incomplete_books(forecasts));
    notes.extend(timing::check_long_runs(forecasts));
    notes.extend(
        forecasts
            .forecasters
            .iter()
            .filter_map(|forecaster| spike::check_forecast_spike(forecasts, forecaster))
            .take(3),
    );
    forecasts.notes.extend(notes);
}

/// Returns a spec patch that adds `condition` to `where`.
fn make_filter_spec(forecasts: &Forecasts, condition: &str) -> Spec {
    Spec {
        r#where: Some(combine_conditions(forecasts.spec.r#where.as_deref(), condition, |name| {
            forecasts.source.get_table().get_column(name).is_some()
        })),
        ..Spec::default()
    }
}

/// Quotes a column name or parenthesizes a formula, for use inside a longer formula.
fn to_formula_term(forecasts: &Forecasts, text: &str) -> String {
    match forecasts.source.get_table().get_column(text) {
        Some(_) => quote_name(text),
        None => format!("({text})"),
    }
}

/// Adds the question labels of `rows` as examples, and a suggested fix that excludes those questions.
fn add_question_evidence(note: Note, forecasts: &Forecasts, rows: &[u32], fix_label: &str) -> Note {
    let mut labels: Vec<_> =
        rows.iter().map(|&row| forecasts.source.format_question_label(row)).collect();
    labels.sort_shared();
    let note = note.with_examples(labels.iter().cloned());
    if forecasts.spec.question.iter().all(|text| text == NONE) {
        return note;
    }
    let terms: Vec<_> =
        forecasts.spec.question.iter().map(|text| to_formula_term(forecasts, text)).collect();
    let name = match &terms[..] {
        [only] => only.clone(),
        _ => format!("concat({})", terms.join(&format!(", {}, ", quote_text(LABEL_SEPARATOR)))),
    };
    let list = labels.iter().map(|label| quote_text(label)).collect::<Vec<_>>().join(", ");
    if labels.len() > MAX_LISTED_QUESTION_COUNT || list.len() > 10_000 {
        return note;
    }
    let has_missing_values = terms.iter().any(|term| {
        let keys =
            forecasts.source.evaluate_formula("question", term).map(|values| values.to_keys());
        keys.is_ok_and(|keys| {
            keys.get_identities().contains(&forecheck_numerics::column::Keys::MISSING)
        })
    });
    // `concat` is missing wherever one part is, so it cannot name a key with a blank part.
    if has_missing_values && terms.len() > 1 {
        return note;
    }
    let missing_clause =
        if has_missing_values { format!("missing({name}) or ") } else { String::new() };
    note.with_suggested_fix(
        fix_label,
        make_filter_spec(forecasts, &format!("{missing_clause}{name} not in ({list})")),
    )
}

/// Returns the first row of each id for which `is_selected` is true, in row order.
fn find_first_rows(ids: &[u32], mut is_selected: Vec<bool>) -> Vec<u32> {
    (0..)
        .zip(ids)
        .filter(|(_, id)| std::mem::take(&mut is_selected[**id as usize]))
        .map(|entry| entry.0)
        .collect()
}
