//! The losses of each categorical forecast.

use forecheck_numerics::{
    batches::collect_in_batches, column::DictionaryColumn, sort_keys::collect_sorted_by_bits,
    stats::categorical,
};
use forecheck_schema::report::CategoricalReference;

use crate::select::{Categories, Forecasts};

/// One complete set of probabilities, scored.
#[derive(Debug, Clone, Copy)]
pub struct ForecastLoss {
    /// The row of the category that happened. It identifies the forecast, its unit and its group.
    pub winner_row: u32,
    pub winner_category: u32,
    pub category_count: u32,
    pub winner_probability: f64,
    pub weight: f64,
    pub brier: f64,
    pub reference_brier: f64,
    /// Meaningful only if the categories are ordered.
    pub rps: f64,
    pub accuracy: f64,
    pub max_probability: f64,
}

impl ForecastLoss {
    pub fn compute_log_loss(&self) -> f64 {
        -libm::log(self.winner_probability)
    }

    /// The Brier score of giving each category the same probability.
    pub fn compute_uniform_brier(&self) -> f64 {
        1.0 - 1.0 / f64::from(self.category_count)
    }
}

/// Returns the losses of the forecaster at `forecaster_index`, sorted by `winner_row`.
pub fn compute_losses(
    forecasts: &Forecasts,
    categories: &Categories,
    forecaster_index: usize,
) -> Vec<ForecastLoss> {
    let forecast = &forecasts.forecasters[forecaster_index].forecast;
    let mut buffer = Vec::new();
    let mut score_set = |rows: &[u32]| {
        let winner_index = rows.iter().position(|&row| forecasts.outcome.get(row as usize) == 1.0);
        let winner_row = rows[winner_index.expect("a complete set has one winner")];
        let winner_category = categories.indices.get(winner_row as usize);
        let winner_index =
            if categories.is_shared { Some(winner_category as usize) } else { winner_index };
        let winner_index = winner_index.unwrap_or_default();
        let reference_brier = categories.reference_probabilities.as_ref().map(|reference| {
            gather_probabilities(&mut buffer, categories, rows, reference);
            categorical::compute_brier(&buffer, winner_index)
        });
        gather_probabilities(&mut buffer, categories, rows, forecast);
        let loss = ForecastLoss {
            winner_row,
            winner_category,
            category_count: buffer.len() as u32,
            winner_probability: buffer[winner_index],
            weight: compute_set_weight(forecasts, rows),
            brier: categorical::compute_brier(&buffer, winner_index),
            reference_brier: 0.0,
            rps: categorical::compute_rps(&buffer, winner_index),
            accuracy: categorical::compute_accuracy(&buffer, winner_index),
            max_probability: buffer.iter().copied().fold(0.0, f64::max),
        };
        ForecastLoss {
            reference_brier: reference_brier.unwrap_or(loss.compute_uniform_brier()),
            ..loss
        }
    };
    let sets = &categories.sets[forecaster_index];
    let mut unscored_sets = sets.iter_sets();
    let mut losses = collect_in_batches(sets.count_complete_sets(), |_| {
        score_set(unscored_sets.next().expect("`iter_sets` yields every complete set"))
    });
    if !losses.is_sorted_by_key(|loss| loss.winner_row) {
        losses = collect_sorted_by_bits(&losses, |loss| loss.winner_row.into());
    }
    if categories.reference == CategoricalReference::Sample {
        let briers =
            categorical::compute_constant_briers(&compute_sample_rates(&losses, categories));
        losses
            .iter_mut()
            .for_each(|loss| loss.reference_brier = briers[loss.winner_category as usize]);
    }
    losses
}

/// Returns the weighted share of `losses` in which each category happened.
pub fn compute_sample_rates(losses: &[ForecastLoss], categories: &Categories) -> Vec<f64> {
    let (winners, weights): (Vec<u32>, Vec<f64>) =
        losses.iter().map(|loss| (loss.winner_category, loss.weight)).unzip();
    categorical::compute_rates(&winners, &weights, categories.names.len())
}

/// Fills `buffer` with one probability per category. A shared category that `rows` lacks gets 0.
fn gather_probabilities(
    buffer: &mut Vec<f64>,
    categories: &Categories,
    rows: &[u32],
    column: &DictionaryColumn<f64>,
) {
    buffer.clear();
    if !categories.is_shared {
        return buffer.extend(rows.iter().map(|&row| column.get(row as usize)));
    }
    buffer.resize(categories.names.len(), 0.0);
    for &row in rows {
        buffer[categories.indices.get(row as usize) as usize] = column.get(row as usize);
    }
}

/// The mean weight of `rows`, or their total under `equal_clusters`, which has divided it among them.
pub fn compute_set_weight(forecasts: &Forecasts, rows: &[u32]) -> f64 {
    let Some(weight) = &forecasts.weight else { return 1.0 };
    let total: f64 = rows.iter().map(|&row| weight.get(row as usize)).sum();
    if forecasts.spec.equal_clusters == Some(true) { total } else { total / rows.len() as f64 }
}

/// Returns the losses in `losses` whose `winner_row` is in the ascending `rows`.
pub fn select_losses(losses: &[ForecastLoss], rows: &[u32]) -> Vec<ForecastLoss> {
    losses.iter().filter(|loss| rows.binary_search(&loss.winner_row).is_ok()).copied().collect()
}

/// Returns the weighted mean of `get_term` over `losses`; NaN if there are none.
pub fn compute_mean_loss(losses: &[ForecastLoss], get_term: impl Fn(&ForecastLoss) -> f64) -> f64 {
    categorical::compute_weighted_mean(losses.iter().map(|loss| (get_term(loss), loss.weight)))
}
