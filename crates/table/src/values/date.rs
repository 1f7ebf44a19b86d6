//! Parses a single date, before the column's date order is resolved.

use forecheck_schema::{calendar, spec::DateOrder};

use super::{
    month_year::{MonthYearStyle, has_two_digit_years},
    numeric_dates::parse_compact_date,
    time_of_day::split_time,
};

/// Days since 1970 for each `DateOrder`: day first, month first, year first. At least one is not NaN.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct DateCandidates {
    days: [f64; 3],
    /// Set if the two-digit year could instead be a day.
    month_year_style: Option<MonthYearStyle>,
    pub(super) precision: DatePrecision,
}

/// The smallest unit that a date's text specifies.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum DatePrecision {
    Instant,
    Day,
    Week,
    Month,
    Quarter,
    Year,
}

impl DateCandidates {
    pub fn get_days(self, order: DateOrder) -> f64 {
        self.days[order as usize]
    }

    /// Returns the style and value of a date such as `Oct-12`, whose year could instead be a day.
    pub fn as_month_year(self) -> Option<(MonthYearStyle, f64)> {
        Some((self.month_year_style?, self.days[0]))
    }
}

#[derive(Clone, Copy)]
enum DateToken {
    /// A value, and how many digits it was written with.
    Number(u32, usize),
    Month(u32),
    /// The `Q` of `2024Q1`.
    QuarterMarker,
    /// The `M` of `1980M01`.
    MonthMarker,
    /// The `W` of `2024-W05`.
    WeekMarker,
}

/// In English, German, French, Spanish, Italian, Portuguese and Dutch.
const MONTH_NAMES: [&str; 12] = [
    "january januar jänner janvier enero gennaio janeiro januari",
    "february februar février fevrier febrero febbraio fevereiro februari",
    "march märz mrz mars marzo março maart mrt",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august août aout agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember décembre decembre diciembre dicembre dezembro",
];
/// The letters that start no month, weekday, filler word or marker. They reject many names at once.
const NON_DATE_INITIALS: &[u8] = b"bchikpuvxyz";
const WEEKDAY_NAMES: [&str; 7] =
    ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
const FILLER_WORDS: [&str; 9] = ["t", "st", "nd", "rd", "th", "of", "at", "de", "er"];

/// Two-digit years map to the range 1940 to 2039.
const MIN_TWO_DIGIT_YEAR: u32 = 1940;

#[inline(never)]
pub fn parse_date(text: &str) -> Option<DateCandidates> {
    use DateToken::*;
    if !(5..=80).contains(&text.len())
        || NON_DATE_INITIALS.contains(&text.as_bytes()[0].to_ascii_lowercase())
    {
        return None;
    }
    let (before, time, after) = split_time(strip_interval_end(text))?;
    let mut tokens = [MonthMarker; 4];
    let mut token_count = 0;
    for word in split_words(before).chain(split_words(after)).filter(|word| !is_filler(word)) {
        *tokens.get_mut(token_count)? = parse_token(word)?;
        token_count += 1;
    }
    let for_all_orders = |days| [days; 3];
    let mut month_year_style = None;
    let candidates = match tokens[..token_count] {
        [Number(y, 4), Number(m, ..=2) | Month(m), Number(d, ..=2)] => {
            for_all_orders(compute_days(y, 4, m, d))
        }
        [Number(first, width @ ..=2), Number(second, ..=2), Number(last, digits)] => {
            let year_first = compute_days(first, width, second, last);
            [
                compute_days(last, digits, second, first),
                compute_days(last, digits, first, second),
                year_first,
            ]
        }
        [Number(d, ..=2), Month(m), Number(y, digits)]
        | [Month(m), Number(d, ..=2), Number(y, digits)] => {
            for_all_orders(compute_days(y, digits, m, d))
        }
        [Month(m), Number(y, 2)] if time.is_none() => {
            let style = match text.contains([' ', '.', '/']) {
                true => MonthYearStyle::Spaced,
                false => MonthYearStyle::Joined,
            };
            month_year_style = (!text.trim_start_matches('\'').contains('\'')).then_some(style);
            for_all_orders(compute_days(y, 2, m, 1))
        }
        [Month(m), Number(y, digits @ 4)]
        | [Number(y, digits @ 4), Month(m)]
        | [Number(y, digits @ 4), MonthMarker, Number(m, ..=2)] => {
            for_all_orders(compute_days(y, digits, m, 1))
        }
        [Number(y, 4), Number(m, ..=2)] | [Number(m, ..=2), Number(y, 4)]
            if before.contains(['-', '/']) && time.is_none() =>
        {
            for_all_orders(compute_days(y, 4, m, 1))
        }
        [Number(y, digits), QuarterMarker, Number(q @ 1..=4, 1)]
        | [QuarterMarker, Number(q @ 1..=4, 1), Number(y, digits)]
        | [Number(q @ 1..=4, 1), QuarterMarker, Number(y, digits)] => {
            for_all_orders(compute_days(y, digits, 3 * q - 2, 1))
        }
        [Number(y, 4), WeekMarker, Number(week, ..=2)] => {
            for_all_orders(calendar::from_week(y, week))
        }
        [Number(y, 4), WeekMarker, Number(week, 2), Number(day @ 1..=7, 1)] => {
            for_all_orders(calendar::from_week(y, week) + f64::from(day - 1))
        }
        [Number(digits, 8)] if time.is_some() => {
            for_all_orders(parse_compact_date(f64::from(digits)))
        }
        _ => return None,
    };
    let days = time.map_or(candidates, |time| candidates.map(|day| time.add_to_day(day)));
    let precision = match tokens[..token_count] {
        _ if time.is_some() => DatePrecision::Instant,
        [QuarterMarker, ..] | [_, QuarterMarker, _] => DatePrecision::Quarter,
        [_, WeekMarker, _] => DatePrecision::Week,
        [_, _] | [_, MonthMarker, _] => DatePrecision::Month,
        _ => DatePrecision::Day,
    };
    let candidates = DateCandidates { days, month_year_style, precision };
    days.iter().any(|day| !day.is_nan()).then_some(candidates)
}

