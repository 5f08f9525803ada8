//! Draws a frame through an affine matrix, by mapping each pixel's centre back to a texel.
//!
//! Texel coordinates are 16.16 numbers that step by the inverse matrix with no further rounding, so
//! the result does not depend on clipping or on the split into regions.

use super::frame_slice::{FrameSlice, field};
use crate::gfx::Canvas;
use crate::gfx::kernel::ClippedRegion;
use crate::gfx::kernel::span_routine::SpanRoutine;
use crate::gfx::kernel::stretch::{self, MAX_TEXEL_COUNT, MAX_WIDTH};
use crate::gfx::kernel::texture::{self, Axis};
use crate::gfx::scratch::SizedScratchBuffer;
use crate::math::{Affine, Fixed, Point, Rect, Vec2};

/// The maximum change of a texel coordinate across or down one region. Larger areas are split.
const MAX_TEXEL_DELTA: u32 = 1 << 28;
/// A texel coordinate beyond which a region's corner implies that the region is empty. In all other
/// regions, 32 bits suffice.
const MAX_TEXEL_COORDINATE: i64 = 1 << 30;

/// A frame's geometric options: all but the pixel operation.
pub struct FrameGeometry<'a> {
    pub frame_slice: FrameSlice<'a>,
    pub matrix: Affine,
    pub flips: [bool; 2],
    /// The pivot relative to the sheet's anchor, or `None` for the sheet's pivot.
    pub pivot: Option<Point>,
}

impl FrameGeometry<'_> {
    /// Returns a rectangle that contains every pixel of the frame when it is drawn at `position`.
    #[inline(never)]
    pub fn bounds(&self, position: Point) -> Rect {
        self.mapping(position).bounds_of(self.frame_slice.frame_bounds())
    }

    #[inline(always)]
    fn mapping(&self, position: Point) -> Mapping {
        let mut matrix = self.matrix;
        if self.flips[0] {
            (matrix.a, matrix.c) = (matrix.a.wrapping_neg(), matrix.c.wrapping_neg());
        }
        if self.flips[1] {
            (matrix.b, matrix.d) = (matrix.b.wrapping_neg(), matrix.d.wrapping_neg());
        }
        let Some(pivot) = self.pivot else {
            // The offset keeps the sheet's pivot where it would be with no matrix.
            let pivot = self.frame_slice.point::<{ field::PIVOT_X }>();
            matrix.offset = matrix.offset.wrapping_add(Vec2::new(
                Fixed::from_bits(pivot.x << 15),
                Fixed::from_bits(pivot.y << 15),
            ));
            return Mapping { matrix, pivot, position };
        };
        Mapping { matrix, pivot: pivot * 2, position }
    }
}

/// The mapping of a frame's point `s` to `position + matrix · (s − pivot)`.
struct Mapping {
    matrix: Affine,
    /// The pivot, in half pixels from the sheet's anchor.
    pivot: Point,
    position: Point,
}

impl Mapping {
    #[inline(always)]
    fn bounds_of(&self, area: Rect) -> Rect {
        let Affine { a, b, c, d, offset } = self.matrix;
        // In half pixels: the area's centre relative to the pivot, and half of the area's size.
        let middle = Point::new(area.left + area.right, area.top + area.bottom) - self.pivot;
        let half = Point::new(area.width(), area.height());
        let (left, right) = transformed_span([a, b, offset.x], middle, half, self.position.x);
        let (top, bottom) = transformed_span([c, d, offset.y], middle, half, self.position.y);
        Rect { left, top, right, bottom }
    }
}

/// Returns the pixel range that a transformed rectangle covers on one axis, given that axis's `row`
/// of the matrix.
#[inline(always)]
fn transformed_span(row: [Fixed; 3], middle: Point, half: Point, position: i32) -> (i32, i32) {
    let (x, y) = (row[0].to_bits(), row[1].to_bits());
    let (x_size, y_size) = ((x ^ x >> 31), (y ^ y >> 31));
    // A frame and its pivot are within 2^15 half pixels, so these values stay below 2^30.
    let middle = (dot(x, y, middle) >> 17) as i32 + row[2].floor();
    let mut radius = (dot(x_size, y_size, half) >> 17) as i32 + 1;
    // The inverse matrix is rounded, which moves the edges of a large and highly magnified frame.
    let max_distance = middle.unsigned_abs() + radius as u32;
    if max_distance >= 128 {
        radius += ((max_distance >> 7).saturating_mul((x_size | y_size) as u32 >> 16) >> 6) as i32;
    }
    // Near the limits of `i32` this wraps to an empty span, and the true one is invisible too.
    let middle = position.wrapping_add(middle);
    (middle.wrapping_sub(radius), middle.wrapping_add(radius + 2))
}

#[inline(always)]
fn dot(x: i32, y: i32, by: Point) -> i64 {
    (i64::from(x) * i64::from(by.x)).wrapping_add(i64::from(y) * i64::from(by.y))
}

