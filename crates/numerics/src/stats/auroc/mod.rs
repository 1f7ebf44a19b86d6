//! The area under the ROC curve: the probability that a positive has a higher forecast than a negative.
//!
//! Equal forecasts count half (Hanley and McNeil, 1982), and tied outcomes are excluded. Positives at
//! 0.6 and 0.3 against negatives at 0.6 and 0.2 score ½ + 1 + 0 + 1 of 4 pairs: 0.625.

mod influence;
mod plan;
mod simd;

use super::{
    Bootstrap, Interval, IntervalEstimate, Series,
    distributions::{compute_logit, compute_sigmoid},
    interval::compute_bootstrap_se,
    support::EffectiveCounts,
    uncertainty::{SMALL_SAMPLE_UNIT_COUNT, StandardError, Uncertainty, Upsets},
};
use crate::{batches::for_each_batch, options::IntervalMethod};

#[derive(Debug, Clone)]
pub struct Auroc {
    pub value: f64,
    /// NaN where a resample has only one kind of outcome.
    pub draws: Vec<f64>,
    /// Each bucket's influence on `value`, and its weight. Empty under the percentile method.
    pub(super) influences: Vec<f64>,
    pub(super) weights: Vec<f64>,
}

impl Auroc {
    /// Returns `None` unless `series` has both positives and negatives.
    #[inline(never)]
    pub fn new(series: &Series, bootstrap: &Bootstrap) -> Option<Self> {
        let (value, resamples) = (compute_auroc(series)?, &bootstrap.resamples);
        // `adjusted` uses only the variance of the draws. `percentile` needs each exact bootstrap draw.
        let sums = match bootstrap.method {
            IntervalMethod::Adjusted => influence::sum_influences(series, value, resamples),
            IntervalMethod::Percentile => Vec::new(),
        };
        let influence_draws = influence::compute_resampled_aurocs(&sums, value, resamples);
        Some(Self {
            value,
            draws: influence_draws
                .unwrap_or_else(|| simd::compute_resampled_aurocs(series, resamples)),
            influences: sums.iter().map(|sum| sum[2]).collect(),
            weights: sums.iter().map(|sum| sum[0] + sum[1]).collect(),
        })
    }

    /// `adjusted` uses the logit linearized at `value`, because a resample can be 1, whose logit is infinite.
    pub fn estimate_interval(
        &self,
        support: EffectiveCounts,
        bootstrap: &Bootstrap,
    ) -> IntervalEstimate {
        let value = self.value;
        let linearize_logit =
            |draw| compute_logit(value) + (draw - value) / (value * (1.0 - value));
        let interval = match bootstrap.method {
            IntervalMethod::Percentile => {
                bootstrap.compute_percentile_interval(self.draws.iter().copied())
            }
            IntervalMethod::Adjusted => {
                let influences: Vec<f64> = self
                    .influences
                    .iter()
                    .map(|influence| influence / (value * (1.0 - value)))
                    .collect();
                let draws = self.draws.iter().map(|&draw| linearize_logit(draw));
                compute_uncertainty(draws, &influences, &self.weights, support, bootstrap).and_then(
                    |uncertainty| {
                        uncertainty
                            .compute_interval(compute_logit(value), bootstrap.level)
                            .map(compute_sigmoid)
                            .into_non_degenerate()
                    },
                )
            }
        };
        let compute_fallback =
            || Interval::compute_wilson(value, support.get_minority_count(), bootstrap.level);
        IntervalEstimate { value, interval: interval.unwrap_or_else(compute_fallback) }
    }
}

/// Returns the bootstrap standard error of `draws`, followed by those between periods. A few units make
/// most of the variance of a small sample, so there it includes a share of one more like the most influential.
pub(super) fn compute_uncertainty(
    draws: impl Iterator<Item = f64>,
    influences: &[f64],
    weights: &[f64],
    support: EffectiveCounts,
    bootstrap: &Bootstrap,
) -> Option<Uncertainty> {
    const UPSET_SHARE: f64 = 0.7;
    let value = compute_bootstrap_se(draws, support)?;
    let total_weight: f64 = weights.iter().sum();
    let residuals: Vec<f64> = influences.iter().map(|influence| influence * total_weight).collect();
    let mut errors = bootstrap.resamples.list_period_errors(&residuals, weights);
    errors.insert(0, StandardError { value, degrees_of_freedom: support.degrees_of_freedom });
    let is_small_sample = support.get_minority_count() < SMALL_SAMPLE_UNIT_COUNT;
    let max_influence = influences.iter().fold(0.0, |max, influence| influence.abs().max(max));
    let upset = if is_small_sample { UPSET_SHARE * max_influence } else { 0.0 };
    Some(Uncertainty { errors, upsets: Upsets([upset; 2]) })
}

