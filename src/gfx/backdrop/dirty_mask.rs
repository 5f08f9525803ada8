//! The set of cells of the screen that must be copied.

use crate::Error;
use crate::gfx::Canvas;
use crate::gfx::frame_buffer::{FrameBuffer, Window};
use crate::gfx::kernel::dirty_cells::{
    CELL_BYTES, CopyDirtyCells, MASK_BYTES, MASK_PADDING_BYTES, MarkCells, MarkShape, ShiftCells,
};
use crate::gfx::kernel::{ClippedRegion, block::Fill};
use crate::gfx::sprite::frame_slice::{FrameSlice, field};
use crate::math::{Point, Rect};
use crate::sys::memory::Block;
use crate::sys::segment::{Segment, SegmentMut};

/// A dirty bit for each cell of the screen.
pub struct DirtyMask {
    mask: Block<u8>,
    /// The number of pixels of the first cell that are before the screen's left edge.
    phase: u16,
    /// The translation from the marking canvas's surface columns to the cells' columns.
    bias: u16,
    /// Whether any cell has been marked since the mask was cleared.
    pub(super) is_marked: bool,
    /// Function pointers, so that a game with no backdrop does not link the marking code.
    mark: fn(&mut Self, Point, Point),
    /// Marks a fully visible slice at a position on the canvas that has this mask.
    pub mark_slice: fn(&mut Canvas, FrameSlice, Point),
}

impl DirtyMask {
    pub(super) fn new() -> Result<Self, Error> {
        let mask: Block<u8> = Block::filled((MASK_BYTES + MASK_PADDING_BYTES).into(), 0)?;
        Ok(Self {
            mask,
            phase: 0,
            bias: 0,
            is_marked: false,
            mark: Self::set_dirty_bits,
            mark_slice: Self::set_slice_bits,
        })
    }

    /// Prepares the mask for the marks of a canvas on `buffer`.
    #[inline(always)]
    pub fn attach(&mut self, buffer: &FrameBuffer) -> &mut Self {
        self.bias = self.phase.wrapping_sub(buffer.get_offset() % 16);
        self
    }

    /// Marks the `size` pixels from `corner`, in the surface coordinates of the attached canvas.
    /// The pixels must be on the screen, and at least one.
    #[inline(always)]
    pub fn mark(&mut self, corner: Point, size: Point) {
        (self.mark)(self, corner, size);
    }

    fn set_slice_bits(canvas: &mut Canvas, slice: FrameSlice, position: Point) {
        let Some(dirty_mask) = &mut canvas.dirty_mask else { return };
        let anchor: Point = position + canvas.shift + canvas.corner;
        if slice.word::<{ field::BAND_EXTENTS }>() == 0 {
            return dirty_mask.mark(anchor + slice.point::<{ field::LEFT }>(), slice.size());
        }
        dirty_mask.is_marked = true;
        let (x, y) = ((anchor.x as u16).wrapping_add(dirty_mask.bias), anchor.y as u16);
        MarkShape { mask: dirty_mask.mask.segment_mut(), slice, x, y }.run();
    }

    /// Marks `area`, which must be on the screen and not empty.
    pub fn mark_screen_area(&mut self, area: Rect) {
        self.bias = self.phase;
        self.mark(area.top_left(), Point::new(area.width(), area.height()));
    }

    fn set_dirty_bits(&mut self, corner: Point, size: Point) {
        self.is_marked = true;
        let (left, top) = ((corner.x as u16).wrapping_add(self.bias), corner.y as u16);
        let (right, bottom) = (left + size.x as u16 - 1, top + size.y as u16 - 1);
        MarkCells { mask: self.mask.segment_mut(), left, top, right, bottom }.run();
    }

    pub(super) fn clear(&mut self) {
        self.is_marked = false;
        let (pixels, width) = (self.mask.segment_mut(), MASK_BYTES);
        Fill {
            to: ClippedRegion { pixels, offset: 0, stride: width, width, height: 1 },
            colour: 0,
        }
        .run();
    }

    /// Aligns the cells with a frame at `origin` in video memory. The marks do not move.
    pub(super) fn set_origin(&mut self, origin: u16) {
        self.phase = origin % 4;
    }

    /// Moves every mark `column_count` cells to the left, from -31 to 31.
    pub(super) fn shift(&mut self, column_count: i16) {
        ShiftCells { mask: self.mask.segment_mut(), column_count }.run();
    }

    /// Copies the cells that are dirty in `self` or `other`. Returns their size in bytes, which on
    /// DOS only a profiling build counts.
    pub(super) fn copy_cells(
        &self,
        other: &Self,
        from: Window<Segment>,
        to: Window<SegmentMut>,
    ) -> u32 {
        let mut copied_count: u16 = 0;
        CopyDirtyCells {
            to: to.pixels,
            to_offset: to.offset - self.phase,
            from: from.pixels,
            from_offset: from.offset - self.phase,
            mask: self.mask.segment(),
            other_mask: other.mask.segment(),
            copied_count: &mut copied_count,
        }
        .run();
        u32::from(copied_count) * u32::from(CELL_BYTES)
    }
}
