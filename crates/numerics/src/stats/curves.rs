//! Curves over the sorted forecasts, each downsampled to a few hundred points.

use super::{Bootstrap, Series, isotonic::IsotonicFit, null_simulation::NullSimulator};

const POINT_COUNT: usize = 300;
const BAND_POINT_COUNT: usize = 100;
const BAND_SIMULATION_COUNT: usize = 384;

/// The CORP reliability curve: each pool's lowest and highest forecast, with its observed rate.
pub fn compute_corp_curve(series: &Series) -> Vec<[f64; 2]> {
    let pools = IsotonicFit::from_series(series).0;
    let ends = downsample_evenly(&pools, POINT_COUNT / 2).flat_map(|pool| {
        [pool.min_forecast, pool.max_forecast].map(|end| [end, pool.compute_rate()])
    });
    let mut points: Vec<_> = ends.collect();
    points.dedup();
    points
}

/// At each forecast, the lowest and highest that a calibrated forecaster's CORP curve would
/// usually reach: the pointwise consistency band of Dimitriadis, Gneiting and Jordan (2021).
pub fn compute_corp_band(simulator: &NullSimulator, bootstrap: &Bootstrap) -> Vec<[f64; 3]> {
    let fits: Vec<IsotonicFit> = simulator
        .simulate_outcomes(BAND_SIMULATION_COUNT)
        .map(|sums| simulator.fit_isotonic(&sums))
        .collect();
    let compute_band_point = |forecast: f64| match bootstrap
        .compute_percentile_interval(fits.iter().map(|fit| fit.evaluate_at(forecast)))
    {
        Some(interval) => [forecast, interval.low.min(forecast), interval.high.max(forecast)],
        None => [forecast, forecast.min(forecast.round()), forecast.max(forecast.round())],
    };
    downsample_evenly(&simulator.cells, BAND_POINT_COUNT)
        .map(|cell| compute_band_point(cell.mean_forecast))
        .collect()
}

/// Returns `[false positive rate, true positive rate, threshold]` by descending threshold, counting
/// forecasts at or above it. Tied outcomes are excluded. Empty unless both classes occur.
pub fn compute_roc_curve(series: &Series) -> Vec<[f64; 3]> {
    let mut class_totals = [0.0; 2];
    let split_weight_by_class =
        |outcome: f64, weight: f64| [0.0, 1.0].map(|class| f64::from(outcome == class) * weight);
    for (run, rows) in series.iter_runs(series.get_run_range()) {
        let run_weights = split_weight_by_class(run.get_outcome(), series.sum_weights(rows));
        class_totals = [class_totals[0] + run_weights[0], class_totals[1] + run_weights[1]];
    }
    if class_totals.contains(&0.0) {
        return Vec::new();
    }
    let (mut points, mut below, mut previous) = (Vec::<[f64; 3]>::new(), [0.0; 2], None);
    let mut pending = None;
    for (run, rows) in series.iter_runs(series.get_run_range()) {
        if previous.replace(run.forecast) != Some(run.forecast) {
            let point =
                [1.0 - below[0] / class_totals[0], 1.0 - below[1] / class_totals[1], run.forecast];
            let is_far = points.last().is_none_or(|last| {
                (last[0] - point[0]) + (last[1] - point[1]) >= 2.0 / POINT_COUNT as f64
            });
            pending = (!is_far).then_some(point);
            points.extend(is_far.then_some(point));
        }
        let run_weights = split_weight_by_class(run.get_outcome(), series.sum_weights(rows));
        below = [below[0] + run_weights[0], below[1] + run_weights[1]];
    }
    points.into_iter().chain(pending).rev().collect()
}

/// The Murphy diagram (Ehm et al., 2016): the mean loss of acting when the forecast is above a
/// threshold θ. A false positive costs 2θ and a false negative 2(1 − θ). Its area is the Brier score.
pub fn compute_murphy_curve(series: &Series) -> Vec<[f64; 2]> {
    let iter_runs = || {
        series.iter_runs(series.get_run_range()).map(|(run, rows)| (run, series.sum_weights(rows)))
    };
    let total_weight = series.sum_weights(0..series.get_row_count());
    let mut false_positive_weight: f64 =
        iter_runs().map(|(run, weight)| weight * (1.0 - run.get_outcome())).sum();
    let (mut false_negative_weight, mut runs) = (0.0, iter_runs().peekable());
    let compute_point = |step: usize| {
        // Thresholds are denser near 0 and 1, where forecasts of rare events lie.
        let fraction = step as f64 / POINT_COUNT as f64;
        let threshold = fraction * fraction * (3.0 - 2.0 * fraction);
        while let Some((run, weight)) = runs.next_if(|(run, _)| run.forecast <= threshold) {
            false_negative_weight += weight * run.get_outcome();
            false_positive_weight -= weight * (1.0 - run.get_outcome());
        }
        let loss = 2.0
            * (threshold * false_positive_weight.max(0.0)
                + (1.0 - threshold) * false_negative_weight)
            / total_weight;
        [threshold, if step == 0 { 0.0 } else { loss }]
    };
    (0..=POINT_COUNT).map(compute_point).collect()
}

/// Returns at most about `max_count` evenly spaced `items`, including the first and the last.
pub fn downsample_evenly<T>(items: &[T], max_count: usize) -> impl Iterator<Item = &T> {
    let stride = items.len().div_ceil(max_count).max(1);
    let is_kept = move |(index, _): &(usize, &T)| index % stride == 0 || index + 1 == items.len();
    items.iter().enumerate().filter(is_kept).map(|(_, item)| item)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::stats::{
        auroc,
        testing::{generate_sample, make_independent_series, to_test_rows},
    };

    fn integrate_trapezoid(points: &[[f64; 2]]) -> f64 {
        points.array_windows().map(|&[[x0, y0], [x1, y1]]| (x1 - x0) * y0.midpoint(y1)).sum()
    }

    #[test]
    fn band_of_constant_forecast_matches_binomial_interval() {
        // scipy.stats.binom.interval(0.95, 400, 0.2) is 65 to 96.
        let (series, bootstrap) = make_independent_series(&[(0.2, 0.0); 400]);
        let [[_, low, high]] =
            compute_corp_band(&NullSimulator::new(&series, 0.0, 1), &bootstrap)[..]
        else {
            panic!()
        };
        assert!(
            (low * 400.0 - 65.0).abs() < 4.0 && (high * 400.0 - 96.0).abs() < 4.0,
            "{low} to {high}"
        );
    }

    proptest! {
        #[test]
        fn curve_areas_equal_auroc_and_brier_score(sample in generate_sample()) {
            let rows = to_test_rows(&sample);
            let errors = rows.iter().map(|row| {
                // A tie is half a positive and half a negative, whose mean squared error is 0.25 higher.
                let residual = row.forecast - row.outcome;
                row.weight * (residual * residual + row.outcome * (1.0 - row.outcome))
            });
            let brier = errors.sum::<f64>() / rows.iter().map(|row| row.weight).sum::<f64>();
            let series = Series::new(sample);
            prop_assert!((integrate_trapezoid(&compute_murphy_curve(&series)) - brier).abs() < 0.006);
            let corners: Vec<_> = [[0.0; 2]].into_iter().chain(compute_roc_curve(&series).iter().map(|point| [point[0], point[1]])).collect();
            prop_assert!((integrate_trapezoid(&corners) - auroc::compute_auroc(&series).unwrap_or(0.0)).abs() < 0.005);
        }
    }
}
