//! Determines the rows that each forecaster is scored on, and the weight of each row.

use forecheck_numerics::{
    column::DictionaryColumn, shared_sort::SharedSort, sort_keys::sort_by_bits,
};
use forecheck_schema::{
    Error, ErrorKind, Result, Spec,
    format::{format_count, format_integer, quote_and_truncate},
    note::Note,
    spec::{ForecasterRows, Scale},
};
use forecheck_table::formula::{Formula, combine_columns};

use super::{
    Forecaster, KeyNames,
    exclusions::{ExclusionLog, ExclusionReason},
    forecast::get_exclusion_reason,
    overlap, rows,
    rows::WorkingRows,
};
use crate::infer::count_rows_where;

const UNNAMED_FORECASTER: &str = "(unnamed)";

/// Fills in `forecaster_rows` if forecasters side by side have different rows.
pub fn exclude_missing_forecasts(
    rows: &mut WorkingRows,
    spec: &mut Spec,
    exclusion_log: &mut ExclusionLog,
    notes: &mut Vec<Note>,
) -> Result<()> {
    let requires_common_questions = spec.forecaster_rows == Some(ForecasterRows::Common);
    exclude_missing_cells(rows, spec, exclusion_log, notes)?;
    if requires_common_questions {
        overlap::exclude_unshared_questions(rows, exclusion_log)?;
    }
    Ok(())
}

fn exclude_missing_cells(
    rows: &mut WorkingRows,
    spec: &mut Spec,
    exclusion_log: &mut ExclusionLog,
    notes: &mut Vec<Note>,
) -> Result<()> {
    let is_score = spec.scale == Some(Scale::Score);
    let get_reason = |value: f64| get_exclusion_reason(value, is_score);
    if rows.forecasts.iter().all(|values| has_no_exclusions(values, is_score)) {
        return Ok(());
    } else if let [only] = &rows.forecasts[..] {
        return rows.filter_rows(exclusion_log, "forecast", &only.clone(), get_reason);
    }
    // Each row's first exclusion reason, and whether any forecaster has a forecast in that row.
    let mut reasons: Option<DictionaryColumn<(ExclusionReason, bool)>> = None;
    let mut has_complete_column = false;
    for (text, values) in rows.forecast_names.iter().zip(&rows.forecasts) {
        let missing_count = count_rows_where(values, |&value| get_reason(value).is_some());
        if missing_count == rows.len() {
            let message = format!(
                "{} has no usable forecast in any row with an outcome.",
                quote_and_truncate(text)
            );
            return Err(Error::for_key(ErrorKind::NoUsableForecast, "forecast", message));
        }
        has_complete_column |= missing_count == 0;
        reasons = match reasons {
            _ if missing_count == 0 => reasons,
            None => Some(values.map(|&value| (get_reason(value), get_reason(value).is_none()))),
            Some(accumulated) => Some(combine_columns(
                &accumulated,
                values,
                |&(first_reason, has_any_forecast), &value| {
                    (
                        first_reason.or(get_reason(value)),
                        has_any_forecast || get_reason(value).is_none(),
                    )
                },
            )),
        };
    }
    let Some(reasons) = reasons else { return Ok(()) };
    let common_row_count = count_rows_where(&reasons, |entry| entry.0.is_none());
    let available_row_count = count_rows_where(&reasons, |entry| entry.1 || has_complete_column);
    let default_rule = if common_row_count * 2 < available_row_count {
        ForecasterRows::Own
    } else {
        ForecasterRows::Common
    };
    let rule = spec.forecaster_rows.unwrap_or(default_rule);
    if common_row_count < available_row_count {
        spec.forecaster_rows = Some(rule);
        notes.push(make_unshared_rows_note(rule, common_row_count, available_row_count));
    }
    rows.filter_rows(
        exclusion_log,
        "forecaster_rows",
        &reasons,
        |(first_reason, has_any_forecast)| match rule {
            _ if !(has_any_forecast || has_complete_column) => first_reason,
            ForecasterRows::Common => first_reason.and(Some(overlap::NOT_COMMON_REASON)),
            ForecasterRows::Own => None,
        },
    )
}

fn make_unshared_rows_note(
    rule: ForecasterRows,
    common_row_count: usize,
    available_row_count: usize,
) -> Note {
    let make_rule_spec = |rule| Spec { forecaster_rows: Some(rule), ..Spec::default() };
    let share = format!(
        "{} of {}",
        format_integer(common_row_count),
        format_count(available_row_count, "row")
    );
    if rule == ForecasterRows::Common {
        let message = format!("The forecasters are scored on the {share} that they all have.");
        return Note::new_detail("common-rows", message)
            .with_suggested_fix("Score each on its own rows", make_rule_spec(ForecasterRows::Own));
    }
    let message = format!(
        "The forecasters have {share} in common, so each is scored on its own rows. Those scores \
         cannot be set against each other; the ranking and the comparisons use only what they share."
    );
    let note = Note::new_warning("own-rows", message);
    if common_row_count == 0 {
        note
    } else {
        note.with_suggested_fix(
            "Score only the rows they all have",
            make_rule_spec(ForecasterRows::Common),
        )
    }
}

