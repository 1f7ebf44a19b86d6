//! Chooses the forecasts and the outcome: accepts a candidate on positive evidence, and otherwise prompts.

use std::cmp::Reverse;

use forecheck_numerics::shared_sort::SharedSort;
use forecheck_schema::{
    Result, Spec,
    format::{format_list, quote_and_truncate},
    note::{MAX_EXAMPLE_COUNT, Note, SuggestedFix},
    spec::NONE,
};
use forecheck_table::formula::{Formula, TableView, ValueKind};

use super::{
    Numbers,
    candidate::{Candidate, Evidence},
    fit::{Fit, MIN_EVIDENCE_ROW_COUNT, assess_fit, is_settled},
    forecast_columns::{ForecastColumn, read_forecast_column},
    forecast_sets::{ForecastSet, group_into_sets},
    layouts::{self, LayoutInputs, lists},
    names::{ColumnName, ID_KEYWORDS, NameHint, OUTCOME_KEYWORDS},
    odds::find_books,
    outcomes::{BinaryOutcome, OutcomeSource, find_outcomes},
    profile::{ColumnProfile, profile_columns},
    prompt::{self, Doubt},
    row_counts::compute_share_where,
    scores::{ScoreColumns, find_scores},
};

/// With this many other named forecasts, a matching name alone does not identify the outcome.
const MIN_OTHER_EVENT_COUNT: usize = 5;

/// Fills in `forecast` and `outcome` and, where the layout has them, `category`, `side` and `question`.
pub fn infer_interpretation(
    view: &TableView,
    spec: &mut Spec,
    notes: &mut Vec<Note>,
) -> Result<()> {
    if let Some(column) = spec.forecast.first().and_then(|text| view.get_table().get_column(text))
        && spec.side.is_none()
    {
        spec.side =
            lists::find_options_column(view, column).map(|options| options.get_name().to_owned());
    }
    // Three or more given forecasts may still be the categories of one.
    let may_be_categories = spec.forecast.len() > 2 && spec.category.is_empty();
    if !spec.forecast.is_empty() && spec.outcome.is_some() && !may_be_categories {
        return Ok(());
    }
    let roles = [&spec.weight, &spec.reference, &spec.time, &spec.forecaster, &spec.question_type];
    let assigned_columns: Vec<&str> =
        roles.into_iter().flatten().chain(&spec.cluster).map(String::as_str).collect();
    let profiles = profile_columns(view, &assigned_columns);
    let sets = find_forecast_sets(view, spec, &profiles)?;
    let has_given_categories =
        may_be_categories && !sets.is_empty() && sets.iter().all(|set| set.members.len() > 2);
    if !spec.forecast.is_empty() && spec.outcome.is_some() && !has_given_categories {
        return Ok(());
    }
    let scores = find_scores(view, &profiles);
    let outcomes = list_outcomes(view, spec, &profiles, &scores, &sets)?;
    let inputs = LayoutInputs { view, spec, profiles: &profiles, sets, outcomes, scores };

    let mut candidates = layouts::find_candidates(&inputs);
    for candidate in candidates
        .iter_mut()
        .filter(|candidate| has_given_categories && candidate.spec.category.is_empty())
    {
        (candidate.evidence, candidate.spec.category) =
            (Evidence::Insufficient, vec![NONE.to_owned()]);
    }
    let has_settled = |candidate: &Candidate| {
        let get_pair = |row| (candidate.forecasts[0].get(row), candidate.outcome.get(row));
        candidate.spec.side.is_some() && is_settled(candidate.outcome.len(), get_pair)
    };
    // Lists of final prices restate the outcome. Settled columns never become candidates beside a forecast.
    if !candidates.iter().all(has_settled) {
        candidates.retain(|candidate| !has_settled(candidate));
    }
    // A column of almost only 0 and 1 reads as a forecast and as an outcome, but is not both.
    candidates.retain(|candidate| {
        spec.outcome.is_some()
            || candidate
                .spec
                .outcome
                .as_ref()
                .is_none_or(|outcome| !candidate.spec.forecast.contains(outcome))
    });
    candidates.sort_shared_by_key(|candidate| Reverse(candidate.rank));
    let Some(first) = candidates.first() else {
        return Err(prompt::make_no_candidate_error(&inputs));
    };
    // Of equivalent candidates, the names decide, so that the order of the columns cannot matter.
    let peers = candidates.iter().take_while(|other| other.rank == first.rank);
    let equivalents = peers.filter(|other| {
        std::ptr::eq(*other, first)
            || (other.evidence >= first.evidence && first.is_equivalent_to(other))
    });
    let best = equivalents
        .min_by_key(|other| {
            (
                Reverse(other.evidence),
                other.spec.outcome.as_ref().map(String::len),
                &other.spec.outcome,
                &other.spec.forecast,
            )
        })
        .unwrap_or(first);
    if let Some(doubt) = find_doubt(&inputs, best, &candidates) {
        return Err(prompt::make_prompt(&inputs, doubt, &candidates));
    }
    if spec.forecast.is_empty() {
        notes.extend(make_unscored_forecasts_note(&inputs, &best.spec));
    }
    // Given forecasts are reordered only to line up with their categories.
    let forecast = if best.spec.category.is_empty() && !spec.forecast.is_empty() {
        &spec.forecast
    } else {
        &best.spec.forecast
    }
    .clone();
    *spec = Spec { forecast, ..best.spec.merge_with(spec) };
    Ok(())
}

