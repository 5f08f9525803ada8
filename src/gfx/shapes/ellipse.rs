//! Circles and ellipses.

use super::Brush;
use crate::base::panic_with_values;
use crate::gfx::Canvas;
use crate::gfx::kernel::rows::{Extent, Rows};
use crate::gfx::kernel::span_routine::SpanRoutine;
use crate::math::{Point, Rect};

impl Canvas<'_> {
    /// The maximum radius of a circle, an ellipse or an arc, in pixels. A larger radius panics.
    #[doc(alias = "MAX_RADIUS")]
    pub const LARGEST_RADIUS: i32 = 16_383;

    /// Draws a circle's outline: the outermost pixels of [`fill_circle`](Self::fill_circle)'s disc.
    #[doc(alias = "draw_circle")]
    #[inline(always)]
    #[track_caller]
    pub fn circle<'b>(
        &mut self,
        centre: impl Into<Point>,
        radius: i32,
        brush: impl Into<Brush<'b>>,
    ) {
        self.ellipse(centre, (radius, radius), brush);
    }

    /// Fills a disc of `2 * radius + 1` pixels across around `centre`, as
    /// [`fill_ellipse`](Self::fill_ellipse) does.
    #[inline(always)]
    #[track_caller]
    pub fn fill_circle<'b>(
        &mut self,
        centre: impl Into<Point>,
        radius: i32,
        brush: impl Into<Brush<'b>>,
    ) {
        self.fill_ellipse(centre, (radius, radius), brush);
    }

    /// Draws an ellipse's outline: the outermost pixels of [`fill_ellipse`](Self::fill_ellipse)'s
    /// shape.
    #[doc(alias = "draw_ellipse")]
    #[inline(always)]
    #[track_caller]
    pub fn ellipse<'b>(
        &mut self,
        centre: impl Into<Point>,
        radii: impl Into<Point>,
        brush: impl Into<Brush<'b>>,
    ) {
        self.paint_ellipse::<true>(
            Ellipse::new(centre.into(), radii.into()),
            brush.into().span_routine(),
        );
    }

    /// Fills an ellipse that extends `radii.x` pixels to each side of the pixel `centre`, and
    /// `radii.y` above and below `centre`. A negative radius draws nothing.
    ///
    /// # Panics
    /// If a radius is above [`LARGEST_RADIUS`](Self::LARGEST_RADIUS).
    ///
    /// ```
    /// # use treize::prelude::*;
    /// let mut surface = Surface::new(16, 16)?;
    /// surface.canvas().fill_ellipse((8, 8), (5, 2), 7);
    /// assert_eq!([2, 3, 13, 14].map(|x| surface.pixel((x, 8)).unwrap()), [0, 7, 7, 0]);
    /// # Ok::<(), Error>(())
    /// ```
    #[inline(always)]
    #[track_caller]
    pub fn fill_ellipse<'b>(
        &mut self,
        centre: impl Into<Point>,
        radii: impl Into<Point>,
        brush: impl Into<Brush<'b>>,
    ) {
        self.paint_ellipse::<false>(
            Ellipse::new(centre.into(), radii.into()),
            brush.into().span_routine(),
        );
    }

    #[inline(never)]
    fn paint_ellipse<const IS_OUTLINE: bool>(
        &mut self,
        ellipse: Ellipse,
        span_routine: SpanRoutine,
    ) {
        self.paint(ellipse.bounds(), |mut to, corner| {
            let size = Point::new(to.width.into(), to.height.into());
            ellipse.for_each_row_batch::<IS_OUTLINE>(
                corner,
                size,
                #[inline(always)]
                |y, y_step, extents| {
                    Rows { to: to.rows(0, to.height), y: y as i16, y_step, extents, span_routine }
                        .run();
                },
            );
        });
    }
}

/// The set of pixels whose centres are inside an ellipse with each of `radii` plus half a pixel.
#[derive(Clone, Copy)]
pub struct Ellipse {
    pub centre: Point,
    radii: Point,
}

impl Ellipse {
    #[inline(always)]
    #[track_caller]
    pub fn new(centre: Point, radii: Point) -> Self {
        let radius = radii.x.max(radii.y);
        if radius > Canvas::LARGEST_RADIUS {
            panic_with_values("radius ? exceeds 16383", &[radius]);
        }
        Self { centre, radii }
    }

    /// Returns the ellipse's bounding box, which is empty if a radius is negative.
    #[inline(always)]
    pub fn bounds(self) -> Rect {
        let (x, y) = (self.radii.x.max(-1), self.radii.y.max(-1));
        Rect { left: -x, top: -y, right: x + 1, bottom: y + 1 }.moved(self.centre)
    }

