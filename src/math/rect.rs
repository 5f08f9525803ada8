//! Axis-aligned rectangles with integer coordinates.

use super::Point;

/// An axis-aligned rectangle: the pixels with `left <= x < right` and `top <= y < bottom`.
#[doc(alias("Rectangle", "AABB", "BoundingBox"))]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Rect {
    /// The x coordinate of the left edge, inclusive.
    pub left: i32,
    /// The y coordinate of the top edge, inclusive.
    pub top: i32,
    /// The x coordinate of the right edge, exclusive.
    pub right: i32,
    /// The y coordinate of the bottom edge, exclusive.
    pub bottom: i32,
}

impl Rect {
    /// Creates a rectangle with its top-left pixel at (`x`, `y`). The rectangle is empty unless
    /// `width` and `height` are both positive.
    #[inline]
    pub const fn new(x: i32, y: i32, width: i32, height: i32) -> Self {
        Self { left: x, top: y, right: x.saturating_add(width), bottom: y.saturating_add(height) }
    }

    /// Returns the position of the top-left pixel.
    #[inline]
    pub const fn top_left(self) -> Point {
        Point::new(self.left, self.top)
    }

    /// Returns the centre pixel, rounded right and down if the width or the height is even.
    #[doc(alias = "center")]
    pub const fn centre(self) -> Point {
        const fn midpoint(start: i32, end: i32) -> i32 {
            (start >> 1) + (end >> 1) + (start & end & 1)
        }
        Point::new(midpoint(self.left, self.right), midpoint(self.top, self.bottom))
    }

    /// Returns the width in pixels, which wraps above `i32::MAX`.
    #[inline]
    pub const fn width(self) -> i32 {
        self.right.wrapping_sub(self.left)
    }

    /// Returns the height in pixels, which wraps above `i32::MAX`.
    #[inline]
    pub const fn height(self) -> i32 {
        self.bottom.wrapping_sub(self.top)
    }

    /// Returns whether the rectangle contains no pixel.
    #[inline]
    pub const fn is_empty(self) -> bool {
        self.left >= self.right || self.top >= self.bottom
    }

    /// Returns whether the rectangle contains `point`.
    #[inline]
    pub fn contains(self, point: impl Into<Point>) -> bool {
        let Point { x, y } = point.into();
        self.left <= x && x < self.right && self.top <= y && y < self.bottom
    }

    /// Returns the rectangle that `self` and `other` have in common, or `None` if they do not
    /// overlap.
    #[inline]
    pub fn intersection(self, other: Self) -> Option<Self> {
        let common = Self {
            left: self.left.max(other.left),
            top: self.top.max(other.top),
            right: self.right.min(other.right),
            bottom: self.bottom.min(other.bottom),
        };
        (!common.is_empty()).then_some(common)
    }

    /// Returns whether `self` and `other` have a pixel in common.
    #[doc(alias("intersects", "collides"))]
    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        self.intersection(other).is_some()
    }

    /// Returns the bounding box of `self` and `other`. An empty rectangle is ignored.
    #[inline]
    pub fn union(self, other: Self) -> Self {
        if other.is_empty() {
            return self;
        } else if self.is_empty() {
            return other;
        }
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }

    /// Returns the pixel in the rectangle that is nearest to `point`. On an axis where the
    /// rectangle is empty, the result is the left or top edge.
    ///
    /// ```
    /// use treize::math::{Point, Rect};
    ///
    /// let area = Rect::new(10, 20, 5, 5);
    /// assert_eq!(area.clamp((99, 0)), Point::new(14, 20));
    /// assert_eq!(area.clamp((11, 22)), Point::new(11, 22));
    /// ```
    #[inline]
    pub fn clamp(self, point: impl Into<Point>) -> Point {
        let Point { x, y } = point.into();
        let clamp_axis =
            |value: i32, start: i32, end: i32| value.min(end.saturating_sub(1)).max(start);
        Point::new(clamp_axis(x, self.left, self.right), clamp_axis(y, self.top, self.bottom))
    }

    /// Iterates over the pixels or cells in the rectangle, in row-major order.
    ///
    /// ```
    /// use treize::math::{Point, Rect};
    ///
    /// let corners = [(3, 7), (4, 7), (3, 8), (4, 8)].map(Point::from);
    /// assert!(Rect::new(3, 7, 2, 2).points().eq(corners));
    /// assert_eq!(Rect::new(3, 7, 0, 2).points().count(), 0);
    /// ```
    #[inline(always)]
    pub fn points(self) -> impl Iterator<Item = Point> {
        let mut next = Point::new(self.left, if self.is_empty() { self.bottom } else { self.top });
        core::iter::from_fn(
            #[inline(always)]
            move || {
                let current = next;
                if current.y >= self.bottom {
                    return None;
                }
                let is_row_end = current.x + 1 == self.right;
                next = if is_row_end {
                    Point::new(self.left, current.y + 1)
                } else {
                    Point::new(current.x + 1, current.y)
                };
                Some(current)
            },
        )
    }

    /// Returns the rectangle translated by `offset`. The edges saturate at the limits of `i32`, so
    /// a distant rectangle never wraps into view.
    #[doc(alias("translated", "translate", "offset"))]
    #[inline]
    pub fn moved(self, offset: impl Into<Point>) -> Self {
        let Point { x, y } = offset.into();
        Self {
            left: self.left.saturating_add(x),
            top: self.top.saturating_add(y),
            right: self.right.saturating_add(x),
            bottom: self.bottom.saturating_add(y),
        }
    }
}
