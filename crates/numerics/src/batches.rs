//! Runs a long loop as many short calls. A browser optimizes a wasm function only between its calls.

use std::{hint::black_box, ops::Range};

pub(crate) const BATCH_SIZE: usize = 4096;

/// Calls `process` on consecutive ranges that cover `0..item_count`.
pub fn for_each_batch(item_count: usize, process: &mut dyn FnMut(Range<usize>)) {
    // Opaque, so that `process` is not inlined back into one long call.
    let process = black_box(process);
    for start in (0..item_count).step_by(BATCH_SIZE) {
        process(start..item_count.min(start + BATCH_SIZE));
    }
}

/// Collects `compute(index)` for each index below `item_count`, in batches.
#[inline]
pub fn collect_in_batches<T>(item_count: usize, mut compute: impl FnMut(usize) -> T) -> Vec<T> {
    let mut items = Vec::with_capacity(item_count);
    for_each_batch(item_count, &mut |indices| items.extend(indices.map(&mut compute)));
    items
}
