//! Any text as the spec that a link carries.
#![no_main]

use forecheck::Spec;
use forecheck_fuzz::{SAMPLE, check_invariants};

libfuzzer_sys::fuzz_target!(|json: &str| {
    if let Ok(spec) = Spec::from_json(json) {
        check_invariants(SAMPLE, spec);
    }
});
