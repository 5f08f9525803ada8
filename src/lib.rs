//! A 2D game engine for real-mode DOS and VGA mode 13h.
//!
//! A game is a `#![no_std]` program with a plain `fn main`. `cargo treize build` makes it a DOS
//! program; plain `cargo` builds it for the host, where the PC is simulated in memory.
//!
//! ```
//! use treize::prelude::*;
//!
//! let mut game = Game::new(&Palette::BLACK)?;
//! let mut x = 0;
//! while x < 100 {
//!     while let Some(keys) = game.tick() {
//!         x += if keys.held(Key::Right) { 2 } else { 1 };
//!     }
//!     let mut canvas = game.canvas();
//!     canvas.clear(0);
//!     canvas.fill_rect(Rect::new(x, 90, 20, 20), 15);
//!     game.present();
//! }
//! # Ok::<(), Error>(())
//! ```
#![no_std]
#![cfg_attr(target_os = "none", feature(lang_items), allow(internal_features))]

#[cfg(not(target_os = "none"))]
extern crate std;

#[cfg(target_os = "none")]
mod dos;
#[cfg(target_os = "none")]
use dos as sys;
#[cfg(not(target_os = "none"))]
pub mod host;
#[cfg(not(target_os = "none"))]
use host as sys;

pub mod anim;
pub mod audio;
mod base;
pub mod game;
pub mod gfx;
#[doc(hidden)]
pub mod harness;
mod input;
pub mod map;
pub mod math;
mod platform;
mod storage;
mod time;
#[cfg(not(target_os = "none"))]
#[doc(hidden)]
pub mod toolchain;

pub use base::{Device, Error, Name};
pub use platform::process::{Args, args, exit, print};
pub use storage::overlay::overlay;
pub use storage::{asset, far, fs, save};

/// The types and macros that nearly every game imports.
pub mod prelude {
    pub use crate::audio::{Audio, Music, Sound};
    pub use crate::far::FarArray;
    pub use crate::game::{Curtain, FixedString, FixedVec, Game, Key, Keys, Pool};
    pub use crate::gfx::sprite::Body;
    pub use crate::gfx::{Brush, Canvas, Font, Palette, Rgb, Screen, Sprite, Surface};
    pub use crate::map::{Camera, Layer, Tile, TileMap, TileSet};
    pub use crate::math::{Affine, Angle, Fixed, Point, Rect, Rng, Vec2};
    pub use crate::{Error, fixed, println};
}
