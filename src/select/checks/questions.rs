//! Checks the outcomes within each question, to detect multi-sided events and bad joins.

use forecheck_numerics::{column::Keys, shared_sort::SharedSort};
use forecheck_schema::{
    Spec,
    format::{format_count, format_integer, format_score},
    note::Note,
    spec::{Keep, NONE, Scale},
};
use forecheck_table::formula::quote_text;

use super::{add_question_evidence, find_first_rows, make_filter_spec, to_formula_term};
use crate::{
    infer::OutcomeCounts,
    select::{Forecasts, rows::split_keys},
};

/// Large questions of calibrated forecasts are also balanced, so this requires a side column or one winner
/// per event and time.
pub fn has_all_sides(forecasts: &Forecasts, questions: &Keys, counts: &OutcomeCounts) -> bool {
    let (outcome, forecast) = (&forecasts.outcome, &forecasts.forecasters[0].forecast);
    let has_one_winner = || {
        let time = forecasts.time.as_ref().map(|time| Keys::from_numbers(&time.issued_at));
        let event_time_counts = OutcomeCounts::new(
            &split_keys(questions, [time.as_ref(), forecasts.forecaster_keys.as_ref()]),
            outcome,
        );
        event_time_counts.count_groups(|group| group.doubled_outcome_sum == 2) * 5
            >= event_time_counts.count_groups(|_| true) * 4
    };
    counts.is_balanced(questions, forecast, outcome)
        && (forecasts.side.is_some() || has_one_winner())
}

pub fn make_both_sides_note(forecasts: &Forecasts) -> Note {
    let message = "Every side of each event is scored. The sides are resampled together, but their \
                   errors cancel, so forecasts that lean toward one side cannot show it here.";
    let picked_spec = Spec { keep: Some(Keep::Picked), ..Spec::default() };
    let mut note = Note::new_warning("both-sides", message);
    if forecasts.spec.get_keep() == Keep::All {
        note = note.with_suggested_fix("Score only the likeliest side", picked_spec);
    }
    let text = forecasts.spec.side.as_deref().filter(|text| *text != NONE);
    let Some((text, sides)) = text.zip(forecasts.side.as_ref()) else { return note };
    // Sides that recur from event to event, such as over and under, can be chosen by name.
    let is_recurring = sides
        .count_rows_per_id()
        .iter()
        .map(|&size| size as usize * 8 > sides.get_ids().len())
        .collect();
    let Ok(values) = forecasts.source.evaluate_formula("side", text) else { return note };
    let rows = find_first_rows(sides.get_ids(), is_recurring).into_iter();
    let mut labels: Vec<String> = rows.filter_map(|row| values.format_label(row)).collect();
    labels.sort_shared();
    labels.iter().fold(note, |note, label| {
        let condition = format!("{} == {}", to_formula_term(forecasts, text), quote_text(label));
        note.with_suggested_fix(
            format!("Score only {}", forecheck_schema::format::quote_and_truncate(label)),
            make_filter_spec(forecasts, &condition),
        )
    })
}

/// Warns if the outcome varies within a few questions and is constant in most others.
pub fn check_varying_outcomes(
    forecasts: &Forecasts,
    questions: &Keys,
    mut counts: OutcomeCounts,
) -> Option<Note> {
    if forecasts.spec.get_keep() == Keep::Picked || counts.count_mixed_groups() == 0 {
        return None;
    }
    let sides = split_keys(questions, [forecasts.side.as_ref()]);
    if forecasts.side.is_some() {
        counts = OutcomeCounts::new(&sides, &forecasts.outcome);
    }
    let (mixed_group_count, multi_row_group_count) =
        (counts.count_mixed_groups(), counts.count_groups(|group| group.row_count > 1));
    if mixed_group_count == 0
        || mixed_group_count * 3 > multi_row_group_count
        || mixed_group_count as f64 * 2.0 > counts.compute_expected_mixed_count()
    {
        return None;
    }
    let mut varies = vec![false; questions.get_id_count()];
    for (&question, &side) in questions.get_ids().iter().zip(sides.get_ids().iter()) {
        varies[question as usize] |= counts.groups[side as usize].is_mixed(counts.has_ties);
    }
    let rows = find_first_rows(questions.get_ids(), varies.clone());
    let question_count = questions.count_rows_per_id().iter().filter(|&&size| size > 0).count();
    let mut message = format!(
        "The outcome changes inside {} of {}, though it is constant in the rest. That is the mark \
         of a bad join, or of two events under one name.",
        format_integer(rows.len()),
        format_count(question_count, "question"),
    );
    let without = compute_brier_score(forecasts, |row| !varies[questions.get_ids()[row] as usize]);
    if forecasts.spec.scale != Some(Scale::Score) && !without.is_nan() {
        let (with, without) =
            (format_score(compute_brier_score(forecasts, |_| true)), format_score(without));
        let forecaster_suffix = match &forecasts.forecasters[..] {
            [first, _, ..] => {
                format!(" of {}", forecheck_schema::format::quote_and_truncate(&first.name))
            }
            _ => String::new(),
        };
        message += &format!(
            " The Brier score{forecaster_suffix} is {with} with them and {without} without."
        );
    }
    let lines = rows.iter().map(|&row| forecasts.source.get_line_number(row));
    let note = Note::new_warning("outcome-varies-in-cluster", message).with_lines(lines);
    Some(add_question_evidence(note, forecasts, &rows, "Leave those questions out"))
}

/// Returns the first forecaster's Brier score on the rows that satisfy `is_included`.
fn compute_brier_score(forecasts: &Forecasts, is_included: impl Fn(usize) -> bool) -> f64 {
    let compute_weighted_loss = |row: usize| {
        let error = forecasts.forecasters[0].forecast.get(row) - forecasts.outcome.get(row);
        let weight = forecasts.weight.as_ref().map_or(1.0, |weight| weight.get(row));
        (weight * error * error, weight)
    };
    let rows = forecasts
        .get_forecaster_rows(0)
        .into_iter()
        .map(|row| row as usize)
        .filter(|&row| is_included(row));
    let (losses, weights) = rows.map(compute_weighted_loss).unzip();
    // Sorted, so that floating-point rounding does not depend on row order.
    let [loss, total_weight] = [losses, weights].map(|mut terms: Vec<f64>| {
        terms.sort_shared_by(f64::total_cmp);
        terms.iter().sum::<f64>()
    });
    loss / total_weight
}
