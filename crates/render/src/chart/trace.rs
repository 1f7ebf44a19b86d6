//! Line chart of one cluster's forecasts over time, with its outcome.

use forecheck_schema::{
    calendar,
    format::{format_count, format_percent},
    report::{TimeAxisKind, Trace, TracePoint, TraceSeries},
};

use super::{Axis, ColorRole, Panel, Scene, TickFormat, labels};

const MAX_LINE_COUNT: usize = 12;
/// Tooltips are downsampled to about this many per line.
const MAX_TOOLTIPS_PER_LINE: usize = 200;

#[inline(never)]
pub fn build_scene(trace: &Trace, width: f64) -> Scene {
    let lines = &trace.lines[..trace.lines.len().min(MAX_LINE_COUNT)];
    let mut scene = Scene {
        width,
        title: trace.name.clone(),
        caption: format_caption(trace),
        ..Scene::default()
    };
    let summaries: Vec<String> = lines.iter().filter_map(format_summary).collect();
    scene.description = format!("Line chart of the forecasts in order. {}", summaries.join(" "));

    let (ticks, title) = match trace.axis_kind {
        TimeAxisKind::Dates => (TickFormat::Date, "Date"),
        TimeAxisKind::Numbers => (TickFormat::Number, "Time"),
        TimeAxisKind::Count => (TickFormat::Number, "Forecast, in order"),
    };
    let x = Axis::from_values(lines.iter().flat_map(|line| &line.steps).map(|step| step.at), ticks);
    let title = if trace.axis_kind == TimeAxisKind::Dates && x.to - x.from < 1.0 {
        &format!("Time (UTC) from {}", calendar::format_date(x.from.floor()))
    } else {
        title
    };
    let right_margin =
        labels::compute_label_margin(&scene, lines.iter().map(|line| line.name.as_str()));
    let panel = Panel::create_full_width(
        &mut scene,
        [x, Axis::PROBABILITY],
        [title, "Forecast chance"],
        right_margin,
    );
    let has_sides = lines.array_windows().any(|[line, next]| line.forecaster == next.forecaster);
    let mut end_labels = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        let color = ColorRole::from_series_index(if has_sides { index } else { line.forecaster });
        draw_line(&mut scene, &panel, line, trace.axis_kind, color);
        let make_end_label = |last: &TracePoint| {
            (line.name.as_str(), color, panel.to_pixel([last.at, last.forecast])[1])
        };
        end_labels.extend(line.steps.last().map(make_end_label));
    }
    labels::draw_end_labels(&mut scene, panel.frame, &end_labels);
    scene
}

fn draw_line(
    scene: &mut Scene,
    panel: &Panel,
    line: &TraceSeries,
    time_axis_kind: TimeAxisKind,
    color: ColorRole,
) {
    let points: Vec<_> = line.steps.iter().map(|step| [step.at, step.forecast]).collect();
    panel.draw_line(scene, &points, 2.0, color, 1.0);
    // Draw a dot at the end of each run of equal outcomes: one dot, unless the outcome varies in the cluster.
    let runs = line.steps.chunk_by(|a, b| a.outcome == b.outcome);
    for last in runs.filter_map(<[TracePoint]>::last).rev().take(MAX_TOOLTIPS_PER_LINE) {
        panel.draw_dot(scene, [last.at, last.outcome], 4.0, ColorRole::Text);
    }
    points.last().into_iter().for_each(|&last| panel.draw_dot(scene, last, 2.5, color));
    for step in line
        .steps
        .iter()
        .rev()
        .step_by(line.steps.len().div_ceil(MAX_TOOLTIPS_PER_LINE).max(1))
        .rev()
    {
        let time_label = if time_axis_kind == TimeAxisKind::Dates {
            calendar::format_date(step.at)
        } else {
            step.at.to_string()
        };
        let forecast_text =
            format!("It said {}, and {}.", format_percent(step.forecast), describe_outcome(step));
        let mut lines = vec![format!("{}, {time_label}", line.name), forecast_text];
        // A published trace has its line numbers set to 0.
        lines.extend((step.line > 0).then(|| format!("Line {} of the file.", step.line)));
        panel.add_tooltip(scene, [step.at, step.forecast], lines);
    }
}

fn describe_outcome(step: &TracePoint) -> &'static str {
    match step.outcome {
        1.0 => "it happened",
        0.0 => "it did not happen",
        _ => "it was a tie",
    }
}

fn format_summary(line: &TraceSeries) -> Option<String> {
    let (first, last) = (line.steps.first()?, line.steps.last()?);
    let (from, to, rows) = (
        format_percent(first.forecast),
        format_percent(last.forecast),
        format_count(line.rows, "forecast"),
    );
    let course = match line.rows {
        1 => format!("stood at {to}"),
        _ => format!("went from {from} to {to} in {rows}"),
    };
    Some(format!("{} {course}, and {}.", line.name, describe_outcome(last)))
}

fn format_caption(trace: &Trace) -> String {
    let is_downsampled = trace.lines.iter().any(|line| line.steps.len() < line.rows);
    let parts = [
        trace.lines.first().and_then(format_summary),
        Some("The large dot is the outcome.".to_owned()),
        (trace.axis_kind == TimeAxisKind::Count)
            .then(|| "Forecasts with the same time, or none, are in the file's order.".to_owned()),
        is_downsampled
            .then(|| "There are too many to draw, so some are skipped evenly.".to_owned()),
        (trace.lines.len() > MAX_LINE_COUNT).then(|| {
            format!("The first {MAX_LINE_COUNT} of {} lines are shown.", trace.lines.len())
        }),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
}
