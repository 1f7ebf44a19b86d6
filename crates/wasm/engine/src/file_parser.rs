//! The worker's API for parsing one file in chunks.

use forecheck_numerics::column::dictionary::DictionaryEntries;
use forecheck_schema::{Error, ErrorKind, LimitedResource, Result};
use forecheck_table::{Container, FileReader, LegacyDecoder};
use serde::Deserialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::boundary::from_js;

#[wasm_bindgen]
extern "C" {
    /// A `LegacyDecoder` of the encodings module.
    #[wasm_bindgen(typescript_type = "object")]
    pub type ExternalDecoder;

    #[wasm_bindgen(method, js_name = feedDetector)]
    fn call_feed_detector(this: &ExternalDecoder, bytes: &[u8]);

    #[wasm_bindgen(method, js_name = decodeCells)]
    fn call_decode_cells(this: &ExternalDecoder, cells: &[u8], ends: &mut [u32]) -> Vec<u8>;
}

impl LegacyDecoder for ExternalDecoder {
    fn feed_detector(&mut self, bytes: &[u8]) {
        self.call_feed_detector(bytes);
    }

    fn decode_cells(&self, cells: &[u8], ends: &mut [u32]) -> Vec<u8> {
        self.call_decode_cells(cells, ends)
    }
}

/// Returns the module that decodes a file that starts with `head`, or nothing for text.
#[wasm_bindgen(js_name = detectContainer, unchecked_return_type = "\"unpack\" | \"parquet\" | undefined")]
pub fn detect_container(head: &[u8]) -> Option<String> {
    let magic_bytes = &head[..head.len().min(forecheck_table::MAGIC_BYTES)];
    let module_name = match forecheck_table::detect_container(magic_bytes)? {
        Container::Archive => "unpack",
        Container::Parquet => "parquet",
    };
    Some(module_name.to_owned())
}

/// Streaming parser for one file of delimited text or JSON, which is then passed to `Dataset.addFile`.
#[wasm_bindgen]
pub struct FileParser(FileReader);

#[wasm_bindgen]
impl FileParser {
    #[wasm_bindgen(constructor)]
    pub fn new(size: Option<f64>) -> Self {
        Self(FileReader::new(size.map(|size| size as u64)))
    }

    /// Returns whether the parser accepts more bytes.
    #[wasm_bindgen(js_name = pushBytes)]
    pub fn push_bytes(&mut self, bytes: &[u8]) -> bool {
        self.0.push(bytes)
    }

    /// Adds a dictionary-encoded column in place of any text. Returns whether the parser accepts more.
    #[wasm_bindgen(js_name = addColumn)]
    pub fn add_column(
        &mut self,
        name: &str,
        bytes: Vec<u8>,
        bounds: Vec<u32>,
        codes: Vec<u32>,
    ) -> bool {
        let entries =
            DictionaryEntries::from_parts(bytes, bounds).expect("`bounds` must partition `bytes`");
        self.0.add_column(name, entries, codes)
    }

    /// Whether the text so far is not UTF-8, and `setDecoder` has not been called.
    #[wasm_bindgen(js_name = needsDecoder)]
    pub fn needs_decoder(&self) -> bool {
        self.0.needs_decoder()
    }

    #[wasm_bindgen(js_name = setDecoder)]
    pub fn set_decoder(&mut self, decoder: ExternalDecoder) {
        self.0.set_decoder(Box::new(decoder));
    }

    /// Ends the input. Returns whether `Dataset.addFile` requires the article reader.
    pub fn close(&mut self) -> bool {
        self.0.close()
    }

    /// Records that the source of the bytes failed.
    #[wasm_bindgen(js_name = setError)]
    pub fn set_error(&mut self, kind: Ts<DecodeErrorKind>, message: &str) -> Result<()> {
        self.0.set_error(Error::new(from_js(kind)?.into_error_kind(), message));
        Ok(())
    }
}

impl FileParser {
    pub fn into_reader(self) -> FileReader {
        self.0
    }
}

/// The `ErrorKind`s that a decoder gives. A deserializer for all of them would be many times larger.
#[derive(Deserialize, Tsify)]
pub struct DecodeErrorKind {
    code: String,
    #[tsify(optional)]
    resource: Option<LimitedResource>,
    #[tsify(optional)]
    limit: Option<f64>,
}

impl DecodeErrorKind {
    fn into_error_kind(self) -> ErrorKind {
        match (&*self.code, self.resource.zip(self.limit)) {
            (_, Some((resource, limit))) => {
                ErrorKind::LimitExceeded { resource, limit: limit as u64 }
            }
            ("no-rows", _) => ErrorKind::NoRows,
            ("uncalculated-formulas", _) => ErrorKind::UncalculatedFormulas,
            ("unsupported-format", _) => ErrorKind::UnsupportedFormat,
            _ => ErrorKind::ReadFailed,
        }
    }
}
