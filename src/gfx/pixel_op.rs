//! The operation that is applied to each source pixel as it is drawn.

use super::{BlendTable, ColourMap};

/// A per-pixel operation: `colour` selects the source colour, and `blend` then combines it with the
/// destination pixel.
#[derive(Clone, Copy)]
pub struct PixelOp<'a> {
    pub colour: Colour<'a>,
    pub blend: Option<&'a BlendTable>,
}

/// The source colour of a pixel: its own, one solid colour, or its own through a map.
#[derive(Clone, Copy)]
pub enum Colour<'a> {
    Own,
    Solid(u8),
    Mapped(&'a ColourMap),
}

impl PixelOp<'_> {
    pub const PLAIN: Self = Self { colour: Colour::Own, blend: None };

    #[inline(always)]
    pub fn is_plain(self) -> bool {
        matches!(self, Self { colour: Colour::Own, blend: None })
    }
}
