//! Loading of a grid's maps from CSV files.

use super::{Ground, Scenery};
use crate::Error;
use crate::map::csv::{Cause, Csv, Source};
use crate::map::{Tile, TileMap, TileSize};

const GROUND_FLIPPED: &Cause = &Cause::new("a ground tile cannot be flipped or rotated");
const SCENERY_FLIPPED: &Cause = &Cause::new("scenery can only be flipped from left to right");

/// A loader for a grid's maps, which holds the number of ground tiles or of scenery frames.
#[doc(alias = "GridMapLoader")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Legend {
    /// The tile count of a [`Ground`]. Ground tiles cannot be flipped.
    Ground(usize),
    /// The frame count of a [`Scenery`]. Scenery can be flipped only horizontally.
    Scenery(usize),
}

impl Legend {
    /// Reads a map from the CSV file at the DOS path `path`.
    pub fn load_csv(self, path: &str) -> Result<TileMap, Error> {
        self.read_csv(&mut Csv::open(path)?)
    }

    /// Reads a map from `csv`. The tile size of the result is arbitrary, since grids do not use it.
    pub fn read_csv(self, csv: &mut Csv<impl Source>) -> Result<TileMap, Error> {
        let mut map = TileMap::new(TileSize::Eight, csv.size())?;
        let (Self::Ground(count) | Self::Scenery(count)) = self;
        csv.for_each_tile(count.min(u16::MAX.into()) as u16, &mut |cell, tile: Tile| {
            let is_flipped_y_or_diagonally = tile.is_flipped_y() || tile.is_flipped_diagonally();
            match self {
                Self::Ground(_) if is_flipped_y_or_diagonally || tile.is_flipped_x() => {
                    return Err(GROUND_FLIPPED);
                }
                Self::Scenery(_) if is_flipped_y_or_diagonally => return Err(SCENERY_FLIPPED),
                _ => map.set(cell, tile),
            }
            Ok(())
        })?;
        Ok(map)
    }
}

impl Ground {
    /// Returns a loader for maps of these ground tiles.
    #[doc(alias = "map_loader")]
    pub fn legend(&self) -> Legend {
        Legend::Ground(self.count().into())
    }
}

impl Scenery {
    /// Returns a loader for maps of this scenery.
    #[doc(alias = "map_loader")]
    pub fn legend(&self) -> Legend {
        Legend::Scenery(self.sprite().frame_count())
    }
}
