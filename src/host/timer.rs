//! A simulated clock, which is independent of real time.

use core::cell::Cell;
use core::time::Duration;

use super::DeviceGuard;
use crate::base::{COUNTS_PER_SECOND, COUNTS_PER_TICK};
use crate::{Device, Error};

std::thread_local! {
    /// The simulated time in timer counts: periods of the 1,193,182 Hz clock.
    pub(super) static NOW: Cell<u64> = const { Cell::new(0) };
}

/// Advances the simulated clock by `duration`, as slow code would.
#[doc(alias("advance_clock", "advance_time"))]
pub fn pass_time(duration: Duration) {
    NOW.set(NOW.get() + (duration.as_secs_f64() * f64::from(COUNTS_PER_SECOND)) as u64);
}

/// Claims the timer and starts its ticks.
pub fn open() -> Result<DeviceGuard, Error> {
    DeviceGuard::new(Device::Timer)
}

/// Returns the wrapping number of timer ticks.
pub fn get_ticks(_: &DeviceGuard) -> u32 {
    (NOW.get() / u64::from(COUNTS_PER_TICK)) as u32
}

/// Returns the wrapping time in timer counts: periods of the 1,193,182 Hz clock.
pub fn get_counts(_: &DeviceGuard) -> u32 {
    NOW.get() as u32
}

/// Waits until the time in timer counts is `deadline`, which is less than half an hour away.
pub fn wait_until(guard: &DeviceGuard, deadline: u32) {
    NOW.set(NOW.get() + (deadline.wrapping_sub(get_counts(guard)) as i32).max(0) as u64);
}
