//! The archipelago's cell kinds and movement costs.

use treize::map::grid::{CellShape, Grid};
use treize::prelude::*;

use crate::{assets, isles};

pub const SEAPLANE: Point = Point::new(15, 22);
/// The scenery frame of the storm front that the first beacon clears. The next frame is the second
/// beacon's front.
const FIRST_FRONT_FRAME: u16 = 10;

#[derive(Clone, Copy, PartialEq)]
pub enum CellKind {
    Meadow,
    Forest,
    Hills,
    Mountain,
    Village,
    Sea,
    Storm,
    Beacon(usize),
    Seaplane,
}

impl CellKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Meadow => "Meadow",
            Self::Forest => "Forest",
            Self::Hills => "Hills",
            Self::Mountain => "Mountain",
            Self::Village => "Home",
            Self::Sea => "Open water",
            Self::Storm => "Storm front",
            Self::Beacon(index) => isles::ALL[index].name,
            Self::Seaplane => "The old seaplane",
        }
    }

    /// Returns the cost of entering the cell in units of 5 minutes, or `None` if it is impassable.
    pub fn cost(self) -> Option<u8> {
        match self {
            Self::Meadow | Self::Beacon(_) | Self::Seaplane => Some(1),
            Self::Sea => Some(2),
            Self::Forest => Some(3),
            Self::Hills => Some(4),
            Self::Mountain | Self::Village | Self::Storm => None,
        }
    }
}

pub type Front = FixedVec<Point, 64>;

pub struct Chart {
    pub grid: Grid,
    /// The bounds of the camera and of Lou, in world pixels.
    pub bounds: Rect,
    pub world: TileMap,
    pub things: TileMap,
}

impl Chart {
    /// Loads the map, without the storm fronts of the first `lit` beacons.
    pub fn load(shape: CellShape, lit: usize) -> Result<Self, Error> {
        let (world, things) = (assets::MAP_WORLD.load()?, assets::MAP_THINGS.load()?);
        let grid = Grid::for_map(shape, &world)?;
        let bounds = Rect::new(-310, -140, 600, 275).moved(grid.centre((16, 16)));
        let mut chart = Self { grid, bounds, world, things };
        (0..lit).for_each(|index| chart.clear(&chart.front(index)));
        Ok(chart)
    }

    /// Returns the cells of the storm front that the beacon with index `beacon` clears.
    pub fn front(&self, beacon: usize) -> Front {
        let cloud = Some(FIRST_FRONT_FRAME + beacon as u16);
        let is_cloud = |&cell: &Point| self.things.get(cell).and_then(Tile::id) == cloud;
        let cells = self.things.cells().points().filter(is_cloud);
        Front::try_from_iter(cells).expect("a storm front has more than 64 cells")
    }

    pub fn clear(&mut self, front: &Front) {
        front.iter().for_each(|&cell| self.things.set(cell, Tile::EMPTY));
    }

    pub fn cell_kind(&self, cell: Point) -> CellKind {
        let id = |map: &TileMap| map.get(cell).and_then(Tile::id);
        match (id(&self.world), id(&self.things)) {
            (_, Some(FIRST_FRONT_FRAME..)) => CellKind::Storm,
            (Some(4), _) => CellKind::Forest,
            (Some(5), _) => CellKind::Hills,
            (Some(6), _) => CellKind::Mountain,
            (Some(9), Some(_)) => CellKind::Village,
            (Some(9), None) if cell == SEAPLANE => CellKind::Seaplane,
            (Some(9), None) => {
                let index = isles::ALL.iter().position(|isle| isle.cell == cell);
                index.map_or(CellKind::Meadow, CellKind::Beacon)
            }
            (Some(..9), _) => CellKind::Meadow,
            _ => CellKind::Sea,
        }
    }

    pub fn cost(&self, cell: Point) -> Option<u8> {
        self.cell_kind(cell).cost().filter(|_| self.bounds.contains(self.grid.centre(cell)))
    }
}

/// Returns the cell of the next objective when `lit` beacons are lit.
pub fn goal(lit: usize) -> Point {
    isles::ALL.get(lit).map_or(SEAPLANE, |isle| isle.cell)
}

#[cfg(test)]
mod tests {
    use treize::map::grid::Pathfinder;

    use super::*;
    use crate::voyage::Voyage;

    #[test]
    fn lit_beacon_makes_only_next_isle_reachable() {
        let shape = assets::MAP_LAND.load().unwrap().shape();
        for lit in 0..=isles::ALL.len() {
            let chart = Chart::load(shape, lit).unwrap();
            let mut pathfinder = Pathfinder::new(&chart.grid).unwrap();
            pathfinder.spread(Voyage::NEW.cell, 1000, |_, to| chart.cost(to));
            assert!(pathfinder.reaches(SEAPLANE));
            for (index, isle) in isles::ALL.iter().enumerate() {
                assert!(chart.cell_kind(isle.cell) == CellKind::Beacon(index));
                assert_eq!(pathfinder.reaches(isle.cell), index <= lit, "{}, {lit} lit", isle.name);
            }
        }
    }
}
