//! Labels the diagonal and the two sides of it, where they cover no mark.

use crate::chart::{Align, ColorRole, Panel, Point, Rect, Scene, ScenePrimitive, Text, clip};

/// A narrower panel has no room for labels.
const MIN_PANEL_WIDTH: f64 = 200.0;
const DIAGONAL_LABEL: &str = "Perfectly calibrated";

/// The panel's marks start at `first_mark_index` in `scene.marks`.
pub fn draw_annotations(scene: &mut Scene, panel: &Panel, first_mark_index: usize) {
    let Rect { left, top, right, bottom } = panel.frame;
    if panel.frame.get_width() < MIN_PANEL_WIDTH {
        return;
    }
    let is_free = |scene: &Scene, text: &Text| {
        let bounds = compute_text_bounds(text);
        bounds.left >= left
            && bounds.right <= right + 4.0
            && bounds.top >= top
            && bounds.bottom <= bottom - 2.0
            && !scene.marks[first_mark_index..].iter().any(|mark| intersects_bounds(mark, bounds))
    };
    // From the middle of the diagonal outwards, ever further from it, with a leader line.
    let candidates = [14.0, 36.0, 60.0, 90.0].into_iter().flat_map(|distance| {
        [0.5, 0.4, 0.6, 0.3, 0.7, 0.2, 0.8, 0.1, 0.9].into_iter().flat_map(move |fraction| {
            let anchor = [left + (right - left) * fraction, bottom + (top - bottom) * fraction];
            [(1.0, Align::Start), (-1.0, Align::End)].map(|(sign, align)| {
                let end = anchor.map(|coordinate| coordinate + sign * distance * 0.7);
                let text = Text::new([end[0] + sign * 3.0, end[1] + sign * 3.0], DIAGONAL_LABEL);
                ([anchor, end], text.with_alignment(align))
            })
        })
    });
    if let Some((leader, text)) = { candidates }.find(|(_, text)| is_free(scene, text)) {
        scene.add_line(&leader, 0.75, ColorRole::Muted, 0.8);
        scene.add_text(text);
    }
    for text in [
        Text::new([left + 8.0, top + 14.0], "Forecast too low"),
        Text::new([right - 8.0, bottom - 14.0], "Forecast too high").with_alignment(Align::End),
    ] {
        if is_free(scene, &text) {
            scene.add_text(text);
        }
    }
}

fn compute_text_bounds(text: &Text) -> Rect {
    let width = text.estimate_width();
    let offset = match text.align {
        Align::Start => 0.0,
        Align::Middle => width / 2.0,
        Align::End => width,
    };
    Rect::from_size([text.at[0] - offset, text.at[1] - text.size / 2.0], width, text.size)
}

fn intersects_bounds(mark: &ScenePrimitive, bounds: Rect) -> bool {
    let grow = |margin: f64| Rect {
        left: bounds.left - margin,
        top: bounds.top - margin,
        right: bounds.right + margin,
        bottom: bounds.bottom + margin,
    };
    let crosses = |points: &[Point], margin| !clip::clip_polyline(points, grow(margin)).is_empty();
    match mark {
        ScenePrimitive::Line { points, width, .. } => crosses(points, width / 2.0 + 1.0),
        ScenePrimitive::Area { points, .. } => crosses(points, 0.0),
        ScenePrimitive::Dot { at: [x, y], radius, .. } => {
            crosses(&[[*x, *y], [x + 0.1, *y]], *radius)
        }
        ScenePrimitive::Text(text) => {
            let [top_left, top_right, bottom_right, bottom_left] =
                compute_text_bounds(text).get_corners();
            crosses(&[top_left, top_right, bottom_right, bottom_left], 2.0)
        }
    }
}
