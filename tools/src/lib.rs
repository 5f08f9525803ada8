//! The library behind `cargo treize`, and the asset pipeline that a game's `build.rs` calls.
//!
//! A game needs only [`assets::build`], which compiles much faster with `default-features = false`.

pub mod assets;
pub mod base;
#[cfg(feature = "tool")]
pub mod cargo;
#[cfg(feature = "tool")]
pub mod emulator;
pub mod import;
#[cfg(feature = "tool")]
pub mod link;
pub mod output;
#[cfg(feature = "tool")]
pub mod profile;
#[cfg(feature = "tool")]
pub mod script;

pub use base::error::{Context, Error, Result};
pub use base::program_format::Format;
