//! Construction of a layer's matrix from two anchors, an angle and a scale.

use crate::math::{Affine, Angle, Fixed, Point, Vec2};

/// A mapping from a point of a layer to a canvas pixel, with a rotation and a scale about that
/// point.
///
/// ```
/// use treize::map::Viewpoint;
/// use treize::prelude::*;
///
/// let town = Vec2::new(fixed!(500), fixed!(300));
/// let overview = Viewpoint { texels_per_pixel: fixed!(2), ..Viewpoint::new(town, (160, 100)) };
/// assert_eq!(overview.matrix().apply(Vec2::ZERO).floor(), Point::new(180, 100));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Viewpoint {
    /// The centre of rotation and scaling, in texels: the pixels of the image or the map.
    pub layer_anchor: Vec2,
    /// The canvas pixel that shows `layer_anchor`.
    pub canvas_anchor: Point,
    /// The layer's clockwise rotation on the canvas.
    #[doc(alias = "rotation")]
    pub angle: Angle,
    /// The inverse scale: 2 draws the layer at half size, and 0.5 at double size.
    #[doc(alias = "zoom")]
    pub texels_per_pixel: Fixed,
}

impl Viewpoint {
    /// Creates a viewpoint that shows `layer_anchor` at `canvas_anchor`, unrotated and unscaled.
    #[inline]
    pub fn new(layer_anchor: impl Into<Vec2>, canvas_anchor: impl Into<Point>) -> Self {
        Self {
            layer_anchor: layer_anchor.into(),
            canvas_anchor: canvas_anchor.into(),
            angle: Angle::ZERO,
            texels_per_pixel: Fixed::ONE,
        }
    }

    /// Returns the matrix that maps a canvas pixel to its position in the layer.
    pub fn matrix(self) -> Affine {
        let cos: Fixed = self.angle.cos().wrapping_mul(self.texels_per_pixel);
        let sin: Fixed = self.angle.sin().wrapping_mul(self.texels_per_pixel);
        let Point { x, y } = self.canvas_anchor;
        // A layer that repeats by a power of two needs the offset only modulo 65,536.
        let offset: Vec2 = (self.layer_anchor)
            .wrapping_sub(Vec2::new(cos.wrapping_mul_int(x), cos.wrapping_mul_int(y)))
            .wrapping_sub(Vec2::new(
                sin.wrapping_mul_int(y),
                sin.wrapping_neg().wrapping_mul_int(x),
            ));
        Affine { a: cos, b: sin, c: sin.wrapping_neg(), d: cos, offset }
    }
}

impl From<Viewpoint> for Affine {
    #[inline]
    fn from(viewpoint: Viewpoint) -> Self {
        viewpoint.matrix()
    }
}
