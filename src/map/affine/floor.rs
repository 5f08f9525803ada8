//! Perspective projection of an affine layer onto a horizontal plane (Mode 7).

use super::AffineLayer;
use super::layer::for_each_row;
use super::ray::Ray;
use crate::gfx::{Canvas, LightTable, Screen};
use crate::math::{Angle, Fixed, Point, Rect, Vec2, nearest_bits};

/// A camera with a horizontal view direction above a perspective floor (Mode 7). Distances are in
/// texels, the pixels of the layer.
///
/// ```
/// use treize::map::{AffineLayer, Floor, Wrap};
/// use treize::prelude::*;
///
/// let ground = Surface::from_fn(256, 256, |x, y| 1 + ((x ^ y) >> 4 & 1) as u8)?;
/// let floor = Floor { horizon: 60, ..Floor::new(Vec2::ZERO, fixed!(20), Angle::ZERO) };
/// let mut surface = Surface::new(320, 200)?;
/// floor.draw(&mut surface.canvas(), AffineLayer::new(&ground).wrapping(Wrap::Both));
///
/// let tree = floor.project(Vec2::new(fixed!(80), fixed!(10))).unwrap();
/// assert_eq!((tree.at, tree.scale, tree.depth), (Point::new(180, 100), fixed!(2), fixed!(80)));
/// # Ok::<(), Error>(())
/// ```
#[doc(alias("mode7", "PerspectivePlane"))]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Floor {
    /// The point on the floor directly below the camera.
    pub position: Vec2,
    /// The camera's height above the floor. A negative height draws a ceiling above the horizon.
    pub height: Fixed,
    /// The camera's direction in layer space. Zero is the layer's positive x axis.
    #[doc(alias = "yaw")]
    pub heading: Angle,
    /// The canvas row whose top edge is the horizon. The row may be outside the canvas.
    pub horizon: i32,
    /// The horizontal field of view, from 5 to 175 degrees.
    #[doc(alias = "fov")]
    pub field_of_view: Angle,
    /// The number of columns that the field of view spans, from column 0: the canvas's width, up to
    /// 1024.
    pub width: i32,
}

/// The screen position, scale and depth of a point on a [`Floor`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Projection {
    /// The canvas pixel that the point projects to.
    #[doc(alias = "position")]
    pub at: Point,
    /// The scale in pixels per texel, for [`Frame::scaled`](crate::gfx::sprite::Frame::scaled). An
    /// object above the floor appears its altitude times `scale` pixels above `at`.
    pub scale: Fixed,
    /// The distance from the camera along its heading. Draw objects in order of decreasing depth.
    pub depth: Fixed,
}

/// Linear depth fog for a [`Floor`].
#[derive(Clone, Copy)]
pub struct Fog<'a> {
    /// The colour maps, from full fog at level 0 to no fog at the last level.
    pub table: &'a LightTable,
    /// The depth at which the fog starts.
    pub near: Fixed,
    /// The depth at which the fog reaches full density.
    pub far: Fixed,
}

impl Fog<'_> {
    /// Returns the level of `table` for `depth`, with which to recolour a sprite at that depth.
    pub fn level(&self, depth: Fixed) -> i32 {
        let clear_level = self.table.levels() - 1;
        if depth <= self.near {
            return clear_level;
        }
        if depth >= self.far {
            return 0;
        }
        // With 8 bits of fraction, the product cannot overflow.
        let to_far = |from: Fixed| self.far.to_bits().abs_diff(from.to_bits()) >> 8;
        let fog_range = to_far(self.near).max(1);
        ((to_far(depth) * clear_level as u32 + fog_range / 2) / fog_range) as i32
    }
}

impl Floor {
    /// Creates a full-screen floor with a centred horizon and a field of view of 90 degrees.
    pub const fn new(position: Vec2, height: Fixed, heading: Angle) -> Self {
        let (horizon, width) = (Screen::HEIGHT / 2, Screen::WIDTH);
        Self { position, height, heading, horizon, field_of_view: Angle::QUARTER, width }
    }

    /// Draws `layer` in perspective below the horizon. The pixels of the sky are unchanged.
    pub fn draw(&self, canvas: &mut Canvas, layer: AffineLayer) {
        let projection = FloorProjection::new(self);
        for_each_row(canvas, self.get_draw_area(canvas), &mut |row, start| {
            layer.draw_row(row, projection.get_rays(projection.texels_per_pixel(start.y), start.x));
        });
    }

    /// Draws `layer` as [`draw`](Self::draw) does, and recolours each row by `fog` for its depth.
    pub fn draw_in_fog(&self, canvas: &mut Canvas, layer: AffineLayer, fog: Fog) {
        let (projection, clear_level) = (FloorProjection::new(self), fog.table.levels() - 1);
        for_each_row(canvas, self.get_draw_area(canvas), &mut |row, start| {
            let zoom = projection.texels_per_pixel(start.y);
            let (rays, row_level) =
                (projection.get_rays(zoom, start.x), fog.level(projection.depth(zoom)));
            if row_level < clear_level {
                let map = fog.table.get_level_segment_unchecked(row_level);
                layer.draw_row_recoloured(row, rays, map);
            } else {
                layer.draw_row(row, rays);
            }
        });
    }

