//! Counts rows by forecast, for the checks that run before scoring.

use super::DictionaryColumn;
use crate::batches::for_each_batch;

/// Returns the multiple of 1 ÷ `step_count` nearest to `probability`, as a count of steps.
#[inline]
pub fn round_to_step(probability: f64, step_count: usize) -> usize {
    (probability * step_count as f64 + 0.5) as usize
}

/// Returns the row count at each result of `round_to_step`. Every row must be from 0 to 1.
pub fn count_by_step(forecast: &DictionaryColumn<f64>, step_count: usize) -> Vec<usize> {
    let steps = forecast.map_in_batches(|&value| round_to_step(value, step_count) as u16);
    let mut counts = vec![0; step_count + 1];
    for_each_batch(steps.len(), &mut |rows| {
        let counts = counts.as_mut_slice();
        steps.iter_range(rows).for_each(|step| counts[usize::from(step)] += 1);
    });
    counts
}

/// Returns the negatives and positives at each step of the forecast's square root, which keeps the small
/// probabilities of rare events apart. Rows with a missing forecast or another outcome are omitted.
pub fn count_outcomes_by_root(
    forecast: &DictionaryColumn<f64>,
    outcome: &DictionaryColumn<f64>,
    step_count: usize,
) -> Vec<[u32; 2]> {
    let steps = forecast.map_in_batches(|value| match value.is_nan() {
        true => step_count as u16 + 1,
        false => round_to_step(value.clamp(0.0, 1.0).sqrt(), step_count) as u16,
    });
    let classes = outcome.map(|&value| if value == 0.0 || value == 1.0 { value as u8 } else { 2 });
    let mut counts = vec![[0; 3]; step_count + 2];
    for_each_batch(steps.len(), &mut |rows| {
        let counts = counts.as_mut_slice();
        for (step, class) in steps.iter_range(rows.clone()).zip(classes.iter_range(rows)) {
            counts[usize::from(step)][usize::from(class)] += 1;
        }
    });
    counts[..=step_count].iter().map(|&[negatives, positives, _]| [negatives, positives]).collect()
}
