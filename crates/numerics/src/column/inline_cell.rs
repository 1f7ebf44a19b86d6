//! Short cells as integers, which compare and hash without a loop.

use std::ops::Range;

/// A cell of up to `8 * N - 1` bytes, padded with zeros. The last byte is its length.
#[derive(Clone, Copy)]
pub struct InlineCell<const N: usize>([u64; N]);

impl<const N: usize> PartialEq for InlineCell<N> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).fold(0, |bits, (a, b)| bits | a ^ b) == 0
    }
}

impl<const N: usize> InlineCell<N> {
    /// Equals no cell.
    pub const NONE: Self = Self([u64::MAX; N]);

    /// Returns `None` if the cell at `range` is too long.
    #[inline(always)]
    pub fn new(text: &[u8], range: &Range<usize>) -> Option<Self> {
        /// A window into it masks the bytes past a cell's length.
        static MASKS: [[u8; 64]; 2] = [[0xff; 64], [0; 64]];
        let length = range.end - range.start;
        if length >= 8 * N {
            return None;
        }
        let read_words = |bytes: &[u8]| -> [u64; N] {
            std::array::from_fn(|index| u64::from_le_bytes(bytes.as_chunks().0[index]))
        };
        let words = match text.get(range.start..range.start + 8 * N) {
            Some(bytes) => read_words(bytes),
            None => read_words(&pad_cell(&text[range.clone()])),
        };
        let masks = read_words(&MASKS.as_flattened()[64 - length..][..8 * N]);
        let mut words: [u64; N] = std::array::from_fn(|index| words[index] & masks[index]);
        words[N - 1] |= (length as u64) << 56;
        Some(Self(words))
    }

    #[inline(always)]
    pub fn compute_hash(self) -> u64 {
        self.0.iter().fold(0, |hash, word| {
            let product = (hash ^ word ^ word >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            product ^ product >> 32
        })
    }
}

#[cold]
fn pad_cell(cell: &[u8]) -> [u8; 64] {
    let mut padded = [0; 64];
    padded[..cell.len()].copy_from_slice(cell);
    padded
}
