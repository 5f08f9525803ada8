//! The command line, and every exit path: normal exit, error, panic, stack overflow and Ctrl-C.

use core::arch::asm;
use core::fmt::{Arguments, Write};
use core::panic::PanicInfo;

use super::console::Stdout;
use super::global::Global;
use super::segment::Segment;
use super::{device_guard, fault, start};
use crate::base::Decimal;

/// The exit code of a Rust program that panics, on any system.
const PANIC_EXIT_CODE: u8 = 101;
/// The exit code that shells report for a program terminated by Ctrl-C.
const CTRL_C_EXIT_CODE: u8 = 130;

/// Restores every device and returns to DOS with the exit code `code`.
pub fn exit(code: u8) -> ! {
    device_guard::restore_all();
    // The fault vectors go last, since closing a device on IRQ 4 or 5 reinstalls a fault handler.
    fault::unhook();
    // SAFETY: ends the program, with nothing left hooked.
    unsafe { asm!("mov ah, 0x4C", "int 0x21", in("al") code, options(noreturn)) }
}

/// Restores every device, prints `message` and returns to DOS with the exit code `code`.
pub(super) fn fail(code: u8, message: Arguments) -> ! {
    device_guard::restore_all();
    let _ = Stdout.write_fmt(message);
    let _ = Stdout.write_str("\n");
    exit(code)
}

/// Prints `message` and exits as a panic does. A nested crash exits without printing.
pub(super) fn crash(message: Arguments) -> ! {
    // Formatting the message runs the game's code, which may crash again.
    static CRASHING: Global<bool> = Global::new(false);
    if CRASHING.replace(true) {
        exit(PANIC_EXIT_CODE);
    }
    fail(PANIC_EXIT_CODE, message)
}

#[panic_handler]
fn panic(info: &PanicInfo) -> ! {
    let (file, line) =
        info.location().map_or(("", 0), |location| (location.file(), location.line()));
    crash(format_args!("panicked at {}:{}: {}", UnpaddedStr(file), Decimal(line), info.message()))
}

/// A string whose `Display` omits `core`'s padding code, to save space.
pub(super) struct UnpaddedStr<'a>(pub &'a str);

impl core::fmt::Display for UnpaddedStr<'_> {
    fn fmt(&self, formatter: &mut core::fmt::Formatter) -> core::fmt::Result {
        formatter.write_str(self.0)
    }
}

/// Reports a stack overflow and exits.
pub(super) extern "C" fn report_stack_overflow() -> ! {
    fail(
        PANIC_EXIT_CODE,
        format_args!("Stack overflow: recurse less, or move large values to a FarArray."),
    )
}

/// Exits after Ctrl-C.
pub(super) extern "C" fn exit_on_ctrl_c() -> ! {
    exit(CTRL_C_EXIT_CODE)
}

/// Returns the bytes of the command line after the program's name.
pub fn command_line() -> impl Iterator<Item = u8> {
    const COMMAND_TAIL_OFFSET: u16 = 0x80;
    const MAX_COMMAND_TAIL_LENGTH: u8 = 126;
    // SAFETY: the PSP belongs to this program and does not change.
    let psp = unsafe { Segment::from_raw(start::PSP.get()) };
    (1..=psp.byte_unchecked(COMMAND_TAIL_OFFSET).min(MAX_COMMAND_TAIL_LENGTH))
        .map(move |index| psp.byte_unchecked(COMMAND_TAIL_OFFSET + u16::from(index)))
}
