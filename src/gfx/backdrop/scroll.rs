//! Scrolls a backdrop by moving its frame through memory, and redraws only the exposed edges.
//!
//! Rows are contiguous, so a scroll of (x, y) moves the frame by 320y + x bytes. The pixels that
//! leave at one side reappear at the other, a row away, and those are the exposed edge. The image,
//! the back buffer and video memory each have their own spare bytes to move in.

use super::Backdrop;
use crate::Error;
use crate::gfx::frame_buffer::{FRAME_BYTES, FrameBuffer, STRIDE, Window, copy_bytes};
use crate::gfx::kernel::ClippedRegion;
use crate::gfx::kernel::block::{Copy, CopyColumn};
use crate::gfx::{Canvas, Screen, Surface};
use crate::math::{Point, Rect};
use crate::platform::revision::Revision;
use crate::sys::{crtc, video};

const SCREEN_AREA: Rect = Rect::new(0, 0, Screen::WIDTH, Screen::HEIGHT);

/// The maximum offset of a frame in main memory. A frame that would pass either end is copied.
const MAX_OFFSET: u16 = 36 * STRIDE;
/// The bytes after a frame at offset 0, which include its last cell at [`MAX_OFFSET`].
const SPARE_BYTES: u16 = MAX_OFFSET + 4;
/// The distance from the other end to which it is copied, so that a reversal does not copy it back.
const RELOCATION_MARGIN: u16 = 2 * STRIDE;
/// The largest scroll that slides the frames. It moves an edge by less than 32 cells.
const MAX_SLIDE: Point = Point::new(120, 24);
/// The widest area that is copied as columns of dwords.
const MAX_COLUMN_WIDTH: i32 = 8;

/// The maximum offset of a frame in video memory. Cards differ in whether the display wraps at
/// 64 KB, so the frame and its last cell end before that.
const MAX_ORIGIN: u16 = u16::MAX - FRAME_BYTES;
/// The distance by which a frame that would pass either end of video memory is moved back. Whole
/// rows keep the picture's columns in position if the beam overtakes the copy.
const ORIGIN_JUMP: u16 = MAX_ORIGIN / STRIDE * STRIDE;
/// The number of rows of such a frame that a slow card receives before the retrace.
const EARLY_ROW_COUNT: u16 = 60;

impl Backdrop {
    /// Moves the frames of the image and of `back`, which have equal pixels, by `distance` bytes.
    fn slide(&mut self, back: &mut FrameBuffer, distance: i16) {
        let relocate = |buffer: &mut FrameBuffer, source: &mut FrameBuffer| {
            let offset: u16 = buffer.get_offset();
            if offset.wrapping_add_signed(distance) > MAX_OFFSET {
                let start: u16 =
                    if distance > 0 { RELOCATION_MARGIN } else { MAX_OFFSET - RELOCATION_MARGIN };
                buffer.set_offset(start + offset % 4);
                buffer.copy_from(source);
            }
        };
        relocate(&mut self.image, back);
        relocate(back, &mut self.image);
        for buffer in [&mut self.image, back] {
            buffer.set_offset(buffer.get_offset().wrapping_add_signed(distance));
        }
    }

    /// Calls `draw` on `area` of the image, and copies the area to `back`.
    fn redraw(&mut self, back: &mut FrameBuffer, area: Rect, draw: &mut dyn FnMut(&mut Canvas)) {
        let Some(area) = area.intersection(SCREEN_AREA) else { return };
        draw(&mut self.image.get_canvas().clipped(area));
        let Window { pixels: from, offset } = self.image.get_window();
        let offset: u16 = offset + area.top as u16 * STRIDE + area.left as u16;
        let mut canvas: Canvas = back.get_canvas();
        if area.width() > MAX_COLUMN_WIDTH || !self.can_slide {
            Copy { to: canvas.region(area), from, offset, stride: STRIDE }.run();
        } else {
            // The last column may pass the area, where the two buffers are equal or spare.
            for x in (0..area.width() as u16).step_by(4) {
                let to: ClippedRegion = canvas.region(area);
                let to = ClippedRegion { offset: to.offset + x, width: 4, ..to };
                CopyColumn { copy: Copy { to, from, offset: offset + x, stride: STRIDE } }.run();
            }
        }
        if !self.is_all_stale {
            self.stale.mark_screen_area(area);
        }
    }
}

