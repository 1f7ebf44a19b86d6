//! Categories side by side: a column or odds for each, against a label, two scores or one flag per category.

use forecheck_numerics::shared_sort::SharedSort;
use forecheck_schema::{Spec, spec::NONE};
use forecheck_table::{
    formula::{Formula, ValueKind, quote_text},
    parse_number,
};

use super::{LayoutInputs, list_selections};
use crate::infer::{
    Numbers,
    candidate::{Candidate, Evidence, Rank},
    forecast_sets::ForecastSet,
    names::{Affinity, ColumnName, NameHint},
    outcomes::{OutcomeSource, classify_label_column},
    profile::ColumnProfile,
    row_counts::{compute_share_where, holds_for_nearly_all_rows},
    sides::{Axis, Position, find_category, parse_result_label},
};

const POSITIONS: [Position; 3] = [Position::First, Position::Draw, Position::Second];

/// A formula whose value is the name of the category that happened.
struct LabelOutcome {
    text: String,
    /// One per member of the set, in its order.
    categories: Vec<String>,
    hint: NameHint,
    evidence: Evidence,
    question: Vec<String>,
}

pub fn find_candidates(inputs: &LayoutInputs) -> Vec<Candidate> {
    let is_eligible = |set: &&ForecastSet| {
        set.members.len() > 2
            && (set.get_hint() > NameHint::Negative || inputs.has_given_forecast())
    };
    let sets: Vec<&ForecastSet> = inputs.sets.iter().filter(is_eligible).collect();
    if inputs.spec.category == [NONE]
        || (inputs.has_given_forecast() && sets.len() < inputs.sets.len())
    {
        return Vec::new();
    }
    // Sets with the same categories are forecasters of the same questions.
    let mut groups: Vec<(Vec<String>, Vec<ForecastSet>)> = Vec::new();
    for set in sets {
        let names = list_category_names(set);
        match groups
            .iter_mut()
            .find_map(|(group_names, group)| Some((align_set(set, &names, group_names)?, group)))
        {
            Some((aligned, group)) => group.push(aligned),
            None => groups.push((names, vec![set.clone()])),
        }
    }
    if inputs.has_given_forecast() && groups.len() > 1 {
        return Vec::new();
    }
    let mut candidates = Vec::new();
    for (names, sets) in &groups {
        for outcome in find_label_outcomes(inputs, &sets[0], names) {
            candidates.extend(
                select_forecasters(inputs, sets)
                    .iter()
                    .filter_map(|sets| build_candidate(inputs, sets, &outcome)),
            );
        }
    }
    candidates
}

/// Returns each member's side, or else the words that tell its name from the others'.
fn list_category_names(set: &ForecastSet) -> Vec<String> {
    if let Some(axis) = set.axis {
        return POSITIONS.map(|position| axis.get_side_name(position).to_owned()).into();
    }
    let names: Vec<ColumnName> =
        set.members.iter().map(|member| ColumnName::new(&member.header)).collect();
    let (first, min_length) =
        (names[0].get_words(), names.iter().map(|name| name.get_words().len()).min().unwrap_or(0));
    let prefix_length = (0..min_length)
        .rfind(|&length| names.iter().all(|name| name.get_words().starts_with(&first[..length])))
        .unwrap_or(0);
    let suffix_length = (0..min_length - prefix_length)
        .rfind(|&length| {
            names.iter().all(|name| name.get_words().ends_with(&first[first.len() - length..]))
        })
        .unwrap_or(0);
    let distinct: Vec<String> = names
        .iter()
        .map(|name| {
            name.get_words()[prefix_length..name.get_words().len() - suffix_length].join(" ")
        })
        .collect();
    let are_usable = distinct
        .iter()
        .enumerate()
        .all(|(index, name)| !name.is_empty() && !distinct[..index].contains(name));
    if are_usable {
        distinct
    } else {
        set.members.iter().map(|member| member.header.clone()).collect()
    }
}

/// Returns `set` in the order of `expected_names`, if it has the same categories.
fn align_set(
    set: &ForecastSet,
    names: &[String],
    expected_names: &[String],
) -> Option<ForecastSet> {
    let find_member = |name: &String| Some(set.members[find_category(names, name)?].clone());
    let members = expected_names.iter().map(find_member).collect::<Option<_>>()?;
    (names.len() == expected_names.len()).then(|| ForecastSet { members, ..set.clone() })
}

