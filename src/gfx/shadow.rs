//! Presents only the changed dwords of a frame, by comparing it with a shadow of video memory.
//!
//! The shadow is in spare memory. Each band of rows is sampled first, and is copied whole if too
//! many samples have changed, or if no memory is spare for it.

use super::frame_buffer::FRAME_BYTES;
use super::kernel::ClippedRegion;
use super::kernel::block::Copy;
use super::kernel::changes::{BAND_BYTES, CopyChanges, SAMPLE_COUNT, SampleChanges};
use crate::base::{BusTimes, COUNTS_PER_REFRESH};
use crate::sys::segment::{Segment, SegmentMut};
use crate::sys::{spare, video};

const BAND_COUNT: u16 = FRAME_BYTES / BAND_BYTES;
const BAND_PARAGRAPHS: u16 = BAND_BYTES / 16;
/// The size of a band's shadow and samples.
const RECORD_PARAGRAPHS: u16 = BAND_PARAGRAPHS + SAMPLE_COUNT / 4;

/// The number of consecutive whole copies from which a band's shadow is not kept up to date. A game
/// that changes the band in every second or third frame therefore keeps its shadow.
const STALE_COPY_COUNT: u8 = 3;
/// The number of consecutive whole copies of every band from which sampling is intermittent.
const BACKOFF_COPY_COUNT: u8 = 16;
/// The number of frames that are then copied between samplings.
const BACKOFF_FRAME_COUNT: u8 = 5;

/// The state of the comparison with the previous frame.
pub struct Shadow {
    /// The number of changed samples from which a band is copied whole. It is 0 on a fast bus.
    sample_limit: u16,
    /// The number of consecutive frames in which each band was copied whole.
    copy_counts: [u8; BAND_COUNT as usize],
    /// The number of frames to copy before the next sampling.
    backoff_count: u8,
}

impl Shadow {
    /// Creates the state for a PC with the bus `times`.
    pub fn new(times: BusTimes) -> Self {
        // An equal dword costs a comparison, and a changed dword a copy and three comparisons.
        let BusTimes { copy, compare } = times;
        let break_even_count: u32 =
            u32::from(SAMPLE_COUNT) * copy.saturating_sub(compare) / (copy + 2 * compare).max(1);
        let is_worthwhile: bool =
            copy > COUNTS_PER_REFRESH / 3 && break_even_count >= u32::from(SAMPLE_COUNT) / 4;
        let sample_limit: u16 = if is_worthwhile {
            break_even_count as u16 + 1
        } else if cfg!(all(feature = "harness", not(feature = "profiler"))) {
            // A test build runs the code of a slow PC in every emulator.
            SAMPLE_COUNT / 2
        } else {
            0
        };
        Self { sample_limit, copy_counts: [STALE_COPY_COUNT; _], backoff_count: 0 }
    }

    /// Marks the shadow as different from video memory.
    pub fn invalidate(&mut self) {
        self.copy_counts = [STALE_COPY_COUNT; _];
    }

    /// Makes `video` equal to the frame `from`.
    #[inline(always)]
    pub fn present(&mut self, from: Segment, video: SegmentMut) {
        if self.sample_limit > 0 {
            return self.present_bands(from, video);
        }
        copy_dwords(from, video, FRAME_BYTES);
        video::count_written_bytes(FRAME_BYTES.into());
    }

    #[inline(never)]
    fn present_bands(&mut self, from: Segment, mut video: SegmentMut) {
        let mut band_index: u16 = 0;
        if self.backoff_count > 0 {
            self.backoff_count -= 1;
        } else {
            spare::with_buffer(BAND_COUNT * RECORD_PARAGRAPHS, |mut buffer, size, is_intact| {
                if !is_intact {
                    self.invalidate();
                }
                while band_index < size / RECORD_PARAGRAPHS {
                    let (start, shadow) =
                        (band_index * BAND_PARAGRAPHS, buffer.skip(band_index * RECORD_PARAGRAPHS));
                    self.present_band(band_index, from.skip(start), shadow, video.skip(start));
                    band_index += 1;
                }
            });
            if self.copy_counts.iter().all(|&count| count >= BACKOFF_COPY_COUNT) {
                self.backoff_count = BACKOFF_FRAME_COUNT;
            }
        }
        let (start, byte_count) =
            (band_index * BAND_PARAGRAPHS, FRAME_BYTES - band_index * BAND_BYTES);
        if byte_count > 0 {
            copy_dwords(from.skip(start), video.skip(start), byte_count);
            video::count_written_bytes(byte_count.into());
        }
    }

    #[inline(always)]
    fn present_band(&mut self, index: u16, from: Segment, mut shadow: SegmentMut, to: SegmentMut) {
        let Some(copy_count) = self.copy_counts.get_mut(usize::from(index)) else { return };
        let mut count: u16 = 0;
        SampleChanges { from, shadow: shadow.skip(0), changed_count: &mut count }.run();
        let was_valid: bool = *copy_count < STALE_COPY_COUNT;
        *copy_count = if count < self.sample_limit { 0 } else { copy_count.saturating_add(1) };
        if was_valid && *copy_count == 0 {
            CopyChanges { to, from, shadow, copied_count: &mut count }.run();
            return video::count_written_bytes(4 * u32::from(count));
        }
        copy_dwords(from, to, BAND_BYTES);
        video::count_written_bytes(BAND_BYTES.into());
        if *copy_count < STALE_COPY_COUNT {
            copy_dwords(from, shadow, BAND_BYTES);
        }
    }
}

/// Copies `byte_count` bytes, a multiple of 4, as one run of dwords.
fn copy_dwords(from: Segment, pixels: SegmentMut, byte_count: u16) {
    let to = ClippedRegion { pixels, offset: 0, stride: byte_count, width: byte_count, height: 1 };
    Copy { to, from, offset: 0, stride: byte_count }.run();
}
