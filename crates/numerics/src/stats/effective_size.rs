//! Effective sample size of each bin, for rows clustered in units.
//!
//! With m a unit's rows in the bin and ρ the correlation of outcomes inside a unit, the effective
//! size is Σm ÷ (1 + (Σm² ÷ Σm − 1)ρ) (Kish, 1965). Ten units of 100 rows each give 10 at ρ = 1.

use std::ops::Range;

use super::{
    Resamples, Run, Series,
    distributions::{compute_normal_quantile, compute_t_critical_value},
    ratio::Ratio,
    scores::ScoreSums,
};

/// The number of independent, equally weighted rows that would measure the Brier score and the
/// overall gap as precisely. Returns the smaller of the two. It allows for the periods of `resamples`, if given.
pub fn compute_effective_row_count(
    series: &Series,
    sums: &ScoreSums,
    resamples: Option<&Resamples>,
) -> f64 {
    let resamples = resamples.filter(|resamples| resamples.has_periods());
    let (weight, kish_row_count) =
        (series.sum_weights(0..series.get_row_count()), compute_kish_row_count(series));
    if series.sample.units.has_single_row_units() && resamples.is_none() {
        return kish_row_count;
    }
    let fourth_powers = series.fold_runs(0.0, |sum, run, rows| {
        let square = (run.forecast - run.get_outcome()) * (run.forecast - run.get_outcome());
        sum + series.sum_weights(rows) * square * square
    });
    let residuals: Vec<f64> = sums.outcome.iter().zip(&sums.forecast).map(|(y, p)| y - p).collect();
    let (gap, brier) = (sums.compute_mean(&residuals), sums.compute_mean(&sums.squared_error));
    let compute_equivalent_rows = |mean: &Ratio, mean_square: f64| {
        let period_errors = resamples.map_or_default(|resamples| {
            resamples.list_period_errors(&mean.residuals, &sums.weight)
        });
        let standard_error = period_errors
            .iter()
            .fold(mean.compute_standard_error(), |max, error| error.value.max(max));
        let variance = mean_square - mean.value * mean.value;
        (variance > 1e-12 && standard_error > 1e-12)
            .then(|| variance / (standard_error * standard_error))
    };
    let unit_count = sums.unit_count as f64;
    let candidates = [
        compute_equivalent_rows(&gap, brier.value),
        compute_equivalent_rows(&brier, fourth_powers / weight),
    ];
    let min_row_count = candidates.into_iter().flatten().reduce(f64::min);
    min_row_count
        .map_or(unit_count, |rows| rows * (unit_count - 1.0) / unit_count)
        .min(kish_row_count)
        .max(1.0)
}

/// Ratio of a score's variance with clustering to its variance with independent rows.
pub fn compute_design_effect(series: &Series, sums: &ScoreSums) -> f64 {
    compute_kish_row_count(series) / sums.effective_row_count
}

fn compute_kish_row_count(series: &Series) -> f64 {
    let weight = series.sum_weights(0..series.get_row_count());
    weight * weight / series.sum_squared_weights(0..series.get_row_count())
}

/// One bin's moments, over its rows and over its cells. A cell is one unit's rows in the bin.
#[derive(Debug, Clone, Copy, Default)]
pub struct BinMoments {
    pub unit_count: usize,
    rows: WeightedMoments,
    cells: WeightedMoments,
    weight: f64,
    outcome: f64,
    outcome_squared: f64,
}

/// Σw², Σw·o and Σo², for parts with weight w and weighted outcome o.
#[derive(Debug, Clone, Copy, Default)]
struct WeightedMoments {
    squared_weights: f64,
    cross_products: f64,
    squared_outcomes: f64,
}

impl WeightedMoments {
    fn add_observation(&mut self, weight: f64, outcome: f64) {
        self.squared_weights += weight * weight;
        self.cross_products += weight * outcome;
        self.squared_outcomes += outcome * outcome;
    }

    /// Σ(o − rate × w)².
    fn sum_squared_residuals(&self, rate: f64) -> f64 {
        self.squared_outcomes - 2.0 * rate * self.cross_products
            + rate * rate * self.squared_weights
    }
}

/// The moments of every bin, and the pooled intraclass correlation ρ.
#[derive(Debug)]
pub struct BinnedMoments {
    pub bins: Vec<BinMoments>,
    pub correlation: f64,
    /// (t ÷ z)², which accounts for the estimation error of ρ (Korn and Graubard, 1998).
    variance_inflation: f64,
}

impl BinnedMoments {
    pub fn new(series: &Series, bins: impl Iterator<Item = Range<usize>>) -> Self {
        let mut accumulator = UnitAccumulator::new(series);
        let bins: Vec<BinMoments> =
            bins.map(|runs| accumulator.compute_bin_moments(series, runs)).collect();
        let estimate = estimate_correlation(&bins).filter(|_| accumulator.outcome_varies);
        let degrees_of_freedom = (series.sample.units.get_unit_count() as f64 - 1.0).max(1.0);
        let t_to_z_ratio =
            compute_t_critical_value(0.95, degrees_of_freedom) / compute_normal_quantile(0.975);
        let variance_inflation = if estimate.is_some() { t_to_z_ratio * t_to_z_ratio } else { 1.0 };
        Self {
            bins,
            correlation: estimate.map_or(1.0, |estimate| estimate.clamp(0.0, 1.0)),
            variance_inflation,
        }
    }

