//! Converts text in any encoding to UTF-8.
//!
//! The encoding tables are large and plain UTF-8 needs none of them, so browsers load this as a separate wasm module.

mod bom_decoder;

use std::io::Read;

pub use bom_decoder::BomDecoder;
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;

/// Decodes `bytes` to UTF-8 and strips the byte-order mark (BOM) if there is one. Other input passes unchanged.
pub fn decode_bom(bytes: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes)
}

/// Detects the encoding of a file without a BOM from its bytes, and decodes its cells.
pub struct LegacyDecoder(EncodingDetector);

impl Default for LegacyDecoder {
    fn default() -> Self {
        Self(EncodingDetector::new(Iso2022JpDetection::Deny))
    }
}

impl LegacyDecoder {
    pub fn feed_detector(&mut self, bytes: &[u8]) {
        self.0.feed(bytes, false);
    }

    /// Decodes the concatenated `cells` to UTF-8 and updates `ends` to the cells' end offsets in the result.
    pub fn decode_cells(&self, cells: &[u8], ends: &mut [u32]) -> Vec<u8> {
        decode_cells(self.0.guess(None, Utf8Detection::Allow), cells, ends)
    }
}

fn decode_cells(encoding: &'static Encoding, cells: &[u8], ends: &mut [u32]) -> Vec<u8> {
    let (mut text, mut start) = (String::with_capacity(cells.len()), 0);
    for end in ends {
        text += &encoding.decode_without_bom_handling(&cells[start..*end as usize]).0;
        (start, *end) = (*end as usize, text.len() as u32);
    }
    text.into_bytes()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn incomplete_character_does_not_affect_next_cell() {
        let mut ends = [2, 3, 4];
        assert_eq!(
            decode_cells(encoding_rs::SHIFT_JIS, b"\x93\xfa\x93A", &mut ends),
            "日\u{fffd}A".as_bytes()
        );
        assert_eq!(ends, [3, 6, 7]);
    }
}
