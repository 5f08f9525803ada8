//! The software mixer: resampling channels, and the conversion of their sum to 8-bit output.

use super::kernel::{
    BuildGainTable, ClearAccumulator, ConvertToBytes, GAIN_TABLE_SIZE, MixSamples,
};
use crate::Error;
use crate::base::{BLOCK_FRAME_COUNT, Format};
use crate::math::kernel::divide;
use crate::sys::memory::Block;
use crate::sys::segment::{Segment, SegmentMut};

/// The gain at which a sample spans the output range. A total gain up to this value cannot clip.
const UNITY_GAIN: u32 = 256;
/// The maximum step in 16.16, which keeps the samples that one block reads well within a segment.
const MAX_STEP: u32 = 64 << 16;
/// The multiplier that copies a word into both halves of a dword.
const BOTH_HALVES: u32 = 0x1_0001;
/// The size in bytes of one block's sums.
const SUMS_SIZE: u16 = BLOCK_FRAME_COUNT * 4;
/// The number of audible channels that have a gain table. Further channels multiply each sample.
const GAIN_TABLE_COUNT: u16 = 4;

impl Format {
    /// Returns the 16.16 step per frame that plays `sample_count` samples in `seconds`.
    pub(super) fn compute_step(self, sample_count: u32, seconds: u16) -> u32 {
        let step = divide(u64::from(sample_count) << 16, u32::from(seconds) * u32::from(self.rate));
        step.unwrap_or(MAX_STEP).clamp(1, MAX_STEP)
    }

    /// Returns the gains `left` and `right` packed for [`Channel::gains`], or their mean for mono.
    pub(super) fn pack_gains(self, left: u16, right: u16) -> u32 {
        let (left, right) = (u32::from(left), u32::from(right));
        if self.is_stereo { left | right << 16 } else { (left + right) / 2 }
    }
}

/// A half-open range of byte offsets in an asset.
#[derive(Clone, Copy, Default)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

/// A mixer channel's playback state. As on the Amiga, it plays one span and then repeats another.
#[derive(Clone, Copy, Default)]
pub struct Channel {
    /// The part of the current span that has not been played.
    pub remaining: Span,
    pub repeat: Span,
    /// The resampling step, in 16.16 samples per frame.
    pub step: u32,
    pub gains: u32,
    fraction: u16,
}

impl Channel {
    pub fn start(&mut self, span: Span) {
        (self.remaining, self.fraction) = (span, 0);
    }

    #[inline(always)]
    pub fn is_playing(&self) -> bool {
        self.remaining.start < self.remaining.end || self.repeat.start < self.repeat.end
    }

    /// Advances by `frames` through the samples in `asset`, and mixes them into `sums` unless that
    /// is `None`.
    #[inline(never)]
    pub fn play(&mut self, asset: Segment, frames: u16, sums: &mut Option<Accumulator>) {
        let mut output: Option<(SegmentMut, u32, u16)> = match sums {
            Some(sums) if self.gains != 0 && self.is_playing() => {
                let gains: u32 = (self.gains >> sums.shift) & (0x1FF * BOTH_HALVES);
                let table: u16 = sums.acquire_gain_table(gains);
                Some((sums.values.skip(0), gains, table))
            }
            _ => None,
        };
        let mut mixed_count = 0;
        while mixed_count < frames {
            if self.remaining.start >= self.remaining.end {
                let Span { start, end } = self.repeat;
                let Some(overshoot) =
                    (self.remaining.start - self.remaining.end).checked_rem(end - start)
                else {
                    return;
                };
                self.remaining = Span { start: start + overshoot, end };
            }
            let (Span { start, end }, fraction) = (self.remaining, u32::from(self.fraction));
            let distance_to_end = ((end - start).min(0x7FFF) << 16) - fraction;
            let mut count = u32::from(frames - mixed_count);
            if self.step * count > distance_to_end {
                count = (distance_to_end - 1).checked_div(self.step).unwrap_or(0) + 1;
            }
            if let Some((values, gains, table)) = &mut output {
                MixSamples {
                    samples: asset.skip((start / 16) as u16),
                    position: (start % 16) << 16 | fraction,
                    step: self.step,
                    gains: *gains,
                    table: *table,
                    sums: values.skip(0),
                    first: mixed_count,
                    frames: count as u16,
                }
                .run();
            }
            let end_position = fraction + self.step * count;
            self.remaining.start += end_position >> 16;
            self.fraction = end_position as u16;
            mixed_count += count as u16;
        }
    }
}

/// The far memory for an [`Accumulator`]: one block's sums, followed by the gain tables.
pub struct MixBuffer {
    memory: Block<u8>,
    /// The gains for which each table was built.
    table_gains: [u32; GAIN_TABLE_COUNT as usize],
}

impl MixBuffer {
    pub fn new() -> Result<Self, Error> {
        let size: u16 = SUMS_SIZE + GAIN_TABLE_COUNT * GAIN_TABLE_SIZE;
        Ok(Self { memory: Block::filled(size.into(), 0)?, table_gains: [0; _] })
    }

    /// Returns an accumulator of `frames` silent frames, with headroom for `total_gains`.
    #[inline(always)]
    pub fn begin(&mut self, frames: u16, total_gains: u32) -> Accumulator<'_> {
        let (max_gain, mut shift) = ((total_gains >> 16).max(total_gains & 0xFFFF), 0);
        while max_gain > UNITY_GAIN << shift {
            shift += 1;
        }
        // The initial value includes half of an output step, for rounding.
        let value = if shift == 0 { 0x8080 } else { 0x80 >> shift } * BOTH_HALVES;
        ClearAccumulator { sums: self.memory.segment_mut(), frames, value }.run();
        let (values, table_gains) = (self.memory.segment_mut(), &mut self.table_gains);
        Accumulator { values, shift, table_gains, used_table_count: 0 }
    }
}

/// The sum of the channels mixed so far, in 16 bits per stereo side.
pub struct Accumulator<'a> {
    values: SegmentMut<'a>,
    /// The right shift applied to every gain so that no sum overflows. The output stage reverses
    /// it.
    shift: u8,
    table_gains: &'a mut [u32; GAIN_TABLE_COUNT as usize],
    used_table_count: u16,
}

impl Accumulator<'_> {
    /// Returns the offset of a gain table for `gains`, or 0 if all are in use. Channels are mixed
    /// in a fixed order, so each usually finds the table that it built for an earlier block.
    #[inline(always)]
    fn acquire_gain_table(&mut self, gains: u32) -> u16 {
        let index: u16 = self.used_table_count;
        let Some(table_gains) = self.table_gains.get_mut(usize::from(index)) else { return 0 };
        let offset: u16 = SUMS_SIZE + index * GAIN_TABLE_SIZE;
        if core::mem::replace(table_gains, gains) != gains {
            BuildGainTable { buffer: self.values.skip(0), offset, gains }.run();
        }
        self.used_table_count += 1;
        offset
    }

    #[inline(always)]
    pub fn finish(self, format: Format, frames: u16, to: SegmentMut, offset: u16) {
        let (bytes, stride) = (format.byte_count(frames), 4 >> u8::from(format.is_stereo));
        ConvertToBytes { sums: self.values.shared(), to, offset, bytes, stride, shift: self.shift }
            .run();
    }
}
