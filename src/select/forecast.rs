//! Reads a forecast column or formula as probabilities.

use forecheck_numerics::column::DictionaryColumn;
use forecheck_schema::{
    Result, Spec,
    format::{format_count, quote_and_truncate},
    note::Note,
    spec::Scale,
};
use forecheck_table::{
    Column,
    formula::{Formula, TableView, round_to_12_digits},
};

use super::exclusions::ExclusionReason;
use crate::{
    infer,
    infer::{count_rows_where, has_row_where},
};

/// Sentinel for a cell that is neither blank nor a number.
pub const UNREADABLE: f64 = f64::INFINITY;

/// How far past an end of the scale a value is taken to be rounding error, as a share of the scale.
const MAX_ROUNDING_ERROR: f64 = 0.0001;

/// Returns why `value` cannot be scored, or `None` if it can.
pub fn get_exclusion_reason(value: f64, is_score: bool) -> ExclusionReason {
    if (0.0..=1.0).contains(&value) || (is_score && value.is_finite()) {
        None
    } else if value.is_nan() {
        Some("no forecast")
    } else if value == UNREADABLE {
        Some("forecast is not a number")
    } else {
        Some("forecast is outside 0% to 100%")
    }
}

/// Reads every forecast. Fills in `scale`, unless the columns have different scales.
pub fn read_all_forecasts(
    frame: &TableView,
    spec: &mut Spec,
    notes: &mut Vec<Note>,
) -> Result<Vec<DictionaryColumn<f64>>> {
    let mut seen = hashbrown::HashSet::new();
    spec.forecast.retain(|text| seen.insert(text.clone()));
    let results =
        spec.forecast.iter().map(|text| read_forecast(frame, "forecast", text, spec.scale, notes));
    let (forecasts, scales): (Vec<_>, Vec<_>) = results.collect::<Result<_>>()?;
    if scales.iter().all(|&scale| scale == scales[0]) {
        spec.scale = Some(scales[0]);
    } else {
        let percent = spec.forecast.iter().zip(scales).filter(|entry| entry.1 == Scale::Percent);
        let names = forecheck_schema::format::format_list(
            &percent.map(|entry| quote_and_truncate(entry.0)).collect::<Vec<_>>(),
            "and",
        );
        let message =
            format!("The scale is 0 to 100 for {names}, and 0 to 1 for the other forecasts.");
        notes.push(Note::new_detail("mixed-scales", message));
    }
    Ok(forecasts)
}

/// A cell with a percent sign is a percentage on any scale. The scale is that of the other cells.
pub fn read_forecast(
    frame: &TableView,
    key: &str,
    text: &str,
    scale: Option<Scale>,
    notes: &mut Vec<Note>,
) -> Result<(DictionaryColumn<f64>, Scale)> {
    let formula = Formula::new(frame, key, text)?;
    let (numbers, column) = (formula.evaluate_numbers()?, formula.as_column());
    let percent_codes = column.map_or(&[][..], |column| &column.get_numbers().percent);
    if scale.is_none_or(|scale| scale == Scale::Fraction)
        && column.is_none_or(|column| {
            percent_codes.is_empty() && column.get_numbers().bounded.is_empty()
        })
        && numbers.has_only_probabilities()
    {
        return Ok((numbers, Scale::Fraction));
    }
    let infer_scale = || {
        let plain_values = replace_values(&numbers, percent_codes, |_| f64::NAN);
        let plain_values = clamp_rounding_error(&clamp_rounding_error(&plain_values, 1.0), 100.0);
        infer::infer_scale(text, &plain_values, !percent_codes.is_empty())
    };
    let scale = scale.map_or_else(infer_scale, Ok)?;
    let convert_plain_values = |convert: fn(&f64) -> f64| {
        replace_values(&numbers.map(convert), percent_codes, |code| numbers.get_values()[code])
    };
    let mut values = match scale {
        Scale::Percent => convert_plain_values(|value| round_to_12_digits(value / 100.0)),
        Scale::Logit => convert_plain_values(|logit| 1.0 / (1.0 + libm::exp(-logit))),
        Scale::Fraction | Scale::Score => numbers.clone(),
    };
    if scale != Scale::Score {
        notes.extend(make_rounding_note(frame, text, &values));
        values = clamp_rounding_error(&values, 1.0);
    }
    if let Some(column) = column {
        values = replace_values(&values, &column.get_numbers().unreadable, |_| UNREADABLE);
        notes.extend(make_bounded_cells_note(frame, column));
    }
    notes.extend(make_invalid_cells_note(frame, text, &values, scale));
    Ok((values, scale))
}