    /// Calls `draw` with the arguments of [`Rows`] for the ellipse's pixels in the `size` pixels
    /// from `corner`, which must be within its bounds.
    ///
    /// Rows are computed in batches, from the outermost inwards, and each is used for both halves.
    #[inline(always)]
    pub fn for_each_row_batch<const IS_OUTLINE: bool>(
        self,
        corner: Point,
        size: Point,
        mut draw: impl FnMut(i32, i16, &[Extent]),
    ) {
        const BATCH_ROW_COUNT: usize = 32;
        let centre = self.centre - corner;
        let (nearest, mut down) = distance_range(centre.y, size.y);
        let mut quadrant = Quadrant::new(self.radii, distance_range(centre.x, size.x), down + 1);
        let mut outer = quadrant.next_row();
        let extent = |left: i32, right: i32| Extent {
            left: left.max(0) as i16,
            right: right.min(size.x) as i16,
        };
        let [mut lefts, mut rights] = [[Extent { left: 0, right: 0 }; BATCH_ROW_COUNT]; 2];
        while down >= nearest {
            let count = (down - nearest + 1).min(BATCH_ROW_COUNT as i32);
            for row in 0..count as usize {
                let previous_outer = core::mem::replace(&mut outer, quadrant.next_row());
                if IS_OUTLINE {
                    let inner = previous_outer.min(outer - 1);
                    lefts[row] = extent(centre.x + 1 - outer, centre.x + 1 - inner);
                    rights[row] = extent(centre.x + inner.max(1), centre.x + outer);
                } else {
                    lefts[row] = extent(centre.x + 1 - outer, centre.x + outer);
                }
            }
            let (top, bottom) = (centre.y - down, centre.y + down);
            // The centre's row belongs to the upper half.
            let upper = (top, 1, -top, size.y - top);
            let lower = (bottom, -1, bottom + 1 - size.y, down.min(bottom + 1));
            for &(y, y_step, first, end) in &[upper, lower] {
                let (first, end) = (first.max(0), end.min(count));
                if first < end {
                    let (y, rows) = (y + first * i32::from(y_step), first as usize..end as usize);
                    if IS_OUTLINE {
                        draw(y, y_step, &rights[rows.clone()]);
                    }
                    draw(y, y_step, &lefts[rows]);
                }
            }
            down -= count;
        }
    }
}

/// Returns the minimum and the maximum distance from `centre` to a value in `0..len`.
#[inline(always)]
fn distance_range(centre: i32, len: i32) -> (i32, i32) {
    let after = len - 1 - centre;
    ((-centre.min(after)).max(0), centre.max(after))
}

/// A generator of the pixel count of each row of an ellipse's quadrant, towards the centre's row.
///
/// In an ellipse w by h pixels, x, y is inside if (2xh)² + (2yw)² ≤ (wh)².
struct Quadrant {
    x: SquareDifferences,
    y: SquareDifferences,
    /// The inequality's right side minus its left side, for the first uncounted pixel.
    slack: i64,
    count: i32,
    max_count: i32,
}

impl Quadrant {
    /// Creates a generator that starts at `row`. Counts are clamped to just outside the visible
    /// `columns`, so that the time does not grow with the radii.
    #[inline(always)]
    fn new(radii: Point, columns: (i32, i32), row: i32) -> Self {
        let (width, height) = (2 * radii.x + 1, 2 * radii.y + 1);
        let square = |side: i32| i64::from(side) * i64::from(side);
        Self {
            x: SquareDifferences::new(height, columns.0),
            y: SquareDifferences::new(width, row - 1),
            slack: square(width * height)
                - square(2 * columns.0 * height)
                - square(2 * row * width),
            count: columns.0,
            max_count: columns.1 + 2,
        }
    }

    #[inline(always)]
    fn next_row(&mut self) -> i32 {
        while self.slack >= 0 && self.count < self.max_count {
            self.slack -= self.x.next;
            self.x.next += self.x.second_difference;
            self.count += 1;
        }
        self.slack += self.y.next;
        self.y.next -= self.y.second_difference;
        self.count
    }
}

/// The forward differences of (2n × side)².
struct SquareDifferences {
    next: i64,
    second_difference: i64,
}

impl SquareDifferences {
    #[inline(always)]
    fn new(side: i32, n: i32) -> Self {
        let square = i64::from(side * side);
        Self { next: square * i64::from(8 * n + 4), second_difference: 8 * square }
    }
}
