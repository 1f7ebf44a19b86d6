//! The scores that are ratios of sums: Brier, skill, log loss and observed-to-expected.

use super::{
    Bootstrap, Interval, IntervalEstimate, Resamples, Sample, Series,
    distributions::compute_t_critical_value,
    effective_size::compute_effective_row_count,
    proportion::estimate_proportion,
    rare_event_variance,
    ratio::Ratio,
    skill,
    support::{EffectiveCounts, compute_effective_sample_size},
    uncertainty::{Loss, Upsets},
};
use crate::{batches::for_each_batch, column::DictionaryColumn, options::IntervalMethod};

/// From this many units of each outcome, a few more events would not change an interval.
const RARE_EVENT_UNIT_THRESHOLD: f64 = 500.0;

pub const BRIER_LOSS: Loss = Loss::Squared { max: 1.0 };

/// Weighted sums in each bucket of units, from which every score here follows.
#[derive(Debug, Clone)]
pub struct ScoreSums {
    pub unit_count: usize,
    pub weight: Vec<f64>,
    pub outcome: Vec<f64>,
    pub forecast: Vec<f64>,
    pub squared_error: Vec<f64>,
    pub log_loss: Vec<f64>,
    correct: Vec<f64>,
    /// With the units taken as independent.
    pub effective_row_count: f64,
    outcome_squared: Vec<f64>,
    reference_error: Option<Vec<f64>>,
}

impl ScoreSums {
    /// Log loss costs as much as all the other terms. Its sums are NaN unless `include_log_loss` is set.
    #[inline(never)]
    pub fn new(series: &Series, resamples: &Resamples, include_log_loss: bool) -> Self {
        let compute_optional_log_loss =
            |p, y| if include_log_loss { compute_log_loss(p, y) } else { f64::NAN };
        let terms = |p: f64, y: f64| {
            [
                1.0,
                y,
                p,
                (p - y) * (p - y),
                compute_optional_log_loss(p, y),
                compute_accuracy(p, y),
                y * y,
            ]
        };
        let [weight, outcome, forecast, squared_error, log_loss, correct, outcome_squared] =
            series.sum_by_bucket(series.get_run_range(), resamples, terms);
        let (unit_count, reference_error) =
            (series.sample.units.get_unit_count(), sum_reference_errors(&series.sample, resamples));
        let sums = Self {
            effective_row_count: 0.0,
            unit_count,
            weight,
            outcome,
            forecast,
            squared_error,
            log_loss,
            correct,
            outcome_squared,
            reference_error,
        };
        Self { effective_row_count: compute_effective_row_count(series, &sums, None), ..sums }
    }

    pub(super) fn get_loss_sums(&self, loss: Loss) -> &[f64] {
        match loss {
            Loss::Squared { .. } => &self.squared_error,
            Loss::Logarithmic => &self.log_loss,
        }
    }

    /// The share of a bucket that one independent outcome makes up.
    pub(super) fn compute_outcome_share(&self) -> f64 {
        (compute_effective_sample_size(self.weight.iter().copied()) / self.effective_row_count)
            .min(1.0)
    }

    pub fn compute_base_rate(&self) -> f64 {
        self.compute_mean(&self.outcome).value
    }

    pub fn compute_support(&self) -> EffectiveCounts {
        EffectiveCounts::new(&self.weight, &self.outcome)
    }

