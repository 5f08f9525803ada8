//! Shortest paths and movement ranges: A* with a bucket queue.
//!
//! A cell's estimate is its path cost plus the heuristic, a lower bound on the remaining cost.
//! Cells are closed in order of increasing estimate.

mod nodes;
mod queue;
mod results;

use nodes::{Node, NodeTable, expand_estimate};
use queue::Queue;

use super::Grid;
use super::geometry::Numbering;
use crate::Error;
use crate::base::panic_with_values;
use crate::math::{Point, Rect};

/// The status of a [`Pathfinder`]'s search.
#[doc(alias = "SearchStatus")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// The search needs more calls of [`Pathfinder::advance`].
    Searching,
    /// The search reached the goal, and this is the cost of the cheapest path.
    Found(u32),
    /// The search visited every reachable cell without reaching a goal.
    Exhausted,
}

/// The offsets from a cell to one neighbour.
#[derive(Clone, Copy, Default)]
struct Edge {
    cells: Point,
    steps: Point,
    /// The offset of the neighbour's node, for a cell in column 0.
    offset: u16,
    direction: u16,
}

/// An A* search for cheapest paths and movement ranges on a grid, which runs one search at a time.
///
/// A pathfinder allocates far memory once, two bytes per cell plus a queue, and no search can
/// exhaust that memory. Each search takes a function `cost(from, to)`, which returns the cost of a
/// step to a neighbour, or `None` if the step is blocked. Both cells are always inside the grid.
///
/// ```
/// use treize::map::grid::{CellShape, Grid, Pathfinder, Progress};
/// use treize::prelude::*;
///
/// let mut finder = Pathfinder::new(&Grid::new(CellShape::square(16), (100, 100))?)?;
/// let cost = |_, to: Point| (to.x != 50 || to.y == 99).then_some(1);
///
/// finder.start((0, 0), (99, 0));
/// while finder.advance(200, cost) == Progress::Searching {
///     // Draw a frame.
/// }
/// assert_eq!(finder.cost_to((99, 0)), Some(297));
///
/// finder.spread((0, 0), 2, cost);
/// assert_eq!(finder.reached().count(), 6);
/// # Ok::<(), Error>(())
/// ```
#[doc(alias("astar", "A*", "dijkstra", "flow_field"))]
pub struct Pathfinder {
    grid: Grid,
    nodes: NodeTable,
    queue: Queue,
    /// The edges from a cell in an even and in an odd column or row, whichever the layout staggers.
    edges: [[Edge; 8]; 2],
    min_step_cost: u8,

    progress: Progress,
    start: Point,
    goal: Point,
    goal_steps: Point,
    /// The heuristic cost of each step to the goal, or 0 if there is no goal.
    heuristic_weight: u32,
    budget: u32,
    /// The estimate of the cells that are being closed.
    current_estimate: u32,
    /// The bounding box of the closed cells.
    closed_bounds: Rect,
    /// A lower bound on the estimates of the cells that overflowed the queue.
    min_overflow_estimate: u32,
    /// The row in which an overflowed cell was last found.
    overflow_row: i32,
}

const INVALID_CELL: Point = Point::new(-1, -1);

impl Pathfinder {
    /// Creates a pathfinder for `grid`.
    pub fn new(grid: &Grid) -> Result<Self, Error> {
        Self::with_queue(grid, (grid.size.x * grid.size.y / 8 + 256) as usize)
    }

    /// Creates a pathfinder whose queue holds `queue_capacity` open cells, from 1 to 10,000, at six
    /// bytes each. A search that overflows the queue is slower, but still correct.
    #[doc(alias = "with_capacity")]
    pub fn with_queue(grid: &Grid, queue_capacity: usize) -> Result<Self, Error> {
        let mut nodes = NodeTable::new(grid.size)?;
        nodes.clear(grid.cells());
        let mut edges = [[Edge::default(); 8]; 2];
        for (edges, odd) in edges.iter_mut().zip(0..) {
            let from = Point::new(odd, odd);
            for (direction, edge) in edges[..grid.directions()].iter_mut().enumerate() {
                let to = grid.neighbour_unclipped(from, direction);
                let (cells, steps) = (to - from, grid.cell_to_axial(to) - grid.cell_to_axial(from));
                *edge =
                    Edge { cells, steps, offset: nodes.offset(cells), direction: direction as u16 };
            }
        }
        Ok(Self {
            grid: *grid,
            nodes,
            queue: Queue::new(queue_capacity)?,
            edges,
            min_step_cost: 1,
            progress: Progress::Exhausted,
            start: INVALID_CELL,
            goal: INVALID_CELL,
            goal_steps: INVALID_CELL,
            heuristic_weight: 0,
            budget: 0,
            current_estimate: 0,
            closed_bounds: Rect::default(),
            min_overflow_estimate: u32::MAX,
            overflow_row: 0,
        })
    }

