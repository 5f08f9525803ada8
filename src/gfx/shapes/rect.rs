//! Rectangles.

use super::Brush;
use super::spans::SpanBatch;
use crate::gfx::Canvas;
use crate::gfx::kernel::block::Fill;
use crate::gfx::kernel::span_routine::SpanRoutine;
use crate::math::{Point, Rect};

impl Canvas<'_> {
    /// Fills the rectangle `area` with `brush`.
    #[inline(always)]
    pub fn fill_rect<'b>(&mut self, area: Rect, brush: impl Into<Brush<'b>>) {
        let brush = brush.into();
        match brush.blend {
            None => self.fill_solid_rect(area, brush.colour),
            Some(_) => self.fill_blended_rect(area, brush.span_routine()),
        }
    }

    /// Draws a rectangle's outline: the outermost pixels of `area`.
    ///
    /// ```
    /// # use treize::prelude::*;
    /// let mut surface = Surface::new(8, 8)?;
    /// surface.canvas().rect(Rect::new(1, 1, 3, 3), 7);
    /// assert_eq!([1, 2, 3, 4].map(|x| surface.pixel((x, 2)).unwrap()), [7, 0, 7, 0]);
    /// # Ok::<(), Error>(())
    /// ```
    #[doc(alias = "draw_rect")]
    #[inline(always)]
    pub fn rect<'b>(&mut self, area: Rect, brush: impl Into<Brush<'b>>) {
        let brush = brush.into();
        match brush.blend_row() {
            None => {
                for_each_side(area, &mut |from, to| self.draw_solid_line(from, to, brush.colour))
            }
            Some(blend_row) => {
                for_each_side(area, &mut |from, to| self.draw_blended_line(from, to, blend_row))
            }
        }
    }

    pub(super) fn fill_solid_rect(&mut self, area: Rect, colour: u8) {
        self.paint(area, |to, _| Fill { to, colour }.run());
    }

    fn fill_blended_rect(&mut self, area: Rect, span_routine: SpanRoutine) {
        self.paint(area, |to, _| {
            let (width, height) = (to.width.into(), to.height.into());
            let mut batch = SpanBatch::new(to, span_routine);
            for y in 0..height {
                batch.push(y, 0, width);
            }
        });
    }
}

/// Calls `line` with the endpoints of each side of `area`. No two sides share a pixel.
fn for_each_side(area: Rect, line: &mut impl FnMut(Point, Point)) {
    if area.is_empty() {
        return;
    }
    let (left, top, right, bottom) = (area.left, area.top, area.right - 1, area.bottom - 1);
    line(Point::new(left, top), Point::new(right, top));
    if top < bottom {
        line(Point::new(left, bottom), Point::new(right, bottom));
    }
    if top + 1 < bottom {
        line(Point::new(left, top + 1), Point::new(left, bottom - 1));
        if left < right {
            line(Point::new(right, top + 1), Point::new(right, bottom - 1));
        }
    }
}
