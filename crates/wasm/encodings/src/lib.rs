//! The worker's API for decoding text.

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
#[derive(Default)]
pub struct LegacyDecoder(forecheck_encodings::LegacyDecoder);

#[wasm_bindgen]
impl LegacyDecoder {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    #[wasm_bindgen(js_name = feedDetector)]
    pub fn feed_detector(&mut self, bytes: &[u8]) {
        self.0.feed_detector(bytes);
    }

    #[wasm_bindgen(js_name = decodeCells)]
    pub fn decode_cells(&self, cells: &[u8], ends: &mut [u32]) -> Vec<u8> {
        self.0.decode_cells(cells, ends)
    }
}

#[wasm_bindgen]
#[derive(Default)]
pub struct BomDecoder(forecheck_encodings::BomDecoder);

#[wasm_bindgen]
impl BomDecoder {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    #[wasm_bindgen(js_name = pushBytes)]
    pub fn push_bytes(&mut self, bytes: &[u8]) -> Vec<u8> {
        self.0.push_bytes(bytes)
    }

    #[wasm_bindgen(js_name = finishInput)]
    pub fn finish_input(self) -> Vec<u8> {
        self.0.finish_input()
    }
}
