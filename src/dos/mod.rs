//! The DOS platform: start-up, exit, far memory, files and devices. `host` has the same interface.
//!
//! Rust code runs with DS = ES = SS on the near segment, the direction flag clear and the top half
//! of ESP zero. Assembly that changes any of these restores it. FS and GS are scratch registers.
#![allow(unsafe_code)]

mod builtins;
mod call;
#[cfg(not(feature = "harness"))]
mod code_page;
mod device_guard;
mod fault;
mod global;
mod open_files;
mod port;
mod start;

#[cfg(not(feature = "com"))]
pub mod bus;
pub mod console;
pub mod crtc;
pub mod file;
pub mod joystick;
pub mod keyboard;
pub mod memory;
#[cfg(not(feature = "harness"))]
pub mod mouse;
#[cfg(not(feature = "com"))]
pub mod overlay;
pub mod pack;
pub mod process;
#[cfg(feature = "profiler")]
pub mod sampler;
pub mod segment;
pub mod shared;
#[cfg(feature = "harness")]
pub mod simulation;
pub mod sound;
#[cfg(not(feature = "com"))]
pub mod spare;
pub mod static_text;
pub mod timer;
#[cfg(not(feature = "harness"))]
pub mod typing;
pub mod video;

pub use device_guard::DeviceGuard;
#[cfg(feature = "harness")]
pub use simulation::{mouse, typing};
