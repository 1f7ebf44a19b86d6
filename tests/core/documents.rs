//! The HTML report, the method paragraph and the framed chart.

use forecheck_render::{
    chart::{Chart, ScenePrimitive, Theme, render_svg},
    document::{Block, build_outline, format_method_text, render_html},
    key_metrics::build_key_metrics,
    tables::TableKind,
};
use forecheck_schema::fingerprint::Fingerprint;
use forecheck_simulate::Example;

use crate::common::analyze_csv;

/// Brier score (0.01 + 0.04 + 0.09 + 0.36) ÷ 4 = 0.125.
const SMALL_CSV: &str = "forecast,outcome\n0.9,1\n0.2,0\n0.7,1\n0.6,0\n";

fn make_fingerprints(name: &str) -> [Fingerprint; 1] {
    let mut hasher = forecheck_schema::fingerprint::Hasher::new();
    hasher.add_bytes(SMALL_CSV.as_bytes());
    [hasher.into_fingerprint(name)]
}

#[test]
fn method_paragraph_settings_reproduce_scores() {
    let first = analyze_csv(SMALL_CSV, r#"{"seed": 7, "bins": 2, "where": "forecast > 0.1"}"#);
    let files = make_fingerprints("/home/private/a.csv");
    let paragraph = format_method_text(&first, &files);
    for substring in [env!("CARGO_PKG_VERSION"), &files[0].sha256, r#""seed": 7"#, "in a.csv"] {
        assert!(paragraph.contains(substring), "{substring} in {paragraph}");
    }
    let (_, settings) = paragraph.split_once("Settings: ").unwrap();
    assert_eq!(analyze_csv(SMALL_CSV, settings).forecasters, first.forecasters);
}

#[test]
fn documents_escape_markup_and_omit_evidence() {
    let csv = SMALL_CSV.replace("forecast", "<script>x</script>");
    let mut report =
        analyze_csv(&csv, r#"{"forecast": "<script>x</script>", "outcome": "outcome"}"#);
    let note = forecheck_schema::note::Note::new_warning("any", "Some <script> rows are odd.");
    report.notes.push(note.with_lines([987_654]).with_examples(["private id".to_owned()]));
    let files = make_fingerprints("<script>.csv");
    let chart = Chart::Reliability { forecaster: None }.build_standalone_scene(
        &report,
        false,
        &files[0].name,
    );
    for text in [render_html(&report, &files), render_svg(&chart, Theme::Light)] {
        assert!(text.contains("Some &lt;script&gt; rows are odd."));
        assert!(
            ["<script", "987654", "private id"].iter().all(|substring| !text.contains(substring))
        );
    }
}

#[test]
fn framed_chart_text_is_complete_and_in_bounds() {
    let source = "a very long name ".repeat(20);
    let scene = Chart::Reliability { forecaster: None }.build_standalone_scene(
        &analyze_csv(SMALL_CSV, "{}"),
        false,
        &source,
    );
    let mut chart_text = String::new();
    for mark in &scene.marks {
        let ScenePrimitive::Text(text) = mark else { continue };
        assert!(text.at[1] > 0.0 && text.at[1] < scene.height);
        chart_text.extend([&text.text, " "]);
    }
    assert!(chart_text.starts_with(&scene.title));
    assert!(chart_text.contains(&format!("Source: {source}")));
}

#[test]
fn table_csv_contains_unrounded_values() {
    let report = analyze_csv("forecast,outcome\n0.125,0\n0.875,1\n", "{}");
    let csv = TableKind::Scores.build_table(&report).unwrap().to_csv(None);
    assert!(csv.contains("\nBrier score,Average squared miss; lower is better,0.015625,"), "{csv}");
}

#[test]
fn key_metrics_format_values_and_name_the_reference() {
    let key_metrics = build_key_metrics(&analyze_csv(SMALL_CSV, "{}"), None).unwrap();
    let values: Vec<_> = key_metrics.cards.iter().map(|card| &card.values[0].text).collect();
    assert_eq!(values, ["3 of 4", "0.1250", "50.0%", "100%"]);
    assert_eq!(
        key_metrics.cards[2].sentence,
        "Compared with always giving the file’s overall rate, it made 50.0% less error."
    );
}

#[test]
fn outline_includes_every_report_section() {
    let spec = r#"{"views": ["diagnostics", "distribution"], "by": "year(date)", "recalibrate": "platt",
        "claim": "brier=0.9"}"#;
    let report = analyze_csv(&Example::Rain.generate_csv(), spec);
    let mut titles = String::new();
    for block in build_outline(&report) {
        let Block::Table(table) = block else { continue };
        assert!(table.rows.iter().all(|row| row.len() == table.head.len()), "{}", table.title);
        titles += &table.title;
    }
    for title in
        ["Published", "Scores", "Calibration", "Bins", "Gaps in", "Forecasts from", "decision"]
    {
        assert!(titles.contains(title), "{title} in {titles}");
    }
}

#[test]
fn stored_report_with_lists_of_unequal_length_still_renders() {
    let csv = "a,b,y,week\n0.9,0.8,1,1\n0.2,0.3,0,1\n0.7,0.6,1,2\n0.6,0.4,0,2\n0.3,0.2,0,3\n0.8,0.7,1,3\n";
    let spec = r#"{"forecast": ["a", "b"], "outcome": "y", "by": "week", "views": "distribution"}"#;
    let edits: [fn(&mut forecheck::Report); 3] = [
        |report| report.forecasters.truncate(1),
        |report| report.groups[0].forecasters.clear(),
        |report| report.groups[0].levels.clear(),
    ];
    for edit_report in edits {
        let mut report = analyze_csv(csv, spec);
        edit_report(&mut report);
        assert!(render_html(&report, &[]).contains("<svg"));
        let charts = [
            Chart::Histogram { forecaster: 1, first: false },
            Chart::HeatMap { forecaster: 1, groups: [0, 3] },
            Chart::Trend { measure: forecheck_schema::Metric::Brier, forecaster: 1 },
        ];
        for chart in charts {
            let viewport = forecheck_render::chart::Viewport { width: 600.0, zoom: false };
            assert_eq!(chart.build_scene(&report, viewport).width, 600.0);
        }
    }
}
