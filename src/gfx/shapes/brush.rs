//! The colour of a shape.

use crate::gfx::BlendTable;
use crate::gfx::kernel::span_routine::SpanRoutine;
use crate::gfx::pixel_op::{Colour, PixelOp};
use crate::sys::segment::Segment;

/// The colour of a shape, opaque or translucent. A `u8` converts to an opaque brush.
///
/// No shape blends a pixel twice, even where it crosses itself.
///
/// ```
/// use treize::gfx::{BlendTable, Brush};
/// use treize::prelude::*;
///
/// let average = BlendTable::from_fn(|over, under| over.midpoint(under))?;
/// let mut surface = Surface::new(16, 16)?;
/// surface.canvas().fill_rect(Rect::new(0, 0, 16, 16), 10);
/// surface.canvas().fill_circle((8, 8), 5, Brush::blended(30, &average));
/// assert_eq!(surface.pixel((8, 8)), Some(20));
/// # Ok::<(), Error>(())
/// ```
#[doc(alias = "color")]
#[derive(Clone, Copy)]
pub struct Brush<'a> {
    pub(super) colour: u8,
    pub(super) blend: Option<&'a BlendTable>,
}

impl<'a> Brush<'a> {
    /// Creates a translucent brush, which replaces each pixel with `table.get(colour, pixel)`.
    #[inline(always)]
    pub const fn blended(colour: u8, table: &'a BlendTable) -> Self {
        Self { colour, blend: Some(table) }
    }

    #[inline(always)]
    pub(super) fn span_routine(self) -> SpanRoutine<'a> {
        PixelOp { colour: Colour::Solid(self.colour), blend: self.blend }.into()
    }

    /// Returns the blend table's row for this brush's colour, or `None` for an opaque brush.
    #[inline(always)]
    pub(super) fn blend_row(self) -> Option<Segment<'a>> {
        Some(self.blend?.segment().skip(u16::from(self.colour) * (256 / 16)))
    }
}

impl From<u8> for Brush<'_> {
    #[inline(always)]
    fn from(colour: u8) -> Self {
        Self { colour, blend: None }
    }
}
