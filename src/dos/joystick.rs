//! The joystick's game port, 201h.

use super::port::Port;
use super::{device_guard, timer};
use crate::Device;

// SAFETY: the game port has no access to memory.
const GAME_PORT: Port = unsafe { Port::new(0x201) };

/// Triggers the axis timers. Each axis bit stays set for a time that grows with its resistance.
pub fn start_pulses() {
    GAME_PORT.write(0);
}

/// Reads the game port: bits 0 to 3 are the axes, and bits 4 to 7 the buttons, 0 when pressed.
pub fn read() -> u8 {
    GAME_PORT.read()
}

/// Returns the time in timer counts, or `None` if the timer is not open.
pub fn now() -> Option<u32> {
    device_guard::is_claimed(Device::Timer).then(timer::read_counts)
}
