//! Variance correction of skill for rare events that were forecast but not observed in the sample.
//!
//! With rare events, most of the skill comes from the few that had high forecasts. A sample that has
//! none of those underestimates both skill and its variance, and resampling cannot detect that. So the
//! forecasts' odds are scaled to the observed rate, and used as the true probabilities.

use super::{Series, effective_size::compute_design_effect, scores::ScoreSums};
use crate::column::DictionaryColumn;

/// With 3 expected events, the probability of observing none is 5%. More would reject the forecasts.
const MAX_UNOBSERVED_EVENT_COUNT: f64 = 3.0;

/// The variance of Σ(error − `ratio` × the reference's error) that the forecasts imply, but at most
/// `observed_variance` plus that of a few more events. `reference` defaults to the base rate.
#[inline(never)]
pub fn estimate_variance(
    series: &Series,
    sums: &ScoreSums,
    reference: Option<&DictionaryColumn<f64>>,
    ratio: f64,
    observed_variance: f64,
) -> f64 {
    let (rate, expected) = (sums.compute_base_rate(), sums.compute_mean(&sums.forecast).value);
    let (positive_scale, negative_scale) = (rate * (1.0 - expected), (1.0 - rate) * expected);
    let compute_terms = |forecast: f64, reference: f64, [square, fourth]: [f64; 2]| {
        let (positive_weight, negative_weight) =
            (forecast * positive_scale, (1.0 - forecast) * negative_scale);
        // Change in the row's term when its outcome is 1 instead of 0.
        let outcome_effect = 1.0 - 2.0 * forecast - ratio * (1.0 - 2.0 * reference);
        let variance = outcome_effect * outcome_effect * positive_weight * negative_weight
            / ((positive_weight + negative_weight) * (positive_weight + negative_weight)
                + f64::MIN_POSITIVE);
        [square * variance, fourth * variance * outcome_effect * outcome_effect]
    };
    let [implied_variance, fourth] = match reference {
        None => sum_terms(series.iter_runs(series.get_run_range()).map(|(run, rows)| {
            let weights = match &series.weight {
                None => [rows.len() as f64; 2],
                Some(weight) => sum_terms(weight[rows].iter().copied().map(compute_even_powers)),
            };
            compute_terms(run.forecast, rate, weights)
        })),
        Some(reference) => sum_terms_fixed_point((0..series.get_row_count()).map(|row| {
            let weight = series.sample.weight.as_ref().map_or(1.0, |weight| weight.get(row));
            compute_terms(
                series.sample.forecast.get(row),
                reference.get(row),
                compute_even_powers(weight),
            )
        })),
    };
    let design_effect = compute_design_effect(series, sums);
    let variance_per_event =
        design_effect * design_effect * fourth / implied_variance.max(f64::MIN_POSITIVE);
    (design_effect * implied_variance)
        .min(observed_variance + MAX_UNOBSERVED_EVENT_COUNT * variance_per_event)
}

fn compute_even_powers(weight: f64) -> [f64; 2] {
    let square = weight * weight;
    [square, square * square]
}

fn sum_terms(terms: impl Iterator<Item = [f64; 2]>) -> [f64; 2] {
    terms.fold([0.0; 2], |sums, [a, b]| [sums[0] + a, sums[1] + b])
}

/// Sums non-negative `terms` in fixed point, so that the result is independent of their order.
fn sum_terms_fixed_point(terms: impl ExactSizeIterator<Item = [f64; 2]> + Clone) -> [f64; 2] {
    let max_term_value = ((1u64 << 62) / (terms.len() as u64).next_power_of_two()) as f64;
    let select_max = |a: f64, b: f64| if b > a { b } else { a };
    let max = terms
        .clone()
        .fold([1e-250; 2], |max, [a, b]| [select_max(max[0], a), select_max(max[1], b)]);
    let scale = max.map(|max| max_term_value / max);
    let sums = terms.fold([0i64; 2], |sums, [a, b]| {
        [sums[0] + (a * scale[0]) as i64, sums[1] + (b * scale[1]) as i64]
    });
    [sums[0] as f64 / scale[0], sums[1] as f64 / scale[1]]
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::stats::{
        Resamples,
        testing::{assert_near, generate_sample, make_independent_series},
    };

    proptest! {
        #[test]
        fn base_rate_reference_matches_no_reference(sample in generate_sample(), observed_variance in 0.0..9.0) {
            let series = Series::new(sample);
            let sums = ScoreSums::new(&series, &Resamples::new(series.sample.units.get_id_bound(), 100, 1), true);
            let rate = DictionaryColumn::from_constant(sums.compute_base_rate(), series.get_row_count());
            let [by_run, by_row] = [None, Some(&rate)].map(|reference| estimate_variance(&series, &sums, reference, 0.9, observed_variance));
            prop_assert!((by_run - by_row).abs() <= 1e-9 * (1.0 + by_run), "{by_run} against {by_row}");
        }
    }

    #[test]
    fn implied_variance_is_capped_at_three_extra_events() {
        // The mean forecast equals the base rate of 0.2, so the forecasts are not rescaled.
        let make_row =
            |row: u32| (if row < 20 { 0.1 } else { 0.3 }, f64::from(row.is_multiple_of(5)));
        let (series, bootstrap) =
            make_independent_series(&(0..40).map(make_row).collect::<Vec<_>>());
        let sums = ScoreSums::new(&series, &bootstrap.resamples, true);
        // Each `outcome_effect` is 2 × (0.2 − forecast), so its square is 0.04.
        let implied_variance = (20.0 * 0.09 + 20.0 * 0.21) * 0.04;
        assert_near(estimate_variance(&series, &sums, None, 1.0, 0.2), implied_variance);
        assert_near(estimate_variance(&series, &sums, None, 1.0, 0.01), 0.01 + 3.0 * 0.04);
        assert_near(
            estimate_variance(&series, &sums, Some(&series.sample.forecast), 1.0, 0.0),
            0.0,
        );
    }
}
