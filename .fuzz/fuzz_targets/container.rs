//! Any bytes as a workbook, an archive or a Parquet file. Seed it with `tests/fixtures/formats`.
#![no_main]

use std::io::Cursor;

use forecheck::Files;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if forecheck_table::detect_container(bytes).is_some() {
        _ = Files::default().add_file("file", Cursor::new(bytes));
    }
});
