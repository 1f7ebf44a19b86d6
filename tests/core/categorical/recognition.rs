//! Which files are categorical, which rows form one forecast, and the categories' order.

use forecheck_schema::{ErrorKind, report::CategoricalReference};

use super::*;
use crate::common::{assert_near, get_error_kind, has_note};

#[test]
fn partial_views_of_a_question_are_not_categorical() {
    let lines = format_lines(&simulate_matches(60));
    for spec in [
        json!({"keep": "picked"}),
        json!({"where": "side == 'home'"}),
        json!({"where": "side != 'draw'"}),
        json!({"scale": "score"}),
    ] {
        assert_eq!(analyze_lines(&lines, &spec).forecasters[0].categorical, None, "{spec}");
    }
}

#[test]
fn thresholds_of_one_quantity_are_not_categorical() {
    let format_threshold = |index: usize| {
        let (id, threshold) = (index / 3, index % 3);
        format!(
            "q{id},0,0,1,t{threshold},{},{},0",
            u8::from(id % 4 <= threshold),
            [0.25, 0.5, 0.75][threshold]
        )
    };
    let lines: Vec<String> = (0..120).map(format_threshold).collect();
    assert_eq!(analyze_lines(&lines, &json!({})).forecasters[0].categorical, None);
}

#[test]
fn one_race_of_three_makes_two_sided_races_categorical() {
    let format_race =
        |id| [format!("r{id},0,0,1,a{id},1,0.6,0"), format!("r{id},0,0,1,b{id},0,0.4,0")];
    let mut lines: Vec<String> = (0..9).flat_map(format_race).collect();
    let two_sided = analyze_lines(&lines, &json!({}));
    assert!(two_sided.forecasters[0].categorical.is_none() && has_note(&two_sided, "both-sides"));

    lines.extend(["x,0,0,1,c,1,0.5,0", "x,0,0,1,d,0,0.3,0", "x,0,0,1,e,0,0.2,0"].map(String::from));
    let report = analyze_lines(&lines, &json!({}));
    let scores = get_categorical(&report);
    assert_eq!((scores.reference, scores.rps.value), (CategoricalReference::Uniform, None));
    assert!(scores.categories.is_empty() && !has_note(&report, "sample-reference"));
    assert_near(scores.brier.value, (9.0 * 0.32 + 0.38) / 10.0);
    assert_near(scores.skill.value, 1.0 - (9.0 * 0.32 + 0.38) / (9.0 * 0.5 + 2.0 / 3.0));
}

#[test]
fn incomplete_sets_are_excluded_and_counted() {
    let matches = simulate_matches(20);
    let mut lines = format_lines(&matches);
    let defective_sets = [
        ("low", [(1, 0.5), (0, 0.2), (0, 0.19)]),
        ("high", [(1, 0.5), (0, 0.4), (0, 0.21)]),
        ("none", [(0, 0.5), (0, 0.3), (0, 0.2)]),
        ("two", [(1, 0.5), (1, 0.3), (0, 0.2)]),
    ];
    for (id, set) in defective_sets {
        lines.extend(
            set.iter()
                .zip(RESULTS)
                .map(|((won, p), side)| format!("{id},0,0,1,{side},{won},{p},0")),
        );
    }
    lines.push("lone,0,0,1,home,1,0.95,0".into());
    let report = analyze_lines(&lines, &json!({}));
    let scores = get_categorical(&report);
    assert_eq!((scores.forecasts, scores.excluded_count, report.forecasters[0].rows), (20, 5, 73));
    assert_eq!(scores.categories[0].rows, 20);
    assert_near(scores.brier.value, compute_mean(&matches, compute_model_brier));
    assert!(has_note(&report, "incomplete-forecasts"));
}

#[test]
fn sums_at_the_limits_are_scored_without_rescaling() {
    let lines = [
        "a,0,0,1,x,1,0.3,0",
        "a,0,0,1,y,0,0.3,0",
        "a,0,0,1,z,0,0.3,0",
        "b,0,0,1,x,0,0.7,0",
        "b,0,0,1,y,1,0.2,0",
        "b,0,0,1,z,0,0.2,0",
    ];
    assert_near(
        get_categorical(&analyze_lines(&lines, &json!({}))).brier.value,
        (0.67 + 1.17) / 2.0,
    );
}

#[test]
fn updates_are_separate_forecasts_with_or_without_a_time() {
    let lines = [
        "a,1,0,1,x,1,0.2,0",
        "a,2,0,1,x,1,0.6,0",
        "a,1,0,1,y,0,0.5,0",
        "a,2,0,1,y,0,0.2,0",
        "a,1,0,1,z,0,0.3,0",
        "a,2,0,1,z,0,0.2,0",
    ];
    for time in ["day", "none"] {
        let report = analyze_lines(&lines, &json!({"time": time}));
        assert_eq!(get_categorical(&report).forecasts, 2);
        assert_near(get_categorical(&report).brier.value, (0.98 + 0.24) / 2.0);
    }
    let last = analyze_lines(&lines, &json!({"time": "day", "keep": "last"}));
    assert_near(get_categorical(&last).brier.value, 0.24);
}

#[test]
fn one_row_per_category_is_one_forecast_even_at_different_times() {
    let lines = ["a,1,0,1,x,1,0.6,0", "a,2,0,1,y,0,0.2,0", "a,3,0,1,z,0,0.2,0"];
    assert_near(get_categorical(&analyze_lines(&lines, &json!({"time": "day"}))).brier.value, 0.24);
}

#[test]
fn rps_needs_a_declared_or_recognized_order() {
    let lines = format_lines(&simulate_matches(40));
    let expected = get_categorical(&analyze_lines(&lines, &json!({}))).rps.value;
    let rename =
        |line: &String| line.replace("home", "low").replace("draw", "mid").replace("away", "high");
    let lines: Vec<String> = lines.iter().map(rename).collect();
    let get_rps = |order: &[&str]| {
        try_analyze_lines(&lines, &json!({"category_order": order}))
            .map(|report| get_categorical(&report).rps.value)
    };
    assert_eq!(get_rps(&[]), Ok(None));
    assert_eq!(get_rps(&["Low", "mid", "high"]), Ok(expected));
    assert_ne!(get_rps(&["mid", "low", "high"]).unwrap(), expected);
    assert_eq!(get_error_kind(get_rps(&["low", "middle", "high"])), ErrorKind::InvalidSetting);
}
