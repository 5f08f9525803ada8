//! Machine state, read without the engine.

use core::arch::asm;

pub use dos_tests::pc::*;
use treize::println;

/// Returns the BIOS's flags for the Shift, Ctrl and Alt keys.
pub fn read_bios_modifiers() -> u8 {
    read_far_u32(BIOS_DATA_SEGMENT, 0x17) as u8 & 0x0F
}

/// Returns the number of bytes between the stack pointer and the statics.
#[inline(always)]
pub fn free_stack_bytes() -> i32 {
    let free_bytes;
    // SAFETY: reads a register.
    unsafe {
        asm!("mov {0}, esp", "sub {0}, offset __treize_zeroed_start",
            "sub {0}, offset __treize_zeroed_len", out(reg) free_bytes);
    }
    free_bytes
}

/// Prints the machine state that a program must restore on exit.
pub fn print_state() {
    println!(
        "mode {}, {} rows",
        read_far_u32(BIOS_DATA_SEGMENT, 0x49) as u8,
        read_far_u32(BIOS_DATA_SEGMENT, 0x84) as u8 + 1
    );
    println!("masks {:02x} {:02x}", read_port(0x21), read_port(0xA1));
    println!("typed {}", read_typed_character());
    println!("timer period {:x}xxx", measure_timer_period() >> 12);
    println!("{} {}", treize::far::largest_free(), read_clock_drift());
}

/// Returns the seconds by which the DOS clock leads the real-time clock, modulo 60.
fn read_clock_drift() -> u8 {
    let seconds: u8;
    // SAFETY: gets the time.
    unsafe {
        asm!("mov ah, 0x2C", "int 0x21", out("dh") seconds, out("dl") _, out("eax") _, out("ecx") _)
    };
    write_port(0x70, 0);
    let bcd_seconds = read_port(0x71);
    (seconds + 60 - (bcd_seconds / 16 * 10 + bcd_seconds % 16)) % 60
}

/// Injects a press of the A key, and returns the character that DOS reads.
fn read_typed_character() -> char {
    send_scan_codes([0x1E, 0x9E]);
    let character: u8;
    // SAFETY: console input that does not wait.
    unsafe {
        asm!("mov ah, 6", "int 0x21", "jnz 2f", "mov al, '?'", "2:", in("dl") 0xFF_u8, out("al") character, out("ah") _)
    };
    character.into()
}

pub fn wait_bios_ticks(count: u32) {
    let start = read_bios_ticks();
    while read_bios_ticks() - start < count {}
}

/// Returns the maximum count of the PIT over a full BIOS tick.
fn measure_timer_period() -> u16 {
    let (start, mut max_count) = (read_bios_ticks(), 0);
    while read_bios_ticks() - start < 2 {
        write_port(0x43, 0);
        max_count = max_count.max(u16::from_le_bytes([read_port(0x40), read_port(0x40)]));
    }
    max_count
}

/// Loads the 8x8 text font, as `MODE CON LINES=50` does.
pub fn load_small_font() {
    // SAFETY: touches only the BIOS's data and video memory.
    unsafe { asm!("pushad", "mov ax, 0x1112", "mov bl, 0", "int 0x10", "popad", "nop") };
}

pub fn print_text_screen() {
    for row in 0..25 {
        let line: [u8; 80] =
            core::array::from_fn(|x| read_far_u32(0xB800, (row * 80 + x as u16) * 2) as u8);
        println!("{}", str::from_utf8(line.trim_ascii_end()).unwrap_or("?"));
    }
}
