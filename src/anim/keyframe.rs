//! Samples a keyframe track at a given time.

#[cfg(not(target_os = "none"))]
use super::tables::{CUT, Data, Record, Row, Track};
use crate::math::Fixed;

/// Two keyframe indices, and the interpolation weight: 0 selects `from`, and 1 selects `to`.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct KeyframeBlend {
    pub from: u8,
    pub to: u8,
    pub weight: Fixed,
}

impl KeyframeBlend {
    /// Samples the track at `track_offset` at `time`, in frames.
    #[cfg(not(target_os = "none"))]
    pub fn sample_track(data: Data, track_offset: u16, time: Fixed) -> Self {
        let Track { row_count, period } = data.get(track_offset, 0);
        let rows = track_offset + Track::LEN;
        let mut frame = time.floor() as u16;
        if period != 0
            && let Some(excess) = frame.checked_sub(data.get::<Row>(rows, row_count - 1).frame)
        {
            frame = frame - excess - period + excess % period;
        }
        let index = data.find_record_by_frame(rows, Row::LEN, row_count, frame);
        let row: Row = data.get(rows, index);
        let [from, easing] = row.key_and_easing.to_le_bytes();
        let constant_blend = Self { from, to: from, weight: Fixed::ZERO };
        if easing == CUT || frame < row.frame || index + 1 == row_count {
            return constant_blend;
        }
        let next: Row = data.get(rows, index + 1);
        if next.key_and_easing as u8 == from {
            return constant_blend;
        }
        let elapsed = time.fract() + i32::from(frame - row.frame);
        let weight = ease(elapsed / i32::from(next.frame - row.frame), easing);
        Self { from, to: next.key_and_easing as u8, weight }
    }

    /// Returns the nearer keyframe, which supplies values that are not interpolated, such as
    /// colour.
    #[inline(always)]
    pub fn nearest_key(self) -> u8 {
        if self.weight < Fixed::HALF { self.from } else { self.to }
    }
}

/// Evaluates at `progress` the cubic Hermite curve from 0 to 1 whose end slopes `easing` encodes.
pub fn ease(progress: Fixed, easing: u8) -> Fixed {
    let (start, end) = (i32::from(easing >> 4) - 4, i32::from(easing & 15) - 4);
    let remaining = Fixed::ONE - progress;
    progress + progress * remaining * (remaining * start - progress * end) / 4
}
