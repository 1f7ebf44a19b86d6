//! Applies `keep`: retains the first forecast, the last forecast or the likeliest side of each event.

use std::cmp::Reverse;

use forecheck_numerics::{
    batches::{collect_in_batches, for_each_batch},
    column::{DictionaryColumn, Keys, mix_hash},
    shared_sort::SharedSort,
};
use forecheck_schema::{Error, ErrorKind, Result, Spec, spec::Keep};
use forecheck_table::formula::make_natural_sort_key;

use super::{
    Forecasts,
    exclusions::ExclusionLog,
    rows::{WorkingRows, split_keys},
    used_columns::identify_rows,
};
use crate::infer::OutcomeCounts;

pub const NOT_PICKED_REASON: &str = "not the likeliest side of its event";

pub fn apply_keep_rule(
    rows: &mut WorkingRows,
    spec: &Spec,
    exclusion_log: &mut ExclusionLog,
) -> Result<()> {
    if spec.get_keep() == Keep::All {
        return Ok(());
    }
    let Some(questions) = rows.get_questions_or_clusters() else {
        let message =
            "To keep one forecast of each event, choose the question columns that name the event.";
        return Err(Error::for_key(ErrorKind::MissingSetting, "question", message));
    };
    let events = split_keys(questions, [rows.forecaster.as_ref()]);
    let (side, issued_at) = (rows.side.as_ref(), rows.time.as_ref().map(|time| &time.issued_at));
    let mark_endpoint = |direction| {
        mark_endpoint_rows(
            &events,
            side,
            issued_at,
            [&rows.forecasts[0], &rows.compute_outcome_values()],
            direction,
        )
    };
    let (kept, reason) = match spec.get_keep() {
        Keep::First => (mark_endpoint(-1.0), "not the first forecast of its event"),
        Keep::Last => (mark_endpoint(1.0), "not the last forecast of its event"),
        _ => (mark_likeliest_sides(rows, &events, spec)?, NOT_PICKED_REASON),
    };
    let kept: Vec<u32> = collect_in_batches(kept.len(), |row| kept[row].into());
    rows.filter_rows(
        exclusion_log,
        "keep",
        &DictionaryColumn::new(vec![Some(reason), None], kept),
        |reason| reason,
    )
}

impl Forecasts {
    /// Of a forecaster's scored rows, those that `keep: first` picks. `None` without questions.
    pub fn select_first_rows(&self, forecaster: usize) -> Option<Vec<u32>> {
        let rows = self.get_forecaster_rows(forecaster);
        let events = self.questions.as_ref()?.take_rows(&rows);
        let side = self.side.as_ref().map(|side| side.take_rows(&rows));
        let issued_at = self.time.as_ref().map(|time| time.issued_at.take_rows(&rows));
        let columns = [&self.forecasters[forecaster].forecast, &self.outcome]
            .map(|column| column.take_rows(&rows));
        let kept = mark_endpoint_rows(
            &events,
            side.as_ref(),
            issued_at.as_ref(),
            columns.each_ref(),
            -1.0,
        );
        Some(rows.into_iter().zip(kept).filter_map(|(row, kept)| kept.then_some(row)).collect())
    }
}

/// Returns whether each row has the highest `get_rank` in its group.
fn mark_group_maxima<T: PartialOrd + Copy>(
    groups: &Keys,
    get_rank: impl Fn(usize) -> T,
) -> Vec<bool> {
    let ids = groups.get_ids().as_slice();
    let mut maxima: Vec<Option<(T, usize)>> = vec![None; groups.get_id_count()];
    for_each_batch(ids.len(), &mut |rows| {
        for row in rows {
            let (rank, maximum) = (get_rank(row), &mut maxima[ids[row] as usize]);
            if maximum.is_none_or(|(max_rank, _)| rank > max_rank) {
                *maximum = Some((rank, row));
            }
        }
    });
    let mut is_maximum = vec![false; ids.len()];
    maxima.into_iter().flatten().for_each(|(_, row)| is_maximum[row] = true);
    is_maximum
}

