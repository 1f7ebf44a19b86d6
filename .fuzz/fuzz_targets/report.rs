//! An edited report, as a link or a file can carry it, through every renderer.
//!
//! Mutated bytes are rarely JSON, so the input is a list of edits to a valid report.
#![no_main]

use std::sync::LazyLock;

use forecheck::{Files, Report, Spec};
use forecheck_render::{document::render_html, key_metrics::build_key_metrics};
use forecheck_simulate::Example;
use serde_json::{Value, json};

const NUMBERS: [f64; 8] = [0.0, 1.0, -1.0, 2.0, 1e-300, 1e300, -1e300, 4e9];

/// Each report, with the JSON pointers of its values.
static REPORTS: LazyLock<Vec<(Value, Vec<String>)>> = LazyLock::new(|| {
    let examples = [
        (Example::Games, json!({"views": ["diagnostics", "distribution"]})),
        (Example::Football, json!({})),
        (Example::Recessions, json!({"by": ["year(month)"], "claim": ["brier = 0.2"]})),
        (Example::Props, json!({"views": ["recalibration"]})),
        (Example::Tournament, json!({"views": ["lead-time"]})),
    ];
    examples.into_iter().map(|(example, spec)| build_report(example, &spec)).collect()
});

fn build_report(example: Example, spec: &Value) -> (Value, Vec<String>) {
    let mut files = Files::default();
    files.add_text("file", None, example.generate_csv().as_bytes(), None).unwrap();
    let spec = Spec { resamples: Some(100), ..Spec::from_value(spec).unwrap() };
    let report = serde_json::to_value(forecheck::analyze(&files, &spec).unwrap()).unwrap();
    let mut pointers = Vec::new();
    collect_pointers(&report, "", &mut pointers);
    (report, pointers)
}

/// Only the first two items of a list are visited, so that long lists do not take most edits.
fn collect_pointers(value: &Value, pointer: &str, pointers: &mut Vec<String>) {
    pointers.push(pointer.to_owned());
    for (key, child) in value.as_object().into_iter().flatten() {
        collect_pointers(child, &format!("{pointer}/{key}"), pointers);
    }
    for (index, child) in value.as_array().into_iter().flatten().take(2).enumerate() {
        collect_pointers(child, &format!("{pointer}/{index}"), pointers);
    }
}

fn edit_value(value: &mut Value, choice: usize) {
    match value {
        Value::Array(items) if choice.is_multiple_of(2) => items.truncate(choice / 2 % 3),
        Value::Array(items) => items.extend(items.first().cloned()),
        Value::Number(number) if number.is_u64() => *value = json!(NUMBERS[choice % 8] as u32),
        Value::Number(_) if choice < 200 => *value = json!(NUMBERS[choice % 8]),
        Value::String(text) => *text = "<é> ".repeat(choice % 4 * 20),
        Value::Bool(flag) => *flag = !*flag,
        _ => *value = Value::Null,
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&example_index, edits)) = bytes.split_first() else { return };
    let (json, pointers) = &REPORTS[usize::from(example_index) % REPORTS.len()];
    let mut json = json.clone();
    for &[high, low, choice] in edits.as_chunks().0.iter().take(6) {
        let pointer = &pointers[usize::from(u16::from_be_bytes([high, low])) % pointers.len()];
        if let Some(value) = json.pointer_mut(pointer) {
            edit_value(value, choice.into());
        }
    }
    let Ok(report) = serde_json::from_value::<Report>(json) else { return };
    report.to_leaders_only();
    let report = report.into_labeled();
    build_key_metrics(&report, None);
    assert!(!render_html(&report, &[]).contains("<é>"), "text is not escaped");
});
