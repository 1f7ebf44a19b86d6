//! Clips polylines and polygons to a frame, since the drawing backends do not clip.

use super::{Point, Rect};

/// A half-plane bounded by a horizontal or vertical line.
#[derive(Clone, Copy)]
struct ClipEdge {
    dimension: usize,
    coordinate: f64,
    inward_sign: f64,
}

impl ClipEdge {
    fn from_frame(frame: Rect) -> [Self; 4] {
        [(0, frame.left, 1.0), (0, frame.right, -1.0), (1, frame.top, 1.0), (1, frame.bottom, -1.0)]
            .map(|(dimension, coordinate, inward_sign)| Self { dimension, coordinate, inward_sign })
    }

    fn is_inside(self, point: Point) -> bool {
        (point[self.dimension] - self.coordinate) * self.inward_sign >= -1e-6
    }

    fn find_intersection(self, a: Point, b: Point) -> Option<Point> {
        let fraction =
            (self.coordinate - a[self.dimension]) / (b[self.dimension] - a[self.dimension]);
        (self.is_inside(a) != self.is_inside(b))
            .then(|| [0, 1].map(|i| a[i] + fraction * (b[i] - a[i])))
    }

    fn clip_line(self, line: &[Point]) -> Vec<Vec<Point>> {
        let (mut runs, mut run) = (Vec::new(), Vec::new());
        for (index, &point) in line.iter().enumerate() {
            run.extend(self.find_intersection(line[index.saturating_sub(1)], point));
            if self.is_inside(point) {
                run.push(point);
            } else {
                runs.push(std::mem::take(&mut run));
            }
        }
        runs.push(run);
        runs.retain(|run| run.len() > 1);
        runs
    }
}

/// The runs of a line that lie inside `frame`.
pub fn clip_polyline(points: &[Point], frame: Rect) -> Vec<Vec<Point>> {
    ClipEdge::from_frame(frame).into_iter().fold(vec![points.to_vec()], |runs, edge| {
        runs.iter().flat_map(|run| edge.clip_line(run)).collect()
    })
}

/// The part of a polygon that lies inside `frame` (Sutherland and Hodgman's method).
pub fn clip_polygon(points: &[Point], frame: Rect) -> Vec<Point> {
    ClipEdge::from_frame(frame).into_iter().fold(points.to_vec(), |polygon, edge| {
        let sides = polygon.iter().zip(polygon.iter().cycle().skip(1));
        sides
            .flat_map(|(&a, &b)| [edge.is_inside(a).then_some(a), edge.find_intersection(a, b)])
            .flatten()
            .collect()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const FRAME: Rect = Rect { left: 0.0, top: 0.0, right: 10.0, bottom: 10.0 };

    #[test]
    fn line_that_exits_and_reenters_is_split() {
        let runs = clip_polyline(&[[0.0, 0.0], [4.0, 20.0], [8.0, 0.0]], FRAME);
        assert_eq!(runs, [[[0.0, 0.0], [2.0, 10.0]], [[6.0, 10.0], [8.0, 0.0]]]);
    }

    #[test]
    fn polygon_is_clipped_to_frame() {
        let inside = clip_polygon(&[[0.0, 0.0], [4.0, 20.0], [8.0, 0.0]], FRAME);
        assert_eq!(inside, [[0.0, 0.0], [2.0, 10.0], [6.0, 10.0], [8.0, 0.0]]);
    }
}
