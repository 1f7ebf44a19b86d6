//! One cluster's forecasts in time order, with their outcomes.

use forecheck_numerics::shared_sort::SharedSort;
use forecheck_schema::{
    error::Result,
    report::{TimeAxisKind, Trace, TracePoint, TraceSeries},
};
use forecheck_table::formula::make_natural_sort_key;

use super::{make_not_found_error, require_questions};
use crate::select::Forecasts;

/// A longer series is downsampled to evenly spaced points plus its last point.
const MAX_POINT_COUNT: usize = 2000;

/// Returns the trace of `cluster` and its scored rows.
pub fn build_trace(forecasts: &Forecasts, cluster: u32) -> Result<(Trace, Vec<u32>)> {
    let ids = require_questions(forecasts)?.get_ids().iter().zip(0..);
    let mut rows: Vec<u32> = ids.filter(|(id, _)| **id == cluster).map(|(_, row)| row).collect();
    let name = forecasts
        .source
        .format_question_label(*rows.first().ok_or_else(|| make_not_found_error("cluster"))?);
    rows.sort_shared_by(|&a, &b| {
        get_forecast_time(forecasts, a).total_cmp(&get_forecast_time(forecasts, b))
    });

    let sides = group_by_side(forecasts, &rows)?;
    let mut series = Vec::new();
    for (forecaster_index, forecaster) in forecasts.forecasters.iter().enumerate() {
        let has_row = |row: &u32| {
            forecaster.rows.as_ref().is_none_or(|own_rows| own_rows.binary_search(row).is_ok())
        };
        for (side, rows) in &sides {
            let label = forecasts.get_label(&forecaster.name);
            let name = match (sides.len(), forecasts.forecasters.len()) {
                (1, _) => label,
                (_, 1) => forecasts.get_label(side),
                _ => format!("{label}: {}", forecasts.get_label(side)),
            };
            let own_rows: Vec<u32> = rows.iter().copied().filter(has_row).collect();
            series.extend((!own_rows.is_empty()).then_some((name, forecaster_index, own_rows)));
        }
    }
    let axis_kind = choose_axis_kind(forecasts, series.iter().map(|(.., rows)| rows.as_slice()));
    let build_series = |(name, forecaster, rows): (String, usize, Vec<u32>)| TraceSeries {
        name,
        forecaster,
        rows: rows.len(),
        steps: build_points(forecasts, forecaster, &rows, axis_kind),
    };
    Ok((Trace { name, axis_kind, lines: series.into_iter().map(build_series).collect() }, rows))
}

/// Returns infinity for a missing time, so that the row sorts last.
fn get_forecast_time(forecasts: &Forecasts, row: u32) -> f64 {
    forecasts
        .time
        .as_ref()
        .map_or(f64::INFINITY, |time| time.issued_at.get(row as usize).min(f64::INFINITY))
}

fn choose_axis_kind<'a>(
    forecasts: &Forecasts,
    mut series: impl Iterator<Item = &'a [u32]>,
) -> TimeAxisKind {
    let has_distinct_times = |rows: &[u32]| {
        let times = rows.iter().map(|&row| get_forecast_time(forecasts, row));
        times.clone().all(f64::is_finite) && times.is_sorted_by(|a, b| a < b)
    };
    match &forecasts.time {
        Some(time) if series.all(has_distinct_times) => {
            if time.is_calendar {
                TimeAxisKind::Dates
            } else {
                TimeAxisKind::Numbers
            }
        }
        _ => TimeAxisKind::Count,
    }
}

fn build_points(
    forecasts: &Forecasts,
    forecaster: usize,
    rows: &[u32],
    axis_kind: TimeAxisKind,
) -> Vec<TracePoint> {
    let stride = rows.len().div_ceil(MAX_POINT_COUNT);
    let sampled =
        rows.iter().enumerate().filter(|(index, _)| index % stride == 0 || index + 1 == rows.len());
    let build_point = |(index, &row): (usize, &u32)| TracePoint {
        at: if axis_kind == TimeAxisKind::Count {
            index as f64 + 1.0
        } else {
            get_forecast_time(forecasts, row)
        },
        forecast: forecasts.forecasters[forecaster].forecast.get(row as usize),
        outcome: forecasts.outcome.get(row as usize),
        line: forecasts.source.get_line_number(row),
    };
    sampled.map(build_point).collect()
}

fn group_by_side(forecasts: &Forecasts, rows: &[u32]) -> Result<Vec<(String, Vec<u32>)>> {
    let Some(side) = &forecasts.side else { return Ok(vec![(String::new(), rows.to_vec())]) };
    let names = forecasts.list_side_names()?;
    let get_name = |&row: &u32| &names[side.get_ids()[row as usize] as usize];
    let mut rows = rows.to_vec();
    rows.sort_shared_by_key(|row| make_natural_sort_key(get_name(row)));
    Ok(rows
        .chunk_by(|a, b| get_name(a) == get_name(b))
        .map(|rows| (get_name(&rows[0]).clone(), rows.to_vec()))
        .collect())
}
