//! The reference forecast that skill is measured against.

mod expanding;

use forecheck_numerics::column::DictionaryColumn;
use forecheck_schema::{
    Error, ErrorKind, Result, Spec, format::quote_and_truncate, note::Note,
    report::CategoricalReference,
};
use forecheck_table::{
    formula::{TableView, round_to_12_digits},
    parse_number,
};

use super::{exclusions::ExclusionLog, forecast, rows::WorkingRows};
use crate::infer::count_rows_where;

const EXPANDING: &str = "expanding";
const SAMPLE: &str = "sample";
pub const SAMPLE_REFERENCE_CODE: &str = "sample-reference";

/// Fills in `reference`. `history` holds the scored rows and the rows used only for the expanding rate.
pub fn apply_reference(
    rows: &mut WorkingRows,
    history: &WorkingRows,
    spec: &mut Spec,
    exclusion_log: &mut ExclusionLog,
    notes: &mut Vec<Note>,
) -> Result<()> {
    let initial_rate = spec.get_reference_start();
    let fill_missing_rates = |rates: DictionaryColumn<f64>| {
        rates.map(|&rate| if rate.is_nan() { initial_rate } else { rate })
    };
    match spec.reference.as_deref().map(str::trim) {
        None => {
            let rates = expanding::compute_expanding_rates(history, rows, spec);
            let has_history = |rates: &DictionaryColumn<f64>| {
                count_rows_where(rates, |rate| rate.is_nan()) * 2 <= rows.len()
            };
            rows.reference = rates.filter(has_history).map(fill_missing_rates);
            notes.extend(rows.reference.is_none().then(|| make_sample_reference_note(rows)));
            spec.reference = Some(if rows.reference.is_some() { EXPANDING } else { SAMPLE }.into());
        }
        Some(SAMPLE) => {}
        Some(EXPANDING) => {
            let message = "The expanding reference needs the time at which each forecast was made. Choose that column.";
            let rates = expanding::compute_expanding_rates(history, rows, spec)
                .ok_or_else(|| Error::for_key(ErrorKind::MissingSetting, "time", message))?;
            rows.reference = Some(fill_missing_rates(rates));
        }
        Some(text) if is_constant(&rows.frame, text) => {
            let message = format!(
                "The reference {} must be from 0 to 1, or a percentage such as 30%.",
                quote_and_truncate(text)
            );
            let rate = parse_constant_rate(text).filter(|rate| (0.0..=1.0).contains(rate));
            rows.reference = Some(DictionaryColumn::from_constant(
                rate.ok_or_else(|| {
                    Error::for_key(ErrorKind::InvalidSetting, "reference", message)
                })?,
                rows.len(),
            ));
        }
        Some(text) => {
            let (values, _) = forecast::read_forecast(&rows.frame, "reference", text, None, notes)?;
            let get_reason = |value| {
                forecast::get_exclusion_reason(value, false).and(Some("no reference forecast"))
            };
            rows.reference = Some(
                values.map(|&value| if get_reason(value).is_some() { initial_rate } else { value }),
            );
            rows.filter_rows(exclusion_log, "reference", &values, get_reason)?;
        }
    }
    Ok(())
}

/// Returns the reference of categorical skill, with each row's probability unless it follows from the sets.
/// `apply_reference` has resolved `spec.reference`. Equal probabilities are the only constant that sums to 1.
pub fn select_categorical_reference(
    rows: &WorkingRows,
    history: &WorkingRows,
    spec: &Spec,
    is_shared: bool,
) -> (CategoricalReference, Option<DictionaryColumn<f64>>) {
    match spec.reference.as_deref().map_or(SAMPLE, str::trim) {
        EXPANDING if is_shared => (
            CategoricalReference::Expanding,
            expanding::compute_category_rates(history, rows, spec),
        ),
        SAMPLE if is_shared => (CategoricalReference::Sample, None),
        EXPANDING | SAMPLE => (CategoricalReference::Uniform, None),
        text if is_constant(&rows.frame, text) => (CategoricalReference::Uniform, None),
        _ => (CategoricalReference::Column, rows.reference.clone()),
    }
}

fn is_constant(view: &TableView, text: &str) -> bool {
    view.get_table().get_column(text).is_none() && parse_constant_rate(text).is_some()
}

fn parse_constant_rate(text: &str) -> Option<f64> {
    match text.strip_suffix('%') {
        Some(percentage) => {
            parse_number(percentage.trim()).map(|percentage| round_to_12_digits(percentage / 100.0))
        }
        None => parse_number(text),
    }
}

fn make_sample_reference_note(rows: &WorkingRows) -> Note {
    let cause = match rows.time {
        None => "no column says when each forecast was made",
        Some(_) => "most forecasts were made before any other outcome was known",
    };
    let message = format!("Skill is measured against the sample's own base rate, because {cause}.");
    Note::new_detail(SAMPLE_REFERENCE_CODE, message)
}

/// Whether `text` is a column or a formula, as opposed to a keyword or a constant.
pub fn is_formula(view: &TableView, text: &str) -> bool {
    !is_constant(view, text) && ![EXPANDING, SAMPLE].contains(&text.trim())
}
