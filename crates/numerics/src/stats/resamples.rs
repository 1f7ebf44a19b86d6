//! The one resampling mechanism: a resample is a count for each unit, shared by every statistic.
//!
//! Above a few thousand units, they are randomly assigned to buckets and the buckets are resampled.
//! Buckets of independent units are independent too, so the bootstrap stays valid at constant cost.
//! There are at least twice as many as resamples, so the assignment adds less noise than resampling.

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

use super::{
    Periods, Units, partitions::Partitions, totals::PackedCounts, uncertainty::StandardError,
};
use crate::column::mix_hash;

/// Number of resamples per batch, one per SIMD lane.
pub const LANE_COUNT: usize = 64;

/// Lets sums of counts use narrow integers. A draw count exceeds it with probability about 10⁻¹⁴.
pub const MAX_DRAW_COUNT: u8 = 15;

const MIN_BUCKET_COUNT: usize = 2048;
const MAX_BUCKET_COUNT: usize = 8192;

/// `LANE_COUNT` resamples: the draw count of each bucket in each of them.
#[derive(Debug)]
pub struct ResampleBatch {
    pub counts: Vec<CacheAligned<[u8; LANE_COUNT]>>,
}

/// Starts on a cache line, so that a bucket's counts are fetched in one piece.
#[derive(Debug, Clone, Copy)]
#[repr(align(64))]
pub struct CacheAligned<T>(pub T);

#[derive(Debug)]
pub struct Resamples {
    batches: Vec<ResampleBatch>,
    /// The counts of `batches`, packed for `compute_totals`.
    counts: PackedCounts,
    resample_count: usize,
    bucket_count: usize,
    bucket_mask: u32,
    partitions: Option<Partitions>,
}

impl Resamples {
    pub fn new(unit_count: usize, resample_count: u32, seed: u32) -> Self {
        let bucket_count = unit_count.min(compute_max_bucket_count(resample_count));
        let (bucket_mask, resample_count) =
            (compute_max_bucket_count(resample_count) as u32 - 1, resample_count as usize);
        let batches: Vec<_> = (0..resample_count)
            .step_by(LANE_COUNT)
            .map(|first| ResampleBatch::draw_counts(bucket_count, seed, first))
            .collect();
        Self {
            counts: PackedCounts::new(&batches),
            batches,
            resample_count,
            bucket_count,
            bucket_mask,
            partitions: None,
        }
    }

    /// Like `new`, for units whose errors may be shared within `periods`. It can change the ids of `units`.
    pub fn with_periods(
        units: &mut Units,
        periods: &Periods,
        resample_count: u32,
        seed: u32,
    ) -> Self {
        let partitions = Partitions::new(units, periods, compute_max_bucket_count(resample_count));
        let resamples = Self::new(partitions.get_bucket_count(), resample_count, seed);
        let bucket_mask = match units.get_bucket_bits() {
            0 => resamples.bucket_mask,
            bucket_bits => (1 << bucket_bits) - 1,
        };
        Self { bucket_mask, partitions: Some(partitions), ..resamples }
    }

    /// Whether a sample with these `weights` per bucket spans too few periods for an interval, and fewer
    /// than it has buckets.
    pub fn has_too_few_periods(&self, weights: &[f64]) -> bool {
        self.partitions.as_ref().is_some_and(|partitions| partitions.has_too_few_periods(weights))
    }

    pub fn has_periods(&self) -> bool {
        self.partitions.is_some()
    }

    /// The standard errors of Σ `residuals` ÷ Σ `weights` that allow for periods. Empty if there are none.
    pub fn list_period_errors(&self, residuals: &[f64], weights: &[f64]) -> Vec<StandardError> {
        self.partitions
            .as_ref()
            .map_or_default(|partitions| partitions.list_standard_errors(residuals, weights))
    }

    /// The variance of Σ `terms` if their mean is zero, allowing for periods. `None` if there are none.
    pub fn compute_period_variance(&self, terms: &[f64]) -> Option<f64> {
        Some(self.partitions.as_ref()?.compute_null_variance(terms))
    }

    pub fn get_resample_count(&self) -> usize {
        self.resample_count
    }

    pub fn get_bucket_count(&self) -> usize {
        self.bucket_count
    }

    /// Unit ids are shuffled, so round-robin assignment to buckets is random.
    #[inline]
    pub fn get_bucket_index(&self, unit: u32) -> usize {
        (unit & self.bucket_mask) as usize
    }

    /// Calls `compute` on each batch, and returns one result per resample.
    pub fn map_batches(
        &self,
        compute: impl FnMut(&ResampleBatch) -> [f64; LANE_COUNT],
    ) -> Vec<f64> {
        self.batches.iter().flat_map(compute).take(self.resample_count).collect()
    }