fn find_doubt(inputs: &LayoutInputs, best: &Candidate, candidates: &[Candidate]) -> Option<Doubt> {
    let checked_forecasts = best.forecasts.iter().filter(|_| best.evidence < Evidence::Explicit);
    let fits: Vec<Fit> =
        checked_forecasts.map(|forecast| assess_fit(forecast, &best.outcome)).collect();
    // One poor forecaster among many is a finding, and not a sign of the wrong columns.
    let is_typical = |fit| {
        fits.contains(&fit) && fits.iter().filter(|&&other| other == fit).count() * 2 >= fits.len()
    };
    // A table with nothing else to choose from needs no proof that its forecasts are any good.
    let is_number = |profile: &&ColumnProfile| {
        profile.kind == ValueKind::Number && !profile.name.has_keyword(ID_KEYWORDS)
    };
    let has_alternatives =
        inputs.profiles.iter().filter(is_number).count() > best.forecasts.len() + 1;
    let needs_proof = best.evidence == Evidence::Structural
        && has_alternatives
        && best.outcome.len() >= MIN_EVIDENCE_ROW_COUNT;
    // A play-by-play file has the chances of many events, and one may share its name with a flag by accident.
    let is_unscored = |set: &&ForecastSet| {
        set.get_hint() == NameHint::Strong
            && !set.list_texts().any(|text| best.spec.forecast.contains(&text))
    };
    let is_one_of_many = inputs.spec.forecast.is_empty()
        && inputs.spec.outcome.is_none()
        && best.spec.outcome.as_ref().is_some_and(|text| {
            !ColumnName::new(text).has_keyword(OUTCOME_KEYWORDS)
                && inputs.view.get_table().get_column(text).is_some()
        })
        && inputs.sets.iter().filter(is_unscored).count() >= MIN_OTHER_EVENT_COUNT;
    if is_typical(Fit::Inverted) {
        Some(Doubt::Inverted)
    } else if best.evidence == Evidence::Insufficient
        || is_one_of_many
        || (needs_proof && !fits.contains(&Fit::Informative) && !is_typical(Fit::Biased))
    {
        Some(Doubt::NoEvidence)
    } else if candidates
        .iter()
        .any(|other| !std::ptr::eq(other, best) && best.has_close_rival_in(other))
    {
        Some(Doubt::Rivals)
    } else {
        is_typical(Fit::Biased).then_some(Doubt::Biased)
    }
}

/// Returns the sets of `spec.forecast` or, if it is unset, all those in the table.
fn find_forecast_sets(
    view: &TableView,
    spec: &Spec,
    profiles: &[ColumnProfile],
) -> Result<Vec<ForecastSet>> {
    let outcome =
        spec.outcome.as_deref().map(|text| Formula::new(view, "outcome", text)).transpose()?;
    let outcome_columns = outcome.as_ref().map_or_default(Formula::list_columns);
    let is_eligible = |profile: &&ColumnProfile| {
        outcome_columns.iter().all(|column| column.get_name() != profile.get_header())
    };
    let mut sets = group_into_sets(
        profiles.iter().filter(is_eligible).filter_map(read_forecast_column).collect(),
    );
    // A constant is a forecast only under a name that leaves no doubt.
    sets.retain(|set| {
        set.members.iter().any(|member| {
            !member.is_constant() || (member.name.is_plain() && member.hint == NameHint::Strong)
        })
    });
    let has_probabilities =
        sets.iter().any(|set| set.get_hint() > NameHint::Neutral && set.members[0].has_known_scale);
    let books = find_books(view, profiles, has_probabilities);
    sets.retain(|set| {
        !books
            .iter()
            .flat_map(|book| &book.members)
            .any(|member| member.header == set.members[0].header)
    });
    sets.extend(books);
    if spec.forecast.is_empty() {
        return Ok(sets);
    }
    let read_given_column = |text: &String| {
        let formula = Formula::new(view, "forecast", text)?;
        formula.evaluate_values()?;
        // The name of an operand says nothing of another formula: `1 - p_away` is not for the away side.
        let is_named = formula.as_column().is_some() || formula.is_odds();
        let header = formula
            .list_columns()
            .first()
            .filter(|_| is_named)
            .map_or("", |column| column.get_name());
        let known = sets.iter().flat_map(|set| &set.members).find(|member| member.header == header);
        let Ok(values) = formula.evaluate_numbers() else { return Ok(None) };
        let scale_max =
            if compute_share_where(&values, |value| value > 1.0) > 0.5 { 100 } else { 1 };
        let column = ForecastColumn::new(
            text.clone(),
            header,
            values.map(|value| value / f64::from(scale_max)),
            NameHint::Strong,
        );
        let (name, position) = known.map_or_else(
            || (column.name.clone(), column.position),
            |known| (known.name.clone(), known.position),
        );
        Ok(Some(ForecastColumn { name, position, scale_max, ..column }))
    };
    let columns: Vec<Option<ForecastColumn>> =
        spec.forecast.iter().map(read_given_column).collect::<Result<_>>()?;
    Ok(group_into_sets(columns.into_iter().flatten().collect()))
}

