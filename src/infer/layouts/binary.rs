//! Probabilities or odds beside a yes/no outcome: a column, a class, a winner's name or two scores.

use forecheck_numerics::shared_sort::SharedSort;
use forecheck_schema::Spec;

use super::{
    LayoutInputs,
    forecast_choice::{Pairing, choose_forecasts},
};
use crate::infer::{
    candidate::{Candidate, Evidence, Rank},
    fit::MIN_EVIDENCE_ROW_COUNT,
    labels::find_label_in_forecast_name,
    names::{Affinity, NameHint},
    outcomes::{BinaryOutcome, OutcomeSource},
    sides::Position,
};

/// With more draws than this, "did not win" and "lost" give different reports.
const MAX_DRAW_SHARE: f64 = 0.05;
/// Only the best-named outcomes are paired with forecasts.
const MAX_OUTCOME_COUNT: usize = 40;

pub fn find_candidates(inputs: &LayoutInputs) -> Vec<Candidate> {
    let columns = || inputs.sets.iter().flat_map(|set| &set.members);
    let is_named_by_forecast = |outcome: &BinaryOutcome| {
        columns().any(|column| column.name.compute_affinity(&outcome.name) >= Affinity::Includes(1))
    };
    let mut outcomes: Vec<&BinaryOutcome> = inputs.outcomes.iter().collect();
    outcomes.sort_shared_by_key(|outcome| {
        std::cmp::Reverse((is_named_by_forecast(outcome), outcome.hint))
    });
    let mut candidates = Vec::new();
    for outcome in outcomes.into_iter().take(MAX_OUTCOME_COUNT) {
        let selections = choose_forecasts(inputs, outcome);
        candidates.extend(
            selections.iter().filter_map(|pairings| build_candidate(inputs, outcome, pairings)),
        );
        // Offered if the fit suggests that the forecasts are of the opposite side.
        let complements = selections
            .first()
            .filter(|pairings| {
                !inputs.has_given_forecast()
                    && pairings.iter().all(|pairing| pairing.column.text == pairing.column.header)
            })
            .map_or_default(|pairings| {
                pairings.iter().map(Pairing::from_complement).collect::<Vec<_>>()
            });
        let complement = build_candidate(inputs, outcome, &complements);
        candidates.extend(complement.map(|candidate| Candidate {
            rank: Rank { forecast: NameHint::Negative, ..candidate.rank },
            ..candidate
        }));
    }
    candidates
}

