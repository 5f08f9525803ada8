//! A sprite's frame, with the options for drawing it.

use super::frame_slice::{FrameSlice, field};
use super::transform::FrameGeometry;
use crate::gfx::pixel_op::{Colour, PixelOp};
use crate::gfx::{BlendTable, ColourMap, Surface};
use crate::math::{Affine, Angle, Fixed, Point, Rect};

/// One frame of a [`Sprite`](super::Sprite), with its drawing options, which can be combined
/// freely.
///
/// Flips apply first, then scales, rotations and matrices in call order. All are about the frame's
/// [`pivot`](Self::pivot), or else its sheet's anchor, or else its centre.
///
/// ```
/// use treize::prelude::*;
///
/// let bar = Sprite::new(&Surface::from_fn(4, 2, |x, _| 1 + x as u8)?)?;
/// let mut surface = Surface::new(16, 16)?;
/// let frame = bar.frame(0).pivot((0, 0)).scaled(fixed!(2)).rotated(Angle::QUARTER);
/// surface.canvas().draw(frame, (8, 0));
/// assert_eq!([0, 2, 7].map(|y| surface.pixel((4, y))), [Some(1), Some(2), Some(4)]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy)]
#[must_use = "a frame does nothing until it is drawn"]
pub struct Frame<'a> {
    pub(super) frame_slice: FrameSlice<'a>,
    pub(super) pixel_op: PixelOp<'a>,
    pub(super) flip_x: bool,
    pub(super) flip_y: bool,
    pub(super) matrix: Option<Affine>,
    /// The pivot that overrides the sheet's, relative to the frame's top-left corner.
    pivot: Option<Point>,
}

impl<'a> Frame<'a> {
    #[inline(always)]
    pub(crate) fn new(frame_slice: FrameSlice<'a>) -> Self {
        Self {
            frame_slice,
            pixel_op: PixelOp::PLAIN,
            flip_x: false,
            flip_y: false,
            matrix: None,
            pivot: None,
        }
    }

    /// Mirrors the frame horizontally if `flip` is true.
    #[inline(always)]
    pub fn flip_x(self, flip: bool) -> Self {
        Self { flip_x: self.flip_x != flip, ..self }
    }

    /// Mirrors the frame vertically if `flip` is true.
    #[inline(always)]
    pub fn flip_y(self, flip: bool) -> Self {
        Self { flip_y: self.flip_y != flip, ..self }
    }

    /// Scales the frame by `factor`: 2 doubles the size, and 0 draws nothing.
    #[inline(always)]
    pub fn scaled(self, factor: Fixed) -> Self {
        self.stretched(factor, factor)
    }

    /// Scales the frame by `x` horizontally and `y` vertically. A negative factor flips.
    #[doc(alias = "scaled_xy")]
    #[inline(always)]
    pub fn stretched(self, x: Fixed, y: Fixed) -> Self {
        self.transformed(Affine::scale(x, y))
    }

    /// Rotates the frame clockwise by `angle`.
    #[inline(always)]
    pub fn rotated(self, angle: Angle) -> Self {
        self.transformed(Affine::rotation(angle))
    }

    /// Applies the matrix `next` after any earlier transform. The matrix's offset translates the
    /// frame with sub-pixel precision.
    #[inline(always)]
    pub fn transformed(self, next: Affine) -> Self {
        Self { matrix: Some(self.matrix.map_or(next, |matrix| matrix.then(next))), ..self }
    }

    /// Sets the point that lands at the drawing position, and about which the frame flips, scales
    /// and rotates. `point` is relative to the frame's top-left corner, and is clamped to 4,096
    /// pixels on each axis.
    #[doc(alias("origin", "hotspot"))]
    #[inline(always)]
    pub fn pivot(self, point: impl Into<Point>) -> Self {
        let (Point { x, y }, max_distance) = (point.into(), Surface::LARGEST);
        Self {
            pivot: Some(Point::new(
                x.clamp(-max_distance, max_distance),
                y.clamp(-max_distance, max_distance),
            )),
            ..self
        }
    }

    /// Replaces each colour through `map`. An opaque pixel stays opaque even if it maps to 0.
    #[doc(alias("recolored", "palette swap"))]
    #[inline(always)]
    pub fn recoloured(self, map: &'a ColourMap) -> Self {
        Self { pixel_op: PixelOp { colour: Colour::Mapped(map), ..self.pixel_op }, ..self }
    }

    /// Draws every opaque pixel in `colour`, replacing any recolouring.
    #[doc(alias = "solid_color")]
    #[inline(always)]
    pub fn silhouette(self, colour: u8) -> Self {
        Self { pixel_op: PixelOp { colour: Colour::Solid(colour), ..self.pixel_op }, ..self }
    }

    /// Blends the frame with the destination through `table`, after any recolouring. A blended
    /// silhouette makes a shadow. See also [`compile_blending`](super::Sprite::compile_blending).
    #[inline(always)]
    pub fn blended(self, table: &'a BlendTable) -> Self {
        Self { pixel_op: PixelOp { blend: Some(table), ..self.pixel_op }, ..self }
    }

    /// Returns the bounding box of the opaque pixels when the frame is drawn at `position`. For a
    /// scaled or rotated frame, the box may be slightly too large.
    pub fn bounds(self, position: impl Into<Point>) -> Rect {
        let position = position.into();
        if self.matrix.is_some() {
            return self.geometry().bounds(position);
        }
        let Rect { left, top, right, bottom } = self.frame_slice.frame_bounds();
        let (left, right) = if self.flip_x { (-right, -left) } else { (left, right) };
        let (top, bottom) = if self.flip_y { (-bottom, -top) } else { (top, bottom) };
        Rect { left, top, right, bottom }.moved(self.origin(position))
    }

    /// Returns the sheet's pivot, in half pixels from the sheet's anchor.
    #[inline(always)]
    fn sheet_pivot(self) -> Point {
        self.frame_slice.point::<{ field::PIVOT_X }>()
    }

    /// Returns the point set by [`Self::pivot`], relative to the sheet's anchor.
    #[inline(always)]
    fn own_pivot(self) -> Option<Point> {
        self.pivot.map(|pivot| pivot - self.frame_slice.point::<{ field::ANCHOR_X }>())
    }

    /// Returns the position of the sheet's anchor after the flips, for a frame with no matrix.
    #[inline(always)]
    pub(super) fn origin(self, position: Point) -> Point {
        self.stored_origin(position)
            + Point::new(if self.flip_x { self.sheet_pivot().x } else { 0 }, 0)
    }

    /// Returns [`Self::origin`] for a stored mirror image, which is already flipped about the
    /// sheet's pivot.
    #[inline(always)]
    pub(super) fn stored_origin(self, position: Point) -> Point {
        let Some(pivot) = self.own_pivot() else {
            return position + Point::new(0, if self.flip_y { self.sheet_pivot().y } else { 0 });
        };
        let flipped = pivot - Point::new(self.sheet_pivot().x, 0);
        position
            + Point::new(
                if self.flip_x { flipped.x } else { -pivot.x },
                if self.flip_y { flipped.y } else { -pivot.y },
            )
    }

    #[inline(always)]
    pub(super) fn geometry(self) -> FrameGeometry<'a> {
        let matrix = self.matrix.unwrap_or(Affine::IDENTITY);
        FrameGeometry {
            frame_slice: self.frame_slice,
            matrix,
            flips: [self.flip_x, self.flip_y],
            pivot: self.own_pivot(),
        }
    }
}
