//! Computes a metric's point estimate on one forecaster's rows under a set of conventions.

use std::{cell::OnceCell, ops::Range};

use forecheck_numerics::{
    options::ClosedEdge,
    stats::{Sample, Series, auroc, corp, edges, slope},
};
use forecheck_schema::{
    Metric,
    spec::{Bins, Closed, Scale},
};

use super::{
    ClaimSubject, Convention, bin_table, categorical, categorical::CategoricalEvaluator, sample,
};
use crate::{
    scoring::{Grouping, binary, categorical::MAX_CATEGORY_COUNT},
    select::Forecasts,
};

/// Evaluates metrics on the rows of one `ClaimSubject`.
pub struct MetricEvaluator<'a> {
    forecasts: &'a Forecasts,
    grouping: Option<&'a Grouping>,
    subject: ClaimSubject,
    series: Series,
    categorical: Option<CategoricalEvaluator<'a>>,
    /// One per shared category.
    category_evaluators: OnceCell<Vec<Self>>,
    reference_brier: OnceCell<f64>,
    /// Unscaled values of the current metric and bin, shared by conventions that only scale the value.
    cache: Vec<CachedValue>,
}

struct CachedValue {
    key: (Metric, Option<bin_table::BinRange>),
    conventions: Vec<Convention>,
    value: Option<f64>,
}

impl<'a> MetricEvaluator<'a> {
    /// Returns `None` if `subject` has no rows. `row_conventions` are those that change the rows.
    pub fn new(
        forecasts: &'a Forecasts,
        grouping: Option<&'a Grouping>,
        subject: &ClaimSubject,
        row_conventions: &[&Convention],
    ) -> Option<Self> {
        Some(Self {
            forecasts,
            grouping,
            subject: subject.clone(),
            series: Series::new(sample::select_sample(
                forecasts,
                grouping,
                subject,
                row_conventions,
            )?),
            categorical: sample::select_whole_forecasts(forecasts, grouping, subject),
            category_evaluators: OnceCell::new(),
            reference_brier: OnceCell::new(),
            cache: Vec::new(),
        })
    }

    /// Returns `None` if `metric` is undefined or infinite.
    pub fn evaluate_metric(
        &mut self,
        metric: Metric,
        bin: Option<bin_table::BinRange>,
        conventions: &[&Convention],
    ) -> Option<f64> {
        let is_categorical =
            self.categorical.is_some() && categorical::is_categorical_metric(metric, conventions);
        let scoring_conventions = conventions
            .iter()
            .filter(|convention| self.get_scale_factor(convention, is_categorical).is_none());
        let scoring_conventions: Vec<Convention> =
            scoring_conventions.map(|&convention| convention.clone()).collect();
        self.cache.retain(|entry| entry.key == (metric, bin));
        let cached = self
            .cache
            .iter()
            .find(|cached| cached.conventions == scoring_conventions)
            .map(|cached| cached.value);
        let value = cached.unwrap_or_else(|| {
            let value = match self.categorical.as_ref().filter(|_| is_categorical) {
                Some(categorical) => categorical.compute_metric(metric, &scoring_conventions),
                None => self.compute_metric(metric, bin, &scoring_conventions),
            };
            let value = value.filter(|value| value.is_finite());
            self.cache.push(CachedValue {
                key: (metric, bin),
                conventions: scoring_conventions,
                value,
            });
            value
        });
        Some(
            value?
                * conventions
                    .iter()
                    .filter_map(|convention| self.get_scale_factor(convention, is_categorical))
                    .product::<f64>(),
        )
    }

    /// Returns the multiplier of a `convention` that only scales the value, and `None` for any other.
    fn get_scale_factor(&self, convention: &Convention, is_categorical: bool) -> Option<f64> {
        // Each event has one winner, so the number of sides is the reciprocal of the positive rate.
        let count_sides =
            || if self.forecasts.has_all_sides { 1.0 / self.compute_mean(|_, y| y) } else { 2.0 };
        match convention {
            // A categorical Brier score is already summed.
            Convention::Summed if is_categorical => Some(1.0),
            Convention::HalfSummed if is_categorical => Some(0.5),
            Convention::Summed => Some(count_sides()),
            Convention::HalfSummed => Some(count_sides() / 2.0),
            Convention::LogBase(base) => Some(1.0 / libm::log(f64::from(*base))),
            Convention::Negated => Some(-1.0),
            Convention::Percent => Some(100.0),
            Convention::Truncated => Some(1.0),
            _ => None,
        }
    }

