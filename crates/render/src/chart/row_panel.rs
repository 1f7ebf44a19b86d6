//! A panel with one labelled row per forecaster.

use super::{Align, Axis, ColorRole, Panel, Rect, Scene, Text, TickFormat};

const ROW_HEIGHT: f64 = 26.0;
/// The distance from a row's marks up to a label that is above them.
pub const STACKED_LABEL_OFFSET: f64 = 13.0;
/// The largest fraction of the scene's width that labels take beside the panel.
const MAX_LABEL_FRACTION: f64 = 0.42;
/// Labels may take more, if they leave this many pixels.
const SUFFICIENT_PANEL_WIDTH: f64 = 240.0;

pub struct RowPanel {
    pub panel: Panel,
    /// 0 if the labels are beside the panel.
    label_offset: f64,
}

impl RowPanel {
    /// Draws the axis and a reference line at 0. Labels that are too wide go above their rows, not cut short.
    pub fn new(scene: &mut Scene, labels: &[String], x: Axis, top: f64) -> Self {
        let widths = labels
            .iter()
            .map(|label| Text::new_heading([0.0; 2], label, ColorRole::Text).estimate_width());
        let max_left = (scene.width * MAX_LABEL_FRACTION).max(scene.width - SUFFICIENT_PANEL_WIDTH);
        let (left, label_offset) = match (widths.fold(50.0, f64::max) + 18.0).ceil() {
            left if left <= max_left => (left, 0.0),
            _ => (20.0, STACKED_LABEL_OFFSET),
        };
        let row_count = labels.len().max(1) as f64;
        let height = row_count * (ROW_HEIGHT + 0.7 * label_offset);
        let panel = Panel {
            frame: Rect::from_size(
                [left, top + label_offset / 2.0],
                scene.width - left - 20.0,
                height,
            ),
            x: x.with_rounded_bounds(),
            y: Axis { from: 0.5 - row_count, to: 0.5, ticks: TickFormat::Names(Vec::new()) },
        };
        panel.draw_axes(scene);
        // A line through each row ties it to its label.
        for y in (0..labels.len()).map(|row_index| -(row_index as f64)) {
            panel.draw_line(
                scene,
                &[[panel.x.from, y], [panel.x.to, y]],
                1.0,
                ColorRole::Grid,
                1.0,
            );
        }
        panel.draw_reference_line(scene, [0.0, panel.y.from], [0.0, panel.y.to]);
        Self { panel, label_offset }
    }

    /// Draws `label` for the row at `y`, which is the row's index negated.
    pub fn draw_label(&self, scene: &mut Scene, y: f64, label: Text) {
        let at = [0.0, self.panel.to_pixel([0.0, y])[1] - self.label_offset];
        let label =
            Text { at, ..label }.with_alignment(Align::Start).truncate_to_width(scene.width);
        scene.add_text(label);
    }
}
