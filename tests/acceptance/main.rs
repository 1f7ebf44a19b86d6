//! Runs the command on every case in `cases/`. See README.md.

mod expectation;

use std::{env, fs, path::Path, process::Command};

use expectation::{get_field, is_match};
use serde::Deserialize;
use serde_json::{Map, Value};

const DIRECTORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/acceptance");
const INPUT_ERROR_STATUS: i32 = 2;
const MAX_CHOICE_COUNT: usize = 4;

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    name: String,
    file: String,
    flags: Vec<String>,
    #[serde(default)]
    expect: Map<String, Value>,
    #[serde(default)]
    exit: i32,
    #[serde(default)]
    error_names: Vec<String>,
    #[serde(default)]
    max_prompts: u32,
}

/// Returns the flags of each choice, from lines of the form `  LABEL: --flag value`.
fn parse_choices(stderr: &str) -> impl Iterator<Item = Vec<String>> {
    let indented_lines = stderr.lines().filter(|line| line.starts_with(' '));
    indented_lines.filter_map(|line| shlex::split(&line[line.find(": --")? + 2..]))
}

/// Returns one message per failed expectation.
fn run_case(case: &Case) -> Vec<String> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_forecheck"));
    command.current_dir(DIRECTORY).arg(&case.file).args(&case.flags).arg("--json");
    let output = command.output().unwrap();
    let stderr = String::from_utf8_lossy(&output.stderr);
    match output.status.code() {
        Some(INPUT_ERROR_STATUS) if case.max_prompts > 0 => {
            let has_passing_choice = parse_choices(&stderr).take(MAX_CHOICE_COUNT).any(|choice| {
                let flags = [case.flags.clone(), choice].concat();
                run_case(&Case { flags, max_prompts: case.max_prompts - 1, ..case.clone() })
                    .is_empty()
            });
            let failure = format!("no choice gives the expected report: {stderr}");
            if has_passing_choice { Vec::new() } else { vec![failure] }
        }
        status if status != Some(case.exit) => vec![format!("{}: {stderr}", output.status)],
        Some(INPUT_ERROR_STATUS) => {
            let missing_names = case.error_names.iter().filter(|name| !stderr.contains(*name));
            missing_names.map(|name| format!("the error lacks {name:?}: {stderr}")).collect()
        }
        _ => compare_report(&serde_json::from_slice(&output.stdout).unwrap(), &case.expect),
    }
}

fn compare_report(report: &Value, expected_fields: &Map<String, Value>) -> Vec<String> {
    let compare_field = |(path, expected): (&String, _)| match get_field(report, path) {
        Some(actual) if is_match(&actual, expected) => None,
        Some(actual) => Some(format!("{path} is {actual}, expected {expected}")),
        None => Some(format!("{path} is absent")),
    };
    expected_fields.iter().filter_map(compare_field).collect()
}

/// Loads the cases whose name or file stem is in `filters`, or every case if `filters` is empty.
fn load_cases(filters: &[&str]) -> Vec<Case> {
    let entries = fs::read_dir(Path::new(DIRECTORY).join("cases")).unwrap();
    let load_file = |entry: std::io::Result<fs::DirEntry>| {
        let path = entry.unwrap().path();
        let mut cases: Vec<Case> = serde_json::from_slice(&fs::read(&path).unwrap())
            .unwrap_or_else(|error| panic!("{}: {error}", path.display()));
        if !filters.is_empty() && !filters.iter().any(|filter| path.file_stem().unwrap() == *filter)
        {
            cases.retain(|case| filters.contains(&case.name.as_str()));
        }
        cases
    };
    entries.flat_map(load_file).collect()
}

#[test]
fn reports_match_independent_answers() {
    let filters = env::var("CASES").unwrap_or_default();
    let cases = load_cases(&filters.split_whitespace().collect::<Vec<_>>());
    assert!(!cases.is_empty(), "no case matches CASES={filters:?}");
    let mut failures = Vec::new();
    for case in &cases {
        assert!(case.expect.len() + case.error_names.len() > 0, "{} expects nothing", case.name);
        failures.extend(run_case(case).iter().map(|failure| format!("{}: {failure}", case.name)));
    }
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

#[test]
fn prompt_is_answered_only_within_max_prompts() {
    let path = format!("{}/ambiguous-date-order.csv", env!("CARGO_TARGET_TMPDIR"));
    let csv = "date,forecast,outcome\n01/02/2024,0.6,1\n03/01/2024,0.3,0\n02/03/2024,0.7,1\n";
    fs::write(&path, csv).unwrap();
    for (max_prompts, date_order, should_pass) in
        [(1, "mdy", true), (0, "mdy", false), (1, "x", false)]
    {
        let case = serde_json::json!({
            "name": "prompt", "file": path, "flags": ["--reference", "expanding"],
            "max_prompts": max_prompts, "expect": { "spec.date_order": date_order },
        });
        let failures = run_case(&serde_json::from_value(case).unwrap());
        assert_eq!(failures.is_empty(), should_pass, "{failures:?}");
    }
}
