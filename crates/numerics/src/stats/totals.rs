//! Σ count × value for every resample, which is most of the work of a breakdown.
//!
//! Values are quantized to 16-bit integers, which SIMD multiplies eight at a time. If a column is
//! spread evenly over many buckets, the rounding error is negligible against the resampling variance.
//! Otherwise a resample can omit every large value, so further limbs hold the rounding remainder.

use std::array::from_ref;

use bytemuck::cast;
use wide::{i16x8, i32x4, u8x16, u16x8};

use super::{
    resamples::{CacheAligned, LANE_COUNT, MAX_DRAW_COUNT, ResampleBatch},
    support::compute_effective_sample_size,
};

/// A resample draws at most 8,192 buckets, so a sum of limbs this large fits in 32 bits.
const MAX_LIMB_VALUE: f64 = i16::MAX as f64;
/// One limb suffices from this bucket count and this Kish effective size.
const SINGLE_LIMB_MIN_BUCKET_COUNT: usize = 512;
const SINGLE_LIMB_MIN_EFFECTIVE_SIZE: f64 = 50.0;
const MAX_LIMB_COUNT: usize = 3;

/// Resamples that are summed together. Their sums of two limbs fill the registers.
const TILE_SIZE: usize = 16;

/// The draw counts of two adjacent buckets in each of `TILE_SIZE` resamples, four bits per count, so
/// that all counts fit in the CPU cache.
type PackedPairCounts = u16x8;
const _: () = assert!(MAX_DRAW_COUNT < 16);

#[derive(Debug)]
pub struct PackedCounts {
    tiles: Vec<Vec<PackedPairCounts>>,
}

/// The part of a column not yet extracted into limbs, in multiples of `scale` ÷ `MAX_LIMB_VALUE`.
struct Remainder {
    scale: f64,
    values: Vec<f64>,
}

/// Integer multiples of `scale` ÷ `MAX_LIMB_VALUE`. Each word holds those of a pair of buckets.
struct Limb {
    column: usize,
    scale: f64,
    words: Vec<i32>,
}

impl PackedCounts {
    #[inline(never)]
    pub fn new(batches: &[ResampleBatch]) -> Self {
        let pack_tile = |batch: &ResampleBatch, index: usize| {
            let load_bytes = |counts: &CacheAligned<[u8; LANE_COUNT]>| {
                u8x16::from_array(counts.0.as_chunks().0[index])
            };
            let pairs = batch.counts.chunks(2).map(|pair| {
                let (first, second) =
                    (load_bytes(&pair[0]), pair.get(1).map_or(u8x16::ZERO, load_bytes));
                let halves =
                    [u8x16::interleave_low(first, second), u8x16::interleave_high(first, second)];
                let [[a, b], [c, d]] =
                    halves.map(|half| [u16x8::from_u8x16_low(half), u16x8::from_u8x16_high(half)]);
                a | b << 4 | c << 8 | d << 12
            });
            pairs.collect()
        };
        let pack_batch =
            |batch| (0..LANE_COUNT / TILE_SIZE).map(move |index| pack_tile(batch, index));
        Self { tiles: batches.iter().flat_map(pack_batch).collect() }
    }

