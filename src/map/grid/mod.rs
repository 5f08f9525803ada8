//! Square, isometric and hex grids: coordinates, picking, distances, line of sight, pathfinding and
//! drawing.
//!
//! A cell is a [`Point`](crate::math::Point) of its column and row, as in a CSV file.
//!
//! ```
//! use treize::map::grid::{CellShape, Grid, Pathfinder};
//! use treize::prelude::*;
//!
//! let grid = Grid::new(CellShape::isometric_hex(16), (40, 30))?;
//! let camp = Point::new(3, 4);
//! assert_eq!(grid.cell_at(grid.centre(camp)), Some(camp));
//! assert_eq!(grid.within(camp, 2).count(), 19);
//!
//! let mut finder = Pathfinder::new(&grid)?;
//! let is_river = |cell: Point| cell.x == 5;
//! assert_eq!(finder.find(camp, (8, 4), |_, to| Some(if is_river(to) { 3 } else { 1 })), Some(7));
//! # Ok::<(), Error>(())
//! ```

mod geometry;
mod ground;
mod legend;
mod neighbours;
mod scenery;
mod search;
mod shape;
mod visible;

pub use geometry::{Grid, Layout};
pub use ground::Ground;
pub use legend::Legend;
pub use scenery::Scenery;
pub use search::{Pathfinder, Progress};
pub use shape::CellShape;
pub use visible::Visible;
