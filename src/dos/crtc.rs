//! Hardware scrolling: the CRT controller's start address and the attribute controller's panning.

use super::port::{Port, without_interrupts};
use super::video::{
    IN_BLANKING, IN_VERTICAL_RETRACE, INPUT_STATUS, IS_AWAITING_RETRACE, LAST_RETRACE,
    MAX_POLL_COUNT, wait_for_retrace, wait_for_scanline, wait_for_status,
};
use super::{DeviceGuard, timer};

// SAFETY: the VGA has no access to main memory.
const CRTC_INDEX: Port = unsafe { Port::new(0x3D4) };
// SAFETY: as above.
const CRTC_DATA: Port = unsafe { Port::new(0x3D5) };
// SAFETY: as above. Writes alternate between an index and its value, after a read of the status.
const ATTRIBUTE_CONTROLLER: Port = unsafe { Port::new(0x3C0) };

/// The CRTC registers of the start address, which counts groups of four pixels in mode 13h.
const START_ADDRESS_HIGH: u8 = 0x0C;
const START_ADDRESS_LOW: u8 = 0x0D;
/// The attribute register of the pel panning, which counts half pixels in mode 13h.
const PEL_PANNING: u8 = 0x13;
/// The bit of an attribute index that keeps the display on.
const PALETTE_ADDRESS_SOURCE: u8 = 0x20;
const TIMER_TICKS_PER_REFRESH: u32 = 8;

/// Displays the frame that starts at `origin` in video memory. If `is_synchronised`, both registers
/// take effect in the same refresh, and the function returns at the start of its retrace.
pub fn pan(_: &DeviceGuard, origin: u16, is_synchronised: bool) {
    let write_start_address = || {
        let [low, high] = (origin / 4).to_le_bytes();
        for (register, value) in [(START_ADDRESS_HIGH, high), (START_ADDRESS_LOW, low)] {
            CRTC_INDEX.write(register);
            CRTC_DATA.write(value);
        }
    };
    let write_during_display =
        || (INPUT_STATUS.read() & IN_BLANKING == 0).then(write_start_address).is_some();
    // Cards latch the start address at some point of the retrace, and never during display.
    IS_AWAITING_RETRACE.set(is_synchronised);
    if is_synchronised && (0..MAX_POLL_COUNT).any(|_| without_interrupts(write_during_display)) {
        wait_for_status(IN_VERTICAL_RETRACE, IN_VERTICAL_RETRACE);
    } else {
        write_start_address();
    }
    without_interrupts(|| {
        INPUT_STATUS.read();
        ATTRIBUTE_CONTROLLER.write(PEL_PANNING | PALETTE_ADDRESS_SOURCE);
        ATTRIBUTE_CONTROLLER.write(2 * (origin % 4) as u8);
    });
    if is_synchronised {
        // The dirty cells must be written ahead of the beam. The sound service therefore keeps
        // deferring its work around this retrace, until `video::finish_transfer`.
        LAST_RETRACE.set(timer::read_ticks().wrapping_sub(TIMER_TICKS_PER_REFRESH));
    }
}

/// Waits for the next refresh, and then until it has displayed at least `row_count` rows.
pub fn wait_for_row(guard: &DeviceGuard, row_count: u16) {
    const SCANLINES_PER_ROW: u16 = 2;
    wait_for_retrace(guard);
    wait_for_status(IN_BLANKING, 0);
    for _ in 0..row_count * SCANLINES_PER_ROW {
        wait_for_scanline();
    }
}