fn build_candidate(
    inputs: &LayoutInputs,
    outcome: &BinaryOutcome,
    pairings: &[Pairing],
) -> Option<Candidate> {
    let leader = pairings.iter().rev().max_by_key(|pairing| pairing.affinity)?;
    let (affinity, is_given) = (leader.affinity, inputs.spec.outcome.is_some());
    let is_class = matches!(outcome.source, OutcomeSource::Class { .. });
    let is_same_column = |other: &&BinaryOutcome| matches!((&other.source, &outcome.source), (OutcomeSource::Class { header: a, .. }, OutcomeSource::Class { header: b, .. }) if a == b);
    let class_count = || inputs.outcomes.iter().filter(is_same_column).count();
    let hint = match outcome.hint {
        _ if is_given => NameHint::Strong,
        // A class that no forecast is named after needs an outcome's name, as does any other side.
        NameHint::Neutral if is_class && affinity == Affinity::None => return None,
        _ if outcome.position == Some(Position::Draw) && affinity == Affinity::None => return None,
        _ if is_class && affinity == Affinity::None && class_count() > 3 => NameHint::Neutral,
        hint if is_class && affinity == Affinity::None => hint.min(NameHint::Weak),
        NameHint::Neutral | NameHint::Weak
            if outcome.source == OutcomeSource::Column
                && is_rounded_forecast(inputs, outcome, leader) =>
        {
            NameHint::Negative
        }
        NameHint::Neutral | NameHint::Weak
            if outcome.source == OutcomeSource::Column && affinity >= Affinity::Includes(1) =>
        {
            NameHint::Strong
        }
        NameHint::Neutral if affinity > Affinity::None => NameHint::Weak,
        hint => hint,
    };
    let has_many_draws =
        || inputs.scores.pairs.iter().any(|pair| pair.compute_draw_share() > MAX_DRAW_SHARE);
    let has_plain_names = (is_given || outcome.name.is_plain())
        && (inputs.has_given_forecast()
            || pairings.iter().all(|pairing| pairing.column.name.is_plain()));
    let evidence = match &outcome.source {
        _ if has_plain_names && (is_given || outcome.source == OutcomeSource::Column) => {
            Evidence::Explicit
        }
        _ if is_given => Evidence::Named,
        _ if outcome.needs_confirmation || hint == NameHint::Negative => Evidence::Insufficient,
        OutcomeSource::Class { .. } | OutcomeSource::Scores if affinity == Affinity::None => {
            Evidence::Insufficient
        }
        OutcomeSource::Scores
            if has_many_draws() && !crate::infer::has_draw_probability(inputs.view) =>
        {
            Evidence::Insufficient
        }
        _ if affinity >= Affinity::SameSubject => Evidence::Explicit,
        OutcomeSource::Equality if affinity == Affinity::None && outcome.position.is_some() => {
            Evidence::Structural
        }
        _ if hint == NameHint::Neutral => Evidence::Structural,
        _ => Evidence::Named,
    };
    let is_second_side = matches!(outcome.position, Some(Position::Second | Position::Draw))
        || outcome.name.has_keyword("under not no");
    let has_outcome_rival = inputs.outcomes.iter().any(|other| {
        other.source == OutcomeSource::Column
            && other.name.has_only_keywords("outcome")
            && other.hint == NameHint::Strong
    });
    let is_conventional = !is_second_side
        && (!has_outcome_rival
            || outcome.name.has_only_keywords("outcome")
            || outcome.source == OutcomeSource::Equality);
    let forecast_hint = pairings
        .iter()
        .map(|pairing| {
            pairing.column.hint.min(if pairing.column.has_known_scale {
                NameHint::Strong
            } else {
                NameHint::Neutral
            })
        })
        .max()?;
    Some(Candidate {
        spec: Spec {
            forecast: pairings.iter().map(|pairing| pairing.column.text.clone()).collect(),
            outcome: Some(format_outcome(inputs, outcome, pairings)),
            question: outcome.question.clone(),
            ..Spec::default()
        },
        rank: Rank {
            outcome: hint,
            forecast: forecast_hint,
            is_whole: false,
            affinity,
            is_conventional,
        },
        evidence: pairings.iter().map(|pairing| pairing.evidence).fold(evidence, Evidence::min),
        forecasts: pairings.iter().map(|pairing| pairing.column.values.clone()).collect(),
        outcome: outcome.values.clone(),
    })
}

/// A column of classes stands alone where the forecasts' names say which class is meant.
fn format_outcome(inputs: &LayoutInputs, outcome: &BinaryOutcome, pairings: &[Pairing]) -> String {
    let OutcomeSource::Class { header, label } = &outcome.source else {
        return outcome.text.clone();
    };
    let names_class = |pairing: &Pairing| {
        let column = inputs.view.get_table().get_column(header);
        column
            .and_then(|column| {
                find_label_in_forecast_name(inputs.view, &pairing.column.text, column)
            })
            .as_ref()
            == Some(label)
    };
    match &inputs.spec.outcome {
        Some(text) => text.clone(),
        None if !outcome.text.starts_with("missing_if(") && pairings.iter().all(names_class) => {
            header.clone()
        }
        None => outcome.text.clone(),
    }
}

/// Whether `outcome` is the forecast thresholded at 0.5 in every row, and so a predicted class.
fn is_rounded_forecast(inputs: &LayoutInputs, outcome: &BinaryOutcome, pairing: &Pairing) -> bool {
    let (classes, forecasts) = (&outcome.values, &pairing.column.values);
    let is_rounded = |row| {
        (!(classes.get(row) + forecasts.get(row)).is_nan())
            .then(|| (classes.get(row) == 1.0) == (forecasts.get(row) >= 0.5))
    };
    let has_other_outcome = inputs
        .outcomes
        .iter()
        .any(|other| other.text != outcome.text && other.hint > NameHint::Negative);
    has_other_outcome
        && classes.len() >= MIN_EVIDENCE_ROW_COUNT
        && (0..classes.len()).all(|row| is_rounded(row) != Some(false) || forecasts.get(row) == 0.5)
}
