//! Iteration over the cells in a view, from back to front.
//!
//! Cell centres lie at even intervals on evenly spaced scanlines. Traversing those scanlines yields
//! depth order with no sorting and no allocation.

use super::Grid;
use crate::map::TileMap;
use crate::map::kernel::occupied_cells::{Centre, FindOccupiedCell, Traversal};
use crate::math::{Point, Rect};

/// An offset between two cell centres: its axial steps, and its x component in pixels.
#[derive(Clone, Copy)]
struct CentreOffset {
    steps: Point,
    x: i32,
}

impl CentreOffset {
    #[inline(always)]
    fn add_scaled(self, other: Self, times: i32) -> Self {
        Self { steps: self.steps + other.steps * times, x: self.x + other.x * times }
    }
}

/// An iterator over the cells in a view and their centres, from top to bottom and then left to
/// right.
pub struct Visible<'a> {
    grid: &'a Grid,
    /// The bounds of the remaining centres. `top` is the current scanline.
    centres: Rect,
    along: CentreOffset,
    /// The offset to the next scanline of centres: `gap` pixels down, and less than `along` right.
    down: CentreOffset,
    gap: i32,
    first: CentreOffset,
    next: CentreOffset,
}

impl Grid {
    /// Returns the cells whose tile images overlap `view`, with their centres, from back to front.
    /// The running time depends on `view`, not on the grid's size.
    pub fn visible(&self, view: Rect) -> Visible<'_> {
        self.visible_with(view, self.shape.bounds())
    }

    /// Returns the cells whose objects overlap `view`, as [`visible`](Self::visible) does.
    /// `object_bounds` is an object's bounding box, relative to its cell's centre.
    pub fn visible_with(&self, view: Rect, object_bounds: Rect) -> Visible<'_> {
        let centres = Rect {
            left: view.left.saturating_sub(object_bounds.right).saturating_add(1),
            top: view.top.saturating_sub(object_bounds.bottom).saturating_add(1),
            right: view.right.saturating_sub(object_bounds.left),
            bottom: view.bottom.saturating_sub(object_bounds.top),
        };
        // The centre of the smallest square with an odd side is on its image's edge.
        let grid_bounds = Rect::new(0, 0, self.bounds().right + 1, self.bounds().bottom + 1);
        let centres = centres
            .intersection(grid_bounds)
            .filter(|_| !view.is_empty() && !object_bounds.is_empty());
        let mut centres = centres.unwrap_or_default();

        let to_offset = |steps| CentreOffset { steps, x: self.shape.axial_to_pixels(steps).x };
        let (down, horizontal) = self.scanline_basis();
        let (along, gap) = (to_offset(horizontal), self.shape.axial_to_pixels(down).y);
        let after = |offset: CentreOffset, left: i32| {
            offset.add_scaled(along, -(offset.x - left).div_euclid(along.x))
        };
        let down = after(to_offset(down), 0);

        let steps = self.shape.pixel_to_axial(centres.top_left() - self.origin);
        let near = self.origin + self.shape.axial_to_pixels(steps);
        let lines = -(near.y - centres.top).div_euclid(gap);
        centres.top = near.y + lines * gap;
        let first = after(CentreOffset { steps, x: near.x }.add_scaled(down, lines), centres.left);
        let next =
            if centres.is_empty() { CentreOffset { x: centres.right, ..first } } else { first };
        Visible { grid: self, centres, along, down, gap, first, next }
    }

    /// Returns the axial offset that goes down the least, and the one that goes straight right, by
    /// Euclid's algorithm.
    fn scanline_basis(&self) -> (Point, Point) {
        let (mut down, mut horizontal) = (Point::new(1, 0), Point::new(0, 1));
        let axial_to_pixels = |steps| self.shape.axial_to_pixels(steps);
        while axial_to_pixels(horizontal).y != 0 {
            (down, horizontal) = (
                horizontal,
                down - horizontal * (axial_to_pixels(down).y / axial_to_pixels(horizontal).y),
            );
        }
        (
            down * axial_to_pixels(down).y.signum(),
            horizontal * axial_to_pixels(horizontal).x.signum(),
        )
    }
}

impl Visible<'_> {
    /// Calls `visit` with each remaining cell that is not empty in `map`, and its centre. `map`
    /// must have the size of the grid.
    #[inline(always)]
    pub(super) fn for_each_occupied(self, map: &TileMap, mut visit: impl FnMut([u16; 2], Point)) {
        let (Rect { top, right, .. }, gap): (Rect, i32) = (self.centres, self.gap);
        let traversal: &mut Traversal = &mut self.create_traversal(map);
        let last_y: i32 = top + traversal.remaining_scanline_count * gap;
        loop {
            FindOccupiedCell { traversal, cells: map.row(0) }.run();
            if traversal.remaining_scanline_count < 0 {
                return;
            }
            let Centre { x, doubled: [column, row] } = traversal.current;
            let y: i32 = last_y - traversal.remaining_scanline_count * gap;
            visit([column / 2, row / 2], Point::new(right + x, y));
        }
    }

    #[inline(always)]
    fn create_traversal(&self, map: &TileMap) -> Traversal {
        const ONE_COLUMN: [u16; 2] = [2, 0];
        let (centres, size): (Rect, Point) = (self.centres, self.grid.size);
        let convert = |offset: CentreOffset, origin_x: i32| {
            let Point { x: column, y: row } = self.grid.axial_to_doubled(offset.steps);
            Centre { x: offset.x - origin_x, doubled: [column as u16, row as u16] }
        };
        let along: Centre = convert(self.along, 0);
        Traversal {
            current: convert(self.next.add_scaled(self.along, -1), centres.right),
            first: convert(self.first, centres.right),
            along,
            down: convert(self.down, 0),
            second_x: along.x - centres.width(),
            remaining_scanline_count: (centres.bottom - 1 - centres.top).max(0) / self.gap,
            doubled_size: [2 * size.x as u16, 2 * size.y as u16],
            row_paragraphs: map.row_paragraphs(),
            row_scan_length: match along.doubled {
                ONE_COLUMN => (centres.width() / along.x + 1).min(size.x) as u16,
                _ => 0,
            },
        }
    }
}

impl Iterator for Visible<'_> {
    type Item = (Point, Point);

    #[inline(always)]
    fn next(&mut self) -> Option<(Point, Point)> {
        loop {
            while self.next.x >= self.centres.right {
                if self.centres.top + self.gap >= self.centres.bottom {
                    return None;
                }
                self.centres.top += self.gap;
                self.first = self.first.add_scaled(self.down, 1);
                if self.first.x - self.along.x >= self.centres.left {
                    self.first = self.first.add_scaled(self.along, -1);
                }
                self.next = self.first;
            }
            let CentreOffset { steps, x } = self.next;
            self.next = self.next.add_scaled(self.along, 1);
            let cell = self.grid.axial_to_cell(steps);
            if self.grid.contains(cell) {
                return Some((cell, Point::new(x, self.centres.top)));
            }
        }
    }
}
