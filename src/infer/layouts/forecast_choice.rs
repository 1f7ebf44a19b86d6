//! Chooses the forecast columns that go with one yes/no outcome.

use std::cell::OnceCell;

use forecheck_numerics::shared_sort::SharedSort;
use forecheck_table::formula::{ValueKind, quote_name};

use super::{LayoutInputs, list_selections};
use crate::infer::{
    candidate::Evidence,
    fit::{compute_correlation, is_settled},
    forecast_columns::{ForecastColumn, may_hold_prices},
    forecast_sets::ForecastSet,
    labels::is_named_after,
    names::{Affinity, ColumnName, ID_KEYWORDS, NameHint, YEAR_KEYWORDS},
    outcomes::{BinaryOutcome, OutcomeSource},
    row_counts::{
        compute_share_where, has_row_where, holds_for_nearly_all_rows, is_near_zero, list_rare_rows,
    },
    sides::{Axis, Position},
};

/// Forecasts of one event correlate at least this much. Unrelated features rarely do.
const MIN_CORRELATION: f64 = 0.25;
/// A column whose name does not match the outcome must follow one that does this closely.
const MIN_UNNAMED_CORRELATION: f64 = 0.5;

/// A column is tested for being the error of only this many others, so that the time is linear in the width.
const MAX_ERROR_SOURCE_COUNT: usize = 32;
/// Forecasts of one event have mean odds within this factor of each other.
const MAX_ODDS_RATIO: f64 = 4.0;

/// A forecast of the outcome.
#[derive(Clone)]
pub struct Pairing {
    pub column: ForecastColumn,
    pub affinity: Affinity,
    /// The most that the pairing can support.
    pub evidence: Evidence,
    is_odds: bool,
}

/// Returns each selection of forecasters that could be scored against `outcome`, best first.
pub fn choose_forecasts(inputs: &LayoutInputs, outcome: &BinaryOutcome) -> Vec<Vec<Pairing>> {
    let columns = || inputs.sets.iter().flat_map(|set| &set.members);
    if inputs.has_given_forecast() {
        let pair_column = |column| {
            let evidence = if is_opposed(column, outcome) {
                Evidence::Insufficient
            } else {
                Evidence::Explicit
            };
            Pairing::new(column, outcome, evidence, false)
        };
        return vec![columns().map(pair_column).collect()];
    }
    let mut pairings: Vec<Pairing> =
        inputs.sets.iter().flat_map(|set| pair_set(set, outcome)).collect();
    // A class that no forecast is named after needs an outcome's name.
    if matches!(outcome.source, OutcomeSource::Class { .. })
        && outcome.hint == NameHint::Neutral
        && inputs.spec.outcome.is_none()
        && pairings.iter().all(|pairing| pairing.affinity == Affinity::None)
    {
        return Vec::new();
    }
    // `make_finals` belongs with `make_finals_outcome`, and with no other.
    pairings.retain(|pairing| {
        !inputs.outcomes.iter().any(|other| {
            other.source == OutcomeSource::Column
                && other.hint >= outcome.hint
                && compute_affinity(&pairing.column, other)
                    > pairing.affinity.max(Affinity::Overlaps(usize::MAX))
        })
    });
    let mut best_named: Vec<&ForecastColumn> = columns().collect();
    best_named.sort_shared_by_key(|column| (std::cmp::Reverse(column.hint), &column.header));
    best_named.truncate(MAX_ERROR_SOURCE_COUNT);
    let rare_rows = OnceCell::new();
    retain_if_any(&mut pairings, |pairing| {
        !best_named.iter().any(|other| is_error_of(&pairing.column, other, outcome, &rare_rows))
    });
    let has_settled = |pairing: &Pairing| {
        is_settled(outcome.values.len(), |row| {
            (pairing.column.values.get(row), outcome.values.get(row))
        })
    };
    if pairings.len() > 1
        && may_hold_prices(inputs.view)
        && pairings
            .iter()
            .any(|pairing| pairing.column.hint > NameHint::Negative && !has_settled(pairing))
    {
        retain_if_any(&mut pairings, |pairing| !has_settled(pairing));
    }
    let (books, mut pairings): (Vec<_>, Vec<_>) =
        pairings.into_iter().partition(|pairing| pairing.is_odds);
    retain_if_any(&mut pairings, |pairing| pairing.column.hint > NameHint::Negative);
    retain_if_any(&mut pairings, |pairing| pairing.column.has_known_scale);
    pairings.retain(|pairing| {
        pairing.column.has_known_scale
            || (books.is_empty()
                && !outcome.text.starts_with(&format!("{} ", pairing.column.header)))
    });
    retain_if_any(&mut pairings, |pairing| pairing.evidence > Evidence::Insufficient);
    let mut selections = select_probabilities(inputs, outcome, pairings);
    let is_one_side = |selection: &Vec<Pairing>| {
        selection.iter().all(|pairing| pairing.column.position == selection[0].column.position)
    };
    selections.extend(list_selections(&books).into_iter().filter(is_one_side));
    selections
}

