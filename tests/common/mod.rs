//! Helpers shared by the integration tests.

use forecheck_schema::{ErrorKind, Report, Result, Spec};
use forecheck_table::Files;
use serde_json::Value;

pub fn try_load_files(csv: &str) -> Result<Files> {
    let mut files = Files::default();
    files.add_text("simulated.csv", None, csv.as_bytes(), None)?;
    Ok(files)
}

#[track_caller]
pub fn load_files(csv: &str) -> Files {
    try_load_files(csv).unwrap()
}

#[track_caller]
pub fn parse_spec(json: &Value) -> Spec {
    Spec::from_value(json).unwrap()
}

pub fn try_analyze_csv(csv: &str, spec: &Spec) -> Result<Report> {
    forecheck::analyze(&try_load_files(csv)?, spec)
}

#[track_caller]
pub fn analyze_csv(csv: &str, spec_json: &str) -> Report {
    try_analyze_csv(csv, &Spec::from_json(spec_json).unwrap()).unwrap()
}

pub fn has_note(report: &Report, code: &str) -> bool {
    report.notes.iter().any(|note| note.code == code)
}

/// Panics if `result` is `Ok`.
#[track_caller]
pub fn get_error_kind<T>(result: Result<T>) -> ErrorKind {
    result.map(drop).unwrap_err().0.kind
}

#[track_caller]
pub fn assert_contains(text: &str, expected: &str) {
    assert!(text.contains(expected), "{expected:?} is not in {text:?}");
}

/// Panics if `actual` is `None`.
#[track_caller]
pub fn assert_near(actual: Option<f64>, expected: f64) {
    assert!((actual.unwrap() - expected).abs() < 1e-9, "actual {actual:?}, expected {expected}");
}
