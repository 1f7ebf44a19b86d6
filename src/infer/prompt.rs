//! The prompt about which columns to score, and the errors for a table with no candidate.

use forecheck_numerics::shared_sort::SharedSort;
use forecheck_schema::{
    Error, ErrorKind, Spec,
    format::{capitalize, format_count},
    note::SuggestedFix,
};
use forecheck_table::formula::Formula;

use super::{
    candidate::Candidate, description::describe_interpretation, fit::compute_correlation,
    layouts::LayoutInputs, names::NameHint,
};

pub const MAX_CHOICE_COUNT: usize = 4;

/// Why the best candidate was not accepted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Doubt {
    NoEvidence,
    Rivals,
    Inverted,
    Biased,
}

/// `candidates` is sorted by descending rank.
pub fn make_prompt(inputs: &LayoutInputs, doubt: Doubt, candidates: &[Candidate]) -> Error {
    let cause = match doubt {
        Doubt::NoEvidence => "The names of the columns do not settle what to score.",
        Doubt::Rivals => "This file can be scored in more than one way.",
        Doubt::Inverted => {
            "In the likeliest reading of this file, higher forecasts came true less often, so they may be of the other side."
        }
        Doubt::Biased => {
            "In the likeliest reading of this file, the forecasts are far from how often the outcome happened, so they may be of something else."
        }
    };
    let chosen = select_choices(doubt, candidates);
    let has_one_outcome =
        chosen.iter().all(|candidate| candidate.spec.outcome == chosen[0].spec.outcome);
    let key = if inputs.has_given_forecast()
        || (inputs.spec.outcome.is_none() && (!has_one_outcome || chosen.len() == 1))
    {
        "outcome"
    } else {
        "forecast"
    };
    let choices = chosen.into_iter().map(|candidate| make_choice(inputs, candidate));
    Error::new_prompt(key, format!("{cause} Choose the forecast and its outcome."))
        .with_choices(choices)
}

fn select_choices(doubt: Doubt, candidates: &[Candidate]) -> Vec<&Candidate> {
    let best = &candidates[0];
    let has_poor_fit = matches!(doubt, Doubt::Inverted | Doubt::Biased);
    let is_complement = |candidate: &Candidate| {
        candidate.rank.forecast == NameHint::Negative && best.rank.forecast > NameHint::Negative
    };
    let is_worth_offering = |candidate: &&Candidate| {
        // Beside a named outcome, any column of zeros and ones is a trap and not a choice.
        let min_hint = match best.rank.outcome {
            NameHint::Strong if !has_poor_fit => NameHint::Weak,
            NameHint::Weak
                if best.rank.affinity > super::names::Affinity::None && !has_poor_fit =>
            {
                NameHint::Weak
            }
            hint => hint.min(NameHint::Neutral),
        };
        candidate.rank.outcome >= min_hint
            && (!is_complement(candidate)
                || (has_poor_fit && candidate.spec.outcome == best.spec.outcome))
    };
    let mut eligible: Vec<&Candidate> =
        candidates.iter().filter(is_worth_offering).take(100).collect();
    // Where the names favor none of many outcomes, those most related to the forecast are offered.
    let tied_count = eligible.iter().take_while(|candidate| candidate.rank == best.rank).count();
    if eligible[..tied_count].chunk_by(|a, b| a.spec.outcome == b.spec.outcome).count()
        > MAX_CHOICE_COUNT
    {
        eligible[..tied_count].sort_shared_by_key(|candidate| {
            let correlation =
                compute_correlation(candidate.forecasts[0].iter(), candidate.outcome.iter());
            -(correlation * 1e6) as i32
        });
    }
    let mut offered: Vec<&Candidate> = Vec::new();
    for candidate in eligible {
        if !offered.iter().any(|other| {
            other.spec == candidate.spec
                || (other.spec.outcome != candidate.spec.outcome
                    && other.is_equivalent_to(candidate)
                    && other.count_scored_rows().abs_diff(candidate.count_scored_rows()) * 20
                        <= other.outcome.len())
        }) {
            offered.push(candidate);
        }
    }
    // Other outcomes take turns with further forecasts of one outcome, so that neither crowds the other out.
    let get_source = |candidate: &Candidate| {
        candidate
            .spec
            .outcome
            .as_deref()
            .and_then(|text| Some(text.split(" == '").next()?.to_owned()))
    };
    let mut turns: Vec<(usize, &Candidate)> = Vec::new();
    for (index, &candidate) in offered.iter().enumerate() {
        let earlier_count = offered[..index]
            .iter()
            .filter(|other| get_source(other) == get_source(candidate))
            .count();
        let earlier_count = if is_complement(candidate) { 0 } else { earlier_count };
        let is_close = candidate.rank.outcome == best.rank.outcome
            && candidate.rank.is_whole == best.rank.is_whole
            && candidate.rank.is_conventional == best.rank.is_conventional;
        turns.push((earlier_count + if is_close { 0 } else { 2 }, candidate));
    }
    turns.sort_shared_by_key(|turn| turn.0);
    turns.into_iter().map(|turn| turn.1).take(MAX_CHOICE_COUNT).collect()
}

fn make_choice(inputs: &LayoutInputs, candidate: &Candidate) -> SuggestedFix {
    let description = capitalize(&describe_interpretation(inputs.view, &candidate.spec));
    let texts =
        candidate.spec.forecast.iter().chain(&candidate.spec.outcome).chain(&candidate.spec.side);
    let formulas = texts.filter_map(|text| Formula::new(inputs.view, "", text).ok());
    let mut columns: Vec<String> = formulas
        .flat_map(|formula| formula.list_columns())
        .map(|column| column.get_name().to_owned())
        .collect();
    columns.sort_shared();
    columns.dedup();
    // A choice's flags are appended to the command, so it omits the keys that are already there.
    let (mut keys, given_keys) = (candidate.spec.to_json_map(), inputs.spec.to_json_map());
    keys.retain(|key, _| !given_keys.contains_key(key));
    let label = format!("{description} ({})", format_count(candidate.count_scored_rows(), "row"));
    SuggestedFix { columns, ..SuggestedFix::new(label, Spec::from_json_map(keys)) }
}

pub fn make_no_candidate_error(inputs: &LayoutInputs) -> Error {
    if let [only] = inputs.view.get_table().get_columns()
        && only.get_name().contains([',', ';', '\t'])
    {
        let message = "Each line is one quoted cell, so the file has a single column. In a spreadsheet, split it with Text to Columns and save it again.";
        return Error::new(ErrorKind::QuotedLines, message);
    }
    let has_forecast =
        inputs.has_given_forecast() || inputs.sets.iter().any(|set| set.members[0].has_known_scale);
    if has_forecast && inputs.spec.outcome.is_none() {
        let message = "No column holds an outcome, such as 1 and 0, yes and no, or two scores. Choose a column, write a condition such as score1 > score2, or add a file of results.";
        return Error::new_prompt("outcome", message);
    }
    Error::new_prompt(
        "forecast",
        "No column holds a forecast of the outcome: a probability, a percentage or odds. Choose a column, or write a formula.",
    )
}
