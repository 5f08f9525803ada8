//! The camera, which selects the visible part of a map.

use core::ops::Range;

use super::{TileMap, Wrap};
use crate::gfx::Screen;
use crate::math::wide::{modulo, saturate};
use crate::math::{Fixed, Point, Rect};

/// A scrolling view that follows a target over a map, in integer pixels.
///
/// Every `i32` is a valid argument. A result beyond the range of `i32` saturates.
///
/// ```
/// use treize::map::{Camera, TileSize};
/// use treize::prelude::*;
///
/// let map = TileMap::new(TileSize::Sixteen, (100, 20))?;
/// let mut camera = Camera::new(&map, (320, 200));
/// camera.dead_zone = Rect::new(140, 60, 40, 80);
/// camera.follow((579, 319));
/// assert_eq!(camera.scroll(), Point::new(400, 120));
/// assert_eq!(camera.to_screen((579, 319)), Point::new(179, 199));
/// assert_eq!(camera.parallax(fixed!(0.25), fixed!(0)), Point::new(100, 0));
/// # Ok::<(), Error>(())
/// ```
#[doc(alias = "viewport")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Camera {
    /// The part of the view in which the target moves without scrolling. The default is the centre
    /// pixel.
    pub dead_zone: Rect,
    /// The fraction of the remaining distance that each [`follow`](Self::follow) scrolls, with a
    /// minimum of one pixel. The default is 1, which is no smoothing.
    #[doc(alias("follow_factor", "smoothing"))]
    pub catch_up: Fixed,
    /// The world rectangle that contains the view, or that repeats. The default is the map's
    /// bounds. A non-repeating rectangle that is smaller than the view is centred.
    #[doc(alias = "bounds")]
    pub limits: Rect,
    /// The axes along which `limits` repeats. The default is the map's `wraps`.
    pub wraps: Wrap,
    size: Point,
    scroll: Point,
}

impl Camera {
    /// Creates a view of `size` pixels at the top left of `map`.
    pub fn new(map: &TileMap, size: impl Into<Point>) -> Self {
        Self::with_limits(map.bounds(), map.wraps, size.into())
    }

    /// Creates a view of `size` pixels at the top left of `limits`, such as the bounds of a
    /// [`Grid`](super::grid::Grid) or an image.
    #[doc(alias = "with_bounds")]
    pub fn within(limits: Rect, size: impl Into<Point>) -> Self {
        Self::with_limits(limits, Wrap::Never, size.into())
    }

    fn with_limits(limits: Rect, wraps: Wrap, size: Point) -> Self {
        let dead_zone = Rect::new(size.x / 2, size.y / 2, 1, 1);
        let scroll = limits.top_left();
        let mut camera = Self { dead_zone, catch_up: Fixed::ONE, limits, wraps, size, scroll };
        camera.scroll_to(scroll);
        camera
    }

    /// Scrolls towards having `target` in the dead zone; call this once per tick. On a wrapping
    /// axis, the camera takes the shorter direction.
    pub fn follow(&mut self, target: impl Into<Point>) {
        let (target, zone): (Point, Rect) = (target.into(), self.dead_zone);
        let fraction: Fixed = self.catch_up.clamp(Fixed::ZERO, Fixed::ONE);
        self.scroll = Point::new(
            self.get_x_axis().follow_target(target.x, zone.left..zone.right, fraction),
            self.get_y_axis().follow_target(target.y, zone.top..zone.bottom, fraction),
        );
    }

    /// Centres the dead zone on `target` immediately, clamped to `limits`.
    #[doc(alias = "center_on")]
    pub fn centre_on(&mut self, target: impl Into<Point>) {
        let (target, centre): (Point, Point) = (target.into(), self.dead_zone.centre());
        self.set_scroll(
            i64::from(target.x) - i64::from(centre.x),
            i64::from(target.y) - i64::from(centre.y),
        );
    }

    /// Puts the world pixel `scroll` at the view's top left immediately, clamped to `limits`.
    pub fn scroll_to(&mut self, scroll: impl Into<Point>) {
        let Point { x, y } = scroll.into();
        self.set_scroll(x.into(), y.into());
    }

    /// Scrolls by `pixels` immediately, clamped to `limits`.
    pub fn scroll_by(&mut self, pixels: impl Into<Point>) {
        let Point { x, y } = pixels.into();
        self.set_scroll(
            i64::from(self.scroll.x) + i64::from(x),
            i64::from(self.scroll.y) + i64::from(y),
        );
    }

    /// Returns the edge-scrolling direction for a `pointer` within `margin` pixels of the screen's
    /// edges: -1, 0 or 1 on each axis, like [`Keys::arrows`](crate::game::Keys::arrows).
    ///
    /// ```
    /// # use treize::{map::Camera, prelude::*};
    /// let mut camera = Camera::within(Rect::new(0, 0, 900, 900), (320, 200));
    /// camera.scroll_by(Camera::edge_push((319, 100), 2) * 3);
    /// assert_eq!(camera.scroll(), Point::new(3, 0));
    /// ```
    #[doc(alias = "edge_scroll_direction")]
    pub fn edge_push(pointer: impl Into<Point>, margin: u8) -> Point {
        let (Point { x, y }, margin) = (pointer.into(), i32::from(margin));
        let get_direction = |coordinate: i32, len: i32| {
            i32::from(coordinate >= len - margin) - i32::from(coordinate < margin)
        };
        Point::new(get_direction(x, Screen::WIDTH), get_direction(y, Screen::HEIGHT))
    }

