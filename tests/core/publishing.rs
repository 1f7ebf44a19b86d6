//! The edits that publishing applies to a scene.

use forecheck_render::{
    chart::{Chart, ColorRole, CustomStyle, Scene, ScenePrimitive, Theme, Viewport, render_svg},
    tables::TableKind,
};
use forecheck_schema::Report;

use crate::common::analyze_csv;

/// Simulated: one forecaster per name, each further from the outcomes than the last.
fn analyze_forecasters(names: &[&str]) -> Report {
    let mut csv = format!("{},outcome\n", names.join(","));
    for row in 0..200 {
        let level = row % 10;
        for index in 0..names.len() {
            csv += &format!("{:.3},", 0.05 + 0.1 * level as f64 * (1.0 - 0.1 * index as f64));
        }
        csv += if row / 10 % 10 < level { "1\n" } else { "0\n" };
    }
    analyze_csv(&csv, &format!(r#"{{"forecast": {names:?}, "outcome": "outcome"}}"#))
}

fn build_phone_scene(chart: &Chart, report: &Report, axis_titles: [&str; 2]) -> Scene {
    let mut scene = chart.build_scene(report, Viewport { width: 294.0, zoom: false });
    scene.prepare_for_publishing(axis_titles);
    scene
}

fn join_texts(scene: &Scene) -> String {
    let texts = scene.marks.iter().filter_map(|mark| match mark {
        ScenePrimitive::Text(text) => Some(text.text.as_str()),
        _ => None,
    });
    texts.collect::<Vec<_>>().join(" ")
}

const RELIABILITY: Chart = Chart::Reliability { forecaster: None };

#[test]
fn highlight_leaves_one_series_colored_when_colors_repeat() {
    let report = analyze_forecasters(&["a", "b", "c", "d", "e", "f", "g"]);
    for chart in [RELIABILITY, Chart::Ranking] {
        let mut scene = build_phone_scene(&chart, &report, ["", ""]);
        assert_eq!(scene.series.len(), 7);
        let highlighted = scene.series[6].clone();
        scene.highlight_series(&highlighted.name);
        assert!(highlighted.marks.len() > 1);
        for (index, mark) in scene.marks.iter().enumerate() {
            let is_colored = mark.get_color().get_series_index().is_some();
            assert_eq!(is_colored, highlighted.marks.contains(&index));
        }
    }
}

#[test]
fn phone_scene_spells_out_every_name() {
    let long_name = "An exceptionally long name with several further clauses after its first that fits on no two lines of a phone even at the compact size";
    let report = analyze_forecasters(&["Dart Report", "Weekly Almanac", long_name]);
    let scene = build_phone_scene(&Chart::Ranking, &report, ["", ""]);
    let text = join_texts(&scene);
    assert!(
        ["Dart", "Report", "Weekly", "Almanac"].iter().all(|word| text.contains(word)),
        "{text}"
    );
    assert!(scene.caption.contains(long_name));
}

#[test]
fn axis_titles_and_notes_change_no_data_mark() {
    let report = analyze_forecasters(&["a", "b"]);
    let original = build_phone_scene(&RELIABILITY, &report, ["", ""]);
    let mut edited = build_phone_scene(&RELIABILITY, &report, ["Odds", ""]);
    assert_eq!(edited.list_axis_titles(), ["Odds", &original.list_axis_titles()[1]]);
    edited.add_note(0, "A note that is long enough to wrap");
    assert!(join_texts(&edited).ends_with("A note that is long enough to wrap"));
    let changed = original.marks.iter().zip(&edited.marks).filter(|(left, right)| left != right);
    assert_eq!(changed.count(), 1);
    let is_inside = |&[x, y]: &[f64; 2]| {
        (0.0..=edited.width).contains(&x) && (0.0..=edited.height).contains(&y)
    };
    assert!(
        edited.marks[original.marks.len()..]
            .iter()
            .flat_map(|mark| mark.get_points())
            .all(is_inside)
    );
}

#[test]
fn table_scene_has_every_cell_in_the_custom_style() {
    let report = analyze_forecasters(&["a", "b", "c", "d"]);
    let table = TableKind::Scores.build_table(&report).unwrap().to_formatted();
    let mut scene = Scene { width: 600.0, ..Scene::default() };
    scene.append_table(&table);
    let text = join_texts(&scene);
    assert!(table.rows.iter().flatten().all(|cell| text.contains(&cell.text)));
    scene.add_dot([1.0, 1.0], 1.0, ColorRole::Series1);
    scene.style = CustomStyle {
        series_colors: vec![0x123456],
        background: Some(0xfff1e5),
        fonts: Some("Georgia".into()),
    };
    let svg = render_svg(&scene, Theme::Light);
    assert!(["#123456", "#FFF1E5", "Georgia"].iter().all(|value| svg.contains(value)));
}
