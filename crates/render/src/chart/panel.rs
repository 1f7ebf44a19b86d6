//! A plot area that converts data coordinates to pixels and adds clipped primitives to a scene.

use super::{Align, Axis, ColorRole, Point, Rect, Scene, Text, clip};

#[derive(Debug, Clone)]
pub struct Panel {
    /// The plotting area alone. Tick labels lie outside it.
    pub frame: Rect,
    pub x: Axis,
    pub y: Axis,
}

impl Panel {
    /// Margins in pixels for tick labels, left of and below `frame`.
    pub const LEFT_MARGIN: f64 = 42.0;
    pub const BOTTOM_MARGIN: f64 = 22.0;

    /// Draws titled axes across the scene, leaving `right_margin` pixels for labels. Sets `scene.height`.
    pub fn create_full_width(
        scene: &mut Scene,
        [x, y]: [Axis; 2],
        titles: [&str; 2],
        right_margin: f64,
    ) -> Self {
        let height = (scene.width * 0.55).clamp(200.0, 360.0).round();
        let frame = Rect::from_size(
            [Self::LEFT_MARGIN, 30.0],
            scene.width - Self::LEFT_MARGIN - right_margin,
            height,
        );
        let panel = Self { frame, x, y };
        panel.draw_axes(scene);
        super::labels::draw_axis_titles(scene, titles, 8.0, frame.bottom + Self::BOTTOM_MARGIN);
        panel
    }

    pub fn to_pixel(&self, [x, y]: Point) -> Point {
        let Self { frame, .. } = self;
        [
            frame.left + self.x.normalize_value(x) * frame.get_width(),
            frame.bottom - self.y.normalize_value(y) * frame.get_height(),
        ]
    }

    pub fn contains_point(&self, [x, y]: Point) -> bool {
        self.x.contains_value(x) && self.y.contains_value(y)
    }

    /// Draws grid lines and tick labels.
    pub fn draw_axes(&self, scene: &mut Scene) {
        let Rect { left, top, right, bottom } = self.frame;
        // Half-pixel positions keep 1 px lines sharp at a device pixel ratio of 1.
        let snap_to_half_pixel = |pixel: f64| pixel.round() + 0.5;
        for (value, label) in
            self.y.build_tick_labels(((self.frame.get_height() / 38.0) as usize).clamp(2, 6))
        {
            let y = snap_to_half_pixel(self.to_pixel([self.x.from, value])[1]);
            scene.add_line(&[[left, y], [right, y]], 1.0, ColorRole::Grid, 1.0);
            scene.add_text(Text::new([left - 7.0, y], &label).with_alignment(Align::End));
        }
        let labels = self.select_x_labels();
        let max_label_width = self.frame.get_width() / labels.len().saturating_sub(1).max(1) as f64;
        for (value, label) in labels {
            let x = snap_to_half_pixel(self.to_pixel([value, self.y.from])[0]);
            scene.add_line(&[[x, top], [x, bottom]], 1.0, ColorRole::Grid, 1.0);
            let text = Text::new([x, bottom + 14.0], &label)
                .with_alignment(Align::Middle)
                .truncate_to_width(max_label_width);
            let x = x.min(scene.width - text.estimate_width() / 2.0);
            scene.add_text(Text { at: [x, text.at[1]], ..text });
        }
    }

    /// Returns the densest set of x tick labels that do not overlap.
    fn select_x_labels(&self) -> Vec<(f64, String)> {
        let has_no_overlap = |labels: &Vec<(f64, String)>| {
            let widths =
                labels.iter().map(|(_, label)| Text::new([0.0; 2], label).estimate_width());
            let min_spacing = widths.fold(0.0, f64::max) + 6.0;
            let to_x_offset = |value| self.x.normalize_value(value) * self.frame.get_width();
            labels
                .array_windows()
                .all(|[left, right]| to_x_offset(right.0) - to_x_offset(left.0) >= min_spacing)
        };
        let max_intervals = ((self.frame.get_width() / 90.0) as usize).max(6);
        let mut candidates = (3..=max_intervals)
            .rev()
            .map(|interval_count| self.x.build_tick_labels(interval_count));
        candidates.find(has_no_overlap).unwrap_or_else(|| self.x.build_tick_labels(2))
    }

