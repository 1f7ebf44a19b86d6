//! Platt and beta maps, by unpenalized maximum likelihood. Forecasts of exactly 0 or 1 are excluded
//! from the fit: their log odds are infinite, and any finite substitute would distort the curve.
//!
//! For leave-one-out fits, rows are first aggregated into narrow slices of log odds. Two points with
//! a slice's mean and variance replace its rows, which changes the likelihood only in the third
//! order of the slice width. Each refit then costs O(slices), not O(rows).

use forecheck_numerics::stats::{logistic, logistic::RegressionPoint};
use forecheck_schema::{
    report::mapping::{Mapping, compute_beta_features, compute_clipped_logit},
    spec::Method,
};

use super::{AuditRow, Partition};
use crate::recalibration::sums::compute_total;

/// The maximum range of log odds, raw or recalibrated, within a slice.
const SLICE_WIDTH: f64 = 1.0 / 32.0;
const MAX_SLICE_COUNT: f64 = 4096.0;

pub fn fit_map(rows: &[AuditRow], method: Method) -> Option<Mapping> {
    let tied = rows
        .chunk_by(|a, b| a.forecast == b.forecast)
        .filter(|tied| has_finite_log_odds(&tied[0]))
        .map(|tied| {
            let [outcome, weight] =
                compute_total(tied.iter().map(|row| row.to_weighted_term(row.outcome)));
            RegressionPoint {
                features: [compute_clipped_logit(tied[0].forecast)],
                outcome: outcome / weight,
                weight,
            }
        });
    solve_map(&tied.collect::<Vec<_>>(), method, None)
}

pub fn fit_leave_one_out(
    rows: &[AuditRow],
    parts: &Partition,
    method: Method,
    on_fit: &mut dyn FnMut(Option<Mapping>),
) {
    let full_fit = fit_map(rows, method);
    let logits: Vec<f64> = rows.iter().map(|row| compute_clipped_logit(row.forecast)).collect();
    let width = SLICE_WIDTH / full_fit.as_ref().map_or(1.0, get_max_slope);
    let width = width.max((logits[logits.len() - 1] - logits[0]) / MAX_SLICE_COUNT);

    let mut slices: Vec<LogOddsSlice> = Vec::new();
    let mut members = vec![Vec::new(); parts.count];
    for (row_index, row) in rows.iter().enumerate().filter(|(_, row)| has_finite_log_odds(row)) {
        if slices.last().is_none_or(|slice| logits[row_index] > slice.start + width) {
            slices.push(LogOddsSlice { start: logits[row_index], ..LogOddsSlice::default() });
        }
        let last_index = slices.len() - 1;
        slices[last_index].add_row(row, logits[row_index], 1);
        members[parts.part_by_row[row_index] as usize].push((row_index as u32, last_index as u32));
    }
    for members in members {
        let mut remaining_slices = slices.clone();
        for (row_index, slice) in members {
            remaining_slices[slice as usize].add_row(
                &rows[row_index as usize],
                logits[row_index as usize],
                -1,
            );
        }
        let points: Vec<_> = remaining_slices.iter().flat_map(LogOddsSlice::iter_points).collect();
        on_fit(solve_map(&points, method, full_fit.as_ref()));
    }
}

fn has_finite_log_odds(row: &AuditRow) -> bool {
    0.0 < row.forecast && row.forecast < 1.0
}

fn get_max_slope(map: &Mapping) -> f64 {
    match *map {
        Mapping::Platt { slope, .. } => slope.abs().max(1.0),
        Mapping::Beta { a, b, .. } => a.max(b).max(1.0),
        Mapping::Isotonic { .. } => 1.0,
    }
}

/// Rows of nearly the same log odds.
#[derive(Debug, Clone, Copy, Default)]
struct LogOddsSlice {
    start: f64,
    /// For negatives and positives: row count, then Σw, Σwx and Σwx², with x measured from `start`.
    classes: [(i32, [f64; 3]); 2],
}

impl LogOddsSlice {
    fn add_row(&mut self, row: &AuditRow, log_odds: f64, sign: i32) {
        let offset = log_odds - self.start;
        for ((row_count, sums), share) in
            self.classes.iter_mut().zip([1.0 - row.outcome, row.outcome])
        {
            let weight = f64::from(sign) * share * row.weight;
            *row_count += sign * i32::from(share > 0.0);
            *sums =
                [sums[0] + weight, sums[1] + weight * offset, sums[2] + weight * offset * offset];
        }
    }

    fn iter_points(&self) -> impl Iterator<Item = RegressionPoint<1>> {
        let classes = self.classes.into_iter().zip([0.0, 1.0]);
        let nonempty_classes =
            classes.filter(|((row_count, sums), _)| *row_count > 0 && sums[0] > 0.0);
        nonempty_classes.flat_map(|((_, [weight, first_moment, second_moment]), outcome)| {
            let mean = first_moment / weight;
            let standard_deviation = (second_moment / weight - mean * mean).max(0.0).sqrt();
            [mean - standard_deviation, mean + standard_deviation].map(|offset| RegressionPoint {
                features: [self.start + offset],
                weight: weight / 2.0,
                outcome,
            })
        })
    }
}

/// Each point's single feature is its log odds. The solver starts from `initial_map`, if given.
fn solve_map(
    points: &[RegressionPoint<1>],
    method: Method,
    initial_map: Option<&Mapping>,
) -> Option<Mapping> {
    let start = match initial_map {
        Some(&Mapping::Platt { intercept, slope }) => [intercept, slope, 0.0],
        Some(&Mapping::Beta { a, b, c }) => [c, a, b],
        _ => [0.0, 1.0, 1.0],
    };
    if method == Method::Platt {
        let [intercept, slope] =
            fit_regression(points, [start[0], start[1]], |logit| [1.0, logit])?;
        return Some(Mapping::Platt { intercept, slope });
    }
    let compute_full_features = |logit| {
        let [rising, falling] = compute_beta_features(logit);
        [1.0, rising, falling]
    };
    let [c, a, b] = fit_regression(points, start, compute_full_features)?;
    if a >= 0.0 && b >= 0.0 {
        return Some(Mapping::Beta { a, b, c });
    }
    // A negative coefficient makes the map non-monotonic. As the method's authors do, drop it and refit.
    let retained_term = usize::from(a < 0.0);
    let [c, slope] = fit_regression(points, [0.0; 2], |logit| {
        [1.0, compute_beta_features(logit)[retained_term]]
    })?;
    let ([c], slope) =
        if slope < 0.0 { (fit_regression(points, [0.0], |_| [1.0])?, 0.0) } else { ([c], slope) };
    let [a, b] = if retained_term == 0 { [slope, 0.0] } else { [0.0, slope] };
    Some(Mapping::Beta { a, b, c })
}

fn fit_regression<const K: usize>(
    points: &[RegressionPoint<1>],
    start: [f64; K],
    features: impl Fn(f64) -> [f64; K],
) -> Option<[f64; K]> {
    let expand_features = |point: &RegressionPoint<1>| RegressionPoint {
        features: features(point.features[0]),
        weight: point.weight,
        outcome: point.outcome,
    };
    let points: Vec<_> = points.iter().map(expand_features).collect();
    logistic::fit_coefficients(&points, start)
        .or_else(|| logistic::fit_coefficients(&points, [0.0; K]))
}
