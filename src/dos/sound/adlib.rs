//! The OPL2 chip of an AdLib, which every Sound Blaster also has.

use crate::dos::global::Global;
use crate::dos::port::Port;

// SAFETY: the chip has no access to memory. Reading this port returns the chip's status.
const INDEX: Port = unsafe { Port::new(0x388) };
// SAFETY: as above.
const DATA: Port = unsafe { Port::new(0x389) };
// SAFETY: as above. An OPL3 has a second set of registers.
const SECOND_SET: [Port; 2] = unsafe { [Port::new(0x38A), Port::new(0x38B)] };

const TIMER_1: u8 = 0x02;
const TIMER_CONTROL: u8 = 0x04;
const MASK_TIMERS: u8 = 0x60;
const CLEAR_FLAGS: u8 = 0x80;
const START_TIMER_1: u8 = 0x21;
const TIMER_FLAGS: u8 = 0xE0;
const TIMER_1_EXPIRED: u8 = 0xC0;
/// The status bits that only an OPL3 clears.
const OPL2_STATUS_BITS: u8 = 0x06;
/// The OPL3 enable register, in the second register set.
const OPL3_MODE: u8 = 0x05;

static IS_OPEN: Global<bool> = Global::new(false);

/// Writes `value` to the OPL2's `register`.
#[inline(never)]
pub fn write(register: u8, value: u8) {
    write_register([INDEX, DATA], register, value);
}

/// Writes `value` to `register` through an `index` and `data` port pair.
///
/// The chip needs 3.3 µs after an index and 23 µs after data. The delays are port reads, whose
/// duration depends on the bus and not on the CPU.
fn write_register([index, data]: [Port; 2], register: u8, value: u8) {
    let delay = |read_count: u8| (0..read_count).for_each(|_| _ = INDEX.read());
    index.write(register);
    delay(6);
    data.write(value);
    delay(35);
}

/// Returns whether an OPL chip is present, detected by its timer, which expires after 80 µs.
pub fn open() -> bool {
    let stop_timers = || {
        write(TIMER_CONTROL, MASK_TIMERS);
        write(TIMER_CONTROL, CLEAR_FLAGS);
    };
    stop_timers();
    let was_clear = INDEX.read() & TIMER_FLAGS == 0;
    write(TIMER_1, 0xFF);
    write(TIMER_CONTROL, START_TIMER_1);
    let is_present = was_clear && (0..2000).any(|_| INDEX.read() & TIMER_FLAGS == TIMER_1_EXPIRED);
    stop_timers();
    // An earlier program may have left an OPL3 in OPL3 mode, where an OPL2's song is silent.
    if is_present && INDEX.read() & OPL2_STATUS_BITS == 0 {
        write_register(SECOND_SET, OPL3_MODE, 0);
    }
    IS_OPEN.set(is_present);
    is_present
}

/// Silences the chip: sets every operator's fastest release, and keys off all channels and drums.
pub fn restore() {
    if IS_OPEN.get() {
        (0x80..0x96).for_each(|register| write(register, 0xFF));
        (0xB0..0xBE).for_each(|register| write(register, 0));
        IS_OPEN.set(false);
    }
}
