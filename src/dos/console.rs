//! Standard output.

use core::fmt::{self, Arguments, Write};

use super::call::{FarAddress, Registers, call_dos};
use super::global::Global;
use super::{device_guard, file};
use crate::Device;

const STDOUT: u16 = 1;

/// Unbuffered standard output, with CRLF line endings.
pub struct Stdout;

impl Write for Stdout {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        write_lines(text.as_bytes());
        Ok(())
    }
}

/// Writes `text` to standard output, converting each LF to CRLF.
fn write_lines(mut text: &[u8]) {
    #[inline(never)]
    fn write_bytes(bytes: &[u8]) {
        // A zero-length write makes DOS truncate the file.
        if !bytes.is_empty() {
            let FarAddress { segment: ds, offset: dx } = FarAddress::near(bytes.as_ptr());
            let (ax, cx) = (file::WRITE, bytes.len() as u16);
            // SAFETY: DOS only reads the slice.
            let _ =
                unsafe { call_dos(&mut Registers { ax, bx: STDOUT, cx, ds, dx, di: 0, es: 0 }) };
            // The failure cannot be reported, and must not be attributed to the next file call.
            file::DRIVE_FAILED.set(0);
        }
    }
    while let Some(end) = text.iter().position(|&byte| byte == b'\n') {
        write_bytes(&text[..end]);
        write_bytes(b"\r\n");
        text = &text[end + 1..];
    }
    write_bytes(text);
    // DOSBox buffers writes to a file until the next seek, even after a commit.
    #[cfg(any(feature = "harness", feature = "meter"))]
    {
        const SEEK_FROM_CURRENT: u16 = 0x4201;
        // SAFETY: touches no memory.
        let _ = unsafe {
            call_dos(&mut Registers { ax: SEEK_FROM_CURRENT, bx: STDOUT, ..Registers::default() })
        };
    }
}

/// Writes `text` to standard output, or defers it if that is the screen in graphics mode.
pub fn print(text: Arguments) {
    if device_guard::is_claimed(Device::Screen) && is_stdout_console() {
        FLUSH_CALLBACK.set(Some(DeferredOutput::flush));
        let _ = DeferredOutput.write_fmt(text);
    } else {
        let _ = Stdout.write_fmt(text);
    }
}

fn is_stdout_console() -> bool {
    const GET_DEVICE_INFORMATION: u16 = 0x4400;
    const DEVICE_AND_CONSOLE_OUTPUT: u16 = 0x82;
    let mut registers =
        Registers { ax: GET_DEVICE_INFORMATION, bx: STDOUT, ..Registers::default() };
    // SAFETY: touches no memory.
    let succeeded = unsafe { call_dos(&mut registers) }.is_ok();
    succeeded && registers.dx & DEVICE_AND_CONSOLE_OUTPUT == DEVICE_AND_CONSOLE_OUTPUT
}

/// The function that flushes deferred output. The indirection keeps the buffer out of a program
/// that never prints.
static FLUSH_CALLBACK: Global<Option<fn()>> = Global::new(None);

/// Prints the output that was deferred during graphics mode.
pub(super) fn flush_deferred_output() {
    if let Some(flush) = FLUSH_CALLBACK.get() {
        flush();
    }
}

/// A ring buffer of the last screenful printed in graphics mode. Earlier text would scroll away.
struct DeferredOutput;

const DEFERRED_CAPACITY: usize = 2048;
static DEFERRED_BYTES: [Global<u8>; DEFERRED_CAPACITY] =
    [const { Global::new(0) }; DEFERRED_CAPACITY];
/// The number of bytes deferred since the last flush, including those overwritten.
static DEFERRED_BYTE_COUNT: Global<usize> = Global::new(0);

impl DeferredOutput {
    fn flush() {
        let count = DEFERRED_BYTE_COUNT.replace(0);
        for index in count.saturating_sub(DEFERRED_CAPACITY)..count {
            write_lines(&[DEFERRED_BYTES[index % DEFERRED_CAPACITY].get()]);
        }
    }
}

impl Write for DeferredOutput {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for byte in text.bytes() {
            let count = DEFERRED_BYTE_COUNT.get();
            DEFERRED_BYTES[count % DEFERRED_CAPACITY].set(byte);
            DEFERRED_BYTE_COUNT.set(count.wrapping_add(1));
        }
        Ok(())
    }
}
