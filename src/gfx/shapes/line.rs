//! Straight lines, with clipping that preserves the unclipped line's pixels.

use super::{Brush, divide};
use crate::gfx::Canvas;
use crate::gfx::kernel::ClippedRegion;
use crate::gfx::kernel::line::{BlendedLine, SolidLine, Steps};
use crate::math::{Point, Rect};
use crate::sys::segment::Segment;

impl Canvas<'_> {
    /// Draws a line between `from` and `to`, inclusive. Swapping the endpoints draws the same
    /// pixels.
    ///
    /// ```
    /// # use treize::prelude::*;
    /// let mut surface = Surface::new(8, 8)?;
    /// surface.canvas().line((-2_000_000_000, -2_000_000_000), (5, 5), 7);
    /// assert_eq!([0, 5, 6].map(|i| surface.pixel((i, i)).unwrap()), [7, 7, 0]);
    /// # Ok::<(), Error>(())
    /// ```
    #[doc(alias = "draw_line")]
    #[inline(always)]
    pub fn line<'b>(
        &mut self,
        from: impl Into<Point>,
        to: impl Into<Point>,
        brush: impl Into<Brush<'b>>,
    ) {
        let brush = brush.into();
        match brush.blend_row() {
            None => self.draw_solid_line(from.into(), to.into(), brush.colour),
            Some(blend_row) => self.draw_blended_line(from.into(), to.into(), blend_row),
        }
    }

    #[inline(never)]
    pub(super) fn draw_solid_line(&mut self, from: Point, to: Point, colour: u8) {
        /// The length above which a horizontal line is faster to fill as a rectangle.
        const MAX_STEPPED_WIDTH: u32 = 24;
        if from.y == to.y && from.x.abs_diff(to.x) > MAX_STEPPED_WIDTH {
            self.fill_solid_rect(line_bounds(from, to), colour);
        } else if let Some(steps) = self.unclipped_steps(from, to) {
            SolidLine { steps, colour }.run();
        } else {
            self.draw_clipped_solid_line(from, to, colour);
        }
    }

    /// Returns the line's steps if it needs no clipping and fits in one region, which is the common
    /// case.
    #[inline(always)]
    fn unclipped_steps(&mut self, from: Point, to: Point) -> Option<Steps<'_>> {
        let (clip, (low, high)) = (self.clip(), min_max_corners(from, to));
        if low.x < clip.left || low.y < clip.top || high.x >= clip.right || high.y >= clip.bottom {
            return None;
        }
        let area = Rect { left: low.x, top: low.y, right: high.x + 1, bottom: high.y + 1 };
        if let Some(dirty_mask) = &mut self.dirty_mask {
            dirty_mask
                .mark(low + self.shift + self.corner, Point::new(area.width(), area.height()));
        }
        let region = self.region(area);
        if region.height != area.height() as u16 {
            return None;
        }
        build_steps(region, low, from, to, VisiblePart::unclipped)
    }

    #[inline(never)]
    fn draw_clipped_solid_line(&mut self, from: Point, to: Point, colour: u8) {
        self.paint(line_bounds(from, to), |region, corner| {
            if let Some(steps) = clip_line(region, corner, from, to) {
                SolidLine { steps, colour }.run();
            }
        });
    }

    #[inline(never)]
    pub(super) fn draw_blended_line(&mut self, from: Point, to: Point, blend_row: Segment) {
        if let Some(steps) = self.unclipped_steps(from, to) {
            return BlendedLine { steps, blend_row }.run();
        }
        self.paint(line_bounds(from, to), |region, corner| {
            if let Some(steps) = clip_line(region, corner, from, to) {
                BlendedLine { steps, blend_row }.run();
            }
        });
    }
}

/// Returns the top-left and bottom-right pixels of the bounding box of `a` and `b`.
#[inline(always)]
fn min_max_corners(a: Point, b: Point) -> (Point, Point) {
    let (left, right) = if a.x < b.x { (a.x, b.x) } else { (b.x, a.x) };
    let (top, bottom) = if a.y < b.y { (a.y, b.y) } else { (b.y, a.y) };
    (Point::new(left, top), Point::new(right, bottom))
}

/// Returns the bounding box of the pixels `a` and `b`, excluding coordinate `i32::MAX`, which no
/// canvas shows.
#[inline(always)]
pub fn line_bounds(a: Point, b: Point) -> Rect {
    let (Point { x: left, y: top }, high) = min_max_corners(a, b);
    Rect { left, top, right: high.x.saturating_add(1), bottom: high.y.saturating_add(1) }
}

