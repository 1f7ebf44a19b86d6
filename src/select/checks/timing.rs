//! Detects outcome leakage into the reference.

use forecheck_numerics::shared_sort::SharedSort;
use forecheck_schema::{
    Spec,
    format::{format_count, format_integer},
    note::Note,
};

use crate::select::Forecasts;

/// Warns if there is one outcome per time and its runs are far longer than expected by chance, which
/// suggests overlapping forecast horizons.
pub fn check_long_runs(forecasts: &Forecasts) -> Option<Note> {
    let time = forecasts.time.as_ref().filter(|time| time.known_at.is_none())?;
    forecasts.spec.reference.as_ref().filter(|reference| *reference == "expanding")?;
    let mut outcomes = vec![None; time.issued_at.get_values().len()];
    for (&code, outcome) in time.issued_at.get_codes().iter().zip(forecasts.outcome.iter()) {
        (*outcomes[code as usize].get_or_insert(outcome) == outcome).then_some(())?;
    }
    let steps = time.issued_at.get_values().iter().zip(outcomes).filter(|entry| !entry.0.is_nan());
    let mut steps: Vec<(f64, f64)> =
        steps.filter_map(|(&time, outcome)| Some((time, outcome?))).collect();
    steps.sort_shared_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
    steps.dedup();
    let rate = steps.iter().map(|step| step.1).sum::<f64>() / steps.len() as f64;
    let expected_change_count = 2.0 * rate * (1.0 - rate) * steps.len() as f64;
    let change_count = steps.windows(2).filter(|pair| pair[0].1 != pair[1].1).count();
    if steps.is_empty()
        || expected_change_count < 12.0
        || change_count as f64 > expected_change_count * 0.35
    {
        return None;
    }
    let message = format!(
        "The outcome comes in long runs: it changes {} where chance would give about {}. If each \
         forecast looks some way ahead, give that horizon as the lag. Without it, the reference \
         uses outcomes that nobody knew yet.",
        format_count(change_count, "time"),
        format_integer(expected_change_count.round() as usize),
    );
    let mut gaps: Vec<f64> = steps.windows(2).map(|pair| pair[1].0 - pair[0].0).collect();
    gaps.sort_shared_by(f64::total_cmp);
    let lags = match gaps[gaps.len() / 2] {
        gap if !time.is_calendar => [1.0, 2.0, 4.0].map(|steps| (steps * gap).to_string()),
        ..1.0 => ["6 hours", "1 day", "2 days"].map(String::from),
        ..25.0 => ["7 days", "30 days", "90 days"].map(String::from),
        _ => ["6 months", "12 months", "24 months"].map(String::from),
    };
    Some(lags.into_iter().fold(Note::new_warning("long-runs", message), |note, lag| {
        note.with_suggested_fix(
            format!("Known after {lag}"),
            Spec { lag: Some(lag), ..Spec::default() },
        )
    }))
}
