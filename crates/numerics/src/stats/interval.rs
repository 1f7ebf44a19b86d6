//! Confidence intervals from a statistic's resampled values.

use super::{
    Resamples,
    distributions::{
        compute_beta_lower_quantile, compute_normal_quantile, compute_t_critical_value,
    },
    support::EffectiveCounts,
    uncertainty::Uncertainty,
};
use crate::{options::IntervalMethod, sort_keys::select_nth_number};

/// Keeps a limit finite.
const MAX_LOG_MARGIN: f64 = 100.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
}

/// A finite statistic and its interval.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct IntervalEstimate {
    pub value: f64,
    pub interval: Interval,
}

/// The resamples, with the interval method and the confidence level.
#[derive(Debug)]
pub struct Bootstrap {
    pub resamples: Resamples,
    pub method: IntervalMethod,
    pub level: f64,
}

impl Interval {
    /// Returns the image under `transform`, which must be monotonic.
    pub fn map(self, transform: impl Fn(f64) -> f64) -> Self {
        let (a, b) = (transform(self.low), transform(self.high));
        if a <= b { Self { low: a, high: b } } else { Self { low: b, high: a } }
    }

    pub fn clamp(self, min: f64, max: f64) -> Self {
        self.map(|end| end.clamp(min, max))
    }

    /// Returns the smallest interval that contains both.
    pub fn span_with(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub fn from_point(value: f64) -> Self {
        Self { low: value, high: value }
    }

    pub fn contains(self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
    }

    /// Returns the intersection with `other`, or `None` if they are disjoint.
    pub fn intersect_with(self, other: Self) -> Option<Self> {
        let (low, high) = (self.low.max(other.low), self.high.min(other.high));
        (low <= high).then_some(Self { low, high })
    }

    /// Returns `None` if the width is negligible or not finite.
    pub fn into_non_degenerate(self) -> Option<Self> {
        let width = self.high - self.low;
        (width.is_finite() && width > 1e-12 * self.low.abs().max(self.high.abs()).max(1e-3))
            .then_some(self)
    }

    /// Wilson's (1927) score interval for a `proportion` of `trials`. Its width is positive even at 0 and 1,
    /// so it is also the fallback when the resamples have no variance.
    pub fn compute_wilson(proportion: f64, trials: f64, level: f64) -> Self {
        let z = compute_normal_quantile(0.5 + level / 2.0);
        let (proportion, shrinkage) = (proportion.clamp(0.0, 1.0), z * z / trials);
        let center = (proportion + shrinkage / 2.0) / (1.0 + shrinkage);
        let half_width = (shrinkage * (proportion * (1.0 - proportion) + shrinkage / 4.0)).sqrt()
            / (1.0 + shrinkage);
        Self {
            low: (center - half_width).clamp(0.0, proportion),
            high: (center + half_width).clamp(proportion, 1.0),
        }
    }

    /// Clopper and Pearson's interval, on a number of `trials` that may be fractional (Korn and
    /// Graubard, 1998). Unlike Wilson's, it keeps its coverage when the expected count is below 1.
    pub fn compute_clopper_pearson(proportion: f64, trials: f64, level: f64) -> Self {
        let compute_lower_bound = |proportion: f64| match proportion * trials {
            ..1e-9 => 0.0,
            count => compute_beta_lower_quantile(0.5 - level / 2.0, count, trials - count + 1.0)
                .clamp(0.0, proportion),
        };
        let proportion = proportion.clamp(0.0, 1.0);
        Self {
            low: compute_lower_bound(proportion),
            high: 1.0 - compute_lower_bound(1.0 - proportion),
        }
    }

    /// Extends this to the limits that lie `margin` from a positive `value` on the log scale, by the delta method.
    pub fn span_log_margin(self, value: f64, margin: f64) -> Self {
        let factor = libm::exp((margin / value.max(f64::MIN_POSITIVE)).min(MAX_LOG_MARGIN));
        if margin > 0.0 {
            self.span_with(Self { low: value / factor, high: value * factor })
        } else {
            self
        }
    }
}

impl IntervalEstimate {
    pub fn to_negated(self) -> Self {
        Self { value: -self.value, interval: self.interval.map(|end| -end) }
    }
}

impl Bootstrap {
    /// The central `level` of `draws`, interpolated linearly. NaN draws are skipped.
    pub fn compute_percentile_interval(
        &self,
        draws: impl Iterator<Item = f64>,
    ) -> Option<Interval> {
        let mut draws: Vec<f64> = draws.filter(|draw| !draw.is_nan()).collect();
        let last = draws.len().checked_sub(1)?;
        let mut compute_quantile = |proportion: f64| {
            let position = proportion * last as f64;
            let (below, rest) = select_nth_number(&mut draws, position as usize);
            let above = rest.iter().copied().reduce(f64::min).unwrap_or(below);
            below + (above - below) * position.fract()
        };
        Interval {
            low: compute_quantile(0.5 - self.level / 2.0),
            high: compute_quantile(0.5 + self.level / 2.0),
        }
        .into_non_degenerate()
    }

