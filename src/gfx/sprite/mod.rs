//! Sprites: images with transparency, encoded for fast drawing.

pub(crate) mod blend_compiler;
mod body;
pub(crate) mod builder;
mod collision;
pub(crate) mod compiler;
mod draw;
mod frame;
pub(crate) mod frame_slice;
mod transform;

pub use body::Body;
pub(crate) use compiler::COMPILED_STRIDE;
pub use frame::Frame;
use frame_slice::{FrameSlice, field};

use super::{Surface, writer};
use crate::Error;
use crate::asset::pack::Kind;
use crate::asset::{Bytes, Stored};
use crate::math::{Point, Rect};
use crate::storage::create_limit_error;
use crate::sys::memory::Block;

/// A sprite's encoding, which trades memory for speed. Each form includes the data of the previous
/// form, and draws the same pixels.
///
/// The asset pipeline selects a form within the game's memory budget.
#[doc(alias = "SpriteEncoding")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    /// Pixels and run-length-encoded (RLE) lists of opaque runs: about 1.3 bytes per pixel.
    #[doc(alias = "RLE")]
    Runs,
    /// Runs plus machine code, which draws three times as fast: about 3.5 bytes per pixel.
    #[default]
    Compiled,
    /// Compiled code plus a mirrored copy, so that a flipped frame is as fast: about 7 bytes per
    /// pixel.
    Mirrored,
    /// Mirrored code plus code for frames clipped on the left or right: about 11 bytes per pixel.
    #[doc(alias = "CompiledWithEdgeClipping")]
    Edged,
}

/// The layout of a sprite sheet, whose frames are ordered left to right and then top to bottom.
#[doc(alias("SpriteSheet", "atlas"))]
#[derive(Clone, Copy, Debug, Default)]
pub struct Sheet<'a> {
    /// The width and height of each frame, or `None` if the image is a single frame.
    pub frame: Option<Point>,
    /// The number of frames, or `None` to use every cell of the image.
    pub count: Option<usize>,
    /// The point of a frame that lands at the drawing position, and about which the frame flips,
    /// scales and rotates. With `None`, the top-left corner lands there and the pivot is the
    /// centre.
    pub anchor: Option<Point>,
    /// The duration of each frame in milliseconds. The last value applies to any further frames,
    /// and an empty slice means 100.
    pub durations: &'a [u16],
    /// The encoding of the frames.
    pub form: Form,
}

/// The size of the header, which is three dwords: the frame count, width and height.
const HEADER_BYTES: u16 = 12;
/// The size of each frame's entry after the header: its paragraph, and its end time as a dword.
const FRAME_ENTRY_BYTES: u16 = 6;
/// The error message for a sprite that exceeds the size of a block.
const SIZE_LIMIT_MESSAGE: &str = "sprite size is not under 1 MB";

/// One or more frames in far memory, in which colour 0 is transparent.
///
/// Most sprites come from the `assets` directory. [`Canvas::draw`](super::Canvas::draw) accepts a
/// sprite, whose first frame it draws, or a [`Frame`] with any options.
///
/// ```
/// use treize::prelude::*;
///
/// let arrow = Sprite::new(&Surface::from_fn(3, 1, |x, _| [0, 5, 9][x as usize])?)?;
/// let mut surface = Surface::new(3, 1)?;
/// surface.canvas().draw(&arrow, (0, 0));
/// assert_eq!(surface.pixel((2, 0)), Some(9));
/// # Ok::<(), Error>(())
/// ```
pub struct Sprite {
    block: Block<u8>,
    /// The first frame's paragraph.
    first: u16,
}

impl Sprite {
    /// The maximum number of frames in a sprite.
    #[doc(alias = "MAX_FRAME_COUNT")]
    pub const MOST_FRAMES: usize = 4096;

    /// Creates a sprite whose only frame is `image`.
    pub fn new(image: &Surface) -> Result<Self, Error> {
        Self::from_sheet(image, &Sheet::default())
    }

