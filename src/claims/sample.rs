//! Selects the rows that a claim refers to.

use forecheck_numerics::{
    column::{DictionaryColumn, Keys},
    stats::{Sample, Units},
};
use forecheck_schema::report::CategoricalReference;
use forecheck_table::formula::{combine_columns, round_to_12_digits};

use super::{ClaimSubject, Convention, categorical::CategoricalEvaluator};
use crate::{
    scoring::{Grouping, categorical},
    select::Forecasts,
};

/// Returns `None` if `subject` has no rows in `forecasts`.
pub fn select_sample(
    forecasts: &Forecasts,
    grouping: Option<&Grouping>,
    subject: &ClaimSubject,
    conventions: &[&Convention],
) -> Option<Sample> {
    let (forecaster_index, rows) = select_rows(forecasts, grouping, subject)?;
    let forecaster = &forecasts.forecasters[forecaster_index];
    // No resampling is done, so a single unit is sufficient.
    let one_unit =
        Keys::from_numbers(&DictionaryColumn::from_constant(0.0, forecasts.outcome.len()));
    let mut sample = Sample {
        forecast: forecaster.forecast.clone(),
        outcome: forecasts.outcome.clone(),
        weight: forecasts.weight.clone(),
        reference: forecasts.reference.clone(),
        units: Units::from_keys(&one_unit, 0),
    };
    if let (Some(categories), Some(_)) = (&forecasts.categories, &subject.category) {
        let uniform_probability = 1.0 / categories.names.len() as f64;
        sample.reference = match categories.reference {
            CategoricalReference::Uniform => Some(sample.outcome.map(|_| uniform_probability)),
            _ => categories.reference_probabilities.clone(),
        };
    }
    if let Some(rows) = &rows {
        sample = sample.take_rows(rows);
    }
    let row_count = sample.outcome.len() as u32;
    if conventions.contains(&&Convention::FavoriteSide) {
        let is_underdog = sample.forecast.map(|&forecast| forecast < 0.5);
        sample = complement_rows(sample, &is_underdog);
    } else if conventions.contains(&&Convention::BothSides) {
        let duplicated_rows: Vec<u32> = (0..row_count).chain(0..row_count).collect();
        let copy_indices: Vec<u32> = (0..2 * row_count).map(|row| row / row_count).collect();
        sample = complement_rows(
            sample.take_rows(&duplicated_rows),
            &DictionaryColumn::new(vec![false, true], copy_indices),
        );
    }
    (row_count > 0).then_some(sample)
}

/// Returns the whole forecasts of `subject`. `None` if it is scored only as yes/no rows.
pub fn select_whole_forecasts<'a>(
    forecasts: &'a Forecasts,
    grouping: Option<&Grouping>,
    subject: &ClaimSubject,
) -> Option<CategoricalEvaluator<'a>> {
    let categories = forecasts.categories.as_deref().filter(|_| subject.category.is_none())?;
    if subject.group.is_some() && !categorical::are_sets_within_groups(categories, grouping?) {
        return None;
    }
    let (forecaster_index, rows) = select_rows(forecasts, grouping, subject)?;
    let mut losses = categorical::compute_losses(forecasts, categories, forecaster_index);
    if let Some(rows) = rows {
        losses = categorical::select_losses(&losses, &rows);
    }
    Some(CategoricalEvaluator { categories, losses })
}

/// Returns the index of the subject's forecaster, and the subject's ascending rows unless it has all rows.
fn select_rows(
    forecasts: &Forecasts,
    grouping: Option<&Grouping>,
    subject: &ClaimSubject,
) -> Option<(usize, Option<Vec<u32>>)> {
    let forecaster_index = forecasts
        .forecasters
        .iter()
        .position(|forecaster| forecaster.name == subject.forecaster)?;
    let mut rows = forecasts.forecasters[forecaster_index].rows.clone();
    if let Some(name) = &subject.category {
        let categories = forecasts.categories.as_ref()?;
        let category_index = categories.names.iter().position(|category| category == name)?;
        rows = Some(categories.select_category_rows(forecaster_index, category_index));
    }
    if let Some(name) = &subject.group {
        let grouping = grouping?;
        let group = (0..grouping.get_group_count())
            .find(|&group| grouping.get_group_name(group) == *name)?;
        let mut group_rows = grouping.get_rows_by_group()[group].clone();
        group_rows.retain(|row| rows.as_ref().is_none_or(|rows| rows.binary_search(row).is_ok()));
        rows = Some(group_rows);
    }
    Some((forecaster_index, rows))
}

/// Complements the forecast and outcome where `is_complemented` is set. Rounding makes 1 − 0.7 equal 0.3.
fn complement_rows(sample: Sample, is_complemented: &DictionaryColumn<bool>) -> Sample {
    let apply_complement = |&probability: &f64, &is_complemented: &bool| {
        if is_complemented { round_to_12_digits(1.0 - probability) } else { probability }
    };
    Sample {
        forecast: combine_columns(&sample.forecast, is_complemented, apply_complement),
        outcome: combine_columns(&sample.outcome, is_complemented, apply_complement),
        ..sample
    }
}
