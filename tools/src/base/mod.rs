//! The bottom layer: errors, files, external programs, the cache, DOS paths and the lexer.

pub(crate) mod cache;
#[cfg(feature = "tool")]
pub mod directory_sync;
#[cfg(feature = "tool")]
pub(crate) mod dos_path;
pub(crate) mod error;
pub mod external;
pub mod files;
pub(crate) mod lexer;
pub(crate) mod program_format;
pub mod suggestions;
#[cfg(feature = "tool")]
pub mod temp_directory;
