//! Fits a recalibration map for one forecaster, validates it out of sample, and decides on deployment.
//!
//! `rows` selects the audited rows. `audit` runs the tests (`holdout`, `stability`, `bands`) and gets the
//! decision from `verdict`. `saved` loads a saved map, `replay` re-verifies it and `export` applies it.

mod audit;
mod bands;
mod export;
mod fit;
mod holdout;
mod leave_one_out;
mod map_settings;
mod partition;
mod periods;
mod replay;
mod reversals;
mod rows;
mod saved;
mod stability;
mod sums;
mod verdict;

use std::cell::Cell;

pub use export::RecalibratedExport;
use forecheck_schema::{
    ErrorKind,
    error::{Error, Result},
    format::quote_and_truncate,
    note::{MAX_EXAMPLE_COUNT, SuggestedFix},
    report::{Recalibration, Report, SavedMap, saved_map},
    spec::{Method, Scale, Spec},
};
pub use map_settings::{add_missing_column_context, apply_map_settings};
use partition::Partition;
use rows::{AuditDataset, AuditRow};

use crate::{
    scoring::Grouping,
    select::{Forecaster, Forecasts},
};

/// Called with the completed and total refit counts.
pub type ProgressCallback<'a> = &'a dyn Fn(usize, usize);

/// Adds the audit and the replay to `report`, if the spec requests them.
#[inline(never)]
pub fn extend_report(
    mut report: Report,
    forecasts: &Forecasts,
    progress: ProgressCallback,
) -> Result<Report> {
    let spec = &forecasts.spec;
    if spec.scale == Some(Scale::Score) {
        let message = "Recalibration corrects probabilities, and these forecasts are scores.";
        return Err(Error::for_key(ErrorKind::IncompatibleSetting, "recalibrate", message));
    }
    let grouping = Grouping::new(forecasts)?;
    if let Some(json) = &spec.map {
        let saved = SavedMap::from_json(json)?;
        report.replay =
            Some(replay::replay_saved_map(forecasts, &report, grouping.as_ref(), saved)?);
    }
    if let Some(method) = spec.get_recalibration_method() {
        if forecasts.has_outcome_dependent_rule() {
            let message = "Which forecasts count depends on the outcome here, so a map fitted to them would distort new forecasts. Score every forecast to fit one.";
            return Err(Error::for_key(ErrorKind::IncompatibleSetting, "recalibrate", message));
        }
        let grouping = grouping.filter(|_| spec.pool_groups != Some(true));
        if grouping.is_some()
            && report.breakdown.as_ref().is_some_and(|breakdown| breakdown.leaks_outcome)
        {
            return Err(make_outcome_leakage_error());
        }
        // The report's first forecaster is not the file's under `focus`, or in a large field.
        let is_first = |forecaster: &Forecaster| forecaster.name == report.forecasters[0].name;
        let forecaster = match &report.replay {
            Some(replay) => saved::match_forecaster(&replay.saved, forecasts)?,
            None if spec.audited.is_some() => find_audited_forecaster(forecasts)?,
            None => forecasts.forecasters.iter().position(is_first).unwrap_or(0),
        };
        let subject = AuditDataset::new(forecasts, &report, forecaster, None)?;
        let mut recalibration = run_audits(&subject, grouping.as_ref(), method, progress)?;
        recalibration.saved.read_as.scale =
            map_settings::read_forecast_scale(forecasts, forecaster);
        report.recalibration = Some(recalibration);
    }
    Ok(report)
}

fn make_outcome_leakage_error() -> Error {
    let message =
        "These groups give away the outcome, so a map for each could not be used on new forecasts.";
    let pooled_spec = Spec { pool_groups: Some(true), ..Spec::default() };
    Error::for_key(ErrorKind::IncompatibleSetting, "by", message)
        .with_choices([SuggestedFix::new("Fit one map to all the rows", pooled_spec)])
}

/// Returns the report's newly fitted map, or else its loaded map, including any demotion.
pub fn get_newest_map(report: &Report) -> Result<&SavedMap> {
    report
        .recalibration
        .as_ref()
        .map_or_else(|| get_applied_map(report), |fitted| Ok(&fitted.saved))
}

