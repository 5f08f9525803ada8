//! The fallback for poses whose joints or vertices may be outside the range of [`Fixed`].
//!
//! This path computes coordinates in 64 bits. A shape that turns out to be in range has the same
//! vertices as on the 32-bit path.

use super::draw::{MAX_POINT_COUNT, Primitive, Shape, reduce_matrix};
use super::player::Player;
use super::pose::Outline;
use super::tables::{Link, NONE, UNATTACHED};
use crate::math::wide::saturate;
use crate::math::{Affine, Fixed, Point, Rect, Vec2};

/// The coordinates x and y, each with 16 fractional bits.
type WidePoint = [i64; 2];

/// Returns whether `root` may take a point within `radius` of the origin out of range.
#[inline(always)]
pub fn may_overflow(root: &Affine, radius: u16) -> bool {
    /// Leaves a margin for the rounding of matrices.
    const MAX_SAFE_COORDINATE: u32 = 30_000;
    // A bitwise OR is an upper bound on the maximum, and a row's length is under 1.5 times that.
    let magnitude = |entry: Fixed| entry.to_bits().unsigned_abs();
    let max_entry: u32 =
        magnitude(root.a) | magnitude(root.b) | magnitude(root.c) | magnitude(root.d);
    let max_offset: u32 = (magnitude(root.offset.x) | magnitude(root.offset.y)) >> 16;
    // The scale has 4 fractional bits, and 3/32 is 1.5/16.
    let extent: u32 = ((max_entry >> 12) + 1).saturating_mul(3 * u32::from(radius)) / 32;
    radius == NONE || max_offset + extent > MAX_SAFE_COORDINATE
}

/// Returns the pixel that contains `compute_point` plus `bias` on both axes.
fn to_pixel([x, y]: WidePoint, bias: Fixed) -> Point {
    let convert = |bits: i64| saturate((bits + i64::from(bias.to_bits())) >> Fixed::FRACTION_BITS);
    Point::new(convert(x), convert(y))
}

impl Player<'_> {
    /// Returns the frame of reference at `index`, with its offset saturated.
    #[inline(always)]
    pub fn get_frame(&self, index: u16) -> Affine {
        if self.is_wide { self.compute_wide_frame(index).0 } else { self.frames.get(index) }
    }

    /// Returns the frame of reference at `index` with its offset saturated, and the exact offset.
    #[inline(never)]
    fn compute_wide_frame(&self, index: u16) -> (Affine, WidePoint) {
        let (root_offset, links): (Vec2, u16) =
            (self.frames.get(0).offset, self.get_hierarchy().links);
        let [mut x, mut y]: WidePoint =
            [root_offset.x.to_bits().into(), root_offset.y.to_bits().into()];
        let mut ancestor: u16 = index;
        // Links are in topological order, so one backward pass visits every ancestor.
        for link_index in (0..self.header.position_count).rev() {
            let link: Link = self.data.get(links, link_index);
            let [child, parent] = link.child_and_parent.to_le_bytes();
            let [target, kind] = link.attachment.to_le_bytes();
            if u16::from(child) != ancestor {
                continue;
            }
            if kind == UNATTACHED {
                let local_offset: Vec2 = self.compute_local_transform(ancestor - 1).offset;
                let [dx, dy] = self.frames.get(parent.into()).apply_matrix_wide(local_offset);
                (x, y) = (x + dx, y + dy);
            }
            ancestor = if kind == UNATTACHED { parent } else { target }.into();
        }
        let offset = Vec2::new(Fixed::from_bits(saturate(x)), Fixed::from_bits(saturate(y)));
        (Affine { offset, ..self.frames.get(index) }, [x, y])
    }

    /// Does the work of [`for_each_shape`](Self::for_each_shape) in 64 bits. A saturated offset is
    /// nearer to `area` than the exact offset, so culling with it drops nothing visible.
    #[cold]
    #[inline(never)]
    pub fn for_each_wide_shape(&self, area: &Rect, visit: &mut dyn FnMut(Shape)) {
        let get_frame = |index: u16| self.compute_wide_frame(index);
        self.for_each_primitive(area, get_frame, |frame, offset, primitive| match primitive {
            Primitive::Sprite(keyframe) => {
                visit(Shape::Sprite(keyframe, *frame, to_pixel(offset, Fixed::HALF)))
            }
            Primitive::Outline { outline, point_count, is_filled, colour } => {
                let matrix: [i32; 4] = reduce_matrix(frame);
                let get_vertex =
                    |index: usize| self.transform_wide(&outline, index as u16, &matrix, &offset);
                let path = WidePath {
                    get_vertex: &get_vertex,
                    point_count: point_count.into(),
                    is_filled,
                    colour,
                };
                if !path.try_visit_as_fixed(visit) {
                    path.visit_as_pixels(visit);
                }
            }
        });
    }

    fn transform_wide(
        &self,
        outline: &Outline,
        index: u16,
        &[a, b, c, d]: &[i32; 4],
        offset: &WidePoint,
    ) -> WidePoint {
        let point: u32 = self.compute_point(outline, index);
        let (x, y) = (i64::from(point as i16), i64::from(point as i32 >> 16));
        let apply_row = |a: i32, b: i32| i64::from(a) * x + i64::from(b) * y;
        [apply_row(a, b) + offset[0], apply_row(c, d) + offset[1]]
    }
}