/// Returns the table's outcomes or, if `spec.outcome` is set, those that it can mean.
fn list_outcomes(
    view: &TableView,
    spec: &Spec,
    profiles: &[ColumnProfile],
    scores: &ScoreColumns,
    sets: &[ForecastSet],
) -> Result<Vec<BinaryOutcome>> {
    let mut outcomes = find_outcomes(view, profiles, scores);
    let Some(text) = &spec.outcome else {
        let is_forecast = |text: &String| {
            spec.forecast.contains(text)
                || sets.iter().any(|set| {
                    (set.members.len() > 2 || set.get_hint() == NameHint::Strong)
                        && set.list_texts().any(|member| member == *text)
                })
        };
        outcomes.retain(|outcome| !is_forecast(&outcome.text));
        return Ok(outcomes);
    };
    let formula = Formula::new(view, "outcome", text)?;
    formula.evaluate_values()?;
    let values =
        formula.evaluate_numbers().unwrap_or_else(|_| Numbers::from_constant(f64::NAN, view.len()));
    // A condition takes its side from the outcome that has the same values, whatever its wording.
    let is_meant = |outcome: &BinaryOutcome| match &outcome.source {
        OutcomeSource::Class { header, .. } if header == text => true,
        _ if formula.as_column().is_some() => outcome.text == *text,
        _ => {
            values
                .iter()
                .zip(outcome.values.iter())
                .all(|(given, found)| given == found || given.is_nan() || found.is_nan())
                && outcome.source != OutcomeSource::Condition
        }
    };
    outcomes.retain(is_meant);
    if formula.as_column().is_none() {
        outcomes.sort_shared_by_key(|outcome| outcome.position.is_none());
        outcomes.truncate(1);
    }
    if outcomes.iter().all(
        |outcome| matches!(&outcome.source, OutcomeSource::Class { header, .. } if header == text),
    ) {
        let name = if formula.as_column().is_some() {
            ColumnName::new(text)
        } else {
            ColumnName::default()
        };
        let values =
            values.map(|&value| if (0.0..=1.0).contains(&value) { value } else { f64::NAN });
        let position = super::sides::find_name_position(&name);
        outcomes.push(BinaryOutcome {
            text: text.clone(),
            name,
            hint: NameHint::Strong,
            values,
            source: OutcomeSource::Condition,
            position,
            question: Vec::new(),
            needs_confirmation: false,
        });
    }
    Ok(outcomes
        .into_iter()
        .map(|outcome| BinaryOutcome { text: text.clone(), ..outcome })
        .collect())
}

fn make_unscored_forecasts_note(inputs: &LayoutInputs, chosen: &Spec) -> Option<Note> {
    // Among many forecasters, one may be named like something else, as `VAR` is.
    let has_many_forecasters = chosen.category.is_empty() && chosen.forecast.len() > 2;
    let is_unscored = |set: &&ForecastSet| {
        (set.get_hint() > NameHint::Negative || has_many_forecasters)
            && set.members[0].has_known_scale
            && !set.list_texts().any(|text| chosen.forecast.contains(&text))
    };
    let others: Vec<&ForecastColumn> = inputs
        .sets
        .iter()
        .filter(is_unscored)
        .map(|set| &set.members[0])
        .take(MAX_EXAMPLE_COUNT)
        .collect();
    let names: Vec<String> =
        others.iter().map(|column| quote_and_truncate(&column.header)).collect();
    let mut note = Note::new_detail(
        "other-forecasts",
        format!("Not scored, though they could be forecasts: {}.", format_list(&names, "and")),
    );
    let make_fix = |(column, name): (&&ForecastColumn, &String)| {
        SuggestedFix::new(
            format!("Score {name}"),
            Spec { forecast: vec![column.text.clone()], ..Spec::default() },
        )
    };
    note.evidence.suggested_fixes.extend(others.iter().zip(&names).map(make_fix));
    (!others.is_empty()).then_some(note)
}
