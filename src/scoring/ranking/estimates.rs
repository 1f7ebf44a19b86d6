//! The interval of a relative score.

use forecheck_numerics::{
    ranking::{CriticalValues, RelativeScore},
    stats::{Interval, IntervalEstimate, categorical::MAX_BRIER, paired, ratio::Ratio},
};
use forecheck_schema::{report::Estimate, spec::Intervals};

use super::MAX_SMALL_FIELD_SIZE;
use crate::scoring::scorer::Scorer;

const NO_SHARED_QUESTION_REASON: &str = "No one else answered the same questions.";
const NO_VARIANCE_REASON: &str = "Too few different results for an interval.";

pub struct Estimator<'a> {
    scorer: &'a Scorer<'a>,
    critical_values: CriticalValues,
}

impl<'a> Estimator<'a> {
    pub fn new(scorer: &'a Scorer) -> Self {
        Self { scorer, critical_values: CriticalValues::new(scorer.bootstrap.level) }
    }

    #[inline(never)]
    pub fn estimate_score(&mut self, score: &RelativeScore) -> Estimate {
        let (forecasts, bootstrap) = (self.scorer.forecasts, &self.scorer.bootstrap);
        let is_large_field = forecasts.forecasters.len() > MAX_SMALL_FIELD_SIZE;
        let [differences, weights] = match !is_large_field || bootstrap.resamples.has_periods() {
            true => score.to_bucket_sums(&bootstrap.resamples),
            false => Default::default(),
        };
        let interval = match score.get_bucket_count() {
            0 => return Estimate::new_absent(NO_SHARED_QUESTION_REASON),
            1 => None,
            _ if is_large_field => {
                let margin = bootstrap
                    .compute_period_margin(&Ratio::new(&differences, &weights).residuals, &weights);
                let period_interval =
                    Interval { low: score.value - margin, high: score.value + margin };
                score
                    .compute_jackknife_interval(&mut self.critical_values)
                    .map(|interval| interval.span_with(period_interval))
            }
            bucket_count => {
                let zeros = vec![0.0; weights.len()];
                // Satterthwaite's degrees of freedom widen it where a few upsets hold most of the variance.
                let jackknife = score
                    .compute_jackknife_interval(&mut self.critical_values)
                    .filter(|_| forecasts.spec.get_interval_method() == Intervals::Adjusted);
                paired::compare_means(&differences, &zeros, &weights, bucket_count, bootstrap)
                    .map(|result| result.estimate.interval)
                    .map(|interval| interval.span_with(jackknife.unwrap_or(interval)))
            }
        };
        let max_size =
            if forecasts.categories.is_some() { MAX_BRIER } else { 1.0 }.max(score.value.abs());
        let mut estimate = match interval {
            Some(interval) => IntervalEstimate {
                value: score.value,
                interval: interval.clamp(-max_size, max_size),
            }
            .into(),
            None => Estimate {
                value: Some(score.value + 0.0),
                ..Estimate::new_absent(NO_VARIANCE_REASON)
            },
        };
        estimate.restrict_interval(self.scorer.assess_intervals(
            score.question_count,
            score.get_bucket_count(),
            &weights,
        ));
        estimate
    }
}