impl Pairing {
    fn new(
        column: &ForecastColumn,
        outcome: &BinaryOutcome,
        evidence: Evidence,
        is_odds: bool,
    ) -> Self {
        Self {
            column: column.clone(),
            affinity: compute_affinity(column, outcome),
            evidence,
            is_odds,
        }
    }

    pub fn from_complement(pairing: &Self) -> Self {
        Self {
            column: make_complement(&pairing.column),
            ..pairing.with_max_evidence(Evidence::Insufficient)
        }
    }

    fn with_max_evidence(&self, evidence: Evidence) -> Self {
        Self { evidence: self.evidence.min(evidence), ..self.clone() }
    }
}

fn compute_affinity(column: &ForecastColumn, outcome: &BinaryOutcome) -> Affinity {
    let has_same_position = column.position.is_some() && column.position == outcome.position;
    match &outcome.source {
        _ if is_opposed(column, outcome) => Affinity::None,
        OutcomeSource::Class { label, .. }
            if has_same_position || is_named_after(&column.header, label) =>
        {
            Affinity::Includes(1)
        }
        OutcomeSource::Scores if has_same_position => Affinity::Includes(1),
        OutcomeSource::Class { .. } | OutcomeSource::Scores => Affinity::None,
        _ if has_same_position => {
            column.name.compute_affinity(&outcome.name).max(Affinity::Overlaps(1))
        }
        _ => column.name.compute_affinity(&outcome.name),
    }
}

/// Whether the two are of different sides.
fn is_opposed(column: &ForecastColumn, outcome: &BinaryOutcome) -> bool {
    match (column.position, outcome.position) {
        (Some(own), Some(other)) => own != other,
        (Some(Position::Draw), None) => outcome.source == OutcomeSource::Column,
        (None, Some(Position::Draw)) => true,
        _ => column.name.is_opposite_of(&outcome.name),
    }
}

/// Returns the member of `set` that forecasts `outcome` or, if the names do not say, each that could.
fn pair_set(set: &ForecastSet, outcome: &BinaryOutcome) -> Vec<Pairing> {
    let pair_column =
        |column: &ForecastColumn, evidence| Pairing::new(column, outcome, evidence, set.is_odds);
    let is_total = outcome.source == OutcomeSource::Condition && outcome.name.has_keyword("over");
    let is_off_axis = set
        .axis
        .is_some_and(|axis| if axis.is_contest() { is_total } else { outcome.position.is_some() });
    if let [only] = &set.members[..] {
        return match is_opposed(only, outcome) {
            true if outcome.source != OutcomeSource::Column
                && outcome.source != OutcomeSource::Condition =>
            {
                Vec::new()
            }
            true => [&make_complement(only), only]
                .map(|column| pair_column(column, Evidence::Insufficient))
                .into(),
            false => vec![pair_column(
                only,
                if set.is_odds { Evidence::Insufficient } else { Evidence::Explicit },
            )],
        };
    }
    let eligible = set.members.iter().filter(|member| !is_opposed(member, outcome) && !is_off_axis);
    let mut pairings: Vec<Pairing> =
        eligible.map(|member| pair_column(member, Evidence::Explicit)).collect();
    let max_affinity = pairings.iter().map(|pairing| pairing.affinity).max();
    pairings.retain(|pairing| Some(pairing.affinity) == max_affinity);
    if pairings.len() == 1 && max_affinity > Some(Affinity::None) {
        return pairings;
    }
    if let OutcomeSource::Class { label, .. } = &outcome.source {
        // `R_odds` may be those of `Red`.
        let is_initial = |word: &String| word.len() == 1 && label.to_lowercase().starts_with(word);
        pairings.retain(|pairing| {
            ColumnName::new(&pairing.column.header).get_words().iter().any(is_initial)
        });
        let [only] = &pairings[..] else { return Vec::new() };
        return vec![Pairing {
            affinity: Affinity::Overlaps(1),
            ..only.with_max_evidence(Evidence::Insufficient)
        }];
    }
    let is_positive = |pairing: &Pairing| {
        pairing.column.name.has_keyword("yes 1 pos positive true win")
            && !pairing.column.name.has_keyword("not no")
    };
    let is_negative =
        |pairing: &Pairing| pairing.column.name.has_keyword("no not non 0 neg negative false");
    if let ([first, second], 2) = (&pairings[..], set.members.len()) {
        let is_answer = set.axis.is_none_or(|axis| matches!(axis, Axis::Answer | Axis::Result));
        if let Some((positive, _)) =
            [(first, second), (second, first)].into_iter().find(|(a, b)| {
                is_answer
                    && ((is_positive(a) && !is_positive(b)) || (is_negative(b) && !is_negative(a)))
            })
        {
            return vec![positive.with_max_evidence(Evidence::Named)];
        }
        // An outcome such as `won` is by convention the first side's.
        if set.axis.is_some() && !set.is_odds {
            return vec![first.with_max_evidence(Evidence::Structural)];
        }
    }
    // Of several ordered classes, the outcome may be "any but the first".
    if pairings.len() > 2 && set.axis.is_none() {
        pairings.insert(0, pair_column(&make_complement(&set.members[0]), Evidence::Insufficient));
    }
    pairings.iter().map(|pairing| pairing.with_max_evidence(Evidence::Insufficient)).collect()
}

