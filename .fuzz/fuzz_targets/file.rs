//! Any bytes as a file: its layout, its cells, the guesses and the report.
#![no_main]

use forecheck_schema::{Spec, spec::View};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| forecheck_fuzz::check_invariants(
    bytes,
    Spec::default().with_view(View::Diagnostics)
));
