//! Movement of axis-aligned boxes, with collision against a map's tiles.

mod shape;
mod solids;
mod sweep;

pub use shape::{Shape, Slope};
pub use solids::Solids;
use sweep::Sweep;

use super::{TileFlags, TileMap};
use crate::math::{Fixed, Point, Rect, Vec2};

/// The limit of a box's coordinates and size, at which no sum in a sweep overflows.
const MAX_COORDINATE: i32 = 1 << 29;
/// The least distance, in pixels, that a box can travel past the right or bottom edge of a map.
const OFF_MAP_MARGIN: i32 = 1024;

/// An axis-aligned box that collides with walls, floors and slopes at any speed. A mover converts
/// to a [`Point`], its top left, so functions that take a point accept a mover.
///
/// ```
/// use treize::map::{Mover, Shape, Solids, TileFlags, TileSize};
/// use treize::prelude::*;
///
/// const SOLID: TileFlags = TileFlags::bit(0);
/// let mut tiles = TileSet::from_fn(TileSize::Eight, 1, |_, _, row| row.fill(7))?;
/// tiles.set_flags(0, SOLID);
/// let mut map = TileMap::new(TileSize::Eight, (10, 10))?;
/// map.set((0, 5), Tile::new(0));
///
/// let mut hero = Mover::new(Rect::new(0, 0, 6, 12));
/// hero.velocity.y = fixed!(1000);
/// let contacts = hero.step(&Solids::new(&map, &tiles, &[(SOLID, Shape::Block)]));
/// assert!(contacts.ground);
/// assert_eq!((hero.area().bottom, hero.velocity.y), (40, fixed!(0)));
/// # Ok::<(), Error>(())
/// ```
#[doc(alias("KinematicBody", "aabb"))]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mover {
    /// The top-left corner, in pixels, modulo 65,536: from 32,768 on, a coordinate reads as
    /// negative. [`area`](Self::area), [`move_to`](Self::move_to) and [`move_by`](Self::move_by)
    /// use full coordinates.
    pub position: Vec2,
    /// The velocity in pixels per tick.
    pub velocity: Vec2,
    /// The box's width and height, each at least 1.
    pub size: Point,
    /// Each full coordinate that does not fit `position`, and 0 for one that does.
    wide_pixel: Point,
    is_dropping: bool,
}

/// The collisions and overlaps of a [`Mover`] in one step.
#[doc(alias = "Collisions")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Contacts {
    /// Whether the box stands on a solid tile or a platform.
    #[doc(alias = "is_on_floor")]
    pub ground: bool,
    /// Whether the box collided while moving up.
    pub ceiling: bool,
    /// Whether the box collided while moving left.
    pub left: bool,
    /// Whether the box collided while moving right.
    pub right: bool,
    /// The flags of the tiles that the box collided with or stands on, such as ice.
    #[doc(alias = "contact_flags")]
    pub against: TileFlags,
    /// The flags of the cells that the box overlapped along its path, such as water or a ladder.
    #[doc(alias = "overlapped_flags")]
    pub within: TileFlags,
}

impl Mover {
    /// Creates a box that covers `area`, with zero velocity.
    pub fn new(area: Rect) -> Self {
        let size = Point::new(area.width(), area.height());
        let mut mover = Self { size, ..Self::default() };
        mover.move_to(area.top_left());
        mover
    }

    /// Returns the box's bounds in pixels.
    #[doc(alias = "bounds")]
    #[inline]
    pub fn area(&self) -> Rect {
        let Point { x, y } = self.get_top_left();
        Rect::new(x, y, self.size.x, self.size.y)
    }

    /// Puts the top-left corner on `pixel`, with no collision test. The velocity is unchanged.
    pub fn move_to(&mut self, pixel: impl Into<Point>) {
        self.set_top_left(pixel.into(), Vec2::ZERO);
    }

    /// Moves the box by `offset`, with no collision test. The velocity is unchanged.
    pub fn move_by(&mut self, offset: Vec2) {
        let (pixels, fraction) = self.split_offset(offset);
        self.set_top_left(self.get_top_left() + pixels, fraction);
    }

    /// Makes the next step drop through the platform below the box, unless a solid tile also
    /// supports the box.
    pub fn drop_through(&mut self) {
        self.is_dropping = true;
    }

