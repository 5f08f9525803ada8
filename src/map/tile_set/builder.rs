//! Builds tile sets, in the asset pipeline or on DOS, in the format of [`layout`](super::layout).

use super::layout::{Layout, OPACITY_SHIFT, TileAttribute};
use super::{Opacity, TileSet};
use crate::Error;
use crate::gfx::Surface;
use crate::gfx::sprite::builder::write_frame;
use crate::gfx::sprite::compiler::{
    COMPILED_STRIDE, END_OF_GROUP, END_OF_GROUP_JUMP, RETURN, write_pixel_stores,
};
use crate::gfx::sprite::{Form, Sheet};
use crate::gfx::writer::Writer;
use crate::map::kernel::row_classifier::{TileDrawDescriptor, compiled_tile};
use crate::map::{Tile, TileSize};
use crate::math::Rect;
use crate::storage::create_limit_error;
use crate::sys::memory::Block;

const MAX_TILE_WIDTH: usize = TileSize::ThirtyTwo as usize;

/// Returns the error for `image_count` images whose plane would not fit in a segment.
#[cold]
fn create_size_error(image_count: usize) -> Error {
    create_limit_error(
        "TileSet: ? images exceed 65536 pixels in total width",
        &[image_count as i32],
    )
}

pub fn slice_image(image: &Surface, size: TileSize, masked: bool) -> Result<TileSet, Error> {
    let side = size.pixels();
    if image.width() % side != 0 || image.height() % side != 0 {
        return Err(create_limit_error(
            "image size ?x? is not a multiple of tile size ?",
            &[image.width(), image.height(), side],
        ));
    }
    let columns = image.width() / side;
    fill(size, (columns * (image.height() / side)) as usize, masked, &mut |tile, y, row| {
        let tile = tile as i32;
        image.read_row((tile % columns * side, tile / columns * side + y), row);
    })
}

/// Builds a set of base images from `fill(tile, y, row)`, with no flipped copies or compiled tiles.
pub fn fill(
    size: TileSize,
    count: usize,
    masked: bool,
    fill: &mut dyn FnMut(usize, i32, &mut [u8]),
) -> Result<TileSet, Error> {
    if !(1..=TileSet::MOST.into()).contains(&count) {
        return Err(create_limit_error("TileSet: count ? is not 1 to 2047", &[count as i32]));
    }
    let layout =
        Layout::new(size, count as u16, 0, masked).ok_or_else(|| create_size_error(count))?;
    TileSet::filled(layout, layout.plane_start(size.pixels()), fill)
}

impl TileSet {
    /// Returns a set with the same tiles, flags and animations, optimised for the tiles and flips
    /// in `used`.
    ///
    /// For the fastest set, build the set, add its animations, and then pass the
    /// [`tiles`](crate::map::TileMap::tiles) of every map that it draws, and every tile that the
    /// game stores in a cell. Duplicates cost nothing. A flipped tile that is not in `used` is
    /// flipped on every draw, which is several times slower.
    ///
    /// Each distinct flipped tile, and each of its frames, is stored as a copy, at one byte per
    /// pixel if opaque. A partly transparent tile is stored in `form`:
    ///
    /// | form | extra bytes per pixel | drawing |
    /// | --- | --- | --- |
    /// | `Runs`, as in a new set | 2 | from run-length-encoded (RLE) data |
    /// | `Compiled`, `Mirrored` | 4 | three times as fast, on a canvas as wide as the screen |
    /// | `Edged` | 8.5 | also faster where a tile crosses the left or right edge |
    ///
    /// To fit a memory budget, try the forms in reverse order and compare [`memory`](Self::memory).
    ///
    /// ```
    /// use treize::gfx::sprite::Form;
    /// use treize::map::{Tile, TileSize};
    /// use treize::prelude::*;
    ///
    /// let slope = Surface::from_fn(16, 16, |x, y| u8::from(x <= y))?;
    /// let mut map = TileMap::new(TileSize::Sixteen, (20, 12))?;
    /// map.set((3, 4), Tile::new(0).flip_x(true));
    /// let tiles = TileSet::masked(&slope, TileSize::Sixteen)?.prepared(map.tiles(), Form::Edged)?;
    /// # Ok::<(), Error>(())
    /// ```
    #[doc(alias("optimised_for", "optimized_for"))]
    pub fn prepared(
        &self,
        used: impl IntoIterator<Item = Tile>,
        form: Form,
    ) -> Result<Self, Error> {
        // For each tile, a bit for each orientation that is used.
        let mut used_orientations = Block::filled(self.count().into(), 0_u8)?;
        for tile in used {
            let Some(id) = tile.id().map(usize::from) else { continue };
            if id >= used_orientations.len() {
                return Err(create_limit_error(
                    "prepared: tile ? is not less than the tile count, ?",
                    &[id as i32, self.count().into()],
                ));
            }
            used_orientations.set(id, used_orientations.get(id) | 1 << tile.orientation());
        }
        self.prepare_orientations(&used_orientations, form)
    }