/// Returns the report's loaded map, including any demotion, or else its fitted map.
fn get_applied_map(report: &Report) -> Result<&SavedMap> {
    let loaded = report.replay.as_ref().map(|replay| &replay.saved);
    loaded.or(report.recalibration.as_ref().map(|fitted| &fitted.saved)).ok_or_else(|| {
        Error::for_key(
            ErrorKind::MissingSetting,
            "recalibrate",
            "There is no map yet. Choose a method, or load a saved map.",
        )
    })
}

fn run_audits(
    subject: &AuditDataset,
    grouping: Option<&Grouping>,
    method: Method,
    progress: ProgressCallback,
) -> Result<Recalibration> {
    if subject.rows.is_empty() {
        return Err(Error::for_key(
            ErrorKind::InvalidTime,
            "time",
            "No row has a time, so there are no periods to audit.",
        ));
    }
    let groups = grouping.map_or_default(|grouping| split_by_group(subject, grouping));
    let count_periods =
        |rows: &[AuditRow]| Partition::new(rows.iter().map(|row| row.end_period)).count;
    let refit_count = count_periods(&subject.rows)
        + groups.iter().map(|(_, rows)| count_periods(rows)).sum::<usize>();
    let completed_count = Cell::new(0);
    let on_refit = || progress(completed_count.replace(completed_count.get() + 1) + 1, refit_count);

    let (audit, overall_saved) = audit::run_audit(subject, "", &subject.rows, method, &on_refit)?;
    let groups =
        groups.iter().map(|(name, rows)| audit::run_audit(subject, name, rows, method, &on_refit));
    let (groups, saved): (Vec<_>, Vec<_>) = groups.collect::<Result<_>>()?;
    let spec = subject.spec;
    let by = if saved.is_empty() { Vec::new() } else { spec.by.clone() };
    let mut remarks = subject.remarks.clone();
    remarks.extend((!by.is_empty()).then(|| {
        format!(
            "Each value of {} has its own map and verdict.",
            quote_and_truncate(&by.join(" × "))
        )
    }));
    let saved = SavedMap {
        format: saved_map::FORMAT.to_owned(),
        version: saved_map::VERSION,
        forecaster: subject.name.to_owned(),
        read_as: Spec { by: by.clone(), ..map_settings::extract_map_settings(spec) },
        by,
        picked_side: subject.is_picked_side(),
        favourite: subject.rules.favourite,
        is_calendar: subject.periods.is_calendar,
        through: subject.periods.get_last_time(),
        groups: if saved.is_empty() { vec![overall_saved] } else { saved },
    };
    let forecaster = subject.name.to_owned();
    Ok(Recalibration { forecaster, method, remarks, audit, groups, saved })
}

/// Returns the name and rows of each group that contains any of `subject.rows`.
fn split_by_group(subject: &AuditDataset, grouping: &Grouping) -> Vec<(String, Vec<AuditRow>)> {
    let rows_by_group =
        grouping.partition_by_group(subject.rows.iter().map(|row| (row.row_index, *row)));
    let nonempty_groups =
        rows_by_group.into_iter().enumerate().filter(|(_, rows)| !rows.is_empty());
    nonempty_groups.map(|(group, rows)| (grouping.get_group_name(group), rows)).collect()
}

/// Returns the index of the forecaster named by `spec.audited`, else 0.
fn find_audited_forecaster(forecasts: &Forecasts) -> Result<usize> {
    let iter_names = || forecasts.forecasters.iter().map(|forecaster| &forecaster.name);
    let Some(requested_name) = &forecasts.spec.audited else { return Ok(0) };
    iter_names().position(|name| name == requested_name).ok_or_else(|| {
        let message = format!(
            "There is no forecaster {} to recalibrate. Say which.",
            quote_and_truncate(requested_name)
        );
        let make_fix = |name: &String| {
            SuggestedFix::new(name, Spec { audited: Some(name.clone()), ..Spec::default() })
        };
        Error::for_key(
            ErrorKind::UnknownForecaster { forecaster: requested_name.clone() },
            "audited",
            message,
        )
        .with_choices(iter_names().take(MAX_EXAMPLE_COUNT).map(make_fix))
    })
}
