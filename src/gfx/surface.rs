//! A bitmap in far memory.

use super::Canvas;
use super::frame_buffer::{FRAME_BYTES, STRIDE};
use crate::Error;
use crate::asset::pack::Kind;
use crate::asset::{Bytes, Stored};
use crate::base::panic_with_values;
use crate::math::{Point, Rect};
use crate::platform::revision::Revision;
use crate::storage::create_limit_error;
use crate::sys::memory::Block;
use crate::sys::segment::{Segment, SegmentMut};

/// The size of the header, one paragraph that holds the width and the height. The rows follow.
const HEADER_BYTES: usize = 16;

/// A bitmap in far memory, usable as the source or the destination of drawing.
///
/// ```
/// use treize::prelude::*;
///
/// let mut sky = Surface::new(512, 512)?;
/// sky.canvas().fill_rect(Rect::new(0, 500, 512, 12), 2);
/// assert_eq!(sky.pixel((511, 511)), Some(2));
/// # Ok::<(), Error>(())
/// ```
#[doc(alias("bitmap", "image"))]
pub struct Surface {
    block: Block<u8>,
    width: u16,
    height: u16,
    /// Renewed whenever the pixels are borrowed for writing.
    pub(crate) revision: Revision,
}

impl Surface {
    /// The maximum width and height of a surface, in pixels.
    #[doc(alias = "MAX_SIDE")]
    pub const LARGEST: i32 = 4096;

    /// Creates a surface of `width` by `height` pixels, filled with colour 0.
    pub fn new(width: i32, height: i32) -> Result<Self, Error> {
        let sides = 1..=Self::LARGEST;
        let len = || HEADER_BYTES + usize::from(stride(width as u16)) * height as usize;
        if !sides.contains(&width) || !sides.contains(&height) || len() >= 1 << 20 {
            return Err(create_limit_error(
                "surface size ?x? is not 1 to 4096 a side and under 1 MB",
                &[width, height],
            ));
        }
        Ok(Self::from_block(Block::filled(len(), 0)?, width as u16, height as u16))
    }

    /// Creates a black screen-sized surface, with `spare_byte_count` bytes after its rows.
    pub(super) fn create_frame(spare_byte_count: u16) -> Result<Self, Error> {
        let len: usize = HEADER_BYTES + usize::from(FRAME_BYTES) + usize::from(spare_byte_count);
        Ok(Self::from_block(Block::filled(len, 0)?, STRIDE, FRAME_BYTES / STRIDE))
    }

    #[inline]
    fn from_block(mut block: Block<u8>, width: u16, height: u16) -> Self {
        block.write(0, &(u32::from(height) << 16 | u32::from(width)).to_le_bytes());
        Self { block, width, height, revision: Revision::new() }
    }

    /// Fills the rows of a screen-sized surface from the bytes that are `distance` later.
    pub(super) fn move_rows_back(&mut self, distance: u16) {
        let mut row = [0; STRIDE as usize];
        for start in (0..FRAME_BYTES).step_by(row.len()).map(|row| HEADER_BYTES + usize::from(row))
        {
            self.block.read(start + usize::from(distance), &mut row);
            self.block.write(start, &row);
        }
    }

    /// Creates a surface of `width` by `height` pixels whose colour at `x`, `y` is `pixel(x, y)`.
    pub fn from_fn(
        width: i32,
        height: i32,
        mut pixel: impl FnMut(i32, i32) -> u8,
    ) -> Result<Self, Error> {
        let mut surface = Self::new(width, height)?;
        for y in 0..height {
            let mut row = surface.block.segment_mut();
            let mut row = row.skip(row_paragraph(surface.width, y));
            (0..width).for_each(|x| row.set_byte_unchecked(x as u16, pixel(x, y)));
        }
        Ok(surface)
    }

    /// Returns the surface's width in pixels.
    pub fn width(&self) -> i32 {
        self.width.into()
    }

    /// Returns the surface's height in pixels.
    pub fn height(&self) -> i32 {
        self.height.into()
    }

    /// Returns the rectangle that covers the surface, with its top-left corner at the origin.
    pub fn bounds(&self) -> Rect {
        Rect::new(0, 0, self.width(), self.height())
    }

    /// Returns a canvas that draws on the whole surface.
    #[inline]
    pub fn canvas(&mut self) -> Canvas<'_> {
        let (width, height) = (self.width, self.height);
        let rows = self.get_segment_mut().into_skipped(row_paragraph(width, 0));
        Canvas::new(rows, stride(width), width, height)
    }

    /// Returns the segment that starts one paragraph before the first row.
    #[inline(always)]
    pub(super) fn get_segment(&self) -> Segment<'_> {
        self.block.segment()
    }

    /// Returns the writable segment that starts one paragraph before the first row.
    #[inline(always)]
    pub(super) fn get_segment_mut(&mut self) -> SegmentMut<'_> {
        self.revision = Revision::new();
        self.block.segment_mut()
    }

    /// Returns the colour of the pixel at `position`, or `None` outside the surface.
    #[doc(alias = "get_pixel")]
    #[inline]
    pub fn pixel(&self, position: impl Into<Point>) -> Option<u8> {
        let position = position.into();
        self.bounds()
            .contains(position)
            .then(|| self.row(position.y).byte_unchecked(position.x as u16))
    }

    /// Fills `pixels` from one row, starting at `position`. Panics if any pixel is outside the
    /// surface.
    #[track_caller]
    pub fn read_row(&self, position: impl Into<Point>, pixels: &mut [u8]) {
        self.block.read(self.byte_offset(position.into(), pixels.len()), pixels);
    }

    /// Writes `pixels` to one row, starting at `position`. Panics if any pixel is outside the
    /// surface.
    #[track_caller]
    pub fn write_row(&mut self, position: impl Into<Point>, pixels: &[u8]) {
        self.revision = Revision::new();
        self.block.write(self.byte_offset(position.into(), pixels.len()), pixels);
    }

    #[track_caller]
    fn byte_offset(&self, position: Point, len: usize) -> usize {
        if !self.bounds().contains(position) || len > (self.width() - position.x) as usize {
            panic_with_values(
                "? pixels at (?, ?) are outside the ?x? surface",
                &[len as i32, position.x, position.y, self.width(), self.height()],
            );
        }
        usize::from(row_paragraph(self.width, position.y)) * 16 + position.x as usize
    }

    /// Returns the segment that starts at row `y`.
    #[inline(always)]
    pub(crate) fn row(&self, y: i32) -> Segment<'_> {
        self.block.segment().skip(row_paragraph(self.width, y))
    }

    pub(crate) fn stride(&self) -> u16 {
        stride(self.width)
    }
}

/// Returns the bytes per row for `width` pixels. Rows are paragraph-aligned, so that a segment can
/// start at any row.
#[inline(always)]
pub(super) fn stride(width: u16) -> u16 {
    (width + 15) & !15
}

#[inline(always)]
fn row_paragraph(width: u16, y: i32) -> u16 {
    HEADER_BYTES as u16 / 16 + stride(width) / 16 * y as u16
}

impl Stored for Surface {
    const KIND: Kind = Kind::Surface;

    fn from_bytes(Bytes(block): Bytes) -> Self {
        Self {
            width: block.segment().word_unchecked(0),
            height: block.segment().word_unchecked(2),
            block,
            revision: Revision::new(),
        }
    }

    #[cfg(not(target_os = "none"))]
    fn to_bytes(&self) -> std::vec::Vec<u8> {
        self.block.bytes().to_vec()
    }
}
