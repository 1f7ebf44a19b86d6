//! End-to-end tests of the `forecheck` command.

use std::{
    io::Write,
    process::{Command, Stdio},
};

use serde_json::Value;

const SMALL_CSV: &str = "forecast,outcome\n0.9,1\n0.2,0\n0.7,1\n0.6,0\n,1\n";

/// The exit status, standard output and standard error.
fn run_command(input: &str, flags: &[&str]) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_forecheck"));
    command
        .arg("-")
        .args(flags)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    // The write may fail: on a usage error, the command exits before it reads stdin.
    child.stdin.take().unwrap().write_all(input.as_bytes()).ok();
    let output = child.wait_with_output().unwrap();
    let decode_utf8 = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), decode_utf8(output.stdout), decode_utf8(output.stderr))
}

#[test]
fn terminal_report_includes_scores_and_row_counts() {
    let (exit_code, report, _) = run_command(SMALL_CSV, &[]);
    assert_eq!(exit_code, 0);
    for expected in ["0.1250", "4 of 5 rows", "line 6"] {
        assert!(report.contains(expected), "{expected} is not in {report}");
    }
}

#[test]
fn stored_spec_reproduces_report_and_flags_override_it() {
    let run_json = |flags: &[&str]| {
        serde_json::from_str::<Value>(&run_command(SMALL_CSV, &[flags, &["--json"]].concat()).1)
            .unwrap()
    };
    let first = run_json(&["--bins", "4"]);
    let path = format!("{}/stored-spec.json", env!("CARGO_TARGET_TMPDIR"));
    std::fs::write(&path, first["spec"].to_string()).unwrap();
    assert_eq!(run_json(&["--spec", &path]), first);
    assert_eq!(run_json(&["--spec", &path, "--bins", "2"])["forecasters"][0]["bins"][1]["rows"], 3);
}

#[test]
fn ambiguity_error_suggests_flag() {
    let dates = "date,forecast,outcome\n01/02/2024,0.6,1\n03/01/2024,0.3,0\n02/03/2024,0.7,1\n";
    let (exit_code, report, stderr) = run_command(dates, &["--reference", "expanding"]);
    assert_eq!((exit_code, report.as_str()), (2, ""));
    assert!(stderr.contains("--date-order dmy"), "{stderr}");
}

#[test]
fn out_of_range_settings_are_rejected() {
    for flags in
        [["--resamples", "1000000"], ["--level", "95"], ["--level", "NaN"], ["--bins", "5000"]]
    {
        let (exit_code, _, stderr) = run_command(SMALL_CSV, &flags);
        assert!(exit_code == 2 && stderr.contains(flags[0]), "{flags:?}: {stderr}");
    }
}

#[test]
fn control_characters_in_input_are_not_printed() {
    let text =
        format!("forecast \u{1b}[2J\u{9b}\u{202e},outcome\n{}", "0.9,1\n0.2,0\n".repeat(100));
    for flags in [&[][..], &["--json"], &["--forecast", "forecast"]] {
        let (_, report, stderr) = run_command(&text, flags);
        let output = report + &stderr;
        assert!(
            output.contains("[2J") && !output.contains(['\u{1b}', '\u{9b}', '\u{202e}']),
            "{output}"
        );
    }
}
