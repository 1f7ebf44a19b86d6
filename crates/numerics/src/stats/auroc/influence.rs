//! Approximates resampled AUROCs from each unit's influence (DeLong, DeLong and Clarke-Pearson, 1988).
//!
//! A resample's AUROC is the sample's, plus each drawn unit's influence, plus a term for pairs of
//! units that shrinks as 1 ÷ units. With many units that term is negligible in a standard error,
//! so a resample needs one sum over units instead of a scan of the rows.

use crate::{
    batches::for_each_batch,
    stats::{Resamples, Run, Series, support::compute_effective_sample_size},
};

/// Minimum effective unit count of each of the positives, the negatives and the influence.
const MIN_UNIT_COUNT: f64 = 500.0;

/// Returns, for each bucket, the weight of its negatives and of its positives, and its influence.
#[inline(never)]
pub fn sum_influences(series: &Series, auroc: f64, resamples: &Resamples) -> Vec<[f64; 3]> {
    let mut concordant_weights = vec![0.0; series.runs.len()];
    let negatives = accumulate_concordance::<false>(series, &mut concordant_weights);
    let positives = accumulate_concordance::<true>(series, &mut concordant_weights);

    let mut sums = vec![[0.0; 3]; resamples.get_bucket_count()];
    let (mut concordant_weights, pair_weight) =
        (concordant_weights.into_iter(), 1.0 / (positives * negatives));
    let mut compute_terms = |run: Run, _| {
        let [is_negative, is_positive] =
            [0.0, 1.0].map(|class| f64::from(run.get_outcome() == class));
        let expected_concordance = auroc * (is_negative * positives + is_positive * negatives);
        [
            is_negative,
            is_positive,
            (concordant_weights.next().unwrap_or(0.0) - expected_concordance) * pair_weight,
        ]
    };
    series.for_each_run_batch(series.get_run_range(), &mut |runs| {
        let sums = sums.as_mut_slice();
        series.for_each_row(runs, &mut compute_terms, |terms, unit, weight| {
            let sum = &mut sums[resamples.get_bucket_index(unit)];
            *sum = std::array::from_fn(|k| sum[k] + weight * terms[k]);
        });
    });
    sums
}

/// From `sum_influences`. Returns `None` if there are too few units to neglect the pairwise term.
pub fn compute_resampled_aurocs(
    sums: &[[f64; 3]],
    auroc: f64,
    resamples: &Resamples,
) -> Option<Vec<f64>> {
    let has_enough_units = |component: usize| {
        compute_effective_sample_size(sums.iter().map(|sum| sum[component].abs())) >= MIN_UNIT_COUNT
    };
    let influence: Vec<f64> =
        (0..3).all(has_enough_units).then(|| sums.iter().map(|sum| sum[2]).collect())?;
    let [shifts] = resamples.compute_totals([&influence]);
    Some(shifts.into_iter().map(|shift| auroc + shift).collect())
}

/// Adds to each negative run the weight of the positives above it or, unless `OF_POSITIVES`, to each positive
/// run that of the negatives below it. Equal forecasts count half. Returns the total of the summed class.
fn accumulate_concordance<const OF_POSITIVES: bool>(
    series: &Series,
    concordant_weights: &mut [f64],
) -> f64 {
    let (class, mut state) = (f64::from(OF_POSITIVES), (0.0, 0.0, f64::NAN));
    for_each_batch(series.runs.len(), &mut |positions| {
        state = positions.fold(state, |(cumulative_weight, tied_weight, forecast), position| {
            let index = if OF_POSITIVES { series.runs.len() - 1 - position } else { position };
            let (run, weight) =
                (series.runs[index], series.sum_weights(series.get_row_range(index..index + 1)));
            let class_weight = weight * f64::from(run.get_outcome() == class);
            let tied_weight = tied_weight * f64::from(run.forecast == forecast) + class_weight;
            let cumulative_weight = cumulative_weight + class_weight;
            concordant_weights[index] += f64::from(run.get_outcome() == 1.0 - class)
                * (cumulative_weight - tied_weight / 2.0);
            (cumulative_weight, tied_weight, run.forecast)
        });
    });
    state.0
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

    use super::*;
    use crate::stats::{
        Sample,
        auroc::{compute_auroc, simd},
        testing::make_clustered_sample,
    };

    /// `unit_count` units of `rows_per_unit` rows. Forecasts of positives are `separation` higher.
    fn make_series(
        unit_count: u32,
        rows_per_unit: u32,
        separation: f64,
        is_weighted: bool,
    ) -> Series {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        let make_row = |make_row: u32| {
            let outcome = f64::from(make_row / rows_per_unit % 2);
            (
                ((rng.random::<f64>() + separation * outcome) * 200.0).round(),
                outcome,
                make_row / rows_per_unit,
            )
        };
        let rows: Vec<_> = (0..unit_count * rows_per_unit).map(make_row).collect();
        let weight = is_weighted.then(|| rows.iter().map(|_| rng.random_range(0.5..1.0)).collect());
        Series::new(Sample { weight, ..make_clustered_sample(&rows) })
    }

    #[test]
    fn influence_approximation_matches_exact_resampling() {
        for (unit_count, rows_per_unit, separation, is_weighted) in
            [(1100, 1, 0.0, false), (1400, 4, 0.3, true), (9000, 1, 0.8, false)]
        {
            let (series, resamples) = (
                make_series(unit_count, rows_per_unit, separation, is_weighted),
                Resamples::new(unit_count as usize, 1000, 1),
            );
            let auroc = compute_auroc(&series).unwrap();
            let (approximate, exact) = (
                compute_resampled_aurocs(
                    &sum_influences(&series, auroc, &resamples),
                    auroc,
                    &resamples,
                )
                .unwrap(),
                simd::compute_resampled_aurocs(&series, &resamples),
            );
            let compute_norm = |shifts: &mut dyn Iterator<Item = f64>| {
                shifts.map(|shift| shift * shift).sum::<f64>().sqrt()
            };
            let [approximate_norm, exact_norm] = [&approximate, &exact]
                .map(|draws| compute_norm(&mut draws.iter().map(|draw| draw - auroc)));
            assert!(
                (approximate_norm / exact_norm - 1.0).abs() < 0.01,
                "{approximate_norm} against {exact_norm}"
            );
            assert!(
                compute_norm(
                    &mut approximate
                        .iter()
                        .zip(&exact)
                        .map(|(approximate, exact)| approximate - exact)
                ) < 0.1 * exact_norm
            );
        }
    }

    #[test]
    fn few_units_or_few_discordant_pairs_give_none() {
        for (unit_count, separation) in [(900, 0.3), (3000, 0.98)] {
            let series = make_series(unit_count, 1, separation, false);
            let resamples = Resamples::new(unit_count as usize, 100, 1);
            let auroc = compute_auroc(&series).unwrap();
            assert_eq!(
                compute_resampled_aurocs(
                    &sum_influences(&series, auroc, &resamples),
                    auroc,
                    &resamples
                ),
                None
            );
        }
    }
}
