//! The screen size and the units of time, which both platforms share.

/// The width of mode 13h, in pixels.
pub const SCREEN_WIDTH: i32 = 320;
/// The height of mode 13h, in pixels.
pub const SCREEN_HEIGHT: i32 = 200;

/// The input frequency of the programmable interval timer (PIT), in hertz.
pub const COUNTS_PER_SECOND: u32 = 1_193_182;
/// The PIT's reload value: an eighth of a 70 Hz VGA frame.
pub const COUNTS_PER_TICK: u16 = 2128;
/// The nominal number of timer interrupts per second with [`COUNTS_PER_TICK`] as the reload value.
pub const TICKS_PER_SECOND: u32 = 560;
/// The duration of a refresh of mode 13h, at 70.086 Hz, in timer counts.
pub const COUNTS_PER_REFRESH: u32 = 17_025;

/// The time that each way of processing a whole frame takes, in timer counts.
#[cfg(not(all(target_os = "none", feature = "com")))]
#[derive(Clone, Copy)]
pub struct BusTimes {
    /// The time to copy a frame to video memory.
    pub copy: u32,
    /// The time to compare two equal frames in main memory.
    pub compare: u32,
}
