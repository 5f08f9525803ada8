//! Mode 13h: the back buffer, the palette, and their transfer to the VGA.

use core::ops::Range;

use super::backdrop::Backdrop;
use super::frame_buffer::{FrameBuffer, STRIDE, Window};
use super::kernel::palette_diff;
#[cfg(not(all(target_os = "none", feature = "com")))]
use super::shadow::Shadow;
use super::{Canvas, Palette, Surface};
use crate::Error;
use crate::base::panic_with_values;
use crate::sys::memory::Block;
use crate::sys::{DeviceGuard, video};

/// The maximum number of palette entries that a late frame writes without waiting for the retrace.
/// Each takes a scanline of 32 µs.
const MAX_LATE_ENTRY_COUNT: usize = if cfg!(feature = "com") { 0 } else { 48 };

/// When a frame is transferred to the VGA.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Timing {
    /// At the next vertical retrace.
    Retrace,
    /// Immediately, unless a register must be written in the retrace.
    Late,
    /// Immediately.
    Immediate,
}

/// The position of the frame in video memory, which is 0 without a scrolling backdrop.
pub(super) struct Display {
    /// The offset of the next frame.
    pub origin: u16,
    /// The offset of the displayed frame.
    shown_origin: u16,
    pub is_panning_enabled: bool,
    /// Whether the beam may overtake a whole copy that starts at the retrace.
    pub is_bus_slow: bool,
    /// A function pointer, so that a game with no scrolling backdrop does not link the panning code.
    pub pan: Option<fn(&mut Screen, bool)>,
}

/// The VGA in mode 13h, with a back buffer. Dropping the screen restores text mode.
#[doc(alias = "display")]
pub struct Screen {
    pub(super) guard: DeviceGuard,
    pub(super) back: FrameBuffer,
    pub(super) display: Display,
    /// The current palette. It is in far memory so that this struct is cheap to move.
    palette: Block<Palette>,
    /// The entries of `palette` that have not been written to the DAC yet.
    dirty_entries: Range<u16>,
    pub(super) backdrop: Option<Backdrop>,
    #[cfg(not(all(target_os = "none", feature = "com")))]
    shadow: Shadow,
}

impl Screen {
    /// The screen's width in pixels.
    pub const WIDTH: i32 = crate::base::SCREEN_WIDTH;
    /// The screen's height in pixels.
    pub const HEIGHT: i32 = crate::base::SCREEN_HEIGHT;

    /// Enters mode 13h with `palette`, and allocates the back buffer.
    #[inline]
    pub fn open(palette: &Palette) -> Result<Self, Error> {
        // The back buffer is last, so that a scrolling backdrop can extend it without leaving a gap.
        let palette = Block::filled(1, *palette)?;
        let back = Surface::create_frame(0)?;
        let guard = video::open()?;
        #[cfg(not(all(target_os = "none", feature = "com")))]
        let times = crate::sys::bus::measure(&guard, back.row(0));
        let is_bus_slow: bool = cfg_select! {
            all(target_os = "none", feature = "com") => false,
            _ => times.copy > crate::base::COUNTS_PER_REFRESH * 3 / 4,
        };
        Ok(Self {
            #[cfg(not(all(target_os = "none", feature = "com")))]
            shadow: Shadow::new(times),
            guard,
            back: FrameBuffer::new(back),
            display: Display {
                origin: 0,
                shown_origin: 0,
                is_panning_enabled: true,
                is_bus_slow,
                pan: None,
            },
            palette,
            dirty_entries: 0..256,
            backdrop: None,
        })
    }

