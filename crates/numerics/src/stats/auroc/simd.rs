//! AUROC for many resamples in one scan of the sorted rows, one resample per SIMD lane.
//!
//! Narrow lanes are faster, so each sum uses the narrowest integer type that cannot overflow.
//! Pair counts are doubled, so that a tie (half a pair) is an integer.

use std::{array::from_fn, ops::Range};

use bytemuck::cast;
use wide::{f32x4, f64x2, u8x16, u16x8, u64x2};

use super::plan::{MAX_BLOCK_SIZE, PositiveRank, ScanPlan, ScanStep, iter_levels};
use crate::stats::{
    Resamples, Series,
    resamples::{LANE_COUNT, MAX_DRAW_COUNT, ResampleBatch},
};

const ROWS_PER_BYTE: usize = (u8::MAX / MAX_DRAW_COUNT) as usize;
const ROWS_PER_WORD: usize = (u16::MAX / MAX_DRAW_COUNT as u16) as usize;
// The doubled pair count of one positive with all negatives of its block fits in a `u16`.
const _: () = assert!(2 * MAX_BLOCK_SIZE * (MAX_DRAW_COUNT as usize).pow(2) <= u16::MAX as usize);

const VECTOR_COUNT: usize = LANE_COUNT / 8;
type U16Lanes = [u16x8; VECTOR_COUNT];
/// Eight lanes of `f64`, wide enough for a pair count.
type F64Lanes = [f64x2; 4];
/// In two halves, each of which fits in the registers.
type F32Lanes = [[f32x4; VECTOR_COUNT]; 2];

#[inline(never)]
pub fn compute_resampled_aurocs(series: &Series, resamples: &Resamples) -> Vec<f64> {
    if let Some(weight) = &series.weight {
        return resamples
            .map_batches(|batch| compute_weighted_aurocs(series, weight, resamples, batch));
    }
    let plan = ScanPlan::new(series, resamples);
    let mut cumulative_negatives = vec![U16Lanes::default(); MAX_BLOCK_SIZE + 1];
    resamples.map_batches(|batch| {
        let mut accumulator = AurocAccumulator::default();
        for step in &plan.steps {
            match step {
                ScanStep::SingleLevel(level) => accumulate_level(
                    &mut accumulator,
                    plan.get_negative_buckets(level),
                    plan.get_positive_buckets(level),
                    batch,
                ),
                ScanStep::Block { rows, first_rank_index } => {
                    let (negatives, positives) =
                        (plan.get_negative_buckets(rows), plan.get_positive_buckets(rows));
                    accumulate_block(
                        &mut accumulator,
                        negatives,
                        positives,
                        &plan.ranks[*first_rank_index..],
                        batch,
                        &mut cumulative_negatives,
                    );
                }
            }
        }
        restore_lane_order(accumulator.compute_aurocs())
    })
}

/// Per-resample totals of the rows scanned so far.
#[derive(Default)]
struct AurocAccumulator {
    negatives: [F64Lanes; VECTOR_COUNT],
    positives: [F64Lanes; VECTOR_COUNT],
    twice_pairs: [F64Lanes; VECTOR_COUNT],
}

impl AurocAccumulator {
    /// Adds rows to the eight lanes at `index`. `twice_inner_pairs` is the doubled concordant pair count
    /// among those rows, or `None` if they all tie.
    #[inline(always)]
    fn add_rows(
        &mut self,
        index: usize,
        negatives: F64Lanes,
        positives: F64Lanes,
        twice_inner_pairs: Option<F64Lanes>,
    ) {
        for pair_index in 0..4 {
            let inner_pairs = twice_inner_pairs
                .map_or(negatives[pair_index] * positives[pair_index], |pairs| pairs[pair_index]);
            let previous_negatives = self.negatives[index][pair_index];
            self.twice_pairs[index][pair_index] +=
                positives[pair_index] * (previous_negatives + previous_negatives) + inner_pairs;
            self.negatives[index][pair_index] = previous_negatives + negatives[pair_index];
            self.positives[index][pair_index] += positives[pair_index];
        }
    }

