//! The island's maps and terrain types.

use treize::map::grid::{Grid, Ground, Scenery};
use treize::prelude::*;

use crate::assets;

/// The cell at the centre of the island.
const CENTRE_CELL: Point = Point::new(18, 18);
/// The tile IDs of the sea's animation frames. The shore tiles follow this range.
const WAVE_TILES: core::ops::Range<u16> = 10..13;

#[derive(Clone, Copy, PartialEq)]
pub enum Terrain {
    Grass,
    Forest,
    Hills,
    Mountains,
    Fields,
    Square,
    Village,
    Water,
}

impl Terrain {
    pub fn name(self) -> &'static str {
        ["Grassland", "Forest", "Hills", "Mountains", "Fields", "Market", "Village", "Water"]
            [self as usize]
    }

    /// Returns the movement cost of entering this terrain, or `None` if it is impassable.
    /// `is_afloat` is true for a ship.
    pub fn cost(self, is_afloat: bool) -> Option<u8> {
        match (self, is_afloat) {
            (Self::Water, true) | (Self::Grass | Self::Square, false) => Some(1),
            (Self::Forest | Self::Fields, false) => Some(2),
            (Self::Hills, false) => Some(3),
            _ => None,
        }
    }
}

pub struct Land {
    pub grid: Grid,
    /// The camera's bounds in world pixels, which tiles cover completely.
    pub bounds: Rect,
    pub world: TileMap,
    pub things: TileMap,
    pub ground: Ground,
    pub scenery: Scenery,
}

impl Land {
    pub fn load() -> Result<Self, Error> {
        let (ground, world) = (assets::HEXES_LAND.load()?, assets::HEXES_WORLD.load()?);
        let grid = Grid::for_map(ground.shape(), &world)?;
        let bounds = Rect::new(-365, -190, 730, 380).moved(grid.centre(CENTRE_CELL));
        let (things, scenery) = (assets::HEXES_THINGS.load()?, assets::HEXES_SCENERY.load()?);
        Ok(Self { grid, bounds, world, things, ground, scenery: Scenery::new(scenery) })
    }

    pub fn terrain(&self, cell: Point) -> Terrain {
        match self.world.get(cell).and_then(Tile::id) {
            Some(0..=3) => Terrain::Grass,
            Some(4) => Terrain::Forest,
            Some(5) => Terrain::Hills,
            Some(6) => Terrain::Mountains,
            Some(7 | 8) => Terrain::Fields,
            Some(9) if self.things.get(cell) == Some(Tile::EMPTY) => Terrain::Square,
            Some(9) => Terrain::Village,
            _ => Terrain::Water,
        }
    }

    pub fn animate(&mut self, ticks: i32) {
        self.ground.cycle(WAVE_TILES, ticks as u32 / 14);
    }
}
