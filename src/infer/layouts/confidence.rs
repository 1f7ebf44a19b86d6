//! Confidence in a prediction, against whether that prediction was correct.

use forecheck_schema::Spec;
use forecheck_table::formula::quote_name;

use super::LayoutInputs;
use crate::infer::{
    candidate::{Candidate, Evidence, Rank},
    forecast_columns::ForecastColumn,
    names::{Affinity, ColumnName, NameHint, OUTCOME_KEYWORDS},
    outcomes::{
        BinaryOutcome, CORRECTNESS_KEYWORDS, OutcomeSource, WEAK_OUTCOME_KEYWORDS,
        has_common_values,
    },
    profile::ColumnProfile,
    row_counts::has_row_where,
};

pub fn find_candidates(inputs: &LayoutInputs) -> Vec<Candidate> {
    if inputs.spec.outcome.is_some() || (inputs.has_given_forecast() && inputs.sets.len() > 1) {
        return Vec::new();
    }
    let is_eligible =
        |column: &&ForecastColumn| column.hint > NameHint::Negative && column.has_known_scale;
    let columns = inputs
        .sets
        .iter()
        .filter(|set| set.members.len() == 1 && !set.is_odds)
        .map(|set| &set.members[0]);
    columns
        .filter(is_eligible)
        .take(10)
        .flat_map(|column| pair_with_correctness(inputs, column))
        .collect()
}

fn pair_with_correctness(inputs: &LayoutInputs, column: &ForecastColumn) -> Vec<Candidate> {
    let has_low_values = has_row_where(&column.values, |value| value < 0.5);
    let has_confidence_name = column.name.has_keyword("confidence conf certainty")
        || (column.name.has_keyword("max top") && column.hint == NameHint::Strong);
    // Whatever its name, a score that is never below 0.5 is the probability of the predicted class.
    let is_confidence = has_confidence_name
        || (!has_low_values && column.values.len() >= 20 && column.hint > NameHint::Neutral);
    let is_correctness = |outcome: &&BinaryOutcome| {
        outcome.source == OutcomeSource::Column && outcome.name.has_keyword(CORRECTNESS_KEYWORDS)
    };
    let correctness = inputs.outcomes.iter().find(is_correctness);
    let build_candidate = |outcome: &BinaryOutcome, hint, affinity, evidence| Candidate {
        spec: Spec {
            forecast: vec![column.text.clone()],
            outcome: Some(outcome.text.clone()),
            ..Spec::default()
        },
        rank: Rank {
            outcome: hint,
            forecast: column.hint,
            is_whole: false,
            affinity,
            is_conventional: true,
        },
        evidence,
        forecasts: vec![column.values.clone()],
        outcome: outcome.values.clone(),
    };
    if !is_confidence {
        // A forecast of 20% that is marked "correct" may be one of an event that did not happen.
        let implied = correctness
            .filter(|outcome| {
                has_low_values
                    && column.hint > NameHint::Neutral
                    && outcome.name.has_keyword("correct right")
            })
            .and_then(|outcome| {
                let term = if column.text == column.header {
                    quote_name(&column.text)
                } else {
                    format!("({})", column.text)
                };
                let midpoint = f64::from(column.scale_max) / 2.0;
                let text = format!(
                    "(missing_if({term}, {midpoint}) > {midpoint}) == {}",
                    quote_name(&outcome.text)
                );
                BinaryOutcome::from_formula(
                    inputs.view,
                    text,
                    ColumnName::default(),
                    NameHint::Weak,
                    OutcomeSource::Condition,
                )
            });
        return implied
            .iter()
            .map(|outcome| {
                build_candidate(outcome, NameHint::Weak, Affinity::None, Evidence::Insufficient)
            })
            .collect();
    }
    let derived = derive_correctness(inputs, column, has_low_values);
    // Without a prediction or a telling name, `correct` and an outcome column are equally plausible.
    let affinity = if has_confidence_name || derived.is_some() {
        Affinity::SameSubject
    } else {
        Affinity::None
    };
    correctness
        .into_iter()
        .chain(&derived)
        .map(|outcome| build_candidate(outcome, NameHint::Strong, affinity, Evidence::Named))
        .collect()
}

/// Returns `prediction == truth`, because a classifier's confidence refers to its predicted class.
fn derive_correctness(
    inputs: &LayoutInputs,
    confidence: &ForecastColumn,
    has_low_values: bool,
) -> Option<BinaryOutcome> {
    let labels =
        || inputs.profiles.iter().filter(|profile| profile.get_header() != confidence.header);
    let is_prediction = |profile: &&ColumnProfile| {
        profile.name.has_keyword("pred predict* pick* guess*")
            && !profile.name.has_keyword("margin score* goals points spread total prob*")
    };
    let find_pair = |keywords| {
        let truths = labels().filter(move |profile| {
            profile.name.has_keyword(keywords) && !profile.name.has_keyword("pred predict*")
        });
        truths
            .flat_map(|truth| {
                labels().filter(is_prediction).map(move |prediction| (prediction, truth))
            })
            .find(|(prediction, truth)| has_common_values(prediction, truth))
    };
    let (prediction, truth) =
        find_pair(OUTCOME_KEYWORDS).or_else(|| find_pair(WEAK_OUTCOME_KEYWORDS))?;
    // With two classes, a value under 0.5 shows that it is the probability of one of them.
    if has_low_values && (1..=2).contains(&truth.get_labels().len()) {
        return None;
    }
    let text = format!("{} == {}", prediction.to_term(), truth.to_term());
    BinaryOutcome::from_formula(
        inputs.view,
        text,
        ColumnName::default(),
        NameHint::Strong,
        OutcomeSource::Equality,
    )
    .filter(BinaryOutcome::has_both_classes)
}
