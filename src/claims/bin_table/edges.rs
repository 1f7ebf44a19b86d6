//! Finds a bin table's ranges, in one column or two, and the forecasts that each bin can contain.

use forecheck_numerics::{shared_sort::SharedSort, stats::Interval};
use forecheck_schema::spec::Closed;

use super::{
    BinRange, TextColumn, TextGrid,
    range::{MAX_BIN_EDGE_GAP, ParsedEdges, is_round_edge},
};

/// A row's range as printed, and the forecasts that it may hold once rounding is allowed for.
#[derive(Debug, Clone, Copy)]
pub struct BinExtent {
    pub range: BinRange,
    pub forecast_range: Interval,
}

pub struct RangeColumns {
    /// The indices of the one or two columns that contain the ranges.
    pub columns: std::ops::Range<usize>,
    /// In the order of the rows.
    pub extents: Vec<BinExtent>,
}

/// The first column or pair of columns whose ranges are probabilities and do not overlap.
pub fn find_range_columns(grid: &TextGrid) -> Option<RangeColumns> {
    let parse_single_column = |index: usize| {
        Some(RangeColumns {
            columns: index..index + 1,
            extents: build_extents(&parse_edges(&grid.columns[index])?)?,
        })
    };
    let parse_column_pair = |index: usize| {
        let [from, to] = [index - 1, index]
            .map(|index| grid.columns[index].parse_values(grid.decimal_separator));
        let pairs = from?.into_iter().zip(to?).map(|(from, to)| {
            (from?.value <= to?.value).then_some(ParsedEdges { from, to, closed: None })
        });
        let extents = build_extents(&pairs.collect::<Option<Vec<_>>>()?)?;
        // Any two columns of similar values form non-overlapping ranges, so adjacent edges must also be equal.
        let has_adjacent_bin = |a: &&BinExtent| extents.iter().any(|b| a.range.to == b.range.from);
        let wide_extents = extents.iter().filter(|extent| extent.range.from < extent.range.to);
        (wide_extents.filter(has_adjacent_bin).count() * 2 >= extents.len())
            .then_some(RangeColumns { columns: index - 1..index + 1, extents })
    };
    (0..grid.columns.len())
        .find_map(parse_single_column)
        .or_else(|| (1..grid.columns.len()).find_map(parse_column_pair))
}

/// Whether a column holds ranges of probability, though they may overlap.
pub fn is_range_column(column: &TextColumn) -> bool {
    let is_probability =
        |edges: &ParsedEdges| edges.iter_edges().all(|edge| edge.percent || !edges.is_percent());
    parse_edges(column).is_some_and(|spans| spans.iter().all(is_probability))
}

/// Every cell's edges, if most cells are ranges and the rest single values.
fn parse_edges(column: &TextColumn) -> Option<Vec<ParsedEdges>> {
    let edges: Vec<ParsedEdges> =
        column.texts.iter().map(|text| ParsedEdges::parse(text)).collect::<Option<_>>()?;
    (edges.iter().filter(|row_edges| row_edges.from != row_edges.to).count() * 2 > edges.len())
        .then_some(edges)
}

fn build_extents(edges: &[ParsedEdges]) -> Option<Vec<BinExtent>> {
    let is_percent = edges.iter().any(ParsedEdges::is_percent);
    let edges: Vec<ParsedEdges> =
        edges.iter().map(|row_edges| row_edges.with_scale(is_percent)).collect();
    let ranges: Vec<BinRange> =
        edges.iter().copied().map(ParsedEdges::to_range).collect::<Option<_>>()?;
    let are_exact = ranges.iter().all(BinRange::has_round_edges);
    let build_extent = |(range, edges): (&BinRange, &ParsedEdges)| {
        let step = edges.iter_edges().map(|edge| edge.step).fold(0.0, f64::max).min(0.01);
        let tolerance = if are_exact { 0.0 } else { step / 2.0 };
        let forecast_range = Interval { low: range.from - tolerance, high: range.to + tolerance };
        BinExtent { range: *range, forecast_range: forecast_range.clamp(0.0, 1.0) }
    };
    let mut extents: Vec<BinExtent> = ranges.iter().zip(&edges).map(build_extent).collect();
    let mut order: Vec<usize> = (0..ranges.len()).collect();
    order.sort_shared_by_key(|&row| (ranges[row].from.to_bits(), ranges[row].to.to_bits()));
    for &[lower_index, upper_index] in order.array_windows() {
        let [below, above] = extents.get_disjoint_mut([lower_index, upper_index]).ok()?;
        let gap = above.range.from - below.range.to;
        if gap < 0.0 || ranges[lower_index] == ranges[upper_index] {
            return None;
        } else if gap > 0.0 && gap < MAX_BIN_EDGE_GAP {
            close_edge_gap(below, above);
        }
    }
    Some(extents)
}

/// Closes the gap between bins such as `10–19%` and `20–29%`. A forecast in the gap may be in either bin.
fn close_edge_gap(below: &mut BinExtent, above: &mut BinExtent) {
    below.forecast_range.high = below.forecast_range.high.max(above.range.from);
    above.forecast_range.low = above.forecast_range.low.min(below.range.to);
    if is_round_edge(below.range.to) && !is_round_edge(above.range.from) {
        above.range.from = below.range.to;
        (below.range.closed, above.range.closed) = (Some(Closed::Right), Some(Closed::Right));
    } else {
        below.range.to = above.range.from;
    }
}

/// Without printed ranges, each bin is bounded only by the means of its neighbors.
/// `means` must be in ascending order.
pub fn infer_extents_from_means(means: &[Interval]) -> Vec<BinExtent> {
    let get_midpoint = |index: usize| (means[index].low + means[index].high) / 2.0;
    let get_edge = |index: usize| match index {
        0 => 0.0,
        _ if index == means.len() => 1.0,
        _ => ((get_midpoint(index - 1) + get_midpoint(index)) * 5e5).round() / 1e6,
    };
    let build_extent = |index: usize| BinExtent {
        range: BinRange { from: get_edge(index), to: get_edge(index + 1), closed: None },
        forecast_range: Interval {
            low: index.checked_sub(1).map_or(0.0, |before| means[before].low),
            high: means.get(index + 1).map_or(1.0, |after| after.high),
        },
    };
    (0..means.len()).map(build_extent).collect()
}
