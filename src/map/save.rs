//! The save format of tiles and tile maps.

use super::terrain::Terrain;
use super::{Tile, TileMap, TileSet, TileSize, Wrap};
use crate::save::{Reader, Saved, Writer, scalars};
use crate::saved;

saved!(
    enum TileSize {
        Eight,
        Sixteen,
        ThirtyTwo,
    }
);
saved!(
    enum Wrap {
        Never,
        Horizontally,
        Vertically,
        Both,
    }
);

scalars! {
    Terrain as Terrain: [u8; 1], |terrain| [terrain.index() as u8], |[index]| {
        (usize::from(index) < Terrain::MOST).then(|| Terrain::new(index))
    };
    Tile as Tile: [u16; 1], |&tile| [tile_to_bits(tile)], |[bits]| tile_from_bits(bits);
}

/// Encodes `tile` with its flips in the low three bits, and its number plus one above them.
fn tile_to_bits(tile: Tile) -> u16 {
    tile.id().map_or(0, |id| (id + 1) << 3)
        | u16::from(tile.is_flipped_x())
        | u16::from(tile.is_flipped_y()) << 1
        | u16::from(tile.is_flipped_diagonally()) << 2
}

fn tile_from_bits(bits: u16) -> Option<Tile> {
    let tile = match (bits >> 3).checked_sub(1) {
        Some(id) => (id < TileSet::MOST).then(|| Tile::new(id))?,
        None => Tile::EMPTY,
    };
    Some(tile.flip_x(bits & 1 != 0).flip_y(bits & 2 != 0).flip_diagonal(bits & 4 != 0))
}

impl Saved for TileMap {
    fn write(&self, writer: &mut Writer) {
        writer.put(&(self.tile_size(), self.cells().right, self.cells().bottom, self.wraps));
        self.tiles().for_each(|tile| writer.put(&tile));
    }

    fn read(reader: &mut Reader) -> Option<Self> {
        let (size, columns, rows, wraps) = Saved::read(reader)?;
        let mut map = reader.keep(Self::new(size, (columns, rows)))?;
        map.wraps = wraps;
        for y in 0..rows {
            (0..columns).try_for_each(|x| Tile::read(reader).map(|tile| map.set((x, y), tile)))?;
        }
        Some(map)
    }
}
