//! The position of a scrolled layer on a canvas.

use super::Wrap;
use crate::math::{Point, Rect};

/// A layer of `size` pixels, whose pixel `scroll` is at the canvas's origin.
#[derive(Clone, Copy)]
pub struct Placement {
    pub size: Point,
    pub scroll: Point,
    pub wraps: Wrap,
}

impl Placement {
    /// Returns the part of `area` that the layer covers, and the layer's pixel at that part's top
    /// left. `area` must be within a canvas's clip rectangle.
    #[inline(always)]
    pub fn clip_area(self, area: Rect) -> Option<(Rect, Point)> {
        let (left, right, x) =
            clip_span(area.left, area.right, self.scroll.x, self.size.x, self.wraps.x());
        let (top, bottom, y) =
            clip_span(area.top, area.bottom, self.scroll.y, self.size.y, self.wraps.y());
        let visible = Rect { left, top, right, bottom };
        (!visible.is_empty()).then_some((visible, Point::new(x, y)))
    }

    /// Calls `visit` with the result of [`Self::clip_area`], split at each repetition of the layer.
    #[inline(always)]
    pub fn for_each_repetition(self, area: Rect, visit: impl FnMut(Rect, Point)) {
        if let Some((area, first)) = self.clip_area(area) {
            self.split_at_repetitions(area, first, visit);
        }
    }

    /// Calls `visit` as [`Self::for_each_repetition`] does, for an `area` that is already clipped
    /// and has the layer's pixel `first` at its top left.
    #[inline(always)]
    pub fn split_at_repetitions(
        self,
        area: Rect,
        first: Point,
        mut visit: impl FnMut(Rect, Point),
    ) {
        let (mut corner, mut from) = (area.top_left(), first);
        while corner.y < area.bottom {
            let right = corner.x + (area.right - corner.x).min(self.size.x - from.x);
            let bottom = corner.y + (area.bottom - corner.y).min(self.size.y - from.y);
            visit(Rect { left: corner.x, top: corner.y, right, bottom }, from);
            (corner, from) = if right < area.right {
                (Point::new(right, corner.y), Point::new(0, from.y))
            } else {
                (Point::new(area.left, bottom), Point::new(first.x, 0))
            };
        }
    }
}

/// Computes one axis of [`Placement::clip_area`]. The span is empty if the layer is not visible.
#[inline(always)]
fn clip_span(start: i32, end: i32, scroll: i32, len: i32, wraps: bool) -> (i32, i32, i32) {
    let (from, overflowed) = start.overflowing_add(scroll);
    if wraps {
        let from = if overflowed { start % len + scroll % len } else { from } % len;
        return (start, end, if from < 0 { from + len } else { from });
    }
    let length = end.wrapping_sub(start);
    if overflowed || from >= len || from <= -length {
        return (0, 0, 0);
    }
    (start.wrapping_sub(from.min(0)), start.wrapping_add(length.min(len - from)), from.max(0))
}
