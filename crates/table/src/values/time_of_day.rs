//! Parses the time of day and time zone in a timestamp.

use forecheck_schema::calendar;
use jiff::civil::{Date, Weekday};
use winnow::{
    Parser, Result,
    ascii::{Caseless, alpha1, digit1, space0},
    combinator::{alt, delimited, opt, preceded},
    error::ContextError,
    token::{one_of, take_till, take_while},
};

/// Hours ahead of UTC: the zones of email dates (RFC 5322), and western Europe's.
#[rustfmt::skip]
const ZONE_OFFSETS: [(&str, i32); 14] = [
    ("z", 0), ("utc", 0), ("gmt", 0), ("bst", 1), ("cet", 1), ("cest", 2), ("est", -5), ("edt", -4),
    ("cst", -6), ("cdt", -5), ("mst", -7), ("mdt", -6), ("pst", -8), ("pdt", -7),
];

/// Standard hours ahead of UTC of the US zones whose names do not say whether daylight saving time applies.
const US_ZONE_OFFSETS: [(&str, i32); 4] = [("et", -5), ("ct", -6), ("mt", -7), ("pt", -8)];

#[derive(Clone, Copy)]
pub struct TimeOfDay {
    /// Seconds since midnight on the local clock.
    clock_seconds: f64,
    /// Seconds ahead of UTC.
    offset: i32,
    /// Whether `offset` is an hour greater during US daylight saving time.
    has_us_daylight_time: bool,
}

impl TimeOfDay {
    /// Returns this time on the local date `day`, in days since 1970 UTC.
    pub fn add_to_day(self, day: f64) -> f64 {
        let is_daylight_time = self.has_us_daylight_time
            && is_us_daylight_time(calendar::from_seconds(day, self.clock_seconds)) == Some(true);
        let offset = self.offset + if is_daylight_time { 3600 } else { 0 };
        calendar::from_seconds(day, self.clock_seconds - f64::from(offset))
    }
}

/// Applies the federal rules since 1976 to `local_time`, in days since 1970. A time zone database would
/// outweigh the engine.
fn is_us_daylight_time(local_time: f64) -> Option<bool> {
    let time = calendar::to_datetime(local_time)?;
    let [start, end] = match time.year() {
        2007.. => [(3, 2), (11, 1)],
        1987.. => [(4, 1), (10, -1)],
        _ => [(4, -1), (10, -1)],
    };
    let find_transition = |(month, nth)| {
        let sunday =
            Date::new(time.year(), month, 1).ok()?.nth_weekday_of_month(nth, Weekday::Sunday);
        Some(sunday.ok()?.at(2, 0, 0, 0))
    };
    Some((find_transition(start)?..find_transition(end)?).contains(&time))
}

/// Splits a timestamp into the text before its time, the time if it has one, and the text after.
/// Returns `None` if the time is invalid.
pub fn split_time(text: &str) -> Option<(&str, Option<TimeOfDay>, &str)> {
    let Some(start) = find_basic_time(text.as_bytes()).or_else(|| find_extended_time(text)) else {
        return Some((text, None, ""));
    };
    let (before, mut rest) = text.split_at(start);
    let clock_seconds = parse_clock_time(&mut rest).ok()??;
    let us_offset = opt(parse_zone_name(&US_ZONE_OFFSETS)).parse_next(&mut rest).ok()?;
    let offset = us_offset.or_else(|| parse_zone_offset(&mut rest).ok())?;
    let time = TimeOfDay { clock_seconds, offset, has_us_daylight_time: us_offset.is_some() };
    Some((before, Some(time), rest))
}

/// Returns the offset of a time that follows an ISO date, and so needs no colon: `20240325T223007`.
fn find_basic_time(text: &[u8]) -> Option<usize> {
    match text {
        [_, _, _, _, b'-', _, _, b'-', _, _, b'T' | b' ', b'0'..=b'9', ..] => Some(11),
        [_, _, _, _, _, _, _, _, b'T' | b' ' | b'_' | b'-', b'0'..=b'9', ..] => {
            text[..8].iter().all(u8::is_ascii_digit).then_some(9)
        }
        _ => None,
    }
}