/// Whether `value` is outside the scale from 0 to `max` by no more than `MAX_ROUNDING_ERROR`.
fn is_rounding_error(value: f64, max: f64) -> bool {
    let tolerance = max * MAX_ROUNDING_ERROR;
    (value < 0.0 && value >= -tolerance) || (value > max && value <= max + tolerance)
}

fn clamp_rounding_error(values: &DictionaryColumn<f64>, max: f64) -> DictionaryColumn<f64> {
    if !values.get_values().iter().any(|&value| is_rounding_error(value, max)) {
        return values.clone();
    }
    values.map(|&value| if is_rounding_error(value, max) { value.clamp(0.0, max) } else { value })
}

fn make_rounding_note(
    frame: &TableView,
    text: &str,
    values: &DictionaryColumn<f64>,
) -> Option<Note> {
    let count = count_rows_where(values, |&value| is_rounding_error(value, 1.0));
    let message = format!(
        "{} has {} just below 0% or above 100%, taken as rounding error and read as the end of the scale.",
        quote_and_truncate(text),
        format_count(count, "value"),
    );
    let rows = (0..).zip(values.iter()).filter(|entry| is_rounding_error(entry.1, 1.0));
    let lines = rows.map(|entry| frame.get_line_number(entry.0));
    (count > 0).then(|| Note::new_detail("rounded-forecasts", message).with_lines(lines))
}

fn replace_values(
    numbers: &DictionaryColumn<f64>,
    codes: &[u32],
    get_replacement: impl Fn(usize) -> f64,
) -> DictionaryColumn<f64> {
    if codes.is_empty() {
        return numbers.clone();
    }
    let mut values = numbers.get_values().to_vec();
    codes.iter().for_each(|&code| values[code as usize] = get_replacement(code as usize));
    DictionaryColumn::new(values, numbers.get_codes().clone())
}

fn make_bounded_cells_note(frame: &TableView, column: &Column) -> Option<Note> {
    let bounded = &column.get_numbers().bounded;
    bounded.first()?;
    let codes = frame.filter_column(&column.get_numbers().values).get_codes().clone();
    let is_bounded = |row: &u32| bounded.binary_search(&codes[*row as usize]).is_ok();
    let rows: Vec<u32> = (0..frame.len() as u32).filter(is_bounded).collect();
    let message = format!(
        "{} has {} with only a bound. Each was read as halfway between its bound and the end of \
         the scale: “<1%” as 0.5%, and “>99%” as 99.5%.",
        quote_and_truncate(column.get_name()),
        format_count(rows.len(), "cell"),
    );
    let note = Note::new_detail("bounded-forecasts", message);
    (!rows.is_empty()).then(|| note.with_lines(rows.iter().map(|&row| frame.get_line_number(row))))
}

/// Blank cells are normal, but a non-blank cell that cannot be scored is a typo or a parsing error.
fn make_invalid_cells_note(
    frame: &TableView,
    text: &str,
    values: &DictionaryColumn<f64>,
    scale: Scale,
) -> Option<Note> {
    let is_invalid = |value: f64| {
        !value.is_nan() && get_exclusion_reason(value, scale == Scale::Score).is_some()
    };
    if !has_row_where(values, is_invalid) {
        return None;
    }
    let count = count_rows_where(values, |&value| is_invalid(value));
    let message = format!(
        "{} has {} that cannot be read as a probability from 0 to {}, left out of the scores.",
        quote_and_truncate(text),
        format_count(count, "cell"),
        if scale == Scale::Percent { 100 } else { 1 },
    );
    let make_note = if count * 100 >= values.len() { Note::new_warning } else { Note::new_detail };
    let rows = (0..).zip(values.iter()).filter(|entry| is_invalid(entry.1));
    Some(
        make_note("unusable-forecasts", message)
            .with_lines(rows.map(|entry| frame.get_line_number(entry.0))),
    )
}
