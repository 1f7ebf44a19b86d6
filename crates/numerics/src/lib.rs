//! Columns, sorting and statistics. A separate crate, so that the wasm build can optimize it for speed.

pub mod batches;
pub mod column;
pub mod options;
pub mod overlaps;
mod radix_sort;
pub mod ranking;
pub mod shared_sort;
pub mod sort_keys;
pub mod stats;
