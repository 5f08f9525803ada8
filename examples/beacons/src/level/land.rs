//! An island's terrain: walkability, and sand that is raised and eroded at run time.

use treize::map::terrain::TerrainMap;
use treize::prelude::*;

// The islands list the same terrains in the same order.
use crate::assets::{LEVEL_COVE_SAND as SAND, LEVEL_COVE_WATER as WATER};
use crate::isles::Isle;

const CELL_SIZE: i32 = 16;
/// The distance in pixels that a shore tile extends into a water cell.
const SHORE_WIDTH: i32 = 5;

pub struct Land {
    pub terrain: TerrainMap,
    pub props: TileMap,
    /// The terrain as loaded, before any sandbag.
    natural: TerrainMap,
    /// The collision rectangle of the lighthouse's base.
    tower: Rect,
}

pub fn cell_at(point: Point) -> Point {
    Point::new(point.x >> CELL_SIZE.ilog2(), point.y >> CELL_SIZE.ilog2())
}

pub fn centre(cell: Point) -> Point {
    cell * CELL_SIZE + Point::new(CELL_SIZE / 2, CELL_SIZE / 2)
}

fn is_dry(map: &TerrainMap, point: Point) -> bool {
    map.terrain(cell_at(point)).is_some_and(|terrain| terrain.index() >= SAND.index())
}

fn is_ashore(map: &TerrainMap, point: Point) -> bool {
    let corners = [
        (-SHORE_WIDTH, -SHORE_WIDTH),
        (SHORE_WIDTH, -SHORE_WIDTH),
        (-SHORE_WIDTH, SHORE_WIDTH),
        (SHORE_WIDTH, SHORE_WIDTH),
    ];
    corners.iter().any(|&corner| is_dry(map, point + corner.into()))
}

impl Land {
    pub fn load(isle: &Isle, beacon: Point) -> Result<Self, Error> {
        let (terrain, natural) = (isle.land.load()?, isle.land.load()?);
        let tower = Rect::new(-18, -10, 36, 20).moved(beacon);
        Ok(Self { terrain, props: isle.prop_map.load()?, natural, tower })
    }

    pub fn is_water(&self, point: Point) -> bool {
        self.terrain.cells().contains(cell_at(point)) && !is_dry(&self.terrain, point)
    }

    pub fn is_ashore(&self, point: Point) -> bool {
        is_ashore(&self.terrain, point)
    }

    /// Returns whether `point` was ashore when the level was loaded.
    pub fn is_natural(&self, point: Point) -> bool {
        is_ashore(&self.natural, point)
    }

    /// Returns whether `point` is inside a prop or the lighthouse, or outside the map.
    pub fn is_blocked(&self, point: Point) -> bool {
        self.props.get(cell_at(point)) != Some(Tile::EMPTY) || self.tower.contains(point)
    }

    pub fn can_stand(&self, point: Point) -> bool {
        self.is_ashore(point) && !self.is_blocked(point)
    }

    /// Changes the water cell at `point` to sand. Autotiling joins the cell to adjacent shores.
    pub fn raise_sand(&mut self, point: Point) {
        if self.is_water(point) {
            self.terrain.paint(Rect::new(0, 0, 1, 1).moved(cell_at(point)), SAND);
        }
    }

    /// Changes raised sand at `point` back to water. Returns whether the cell changed.
    pub fn erode_sand(&mut self, point: Point) -> bool {
        let is_raised = is_dry(&self.terrain, point) && !is_dry(&self.natural, point);
        if is_raised {
            self.terrain.paint(Rect::new(0, 0, 1, 1).moved(cell_at(point)), WATER);
        }
        is_raised
    }
}

/// Moves `position` by `step` if `is_allowed` accepts the destination, and otherwise slides along
/// or around the obstacle. Returns whether `position` changed.
pub fn move_and_slide(position: &mut Vec2, step: Vec2, is_allowed: &dyn Fn(Point) -> bool) -> bool {
    let (from, zero) = (*position, Fixed::ZERO);
    let is_free = |step: Vec2| step != Vec2::ZERO && is_allowed((from + step).floor());
    let perpendicular = Vec2::new(-step.y, step.x);
    let candidates = [step, Vec2::new(step.x, zero), Vec2::new(zero, step.y)];
    let found = candidates.into_iter().find(|&step| is_free(step)).or_else(|| {
        [perpendicular, -perpendicular]
            .into_iter()
            .find(|&perpendicular| is_free(step + perpendicular * 4) && is_free(perpendicular))
    });
    *position += found.unwrap_or(Vec2::ZERO);
    found.is_some()
}

/// Returns whether `a` and `b` are within `max_distance` pixels on both axes.
pub fn is_near(a: Vec2, b: Vec2, max_distance: i32) -> bool {
    let Point { x, y } = (a - b).floor();
    x.abs() <= max_distance && y.abs() <= max_distance
}