fn make_complement(column: &ForecastColumn) -> ForecastColumn {
    let term = if column.text == column.header {
        quote_name(&column.text)
    } else {
        format!("({})", column.text)
    };
    ForecastColumn {
        text: format!("{} - {term}", column.scale_max),
        values: column.values.to_complements(),
        ..column.clone()
    }
}

/// Keeps the best-named columns, and scores them together only if they behave as forecasts of one event.
fn select_probabilities(
    inputs: &LayoutInputs,
    outcome: &BinaryOutcome,
    mut pairings: Vec<Pairing>,
) -> Vec<Vec<Pairing>> {
    // Beside a `probability`, a plain `p` is something else, such as a market maker's parameter.
    if pairings.iter().any(|pairing| {
        pairing.column.name.has_keyword("probability")
            || pairing.column.name.has_only_keywords("prob")
    }) {
        pairings.retain(|pairing| !pairing.column.name.has_only_keywords("p"));
        // A `prediction` is an amount if it often exceeds 1, or if the outcome is a measurement.
        let is_measured =
            outcome.source == OutcomeSource::Condition && inputs.spec.outcome.is_none();
        pairings.retain(|Pairing { column, .. }| {
            let is_amount = (is_measured && column.name.has_keyword("pred predict*"))
                || compute_share_where(&column.values, |value| value > 1.0001) >= 0.02;
            column.name.has_keyword("prob*") || !is_amount
        });
    }
    let get_name_rank = |pairing: &Pairing| {
        (
            pairing.column.hint.max(if pairing.affinity >= Affinity::Includes(1) {
                NameHint::Weak
            } else {
                NameHint::Negative
            }),
            pairing.affinity,
        )
    };
    let Some(leader) = pairings.iter().rev().max_by_key(|pairing| get_name_rank(pairing)).cloned()
    else {
        return Vec::new();
    };
    let (best_hint, best_affinity) = get_name_rank(&leader);
    let compute_similarity = |pairing: &Pairing| {
        compute_correlation(pairing.column.values.iter(), leader.column.values.iter())
    };
    let has_only_fractions = has_only_fraction_columns(inputs);
    pairings.retain(|pairing| {
        let (hint, affinity) = get_name_rank(pairing);
        let is_peer = match best_hint {
            NameHint::Strong => {
                hint == best_hint
                    || (hint == NameHint::Weak
                        && pairing
                            .column
                            .name
                            .has_keyword("model* market* mkt crowd community consensus"))
            }
            NameHint::Weak => {
                hint == best_hint
                    || (has_only_fractions && compute_similarity(pairing) > MIN_UNNAMED_CORRELATION)
            }
            _ => true,
        };
        is_peer
            && (affinity >= best_affinity
                || may_reach(compute_similarity(pairing), MIN_UNNAMED_CORRELATION)
                    && have_similar_means(&pairing.column, &leader.column))
    });
    if pairings.iter().any(|pairing| pairing.evidence == Evidence::Insufficient) {
        return pairings.into_iter().map(|pairing| vec![pairing]).collect();
    }
    let evidence = match best_hint {
        _ if !leader.column.has_known_scale => Evidence::Insufficient,
        NameHint::Strong => Evidence::Explicit,
        NameHint::Weak => Evidence::Structural,
        NameHint::Neutral if has_only_fractions => Evidence::Structural,
        _ => Evidence::Insufficient,
    };
    let agreeing = find_agreeing_pairings(&pairings);
    if agreeing.len() == pairings.len() && evidence > Evidence::Insufficient {
        return vec![pairings.iter().map(|pairing| pairing.with_max_evidence(evidence)).collect()];
    }
    let mut selections = vec![agreeing, pairings.clone()];
    selections.retain(|selection| selection.len() > 1);
    if best_hint == NameHint::Strong {
        selections.reverse();
    }
    selections.extend(pairings.into_iter().map(|pairing| vec![pairing]));
    selections
        .iter()
        .map(|selection| {
            selection
                .iter()
                .map(|pairing| pairing.with_max_evidence(Evidence::Insufficient))
                .collect()
        })
        .collect()
}

