//! Sound effects and music on a Sound Blaster, an AdLib or the PC speaker, whichever is available.
//!
//! ```
//! use treize::prelude::*;
//!
//! fn level(theme: &Music, coin: &Sound) -> Result<(), Error> {
//!     let mut audio = Audio::open()?;
//!     audio.play_music(theme);
//!     audio.play(coin);
//!     audio.play(coin.pitch(fixed!(1.5)).pan(fixed!(-0.5)));
//!     Ok(())
//! }
//! ```
//!
//! Playback runs from interrupts, so a game needs no call per frame.

// `player` and the modules below it run in those interrupts, where nothing may panic, allocate,
// free, or call through a pointer.
#[cfg(not(target_os = "none"))]
pub mod build;
mod control;
mod effects;
mod fm;
mod kernel;
mod mixer;
mod music;
mod player;
mod renderer;
mod sequencer;
mod song;
mod sound;
mod track;

pub use control::Audio;
pub use effects::Voice;
pub use music::{Music, Position};
pub(crate) use player::Player;
pub use renderer::Renderer;
pub use sound::{Cue, Sound};

pub use crate::base::{Format, Output};
use crate::math::Fixed;

/// The level of full volume. A level is a volume with 8 fractional bits.
const FULL_LEVEL: u16 = 256;

fn to_level(volume: Fixed) -> u16 {
    (volume.to_bits() >> 8).clamp(0, FULL_LEVEL.into()) as u16
}

/// Returns `value` multiplied by `level / FULL_LEVEL`, rounded to the nearest integer.
fn scale_by_level(value: u16, level: u16) -> u16 {
    ((u32::from(value) * u32::from(level) + u32::from(FULL_LEVEL / 2)) / u32::from(FULL_LEVEL))
        as u16
}
