//! Lou's pathfinding and movement on the map.

use treize::map::grid::{Pathfinder, Progress};
use treize::prelude::*;

use super::chart::Chart;
use crate::voyage::Voyage;

/// The in-game minutes per unit of movement cost.
const MINUTES_PER_COST: u32 = 5;
/// The search's cost limit, which exceeds the cost of every path on the map.
const MAX_PATH_COST: u32 = 200;
/// The number of cells that the search expands per tick, low enough to hold the frame rate.
const CELLS_PER_TICK: u32 = 12;

pub struct Traveller {
    pub feet: Point,
    pub faces_left: bool,
    /// The remaining cells of the path, in reverse order.
    pub path: FixedVec<Point, 64>,
    /// The ticks elapsed in the current step.
    ticks: i32,
    pathfinder: Pathfinder,
    is_searching: bool,
}

impl Traveller {
    pub fn new(chart: &Chart, cell: Point) -> Result<Self, Error> {
        let mut pathfinder = Pathfinder::new(&chart.grid)?;
        pathfinder.start_spread(cell, MAX_PATH_COST);
        let (feet, path) = (chart.grid.centre(cell), FixedVec::new());
        Ok(Self { feet, faces_left: false, path, ticks: 0, pathfinder, is_searching: true })
    }

    /// Returns whether the search has reached `cell` or has finished.
    pub fn is_resolved(&self, cell: Point) -> bool {
        !self.is_searching || self.pathfinder.reaches(cell)
    }

    pub fn minutes_to(&self, cell: Point) -> Option<u32> {
        self.pathfinder.cost_to(cell).map(|cost| cost * MINUTES_PER_COST)
    }

    /// Returns the cells of the cheapest path, from `cell` back to Lou.
    pub fn trail(&self, cell: Point) -> impl Iterator<Item = Point> {
        self.pathfinder.trail(cell)
    }

    pub fn start_walk(&mut self, cell: Point) {
        self.path =
            FixedVec::try_from_iter(self.trail(cell)).expect("a path has more than 64 cells");
        self.path.pop();
    }

    /// Advances the walk or the search. Returns whether Lou reached the destination in this tick.
    pub fn tick(&mut self, chart: &Chart, voyage: &mut Voyage) -> bool {
        let Some(&next) = self.path.last() else {
            if self.is_searching {
                let progress = self.pathfinder.advance(CELLS_PER_TICK, |_, to| chart.cost(to));
                self.is_searching = progress == Progress::Searching;
            }
            return false;
        };
        let cost = chart.cost(next).unwrap_or(1);
        let duration = 6 + 2 * i32::from(cost);
        let (from, to) = (chart.grid.centre(voyage.cell), chart.grid.centre(next));
        self.ticks += 1;
        self.feet = Vec2::from(from).lerp(to.into(), Fixed::ratio(self.ticks, duration)).round();
        self.faces_left = to.x < from.x;
        if self.ticks == duration {
            (self.ticks, voyage.cell) = (0, next);
            voyage.minutes += u32::from(cost) * MINUTES_PER_COST;
            self.path.pop();
            self.pathfinder.start_spread(next, MAX_PATH_COST);
            self.is_searching = true;
        }
        self.path.is_empty()
    }
}