/// Returns one texel axis for a region at `displacement` from the drawing position, or `None` if
/// its start exceeds [`MAX_TEXEL_COORDINATE`].
#[inline(always)]
fn texel_axis(
    across: i32,
    down: i32,
    centre: Point,
    pivot: i32,
    displacement: Point,
) -> Option<Axis> {
    let at_centre = (dot(across, down, centre) >> 16) + i64::from(pivot << 15);
    let start = at_centre.wrapping_add(dot(across, down, displacement));
    (-MAX_TEXEL_COORDINATE..MAX_TEXEL_COORDINATE).contains(&start).then_some(Axis {
        start: start as i32,
        across,
        down,
    })
}

/// Returns whether `u` and `v` only scale, so that the faster `stretch` kernel applies.
#[inline(always)]
fn is_axis_aligned(u: Axis, v: Axis) -> bool {
    u.down | v.across == 0 && (1..=stretch::MAX_STEP).contains(&u.across.unsigned_abs())
}

#[inline(never)]
fn draw_rotated(to: ClippedRegion, slice: FrameSlice, u: Axis, v: Axis) {
    texture::draw(to, slice, u, v);
}

/// The buffer of [`paint_rotated`], which with the texture kernel's table takes 4 KB of stack.
type BandBuffer = SizedScratchBuffer<3072>;

/// Draws the slice on a scratch buffer, a band of rows at a time, and applies the span routine from
/// there.
#[inline(never)]
fn paint_rotated(
    mut to: ClippedRegion,
    slice: FrameSlice,
    mut u: Axis,
    mut v: Axis,
    span_routine: SpanRoutine,
) {
    let (mut scratch, mut top) = (BandBuffer::new(), 0);
    while top < to.height {
        let rows = BandBuffer::max_row_count(to.width).min(to.height - top);
        draw_rotated(scratch.cleared_region(to.width, rows), slice, u, v);
        scratch.paint(to.rows(top, rows), span_routine);
        for axis in [&mut u, &mut v] {
            axis.start = axis.start.wrapping_add(axis.down * i32::from(rows));
        }
        top += rows;
    }
}

/// A function that draws a slice in a region. Dynamic dispatch lets a game link only the variants
/// that it uses, and keeps the scratch buffer out of the plain variant's stack frame.
type DrawSlice<'a> = &'a dyn Fn(ClippedRegion, FrameSlice, Axis, Axis);

impl Canvas<'_> {
    #[inline(always)]
    pub(super) fn draw_transformed(&mut self, geometry: &FrameGeometry, position: Point) {
        self.transform_slices(geometry, position, &|to, slice, u, v| match is_axis_aligned(u, v) {
            true => stretch::draw(to, slice, u, v),
            false => draw_rotated(to, slice, u, v),
        });
    }

    #[inline(never)]
    pub(super) fn draw_transformed_with(
        &mut self,
        geometry: &FrameGeometry,
        position: Point,
        span_routine: SpanRoutine,
    ) {
        self.transform_slices(geometry, position, &|to, slice, u, v| match is_axis_aligned(u, v) {
            true => stretch::paint(to, slice, u, v, span_routine),
            false => paint_rotated(to, slice, u, v, span_routine),
        });
    }

    #[inline(never)]
    fn transform_slices(
        &mut self,
        geometry: &FrameGeometry,
        position: Point,
        draw_slice: DrawSlice,
    ) {
        let mapping = geometry.mapping(position);
        let offset = mapping.matrix.offset;
        let Some(inverse) = (Affine { offset: Vec2::ZERO, ..mapping.matrix }).inverse() else {
            return;
        };
        let [a, b, c, d] = [inverse.a, inverse.b, inverse.c, inverse.d].map(Fixed::to_bits);
        let max_step = a.unsigned_abs() | b.unsigned_abs() | c.unsigned_abs() | d.unsigned_abs();
        let side = (MAX_TEXEL_DELTA / max_step.max(1)).max(1) as i32;
        // The centre of the pixel at `position`, relative to the transformed pivot.
        let centre = Vec2::new(Fixed::HALF, Fixed::HALF).wrapping_sub(offset);
        let centre = Point::new(centre.x.to_bits(), centre.y.to_bits());

        let mut next = Some(geometry.frame_slice);
        while let Some(slice) = next {
            let area = slice.area(Point::ZERO);
            let pivot = mapping.pivot - area.top_left() * 2;
            let mut max_size = Point::new(side.min(MAX_WIDTH), side.min(texture::MAX_HEIGHT));
            if area.width() > MAX_TEXEL_COUNT {
                let max_width: u32 = ((MAX_TEXEL_COUNT as u32 - 1) << 16) / max_step.max(1);
                max_size.x = max_size.x.min(max_width.max(1) as i32);
            }
            self.paint_in_parts(
                mapping.bounds_of(area),
                max_size,
                #[inline(always)]
                |to, corner| {
                    let displacement = corner - mapping.position;
                    let Some(u) = texel_axis(a, b, centre, pivot.x, displacement) else { return };
                    let Some(v) = texel_axis(c, d, centre, pivot.y, displacement) else { return };
                    draw_slice(to, slice, u, v);
                },
            );
            next = slice.next_slice();
        }
    }
}