    pub fn compute_mean(&self, term: &[f64]) -> Ratio<'_> {
        Ratio::new(term, &self.weight)
    }

    /// Brier's (1950) score, the mean of (forecast − outcome)², from 0 to 1.
    ///
    /// Forecasts of 0.9 and 0.7 that both came true score (0.01 + 0.09) ÷ 2 = 0.05.
    pub fn estimate_brier(&self, bootstrap: &Bootstrap) -> IntervalEstimate {
        self.estimate_bounded_mean(&self.squared_error, bootstrap)
    }

    /// How often the likelier outcome happened.
    pub fn estimate_accuracy(&self, series: &Series, bootstrap: &Bootstrap) -> IntervalEstimate {
        let mean = self.compute_mean(&self.correct);
        estimate_proportion(&mean, series.get_row_count(), self.unit_count, bootstrap)
    }

    /// The accuracy that the forecasts imply: the mean probability of the likelier outcome.
    #[inline(never)]
    pub fn compute_expected_accuracy(&self, series: &Series) -> f64 {
        let sum = series.fold_runs(0.0, |sum, run, rows| {
            sum + (0.5 + (run.forecast - 0.5).abs()) * series.sum_weights(rows)
        });
        sum / self.weight.iter().sum::<f64>()
    }

    /// The Brier score of the reference forecast.
    pub fn estimate_reference_brier(&self, bootstrap: &Bootstrap) -> IntervalEstimate {
        if let Some(error) = &self.reference_error {
            return self.estimate_bounded_mean(error, bootstrap);
        }
        let (value, draws) = self.compute_outcome_variance(&bootstrap.resamples);
        let interval = bootstrap
            .compute_percentile_interval(draws.into_iter())
            .unwrap_or_else(|| self.compute_wilson_interval(value, bootstrap));
        let rate = self.compute_mean(&self.outcome);
        let margin = bootstrap.compute_period_margin(&rate.residuals, &self.weight);
        let distance = (rate.value - 0.5).abs();
        let [low, high] = [distance + margin, (distance - margin).max(0.0)]
            .map(|other| value + (distance * distance - other * other));
        let interval = interval.span_with(Interval { low, high });
        // Near an even base rate every resample can fall below the sample's own variance.
        IntervalEstimate {
            value,
            interval: Interval {
                low: interval.low.clamp(0.0, value),
                high: interval.high.clamp(value, 0.25),
            },
        }
    }

    /// The Brier score of always forecasting `probability`.
    pub fn compute_constant_brier(&self, probability: f64) -> f64 {
        self.compute_mean(&self.outcome_squared).value
            - 2.0 * probability * self.compute_base_rate()
            + probability * probability
    }

    /// 1 − Brier ÷ the reference's Brier. Undefined where the reference made no error.
    pub fn estimate_skill(
        &self,
        series: &Series,
        bootstrap: &Bootstrap,
    ) -> Option<IntervalEstimate> {
        let Some(error) = &self.reference_error else {
            return self.estimate_in_sample_skill(series, bootstrap);
        };
        let ratios = Ratio::new(&self.squared_error, error).compute_draws(&bootstrap.resamples);
        self.estimate_skill_from_ratios(
            series,
            series.sample.reference.as_ref(),
            error,
            &ratios,
            bootstrap,
        )
    }

    /// Skill against the base rate of the scored rows, refitted in each resample.
    pub fn estimate_in_sample_skill(
        &self,
        series: &Series,
        bootstrap: &Bootstrap,
    ) -> Option<IntervalEstimate> {
        let (variance, variances) = self.compute_outcome_variance(&bootstrap.resamples);
        let briers = self.compute_mean(&self.squared_error).compute_draws(&bootstrap.resamples);
        // In a resample with one outcome class, the variance is only rounding error.
        let compute_ratio = |(brier, resampled_variance): (f64, f64)| {
            if resampled_variance > 1e-5 * variance { brier / resampled_variance } else { f64::NAN }
        };
        let rate = self.compute_base_rate();
        let compute_bucket_error = |index: usize| {
            self.outcome_squared[index] - 2.0 * rate * self.outcome[index]
                + rate * rate * self.weight[index]
        };
        self.estimate_skill_from_ratios(
            series,
            None,
            &(0..self.weight.len()).map(compute_bucket_error).collect::<Vec<_>>(),
            &briers.into_iter().zip(variances).map(compute_ratio).collect::<Vec<_>>(),
            bootstrap,
        )
    }

    /// The mean of −ln(probability of the observed outcome), unclipped. `None` if that was ever 0.
    pub fn estimate_log_loss(&self, bootstrap: &Bootstrap) -> Option<IntervalEstimate> {
        let mean = Some(self.compute_mean(&self.log_loss)).filter(|mean| mean.value.is_finite())?;
        let compute_fallback = || {
            let (uncertainty, _) = mean.compute_uncertainty(
                self.compute_upsets(Loss::Logarithmic, &self.log_loss),
                &bootstrap.resamples,
            );
            self.compute_wilson_interval(libm::exp(-mean.value), bootstrap)
                .map(|probability| -libm::log(probability.max(1e-300)))
                .span_with(uncertainty.compute_interval(mean.value, bootstrap.level))
        };
        let interval = self
            .compute_loss_interval(Loss::Logarithmic, &self.log_loss, bootstrap)
            .unwrap_or_else(compute_fallback)
            .clamp(0.0, f64::MAX);
        Some(IntervalEstimate { value: mean.value, interval })
    }

    /// Observed to expected, Σ outcome ÷ Σ forecast. `None` if every forecast was 0.
    pub fn estimate_observed_to_expected(&self, bootstrap: &Bootstrap) -> Option<IntervalEstimate> {
        let ratio = Some(Ratio::new(&self.outcome, &self.forecast))
            .filter(|ratio| ratio.value.is_finite())?;
        let expected = self.compute_mean(&self.forecast).value;
        let draws = ratio.compute_draws(&bootstrap.resamples);
        let interval = bootstrap.compute_transformed_interval(
            ratio.value,
            &draws,
            self.compute_support(),
            (f64::sqrt, |root: f64| root.max(0.0) * root),
        );
        let mut interval = interval.unwrap_or_else(|| {
            self.compute_wilson_interval(self.compute_base_rate(), bootstrap)
                .map(|rate| rate / expected)
        });
        let margin = bootstrap.compute_period_margin(&ratio.residuals, &self.weight) / expected;
        if margin > 0.0 && ratio.value > 0.0 {
            let root = ratio.value.sqrt();
            let offsets =
                Interval { low: -margin, high: margin }.map(|offset| root + offset / (2.0 * root));
            interval = interval.span_with(offsets.map(|root| root.max(0.0) * root));
        }
        Some(IntervalEstimate { value: ratio.value, interval: interval.clamp(0.0, f64::MAX) })
    }

    fn estimate_bounded_mean(&self, term: &[f64], bootstrap: &Bootstrap) -> IntervalEstimate {
        let mean = self.compute_mean(term);
        let interval = self
            .compute_loss_interval(BRIER_LOSS, term, bootstrap)
            .unwrap_or_else(|| self.compute_wilson_interval(mean.value, bootstrap));
        IntervalEstimate { value: mean.value, interval: interval.clamp(0.0, 1.0) }
    }

    fn compute_loss_interval(
        &self,
        loss: Loss,
        sums: &[f64],
        bootstrap: &Bootstrap,
    ) -> Option<Interval> {
        self.compute_mean(sums)
            .compute_interval_with_upsets(self.compute_upsets(loss, sums), bootstrap)
    }

    fn compute_upsets(&self, loss: Loss, sums: &[f64]) -> Upsets {
        Upsets::new(loss, sums, None, &self.weight, self.compute_outcome_share())
    }

    /// `reference_error` is by bucket, and `ratios` are the resampled Brier ÷ reference Brier.
    fn estimate_skill_from_ratios(
        &self,
        series: &Series,
        reference: Option<&DictionaryColumn<f64>>,
        reference_error: &[f64],
        ratios: &[f64],
        bootstrap: &Bootstrap,
    ) -> Option<IntervalEstimate> {
        let [brier, reference_brier] =
            [&self.squared_error, reference_error].map(|sums| self.compute_mean(sums).value);
        let ratio = (reference_brier > 1e-15).then(|| brier / reference_brier)?;
        let (support, residuals) =
            (self.compute_support(), Ratio::new(&self.squared_error, reference_error).residuals);
        let widen_for_rare_events = |interval: Interval| {
            if bootstrap.method == IntervalMethod::Percentile
                || support.get_minority_count() >= RARE_EVENT_UNIT_THRESHOLD
            {
                return interval;
            }
            let observed_variance = residuals.iter().map(|residual| residual * residual).sum();
            let standard_error = rare_event_variance::estimate_variance(
                series,
                self,
                reference,
                ratio,
                observed_variance,
            )
            .sqrt()
                / self.squared_error.iter().sum::<f64>();
            let low = ratio
                * libm::exp(
                    -compute_t_critical_value(bootstrap.level, support.degrees_of_freedom)
                        * standard_error,
                );
            Interval { low: interval.low.min(low), ..interval }
        };
        let interval = bootstrap
            .compute_transformed_interval(
                ratio,
                ratios,
                support.with_satterthwaite_limit(&residuals),
                (libm::log, libm::exp),
            )
            .map_or_else(
                || {
                    self.compute_wilson_interval(brier, bootstrap)
                        .map(|brier| brier / reference_brier)
                },
                widen_for_rare_events,
            );
        let losses = skill::SkillLosses {
            max_loss: 1.0,
            brier: &self.squared_error,
            reference: reference_error,
            weights: &self.weight,
            outcome_share: self.compute_outcome_share(),
        };
        let interval = losses.adjust_ratio_interval(
            interval,
            &|| self.estimate_brier(bootstrap).interval,
            bootstrap,
        );
        Some(IntervalEstimate {
            value: 1.0 - ratio,
            interval: interval.map(|ratio| 1.0 - ratio.max(0.0)),
        })
    }

    /// The outcomes' variance, which is the Brier score of their own mean, and its resampled values.
    fn compute_outcome_variance(&self, resamples: &Resamples) -> (f64, Vec<f64>) {
        let (rate, square) =
            (self.compute_mean(&self.outcome), self.compute_mean(&self.outcome_squared));
        let compute_variance = |rate: f64, square: f64| (square - rate * rate).clamp(0.0, 0.25);
        let draws = rate.compute_draws(resamples).into_iter().zip(square.compute_draws(resamples));
        (
            compute_variance(rate.value, square.value),
            draws.map(|(rate, square)| compute_variance(rate, square)).collect(),
        )
    }

    fn compute_wilson_interval(&self, proportion: f64, bootstrap: &Bootstrap) -> Interval {
        Interval::compute_wilson(proportion, self.unit_count as f64, bootstrap.level)
    }
}

