//! The outline of a cell, derived from two integer basis vectors.

use core::ops::Range;

use crate::math::{Point, Rect};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ShapeKind {
    Square,
    Isometric,
    FlatHex,
    PointyHex,
    IsometricHex,
}

impl ShapeKind {
    pub const ALL: [Self; 5] =
        [Self::Square, Self::Isometric, Self::FlatHex, Self::PointyHex, Self::IsometricHex];
}

/// The shape and size of a grid's cells.
///
/// The offsets between cells are rounded to integer pixels once. Both the tile's pixels and picking
/// derive from those offsets, so tiles meet with no gap and no overlap.
///
/// ```
/// use treize::map::grid::CellShape;
/// use treize::prelude::*;
///
/// let diamond = CellShape::isometric(8, 4);
/// assert_eq!(diamond.size(), Point::new(8, 4));
/// assert_eq!([0, 1, 2, 3].map(|y| diamond.span(y)), [3..5, 1..7, 1..7, 3..5]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CellShape {
    pub(super) kind: ShapeKind,
    /// The pixel offset of one step along each axis. A hexagon's third axis is the sum of the two.
    pub(super) column: Point,
    pub(super) row: Point,
    anchor: Point,
    size: Point,
}

impl CellShape {
    /// The minimum side, width or height, in pixels.
    #[doc(alias = "MIN_SIZE")]
    pub const SMALLEST: i32 = 2;
    /// The maximum side of a square, and the maximum width or height of a diamond, in pixels.
    #[doc(alias = "MAX_SIZE")]
    pub const LARGEST: i32 = 256;
    /// The maximum side of a hexagon, in pixels.
    #[doc(alias = "MAX_HEX_SIDE")]
    pub const LARGEST_HEX: i32 = 128;

    /// Returns a square. Panics unless `side` is from 2 to 256.
    #[track_caller]
    pub const fn square(side: i32) -> Self {
        assert_size(side, Self::LARGEST);
        Self::from_steps(ShapeKind::Square, Point::new(side, 0), Point::new(0, side))
    }

    /// Returns a diamond, usually twice as wide as tall. Panics unless `width` and `height` are
    /// even and from 2 to 256.
    #[track_caller]
    pub const fn isometric(width: i32, height: i32) -> Self {
        assert_size(width, Self::LARGEST);
        assert_size(height, Self::LARGEST);
        assert!(width % 2 == 0 && height % 2 == 0, "CellShape: width or height is odd");
        let (x, y) = (width / 2, height / 2);
        Self::from_steps(ShapeKind::Isometric, Point::new(x, y), Point::new(-x, y))
    }

    /// Returns a flat-topped hexagon. Panics unless `side` is from 2 to 128.
    #[track_caller]
    pub const fn flat_hex(side: i32) -> Self {
        let (across, half) = get_hex_spacing(side);
        Self::from_steps(ShapeKind::FlatHex, Point::new(across, -half), Point::new(0, 2 * half))
    }

    /// Returns a pointy-topped hexagon. Panics unless `side` is from 2 to 128.
    #[track_caller]
    pub const fn pointy_hex(side: i32) -> Self {
        let (down, half) = get_hex_spacing(side);
        Self::from_steps(ShapeKind::PointyHex, Point::new(2 * half, 0), Point::new(-half, down))
    }

    /// Returns a flat-topped hexagon, rotated by 45 degrees and halved in height. Panics unless
    /// `side` is from 2 to 128.
    #[track_caller]
    pub const fn isometric_hex(side: i32) -> Self {
        assert_size(side, Self::LARGEST_HEX);
        // (3 + √3) / 2√2 and (3 − √3) / 4√2; then √(3/2) and √(3/8).
        let column =
            Point::new(scale_by_millionths(side, 1_673_033), scale_by_millionths(side, 224_144));
        let row =
            Point::new(-scale_by_millionths(side, 1_224_745), scale_by_millionths(side, 612_372));
        Self::from_steps(ShapeKind::IsometricHex, column, row)
    }

    pub(super) const fn from_steps(kind: ShapeKind, column: Point, row: Point) -> Self {
        let (x, y) = (image_extent(kind, column.x, row.x), image_extent(kind, column.y, row.y));
        let anchor = Point::new((x + 1) / 2, (y + 1) / 2);
        Self { kind, column, row, anchor, size: Point::new(x, y) }
    }