#[inline(never)]
pub fn compute_auroc(series: &Series) -> Option<f64> {
    let (mut totals, mut levels) = ([0.0; 3], plan::iter_levels(series));
    // There are at most as many levels as runs.
    for_each_batch(series.runs.len(), &mut |batch| {
        totals = levels.by_ref().take(batch.len()).fold(
            totals,
            |[negatives, positives, pairs], level| {
                let (level_negatives, level_positives) =
                    (series.sum_weights(level.negatives), series.sum_weights(level.positives));
                let pairs = pairs + level_positives * (negatives + level_negatives / 2.0);
                [negatives + level_negatives, positives + level_positives, pairs]
            },
        );
    });
    let [negatives, positives, concordant_pairs] = totals;
    (negatives > 0.0 && positives > 0.0)
        .then(|| (concordant_pairs / (negatives * positives)).min(1.0))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::{
        column::{DictionaryColumn, Keys},
        stats::{
            Resamples, Sample, Units,
            testing::{TestSampleRow, generate_sample, make_independent_series, to_test_rows},
        },
    };

    /// Reference implementation: compares every positive with every negative.
    fn compute_pairwise_auroc(rows: &[TestSampleRow], get_draw_count: impl Fn(u32) -> f64) -> f64 {
        let (mut concordant_weight, mut total_weight) = (0.0, 0.0);
        for positive in rows.iter().filter(|row| row.outcome == 1.0) {
            for negative in rows.iter().filter(|row| row.outcome == 0.0) {
                let weight = positive.weight
                    * get_draw_count(positive.unit)
                    * negative.weight
                    * get_draw_count(negative.unit);
                total_weight += weight;
                concordant_weight += weight
                    * (f64::from(positive.forecast > negative.forecast)
                        + f64::from(positive.forecast >= negative.forecast))
                    / 2.0;
            }
        }
        concordant_weight / total_weight
    }

    #[test]
    fn ties_count_half_and_auroc_below_half_is_not_inverted() {
        assert_eq!(
            compute_auroc(
                &make_independent_series(&[(0.6, 1.0), (0.3, 1.0), (0.6, 0.0), (0.2, 0.0)]).0
            ),
            Some(0.625)
        );
        assert_eq!(
            compute_auroc(
                &make_independent_series(&[(0.1, 1.0), (0.6, 1.0), (0.5, 0.0), (0.9, 0.0)]).0
            ),
            Some(0.25)
        );
        assert_eq!(compute_auroc(&make_independent_series(&[(0.1, 1.0), (0.6, 0.5)]).0), None);
    }

    #[test]
    fn large_tie_groups_do_not_overflow_lanes() {
        // Six kinds of row, 100,000 of each: over 2³² pairs, and over 2¹⁶ rows at one forecast.
        let row_patterns = [
            (1.0, 1.0, 0.0),
            (1.0, 0.0, 1.0),
            (0.2, 0.0, 2.0),
            (0.2, 1.0, 0.0),
            (1.0, 1.0, 3.0),
            (0.0, 0.0, 1.0),
        ];
        let make_sample = |copy_count: u32| {
            let codes: Vec<u32> = (0..6 * copy_count).map(|row| row % 6).collect();
            let make_column =
                |values: [f64; 6]| DictionaryColumn::new(values.to_vec(), codes.clone());
            let units = Units::from_keys(
                &Keys::from_numbers(&make_column(row_patterns.map(|pattern| pattern.2))),
                1,
            );
            let (forecast, outcome) = (
                make_column(row_patterns.map(|pattern| pattern.0)),
                make_column(row_patterns.map(|pattern| pattern.1)),
            );
            Sample { forecast, outcome, weight: None, reference: None, units }
        };
        let resamples = Resamples::new(4, 100, 1);
        let draws = simd::compute_resampled_aurocs(&Series::new(make_sample(100_000)), &resamples);
        for (resample, draw) in draws.iter().enumerate() {
            let expected = compute_pairwise_auroc(&to_test_rows(&make_sample(1)), |unit| {
                resamples.get_draw_count(resample, unit)
            });
            assert!((draw - expected).abs() < 1e-12 || (draw.is_nan() && expected.is_nan()));
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(96))]
        #[test]
        fn resampled_aurocs_match_pairwise_reference(sample in generate_sample()) {
            let (rows, resamples) = (to_test_rows(&sample), Resamples::new(sample.units.get_id_bound(), 70, 9));
            let tolerance = if sample.weight.is_some() { 1e-5 } else { 1e-12 };
            let is_near = |actual: f64, expected: f64| (actual - expected).abs() < tolerance || (actual.is_nan() && expected.is_nan());
            let series = Series::new(sample);
            prop_assert!(is_near(compute_auroc(&series).unwrap_or(f64::NAN), compute_pairwise_auroc(&rows, |_| 1.0)));
            for (resample, draw) in simd::compute_resampled_aurocs(&series, &resamples).into_iter().enumerate() {
                prop_assert!(is_near(draw, compute_pairwise_auroc(&rows, |unit| resamples.get_draw_count(resample, unit))));
            }
        }
    }
}