    pub fn compute_totals(&self, columns: &[&[f64]], resample_count: usize) -> Vec<Vec<f64>> {
        let mut remainders: Vec<Remainder> =
            columns.iter().map(|values| Remainder::new(values)).collect();
        let mut limbs = Vec::new();
        let is_single_limb = remainders.iter().all(Remainder::can_use_single_limb);
        for _ in 0..if is_single_limb { 1 } else { MAX_LIMB_COUNT } {
            limbs.extend(
                remainders
                    .iter_mut()
                    .enumerate()
                    .map(|(column, remainder)| remainder.extract_limb(column)),
            );
        }
        let is_used = |&pair: &usize| limbs.iter().any(|limb| limb.words[pair] != 0);
        let used_pairs: Vec<usize> = (0..limbs[0].words.len()).filter(is_used).collect();
        for limb in &mut limbs {
            limb.words = used_pairs.iter().map(|&pair| limb.words[pair]).collect();
        }

        // A resample draws each bucket once on average, so adding the remainder removes the rounding bias.
        let initial_totals = remainders.iter().map(|remainder| {
            vec![if is_single_limb { remainder.compute_sum() } else { 0.0 }; resample_count]
        });
        let mut totals: Vec<Vec<f64>> = initial_totals.collect();
        for (counts, first) in self.tiles.iter().zip((0..resample_count).step_by(TILE_SIZE)) {
            let mut add_limb_sums = |limb: &Limb, sums: [i32; TILE_SIZE]| {
                for (total, sum) in totals[limb.column][first..].iter_mut().zip(sums) {
                    *total += f64::from(sum) / MAX_LIMB_VALUE * limb.scale;
                }
            };
            let (limb_pairs, unpaired_limbs) = limbs.as_chunks::<2>();
            for limb_pair in limb_pairs {
                limb_pair
                    .iter()
                    .zip(compute_tile_sums(counts, &used_pairs, limb_pair))
                    .for_each(|(limb, sums)| add_limb_sums(limb, sums));
            }
            unpaired_limbs.iter().for_each(|limb| {
                add_limb_sums(limb, compute_tile_sums(counts, &used_pairs, from_ref(limb))[0])
            });
        }
        totals
    }
}

impl Remainder {
    fn new(column: &[f64]) -> Self {
        // Unlike `f64::max`, this propagates NaN to every total.
        let select_max = |max: f64, value: &f64| {
            if value.abs() > max || value.is_nan() { value.abs() } else { max }
        };
        let scale = column.iter().fold(1e-250, select_max);
        let mut values: Vec<f64> =
            column.iter().map(|value| value * (MAX_LIMB_VALUE / scale)).collect();
        values.resize(column.len().next_multiple_of(2), 0.0);
        Self { scale, values }
    }

    fn can_use_single_limb(&self) -> bool {
        self.values.len() >= SINGLE_LIMB_MIN_BUCKET_COUNT
            && compute_effective_sample_size(self.values.iter().map(|value| value.abs()))
                >= SINGLE_LIMB_MIN_EFFECTIVE_SIZE
    }

    #[inline(never)]
    fn extract_limb(&mut self, column: usize) -> Limb {
        let quantize_value = |value: &mut f64| {
            let rounded = value.round_ties_even();
            *value = (*value - rounded) * MAX_LIMB_VALUE;
            rounded as i16
        };
        let pairs = self.values.as_chunks_mut().0.iter_mut();
        let words =
            pairs.map(|pair: &mut [f64; 2]| cast(pair.each_mut().map(quantize_value))).collect();
        let limb = Limb { column, scale: self.scale, words };
        self.scale /= MAX_LIMB_VALUE;
        limb
    }

    fn compute_sum(&self) -> f64 {
        self.values.iter().sum::<f64>() / MAX_LIMB_VALUE * self.scale
    }
}

/// `limbs` hold only the words of `used_pairs`.
#[inline(never)]
fn compute_tile_sums<const K: usize>(
    counts: &[PackedPairCounts],
    used_pairs: &[usize],
    limbs: &[Limb; K],
) -> [[i32; TILE_SIZE]; K] {
    let words = limbs.each_ref().map(|limb| &limb.words[..used_pairs.len()]);
    let mut sums = [[i32x4::ZERO; TILE_SIZE / 4]; K];
    for (index, &pair) in used_pairs.iter().enumerate() {
        let (packed, nibble_mask) = (counts[pair], u16x8::splat(15));
        let counts: [i16x8; 4] = cast([
            packed & nibble_mask,
            packed >> 4 & nibble_mask,
            packed >> 8 & nibble_mask,
            packed >> 12,
        ]);
        for (sums, words) in sums.iter_mut().zip(words) {
            let values: i16x8 = cast(i32x4::splat(words[index]));
            sums.iter_mut().zip(counts).for_each(|(sum, counts)| *sum += counts.dot(values));
        }
    }
    sums.map(cast)
}
