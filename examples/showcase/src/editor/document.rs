//! The map that is being edited, with its minimap and its file.

use treize::map::terrain::{Minimap, Terrain, TerrainMap};
use treize::prelude::*;
use treize::save::SaveFile;

use super::panel::MINIMAP;
use crate::assets;

const FILE: SaveFile = SaveFile::new("REALM", 1);
/// The undo history's capacity in cell changes: twice the map's cell count.
const UNDO_CAPACITY: usize = 2 * 64 * 64;
/// A longer stroke is split into several undo steps, so that no step exceeds `UNDO_CAPACITY`.
const MAX_PAINTS_PER_UNDO_STEP: u16 = 150;

pub struct Document {
    pub map: TerrainMap,
    pub tiles: TileSet,
    pub minimap: Minimap,
    paint_count: u16,
}

impl Document {
    pub fn new() -> Result<Self, Error> {
        let (mut map, tiles) = (assets::REALM.load()?, assets::LAND.load()?);
        map.keep_history(UNDO_CAPACITY)?;
        let minimap = Minimap::new(map.tile_map(), &tiles, (MINIMAP.width(), MINIMAP.height()))?;
        Ok(Self { map, tiles, minimap, paint_count: 0 })
    }

    pub fn paint(&mut self, cells: Rect, terrain: Terrain) {
        let changed_cells = self.map.paint(cells, terrain);
        self.update_minimap(changed_cells);
        self.paint_count += 1;
        if self.paint_count == MAX_PAINTS_PER_UNDO_STEP {
            self.end_stroke();
        }
    }

    pub fn end_stroke(&mut self) {
        self.map.end_step();
        self.paint_count = 0;
    }

    /// Reverts the last step. Returns `false` if there is nothing to undo.
    pub fn undo(&mut self) -> bool {
        let changed_cells = self.map.undo();
        self.update_minimap(changed_cells)
    }

    pub fn redo(&mut self) -> bool {
        let changed_cells = self.map.redo();
        self.update_minimap(changed_cells)
    }

    /// Writes the map to `FILE`. Not inlined, so that the save and load buffers are never on the
    /// stack together.
    #[inline(never)]
    pub fn save(&self) -> Result<(), Error> {
        FILE.save_with(|writer| self.map.save_to(writer))
    }

    /// Replaces the map with the saved map, as one undo step. Returns `false` if no save exists.
    pub fn load(&mut self) -> Result<bool, Error> {
        let result = FILE.load_with(|reader| {
            TerrainMap::load_from(reader, &assets::LAND_TERRAINS, self.tiles.size())
        });
        let Some(saved) = result? else { return Ok(false) };
        let changed_cells = self.map.paste(&saved, Point::ZERO);
        self.map.end_step();
        Ok(self.update_minimap(changed_cells))
    }

    fn update_minimap(&mut self, changed_cells: Rect) -> bool {
        self.minimap.update(self.map.tile_map(), &self.tiles, changed_cells);
        !changed_cells.is_empty()
    }
}
