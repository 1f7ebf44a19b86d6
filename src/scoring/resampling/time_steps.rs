//! The distinct times of a file, and the length of the blocks that keep dependent times together.

use forecheck_numerics::{
    column::{DictionaryColumn, Keys},
    sort_keys::{select_nth_number, sort_integers},
    stats::autocorrelation,
};
use forecheck_schema::spec::Scale;
use forecheck_table::formula::combine_columns;

use super::MIN_PERIOD_COUNT;
use crate::select::{ForecastTimes, Forecasts};

const MIN_BLOCK_COUNT: u32 = 25;
/// Forecasts of one overlapping series give adjacent outcomes or errors at least this correlation.
const MIN_OVERLAP_CORRELATION: f64 = 0.2;
/// A horizon is fixed if this share of the rows lie within `HORIZON_TOLERANCE` of the median.
const MIN_FIXED_HORIZON_SHARE: f64 = 0.8;
const HORIZON_TOLERANCE: f64 = 0.25;

/// The distinct times, and each row's index into them (`times.len()` for a missing time).
pub struct TimeSteps {
    pub times: Vec<f64>,
    pub step_indices: DictionaryColumn<u32>,
}

impl TimeSteps {
    pub fn new(row_times: &DictionaryColumn<f64>) -> Self {
        let (times, step_indices) = row_times.compute_ranks();
        Self { times, step_indices }
    }

    /// A step is a calendar day, unless there are few.
    pub fn from_issue_times(issue_times: &DictionaryColumn<f64>, is_calendar: bool) -> Self {
        let days = is_calendar.then(|| Self::new(&issue_times.map(|time| time.floor())));
        days.filter(|days| days.times.len() >= MIN_PERIOD_COUNT)
            .unwrap_or_else(|| Self::new(issue_times))
    }

    /// Returns the serial length; else 1 if rows share a step; else 0. Correlation within a step is not tested
    /// first, because a correlation too weak to detect still invalidates the intervals.
    pub fn choose_block_length(&self, forecasts: &Forecasts, has_few_periods: bool) -> u32 {
        let groups_rows_by_step = forecasts.spec.independent != Some(true)
            && !has_few_periods
            && self.times.len() >= MIN_PERIOD_COUNT
            && self.step_indices.len() > self.times.len();
        self.choose_serial_length(forecasts).max(groups_rows_by_step.into())
    }

    /// Returns 2 to 4 times the overlap of the forecasts or their autocorrelation lag, or 0 if there is neither.
    pub fn choose_serial_length(&self, forecasts: &Forecasts) -> u32 {
        let is_independent = forecasts.spec.independent == Some(true);
        if is_independent && forecasts.spec.lag.is_none() {
            return 0;
        }
        let [row_counts, terms @ ..] = self.compute_step_totals(forecasts);
        // A long horizon alone is no evidence that the questions are related.
        let is_correlated = |totals: &Vec<f64>| {
            autocorrelation::compute_adjacent_correlation(totals, &row_counts)
                .is_none_or(|correlation| correlation >= MIN_OVERLAP_CORRELATION)
        };
        let overlap = forecasts
            .time
            .as_ref()
            .filter(|time| {
                forecasts.clusters.is_none()
                    && terms[..2].iter().any(is_correlated)
                    && has_fixed_horizon(time)
            })
            .map_or(0, |time| {
                time.known_at.as_ref().map_or(0, |known| self.compute_median_lag(known))
            });
        let correlation_lags = terms
            .iter()
            .map(|totals| autocorrelation::estimate_correlation_lag(totals, &row_counts) as u32);
        let max_lag = correlation_lags.fold(if overlap > 1 { overlap } else { 0 }, u32::max);
        // Autocorrelation extends past the detectable lag, so blocks grow while `MIN_BLOCK_COUNT` remain.
        (4 * max_lag).min(row_counts.len() as u32 / MIN_BLOCK_COUNT).max(2 * max_lag)
    }

    /// Returns, per step, the forecast count and the sums of outcomes, errors and squared errors.
    fn compute_step_totals(&self, forecasts: &Forecasts) -> [Vec<f64>; 4] {
        let mut totals = autocorrelation::StepTotals::new(self.times.len());
        for forecaster in &forecasts.forecasters {
            let forecast =
                (forecasts.spec.scale != Some(Scale::Score)).then_some(&forecaster.forecast);
            totals.add_rows(
                &self.step_indices,
                forecast,
                &forecasts.outcome,
                forecaster.rows.as_deref(),
            );
        }
        totals.into_columns()
    }

    /// The median number of steps from a forecast until its outcome is known.
    fn compute_median_lag(&self, outcome_times: &DictionaryColumn<f64>) -> u32 {
        let known_step =
            outcome_times.map(|&known| self.times.partition_point(|&time| time < known) as u32);
        let lags = known_step
            .iter()
            .zip(self.step_indices.iter())
            .filter_map(|(known, made)| known.checked_sub(made));
        let mut lags: Vec<u32> = lags.collect();
        sort_integers(&mut lags);
        lags.get(lags.len() / 2).copied().unwrap_or(0)
    }

    /// Returns each row's block of at least `length` steps, and the block count, which is also the index of a
    /// missing time. A cluster goes entirely into its last row's block.
    pub fn assign_blocks(
        &self,
        length: u32,
        clusters: Option<&Keys>,
    ) -> (DictionaryColumn<u32>, usize) {
        let step_count = self.times.len().max(1) as u64;
        let block_count = (step_count / u64::from(length)).max(1);
        let mut blocks =
            self.step_indices.map(|&step| (u64::from(step) * block_count / step_count) as f64);
        if let Some(clusters) = clusters {
            blocks = DictionaryColumn::new(
                clusters.compute_group_max(&blocks),
                clusters.get_ids().clone(),
            );
        }
        (blocks.map(|&block| block as u32), block_count as usize)
    }
}

/// Whether nearly every outcome became known about equally long after its forecast, as in one rolling series.
pub fn has_fixed_horizon(time: &ForecastTimes) -> bool {
    let Some(known_at) = &time.known_at else { return false };
    let horizons = combine_columns(known_at, &time.issued_at, |known, issued| known - issued);
    let mut horizons: Vec<f64> = horizons.iter().filter(|horizon| !horizon.is_nan()).collect();
    let count = horizons.len();
    if count == 0 {
        return false;
    }
    let (median, _) = select_nth_number(&mut horizons, count / 2);
    let fixed_count = horizons
        .iter()
        .filter(|&horizon| (horizon - median).abs() <= HORIZON_TOLERANCE * median.abs())
        .count();
    fixed_count as f64 >= MIN_FIXED_HORIZON_SHARE * count as f64
}
