//! Heat map of one forecaster's calibration gap by group and bin.

use forecheck_schema::{
    format::{format_bin_label, format_count, format_decimal, format_percent},
    report::{Bin, BinQuery, Report},
};

use super::{format_grouping, select_group_range};
use crate::chart::{Align, Axis, ColorRole, Panel, Rect, Scene, Text, TickFormat, labels};

/// The absolute gap at which the color scale saturates. Fixed for all forecasters and pages.
const SATURATION_GAP: f64 = 0.2;
const TOP_MARGIN: f64 = 62.0;

#[inline(never)]
pub fn build_scene(report: &Report, forecaster: usize, groups: [usize; 2], width: f64) -> Scene {
    let mut scene = Scene { width, ..Scene::default() };
    let (Some(breakdown), Some(overall_scores)) =
        (&report.breakdown, report.forecasters.get(forecaster))
    else {
        return scene;
    };
    let (visible_groups, note) = select_group_range(report, groups);
    scene.title = format!("Where {} misses, by {}", overall_scores.name, format_grouping(report));
    scene.caption = format_caption(report.forecasters.len()) + &note;
    scene.description =
        format!("Heat map of each group's gap in each bin. {}", breakdown.flagged_cells.sentence);
    let legend = [("Forecast too high", ColorRole::Below), ("Too low", ColorRole::Above)];
    labels::draw_legend(&mut scene, 0.0, &legend);

    let left = labels::compute_label_margin(
        &scene,
        visible_groups.iter().map(|(_, group)| group.name.as_str()),
    );
    let height = visible_groups.len() as f64 * if visible_groups.len() > 24 { 18.0 } else { 30.0 };
    let panel = Panel {
        frame: Rect::from_size([left, TOP_MARGIN], width - left - 2.0, height),
        x: Axis::from_values([0.0, overall_scores.bins.len() as f64], TickFormat::Number),
        y: Axis::from_values([0.0, visible_groups.len() as f64], TickFormat::Number),
    };
    draw_column_headers(&mut scene, &panel, &overall_scores.bins);
    for (&(group_index, group_scores), top) in
        visible_groups.iter().zip((1..=visible_groups.len()).rev())
    {
        let Some(scores) = group_scores.forecasters.get(forecaster) else { continue };
        let top = top as f64;
        let name = Text::new([left - 7.0, panel.to_pixel([0.0, top - 0.5])[1]], &group_scores.name);
        scene.add_text(
            Text { color: ColorRole::Text, ..name }
                .with_alignment(Align::End)
                .truncate_to_width(left - 7.0),
        );
        for (bin_index, bin) in scores.bins.iter().enumerate().filter(|(_, bin)| bin.rows > 0) {
            let corners = [[bin_index as f64, top], [bin_index as f64 + 1.0, top - 1.0]]
                .map(|corner| panel.to_pixel(corner));
            let (frame, is_sparse) = (
                Rect::from_corners(corners[0], corners[1]),
                breakdown.has_too_few_clusters(scores, bin),
            );
            draw_cell(&mut scene, frame, bin, is_sparse);
            scene.add_tooltip(
                frame,
                frame.get_center(),
                format_tooltip(&group_scores.name, bin, is_sparse),
            );
            scene.set_last_tooltip_query(BinQuery {
                category: None,
                forecaster,
                bin: bin_index,
                group: Some(group_index),
            });
        }
    }
    let title = Text::new([width, 30.0], "Forecast chance →").with_alignment(Align::End);
    scene.add_text(Text { color: ColorRole::Text, ..title });
    scene.height = TOP_MARGIN + height + 2.0;
    scene
}

