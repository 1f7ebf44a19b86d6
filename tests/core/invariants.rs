//! Invariants of every report, for arbitrary files and settings.

use forecheck::{Analyzer, analyze};
use forecheck_schema::{Report, Result, Spec};
use proptest::{prelude::*, sample::select};
use serde_json::{Value, json};

use crate::common::{parse_spec, try_analyze_csv, try_load_files};

const HEADER: &str = "game_id,date,league,model,market,stake,won";

fn build_csv(rows: &[String]) -> String {
    format!("{HEADER}\n{}", rows.join("\n"))
}

fn try_build_report(rows: &[String], spec: &Spec) -> Result<Report> {
    try_analyze_csv(&build_csv(rows), spec)
}

fn generate_rows() -> impl Strategy<Value = Vec<String>> {
    let generate_forecast = || {
        let edge_cases = select(vec!["", "NA", "0", "1", "0.5", "1.2", "-0.1", "soon", "1e-300"]);
        prop_oneof![9 => (0..=20).prop_map(|step| (f64::from(step) / 20.0).to_string()), 1 => edge_cases.prop_map(String::from)]
    };
    let outcome = select(vec!["0", "0", "0", "1", "1", "1", "0.5", "", "pending"]);
    let row = (
        0..30,
        1..29,
        select(vec!["east", "west", ""]),
        generate_forecast(),
        generate_forecast(),
        0..4,
        outcome,
    );
    let format_row = |(game, day, league, model, market, stake, won)| {
        format!("g{game},2024-02-{day:02},{league},{model},{market},{stake},{won}")
    };
    prop::collection::vec(row.prop_map(format_row), 1..120)
}

fn generate_spec() -> impl Strategy<Value = Spec> {
    let overrides = vec![
        json!({"cluster": "game_id"}),
        json!({"cluster": "game_id", "equal_clusters": true}),
        json!({"time": "none"}),
        json!({"lag": "3 days", "reference": "expanding"}),
        json!({"weight": "stake"}),
        json!({"reference": 0.3}),
        json!({"intervals": "percentile"}),
        json!({"bins": "quantile:4"}),
        json!({"ties": "drop"}),
        json!({"forecaster_rows": "own"}),
        json!({"score_where": "date > '2024-02-10'"}),
        json!({"by": "league"}),
        json!({"scale": "score"}),
    ];
    let base = json!({
        "forecast": ["model", "market"], "outcome": "won", "scale": "fraction", "ties": "half",
        "cluster": "none", "resamples": 100, "views": "diagnostics",
    });
    prop::sample::subsequence(overrides, 0..4).prop_map(move |overrides| {
        overrides.iter().fold(parse_spec(&base), |merged, spec_override| {
            merged.merge_with(&parse_spec(spec_override))
        })
    })
}

/// Asserts that every estimate in `json` has either `low < high` or a `reason`.
fn check_estimates(json: &Value) {
    match json {
        Value::Array(items) => items.iter().for_each(check_estimates),
        Value::Object(fields) => {
            if let (Some(low), Some(high), Some(_)) =
                (fields.get("low"), fields.get("high"), fields.get("value"))
            {
                let has_width =
                    low.as_f64().zip(high.as_f64()).is_some_and(|(low, high)| low < high);
                assert!(has_width || fields.contains_key("reason"), "{json}");
            }
            fields.values().for_each(check_estimates);
        }
        _ => {}
    }
}

/// Serializes `report` without the line numbers and evidence that depend on row order.
fn serialize_without_line_numbers(mut report: Report) -> String {
    report.rows.excluded.iter_mut().for_each(|exclusion| exclusion.lines.clear());
    report.notes.iter_mut().for_each(|note| note.evidence = Default::default());
    serde_json::to_string_pretty(&report).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(128))]

    #[test]
    fn report_counts_every_row_and_round_trips_through_json(rows in generate_rows(), spec in generate_spec()) {
        let Ok(first) = try_build_report(&rows, &spec) else { return Err(TestCaseError::reject("input error")) };
        let excluded_count: usize = first.rows.excluded.iter().map(|exclusion| exclusion.count).sum();
        prop_assert_eq!((first.rows.read, first.rows.scored + excluded_count), (rows.len(), rows.len()));

        let json = serde_json::to_value(&first).unwrap();
        check_estimates(&json);
        // NaN and infinity serialize as null, so they would fail the round trip.
        prop_assert_eq!(&serde_json::from_value::<Report>(json).unwrap(), &first);
        prop_assert_eq!(try_build_report(&rows, &first.spec).unwrap(), first);
    }

    #[test]
    fn cached_analysis_equals_uncached_analysis(
        rows in generate_rows(),
        spec in generate_spec(),
        overrides in prop::collection::vec(select(vec![
            r#"{}"#, r#"{"by": "league"}"#, r#"{"by": ["league", "stake"]}"#, r#"{"by": "nothing"}"#,
            r#"{"seed": 2}"#, r#"{"bins": 3}"#, r#"{"level": 0.8}"#, r#"{"level": 8}"#, r#"{"block": 2}"#,
            r#"{"independent": true}"#, r#"{"where": "stake > 0"}"#, r#"{"forecast": "market"}"#,
            r#"{"views": "distribution"}"#, r#"{"views": "distribution", "window": "0.1,0.3"}"#,
            r#"{"views": "recalibration"}"#, r#"{"views": "curves"}"#,
        ]), 2..6),
    ) {
        let Ok(files) = try_load_files(&build_csv(&rows)) else { return Err(TestCaseError::reject("input error")) };
        let analyzer = Analyzer::default();
        for spec_override in overrides {
            let spec = spec.merge_with(&Spec::from_json(spec_override).unwrap());
            prop_assert_eq!(analyzer.analyze(&files, &spec, &|_, _| ()), analyze(&files, &spec));
        }
    }

    #[test]
    fn report_is_bit_identical_under_row_shuffle(
        (rows, shuffled) in generate_rows().prop_flat_map(|rows| (Just(rows.clone()), Just(rows).prop_shuffle())),
        spec in generate_spec(),
    ) {
        let [first, second] = [rows, shuffled].map(|rows| try_build_report(&rows, &spec).map(serialize_without_line_numbers));
        prop_assert_eq!(first.as_ref().err().map(|error| (&error.0.kind, &error.0.key)), second.as_ref().err().map(|error| (&error.0.kind, &error.0.key)));
        let (Ok(first), Ok(second)) = (first, second) else { return Err(TestCaseError::reject("input error")) };
        prop_assert_eq!(first.lines().zip(second.lines()).find(|(first, second)| first != second), None);
        prop_assert_eq!(first.len(), second.len());
    }
}
