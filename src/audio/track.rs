//! One channel of a module: its notes, and ProTracker's effects on their pitch and volume.

use super::mixer::{Channel, Span};
use super::music::{Cell, Field, Instrument};
use crate::sys::shared::Shared;

const ARPEGGIO: u8 = 0x0;
const SLIDE_UP: u8 = 0x1;
const SLIDE_DOWN: u8 = 0x2;
const TONE_PORTAMENTO: u8 = 0x3;
const VIBRATO: u8 = 0x4;
const PORTAMENTO_AND_VOLUME_SLIDE: u8 = 0x5;
const VIBRATO_AND_VOLUME_SLIDE: u8 = 0x6;
const TREMOLO: u8 = 0x7;
const PAN: u8 = 0x8;
const SAMPLE_OFFSET: u8 = 0x9;
const VOLUME_SLIDE: u8 = 0xA;
const SET_VOLUME: u8 = 0xC;
const FINE_SLIDE_UP: u8 = 0x11;
const FINE_SLIDE_DOWN: u8 = 0x12;
const GLISSANDO: u8 = 0x13;
const VIBRATO_WAVEFORM: u8 = 0x14;
const FINETUNE: u8 = 0x15;
const TREMOLO_WAVEFORM: u8 = 0x17;
const COARSE_PAN: u8 = 0x18;
const RETRIGGER: u8 = 0x19;
const FINE_VOLUME_UP: u8 = 0x1A;
const FINE_VOLUME_DOWN: u8 = 0x1B;
const NOTE_CUT: u8 = 0x1C;
const NOTE_DELAY: u8 = 0x1D;

pub const MAX_VOLUME: u8 = 64;

/// Returns 16 period multipliers in 1.15. Entry n raises the pitch by `lowest + n * step` eighths
/// of a semitone.
const fn create_ratio_table(lowest: i32, step: i32) -> [u16; 16] {
    /// 2 to the power of −1/96.
    const EIGHTH: f64 = 0.992_805_720_491_268_9;
    let (mut table, mut index) = ([0; 16], 0);
    while index < table.len() {
        let (mut ratio, mut eighths) = (32_768.0, lowest + step * index as i32);
        while eighths != 0 {
            ratio = if eighths > 0 { ratio * EIGHTH } else { ratio / EIGHTH };
            eighths -= eighths.signum();
        }
        table[index] = (ratio + 0.5) as u16;
        index += 1;
    }
    table
}

fn scale_period(period: u16, ratios: &[u16; 16], index: u8) -> u16 {
    ((u32::from(period) * u32::from(ratios[usize::from(index % 16)]) + 0x4000) >> 15) as u16
}

fn transpose_period(period: u16, semitones: u8) -> u16 {
    scale_period(period, &const { create_ratio_table(0, 8) }, semitones)
}

/// Returns `period` adjusted by `finetune`, a signed nibble in eighths of a semitone.
fn apply_finetune(period: u16, finetune: u8) -> u16 {
    scale_period(period, &const { create_ratio_table(-8, 1) }, finetune ^ 8)
}

/// The low-frequency oscillator of a vibrato or a tremolo.
#[derive(Clone, Copy, Default)]
struct Lfo {
    /// The phase, in 64ths of a cycle.
    phase: u8,
    speed: u8,
    depth: u8,
    waveform: u8,
}

impl Lfo {
    /// 255 times the sine, over a quarter of a cycle.
    const SINE: [u8; 17] =
        [0, 24, 49, 74, 97, 120, 141, 161, 180, 197, 212, 224, 235, 244, 250, 253, 255];
    const NO_RETRIGGER: u8 = 4;

    fn restart(&mut self) {
        if self.waveform & Self::NO_RETRIGGER == 0 {
            self.phase = 0;
        }
    }