    /// The interval by `self.method`. `adjusted` is t × the bootstrap standard error on the scale of
    /// `transform`, where the statistic is closer to normal, mapped back by `inverse`.
    pub fn compute_transformed_interval(
        &self,
        value: f64,
        draws: &[f64],
        support: EffectiveCounts,
        (transform, inverse): (impl Fn(f64) -> f64, impl Fn(f64) -> f64),
    ) -> Option<Interval> {
        if self.method == IntervalMethod::Percentile {
            return self.compute_percentile_interval(draws.iter().copied());
        }
        let standard_error =
            compute_bootstrap_se(draws.iter().map(|&draw| transform(draw)), support)?;
        self.compute_t_interval(transform(value), standard_error, support.degrees_of_freedom)?
            .map(inverse)
            .into_non_degenerate()
    }

    /// The half-width of the interval of Σ `residuals` ÷ Σ `weights` that allows for periods. 0 if there are none.
    pub fn compute_period_margin(&self, residuals: &[f64], weights: &[f64]) -> f64 {
        Uncertainty::from_errors(self.resamples.list_period_errors(residuals, weights))
            .compute_margins(self.level)[0]
    }

    pub fn compute_t_interval(
        &self,
        center: f64,
        standard_error: f64,
        degrees_of_freedom: f64,
    ) -> Option<Interval> {
        let half_width = compute_t_critical_value(self.level, degrees_of_freedom) * standard_error;
        Interval { low: center - half_width, high: center + half_width }.into_non_degenerate()
    }
}

/// Standard deviation of the finite `draws`, times √(n ÷ (n − 1)), where n is the effective unit count
/// of the minority class. Returns `None` if n < 2, where no variance can be estimated.
pub fn compute_bootstrap_se(
    draws: impl Iterator<Item = f64>,
    support: EffectiveCounts,
) -> Option<f64> {
    let draws: Vec<f64> = draws.filter(|draw| draw.is_finite()).collect();
    let (count, minority_count) = (draws.len() as f64, support.get_minority_count());
    let mean = draws.iter().sum::<f64>() / count;
    let variance =
        draws.iter().map(|draw| (draw - mean) * (draw - mean)).sum::<f64>() / (count - 1.0);
    Some((variance * minority_count / (minority_count - 1.0)).sqrt()).filter(|standard_error| {
        minority_count >= 2.0 && standard_error.is_finite() && *standard_error > 1e-14
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::testing::{assert_near, make_bootstrap};

    #[test]
    fn percentile_interval_matches_numpy() {
        // numpy.percentile([1, 2, 4, 8, 16], [2.5, 97.5])
        let draws = [16.0, 1.0, f64::NAN, 4.0, 2.0, 8.0];
        let interval = make_bootstrap(5, IntervalMethod::Percentile)
            .compute_percentile_interval(draws.into_iter())
            .unwrap();
        assert_near(interval.low, 1.1);
        assert_near(interval.high, 15.2);
    }

    #[test]
    fn clopper_pearson_matches_scipy_and_contains_proportion() {
        // scipy.stats.binomtest(3, 10).proportion_ci(method="exact")
        let interval = Interval::compute_clopper_pearson(0.3, 10.0, 0.95);
        assert_near(interval.low, 0.066_739_511_177_734);
        assert_near(interval.high, 0.652_452_850_059_997);
        for trials in [0.4, 1.0, 2.7, 33.3, 1e4, 1e6, 5e7] {
            for proportion in [0.0, 1e-8, 1e-5, 0.003, 0.5, 0.98, 1.0] {
                let exact = Interval::compute_clopper_pearson(proportion, trials, 0.95);
                assert!(
                    exact.low < exact.high && exact.contains(proportion),
                    "{proportion} of {trials}"
                );
                let wilson = Interval::compute_wilson(proportion, trials, 0.95);
                let ratio = (exact.high - exact.low) / (wilson.high - wilson.low);
                assert!((0.85..1.6).contains(&ratio), "{proportion} of {trials}: {ratio}");
            }
        }
    }

    #[test]
    fn wilson_interval_matches_scipy() {
        // scipy.stats.binomtest(3, 10).proportion_ci(method="wilson")
        let interval = Interval::compute_wilson(0.3, 10.0, 0.95);
        assert_near(interval.low, 0.107_791_267_406_301);
        assert_near(interval.high, 0.603_221_852_538_855);
    }
}
