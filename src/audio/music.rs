//! The layout of a song in far memory.

use super::mixer::Span;
use crate::asset::pack::Kind;
use crate::asset::{Bytes, Stored};
use crate::sys::shared::Shared;
use crate::sys::sound::with_player;

/// The row count of every pattern.
pub(super) const ROWS_PER_PATTERN: u8 = 64;
/// The maximum channel count of a module.
pub(super) const MAX_TRACK_COUNT: usize = 8;

/// A song in far memory: a tracker module for a Sound Blaster, a register log for an AdLib, or
/// both.
///
/// A song that is dropped while playing stays in memory until it is stopped or replaced.
#[doc(alias = "Song")]
pub struct Music(pub(super) Shared);

/// A playback position in a song, as a tracker displays it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    /// The index in the song's order list (its sequence of patterns), from 0.
    pub order: u8,
    /// The row within the pattern, from 0 to 63.
    pub row: u8,
}

/// The header's dwords, which follow the reference count. Offsets are from the asset's start.
#[derive(Clone, Copy)]
pub(super) enum Field {
    /// The module's channel count, or 0 if there is no module.
    TrackCount = 1,
    OrderCount,
    /// The order that follows the last.
    Restart,
    /// The lower limit of pitch slides, in quarters of an Amiga period.
    MinPeriod,
    MaxPeriod,
    /// The offset of the [`Order`]s.
    Orders,
    /// The offset of the song's distinct [`Cell`]s. A pattern stores cell indices, row by row.
    Cells,
    /// The size of a cell index in bytes: 1 or 2.
    CellIndexSize,
    /// The offset of the AdLib's stream, or 0.
    Stream,
    /// The offset and the time, in timer ticks, from which the stream repeats.
    StreamLoop,
    StreamLoopTime,
    /// The end of the header, where the [`Instrument`]s start.
    End,
}

impl Field {
    pub fn offset(self) -> u32 {
        self as u32 * 4
    }

    pub fn read(self, music: &Shared) -> u32 {
        music.dword_unchecked(self.offset())
    }
}

/// An instrument, stored as five dwords: two spans, then `volume`, `finetune` and `cycle_len`.
#[derive(Clone, Copy, Default)]
pub(super) struct Instrument {
    pub first: Span,
    pub repeat: Span,
    pub volume: u8,
    pub finetune: u8,
    /// The length of the sample's loop if `repeat` holds several copies of it, or else 0.
    pub cycle_len: u8,
}

impl Instrument {
    pub const LEN: u32 = 20;

    /// Reads instrument `number`, counted from 1, from `music`.
    pub fn read(music: &Shared, number: u8) -> Self {
        let offset = Field::End.offset() + u32::from(number - 1) * Self::LEN;
        let span = |offset| Span {
            start: music.dword_unchecked(offset),
            end: music.dword_unchecked(offset + 4),
        };
        let [volume, finetune, cycle_len, _] = music.dword_unchecked(offset + 16).to_le_bytes();
        Self { first: span(offset), repeat: span(offset + 8), volume, finetune, cycle_len }
    }
}

/// An entry of the order list, stored as four dwords: the pattern's offset, `time`, `speed` with
/// `tempo`, and `row_count`. The time, speed and tempo are those on first entering the order.
pub(super) struct Order {
    /// The start time in timer ticks.
    pub time: u32,
    pub speed: u8,
    pub tempo: u16,
    /// The number of rows from the start of this order until the song repeats.
    pub row_count: u32,
}

impl Order {
    pub const LEN: u32 = 16;

    fn get_offset(music: &Shared, order: u8) -> u32 {
        Field::Orders.read(music) + u32::from(order) * Self::LEN
    }

    /// Reads only the pattern offset of `order`, which every row needs.
    pub fn read_pattern_offset(music: &Shared, order: u8) -> u32 {
        music.dword_unchecked(Self::get_offset(music, order))
    }

    pub fn read(music: &Shared, order: u8) -> Self {
        let offset = Self::get_offset(music, order);
        let (speed_and_tempo, row_count) =
            (music.dword_unchecked(offset + 8), music.dword_unchecked(offset + 12));
        let (speed, tempo) = (speed_and_tempo as u8, (speed_and_tempo >> 8) as u16);
        Self { time: music.dword_unchecked(offset + 4), speed, tempo, row_count }
    }
}

/// A pattern cell: the note, instrument and effect of one channel in one row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cell {
    /// The note as an Amiga period, below 4096, or 0 for none.
    pub period: u16,
    /// The instrument number from 1 to 31, or 0 for none.
    pub instrument: u8,
    /// ProTracker's command from 0 to Fh, or 10h to 1Fh for its E0 to EF.
    ///
    /// Command Eh sets the ticks per row to any `argument` from 1, whereas Fh treats 20h or more as
    /// a tempo.
    pub effect: u8,
    /// The command's argument: four bits for an E command.
    pub argument: u8,
}

impl Cell {
    pub(super) fn from_bits(bits: u32) -> Self {
        Self {
            period: (bits >> 20) as u16,
            instrument: (bits >> 13) as u8 & 0x1F,
            effect: (bits >> 8) as u8 & 0x1F,
            argument: bits as u8,
        }
    }

    #[cfg(not(target_os = "none"))]
    pub(super) fn to_bits(self) -> u32 {
        let [instrument, effect] =
            [self.instrument, self.effect].map(|field| u32::from(field & 0x1F));
        u32::from(self.period) << 20 | instrument << 13 | effect << 8 | u32::from(self.argument)
    }
}

impl Drop for Music {
    fn drop(&mut self) {
        // The player may still hold a reference to a song that has ended.
        with_player(super::Player::free_finished);
    }
}

impl Stored for Music {
    const KIND: Kind = Kind::Music;

    fn from_bytes(Bytes(block): Bytes) -> Self {
        Self(Shared::new(block))
    }

    #[cfg(not(target_os = "none"))]
    fn to_bytes(&self) -> std::vec::Vec<u8> {
        self.0.bytes().into()
    }
}
