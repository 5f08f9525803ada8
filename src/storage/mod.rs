//! Far memory, files, the asset pack, overlays and saves.

pub mod asset;
pub mod far;
pub mod fs;
mod limit_error;
mod link_macros;
pub mod overlay;
pub mod save;

pub use limit_error::create_limit_error;
