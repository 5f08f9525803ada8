//! The mosaic (pixelation) effect.

use core::ops::Range;

use crate::gfx::Canvas;
use crate::gfx::kernel::masked::Masked;
use crate::gfx::kernel::mosaic as kernel;
use crate::gfx::pixel_op::PixelOp;
use crate::gfx::scratch::ScratchBuffer;
use crate::math::{Point, Rect};

/// The block height from which drawing only the top row of each band of blocks is faster than
/// drawing many bands in one call.
const MIN_SINGLE_BAND_HEIGHT: i32 = 3;

/// The block size of a mosaic. An integer converts to a square, and a pair to a width and a height.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mosaic(Point);

impl Mosaic {
    /// The maximum width and height of a block, in pixels.
    #[doc(alias = "MAX_SIDE")]
    pub const LARGEST: i32 = kernel::MAX_BLOCK_SIDE;

    /// Creates a block size, with `width` and `height` clamped to the range 1 to 16.
    #[inline]
    pub fn new(width: i32, height: i32) -> Self {
        Self(Point::new(width.clamp(1, Self::LARGEST), height.clamp(1, Self::LARGEST)))
    }

    /// Returns the top-left corner of the block that contains `pixel`, in a grid that starts at
    /// `origin`.
    fn block_corner(self, origin: Point, pixel: Point) -> Point {
        let start = |origin: i32, coordinate: i32, side: i32| {
            coordinate - (coordinate.abs_diff(origin) % side as u32) as i32
        };
        Point::new(start(origin.x, pixel.x, self.0.x), start(origin.y, pixel.y, self.0.y))
    }
}

impl From<i32> for Mosaic {
    #[inline]
    fn from(side: i32) -> Self {
        Self::new(side, side)
    }
}

impl From<(i32, i32)> for Mosaic {
    #[inline]
    fn from((width, height): (i32, i32)) -> Self {
        Self::new(width, height)
    }
}

/// A run of adjacent blocks of equal length along one axis.
#[derive(Clone, Copy)]
struct BlockRun {
    start: i32,
    len: i32,
    count: i32,
}

impl BlockRun {
    /// Splits `visible`, which starts `skipped` pixels into a block of `len` pixels, into a leading
    /// partial block, full blocks and a trailing partial block. Any of the three may be empty.
    fn split(visible: Range<i32>, skipped: i32, len: i32) -> [Self; 3] {
        let total = visible.end - visible.start;
        let lead = ((len - skipped) % len).min(total);
        let (count, tail) = ((total - lead) / len, (total - lead) % len);
        [
            Self { start: visible.start, len: lead, count: 1 },
            Self { start: visible.start + lead, len, count },
            Self { start: visible.end - tail, len: tail, count: 1 },
        ]
    }

    fn pixel_count(self) -> i32 {
        self.len * self.count
    }
}

impl Canvas<'_> {
    /// Pixelates `area` in a grid of `blocks` that starts at its top-left corner. Each block takes
    /// the colour of its top-left visible pixel.
    ///
    /// ```
    /// use treize::prelude::*;
    ///
    /// let mut surface = Surface::from_fn(8, 8, |x, y| (10 * y + x) as u8)?;
    /// surface.canvas().mosaic(Rect::new(0, 0, 8, 8), (3, 2));
    /// assert_eq!([2, 3, 7].map(|x| surface.pixel((x, 3)).unwrap()), [20, 23, 26]);
    /// # Ok::<(), Error>(())
    /// ```
    #[doc(alias = "pixelate")]
    #[inline]
    pub fn mosaic(&mut self, area: Rect, blocks: impl Into<Mosaic>) {
        self.fill_blocks(area, blocks.into());
    }

    /// Pixelates what `draw` draws within `area`, and leaves the background unchanged.
    ///
    /// `draw` is called several times, each time on a small canvas that is cleared to colour 0 and
    /// has this canvas's coordinates. Blocks that stay colour 0 are transparent.
    ///
    /// ```
    /// use treize::prelude::*;
    ///
    /// let mut surface = Surface::from_fn(8, 8, |x, _| 1 + x as u8)?;
    /// surface.canvas().mosaic_of(Rect::new(0, 0, 8, 8), 2, |canvas| canvas.set_pixel((2, 2), 99));
    /// assert_eq!([1, 2, 3, 4, 5].map(|x| surface.pixel((x, 3)).unwrap()), [2, 99, 99, 5, 6]);
    /// # Ok::<(), Error>(())
    /// ```
    #[doc(alias = "draw_pixelated")]
    #[inline]
    pub fn mosaic_of(
        &mut self,
        area: Rect,
        blocks: impl Into<Mosaic>,
        mut draw: impl FnMut(&mut Canvas),
    ) {
        self.draw_blocks(area, blocks.into(), &mut draw);
    }

    fn fill_blocks(&mut self, area: Rect, blocks: Mosaic) {
        let Some(visible) = self.clip_and_mark_dirty(area) else { return };
        let skipped = visible.top_left() - blocks.block_corner(area.top_left(), visible.top_left());
        let across = BlockRun::split(visible.left..visible.right, skipped.x, blocks.0.x);
        let down = BlockRun::split(visible.top..visible.bottom, skipped.y, blocks.0.y);
        for rows in down.iter().filter(|rows| rows.pixel_count() > 0) {
            for columns in across.iter().filter(|columns| columns.pixel_count() > 0) {
                kernel::Mosaic {
                    to: self.region(Rect::new(columns.start, rows.start, columns.pixel_count(), 1)),
                    block_width: columns.len as u16,
                    block_height: rows.len as u16,
                    columns: columns.count as u16,
                    rows: rows.count as u16,
                }
                .run();
            }
        }
    }

    #[inline(never)]
    fn draw_blocks(&mut self, area: Rect, blocks: Mosaic, draw: &mut dyn FnMut(&mut Canvas)) {
        let Some(visible) = area.intersection(self.clip()) else { return };
        let (first, block) = (blocks.block_corner(area.top_left(), visible.top_left()), blocks.0);
        let aligned_area = Rect { left: first.x, top: first.y, ..visible };
        let max_size = ScratchBuffer::max_part_size(aligned_area);
        let width = if max_size.x < aligned_area.width() {
            max_size.x - max_size.x % block.x
        } else {
            max_size.x
        };
        let bands = if block.y < MIN_SINGLE_BAND_HEIGHT { max_size.y / block.y } else { 1 };

        let mut scratch = ScratchBuffer::new();
        for top in (aligned_area.top..aligned_area.bottom).step_by((bands * block.y) as usize) {
            for left in (aligned_area.left..aligned_area.right).step_by(width as usize) {
                let sampled = Rect::new(left, top, width, (bands - 1) * block.y + 1);
                let Some(sampled) = sampled.intersection(aligned_area) else { continue };
                let mut part = scratch.cleared_canvas(sampled);
                draw(&mut part);
                part.fill_blocks(sampled, Mosaic::new(block.x, 1));
                for y in (top..sampled.bottom).step_by(block.y as usize) {
                    let from = part.pixels.shared().skip(part.stride / 16 * (y - top) as u16);
                    let band = Rect::new(left, y, sampled.width(), block.y);
                    let Some(band) = band.intersection(visible) else { continue };
                    self.paint(band, |to, corner| {
                        let offset = (corner.x - left) as u16;
                        Masked { to, from, offset, stride: 0, span_routine: PixelOp::PLAIN.into() }
                            .run();
                    });
                }
            }
        }
    }
}
