//! A screen-sized buffer whose frame can slide through spare bytes, so that scrolling moves no
//! pixels.

use core::cell::{Cell, OnceCell};

use super::kernel::ClippedRegion;
use super::kernel::block::Copy;
use super::{Canvas, Screen, Surface};
use crate::Error;
use crate::platform::revision::Revision;
use crate::sys::segment::{Segment, SegmentMut};

pub const STRIDE: u16 = Screen::WIDTH as u16;
pub const FRAME_BYTES: u16 = STRIDE * Screen::HEIGHT as u16;

/// The 64,000 pixels at `offset` in the segment `pixels`.
#[derive(Clone, Copy)]
pub struct Window<S> {
    pub pixels: S,
    pub offset: u16,
}

impl<S> Window<S> {
    /// Returns the window that starts `byte_count` bytes later.
    pub fn skip(self, byte_count: u16) -> Self {
        Self { offset: self.offset + byte_count, ..self }
    }
}

/// Copies `byte_count` bytes from the start of `from` to the start of `to`, in aligned writes.
pub fn copy_bytes(from: Window<Segment>, to: Window<SegmentMut>, byte_count: u16) {
    let Window { pixels, offset } = to;
    let to = ClippedRegion { pixels, offset, stride: 0, width: byte_count, height: 1 };
    Copy { to, from: from.pixels, offset: from.offset, stride: 0 }.run();
}

/// A 320x200 surface, whose frame starts `offset` bytes after the surface's first row.
///
/// Exactly one cell holds the surface. [`get_surface`](Self::get_surface) has only a shared
/// reference, so it needs the cells to move a displaced frame back.
pub struct FrameBuffer {
    aligned: OnceCell<Surface>,
    displaced: Cell<Option<Surface>>,
    offset: Cell<u16>,
}

impl FrameBuffer {
    pub fn new(surface: Surface) -> Self {
        Self { aligned: OnceCell::from(surface), displaced: Cell::new(None), offset: Cell::new(0) }
    }

    /// Returns the frame as a surface, after moving its pixels to offset 0.
    pub fn get_surface(&self) -> &Surface {
        self.aligned.get_or_init(|| {
            let Some(mut surface) = self.displaced.take() else { unreachable!() };
            surface.move_rows_back(self.offset.take());
            surface
        })
    }

    /// Converts the frame to a surface.
    pub fn into_surface(self) -> Option<Surface> {
        self.get_surface();
        self.aligned.into_inner()
    }

    /// Reallocates the buffer as a black frame with `spare_byte_count` spare bytes, or on failure
    /// with none.
    pub fn extend(&mut self, spare_byte_count: u16) -> Result<(), Error> {
        drop((self.aligned.take(), self.displaced.take()));
        let mut result: Result<(), Error> = Ok(());
        let surface: Result<Surface, Error> =
            Surface::create_frame(spare_byte_count).or_else(|error| {
                result = Err(error);
                Surface::create_frame(0)
            });
        // The smaller block fits where the old one was.
        *self = Self::new(surface?);
        result
    }

    /// Returns the distance in bytes from the surface's first row to the frame.
    pub fn get_offset(&self) -> u16 {
        self.offset.get()
    }

    /// Moves the frame to `offset` without moving any pixel. The surface must have `offset + 4`
    /// spare bytes.
    pub fn set_offset(&mut self, offset: u16) {
        if let Some(surface) = self.aligned.take() {
            self.displaced.set(Some(surface));
        }
        self.offset.set(offset);
    }

    fn get_storage(&mut self) -> &mut Surface {
        self.aligned.get_mut().or(self.displaced.get_mut().as_mut()).unwrap()
    }

    /// Returns the revision of the pixels.
    pub fn get_revision(&mut self) -> Revision {
        self.get_storage().revision
    }

    /// Borrows the frame for reading. Its offset is from 16 to 31, so a cell may start before it.
    pub fn get_window(&mut self) -> Window<Segment<'_>> {
        let offset: u16 = self.offset.get();
        let pixels: Segment = self.get_storage().get_segment().skip(offset / 16);
        Window { pixels, offset: 16 + offset % 16 }
    }

    /// Borrows the frame for writing, as [`get_window`](Self::get_window) does for reading.
    pub fn get_window_mut(&mut self) -> Window<SegmentMut<'_>> {
        let offset: u16 = self.offset.get();
        let pixels: SegmentMut = self.get_storage().get_segment_mut().into_skipped(offset / 16);
        Window { pixels, offset: 16 + offset % 16 }
    }

    /// Returns a canvas on the frame.
    pub fn get_canvas(&mut self) -> Canvas<'_> {
        let Window { pixels, offset } = self.get_window_mut();
        let mut canvas = Canvas::new(pixels.into_skipped(1), STRIDE, STRIDE, Screen::HEIGHT as u16);
        (canvas.corner.x, canvas.direct_offset) = ((offset % 16).into(), offset % 16);
        canvas
    }

    /// Replaces the frame's pixels with those of `source`.
    pub fn copy_from(&mut self, source: &mut Self) {
        copy_bytes(source.get_window(), self.get_window_mut(), FRAME_BYTES);
    }
}