    /// Returns the set with RLE data for every unflipped tile that is partly transparent.
    pub(super) fn with_runs(self) -> Result<Self, Error> {
        self.prepared([], Form::Runs)
    }

    fn prepare_orientations(
        &self,
        used_orientations: &Block<u8>,
        form: Form,
    ) -> Result<Self, Error> {
        let mut required = Block::filled(used_orientations.len(), 0)?;
        (0..used_orientations.len()).for_each(|id| required.set(id, used_orientations.get(id)));
        self.for_each_frame(|id, frame| {
            required
                .set(frame.into(), required.get(frame.into()) | used_orientations.get(id.into()));
        });
        let is_required =
            |id: u16, tile: Tile| required.get(id.into()) & 1 << tile.orientation() != 0;
        let get_tiles_with = |opacity| {
            let ids = (0..self.count()).filter(move |&id| self.opacity(id) == opacity);
            ids.flat_map(|id| orientations(id).map(move |tile| (id, tile)))
        };
        let copies = || {
            get_tiles_with(Opacity::Opaque)
                .filter(|&(id, tile)| tile.orientation() != 0 && is_required(id, tile))
        };
        let (size, side) = (self.size(), self.size().pixels());
        let copy_count: usize = copies().count();
        let layout = Layout::new(size, self.count(), copy_count, self.is_masked());
        let layout =
            layout.ok_or_else(|| create_size_error(usize::from(self.count()) + copy_count))?;

        // Compiled tiles are written twice, as sprites are: the first pass only measures their
        // size.
        let mut image = Surface::new(side, side)?;
        let mut write_compiled_tiles = |block: Option<&mut Block<u8>>| {
            let mut out = Writer::new(block);
            out.reserve(layout.plane_start(side));
            for (id, tile) in get_tiles_with(Opacity::Partial) {
                let is_required = is_required(id, tile);
                if is_required || tile.orientation() == 0 {
                    self.for_each_row(id, tile, &mut |y, row| image.write_row((0, y), row));
                    let descriptor = write_compiled_tile(
                        &image,
                        if is_required { form } else { Form::Runs },
                        &mut out,
                    );
                    out.set(Layout::descriptor_offset(tile).into(), &descriptor.0.to_le_bytes());
                }
            }
            out.len()
        };
        let mut read_base_row = |id, y, row: &mut [u8]| self.read_row(id as u16, y, row);
        let mut set = Self::filled(layout, write_compiled_tiles(None), &mut read_base_row)?;
        write_compiled_tiles(Some(&mut set.block));

        for (index, (id, tile)) in copies().enumerate() {
            let offset = layout.base_offset(self.count() + index as u16);
            self.for_each_row(id, tile, &mut |y, row| set.write_row(offset, y, row));
            set.set_descriptor(tile, TileDrawDescriptor::opaque(offset));
        }
        (0..self.count()).for_each(|id| set.set_flags(id, self.flags(id)));
        set.copy_animations_from(self);
        Ok(set)
    }

    /// Allocates `len` bytes, and writes each tile's base image, attributes and default
    /// descriptors.
    fn filled(
        layout: Layout,
        len: usize,
        fill: &mut dyn FnMut(usize, i32, &mut [u8]),
    ) -> Result<Self, Error> {
        if len >= 1 << 20 {
            return Err(create_limit_error(
                "TileSet: size of ? bytes is not under 1 MB",
                &[len as i32],
            ));
        }
        let mut set = Self::from_block(Block::filled(len, 0)?, layout);
        let (side, mut row) = (layout.size.pixels(), [0; MAX_TILE_WIDTH]);
        let row = &mut row[..side as usize];
        set.set_descriptor(Tile::EMPTY, TileDrawDescriptor::BLANK);
        for id in 0..layout.count {
            let mut transparent_count = 0;
            for y in 0..side {
                fill(id.into(), y, row);
                set.write_row(layout.base_offset(id), y, row);
                if layout.masked {
                    transparent_count += row.iter().filter(|&&colour| colour == 0).count() as i32;
                }
            }
            let opacity = match transparent_count {
                0 => Opacity::Opaque,
                _ if transparent_count == side * side => Opacity::Blank,
                _ => Opacity::Partial,
            };
            set.layout.opaque_tile_count += u16::from(opacity == Opacity::Opaque);
            let frame_and_opacity: u16 = id | (opacity as u16) << OPACITY_SHIFT;
            set.set_attribute(id, TileAttribute::FrameAndOpacity, frame_and_opacity);
            for tile in orientations(id) {
                let descriptor = match (opacity, tile.orientation()) {
                    (Opacity::Blank, _) => TileDrawDescriptor::BLANK,
                    (Opacity::Opaque, 0) => TileDrawDescriptor::opaque(layout.base_offset(id)),
                    _ => TileDrawDescriptor::unprepared(tile.0),
                };
                set.set_descriptor(tile, descriptor);
            }
        }
        Ok(set)
    }