/// Returns the offset of the first `hh:mm`. SAS and web servers put a colon after the year as well:
/// `25MAR19:22:30:07`, `25/Mar/2019:22:30:07`.
fn find_extended_time(text: &str) -> Option<usize> {
    let is_time = |window: &[u8]| matches!(window, [b'0'..=b'9', b':', b'0'..=b'9']);
    let colon = text.as_bytes().windows(3).position(is_time)? + 1;
    let before = text[..colon].trim_end_matches(|character: char| character.is_ascii_digit());
    let letter_count = before.bytes().rev().take_while(u8::is_ascii_alphabetic).count();
    let digits_and_colons = text[colon..].bytes().take_while(|byte| matches!(byte, b'0'..=b':'));
    let colon_count = digits_and_colons.filter(|&byte| byte == b':').count();
    let starts_with_year = colon - before.len() == 4 || letter_count >= 3 || colon_count == 3;
    Some(if starts_with_year { colon + 1 } else { before.len() })
}

fn parse_clock_time(text: &mut &str) -> Result<Option<f64>> {
    let parse_next_field = |text: &mut &str| -> Result<i32> {
        Ok(opt(preceded(opt(':'), parse_two_digits)).parse_next(text)?.unwrap_or(0))
    };
    let hour = parse_two_digits(text)?;
    let (minute, second) = (parse_next_field(text)?, parse_next_field(text)?);
    let fraction = opt(preceded(one_of(['.', ',']), digit1)).parse_next(text)?.unwrap_or("");
    let fraction = fraction.bytes().rfold(0.0, |sum, digit| (sum + f64::from(digit - b'0')) / 10.0);
    let meridiem = (one_of(['a', 'A', 'p', 'P']), alt((Caseless("m"), Caseless(".m."))));
    let spaces = take_while(0.., char::is_whitespace);
    let hour = match opt(preceded(spaces, meridiem)).parse_next(text)? {
        Some(_) if hour > 12 => return Ok(None),
        Some(('a' | 'A', _)) => hour % 12,
        Some(_) => hour % 12 + 12,
        None => hour,
    };
    let seconds = hour * 3600 + minute * 60 + second;
    Ok((minute < 60 && second <= 60 && seconds <= 86_400).then(|| f64::from(seconds) + fraction))
}

/// Returns seconds ahead of UTC. A numeric offset takes precedence over a name, as in `GMT+0100 (CET)`.
fn parse_zone_offset(text: &mut &str) -> Result<i32> {
    let zone_name = || opt(parse_zone_name(&ZONE_OFFSETS));
    let named_zone = zone_name().parse_next(text)?;
    let minutes = opt(preceded(opt(':'), parse_two_digits));
    let offset =
        opt((space0, one_of(['+', '-', '−']), parse_two_digits, minutes)).parse_next(text)?;
    let Some((_, sign, hours, minutes)) = offset else {
        return Ok(named_zone.unwrap_or(0));
    };
    let zone_comment =
        delimited(one_of(['[', '(']), take_till(0.., [']', ')']), one_of([']', ')']));
    (zone_name(), space0, opt(zone_comment)).parse_next(text)?;
    Ok((hours * 3600 + minutes.unwrap_or(0) * 60) * if sign == '+' { 1 } else { -1 })
}

/// Returns a parser for the name of one of `zones`, which gives its seconds ahead of UTC.
fn parse_zone_name<'a>(zones: &'static [(&str, i32)]) -> impl Parser<&'a str, i32, ContextError> {
    let find_offset = |word: &str| {
        zones
            .iter()
            .find(|(name, _)| word.eq_ignore_ascii_case(name))
            .map(|(_, hours)| hours * 3600)
    };
    preceded(space0, alpha1.verify_map(find_offset))
}

fn parse_two_digits(text: &mut &str) -> Result<i32> {
    take_while(1..=2, '0'..='9').parse_to().parse_next(text)
}