pub fn compute_row_weights(
    rows: &mut WorkingRows,
    spec: &Spec,
    exclusion_log: &mut ExclusionLog,
) -> Result<()> {
    if let Some(text) = &spec.weight {
        let weight = Formula::new(&rows.frame, "weight", text)?.evaluate_numbers()?;
        let is_valid = |weight: f64| (1e-100..=1e100).contains(&weight);
        rows.weight = Some(weight.map(|&value| if is_valid(value) { value } else { 1.0 }));
        rows.filter_rows(exclusion_log, "weight", &weight, |value| {
            let reason = if value > 0.0 {
                "weight is outside 1e-100 to 1e100"
            } else {
                "weight is missing or not above 0"
            };
            (!is_valid(value)).then_some(reason)
        })?;
    }
    let Some(questions) =
        rows.get_questions_or_clusters().filter(|_| spec.equal_clusters == Some(true))
    else {
        return Ok(());
    };
    let groups = rows::split_keys(questions, [rows.forecaster.as_ref()]);
    let Some(weight) = &rows.weight else {
        let shares =
            groups.count_rows_per_id().into_iter().map(|size| 1.0 / f64::from(size.max(1)));
        rows.weight = Some(DictionaryColumn::new(shares.collect(), groups.get_ids().clone()));
        return Ok(());
    };
    // Summed in ascending order, so that the totals do not depend on row order.
    let mut weight_id_pairs: Vec<_> =
        weight.iter().map(f64::to_bits).zip(groups.get_ids().iter().copied()).collect();
    sort_by_bits(&mut weight_id_pairs);
    let mut totals = vec![0.0; groups.get_id_count()];
    weight_id_pairs
        .into_iter()
        .for_each(|(weight, id)| totals[id as usize] += f64::from_bits(weight));
    let shares = weight
        .iter()
        .zip(groups.get_ids().iter())
        .map(|(row_weight, &id)| row_weight / totals[id as usize]);
    rows.weight = Some(shares.collect());
    Ok(())
}

/// Builds one `Forecaster` per forecast column and, in a long-format table, per forecaster name.
pub fn build_forecasters(rows: &WorkingRows, spec: &Spec) -> Result<Vec<Forecaster>> {
    let (named_rows, mut forecasters) = (group_rows_by_forecaster(rows, spec)?, Vec::new());
    for (text, values) in rows.forecast_names.iter().zip(&rows.forecasts) {
        let is_score = spec.scale == Some(Scale::Score);
        let is_valid = |value: f64| get_exclusion_reason(value, is_score).is_none();
        let is_complete = has_no_exclusions(values, is_score);
        let forecast = if is_complete {
            values.clone()
        } else {
            values.map(|&value| if is_valid(value) { value } else { f64::NAN })
        };
        let has_forecast = |row: &u32| !forecast.get(*row as usize).is_nan();
        if named_rows.is_empty() {
            let own_rows = (!is_complete)
                .then(|| (0..rows.len() as u32).filter(has_forecast).collect::<Vec<_>>());
            let own_rows = own_rows.filter(|own_rows| own_rows.len() < rows.len());
            forecasters.push(Forecaster {
                name: text.clone(),
                forecast: forecast.clone(),
                rows: own_rows,
            });
        }
        for (name, own_rows) in &named_rows {
            let name =
                if rows.forecasts.len() == 1 { name.clone() } else { format!("{name}: {text}") };
            let own_rows = Some(match is_complete {
                true => own_rows.clone(),
                false => own_rows.iter().copied().filter(has_forecast).collect(),
            });
            forecasters.push(Forecaster { name, forecast: forecast.clone(), rows: own_rows });
        }
    }
    forecasters
        .retain(|forecaster| forecaster.rows.as_ref().is_none_or(|own_rows| !own_rows.is_empty()));
    Ok(forecasters)
}

/// The rows of each forecaster in a long file, ordered by name.
#[inline(never)]
fn group_rows_by_forecaster(rows: &WorkingRows, spec: &Spec) -> Result<Vec<(String, Vec<u32>)>> {
    let Some((keys, text)) = rows.forecaster.as_ref().zip(spec.forecaster.as_ref()) else {
        return Ok(Vec::new());
    };
    let names = KeyNames::Formula(text.clone()).list_names(&rows.frame, keys)?;
    let names = names
        .into_iter()
        .map(|name| if name.is_empty() { UNNAMED_FORECASTER.to_owned() } else { name });
    let mut groups = vec![Vec::new(); keys.get_id_count()];
    (0..).zip(keys.get_ids().iter()).for_each(|(row, &id)| groups[id as usize].push(row));
    let mut named_rows: Vec<_> = names.zip(groups).filter(|(_, group)| !group.is_empty()).collect();
    named_rows.sort_shared_by_key(|(name, _)| {
        (forecheck_table::formula::make_natural_sort_key(name).0, name.clone())
    });
    Ok(named_rows)
}

/// Whether every entry of `values`, used or not, can be scored.
fn has_no_exclusions(values: &DictionaryColumn<f64>, is_score: bool) -> bool {
    values.has_only_probabilities()
        || values.get_values().iter().all(|&value| get_exclusion_reason(value, is_score).is_none())
}