    /// Creates a sprite from the frames of `image`, as `sheet` describes them.
    pub fn from_sheet(image: &Surface, sheet: &Sheet) -> Result<Self, Error> {
        let size = sheet.frame.unwrap_or(Point::new(image.width(), image.height()));
        if size.x < 1 || size.y < 1 || image.width() % size.x != 0 || image.height() % size.y != 0 {
            return Err(create_limit_error(
                "frame size ?x? does not divide image size ?x?",
                &[size.x, size.y, image.width(), image.height()],
            ));
        }
        let columns = image.width() / size.x;
        let cell_count = (columns * (image.height() / size.y)) as usize;
        let count = sheet.count.unwrap_or(cell_count);
        let max_count = cell_count.min(Self::MOST_FRAMES);
        if !(1..=max_count).contains(&count) {
            return Err(create_limit_error(
                "frame count ? is not from 1 to ?",
                &[count as i32, max_count as i32],
            ));
        }
        let count = count as i32;
        let anchor_range = -Surface::LARGEST..=Surface::LARGEST;
        if let Some(Point { x, y }) = sheet.anchor
            && !(anchor_range.contains(&x) && anchor_range.contains(&y))
        {
            return Err(create_limit_error("anchor (?, ?) is not from -4096 to 4096", &[x, y]));
        }

        let block = writer::build(SIZE_LIMIT_MESSAGE, |out| {
            [count, size.x, size.y].into_iter().for_each(|field| out.bytes(&field.to_le_bytes()));
            out.reserve(count as usize * usize::from(FRAME_ENTRY_BYTES));
            let mut end_time = 0_u32;
            for index in 0..count {
                let cell =
                    Rect::new(index % columns * size.x, index / columns * size.y, size.x, size.y);
                let start = builder::write_frame(image, cell, sheet, out);
                let duration = sheet.durations.get(index as usize).or(sheet.durations.last());
                end_time += duration.map_or(100, |&duration| duration.max(1).into());
                let entry = usize::from(HEADER_BYTES + index as u16 * FRAME_ENTRY_BYTES);
                out.set(entry, &((start / 16) as u16).to_le_bytes());
                out.set(entry + 2, &end_time.to_le_bytes());
            }
            Ok(())
        })?;
        Ok(Self::from_bytes(Bytes(block)))
    }

