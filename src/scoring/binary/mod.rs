//! Scores forecasts of yes/no outcomes.

pub mod curves;
mod diagnostics;
mod formulas;
mod reliability;

use forecheck_numerics::stats::{
    Bootstrap, Sample, Series, auroc::Auroc, bins::Reliability,
    effective_size::compute_effective_row_count, scores::ScoreSums, support::EffectiveCounts,
};
use forecheck_schema::{
    Result,
    report::{IntervalValidity, PointEstimate, Scores},
    spec::{Bins, View},
};
use formulas::FormulaInputs;
pub use formulas::{
    CERTAIN_MISS_REASON, NOT_PROBABILITIES_REASON, ONE_CLASS_REASON, PERFECT_REFERENCE_REASON,
    compute_point_estimate,
};

use super::{categorical::ForecastLoss, scorer::Scorer};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Overall,
    /// One group. Its cells are tested jointly with other groups'; secondary losses need `View::Diagnostics`.
    Group,
    /// One category against the rest. Its calibration test is one of `category_count`.
    Category {
        category_count: usize,
    },
}

/// The sums and bootstrap draws that a comparison needs from each forecaster.
#[derive(Default)]
pub struct ResampledStatistics {
    /// `None` for scores that are not probabilities.
    pub sums: Option<ScoreSums>,
    pub auroc: Option<Auroc>,
    pub support: EffectiveCounts,
    pub validity: IntervalValidity,
}

pub struct ScoredForecaster {
    pub scores: Scores,
    pub resampled: ResampledStatistics,
    /// The statistics that `scores.bins` is built from.
    pub reliability: Option<Reliability>,
    /// The losses that `scores.categorical` is built from.
    pub losses: Vec<ForecastLoss>,
}

impl ResampledStatistics {
    fn new(
        series: &Series,
        bootstrap: &Bootstrap,
        has_probabilities: bool,
        include_log_loss: bool,
    ) -> Self {
        let resamples = &bootstrap.resamples;
        let sums = has_probabilities.then(|| ScoreSums::new(series, resamples, include_log_loss));
        let support = sums.as_ref().map_or_else(
            || EffectiveCounts::from_series(series, resamples),
            ScoreSums::compute_support,
        );
        Self {
            sums,
            auroc: Auroc::new(series, bootstrap),
            support,
            validity: IntervalValidity::Valid,
        }
    }
}

impl Scorer<'_> {
    pub fn resample_series(&self, scope: Scope, series: &Series) -> ResampledStatistics {
        let is_compared = self.forecasts.forecasters.len() > 1;
        let include_log_loss = is_compared || self.has_secondary_losses(scope);
        let resampled = ResampledStatistics::new(
            series,
            &self.bootstrap,
            self.has_probabilities(),
            include_log_loss,
        );
        let [weights] = match &resampled.sums {
            Some(sums) => [sums.weight.clone()],
            None => {
                series
                    .sum_by_bucket(series.get_run_range(), &self.bootstrap.resamples, |_, _| [1.0])
            }
        };
        let validity = self.assess_intervals(
            series.get_row_count(),
            series.sample.units.get_unit_count(),
            &weights,
        );
        ResampledStatistics { validity, ..resampled }
    }

    pub fn score_sample(&self, name: &str, sample: Sample) -> Result<ScoredForecaster> {
        self.score_in_scope(Scope::Overall, &self.get_spec().get_bins(), name, sample)
    }

    pub fn score_in_scope(
        &self,
        scope: Scope,
        bins: &Bins,
        name: &str,
        sample: Sample,
    ) -> Result<ScoredForecaster> {
        let series = Series::new(sample);
        let resampled = self.resample_series(scope, &series);
        let inputs = FormulaInputs {
            has_all_sides: self.forecasts.has_all_sides && !matches!(scope, Scope::Category { .. }),
            series: &series,
            resampled: &resampled,
            bootstrap: &self.bootstrap,
        };
        let [positives, certain_misses] = series.count_positives_and_certain_misses();
        let mut scores = Scores {
            label: self.forecasts.get_label(name),
            rows: series.get_row_count(),
            clusters: series.sample.units.get_unit_count(),
            positives,
            estimates: inputs.estimate_metrics(self.has_secondary_losses(scope)),
            ..Scores::new_absent(name, NOT_PROBABILITIES_REASON)
        };
        let has_diagnostics = self.get_spec().has_view(View::Diagnostics);
        let Some(sums) = &resampled.sums else {
            let mut scores =
                if has_diagnostics { diagnostics::add_absent_diagnostics(scores) } else { scores };
            scores.restrict_intervals(resampled.validity);
            return Ok(ScoredForecaster {
                scores,
                resampled,
                reliability: None,
                losses: Vec::new(),
            });
        };
        scores.expected_accuracy = Some(sums.compute_expected_accuracy(&series));
        scores.certain_misses = certain_misses;
        scores.effective_rows = PointEstimate::new(compute_effective_row_count(
            &series,
            sums,
            Some(&self.bootstrap.resamples),
        ));
        let (mut scores, reliability) =
            self.with_reliability(scores, &series, bins, scope, resampled.validity)?;
        if has_diagnostics {
            scores = diagnostics::add_diagnostics(scores, &series, reliability.correlation, self);
        }
        scores.restrict_intervals(resampled.validity);
        Ok(ScoredForecaster {
            scores,
            resampled,
            reliability: Some(reliability),
            losses: Vec::new(),
        })
    }

    fn has_secondary_losses(&self, scope: Scope) -> bool {
        scope != Scope::Group || self.get_spec().has_view(View::Diagnostics)
    }
}