    fn compute_aurocs(&self) -> [f64; LANE_COUNT] {
        let [negatives, positives, twice_pairs]: [[f64; LANE_COUNT]; 3] =
            cast([self.negatives, self.positives, self.twice_pairs]);
        from_fn(|lane| {
            (twice_pairs[lane] / (2.0 * negatives[lane] * positives[lane])).clamp(0.0, 1.0)
        })
    }
}

/// Rows that all share one forecast, so only their totals matter.
fn accumulate_level(
    accumulator: &mut AurocAccumulator,
    negatives: &[u16],
    positives: &[u16],
    batch: &ResampleBatch,
) {
    if negatives.len().max(positives.len()) <= ROWS_PER_WORD {
        let (negatives, positives) =
            (sum_draw_counts(negatives, batch), sum_draw_counts(positives, batch));
        return (0..VECTOR_COUNT).for_each(|index| {
            accumulator.add_rows(
                index,
                to_f64_lanes(negatives[index]),
                to_f64_lanes(positives[index]),
                None,
            )
        });
    }
    let sum_level_counts = |rows: &[u16]| {
        sum_wide(rows.chunks(ROWS_PER_WORD).map(|rows| sum_draw_counts(rows, batch)))
    };
    let (negatives, positives) = (sum_level_counts(negatives), sum_level_counts(positives));
    (0..VECTOR_COUNT)
        .for_each(|index| accumulator.add_rows(index, negatives[index], positives[index], None));
}

/// Computes prefix sums of the negatives, so that each positive can look up how many it outranks.
fn accumulate_block(
    accumulator: &mut AurocAccumulator,
    negatives: &[u16],
    positives: &[u16],
    ranks: &[PositiveRank],
    batch: &ResampleBatch,
    cumulative_negatives: &mut [U16Lanes],
) {
    compute_prefix_sums(negatives, batch, cumulative_negatives);
    let (total_negatives, total_positives) =
        (cumulative_negatives[negatives.len()], sum_draw_counts(positives, batch));

    // A lane saturates only if a block lies in very few units, one of them drawn many times.
    let narrow_sums = count_twice_pairs(positives, ranks, batch, cumulative_negatives);
    let is_saturated =
        narrow_sums.into_iter().fold(u16x8::default(), u16x8::max).reduce_max() == u16::MAX;
    let count_for_positive = |index: usize| {
        count_twice_pairs(&positives[index..=index], &ranks[index..], batch, cumulative_negatives)
    };
    let wide_sums = is_saturated.then(|| sum_wide((0..positives.len()).map(count_for_positive)));
    for index in 0..VECTOR_COUNT {
        let twice_pairs = wide_sums
            .as_ref()
            .map_or_else(|| to_f64_lanes(narrow_sums[index]), |wide_sums| wide_sums[index]);
        accumulator.add_rows(
            index,
            to_f64_lanes(total_negatives[index]),
            to_f64_lanes(total_positives[index]),
            Some(twice_pairs),
        );
    }
}

// The hot loops are kept out of line, where V8 holds their sums in registers.

#[inline(never)]
fn sum_draw_counts(rows: &[u16], batch: &ResampleBatch) -> U16Lanes {
    let counts = batch.counts.as_slice();
    let sum_bytes = |rows: &[u16]| {
        let sum = rows.iter().fold([u8x16::default(); LANE_COUNT / 16], |sum, &bucket| {
            let counts: [u8x16; LANE_COUNT / 16] = cast(counts[usize::from(bucket)].0);
            from_fn(|index| sum[index] + counts[index])
        });
        to_u16_lanes(&cast(sum))
    };
    let (chunks, rest) = rows.as_chunks::<ROWS_PER_BYTE>();
    chunks.iter().fold(sum_bytes(rest), |sum, rows| add_lanes(sum, sum_bytes(rows)))
}

#[inline(never)]
fn compute_prefix_sums(
    negatives: &[u16],
    batch: &ResampleBatch,
    cumulative_negatives: &mut [U16Lanes],
) {
    let mut total = U16Lanes::default();
    for (prefix_sum, &bucket) in cumulative_negatives[1..].iter_mut().zip(negatives) {
        total = add_lanes(total, to_u16_lanes(&batch.counts[usize::from(bucket)].0));
        *prefix_sum = total;
    }
}

