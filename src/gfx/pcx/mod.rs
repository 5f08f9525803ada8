//! Reads and writes PCX images one row at a time, through small buffers.
//!
//! The [`Decoder`] reads 2, 4, 8, 16 and 256 colours, and true colour with or without alpha, from
//! any [`Source`]. The [`Writer`] writes 256 colours to a closure.
//!
//! ```
//! use treize::gfx::{Palette, pcx};
//!
//! let mut file = Vec::new();
//! let mut writer = pcx::Writer::new(3, 1, |bytes: &[u8]| {
//!     file.extend_from_slice(bytes);
//!     Ok::<_, !>(())
//! })?;
//! writer.write_row(&[7, 7, 200])?;
//! writer.finish(&Palette::BLACK)?;
//!
//! let mut decoder = pcx::Decoder::new(file.as_slice())?;
//! let mut row = [0; 3];
//! decoder.read_indices(&mut row)?;
//! assert_eq!(row, [7, 7, 200]);
//! # Ok::<_, Box<dyn std::error::Error>>(())
//! ```

mod decoder;
mod error;
mod header;
mod runs;
mod source;
mod writer;

pub use decoder::Decoder;
pub use error::{Error, WriteError};
pub use source::Source;
pub use writer::Writer;

/// The maximum width and height of a PCX image, in pixels.
pub const MAX_SIDE: u16 = 4096;

/// The two bits that mark a byte as the repeat count of the next byte.
const RUN_FLAG: u8 = 0xC0;

/// The byte before the palette that ends a 256-colour file.
const PALETTE_MARKER: u8 = 0x0C;