/// Models are scored together, and with a single book. Several books are alternatives to one another.
fn select_forecasters(inputs: &LayoutInputs, sets: &[ForecastSet]) -> Vec<Vec<ForecastSet>> {
    if inputs.has_given_forecast() {
        return vec![sets.to_vec()];
    }
    let (books, mut models): (Vec<_>, Vec<_>) = sets.iter().cloned().partition(|set| set.is_odds);
    let mut selections = list_selections(&books);
    if let Some(model) = models.first() {
        let (model_values, row_count) = (model.members[0].values.clone(), inputs.view.len());
        let covers_model_rows = |book: &ForecastSet| {
            holds_for_nearly_all_rows(row_count, |row| {
                (!model_values.get(row).is_nan()).then(|| !book.members[0].values.get(row).is_nan())
            })
        };
        models.extend(
            books.first().filter(|book| books.len() == 1 && covers_model_rows(book)).cloned(),
        );
        selections.insert(0, models);
    }
    selections
}

fn build_candidate(
    inputs: &LayoutInputs,
    sets: &[ForecastSet],
    outcome: &LabelOutcome,
) -> Option<Candidate> {
    let view = inputs.view.clone().with_question(&outcome.question);
    let labels = Formula::new(&view, "outcome", &outcome.text).ok()?.evaluate_labels().ok()?;
    let values: Numbers = labels.map(|label| {
        find_category(&outcome.categories, label).map_or(f64::NAN, |index| f64::from(index == 0))
    });
    let has_models = sets.iter().any(|set| !set.is_odds);
    let forecast_hint = if has_models { NameHint::Strong } else { NameHint::Weak };
    let has_names = inputs.has_given_forecast()
        || sets.iter().all(|set| set.get_hint() == NameHint::Strong || set.is_odds);
    let forecast: Vec<String> = sets.iter().flat_map(ForecastSet::list_texts).collect();
    Some(Candidate {
        spec: Spec {
            forecast,
            outcome: Some(outcome.text.clone()),
            category: outcome.categories.clone(),
            question: outcome.question.clone(),
            ..Spec::default()
        },
        rank: Rank {
            outcome: outcome.hint,
            forecast: forecast_hint,
            is_whole: true,
            affinity: Affinity::SameName,
            is_conventional: true,
        },
        evidence: outcome.evidence.min(if has_names {
            Evidence::Explicit
        } else {
            Evidence::Structural
        }),
        forecasts: sets.iter().map(|set| set.members[0].values.clone()).collect(),
        outcome: values,
    })
}

fn find_label_outcomes(
    inputs: &LayoutInputs,
    set: &ForecastSet,
    names: &[String],
) -> Vec<LabelOutcome> {
    let make_outcome = |text: String, hint, evidence| LabelOutcome {
        text,
        categories: names.to_vec(),
        hint,
        evidence,
        question: Vec::new(),
    };
    if let Some(text) = &inputs.spec.outcome {
        let profile = inputs.profiles.iter().find(|profile| profile.get_header() == text);
        let names_categories = || {
            let labels = Formula::new(inputs.view, "outcome", text).ok()?.evaluate_values().ok()?;
            let forecheck_table::formula::FormulaValues::Text(labels) = labels else { return None };
            (compute_share_where(
                &labels.map(|label| {
                    if label.is_empty() {
                        f64::NAN
                    } else {
                        f64::from(find_category(names, label).is_some())
                    }
                }),
                |is_named| is_named == 1.0,
            ) > 0.9)
                .then_some(())
        };
        let outcome = match profile {
            Some(profile) => match_labels(profile, set, names),
            None => names_categories()
                .map(|()| make_outcome(text.clone(), NameHint::Strong, Evidence::Explicit)),
        };
        return outcome
            .map(|outcome| LabelOutcome { hint: NameHint::Strong, ..outcome })
            .into_iter()
            .collect();
    }
    let is_eligible = |profile: &&ColumnProfile| {
        profile.kind != ValueKind::Date
            && !inputs.scores.partial_results.iter().any(|header| header == profile.get_header())
    };
    let label_profiles = || {
        inputs
            .profiles
            .iter()
            .filter(is_eligible)
            .filter(|profile| classify_label_column(profile) > NameHint::Negative)
    };
    let mut outcomes: Vec<LabelOutcome> =
        label_profiles().filter_map(|profile| match_labels(profile, set, names)).collect();
    outcomes.extend(find_flags(inputs, set).map(|conditions| {
        make_outcome(format_which(&conditions, names), NameHint::Strong, Evidence::Named)
    }));
    if set.axis.is_some() {
        for pair in &inputs.scores.pairs {
            let evidence = if pair.is_final { Evidence::Named } else { Evidence::Insufficient };
            outcomes.push(LabelOutcome {
                question: pair.question.clone(),
                ..make_outcome(pair.format_winner(), NameHint::Weak, evidence)
            });
        }
        outcomes.extend(find_winner_names(inputs).map(|conditions| {
            make_outcome(format_which(&conditions, names), NameHint::Strong, Evidence::Named)
        }));
    }
    if outcomes.iter().all(|outcome| outcome.hint < NameHint::Weak) {
        let named_profiles =
            label_profiles().filter(|profile| classify_label_column(profile) > NameHint::Neutral);
        outcomes.extend(named_profiles.flat_map(|profile| list_codings(profile, set, names)));
    }
    outcomes
}