    fn compute_metric(
        &self,
        metric: Metric,
        bin: Option<bin_table::BinRange>,
        conventions: &[Convention],
    ) -> Option<f64> {
        let (series, spec) = (&self.series, &self.forecasts.spec);
        let is_valid_for_scores =
            metric.get_definition().is_outcome_only || metric == Metric::Auroc;
        if spec.scale == Some(Scale::Score) && !is_valid_for_scores {
            return None;
        }
        let (mut bins, mut closed, mut clip) = (None, spec.get_closed_edge(), 0.0);
        for convention in conventions {
            match convention {
                Convention::Bins(other) => bins = Some(other.clone()),
                Convention::Closed(other) => closed = *other,
                Convention::Clip(other) => clip = *other,
                Convention::ClasswiseEce if self.subject.category.is_none() => {
                    return self.compute_classwise_mean(metric, conventions);
                }
                _ => {}
            }
        }
        let runs = match bin {
            Some(bin) => self.find_bin_runs(bin, bins.as_ref(), closed)?,
            None => series.get_run_range(),
        };
        let average_over_bins = |term: &dyn Fn(f64, f64) -> f64| {
            let bands = edges::compute_bin_ranges(
                series,
                &bins.clone().unwrap_or(spec.get_bins()),
                closed.into(),
            )?;
            let nonempty_bands = bands.into_iter().filter(|band| !band.runs.is_empty());
            let terms = nonempty_bands.map(|band| {
                let band_mean = |term: fn(f64, f64) -> f64| {
                    compute_weighted_mean(series, band.runs.clone(), term)
                };
                series.sum_weights(series.get_row_range(band.runs.clone()))
                    * term(band_mean(|p, _| p), band_mean(|_, y| y))
            });
            Some(terms.sum::<f64>() / series.sum_weights(0..series.get_row_count()))
        };
        let compute_skill = |reference: f64| {
            (reference > 1e-15).then(|| 1.0 - self.compute_mean(compute_squared_error) / reference)
        };
        Some(match metric {
            Metric::Rows => series.get_row_range(runs).len() as f64,
            Metric::Positives => {
                let positive_runs =
                    series.iter_runs(runs).filter(|(run, _)| run.get_outcome() == 1.0);
                positive_runs.map(|(_, rows)| rows.len()).sum::<usize>() as f64
            }
            // The cluster count comes from the report, under the report's own spec only.
            Metric::Clusters => return None,
            Metric::CertainMisses => series
                .count_rows_where(|p, y| compute_clipped_log_loss(p, y, 0.0).is_infinite())
                as f64,
            Metric::Observed => compute_weighted_mean(series, runs, |_, y| y),
            Metric::MeanForecast => compute_weighted_mean(series, runs, |p, _| p),
            Metric::Gap => compute_weighted_mean(series, runs, |p, y| y - p),
            Metric::Brier => self.compute_mean(compute_squared_error),
            Metric::ReferenceBrier => self.compute_reference_brier(conventions),
            Metric::Skill => compute_skill(self.compute_reference_brier(conventions))?,
            Metric::SkillInSample => compute_skill(self.compute_uncertainty())?,
            Metric::Auroc => auroc::compute_auroc(series)?,
            Metric::LogLoss => {
                compute_weighted_mean(series, runs, |p, y| compute_clipped_log_loss(p, y, clip))
            }
            Metric::Ote => self.compute_mean(|_, y| y) / self.compute_mean(|p, _| p),
            Metric::Ece => average_over_bins(&|p, y| (p - y).abs())?,
            Metric::Reliability => average_over_bins(&compute_squared_error)?,
            Metric::Resolution => {
                let rate = self.compute_mean(|_, y| y);
                average_over_bins(&|_, y| compute_squared_error(rate, y))?
            }
            Metric::Mcb => corp::decompose_brier(series).miscalibration,
            Metric::Dsc => corp::decompose_brier(series).discrimination,
            Metric::Unc => self.compute_uncertainty(),
            Metric::Intercept => slope::fit_calibration_line(series)?[0],
            Metric::Slope => slope::fit_calibration_line(series)?[1],
            Metric::Rps | Metric::Accuracy => return None,
            // No convention changes the formula of any other metric.
            #[allow(unreachable_patterns, reason = "covers new entries of the metric registry")]
            _ => binary::compute_point_estimate(metric, series, self.forecasts)?,
        })
    }

