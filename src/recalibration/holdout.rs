//! Evaluates each method on held-out rows: a forward test with a time column, else cross-validation.

use forecheck_numerics::sort_keys::sort_integers;
use forecheck_schema::{
    format::{format_count, format_decimal, format_integer, format_percent},
    report::{CertifiedRange, Estimate, HighProbabilityGap, HoldoutTest},
    spec::{Method, OutsideBand},
};

use super::{
    fit,
    fit::FitError,
    partition::Partition,
    rows::{AuditDataset, AuditRow},
    sums,
    sums::TestSet,
};

const FOLD_COUNT: u32 = 10;

/// A split of the rows into training and test data.
pub struct HoldoutSplit {
    pub test_set: TestSet,
    source: TrainingSource,
    sentence: String,
}

enum TrainingSource {
    /// The rows whose outcomes were known before any test forecast was made, and the count of the
    /// other earlier rows.
    Past(Vec<AuditRow>, usize),
    Folds(Partition),
}

impl HoldoutSplit {
    pub fn new(subject: &AuditDataset, rows: &[AuditRow]) -> Self {
        if subject.has_time() {
            Self::new_forward(subject, rows)
        } else {
            Self::new_cross_validation(subject, rows)
        }
    }

    fn new_forward(subject: &AuditDataset, rows: &[AuditRow]) -> Self {
        let cutoff = find_cutoff_period(rows, subject.rules.fit_share);
        let training_rows: Vec<AuditRow> =
            rows.iter().copied().filter(|row| row.outcome_period <= cutoff).collect();
        let test_rows: Vec<AuditRow> =
            rows.iter().copied().filter(|row| row.forecast_period >= cutoff).collect();
        let periods = Partition::new(test_rows.iter().map(|row| row.forecast_period)).ids;
        let mut sentence = match periods.first() {
            Some(&first) => format!(
                "Fitted on {} whose outcomes were known before {}, and scored on {} in the {} from then on.",
                format_count(training_rows.len(), "row"),
                subject.periods.format_label(first),
                format_count(test_rows.len(), "row"),
                format_count(periods.len(), "period"),
            ),
            None => "No period is left to test on.".to_owned(),
        };
        let pending_count = rows.len() - training_rows.len() - test_rows.len();
        if pending_count > 0 && !test_rows.is_empty() {
            let pending_text = format_integer(pending_count);
            sentence +=
                &format!(" Earlier rows still undecided then ({pending_text}) are in neither.");
        }
        let test_set = TestSet::new(
            test_rows,
            |row| subject.get_resampling_unit(row.end_period),
            subject.spec,
        );
        Self { test_set, source: TrainingSource::Past(training_rows, pending_count), sentence }
    }

    fn new_cross_validation(subject: &AuditDataset, rows: &[AuditRow]) -> Self {
        let folds = Partition::new(rows.iter().map(|row| row.cluster % FOLD_COUNT));
        let cluster_note = if subject.has_clusters() { " of whole events" } else { "" };
        let sentence = format!(
            "Cross-validated in {}{cluster_note}, each scored by a map fitted to the others.",
            format_count(folds.count, "fold")
        );
        let test_set = TestSet::new(rows.to_vec(), |row| row.cluster, subject.spec);
        Self { test_set, source: TrainingSource::Folds(folds), sentence }
    }

    /// Each tested row's recalibrated forecast.
    pub fn predict_test_rows(
        &self,
        subject: &AuditDataset,
        method: Method,
    ) -> Result<Vec<f64>, FitError> {
        let (rows, rules) = (&self.test_set.rows, &subject.rules);
        match &self.source {
            _ if rows.is_empty() => Err("no later period is left to test on".to_owned()),
            TrainingSource::Past(training_rows, pending_count) => {
                let map =
                    fit::fit_map(training_rows, method, rules).map_err(
                        |cause| match pending_count {
                            0 => cause,
                            _ => format!(
                                "{cause}, leaving aside {} whose outcome was not yet known",
                                format_count(*pending_count, "earlier row")
                            ),
                        },
                    )?;
                Ok(rows.iter().map(|row| map.map_forecast(row.forecast)).collect())
            }
            TrainingSource::Folds(folds) => {
                let maps = fit::fit_leave_one_out(rows, folds, method, rules, &|| ());
                let held_out = rows.iter().zip(&folds.part_by_row);
                let predicted = held_out.map(|(row, &fold)| {
                    Some(maps[fold as usize].as_ref()?.map_forecast(row.forecast))
                });
                predicted.collect::<Option<_>>().ok_or_else(|| {
                    let fit_error = fit::fit_map(rows, method, rules).err();
                    fit_error.unwrap_or("without one of the folds, too little is left".to_owned())
                })
            }
        }
    }

