//! Ground tiles, which have exactly the shape of a cell.
//!
//! The layout in far memory is: the header; a [`Span`] for each image row; the paragraph of the
//! image that each tile shows; the code that copies any tile; and each tile's pixels,
//! paragraph-aligned and packed without the pixels outside the shape.

use core::ops::Range;

use super::Grid;
use super::shape::{CellShape, ShapeKind};
use crate::Error;
use crate::asset::pack::Kind;
use crate::asset::{Bytes, Stored};
use crate::gfx::{Canvas, Surface, writer};
use crate::map::kernel::ground::{self as kernel, GroundRow, Span, header};
use crate::map::panics::{assert_same_size, panic_missing_tile};
use crate::map::{TileMap, TileSet};
use crate::math::{Point, Rect};
use crate::storage::create_limit_error;
use crate::sys::memory::Block;

/// A tile set for the cells of a [`Grid`], at one byte per pixel. Every colour is opaque, including
/// 0.
///
/// ```
/// use treize::map::grid::{CellShape, Grid, Ground};
/// use treize::map::TileSize;
/// use treize::prelude::*;
///
/// let shape = CellShape::pointy_hex(10);
/// let ground = Ground::from_fn(shape, 3, |tile, _| 20 + tile as u8)?;
/// let mut map = TileMap::new(TileSize::Eight, (8, 8))?;
/// map.set((1, 2), 2);
/// let grid = Grid::for_map(shape, &map)?;
///
/// let mut surface = Surface::new(320, 200)?;
/// ground.draw(&mut surface.canvas(), &grid, &map);
/// assert_eq!(surface.pixel(grid.centre((1, 2))), Some(22));
/// # Ok::<(), Error>(())
/// ```
#[doc(alias = "GridTileSet")]
pub struct Ground {
    block: Block<u8>,
    shape: CellShape,
}

impl Ground {
    /// Slices `sheet` into tiles of the image size of `shape`, in row-major order.
    pub fn new(shape: CellShape, sheet: &Surface) -> Result<Self, Error> {
        let size = shape.size();
        if sheet.width() % size.x != 0 || sheet.height() % size.y != 0 {
            return Err(create_limit_error(
                "Ground: sheet ?x? is not a multiple of ?x?",
                &[sheet.width(), sheet.height(), size.x, size.y],
            ));
        }
        let columns = sheet.width() / size.x;
        Self::from_fn(shape, (columns * (sheet.height() / size.y)) as usize, |tile, position| {
            let tile = i32::from(tile);
            let corner = Point::new(tile % columns * size.x, tile / columns * size.y);
            sheet.pixel(corner + position).unwrap_or(0)
        })
    }

    /// Creates `count` tiles. `colour(tile, pixel)` supplies each image pixel that `shape` covers.
    pub fn from_fn(
        shape: CellShape,
        count: usize,
        mut colour: impl FnMut(u16, Point) -> u8,
    ) -> Result<Self, Error> {
        let mut ground = Self::allocate(shape, count)?;
        for tile in 0..count as u16 {
            let start = 16 * usize::from(ground.paragraph_of(tile));
            for y in 0..shape.size().y {
                let Span { left, right, source, .. } = Span::read(ground.block.segment(), y as u16);
                for x in left..right {
                    let offset = start + usize::from(source.wrapping_add(x));
                    ground.block.set(offset, colour(tile, Point::new(x.into(), y)));
                }
            }
        }
        Ok(ground)
    }

    fn allocate(shape: CellShape, count: usize) -> Result<Self, Error> {
        if !(1..=TileSet::MOST.into()).contains(&count) {
            return Err(create_limit_error("Ground: count ? is not 1 to 2047", &[count as i32]));
        }
        let mut spans = [const { 0..0 }; CellShape::LARGEST as usize];
        let spans = &mut spans[..shape.size().y as usize];
        for (span, y) in spans.iter_mut().zip(0..) {
            let Range { start, end } = shape.span(y);
            *span = start as u16..end as u16;
        }
        let block = writer::build("Ground: the tiles exceed 1 MB", |out| {
            let CellShape { column, row, kind, .. } = shape;
            let fields = [kind as i32, column.x, column.y, row.x, row.y, count as i32];
            fields.into_iter().for_each(|field| out.word(field as u16));
            kernel::write_tables(spans, count, out);
            out.set_word(header::FIRST_TILE, out.len().div_ceil(16) as u16);
            out.start_section();
            out.reserve(16 * count * tile_paragraphs(&shape));
            Ok(())
        })?;
        let mut ground = Self { block, shape };
        (0..count as u16).for_each(|tile| ground.show_as(tile, tile));
        Ok(ground)
    }

    /// Returns the shape of the tiles.
    pub fn shape(&self) -> CellShape {
        self.shape
    }

    /// Returns the number of tiles.
    #[doc(alias = "tile_count")]
    pub fn count(&self) -> u16 {
        self.block.segment().word_unchecked(header::COUNT)
    }

    /// Returns the size of the tiles in far memory, in bytes.
    #[doc(alias = "size_in_bytes")]
    pub fn memory(&self) -> usize {
        self.block.len()
    }

    /// Remaps `tile` to the original image of `source_tile`, which animates every cell of `tile` in
    /// one call. Panics unless both are less than [`count`](Self::count).
    #[doc(alias = "remap_tile")]
    #[track_caller]
    pub fn show_as(&mut self, tile: u16, source_tile: u16) {
        if tile.max(source_tile) >= self.count() {
            panic_missing_tile(tile.max(source_tile), self.count());
        }
        let entry = self.block.segment().word_unchecked(header::IMAGE_TABLE) + 2 * tile;
        let paragraph = self.paragraph_of(source_tile);
        self.block.segment_mut().set_word_unchecked(entry, paragraph);
    }

