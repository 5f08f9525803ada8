//! The kernels that only maps use. They follow the rules of `gfx::kernel`.
#![allow(unsafe_code)]

pub mod flipped_tile;
pub mod ground;
pub mod occupied_cells;
pub mod paint_row;
pub mod recolour;
pub mod row_classifier;
pub mod sampler;
pub mod tiles;
