//! The reliability table: mean forecast and observed rate in each bin.

use std::f64::consts::FRAC_2_PI;

use super::{
    Bootstrap, Interval, IntervalEstimate, Series,
    distributions::{compute_binomial_p_value, compute_normal_quantile},
    edges::BinRange,
    effective_size::BinnedMoments,
    ratio::Ratio,
    uncertainty::{StandardError, Uncertainty},
};
use crate::options::IntervalMethod;

/// Statistics of a non-empty bin.
#[derive(Debug, Clone)]
pub struct BinStatistics {
    pub unit_count: usize,
    pub weight: f64,
    pub effective_size: f64,
    pub mean_forecast: f64,
    pub observed: f64,
    /// `observed` minus `mean_forecast`.
    pub gap: IntervalEstimate,
    /// Expected absolute gap under perfect calibration.
    pub null_mean_gap: f64,
}

#[derive(Debug, Clone)]
pub struct Reliability {
    /// One entry per bin range, `None` if the bin is empty.
    pub bins: Vec<Option<BinStatistics>>,
    /// Intraclass correlation of outcomes within a unit.
    pub correlation: f64,
}

impl Reliability {
    #[inline(never)]
    pub fn new(series: &Series, bin_ranges: &[BinRange], bootstrap: &Bootstrap) -> Self {
        let binned_moments =
            BinnedMoments::new(series, bin_ranges.iter().map(|bin_range| bin_range.runs.clone()));
        let compute_bin = |(bin_index, bin_range): (usize, &BinRange)| {
            (!bin_range.runs.is_empty()).then(|| {
                BinStatistics::new(series, bin_range, &binned_moments, bin_index, bootstrap)
            })
        };
        Self {
            bins: bin_ranges.iter().enumerate().map(compute_bin).collect(),
            correlation: binned_moments.correlation,
        }
    }

    pub fn iter_non_empty_bins(&self) -> impl Iterator<Item = &BinStatistics> {
        self.bins.iter().flatten()
    }

    /// Expected calibration error: the mean absolute gap, weighted by the bins' rows.
    pub fn compute_ece(&self) -> f64 {
        self.compute_weighted_mean(|bin| bin.gap.value.abs())
    }

    pub fn compute_max_gap(&self) -> f64 {
        self.iter_non_empty_bins().map(|bin| bin.gap.value.abs()).fold(0.0, f64::max)
    }

    /// The ECE that a calibrated forecaster would score on this data.
    pub fn compute_null_mean_ece(&self) -> f64 {
        self.compute_weighted_mean(|bin| bin.null_mean_gap)
    }

    fn compute_weighted_mean(&self, get_value: impl Fn(&BinStatistics) -> f64) -> f64 {
        self.iter_non_empty_bins().map(|bin| bin.weight * get_value(bin)).sum::<f64>()
            / self.iter_non_empty_bins().map(|bin| bin.weight).sum::<f64>()
    }
}

