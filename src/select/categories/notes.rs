//! The note on sets of probabilities that cannot be scored as whole forecasts.

use forecheck_numerics::shared_sort::SharedSort;
use forecheck_schema::{
    format::{format_count, format_integer, format_list},
    note::Note,
};

use super::{ForecastSets, sets::SetDefect};
use crate::select::Forecasts;

/// The note is a warning if more than this fraction of any forecaster's sets are excluded.
const MAX_DETAIL_FRACTION: f64 = 0.02;

pub fn make_incomplete_sets_note(forecasts: &Forecasts, sets: &[ForecastSets]) -> Option<Note> {
    let iter_incomplete = || sets.iter().flat_map(|sets| &sets.incomplete);
    let excluded_count = Some(iter_incomplete().count()).filter(|&count| count > 0)?;
    let descriptions = [
        (SetDefect::Sum, "with chances that add up to under 90% or over 110%"),
        (SetDefect::WinnerCount, "without exactly one outcome that happened"),
    ];
    let causes = descriptions.into_iter().filter_map(|(defect, description)| {
        let count = iter_incomplete().filter(|entry| entry.1 == defect).count();
        (count > 0).then(|| format!("{} {description}", format_integer(count)))
    });
    let count_sets = |sets: &ForecastSets| sets.count_complete_sets() + sets.incomplete.len();
    let message = format!(
        "The scores of whole forecasts leave out {} of {}: {}. Their rows still count in the pooled yes/no figures.",
        format_integer(excluded_count),
        format_count(sets.iter().map(count_sets).sum(), "forecast"),
        format_list(&causes.collect::<Vec<_>>(), "and")
    );
    let is_warning = sets
        .iter()
        .any(|sets| sets.incomplete.len() as f64 > MAX_DETAIL_FRACTION * count_sets(sets) as f64);
    let make_note = if is_warning { Note::new_warning } else { Note::new_detail };
    let mut lines: Vec<u32> =
        iter_incomplete().map(|&(row, _)| forecasts.source.get_line_number(row)).collect();
    lines.sort_shared();
    lines.dedup();
    Some(make_note("incomplete-forecasts", message).with_lines(lines))
}