    /// Returns the width and height of a tile's image.
    #[inline]
    pub const fn size(&self) -> Point {
        self.size
    }

    /// Returns the cell's centre relative to the image's top left: the anchor for a sprite of that
    /// size.
    #[inline]
    pub const fn anchor(&self) -> Point {
        self.anchor
    }

    /// Returns the bounds of a tile's image, relative to the cell's centre.
    #[inline]
    pub const fn bounds(&self) -> Rect {
        Rect::new(-self.anchor.x, -self.anchor.y, self.size.x, self.size.y)
    }

    /// Returns whether `pixel` of a tile's image is inside the cell.
    #[doc(alias = "contains")]
    pub fn covers(&self, pixel: impl Into<Point>) -> bool {
        let pixel = pixel.into();
        Rect::new(0, 0, self.size.x, self.size.y).contains(pixel)
            && self.pixel_to_axial(pixel - self.anchor) == Point::ZERO
    }

    /// Returns the columns that are inside the cell in row `y` of a tile's image.
    pub fn span(&self, y: i32) -> Range<i32> {
        let mut span = 0..self.size.x;
        while span.start < span.end && !self.covers((span.start, y)) {
            span.start += 1;
        }
        while span.start < span.end && !self.covers((span.end - 1, y)) {
            span.end -= 1;
        }
        span
    }

    #[inline(always)]
    pub(super) const fn is_hex(&self) -> bool {
        !matches!(self.kind, ShapeKind::Square | ShapeKind::Isometric)
    }

    /// Returns the number of pixels in a cell.
    #[inline(always)]
    pub(super) fn area(&self) -> i32 {
        self.column.x * self.row.y - self.column.y * self.row.x
    }

    /// Converts the axial offset `steps` to a pixel offset.
    #[inline(always)]
    pub(super) fn axial_to_pixels(&self, steps: Point) -> Point {
        self.column * steps.x + self.row * steps.y
    }

    /// Returns the axial coordinates of the cell that contains the centre of `pixel`.
    pub(super) fn pixel_to_axial(&self, pixel: Point) -> Point {
        let (halves, column, row) = (pixel * 2 + Point::new(1, 1), self.column, self.row);
        let cross = |a: Point, b: Point| a.x * b.y - a.y * b.x;
        self.round_axial(Point::new(cross(halves, row), cross(column, halves)), 2 * self.area())
    }

    /// Rounds the axial point `(x, y) / denominator` to its cell. A point on an edge or a corner is
    /// biased along both axes, so it belongs to exactly one cell.
    pub(super) fn round_axial(&self, Point { x, y }: Point, denominator: i32) -> Point {
        if !self.is_hex() {
            return Point::new(
                (x + denominator / 2).div_euclid(denominator),
                (y + denominator / 2).div_euclid(denominator),
            );
        }
        // Three families of lines cut every hexagon into six triangles.
        let strip = |coordinate: i32| coordinate.div_euclid(denominator);
        let shared = strip(x + y) + 2;
        Point::new(
            (strip(2 * x - y) + shared).div_euclid(3),
            (strip(2 * y - x) + shared).div_euclid(3),
        )
    }
}

#[track_caller]
const fn assert_size(size: i32, max_size: i32) {
    assert!(
        CellShape::SMALLEST <= size && size <= max_size,
        "CellShape: size is not 2 to 256 (hex: 128)"
    );
}

const fn scale_by_millionths(side: i32, factor: i32) -> i32 {
    (side * factor + 500_000) / 1_000_000
}

/// Returns the spacing of the lines of regular hexagons, and half the spacing within a line.
#[track_caller]
const fn get_hex_spacing(side: i32) -> (i32, i32) {
    assert_size(side, CellShape::LARGEST_HEX);
    (scale_by_millionths(side, 1_500_000), scale_by_millionths(side, 866_025))
}

/// Returns an image's size along one pixel axis, given that component of each basis vector.
const fn image_extent(kind: ShapeKind, column: i32, row: i32) -> i32 {
    const fn max_abs(a: i32, b: i32) -> i32 {
        if a.abs() > b.abs() { a.abs() } else { b.abs() }
    }
    match kind {
        ShapeKind::Square | ShapeKind::Isometric => column.abs() + row.abs(),
        // Each term is three times a corner's coordinate, up to its sign.
        _ => (max_abs(max_abs(2 * column + row, column + 2 * row), column - row) + 2) / 3 * 2,
    }
}