    /// Returns the scroll offset to draw the map with. The offset is not reduced where the map
    /// wraps, so that parallax layers do not jump there.
    pub fn scroll(&self) -> Point {
        self.scroll
    }

    /// Returns the scroll offset for a layer that moves `x` and `y` times as fast as the map.
    pub fn parallax(&self, x: Fixed, y: Fixed) -> Point {
        Point::new(scale_pixels(self.scroll.x, x), scale_pixels(self.scroll.y, y))
    }

    /// Converts the map pixel `world` to view coordinates. On a wrapping map, the result is for the
    /// repetition nearest to the view's centre.
    #[doc(alias = "world_to_screen")]
    pub fn to_screen(&self, world: impl Into<Point>) -> Point {
        let Point { x, y } = world.into();
        Point::new(
            saturate(self.get_x_axis().to_screen(x)),
            saturate(self.get_y_axis().to_screen(y)),
        )
    }

    /// Converts the view position `screen` to a map pixel, within `limits` if the map wraps.
    #[doc(alias = "screen_to_world")]
    pub fn to_world(&self, screen: impl Into<Point>) -> Point {
        let Point { x, y } = screen.into();
        Point::new(self.get_x_axis().to_world(x), self.get_y_axis().to_world(y))
    }

    fn set_scroll(&mut self, x: i64, y: i64) {
        self.scroll =
            Point::new(self.get_x_axis().clamp_scroll(x), self.get_y_axis().clamp_scroll(y));
    }

    #[inline(always)]
    fn get_x_axis(&self) -> Axis {
        let Self { limits: Rect { left, right, .. }, wraps, size, scroll, .. } = *self;
        Axis { start: left, end: right, view_length: size.x, scroll: scroll.x, wraps: wraps.x() }
    }

    #[inline(always)]
    fn get_y_axis(&self) -> Axis {
        let Self { limits: Rect { top, bottom, .. }, wraps, size, scroll, .. } = *self;
        Axis { start: top, end: bottom, view_length: size.y, scroll: scroll.y, wraps: wraps.y() }
    }
}

/// A camera along one axis, whose limits are `start..end`. Sums take 64 bits, so none overflows.
struct Axis {
    start: i32,
    end: i32,
    view_length: i32,
    scroll: i32,
    wraps: bool,
}

impl Axis {
    /// Returns the scroll that is `fraction` of the way to having `target` in `dead_zone`.
    #[inline(never)]
    fn follow_target(&self, target: i32, dead_zone: Range<i32>, fraction: Fixed) -> i32 {
        let position: i64 = self.to_screen(target);
        let nearest: i32 =
            saturate(position).min(dead_zone.end.saturating_sub(1)).max(dead_zone.start);
        // Easing towards the clamped scroll also slows the camera down at the limits.
        let unclamped_goal: i64 = i64::from(self.scroll) + position - i64::from(nearest);
        let goal: i32 = self.clamp_scroll(unclamped_goal);
        if self.wraps && unclamped_goal != goal.into() {
            // The scroll has left the range of `i32`, so there is no path to ease along.
            return goal;
        }
        let distance: u32 = goal.abs_diff(self.scroll);
        let step: u64 =
            (u64::from(distance) * u64::from(fraction.to_bits() as u32)) >> Fixed::FRACTION_BITS;
        let step: u32 = (step as u32).max(1).min(distance);
        self.scroll.wrapping_add_unsigned(if goal < self.scroll {
            step.wrapping_neg()
        } else {
            step
        })
    }

    #[inline(never)]
    fn to_screen(&self, world: i32) -> i64 {
        self.wrap_coordinate(i64::from(world) - i64::from(self.scroll), -self.get_slack() / 2)
    }

    #[inline(never)]
    fn to_world(&self, screen: i32) -> i32 {
        saturate(
            self.wrap_coordinate(i64::from(screen) + i64::from(self.scroll), self.start.into()),
        )
    }

    /// Returns the length of the limits minus the length of the view.
    #[inline(always)]
    fn get_slack(&self) -> i64 {
        i64::from(self.end) - i64::from(self.start) - i64::from(self.view_length)
    }

    /// On a wrapping axis, reduces `coordinate` to the period that begins at `period_start`.
    #[inline(never)]
    fn wrap_coordinate(&self, coordinate: i64, period_start: i64) -> i64 {
        if !self.wraps {
            return coordinate;
        }
        let period: u32 = if self.start < self.end { self.end.abs_diff(self.start) } else { 1 };
        period_start + i64::from(modulo(coordinate - period_start, period))
    }

    /// Returns the nearest scroll that the limits allow. On a wrapping axis, a `scroll` beyond the
    /// range of `i32` becomes the same view's scroll within the limits.
    #[inline(never)]
    fn clamp_scroll(&self, scroll: i64) -> i32 {
        let (start, slack): (i64, i64) = (self.start.into(), self.get_slack());
        saturate(match (self.wraps, slack) {
            (true, _) if i32::try_from(scroll).is_ok() => scroll,
            (true, _) => self.wrap_coordinate(scroll, start),
            (false, ..0) => start + slack / 2,
            (false, _) => scroll.max(start).min(start + slack),
        })
    }
}

/// Returns `pixels * factor`, rounded down and saturated. `pixels` may exceed any [`Fixed`].
fn scale_pixels(pixels: i32, factor: Fixed) -> i32 {
    saturate((i64::from(pixels) * i64::from(factor.to_bits())) >> Fixed::FRACTION_BITS)
}
