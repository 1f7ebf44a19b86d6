//! Line chart of the Brier score by lead time. Time runs to the right, so the lead time falls.

use forecheck_schema::{
    format::{capitalize, format_count, format_integer, format_score},
    report::{LeadTimeLine, LeadTimePoint, LeadTimeRange, LeadTimes, Report},
};

use super::{Axis, ColorRole, Panel, Scene, TickFormat, labels};

/// With more lines than this, bands would obscure each other.
const MAX_BAND_COUNT: usize = 2;
/// Right margin in pixels, for half of the last tick label.
const RIGHT_MARGIN: f64 = 16.0;

#[inline(never)]
pub fn build_scene(report: &Report, range_index: usize, width: f64) -> Scene {
    let mut scene = Scene { width, ..Scene::default() };
    let Some(lead_times) = &report.lead_times else { return scene };
    let Some(range) = lead_times.ranges.get(range_index) else { return scene };
    let has_bands = range.forecasters.len() <= MAX_BAND_COUNT;
    let get_band = |point: &LeadTimePoint| {
        point.brier.get_displayed_bounds().filter(|_| has_bands).unwrap_or([f64::NAN; 2])
    };
    let get_value = |point: &LeadTimePoint| point.brier.value.unwrap_or(f64::NAN);
    let points = || range.forecasters.iter().flat_map(|line| &line.points);
    let values = points().flat_map(|point| [0.0, get_value(point), get_band(point)[1]]);
    let axes = [
        Axis::from_values(points().map(|point| -point.lead), TickFormat::Countdown),
        Axis::from_values(values, TickFormat::Number).with_rounded_bounds(),
    ];
    scene.title = "Brier score by lead time".to_owned();
    scene.caption =
        format_caption(report, range, points().any(|point| !get_band(point)[0].is_nan()));
    scene.description = format!("Line chart of the Brier score by lead time. {}", range.sentence);
    let x_title = format!(
        "{}s before the {}",
        capitalize(lead_times.unit.get_noun()),
        lead_times.get_origin_name()
    );
    let panel = Panel::create_full_width(&mut scene, axes, [&x_title, "Brier score"], RIGHT_MARGIN);
    let colored_lines = || range.forecasters.iter().zip((0..).map(ColorRole::from_series_index));
    for (line, color) in colored_lines() {
        let to_span = |point: &LeadTimePoint| [-point.lead, get_band(point)[0], get_band(point)[1]];
        panel.draw_one_of_bands(
            &mut scene,
            &line.points.iter().map(to_span).collect::<Vec<_>>(),
            color,
            range.forecasters.len(),
        );
    }
    for (line, color) in colored_lines() {
        let positions: Vec<_> =
            line.points.iter().map(|point| [-point.lead, get_value(point)]).collect();
        panel.draw_line(&mut scene, &positions, 2.0, color, 1.0);
        for (point, position) in line.points.iter().zip(positions) {
            panel.add_tooltip(
                &mut scene,
                position,
                format_tooltip(report, lead_times, line, point),
            );
        }
    }
    if report.forecasters.len() > 1 {
        let names: Vec<_> = colored_lines()
            .map(|(line, color)| (report.spec.get_label(&line.name), color))
            .collect();
        let top = scene.height + 2.0;
        scene.height = (labels::draw_legend(&mut scene, top, &names) + 2.0).ceil();
    }
    scene
}

fn format_caption(report: &Report, range: &LeadTimeRange, has_bands: bool) -> String {
    let questions = match &range.forecasters[..] {
        [line] => format!("Every point is of the same {}.", format_count(line.questions, report.rows.get_question_noun())),
        _ => "Each line keeps the same questions throughout, but they can differ between forecasters.".to_owned(),
    };
    let has_decided =
        range.forecasters.iter().flat_map(|line| &line.points).any(|point| point.decided > 0);
    let is_conditional = range
        .forecasters
        .iter()
        .flat_map(|line| &line.points)
        .any(|point| point.brier.if_independent.is_some());
    let sentences = [
        Some("Lower is better."),
        Some(&questions),
        has_decided.then_some("A question that was decided early scores 0 from then on."),
        has_bands.then_some(match is_conditional {
            true => "The shading is each point’s interval, if the events were independent.",
            false => "The shading is each point’s interval.",
        }),
        (range.forecasters.len() < report.forecasters.len())
            .then_some("Not every forecaster is shown."),
    ];
    sentences.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

fn format_tooltip(
    report: &Report,
    lead_times: &LeadTimes,
    line: &LeadTimeLine,
    point: &LeadTimePoint,
) -> Vec<String> {
    let condition = if point.brier.if_independent.is_some() { " if independent" } else { "" };
    let interval = point.brier.get_displayed_bounds().map_or_default(|[low, high]| {
        format!("; interval {} to {}{condition}", format_score(low), format_score(high))
    });
    let decided =
        (point.decided > 0).then(|| format!(", {} already decided", format_integer(point.decided)));
    vec![
        format!(
            "{}, {} before the {}",
            report.spec.get_label(&line.name),
            lead_times.unit.format_lead(point.lead),
            lead_times.get_origin_name()
        ),
        format!("Brier score {}{interval}.", point.brier.value.map_or_default(format_score)),
        format!(
            "{}{}.",
            format_count(line.questions, report.rows.get_question_noun()),
            decided.unwrap_or_default()
        ),
    ]
}
