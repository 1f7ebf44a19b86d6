//! CORP reliability curve (no binning), with the consistency band of a calibrated forecaster.

use forecheck_numerics::stats::curves::downsample_evenly;
use forecheck_schema::format::{format_percent, format_score};

use super::{ChartText, CurveLine, CurveLines};
use crate::chart::{Axis, ColorRole, Scene, TickFormat, Viewport};

pub fn build_corp_scene(lines: &CurveLines, level: f64, viewport: Viewport) -> Scene {
    let is_single_line = lines.visible.len() == 1;
    let band_note = format!(
        "A calibrated forecaster’s curve would lie in the grey band {} of the time at each point, so a short stretch outside it is no proof.",
        format_percent(level)
    );
    let caption = format!(
        "The rising curve that fits the outcomes best (CORP). {}",
        if is_single_line {
            &band_note
        } else {
            "Well-calibrated forecasts lie along the diagonal."
        }
    );
    let chart_text = ChartText {
        title: "Reliability without bins",
        caption: &caption,
        axis_titles: ["Forecast chance", "How often it happened"],
        reference_label: Some("Calibrated"),
    };
    let forecasts = lines.visible.iter().flat_map(|line| &line.curves.corp).map(|point| point[0]);
    let data_range = Axis::from_values(forecasts, TickFormat::Percent).with_rounded_bounds();
    let zoomable = data_range.to - data_range.from < 0.61;
    let axis = if zoomable && viewport.zoom { data_range } else { Axis::PROBABILITY };
    let (mut scene, panel) =
        lines.create_scene(&chart_text, [axis.clone(), axis], viewport.width, format_summary);
    scene.zoomable = zoomable;

    for line in lines.visible.iter().filter(|_| is_single_line) {
        match line.curves.corp_band[..] {
            [[x, low, high]] => {
                panel.draw_error_bar(&mut scene, [x, low], [x, high], ColorRole::Muted)
            }
            ref spans => panel.draw_band(&mut scene, spans, ColorRole::Muted),
        }
    }
    panel.draw_reference_line(&mut scene, [0.0, 0.0], [1.0, 1.0]);
    let format_tooltip = |&[forecast, observed]: &[f64; 2]| {
        format!(
            "Around a forecast of {}, it happened {} of the time.",
            format_percent(forecast),
            format_percent(observed)
        )
    };
    for line in &lines.visible {
        line.draw_line(&mut scene, &panel, &line.curves.corp, |&point| point, format_tooltip);
    }
    scene
}

fn format_summary(line: &CurveLine) -> String {
    let points = downsample_evenly(&line.curves.corp, 6);
    let pairs = points.map(|point| {
        format!("said {}, happened {}", format_percent(point[0]), format_percent(point[1]))
    });
    let mcb = line
        .scores
        .mcb
        .as_ref()
        .and_then(|mcb| mcb.value)
        .map(|mcb| format!("MCB {}", format_score(mcb)));
    pairs.chain(mcb).collect::<Vec<_>>().join("; ")
}
