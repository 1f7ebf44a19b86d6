//! SIMD scan for structural bytes, 64 bytes at a time.

use wide::u8x16;

pub const BLOCK_BYTES: usize = 64;

/// Yields the positions of delimiters, quotes and line terminators, ascending.
/// The length of `text` must be a multiple of `BLOCK_BYTES`.
pub struct StructuralScanner<'a> {
    text: &'a [u8],
    delimiter: u8,
    block_start: usize,
    bits: u64,
}

impl<'a> StructuralScanner<'a> {
    pub fn new(text: &'a [u8], delimiter: u8) -> Self {
        let mut scanner = Self { text, delimiter, block_start: 0, bits: 0 };
        scanner.skip_to(0);
        scanner
    }

    /// Resumes scanning at `position`.
    #[inline(always)]
    pub fn skip_to(&mut self, position: usize) {
        self.block_start = position - position % BLOCK_BYTES;
        self.bits = self.compute_block_mask().unwrap_or(0) & u64::MAX << (position % BLOCK_BYTES);
    }

    #[inline(always)]
    fn compute_block_mask(&self) -> Option<u64> {
        let block: &[u8; BLOCK_BYTES] = self.text.get(self.block_start..)?.first_chunk()?;
        Some(match_bytes(block, [self.delimiter, b'"', b'\n', b'\r']))
    }
}

/// Returns one bit per byte of `block`, set where it is one of `bytes`.
#[inline(always)]
pub fn match_bytes<const N: usize>(block: &[u8; BLOCK_BYTES], bytes: [u8; N]) -> u64 {
    block.as_chunks::<16>().0.iter().rfold(0, |bits, &lanes| {
        let matches = bytes.iter().fold(u8x16::ZERO, |matches, &byte| {
            matches | u8x16::from_array(lanes).simd_eq(u8x16::splat(byte))
        });
        bits << 16 | u64::from(matches.to_bitmask())
    })
}

impl Iterator for StructuralScanner<'_> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        while self.bits == 0 {
            self.block_start += BLOCK_BYTES;
            self.bits = self.compute_block_mask()?;
        }
        let position = self.block_start + self.bits.trailing_zeros() as usize;
        self.bits &= self.bits - 1;
        Some(position)
    }
}
