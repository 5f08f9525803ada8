//! The VGA in mode 13h.

use super::call::{Registers, raise_interrupt};
use super::global::Global;
use super::port::{Port, without_interrupts};
use super::segment::{Segment, SegmentMut};
use super::{DeviceGuard, console, timer};
use crate::base::Rgb;
use crate::{Device, Error};

const MODE_13H: u8 = 0x13;
pub(super) const VIDEO_MEMORY: u16 = 0xA000;

// SAFETY: the VGA has no access to main memory.
const DAC_WRITE_INDEX: Port = unsafe { Port::new(0x3C8) };
// SAFETY: as above.
const DAC_DATA: Port = unsafe { Port::new(0x3C9) };
// SAFETY: as above.
pub(super) const INPUT_STATUS: Port = unsafe { Port::new(0x3DA) };
/// The status bit that is set in horizontal and vertical blanking.
pub(super) const IN_BLANKING: u8 = 0x01;
pub(super) const IN_VERTICAL_RETRACE: u8 = 0x08;
/// Timeout in status-port reads: over two frames at 30 ns per read, and a second on the slowest bus.
pub(super) const MAX_POLL_COUNT: u32 = 1 << 20;

/// Whether the game is polling for the retrace. A retrace lasts 64 µs, so a long interrupt handler
/// would hide it; the sound service defers its work by this flag and [`LAST_RETRACE`].
pub(super) static IS_AWAITING_RETRACE: Global<bool> = Global::new(false);
/// The time of the last retrace, in timer ticks.
pub(super) static LAST_RETRACE: Global<u32> = Global::new(0);
static PREVIOUS_MODE: Global<u8> = Global::new(0);
/// The index of the last text row in the previous video mode.
static PREVIOUS_LAST_ROW: Global<u8> = Global::new(0);

/// Calls the INT 10h service `ax`, and returns the resulting AX.
#[inline(never)]
fn call_video_bios(ax: u16) -> u16 {
    let mut registers = Registers { ax, ..Registers::default() };
    // SAFETY: the services used here touch only the BIOS's data and video memory.
    unsafe { raise_interrupt::<0x10>(&mut registers) };
    registers.ax
}

/// Claims the screen and sets mode 13h.
pub fn open() -> Result<DeviceGuard, Error> {
    const GET_MODE: u16 = 0x0F00;
    const PRESERVE_MEMORY_FLAG: u8 = 0x80;
    const LAST_ROW_ADDRESS: u16 = 0x484;
    let guard = DeviceGuard::new(Device::Screen, restore)?;
    // SAFETY: the BIOS's data is always there.
    PREVIOUS_LAST_ROW.set(unsafe { Segment::from_raw(0) }.byte_unchecked(LAST_ROW_ADDRESS));
    PREVIOUS_MODE.set(call_video_bios(GET_MODE) as u8 & !PRESERVE_MEMORY_FLAG);
    call_video_bios(MODE_13H.into());
    Ok(guard)
}

fn restore() {
    const LOAD_8_BY_8_FONT: u16 = 0x1112;
    call_video_bios(PREVIOUS_MODE.get().into());
    // Text of 43 or 50 rows has the same mode number as that of 25.
    if PREVIOUS_LAST_ROW.get() >= 42 {
        call_video_bios(LOAD_8_BY_8_FONT);
    }
    console::flush_deferred_output();
}

/// Waits for the start of the next vertical retrace, even if a retrace is in progress.
#[inline(never)]
pub fn wait_for_retrace(_: &DeviceGuard) {
    IS_AWAITING_RETRACE.set(true);
    for expected in [0, IN_VERTICAL_RETRACE] {
        wait_for_status(IN_VERTICAL_RETRACE, expected);
    }
    LAST_RETRACE.set(timer::read_ticks());
    IS_AWAITING_RETRACE.set(false);
}

/// Waits until the status bits in `mask` equal `expected`.
#[inline]
pub(super) fn wait_for_status(mask: u8, expected: u8) {
    let _ = (0..MAX_POLL_COUNT).any(|_| INPUT_STATUS.read() & mask == expected);
}

