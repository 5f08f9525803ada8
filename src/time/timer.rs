//! The owner of the programmable interval timer (PIT).

use crate::Error;
use crate::sys::{self, DeviceGuard};

/// The PC's interval timer (PIT), which interrupts 560 times per second until this value is
/// dropped. Each [`Game`](crate::game::Game) owns a `Timer`.
///
/// The DOS clock continues to run at its normal rate.
#[doc(alias("Clock", "PIT"))]
pub struct Timer(DeviceGuard);

impl Timer {
    /// The nominal number of timer ticks per second. The true rate is 0.13% higher, as is the VGA's
    /// "70 Hz".
    pub const TICKS_PER_SECOND: u32 = crate::base::TICKS_PER_SECOND;
    /// The number of [`counts`](Self::counts) per second.
    pub const COUNTS_PER_SECOND: u32 = crate::base::COUNTS_PER_SECOND;

    /// Installs the timer's interrupt handler. Returns [`Error::InUse`] if the timer is already
    /// open.
    pub fn open() -> Result<Self, Error> {
        sys::timer::open().map(Self)
    }

    /// Returns the number of timer ticks since an arbitrary epoch. The value wraps after 88 days.
    pub fn ticks(&self) -> u32 {
        sys::timer::get_ticks(&self.0)
    }

    /// Returns the time in PIT counts of 0.84 µs, for measuring code. The value wraps after an
    /// hour.
    pub fn counts(&self) -> u32 {
        sys::timer::get_counts(&self.0)
    }

    /// Waits until [`counts`](Self::counts) reaches `deadline`.
    #[inline(always)]
    pub(crate) fn wait_until(&self, deadline: u32) {
        sys::timer::wait_until(&self.0, deadline);
    }
}