/// Returns the column as an outcome, if nearly every row's label names a category.
fn match_labels(
    profile: &ColumnProfile,
    set: &ForecastSet,
    names: &[String],
) -> Option<LabelOutcome> {
    let to_words = |text: &str| ColumnName::new(text.trim_end_matches(".0")).get_words().join(" ");
    let find_index = |label: &str| {
        let (words, is_negative) = (to_words(label), label.starts_with('-'));
        let is_named_after = |header: &str| {
            format!(" {}", to_words(header)).ends_with(&format!(" {words}")) && words.len() > 2
        };
        let by_header = || {
            set.members
                .iter()
                .position(|member| to_words(&member.header) == words)
                .or_else(|| set.members.iter().position(|member| is_named_after(&member.header)))
        };
        // `Below normal` names the category `below`, unless it is negated or holds another name too.
        let by_contained_name = || {
            let is_contained = |index: &usize| {
                names[*index].len() > 2
                    && format!(" {words} ").contains(&format!(" {} ", names[*index]))
            };
            let indices: Vec<usize> = (0..names.len()).filter(is_contained).collect();
            let is_usable = set.axis.is_none()
                && profile.get_labels().len() <= names.len()
                && !ColumnName::new(label).has_keyword("no not non");
            if let ([index], true) = (&indices[..], is_usable) { Some(*index) } else { None }
        };
        find_category(names, label)
            .or_else(|| names.iter().position(|name| *name == words && !is_negative))
            .or_else(by_header)
            .or_else(by_contained_name)
    };
    let (mut categories, mut matched_counts, mut row_count) =
        (names.to_vec(), vec![0; names.len()], 0);
    for label in profile.get_labels() {
        row_count += label.row_count;
        if let Some(index) = find_index(&label.text) {
            if matched_counts[index] == 0 && set.axis.is_none() {
                categories[index] = parse_number(&label.text)
                    .map_or_else(|| label.text.clone(), |number| number.to_string());
            }
            matched_counts[index] += label.row_count;
        }
    }
    let matched_category_count = matched_counts.iter().filter(|&&count| count > 0).count();
    // Two numbers, such as 0 and 1, are a yes/no outcome and not two of the classes.
    let min_category_count = if profile.kind == ValueKind::Number { 3 } else { 2 };
    if matched_counts.iter().sum::<usize>() * 10 < row_count * 9
        || matched_category_count < min_category_count
    {
        return None;
    }
    let hint = classify_label_column(profile);
    // `W` and `L` do not say whose win it is.
    let label_axis =
        profile.get_labels().iter().find_map(|label| parse_result_label(&label.text)?.0);
    let evidence = match hint {
        _ if set
            .axis
            .is_some_and(|axis| (axis == Axis::Result) != (label_axis == Some(Axis::Result))) =>
        {
            Evidence::Structural
        }
        NameHint::Strong if profile.name.is_plain() && profile.kind == ValueKind::Text => {
            Evidence::Explicit
        }
        NameHint::Neutral if profile.kind == ValueKind::Number => Evidence::Structural,
        _ => Evidence::Named,
    };
    let hint = if profile.kind == ValueKind::Text { hint.max(NameHint::Weak) } else { hint };
    Some(LabelOutcome {
        text: profile.get_header().to_owned(),
        categories,
        hint,
        evidence,
        question: Vec::new(),
    })
}

