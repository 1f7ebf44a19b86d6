//! Finds the yes/no outcomes that a table could hold. How well they are predicted is never a criterion.

use forecheck_numerics::column::Keys;
use forecheck_table::formula::{Formula, OutcomeToken, TableView, ValueKind};

use super::{
    Numbers,
    labels::list_class_conditions,
    names::{ColumnName, FORECAST_KEYWORDS, Keywords, NameHint, OUTCOME_KEYWORDS},
    profile::ColumnProfile,
    row_counts::{count_rows_where, has_row_where},
    scores::ScoreColumns,
    sides::{Position, find_name_position, parse_result_label},
    thresholds::find_threshold_outcomes,
};

/// Name keywords of yes/no columns that describe a row or restate its forecast.
const FLAG_KEYWORDS: Keywords = "neutral playoff* postseason incumbent sex gender male female active closed \
    open* private public weekend holiday overtime ot train test fold split pick* favou* favorite \
    period half quarter round score scores goals points id index weight count version direction side";
/// Name keywords of what was known before the forecast.
const PAST_KEYWORDS: Keywords = "today yesterday prev previous prior lag history";
const PREDICTION_KEYWORDS: Keywords = "pred preds predict* hat call called guess*";
/// Name keywords for whether a prediction was correct: the outcome only of a forecast for that prediction.
pub const CORRECTNESS_KEYWORDS: Keywords = "hit correct right accurate";
pub const WEAK_OUTCOME_KEYWORDS: Keywords = "event class success* default* churn* died death dead surviv* rain* recession \
    fraud convert* click* covered made answer response status resolved resolve disease diagnosis res";
#[derive(Clone)]
pub struct BinaryOutcome {
    /// As the spec holds it.
    pub text: String,
    pub name: ColumnName,
    pub hint: NameHint,
    pub values: Numbers,
    pub source: OutcomeSource,
    pub position: Option<Position>,
    /// The question that `last` in `text` refers to.
    pub question: Vec<String>,
    /// Whether only the user can confirm it, as for a threshold or a mostly blank column.
    pub needs_confirmation: bool,
}

#[derive(Clone, PartialEq)]
pub enum OutcomeSource {
    Column,
    /// The column `header` holds `label`.
    Class {
        header: String,
        label: String,
    },
    /// Two columns are equal, such as a candidate and the winner.
    Equality,
    Scores,
    /// Any other condition.
    Condition,
}

impl BinaryOutcome {
    pub fn from_formula(
        view: &TableView,
        text: String,
        name: ColumnName,
        hint: NameHint,
        source: OutcomeSource,
    ) -> Option<Self> {
        let values = Formula::new(view, "outcome", &text).ok()?.evaluate_numbers().ok()?;
        let needs_confirmation = source == OutcomeSource::Condition;
        Some(Self {
            position: find_name_position(&name),
            text,
            name,
            hint,
            values,
            source,
            question: Vec::new(),
            needs_confirmation,
        })
    }

    pub fn has_both_classes(&self) -> bool {
        [0.0, 1.0].iter().all(|&class| has_row_where(&self.values, |value| value == class))
    }
}

pub fn find_outcomes(
    view: &TableView,
    profiles: &[ColumnProfile],
    scores: &ScoreColumns,
) -> Vec<BinaryOutcome> {
    let mut outcomes: Vec<BinaryOutcome> =
        profiles.iter().filter_map(read_column_outcome).collect();
    let equalities = find_equalities(view, profiles);
    let final_profiles = profiles.iter().filter(|profile| {
        !scores.partial_results.iter().any(|header| header == profile.get_header())
    });
    outcomes.extend(
        final_profiles
            .flat_map(|profile| find_class_outcomes(view, profile, !equalities.is_empty())),
    );
    outcomes.extend(equalities);
    for (pair, position) in scores.pairs.iter().flat_map(|pair| {
        [Position::First, Position::Second, Position::Draw].map(|position| (pair, position))
    }) {
        outcomes.push(BinaryOutcome {
            text: pair.format_condition(position),
            name: ColumnName::new(pair.axis.get_side_name(position)),
            hint: NameHint::Weak,
            values: pair.compute_indicator(position),
            source: OutcomeSource::Scores,
            position: Some(position),
            question: pair.question.clone(),
            needs_confirmation: !pair.is_final,
        });
    }
    outcomes.extend(find_threshold_outcomes(view, profiles, scores));
    // A constant is an outcome only under a name that leaves no doubt.
    outcomes.retain(|outcome| {
        outcome.has_both_classes()
            || (outcome.source == OutcomeSource::Column && outcome.name.is_plain())
    });
    // Beside a `winner` or a `resolution`, a plain `outcome` is often the side that was priced.
    if outcomes.iter().any(|outcome| {
        outcome.name.has_keyword("winner winning won resolution")
            && outcome.source == OutcomeSource::Column
            && outcome.name.strip_keywords("winning").is_plain()
    }) {
        outcomes
            .iter_mut()
            .filter(|outcome| outcome.name.has_only_keywords("outcome"))
            .for_each(|outcome| outcome.hint = NameHint::Weak);
    }
    outcomes
}

