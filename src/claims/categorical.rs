//! Point estimates of categorical metrics under a set of conventions.

use forecheck_numerics::stats::categorical::compute_constant_briers;
use forecheck_schema::Metric;

use super::Convention;
use crate::{
    scoring::categorical::{ForecastLoss, compute_mean_loss, compute_sample_rates},
    select::Categories,
};

/// The whole forecasts that a claim refers to.
pub struct CategoricalEvaluator<'a> {
    pub categories: &'a Categories,
    pub losses: Vec<ForecastLoss>,
}

/// Whether `metric` is computed from whole forecasts under `conventions`, as opposed to yes/no rows.
pub fn is_categorical_metric(metric: Metric, conventions: &[&Convention]) -> bool {
    match metric {
        Metric::Rows => conventions.contains(&&Convention::WholeForecasts),
        Metric::Rps | Metric::Accuracy => true,
        _ => metric.has_pooled_variant() && !conventions.contains(&&Convention::Pooled),
    }
}

impl CategoricalEvaluator<'_> {
    /// Returns `None`, NaN or infinity if `metric` is undefined.
    pub fn compute_metric(&self, metric: Metric, conventions: &[Convention]) -> Option<f64> {
        let compute_mean =
            |get_term: &dyn Fn(&ForecastLoss) -> f64| compute_mean_loss(&self.losses, get_term);
        let has_convention = |convention| conventions.contains(&convention);
        let compute_brier = |get_brier: &dyn Fn(&ForecastLoss) -> f64| match has_convention(
            Convention::PerCategory,
        ) {
            true => compute_mean(&|loss| get_brier(loss) / f64::from(loss.category_count)),
            false => compute_mean(get_brier),
        };
        let compute_in_sample_brier = || {
            if !self.categories.is_shared {
                return compute_brier(&ForecastLoss::compute_uniform_brier);
            }
            let briers =
                compute_constant_briers(&compute_sample_rates(&self.losses, self.categories));
            compute_brier(&|loss| briers[loss.winner_category as usize])
        };
        let compute_reference_brier = || {
            if has_convention(Convention::SampleReference) {
                compute_in_sample_brier()
            } else if has_convention(Convention::UniformReference) {
                compute_brier(&ForecastLoss::compute_uniform_brier)
            } else {
                compute_brier(&|loss| loss.reference_brier)
            }
        };
        let compute_skill = |reference: f64| {
            (reference > 1e-15).then(|| 1.0 - compute_brier(&|loss| loss.brier) / reference)
        };
        Some(match metric {
            Metric::Rows => self.losses.len() as f64,
            Metric::Brier => compute_brier(&|loss| loss.brier),
            Metric::ReferenceBrier => compute_reference_brier(),
            Metric::Skill => compute_skill(compute_reference_brier())?,
            Metric::SkillInSample => compute_skill(compute_in_sample_brier())?,
            Metric::LogLoss => {
                let clip = conventions.iter().find_map(Convention::get_clip).unwrap_or(0.0);
                compute_mean(&|loss| -libm::log(loss.winner_probability.clamp(clip, 1.0 - clip)))
            }
            Metric::Rps if !self.categories.is_ordered => return None,
            Metric::Rps if has_convention(Convention::UndividedRps) => {
                compute_mean(&|loss| loss.rps * f64::from(loss.category_count - 1))
            }
            Metric::Rps => compute_mean(&|loss| loss.rps),
            Metric::Accuracy => compute_mean(&|loss| loss.accuracy),
            _ => return None,
        })
    }
}