/// Returns the start of an ISO interval such as `2024-03-25/2024-03-31`, which is how pandas writes a week.
fn strip_interval_end(text: &str) -> &str {
    let is_iso_date =
        |part: &str| matches!(part.as_bytes(), [_, _, _, _, b'-', _, _, b'-', _, _, ..]);
    match text.split_once('/') {
        Some((start, end)) if is_iso_date(start) && is_iso_date(end) => start,
        _ => text,
    }
}

fn compute_days(year: u32, year_digits: usize, month: u32, day: u32) -> f64 {
    let year = match (year_digits, year) {
        (2, _) => MIN_TWO_DIGIT_YEAR + (year + 100 - MIN_TWO_DIGIT_YEAR % 100) % 100,
        (4, 1000..3000) => year,
        _ => return f64::NAN,
    };
    calendar::from_parts(year.into(), month.into(), day.into())
}

/// Splits `text` at separators into runs of digits and runs of non-digits.
fn split_words(text: &str) -> impl Iterator<Item = &[u8]> {
    let is_separator = |character: char| {
        matches!(character, '-' | '/' | '.' | ',' | ':' | '\'' | '_' | '–')
            || character.is_whitespace()
    };
    text.split(is_separator).flat_map(|segment| {
        segment
            .as_bytes()
            .chunk_by(|previous, next| previous.is_ascii_digit() == next.is_ascii_digit())
    })
}

fn is_filler(word: &[u8]) -> bool {
    !word[0].is_ascii_digit()
        && (FILLER_WORDS.iter().any(|filler| word.eq_ignore_ascii_case(filler.as_bytes()))
            || WEEKDAY_NAMES.iter().any(|weekday| is_abbreviation(word, weekday.as_bytes())))
}

fn parse_token(word: &[u8]) -> Option<DateToken> {
    match word {
        [b'0'..=b'9', ..] if word.len() <= 8 => {
            let value = word.iter().fold(0, |value, digit| value * 10 + u32::from(digit - b'0'));
            Some(DateToken::Number(value, word.len()))
        }
        b"Q" | b"q" => Some(DateToken::QuarterMarker),
        b"M" | b"m" => Some(DateToken::MonthMarker),
        b"W" | b"w" => Some(DateToken::WeekMarker),
        [_] | [_, _] => None,

        _ => {
            let matches_name = |names: &str| {
                names.as_bytes().split(|&byte| byte == b' ').any(|name| is_abbreviation(word, name))
            };
            let mut months = (1..).zip(MONTH_NAMES).filter(|(_, names)| matches_name(names));
            months
                .next()
                .filter(|_| months.next().is_none())
                .map(|(month, _)| DateToken::Month(month))
        }
    }
}

fn is_abbreviation(word: &[u8], name: &[u8]) -> bool {
    let prefix = name.get(..word.len());
    word.len() >= 3 && prefix.is_some_and(|prefix| prefix.eq_ignore_ascii_case(word))
}

/// Parses a literal such as `1980-01`, `2016-11-07` or `2016`. `01/02/2024` requires `order`.
pub fn parse_date_literal(text: &str, order: Option<DateOrder>) -> Option<f64> {
    let text = text.trim();
    let days = if let (4, Ok(year)) = (text.len(), text.parse::<u16>()) {
        calendar::from_parts(year.into(), 1.0, 1.0)
    } else {
        let candidates = parse_date(text)
            .filter(|date| has_two_digit_years(date.as_month_year().into_iter()))?;
        match (candidates.get_days(DateOrder::Dmy), candidates.get_days(DateOrder::Mdy)) {
            (only, other) | (other, only) if other.is_nan() || other == only => only,
            _ => candidates.get_days(order?),
        }
    };
    (!days.is_nan()).then_some(days)
}
