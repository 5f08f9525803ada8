//! Direct hardware access that bypasses the engine.

use core::arch::asm;

/// The segment of the BIOS data area.
pub const BIOS_DATA_SEGMENT: u16 = 0x40;

pub fn read_port(port: u16) -> u8 {
    let value;
    // SAFETY: the ports that these tests use have no access to memory.
    unsafe { asm!("in al, dx", in("dx") port, out("al") value) };
    value
}

pub fn write_port(port: u16, value: u8) {
    // SAFETY: the ports that these tests use have no access to memory.
    unsafe { asm!("out dx, al", in("dx") port, in("al") value) };
}

pub fn read_far_u32(segment: u16, offset: u16) -> u32 {
    let value;
    // SAFETY: only reads memory.
    unsafe {
        asm!("mov fs, {:x}", "mov {}, fs:[{}]", in(reg) segment, out(reg) value,
            in(reg) u32::from(offset));
    }
    value
}

pub fn read_bios_ticks() -> u32 {
    read_far_u32(BIOS_DATA_SEGMENT, 0x6C)
}

/// Injects `bytes` through the keyboard controller, as if the keyboard had sent them.
pub fn send_scan_codes(bytes: impl IntoIterator<Item = u8>) {
    const ECHO_AS_KEYBOARD: u8 = 0xD2;
    const BUFFERS_FULL: u8 = 0x03;
    for byte in bytes {
        write_port(0x64, ECHO_AS_KEYBOARD);
        write_port(0x60, byte);
        // The controller raises the interrupt after a delay.
        for _ in 0..3000 {
            while read_port(0x64) & BUFFERS_FULL != 0 {}
        }
    }
}
