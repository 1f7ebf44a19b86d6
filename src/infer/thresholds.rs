//! Outcomes that compare a number with a threshold. Only the user can confirm one.

use forecheck_table::formula::{TableView, ValueKind};

use super::{
    labels::{format_measurement, list_class_conditions, list_outcome_conditions},
    names::{ColumnName, FORECAST_KEYWORDS, Keywords, NameHint, OUTCOME_KEYWORDS},
    outcomes::{BinaryOutcome, OutcomeSource},
    profile::ColumnProfile,
    scores::ScoreColumns,
};

const THRESHOLD_KEYWORDS: Keywords = "threshold line strike cutoff";
const PRECIPITATION_KEYWORDS: Keywords = "precip* prcp rain* snow*";

pub fn find_threshold_outcomes(
    view: &TableView,
    profiles: &[ColumnProfile],
    scores: &ScoreColumns,
) -> Vec<BinaryOutcome> {
    let unnamed = list_measurement_conditions(profiles)
        .into_iter()
        .chain(profiles.iter().filter_map(format_trace_condition))
        .chain(profiles.iter().filter_map(format_first_place_condition));
    let conditions = unnamed
        .map(|text| ("", text))
        .chain(format_total_condition(profiles, scores).map(|text| ("over", text)));
    let build_outcome = |(name, text)| {
        BinaryOutcome::from_formula(
            view,
            text,
            ColumnName::new(name),
            NameHint::Weak,
            OutcomeSource::Condition,
        )
    };
    conditions.filter_map(build_outcome).collect()
}

/// Compares each measurement with zero, and with a column of thresholds.
fn list_measurement_conditions(profiles: &[ColumnProfile]) -> Vec<String> {
    let numeric = || {
        profiles.iter().filter(|profile| {
            profile.kind == ValueKind::Number && profile.get_binary_values().is_none()
        })
    };
    let is_measurement = |profile: &&ColumnProfile| {
        [OUTCOME_KEYWORDS, PRECIPITATION_KEYWORDS, "margin"]
            .iter()
            .any(|keywords| profile.name.has_keyword(keywords))
            && !profile.name.has_keyword(FORECAST_KEYWORDS)
            && !profile.name.has_keyword("exp* proj*")
            && !has_trace_amounts(profile)
            && list_class_conditions(profile.column, profile.get_labels()).is_empty()
    };
    let threshold = numeric().find(|profile| profile.name.has_keyword(THRESHOLD_KEYWORDS));
    let mut conditions = Vec::new();
    for measurement in numeric().filter(is_measurement).take(2) {
        conditions.extend(list_outcome_conditions(measurement.column, &[]));
        if let Some(threshold) = threshold {
            let term = format_measurement(measurement.column);
            conditions.extend(
                [">", "<="].map(|operator| format!("{term} {operator} {}", threshold.to_term())),
            );
        }
    }
    conditions
}

fn has_trace_amounts(profile: &ColumnProfile) -> bool {
    let column = profile.column;
    let is_trace = |&code: &u32| column.get_entry(code) == "T";
    profile.name.has_keyword(PRECIPITATION_KEYWORDS)
        && profile.get_binary_values().is_none()
        && matches!(&column.get_numbers().unreadable[..], [code] if is_trace(code))
}

/// Weather records write `T` for a trace, which is too little to count as precipitation.
fn format_trace_condition(profile: &ColumnProfile) -> Option<String> {
    has_trace_amounts(profile)
        .then(|| format!("{} not in (0, 'T')", format_measurement(profile.column)))
}

fn format_first_place_condition(profile: &ColumnProfile) -> Option<String> {
    let is_placing = profile.name.has_only_keywords("finish* final position pos place placing")
        && profile.get_binary_values().is_none();
    is_placing.then(|| format!("{} == 1", profile.to_term()))
}

/// Compares the sum of two scores with the line in a name such as `Avg>2.5` or `over_2.5`.
fn format_total_condition(profiles: &[ColumnProfile], scores: &ScoreColumns) -> Option<String> {
    let total = scores.pairs.first()?.format_total()?;
    let mut lines = profiles.iter().filter_map(|profile| {
        profile.name.get_words().array_windows().find_map(|[side, whole, half]| {
            (side == "over" && half == "5").then(|| whole.parse::<u16>().ok())?
        })
    });
    let line = lines.next()?;
    lines.all(|other| other == line).then(|| format!("{total} > {line}.5"))
}
