//! Reliability chart of a categorical report: one panel per category.

use forecheck_schema::report::{BinQuery, Report};

use super::{MAX_OVERLAID_CURVES, ReliabilityCurve, ReliabilityPlot, build_small_multiples};
use crate::chart::{Scene, Viewport};

/// `curves` are the selected forecasters' pooled curves. Returns `None` if the categories are not shared,
/// or if there are too many forecasters for one panel.
pub fn build_scene(
    report: &Report,
    curves: &[ReliabilityCurve],
    viewport: Viewport,
) -> Option<Scene> {
    let categories = report.forecasters.first()?.get_categories();
    if categories.is_empty() || curves.len() > MAX_OVERLAID_CURVES {
        return None;
    }
    let build_curves = |category_index: usize| {
        let to_category_curve = curves.iter().filter_map(|curve| {
            let query = BinQuery { category: Some(category_index), ..curve.base_query? };
            let bins =
                &report.forecasters[query.forecaster].get_categories().get(category_index)?.bins;
            Some(ReliabilityCurve { bins, base_query: Some(query), ..*curve })
        });
        to_category_curve.collect::<Vec<_>>()
    };
    let category_curves: Vec<_> = (0..categories.len()).map(build_curves).collect();
    let plots = categories.iter().zip(&category_curves);
    let plots: Vec<ReliabilityPlot> = plots
        .map(|(category, curves)| ReliabilityPlot { heading: &category.name, curves })
        .collect();
    let mut scene = build_small_multiples(&plots, viewport).0;
    scene.caption = format!("Each panel is one outcome against the rest. {}", scene.caption);
    Some(scene)
}