    /// Uses the larger of the pooled ρ and the bin's own. A lower per-bin estimate is too noisy, but a
    /// higher one is plausible: a shared shock moves probabilities near 0.5 more than extreme ones.
    pub fn compute_effective_size(&self, bin_index: usize) -> f64 {
        let BinMoments { weight, rows, cells, .. } = self.bins[bin_index];
        let bin_correlation =
            estimate_correlation(&self.bins[bin_index..=bin_index]).unwrap_or(0.0);
        let covariance_term =
            self.correlation.max(bin_correlation) * (cells.squared_weights - rows.squared_weights);
        (weight * weight / ((rows.squared_weights + covariance_term) * self.variance_inflation))
            .max(1.0)
    }
}

impl BinMoments {
    /// Σ over units of their squared weight in the bin.
    pub fn get_squared_unit_weights(&self) -> f64 {
        self.cells.squared_weights
    }
}

/// Estimates ρ: the covariance of row pairs in one cell, as a fraction of its value at ρ = 1.
fn estimate_correlation(bins: &[BinMoments]) -> Option<f64> {
    let (mut observed_covariance, mut max_covariance) = (0.0, 0.0);
    for bin in bins.iter().filter(|bin| bin.unit_count > 1) {
        let rate = bin.outcome / bin.weight;
        let variance = bin.outcome_squared / bin.weight - rate * rate;
        // Squared residuals about the bin's own rate are biased low by each part's share of that rate.
        let correct_bias = |moments: &WeightedMoments| {
            moments.sum_squared_residuals(rate)
                / (1.0 - moments.squared_weights / (bin.weight * bin.weight)).max(0.01)
        };
        observed_covariance += correct_bias(&bin.cells) - correct_bias(&bin.rows);
        max_covariance += variance * (bin.cells.squared_weights - bin.rows.squared_weights);
    }
    (max_covariance > 1e-12).then(|| observed_covariance / max_covariance)
}

/// Scratch space for adding up one bin's cells at a time.
struct UnitAccumulator {
    /// Each unit's weight and weighted outcome in the current bin; empty when units are rows.
    sums: Vec<[f64; 2]>,
    /// Its prefix lists the units that occur in the current bin.
    touched_units: Vec<u32>,
    outcome_varies: bool,
}

impl UnitAccumulator {
    fn new(series: &Series) -> Self {
        let units = &series.sample.units;
        let sums =
            vec![[0.0; 2]; if units.has_single_row_units() { 0 } else { units.get_id_bound() }];
        Self {
            touched_units: vec![0; sums.len().min(units.get_unit_count()) + 1],
            sums,
            outcome_varies: false,
        }
    }

    #[inline(never)]
    fn compute_bin_moments(&mut self, series: &Series, runs: Range<usize>) -> BinMoments {
        let mut moments = BinMoments {
            unit_count: series.get_row_range(runs.clone()).len(),
            ..BinMoments::default()
        };
        for (run, rows) in series.iter_runs(runs.clone()) {
            let (outcome, weight) = (run.get_outcome(), series.sum_weights(rows.clone()));
            let squared_weight = series.sum_squared_weights(rows);
            moments.weight += weight;
            moments.outcome += weight * outcome;
            moments.outcome_squared += weight * outcome * outcome;
            moments.rows.squared_weights += squared_weight;
            moments.rows.cross_products += squared_weight * outcome;
            moments.rows.squared_outcomes += squared_weight * outcome * outcome;
        }
        if self.sums.is_empty() {
            return BinMoments { cells: moments.rows, ..moments };
        }
        moments.unit_count = self.accumulate_units(series, runs);
        for &unit in &self.touched_units[..moments.unit_count] {
            let [weight, outcome] = std::mem::take(&mut self.sums[unit as usize]);
            moments.cells.add_observation(weight, outcome);
        }
        moments
    }

    /// Accumulates the cells of `runs`, and returns the cell count.
    #[inline(never)]
    fn accumulate_units(&mut self, series: &Series, runs: Range<usize>) -> usize {
        let (sums, touched_units) = (self.sums.as_mut_slice(), self.touched_units.as_mut_slice());
        let (mut cell_count, mut varies, units) = (0, false, &series.sample.units);
        series.for_each_row(
            runs,
            |run: Run, _| run.get_outcome(),
            |outcome, unit, weight| {
                let unit = units.to_unit_index(unit);
                let sum = &mut sums[unit as usize];
                touched_units[cell_count] = unit;
                cell_count += usize::from(sum[0] == 0.0 && weight > 0.0);
                varies |= sum[1] != sum[0] * outcome;
                *sum = [sum[0] + weight, sum[1] + weight * outcome];
            },
        );
        self.outcome_varies |= varies;
        cell_count
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::testing::make_clustered_sample;

    fn compute_size_for_outcomes(outcome: impl Fn(u32) -> u32) -> f64 {
        let rows: Vec<_> = (0..1000).map(|row| (0.5, f64::from(outcome(row)), row / 100)).collect();
        let series = Series::new(make_clustered_sample(&rows));
        BinnedMoments::new(&series, std::iter::once(series.get_run_range()))
            .compute_effective_size(0)
    }

    #[test]
    fn constant_outcome_clusters_give_effective_size_near_cluster_count() {
        // The unbiased estimate of ρ is a little over 1.
        assert!((9.0..=10.0).contains(&compute_size_for_outcomes(|row| row / 100 % 2)));
    }

    #[test]
    fn uncorrelated_units_apply_only_variance_inflation() {
        // (z ÷ t)² for nine degrees of freedom is 0.7507.
        assert!((compute_size_for_outcomes(|row| row % 2) - 750.7).abs() < 0.1);
    }
}
