//! The loops that visit every cell of a file. A separate crate, so that the wasm build can optimize it for speed.

mod batch;
mod plain_numbers;
mod split;
mod structural_scanner;
mod unquoted_chunk;

pub use batch::{Batch, CellSpan, Quoting, Record, RegularShape};
pub use plain_numbers::{PlainNumbers, parse_plain_number};
pub use split::Splitter;