impl Screen {
    /// Sets a black backdrop that [`scroll_backdrop`](Self::scroll_backdrop) can move without
    /// redrawing it, in place of any other backdrop. It takes 86 KB of far memory, and is best set
    /// before assets are loaded, because it reallocates the back buffer.
    ///
    /// For tile maps and images, [`ScrollingBackdrop`](crate::map::ScrollingBackdrop) makes both
    /// calls, and finds the cells that have changed.
    pub fn set_scrolling_backdrop(&mut self) -> Result<(), Error> {
        drop(self.take_backdrop());
        self.back.extend(SPARE_BYTES)?;
        self.backdrop = Some(Backdrop::new(Surface::create_frame(SPARE_BYTES)?, true)?);
        self.display.pan = Some(Self::pan_display);
        Ok(())
    }

    /// Selects how a scrolling backdrop moves horizontally: by the VGA's start address and pel
    /// panning, which is the default, or by copying the whole frame. The pixels are the same.
    ///
    /// Panning stutters on a few cards, so offer this choice in the game's settings.
    #[doc(alias("pel_panning", "crtc"))]
    pub fn set_hardware_scrolling(&mut self, is_enabled: bool) {
        self.display.is_panning_enabled = is_enabled;
    }

    /// Scrolls the backdrop so that the world's pixel `scroll` is at the screen's top left.
    ///
    /// `draw` is called with a canvas that is clipped to each exposed part of the screen, and must
    /// cover that part with the world as it appears at `scroll`. Without a
    /// [scrolling backdrop](Self::set_scrolling_backdrop), the whole screen is exposed.
    ///
    /// Call this method before drawing the frame, because it may erase pixels of the back buffer.
    ///
    /// ```
    /// use treize::prelude::*;
    ///
    /// let mut screen = Screen::open(&Palette::BLACK)?;
    /// screen.set_scrolling_backdrop()?;
    /// for x in 0..10 {
    ///     screen.scroll_backdrop((x, 0), |canvas| {
    ///         canvas.clear(1);
    ///         canvas.scrolled((x, 0)).fill_rect(Rect::new(300, 0, 25, 200), 2);
    ///     });
    ///     screen.present();
    /// }
    /// assert_eq!(treize::host::shown_pixels()[314..318], [2, 2, 1, 1]);
    /// # Ok::<(), Error>(())
    /// ```
    #[inline]
    pub fn scroll_backdrop(&mut self, scroll: impl Into<Point>, mut draw: impl FnMut(&mut Canvas)) {
        self.move_backdrop(scroll.into(), true, &mut draw);
    }

