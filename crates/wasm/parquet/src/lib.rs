//! The worker's API for decoding Parquet files.

use forecheck_parquet::make_panic_error;
use forecheck_schema::Result;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// A `FileParser` of the engine module.
    #[wasm_bindgen(typescript_type = "object")]
    pub type ColumnSink;

    #[wasm_bindgen(method, js_name = addColumn)]
    fn add_column(
        this: &ColumnSink,
        name: &str,
        bytes: &[u8],
        bounds: &[u32],
        codes: &[u32],
    ) -> bool;
}

#[wasm_bindgen]
pub struct ParquetDecoder(forecheck_parquet::ParquetDecoder);

#[wasm_bindgen]
impl ParquetDecoder {
    #[wasm_bindgen(constructor)]
    pub fn new(bytes: Vec<u8>) -> Result<Self> {
        Ok(Self(forecheck_parquet::ParquetDecoder::new(bytes)?))
    }

    /// Passes every column to `sink` and returns `true`, unless the file is nested and needs `readChunk`.
    #[wasm_bindgen(js_name = writeColumns)]
    pub fn write_columns(&mut self, sink: &ColumnSink) -> Result<bool> {
        while self.0.is_flat()
            && let Some(column) = self.0.read_column()?
        {
            let (bytes, bounds) = column.entries.get_parts();
            if !sink.add_column(&column.name, bytes, bounds, &column.codes) {
                break;
            }
        }
        Ok(self.0.is_flat())
    }

    /// Returns the next rows as JSON Lines, or an empty vector at the end of the file.
    #[wasm_bindgen(js_name = readChunk)]
    pub fn read_chunk(&mut self) -> Result<Vec<u8>> {
        self.0.read_chunk()
    }
}

/// Without this hook, a panic of the `parquet` crate on a corrupt page would be a trap.
#[wasm_bindgen(start)]
fn install_panic_hook() {
    std::panic::set_hook(Box::new(|_| wasm_bindgen::throw_val(make_panic_error().into())));
}
