//! Isotonic fits that leave out one part of the rows at a time.
//!
//! Adjacent violators may be pooled in any order. The parts are therefore bisected recursively, pooling
//! at each level the rows that all fits in that subtree include. This costs O(rows × log² parts) and
//! needs no subtraction.

use std::ops::Range;

use super::isotonic::{IsotonicFit, Pool};
use crate::batches::for_each_batch;

/// A pool of rows and the index of their part. `POOLED_PART_ID` is never a valid part index.
pub type Block = (Pool, u32);
const POOLED_PART_ID: u32 = u32::MAX;

/// Calls `on_fit` once for each of `parts`, in order. `blocks` must ascend by forecast.
#[inline(never)]
pub fn fit_without_each_part(
    blocks: &[Block],
    parts: Range<u32>,
    on_fit: &mut dyn FnMut(&IsotonicFit),
) {
    if parts.len() <= 1 {
        let training_blocks = blocks.iter().filter(|(_, part)| *part != parts.start);
        return on_fit(&IsotonicFit::fit_pools(training_blocks.map(|&(pool, _)| pool)));
    }
    let middle = parts.start.midpoint(parts.end);
    for half in [parts.start..middle, middle..parts.end] {
        fit_without_each_part(&pool_inactive_parts(blocks, &half), half, on_fit);
    }
}

/// Pools the violators outside `active_parts`, but never across a forecast value in `active_parts`.
fn pool_inactive_parts(blocks: &[Block], active_parts: &Range<u32>) -> Vec<Block> {
    let (mut output_blocks, mut pending) =
        (Vec::with_capacity(blocks.len()), IsotonicFit(Vec::new()));
    let is_active = |block: &&Block| active_parts.contains(&block.1);
    let mut levels = blocks.chunk_by(|a, b| a.0.max_forecast == b.0.min_forecast);
    for_each_batch(blocks.len(), &mut |batch| {
        for tied in levels.by_ref().take(batch.len()) {
            let inactive = tied.iter().filter(|block| !is_active(block)).map(|block| block.0);
            match inactive.reduce(Pool::merge_with) {
                Some(pool) if !tied.iter().any(|block| is_active(&block)) => {
                    pending.push_pool(pool)
                }
                inactive => {
                    output_blocks.extend(pending.0.iter().map(|&pool| (pool, POOLED_PART_ID)));
                    output_blocks.extend(inactive.map(|pool| (pool, POOLED_PART_ID)));
                    output_blocks.extend(tied.iter().filter(is_active));
                    pending.0.clear();
                }
            }
        }
    });
    output_blocks.extend(pending.0.into_iter().map(|pool| (pool, POOLED_PART_ID)));
    output_blocks
}