    /// Sets the minimum step cost of later searches; the default is 1. A higher `cost` strengthens
    /// the heuristic, so a search visits fewer cells. A search panics on a cheaper step.
    #[doc(alias = "set_min_step_cost")]
    pub fn set_cheapest_step(&mut self, cost: u8) {
        self.min_step_cost = cost;
    }

    /// Returns the size of the pathfinder in far memory, in bytes.
    #[doc(alias = "size_in_bytes")]
    pub fn memory(&self) -> usize {
        self.nodes.size_in_bytes() + self.queue.size_in_bytes()
    }

    /// Runs a complete search, and returns the cost of the cheapest path from `from` to `to`, or
    /// `None` if there is no path. [`path_to`](Self::path_to) then returns the path's cells.
    #[doc(alias("find_path", "find_path_cost"))]
    pub fn find(
        &mut self,
        from: impl Into<Point>,
        to: impl Into<Point>,
        cost: impl FnMut(Point, Point) -> Option<u8>,
    ) -> Option<u32> {
        self.start(from, to);
        match self.advance(u32::MAX, cost) {
            Progress::Found(cost) => Some(cost),
            _ => None,
        }
    }

    /// Finds every cell whose path cost from `from` is at most `budget`. [`reached`](Self::reached)
    /// then returns those cells.
    #[doc(alias("find_reachable_cells", "flood_fill"))]
    pub fn spread(
        &mut self,
        from: impl Into<Point>,
        budget: u32,
        cost: impl FnMut(Point, Point) -> Option<u8>,
    ) {
        self.start_spread(from, budget);
        self.advance(u32::MAX, cost);
    }

    /// Starts an incremental [`find`](Self::find), which [`advance`](Self::advance) runs. There is
    /// no path if `from` or `to` is outside the grid.
    pub fn start(&mut self, from: impl Into<Point>, to: impl Into<Point>) {
        let to = to.into();
        let from = if self.grid.contains(to) { from.into() } else { INVALID_CELL };
        self.start_search(from, to, self.min_step_cost.into(), u32::MAX);
    }

    /// Starts an incremental [`spread`](Self::spread), which [`advance`](Self::advance) runs.
    pub fn start_spread(&mut self, from: impl Into<Point>, budget: u32) {
        self.start_search(from.into(), INVALID_CELL, 0, budget);
    }

    fn start_search(&mut self, start: Point, goal: Point, heuristic_weight: u32, budget: u32) {
        self.nodes.clear(self.visited_bounds());
        self.queue.clear();
        (self.start, self.goal, self.goal_steps) = (start, goal, self.grid.cell_to_axial(goal));
        (self.heuristic_weight, self.budget, self.min_overflow_estimate) =
            (heuristic_weight, budget, u32::MAX);
        (self.closed_bounds, self.progress) = (Rect::default(), Progress::Exhausted);
        if self.grid.contains(start) {
            (self.closed_bounds, self.progress) =
                (Rect::new(start.x, start.y, 1, 1), Progress::Searching);
            self.current_estimate = self.get_heuristic(start);
            self.queue.push(self.current_estimate, start);
            let offset = self.nodes.offset(Point::new(start.x, 0));
            self.nodes
                .rows_around(start.y)
                .set_word_unchecked(offset, Node::new(Node::QUEUED, 0, 0).0);
        }
    }

    /// Continues the search for at most `max_cell_count` cells, so that a long search can span
    /// frames. A change in `cost` between calls affects only the steps that have not been
    /// evaluated.
    #[inline(never)]
    pub fn advance(
        &mut self,
        max_cell_count: u32,
        mut cost: impl FnMut(Point, Point) -> Option<u8>,
    ) -> Progress {
        let directions = self.grid.directions();
        for _ in 0..max_cell_count {
            let Some((cell, path_cost)) = self.close_next_cell() else { break };
            let odd = if self.grid.numbering == Numbering::Columns { cell.x } else { cell.y } & 1;
            let to_goal = self.goal_steps - self.grid.cell_to_axial(cell);
            let mut nodes = self.nodes.rows_around(cell.y);
            for edge in &self.edges[odd as usize][..directions] {
                let offset = edge.offset + 2 * cell.x as u16;
                let node = Node(nodes.shared().word_unchecked(offset));
                if node.is_closed() {
                    continue;
                }
                // The step improves the neighbour's path only if it costs less than this.
                let cost_limit = if node == Node::UNVISITED {
                    i32::MAX
                } else {
                    node.cost_difference(path_cost)
                };
                if cost_limit <= self.min_step_cost.into() {
                    continue;
                }
                let next = cell + edge.cells;
                let Some(step) = cost(cell, next).filter(|&step| i32::from(step) < cost_limit)
                else {
                    continue;
                };
                if step < self.min_step_cost {
                    panic_step_below_minimum(step, self.min_step_cost);
                }
                let path_cost = path_cost + u32::from(step);
                let heuristic =
                    self.grid.axial_distance(to_goal - edge.steps) * self.heuristic_weight;
                let estimate = expand_estimate(self.current_estimate, path_cost + heuristic);
                if estimate > self.budget {
                    continue;
                }
                let mut state = Node::QUEUED;
                if !self.queue.push(estimate, next) {
                    (state, self.min_overflow_estimate) =
                        (Node::OVERFLOWED, self.min_overflow_estimate.min(estimate));
                }
                nodes.set_word_unchecked(offset, Node::new(state, path_cost, edge.direction).0);
            }
        }
        self.progress
    }

