//! Steps through a module's orders, rows and ticks.

use super::music::{Cell, Field, MAX_TRACK_COUNT, Order, Position, ROWS_PER_PATTERN};
use super::track::Track;
use crate::sys::shared::Shared;

const POSITION_JUMP: u8 = 0xB;
const PATTERN_BREAK: u8 = 0xD;
/// The engine's command for a speed of any size. A MOD file's E commands are numbered from 10h.
const SET_SPEED: u8 = 0xE;
const SET_SPEED_OR_TEMPO: u8 = 0xF;
const PATTERN_LOOP: u8 = 0x16;
const PATTERN_DELAY: u8 = 0x1E;

/// The state of one channel's pattern loop (E6x).
#[derive(Clone, Copy, Default)]
pub struct PatternLoop {
    pub row: u8,
    pub remaining_count: u8,
}

/// The tracks of a sequencer.
struct Tracks([Track; MAX_TRACK_COUNT]);

impl Default for Tracks {
    /// Copies one track in a loop. The `Default` of an array is unrolled, to 1 KB of code.
    fn default() -> Self {
        Self([Track::default(); _])
    }
}

#[derive(Default)]
pub struct Sequencer {
    tracks: Tracks,
    track_count: usize,
    pub loops: [PatternLoop; MAX_TRACK_COUNT],
    pub position: Position,
    next: Position,
    /// The tick within the current row, which is 0 before the next row is read.
    tick: u8,
    /// The remaining repetitions of the current row under a pattern delay (EEx).
    delay_row_count: u8,
    /// The number of ticks per row.
    pub speed: u8,
    /// The tempo. A tick lasts 2.5 seconds divided by this value.
    pub tempo: u16,
    /// The number of rows before the song repeats.
    remaining_row_count: u32,
    /// Whether the song has returned to a row that it has played.
    pub has_repeated: bool,
}

impl Sequencer {
    /// Silences every track and seeks to `order`, with the speed and tempo that the song has there.
    #[inline(never)]
    pub fn start(&mut self, music: &Shared, order: u8) {
        let (Order { speed, tempo, row_count, .. }, position) =
            (Order::read(music, order), Position { order, row: 0 });
        *self = Self::default();
        (self.speed, self.tempo, self.position, self.next) = (speed, tempo, position, position);
        (self.track_count, self.remaining_row_count) =
            (Field::TrackCount.read(music) as usize, row_count);
        for (index, track) in self.tracks.0.iter_mut().enumerate() {
            // The Amiga pans its channels left, right, right, left.
            track.pan = if (index + 1) & 2 == 0 { 0x40 } else { 0xC0 };
        }
    }

    #[inline(always)]
    pub fn tracks(&mut self) -> &mut [Track] {
        self.tracks.0.get_mut(..self.track_count).unwrap_or_default()
    }

    /// Plays one tick, and returns its tempo. As in ProTracker, a new tempo applies from the next
    /// tick.
    pub fn tick(&mut self, music: &Shared) -> u16 {
        let tempo = self.tempo;
        if self.tick == 0 && self.delay_row_count == 0 {
            self.read_row(music);
        } else if self.tick == 0 {
            self.delay_row_count -= 1;
        }
        let tick = self.tick;
        self.tracks().iter_mut().for_each(|track| track.tick(tick, music));
        self.tick = if tick + 1 < self.speed { tick + 1 } else { 0 };
        tempo
    }

    /// Reads the next row, and returns whether the row exits its pattern, even to restart the
    /// pattern.
    pub fn read_row(&mut self, music: &Shared) -> bool {
        if u32::from(self.next.order) >= Field::OrderCount.read(music) {
            self.next.order = Field::Restart.read(music) as u8;
        }
        self.position = self.next;
        let Position { order, row } = self.position;
        self.has_repeated |= self.remaining_row_count == 0;
        self.remaining_row_count = self.remaining_row_count.wrapping_sub(1);

        let (index_size, cells) = (Field::CellIndexSize.read(music), Field::Cells.read(music));
        let mut offset = Order::read_pattern_offset(music, order)
            + u32::from(row) * self.track_count as u32 * index_size;
        let (mut target_order, mut target_row, mut loop_row) = (None, None, None);
        let tracks = self.tracks.0.iter_mut().zip(&mut self.loops);
        for (track, pattern_loop) in tracks.take(self.track_count) {
            let cell_index =
                music.dword_unchecked(offset) & if index_size == 1 { 0xFF } else { 0xFFFF };
            offset += index_size;
            let cell = Cell::from_bits(music.dword_unchecked(cells + cell_index * 4));
            track.read(cell, music);
            match (cell.effect, cell.argument) {
                (POSITION_JUMP, order) => (target_order, target_row) = (Some(order), None),
                // The row is written in decimal digits.
                (PATTERN_BREAK, digits) => target_row = Some((digits >> 4) * 10 + (digits & 15)),
                (SET_SPEED_OR_TEMPO, 0) => target_order = Some(u8::MAX),
                (SET_SPEED_OR_TEMPO, speed @ ..32) | (SET_SPEED, speed @ 1..) => self.speed = speed,
                (SET_SPEED_OR_TEMPO, tempo) => self.tempo = tempo.into(),
                (PATTERN_LOOP, 0) => pattern_loop.row = row,
                (PATTERN_LOOP, repeat_count) => {
                    pattern_loop.remaining_count =
                        pattern_loop.remaining_count.checked_sub(1).unwrap_or(repeat_count);
                    if pattern_loop.remaining_count != 0 {
                        loop_row = Some(pattern_loop.row);
                    }
                }
                (PATTERN_DELAY, rows) => self.delay_row_count = rows,
                _ => {}
            }
        }

        let has_jump = target_order.is_some() || target_row.is_some();
        let leaves_pattern = has_jump || (loop_row.is_none() && row + 1 == ROWS_PER_PATTERN);
        self.next = if leaves_pattern {
            let row = target_row.filter(|&row| row < ROWS_PER_PATTERN).unwrap_or(0);
            Position { order: target_order.unwrap_or(order + 1), row }
        } else {
            Position { order, row: loop_row.unwrap_or(row + 1) }
        };
        leaves_pattern
    }
}
