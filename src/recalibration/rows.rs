//! The audited rows of one forecaster, sorted once and assigned to periods.

use forecheck_numerics::{
    batches::collect_in_batches,
    column::{DictionaryColumn, mix_hash},
    shared_sort::SharedSort,
    sort_keys::{collect_sorted_by_bits, pack_u32_pair},
    stats::{Sample, Series, Units},
};
use forecheck_schema::{
    error::Result,
    format::{format_count, format_integer, quote_and_truncate},
    report::{Report, Unit, saved_map::MAX_PERIOD_COUNT},
    spec::{AuditThresholds, Keep, Spec},
};

use super::{periods, periods::Periods};
use crate::select::{ForecastTimes, Forecasts};

#[derive(Debug, Clone, Copy, Default)]
pub struct AuditRow {
    pub forecast: f64,
    pub outcome: f64,
    /// Normalized to a mean of 1.
    pub weight: f64,
    /// Index among the scored rows.
    pub row_index: u32,
    /// Cluster number. Unique to the row if there are no clusters.
    pub cluster: u32,
    /// The period in which the forecast was made.
    pub forecast_period: u32,
    /// The period of its cluster's last forecast.
    pub end_period: u32,
    /// The first period at whose start the outcome was known.
    pub outcome_period: u32,
}

impl AuditRow {
    pub fn compute_squared_error(&self, forecast: f64) -> f64 {
        (forecast - self.outcome) * (forecast - self.outcome)
    }

    pub fn compute_brier_delta(&self, recalibrated: f64) -> f64 {
        self.compute_squared_error(recalibrated) - self.compute_squared_error(self.forecast)
    }

    /// Returns `[weight × term, weight]`, the row's contribution to a weighted mean.
    pub fn to_weighted_term(self, term: f64) -> [f64; 2] {
        [self.weight * term, self.weight]
    }

    /// Returns the row's contribution to the mean gap of forecasts above `threshold`.
    pub fn to_high_gap_term(self, threshold: f64) -> [f64; 2] {
        if self.forecast > threshold {
            self.to_weighted_term(self.outcome - self.forecast)
        } else {
            [0.0; 2]
        }
    }
}

pub struct AuditDataset<'a> {
    pub spec: &'a Spec,
    pub rules: AuditThresholds,
    pub name: &'a str,
    /// Sorted by ascending forecast, independently of the file's row order.
    pub rows: Vec<AuditRow>,
    /// Empty without a time column.
    pub periods: Periods,
    /// Sentences that describe the row selection.
    pub remarks: Vec<String>,
    forecasts: &'a Forecasts,
    /// The number of resampling units; each is a run of consecutive periods.
    block_count: usize,
    sample: Sample,
}

impl<'a> AuditDataset<'a> {
    /// One forecaster's rows; with `after`, only those of later periods.
    pub fn new(
        forecasts: &'a Forecasts,
        report: &Report,
        forecaster: usize,
        after: Option<f64>,
    ) -> Result<Self> {
        let (spec, selected) = (&forecasts.spec, &forecasts.forecasters[forecaster]);
        let (selected_rows, remarks) = select_rows(forecasts, forecaster, after)?;
        let time = forecasts.time.as_ref();
        let periods = time.map_or_default(|time| Periods::new(time, &selected_rows));
        let sample = build_sample(forecasts, forecaster);
        let rows = build_sorted_rows(forecasts, &sample, &periods, &selected_rows);
        let block_count =
            if report.rows.unit == Unit::Block { report.rows.clusters } else { usize::MAX };
        let (rules, block_count, name) =
            (spec.get_audit_thresholds(), block_count.min(periods.get_count()), &selected.name);
        let mut subject =
            Self { spec, rules, name, rows, periods, remarks, forecasts, block_count, sample };
        subject.add_period_remarks();
        Ok(subject)
    }

    pub fn has_time(&self) -> bool {
        self.forecasts.time.is_some()
    }

    pub fn has_clusters(&self) -> bool {
        self.forecasts.clusters.is_some()
    }

    pub fn is_picked_side(&self) -> bool {
        self.forecasts.has_all_sides || self.spec.get_keep() == Keep::Picked
    }

    /// Whether neighbouring periods share a resampling unit.
    pub fn has_dependent_periods(&self) -> bool {
        self.block_count < self.periods.get_count()
    }

    /// A period is its own resample unit, unless the report resamples longer blocks of time.
    pub fn get_resampling_unit(&self, period: u32) -> u32 {
        (period as usize * self.block_count / self.periods.get_count()) as u32
    }

    pub fn build_series(&self, rows: &[AuditRow]) -> Series {
        Series::new(
            self.sample.take_rows(&rows.iter().map(|row| row.row_index).collect::<Vec<_>>()),
        )
    }

    fn add_period_remarks(&mut self) {
        let remarks = [
            (self.periods.times_per_period > 1).then(|| {
                format!(
                    "There are over {} distinct times, so each period holds {} of them and is named by its first.",
                    format_integer(MAX_PERIOD_COUNT),
                    format_integer(self.periods.times_per_period)
                )
            }),
            self.rows.iter().any(|row| row.end_period != row.forecast_period).then(|| {
                "An event whose rows span several periods is held out and resampled whole, with the period in which it ends.".to_owned()
            }),
            self.has_dependent_periods().then(|| {
                let block_count_text = format_count(self.block_count, "block");
                format!("Neighbouring periods depend on each other, so intervals resample them in {block_count_text}.")
            }),
            self.rows.iter().any(|row| row.outcome_period > row.end_period + 1).then(|| {
                "Some outcomes were known only periods later. Leaving one period out keeps its neighbours, which may rest on the same events; only the forward test is free of that.".to_owned()
            }),
        ];
        self.remarks.extend(remarks.into_iter().flatten());
    }
}

