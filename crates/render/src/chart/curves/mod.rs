//! The diagnostic charts, drawn from a report's `curves`.

mod corp;
mod decisions;
mod over_time;

use forecheck_numerics::stats::curves::downsample_evenly;
use forecheck_schema::{
    format::format_integer,
    report::{Curves, Report, Scores},
};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{Axis, ColorRole, Panel, Point, Scene, Viewport, labels};

/// Equals the number of series colors.
const MAX_LINE_COUNT: usize = 6;
/// Tooltips per line. The arrow keys step through them.
const TOOLTIPS_PER_LINE: usize = 40;
/// Right margin in pixels, for half of the last tick label.
const RIGHT_MARGIN: f64 = 16.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum CurveKind {
    Corp,
    Roc,
    Murphy,
    Skill,
    Reference,
}

impl CurveKind {
    #[inline(never)]
    pub(super) fn build_scene(
        self,
        report: &Report,
        forecaster_filter: Option<usize>,
        viewport: Viewport,
    ) -> Scene {
        let lines = &CurveLines::from_report(report, forecaster_filter);
        let mut scene = match self {
            Self::Corp => {
                corp::build_corp_scene(lines, report.spec.get_confidence_level(), viewport)
            }
            Self::Roc => decisions::build_roc_scene(lines, viewport.width),
            Self::Murphy => decisions::build_murphy_scene(lines, viewport.width),
            Self::Skill => over_time::build_skill_scene(lines, viewport.width),
            Self::Reference => over_time::build_reference_scene(lines, viewport.width),
        };
        if !matches!(self, Self::Skill) {
            scene.caption += super::reliability::get_pooling_note(report);
        }
        scene
    }
}

/// One forecaster's data series in a chart.
#[derive(Clone, Copy)]
struct CurveLine<'a> {
    /// Shown in the legend and tooltips.
    name: &'a str,
    scores: &'a Scores,
    curves: &'a Curves,
    color: ColorRole,
}

/// The forecasters drawn in a chart, and the count of those omitted.
struct CurveLines<'a> {
    visible: Vec<CurveLine<'a>>,
    hidden_count: usize,
}

impl<'a> CurveLines<'a> {
    /// Selects the best `MAX_LINE_COUNT` forecasters, or only the one at index `forecaster_filter`.
    fn from_report(report: &'a Report, forecaster_filter: Option<usize>) -> Self {
        let is_crowded = forecaster_filter.is_none() && report.forecasters.len() > MAX_LINE_COUNT;
        let indices = match forecaster_filter {
            Some(index) => vec![index],
            None if is_crowded => report.list_forecasters_by_rank(),
            None => (0..report.forecasters.len()).collect(),
        };
        let make_line = |(position, index): (usize, usize)| {
            let (scores, curves) = (report.forecasters.get(index)?, report.curves.get(index)?);
            let color = ColorRole::from_series_index(if is_crowded { position } else { index });
            Some(CurveLine { name: &scores.name, scores, curves, color })
        };
        let hidden_count = report.forecasters.len().saturating_sub(MAX_LINE_COUNT);
        Self {
            visible: indices
                .into_iter()
                .enumerate()
                .filter_map(make_line)
                .take(MAX_LINE_COUNT)
                .collect(),
            hidden_count: if is_crowded { hidden_count } else { 0 },
        }
    }

    /// Creates a titled scene with a legend below its panel. `format_summary` describes each line.
    fn create_scene(
        &self,
        chart_text: &ChartText,
        axes: [Axis; 2],
        width: f64,
        format_summary: impl Fn(&CurveLine) -> String,
    ) -> (Scene, Panel) {
        let summaries = self
            .visible
            .iter()
            .map(|line| format!(" {}: {}.", line.scores.name, format_summary(line)));
        let mut scene = Scene {
            width,
            title: chart_text.title.to_owned(),
            caption: chart_text.caption.to_owned(),
            description: format!("{}.{}", chart_text.title, summaries.collect::<String>()),
            ..Scene::default()
        };
        if self.hidden_count > 0 {
            scene.caption += &format!(
                " The first {MAX_LINE_COUNT} of {} are shown.",
                format_integer(MAX_LINE_COUNT + self.hidden_count)
            );
        }
        let panel =
            Panel::create_full_width(&mut scene, axes, chart_text.axis_titles, RIGHT_MARGIN);
        let names = self.visible.iter().map(|line| (line.name, line.color));
        let names: Vec<_> =
            names.chain(chart_text.reference_label.map(|name| (name, ColorRole::Muted))).collect();
        let top = scene.height + 2.0;
        scene.height = (labels::draw_legend(&mut scene, top, &names) + 2.0).ceil();
        (scene, panel)
    }
}

struct ChartText<'a> {
    title: &'a str,
    caption: &'a str,
    axis_titles: [&'a str; 2],
    /// Legend label of the gray reference line.
    reference_label: Option<&'a str>,
}

impl CurveLine<'_> {
    /// Draws `items` at the positions given by `to_point`, with tooltips on an evenly spaced subset.
    fn draw_line<T>(
        &self,
        scene: &mut Scene,
        panel: &Panel,
        items: &[T],
        to_point: impl Fn(&T) -> Point,
        format_tooltip: impl Fn(&T) -> String,
    ) {
        let points: Vec<Point> = items.iter().map(&to_point).collect();
        match points[..] {
            [point] => panel.draw_dot(scene, point, 4.0, self.color),
            _ => panel.draw_line(scene, &points, 2.0, self.color, 0.9),
        }
        for item in downsample_evenly(items, TOOLTIPS_PER_LINE) {
            panel.add_tooltip(
                scene,
                to_point(item),
                vec![self.name.to_owned(), format_tooltip(item)],
            );
        }
    }
}