    /// Returns the current value, at most 255 times the depth, and advances the phase. `argument`
    /// holds the speed and the depth, and a nibble of 0 keeps the previous setting.
    fn next_value(&mut self, argument: u8) -> i16 {
        for (setting, nibble) in
            [(&mut self.speed, argument >> 4), (&mut self.depth, argument & 15)]
        {
            if nibble != 0 {
                *setting = nibble;
            }
        }
        let (half_phase, is_negative) = (self.phase % 32, self.phase & 32 != 0);
        let amplitude = match self.waveform % 4 {
            0 => Self::SINE
                .get(usize::from(half_phase.min(32 - half_phase)))
                .map_or(0, |&amplitude| amplitude),
            1 if is_negative => 255 - half_phase * 8,
            1 => half_phase * 8,
            _ => 255,
        };
        self.phase = self.phase.wrapping_add(self.speed);
        let value = i16::from(amplitude) * i16::from(self.depth);
        if is_negative { -value } else { value }
    }
}

/// The state of one module channel. Periods are in quarters of an Amiga period.
#[derive(Clone, Copy, Default)]
pub struct Track {
    pub channel: Channel,
    /// The stereo position, from 0 (left) to 255 (right).
    pub pan: u8,
    /// The period for the current tick, after arpeggio or vibrato.
    pub output_period: u16,
    /// The volume for the current tick, after tremolo.
    pub output_volume: u8,
    cell: Cell,
    instrument: Instrument,
    period: u16,
    /// The period at which a tone portamento ends, or 0.
    target_period: u16,
    portamento_speed: u8,
    has_glissando: bool,
    volume: u8,
    /// The last sample offset (9xx), in units of 256 samples.
    offset: u8,
    vibrato: Lfo,
    tremolo: Lfo,
}

impl Track {
    /// Applies the instrument, the note and the settings in `cell`, before its row's first tick.
    pub fn read(&mut self, cell: Cell, music: &Shared) {
        self.cell = cell;
        if cell.instrument != 0 {
            self.skip_unrolled_cycles();
            self.instrument = Instrument::read(music, cell.instrument);
            self.volume = self.instrument.volume;
            // Without a note, the new sample starts when the current sample or loop ends.
            if self.period != 0 {
                self.channel.repeat = self.instrument.repeat;
            }
        }
        let argument = cell.argument;
        match cell.effect {
            TONE_PORTAMENTO if argument != 0 => self.portamento_speed = argument,
            PAN => self.pan = argument,
            SAMPLE_OFFSET if argument != 0 => self.offset = argument,
            SET_VOLUME => self.volume = argument.min(MAX_VOLUME),
            GLISSANDO => self.has_glissando = argument != 0,
            VIBRATO_WAVEFORM => self.vibrato.waveform = argument,
            FINETUNE => self.instrument.finetune = argument,
            TREMOLO_WAVEFORM => self.tremolo.waveform = argument,
            COARSE_PAN => self.pan = argument.wrapping_mul(17),
            _ => {}
        }
        match cell.effect {
            _ if cell.period == 0 => {}
            TONE_PORTAMENTO | PORTAMENTO_AND_VOLUME_SLIDE => {
                self.target_period = self.get_note_period()
            }
            NOTE_DELAY => {}
            _ => self.trigger_note(),
        }
    }

