//! Conversions between cells and pixels.
//!
//! A cell's column and row are first converted to axial coordinates: steps along the shape's two
//! axes, in which every layout is the same lattice.

use super::shape::{CellShape, ShapeKind};
use crate::Error;
use crate::map::TileMap;
use crate::math::{Point, Rect};
use crate::storage::create_limit_error;

/// The arrangement of a map's columns and rows on a grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// Straight columns and rows. The default for squares and diamonds.
    Unstaggered,
    /// Odd columns are half a cell lower, so rows zigzag. The default for flat and isometric
    /// hexagons, and not for squares or diamonds.
    StaggeredColumns,
    /// Odd rows are half a cell to the right, so columns zigzag. The default for pointy hexagons.
    /// Diamonds then fill a rectangle. Not for squares.
    StaggeredRows,
}

/// A [`Layout`] resolved for a cell shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Numbering {
    Straight,
    Columns,
    Rows,
    DiamondRows,
}

/// The geometry of a map's cells: shape, count and layout. A grid stores no cell contents and uses
/// no far memory.
///
/// Pixels are in map space, in which the leftmost tile starts at x = 0 and the highest at y = 0.
#[doc(alias("hex", "isometric"))]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    pub(super) shape: CellShape,
    pub(super) numbering: Numbering,
    pub(super) has_diagonals: bool,
    /// The column count and the row count.
    pub(super) size: Point,
    /// The centre of cell (0, 0).
    pub(super) origin: Point,
    pixel_size: Point,
}

impl Grid {
    /// Creates a grid of `size` columns and rows, in the default [`Layout`] of `shape`.
    pub fn new(shape: CellShape, size: impl Into<Point>) -> Result<Self, Error> {
        let layout = match shape.kind {
            ShapeKind::Square | ShapeKind::Isometric => Layout::Unstaggered,
            ShapeKind::FlatHex | ShapeKind::IsometricHex => Layout::StaggeredColumns,
            ShapeKind::PointyHex => Layout::StaggeredRows,
        };
        Self::from_layout(shape, size.into(), layout)
    }

    /// Creates a grid with the column and row counts of `map`, in the default [`Layout`] of
    /// `shape`.
    pub fn for_map(shape: CellShape, map: &TileMap) -> Result<Self, Error> {
        Self::new(shape, map.dimensions())
    }

    /// Returns the grid with `layout`, or an error if the cell shape does not support `layout`.
    #[doc(alias = "with_layout")]
    pub fn laid_out(self, layout: Layout) -> Result<Self, Error> {
        let grid = Self::from_layout(self.shape, self.size, layout)?;
        Ok(Self { has_diagonals: self.has_diagonals, ..grid })
    }

    /// Returns the grid with diagonal neighbours: squares or diamonds that share only a corner.
    pub fn with_diagonals(self) -> Self {
        Self { has_diagonals: !self.shape.is_hex(), ..self }
    }

    fn from_layout(shape: CellShape, size: Point, layout: Layout) -> Result<Self, Error> {
        if !Rect::new(1, 1, TileMap::LARGEST, TileMap::LARGEST).contains(size) {
            return Err(create_limit_error(
                "Grid: size ?x? is not 1 to 2048 a side",
                &[size.x, size.y],
            ));
        }
        let numbering = match (layout, shape.kind) {
            (Layout::Unstaggered, _) => Numbering::Straight,
            (Layout::StaggeredRows, ShapeKind::Isometric) => Numbering::DiamondRows,
            (_, ShapeKind::Square | ShapeKind::Isometric) => {
                return Err(Error::Limit(
                    "layout: squares cannot be staggered, and diamonds only by rows",
                ));
            }
            (Layout::StaggeredColumns, _) => Numbering::Columns,
            (Layout::StaggeredRows, _) => Numbering::Rows,
        };
        let (origin, pixel_size) = (Point::ZERO, Point::ZERO);
        let grid = Self { shape, numbering, has_diagonals: false, size, origin, pixel_size };
        // The outermost cells are in the first two or the last two columns and rows.
        let outer = |index: i32, len: i32| (index - 2 + (index < 2) as i32 * len).clamp(0, len - 1);
        let bounds = (0..16).fold(shape.bounds(), |bounds, index| {
            let cell = Point::new(outer(index % 4, size.x), outer(index / 4, size.y));
            bounds.union(shape.bounds().moved(grid.centre(cell)))
        });
        Ok(Self {
            origin: -bounds.top_left(),
            pixel_size: Point::new(bounds.width(), bounds.height()),
            ..grid
        })
    }

