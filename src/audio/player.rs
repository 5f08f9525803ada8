//! The playback state, which the game and the interrupt handlers access in turn.

use super::effects::Effects;
use super::mixer::MixBuffer;
use super::song::Song;
use super::{FULL_LEVEL, Music};
use crate::Error;
use crate::base::{Format, Hardware, Output};
use crate::sys::segment::SegmentMut;
use crate::sys::sound::set_tone;

/// Without a DAC, the channels still advance by this many frames every [`NO_DAC_TICK_COUNT`] timer
/// ticks, which is also the interval between updates of the speaker's tone.
const NO_DAC_FRAME_COUNT: u16 = 160;
const NO_DAC_TICK_COUNT: u32 = 4;
const NO_DAC_FORMAT: Format = Format { rate: 22_428, is_stereo: false };

pub struct Player {
    hardware: Hardware,
    mix_buffer: Option<MixBuffer>,
    pub(super) effects: Effects,
    pub(super) song: Option<Song>,
    pub(super) music_volume: u16,
    pending_tick_count: u32,
    speaker_period: u16,
}

impl Player {
    /// Creates a player for `hardware`. Only [`set_dac`](Self::set_dac) allocates far memory.
    pub fn new(hardware: Hardware) -> Self {
        Self {
            hardware,
            mix_buffer: None,
            effects: Effects::new(NO_DAC_FORMAT),
            song: None,
            music_volume: FULL_LEVEL,
            pending_tick_count: 0,
            speaker_period: 0,
        }
    }

    /// Sets the output format of [`render`](Self::render), or disables mixing if `dac` is `None`.
    /// Must be called before anything plays.
    pub fn set_dac(&mut self, dac: Option<Format>) -> Result<(), Error> {
        self.mix_buffer = dac.map(|_| MixBuffer::new()).transpose()?;
        self.hardware.dac = dac;
        self.effects.format = self.format();
        Ok(())
    }

    pub fn format(&self) -> Format {
        self.hardware.dac.unwrap_or(NO_DAC_FORMAT)
    }

    pub(super) fn output(&self) -> Output {
        match self.hardware {
            Hardware { dac: Some(Format { is_stereo: true, .. }), .. } => Output::Stereo,
            Hardware { dac: Some(_), .. } => Output::Mono,
            Hardware { has_adlib: true, .. } => Output::AdLib,
            Hardware { has_speaker: true, .. } => Output::Speaker,
            _ => Output::Silent,
        }
    }

    #[inline(never)]
    pub(super) fn play_music(&mut self, music: &Music, is_looped: bool) {
        let song =
            Song::new(music.0.clone(), is_looped, self.music_volume, self.format(), self.hardware);
        self.song.insert(song).seek_to_order(0);
    }

    /// Releases finished sounds and songs. An interrupt handler cannot, since releasing the last
    /// reference frees memory.
    #[inline(never)]
    pub(super) fn free_finished(&mut self) {
        self.effects.stop(|_| false);
        if self.song.as_ref().is_some_and(|song| song.has_ended) {
            self.song = None;
        }
    }

    /// Advances by `frames`, at most [`BLOCK_FRAME_COUNT`](crate::base::BLOCK_FRAME_COUNT), and mixes them into `output`
    /// unless that is `None`.
    #[inline(never)]
    pub fn render(&mut self, mut output: Option<SegmentMut>, mut frames: u16) {
        let (format, mut offset) = (self.format(), 0);
        while frames > 0 {
            let (count, gains) =
                self.song.as_mut().map_or((frames, 0), |song| song.begin_chunk(frames));
            let gains = gains + self.effects.total_gains();
            let mut sums =
                self.mix_buffer.as_mut().map(|mix_buffer| mix_buffer.begin(count, gains));
            if let Some(song) = &mut self.song {
                song.mix(count, &mut sums);
            }
            self.effects.mix(count, &mut sums);
            if let (Some(sums), Some(output)) = (sums, &mut output) {
                sums.finish(format, count, output.skip(0), offset);
            }
            offset += format.byte_count(count);
            frames -= count;
        }
    }

    /// Returns whether playback currently depends on timer ticks.
    pub fn needs_ticks(&self) -> bool {
        self.hardware.dac.is_none() || self.song.as_ref().is_some_and(Song::needs_ticks)
    }

    /// Advances timer-driven playback by `ticks`: the AdLib, and every channel if there is no DAC.
    pub fn advance_ticks(&mut self, ticks: u32) {
        if let Some(song) = &mut self.song {
            song.advance_ticks(ticks);
        }
        if self.hardware.dac.is_none() {
            self.pending_tick_count += ticks;
            while self.pending_tick_count >= NO_DAC_TICK_COUNT {
                self.pending_tick_count -= NO_DAC_TICK_COUNT;
                let speaker_period =
                    if self.hardware.has_speaker { self.effects.get_speaker_period() } else { 0 };
                if core::mem::replace(&mut self.speaker_period, speaker_period) != speaker_period {
                    set_tone(speaker_period);
                }
                self.render(None, NO_DAC_FRAME_COUNT);
            }
        }
    }
}