impl BinStatistics {
    fn new(
        series: &Series,
        bin_range: &BinRange,
        binned_moments: &BinnedMoments,
        bin_index: usize,
        bootstrap: &Bootstrap,
    ) -> Self {
        let [weights, outcomes, forecasts] =
            series.sum_by_bucket(bin_range.runs.clone(), &bootstrap.resamples, |p, y| [1.0, y, p]);
        let residuals: Vec<f64> = outcomes.iter().zip(&forecasts).map(|(y, p)| y - p).collect();
        let add_row = |sums: [f64; 4], ((weight, y), p): ((&f64, &f64), &f64)| {
            [sums[0] + weight, sums[1] + y, sums[2] + p, sums[3] + weight * weight]
        };
        let [weight, outcome, forecast, squared_weight_sum] =
            weights.iter().zip(&outcomes).zip(&forecasts).fold([0.0; 4], add_row);
        let (observed, mean_forecast) = (outcome / weight, forecast / weight);
        let (bin_moments, gap) = (&binned_moments.bins[bin_index], observed - mean_forecast);
        let mut effective_size = binned_moments.compute_effective_size(bin_index);
        let mut period_inflation = 1.0;
        if bootstrap.resamples.has_periods() {
            let errors = bootstrap
                .resamples
                .list_period_errors(&Ratio::new(&residuals, &weights).residuals, &weights);
            let period_size = compute_equivalent_size(errors, [observed, mean_forecast]);
            effective_size = effective_size.min(period_size);
            if !bootstrap.resamples.has_too_few_periods(&weights) {
                let bucket_variance: f64 =
                    residuals.iter().map(|residual| residual * residual).sum();
                let variance =
                    bootstrap.resamples.compute_period_variance(&residuals).unwrap_or(0.0);
                period_inflation = (variance / bucket_variance).max(1.0).sqrt();
            }
        }
        let bootstrap_interval = match bootstrap.method {
            IntervalMethod::Percentile => {
                Ratio::new(&residuals, &weights).compute_interval(bootstrap)
            }
            IntervalMethod::Adjusted => None,
        };
        let compute_exact_interval = || {
            let rate = Interval::compute_clopper_pearson(observed, effective_size, bootstrap.level);
            // At a rate of 0 or 1, `rate` has zero width on one side, but the mean forecast is uncertain too.
            let (standard_error, degrees_of_freedom) =
                Ratio::new(&forecasts, &weights).compute_jackknife_se();
            let min_half_width = bootstrap
                .compute_t_interval(0.0, standard_error, degrees_of_freedom)
                .map_or(0.0, |interval| interval.high);
            let min_half_width = min_half_width.min(bin_range.upper - bin_range.lower);
            let (low, high) =
                (rate.low.min(observed - min_half_width), rate.high.max(observed + min_half_width));
            Interval { low: low - mean_forecast, high: high - mean_forecast }.clamp(
                -bin_range.upper.max(mean_forecast),
                1.0 - bin_range.lower.min(mean_forecast),
            )
        };
        // Units in a bucket share one sign flip, so their shares of the gap add up. Subtract that excess.
        let excess =
            (1.0 - (bin_moments.get_squared_unit_weights() / squared_weight_sum).sqrt()) * gap;
        let adjusted_residuals =
            residuals.iter().zip(&weights).map(|(residual, weight)| residual - excess * weight);
        let null_mean_gap = period_inflation * estimate_sign_flip_mean(adjusted_residuals) / weight;
        let gap = IntervalEstimate {
            value: gap,
            interval: bootstrap_interval.unwrap_or_else(compute_exact_interval),
        };
        Self {
            unit_count: bin_moments.unit_count,
            weight,
            effective_size,
            mean_forecast,
            observed,
            gap,
            null_mean_gap,
        }
    }

    /// Two-sided binomial p-value of the gap under perfect calibration, with `effective_size` trials.
    pub fn compute_p_value(&self) -> f64 {
        compute_binomial_p_value(
            self.observed * self.effective_size,
            self.effective_size,
            self.mean_forecast,
        )
    }
}

/// The number of independent trials that give the margin of `errors`, at the more variable of `rates`.
fn compute_equivalent_size(errors: Vec<StandardError>, rates: [f64; 2]) -> f64 {
    let standard_error =
        Uncertainty::from_errors(errors).compute_margins(0.95)[0] / compute_normal_quantile(0.975);
    let [first, second] = rates.map(|rate| rate * (1.0 - rate));
    if standard_error > 1e-12 {
        (first.max(second) / (standard_error * standard_error)).max(1.0)
    } else {
        f64::MAX
    }
}

/// The expected |Σ ± residual| when each unit's sign is flipped at random, by Edgeworth's expansion.
fn estimate_sign_flip_mean(residuals: impl Iterator<Item = f64>) -> f64 {
    let (sum_of_squares, sum_of_fourth_powers) = residuals
        .map(|residual| residual * residual)
        .fold((0.0, 0.0), |sums, square| (sums.0 + square, sums.1 + square * square));
    if sum_of_fourth_powers == 0.0 {
        0.0
    } else {
        (FRAC_2_PI * sum_of_squares).sqrt()
            * (1.0 + sum_of_fourth_powers / (12.0 * sum_of_squares * sum_of_squares))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        options::{Bins, ClosedEdge},
        stats::{
            edges::compute_bin_ranges,
            testing::{assert_near, make_independent_series},
        },
    };

    #[test]
    fn ece_weights_gaps_by_row_count() {
        let (series, bootstrap) =
            make_independent_series(&[(0.1, 0.0), (0.2, 0.0), (0.3, 1.0), (0.8, 1.0)]);
        let bin_ranges =
            compute_bin_ranges(&series, &Bins::EqualWidth(3), ClosedEdge::Left).unwrap();
        let reliability = Reliability::new(&series, &bin_ranges, &bootstrap);
        assert!(reliability.bins[1].is_none());
        assert_near(reliability.bins[0].as_ref().unwrap().gap.value, 1.0 / 3.0 - 0.2);
        assert_near(reliability.compute_ece(), (0.4 + 0.2) / 4.0);
    }
}