fn format_which(conditions: &[String], names: &[String]) -> String {
    let arguments: Vec<String> = conditions
        .iter()
        .zip(names)
        .map(|(condition, name)| format!("{condition}, {}", quote_text(name)))
        .collect();
    format!("which({})", arguments.join(", "))
}

/// Returns a yes/no column for each member, if exactly one of them is yes in nearly every row.
fn find_flags(inputs: &LayoutInputs, set: &ForecastSet) -> Option<Vec<String>> {
    let find_flag = |member: &crate::infer::forecast_columns::ForecastColumn| {
        let flags = inputs.profiles.iter().filter(|profile| {
            profile.get_binary_values().is_some() && !profile.name.has_keyword("pred predict*")
        });
        let compute_affinity = |profile: &ColumnProfile| {
            let has_same_position = member.position.is_some()
                && member.position == crate::infer::sides::find_name_position(&profile.name);
            (
                member.name.compute_affinity(&profile.name).max(if has_same_position {
                    Affinity::Overlaps(1)
                } else {
                    Affinity::None
                }),
                crate::infer::outcomes::classify_name(&profile.name),
            )
        };
        flags
            .filter(|profile| compute_affinity(profile).0 > Affinity::None)
            .max_by_key(|profile| compute_affinity(profile))
    };
    let flags: Vec<&ColumnProfile> = set.members.iter().map(find_flag).collect::<Option<_>>()?;
    let has_one_winner = |row| {
        let sum = flags
            .iter()
            .map(|flag| Some(flag.get_binary_values()?.get(row)))
            .sum::<Option<f64>>()?;
        (sum > 0.0).then_some(sum == 1.0)
    };
    let are_distinct = flags.iter().enumerate().all(|(index, flag)| {
        flags[..index].iter().all(|other| other.get_header() != flag.get_header())
    });
    (are_distinct && holds_for_nearly_all_rows(inputs.view.len(), has_one_winner))
        .then(|| flags.iter().map(|flag| format!("{} == true", flag.to_term())).collect())
}

/// Returns the three conditions for a column that holds the winning team's name, or a word for a draw.
fn find_winner_names(inputs: &LayoutInputs) -> Option<Vec<String>> {
    let find_equality = |position| {
        inputs.outcomes.iter().find(|outcome| {
            outcome.source == OutcomeSource::Equality && outcome.position == Some(position)
        })
    };
    let (first, second) = (find_equality(Position::First)?, find_equality(Position::Second)?);
    let winner = *Formula::new(inputs.view, "outcome", &first.text).ok()?.list_columns().last()?;
    let is_draw = |entry: &str| matches!(parse_result_label(entry), Some((_, Position::Draw)));
    let draw = (0..winner.get_entry_count() as u32)
        .map(|code| winner.get_entry(code))
        .filter(|entry| is_draw(entry))
        .min()?;
    let draw_condition = format!(
        "{} == {}",
        forecheck_table::formula::quote_name(winner.get_name()),
        quote_text(&draw)
    );
    Some(vec![first.text.clone(), draw_condition, second.text.clone()])
}

/// Returns the usual ways in which a column's labels could stand for the categories, for the user to confirm.
fn list_codings(profile: &ColumnProfile, set: &ForecastSet, names: &[String]) -> Vec<LabelOutcome> {
    let mut labels: Vec<&str> =
        profile.get_labels().iter().map(|label| label.text.as_str()).collect();
    if labels.len() != names.len() {
        return Vec::new();
    }
    labels.sort_shared_by(|a, b| {
        parse_number(a)
            .partial_cmp(&parse_number(b))
            .unwrap_or(std::cmp::Ordering::Equal)
            .then(a.cmp(b))
    });
    let make_outcome = |text, categories| LabelOutcome {
        text,
        categories,
        hint: NameHint::Strong,
        evidence: Evidence::Insufficient,
        question: Vec::new(),
    };
    if set.axis.is_none() {
        // Classifiers number their classes in sorted order.
        return vec![make_outcome(
            profile.get_header().to_owned(),
            labels.into_iter().map(str::to_owned).collect(),
        )];
    }
    let to_outcome = |order: [usize; 3]| {
        let conditions =
            order.map(|index| format!("{} == {}", profile.to_term(), quote_text(labels[index])));
        make_outcome(format_which(&conditions, names), names.to_vec())
    };
    [[2, 1, 0], [0, 1, 2], [1, 0, 2]].map(to_outcome).into()
}
