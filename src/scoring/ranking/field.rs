//! Turns `Forecasts` into the input of the relative scores.

use forecheck_numerics::{
    column::Keys,
    ranking::{Field, Losses, RelativeScore, RowLoss, Timeline, assign_question_units},
    shared_sort::SharedSort,
    sort_keys::sort_integers,
};
use forecheck_schema::report::Unit;

use crate::{
    scoring::{
        categorical::{ForecastLoss, compute_losses},
        scorer::Scorer,
    },
    select::Forecasts,
};

/// `questions` is the result of `Forecasts::identify_shared_questions`.
pub fn build_field<'a>(scorer: &'a Scorer, questions: Option<&'a Keys>) -> Field<'a> {
    let forecasts = scorer.forecasts;
    let forecasters = match forecasts.categories.as_deref() {
        Some(categories) => {
            let indices = 0..forecasts.forecasters.len();
            list_categorical_losses(
                indices.map(|index| compute_losses(forecasts, categories, index)).collect(),
            )
        }
        None => forecasts
            .forecasters
            .iter()
            .map(|forecaster| Losses::Binary {
                forecast: &forecaster.forecast,
                rows: forecaster.rows.as_deref(),
            })
            .collect(),
    };
    Field {
        forecasters,
        peer_count: forecasts.forecasters.len() - forecasts.consensus_count,
        outcome: &forecasts.outcome,
        weight: scorer.get_weight(),
        questions,
        question_units: list_question_units(scorer, questions),
        resamples: &scorer.bootstrap.resamples,
    }
}

/// Equal rows of different questions exchange their unit ids when the file is reordered. So where the units
/// are rows, the sorted ids are dealt to the questions in the order of their identities.
fn list_question_units(scorer: &Scorer, questions: Option<&Keys>) -> Vec<u32> {
    let unit_ids = scorer.resampling.units.get_unit_ids();
    let mut units = assign_question_units(questions, unit_ids);
    let has_row_units =
        scorer.resampling.unit == Unit::Row && !scorer.bootstrap.resamples.has_periods();
    let Some(questions) = questions.filter(|_| has_row_units) else { return units };
    let mut sorted_ids: Vec<u32> = unit_ids.iter().collect();
    sort_integers(&mut sorted_ids);
    let mut order = questions.get_ids().to_vec();
    sort_integers(&mut order);
    order.dedup();
    order.sort_shared_by_key(|&question| questions.get_identities()[question as usize]);
    order.into_iter().zip(sorted_ids).for_each(|(question, unit)| units[question as usize] = unit);
    units
}

fn list_categorical_losses(losses: Vec<Vec<ForecastLoss>>) -> Vec<Losses<'static>> {
    let max_weight = losses.iter().flatten().map(|loss| loss.weight).fold(0.0, f64::max);
    let to_row_loss = |loss: &ForecastLoss| RowLoss {
        row: loss.winner_row,
        loss: loss.brier,
        weight: loss.weight / max_weight,
    };
    losses
        .into_iter()
        .map(|losses| Losses::Listed(losses.iter().map(to_row_loss).collect()))
        .collect()
}

pub fn compute_relative_scores(forecasts: &Forecasts, field: &Field) -> Vec<RelativeScore> {
    let spec = &forecasts.spec;
    match get_timeline(forecasts) {
        Some(timeline) => field.compute_scores_by_moment(&timeline),
        None => field
            .compute_scores_by_question(spec.weight.is_some() && spec.equal_clusters != Some(true)),
    }
}

/// `None` unless forecasts are weighted by duration.
pub fn get_timeline(forecasts: &Forecasts) -> Option<Timeline<'_>> {
    let standing = forecasts.get_duration_standing()?;
    Some(Timeline {
        start: &standing.start,
        end: &standing.end,
        close: standing.scheduled_close.as_ref().unwrap_or(&standing.question_end),
        sides: forecasts.side.as_ref(),
        // Dividing by a time that depends on the outcome would reward exaggeration.
        is_pooled: standing.scheduled_close.is_none() && forecasts.is_duration_outcome_dependent,
    })
}
