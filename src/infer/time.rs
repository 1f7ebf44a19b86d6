//! Infers when the forecasts were issued, and when their outcomes became known.

use forecheck_numerics::{
    column::{DictionaryColumn, Keys},
    shared_sort::SharedSort,
};
use forecheck_schema::{
    Error, Result, Spec, format::quote_and_truncate, note::SuggestedFix, spec::NONE,
};
use forecheck_table::{
    Column,
    formula::{Formula, FormulaValues, TableView, ValueKind, combine_columns, quote_name},
    is_time_name,
};

use super::{
    names::{ColumnName, EVENT_KEYWORDS, Keywords, YEAR_KEYWORDS},
    prompt::MAX_CHOICE_COUNT,
    row_counts::{compute_share_where, has_row_where},
};

const ISSUE_TIME_KEYWORDS: Keywords = "forecast* fcst predict* pred made issue* init* asof as submit* model run \
    snapshot survey origin";
const OPEN_TIME_KEYWORDS: Keywords = "creat* open* publish* start*";
/// Name keywords of the resolution time, which is never the issue time.
const RESOLUTION_TIME_KEYWORDS: Keywords = "resol* settle* known outcome result* judged decided";
/// Name keywords of the time at which the event occurs.
const EVENT_TIME_KEYWORDS: Keywords = "target valid* election event game match close* closing end due deadline expir* \
    maturity verif* kickoff";
/// Name keywords of the time at which a question stops taking forecasts.
const CLOSE_TIME_KEYWORDS: Keywords = "close closes closing expir* suspend*";
/// Name keywords of a time that was fixed in advance.
const SCHEDULE_KEYWORDS: Keywords = "scheduled planned deadline due by";
const UNRELATED_TIME_KEYWORDS: Keywords =
    "birth* dob born joined registered download* export* scraped";

const GENERAL_TIME_KEYWORDS: Keywords = "date* day time* ts dt ds at on when week month quarter year period \
    epoch unix utc asked added logged placed datum dato data fecha jour tag dag zeit* päivä дата 日期 日付";
/// A record may be edited long after its forecast, so these are the last resort.
const EDIT_TIME_KEYWORDS: Keywords = "edit* modif* updated";

struct TimeCandidate {
    text: String,
    header: String,
    name: ColumnName,
    days: DictionaryColumn<f64>,
}

impl TimeCandidate {
    /// Whether its name, or else the file's being sorted by it, shows that it dates the rows.
    fn is_evidently_time(&self) -> bool {
        let has_time_name =
            [GENERAL_TIME_KEYWORDS, ISSUE_TIME_KEYWORDS, OPEN_TIME_KEYWORDS, EVENT_TIME_KEYWORDS]
                .iter()
                .any(|keywords| self.name.has_keyword(keywords));
        let iter_days = || self.days.iter().filter(|day| !day.is_nan());
        (has_time_name && !self.name.has_keyword(EDIT_TIME_KEYWORDS))
            || iter_days().is_sorted()
            || iter_days().is_sorted_by(|a, b| a >= b)
    }
}

/// Fills in `time`, `known_at` and `closes_at`. Returns a prompt, after filling them in, if the time is in doubt.
pub fn infer_times(view: &TableView, spec: &mut Spec) -> Result<()> {
    let prompt = infer_issue_and_resolution_times(view, spec);
    if spec.closes_at.is_none() {
        spec.closes_at = Some(choose_close_time(view, spec).unwrap_or_else(|| NONE.into()));
    }
    prompt
}

