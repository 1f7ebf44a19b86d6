//! Detects a spike of forecasts at one value, as when a model falls back on a default.

use forecheck_numerics::{
    column::histogram::{count_by_step, round_to_step},
    shared_sort::SharedSort,
};
use forecheck_schema::{
    format::{format_count, format_percent, quote_and_truncate},
    note::Note,
    spec::Scale,
};

use super::{make_filter_spec, to_formula_term};
use crate::select::{Forecaster, Forecasts};

const BUCKET_COUNT: usize = 1000;
const MIN_SPIKE_ROW_COUNT: usize = 20;
/// In a larger field, one person's habit does not bear on the finding.
const MAX_WARNED_FORECASTER_COUNT: usize = 50;

/// Warns if one value has five times the rows of any other 0.1% bucket. Forecasts that a person rounded to
/// tenths have no such peak, and a spike at either end of the range is certainty or clipping.
#[inline(never)]
pub fn check_forecast_spike(forecasts: &Forecasts, forecaster: &Forecaster) -> Option<Note> {
    if forecasts.spec.scale == Some(Scale::Score) {
        return None;
    }
    let to_bucket = |value: f64| round_to_step(value, BUCKET_COUNT);
    let bucket_counts = match &forecaster.rows {
        Some(rows) => {
            let (mut counts, mut max_count) = (vec![0; BUCKET_COUNT + 1], 0);
            for &row in rows {
                let count = &mut counts[to_bucket(forecaster.forecast.get(row as usize))];
                *count += 1;
                max_count = max_count.max(*count);
            }
            // Most forecasters of a large field stop here, before any pass over the buckets.
            (max_count >= MIN_SPIKE_ROW_COUNT).then_some(counts)?
        }
        None => count_by_step(&forecaster.forecast, BUCKET_COUNT),
    };
    let row_count: usize = bucket_counts.iter().sum();
    let non_empty_buckets: Vec<usize> =
        (0..=BUCKET_COUNT).filter(|&bucket| bucket_counts[bucket] > 0).collect();
    let mut interior_buckets =
        non_empty_buckets.get(1..non_empty_buckets.len().checked_sub(1)?)?.to_vec();
    interior_buckets.retain(|bucket| (20..=BUCKET_COUNT - 20).contains(bucket));
    interior_buckets.sort_shared_by_key(|&bucket| std::cmp::Reverse(bucket_counts[bucket]));
    let min_spike_count =
        (bucket_counts[*interior_buckets.get(15).and(interior_buckets.get(1))?] * 5)
            .max(row_count / 33)
            .max(MIN_SPIKE_ROW_COUNT);
    if bucket_counts[interior_buckets[0]] < min_spike_count {
        return None;
    }
    let all_rows = forecaster.rows.clone().unwrap_or_else(|| (0..row_count as u32).collect());
    let get_forecast = |row: &u32| forecaster.forecast.get(*row as usize);
    let mut bucket_rows: Vec<u32> = all_rows
        .into_iter()
        .filter(|row| to_bucket(get_forecast(row)) == interior_buckets[0])
        .collect();
    bucket_rows.sort_shared_by(|a, b| get_forecast(a).total_cmp(&get_forecast(b)));
    let spike_rows = bucket_rows
        .chunk_by(|a, b| get_forecast(a) == get_forecast(b))
        .find(|rows| rows.len() >= min_spike_count)?;
    let message = format!(
        "{} gives exactly {} in {} ({} of its forecasts), far more than any other value. That is \
         the mark of a model falling back on a default.",
        quote_and_truncate(&forecaster.name),
        format_percent(get_forecast(&spike_rows[0])),
        format_count(spike_rows.len(), "row"),
        format_percent(spike_rows.len() as f64 / row_count as f64),
    );
    let is_crowd = forecasts.forecasters.len() > MAX_WARNED_FORECASTER_COUNT;
    let make_note = if is_crowd { Note::new_detail } else { Note::new_warning };
    let note = make_note("forecast-spike", message);
    let note = note.with_lines(spike_rows.iter().map(|&row| forecasts.source.get_line_number(row)));
    Some(match build_exclusion_condition(forecasts, forecaster, spike_rows[0]) {
        Some(condition) => {
            note.with_suggested_fix("Leave those rows out", make_filter_spec(forecasts, &condition))
        }
        None => note,
    })
}

/// Builds a condition that is false only where this forecaster's cell equals its value in `row`.
fn build_exclusion_condition(
    forecasts: &Forecasts,
    forecaster: &Forecaster,
    row: u32,
) -> Option<String> {
    let spec = &forecasts.spec;
    let text = spec.forecast.iter().find(|text| {
        spec.forecast.len() == 1
            || forecaster.name == **text
            || forecaster.name.ends_with(&format!(": {text}"))
    });
    let text = text.filter(|_| forecasts.rows_scored == forecasts.outcome.len())?;
    let format_inequality = |text: &str, quote: fn(&str) -> String| {
        let label = forecasts.source.evaluate_formula("where", text).ok()?.format_label(row)?;
        Some(format!("{} != {}", to_formula_term(forecasts, text), quote(&label)))
    };
    let value_condition = format!(
        "missing({}) or {}",
        to_formula_term(forecasts, text),
        format_inequality(text, str::to_owned)?
    );
    match spec.forecaster.as_ref().filter(|_| forecasts.forecaster_keys.is_some()) {
        Some(names) => Some(format!(
            "{value_condition} or {}",
            format_inequality(names, forecheck_table::formula::quote_text)?
        )),
        None => Some(value_condition),
    }
}