    /// Calls `visit` with each row of the image of tile `id`, with the flips of `tile`.
    fn for_each_row(&self, id: u16, tile: Tile, visit: &mut dyn FnMut(i32, &[u8])) {
        let (size, mut row) = (self.size(), [0; MAX_TILE_WIDTH]);
        let row = &mut row[..size as usize];
        for y in 0..size.pixels() {
            for (x, pixel) in (0..).zip(&mut *row) {
                *pixel = self.get_base_pixel(id, tile.source_pixel(size, x, y));
            }
            visit(y, row);
        }
    }

    fn write_row(&mut self, offset: u16, y: i32, row: &[u8]) {
        self.block.write(self.layout.plane_start(y) + usize::from(offset), row);
    }

    fn set_descriptor(&mut self, tile: Tile, descriptor: TileDrawDescriptor) {
        self.set_word(Layout::descriptor_offset(tile), descriptor.0);
    }
}

fn orientations(id: u16) -> impl Iterator<Item = Tile> {
    (0..Tile::ORIENTATION_COUNT).map(move |orientation| Tile::new(id).flipped(orientation))
}

fn write_compiled_tile(image: &Surface, form: Form, out: &mut Writer) -> TileDrawDescriptor {
    while !TileDrawDescriptor::can_start_compiled_tile(out.start_section() / 16) {
        out.reserve(16);
    }
    let (start, side) = (out.len(), image.width());
    let tables = u16::from(form >= Form::Compiled) + u16::from(form >= Form::Edged);
    out.reserve((compiled_tile::ENTRIES + tables * 2 * side as u16).into());
    out.set_word(compiled_tile::TABLE_COUNT, tables);
    let mut last_return: Option<u16> = None;
    for line in 0..i32::from(tables) * side {
        out.set_word(compiled_tile::ENTRIES + 2 * line as u16, out.offset());
        let area = if line < side {
            Rect::new(0, line, side, 1)
        } else {
            Rect::new(line - side, 0, 1, side)
        };
        write_stores(image, area, out);
        write_group_end(line % side + 1 == side, &mut last_return, out);
    }
    let sheet = Sheet { form: Form::Runs, ..Sheet::default() };
    let piece = write_frame(image, image.bounds(), &sheet, out);
    out.set(
        start + usize::from(compiled_tile::RLE_DISTANCE),
        &(((piece - start) / 16) as u16).to_le_bytes(),
    );
    TileDrawDescriptor((start / 16) as u16)
}

/// Writes the code that ends a group. `last_return` tracks the offset of the latest `retf`, to which
/// later groups jump while it is within reach.
fn write_group_end(is_last: bool, last_return: &mut Option<u16>, out: &mut Writer) {
    let jump_end: i32 = i32::from(out.offset()) + END_OF_GROUP_JUMP.len() as i32 + 1;
    match last_return.and_then(|offset| i8::try_from(i32::from(offset) - jump_end).ok()) {
        Some(displacement) if !is_last => {
            out.bytes(&END_OF_GROUP_JUMP);
            out.bytes(&displacement.to_le_bytes());
        }
        _ => {
            out.bytes(if is_last { &[RETURN] } else { &END_OF_GROUP });
            *last_return = Some(out.offset() - 1);
        }
    }
}

/// Writes the code that stores the opaque pixels of `area`.
fn write_stores(picture: &Surface, area: Rect, out: &mut Writer) {
    let mut row = [0; MAX_TILE_WIDTH];
    let row = &mut row[..area.width() as usize];
    for y in area.top..area.bottom {
        picture.read_row((area.left, y), row);
        let mut offset = y as u16 * COMPILED_STRIDE + area.left as u16;
        for run in row.split(|&colour| colour == 0) {
            write_pixel_stores(offset, run, false, out);
            offset += run.len() as u16 + 1;
        }
    }
}
