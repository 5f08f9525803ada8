//! The PC's speaker: a square wave from channel 2 of the timer.

use crate::dos::global::Global;
use crate::dos::port::{Port, without_interrupts};
use crate::dos::timer::{CONTROL, SYSTEM_CONTROL};

// SAFETY: the timer has no access to memory.
const CHANNEL_2: Port = unsafe { Port::new(0x42) };
const SQUARE_WAVE: u8 = 0xB6;
/// The port 61h bits that gate channel 2 and connect it to the speaker.
const SPEAKER_ENABLE_BITS: u8 = 0x03;

static IS_SOUNDING: Global<bool> = Global::new(false);

/// Sets the square wave's `period` in timer counts. A `period` of 0 silences the speaker.
pub fn set_tone(period: u16) {
    without_interrupts(|| {
        let was_sounding = IS_SOUNDING.replace(period != 0);
        if period == 0 {
            return SYSTEM_CONTROL.write(SYSTEM_CONTROL.read() & !SPEAKER_ENABLE_BITS);
        }
        // Setting the mode restarts the wave with a click; a new period alone does not.
        if !was_sounding {
            CONTROL.write(SQUARE_WAVE);
        }
        period.to_le_bytes().into_iter().for_each(|byte| CHANNEL_2.write(byte));
        SYSTEM_CONTROL.write(SYSTEM_CONTROL.read() | SPEAKER_ENABLE_BITS);
    });
}

/// Silences the speaker, if the engine turned it on.
pub fn restore() {
    if IS_SOUNDING.get() {
        set_tone(0);
    }
}
