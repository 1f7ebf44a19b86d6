//! Breakdown charts. Each scene is empty if the report has no breakdown.

pub mod heat_map;
pub mod trend;

use forecheck_schema::{
    format::format_integer,
    report::{Group, Report},
};

use super::{
    Scene, Viewport, reliability,
    reliability::{ReliabilityCurve, ReliabilityPlot},
};

#[inline(never)]
pub fn build_small_multiples(
    report: &Report,
    forecaster: usize,
    groups: [usize; 2],
    viewport: Viewport,
) -> Scene {
    let (visible_groups, note) = select_group_range(report, groups);
    let forecaster_filter =
        (report.forecasters.len() > reliability::MAX_OVERLAID_CURVES).then_some(forecaster);
    let curves: Vec<_> = visible_groups
        .iter()
        .map(|&(index, group)| {
            ReliabilityCurve::from_scores(&group.forecasters, Some(index), forecaster_filter)
        })
        .collect();
    let plots = visible_groups.iter().zip(&curves);
    let plots: Vec<ReliabilityPlot> = plots
        .map(|((_, group), curves)| ReliabilityPlot { heading: &group.name, curves })
        .collect();
    let mut scene = reliability::build_small_multiples(&plots, viewport).0;
    let title_suffix = forecaster_filter
        .and_then(|index| report.forecasters.get(index))
        .map(|scores| format!(", for {}", scores.name));
    scene.title =
        format!("Calibration by {}{}", format_grouping(report), title_suffix.unwrap_or_default());
    if report
        .groups
        .iter()
        .flat_map(|group| &group.forecasters)
        .any(|scores| scores.categorical.is_some())
    {
        scene.caption += reliability::get_pooling_note(report);
    }
    scene.caption += &note;
    scene
}

fn format_grouping(report: &Report) -> String {
    report.spec.list_by_labels().join(" and ")
}

/// Returns the groups in `from..to` with their indices, and a caption note if any group is omitted.
fn select_group_range(report: &Report, [from, to]: [usize; 2]) -> (Vec<(usize, &Group)>, String) {
    let visible_groups: Vec<_> = report.groups.iter().enumerate().take(to).skip(from).collect();
    let truncation_note = format!(
        " {} of {} groups are shown.",
        visible_groups.len(),
        format_integer(report.groups.len())
    );
    let note =
        if visible_groups.len() < report.groups.len() { truncation_note } else { String::new() };
    (visible_groups, note)
}
