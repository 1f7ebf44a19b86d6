//! Reads a column of plain numbers as dates: `yyyymmdd` forms, and a spreadsheet's day numbers.

use forecheck_schema::calendar;

use super::dates::DATE_FORMAT_MAJORITY_RATIO;

/// Returns the days since 1970 of each of `numbers`, or `None` if the column `name` does not hold dates.
pub fn parse_numeric_dates(name: &str, numbers: &[f64]) -> Option<Vec<f64>> {
    parse_compact_dates(numbers).or_else(|| parse_serial_dates(name, numbers))
}

/// Converts `yyyymmdd`, optionally followed by `hh`, `hhmm` or `hhmmss`, to days since 1970, or else NaN.
pub fn parse_compact_date(number: f64) -> f64 {
    // With hours, the years before 1900 would overlap the Unix seconds of the 2020s.
    let padding = match number {
        18_000_101.0..22_000_101.0 => 1_000_000,
        19e8..21e8 => 10_000,
        19e10..21e10 => 100,
        19e12..21e12 => 1,
        _ => return f64::NAN,
    };
    let digits = number as u64 * padding;
    let [month, day, hour, minute, second] =
        [8, 6, 4, 2, 0].map(|exponent| (digits / 10u64.pow(exponent) % 100) as f64);
    if number.fract() != 0.0 || hour > 23.0 || minute > 59.0 || second > 59.0 {
        return f64::NAN;
    }
    let days = calendar::from_parts((digits / 10u64.pow(10)) as f64, month, day);
    calendar::from_seconds(days, hour * 3600.0 + minute * 60.0 + second)
}

fn parse_compact_dates(numbers: &[f64]) -> Option<Vec<f64>> {
    let date_count = numbers.iter().filter(|&&number| !parse_compact_date(number).is_nan()).count();
    let count_others = || numbers.iter().filter(|number| !number.is_nan()).count() - date_count;
    (date_count > 0 && date_count > count_others() * DATE_FORMAT_MAJORITY_RATIO)
        .then(|| numbers.iter().copied().map(parse_compact_date).collect())
}

/// Parses spreadsheet serial dates (days since 1899), which result when a date column loses its format.
/// R and Stata count from 1970 and 1960, so their values stay below `MIN_RECENT_SERIAL`.
fn parse_serial_dates(name: &str, numbers: &[f64]) -> Option<Vec<f64>> {
    const DAYS_BEFORE_1970: f64 = 25_569.0;
    const MIN_RECENT_SERIAL: f64 = 30_000.0;
    // A name such as `close` may also be a price's, so all of its values must be recent dates.
    let min_serial = match () {
        _ if has_word(name, is_date_word) => 3_000.0,
        _ if has_word(name, is_event_word) => MIN_RECENT_SERIAL,
        _ => return None,
    };
    let filled = || numbers.iter().filter(|number| !number.is_nan());
    let are_serials = filled().all(|number| (min_serial..2.0 * MIN_RECENT_SERIAL).contains(number))
        && filled().any(|&number| number >= MIN_RECENT_SERIAL);
    are_serials.then(|| numbers.iter().map(|number| number - DAYS_BEFORE_1970).collect())
}

/// Whether `name` is that of a date or of an event in a forecast's life, such as `made` or `resolvedAt`.
pub fn is_time_name(name: &str) -> bool {
    has_word(name, is_date_word) || has_word(name, is_event_word)
}

fn has_word(name: &str, predicate: fn(&str) -> bool) -> bool {
    name.to_lowercase().split(|character: char| !character.is_alphabetic()).any(predicate)
}

fn is_date_word(word: &str) -> bool {
    let has_date_affix =
        word.starts_with("date") || word.ends_with("date") && !word.ends_with("idate");
    has_date_affix || ["datum", "fecha", "day", "month", "timestamp", "at"].contains(&word)
}

fn is_event_word(word: &str) -> bool {
    const PREFIXES: &str = "resolved resolves created issued submitted predicted published opened \
        closed closes settled decided judged updated expires expiry deadline kickoff asof";
    const WORDS: &str = "made known due when time start end on week";
    PREFIXES.split(' ').any(|prefix| word.starts_with(prefix))
        || word.ends_with("day")
        || WORDS.split(' ').any(|keyword| keyword == word)
}