/// Returns the pairings that correlate with the mean of the others, or have too few rows to tell.
#[inline(never)]
fn find_agreeing_pairings(pairings: &[Pairing]) -> Vec<Pairing> {
    if pairings.len() < 2 {
        return pairings.to_vec();
    }
    let mut totals = vec![(0.0, 0.0); pairings[0].column.values.len()];
    for pairing in pairings {
        for ((sum, count), value) in
            totals.iter_mut().zip(pairing.column.values.iter()).filter(|entry| !entry.1.is_nan())
        {
            (*sum, *count) = (*sum + value, *count + 1.0);
        }
    }
    let agrees = |pairing: &&Pairing| {
        let values = &pairing.column.values;
        let others = totals
            .iter()
            .zip(values.iter())
            .map(|(&(sum, count), value)| (sum - value) / (count - 1.0));
        may_reach(compute_correlation(values.iter(), others), MIN_CORRELATION)
    };
    pairings.iter().filter(agrees).cloned().collect()
}

/// Chances of different events can rise and fall together, but then differ in size.
fn have_similar_means(first: &ForecastColumn, second: &ForecastColumn) -> bool {
    let mut sums = [0.0; 3];
    for (a, b) in first.values.iter().zip(second.values.iter()).filter(|(a, b)| (a + b).is_finite())
    {
        sums = [sums[0] + 1.0, sums[1] + a, sums[2] + b];
    }
    let [count, a, b] = sums;
    let [odds, other_odds] = [a * (count - b), b * (count - a)];
    odds.max(other_odds) <= MAX_ODDS_RATIO * odds.min(other_odds)
}

/// `correlation` is NaN if there are too few rows to tell.
fn may_reach(correlation: f64, minimum: f64) -> bool {
    correlation.is_nan() || correlation >= minimum
}

/// Whether every numeric column lies from 0 to 1, apart from ids and dates.
fn has_only_fraction_columns(inputs: &LayoutInputs) -> bool {
    inputs.profiles.iter().filter(|profile| profile.kind == ValueKind::Number).all(|profile| {
        let is_key = [
            ID_KEYWORDS,
            YEAR_KEYWORDS,
            "index column unnamed question date time month day week fold",
        ]
        .iter()
        .any(|keywords| profile.name.has_keyword(keywords));
        is_key
            || profile.get_binary_values().is_some()
            || !has_row_where(&profile.get_numbers(), |value| value < 0.0 || value > 1.0001)
    })
}

/// Whether `error` is the absolute or squared error of `forecast`, and so leaks the outcome.
/// `rare_rows` caches `list_rare_rows`.
fn is_error_of(
    error: &ForecastColumn,
    forecast: &ForecastColumn,
    outcome: &BinaryOutcome,
    rare_rows: &OnceCell<Vec<u32>>,
) -> bool {
    let matches_loss = |compute_loss: fn(f64) -> f64| {
        let matches_row = |row: usize| {
            let loss = compute_loss(forecast.values.get(row) - outcome.values.get(row));
            is_near_zero(error.values.get(row) - loss, 6e-4)
        };
        // Where a rare event did not happen, any column of small numbers looks like an error.
        let rare_rows = rare_rows.get_or_init(|| list_rare_rows(&outcome.values));
        (rare_rows.is_empty()
            || holds_for_nearly_all_rows(rare_rows.len(), |index| {
                matches_row(rare_rows[index] as usize)
            }))
            && holds_for_nearly_all_rows(outcome.values.len(), matches_row)
    };
    error.hint < NameHint::Strong
        && error.text != forecast.text
        && (matches_loss(|difference| difference * difference)
            || (error.hint < forecast.hint && matches_loss(f64::abs)))
}

/// Retains the items that satisfy `predicate`. If none does, `items` is unchanged.
fn retain_if_any<T>(items: &mut Vec<T>, predicate: impl Fn(&T) -> bool) {
    if items.len() > 1 && items.iter().any(&predicate) {
        items.retain(predicate);
    }
}