pub fn classify_name(name: &ColumnName) -> NameHint {
    let is_prediction = name.has_keyword(PREDICTION_KEYWORDS)
        && !name.has_keyword("outcome result actual")
        || name.has_keyword("predicted");
    if is_prediction || name.has_keyword(PAST_KEYWORDS) {
        NameHint::Negative
    } else if name.has_keyword(CORRECTNESS_KEYWORDS) {
        NameHint::Weak
    } else if name.has_keyword(OUTCOME_KEYWORDS)
        || (name.has_keyword("win wins winflag")
            && !name.has_keyword(FORECAST_KEYWORDS)
            && !name.has_keyword("by streak"))
    {
        NameHint::Strong
    } else if name.has_keyword(WEAK_OUTCOME_KEYWORDS)
        && (!name.has_only_keywords("is resolved has") || name.has_only_keywords("resolved"))
    {
        NameHint::Weak
    } else if name.has_keyword(FLAG_KEYWORDS)
        || name.has_keyword(FORECAST_KEYWORDS)
        || name.has_only_keywords("is at home away has resolved")
    {
        NameHint::Negative
    } else {
        NameHint::Neutral
    }
}

fn read_column_outcome(profile: &ColumnProfile) -> Option<BinaryOutcome> {
    let (values, name) = (profile.get_binary_values()?.clone(), profile.name.clone());
    // Unresolved questions leave an outcome blank, but only its name can show that to be the cause.
    let blank_count =
        if name.is_plain() { 0 } else { count_rows_where(&values, |value| value.is_nan()) };
    if blank_count * 10 > values.len() * 9 {
        return None;
    }
    let has_draws = profile.kind == ValueKind::Text && has_row_where(&values, |value| value == 0.5);
    Some(BinaryOutcome {
        text: profile.get_header().to_owned(),
        hint: classify_name(&name),
        position: find_name_position(&name).or(has_draws.then_some(Position::First)),
        source: OutcomeSource::Column,
        question: Vec::new(),
        needs_confirmation: blank_count * 2 > values.len(),
        name,
        values,
    })
}

/// Whether `profile` holds the results of contests, as `H`, `D` and `A` or the like.
pub fn has_result_labels(profile: &ColumnProfile) -> bool {
    let positions: Option<Vec<Position>> =
        profile.get_labels().iter().map(|label| Some(parse_result_label(&label.text)?.1)).collect();
    profile.kind == ValueKind::Text
        && positions.is_some_and(|positions| {
            positions.contains(&Position::First) && positions.contains(&Position::Second)
        })
}

/// Returns the name's hint, raised if the labels themselves show a result.
pub fn classify_label_column(profile: &ColumnProfile) -> NameHint {
    let hint = classify_name(&profile.name);
    // `home` and `away` alone may be where a game was played, but a draw can only be a result.
    if hint > NameHint::Negative && has_result_labels(profile) && profile.get_labels().len() > 2 {
        NameHint::Strong
    } else {
        hint
    }
}

/// Returns one outcome per class of a column of labels.
fn find_class_outcomes(
    view: &TableView,
    profile: &ColumnProfile,
    has_equalities: bool,
) -> Vec<BinaryOutcome> {
    let hint = if profile.kind == ValueKind::Date {
        NameHint::Negative
    } else {
        classify_label_column(profile)
    };
    let has_draws = |values: &Numbers| {
        profile.kind == ValueKind::Text && has_row_where(values, |value| value == 0.5)
    };
    let is_binary = profile.get_binary_values().is_some_and(|values| !has_draws(values));
    let is_status = profile.get_labels().iter().any(|label| {
        ColumnName::new(&label.text).has_only_keywords("resolved closed settled finalized final")
    });
    if hint == NameHint::Negative
        || is_binary
        || is_status
        || (hint == NameHint::Neutral && profile.kind != ValueKind::Text)
    {
        return Vec::new();
    }
    let is_result = has_result_labels(profile)
        || profile.get_labels().iter().all(|label| matches!(label.text.as_str(), "1" | "2"));
    let build_outcome = |(label, text): (String, String)| {
        let source =
            OutcomeSource::Class { header: profile.get_header().to_owned(), label: label.clone() };
        let position =
            parse_result_label(&label).filter(|_| is_result).map(|(_, position)| position);
        // Beside `candidate == winner`, one candidate's name is rarely what every row forecasts.
        let hint = if has_equalities && !is_result && profile.get_labels().len() > 4 {
            hint.min(NameHint::Neutral)
        } else {
            hint
        };
        Some(BinaryOutcome {
            position,
            ..BinaryOutcome::from_formula(view, text, ColumnName::new(&label), hint, source)?
        })
    };
    let conditions = match profile.get_binary_values() {
        Some(_) => {
            let labels = profile.get_labels().iter().filter(|label| {
                matches!(OutcomeToken::from_word(&label.text), OutcomeToken::No | OutcomeToken::Tie)
            });
            labels
                .map(|label| {
                    (
                        label.text.clone(),
                        format!(
                            "{} == {}",
                            profile.to_term(),
                            forecheck_table::formula::quote_text(&label.text)
                        ),
                    )
                })
                .collect()
        }
        None => list_class_conditions(profile.column, profile.get_labels()),
    };
    conditions.into_iter().filter_map(build_outcome).collect()
}

