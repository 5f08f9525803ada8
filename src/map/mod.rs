//! Tile and affine layers, terrain, grids, CSV files, the camera, and movement against tiles.

mod affine;
mod backdrop;
mod camera;
pub mod csv;
mod flags;
pub mod grid;
mod kernel;
mod layer;
mod markers;
mod movement;
mod occlusion;
mod panics;
mod placement;
mod save;
mod target;
pub mod terrain;
mod tile;
mod tile_layer;
mod tile_map;
mod tile_set;
mod wrap;

pub use affine::{AffineLayer, AffineMap, Floor, Fog, Projection, Viewpoint};
pub use backdrop::ScrollingBackdrop;
pub use camera::Camera;
pub use flags::TileFlags;
pub use layer::Layer;
pub use markers::{Marker, MarkerKind, Markers};
pub use movement::{Contacts, Mover, Shape, Slope, Solids};
pub use tile::{Tile, TileSize};
pub use tile_map::TileMap;
pub use tile_set::{Opacity, TileSet};
pub use wrap::Wrap;