/// A fill or a line with 64-bit vertices. Its two methods are never inlined, so that only one
/// vertex buffer is on the stack at a time.
struct WidePath<'a> {
    get_vertex: &'a dyn Fn(usize) -> WidePoint,
    point_count: usize,
    is_filled: bool,
    colour: u8,
}

impl WidePath<'_> {
    /// Calls `visit` with sub-pixel vertices and returns true, unless one is out of range.
    #[inline(never)]
    fn try_visit_as_fixed(&self, visit: &mut dyn FnMut(Shape)) -> bool {
        let mut buffer = [Vec2::ZERO; MAX_POINT_COUNT];
        let points: &mut [Vec2] = &mut buffer[..self.point_count];
        for (index, point) in points.iter_mut().enumerate() {
            let [x, y] = (self.get_vertex)(index);
            let (Ok(x), Ok(y)) = (i32::try_from(x), i32::try_from(y)) else { return false };
            *point = Vec2::new(Fixed::from_bits(x), Fixed::from_bits(y));
        }
        visit(Shape::from_points(points, self.is_filled, self.colour));
        true
    }

    /// Calls `visit` with integer vertices: the nearest pixel corner for a fill, and the containing
    /// pixel for a line.
    #[inline(never)]
    fn visit_as_pixels(&self, visit: &mut dyn FnMut(Shape)) {
        let mut buffer = [Point::ZERO; MAX_POINT_COUNT];
        let points: &mut [Point] = &mut buffer[..self.point_count];
        let bias: Fixed = if self.is_filled { Fixed::HALF } else { Fixed::ZERO };
        for (index, point) in points.iter_mut().enumerate() {
            *point = to_pixel((self.get_vertex)(index), bias);
        }
        visit(if self.is_filled {
            Shape::WideFill(points, self.colour)
        } else {
            Shape::WideLine(points, self.colour)
        });
    }
}

/// Calls `visit` with `pixels` saturated to the range of [`Vec2`].
#[cold]
#[inline(never)]
pub fn visit_saturated(pixels: &[Point], visit: &mut dyn FnMut(&[Vec2])) {
    let mut buffer = [Vec2::ZERO; MAX_POINT_COUNT];
    for (point, &Point { x, y }) in buffer.iter_mut().zip(pixels) {
        *point = Vec2::new(Fixed::saturating_from_int(x), Fixed::saturating_from_int(y));
    }
    visit(&buffer[..pixels.len()]);
}