    /// Applies the current effect for `tick`. A row under a pattern delay restarts at tick 0
    /// without another [`read`](Self::read).
    pub fn tick(&mut self, tick: u8, music: &Shared) {
        let Cell { effect, argument, period: note, .. } = self.cell;
        let amount = i16::from(argument);
        let (mut period_delta, mut volume_delta) = (0, 0);
        match effect {
            FINE_SLIDE_UP if tick == 0 => self.slide_period(-amount, music),
            FINE_SLIDE_DOWN if tick == 0 => self.slide_period(amount, music),
            FINE_VOLUME_UP if tick == 0 => self.volume = add_volume(self.volume, amount),
            FINE_VOLUME_DOWN if tick == 0 => self.volume = add_volume(self.volume, -amount),
            NOTE_CUT if tick == argument => self.volume = 0,
            NOTE_DELAY if tick == argument && note != 0 => self.trigger_note(),
            RETRIGGER if tick.checked_rem(argument) == Some(0) && (tick != 0 || note == 0) => {
                self.restart(0);
            }
            _ if tick == 0 => {}
            SLIDE_UP => self.slide_period(-amount, music),
            SLIDE_DOWN => self.slide_period(amount, music),
            TONE_PORTAMENTO | PORTAMENTO_AND_VOLUME_SLIDE => self.apply_portamento(),
            VIBRATO => period_delta = self.vibrato.next_value(argument) / 32,
            VIBRATO_AND_VOLUME_SLIDE => period_delta = self.vibrato.next_value(0) / 32,
            TREMOLO => volume_delta = self.tremolo.next_value(argument) / 64,
            _ => {}
        }
        if tick != 0
            && matches!(
                effect,
                VOLUME_SLIDE | PORTAMENTO_AND_VOLUME_SLIDE | VIBRATO_AND_VOLUME_SLIDE
            )
        {
            self.volume = add_volume(self.volume, if amount >= 16 { amount >> 4 } else { -amount });
        }
        self.output_volume = add_volume(self.volume, volume_delta);
        self.output_period = match effect {
            ARPEGGIO if tick % 3 == 1 => transpose_period(self.period, argument >> 4),
            ARPEGGIO if tick % 3 == 2 => transpose_period(self.period, argument),
            TONE_PORTAMENTO | PORTAMENTO_AND_VOLUME_SLIDE if self.has_glissando && tick != 0 => {
                self.round_period_to_semitone()
            }
            _ => self.period.saturating_add_signed(period_delta),
        };
    }

    /// Ends the current span with the current cycle of an unrolled loop, where an Amiga would load
    /// the next instrument.
    fn skip_unrolled_cycles(&mut self) {
        let (remaining, cycle_len) =
            (&mut self.channel.remaining, u32::from(self.instrument.cycle_len));
        if cycle_len != 0
            && remaining.end == self.instrument.repeat.end
            && remaining.start < remaining.end
        {
            remaining.end = remaining.start + 1 + (remaining.end - remaining.start - 1) % cycle_len;
        }
    }

    fn get_note_period(&self) -> u16 {
        apply_finetune(self.cell.period * 4, self.instrument.finetune)
    }

    fn trigger_note(&mut self) {
        self.period = self.get_note_period();
        self.vibrato.restart();
        self.tremolo.restart();
        self.restart(if self.cell.effect == SAMPLE_OFFSET { self.offset } else { 0 });
    }

    fn restart(&mut self, offset: u8) {
        if self.period != 0 {
            let Span { start, end } = self.instrument.first;
            self.channel.start(Span { start: end.min(start + u32::from(offset) * 256), end });
            self.channel.repeat = self.instrument.repeat;
        }
    }

    fn slide_period(&mut self, periods: i16, music: &Shared) {
        if self.period != 0 {
            let new_period = self.period.saturating_add_signed(periods * 4);
            let (min_period, max_period) =
                (Field::MinPeriod.read(music), Field::MaxPeriod.read(music));
            self.period = new_period.max(min_period as u16).min(max_period as u16);
        }
    }

    fn apply_portamento(&mut self) {
        if self.target_period != 0 && self.period != 0 {
            let max_change = u16::from(self.portamento_speed) * 4;
            self.period = self
                .target_period
                .max(self.period.saturating_sub(max_change))
                .min(self.period + max_change);
            if self.period == self.target_period {
                self.target_period = 0;
            }
        }
    }

    /// Returns the period of the lowest semitone that is not below the current pitch.
    fn round_period_to_semitone(&self) -> u16 {
        const LOWEST_C: u16 = 3424 * 4;
        // The Amiga's periods are integers, so they deviate slightly from equal temperament.
        let period = self.period + self.period / 256;
        let mut c_period = apply_finetune(LOWEST_C, self.instrument.finetune);
        while c_period / 2 > period {
            c_period /= 2;
        }
        (0..=12)
            .map(|semitones| transpose_period(c_period, semitones))
            .find(|&note| note <= period)
            .unwrap_or(period)
    }
}

fn add_volume(volume: u8, delta: i16) -> u8 {
    (i16::from(volume) + delta).clamp(0, MAX_VOLUME.into()) as u8
}
