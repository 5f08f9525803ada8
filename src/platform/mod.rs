//! The code that `dos` and `host` share. The three modules form the platform layer.

pub mod checksum;
pub mod mouse_report;
#[cfg(not(all(target_os = "none", feature = "com")))]
pub mod overlay_segment;
pub mod process;
pub mod revision;
#[cfg(any(feature = "harness", not(target_os = "none")))]
pub mod simulated_mouse;
#[cfg(any(feature = "harness", not(target_os = "none")))]
pub mod simulated_typing;
