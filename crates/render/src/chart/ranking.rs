//! Each forecaster's paired score difference from the best, with its interval.

use forecheck_numerics::stats::{Interval, IntervalEstimate};
use forecheck_schema::{
    format::{format_integer, format_score},
    report::{RankedForecaster, Report, Scores},
};

use super::{Axis, ColorRole, Panel, Scene, Text, TickFormat, labels, row_panel::RowPanel};

const MAX_ROW_COUNT: usize = 30;

#[inline(never)]
pub fn build_scene(report: &Report, width: f64) -> Scene {
    let entries = report.list_gaps_to_best();
    let visible_entries = &entries[..entries.len().min(MAX_ROW_COUNT)];
    let sentences = visible_entries
        .iter()
        .map(|entry| format!("{}: {}", format_label(entry), format_tooltip(entry.1)));
    let mut scene = Scene {
        width,
        title: "Each against the best".into(),
        caption: "A hollow dot cannot be told apart from the first, allowing for the number of pairs. Each bar is the interval for that pair alone.".into(),
        description: sentences.collect::<Vec<_>>().join(" "),
        ..Scene::default()
    };
    if report.forecasters.iter().any(Scores::has_conditional_intervals) {
        scene.caption += " It holds only if the events were independent.";
    }
    if visible_entries.len() < entries.len() {
        scene.caption +=
            &format!(" The first {MAX_ROW_COUNT} of {} are shown.", format_integer(entries.len()));
    }
    let names: Vec<String> = visible_entries.iter().map(format_label).collect();
    let bounds = visible_entries
        .iter()
        .filter_map(|(_, entry)| get_difference_from_best(entry))
        .flat_map(|difference| [difference.interval.low, difference.interval.high]);
    let x = Axis::from_values(bounds.chain([0.0]), TickFormat::Number);
    let rows = RowPanel::new(&mut scene, &names, x, 24.0);
    let panel = &rows.panel;
    for (row_index, ((_, entry), name)) in visible_entries.iter().zip(names).enumerate() {
        let forecaster_index =
            report.forecasters.iter().position(|scores| scores.name == entry.name);
        let (color, y) =
            (ColorRole::from_series_index(forecaster_index.unwrap_or(0)), -(row_index as f64));
        let point = [get_difference_from_best(entry).map_or(0.0, |difference| difference.value), y];
        rows.draw_label(&mut scene, y, Text::new_heading([0.0; 2], &name, color));
        if let Some(IntervalEstimate { interval, .. }) = get_difference_from_best(entry) {
            panel.draw_error_bar(&mut scene, [interval.low, y], [interval.high, y], color);
        }
        panel.draw_dot(&mut scene, point, 5.0, color);
        if entry.gap_to_best.is_some() && !entry.is_significant {
            panel.draw_dot(&mut scene, point, 2.0, ColorRole::Background);
        }
        panel.add_tooltip(&mut scene, point, vec![name, format_tooltip(entry)]);
    }
    let x_title = &format!("{}, worse by", report.get_ranking_metric().get_label());
    labels::draw_axis_titles(
        &mut scene,
        [x_title, "Better"],
        8.0,
        panel.frame.bottom + Panel::BOTTOM_MARGIN,
    );
    scene
}

/// Without an interval, both limits are the value.
fn get_difference_from_best(entry: &RankedForecaster) -> Option<IntervalEstimate> {
    let estimate = &entry.gap_to_best.as_ref()?.estimate;
    let value = estimate.value?;
    let [low, high] = estimate.get_displayed_bounds().unwrap_or([value; 2]);
    Some(IntervalEstimate { value, interval: Interval { low, high } })
}

fn format_label((rank, entry): &(usize, &RankedForecaster)) -> String {
    format!("{rank}. {}", entry.name)
}

fn format_tooltip(entry: &RankedForecaster) -> String {
    let Some(difference) = get_difference_from_best(entry) else {
        return format!("The best score, {}.", format_score(entry.score));
    };
    let [value, low, high] =
        [difference.value, difference.interval.low, difference.interval.high].map(format_score);
    if entry.gap_to_best.as_ref().is_some_and(|gap| gap.estimate.low.is_none()) {
        let interval =
            if low == high { String::new() } else { format!(" ({low} to {high} if independent)") };
        return format!("Worse by {value}{interval}, on these events.");
    }
    let verdict =
        if entry.is_significant { "more than chance explains" } else { "which could be chance" };
    format!("Worse by {value} (interval {low} to {high}), {verdict}.")
}
