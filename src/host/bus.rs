//! The simulated video card's bus.

use super::DeviceGuard;
use super::segment::Segment;
use crate::base::{BusTimes, COUNTS_PER_SECOND};

/// Returns the times of a 386DX-40 with an ISA card: 14.2 ms to copy a frame, and 3.6 ms to compare
/// it. The simulated clock does not advance.
pub fn measure(_: &DeviceGuard, _zeros: Segment) -> BusTimes {
    const COUNTS_PER_TENTH_MILLISECOND: u32 = COUNTS_PER_SECOND / 10_000;
    BusTimes {
        copy: 142 * COUNTS_PER_TENTH_MILLISECOND,
        compare: 36 * COUNTS_PER_TENTH_MILLISECOND,
    }
}
