//! Pixel rectangles, and a grid layout for small multiples.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// `[x, y]`. The y axis points up in data coordinates and down in pixel coordinates.
#[tsify::declare]
pub type Point = [f64; 2];

/// A rectangle, in CSS pixels from the top left of the scene.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Rect {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

impl Rect {
    pub fn from_size([left, top]: Point, width: f64, height: f64) -> Self {
        Self { left, top, right: left + width, bottom: top + height }
    }

    pub fn from_corners([x1, y1]: Point, [x2, y2]: Point) -> Self {
        Self { left: x1.min(x2), top: y1.min(y2), right: x1.max(x2), bottom: y1.max(y2) }
    }

    pub fn get_width(&self) -> f64 {
        self.right - self.left
    }

    pub fn get_height(&self) -> f64 {
        self.bottom - self.top
    }

    pub fn get_center(&self) -> Point {
        [self.left.midpoint(self.right), self.top.midpoint(self.bottom)]
    }

    pub fn get_corners(&self) -> [Point; 4] {
        let Self { left, top, right, bottom } = *self;
        [[left, top], [right, top], [right, bottom], [left, bottom]]
    }

    /// Expands the rectangle about its center to at least `width`.
    pub fn with_min_width(self, width: f64) -> Self {
        let padding = (width - self.get_width()).max(0.0) / 2.0;
        Self { left: self.left - padding, right: self.right + padding, ..self }
    }
}

/// Cells of equal width that fill a scene row by row.
#[derive(Debug, Clone, Copy)]
pub struct Grid {
    column_count: usize,
    pub cell_width: f64,
}

impl Grid {
    const GAP: f64 = 14.0;

    /// Uses the fewest rows that `min_cell_width` allows, and fills them as evenly as possible.
    pub fn new(cell_count: usize, width: f64, min_cell_width: f64) -> Self {
        let cell_count = cell_count.max(1);
        let max_columns = (((width + Self::GAP) / (min_cell_width + Self::GAP)) as usize).max(1);
        let column_count = cell_count.div_ceil(cell_count.div_ceil(max_columns));
        Self {
            column_count,
            cell_width: ((width + Self::GAP) / column_count as f64 - Self::GAP).floor(),
        }
    }

    pub fn get_cell(&self, index: usize, top: f64, height: f64) -> Rect {
        let left = (index % self.column_count) as f64 * (self.cell_width + Self::GAP);
        let top = top + (index / self.column_count) as f64 * (height + Self::GAP);
        Rect::from_size([left, top], self.cell_width, height)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn four_cells_use_two_columns_when_three_fit() {
        let grid = Grid::new(4, 614.0, 180.0);
        assert_eq!(grid.get_cell(3, 0.0, 100.0), Rect::from_size([314.0, 114.0], 300.0, 100.0));
    }
}
