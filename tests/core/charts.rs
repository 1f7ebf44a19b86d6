//! Charts, as SVG snapshots and as scenes.

use forecheck_render::chart::{Chart, Scene, ScenePrimitive, Theme, Viewport, render_svg};
use forecheck_schema::Report;
use forecheck_simulate::Example;

use crate::common::analyze_csv;

fn build_reliability_scene(report: &Report, width: f64, zoom: bool) -> Scene {
    Chart::Reliability { forecaster: None }.build_scene(report, Viewport { width, zoom })
}

/// Builds a report on a rare event, whose forecasters have long, similar names that contain markup.
fn build_multi_forecaster_report(forecaster_count: usize) -> Report {
    let names: Vec<_> = (0..forecaster_count)
        .map(|n| format!("<b>Ensemble & statistical postprocessing {n}"))
        .collect();
    let format_row = |row: usize| {
        let forecasts = (0..forecaster_count).map(|n| format!("0.0{},", 1 + (row + n) % 9));
        format!("{}{}\n", forecasts.collect::<String>(), u8::from(row.is_multiple_of(23)))
    };
    let csv =
        format!("{},outcome\n{}", names.join(","), (0..400).map(format_row).collect::<String>());
    analyze_csv(&csv, &serde_json::json!({"forecast": names, "bins": "quantile:3"}).to_string())
}

/// The intervals are set here, so that the snapshot changes only when the drawing does.
#[test]
fn reliability_chart_matches_snapshot() {
    let mut report = analyze_csv(&Example::Rain.generate_csv(), r#"{"bins": 4}"#);
    for (index, bin) in report.forecasters[0].bins.iter_mut().enumerate() {
        let gap = bin.gap.value.unwrap();
        (bin.gap.low, bin.gap.high, bin.flagged) = (Some(gap - 0.06), Some(gap + 0.06), index == 1);
    }
    insta::assert_snapshot!(render_svg(
        &build_reliability_scene(&report, 480.0, false),
        Theme::Light
    ));
}

#[test]
fn text_is_in_bounds_and_does_not_overlap() {
    for (forecaster_count, width) in
        [1, 2, 3, 7, 30].into_iter().flat_map(|n| [(n, 296.0), (n, 600.0)])
    {
        let scene =
            build_reliability_scene(&build_multi_forecaster_report(forecaster_count), width, true);
        let spans = scene.marks.iter().filter_map(|mark| match mark {
            ScenePrimitive::Text(text) => {
                let left = text.at[0] - text.estimate_width() * f64::from(text.align as u8) / 2.0;
                Some((left, left + text.estimate_width(), text.at[1], &text.text))
            }
            _ => None,
        });
        let spans: Vec<_> = spans.collect();
        for (index, a) in spans.iter().enumerate() {
            assert!(a.0 >= -1.0 && a.1 <= width + 1.0 && a.2 < scene.height, "{a:?} in {width}");
            let overlapping =
                spans[..index].iter().find(|b| a.0 < b.1 && b.0 < a.1 && (a.2 - b.2).abs() < 10.0);
            assert_eq!(overlapping, None, "{a:?} in {width}");
        }
    }
}

#[test]
fn zoom_increases_point_spacing_for_rare_event() {
    let measure_spread = |scene: Scene| scene.hits[2].at[0] - scene.hits[0].at[0];
    let [unzoomed, zoomed] = [false, true]
        .map(|zoom| build_reliability_scene(&build_multi_forecaster_report(1), 500.0, zoom));
    assert!(unzoomed.zoomable);
    assert!(measure_spread(zoomed) > 5.0 * measure_spread(unzoomed));
}

#[test]
fn svg_escapes_forecaster_names() {
    let svg = render_svg(
        &build_reliability_scene(&build_multi_forecaster_report(2), 900.0, false),
        Theme::Dark,
    );
    assert!(svg.contains("&lt;b&gt;Ensemble &amp;") && !svg.contains("<b>"));
}

#[test]
fn narrow_ranking_chart_keeps_names_whole() {
    let names = ["Ensemble of regional models", "Ensemble of regional markets", "Climatology"];
    let format_row =
        |row: usize| format!("0.{},0.{},0.5,{}\n", 1 + row % 9, 1 + row % 7, u8::from(row % 9 > 4));
    let csv = format!("{},y\n{}", names.join(","), (0..90).map(format_row).collect::<String>());
    let report = analyze_csv(&csv, &serde_json::json!({"forecast": names}).to_string());
    let scene = Chart::Ranking.build_scene(&report, Viewport { width: 296.0, zoom: false });
    for name in names {
        let has_name = |mark: &ScenePrimitive| matches!(mark, ScenePrimitive::Text(text) if text.text.ends_with(name));
        assert!(scene.marks.iter().any(has_name), "{name}");
    }
}
