//! A unit and its movement along a path.

use treize::map::grid::Grid;
use treize::prelude::*;

pub struct Kind {
    pub name: &'static str,
    /// The movement points per turn.
    pub moves: u32,
    pub is_afloat: bool,
    ticks_per_cell: i32,
    /// The start cell, and the cell to which the demo sends the unit.
    pub waypoints: [Point; 2],
}

/// The unit kinds, in the order of the sprite sheet's rows.
pub const KINDS: [Kind; 4] = [
    define_kind("Knight", 4, false, 22, [(19, 20), (16, 14)]),
    define_kind("Spearman", 3, false, 30, [(15, 18), (12, 22)]),
    define_kind("Settler", 2, false, 34, [(21, 16), (20, 12)]),
    define_kind("Cog", 3, true, 26, [(23, 21), (28, 15)]),
];
const FRAMES_PER_UNIT: i32 = 4;

const fn define_kind(
    name: &'static str,
    moves: u32,
    is_afloat: bool,
    ticks_per_cell: i32,
    [home, away]: [(i32, i32); 2],
) -> Kind {
    let waypoints = [Point::new(home.0, home.1), Point::new(away.0, away.1)];
    Kind { name, moves, is_afloat, ticks_per_cell, waypoints }
}

pub struct Unit {
    pub kind: &'static Kind,
    /// The unit's cell, or its destination while walking.
    pub cell: Point,
    pub feet: Point,
    pub faces_left: bool,
    first_frame: usize,
    /// The current path, and the ticks elapsed since the walk started.
    walk: Option<(FarArray<Point>, i32)>,
}

impl Unit {
    pub fn new(index: usize, grid: &Grid) -> Self {
        let (kind, first_frame) = (&KINDS[index], index * FRAMES_PER_UNIT as usize);
        let cell = kind.waypoints[0];
        Self { kind, cell, feet: grid.centre(cell), faces_left: false, first_frame, walk: None }
    }

    pub fn is_walking(&self) -> bool {
        self.walk.is_some()
    }

    pub fn follow(&mut self, path: FarArray<Point>) {
        self.cell = path.iter().next_back().unwrap_or(self.cell);
        self.walk = Some((path, 0));
    }

    pub fn tick(&mut self, grid: &Grid) {
        let Some((path, ticks)) = &mut self.walk else { return };
        *ticks += 1;
        let period = self.kind.ticks_per_cell;
        let step = (*ticks / period) as usize;
        if step + 1 >= path.len() {
            // Face right when stationary: memory is too tight for mirrored frames, and flipping at
            // run time is slow.
            (self.feet, self.walk, self.faces_left) = (grid.centre(self.cell), None, false);
            return;
        }
        let from = grid.centre(path.get(step));
        let delta = grid.centre(path.get(step + 1)) - from;
        let progress = delta * (*ticks % period);
        self.feet = from + Point::new(progress.x / period, progress.y / period);
        self.faces_left = delta.x < 0;
    }

    pub fn frame(&self, ticks: i32) -> usize {
        let phase = match (self.kind.is_afloat, self.is_walking()) {
            (true, _) => ticks / 16,
            (false, true) => ticks / 7,
            (false, false) => 0,
        };
        self.first_frame + (phase % FRAMES_PER_UNIT) as usize
    }
}
