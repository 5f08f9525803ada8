//! A destination region that is subdivided while a layer is drawn.

use crate::gfx::kernel::ClippedRegion;
use crate::math::{Point, Rect};

/// A clipped region in canvas coordinates. Subdividing it costs far less than clipping again.
pub struct RenderTarget<'a> {
    /// The region, with `offset` at the canvas's origin, modulo 65,536.
    region: ClippedRegion<'a>,
    pub area: Rect,
}

impl<'a> RenderTarget<'a> {
    #[inline(always)]
    pub fn new(region: ClippedRegion<'a>, corner: Point) -> Self {
        let end = corner + Point::new(region.width.into(), region.height.into());
        let offset = region.offset.wrapping_sub(get_byte_offset(corner, region.stride));
        let area = Rect { left: corner.x, top: corner.y, right: end.x, bottom: end.y };
        Self { region: ClippedRegion { offset, ..region }, area }
    }

    /// Returns the region of `part`, which must be non-empty and within `area`.
    #[inline(always)]
    pub fn subregion(&mut self, part: Rect) -> ClippedRegion<'_> {
        let ClippedRegion { offset, stride, .. } = self.region;
        ClippedRegion {
            offset: offset.wrapping_add(get_byte_offset(part.top_left(), stride)),
            pixels: self.region.pixels.skip(0),
            stride,
            width: part.width() as u16,
            height: part.height() as u16,
        }
    }
}

#[inline(always)]
fn get_byte_offset(to: Point, stride: u16) -> u16 {
    to.y.wrapping_mul(stride.into()).wrapping_add(to.x) as u16
}
