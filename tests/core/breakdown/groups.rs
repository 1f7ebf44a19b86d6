//! Group membership and group order.

use serde_json::json;

use super::*;

fn build_group_csv(values: &[impl AsRef<str>]) -> String {
    let format_row =
        |(index, value): (usize, &str)| format!("0.{},{},{value}", index % 9 + 1, index % 2);
    build_csv("p,y,g", values.iter().map(AsRef::as_ref).enumerate().map(format_row))
}

fn format_group_sizes(report: &Report) -> String {
    let format_size = |group: &forecheck_schema::report::Group| {
        format!("{}: {}", group.name, group.forecasters[0].rows)
    };
    report.groups.iter().map(format_size).collect::<Vec<_>>().join(", ")
}

fn summarize_groups(values: &[&str], by: &str) -> String {
    format_group_sizes(&build_report(&build_group_csv(values), json!({ "by": by })))
}

#[test]
fn groups_are_sorted_in_natural_order() {
    assert_eq!(summarize_groups(&["10", "9", "-1.5", "9.0"], "g"), "-1.5: 1, 9: 2, 10: 1");
    assert_eq!(summarize_groups(&["Q10", "Q2", "b", "A"], "g"), "A: 1, b: 1, Q2: 1, Q10: 1");
    assert_eq!(
        summarize_groups(&["3 Feb 2024", "15 Jan 2024"], "g"),
        "2024-01-15: 1, 2024-02-03: 1"
    );
}

#[test]
fn rare_text_value_in_numeric_column_forms_group() {
    let mut periods = ["2", "10"].repeat(20);
    periods.push("OT");
    assert_eq!(summarize_groups(&periods, "g"), "2: 20, 10: 20, OT: 1");
}

#[test]
fn long_numeric_ids_form_distinct_groups() {
    let ids = ["1234567890123456789", "1234567890123456788"];
    assert_eq!(summarize_groups(&ids, "g"), "1234567890123456788: 1, 1234567890123456789: 1");
}

#[test]
fn formulas_bucket_numbers_and_dates() {
    let innings = ["1", "3", "4", "6", "7", "12"];
    assert_eq!(
        summarize_groups(&innings, "cut(g, 4, 7)"),
        "under 4: 2, 4 to under 7: 2, 7 or more: 2"
    );
    assert_eq!(summarize_groups(&innings, "floor(g / 5) * 5"), "0: 3, 5: 2, 10: 1");
    let dates = ["2024-01-31", "2023-12-01", "2024-01-01"];
    assert_eq!(summarize_groups(&dates, "year(g)"), "2023: 1, 2024: 2");
    assert_eq!(summarize_groups(&dates, "date(year(g), month(g), 1)"), "2023-12: 1, 2024-01: 2");
    assert_eq!(
        summarize_groups(&dates, "cut(g, '2024-01-01')"),
        "before 2024-01-01: 1, 2024-01-01 or later: 2"
    );
}

#[test]
fn grouping_by_two_columns_omits_empty_pairs() {
    let csv_text = "p,y,g,h\n0.1,0,2,b\n0.2,1,1,b\n0.3,0,2,a\n0.4,1,2,b\n0.5,1,1,\n";
    let report = build_report(csv_text, json!({ "by": ["g", "h"] }));
    assert_eq!(format_group_sizes(&report), "1 × b: 1, 2 × a: 1, 2 × b: 2");
    assert_eq!(report.breakdown.unwrap().ungrouped, 1);
}

#[test]
fn rows_with_missing_group_are_counted_and_scored_overall() {
    let report = build_report(&build_group_csv(&["a", "", "NA", "a"]), json!({ "by": "g" }));
    assert_eq!((format_group_sizes(&report).as_str(), report.forecasters[0].rows), ("a: 2", 4));
    let note = report.notes.iter().find(|note| note.code == "no-group").unwrap();
    assert_eq!(note.evidence.lines, [3, 4]);
}

#[test]
fn too_many_groups_error_suggests_valid_cuts() {
    let numbers: Vec<String> =
        (0..600).map(|index| format!("{}", f64::from(index) / 8.0)).collect();
    let dates =
        (0..600).map(|index| forecheck_schema::calendar::format_date(f64::from(index) * 2.0));
    for (values, expected_counts) in [(numbers, [8, 75]), (dates.collect(), [40, 4])] {
        let csv_text = build_group_csv(&values);
        let error = try_build_report(&csv_text, json!({ "by": "g" })).unwrap_err().0;
        assert_eq!(error.kind, forecheck_schema::LimitedResource::Groups.to_error_kind(500));
        assert!(error.message.contains("makes 600 groups"), "{}", error.message);
        let groups = error
            .choices
            .iter()
            .map(|cut| build_report(&csv_text, json!({ "by": cut.spec.by })).groups.len());
        assert_eq!(groups.collect::<Vec<_>>(), expected_counts);
    }
}

#[test]
fn invalid_grouping_is_rejected() {
    for (by, expected_kind) in [
        (json!("g"), ErrorKind::NoGroups),
        (json!(["p", "y", "g"]), ErrorKind::InvalidSetting),
        (json!("h"), ErrorKind::UnknownColumn { column: "h".into() }),
    ] {
        let error =
            try_build_report(&build_group_csv(&["", ""]), json!({ "by": by })).unwrap_err().0;
        assert_eq!(error.kind, expected_kind);
        assert_eq!(error.key.as_deref(), Some("by"));
    }
}

#[test]
fn too_many_group_resamples_are_refused_with_a_fix() {
    let format_row = |row: usize| format!("g{},0.{},{}\n", row % 400, 1 + row % 9, row % 3 / 2);
    let csv = format!("team,p,y\n{}", (0..1200).map(format_row).collect::<String>());
    let json = r#"{"forecast": "p", "outcome": "y", "by": "team", "resamples": 20000}"#;
    let spec = Spec::from_json(json).unwrap();
    let error = try_analyze_csv(&csv, &spec).map(drop).unwrap_err().0;
    assert_eq!(error.message, "A breakdown of 400 groups can have at most 5,000 resamples.");
    assert_eq!(error.choices[0].spec.resamples, Some(5000));
}