/// Returns the indices of the scored rows to audit, and a remark for each exclusion reason.
fn select_rows(
    forecasts: &Forecasts,
    forecaster: usize,
    after: Option<f64>,
) -> Result<(Vec<u32>, Vec<String>)> {
    let (selected, mut remarks) = (&forecasts.forecasters[forecaster], Vec::new());
    if forecasts.forecasters.len() > 1 {
        let (name, forecaster_count) =
            (quote_and_truncate(&selected.name), forecasts.forecasters.len());
        remarks.push(format!("Of the {forecaster_count} forecasters, this is about {name} alone."));
    }
    let mut rows = forecasts.get_forecaster_rows(forecaster);
    if forecasts.has_all_sides {
        rows = forecasts.select_picked_rows(forecaster, &rows)?;
        remarks.push(format!(
            "Every side of each event is present, so only the picked side, the likeliest, is audited: {} in all.",
            format_count(rows.len(), "row")
        ));
        remarks.extend(forecasts.categories.is_some().then(|| {
            "The map corrects only that chance, and these Brier scores are of that side alone, from 0 to 1. The other outcomes get no new chance.".to_owned()
        }));
    }
    let Some(ForecastTimes { issued_at: made, is_calendar, .. }) = &forecasts.time else {
        return Ok((rows, remarks));
    };
    let mut retain_rows = |predicate: &dyn Fn(f64) -> bool, reason: &str| {
        let initial_count = rows.len();
        rows.retain(|&row| predicate(periods::truncate_time(made.get(row as usize), *is_calendar)));
        let excluded_count = initial_count - rows.len();
        remarks.extend(
            (excluded_count > 0)
                .then(|| format!("Set aside: {} {reason}.", format_count(excluded_count, "row"))),
        );
    };
    retain_rows(&|time| !time.is_nan(), "with no time");
    retain_rows(
        &|time| after.is_none_or(|after| time > after),
        "from periods that the map has seen",
    );
    Ok((rows, remarks))
}

/// Builds a sample of all scored rows. Its units are clusters, even if the report resamples time blocks.
fn build_sample(forecasts: &Forecasts, forecaster: usize) -> Sample {
    let (forecast, outcome) = (&forecasts.forecasters[forecaster].forecast, &forecasts.outcome);
    let weight = forecasts.weight.as_ref().map(|weight| {
        let max_weight = weight.iter().fold(0.0, f64::max);
        weight.map(|value| value / max_weight)
    });
    let units = match &forecasts.clusters {
        Some(clusters) => Units::from_keys(clusters, forecasts.spec.get_seed()),
        None => {
            let made = forecasts.time.as_ref().map(|time| &time.issued_at);
            let columns = [Some(forecast), Some(outcome), weight.as_ref(), made];
            let row_hashes = collect_in_batches(outcome.len(), |row| {
                let cells = columns.iter().flatten().map(|column| column.get(row) + 0.0);
                cells.fold(0, |hash, cell| mix_hash(hash, cell.to_bits()))
            });
            Units::from_rows(row_hashes, None, forecasts.spec.get_seed())
        }
    };
    Sample { forecast: forecast.clone(), outcome: outcome.clone(), weight, reference: None, units }
}

fn build_sorted_rows(
    forecasts: &Forecasts,
    sample: &Sample,
    periods: &Periods,
    selected_rows: &[u32],
) -> Vec<AuditRow> {
    let times = forecasts.time.as_ref().map(|time| {
        let known = time.known_at.as_ref().map(|known| periods.find_next_periods(known));
        (
            periods.find_containing_periods(&time.issued_at),
            periods
                .find_containing_periods(time.last_issued_at.as_ref().unwrap_or(&time.issued_at)),
            known,
        )
    });
    let make_row = |&row_index: &u32| {
        let get_period = |column: &DictionaryColumn<u32>| column.get(row_index as usize);
        let [forecast_period, end_period, outcome_period] =
            times.as_ref().map_or([0; 3], |(forecast_period, end_period, outcome_period)| {
                [
                    get_period(forecast_period),
                    get_period(end_period),
                    outcome_period.as_ref().map_or(0, get_period).max(get_period(end_period) + 1),
                ]
            });
        let [forecast, outcome] =
            [&sample.forecast, &sample.outcome].map(|column| column.get(row_index as usize) + 0.0);
        let weight = sample.weight.as_ref().map_or(1.0, |weight| weight.get(row_index as usize));
        AuditRow {
            forecast,
            outcome,
            weight,
            row_index,
            cluster: get_period(sample.units.get_unit_ids()),
            forecast_period,
            end_period,
            outcome_period,
        }
    };
    // These floats are non-negative, so their bit patterns sort in numeric order.
    let order = collect_sorted_by_bits(selected_rows, |&row| {
        (sample.forecast.get(row as usize) + 0.0).to_bits()
    });
    let mut rows = collect_in_batches(order.len(), |rank| make_row(&order[rank]));
    for tied in rows.chunk_by_mut(|a, b| a.forecast == b.forecast).filter(|tied| tied.len() > 1) {
        tied.sort_shared_by_key(|row| {
            let [outcome, weight] = [row.outcome, row.weight].map(f64::to_bits);
            [outcome, weight, pack_u32_pair(row.forecast_period, row.cluster)]
        });
    }
    let mean_weight = rows.iter().map(|row| row.weight).sum::<f64>() / rows.len() as f64;
    rows.iter_mut().for_each(|row| row.weight /= mean_weight);
    rows
}