    /// Returns the shape of the grid's cells.
    #[inline]
    pub fn shape(&self) -> &CellShape {
        &self.shape
    }

    /// Returns the grid's bounds in cells: `right` is the column count, and `bottom` the row count.
    #[doc(alias = "cell_bounds")]
    #[inline]
    pub fn cells(&self) -> Rect {
        Rect { left: 0, top: 0, right: self.size.x, bottom: self.size.y }
    }

    /// Returns the bounding box of all tiles in pixels, for the limits of a
    /// [`Camera`](crate::map::Camera).
    #[inline]
    pub fn bounds(&self) -> Rect {
        Rect { left: 0, top: 0, right: self.pixel_size.x, bottom: self.pixel_size.y }
    }

    /// Returns whether `cell` is inside the grid.
    #[inline(always)]
    pub fn contains(&self, cell: impl Into<Point>) -> bool {
        let cell = cell.into();
        (cell.x as u32) < self.size.x as u32 && (cell.y as u32) < self.size.y as u32
    }

    /// Returns the centre pixel of `cell`, where a unit's anchor goes. `cell` may be outside the
    /// grid.
    #[doc(alias = "center")]
    #[inline]
    pub fn centre(&self, cell: impl Into<Point>) -> Point {
        self.origin + self.shape.axial_to_pixels(self.cell_to_axial(cell.into()))
    }

    /// Returns the top-left pixel of the tile image of `cell`.
    #[doc(alias = "top_left")]
    pub fn corner(&self, cell: impl Into<Point>) -> Point {
        self.centre(cell) - self.shape.anchor()
    }

    /// Returns the cell whose tile covers `pixel`, or `None` if there is no such cell.
    #[doc(alias = "pick")]
    pub fn cell_at(&self, pixel: impl Into<Point>) -> Option<Point> {
        let pixel = pixel.into();
        let cell = self.bounds().contains(pixel).then(|| self.pixel_to_cell(pixel))?;
        self.contains(cell).then_some(cell)
    }

    /// Returns the cell at `pixel`, which must be within the bounds. The cell may be outside the
    /// grid.
    pub(super) fn pixel_to_cell(&self, pixel: Point) -> Point {
        self.axial_to_cell(self.shape.pixel_to_axial(pixel - self.origin))
    }

    /// Converts `cell` to axial coordinates: the steps along each axis from cell (0, 0).
    #[inline]
    pub(super) fn cell_to_axial(&self, cell: Point) -> Point {
        let Point { x, y } = cell;
        cell + match self.numbering {
            Numbering::Straight => Point::ZERO,
            Numbering::Columns => Point::new(0, halve_rounding_up(x)),
            Numbering::Rows => Point::new(halve_rounding_up(y), 0),
            Numbering::DiamondRows => Point::new(
                halve_rounding_up(y),
                x.wrapping_add(halve_rounding_up(y)).wrapping_neg(),
            ),
        }
    }

    /// Converts axial coordinates to a cell: the inverse of [`cell_to_axial`](Self::cell_to_axial).
    #[inline(always)]
    pub(super) fn axial_to_cell(&self, Point { x, y }: Point) -> Point {
        match self.numbering {
            Numbering::Straight => Point::new(x, y),
            Numbering::Columns => Point::new(x, y.wrapping_sub(halve_rounding_up(x))),
            Numbering::Rows => Point::new(x.wrapping_sub(halve_rounding_up(y)), y),
            Numbering::DiamondRows => Point::new(x.wrapping_sub(y) >> 1, x.wrapping_add(y)),
        }
    }

    /// Converts axial coordinates to doubled coordinates, whose halves, rounded down, are the cell.
    /// Unlike [`axial_to_cell`](Self::axial_to_cell), this mapping is linear in every layout.
    pub(super) fn axial_to_doubled(&self, Point { x, y }: Point) -> Point {
        match self.numbering {
            Numbering::Straight => Point::new(2 * x, 2 * y),
            Numbering::Columns => Point::new(2 * x, 2 * y - x),
            Numbering::Rows => Point::new(2 * x - y, 2 * y),
            Numbering::DiamondRows => Point::new(x - y, 2 * (x + y)),
        }
    }
}

#[inline(always)]
fn halve_rounding_up(number: i32) -> i32 {
    number.wrapping_add(1) >> 1
}