/// Labels columns with their bin's lower edge, skipping columns so that labels do not overlap.
fn draw_column_headers(scene: &mut Scene, panel: &Panel, bins: &[Bin]) {
    let make_header = |(bin_index, bin): (usize, &Bin)| {
        Text::new(
            [panel.to_pixel([bin_index as f64, 0.0])[0] + 1.0, TOP_MARGIN - 11.0],
            &format_percent(bin.from),
        )
    };
    let headers: Vec<Text> = bins.iter().enumerate().map(make_header).collect();
    let max_width = headers.iter().map(Text::estimate_width).fold(0.0, f64::max) + 4.0;
    let stride = (max_width * bins.len() as f64 / panel.frame.get_width()).ceil().max(1.0) as usize;
    let visible_headers = headers
        .into_iter()
        .step_by(stride)
        .filter(|header| header.at[0] + header.estimate_width() <= panel.frame.right);
    visible_headers.for_each(|header| scene.add_text(header));
}

fn draw_cell(scene: &mut Scene, frame: Rect, bin: &Bin, is_sparse: bool) {
    let gap = bin.gap.value.unwrap_or(0.0);
    let inset = (frame.get_width() / 8.0).min(1.0);
    let inner = Rect::from_size(
        [frame.left + inset, frame.top + 1.0],
        frame.get_width() - 2.0 * inset,
        frame.get_height() - 2.0,
    );
    let (color, opacity) = match is_sparse {
        true => (ColorRole::Grid, 0.8),
        false => (
            if gap < 0.0 { ColorRole::Below } else { ColorRole::Above },
            0.04 + 0.5 * (gap.abs() / SATURATION_GAP).min(1.0),
        ),
    };
    scene.add_polygon(&inner.get_corners(), color, opacity);
    if bin.flagged {
        let [a, b, c, d] = inner.get_corners();
        scene.add_line(&[a, b, c, d, a, b], 1.5, ColorRole::Text, 1.0);
    }
    let text =
        Text::new(frame.get_center(), &format_percentage_points(gap)).with_alignment(Align::Middle);
    let text = Text {
        size: 11.0,
        color: if is_sparse { ColorRole::Muted } else { ColorRole::Text },
        bold: bin.flagged,
        ..text
    };
    if frame.get_width() >= 26.0 {
        scene.add_text(text);
    }
}

/// Formats `gap` as signed percentage points.
fn format_percentage_points(gap: f64) -> String {
    let digits = format_decimal(gap * 100.0, usize::from(gap.abs() < 0.0095));
    if gap >= 0.0005 { format!("+{digits}") } else { digits }
}

fn format_tooltip(group: &str, bin: &Bin, is_sparse: bool) -> Vec<String> {
    let [forecast, observed] =
        [bin.mean_forecast, bin.observed].map(|rate| format_percent(rate.unwrap_or(0.0)));
    let gap = format_percentage_points(bin.gap.value.unwrap_or(0.0));
    let interval = bin.gap.get_displayed_bounds().map_or_default(|bounds| {
        let [low, high] = bounds.map(format_percentage_points);
        let condition = if bin.gap.if_independent.is_some() { " if independent" } else { "" };
        format!("; interval {low} to {high}{condition}")
    });
    let mut lines = vec![
        format!("{group}, {}", format_bin_label(bin.from, bin.to)),
        format!("When it said about {forecast}, it happened {observed} of the time."),
        format!("Gap {gap} points{interval}."),
        format!(
            "{} in {}.",
            format_count(bin.rows, "row"),
            format_count(bin.clusters, "independent event")
        ),
    ];
    lines.extend(is_sparse.then(|| "Too little independent data to tell.".to_owned()));
    lines.extend(bin.flagged.then(|| "Further off than chance explains.".to_owned()));
    lines
}

fn format_caption(forecaster_count: usize) -> String {
    let caption = "Each square is how often it happened less the mean forecast, in percentage points. \
        Grey squares have too little data to tell. An outlined square is further off than chance explains.";
    let binning_note =
        " Each forecaster is binned by its own forecasts, so their bins hold different rows.";
    caption.to_owned() + if forecaster_count > 1 { binning_note } else { "" }
}