    /// Each resample's total of each column of values per bucket. Callers centre their values first, so
    /// that the precision goes to the variation and not to the mean.
    pub fn compute_totals<const K: usize>(&self, columns: [&[f64]; K]) -> [Vec<f64>; K] {
        let mut totals = self.counts.compute_totals(&columns, self.resample_count).into_iter();
        columns.map(|_| totals.next().unwrap_or_default())
    }

    #[cfg(test)]
    pub fn get_draw_count(&self, resample: usize, unit: u32) -> f64 {
        self.batches[resample / LANE_COUNT].counts[self.get_bucket_index(unit)].0
            [resample % LANE_COUNT]
            .into()
    }
}

fn compute_max_bucket_count(resample_count: u32) -> usize {
    (2 * resample_count as usize).next_power_of_two().clamp(MIN_BUCKET_COUNT, MAX_BUCKET_COUNT)
}

impl ResampleBatch {
    #[inline(never)]
    fn draw_counts(bucket_count: usize, seed: u32, first_resample: usize) -> Self {
        let mut counts = vec![CacheAligned([0; LANE_COUNT]); bucket_count];
        let mut lane_counts = vec![0; bucket_count];
        for lane in 0..LANE_COUNT {
            draw_resample(mix_hash(seed.into(), (first_resample + lane) as u64), &mut lane_counts);
            for (counts, count) in counts.iter_mut().zip(&mut lane_counts) {
                counts.0[lane] = MAX_DRAW_COUNT.min(std::mem::take(count));
            }
        }
        Self { counts }
    }
}

/// Adds one draw per bucket to `counts`, which is small enough to stay in the CPU's first-level cache.
#[inline(never)]
fn draw_resample(seed: u64, counts: &mut [u8]) {
    let (mut rng, bucket_count) = (Xoshiro256PlusPlus::seed_from_u64(seed), counts.len() as u32);
    for _ in 0..bucket_count {
        let count = &mut counts[rng.random_range(0..bucket_count) as usize];
        *count = count.saturating_add(1);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn resample_has_unit_count_draws_and_depends_only_on_index() {
        let (few, many) = (Resamples::new(37, 100, 5), Resamples::new(37, 300, 5));
        assert_eq!(few.compute_totals([&[1.0; 37]]), [[37.0; 100]]);
        let values: Vec<f64> = (0..37).map(f64::from).collect();
        assert_eq!(few.compute_totals([&values])[0], many.compute_totals([&values])[0][..100]);
    }

    /// The maximum error of `compute_totals`, and the standard deviation of the exact totals.
    fn measure_error_and_sd(values: &[f64]) -> (f64, f64) {
        let resamples = Resamples::new(values.len(), 100, 3);
        let iter_terms =
            |resample| (0..).zip(values).map(move |(unit, value)| (resample, unit, value));
        let compute_expected = |resample| -> f64 {
            iter_terms(resample)
                .map(|(index, unit, value)| value * resamples.get_draw_count(index, unit))
                .sum()
        };
        let (sample_total, [totals]) =
            (values.iter().sum::<f64>(), resamples.compute_totals([values]));
        let error = (0..100)
            .map(|index| (totals[index] - compute_expected(index)).abs())
            .fold(0.0, f64::max);
        (
            error,
            (0..100)
                .map(|index| {
                    (compute_expected(index) - sample_total)
                        * (compute_expected(index) - sample_total)
                        / 100.0
                })
                .sum::<f64>()
                .sqrt(),
        )
    }

    #[test]
    fn outlier_preserves_precision_of_other_values() {
        let values: Vec<f64> = (0..2048).map(|index| if index == 7 { 1e6 } else { 1.0 }).collect();
        assert!(measure_error_and_sd(&values).0 < 2.0);
    }

    #[test]
    fn non_finite_value_makes_every_total_nan() {
        for value in [f64::NAN, f64::INFINITY] {
            let [totals] = Resamples::new(3, 100, 1).compute_totals([&[1.0, value, 2.0]]);
            assert!(totals.iter().all(|total| total.is_nan()));
        }
    }

    proptest! {
        #[test]
        fn totals_of_few_values_match_reference_sum(values in prop::collection::vec(-1.0..1.0f64, 1..90), power in -60..60i32) {
            let scale = libm::exp10(power.into());
            let values: Vec<f64> = values.iter().map(|value| value * scale).collect();
            prop_assert!(measure_error_and_sd(&values).0 < 1e-7 * scale);
        }

        #[test]
        fn totals_of_many_values_have_small_error_relative_to_sd(values in prop::collection::vec(-1.0..1.0f64, 512..2048), skew in 1..6i32) {
            let values: Vec<f64> = values.iter().map(|&value| libm::pow(value, skew.into())).collect();
            let (error, standard_deviation) = measure_error_and_sd(&values);
            prop_assert!(error < 1e-3 * standard_deviation);
        }
    }
}
