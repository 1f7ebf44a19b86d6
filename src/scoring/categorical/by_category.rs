//! The rows of the complete sets as yes/no forecasts: each category against the rest.

use forecheck_numerics::{column::DictionaryColumn, stats::Sample};
use forecheck_schema::{
    Result,
    report::{CategoricalReference, Scores},
};

use super::{ForecastLoss, NO_FORECASTS_REASON, losses};
use crate::scoring::{binary::Scope, scorer::Scorer};

/// With more categories than a chart has panels, only the pooled curve is reported.
pub const MAX_CATEGORY_COUNT: usize = 24;

/// Returns the scores of each shared category, in the order of `Categories::names`.
pub fn score_categories(
    scorer: &Scorer,
    forecaster_index: usize,
    losses: &[ForecastLoss],
) -> Result<Vec<Scores>> {
    let categories = scorer.forecasts.categories.as_deref();
    let Some(categories) = categories
        .filter(|categories| categories.is_shared && categories.names.len() <= MAX_CATEGORY_COUNT)
    else {
        return Ok(Vec::new());
    };
    let Some((rows, mut sample)) = build_row_sample(scorer, forecaster_index, losses) else {
        let make_absent = |name: &String| Scores::new_absent(name, NO_FORECASTS_REASON);
        return Ok(categories.names.iter().map(make_absent).collect());
    };
    if categories.reference == CategoricalReference::Sample {
        sample.reference = None;
    }
    let mut indices_by_category = vec![Vec::new(); categories.names.len()];
    for (&row, index) in rows.iter().zip(0..) {
        indices_by_category[categories.indices.get(row as usize) as usize].push(index);
    }
    let scope = Scope::Category { category_count: categories.names.len() };
    let bins = scorer.get_spec().get_bins();
    let score_category = |(name, indices): (&String, Vec<u32>)| match indices[..] {
        [] => Ok(Scores::new_absent(name, NO_FORECASTS_REASON)),
        _ => Ok(scorer.score_in_scope(scope, &bins, name, sample.take_rows(&indices))?.scores),
    };
    categories.names.iter().zip(indices_by_category).map(score_category).collect()
}

/// Returns the rows of a forecaster's complete sets, and their sample with each set's weight and the
/// categorical reference, so that its skill is the categorical skill. `None` if there are no such rows.
pub fn build_row_sample(
    scorer: &Scorer,
    forecaster_index: usize,
    losses: &[ForecastLoss],
) -> Option<(Vec<u32>, Sample)> {
    let forecasts = scorer.forecasts;
    let categories = forecasts.categories.as_deref().filter(|_| !losses.is_empty())?;
    let iter_sets = || categories.sets[forecaster_index].iter_sets();
    let rows: Vec<u32> = iter_sets().flatten().copied().collect();
    let map_sets = |get_value: &dyn Fn(&[u32]) -> f64| {
        let set_indices =
            iter_sets().zip(0..).flat_map(|(set, index)| set.iter().map(move |_| index));
        DictionaryColumn::new(
            iter_sets().map(get_value).collect(),
            set_indices.collect::<Vec<u32>>(),
        )
    };
    let reference = match &categories.reference_probabilities {
        Some(reference) => reference.take_rows(&rows),
        None if categories.reference == CategoricalReference::Sample => {
            let rates = losses::compute_sample_rates(losses, categories);
            categories.indices.take_rows(&rows).map(|&index| rates[index as usize])
        }
        None => map_sets(&|set| 1.0 / set.len() as f64),
    };
    let weight = forecasts.weight.as_ref().map(|_| {
        let max_weight = losses.iter().map(|loss| loss.weight).fold(0.0, f64::max);
        map_sets(&|set| losses::compute_set_weight(forecasts, set) / max_weight)
    });
    let sample = scorer.get_full_sample(forecaster_index).take_rows(&rows);
    Some((rows, Sample { reference: Some(reference), weight, ..sample }))
}