fn infer_issue_and_resolution_times(view: &TableView, spec: &mut Spec) -> Result<()> {
    if spec.time.is_some() && spec.known_at.is_some() {
        return Ok(());
    }
    let columns = view.list_candidate_columns().into_iter();
    let mut dates: Vec<_> =
        columns.filter_map(|column| evaluate_candidate(view, column, spec)).collect();
    dates.retain(|candidate| {
        !candidate.name.has_keyword(UNRELATED_TIME_KEYWORDS)
            && spec.known_at.as_ref() != Some(&candidate.text)
            && spec.closes_at.as_ref() != Some(&candidate.text)
    });
    dates.sort_shared_by(|a, b| a.text.cmp(&b.text));
    let issue_times = if spec.time.is_none() { list_issue_times(&dates) } else { Vec::new() };
    let time = spec.time.get_or_insert_with(|| {
        issue_times
            .first()
            .map(|candidate| candidate.text.clone())
            .or_else(|| build_date_formula(view))
            .unwrap_or_else(|| NONE.into())
    });
    let infer_known_at =
        || choose_resolution_time(view, &dates, time).filter(|_| spec.lag.is_none());
    spec.known_at = spec.known_at.take().or_else(infer_known_at).or_else(|| Some(NONE.into()));
    let message = match issue_times[..] {
        [] => return Ok(()),
        [only] if only.is_evidently_time() => return Ok(()),
        [_] => {
            "One column holds dates, but its name does not say that the forecasts were made then, and the base rate depends on it."
        }
        _ => {
            "More than one column could be when each forecast was made, and the base rate depends on it."
        }
    };
    let make_choice = |candidate: &&TimeCandidate| SuggestedFix {
        columns: vec![candidate.header.clone()],
        ..SuggestedFix::new(
            quote_and_truncate(&candidate.header),
            Spec { time: Some(candidate.text.clone()), ..Spec::default() },
        )
    };
    let no_time =
        SuggestedFix::new("None of these", Spec { time: Some(NONE.into()), ..Spec::default() });
    let choices = issue_times.iter().take(MAX_CHOICE_COUNT - 1).map(make_choice).chain([no_time]);
    Err(Error::new_prompt("time", format!("{message} Choose the time of the forecasts."))
        .with_choices(choices))
}

/// Returns the best-named time of issue, followed by the equally named ones that order the rows differently.
fn list_issue_times(dates: &[TimeCandidate]) -> Vec<&TimeCandidate> {
    let compute_rank = |candidate: &TimeCandidate| match &candidate.name {
        name if name.has_keyword(EDIT_TIME_KEYWORDS) => 0,
        name if name.has_keyword(EVENT_TIME_KEYWORDS) && !name.has_keyword(ISSUE_TIME_KEYWORDS) => {
            1
        }
        name if name.has_keyword(EVENT_TIME_KEYWORDS) => 2,
        name if name.has_keyword("forecast* fcst fcast predict* pred") => 8,
        name if name.has_keyword(ISSUE_TIME_KEYWORDS)
            || name.has_only_keywords("timestamp utc") =>
        {
            7
        }
        name if name.has_keyword("creat*") && !name.has_keyword("question market") => 5,
        name if name.has_keyword(OPEN_TIME_KEYWORDS) => {
            2 + u8::from(!name.has_keyword("question market"))
        }
        name if name.has_only_keywords("date time day datetime utc") => 6,
        _ => 4,
    };
    let eligible =
        || dates.iter().filter(|candidate| !candidate.name.has_keyword(RESOLUTION_TIME_KEYWORDS));
    let Some(best_rank) = eligible().map(compute_rank).max() else { return Vec::new() };
    let mut tied: Vec<&TimeCandidate> =
        eligible().filter(|candidate| compute_rank(candidate) == best_rank).collect();
    let is_within = |a: &TimeCandidate, b: &TimeCandidate, range: std::ops::RangeInclusive<f64>| {
        compute_share_where(&combine_columns(&a.days, &b.days, |a, b| a - b), |difference| {
            range.contains(&difference)
        }) >= 0.95
    };
    // Of an event's times, the earliest is nearest to its forecast. Of its opening times, the latest is.
    let nearest_range = if best_rank <= 1 { f64::MIN..=0.0 } else { 0.0..=f64::MAX };
    if best_rank <= 3 && tied.len() > 1 {
        return tied
            .iter()
            .copied()
            .find(|a| tied.iter().all(|b| is_within(a, b, nearest_range.clone())))
            .or(tied.first().copied())
            .into_iter()
            .collect();
    }
    // Of a date and a timestamp on the same day, the timestamp says more.
    let first = tied[0];
    let same_day = eligible().filter(|candidate| {
        compute_rank(candidate) >= 4
            && (candidate.text == first.text || is_within(candidate, first, -1.0..=1.0))
    });
    let has_clock = |candidate: &&TimeCandidate| {
        candidate.days.get_values().iter().any(|day| day.fract() > 0.0)
    };
    let chosen = if has_clock(&first) {
        first
    } else {
        same_day
            .filter(|candidate| compute_rank(candidate) >= best_rank.min(7))
            .find(has_clock)
            .unwrap_or(first)
    };
    tied.retain(|candidate| {
        candidate.text != first.text && !is_within(candidate, first, -1.0..=1.0)
    });
    tied.insert(0, chosen);
    tied
}

