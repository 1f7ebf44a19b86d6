//! Chooses the resampling unit, and the periods within which units may share errors.
//!
//! The unit is the cluster if there are any, else a time block if rows share a date or are autocorrelated,
//! else the row.

mod decision_times;
mod time_steps;

pub use decision_times::{DecisionTimes, MIN_PERIOD_COUNT};
use forecheck_numerics::{
    column::{Keys, mix_hash},
    stats::{Periods, Units},
};
use forecheck_schema::{report::Unit, spec::Intervals};
use time_steps::TimeSteps;

use crate::select::Forecasts;

/// A subset of a file with many periods needs this many of them, by Kish's count, for a valid interval.
const MIN_SUBSET_PERIOD_COUNT: f64 = 4.0;

pub struct Resampling {
    pub units: Units,
    pub unit: Unit,
    /// The effective block length, if applicable.
    pub block: Option<u32>,
    /// Set if the intervals must allow for dependence between units.
    pub periods: Option<Periods>,
    /// Whether `periods` only puts the units, which are blocks, in time order.
    pub are_units_periods: bool,
    /// Set if the outcomes fall in too few periods to resample them.
    pub few_periods: Option<DecisionTimes>,
}

impl Resampling {
    pub fn from_forecasts(forecasts: &Forecasts, groups: Option<&Keys>) -> Self {
        let (spec, clusters) = (&forecasts.spec, forecasts.clusters.as_ref());
        let decision_times = DecisionTimes::new(forecasts);
        let has_few_periods = decision_times.as_ref().is_some_and(DecisionTimes::has_few_periods);
        let blocked_time =
            forecasts.time.as_ref().filter(|_| clusters.is_none() || spec.block.unwrap_or(0) > 0);
        let issue_steps =
            blocked_time.map(|time| TimeSteps::from_issue_times(&time.issued_at, time.is_calendar));
        let block = spec.block.or_else(|| {
            Some(issue_steps.as_ref()?.choose_block_length(forecasts, has_few_periods))
        });
        let blocks = issue_steps
            .zip(block.filter(|&length| length > 0))
            .map(|(steps, length)| steps.assign_blocks(length, clusters));
        let (units, unit) = match (&blocks, clusters) {
            (Some((indices, _)), _) => (
                Units::from_keys(
                    &Keys::from_numbers(&indices.map(|&index| index.into())),
                    spec.get_seed(),
                ),
                Unit::Block,
            ),
            (None, Some(clusters)) => (Units::from_keys(clusters, spec.get_seed()), Unit::Cluster),
            (None, None) => {
                (Units::from_rows(hash_rows(forecasts), groups, spec.get_seed()), Unit::Row)
            }
        };
        let mut resampling =
            Self { units, unit, block, periods: None, are_units_periods: false, few_periods: None };
        if spec.get_interval_method() == Intervals::Adjusted {
            resampling.periods = decision_times
                .as_ref()
                .and_then(|times| resampling.choose_periods(times, forecasts));
            if let (None, Some((indices, count)), Some(2..)) = (&resampling.periods, blocks, block)
            {
                resampling.periods = Some(Periods {
                    indices,
                    count,
                    is_serial: true,
                    min_effective_count: MIN_SUBSET_PERIOD_COUNT,
                });
                resampling.are_units_periods = true;
            }
        }
        // In a resolved spec, a `block` of 0 would turn these periods off.
        if unit == Unit::Row && resampling.periods.is_some() && !has_few_periods {
            resampling.block = spec.block;
        }
        Self { few_periods: decision_times.filter(|_| has_few_periods), ..resampling }
    }

    /// Returns the periods of `times`, unless the units already keep each of them whole.
    fn choose_periods(&self, times: &DecisionTimes, forecasts: &Forecasts) -> Option<Periods> {
        if times.has_few_periods() {
            return Some(times.to_periods(1));
        }
        match (self.unit, forecasts.spec.block, &forecasts.clusters) {
            (_, Some(0), _) | (Unit::Block, _, Some(_)) => None,
            (Unit::Cluster, ..) => {
                let length = times.steps.choose_serial_length(forecasts).max(1);
                Some(times.to_periods(length)).filter(|periods| {
                    periods.count != self.units.get_unit_count()
                        || forecasts.spec.cluster != forecasts.spec.question
                })
            }
            _ => {
                let has_shared_dates = times.steps.times.len() < forecasts.outcome.len();
                let has_own_dates = forecasts.time.as_ref().is_some_and(|time| {
                    time.known_at.is_some() && !time_steps::has_fixed_horizon(time)
                });
                (has_shared_dates && has_own_dates).then(|| times.to_periods(1))
            }
        }
    }

    /// The number of periods whose shared errors are allowed for, besides the units'.
    pub fn count_periods(&self) -> Option<usize> {
        self.periods.as_ref().filter(|_| !self.are_units_periods).map(|periods| periods.count)
    }
}

/// A hash of everything about each row that a score can depend on.
fn hash_rows(forecasts: &Forecasts) -> Vec<u64> {
    let mut hashes = forecasts.outcome.to_hashes().to_rows();
    let mix_value = |hash: &mut u64, value: f64| *hash = mix_hash(*hash, (value + 0.0).to_bits());
    for column in [&forecasts.weight, &forecasts.reference].into_iter().flatten() {
        column.to_bits().mix_into(&mut hashes);
    }
    for (forecaster, forecaster_index) in forecasts.forecasters.iter().zip(0..) {
        let Some(rows) = &forecaster.rows else {
            forecaster.forecast.to_bits().mix_into(&mut hashes);
            continue;
        };
        for &row in rows {
            let hash = &mut hashes[row as usize];
            *hash = mix_hash(*hash, forecaster_index);
            mix_value(hash, forecaster.forecast.get(row as usize));
        }
    }
    if let Some(time) = &forecasts.time {
        // In a long file the time decides which rows are paired.
        time.issued_at.to_hashes().mix_into(&mut hashes);
    }
    if forecasts.categories.is_some() {
        // The question and the side decide which rows form one forecast.
        for keys in [&forecasts.questions, &forecasts.side].into_iter().flatten() {
            keys.mix_into(&mut hashes);
        }
    }
    hashes
}