    /// Returns `predicted`, with the training rows' base rate in place of each value outside `certified`.
    pub fn substitute_base_rate(
        &self,
        predicted: &[f64],
        certified: Option<CertifiedRange>,
    ) -> Option<Vec<f64>> {
        let TrainingSource::Past(training_rows, _) = &self.source else { return None };
        let base_rate = sums::compute_base_rate(training_rows)?;
        let serve_row = |(row, &recalibrated): (&AuditRow, &f64)| {
            let is_outside = OutsideBand::BaseRate.serves_base_rate(certified, row.forecast);
            if is_outside { base_rate } else { recalibrated }
        };
        Some(self.test_set.rows.iter().zip(predicted).map(serve_row).collect())
    }

    pub fn sum_deltas_by_unit(&self, predicted: &[f64]) -> Vec<[f64; 2]> {
        self.test_set.sum_by_unit(|index, row| Some(row.compute_brier_delta(predicted[index])))
    }

    pub fn estimate_delta(&self, predicted: &Result<Vec<f64>, FitError>) -> Estimate {
        match predicted {
            Ok(predicted) => self.test_set.estimate_mean(&self.sum_deltas_by_unit(predicted)),
            Err(cause) => Estimate::new_absent(&format!("No map could be tested: {cause}.")),
        }
    }

    pub fn build_trial(&self, delta: Estimate) -> HoldoutTest {
        let errors =
            self.test_set.sum_by_unit(|_, row| Some(row.compute_squared_error(row.forecast)));
        let (row_count, sentence) = (self.test_set.rows.len(), self.sentence.clone());
        HoldoutTest {
            rows: row_count,
            raw_brier: sums::compute_mean(sums::compute_total(errors)),
            delta,
            sentence,
        }
    }

    pub fn compute_high_probability_gap(
        &self,
        predicted: &[f64],
        threshold: f64,
    ) -> Option<HighProbabilityGap> {
        let estimate_gap = |forecast: &dyn Fn(usize, &AuditRow) -> f64| {
            let compute_residual = |index, row: &AuditRow| {
                (row.forecast > threshold).then(|| row.outcome - forecast(index, row))
            };
            self.test_set.estimate_mean(&self.test_set.sum_by_unit(compute_residual))
        };
        let (before, after) =
            (estimate_gap(&|_, row| row.forecast), estimate_gap(&|index, _| predicted[index]));
        let row_count = self.test_set.rows.iter().filter(|row| row.forecast > threshold).count();
        let format_gap = |gap: f64| {
            let side = if gap < 0.0 { "high" } else { "low" };
            format!("{} points too {side}", format_decimal(100.0 * gap.abs(), 1))
        };
        let sentence = format!(
            "On {} held out with forecasts above {}, the raw forecasts were {}, and the recalibrated ones {}.",
            format_count(row_count, "row"),
            format_percent(threshold),
            format_gap(before.value?),
            format_gap(after.value?),
        );
        Some(HighProbabilityGap { rows: row_count, before, after, sentence })
    }
}

/// Returns the first test period: the next non-empty one after the shortest prefix of periods that
/// contains `share` of `rows`.
fn find_cutoff_period(rows: &[AuditRow], share: f64) -> u32 {
    let mut forecast_periods: Vec<u32> = rows.iter().map(|row| row.forecast_period).collect();
    // Without the 1e-9 tolerance, 0.55 × 100 would round up to 56 rows.
    let min_rows = (share * forecast_periods.len() as f64 - 1e-9).ceil().max(1.0) as usize;
    sort_integers(&mut forecast_periods);
    let last_fitted = forecast_periods[min_rows - 1];
    forecast_periods.into_iter().find(|&period| period > last_fitted).unwrap_or(last_fitted + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cutoff_follows_shortest_period_prefix_with_fit_share() {
        let rows = [0, 0, 0, 1, 4, 4, 4, 5, 5, 6]
            .map(|forecast_period| AuditRow { forecast_period, ..AuditRow::default() });
        assert_eq!(
            [0.3, 0.4, 0.41, 0.95].map(|share| find_cutoff_period(&rows, share)),
            [1, 4, 5, 7]
        );
    }
}
