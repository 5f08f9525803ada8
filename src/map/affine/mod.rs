//! Layers that are rotated, scaled or drawn in perspective.

mod floor;
mod layer;
mod map;
mod ray;
mod source;
mod tile_cache;
mod viewpoint;

pub use floor::{Floor, Fog, Projection};
pub use layer::AffineLayer;
pub use map::AffineMap;
pub use viewpoint::Viewpoint;
