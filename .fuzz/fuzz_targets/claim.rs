//! Any text as a published figure, with rows and without.
#![no_main]

use forecheck::{Files, Spec};
use forecheck_fuzz::{SAMPLE, check_invariants};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let spec = Spec { claim: vec![text.to_owned()], ..Spec::default() };
    let _ = forecheck::analyze(&Files::default(), &spec);
    check_invariants(SAMPLE, spec);
});