fn replace_non_finite_with_min(value: f64) -> f64 {
    if value.is_finite() { value } else { f64::MIN }
}

/// The latest row of each side if `direction` is 1, and the earliest if it is −1.
fn mark_endpoint_rows(
    events: &Keys,
    side: Option<&Keys>,
    issued_at: Option<&DictionaryColumn<f64>>,
    [forecast, outcome]: [&DictionaryColumn<f64>; 2],
    direction: f64,
) -> Vec<bool> {
    let get_signed_time = |row| {
        replace_non_finite_with_min(
            issued_at.map_or(0.0, |issued_at| issued_at.get(row)) * direction,
        )
    };
    let kept = mark_group_maxima(&split_keys(events, [side]), |row| {
        (get_signed_time(row), row as f64 * direction)
    });
    if side.is_some() || !OutcomeCounts::new(events, outcome).is_balanced(events, forecast, outcome)
    {
        return kept;
    }
    // No column distinguishes the sides, so keep every row at the event's first or last time.
    let mut endpoint_times = vec![0.0; events.get_id_count()];
    (0..kept.len())
        .filter(|&row| kept[row])
        .for_each(|row| endpoint_times[events.get_ids()[row] as usize] = get_signed_time(row));
    (0..kept.len())
        .map(|row| get_signed_time(row) == endpoint_times[events.get_ids()[row] as usize])
        .collect()
}

/// Marks the likeliest side of each event at each time. Ties go to the first side by name.
pub fn mark_likeliest_sides(rows: &WorkingRows, events: &Keys, spec: &Spec) -> Result<Vec<bool>> {
    let (outcome, forecast) = (rows.compute_outcome_values(), &rows.forecasts[0]);
    let time = rows.time.as_ref().map(|time| Keys::from_numbers(&time.issued_at));
    let event_times = split_keys(events, [time.as_ref()]);
    let Some(side) = &rows.side else {
        if !OutcomeCounts::new(&event_times, &outcome).is_balanced(&event_times, forecast, &outcome)
        {
            let message = "The likeliest side can be kept only where each side of an event has a row. Choose the column that tells the sides apart.";
            return Err(Error::for_key(ErrorKind::MissingSetting, "side", message));
        }
        let identities = identify_rows(&rows.frame, spec);
        return Ok(mark_group_maxima(&event_times, |row| {
            (
                replace_non_finite_with_min(forecast.get(row)),
                mix_hash(identities[row], event_times.get_row_identity(row)),
            )
        }));
    };
    // If a side has several rows at one time, its nth row is compared with the other sides' nth rows.
    let series = split_keys(&event_times, [Some(side)]);
    let mut occurrence_counts = vec![0.0; series.get_id_count()];
    let next_occurrence = |&id: &u32| {
        occurrence_counts[id as usize] += 1.0;
        occurrence_counts[id as usize]
    };
    let occurrence_keys =
        Keys::from_numbers(&series.get_ids().iter().map(next_occurrence).collect());
    let names = rows.side_names.list_names(&rows.frame, side)?;
    let mut sorted_ids: Vec<usize> = (0..names.len()).collect();
    sorted_ids.sort_shared_by_key(|&id| Reverse(make_natural_sort_key(&names[id])));
    let mut ranks = vec![0; names.len()];
    sorted_ids.into_iter().enumerate().for_each(|(rank, id)| ranks[id] = rank);
    // In a winner-first file a side's name gives away its outcome, so ties go by a hash of the question.
    let is_winner_first = spec.get_categories().len() == 2;
    Ok(mark_group_maxima(&event_times.combine_with(&occurrence_keys), |row| {
        let parity = if is_winner_first { events.get_row_identity(row) as usize & 1 } else { 0 };
        (
            replace_non_finite_with_min(forecast.get(row)),
            ranks[side.get_ids()[row] as usize] ^ parity,
        )
    }))
}
