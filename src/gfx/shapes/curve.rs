//! Cubic Bézier curves.

use super::Brush;
use super::outline::Path;
use crate::gfx::Canvas;
use crate::math::Point;

impl Canvas<'_> {
    /// Draws the cubic Bézier curve with the four control `points`, from the first to the last.
    ///
    /// The curve is flattened to at most 256 [lines](Self::line), according to its curvature.
    ///
    /// ```
    /// # use treize::prelude::*;
    /// let mut surface = Surface::new(41, 41)?;
    /// surface.canvas().curve([(0, 0), (0, 40), (40, 40), (40, 0)], 7);
    /// assert_eq!(surface.pixel((20, 30)), Some(7));
    /// # Ok::<(), Error>(())
    /// ```
    #[doc(alias("draw_bezier", "bezier"))]
    #[inline(always)]
    pub fn curve<'b>(&mut self, points: [impl Into<Point>; 4], brush: impl Into<Brush<'b>>) {
        let [a, b, c, d] = points;
        self.stroke(&Curve::new([a.into(), b.into(), c.into(), d.into()]), brush.into());
    }
}

/// The maximum number of times that a curve is halved, which keeps [`Cubic`] within 64 bits.
const MAX_SUBDIVISIONS: u32 = 8;
const FRACTION_BITS: u32 = 3 * MAX_SUBDIVISIONS;

struct Curve {
    x: Cubic,
    y: Cubic,
    line_count: u32,
}

impl Curve {
    fn new([a, b, c, d]: [Point; 4]) -> Self {
        let (x, y) = ([a.x, b.x, c.x, d.x], [a.y, b.y, c.y, d.y]);
        // With n lines, a coordinate's error is at most 3/4 of its second difference, divided by
        // n².
        let (mut curvature, mut subdivisions) = (Cubic::curvature(x).max(Cubic::curvature(y)), 0);
        while curvature > 0 && subdivisions < MAX_SUBDIVISIONS {
            curvature >>= 2;
            subdivisions += 1;
        }
        Self {
            x: Cubic::new(x, subdivisions),
            y: Cubic::new(y, subdivisions),
            line_count: 1 << subdivisions,
        }
    }
}

impl Path for Curve {
    #[inline(always)]
    fn for_each_segment(&self, mut line: impl FnMut(Point, Point)) {
        let (mut x, mut y) = (self.x, self.y);
        for _ in 0..self.line_count {
            let from = Point::new(x.pixel(), y.pixel());
            x.advance();
            y.advance();
            line(from, Point::new(x.pixel(), y.pixel()));
        }
    }
}

/// One coordinate of a curve and its three forward differences, all exact in fixed point.
#[derive(Clone, Copy)]
struct Cubic([i64; 4]);

impl Cubic {
    /// Returns the larger magnitude of the two second differences of `controls`.
    fn curvature(controls: [i32; 4]) -> u64 {
        let [a, b, c, d] = controls.map(i64::from);
        (a - 2 * b + c).unsigned_abs().max((b - 2 * c + d).unsigned_abs())
    }

    fn new(controls: [i32; 4], subdivisions: u32) -> Self {
        let [a, b, c, d] = controls.map(i64::from);
        let linear = (3 * (b - a)) << (FRACTION_BITS - subdivisions);
        let square = (3 * (a - 2 * b + c)) << (FRACTION_BITS - 2 * subdivisions);
        let cube = (d - a + 3 * (b - c)) << (FRACTION_BITS - 3 * subdivisions);
        let start = (a << FRACTION_BITS) + (1 << (FRACTION_BITS - 1));
        Self([start, linear + square + cube, 2 * square + 6 * cube, 6 * cube])
    }

    #[inline(always)]
    fn pixel(&self) -> i32 {
        (self.0[0] >> FRACTION_BITS) as i32
    }

    #[inline(always)]
    fn advance(&mut self) {
        let [value, first, second, third] = self.0;
        self.0 = [value + first, first + second, second + third, third];
    }
}
