//! Recognises questions with three or more categories, and groups their rows into whole forecasts.

mod names;
mod notes;
mod sets;

use std::rc::Rc;

use forecheck_numerics::{column::DictionaryColumn, sort_keys::sort_integers};
use forecheck_schema::{
    Result,
    report::CategoricalReference,
    spec::{Keep, Scale},
};
pub use sets::ForecastSets;

use super::{Forecasts, reference, rows::WorkingRows};
use crate::infer::OutcomeCounts;

/// The categorical structure of `Forecasts`.
#[derive(Debug, Clone)]
pub struct Categories {
    /// Each row's index into `names`, or 0 if there is no side column.
    pub indices: DictionaryColumn<u32>,
    /// In their natural order if `is_ordered`, and otherwise sorted by name.
    pub names: Vec<String>,
    /// Whether the questions have the same categories, as opposed to their own candidates.
    pub is_shared: bool,
    pub is_ordered: bool,
    pub reference: CategoricalReference,
    /// Each row's reference probability, if `reference` is `Expanding` or `Column`.
    pub reference_probabilities: Option<DictionaryColumn<f64>>,
    /// One per forecaster.
    pub sets: Vec<ForecastSets>,
}

impl Categories {
    /// Returns the rows of the category at `category_index` in a forecaster's complete sets, ascending.
    pub fn select_category_rows(&self, forecaster_index: usize, category_index: usize) -> Vec<u32> {
        let mut rows: Vec<u32> =
            self.sets[forecaster_index].iter_sets().flatten().copied().collect();
        rows.retain(|&row| self.indices.get(row as usize) as usize == category_index);
        sort_integers(&mut rows);
        rows
    }
}

/// Sets `forecasts.categories` if the rows are categorical. `rows` are the scored rows, and `history` also
/// holds those that only the expanding reference uses.
pub fn add_categories(
    forecasts: &mut Forecasts,
    rows: &WorkingRows,
    history: &WorkingRows,
) -> Result<()> {
    let Some(mut sets) = find_categorical_sets(forecasts) else { return Ok(()) };
    let names::CategoryNames { indices, names, is_shared, is_ordered } =
        names::resolve_names(forecasts, &sets)?;
    for (sets, forecaster) in sets.iter_mut().zip(&forecasts.forecasters) {
        sets.sort_rows(&indices, &forecaster.forecast, &forecasts.outcome);
    }
    let (reference, reference_probabilities) =
        reference::select_categorical_reference(rows, history, &forecasts.spec, is_shared);
    if !is_shared {
        forecasts.notes.retain(|note| note.code != reference::SAMPLE_REFERENCE_CODE);
    }
    forecasts.notes.extend(notes::make_incomplete_sets_note(forecasts, &sets));
    forecasts.categories = Some(Rc::new(Categories {
        indices,
        names,
        is_shared,
        is_ordered,
        reference,
        reference_probabilities,
        sets,
    }));
    Ok(())
}

/// Returns each forecaster's sets, if any forecaster's rows are mostly complete sets, and some of those have
/// three or more categories. Thresholds of one quantity fail that: they do not sum to 1 with one winner.
fn find_categorical_sets(forecasts: &Forecasts) -> Option<Vec<ForecastSets>> {
    let (spec, questions) = (&forecasts.spec, forecasts.questions.as_ref()?);
    let has_few_sides = forecasts.side.as_ref().is_some_and(|side| side.get_id_count() < 3);
    if spec.scale == Some(Scale::Score) || spec.get_keep() == Keep::Picked || has_few_sides {
        return None;
    }
    // One pass over the outcomes rejects yes/no and two-sided files, before any rows are sorted.
    let counts = OutcomeCounts::new(questions, &forecasts.outcome);
    let minority_winner_row_count =
        counts.count_rows(|group| (2..group.row_count).contains(&group.doubled_outcome_sum));
    // Without a side column, a repeated row cannot be told from a third category, so a few are not enough.
    let min_row_count = if forecasts.side.is_some() { 1 } else { forecasts.outcome.len() / 10 + 1 };
    if minority_winner_row_count < min_row_count {
        return None;
    }
    let sets = sets::build_sets(forecasts, questions);
    let is_categorical = |sets: &ForecastSets| {
        let (complete, incomplete) = (sets.count_complete_rows(), sets.incomplete_row_count);
        let has_enough_rows = if forecasts.side.is_some() {
            complete > incomplete
        } else {
            complete >= 4 * incomplete
        };
        has_enough_rows && sets.iter_sets().any(|set| set.len() >= 3)
    };
    sets.iter().any(is_categorical).then_some(sets)
}
