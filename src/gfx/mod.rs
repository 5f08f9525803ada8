//! Surfaces, palettes, sprites, shapes and text.
//!
//! All drawing goes through a [`Canvas`], which borrows a [`Screen`] or a [`Surface`].

mod backdrop;
mod blit;
mod canvas;
mod effects;
mod fade;
mod frame_buffer;
pub(crate) mod kernel;
mod light;
mod nearest;
pub mod pcx;
mod pcx_file;
pub(crate) mod pixel_op;
mod scratch;
mod screen;
#[cfg(not(all(target_os = "none", feature = "com")))]
mod shadow;
mod shapes;
pub mod sprite;
mod surface;
mod table_builders;
mod tables;
pub mod text;
pub(crate) mod writer;

pub use canvas::Canvas;
pub use effects::{Mosaic, Transition, Wipe};
pub use light::LightTable;
pub use screen::Screen;
pub(crate) use screen::Timing;
pub use shapes::{Brush, Vertex};
pub use sprite::Sprite;
pub use surface::Surface;
pub use tables::{BlendTable, ColourMap};
pub use text::Font;

pub use crate::base::{Palette, Rgb};
