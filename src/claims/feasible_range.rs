//! The feasible range of a metric, by definition or given a bin table.

use forecheck_numerics::stats::Interval;
use forecheck_schema::{Metric, Spec};

use super::bin_table::MetricBounds;

pub fn get_metric_domain(metric: Metric) -> Interval {
    let definition = metric.get_definition();
    let [low, high] = definition.bounds.map(|bound| bound.clamp(f64::MIN, f64::MAX));
    // A squared error doubles when it is summed over both classes.
    Interval { low, high: if definition.is_squared_error { 2.0 * high } else { high } }
}

/// Returns `None` if the table does not bound `metric`. Metrics that use the reference need `spec.reference`.
pub fn compute_table_range(metric: Metric, bounds: &MetricBounds, spec: &Spec) -> Option<Interval> {
    let reference_brier = || match spec.reference.as_deref()? {
        "sample" => Some(bounds.bound_uncertainty()),
        constant => {
            let probability: f64 =
                constant.parse().ok().filter(|probability| (0.0..=1.0).contains(probability))?;
            Some(
                bounds
                    .bound_observed_rate()
                    .map(|rate| rate * (1.0 - 2.0 * probability) + probability * probability),
            )
        }
    };
    Some(match metric {
        Metric::Rows => Interval::from_point(bounds.count_rows()),
        Metric::Positives => bounds.bound_positives(),
        Metric::Clusters | Metric::CertainMisses => {
            Interval { low: 0.0, high: bounds.count_rows() }
        }
        Metric::Observed => bounds.bound_observed_rate(),
        Metric::MeanForecast => bounds.bound_mean_forecast(),
        Metric::Gap => bounds.bound_gap(),
        Metric::Brier => bounds.bound_brier(),
        Metric::ReferenceBrier => reference_brier()?,
        Metric::Skill => compute_skill_range(bounds.bound_brier(), reference_brier()?),
        Metric::SkillInSample => {
            compute_skill_range(bounds.bound_brier(), bounds.bound_uncertainty())
        }
        Metric::Auroc => bounds.bound_auroc(),
        Metric::LogLoss => bounds.bound_log_loss(),
        Metric::Ote => bounds.bound_ote(),
        Metric::Ece => bounds.bound_ece(),
        Metric::Reliability => bounds.bound_reliability(),
        Metric::Resolution => bounds.bound_resolution(),
        Metric::Mcb => Interval { low: 0.0, ..bounds.bound_brier() },
        Metric::Dsc => Interval { low: 0.0, ..bounds.bound_uncertainty() },
        Metric::Unc => bounds.bound_uncertainty(),
        _ => return None,
    })
}

pub fn compute_skill_range(brier: Interval, reference_brier: Interval) -> Interval {
    compute_ratio_range(brier, reference_brier).map(|ratio| 1.0 - ratio)
}

/// `numerator` and `denominator` must be non-negative.
pub fn compute_ratio_range(numerator: Interval, denominator: Interval) -> Interval {
    let compute_ratio =
        |numerator: f64, denominator: f64| numerator / denominator.max(f64::MIN_POSITIVE);
    Interval {
        low: compute_ratio(numerator.low, denominator.high),
        high: compute_ratio(numerator.high, denominator.low),
    }
}
