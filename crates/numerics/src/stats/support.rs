//! Effective number of independent units in a sample, in total and per outcome class.
//!
//! Each is Kish's count, (Σw)² ÷ Σw². Sixty months of recession in five episodes count as about five.

use super::{Resamples, Series};

/// Below this, the t critical value is too large for an informative interval.
const MIN_DEGREES_OF_FREEDOM: f64 = 2.0;

#[derive(Debug, Clone, Copy, Default)]
pub struct EffectiveCounts {
    pub units: f64,
    pub positives: f64,
    pub negatives: f64,
    /// For a statistic that compares positives with negatives.
    pub degrees_of_freedom: f64,
}

impl EffectiveCounts {
    /// From each bucket's weight and weighted outcome.
    pub fn new(weight: &[f64], outcome: &[f64]) -> Self {
        let negatives = weight.iter().zip(outcome).map(|(weight, outcome)| weight - outcome);
        let [units, positives] =
            [weight, outcome].map(|sums| compute_effective_sample_size(sums.iter().copied()));
        let negatives = compute_effective_sample_size(negatives);
        Self {
            units,
            positives,
            negatives,
            degrees_of_freedom: compute_welch_df(positives, negatives)
                .min(units - 1.0)
                .max(MIN_DEGREES_OF_FREEDOM),
        }
    }

    /// For a statistic that does not compare two classes of outcome.
    pub fn from_unit_count(units: f64) -> Self {
        let degrees_of_freedom = (units - 1.0).max(MIN_DEGREES_OF_FREEDOM);
        Self { units, positives: units, negatives: units, degrees_of_freedom }
    }

    pub fn from_series(series: &Series, resamples: &Resamples) -> Self {
        let [weight, outcome] =
            series.sum_by_bucket(series.get_run_range(), resamples, |_, y| [1.0, y]);
        Self::new(&weight, &outcome)
    }

    pub fn get_minority_count(self) -> f64 {
        self.positives.min(self.negatives)
    }

    /// Lowers `degrees_of_freedom` if a few of the units' `residuals` dominate the variance.
    pub fn with_satterthwaite_limit(self, residuals: &[f64]) -> Self {
        Self {
            degrees_of_freedom: self.degrees_of_freedom.min(compute_satterthwaite_df(residuals)),
            ..self
        }
    }
}

/// Welch's degrees of freedom for two groups with equal per-unit variance.
fn compute_welch_df(positives: f64, negatives: f64) -> f64 {
    let compute_term = |count: f64| 1.0 / (count * count * (count - 1.0).max(1.0));
    let variance = 1.0 / positives + 1.0 / negatives;
    variance * variance / (compute_term(positives) + compute_term(negatives))
}

/// Degrees of freedom of the sum of squared `residuals`: 2n ÷ (kurtosis − 1), and at most n − 1.
pub fn compute_satterthwaite_df(residuals: &[f64]) -> f64 {
    let count = residuals.iter().filter(|&&residual| residual != 0.0).count() as f64;
    let dispersion = 1.0
        / compute_effective_sample_size(residuals.iter().map(|residual| residual * residual))
        - 1.0 / count;
    (2.0 / dispersion.max(0.0)).min(count - 1.0).max(MIN_DEGREES_OF_FREEDOM)
}

/// Returns Kish's effective sample size, (Σw)² / Σw², of `weights`.
pub fn compute_effective_sample_size(weights: impl Iterator<Item = f64>) -> f64 {
    let (sum, squares) =
        weights.fold((0.0, 0.0), |sums, weight| (sums.0 + weight, sums.1 + weight * weight));
    if squares > 0.0 { sum * sum / squares } else { 0.0 }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::testing::assert_near;

    #[test]
    fn positives_in_one_unit_count_once() {
        let counts = EffectiveCounts::new(&[12.0; 6], &[12.0, 12.0, 0.0, 0.0, 0.0, 0.0]);
        assert_near(counts.units, 6.0);
        assert_near(counts.positives, 2.0);
        assert_near(counts.negatives, 4.0);
    }
}