#[inline(never)]
fn count_twice_pairs(
    positives: &[u16],
    ranks: &[PositiveRank],
    batch: &ResampleBatch,
    cumulative_negatives: &[U16Lanes],
) -> U16Lanes {
    positives.iter().zip(ranks).fold(U16Lanes::default(), |sum, (&bucket, rank)| {
        let twice_outranked = add_lanes(
            cumulative_negatives[usize::from(rank.lower_count)],
            cumulative_negatives[usize::from(rank.lower_or_equal_count)],
        );
        let draw_counts = to_u16_lanes(&batch.counts[usize::from(bucket)].0);
        from_fn(|index| sum[index].saturating_add(draw_counts[index] * twice_outranked[index]))
    })
}

fn compute_weighted_aurocs(
    series: &Series,
    weight: &[f64],
    resamples: &Resamples,
    batch: &ResampleBatch,
) -> [f64; LANE_COUNT] {
    let counts: Vec<F32Lanes> =
        batch.counts.iter().map(|counts| cast(counts.0.map(f32::from))).collect();
    let sum_drawn_weights = |rows: Range<usize>| -> [F64Lanes; VECTOR_COUNT] {
        let mut totals = [0.0; LANE_COUNT];
        // Sum in chunks: `f32` would accumulate rounding error over a long level.
        for (units, weights) in
            series.unit[rows.clone()].chunks(1024).zip(weight[rows].chunks(1024))
        {
            let partial_sum =
                [0, 1].map(|half| compute_weighted_sum(&counts, half, resamples, units, weights));
            let partial_sum: [f32; LANE_COUNT] = cast(partial_sum);
            totals
                .iter_mut()
                .zip(partial_sum)
                .for_each(|(total, partial_sum)| *total += f64::from(partial_sum));
        }
        cast(totals)
    };
    let mut accumulator = AurocAccumulator::default();
    for level in iter_levels(series) {
        let (negatives, positives) =
            (sum_drawn_weights(level.negatives), sum_drawn_weights(level.positives));
        (0..VECTOR_COUNT).for_each(|index| {
            accumulator.add_rows(index, negatives[index], positives[index], None)
        });
    }
    accumulator.compute_aurocs()
}

#[inline(never)]
fn compute_weighted_sum(
    counts: &[F32Lanes],
    half: usize,
    resamples: &Resamples,
    units: &[u32],
    weights: &[f64],
) -> [f32x4; VECTOR_COUNT] {
    units.iter().zip(weights).fold(Default::default(), |sum, (&unit, &weight)| {
        let counts = &counts[resamples.get_bucket_index(unit)][half];
        from_fn(|index| sum[index] + counts[index] * weight as f32)
    })
}

#[cold]
fn sum_wide(parts: impl Iterator<Item = U16Lanes>) -> [F64Lanes; VECTOR_COUNT] {
    parts.fold(Default::default(), |sum, words| {
        from_fn(|index| {
            from_fn(|pair_index| sum[index][pair_index] + to_f64_lanes(words[index])[pair_index])
        })
    })
}

#[inline(always)]
fn add_lanes(a: U16Lanes, b: U16Lanes) -> U16Lanes {
    from_fn(|index| a[index] + b[index])
}

#[inline(always)]
fn to_u16_lanes(bytes: &[u8; LANE_COUNT]) -> U16Lanes {
    let bytes: [u8x16; LANE_COUNT / 16] = cast(*bytes);
    cast(bytes.map(|bytes| [u16x8::from_u8x16_low(bytes), u16x8::from_u8x16_high(bytes)]))
}

/// Masks and shifts are fast on every platform, but permute the lanes. See `restore_lane_order`.
#[inline(always)]
fn to_f64_lanes(words: u16x8) -> F64Lanes {
    // At 2⁵², one unit in the last place of an `f64` equals 1.
    let offset = f64x2::splat((1u64 << 52) as f64);
    let extract_word =
        |index: usize| (cast::<u16x8, u64x2>(words) >> (16 * index as u32)) & u64x2::splat(0xffff);
    from_fn(|index| (cast::<u64x2, f64x2>(extract_word(index)) | offset) - offset)
}

fn restore_lane_order(widened: [f64; LANE_COUNT]) -> [f64; LANE_COUNT] {
    from_fn(|lane| widened[lane / 8 * 8 + 2 * (lane % 4) + lane % 8 / 4])
}