fn evaluate_candidate(view: &TableView, column: &Column, spec: &Spec) -> Option<TimeCandidate> {
    let name = ColumnName::new(column.get_name());
    let header = column.get_name().to_owned();
    let has_time_name =
        name.has_keyword("date day time timestamp ts at datum epoch unix") || is_time_name(&header);
    let (text, days) = if view.infer_column_kind(column) != ValueKind::Number || has_time_name {
        let days = view.filter_column(&column.get_dates(spec.date_order).values);
        (column.get_name().to_owned(), view.has_dates(column).then_some(days))
    } else {
        return None;
    };
    if let Some(days) = days {
        return has_row_where(&days, |day| !day.is_nan()).then_some(TimeCandidate {
            text,
            header,
            name,
            days,
        });
    }
    let is_plausible_timestamp =
        |time: f64| [1.0, 1e3, 1e6, 1e9].iter().any(|unit| (6e8..4e9).contains(&(time / unit)));
    let text = format!("unix_time({})", quote_name(&text));
    let is_unix = has_time_name
        && compute_share_where(&view.get_numbers(column), is_plausible_timestamp) == 1.0;
    let days = is_unix.then(|| evaluate_dates(view, &text))??;
    Some(TimeCandidate { text, header, name, days })
}

fn evaluate_dates(view: &TableView, text: &str) -> Option<DictionaryColumn<f64>> {
    match Formula::new(view, "time", text).ok()?.evaluate_values().ok()? {
        FormulaValues::Dates(days) => Some(days),
        _ => None,
    }
}

/// Builds a date from a year column, with the month and day columns or the quarter column if present.
fn build_date_formula(view: &TableView) -> Option<String> {
    let find_date_part = |keywords: Keywords, min: f64, max: f64| {
        let is_valid_value = |value: f64| (min..=max).contains(&value) && value.fract() == 0.0;
        let is_date_part = |column: &&Column| {
            ColumnName::new(column.get_name()).has_only_keywords(keywords)
                && compute_share_where(&view.get_numbers(column), is_valid_value) > 0.9
        };
        view.get_table().get_columns().iter().find(is_date_part)
    };
    let year = find_date_part(YEAR_KEYWORDS, 1500.0, 2200.0)?;
    let find_quoted_name = |keywords, max| {
        find_date_part(keywords, 1.0, max).map(|column| quote_name(column.get_name()))
    };
    // A season spans two calendar years, and a quarter column next to it means the quarter of a game.
    if ColumnName::new(year.get_name()).has_keyword("season cycle") {
        return Some(year.get_name().to_owned());
    }
    let year_name = quote_name(year.get_name());
    Some(
        match (
            find_quoted_name("month mm mon", 12.0),
            find_quoted_name("day dd", 31.0),
            find_quoted_name("quarter qtr", 4.0),
        ) {
            (Some(month), day, _) => {
                format!("date({year_name}, {month}, {})", day.as_deref().unwrap_or("1"))
            }
            (None, _, Some(quarter)) => format!("date({year_name}, {quarter} * 3 - 2, 1)"),
            _ => year.get_name().to_owned(),
        },
    )
}

/// Returns a date named as the event or resolution time that is not before `time` in at least half the rows.
fn choose_resolution_time(view: &TableView, dates: &[TimeCandidate], time: &str) -> Option<String> {
    let mut others: Vec<_> = dates.iter().filter(|candidate| candidate.text != time).collect();
    others.retain(|candidate| {
        candidate.name.has_keyword(RESOLUTION_TIME_KEYWORDS)
            || candidate.name.has_keyword(EVENT_TIME_KEYWORDS)
    });
    others.retain(|candidate| {
        candidate.name.has_keyword(RESOLUTION_TIME_KEYWORDS) || !is_forecast_expiry(view, candidate)
    });
    others.sort_shared_by_key(|candidate| {
        (
            !candidate.name.has_keyword(RESOLUTION_TIME_KEYWORDS),
            candidate.name.has_keyword("scheduled planned by"),
        )
    });
    others.first()?;
    let candidate_days = dates
        .iter()
        .find(|candidate| candidate.text == time)
        .map(|candidate| candidate.days.clone());
    let issued_at = candidate_days.or_else(|| evaluate_dates(view, time))?;
    let follows_forecast =
        |candidate: &&&TimeCandidate| compute_share_not_before(candidate, &issued_at) >= 0.5;
    others.iter().find(follows_forecast).map(|candidate| candidate.text.clone())
}

