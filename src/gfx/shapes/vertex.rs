//! The types that can be a polygon's vertices.

use crate::math::{Fixed, Point, Vec2};

/// A polygon's vertex: a [`Point`], an `(x, y)` pair, or a [`Vec2`] for sub-pixel precision.
///
/// Integer coordinates denote the top-left corner of a pixel, as in a [`Rect`](crate::math::Rect).
pub trait Vertex: Copy + FixedPointVertex {}

impl<V: Copy + FixedPointVertex> Vertex for V {}

/// A point in fixed point. The trait is not exported, which seals [`Vertex`].
pub trait FixedPointVertex: Sized {
    /// The number of fraction bits in each coordinate, at most 16.
    const FRACTION_BITS: u32;

    /// Returns the raw fixed-point coordinates.
    fn bits(self) -> Point;

    /// Returns the vertices as `Vec2`s, or `None` if they have another type.
    #[inline(always)]
    fn as_sub_pixel(_: &[Self]) -> Option<&[Vec2]> {
        None
    }

    /// Returns the pixel that contains the vertex.
    #[inline(always)]
    fn pixel(self) -> Point {
        let Point { x, y } = self.bits();
        Point::new(x >> Self::FRACTION_BITS, y >> Self::FRACTION_BITS)
    }

    /// Returns the first row or column whose centre is not before the fixed-point coordinate
    /// `bits`.
    #[inline(always)]
    fn first_centre(bits: i32) -> i32 {
        let one = 1 << Self::FRACTION_BITS;
        (bits >> Self::FRACTION_BITS) + i32::from(bits & (one - 1) > one / 2)
    }
}

impl FixedPointVertex for Point {
    const FRACTION_BITS: u32 = 0;

    #[inline(always)]
    fn bits(self) -> Point {
        self
    }
}

impl FixedPointVertex for (i32, i32) {
    const FRACTION_BITS: u32 = 0;

    #[inline(always)]
    fn bits(self) -> Point {
        self.into()
    }
}

impl FixedPointVertex for Vec2 {
    const FRACTION_BITS: u32 = Fixed::FRACTION_BITS;

    #[inline(always)]
    fn as_sub_pixel(vertices: &[Self]) -> Option<&[Vec2]> {
        Some(vertices)
    }

    #[inline(always)]
    fn bits(self) -> Point {
        Point::new(self.x.to_bits(), self.y.to_bits())
    }
}