    /// Adds machine code that makes [`Frame::blended`] about 1.5 times as fast on a 386, for 8
    /// bytes per opaque pixel of each frame and of each mirrored copy. No drawn pixel changes.
    ///
    /// The code draws a frame that is fully visible on the screen, and not recoloured, scaled,
    /// rotated or flipped vertically. A frame with over 64 KB of code is not compiled.
    ///
    /// The sprite moves to a larger block of far memory. If that block cannot be allocated, the
    /// method returns an error and leaves the sprite unchanged.
    ///
    /// ```
    /// use treize::gfx::BlendTable;
    /// use treize::prelude::*;
    ///
    /// let average = BlendTable::from_fn(|over, under| over.midpoint(under))?;
    /// let mut smoke = Sprite::new(&Surface::from_fn(8, 8, |_, _| 30)?)?;
    /// smoke.compile_blending()?;
    /// let mut surface = Surface::from_fn(320, 8, |_, _| 10)?;
    /// surface.canvas().draw(smoke.frame(0).blended(&average), (0, 0));
    /// assert_eq!(surface.pixel((7, 7)), Some(20));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn compile_blending(&mut self) -> Result<(), Error> {
        self.block = writer::build(SIZE_LIMIT_MESSAGE, |out| {
            let mut buffer: [u8; 256] = [0; 256];
            while out.len() < self.block.len() {
                let chunk: &mut [u8] = &mut buffer[..(self.block.len() - out.len()).min(256)];
                self.block.read(out.len(), chunk);
                out.bytes(chunk);
            }
            for index in 0..self.frame_count() {
                // A mirrored copy has no mirror of its own, so this loop runs at most twice.
                let mut paragraph: u16 = self.frame_paragraph(index);
                loop {
                    let slice: FrameSlice = FrameSlice(self.block.segment().skip(paragraph));
                    blend_compiler::compile_blending(slice, usize::from(paragraph) * 16, out);
                    match slice.word::<{ field::MIRROR }>() {
                        0 => break,
                        distance => paragraph += distance,
                    }
                }
            }
            Ok(())
        })?;
        Ok(())
    }

    /// Returns the number of frames in the sprite.
    #[inline]
    pub fn frame_count(&self) -> usize {
        self.block.segment().field_unchecked::<0>() as usize
    }

    /// Returns the width of each frame in pixels.
    pub fn width(&self) -> i32 {
        self.block.segment().field_unchecked::<4>()
    }

    /// Returns the height of each frame in pixels.
    pub fn height(&self) -> i32 {
        self.block.segment().field_unchecked::<8>()
    }

    /// Returns the number of bytes of far memory that the sprite uses.
    #[doc(alias = "size_in_bytes")]
    pub fn memory(&self) -> usize {
        self.block.len()
    }

    /// Returns the frame at `index`, which wraps at the frame count.
    // Every function that returns a frame is inlined, so that `draw` can drop unused options.
    #[inline(always)]
    pub fn frame(&self, index: usize) -> Frame<'_> {
        self.frame_at_paragraph(self.frame_paragraph(index))
    }

    #[inline(never)]
    fn frame_paragraph(&self, index: usize) -> u16 {
        let count = self.frame_count();
        let index = if index < count { index } else { index % count };
        self.block.segment().word_unchecked(HEADER_BYTES + index as u16 * FRAME_ENTRY_BYTES)
    }

    /// Returns the total duration of the sprite's frames, in milliseconds.
    pub fn duration(&self) -> u32 {
        self.end_time(self.frame_count() - 1)
    }

    /// Returns the frame that is shown `milliseconds` into the sprite's looping animation.
    #[inline(always)]
    pub fn frame_at(&self, milliseconds: u32) -> Frame<'_> {
        self.frame(self.index_at(milliseconds))
    }

    /// Returns the index of the frame that is shown `milliseconds` into the sprite's looping
    /// animation.
    #[inline(never)]
    pub fn index_at(&self, milliseconds: u32) -> usize {
        let time = milliseconds % self.duration();
        let (mut first, mut last) = (0, self.frame_count() - 1);
        while first < last {
            let middle = (first + last) / 2;
            if self.end_time(middle) > time { last = middle } else { first = middle + 1 }
        }
        first
    }

    /// Returns the frame that is shown `milliseconds` into a single playback, or `None` after the
    /// end.
    #[inline(always)]
    pub fn frame_once(&self, milliseconds: u32) -> Option<Frame<'_>> {
        (milliseconds < self.duration()).then(|| self.frame_at(milliseconds))
    }

    fn end_time(&self, index: usize) -> u32 {
        self.block.segment().dword_unchecked(HEADER_BYTES + index as u16 * FRAME_ENTRY_BYTES + 2)
    }

    #[inline(always)]
    fn frame_at_paragraph(&self, paragraph: u16) -> Frame<'_> {
        Frame::new(FrameSlice(self.block.segment().skip(paragraph)))
    }
}

impl<'a> From<&'a Sprite> for Frame<'a> {
    #[inline(always)]
    fn from(sprite: &'a Sprite) -> Self {
        sprite.frame_at_paragraph(sprite.first)
    }
}

impl Stored for Sprite {
    const KIND: Kind = Kind::Sprite;

    fn from_bytes(Bytes(block): Bytes) -> Self {
        Self { first: block.segment().word_unchecked(HEADER_BYTES), block }
    }

    #[cfg(not(target_os = "none"))]
    fn to_bytes(&self) -> std::vec::Vec<u8> {
        self.block.bytes().to_vec()
    }
}
