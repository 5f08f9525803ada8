//! Dirty rectangles: a background of which only the overdrawn cells are restored and copied.

mod dirty_mask;
mod scroll;

pub use dirty_mask::DirtyMask;

use super::frame_buffer::{FRAME_BYTES, FrameBuffer, Window, copy_bytes};
use super::{Canvas, Screen, Surface};
use crate::Error;
use crate::math::Point;
use crate::storage::create_limit_error;
use crate::sys::segment::SegmentMut;
use crate::sys::video;

/// A background, with the dirty masks of the current and the previous frame.
pub struct Backdrop {
    image: FrameBuffer,
    /// The cells that the current frame has drawn on.
    pub drawn: DirtyMask,
    /// The other cells that are out of date in video memory.
    pub stale: DirtyMask,
    /// Whether all of video memory is out of date.
    is_all_stale: bool,
    /// The number of bytes of that whole copy that were written before the retrace.
    early_byte_count: u16,
    /// Whether the image and the back buffer have the spare bytes to slide in.
    can_slide: bool,
    /// The scroll position that the image shows, if it has been scrolled.
    scroll: Option<Point>,
    /// A function pointer, so that a game with no backdrop does not link the copying code.
    pub present: fn(&mut Self, &mut FrameBuffer, Window<SegmentMut>),
}

impl Backdrop {
    fn new(image: Surface, can_slide: bool) -> Result<Self, Error> {
        Ok(Self {
            image: FrameBuffer::new(image),
            drawn: DirtyMask::new()?,
            stale: DirtyMask::new()?,
            is_all_stale: true,
            early_byte_count: 0,
            can_slide,
            scroll: None,
            present: Self::copy_and_restore,
        })
    }

    /// Copies the dirty cells of `back` to `video`, then restores them in `back` from the image.
    fn copy_and_restore(&mut self, back: &mut FrameBuffer, video: Window<SegmentMut>) {
        video::count_written_bytes(if core::mem::take(&mut self.is_all_stale) {
            let start: u16 = core::mem::take(&mut self.early_byte_count);
            copy_bytes(back.get_window().skip(start), video.skip(start), FRAME_BYTES - start);
            FRAME_BYTES.into()
        } else {
            self.drawn.copy_cells(&self.stale, back.get_window(), video)
        });
        self.drawn.copy_cells(&self.drawn, self.image.get_window(), back.get_window_mut());
        core::mem::swap(&mut self.drawn, &mut self.stale);
        self.drawn.clear();
    }
}

impl Screen {
    /// Makes every frame start as a copy of `image`, which must be 320 by 200 pixels.
    ///
    /// The game then draws only what moves. Only the dirty rectangles are copied to video memory
    /// and restored afterwards, so a mostly static screen costs a fraction of a full redraw.
    #[doc(alias("dirty rectangles", "set_background"))]
    pub fn set_backdrop(&mut self, image: Surface) -> Result<(), Error> {
        if (image.width(), image.height()) != (Self::WIDTH, Self::HEIGHT) {
            return Err(create_limit_error(
                "backdrop size ?x? is not 320x200",
                &[image.width(), image.height()],
            ));
        }
        let backdrop: &mut Backdrop = self.backdrop.insert(Backdrop::new(image, false)?);
        self.back.set_offset(0);
        self.back.copy_from(&mut backdrop.image);
        self.display.origin = 0;
        Ok(())
    }

    /// Removes and returns the backdrop, static or scrolling. Each frame then starts with the
    /// previous frame's pixels.
    pub fn take_backdrop(&mut self) -> Option<Surface> {
        self.back.get_surface();
        self.display.origin = 0;
        self.backdrop.take()?.image.into_surface()
    }

    /// Calls `draw` to change the backdrop permanently, or the back buffer if no backdrop is set.
    ///
    /// Call this method before drawing the frame, because it may erase pixels of the back buffer.
    pub fn edit_backdrop(&mut self, draw: impl FnOnce(&mut Canvas)) {
        let Some(Backdrop { image, stale, .. }) = &mut self.backdrop else {
            return draw(&mut self.back.get_canvas());
        };
        let dirty_mask: &mut DirtyMask = stale.attach(image);
        draw(&mut Canvas { dirty_mask: Some(dirty_mask), ..image.get_canvas() });
        stale.copy_cells(stale, image.get_window(), self.back.get_window_mut());
    }
}