    /// Scrolls as [`Self::scroll_backdrop`] does, and redraws everything unless `is_image_valid`.
    /// Returns whether any pixels were kept.
    #[inline(never)]
    pub(crate) fn move_backdrop(
        &mut self,
        scroll: Point,
        is_image_valid: bool,
        draw: &mut dyn FnMut(&mut Canvas),
    ) -> bool {
        let Self { backdrop: Some(backdrop), back, display, .. } = self else {
            draw(&mut self.canvas());
            return false;
        };
        let previous_scroll: Option<Point> = backdrop.scroll.replace(scroll);
        let can_slide: bool = backdrop.can_slide && is_image_valid && !backdrop.drawn.is_marked;
        let is_small = |previous: &Point| {
            scroll.x.abs_diff(previous.x) <= MAX_SLIDE.x as u32
                && scroll.y.abs_diff(previous.y) <= MAX_SLIDE.y as u32
        };
        let delta: Option<Point> = previous_scroll
            .filter(|previous| can_slide && is_small(previous))
            .map(|from| scroll - from);

        let previous_origin: u16 = display.origin;
        let (origin, is_panned): (u16, bool) = match delta {
            _ if !display.is_panning_enabled || !backdrop.can_slide => {
                (0, delta == Some(Point::ZERO) && previous_origin == 0)
            }
            None => (MAX_ORIGIN.div_ceil(2), false),
            Some(Point { x, y: 0 }) => match previous_origin.wrapping_add(x as u16) {
                origin @ 0..=MAX_ORIGIN => (origin, true),
                origin if x > 0 => (origin - ORIGIN_JUMP, false),
                origin => (origin.wrapping_add(ORIGIN_JUMP), false),
            },
            // A frame that is copied whole keeps its origin, so it need not wait for a retrace.
            Some(_) => (previous_origin, false),
        };
        display.origin = origin;
        backdrop.drawn.set_origin(origin);
        backdrop.stale.set_origin(origin);
        backdrop.is_all_stale |= !is_panned;
        if !backdrop.is_all_stale && origin / 4 != previous_origin / 4 {
            backdrop.stale.shift((origin / 4) as i16 - (previous_origin / 4) as i16);
        }

        let Some(Point { x, y }) = delta else {
            if backdrop.can_slide {
                // The frames are a quarter of the range apart, so they are not relocated together.
                backdrop.image.set_offset(MAX_OFFSET * 3 / 8);
                back.set_offset(MAX_OFFSET * 5 / 8);
            }
            backdrop.redraw(back, SCREEN_AREA, draw);
            return false;
        };
        if (x, y) != (0, 0) {
            backdrop.slide(back, (y * Screen::WIDTH + x) as i16);
            let (width, height) = (Screen::WIDTH, Screen::HEIGHT);
            let rows = Rect::new(0, if y > 0 { height - y } else { 0 }, width, y.abs());
            let left: i32 = if x > 0 { width - x } else { 0 };
            backdrop.redraw(back, Rect::new(left, (-y).max(0), x.abs(), height - y.abs()), draw);
            backdrop.redraw(back, rows, draw);
        }
        true
    }

    /// Displays the next frame's origin, at the next retrace if `is_in_retrace`.
    fn pan_display(&mut self, is_in_retrace: bool) {
        let origin: u16 = self.display.origin;
        // Where the beam overtakes a whole copy to a new origin, it shows the old frame displaced.
        // The copy therefore starts one refresh early, in rows that the beam has passed.
        if let Some(backdrop) = &mut self.backdrop
            && backdrop.is_all_stale
            && is_in_retrace
            && self.display.is_bus_slow
        {
            backdrop.early_byte_count = EARLY_ROW_COUNT * STRIDE;
            crtc::wait_for_row(&self.guard, EARLY_ROW_COUNT + MAX_ORIGIN.div_ceil(STRIDE));
            video::with_memory(&mut self.guard, |pixels| {
                let to = Window { pixels, offset: origin };
                copy_bytes(self.back.get_window(), to, backdrop.early_byte_count);
            });
        }
        crtc::pan(&self.guard, origin, is_in_retrace);
    }

    /// Calls `draw` with a canvas that is clipped to `area` of the backdrop, if one is set.
    pub(crate) fn redraw_backdrop(&mut self, area: Rect, draw: &mut dyn FnMut(&mut Canvas)) {
        if let Some(backdrop) = &mut self.backdrop {
            backdrop.redraw(&mut self.back, area, draw);
        }
    }

    /// Returns the revision of the backdrop's pixels, if one is set.
    pub(crate) fn get_backdrop_revision(&mut self) -> Option<Revision> {
        self.backdrop.as_mut().map(|backdrop| backdrop.image.get_revision())
    }
}
