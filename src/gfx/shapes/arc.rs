//! Circular arcs.

use super::Brush;
use super::ellipse::Ellipse;
use super::spans::SpanBatch;
use crate::gfx::Canvas;
use crate::gfx::kernel::rows::Extent;
use crate::gfx::kernel::span_routine::SpanRoutine;
use crate::math::{Angle, Point};

impl Canvas<'_> {
    /// Draws the pixels of a [circle](Self::circle) from the angle `start` clockwise to `end`,
    /// inclusive. Equal angles draw the whole circle.
    ///
    /// ```
    /// # use treize::prelude::*;
    /// let mut surface = Surface::new(16, 16)?;
    /// surface.canvas().arc((8, 8), 5, Angle::ZERO, Angle::HALF, 7);
    /// assert_eq!([3, 13].map(|y| surface.pixel((8, y)).unwrap()), [0, 7]);
    /// # Ok::<(), Error>(())
    /// ```
    #[doc(alias = "draw_arc")]
    #[inline(always)]
    #[track_caller]
    pub fn arc<'b>(
        &mut self,
        centre: impl Into<Point>,
        radius: i32,
        start: Angle,
        end: Angle,
        brush: impl Into<Brush<'b>>,
    ) {
        let circle = Ellipse::new(centre.into(), Point::new(radius, radius));
        self.draw_circle_sector(circle, start, end, brush.into().span_routine());
    }

    #[inline(never)]
    fn draw_circle_sector(
        &mut self,
        circle: Ellipse,
        start: Angle,
        end: Angle,
        span_routine: SpanRoutine,
    ) {
        let direction = |angle: Angle| Point::new(angle.cos().to_bits(), angle.sin().to_bits());
        let is_reflex = start == end || (end - start).to_bits() > Angle::HALF.to_bits();
        let sector = Sector { start: direction(start), end: direction(end), is_reflex };
        self.paint(circle.bounds(), |to, corner| {
            let size = Point::new(to.width.into(), to.height.into());
            let (mut batch, centre) = (SpanBatch::new(to, span_routine), circle.centre - corner);
            circle.for_each_row_batch::<true>(corner, size, |mut y, y_step, extents| {
                for &Extent { left, right } in extents {
                    let (mut x, right) = (i32::from(left), i32::from(right));
                    while x < right {
                        let first = x;
                        while x < right && sector.contains(Point::new(x, y) - centre) {
                            x += 1;
                        }
                        batch.push(y, first, x);
                        x += 1;
                    }
                    y += i32::from(y_step);
                }
            });
        });
    }
}

/// The directions from `start` clockwise to `end`.
struct Sector {
    start: Point,
    end: Point,
    /// Whether the sector's angle exceeds 180 degrees.
    is_reflex: bool,
}

impl Sector {
    #[inline(always)]
    fn contains(&self, point: Point) -> bool {
        let in_order = |a: Point, b: Point| a.x * b.y >= a.y * b.x;
        match self.is_reflex {
            true => in_order(self.start, point) || in_order(point, self.end),
            false => in_order(self.start, point) && in_order(point, self.end),
        }
    }
}
