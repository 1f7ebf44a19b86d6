//! Lays out a `Report` as a `Scene`, and renders a `Scene` to canvas or SVG.
//!
//! To add a chart, give it a variant of [`Chart`] and a file that lays it out with [`Panel`].
//! The page's chart element and the SVG writer then draw it with no further code.

mod axis;
mod breakdown;
mod clip;
mod curves;
mod frame;
mod histogram;
pub mod labels;
mod lead_time;
mod leaderboard;
mod paint;
mod palette;
mod panel;
mod publishing;
mod ranking;
mod recalibration;
pub mod reliability;
mod row_panel;
mod scene;
mod series;
mod standalone;
mod svg;
mod table;
mod trace;

pub use axis::{Axis, TickFormat};
pub use curves::CurveKind;
use forecheck_schema::{
    Metric,
    report::{Report, Trace},
};
pub use frame::{Grid, Point, Rect};
pub use paint::{STEPS_PER_PIXEL, paint_scene};
pub use palette::{ColorRole, CustomStyle, Theme};
pub use panel::Panel;
pub use scene::{Align, Scene, ScenePrimitive, Text, TooltipRegion};
use serde::{Deserialize, Serialize};
pub use series::Series;
pub use svg::render_svg;
use tsify::Tsify;

/// The chart type and its parameters.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Chart {
    /// Observed frequency against forecast probability.
    Reliability {
        /// Forecaster index in the report; all forecasters if omitted.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        forecaster: Option<usize>,
    },
    /// A reliability chart for each group in the index range `groups`. A second forecaster is drawn too.
    Multiples { forecaster: usize, groups: [usize; 2] },
    /// The calibration gap in each bin of each group in the index range `groups`.
    HeatMap { forecaster: usize, groups: [usize; 2] },
    /// A metric across ordered groups. `forecaster` is used only with two grouping columns.
    Trend { measure: Metric, forecaster: usize },
    /// Histogram of all forecasts, or with `first` of each cluster's first forecast.
    Histogram { forecaster: usize, first: bool },
    /// Reports do not contain traces, so this variant holds the data.
    Trace { trace: Trace },
    /// The fitted recalibration maps, over the reliability of the audited rows.
    Maps {
        /// Group index in the audit; all rows if omitted.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        group: Option<usize>,
    },
    /// Each period's Brier score change under a map fitted to the other periods.
    HeldOut {
        /// Group index in the audit; all rows if omitted.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        group: Option<usize>,
    },
    /// The Brier score by lead time, in the range at index `range`. Needs `View::LeadTime`.
    LeadTime { range: usize },
    /// One of the charts that need `View::Curves`.
    Curve {
        curve: CurveKind,
        /// Forecaster index in the report; the first six if omitted.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        forecaster: Option<usize>,
    },
    /// Each forecaster's score difference from the best.
    Ranking,
    /// The leaders' relative Brier scores.
    Leaderboard,
}

/// Display parameters. The scene's height is derived from them.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Viewport {
    /// In CSS pixels.
    pub width: f64,
    /// Restricts the axes to the data range, if the scene is `zoomable`.
    pub zoom: bool,
}

impl Chart {
    pub fn build_scene(&self, report: &Report, viewport: Viewport) -> Scene {
        let viewport = Viewport { width: viewport.width.clamp(240.0, 2400.0).floor(), ..viewport };
        let width = viewport.width;
        match *self {
            Self::Multiples { forecaster, groups } => {
                breakdown::build_small_multiples(report, forecaster, groups, viewport)
            }
            Self::HeatMap { forecaster, groups } => {
                breakdown::heat_map::build_scene(report, forecaster, groups, width)
            }
            Self::Trend { measure, forecaster } => {
                breakdown::trend::build_scene(report, measure, forecaster, width)
            }
            Self::Histogram { forecaster, first } => {
                histogram::build_scene(report, forecaster, first, width)
            }
            Self::LeadTime { range } => lead_time::build_scene(report, range, width),
            Self::Trace { ref trace } => trace::build_scene(trace, width),
            Self::Maps { group } => {
                recalibration::build_scene(report, group, viewport, recalibration::build_maps_scene)
            }
            Self::HeldOut { group } => recalibration::build_scene(
                report,
                group,
                viewport,
                recalibration::build_held_out_scene,
            ),
            Self::Reliability { forecaster } => {
                reliability::build_scene(report, forecaster, viewport)
            }
            Self::Curve { curve, forecaster } => curve.build_scene(report, forecaster, viewport),
            Self::Leaderboard => leaderboard::build_scene(report, width),
            Self::Ranking => ranking::build_scene(report, viewport.width),
        }
    }
}