    /// Moves the box by its velocity. The box slides along `solids`, and follows slopes up and
    /// down.
    ///
    /// A collision zeroes the velocity on its axis. On a wrapping map, the position wraps too.
    #[doc(alias = "move_and_slide")]
    pub fn step(&mut self, solids: &Solids) -> Contacts {
        let (mut displacement, mut fraction) = self.split_offset(self.velocity);
        let Point { x, y } = self.get_top_left();
        if !is_fixed_range(x + displacement.x) || !is_fixed_range(y + displacement.y) {
            displacement = limit_displacement(Point::new(x, y), displacement, solids.get_map());
        }
        let (width, height) = (self.size.x.min(MAX_COORDINATE), self.size.y.min(MAX_COORDINATE));
        let area = Rect { left: x, top: y, right: x + width.max(0), bottom: y + height.max(0) };

        let mut sweep = Sweep::new(solids, area, self.velocity.y >= Fixed::ZERO);
        if core::mem::take(&mut self.is_dropping) {
            sweep.leave_platform();
        }
        let (top_left, contacts) = sweep.move_by(displacement);

        if contacts.left || contacts.right {
            // With the box flush against the wall, any movement towards the wall collides again.
            fraction.x = if contacts.left { Fixed::ZERO } else { Fixed::ONE - Fixed::EPSILON };
            self.velocity.x = Fixed::ZERO;
        }
        if contacts.ground || contacts.ceiling {
            (fraction.y, self.velocity.y) = (Fixed::ZERO, Fixed::ZERO);
        }
        self.set_top_left(solids.wrap_pixel(top_left), fraction);
        contacts
    }

    /// Returns the integer pixels that `offset` moves the box by, and its new fractional position.
    #[inline(always)]
    fn split_offset(&self, offset: Vec2) -> (Point, Vec2) {
        let get_fraction = |vector: Vec2| Vec2::new(vector.x.fract(), vector.y.fract());
        let sum: Vec2 = get_fraction(self.position) + get_fraction(offset);
        (offset.floor() + sum.floor(), get_fraction(sum))
    }

    #[inline(always)]
    fn get_top_left(&self) -> Point {
        let widen = |narrow: i32, wide: i32| match wide {
            0 => narrow,
            _ if wide as i16 == narrow as i16 => wide,
            // The game has written `position`. Every pixel of a map is in 0..65,536.
            1.. => (narrow as u16).into(),
            _ => narrow,
        };
        let Point { x, y } = self.position.floor();
        Point::new(widen(x, self.wide_pixel.x), widen(y, self.wide_pixel.y))
    }

    #[inline(always)]
    fn set_top_left(&mut self, pixel: Point, fraction: Vec2) {
        let split = |pixel: i32, fraction: Fixed| {
            if is_fixed_range(pixel) {
                return (Fixed::from_int(pixel) + fraction, 0);
            }
            let pixel: i32 = pixel.clamp(-MAX_COORDINATE, MAX_COORDINATE);
            (Fixed::wrapping_from_int(pixel) + fraction, pixel)
        };
        (self.position.x, self.wide_pixel.x) = split(pixel.x, fraction.x);
        (self.position.y, self.wide_pixel.y) = split(pixel.y, fraction.y);
    }
}

#[inline(always)]
fn is_fixed_range(coordinate: i32) -> bool {
    i16::try_from(coordinate).is_ok()
}

/// Shortens `displacement` so that a box that has left a map stops. On a map that [`Fixed`] spans,
/// `position` then never wraps. A wrapping axis has no limit.
#[cold]
#[inline(never)]
fn limit_displacement(start: Point, displacement: Point, map: &TileMap) -> Point {
    let (extent, wraps) = (map.pixel_size(), map.wraps);
    let limit_axis = |start: i32, displacement: i32, extent: i32, wraps: bool| {
        if wraps {
            return displacement;
        }
        let minimum: i32 = Fixed::MIN.floor().min(start);
        let maximum: i32 = Fixed::MAX.floor().max(extent + OFF_MAP_MARGIN).max(start);
        (start + displacement).max(minimum).min(maximum) - start
    };
    Point::new(
        limit_axis(start.x, displacement.x, extent.x, wraps.x()),
        limit_axis(start.y, displacement.y, extent.y, wraps.y()),
    )
}

impl From<Mover> for Point {
    #[inline]
    fn from(mover: Mover) -> Self {
        mover.get_top_left()
    }
}
