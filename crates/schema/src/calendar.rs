//! Dates as days since 1970 UTC, with the time of day as the fraction.

use jiff::{
    SignedDuration,
    civil::{Date, DateTime, ISOWeekDate, Weekday},
};

const SECONDS_PER_DAY: f64 = 86_400.0;
const MILLISECONDS_PER_DAY: f64 = 86_400_000.0;
const EPOCH: DateTime = DateTime::constant(1970, 1, 1, 0, 0, 0, 0);

/// Returns NaN if there is no such date.
pub fn from_parts(year: f64, month: f64, day: f64) -> f64 {
    // The casts saturate, to values that no date has.
    let are_integers = [year, month, day].iter().all(|part| part.fract() == 0.0);
    match Date::new(year as i16, month as i8, day as i8) {
        Ok(date) if are_integers => from_datetime(date.into()),
        _ => f64::NAN,
    }
}

/// Returns the Monday of an ISO week, or NaN.
pub fn from_week(year: u32, week: u32) -> f64 {
    ISOWeekDate::new(year as i16, week as i8, Weekday::Monday)
        .map_or(f64::NAN, |week| from_datetime(week.date().into()))
}

/// Adds `seconds` to `day` with a single rounding, so that an instant has the same value in every time zone.
pub fn from_seconds(day: f64, seconds: f64) -> f64 {
    (day * SECONDS_PER_DAY + seconds) / SECONDS_PER_DAY
}

pub fn from_datetime(datetime: DateTime) -> f64 {
    datetime.duration_since(EPOCH).as_secs_f64() / SECONDS_PER_DAY
}

/// Rounds to the millisecond. Returns `None` for NaN, or outside the years −9999 to 9999.
pub fn to_datetime(days: f64) -> Option<DateTime> {
    let milliseconds =
        Some((days * MILLISECONDS_PER_DAY).round()).filter(|value| value.is_finite())?;
    EPOCH.checked_add(SignedDuration::from_millis(milliseconds as i64)).ok()
}

/// Returns the year, month and day.
pub fn to_parts(days: f64) -> Option<(i32, u32, u32)> {
    let date = to_datetime(days)?;
    Some((date.year().into(), date.month() as u32, date.day() as u32))
}

/// Formats `days` as an ISO date, with the time only if it is nonzero. Returns "" for a missing date.
pub fn format_date(days: f64) -> String {
    to_datetime(days).map_or_default(|datetime| match days.fract() {
        0.0 => datetime.date().to_string(),
        _ => format!("{} {}", datetime.date(), datetime.time()),
    })
}
