//! Intersections of a polygon's edges with the centres of rows.

use super::{Vertex, divide};
use crate::math::{Point, Rect};

/// An edge's intersections with rows `top..bottom` of a region. The range is not empty.
pub struct Edge {
    /// The intersection with row `top`, in 32.32 fixed point. The integer part is the first column
    /// that is not left of the edge.
    x: i64,
    step: i64,
    top: u16,
    bottom: u16,
}

impl Edge {
    #[inline(always)]
    pub fn count_rows(&self) -> usize {
        (self.bottom - self.top).into()
    }

    /// Calls `visit` with each row of the edge, and the first column that is not left of the edge.
    #[inline(always)]
    pub fn for_each_crossing(mut self, mut visit: impl FnMut(usize, i32)) {
        for row in usize::from(self.top)..self.bottom.into() {
            visit(row, (self.x >> 32) as i32);
            self.x = self.x.wrapping_add(self.step);
        }
    }
}

/// Returns the bounding box of the pixels whose centres can be inside the polygon of `vertices`.
#[inline(always)]
pub fn bounds<V: Vertex>(vertices: &[V]) -> Rect {
    let (mut low, mut high) = (Point::new(i32::MAX, i32::MAX), Point::new(i32::MIN, i32::MIN));
    for vertex in vertices {
        let Point { x, y } = vertex.bits();
        low = Point::new(low.x.min(x), low.y.min(y));
        high = Point::new(high.x.max(x), high.y.max(y));
    }
    let centre = V::first_centre;
    Rect { left: centre(low.x), top: centre(low.y), right: centre(high.x), bottom: centre(high.y) }
}

/// Calls `visit` with each edge that crosses the `height` rows from row `top`.
#[inline(always)]
pub fn for_each_edge<V: Vertex>(
    vertices: &[V],
    top: i32,
    height: u16,
    mut visit: impl FnMut(Edge),
) {
    let Some(mut previous) = vertices.last() else { return };
    let bottom = top + i32::from(height);
    for vertex in vertices {
        let (a, b) = (core::mem::replace(&mut previous, vertex).bits(), vertex.bits());
        // An edge is measured from its upper end, so that it is identical in both polygons that
        // share it.
        let (upper, lower) = if a.y < b.y { (a, b) } else { (b, a) };
        let unclipped_top = V::first_centre(upper.y);
        let (first, end) = (unclipped_top.max(top), V::first_centre(lower.y).min(bottom));
        if first < end {
            let (mut x, step) = compute_slope::<V>(upper, lower);
            if unclipped_top < top {
                x = x.wrapping_add(step.wrapping_mul(top.abs_diff(unclipped_top).into()));
            }
            visit(Edge { x, step, top: (first - top) as u16, bottom: (end - top) as u16 });
        }
    }
}

/// Returns [`Edge::x`] in the edge's first row before clipping, and [`Edge::step`].
///
/// All rounding is to the left, so a pixel centre exactly on the edge is never left of the edge.
#[inline(always)]
fn compute_slope<V: Vertex>(upper: Point, lower: Point) -> (i64, i64) {
    const HALF: u16 = 1 << 15;
    let leftwards = lower.x < upper.x;
    let (width, height) = (lower.x.abs_diff(upper.x), lower.y.wrapping_sub(upper.y) as u32);
    let (integer, remainder) = (width / height, width % height);
    let round_up = if leftwards { height - 1 } else { 0 };
    let fraction = divide(u64::from(remainder) << 32 | u64::from(round_up), height);
    let step = u64::from(integer) << 32 | u64::from(fraction);

    // The edge's horizontal advance from the vertex to the centre of the first row.
    let lead = if V::FRACTION_BITS == 0 {
        step / 2
    } else {
        let down = u64::from(HALF.wrapping_sub((upper.y << (16 - V::FRACTION_BITS)) as u16));
        ((u64::from(integer) * down) << 16) + ((u64::from(fraction) * down) >> 16)
    };
    let (lead, step) = if leftwards { (!lead, step.wrapping_neg()) } else { (lead, step) };
    // The first centre not left of x is in column ceil(x - 1/2).
    let start = i64::from(upper.x) << (32 - V::FRACTION_BITS);
    (start.wrapping_add(i32::MAX.into()).wrapping_add(lead as i64), step as i64)
}
