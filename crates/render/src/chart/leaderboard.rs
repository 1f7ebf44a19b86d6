//! The leaders' relative Brier scores, as dots with intervals.

use forecheck_schema::{
    format::{NumberFormat, format_count, format_integer, format_score},
    report::{RankedForecaster, Report},
};

use super::{Axis, ColorRole, Panel, Scene, Text, TickFormat, labels, row_panel::RowPanel};
use crate::tables::{format_interval_name, format_span};

/// One line of the chart: a forecaster, or the heading of a group.
enum ChartLine<'a> {
    Entry(&'a RankedForecaster),
    Heading(usize),
}

#[inline(never)]
pub fn build_scene(report: &Report, width: f64) -> Scene {
    let leaders = report.list_leaders();
    let sentences = leaders
        .iter()
        .map(|entry| format!("{}: {}", format_label(entry), describe_entry(entry).join(" ")));
    let mut scene = Scene {
        width,
        title: "Leaderboard".into(),
        caption: format_caption(report, &leaders),
        description: sentences.collect::<Vec<_>>().join(" "),
        ..Scene::default()
    };
    let mut lines = Vec::new();
    for group in leaders.chunk_by(|a, b| a.group == b.group) {
        lines.extend(group[0].group.map(ChartLine::Heading));
        lines.extend(group.iter().map(|entry| ChartLine::Entry(entry)));
    }
    let format_line = |line: &ChartLine| match *line {
        ChartLine::Heading(group) => format!("Group {group}"),
        ChartLine::Entry(entry) => format_label(entry),
    };
    let names: Vec<String> = lines.iter().map(format_line).collect();
    let values =
        leaders.iter().filter_map(|entry| entry.relative_brier.as_ref()).flat_map(|estimate| {
            estimate.get_displayed_bounds().into_iter().flatten().chain(estimate.value)
        });
    let x = Axis::from_values(values.chain([0.0]), TickFormat::Number);
    let rows = RowPanel::new(&mut scene, &names, x, 6.0);
    for (index, (line, name)) in lines.iter().zip(&names).enumerate() {
        let y = -(index as f64);
        let text = match *line {
            ChartLine::Heading(_) => Text::new([0.0; 2], name),
            ChartLine::Entry(entry) => {
                let is_focused = report.spec.focus.contains(&entry.name);
                let color = if is_focused { ColorRole::Series2 } else { ColorRole::Series1 };
                draw_estimate(&mut scene, &rows.panel, entry, y, color);
                Text::new_heading([0.0; 2], name, if is_focused { color } else { ColorRole::Text })
            }
        };
        rows.draw_label(&mut scene, y, text);
    }
    let frame = rows.panel.frame;
    labels::draw_end_titles(
        &mut scene,
        ["← Better", "Worse →"],
        frame.left,
        frame.bottom + Panel::BOTTOM_MARGIN,
    );
    scene
}

fn draw_estimate(
    scene: &mut Scene,
    panel: &Panel,
    entry: &RankedForecaster,
    y: f64,
    color: ColorRole,
) {
    let Some(estimate) = &entry.relative_brier else { return };
    if let Some([low, high]) = estimate.get_displayed_bounds() {
        panel.draw_error_bar(scene, [low, y], [high, y], color);
    }
    let point = [estimate.value.unwrap_or(0.0), y];
    panel.draw_dot(scene, point, 5.0, color);
    panel.add_tooltip(
        scene,
        point,
        [format_label(entry)].into_iter().chain(describe_entry(entry)).collect(),
    );
}

fn format_caption(report: &Report, leaders: &[&RankedForecaster]) -> String {
    let mut estimates = leaders.iter().filter_map(|entry| entry.relative_brier.as_ref());
    let bar_sentence = estimates
        .find(|estimate| estimate.get_displayed_bounds().is_some())
        .map_or_default(|estimate| {
            let condition = if estimate.if_independent.is_some() {
                ", if the events were independent"
            } else {
                ""
            };
            format!(" A bar is its {}{condition}.", format_interval_name(&report.spec))
        });
    let ranked_count = report.leaderboard.map_or(0, |leaderboard| leaderboard.ranked);
    let count_sentence = match leaders.len() < ranked_count {
        true => format!(" {} of {} are shown.", leaders.len(), format_integer(ranked_count)),
        false => String::new(),
    };
    format!(
        "A dot is a relative Brier score: a forecaster’s error less that of the others on the same questions.{bar_sentence}{count_sentence}"
    )
}

fn format_label(entry: &RankedForecaster) -> String {
    format!("{}. {}", format_integer(entry.rank), entry.name)
}

fn describe_entry(entry: &RankedForecaster) -> Vec<String> {
    let score_sentence = entry.relative_brier.as_ref().and_then(|estimate| {
        let condition = if estimate.if_independent.is_some() { " if independent" } else { "" };
        let interval = estimate.get_displayed_bounds().map_or_default(|bounds| {
            format!(" ({}{condition})", format_span(bounds, NumberFormat::Score))
        });
        let questions = format_count(entry.questions?, "question");
        Some(format!("{}{interval} on {questions}.", format_score(estimate.value?)))
    });
    let rank_sentence =
        entry.rank_low.zip(entry.rank_high).filter(|(low, high)| low < high).map(|(low, high)| {
            format!("The rank could be {} to {}.", format_integer(low), format_integer(high))
        });
    score_sentence.into_iter().chain(rank_sentence).collect()
}