/// One row's credit for favouring what happened. A forecast of 50%, or a tie, counts half.
#[inline]
pub fn compute_accuracy(forecast: f64, outcome: f64) -> f64 {
    let favoured_side = f64::from(i8::from(forecast > 0.5) - i8::from(forecast < 0.5));
    0.5 + favoured_side * (outcome - 0.5)
}

/// One row's log loss.
#[inline]
pub fn compute_log_loss(forecast: f64, outcome: f64) -> f64 {
    if outcome == 0.5 {
        return -0.5 * libm::log(forecast * (1.0 - forecast));
    }
    -libm::log((1.0 - outcome - forecast).abs())
}

/// The reference varies within a run, so its errors are summed in fixed point, independent of row order.
#[inline(never)]
fn sum_reference_errors(sample: &Sample, resamples: &Resamples) -> Option<Vec<f64>> {
    let reference = sample.reference.as_ref()?;
    let scale = ((1u64 << 62) / (reference.len() as u64).next_power_of_two()) as f64;
    let mut sums = vec![0i64; resamples.get_bucket_count()];
    for_each_batch(reference.len(), &mut |rows| {
        let sums = sums.as_mut_slice();
        let mut add_error = |unit, error: f64| {
            sums[resamples.get_bucket_index(unit)] += (error * scale + 0.5) as i64
        };
        let pairs = reference.iter_range(rows.clone()).zip(sample.outcome.iter_range(rows.clone()));
        let errors = sample
            .units
            .get_unit_ids()
            .iter_range(rows.clone())
            .zip(pairs.map(|(p, y)| (p - y) * (p - y)));
        match &sample.weight {
            None => errors.for_each(|(unit, error)| add_error(unit, error)),
            Some(weight) => errors
                .zip(weight.iter_range(rows))
                .for_each(|((unit, error), weight)| add_error(unit, error * weight)),
        }
    });
    Some(sums.into_iter().map(|sum| sum as f64 / scale).collect())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::{
        options::IntervalMethod,
        stats::testing::{
            assert_near, generate_sample, make_bootstrap, make_independent_series, to_test_rows,
        },
    };

    #[test]
    fn zero_probability_outcome_gives_no_log_loss() {
        let (series, bootstrap) =
            make_independent_series(&[(0.0, 1.0), (0.2, 0.0), (0.8, 1.0), (1.0, 1.0)]);
        let sums = ScoreSums::new(&series, &bootstrap.resamples, true);
        assert_near(sums.estimate_brier(&bootstrap).value, 0.27);
        assert_near(sums.estimate_observed_to_expected(&bootstrap).unwrap().value, 1.5);
        assert_eq!(sums.estimate_log_loss(&bootstrap), None);
    }

    proptest! {
        #[test]
        fn scores_match_reference_and_intervals_have_positive_width(sample in generate_sample(), use_percentile in any::<bool>()) {
            let rows = to_test_rows(&sample);
            let total: f64 = rows.iter().map(|row| row.weight).sum();
            let compute_brier = |forecast: &dyn Fn(usize) -> f64| {
                let weighted_residuals = rows.iter().enumerate().map(|(index, row)| (row.weight, forecast(index) - row.outcome));
                weighted_residuals.map(|(weight, residual)| weight * residual * residual).sum::<f64>() / total
            };
            let rate = rows.iter().map(|row| row.weight * row.outcome).sum::<f64>() / total;
            let reference = compute_brier(&|index| sample.reference.as_ref().map_or(rate, |reference| reference.get(index)));

            let bootstrap = make_bootstrap(sample.units.get_id_bound(), if use_percentile { IntervalMethod::Percentile } else { IntervalMethod::Adjusted });
            let series = Series::new(sample.clone());
            let sums = ScoreSums::new(&series, &bootstrap.resamples, true);
            assert_near(sums.estimate_brier(&bootstrap).value, compute_brier(&|index| rows[index].forecast));
            assert_near(sums.estimate_reference_brier(&bootstrap).value, reference);
            assert_near(sums.compute_constant_brier(0.3), compute_brier(&|_| 0.3));

            let (skill, in_sample) = (sums.estimate_skill(&series, &bootstrap), sums.estimate_in_sample_skill(&series, &bootstrap));
            let brier_estimates = [Some(sums.estimate_brier(&bootstrap)), Some(sums.estimate_reference_brier(&bootstrap))];
            for (estimates, range) in [
                (brier_estimates, 0.0..=1.0),
                ([skill, in_sample], f64::MIN..=1.0),
                ([sums.estimate_log_loss(&bootstrap), sums.estimate_observed_to_expected(&bootstrap)], 0.0..=f64::MAX),
            ] {
                for Interval { low, high } in estimates.into_iter().flatten().map(|estimate| estimate.interval) {
                    prop_assert!(low < high && range.contains(&low) && range.contains(&high), "{low} to {high}");
                }
            }
        }
    }
}
