//! Neighbours, distances, ranges and line of sight.

use super::Grid;
use super::geometry::Numbering;
use crate::math::{Point, Rect};

/// The axial offset of each neighbour, clockwise.
const SIDES: &[[i8; 2]] = &[[1, 0], [0, 1], [-1, 0], [0, -1]];
const HEX_SIDES: &[[i8; 2]] = &[[1, 0], [1, 1], [0, 1], [-1, 0], [-1, -1], [0, -1]];
const SIDES_AND_CORNERS: &[[i8; 2]] =
    &[[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]];

impl Grid {
    /// Returns the number of neighbours of an interior cell: 4, 6 or 8.
    #[doc(alias = "direction_count")]
    pub fn directions(&self) -> usize {
        self.neighbour_offsets().len()
    }

    /// Returns the neighbour of `cell` in `direction`, or `None` if that is outside the grid.
    /// Directions run clockwise and wrap; 0 points to the next column of the unstaggered layout.
    #[doc(alias = "neighbor")]
    pub fn neighbour(&self, cell: impl Into<Point>, direction: usize) -> Option<Point> {
        Some(self.neighbour_unclipped(cell.into(), direction)).filter(|&cell| self.contains(cell))
    }

    /// Returns the neighbours of `cell` that are inside the grid, clockwise.
    #[doc(alias = "neighbors")]
    pub fn neighbours(&self, cell: impl Into<Point>) -> impl Iterator<Item = Point> {
        let cell = cell.into();
        (0..self.directions()).filter_map(move |direction| self.neighbour(cell, direction))
    }

    /// Returns the direction from `from` to `to`, or `None` if the cells are not neighbours.
    pub fn direction(&self, from: impl Into<Point>, to: impl Into<Point>) -> Option<usize> {
        let (from, to) = (from.into(), to.into());
        (0..self.directions()).find(|&direction| self.neighbour_unclipped(from, direction) == to)
    }

    /// Returns the minimum number of steps from `from` to `to`, ignoring obstacles.
    pub fn distance(&self, from: impl Into<Point>, to: impl Into<Point>) -> u32 {
        self.axial_distance(self.cell_to_axial(to.into()) - self.cell_to_axial(from.into()))
    }

    /// Returns the cells at a [`distance`](Self::distance) of at most `radius` from `centre`, row
    /// by row.
    #[doc(alias = "cells_in_range")]
    pub fn within(&self, centre: impl Into<Point>, radius: u32) -> impl Iterator<Item = Point> {
        let (centre, across) = (centre.into(), radius.min(1 << 28) as i32);
        let down = if self.numbering == Numbering::DiamondRows { 2 * across } else { across };
        let around = Rect { left: -across, top: -down, right: across + 1, bottom: down + 1 };
        let cells = around.moved(centre).intersection(self.cells()).unwrap_or_default();
        cells.points().filter(move |&cell| self.distance(centre, cell) <= radius)
    }

    /// Returns the cells on the straight line from `from` to `to`, inclusive. The reverse line has
    /// the same cells. The line is empty if either end is outside the grid.
    #[doc(alias = "raycast")]
    pub fn line(
        &self,
        from: impl Into<Point>,
        to: impl Into<Point>,
    ) -> impl Iterator<Item = Point> {
        self.line_cell_pairs(from.into(), to.into())
            .map(|[first, second]| if self.contains(first) { first } else { second })
    }

    /// Returns whether `from` has line of sight to `to`: `is_blocking` is false for each cell
    /// between them. The result is symmetric. A line along the edge between two cells is blocked
    /// only if both cells block. Returns false if either end is outside the grid.
    #[doc(alias = "has_line_of_sight")]
    pub fn sees(
        &self,
        from: impl Into<Point>,
        to: impl Into<Point>,
        mut is_blocking: impl FnMut(Point) -> bool,
    ) -> bool {
        let (from, to) = (from.into(), to.into());
        let mut is_clear =
            |cell| cell == from || cell == to || self.contains(cell) && !is_blocking(cell);
        self.contains(from)
            && self.contains(to)
            && self
                .line_cell_pairs(from, to)
                .all(|[first, second]| is_clear(first) || second != first && is_clear(second))
    }

    /// Returns a pair for each cell of a line: the cell twice, or the cells on both sides of an
    /// edge.
    fn line_cell_pairs(&self, from: Point, to: Point) -> impl Iterator<Item = [Point; 2]> {
        let start = self.cell_to_axial(from);
        let offset = self.cell_to_axial(to) - start;
        // Line of sight passes through corners, even if units cannot.
        let len = self.with_diagonals().axial_distance(offset) as i32;
        let count = if self.contains(from) && self.contains(to) { len + 1 } else { 0 };
        (0..count).map(move |index| {
            let round = |offset: Point| self.shape.round_axial(offset * index, len.max(1));
            [self.axial_to_cell(start + round(offset)), self.axial_to_cell(start - round(-offset))]
        })
    }

    pub(super) fn neighbour_offsets(&self) -> &'static [[i8; 2]] {
        match (self.shape.is_hex(), self.has_diagonals) {
            (true, _) => HEX_SIDES,
            (false, true) => SIDES_AND_CORNERS,
            (false, false) => SIDES,
        }
    }

    /// Returns the neighbour of `cell` in `direction`, which may be outside the grid.
    pub(super) fn neighbour_unclipped(&self, cell: Point, direction: usize) -> Point {
        let [x, y] = self.neighbour_offsets()[direction % self.directions()];
        self.axial_to_cell(self.cell_to_axial(cell) + Point::new(x.into(), y.into()))
    }

    /// Returns the minimum number of moves that sum to the axial offset `steps`.
    #[inline(always)]
    pub(super) fn axial_distance(&self, steps: Point) -> u32 {
        let (x, y) = (steps.x.unsigned_abs(), steps.y.unsigned_abs());
        let has_diagonal_move =
            self.has_diagonals || self.shape.is_hex() && (steps.x ^ steps.y) >= 0;
        if has_diagonal_move { x.max(y) } else { x.wrapping_add(y) }
    }
}
