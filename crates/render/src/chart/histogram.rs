//! Histogram of forecast probabilities, with the selected window shaded.

use forecheck_schema::{
    format::{format_count, format_percent},
    report::Report,
};

use super::{Axis, ColorRole, Panel, Rect, Scene, TickFormat};

/// Plots all rows of `forecaster`, or with `first_only` the first row of each cluster.
#[inline(never)]
pub fn build_scene(report: &Report, forecaster: usize, first_only: bool, width: f64) -> Scene {
    let mut scene = Scene { width, ..Scene::default() };
    let selection = report.distribution.as_ref().and_then(|distribution| {
        let histograms = distribution.forecasters.get(forecaster)?;
        Some((
            if first_only { histograms.first.as_ref()? } else { &histograms.all },
            distribution.window,
        ))
    });
    let Some((histogram, [from, to])) = selection else { return scene };
    let Some(scores) = report.forecasters.get(forecaster) else { return scene };
    let (name, row_count) = (&scores.name, histogram.overall.rows);
    let compute_share = |count: usize| count as f64 / row_count as f64;
    let iter_bars = || {
        histogram
            .bars
            .iter()
            .zip(0..)
            .map(|(&count, percentage)| (count, f64::from(percentage) / 100.0))
    };
    let (max_count, mode) = iter_bars().max_by_key(|&(count, _)| count).unwrap_or_default();

    scene.title = if first_only {
        format!("{name}: each question's first forecast")
    } else {
        format!("{name}: every forecast")
    };
    let window_share = format_percent(compute_share(histogram.overall.inside));
    scene.caption = format!(
        "Of {}, {window_share} are in the shaded window, from {} to {}. The commonest is about {}.",
        format_count(row_count, "forecast"),
        format_percent(from),
        format_percent(to),
        format_percent(mode)
    );
    scene.description = format!("Histogram of forecasts. {}", scene.caption);

    let x = Axis { from: -0.005, to: 1.005, ticks: TickFormat::Percent };
    let y = Axis::from_values([0.0, compute_share(max_count)], TickFormat::Percent)
        .with_rounded_bounds();
    let panel = Panel::create_full_width(
        &mut scene,
        [x, y],
        ["Forecast chance", "Share of forecasts"],
        16.0,
    );
    panel.draw_rect(&mut scene, [[from, 0.0], [to, panel.y.to]], ColorRole::Muted, 0.16);
    for (count, probability) in iter_bars().filter(|&(count, _)| count > 0) {
        // A nonzero count is drawn at least one pixel high.
        let top = compute_share(count).max(panel.y.to / panel.frame.get_height());
        let corners = [[probability - 0.005, 0.0], [probability + 0.005, top]];
        let bar =
            panel.draw_rect(&mut scene, corners, ColorRole::from_series_index(forecaster), 0.85);
        let count_text = format!(
            "{}, or {} of all.",
            format_count(count, "forecast"),
            format_percent(compute_share(count))
        );
        let column = Rect { top: panel.frame.top, ..bar };
        scene.add_tooltip(
            column,
            [bar.get_center()[0], bar.top],
            vec![format!("About {}", format_percent(probability)), count_text],
        );
    }
    scene
}
