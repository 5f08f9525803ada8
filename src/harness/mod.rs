//! Test scripts, the profiler, the meter and the recorder, behind the game loop's `Hooks`.
//!
//! The public items are the protocol between these builds and `cargo treize`.

#[cfg(any(feature = "profiler", not(target_os = "none")))]
mod frame_times;
mod hooks;
#[cfg(feature = "meter")]
mod meter;
#[cfg(all(feature = "profiler", target_os = "none"))]
mod profiler;
#[cfg(any(feature = "harness", not(target_os = "none")))]
mod script;
#[cfg(feature = "harness")]
mod script_player;

#[cfg(any(feature = "profiler", not(target_os = "none")))]
pub use frame_times::{FrameTimes, PROFILE_FILE};
pub(crate) use hooks::Hooks;
#[cfg(any(feature = "harness", not(target_os = "none")))]
pub use script::{Action, DUMP_FILE, Event, PROGRESS_FILE, RATES_FILE, SCRIPT_FILE};

#[cfg(any(feature = "harness", feature = "recorder", not(target_os = "none")))]
pub use crate::input::RECORD_MARK;
