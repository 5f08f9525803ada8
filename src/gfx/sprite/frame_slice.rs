//! The layout of a sprite's frame in far memory.
//!
//! A frame is one slice, or a chain of horizontal slices if it would not fit in a segment. A slice
//! is paragraph-aligned and holds, in order:
//!
//! - the header below;
//! - for each row and one more, the offset of its first [`Run`];
//! - the runs, by row and then by column;
//! - the pixels of the bounding box of the opaque pixels;
//! - optionally, machine code that draws the slice: see [`compiler`](super::compiler);
//! - with that code, the columns that each band of dirty cells must cover.
//!
//! Code that blends the slice is a separate section: see [`blend_compiler`](super::blend_compiler).

use crate::math::{Point, Rect};
use crate::sys::segment::Segment;

/// The offsets of the header's fields. A coordinate or a size is a dword, and the rest are words.
pub mod field {
    /// The bounding box's top-left corner, relative to the anchor.
    pub const LEFT: u16 = 0;
    pub const TOP: u16 = 4;
    /// The width if the frame is a single compiled slice, and otherwise
    /// [`NEVER_FITS`](super::NEVER_FITS).
    pub const COMPILED_WIDTH: u16 = 8;
    pub const HEIGHT: u16 = 12;
    pub const WIDTH: u16 = 16;
    pub const PIXELS: u16 = 20;
    /// The sizes of the transparent triangles in the bounding box's top-left, bottom-right,
    /// bottom-left and top-right corners. No opaque pixel has a smaller Manhattan distance from the
    /// corner's pixel.
    pub const CORNER_CUTS: [u16; 4] = [22, 26, 30, 34];
    /// The offsets of the entry point tables of the row code and the column code, or 0.
    pub const ROW_CODE: u16 = 24;
    pub const COLUMN_CODE: u16 = 28;
    /// The row code's first entry point, and its number of groups.
    pub const ENTRY: u16 = 32;
    pub const GROUPS: u16 = 36;
    /// The distance in paragraphs to the code that blends the slice, or 0.
    pub const BLEND_CODE: u16 = 38;
    /// The distances in paragraphs to the next slice and to the frame's mirror image, or 0.
    pub const NEXT: u16 = 40;
    pub const MIRROR: u16 = 44;
    /// The offset of the table that [`MarkShape`](crate::gfx::kernel::dirty_cells::MarkShape) reads,
    /// or 0.
    pub const BAND_EXTENTS: u16 = 46;
    /// The point about which the frame flips, scales and rotates, in half pixels from the anchor.
    pub const PIVOT_X: u16 = 48;
    pub const PIVOT_Y: u16 = 52;
    /// The anchor, relative to the frame's top-left corner.
    pub const ANCHOR_X: u16 = 56;
    pub const ANCHOR_Y: u16 = 60;
    /// The end of the header, and the start of the table of each row's first run.
    pub const ROWS: u16 = 64;
}

/// A width greater than that of any canvas, which makes the clip test fail.
pub const NEVER_FITS: i32 = 0x7FFF;

/// A horizontal run of opaque pixels.
#[derive(Clone, Copy)]
pub struct Run {
    pub x: u16,
    pub y: u16,
    pub len: u16,
    /// The offset of the run's first pixel.
    pub pixels: u16,
}

impl Run {
    pub const X: u16 = 0;
    pub const Y: u16 = 2;
    pub const LEN: u16 = 4;
    pub const PIXELS: u16 = 6;
    pub const SIZE: u16 = 8;

    pub fn read(from: Segment, offset: u16) -> Self {
        let word = |field| from.word_unchecked(offset + field);
        Self {
            x: word(Self::X),
            y: word(Self::Y),
            len: word(Self::LEN),
            pixels: word(Self::PIXELS),
        }
    }
}

/// A handle to one slice of a frame in far memory.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct FrameSlice<'a>(pub(crate) Segment<'a>);

impl<'a> FrameSlice<'a> {
    #[inline(always)]
    pub fn segment(self) -> Segment<'a> {
        self.0
    }

    /// Returns the low word of the header field `FIELD`.
    #[inline(always)]
    pub fn word<const FIELD: u16>(self) -> u16 {
        self.0.field_unchecked::<FIELD>() as u16
    }

    /// Returns the header field `FIELD` and the next field as a point.
    #[inline(always)]
    pub fn point<const FIELD: u16>(self) -> Point {
        self.0.fields_unchecked::<FIELD>().into()
    }

    #[inline(always)]
    pub fn size(self) -> Point {
        let (height, width) = self.0.fields_unchecked::<{ field::HEIGHT }>();
        Point::new(width, height)
    }

    /// Returns the slice's bounding box when the anchor is at `position`.
    #[inline(always)]
    pub fn area(self, position: Point) -> Rect {
        // Near the limits of `i32` this wraps to an empty rectangle, and the true one is invisible
        // too.
        let corner = position + self.point::<{ field::LEFT }>();
        let end = corner + self.size();
        Rect { left: corner.x, top: corner.y, right: end.x, bottom: end.y }
    }

    /// Returns the bounding box of this slice and those below it, relative to the anchor.
    #[inline(always)]
    pub fn frame_bounds(self) -> Rect {
        let last = self.slices().last().unwrap_or(self);
        Rect { bottom: last.area(Point::ZERO).bottom, ..self.area(Point::ZERO) }
    }

    /// Returns the offset of the first run at or below `row`.
    #[inline(always)]
    pub fn first_run(self, row: u16) -> u16 {
        self.0.word_unchecked(field::ROWS + 2 * row)
    }

    /// Returns an iterator over the slice's runs.
    #[inline(always)]
    pub fn runs(self) -> impl Iterator<Item = Run> {
        (self.first_run(0)..self.word::<{ field::PIXELS }>())
            .step_by(Run::SIZE.into())
            .map(move |offset| Run::read(self.0, offset))
    }

    /// Returns an iterator over this slice and those below it.
    #[inline(always)]
    pub fn slices(self) -> impl Iterator<Item = Self> {
        core::iter::successors(Some(self), |frame_slice| frame_slice.next_slice())
    }

    #[inline(always)]
    pub fn next_slice(self) -> Option<Self> {
        self.linked::<{ field::NEXT }>()
    }

    #[inline(always)]
    pub fn mirror(self) -> Option<Self> {
        self.linked::<{ field::MIRROR }>()
    }

    #[inline(always)]
    fn linked<const FIELD: u16>(self) -> Option<Self> {
        let paragraphs = self.word::<FIELD>();
        (paragraphs != 0).then(|| Self(self.0.skip(paragraphs)))
    }
}
