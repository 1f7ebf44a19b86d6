//! Decision-threshold charts: the ROC curve and the Murphy diagram.

use forecheck_schema::format::{format_percent, format_score};

use super::{ChartText, CurveLine, CurveLines};
use crate::chart::{Axis, ColorRole, Scene, TickFormat};

pub fn build_roc_scene(lines: &CurveLines, width: f64) -> Scene {
    let chart_text = ChartText {
        title: "Hits against false alarms (ROC)",
        caption: "Raise an alarm at or above each threshold in turn. Nearer the top left is better, and the area under a curve is its AUROC.",
        axis_titles: ["Non-events that raised an alarm", "Events caught"],
        reference_label: Some("Guessing"),
    };
    let format_summary = |line: &CurveLine| {
        line.scores
            .auroc
            .value
            .map_or("no curve".into(), |area| format!("area {}", format_score(area)))
    };
    let (mut scene, panel) =
        lines.create_scene(&chart_text, [Axis::PROBABILITY; 2], width, format_summary);
    panel.draw_reference_line(&mut scene, [0.0, 0.0], [1.0, 1.0]);
    for line in lines.visible.iter().filter(|line| !line.curves.roc.is_empty()) {
        let format_threshold =
            if line.scores.brier.value.is_some() { format_percent } else { format_score };
        let format_tooltip = |&[false_positive_rate, true_positive_rate, threshold]: &[f64; 3]| {
            let [false_positive_rate, true_positive_rate] =
                [false_positive_rate, true_positive_rate].map(format_percent);
            format!(
                "At {} or more: {true_positive_rate} of events caught, and an alarm for {false_positive_rate} of non-events.",
                format_threshold(threshold)
            )
        };
        let [false_positive_rate, true_positive_rate, _] = line.curves.roc[0];
        panel.draw_line(
            &mut scene,
            &[[0.0, 0.0], [false_positive_rate, true_positive_rate]],
            2.0,
            line.color,
            0.9,
        );
        line.draw_line(
            &mut scene,
            &panel,
            &line.curves.roc,
            |point| [point[0], point[1]],
            format_tooltip,
        );
    }
    scene
}

pub fn build_murphy_scene(lines: &CurveLines, width: f64) -> Scene {
    let chart_text = ChartText {
        title: "Loss at each threshold (Murphy diagram)",
        caption: "The average loss of someone who acts once the forecast passes their threshold. Lower is better, and the area under a curve is its Brier score.",
        axis_titles: ["Threshold for acting", "Average loss"],
        reference_label: Some("The overall rate"),
    };
    let base_rate = lines.visible.first().map_or(&[][..], |line| &line.curves.murphy_base_rate);
    let points = lines.visible.iter().flat_map(|line| &line.curves.murphy).chain(base_rate);
    let loss_axis =
        Axis::from_values(points.map(|point| point[1]), TickFormat::Number).with_rounded_bounds();
    let format_summary = |line: &CurveLine| {
        format!("area {}", format_score(line.scores.brier.value.unwrap_or_default()))
    };
    let (mut scene, panel) =
        lines.create_scene(&chart_text, [Axis::PROBABILITY, loss_axis], width, format_summary);
    panel.draw_line(&mut scene, base_rate, 1.0, ColorRole::Muted, 0.8);
    let format_tooltip = |point: &[f64; 2]| {
        format!(
            "Acting above {} loses {} on average.",
            format_percent(point[0]),
            format_score(point[1])
        )
    };
    for line in &lines.visible {
        line.draw_line(&mut scene, &panel, &line.curves.murphy, |&point| point, format_tooltip);
    }
    scene
}
