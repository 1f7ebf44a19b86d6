//! Score tests of the two simplest ways to be miscalibrated: overall bias, and a wrong slope.
//!
//! Each sums the residuals y − p, the second times the forecast's centred log odds. The variance of
//! independent rows is two thirds model-based and one third empirical: that blend cancels the skew
//! of rare events, where either alone inflates the type I error rate. It is then multiplied by the
//! design effect of the units or periods (Rao and Scott, 1981), if that exceeds 1.

use super::{
    Resamples, Run, Series,
    distributions::{compute_logit, compute_t_p_value},
};

#[derive(Debug, Clone, Copy)]
pub struct ScoreTest {
    /// In standard errors. Positive where outcomes ran higher, or more extreme, than forecast.
    pub statistic: f64,
    pub p_value: f64,
}

/// Forecasts are clipped to this distance from 0 and 1, which limits their leverage on the slope.
const CLIP_EPSILON: f64 = 0.001;

/// Sums of a variance times the log odds to the powers 0, 1 and 2.
#[derive(Default, Clone, Copy)]
struct LogOddsMoments([f64; 3]);

impl LogOddsMoments {
    fn add_variance(&mut self, variance: f64, log_odds: f64) {
        let terms = [variance, variance * log_odds, variance * log_odds * log_odds];
        self.0 = std::array::from_fn(|k| self.0[k] + terms[k]);
    }

    /// The variance of the sum that weights each residual by `intercept` + `slope` × its log odds.
    fn compute_variance(self, [intercept, slope]: [f64; 2]) -> f64 {
        intercept * intercept * self.0[0]
            + 2.0 * intercept * slope * self.0[1]
            + slope * slope * self.0[2]
    }
}

/// Returns the tests of `[bias, slope]`.
#[inline(never)]
pub fn run_score_tests(series: &Series, resamples: &Resamples) -> [ScoreTest; 2] {
    let (mut model_moments, mut empirical_moments) =
        (LogOddsMoments::default(), LogOddsMoments::default());
    let mut buckets = vec![[0.0; 2]; resamples.get_bucket_count()];
    let mut compute_terms = |run: Run, rows| {
        let (p, squared_weight) = (run.forecast, series.sum_squared_weights(rows));
        let (residual, log_odds) =
            (run.get_outcome() - p, compute_logit(p.clamp(CLIP_EPSILON, 1.0 - CLIP_EPSILON)));
        model_moments.add_variance(squared_weight * p * (1.0 - p), log_odds);
        empirical_moments.add_variance(squared_weight * residual * residual, log_odds);
        [residual, residual * log_odds]
    };
    series.for_each_run_batch(series.get_run_range(), &mut |runs| {
        let buckets = buckets.as_mut_slice();
        series.for_each_row(runs, &mut compute_terms, |terms, unit, weight| {
            let sums = &mut buckets[resamples.get_bucket_index(unit)];
            *sums = std::array::from_fn(|k| sums[k] + weight * terms[k]);
        });
    });
    let has_single_row_units = series.sample.units.has_single_row_units();
    let mean_log_odds = model_moments.0[1] / model_moments.0[0].max(f64::MIN_POSITIVE);
    [[1.0, 0.0], [-mean_log_odds, 1.0]].map(|contrast| {
        let iter_sums = || buckets.iter().map(|sums| contrast[0] * sums[0] + contrast[1] * sums[1]);
        let unit_variance = (!has_single_row_units).then(|| iter_sums().map(|sum| sum * sum).sum());
        let design_effect = resamples
            .compute_period_variance(&iter_sums().collect::<Vec<_>>())
            .or(unit_variance)
            .map_or(1.0, |variance| variance / empirical_moments.compute_variance(contrast));
        let independent_variance = (2.0 * model_moments.compute_variance(contrast)
            + empirical_moments.compute_variance(contrast))
            / 3.0;
        let variance = independent_variance * design_effect.max(1.0);
        // With constant forecasts, the slope's variance is only rounding error.
        let has_variance =
            independent_variance > 1e-9 * (model_moments.0[0] + empirical_moments.0[0]);
        let statistic = if has_variance { iter_sums().sum::<f64>() / variance.sqrt() } else { 0.0 };
        ScoreTest {
            statistic,
            p_value: compute_t_p_value(statistic, series.get_row_count() as f64),
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::testing::{
        assert_near, make_bootstrap, make_clustered_sample, make_independent_series,
    };

    #[test]
    fn zero_positives_of_rare_event_is_not_significant() {
        let (series, bootstrap) = make_independent_series(&[(0.01, 0.0); 100]);
        let [bias, slope] = run_score_tests(&series, &bootstrap.resamples);
        assert_near(bias.statistic, -1.0 / f64::sqrt((2.0 * 0.99 + 0.01) / 3.0));
        assert_near(slope.p_value, 1.0);
    }

    #[test]
    fn duplicating_rows_within_clusters_preserves_statistic() {
        let compute_statistic = |copy_count: u32| {
            let make_row = |row: u32| (0.3, f64::from(row / copy_count % 2), row / copy_count);
            let series = Series::new(make_clustered_sample(
                &(0..40 * copy_count).map(make_row).collect::<Vec<_>>(),
            ));
            run_score_tests(
                &series,
                &make_bootstrap(40, crate::options::IntervalMethod::Adjusted).resamples,
            )[0]
            .statistic
        };
        assert_near(compute_statistic(25), compute_statistic(1));
    }
}