/// Waits for the start of the next horizontal blanking interval. In the vertical blanking interval,
/// it may time out instead.
pub(super) fn wait_for_scanline() {
    /// Timeout in status-port reads: over a scanline at 30 ns per read.
    const SCANLINE_POLL_COUNT: u16 = 1200;
    for expected in [0, IN_BLANKING] {
        let _ = (0..SCANLINE_POLL_COUNT).any(|_| INPUT_STATUS.read() & IN_BLANKING == expected);
    }
}

/// Ends the transfer of a frame, during which the sound service may have deferred its work.
#[inline(always)]
pub fn finish_transfer(_: &DeviceGuard) {
    IS_AWAITING_RETRACE.set(false);
}

/// Writes `colours` to the DAC, starting at the palette index `first_index`.
///
/// Each byte has its own `out`, since some cards drop bytes of a `rep outsb`.
pub fn write_colours(_: &DeviceGuard, first_index: u8, colours: &[Rgb]) {
    DAC_WRITE_INDEX.write(first_index);
    for colour in colours {
        let [red, green, blue] = colour.levels();
        DAC_DATA.write(red);
        DAC_DATA.write(green);
        DAC_DATA.write(blue);
    }
}

/// Writes `colours` as [`write_colours`] does, one in each horizontal blanking interval, so that
/// the writes cause no snow while the frame is displayed.
pub fn write_colours_in_blanking(guard: &DeviceGuard, first_index: u8, colours: &[Rgb]) {
    for (index, colour) in (first_index..=u8::MAX).zip(colours) {
        without_interrupts(|| {
            wait_for_scanline();
            write_colours(guard, index, core::slice::from_ref(colour));
        });
    }
}

/// The number of bytes that have been written to video memory since the profiler read it.
#[cfg(feature = "profiler")]
static WRITTEN_BYTE_COUNT: Global<u32> = Global::new(0);

/// Adds `byte_count` to the profiler's count of the bytes written to video memory.
#[inline(always)]
pub fn count_written_bytes(_byte_count: u32) {
    #[cfg(feature = "profiler")]
    WRITTEN_BYTE_COUNT.set(WRITTEN_BYTE_COUNT.get().wrapping_add(_byte_count));
}

/// Returns the number of bytes written to video memory since the previous call.
#[cfg(feature = "profiler")]
pub fn take_written_byte_count() -> u32 {
    WRITTEN_BYTE_COUNT.replace(0)
}

/// Calls `access` with video memory, and returns its result.
#[inline(always)]
pub fn with_memory<R>(_: &mut DeviceGuard, access: impl FnOnce(SegmentMut) -> R) -> R {
    // SAFETY: video memory is reachable only through the screen's guard.
    access(unsafe { SegmentMut::from_raw(VIDEO_MEMORY) })
}

/// Reads all 256 colours from the DAC.
#[cfg(feature = "harness")]
pub fn read_palette(_: &DeviceGuard) -> crate::base::Palette {
    // SAFETY: the VGA has no access to main memory.
    const DAC_READ_INDEX: Port = unsafe { Port::new(0x3C7) };
    DAC_READ_INDEX.write(0);
    let colour = |_| Rgb::new(DAC_DATA.read(), DAC_DATA.read(), DAC_DATA.read());
    crate::base::Palette(core::array::from_fn(colour))
}

/// Asks DOSBox-X's integration device for a screenshot, and waits until it has been taken.
#[cfg(feature = "harness")]
pub fn request_emulator_capture(guard: &DeviceGuard) {
    const CAPTURE_REGISTER: u32 = 0x00C5_4010;
    const SCREENSHOT: u32 = 1;
    // Let the emulator display one complete frame of the new image first.
    wait_for_retrace(guard);
    // SAFETY: only test builds have this, and only DOSBox-X is asked.
    unsafe {
        core::arch::asm!("out 0x28, eax", "mov eax, {}", "out 0x29, eax", const SCREENSHOT,
            inout("eax") CAPTURE_REGISTER => _, options(nostack));
    }
    wait_for_retrace(guard);
    wait_for_retrace(guard);
}
