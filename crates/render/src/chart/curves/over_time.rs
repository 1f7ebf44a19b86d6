//! Cumulative skill through time, and the reference rate that it is measured against.

use forecheck_numerics::stats::curves::downsample_evenly;
use forecheck_schema::{calendar, format::format_percent, report::SkillTimePoint};

use super::{ChartText, CurveLine, CurveLines};
use crate::chart::{Axis, ColorRole, Scene, TickFormat};

pub fn build_skill_scene(lines: &CurveLines, width: f64) -> Scene {
    let chart_text = ChartText {
        title: "Skill so far",
        caption: "Skill over every forecast made up to each time. It swings widely at first, when it rests on few outcomes, and may then leave the chart.",
        axis_titles: ["When the forecast was made", "Cumulative skill"],
        reference_label: Some("The reference"),
    };
    let skills_after_burn_in = lines.visible.iter().flat_map(|line| {
        let points = &line.curves.over_time;
        points[points.len() / 10..].iter().filter_map(|point| point.skill)
    });
    let skill_axis = Axis::from_values(skills_after_burn_in.chain([0.0]), TickFormat::Percent)
        .with_rounded_bounds();
    let format_value =
        |point: &SkillTimePoint| point.skill.map_or("undefined".to_owned(), format_percent);
    let format_summary = |line: &CurveLine| format_series_summary(line, format_value);
    let (mut scene, panel) = lines.create_scene(
        &chart_text,
        [build_time_axis(lines), skill_axis],
        width,
        format_summary,
    );
    panel.draw_reference_line(&mut scene, [panel.x.from, 0.0], [panel.x.to, 0.0]);
    for line in &lines.visible {
        let to_point = |point: &SkillTimePoint| [point.time, point.skill.unwrap_or(f64::NAN)];
        let format_tooltip = |point: &SkillTimePoint| {
            format!("Up to {}, skill was {}.", format_time(line, point), format_value(point))
        };
        line.draw_line(&mut scene, &panel, &line.curves.over_time, to_point, format_tooltip);
    }
    scene
}

/// Plots the reference rate and the cumulative observed rate over one forecaster's rows.
pub fn build_reference_scene(lines: &CurveLines, width: f64) -> Scene {
    let chart_text = ChartText {
        title: "The reference rate",
        caption: "How often it had happened on the rows scored so far, and in grey the reference forecast that skill is measured against.",
        axis_titles: ["When the forecast was made", "Rate"],
        reference_label: Some("The reference"),
    };
    // The line plots outcomes, so it is not labeled with the forecaster's name.
    let visible =
        lines.visible.iter().map(|&line| CurveLine { name: "Happened so far", ..line }).collect();
    let lines = &CurveLines { visible, ..*lines };
    let points = lines.visible.iter().flat_map(|line| &line.curves.over_time);
    let rates = points.flat_map(|point| [point.reference, point.observed]);
    let rate_axis =
        Axis::from_values(rates.chain([0.0]), TickFormat::Percent).with_rounded_bounds();
    let format_summary =
        |line: &CurveLine| format_series_summary(line, |point| format_percent(point.reference));
    let (mut scene, panel) =
        lines.create_scene(&chart_text, [build_time_axis(lines), rate_axis], width, format_summary);
    for line in &lines.visible {
        let points = &line.curves.over_time;
        let references: Vec<_> = points.iter().map(|point| [point.time, point.reference]).collect();
        let format_tooltip = |point: &SkillTimePoint| {
            let [observed, reference] = [point.observed, point.reference].map(format_percent);
            format!(
                "Up to {}, it happened {observed} of the time. The reference was {reference}.",
                format_time(line, point)
            )
        };
        line.draw_line(
            &mut scene,
            &panel,
            points,
            |point| [point.time, point.observed],
            format_tooltip,
        );
        panel.draw_line(&mut scene, &references, 1.5, ColorRole::Muted, 1.0);
    }
    scene
}

fn build_time_axis(lines: &CurveLines) -> Axis {
    let is_calendar = lines.visible.iter().any(|line| line.curves.is_calendar);
    let times =
        lines.visible.iter().flat_map(|line| &line.curves.over_time).map(|point| point.time);
    Axis::from_values(times, if is_calendar { TickFormat::Date } else { TickFormat::Number })
}

fn format_time(line: &CurveLine, point: &SkillTimePoint) -> String {
    if line.curves.is_calendar { calendar::format_date(point.time) } else { point.time.to_string() }
}

/// Formats up to four evenly spaced points of `line` as text.
fn format_series_summary(
    line: &CurveLine,
    format_value: impl Fn(&SkillTimePoint) -> String,
) -> String {
    let points = downsample_evenly(&line.curves.over_time, 4);
    let formatted =
        points.map(|point| format!("{} at {}", format_value(point), format_time(line, point)));
    formatted.collect::<Vec<_>>().join("; ")
}
