//! Polylines and polygon outlines.

use super::line::{clip_line, line_bounds};
use super::{Brush, Vertex};
use crate::gfx::Canvas;
use crate::gfx::kernel::line::{BlendedOnce, Visited};
use crate::math::{Point, Rect};
use crate::sys::segment::Segment;

/// A sequence of line segments that form one shape.
pub trait Path {
    /// Calls `line` with the endpoints of each segment.
    fn for_each_segment(&self, line: impl FnMut(Point, Point));
}

struct VertexPath<'a, V> {
    vertices: &'a [V],
    closed: bool,
}

impl<V: Vertex> Path for VertexPath<'_, V> {
    #[inline(always)]
    fn for_each_segment(&self, mut line: impl FnMut(Point, Point)) {
        let (mut from, rest) = match self.vertices {
            [] => return,
            [first, rest @ ..] if !self.closed && !rest.is_empty() => (first.pixel(), rest),
            all @ [.., last] => (last.pixel(), all),
        };
        for vertex in rest {
            line(core::mem::replace(&mut from, vertex.pixel()), vertex.pixel());
        }
    }
}

impl Canvas<'_> {
    /// Draws a polygon's outline: [lines](Self::line) from each of `vertices` to the next, and from
    /// the last to the first.
    ///
    /// The lines join the pixels that contain the vertices.
    ///
    /// ```
    /// # use treize::prelude::*;
    /// let mut surface = Surface::new(8, 8)?;
    /// surface.canvas().polygon(&[(0, 0), (6, 0), (0, 6)], 7);
    /// assert_eq!([0, 1, 3].map(|x| surface.pixel((x, 3)).unwrap()), [7, 0, 7]);
    /// # Ok::<(), Error>(())
    /// ```
    #[doc(alias = "draw_polygon")]
    #[inline(always)]
    pub fn polygon<'b>(&mut self, vertices: &[impl Vertex], brush: impl Into<Brush<'b>>) {
        self.stroke(&VertexPath { vertices, closed: true }, brush.into());
    }

    /// Draws [lines](Self::line) from each of `vertices` to the next, without closing the outline.
    #[doc(alias = "draw_polyline")]
    #[inline(always)]
    pub fn polyline<'b>(&mut self, vertices: &[impl Vertex], brush: impl Into<Brush<'b>>) {
        self.stroke(&VertexPath { vertices, closed: false }, brush.into());
    }

    #[inline(always)]
    pub(super) fn stroke(&mut self, path: &impl Path, brush: Brush) {
        match brush.blend_row() {
            None => self.draw_solid_path(path, brush.colour),
            Some(blend_row) => self.draw_blended_path(path, blend_row),
        }
    }

    fn draw_solid_path(&mut self, path: &impl Path, colour: u8) {
        path.for_each_segment(|from, to| self.draw_solid_line(from, to, colour));
    }

    /// Draws `path` so that no pixel is blended twice where lines join or cross. The path is drawn
    /// in bands, each small enough for a bit set of its blended pixels.
    #[inline(never)]
    fn draw_blended_path(&mut self, path: &impl Path, blend_row: Segment) {
        let mut area = Rect::default();
        path.for_each_segment(|from, to| area = area.union(line_bounds(from, to)));
        let band = Point::new(i32::MAX, (Visited::OFFSET_COUNT / self.stride).into());
        self.paint_in_parts(area, band, |mut region, corner| {
            let (mut visited, bottom) = (Visited::NONE, corner.y + i32::from(region.height));
            path.for_each_segment(|from, to| {
                if from.y.max(to.y) >= corner.y
                    && from.y.min(to.y) < bottom
                    && let Some(steps) = clip_line(region.rows(0, region.height), corner, from, to)
                {
                    BlendedOnce { steps, blend_row, visited: &mut visited }.run();
                }
            });
        });
    }
}
