//! The results of a search: the reached cells, and the path to each.

use super::Pathfinder;
use crate::Error;
use crate::far::FarArray;
use crate::math::Point;

impl Pathfinder {
    /// Returns whether the last search found the cheapest path to `cell`.
    #[doc(alias = "is_reachable")]
    #[inline]
    pub fn reaches(&self, cell: impl Into<Point>) -> bool {
        let cell = cell.into();
        self.grid.contains(cell) && self.nodes.get(cell).is_closed()
    }

    /// Returns the cells that the last search [`reaches`](Self::reaches), row by row, including the
    /// start.
    pub fn reached(&self) -> impl Iterator<Item = Point> {
        self.closed_bounds.points().filter(|&cell| self.nodes.get(cell).is_closed())
    }

    /// Returns the cost of the cheapest path to `cell`, or `None` if the search did not reach
    /// `cell`.
    pub fn cost_to(&self, cell: impl Into<Point>) -> Option<u32> {
        let cell = cell.into();
        let mut later = self.reaches(cell).then(|| self.nodes.get(cell))?;
        // A node stores only the low bits of its path cost, but the cost of one step fits in them.
        let mut cost = 0;
        for earlier in self.trail(cell).map(|cell| self.nodes.get(cell)) {
            cost += later.cost_difference(earlier.cost()) as u32;
            later = earlier;
        }
        Some(cost)
    }

    /// Returns the cheapest path in reverse, from `cell` to the start inclusive, without
    /// allocating. The path is empty if the search did not reach `cell`.
    #[doc(alias = "reverse_path")]
    pub fn trail(&self, cell: impl Into<Point>) -> impl Iterator<Item = Point> {
        let last = Some(cell.into()).filter(|&cell| self.reaches(cell));
        core::iter::successors(last, |&cell| self.get_predecessor(cell))
    }

    fn get_predecessor(&self, cell: Point) -> Option<Point> {
        let back = self.nodes.get(cell).direction() + self.grid.directions() / 2;
        (cell != self.start).then(|| self.grid.neighbour_unclipped(cell, back))
    }

    /// Returns a copy of the cheapest path from the start to `cell` inclusive, which outlives later
    /// searches. The path is empty if the search did not reach `cell`.
    pub fn path_to(&self, cell: impl Into<Point>) -> Result<FarArray<Point>, Error> {
        let cell = cell.into();
        let mut path = FarArray::new(self.trail(cell).count(), cell)?;
        (0..path.len()).rev().zip(self.trail(cell)).for_each(|(index, cell)| path.set(index, cell));
        Ok(path)
    }
}
