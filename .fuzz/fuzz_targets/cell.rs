//! Any text as a number, a date and a span of time.
#![no_main]

use forecheck_numerics::column::DictionaryColumn;
use forecheck_schema::calendar::format_date;
use forecheck_table::{add_span, parse_date_literal, parse_number};

libfuzzer_sys::fuzz_target!(|text: &str| {
    assert!(parse_number(text).is_none_or(f64::is_finite));
    if let Some(days) = parse_date_literal(text, None) {
        assert!(!format_date(days).is_empty());
    }
    let _ = add_span(&DictionaryColumn::from_constant(19_000.5, 1), text);
});
