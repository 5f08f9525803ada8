//! Animated tiles. A tile copies the draw descriptors of its current frame, so drawing needs no
//! animation logic.

use super::TileSet;
use super::layout::{ANIMATION_BYTES, FRAME_MASK, Layout, TILE_DESCRIPTOR_BYTES, TileAttribute};
use crate::Error;
use crate::map::Tile;
use crate::platform::revision::Revision;
use crate::storage::create_limit_error;

/// The field offsets of an animation record: the tile, the frame duration, the frame count, the
/// tile's original descriptors, and the frames.
const ID: u16 = 0;
const MILLISECONDS: u16 = 2;
const FRAME_COUNT: u16 = 4;
const BASE_DESCRIPTORS: u16 = 6;
const FRAMES: u16 = BASE_DESCRIPTORS + TILE_DESCRIPTOR_BYTES;

impl TileSet {
    /// Animates tile `id` through the images of `frames`, each for `milliseconds`, from the first.
    /// Replaces the tile's previous animation; an empty `frames` removes the animation.
    ///
    /// A set has 2,048 bytes for animations. Each animation uses 22 bytes, plus 2 per frame.
    ///
    /// ```
    /// use treize::map::TileSize;
    /// use treize::prelude::*;
    ///
    /// let mut tiles = TileSet::from_fn(TileSize::Eight, 3, |tile, _, row| row.fill(tile as u8))?;
    /// tiles.animate(0, &[0, 1, 2, 1], 100)?;
    /// tiles.set_time(650);
    /// assert_eq!(tiles.showing(0), 2);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn animate(&mut self, id: u16, frames: &[u16], milliseconds: u16) -> Result<(), Error> {
        let highest_id: u16 = frames.iter().fold(id, |highest, &frame| highest.max(frame));
        if highest_id >= self.count() {
            return Err(create_limit_error(
                "animate: tile ? is not less than the tile count, ?",
                &[highest_id.into(), self.count().into()],
            ));
        }
        if milliseconds == 0 && !frames.is_empty() {
            return Err(Error::Limit("animate: milliseconds is 0; the minimum is 1"));
        }
        let old = self.find_animation(id);
        let remaining_bytes =
            self.layout.animation_bytes - old.map_or(0, |offset| self.next_record(offset) - offset);
        let len = usize::from(FRAMES) + 2 * frames.len();
        if !frames.is_empty() && usize::from(remaining_bytes) + len > ANIMATION_BYTES.into() {
            return Err(create_limit_error(
                "animate: animations need ? bytes; the limit is 2048",
                &[(usize::from(remaining_bytes) + len) as i32],
            ));
        }
        if let Some(offset) = old {
            self.set_current_frame(id, id);
            self.copy_within(
                self.next_record(offset),
                offset,
                self.animations_end() - self.next_record(offset),
            );
            self.layout.animation_bytes = remaining_bytes;
        }
        let Some(&first) = frames.first() else { return Ok(()) };
        let offset = self.animations_end();
        self.set_word(offset + ID, id);
        self.set_word(offset + MILLISECONDS, milliseconds);
        self.set_word(offset + FRAME_COUNT, frames.len() as u16);
        self.copy_within(
            Layout::descriptor_offset(Tile::new(id)),
            offset + BASE_DESCRIPTORS,
            TILE_DESCRIPTOR_BYTES,
        );
        (0..)
            .zip(frames)
            .for_each(|(index, &frame)| self.set_word(offset + FRAMES + 2 * index, frame));
        self.layout.animation_bytes += len as u16;
        self.set_current_frame(id, first);
        Ok(())
    }

    /// Sets every animation to the time `milliseconds` from its start. Animations loop.
    pub fn set_time(&mut self, milliseconds: u32) {
        let (mut offset, end) = (self.layout.animations(), self.animations_end());
        while offset < end {
            let field = |field| self.segment().word_unchecked(offset + field);
            let index =
                milliseconds / u32::from(field(MILLISECONDS)) % u32::from(field(FRAME_COUNT));
            self.set_current_frame(field(ID), field(FRAMES + 2 * index as u16));
            offset = self.next_record(offset);
        }
    }

    /// Returns the tile whose image tile `id` currently shows, which is `id` unless it is animated.
    #[doc(alias = "current_frame")]
    #[inline]
    #[track_caller]
    pub fn showing(&self, id: u16) -> u16 {
        self.get_attribute(id, TileAttribute::FrameAndOpacity) & FRAME_MASK
    }

    /// Calls `visit(id, frame)` for each frame of each animated tile.
    pub(super) fn for_each_frame(&self, mut visit: impl FnMut(u16, u16)) {
        for offset in self.animations() {
            let field = |field| self.segment().word_unchecked(offset + field);
            (0..field(FRAME_COUNT)).for_each(|index| visit(field(ID), field(FRAMES + 2 * index)));
        }
    }

    /// Copies the animations and current frames of `other`, which has the same tiles. `self` must
    /// have no animations.
    pub(super) fn copy_animations_from(&mut self, other: &Self) {
        for offset in (other.layout.animations()..other.animations_end()).step_by(2) {
            self.set_word(offset, other.segment().word_unchecked(offset));
        }
        self.layout.animation_bytes = other.layout.animation_bytes;
        let id = |offset| other.segment().word_unchecked(offset + ID);
        for offset in other.animations() {
            self.copy_within(
                Layout::descriptor_offset(Tile::new(id(offset))),
                offset + BASE_DESCRIPTORS,
                TILE_DESCRIPTOR_BYTES,
            );
        }
        other
            .animations()
            .for_each(|offset| self.set_current_frame(id(offset), other.showing(id(offset))));
    }

    fn set_current_frame(&mut self, id: u16, frame: u16) {
        if self.showing(id) == frame {
            return;
        }
        self.frame_revision = Revision::new();
        let frame_record =
            if self.showing(frame) == frame { None } else { self.find_animation(frame) };
        let descriptors = frame_record
            .map_or(Layout::descriptor_offset(Tile::new(frame)), |offset| {
                offset + BASE_DESCRIPTORS
            });
        self.copy_within(
            descriptors,
            Layout::descriptor_offset(Tile::new(id)),
            TILE_DESCRIPTOR_BYTES,
        );
        let opacity: u16 = self.get_attribute(id, TileAttribute::FrameAndOpacity) & !FRAME_MASK;
        self.set_attribute(id, TileAttribute::FrameAndOpacity, opacity | frame);
    }

    fn find_animation(&self, id: u16) -> Option<u16> {
        self.animations().find(|&offset| self.segment().word_unchecked(offset + ID) == id)
    }

    /// Returns the offset of each animation record.
    fn animations(&self) -> impl Iterator<Item = u16> {
        let within = |offset: u16| (offset < self.animations_end()).then_some(offset);
        core::iter::successors(within(self.layout.animations()), move |&offset| {
            within(self.next_record(offset))
        })
    }

    #[inline(always)]
    fn next_record(&self, offset: u16) -> u16 {
        offset + FRAMES + 2 * self.segment().word_unchecked(offset + FRAME_COUNT)
    }

    #[inline(always)]
    fn animations_end(&self) -> u16 {
        self.layout.animations() + self.layout.animation_bytes
    }

    /// Copies `len` bytes from offset `from` to offset `to`. The ranges may overlap if `to` is
    /// lower.
    fn copy_within(&mut self, from: u16, to: u16, len: u16) {
        let mut buffer = [0; TILE_DESCRIPTOR_BYTES as usize];
        for copied in (0..len).step_by(buffer.len()) {
            let bytes = &mut buffer[..(len - copied).min(TILE_DESCRIPTOR_BYTES).into()];
            self.segment().read_unchecked(from + copied, bytes);
            self.block.segment_mut().write_unchecked(to + copied, bytes);
        }
    }
}
