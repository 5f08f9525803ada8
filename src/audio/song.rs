//! The state of the playing song: pause, fade, and the choice between its module and AdLib
//! versions.

use super::fm::FmPlayer;
use super::mixer::Accumulator;
use super::music::{Field, Order, Position, ROWS_PER_PATTERN};
use super::sequencer::Sequencer;
use super::track::Track;
use super::{FULL_LEVEL, scale_by_level};
use crate::base::{Format, Hardware};
use crate::sys::shared::Shared;
use crate::time::Timer;

/// The sample rate in hertz of a PAL Amiga at a period of 1.
const AMIGA_CLOCK: u32 = 3_546_895;
/// The row duration of a song without a module: an eighth of a second.
pub const TICKS_PER_ROW: u32 = Timer::TICKS_PER_SECOND / 8;
/// The extra fractional bits of a fade's level, so that a slow fade changes in every frame.
const FADE_BITS: u32 = 22;

pub struct Song {
    music: Shared,
    format: Format,
    /// The module's sequencer. It also runs under the AdLib version, so that the position is the
    /// same on every PC.
    sequencer: Sequencer,
    fm: Option<FmPlayer>,
    has_adlib: bool,
    /// The time until the module's next tick, in 256ths of a frame.
    time_until_tick: u32,
    volume: u16,
    fade: u32,
    fade_target: u32,
    fade_step: u32,
    is_paused: bool,
    is_looped: bool,
    pub has_ended: bool,
}

impl Song {
    /// Creates a song that is silent until the first [`seek_to_order`](Self::seek_to_order).
    pub fn new(
        music: Shared,
        is_looped: bool,
        volume: u16,
        format: Format,
        hardware: Hardware,
    ) -> Self {
        let prefers_adlib = hardware.has_adlib && (hardware.dac.is_none() || hardware.is_slow);
        let is_fm = Field::Stream.read(&music) != 0
            && (prefers_adlib || Field::TrackCount.read(&music) == 0);
        let fade = u32::from(FULL_LEVEL) << FADE_BITS;
        Self {
            fm: is_fm.then(|| FmPlayer::new(&music, hardware.has_adlib)),
            music,
            format,
            sequencer: Sequencer::default(),
            has_adlib: hardware.has_adlib,
            time_until_tick: 0,
            volume,
            fade,
            fade_target: fade,
            fade_step: 0,
            is_paused: false,
            is_looped,
            has_ended: false,
        }
    }

    fn has_module(&self) -> bool {
        Field::TrackCount.read(&self.music) != 0
    }

    pub fn seek_to_order(&mut self, order: u8) {
        if u32::from(order) >= Field::OrderCount.read(&self.music) {
            return;
        }
        let mut time = u32::from(order) * u32::from(ROWS_PER_PATTERN) * TICKS_PER_ROW;
        if self.has_module() {
            self.sequencer.start(&self.music, order);
            (time, self.time_until_tick) = (Order::read(&self.music, order).time, 0);
        }
        if let Some(fm) = &mut self.fm {
            fm.set_level(0);
            *fm = FmPlayer::new(&self.music, self.has_adlib);
            fm.skip_to(&self.music, time);
        }
        self.apply_level();
    }

    pub fn position(&self) -> Position {
        match &self.fm {
            Some(fm) if !self.has_module() => {
                let (rows, per_order) = (fm.time / TICKS_PER_ROW, u32::from(ROWS_PER_PATTERN));
                Position { order: (rows / per_order) as u8, row: (rows % per_order) as u8 }
            }
            _ => self.sequencer.position,
        }
    }

    pub fn set_paused(&mut self, is_paused: bool) {
        self.is_paused = is_paused;
        self.apply_level();
    }

    pub fn set_volume(&mut self, volume: u16) {
        self.volume = volume;
        self.apply_level();
    }

    pub fn start_fade(&mut self, level: u16, milliseconds: u16) {
        self.fade_target = u32::from(level) << FADE_BITS;
        let frames = u32::from(milliseconds) * u32::from(self.format.rate) / 1000;
        match self.fade.abs_diff(self.fade_target).checked_div(frames) {
            Some(step) => self.fade_step = step + 1,
            None => self.fade = self.fade_target,
        }
        self.apply_level();
    }

    #[inline(always)]
    fn is_running(&self) -> bool {
        !self.is_paused && !self.has_ended
    }

    /// Applies the volume, the fade and the pause state to the AdLib or to the mixer channels.
    #[inline(never)]
    fn apply_level(&mut self) {
        let level = scale_by_level(self.volume, (self.fade >> FADE_BITS) as u16);
        let level = if self.is_running() { level } else { 0 };
        if let Some(fm) = &mut self.fm {
            return fm.set_level(level);
        }
        let tracks = self.sequencer.tracks();
        // Both sides of four channels at full volume add up to the output's range.
        let track_level = u32::from(level) * 4 / tracks.len().max(4) as u32;
        for Track { channel, output_volume, pan, .. } in tracks {
            let total_gain = ((u32::from(*output_volume) * track_level + 64) / 128) as u16;
            let right = scale_by_level(total_gain, (*pan).into());
            channel.gains = self.format.pack_gains(total_gain - right, right);
        }
    }

    pub fn needs_ticks(&self) -> bool {
        self.fm.is_some() && self.is_running()
    }

    /// Advances the AdLib version by `ticks` timer ticks.
    pub fn advance_ticks(&mut self, ticks: u32) {
        if self.is_running()
            && let Some(fm) = &mut self.fm
        {
            fm.advance(&self.music, ticks);
            if fm.has_repeated && !self.is_looped {
                self.has_ended = true;
                fm.set_level(0);
            }
        }
    }

    /// Plays the module's tick if one is due. Returns how many of `frames` precede the next tick,
    /// and the sum of the channels' gains.
    pub fn begin_chunk(&mut self, frames: u16) -> (u16, u32) {
        if !self.is_running() || self.sequencer.tracks().is_empty() {
            return (frames, 0);
        }
        if self.time_until_tick < 256 {
            let tempo = self.sequencer.tick(&self.music);
            self.time_until_tick +=
                u32::from(self.format.rate) * (256 * 5 / 2) / u32::from(tempo.max(1));
            if self.fm.is_none() {
                self.has_ended = self.sequencer.has_repeated && !self.is_looped;
                for track in self.sequencer.tracks() {
                    track.channel.step =
                        self.format.compute_step(AMIGA_CLOCK * 4, track.output_period);
                }
                self.apply_level();
            }
        }
        let frames = u32::from(frames).min(self.time_until_tick / 256);
        self.time_until_tick -= frames * 256;
        (frames as u16, self.sequencer.tracks().iter().map(|track| track.channel.gains).sum())
    }

    pub fn mix(&mut self, frames: u16, sums: &mut Option<Accumulator>) {
        if !self.is_running() {
            return;
        }
        if self.fm.is_none() && sums.is_some() {
            for track in self.sequencer.tracks() {
                track.channel.play(self.music.segment(), frames, sums);
            }
        }
        if self.fade != self.fade_target {
            let max_change = self.fade_step.saturating_mul(frames.into());
            let (lowest, highest) =
                (self.fade.saturating_sub(max_change), self.fade.saturating_add(max_change));
            self.fade = self.fade_target.max(lowest).min(highest);
            self.apply_level();
        }
    }
}

impl Drop for Song {
    fn drop(&mut self) {
        self.set_paused(true);
    }
}