    /// Closes the cell with the lowest estimate. Returns the cell and the low bits of its path
    /// cost, or `None` if the search has ended.
    #[inline(always)]
    fn close_next_cell(&mut self) -> Option<(Point, u32)> {
        while self.progress == Progress::Searching {
            let Some(cell) =
                self.queue.pop(self.current_estimate).or_else(|| self.advance_bucket())
            else {
                continue;
            };
            let offset = self.nodes.offset(Point::new(cell.x, 0));
            let mut nodes = self.nodes.rows_around(cell.y);
            let node = Node(nodes.shared().word_unchecked(offset));
            // A cell is queued again for each cheaper path, and the first entry popped is the
            // cheapest.
            if node.is_closed() {
                continue;
            }
            nodes.set_word_unchecked(offset, node.to_closed().0);
            if !self.closed_bounds.contains(cell) {
                self.extend_closed_bounds(cell);
            }
            if cell != self.goal {
                return Some((cell, node.cost()));
            }
            self.progress = Progress::Found(self.current_estimate);
        }
        None
    }

    #[inline(never)]
    fn extend_closed_bounds(&mut self, cell: Point) {
        self.closed_bounds = self.closed_bounds.union(Rect::new(cell.x, cell.y, 1, 1));
    }

    /// Handles an empty bucket: returns an overflowed cell with the current estimate, or raises the
    /// current estimate.
    #[inline(always)]
    fn advance_bucket(&mut self) -> Option<Point> {
        if self.min_overflow_estimate == self.current_estimate {
            return self.find_overflowed_cell();
        } else if self.queue.len > 0 {
            self.current_estimate += 1;
        } else if self.min_overflow_estimate != u32::MAX {
            self.current_estimate = self.min_overflow_estimate;
        } else {
            self.progress = Progress::Exhausted;
        }
        None
    }

    /// Scans the nodes for an overflowed cell with the current estimate, from `overflow_row`. If
    /// there is none, updates `min_overflow_estimate`.
    #[cold]
    #[inline(never)]
    fn find_overflowed_cell(&mut self) -> Option<Point> {
        let (visited_bounds, mut lowest) = (self.visited_bounds(), u32::MAX);
        let split = self.overflow_row.clamp(visited_bounds.top, visited_bounds.bottom);
        for part in
            [Rect { top: split, ..visited_bounds }, Rect { bottom: split, ..visited_bounds }]
        {
            for cell in part.points() {
                let node = self.nodes.get(cell);
                if node.is_overflowed() {
                    lowest = lowest.min(expand_estimate(
                        self.current_estimate,
                        node.cost() + self.get_heuristic(cell),
                    ));
                    if lowest == self.current_estimate {
                        self.overflow_row = cell.y;
                        return Some(cell);
                    }
                }
            }
        }
        self.min_overflow_estimate = lowest;
        None
    }

    /// Returns the bounding box of the closed cells and their neighbours.
    fn visited_bounds(&self) -> Rect {
        let Rect { left, top, right, bottom } = self.closed_bounds;
        let wider = Rect { left: left - 1, top: top - 2, right: right + 1, bottom: bottom + 2 };
        wider.intersection(self.grid.cells()).unwrap_or_default()
    }

    /// Returns the heuristic: a lower bound on the path cost from `cell` to the goal.
    fn get_heuristic(&self, cell: Point) -> u32 {
        self.grid.distance(cell, self.goal) * self.heuristic_weight
    }
}

#[cold]
#[inline(never)]
fn panic_step_below_minimum(cost: u8, minimum: u8) -> ! {
    panic_with_values("step cost ? is below set_cheapest_step(?)", &[cost.into(), minimum.into()])
}