    /// A missing (NaN) value breaks the line.
    pub fn draw_line(
        &self,
        scene: &mut Scene,
        points: &[Point],
        width: f64,
        color: ColorRole,
        opacity: f64,
    ) {
        for finite_run in points.split(|point| !point.iter().all(|value| value.is_finite())) {
            for run in clip::clip_polyline(&self.to_pixels(finite_run.iter().copied()), self.frame)
            {
                scene.add_line(&run, width, color, opacity);
            }
        }
    }

    /// Draws a thin gray reference line, such as the diagonal or zero.
    pub fn draw_reference_line(&self, scene: &mut Scene, from: Point, to: Point) {
        self.draw_line(scene, &[from, to], 1.0, ColorRole::Muted, 0.8);
    }

    /// The area between two curves, each entry being `[x, low, high]`. A missing value breaks it.
    pub fn draw_band(&self, scene: &mut Scene, spans: &[[f64; 3]], color: ColorRole) {
        self.draw_one_of_bands(scene, spans, color, 1);
    }

    /// Several bands are each fainter and have edges, so that they can be told apart where they overlap.
    pub fn draw_one_of_bands(
        &self,
        scene: &mut Scene,
        spans: &[[f64; 3]],
        color: ColorRole,
        band_count: usize,
    ) {
        for finite_run in spans.split(|span| !span.iter().all(|value| value.is_finite())) {
            let lower = finite_run.iter().map(|&[x, low, _]| [x, low]);
            let upper = finite_run.iter().rev().map(|&[x, _, high]| [x, high]);
            scene.add_polygon(
                &clip::clip_polygon(
                    &self.to_pixels(lower.clone().chain(upper.clone())),
                    self.frame,
                ),
                color,
                0.16 / band_count as f64,
            );
            for edge in
                [lower.collect::<Vec<_>>(), upper.collect()].iter().filter(|_| band_count > 1)
            {
                self.draw_line(scene, edge, 0.75, color, 0.45);
            }
        }
    }

    /// Draws a dot with a 1 px background-colored outline that separates it from what is behind it.
    pub fn draw_dot(&self, scene: &mut Scene, position: Point, radius: f64, color: ColorRole) {
        if self.contains_point(position) {
            scene.add_dot(self.to_pixel(position), radius + 1.0, ColorRole::Background);
            scene.add_dot(self.to_pixel(position), radius, color);
        }
    }

    pub fn draw_error_bar(&self, scene: &mut Scene, from: Point, to: Point, color: ColorRole) {
        let width = if self.frame.get_width() < 280.0 { 3.0 } else { 4.0 };
        self.draw_line(scene, &[from, to], width, color, 0.3);
    }

    /// Draws a bar or heat map cell between opposite `corners`. Returns its pixel bounds, for a label or tooltip.
    pub fn draw_rect(
        &self,
        scene: &mut Scene,
        corners: [Point; 2],
        color: ColorRole,
        opacity: f64,
    ) -> Rect {
        let bounds = Rect::from_corners(self.to_pixel(corners[0]), self.to_pixel(corners[1]));
        let inset = Rect { left: bounds.left + 0.5, right: bounds.right - 0.5, ..bounds };
        scene.add_polygon(
            &clip::clip_polygon(&inset.with_min_width(2.0).get_corners(), self.frame),
            color,
            opacity,
        );
        bounds
    }

    /// Adds a tooltip that is shown while `position` is the panel's nearest point to the pointer.
    pub fn add_tooltip(&self, scene: &mut Scene, position: Point, lines: Vec<String>) {
        if self.contains_point(position) {
            scene.add_tooltip(
                self.frame.with_min_width(self.frame.get_width() + 16.0),
                self.to_pixel(position),
                lines,
            );
        }
    }

    fn to_pixels(&self, points: impl Iterator<Item = Point>) -> Vec<Point> {
        points.map(|point| self.to_pixel(point)).collect()
    }
}
