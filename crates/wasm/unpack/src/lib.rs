//! JavaScript bindings for the page's worker.

use std::io::{self, Read};

use forecheck_schema::Result;
use forecheck_unpack::{Part, convert_io_error, unpack};
use wasm_bindgen::prelude::*;

const CHUNK_BYTES: u64 = 1 << 18;

#[wasm_bindgen]
pub struct Unpacker {
    parts: Vec<Part>,
    reader: Box<dyn Read>,
}

#[wasm_bindgen]
impl Unpacker {
    #[wasm_bindgen(constructor)]
    pub fn new(name: &str, bytes: Vec<u8>) -> Result<Self> {
        Ok(Self { parts: unpack(name, bytes)?, reader: Box::new(io::empty()) })
    }

    /// The names of the sheets or members.
    #[wasm_bindgen(js_name = listPartNames)]
    pub fn list_part_names(&self) -> Vec<String> {
        self.parts.iter().map(|part| part.name.clone()).collect()
    }

    /// Whether the part at `index` is a hidden sheet.
    #[wasm_bindgen(js_name = isPartHidden)]
    pub fn is_part_hidden(&self, index: usize) -> bool {
        self.parts.get(index).is_some_and(|part| part.is_hidden)
    }

    /// Opens the part at `index` for `read_chunk`. Returns its declared size in bytes, if any.
    #[wasm_bindgen(js_name = openPart)]
    pub fn open_part(&mut self, index: usize) -> Option<f64> {
        self.reader = self.parts[index].open();
        self.parts[index].get_size().map(|size| size as f64)
    }

    /// Returns up to `CHUNK_BYTES` of the open part's text, or an empty vector at its end.
    #[wasm_bindgen(js_name = readChunk)]
    pub fn read_chunk(&mut self) -> Result<Vec<u8>> {
        let mut chunk = Vec::with_capacity(CHUNK_BYTES as usize);
        self.reader.by_ref().take(CHUNK_BYTES).read_to_end(&mut chunk).map_err(convert_io_error)?;
        Ok(chunk)
    }
}
