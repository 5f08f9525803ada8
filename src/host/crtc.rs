//! Simulated hardware scrolling.

use super::{DeviceGuard, video};

/// Displays the frame that starts at `origin` in video memory. If `is_synchronised`, returns at the
/// start of the next retrace.
pub fn pan(guard: &DeviceGuard, origin: u16, is_synchronised: bool) {
    if is_synchronised {
        video::wait_for_retrace(guard);
    }
    video::ORIGIN.set(origin);
}

/// Waits for the next refresh. The simulated beam takes no time to display its rows.
pub fn wait_for_row(guard: &DeviceGuard, _row_count: u16) {
    video::wait_for_retrace(guard);
}