    /// Projects `position` onto the canvas. Returns `None` unless its depth is 1 to 32,767 texels.
    ///
    /// The result may be outside the canvas. On a wrapping layer, pass the position in the
    /// repetition that is to be drawn.
    pub fn project(&self, position: Vec2) -> Option<Projection> {
        let forward = Vec2::from_angle(self.heading);
        // The difference of two positions may not fit a `Fixed`, so subtract their products.
        let depth = forward.wide_dot(position) - forward.wide_dot(self.position);
        let depth = Fixed::checked_from_wide(depth).filter(|&depth| depth >= Fixed::ONE)?;
        let lateral =
            nearest_bits(forward.wide_cross(position) - forward.wide_cross(self.position));
        let scale = self.focal_length() / depth;
        let to_pixels = |origin: Fixed, texel_bits: i64| {
            let offset: i64 = (texel_bits * i64::from(scale.to_bits())) >> Fixed::FRACTION_BITS;
            ((i64::from(origin.to_bits()) + offset) >> Fixed::FRACTION_BITS) as i32
        };
        let x = to_pixels(self.centre_x(), lateral);
        let y = self.horizon.saturating_add(to_pixels(Fixed::ZERO, self.height.to_bits().into()));
        Some(Projection { at: Point::new(x, y), scale, depth })
    }

    fn get_draw_area(&self, canvas: &Canvas) -> Rect {
        match self.height < Fixed::ZERO {
            true => Rect { bottom: self.horizon, ..canvas.clip() },
            false => Rect { top: self.horizon, ..canvas.clip() },
        }
    }

    fn centre_x(&self) -> Fixed {
        Fixed::HALF * self.width.clamp(1, 1024)
    }

    /// Returns the depth at which a texel is one pixel wide.
    fn focal_length(&self) -> Fixed {
        const MIN_FIELD_OF_VIEW: u16 = Angle::from_degrees(5).to_bits();
        const MAX_FIELD_OF_VIEW: u16 = Angle::from_degrees(175).to_bits();
        let half = Angle::from_bits(
            self.field_of_view.to_bits().clamp(MIN_FIELD_OF_VIEW, MAX_FIELD_OF_VIEW) / 2,
        );
        self.centre_x() * (half.cos() / half.sin())
    }
}

/// The projection constants that all rows of a frame share.
struct FloorProjection<'a> {
    floor: &'a Floor,
    focal_length: Fixed,
    twice_height: Fixed,
    /// The vector from the camera to the centre of column 0, at one texel per pixel. `right` is the
    /// step from one column to the next.
    first: Vec2,
    right: Vec2,
}

impl<'a> FloorProjection<'a> {
    fn new(floor: &'a Floor) -> Self {
        let (forward, focal_length) = (Vec2::from_angle(floor.heading), floor.focal_length());
        let right = Vec2::new(-forward.y, forward.x);
        let first = forward * focal_length + right * (Fixed::HALF - floor.centre_x());
        let twice_height = Fixed::from_bits(floor.height.to_bits().saturating_mul(2));
        Self { floor, focal_length, twice_height, first, right }
    }

    /// Returns the scale along the centre line of row `y`.
    #[inline(always)]
    fn texels_per_pixel(&self, y: i32) -> Fixed {
        let half_rows = y.saturating_sub(self.floor.horizon).saturating_mul(2) | 1;
        Fixed::from_bits(self.twice_height.to_bits().saturating_div(half_rows))
    }

    #[inline(always)]
    fn depth(&self, texels_per_pixel: Fixed) -> Fixed {
        i32::try_from(multiply_wide(texels_per_pixel, self.focal_length))
            .map_or(Fixed::MAX, Fixed::from_bits)
    }

    #[inline(always)]
    fn get_rays(&self, texels_per_pixel: Fixed, x: i32) -> [Ray; 2] {
        let ray = |position: Fixed, first: Fixed, right: Fixed| {
            let start = i64::from(position.to_bits()) + multiply_wide(first, texels_per_pixel);
            Ray { start, step: right.wrapping_mul(texels_per_pixel).to_bits() }.skip(x)
        };
        let (position, first, right) = (self.floor.position, self.first, self.right);
        [ray(position.x, first.x, right.x), ray(position.y, first.y, right.y)]
    }
}

/// Returns `left * right` with 16 bits of fraction. Depths near the horizon overflow a [`Fixed`].
#[inline(always)]
fn multiply_wide(left: Fixed, right: Fixed) -> i64 {
    (i64::from(left.to_bits()) * i64::from(right.to_bits())) >> Fixed::FRACTION_BITS
}
