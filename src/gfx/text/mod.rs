//! Text: fonts, alignment, wrapping and measuring.
//!
//! ```
//! use treize::prelude::*;
//!
//! let font = Font::builtin()?;
//! let mut surface = Surface::new(320, 200)?;
//! let mut canvas = surface.canvas();
//! canvas.text(&font, (8, 8), "Score");
//!
//! let (style, lives) = (font.coloured(14).centred().wrapped(80), 3);
//! canvas.text(style, (160, 90), format_args!("Déjà vu: {lives} lives"));
//! assert_eq!(style.measure("Déjà vu: 3 lives"), Point::new(80, 16));
//! # Ok::<(), Error>(())
//! ```

mod builder;
mod builtin;
mod content;
mod draw;
mod fallback;
mod font;
pub(crate) mod glyph;
mod glyph_sheet;
mod lines;
mod style;

pub use content::Text;
#[doc(hidden)]
pub use fallback::to_ascii as ascii_spelling;
pub use font::Font;
pub use style::{Alignment, Style};