/// Returns the steps of the part of a line inside `region`, whose top-left pixel is `corner`.
#[inline(never)]
pub fn clip_line(region: ClippedRegion, corner: Point, from: Point, to: Point) -> Option<Steps> {
    build_steps(region, corner, from, to, VisiblePart::clipped)
}

/// Returns a line's steps along its major axis. `part` selects the visible steps.
#[inline(always)]
fn build_steps(
    region: ClippedRegion,
    corner: Point,
    from: Point,
    to: Point,
    part: impl FnOnce(Axis, Axis) -> Option<VisiblePart>,
) -> Option<Steps> {
    let ClippedRegion { offset, pixels, stride, width, height } = region;
    let x = Axis { from: from.x, to: to.x, low: corner.x, len: width.into() };
    let y = Axis { from: from.y, to: to.y, low: corner.y, len: height.into() };
    let steep = y.extent() > x.extent();
    let (major, minor) = if steep { (y, x) } else { (x, y) };
    // Lines always run rightwards or downwards, so that swapping the endpoints gives the same
    // pixels.
    let (major, minor) =
        if major.from > major.to { (major.reversed(), minor.reversed()) } else { (major, minor) };
    let (run, rise) = (major.extent(), minor.extent());

    let part = part(major, minor)?;
    let (on_major, on_minor) = ((part.major - major.low) as u16, (part.minor - minor.low) as u16);
    let (x, y) = if steep { (on_minor, on_major) } else { (on_major, on_minor) };
    let (along, across, rise, error) = match (steep, minor.from <= minor.to) {
        (false, true) => (1, stride, rise, part.error),
        (false, false) => (1, stride.wrapping_neg(), rise, part.error),
        (true, true) => (stride, 1, rise, part.error),
        // A step down with an occasional step left equals a step down-left with a frequent step
        // right.
        (true, false) => (stride - 1, 1, run - rise, run - 1 - part.error),
    };
    let (offset, count) = (offset + y * stride + x, part.count as u16);
    Some(Steps { offset, pixels, count, along, across, rise, run, error })
}

/// A line's endpoints and a region's extent, on one axis.
#[derive(Clone, Copy)]
struct Axis {
    from: i32,
    to: i32,
    low: i32,
    len: u32,
}

impl Axis {
    #[inline(always)]
    fn extent(self) -> u32 {
        self.from.abs_diff(self.to)
    }

    #[inline(always)]
    fn reversed(self) -> Self {
        Self { from: self.to, to: self.from, ..self }
    }

    /// Returns the minimum and the maximum distance from `from` that is on the line and in the
    /// region.
    #[inline(always)]
    fn visible(self) -> Option<(u32, u32)> {
        let low = self.from.min(self.to).max(self.low);
        let high = self.from.max(self.to).min(self.low + (self.len - 1) as i32);
        let (near, far) = if self.from <= self.to { (low, high) } else { (high, low) };
        (low <= high).then_some((near.abs_diff(self.from), far.abs_diff(self.from)))
    }
}

/// A line's first visible pixel, with its visible pixel count and its error term at that pixel.
struct VisiblePart {
    major: i32,
    minor: i32,
    count: u32,
    error: u32,
}

impl VisiblePart {
    #[inline(always)]
    fn unclipped(major: Axis, minor: Axis) -> Option<Self> {
        let run = major.extent();
        Some(Self { major: major.from, minor: minor.from, count: run + 1, error: run / 2 })
    }

    /// Returns the part of a line inside the region. After `n` steps a line has risen by `(n * rise
    /// + run / 2) / run`, which is solved for `n`.
    #[inline(always)]
    fn clipped(major: Axis, minor: Axis) -> Option<Self> {
        let (run, rise) = (major.extent(), minor.extent());
        let ((mut first, mut last), (lowest, highest)) = (major.visible()?, minor.visible()?);
        let last_step_below =
            |height: u32| divide(u64::from(height) * u64::from(run) - u64::from(run / 2 + 1), rise);
        if lowest > 0 {
            first = first.max(last_step_below(lowest) + 1);
        }
        if highest < rise {
            last = last.min(last_step_below(highest + 1));
        }
        let count = last.checked_sub(first)? + 1;
        let total = u64::from(first) * u64::from(rise) + u64::from(run / 2);
        let risen = divide(total, run.max(1));
        let moved = if minor.from <= minor.to { risen } else { risen.wrapping_neg() };
        Some(Self {
            major: major.from.wrapping_add_unsigned(first),
            minor: minor.from.wrapping_add_unsigned(moved),
            count,
            error: (total as u32).wrapping_sub(risen.wrapping_mul(run)),
        })
    }
}
