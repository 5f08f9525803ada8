//! Filled polygons.

use core::mem::MaybeUninit;

use super::edges::{bounds, for_each_edge};
use super::polygon_fallback::EdgeSource;
use super::{Brush, Vertex};
use crate::gfx::Canvas;
use crate::gfx::kernel::polygon::{MAX_VERTEX_COUNT, Polygon};
use crate::gfx::kernel::polygon_bounds::PolygonBounds;
use crate::gfx::kernel::span_routine::SpanRoutine;
use crate::gfx::kernel::uninitialised::initialise_slice;
use crate::math::{Fixed, Point, Vec2};

/// The capacity of the stack buffer in which integer vertices are converted for the kernel.
const MAX_INTEGER_VERTEX_COUNT: usize = 128;

impl Canvas<'_> {
    /// Fills the pixels whose centres are inside the polygon of `vertices`, by the even-odd rule.
    ///
    /// The polygon may be concave or self-intersecting, with any number of vertices. A centre on a
    /// top or left edge is inside, and a centre on a bottom or right edge is not, so polygons that
    /// share an edge neither overlap nor leave a gap.
    ///
    /// ```
    /// # use treize::prelude::*;
    /// let mut surface = Surface::new(8, 8)?;
    /// surface.canvas().fill_polygon(&[(1, 1), (3, 1), (3, 3), (1, 3)], 7);
    /// assert_eq!([0, 1, 2, 3].map(|i| surface.pixel((i, i)).unwrap()), [0, 7, 7, 0]);
    /// # Ok::<(), Error>(())
    /// ```
    #[inline(always)]
    pub fn fill_polygon<'b>(&mut self, vertices: &[impl Vertex], brush: impl Into<Brush<'b>>) {
        self.fill_with_span_routine(vertices, &brush.into().span_routine());
    }

    /// Fills the triangle with vertices `a`, `b` and `c`, as [`fill_polygon`](Self::fill_polygon)
    /// does.
    #[inline(always)]
    pub fn fill_triangle<'b, V: Vertex>(&mut self, a: V, b: V, c: V, brush: impl Into<Brush<'b>>) {
        self.fill_polygon(&[a, b, c], brush);
    }

    #[inline(always)]
    fn fill_with_span_routine<V: Vertex>(&mut self, vertices: &[V], span_routine: &SpanRoutine) {
        let is_filled: bool = match V::as_sub_pixel(vertices) {
            Some(vertices) => self.try_fill_sub_pixel(vertices, span_routine),
            None => self.try_fill_integer(vertices, span_routine),
        };
        if !is_filled {
            self.fill_oversized(vertices, span_routine);
        }
    }

    /// Converts integer `vertices` for [`Self::try_fill_sub_pixel`], and returns its result.
    /// Returns false if they are too many or out of range.
    #[inline(never)]
    fn try_fill_integer(&mut self, vertices: &[impl Vertex], span_routine: &SpanRoutine) -> bool {
        let mut buffer = [MaybeUninit::<Vec2>::uninit(); MAX_INTEGER_VERTEX_COUNT];
        let Some(slots) = buffer.get_mut(..vertices.len()) else { return false };
        // A bit above the low word is set if any coordinate is outside the range of `i16`.
        let mut biased_bits: i32 = 0;
        let converted: &[Vec2] = initialise_slice(slots, |index| {
            let Point { x, y } = vertices[index].bits();
            biased_bits |= x.wrapping_add(0x8000) | y.wrapping_add(0x8000);
            Vec2::new(Fixed::from_bits(x << 16), Fixed::from_bits(y << 16))
        });
        biased_bits >> 16 == 0 && self.try_fill_sub_pixel(converted, span_routine)
    }

    /// Fills a polygon with the kernel and returns true, unless `vertices` exceed its limits.
    #[inline(never)]
    fn try_fill_sub_pixel(&mut self, vertices: &[Vec2], span_routine: &SpanRoutine) -> bool {
        if !(1..=MAX_VERTEX_COUNT).contains(&vertices.len()) {
            return false;
        }
        let PolygonBounds { area, top_vertex, is_in_range } = PolygonBounds::measure(vertices);
        if !is_in_range {
            return false;
        }
        self.paint(area, |to, corner| {
            let is_clipped: bool = area.width() != to.width.into();
            Polygon { to, corner, vertices, top_vertex, is_clipped, span_routine }.run();
        });
        true
    }

    /// Fills a polygon that exceeds the kernel's limits.
    #[inline(never)]
    fn fill_oversized(&mut self, vertices: &[impl Vertex], span_routine: &SpanRoutine) {
        let edges: EdgeSource = &|top, height, visit| for_each_edge(vertices, top, height, visit);
        self.fill_from_edges(bounds(vertices), edges, span_routine);
    }
}
