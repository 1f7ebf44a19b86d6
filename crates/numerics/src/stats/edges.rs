//! Edges of the reliability bins, and the range of sorted runs in each bin.

use std::ops::Range;

use super::Series;
use crate::{
    options::{Bins, ClosedEdge},
    shared_sort::SharedSort,
};

/// A forecast within this distance of an edge is on it, so 0.7999999999999999 is binned with 0.8.
pub const EDGE_TOLERANCE: f64 = 1e-12;

#[derive(Debug, Clone, PartialEq)]
pub struct BinRange {
    pub lower: f64,
    pub upper: f64,
    pub runs: Range<usize>,
}

/// Returns `None` if the bin count would exceed `Bins::MAX_COUNT`, which only `Bins::Values` can cause.
pub fn compute_bin_ranges(
    series: &Series,
    bins: &Bins,
    closed: ClosedEdge,
) -> Option<Vec<BinRange>> {
    match bins {
        Bins::EqualWidth(count) => {
            let edges: Vec<f64> = (0..=*count).map(|edge| edge as f64 / *count as f64).collect();
            Some(split_at_edges(series, &edges, closed))
        }
        Bins::Edges(edges) => Some(split_at_edges(series, edges, closed)),
        Bins::Quantile(count) => Some(split_at_quantiles(series, *count)),
        Bins::Values => split_by_value(series),
    }
}

/// The outermost bins include both 0 and 1, whichever side is closed.
fn split_at_edges(series: &Series, edges: &[f64], closed: ClosedEdge) -> Vec<BinRange> {
    let find_boundary_run = |index: usize| match (index, closed) {
        (0, _) => 0,
        _ if index == edges.len() - 1 => series.runs.len(),
        (_, ClosedEdge::Left) => {
            series.runs.partition_point(|run| run.forecast < edges[index] - EDGE_TOLERANCE)
        }
        (_, ClosedEdge::Right) => count_runs_at_or_below(series, edges[index]),
    };
    let make_range = |index: usize| BinRange {
        lower: edges[index - 1],
        upper: edges[index],
        runs: find_boundary_run(index - 1)..find_boundary_run(index),
    };
    (1..edges.len()).map(make_range).collect()
}

/// Each cut moves to the nearer end of the tie that it would split, so there may be fewer bins.
fn split_at_quantiles(series: &Series, count: usize) -> Vec<BinRange> {
    let find_cut = |step: usize| {
        let row = (series.get_row_count() as u64 * step as u64 / count as u64) as usize;
        let forecast =
            series.runs[series.runs.partition_point(|run| run.get_end_row() <= row)].forecast;
        let tie = series.runs.partition_point(|run| run.forecast < forecast - EDGE_TOLERANCE)
            ..count_runs_at_or_below(series, forecast);
        let rows = series.get_row_range(tie.clone());
        if row - rows.start <= rows.end - row { tie.start } else { tie.end }
    };
    let mut cuts: Vec<usize> = (0..count).map(find_cut).chain([series.runs.len()]).collect();
    cuts.sort_shared();
    cuts.dedup();
    cuts.array_windows().map(|&[start, end]| make_range_from_runs(series, start..end)).collect()
}

fn split_by_value(series: &Series) -> Option<Vec<BinRange>> {
    let (mut bin_ranges, mut start) = (Vec::new(), 0);
    while let Some(run) = series.runs.get(start) {
        if bin_ranges.len() == Bins::MAX_COUNT {
            return None;
        }
        let end = count_runs_at_or_below(series, run.forecast);
        bin_ranges.push(make_range_from_runs(series, start..end));
        start = end;
    }
    Some(bin_ranges)
}

fn count_runs_at_or_below(series: &Series, forecast: f64) -> usize {
    series.runs.partition_point(|run| run.forecast <= forecast + EDGE_TOLERANCE)
}

/// A bin from its own lowest forecast to its highest, both included.
fn make_range_from_runs(series: &Series, runs: Range<usize>) -> BinRange {
    BinRange {
        lower: series.runs[runs.start].forecast,
        upper: series.runs[runs.end - 1].forecast,
        runs,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::testing::make_independent_series;

    fn count_rows_per_bin(forecasts: &[f64], bins: &str, closed: ClosedEdge) -> Vec<usize> {
        let rows: Vec<_> = forecasts
            .iter()
            .enumerate()
            .map(|(index, &forecast)| (forecast, (index % 2) as f64))
            .collect();
        let (series, _) = make_independent_series(&rows);
        let bin_ranges = compute_bin_ranges(&series, &bins.parse().unwrap(), closed).unwrap();
        bin_ranges
            .into_iter()
            .map(|make_range| series.get_row_range(make_range.runs).len())
            .collect()
    }

    #[test]
    fn forecast_on_edge_is_assigned_to_closed_side() {
        let forecasts = [0.0, 0.2, 0.7999999999999999, 0.8, 1.0];
        assert_eq!(count_rows_per_bin(&forecasts, "5", ClosedEdge::Left), [1, 1, 0, 0, 3]);
        assert_eq!(count_rows_per_bin(&forecasts, "5", ClosedEdge::Right), [2, 0, 0, 2, 1]);
        assert_eq!(count_rows_per_bin(&forecasts, "values", ClosedEdge::Left), [1, 1, 2, 1]);
    }

    #[test]
    fn quantile_bins_do_not_split_ties() {
        assert_eq!(
            count_rows_per_bin(&[0.1, 0.2, 0.3, 0.4, 0.5, 0.6], "quantile:3", ClosedEdge::Left),
            [2, 2, 2]
        );
        assert_eq!(
            count_rows_per_bin(
                &[0.1, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.9],
                "quantile:4",
                ClosedEdge::Left
            ),
            [1, 6, 1]
        );
    }
}