    /// Returns the mean of `metric` over the shared categories, each against the rest.
    fn compute_classwise_mean(&self, metric: Metric, conventions: &[Convention]) -> Option<f64> {
        let categories = self.categorical.as_ref()?.categories;
        if !categories.is_shared || categories.names.len() > MAX_CATEGORY_COUNT {
            return None;
        }
        let build_evaluator = |name: &String| {
            let subject = ClaimSubject { category: Some(name.clone()), ..self.subject.clone() };
            Self::new(self.forecasts, self.grouping, &subject, &[])
        };
        let evaluators = self
            .category_evaluators
            .get_or_init(|| categories.names.iter().filter_map(build_evaluator).collect());
        let values =
            evaluators.iter().map(|evaluator| evaluator.compute_metric(metric, None, conventions));
        Some(values.sum::<Option<f64>>()? / evaluators.len() as f64)
    }

    /// Returns the runs in the range `bin` or, with quantile `bins`, in the bin that contains its middle run.
    fn find_bin_runs(
        &self,
        bin: bin_table::BinRange,
        bins: Option<&Bins>,
        closed: Closed,
    ) -> Option<Range<usize>> {
        let series = &self.series;
        let find_runs = |closed| {
            let mut bands = edges::compute_bin_ranges(
                series,
                &Bins::Edges(vec![0.0, bin.from, bin.to, 1.0]),
                closed,
            )?;
            let [below, inside, above] =
                [0, 1, 2].map(|index| std::mem::take(&mut bands[index].runs));
            let start = if bin.from == 0.0 { below.start } else { inside.start };
            Some(start..if bin.to == 1.0 { above.end } else { inside.end })
        };
        let runs = if bin.from == bin.to {
            find_runs(ClosedEdge::Left)?.start..find_runs(ClosedEdge::Right)?.end
        } else {
            find_runs(bin.closed.unwrap_or(closed).into())?
        };
        let Some(bins) = bins else { return Some(runs) };
        let middle = runs.start.midpoint(runs.end);
        let bands = edges::compute_bin_ranges(series, bins, closed.into())?.into_iter();
        let contains_middle = |band: &edges::BinRange| band.runs.contains(&middle);
        bands.into_iter().find(contains_middle).map(|band| band.runs)
    }

    fn compute_reference_brier(&self, conventions: &[Convention]) -> f64 {
        let sample = &self.series.sample;
        match &sample.reference {
            _ if conventions.contains(&Convention::CoinFlipReference) => {
                self.compute_mean(|_, y| compute_squared_error(0.5, y))
            }
            _ if conventions.contains(&Convention::UniformReference) => {
                self.compute_mean(|_, y| compute_squared_error(self.get_uniform_probability(), y))
            }
            Some(reference) if !conventions.contains(&Convention::SampleReference) => {
                *self.reference_brier.get_or_init(|| {
                    let series =
                        Series::new(Sample { forecast: reference.clone(), ..sample.clone() });
                    compute_weighted_mean(&series, series.get_run_range(), compute_squared_error)
                })
            }
            _ => self.compute_uncertainty(),
        }
    }

    /// The probability that `reference: 0.5` gives each row: only a category's own reference is 1 ÷ K.
    fn get_uniform_probability(&self) -> f64 {
        let categories =
            self.forecasts.categories.as_ref().filter(|_| self.subject.category.is_some());
        categories.map_or(0.5, |categories| 1.0 / categories.names.len() as f64)
    }

    fn compute_uncertainty(&self) -> f64 {
        let rate = self.compute_mean(|_, y| y);
        self.compute_mean(|_, y| compute_squared_error(rate, y))
    }

    fn compute_mean(&self, term: impl Fn(f64, f64) -> f64) -> f64 {
        compute_weighted_mean(&self.series, self.series.get_run_range(), term)
    }
}

/// The weighted mean of `term(forecast, outcome)`; NaN where there are no rows.
fn compute_weighted_mean(
    series: &Series,
    runs: Range<usize>,
    term: impl Fn(f64, f64) -> f64,
) -> f64 {
    let weight = series.sum_weights(series.get_row_range(runs.clone()));
    let terms = series
        .iter_runs(runs)
        .map(|(run, rows)| series.sum_weights(rows) * term(run.forecast, run.get_outcome()));
    terms.sum::<f64>() / weight
}

fn compute_squared_error(forecast: f64, outcome: f64) -> f64 {
    (forecast - outcome) * (forecast - outcome)
}

fn compute_clipped_log_loss(forecast: f64, outcome: f64, clip: f64) -> f64 {
    forecheck_numerics::stats::scores::compute_log_loss(forecast.clamp(clip, 1.0 - clip), outcome)
}
