//! The selected unit's movement range, and its route to the cell under the pointer.

use treize::map::grid::{Pathfinder, Progress};
use treize::prelude::*;

use super::land::Land;
use super::unit::Unit;

/// The number of cells that the range search expands per tick. It is low so that the player sees
/// the range grow.
const RANGE_CELLS_PER_TICK: u32 = 2;
const ROUTE_CELLS_PER_TICK: u32 = 3;
/// The search queue's capacity, which holds the frontier of any search on the island.
const QUEUE_CAPACITY: usize = 128;

/// The frames of `marks.pcx`.
#[derive(Clone, Copy, Default)]
pub enum Mark {
    #[default]
    Outline,
    Selected,
    InRange,
    Step,
    OutOfRangeStep,
}

pub struct Selection {
    pub selected: Option<usize>,
    /// The route's total movement cost, once the search finishes.
    pub cost: Option<u32>,
    /// The range's marks and the route's marks, each with its cell's centre in world pixels.
    marks: [FixedVec<([i16; 2], Mark), 64>; 2],
    range: Pathfinder,
    route: Pathfinder,
    is_searching_range: bool,
    is_searching_route: bool,
    goal: Option<Point>,
    /// Whether the player clicked the goal, so that the unit departs when the route is found.
    is_confirmed: bool,
}

impl Selection {
    pub fn new(land: &Land) -> Result<Self, Error> {
        Ok(Self {
            selected: None,
            cost: None,
            marks: [FixedVec::new(), FixedVec::new()],
            range: Pathfinder::with_queue(&land.grid, QUEUE_CAPACITY)?,
            route: Pathfinder::with_queue(&land.grid, QUEUE_CAPACITY)?,
            is_searching_range: false,
            is_searching_route: false,
            goal: None,
            is_confirmed: false,
        })
    }

    pub fn marks(&self) -> impl Iterator<Item = (Point, Mark)> {
        self.marks
            .iter()
            .flat_map(|marks| marks.iter())
            .map(|&([x, y], mark)| (Point::new(x.into(), y.into()), mark))
    }

    pub fn select(&mut self, selected: Option<usize>, units: &[Unit]) {
        self.marks.iter_mut().for_each(FixedVec::clear);
        (self.selected, self.goal, self.cost) = (selected, None, None);
        (self.is_searching_range, self.is_searching_route, self.is_confirmed) =
            (true, false, false);
        if let Some(index) = selected {
            self.range.start_spread(units[index].cell, units[index].kind.moves);
        }
    }

    /// Advances the searches for a route to `goal`. Returns the index of the unit that starts
    /// walking in this tick, if any.
    pub fn tick(
        &mut self,
        land: &Land,
        units: &mut [Unit],
        goal: Option<Point>,
        is_clicked: bool,
    ) -> Option<usize> {
        let index = self.selected?;
        let (start, is_afloat) = (units[index].cell, units[index].kind.is_afloat);
        let cost = |_, to: Point| {
            let cost = land.terrain(to).cost(is_afloat)?;
            let is_in_view = !is_afloat || land.bounds.contains(land.grid.centre(to));
            (is_in_view && units.iter().all(|unit| unit.cell != to)).then_some(cost)
        };
        let centre = |cell: Point| {
            let Point { x, y } = land.grid.centre(cell);
            [x as i16, y as i16]
        };
        if self.is_searching_range {
            self.is_searching_range =
                self.range.advance(RANGE_CELLS_PER_TICK, &cost) == Progress::Searching;
            self.marks[0].clear();
            for cell in self.range.reached().filter(|&cell| cell != start) {
                let _ = self.marks[0].push((centre(cell), Mark::InRange));
            }
            // The route's marks depend on the range, so the route search waits.
            self.is_confirmed |= is_clicked;
            return None;
        }

        if goal != self.goal && (!self.is_confirmed || self.goal.is_none()) {
            (self.goal, self.cost, self.is_searching_route) = (goal, None, false);
            self.marks[1].clear();
            if let Some(goal) = goal.filter(|&goal| cost(start, goal).is_some()) {
                self.route.start(start, goal);
                self.is_searching_route = true;
            }
        } else if self.is_searching_route {
            let progress = self.route.advance(ROUTE_CELLS_PER_TICK, &cost);
            self.is_searching_route = progress == Progress::Searching;
            if let (Progress::Found(cost), Some(goal)) = (progress, self.goal) {
                self.cost = Some(cost);
                for cell in self.route.trail(goal).filter(|&cell| cell != start) {
                    let mark =
                        if self.range.reaches(cell) { Mark::Step } else { Mark::OutOfRangeStep };
                    let _ = self.marks[1].push((centre(cell), mark));
                }
            }
        }

        self.is_confirmed |= is_clicked;
        if self.is_searching_route || !core::mem::take(&mut self.is_confirmed) {
            return None;
        }
        units[index].follow(self.route.path_to(self.cost.and(self.goal)?).ok()?);
        self.select(None, units);
        Some(index)
    }
}
