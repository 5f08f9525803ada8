//! Position and velocity.

use crate::math::{Fixed, Point, Rect, Vec2};

/// A position and a velocity with sub-pixel precision. A body converts to a [`Point`], so drawing
/// calls accept one.
///
/// ```
/// use treize::prelude::*;
///
/// let mut ball = Body::new((9, 0), Vec2::new(fixed!(1.5), fixed!(0)));
/// ball.step();
/// ball.bounce_within(Rect::new(0, 0, 10, 10));
/// assert_eq!((ball.point().x, ball.velocity.x), (9, fixed!(-1.5)));
/// ```
#[doc(alias = "particle")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Body {
    /// The position in pixels.
    pub position: Vec2,
    /// The velocity in pixels per tick.
    pub velocity: Vec2,
}

impl Body {
    /// Creates a body at the pixel `position` with `velocity`.
    pub fn new(position: impl Into<Point>, velocity: Vec2) -> Self {
        Self { position: position.into().into(), velocity }
    }

    /// Adds the velocity to the position, which advances the body by one tick.
    #[doc(alias = "integrate")]
    #[inline]
    pub fn step(&mut self) {
        self.position += self.velocity;
    }

    /// Returns the pixel that contains the body's position.
    #[inline]
    pub fn point(self) -> Point {
        self.position.floor()
    }

    /// Moves a body that has left `area` to the nearest pixel inside, and reflects its velocity
    /// inwards.
    pub fn bounce_within(&mut self, area: Rect) {
        let bounce = |position: &mut Fixed, velocity: &mut Fixed, start: i32, end: i32| {
            if position.floor() < start {
                (*position, *velocity) = (Fixed::from_int(start), velocity.abs());
            } else if position.floor() >= end {
                (*position, *velocity) = (Fixed::from_int(end - 1), -velocity.abs());
            }
        };
        bounce(&mut self.position.x, &mut self.velocity.x, area.left, area.right);
        bounce(&mut self.position.y, &mut self.velocity.y, area.top, area.bottom);
    }
}

impl From<Body> for Point {
    #[inline]
    fn from(body: Body) -> Self {
        body.point()
    }
}
