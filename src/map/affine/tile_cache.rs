//! The tile cache of an affine map: a pre-flipped image for each orientation that is in use.

use crate::Error;
use crate::map::kernel::sampler::grid::{
    ATLAS_PITCH, TABLE_BYTES, create_tables, get_atlas_offset, get_atlas_size,
};
use crate::map::panics::{assert_tile_size, panic_missing_tile};
use crate::map::{Tile, TileSet, TileSize};
use crate::storage::create_limit_error;
use crate::sys::memory::Block;
use crate::sys::segment::Segment;

const NO_SLOT: u16 = u16::MAX;
const MAX_TEXEL_COUNT: usize = (TileSize::ThirtyTwo as usize).pow(2);

#[derive(Clone, Copy)]
struct CacheEntry {
    tile: Tile,
    /// The animation frame that was last copied.
    cached_frame: Option<u16>,
}

pub struct TileCache {
    /// The sampler's tables, then its atlas with an image for each slot.
    texels: Block<u8>,
    entries: Block<CacheEntry>,
    /// The slot of each tile, indexed by the tile's bits.
    slots: Block<u16>,
    len: u16,
    size: TileSize,
}

impl TileCache {
    /// Creates an empty cache of `get_capacity(count)` slots, where `count` is the number of
    /// distinct tiles in `cells`.
    #[track_caller]
    pub fn new(
        cells: impl Iterator<Item = Tile>,
        tiles: &TileSet,
        get_capacity: impl FnOnce(usize) -> usize,
    ) -> Result<Self, Error> {
        let key_count = usize::from(tiles.count() + 1) * usize::from(Tile::ORIENTATION_COUNT);
        let (mut slots, mut distinct_count) = (Block::filled(key_count, NO_SLOT)?, 0);
        for tile in cells {
            assert_in_set(tile, key_count);
            distinct_count += usize::from(slots.get(tile.0.into()) == NO_SLOT);
            slots.set(tile.0.into(), 0);
        }
        slots.fill(NO_SLOT);
        let (capacity, size) = (get_capacity(distinct_count).min(key_count), tiles.size());
        let shift: u32 = size.pixels().ilog2();
        let mut texels = Block::filled(TABLE_BYTES + get_atlas_size(capacity, shift), 0)?;
        texels.write(0, &create_tables(shift));
        let entries =
            Block::filled(capacity, CacheEntry { tile: Tile::EMPTY, cached_frame: None })?;
        Ok(Self { texels, entries, slots, len: 0, size })
    }

    pub fn capacity(&self) -> usize {
        self.entries.len()
    }

    pub fn size_in_bytes(&self) -> usize {
        self.texels.len() + self.capacity() * size_of::<CacheEntry>() + self.slots.len() * 2
    }

    #[inline(always)]
    pub fn segment(&self) -> Segment<'_> {
        self.texels.segment()
    }

    pub fn tile(&self, slot: u16) -> Tile {
        self.entries.get(slot.into()).tile
    }

    /// Returns the slot of `tile`. A tile that is not cached is copied into the next free slot.
    #[track_caller]
    pub fn get_or_insert(&mut self, tile: Tile, tiles: &TileSet) -> Result<u16, Error> {
        assert_in_set(tile, self.slots.len());
        if self.slots.get(tile.0.into()) == NO_SLOT {
            if usize::from(self.len) == self.capacity() {
                return Err(create_limit_error(
                    "AffineMap::set: all ? tile slots are in use",
                    &[self.len.into()],
                ));
            }
            self.refresh_slot(self.len.into(), CacheEntry { tile, cached_frame: None }, tiles);
            self.slots.set(tile.0.into(), self.len);
            self.len += 1;
        }
        Ok(self.slots.get(tile.0.into()))
    }

    #[track_caller]
    pub fn animate(&mut self, tiles: &TileSet) {
        for slot in 0..self.len.into() {
            self.refresh_slot(slot, self.entries.get(slot), tiles);
        }
    }

    /// Copies the entry's current animation frame into `slot`, if the frame has changed. A slot
    /// initially holds the empty tile.
    #[track_caller]
    fn refresh_slot(
        &mut self,
        slot: usize,
        CacheEntry { tile, cached_frame }: CacheEntry,
        tiles: &TileSet,
    ) {
        let frame = tile.id().map(|id| tiles.showing(id));
        if let Some(id) = frame.filter(|_| frame != cached_frame) {
            assert_tile_size(tiles.size(), self.size);
            self.entries.set(slot, CacheEntry { tile, cached_frame: frame });
            self.copy_image(slot, tile, id, tiles);
        }
    }

    /// Copies the image of tile `id` into `slot`, with the flips of `tile`.
    #[inline(never)]
    fn copy_image(&mut self, slot: usize, tile: Tile, id: u16, tiles: &TileSet) {
        let (size, side) = (self.size, self.size as usize);
        let (mut base_image, mut row) = ([0; MAX_TEXEL_COUNT], [0; TileSize::ThirtyTwo as usize]);
        for y in 0..side {
            tiles.read_row(id, y as i32, &mut base_image[y * side..][..side]);
        }
        let start: usize = TABLE_BYTES + get_atlas_offset(slot, side.ilog2());
        for y in 0..side {
            let mut texels: &[u8] = &base_image[y * side..][..side];
            if tile.orientation() != 0 {
                for (x, texel) in (0..).zip(&mut row[..side]) {
                    let from = tile.source_pixel(size, x, y as i32);
                    *texel = base_image[from.y as usize * side + from.x as usize];
                }
                texels = &row[..side];
            }
            self.texels.write(start + y * ATLAS_PITCH, texels);
        }
    }
}

/// Panics unless `tile` is in a set whose empty tile and orientations total `key_count`.
#[inline(always)]
#[track_caller]
fn assert_in_set(tile: Tile, key_count: usize) {
    if usize::from(tile.0) >= key_count {
        let tile_count = key_count as u16 / Tile::ORIENTATION_COUNT - 1;
        panic_missing_tile(tile.id().unwrap_or(0), tile_count);
    }
}