/// Returns a date named as the scheduled close that is not before `time` in at least 90% of the rows.
fn choose_close_time(view: &TableView, spec: &Spec) -> Option<String> {
    let time = spec.time.as_deref().filter(|text| *text != NONE)?;
    let has_close_name = |column: &&Column| {
        let name = ColumnName::new(column.get_name());
        let subject = name.strip_keywords(GENERAL_TIME_KEYWORDS).strip_keywords(EVENT_KEYWORDS);
        (name.has_keyword(CLOSE_TIME_KEYWORDS)
            || name.has_keyword(SCHEDULE_KEYWORDS)
            || subject.has_only_keywords("end ends"))
            && !name.has_keyword("actual*")
            && !name.has_keyword(OPEN_TIME_KEYWORDS)
    };
    let columns = view.get_table().get_columns().iter().filter(has_close_name);
    let mut candidates: Vec<_> =
        columns.filter_map(|column| evaluate_candidate(view, column, spec)).collect();
    // A table's only end may be the actual one, unless its name says that it was scheduled.
    candidates.retain(|candidate| {
        candidate.text != time
            && (spec.known_at.as_ref() != Some(&candidate.text)
                || candidate.name.has_keyword(SCHEDULE_KEYWORDS))
            && !is_forecast_expiry(view, candidate)
    });
    candidates.sort_shared_by_key(|candidate| {
        let lacks_keyword = |keywords| !candidate.name.has_keyword(keywords);
        let keyword_ranks = [SCHEDULE_KEYWORDS, "clos*", CLOSE_TIME_KEYWORDS].map(lacks_keyword);
        (keyword_ranks, candidate.text.clone())
    });
    candidates.first()?;
    let issued_at = match view.get_table().get_column(time) {
        Some(column) => view.filter_column(&column.get_dates(spec.date_order).values),
        None => evaluate_dates(view, time)?,
    };
    let close =
        candidates.into_iter().find(|close| compute_share_not_before(close, &issued_at) >= 0.9);
    close.map(|close| close.text)
}

/// Returns the name and dates of each column that is named as an opening time, sorted by name.
pub fn list_opening_times(view: &TableView, spec: &Spec) -> Vec<(String, DictionaryColumn<f64>)> {
    let has_open_name =
        |column: &&Column| ColumnName::new(column.get_name()).has_keyword("open* start* begin*");
    let columns = view.get_table().get_columns().iter().filter(has_open_name);
    let candidates = columns.filter_map(|column| evaluate_candidate(view, column, spec));
    let mut times: Vec<_> =
        candidates.map(|candidate| (candidate.header, candidate.days)).collect();
    times.sort_shared_by(|a, b| a.0.cmp(&b.0));
    times
}

/// Returns the share of rows in which `date` is on or after the day of `issued_at`.
fn compute_share_not_before(date: &TimeCandidate, issued_at: &DictionaryColumn<f64>) -> f64 {
    let lead_times =
        combine_columns(&date.days, issued_at, |day, issued_at| day - issued_at.floor());
    compute_share_where(&lead_times, |days| days >= 0.0)
}

/// Whether `date` is an end time that varies within one event. It then marks when a forecast was
/// replaced, not when the outcome became known.
fn is_forecast_expiry(view: &TableView, date: &TimeCandidate) -> bool {
    let has_event_name = |column: &&Column| {
        ColumnName::new(column.get_name())
            .strip_keywords("id title")
            .has_only_keywords(EVENT_KEYWORDS)
    };
    let varies_within_event = |column: &Column| {
        let events = view.get_keys(column);
        let event_count =
            events.count_rows_per_id().iter().filter(|&&row_count| row_count > 0).count();
        events.combine_with(&Keys::from_numbers(&date.days)).get_id_count() * 2 > event_count * 3
    };
    let mut event_columns = view.get_table().get_columns().iter().filter(has_event_name).peekable();
    date.name.has_keyword("end")
        && event_columns.peek().is_some()
        && event_columns.all(varies_within_event)
}