    /// Returns a canvas on the back buffer, which holds the previous frame, or the backdrop if [one
    /// is set](Self::set_backdrop).
    #[inline(never)]
    pub fn canvas(&mut self) -> Canvas<'_> {
        let dirty_mask = self.backdrop.as_mut().map(|backdrop| backdrop.drawn.attach(&self.back));
        Canvas { dirty_mask, ..self.back.get_canvas() }
    }

    /// Returns the back buffer, for reading or saving.
    #[doc(alias = "back_buffer")]
    pub fn surface(&self) -> &Surface {
        self.back.get_surface()
    }

    /// Returns the palette that the next frame will be shown with.
    pub fn palette(&self) -> Palette {
        self.palette.get(0)
    }

    /// Replaces the palette. Changed entries are written in the next vertical retrace, which avoids
    /// snow.
    pub fn set_palette(&mut self, palette: &Palette) {
        if let Some(changed) = palette_diff::find_changed_range(&self.palette(), palette) {
            let Range { start, end } = self.dirty_entries;
            self.dirty_entries = start.min(changed.start)..end.max(changed.end);
            self.palette.write(0, core::slice::from_ref(palette));
        }
    }

    /// Calls `edit` on a copy of the palette, and passes the result to
    /// [`set_palette`](Self::set_palette).
    pub fn edit_palette(&mut self, edit: impl FnOnce(&mut Palette)) {
        let mut palette = self.palette();
        edit(&mut palette);
        self.set_palette(&palette);
    }

    /// Waits for the start of the next vertical retrace, then shows the back buffer and the
    /// palette.
    ///
    /// With a slow video card and spare far memory, only the pixels that have changed are written.
    #[doc(alias("flip", "vsync", "swap_buffers"))]
    pub fn present(&mut self) {
        self.present_frame(Timing::Retrace, |_| {});
    }

    /// Shows the back buffer and the palette without waiting for the retrace, which may cause
    /// tearing.
    pub fn present_now(&mut self) {
        self.present_frame(Timing::Immediate, |_| {});
    }

    /// Shows the frame at `timing`. Calls `on_start(is_in_retrace)` after any wait, and before the
    /// transfer.
    #[inline(always)]
    pub(crate) fn present_frame(&mut self, timing: Timing, on_start: impl FnOnce(bool)) {
        let Display { origin, shown_origin, pan, .. } = self.display;
        let pan: Option<fn(&mut Self, bool)> = pan.filter(|_| origin != shown_origin);
        let needs_retrace: bool = pan.is_some() || self.dirty_entries.len() > MAX_LATE_ENTRY_COUNT;
        let is_in_retrace: bool =
            timing == Timing::Retrace || timing == Timing::Late && needs_retrace;
        if let Some(pan) = pan {
            pan(self, is_in_retrace);
            self.display.shown_origin = origin;
        } else if is_in_retrace {
            video::wait_for_retrace(&self.guard);
        }
        on_start(is_in_retrace);
        if !self.dirty_entries.is_empty() {
            self.write_colours(timing == Timing::Late && !is_in_retrace);
        }
        self.write_pixels();
    }

    #[inline(never)]
    fn write_pixels(&mut self) {
        video::with_memory(&mut self.guard, |pixels| {
            let video = Window { pixels, offset: self.display.origin };
            if let Some(backdrop) = &mut self.backdrop {
                #[cfg(not(all(target_os = "none", feature = "com")))]
                self.shadow.invalidate();
                return (backdrop.present)(backdrop, &mut self.back, video);
            }
            let back = self.back.get_window();
            cfg_select! {
                all(target_os = "none", feature = "com") => {
                    use super::frame_buffer::{FRAME_BYTES, copy_bytes};
                    copy_bytes(back, video, FRAME_BYTES)
                }
                _ => self.shadow.present(back.pixels.skip(back.offset / 16), video.pixels),
            }
        });
        video::finish_transfer(&self.guard);
    }

    #[inline(never)]
    fn write_colours(&mut self, is_displaying: bool) {
        let Range { start, end } =
            core::mem::replace(&mut self.dirty_entries, Range { start: 256, end: 0 });
        if let Some(colours) = self.palette().0.get(start.into()..end.into()) {
            if is_displaying && MAX_LATE_ENTRY_COUNT != 0 {
                video::write_colours_in_blanking(&self.guard, start as u8, colours);
            } else {
                video::write_colours(&self.guard, start as u8, colours);
            }
        }
    }

    pub(crate) fn claim(&self) -> &DeviceGuard {
        &self.guard
    }

    /// Writes `pixels` to the start of row `y` of the displayed frame.
    #[cfg(feature = "meter")]
    pub(crate) fn write_shown_row(&mut self, y: usize, pixels: &[u8]) {
        if let (Some(backdrop), width @ 1..) = (&mut self.backdrop, pixels.len() as i32) {
            backdrop.stale.mark_screen_area(crate::math::Rect::new(0, y as i32, width, 1));
        }
        let start: u16 = self.display.shown_origin + y as u16 * STRIDE;
        video::with_memory(&mut self.guard, |mut memory| memory.write_unchecked(start, pixels));
    }

    /// Reads row `y` of the displayed frame into `row`, for tests. Such reads are slow on a real card.
    /// Panics if `y` is outside the screen.
    #[doc(alias = "read_video_memory")]
    pub fn read_shown_row(&mut self, y: i32, row: &mut [u8; Self::WIDTH as usize]) {
        if !(0..Self::HEIGHT).contains(&y) {
            panic_with_values("screen row ? is not from 0 to 199", &[y]);
        }
        let start: u16 = self.display.shown_origin + y as u16 * STRIDE;
        video::with_memory(&mut self.guard, |memory| memory.shared().read_unchecked(start, row));
    }
}
