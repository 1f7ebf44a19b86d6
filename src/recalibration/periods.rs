//! Periods: the values of the time column, or the days where it holds timestamps.

use forecheck_numerics::column::DictionaryColumn;
use forecheck_schema::{calendar, report::saved_map::MAX_PERIOD_COUNT};

use crate::select::ForecastTimes;

#[derive(Debug, Default)]
pub struct Periods {
    /// The distinct days or numbers, ascending.
    times: Vec<f64>,
    /// The number of entries of `times` in each period.
    pub times_per_period: usize,
    /// When each period's first forecast was made.
    starts: Vec<f64>,
    pub is_calendar: bool,
}

impl Periods {
    /// Builds the periods of `rows`, all of which must have a time.
    pub fn new(time: &ForecastTimes, rows: &[u32]) -> Self {
        let (timestamps, _) = time.issued_at.take_rows(rows).compute_ranks();
        let truncate_timestamp = |timestamp: &f64| truncate_time(*timestamp, time.is_calendar);
        let first_timestamps: Vec<f64> = timestamps
            .chunk_by(|a, b| truncate_timestamp(a) == truncate_timestamp(b))
            .map(|chunk| chunk[0])
            .collect();
        let times_per_period = first_timestamps.len().div_ceil(MAX_PERIOD_COUNT).max(1);
        Self {
            times: first_timestamps.iter().map(truncate_timestamp).collect(),
            times_per_period,
            starts: first_timestamps.into_iter().step_by(times_per_period).collect(),
            is_calendar: time.is_calendar,
        }
    }

    pub fn get_count(&self) -> usize {
        self.starts.len()
    }

    /// Returns, for each of `times`, the last period that starts at or before it.
    pub fn find_containing_periods(&self, times: &DictionaryColumn<f64>) -> DictionaryColumn<u32> {
        times.map(|&time| self.starts.partition_point(|&start| start <= time).max(1) as u32 - 1)
    }

    /// Returns, for each of `times`, the first period that starts at or after it, or the period count if none does.
    pub fn find_next_periods(&self, times: &DictionaryColumn<f64>) -> DictionaryColumn<u32> {
        times
            .map(|&time| self.starts.partition_point(|&start| start < time || time.is_nan()) as u32)
    }

    pub fn get_last_time(&self) -> Option<f64> {
        self.times.last().copied()
    }

    pub fn format_label(&self, period: u32) -> String {
        format_time(self.times[period as usize * self.times_per_period], self.is_calendar)
    }
}

/// Removes the time of day from `time` if `is_calendar`.
pub fn truncate_time(time: f64, is_calendar: bool) -> f64 {
    if is_calendar { time.floor() } else { time }
}

pub fn format_time(time: f64, is_calendar: bool) -> String {
    if is_calendar { calendar::format_date(time) } else { time.to_string() }
}
