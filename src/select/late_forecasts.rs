//! Excludes forecasts that were made after their outcome was known.

use forecheck_schema::{
    Result, Spec,
    format::{format_count, format_integer, quote_and_truncate},
    note::Note,
    spec::NONE,
};
use forecheck_table::formula::combine_columns;

use super::{exclusions::ExclusionLog, rows::WorkingRows};
use crate::infer::count_rows_where;

/// An inferred `known_at` that precedes over this fraction of the forecasts is probably a start time.
const MAX_LATE_FRACTION: f64 = 0.05;

pub fn exclude_late_rows(
    rows: &mut WorkingRows,
    is_known_at_inferred: bool,
    spec: &Spec,
    exclusion_log: &mut ExclusionLog,
    notes: &mut Vec<Note>,
) -> Result<()> {
    let text = spec.known_at.as_deref().filter(|text| *text != NONE);
    let (Some(time), Some(text)) = (&rows.time, text) else { return Ok(()) };
    let Some(known_at) = &time.known_at else { return Ok(()) };
    // A date without a time of day may be in another time zone than its counterpart.
    let has_only_days =
        |times: &[f64]| times.iter().all(|time| time.is_nan() || time.fract() == 0.0);
    let has_grace_day = time.is_calendar
        && (has_only_days(known_at.get_values()) || has_only_days(time.issued_at.get_values()));
    let is_late = combine_columns(&time.issued_at, known_at, |issued_at, known_at| {
        if has_grace_day {
            issued_at.floor() > known_at.floor() + 1.0
        } else {
            issued_at > known_at
        }
    });
    let late_count = count_rows_where(&is_late, |&is_late| is_late);
    if !is_known_at_inferred || late_count as f64 <= MAX_LATE_FRACTION * rows.len() as f64 {
        return rows.filter_rows(exclusion_log, "known_at", &is_late, |is_late| {
            is_late.then_some("forecast was made after the outcome was known")
        });
    }
    let message = format!(
        "{} of {} are dated after {}. They are scored, because with so many that date is probably when the event began. If it is when the outcome was known, they flatter the scores.",
        format_integer(late_count),
        format_count(rows.len(), "forecast"),
        quote_and_truncate(text)
    );
    let lines = (0..)
        .zip(is_late.iter())
        .filter(|entry| entry.1)
        .map(|entry| rows.frame.get_line_number(entry.0));
    let fix = Spec { known_at: Some(text.to_owned()), ..Spec::default() };
    notes.push(
        Note::new_warning("forecast-after-outcome", message)
            .with_lines(lines)
            .with_suggested_fix("Leave them out", fix),
    );
    Ok(())
}
