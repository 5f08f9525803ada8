//! Measures the video card's bus against main memory.

use core::arch::asm;

use super::segment::Segment;
use super::video::VIDEO_MEMORY;
use super::{DeviceGuard, timer};
use crate::base::BusTimes;

/// Times a copy to video memory and a comparison in main memory. `zeros` must hold 64,000 zero
/// bytes, and the screen must be blank.
#[inline(never)]
pub fn measure(_: &DeviceGuard, zeros: Segment) -> BusTimes {
    /// The fraction of a frame that is timed.
    const FRAME_DIVISOR: u16 = 16;
    /// Each part is timed this many times, and the fastest counts, since interrupts add time.
    const TRIAL_COUNT: u16 = 4;
    const DWORD_COUNT: u16 = 16_000 / FRAME_DIVISOR;
    // If the timer is in use, then it is already running.
    let _timer = timer::open();
    macro_rules! time {
        ($instruction:literal, $destination:expr, $offset:expr) => {{
            let start: u32 = timer::read_counts();
            // SAFETY: reads only `zeros`, and writes at most zeros to video memory.
            unsafe {
                asm!("push ds", "push es", "push si",
                    "mov si, di", "mov ds, dx", "mov es, ax", $instruction,
                    "pop si", "pop es", "pop ds",
                    in("ax") $destination, in("dx") zeros.number(),
                    inout("cx") DWORD_COUNT => _, inout("di") $offset => _);
            }
            timer::read_counts().wrapping_sub(start) * u32::from(FRAME_DIVISOR)
        }};
    }
    let mut times = BusTimes { copy: u32::MAX, compare: u32::MAX };
    for trial in 0..TRIAL_COUNT {
        // Each trial has its own addresses, since a frame does not fit in a 486's cache.
        let offset: u16 = trial * 4 * DWORD_COUNT;
        times.copy = times.copy.min(time!("rep movsd", VIDEO_MEMORY, offset));
        times.compare = times.compare.min(time!("repe cmpsd", zeros.number() + 2000, offset));
    }
    times
}
