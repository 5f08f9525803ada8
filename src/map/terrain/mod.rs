//! Autotiling: maps of terrains, such as water and grass, that select their own transition tiles.
//!
//! A [`TerrainSet`] defines which terrain influences, or overlaps, which at a transition. A
//! [`TerrainMap`] keeps a [`TileMap`](super::TileMap) consistent with its cells, and repairs the
//! rule violations that painting causes.
//!
//! ```
//! use treize::map::TileSize;
//! use treize::map::terrain::{Terrain, TerrainMap, TerrainSet};
//! use treize::prelude::*;
//!
//! let set = TerrainSet::default();
//! let mut map = TerrainMap::new(&set, TileSize::Sixteen, (64, 64), Terrain::WATER)?;
//! map.paint(Rect::new(10, 10, 2, 2), Terrain::GRASS);
//! // Grass does not meet water, so the island has been given a shore.
//! assert_eq!(map.terrain((9, 10)), Some(Terrain::MUD));
//! assert_eq!(map.broken_cells().count(), 0);
//! # Ok::<(), Error>(())
//! ```

mod cell;
mod csv;
mod history;
mod map;
mod minimap;
mod paint;
mod queries;
mod repair;
mod resolver;
mod routes;
mod rules;
mod save;
mod set;

pub use cell::{Cell, Terrain, TerrainTransition};
pub use map::TerrainMap;
pub use minimap::Minimap;
pub use rules::{Environment, Rule, TransitionShape};
pub use set::{Pair, TerrainSet};
