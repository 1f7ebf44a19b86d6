//! Any text as a forecast, an outcome, a filter and a time.
#![no_main]

use forecheck::Spec;
use forecheck_fuzz::{SAMPLE, check_invariants};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let make_formula = || Some(text.to_owned());
    check_invariants(SAMPLE, Spec { forecast: vec![text.to_owned()], ..Spec::default() });
    check_invariants(SAMPLE, Spec { outcome: make_formula(), ..Spec::default() });
    check_invariants(SAMPLE, Spec { r#where: make_formula(), ..Spec::default() });
    check_invariants(SAMPLE, Spec { time: make_formula(), ..Spec::default() });
});