    /// Cycles each of `tiles` through the images of that range, as for waves. Each increment of
    /// `phase` changes one tile, so the tiles do not change in unison. Panics if a tile is not less
    /// than [`count`](Self::count).
    #[doc(alias = "animate")]
    #[track_caller]
    pub fn cycle(&mut self, tiles: Range<u16>, phase: u32) {
        let count = tiles.len() as u32;
        for (tile, index) in tiles.clone().zip(0..) {
            let advance_count = phase.saturating_sub(index) / count;
            self.show_as(tile, tiles.start + ((index + advance_count) % count) as u16);
        }
    }

    fn paragraph_of(&self, tile: u16) -> u16 {
        self.block.segment().word_unchecked(header::FIRST_TILE)
            + tile * tile_paragraphs(&self.shape) as u16
    }

    /// Draws the visible cells of `map` in the pixel space of `grid`; scroll with
    /// [`Canvas::scrolled`]. Empty cells and pixels outside the grid are unchanged, and flips are
    /// ignored.
    ///
    /// Panics if `grid` differs from the tiles in shape or from `map` in size, or if `map` has ever
    /// held a tile that the ground lacks.
    #[track_caller]
    pub fn draw(&self, canvas: &mut Canvas, grid: &Grid, map: &TileMap) {
        assert!(grid.shape == self.shape, "Ground::draw: grid has a different cell shape");
        assert_same_size(grid.size, map.dimensions());
        if map.required_tile_count > self.count() {
            panic_missing_tile(map.required_tile_count - 1, self.count());
        }
        // Every layout repeats after two columns and after two rows.
        let to = |x, y| grid.centre(Point::new(x, y)) - grid.origin;
        let (second, pair, odd_row, two_rows) = (to(1, 0), to(2, 0), to(0, 1), to(0, 2));
        let size = self.shape.size();
        let image_bounds = Rect::new(0, 0, size.x, size.y);
        let pair_bounds = image_bounds.union(image_bounds.moved(second));
        let column_steps = [second, pair - second].map(|step| [step.x as i16, step.y as i16]);

        canvas.paint(grid.bounds(), |mut to, corner| {
            let (width, height) = (i32::from(to.width), i32::from(to.height));
            let origin = grid.corner(Point::ZERO) - corner;
            let unclipped_limits = kernel::get_unclipped_limits(&to, size);
            for y in get_visible_rows(grid, Rect::new(corner.x, corner.y, width, height)) {
                let start = origin + two_rows * (y / 2) + odd_row * (y % 2);
                let mut pairs = 0..(grid.size.x + 1) / 2;
                narrow_range(
                    &mut pairs,
                    pair.x,
                    -pair_bounds.right - start.x,
                    width - pair_bounds.left - start.x,
                );
                narrow_range(
                    &mut pairs,
                    pair.y,
                    -pair_bounds.bottom - start.y,
                    height - pair_bounds.top - start.y,
                );
                if pairs.is_empty() {
                    continue;
                }
                let first = start + pair * pairs.start;
                GroundRow {
                    to: to.rows(0, height as u16),
                    ground: self.block.segment(),
                    cells: map.row(y as u16),
                    next: 4 * pairs.start as u16,
                    end: 2 * (2 * pairs.end).min(grid.size.x) as u16,
                    shift: (map.size as u16).trailing_zeros() as u16,
                    position: [first.x as i16, first.y as i16],
                    size: [size.x as i16, size.y as i16],
                    unclipped_limits,
                    column_steps,
                    scratch: [0; 3],
                }
                .run();
            }
        });
    }
}

fn tile_paragraphs(shape: &CellShape) -> usize {
    (shape.area() as usize).div_ceil(16)
}

/// Returns the rows of `grid` that may have a pixel in `view`.
fn get_visible_rows(grid: &Grid, view: Rect) -> Range<i32> {
    let (mut first, mut last) = (i32::MAX, i32::MIN);
    for corner in 0..4 {
        let across = Point::new(corner % 2 * view.width(), corner / 2 * view.height());
        let row = grid.pixel_to_cell(view.top_left() + across).y;
        (first, last) = (first.min(row), last.max(row));
    }
    // Between two corners, an edge of the view can intersect one more row.
    (first - 1).max(0)..(last + 2).min(grid.size.y)
}

/// Narrows `numbers` to those whose product with `step` is above `low` and below `high`.
#[inline(always)]
fn narrow_range(numbers: &mut Range<i32>, step: i32, low: i32, high: i32) {
    let (step, low, high) = if step < 0 { (-step, -high, -low) } else { (step, low, high) };
    if high <= 0 || step == 0 && low >= 0 {
        numbers.end = 0;
    } else if step > 0 {
        numbers.start = numbers.start.max((low + step) / step);
        numbers.end = numbers.end.min((high + step - 1) / step);
    }
}

impl Stored for Ground {
    const KIND: Kind = Kind::Ground;

    fn from_bytes(Bytes(block): Bytes) -> Self {
        let field = |index: u16| i32::from(block.segment().word_unchecked(2 * index) as i16);
        let (column, row) = (Point::new(field(1), field(2)), Point::new(field(3), field(4)));
        Self { shape: CellShape::from_steps(ShapeKind::ALL[field(0) as usize], column, row), block }
    }

    #[cfg(not(target_os = "none"))]
    fn to_bytes(&self) -> std::vec::Vec<u8> {
        self.block.bytes().to_vec()
    }
}
