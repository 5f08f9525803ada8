//! The save format of a terrain map: its size and its cells.
//!
//! The map does not implement [`Saved`](crate::save::Saved), because its tiles must be numbered for
//! the terrain set of the loading game, which may have more variants.

use crate::Error;
use crate::map::TileSize;
use crate::map::terrain::{Cell, TerrainMap, TerrainSet};
use crate::math::Point;
use crate::save::{Reader, Writer};

impl TerrainMap {
    /// Writes the map's column count, row count and one byte per cell to `writer`.
    pub fn save_to(&self, writer: &mut Writer) {
        writer.put(&Point::new(self.cells().right, self.cells().bottom));
        self.iter().for_each(|cell| writer.put(&cell.0));
    }

    /// Reads a map that [`save_to`](Self::save_to) wrote. A variant that `set` lacks is replaced
    /// with an existing variant, but a terrain that `set` lacks makes the save invalid.
    pub fn load_from(reader: &mut Reader, set: &TerrainSet, size: TileSize) -> Result<Self, Error> {
        let cells: Point = reader.get()?;
        Self::from_fn(set, size, cells, |_| {
            let cell = Cell(reader.get()?);
            let variant = cell.variant().checked_rem(set.variants(cell.terrain()));
            variant.map(|variant| Cell::new(cell.terrain(), variant)).ok_or_else(|| reader.error())
        })
    }
}
