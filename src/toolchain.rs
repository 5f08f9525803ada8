//! The repository's top-level files that `cargo treize` needs.
//!
//! This crate exports the files because `cargo package` rejects an `include_str!` of a path outside
//! the calling crate.

#[doc(hidden)]
pub use crate::platform::overlay_segment::OverlaySegment;

/// The text of `dosbox.conf`: DOSBox 0.74's settings for players.
pub const DOSBOX_CONF: &str = include_str!("../dosbox.conf");

/// The text of `i586-dos.json`: the compiler's target.
pub const TARGET_JSON: &str = include_str!("../i586-dos.json");

/// The text of `linker.ld`.
pub const LINKER_SCRIPT: &str = include_str!("../linker.ld");

/// The text of `rust-toolchain.toml`: the version of Rust that the target is known to work with.
pub const RUST_TOOLCHAIN: &str = include_str!("../rust-toolchain.toml");

/// The directory of this crate's manifest at compile time.
#[doc(alias = "PACKAGE_DIRECTORY")]
pub const PACKAGE_FOLDER: &str = env!("CARGO_MANIFEST_DIR");
