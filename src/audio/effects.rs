//! The eight sound effect channels, and voice allocation.

use super::mixer::{Accumulator, Channel, Span};
use super::sound::{self, Cue, VoiceParameters};
use super::{FULL_LEVEL, scale_by_level, to_level};
use crate::base::Format;
use crate::math::Fixed;
use crate::sys::shared::Shared;

const CHANNEL_COUNT: usize = 8;
/// The gain of a sound at full volume: half of the output range, which leaves headroom.
const GAIN: u16 = 128;

/// A handle to one playback of a sound. Calls with a voice that has ended do nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Voice(u32);

struct Effect {
    sound: Shared,
    channel: Channel,
    parameters: VoiceParameters,
    priority: u8,
    voice: Voice,
}

impl Effect {
    /// Returns the voice-stealing rank; the lowest is stolen first. The sort keys are priority,
    /// then one-shot before looped, then oldest first.
    fn compute_rank(&self, last_voice_id: u32) -> u32 {
        let age = last_voice_id.wrapping_sub(self.voice.0).min(0xFFFF);
        let is_looped = self.channel.repeat.end != 0;
        u32::from(self.priority) << 17 | u32::from(is_looped) << 16 | (0xFFFF - age)
    }

    /// Returns the clamped pitch with 8 fractional bits.
    fn pitch(&self) -> u32 {
        (self.parameters.pitch.to_bits() >> 8).clamp(256 / 16, 256 * 16) as u32
    }

    #[inline(never)]
    fn apply_parameters(&mut self, format: Format, volume: u16) {
        let gain = scale_by_level(GAIN, scale_by_level(self.parameters.volume, volume));
        let pan = self.parameters.pan.clamp(-Fixed::ONE, Fixed::ONE);
        let (left, right) = (to_level(Fixed::ONE - pan), to_level(Fixed::ONE + pan));
        self.channel.gains =
            format.pack_gains(scale_by_level(gain, left), scale_by_level(gain, right));
        self.channel.step =
            format.compute_step(sound::get_sample_rate(&self.sound) * self.pitch(), 256);
    }
}

pub struct Effects {
    slots: [Option<Effect>; CHANNEL_COUNT],
    /// The index after the last occupied slot, at which the mixer stops scanning.
    used_slot_count: usize,
    pub format: Format,
    volume: u16,
    last_voice_id: u32,
}

impl Effects {
    pub fn new(format: Format) -> Self {
        Self {
            slots: [const { None }; CHANNEL_COUNT],
            used_slot_count: 0,
            format,
            volume: FULL_LEVEL,
            last_voice_id: 0,
        }
    }

    pub fn play(&mut self, Cue { sound, parameters, is_looped, priority }: Cue) -> Voice {
        self.last_voice_id = self.last_voice_id.wrapping_add(1);
        let (last_voice_id, voice) = (self.last_voice_id, Voice(self.last_voice_id));
        let compute_rank = |slot: &Option<Effect>| {
            slot.as_ref().map_or(0, |effect| effect.compute_rank(last_voice_id) + 1)
        };
        let lowest_ranked =
            self.slots.iter_mut().enumerate().min_by_key(|(_, slot)| compute_rank(slot));
        if let Some((index, slot)) = lowest_ranked
            && slot.as_ref().is_none_or(|effect| effect.priority <= priority)
        {
            let (sound, mut channel) = (sound.0.clone(), Channel::default());
            channel.start(sound::get_sample_span(&sound));
            if is_looped {
                channel.repeat = sound::get_loop_span(&sound);
                channel.remaining.end = channel.repeat.end;
            }
            slot.insert(Effect { sound, channel, parameters, priority, voice })
                .apply_parameters(self.format, self.volume);
            self.used_slot_count = self.used_slot_count.max(index + 1);
        }
        voice
    }

    fn find_effect(&mut self, voice: Voice) -> Option<&mut Effect> {
        self.slots.iter_mut().flatten().find(|effect| effect.voice == voice)
    }

    pub fn is_playing(&mut self, voice: Voice) -> bool {
        self.find_effect(voice).is_some()
    }

    pub fn update_parameters(&mut self, voice: Voice, update: impl FnOnce(&mut VoiceParameters)) {
        let (format, volume) = (self.format, self.volume);
        if let Some(effect) = self.find_effect(voice) {
            update(&mut effect.parameters);
            effect.apply_parameters(format, volume);
        }
    }

    pub fn set_volume(&mut self, volume: u16) {
        self.volume = volume;
        self.slots
            .iter_mut()
            .flatten()
            .for_each(|effect| effect.apply_parameters(self.format, volume));
    }

    /// Frees the voices for which `should_stop` returns true, and those that have finished.
    pub fn stop(&mut self, should_stop: impl Fn(Voice) -> bool) {
        self.used_slot_count = 0;
        for (index, slot) in self.slots.iter_mut().enumerate() {
            slot.take_if(|effect| should_stop(effect.voice) || !effect.channel.is_playing());
            if slot.is_some() {
                self.used_slot_count = index + 1;
            }
        }
    }

    #[inline(always)]
    fn playing_effects(&mut self) -> impl Iterator<Item = &mut Effect> {
        let slots = self.slots.get_mut(..self.used_slot_count).unwrap_or_default();
        slots.iter_mut().flatten().filter(|effect| effect.channel.is_playing())
    }

    #[inline(always)]
    pub fn total_gains(&mut self) -> u32 {
        self.playing_effects().map(|effect| effect.channel.gains).sum()
    }

    #[inline(always)]
    pub fn mix(&mut self, frame_count: u16, sums: &mut Option<Accumulator>) {
        self.playing_effects()
            .for_each(|effect| effect.channel.play(effect.sound.segment(), frame_count, sums));
    }

    /// Returns the PC speaker's period for the newest voice of the highest priority, or 0 for
    /// silence.
    pub fn get_speaker_period(&mut self) -> u16 {
        let last_voice_id = self.last_voice_id;
        let audible = self.playing_effects().filter(|effect| effect.channel.gains != 0);
        // Invert the loop bit, or a looped voice would mask every one-shot voice.
        let Some(effect) =
            audible.max_by_key(|effect| effect.compute_rank(last_voice_id) ^ 1 << 16)
        else {
            return 0;
        };
        let Span { start, end } = effect.channel.remaining;
        let period = u32::from(sound::get_speaker_period(&effect.sound, start.min(end - 1)));
        (period * 256).checked_div(effect.pitch()).unwrap_or(0).min(0xFFFF) as u16
    }
}
