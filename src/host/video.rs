//! A simulated VGA: video memory, the DAC and the vertical retrace.

use core::cell::{Cell, RefCell};
use std::vec::Vec;

use super::DeviceGuard;
use super::segment::SegmentMut;
use super::timer::NOW;
use crate::base::{
    COUNTS_PER_REFRESH, COUNTS_PER_SECOND, Palette, Rgb, SCREEN_HEIGHT, SCREEN_WIDTH,
};
use crate::{Device, Error};

std::thread_local! {
    static VIDEO_MEMORY: RefCell<Vec<u8>> = RefCell::default();
    /// The offset in video memory of the displayed frame.
    pub(super) static ORIGIN: Cell<u16> = const { Cell::new(0) };
    static DAC: RefCell<Palette> = const { RefCell::new(Palette::BLACK) };
    /// The refresh period in timer counts.
    static REFRESH_PERIOD: Cell<u64> = const { Cell::new(COUNTS_PER_REFRESH as u64) };
    static WRITTEN_BYTE_COUNT: Cell<u32> = const { Cell::new(0) };
}

/// Returns a copy of the displayed frame: 64,000 palette indices, top row first.
#[doc(alias("read_video_memory", "framebuffer"))]
pub fn shown_pixels() -> Vec<u8> {
    let (start, len) = (usize::from(ORIGIN.get()), (SCREEN_WIDTH * SCREEN_HEIGHT) as usize);
    VIDEO_MEMORY.with_borrow(|memory| memory.get(start..start + len).unwrap_or_default().to_vec())
}

/// Returns the palette that the simulated VGA is displaying.
#[doc(alias("read_palette", "colors"))]
pub fn shown_palette() -> Palette {
    DAC.with_borrow(|dac| *dac)
}

/// Sets the simulated monitor's refresh rate to `hertz`. The default is 70; some laptops use 60.
pub fn set_refresh_rate(hertz: u32) {
    REFRESH_PERIOD.set((COUNTS_PER_SECOND / hertz).into());
}

/// Claims the screen and sets mode 13h.
pub fn open() -> Result<DeviceGuard, Error> {
    let guard = DeviceGuard::new(Device::Screen)?;
    VIDEO_MEMORY.set(std::vec![0; 1 << 16]);
    ORIGIN.set(0);
    Ok(guard)
}

/// Waits for the start of the next vertical retrace, even if a retrace is in progress.
pub fn wait_for_retrace(_: &DeviceGuard) {
    NOW.set((NOW.get() + 1).next_multiple_of(REFRESH_PERIOD.get()));
}

/// Ends the transfer of a frame.
pub fn finish_transfer(_: &DeviceGuard) {}

/// Writes `colours` to the DAC, starting at the palette index `first_index`.
pub fn write_colours(_: &DeviceGuard, first_index: u8, colours: &[Rgb]) {
    DAC.with_borrow_mut(|dac| {
        dac.0[usize::from(first_index)..][..colours.len()].copy_from_slice(colours)
    });
}

pub use write_colours as write_colours_in_blanking;

/// Adds `byte_count` to the count of the bytes written to video memory.
pub fn count_written_bytes(byte_count: u32) {
    WRITTEN_BYTE_COUNT.set(WRITTEN_BYTE_COUNT.get().wrapping_add(byte_count));
}

/// Returns the number of bytes that presented frames have written to video memory since the
/// previous call.
pub fn take_written_byte_count() -> u32 {
    WRITTEN_BYTE_COUNT.replace(0)
}

/// Calls `access` with video memory, and returns its result.
pub fn with_memory<R>(_: &mut DeviceGuard, access: impl FnOnce(SegmentMut) -> R) -> R {
    VIDEO_MEMORY.with_borrow_mut(|memory| access(SegmentMut::from_slice(memory)))
}

/// Reads all 256 colours from the DAC.
#[cfg(feature = "harness")]
pub fn read_palette(_: &DeviceGuard) -> Palette {
    shown_palette()
}

/// Panics, because only DOSBox-X can take this kind of screenshot.
#[cfg(feature = "harness")]
pub fn request_emulator_capture(_: &DeviceGuard) {
    panic!("a screen capture needs DOSBox-X; on the host, dump the frame instead");
}