/// Returns `candidate == winner` for each text column that equals a column of winners in some rows.
fn find_equalities(view: &TableView, profiles: &[ColumnProfile]) -> Vec<BinaryOutcome> {
    const MAX_WINNER_COLUMN_COUNT: usize = 3;
    let is_label = |profile: &&ColumnProfile| {
        profile.kind == ValueKind::Text || profile.name.has_keyword("option category class choice")
    };
    let is_winner = |profile: &ColumnProfile| {
        (profile.name.has_keyword("winning gold")
            || profile.name.has_keyword(OUTCOME_KEYWORDS)
            || (profile.name.has_keyword("correct")
                && profile.name.has_keyword("answer option choice")))
            && !profile.name.has_keyword(PREDICTION_KEYWORDS)
    };
    let winners = profiles
        .iter()
        .filter(|profile| is_winner(profile) && profile.kind != ValueKind::Date)
        .take(MAX_WINNER_COLUMN_COUNT);
    let is_side_of = |side: &ColumnProfile, winner: &ColumnProfile| {
        let is_plain_outcome = |profile: &ColumnProfile| profile.name.has_only_keywords("outcome");
        let has_side_name = side.name.has_keyword("side pick bet position direction option choice")
            || (is_plain_outcome(side) && !is_plain_outcome(winner));
        // Any two columns of yes and no are sometimes equal.
        let has_own_labels = !is_winner(side)
            && winner
                .get_binary_values()
                .is_none_or(|values| has_row_where(values, |value| value == 0.5));
        side.kind == winner.kind
            && (has_side_name || has_own_labels)
            && !side.name.has_keyword(PREDICTION_KEYWORDS)
            && has_common_values(side, winner)
    };
    let pairs =
        winners.flat_map(|winner| profiles.iter().filter(is_label).map(move |side| (side, winner)));
    let build_outcome = |(side, winner): (&ColumnProfile, &ColumnProfile)| {
        let text = format!("{} == {}", side.to_term(), winner.to_term());
        let mut outcome = BinaryOutcome::from_formula(
            view,
            text,
            side.name.clone(),
            NameHint::Strong,
            OutcomeSource::Equality,
        )?;
        let blank_count = count_rows_where(&outcome.values, |value| value.is_nan());
        // A mostly blank `shootout_winner` settles only a few contests.
        if blank_count * 2 > outcome.values.len() && !winner.name.is_plain() {
            (outcome.hint, outcome.needs_confirmation) = (NameHint::Neutral, true);
        }
        outcome.position = outcome
            .position
            .or(side.name.has_keyword("opp opponent underdog").then_some(Position::Second));
        Some(outcome)
    };
    pairs
        .filter(|(side, winner)| {
            side.get_header() != winner.get_header() && is_side_of(side, winner)
        })
        .filter_map(build_outcome)
        .collect()
}

/// Whether at least two values, or else all of `winner`'s, occur in both columns.
pub fn has_common_values(side: &ColumnProfile, winner: &ColumnProfile) -> bool {
    let list_hashes = |profile: &ColumnProfile| -> hashbrown::HashSet<u64> {
        let hash_entry = |code| {
            let entry = profile.column.get_entry(code).to_lowercase();
            forecheck_table::parse_number(&entry).map_or_else(
                || forecheck_numerics::column::hash_text(&entry),
                forecheck_numerics::column::hash_number,
            )
        };
        (0..profile.column.get_entry_count().min(20_000) as u32)
            .map(hash_entry)
            .filter(|&hash| hash != Keys::MISSING)
            .collect()
    };
    let winners = list_hashes(winner);
    winners.intersection(&list_hashes(side)).count() >= winners.len().clamp(1, 2)
}
