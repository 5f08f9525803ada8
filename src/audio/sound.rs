//! Sound effects and their playback options.

use super::mixer::Span;
use super::{FULL_LEVEL, to_level};
use crate::asset::pack::Kind;
use crate::asset::{Bytes, Stored};
use crate::math::Fixed;
use crate::sys::shared::Shared;
use crate::sys::sound::with_player;

/// The layout of a sound: the reference count, four dwords and the samples. Then, for every
/// [`SAMPLES_PER_TONE`] samples, a word holds the speaker's period in timer counts, or 0 for
/// silence.
const RATE_OFFSET: u32 = 4;
const END_OFFSET: u32 = 8;
const LOOP_START_OFFSET: u32 = 12;
const LOOP_END_OFFSET: u32 = 16;
pub(super) const SAMPLES_OFFSET: u32 = 20;
pub(super) const SAMPLES_PER_TONE: u32 = 64;

/// A sound effect in far memory: samples for a Sound Blaster, and their pitch for the speaker.
///
/// A sound that is dropped while playing continues to play. A later call to the
/// [`Audio`](super::Audio) frees it.
pub struct Sound(pub(super) Shared);

/// A sound with its playback options, for [`Audio::play`](super::Audio::play). Each method sets one
/// option.
#[derive(Clone, Copy)]
#[must_use = "pass it to `Audio::play`"]
#[doc(alias = "PlaybackRequest")]
pub struct Cue<'a> {
    pub(super) sound: &'a Sound,
    pub(super) parameters: VoiceParameters,
    pub(super) is_looped: bool,
    pub(super) priority: u8,
}

/// The parameters that can change while a sound plays.
#[derive(Clone, Copy)]
pub(super) struct VoiceParameters {
    pub volume: u16,
    pub pitch: Fixed,
    pub pan: Fixed,
}

impl<'a> From<&'a Sound> for Cue<'a> {
    fn from(sound: &'a Sound) -> Self {
        let parameters =
            VoiceParameters { volume: FULL_LEVEL, pitch: Fixed::ONE, pan: Fixed::ZERO };
        Self { sound, parameters, is_looped: false, priority: 0 }
    }
}

/// Defines each option as a builder method of [`Cue`], and as a method of [`Sound`] that returns a
/// `Cue`.
macro_rules! options {
    ($($(#[$doc:meta])* fn $name:ident($cue:ident $(, $value:ident: $type:ty)?) $body:block)*) => {
        impl Cue<'_> {
            $($(#[$doc])* pub fn $name(self $(, $value: $type)?) -> Self {
                let mut $cue = self;
                $body
                $cue
            })*
        }

        impl Sound {
            $($(#[$doc])* pub fn $name(&self $(, $value: $type)?) -> Cue<'_> {
                Cue::from(self).$name($($value)?)
            })*
        }
    };
}

options! {
    /// Sets the playback `volume`, from 0 to 1. The default is 1.
    #[doc(alias = "gain")]
    fn volume(cue, volume: Fixed) { cue.parameters.volume = to_level(volume) }
    /// Sets the playback speed to `pitch`, from 1/16 to 16: 2 is an octave up, and 1/2 an octave
    /// down.
    #[doc(alias = "playback_rate")]
    fn pitch(cue, pitch: Fixed) { cue.parameters.pitch = pitch }
    /// Sets the stereo position to `pan`, from −1 (left) to 1 (right).
    fn pan(cue, pan: Fixed) { cue.parameters.pan = pan }
    /// Repeats the sound until it is stopped: between its loop points if it has any, or else in
    /// full.
    fn looped(cue) { cue.is_looped = true }
    /// Sets the `priority` for voice stealing: a sound of lower priority never replaces this sound.
    /// The default is 0.
    fn priority(cue, priority: u8) { cue.priority = priority }
}

pub(super) fn get_sample_rate(sound: &Shared) -> u32 {
    sound.dword_unchecked(RATE_OFFSET)
}

pub(super) fn get_sample_span(sound: &Shared) -> Span {
    Span { start: SAMPLES_OFFSET, end: sound.dword_unchecked(END_OFFSET) }
}

pub(super) fn get_loop_span(sound: &Shared) -> Span {
    Span {
        start: sound.dword_unchecked(LOOP_START_OFFSET),
        end: sound.dword_unchecked(LOOP_END_OFFSET),
    }
}

/// Returns the PC speaker's period for the sample at `offset` in `sound`.
pub(super) fn get_speaker_period(sound: &Shared, offset: u32) -> u16 {
    sound.dword_unchecked(
        sound.dword_unchecked(END_OFFSET) + (offset - SAMPLES_OFFSET) / SAMPLES_PER_TONE * 2,
    ) as u16
}

impl Drop for Sound {
    fn drop(&mut self) {
        // A finished channel may still hold a reference to the sound.
        with_player(super::Player::free_finished);
    }
}

impl Stored for Sound {
    const KIND: Kind = Kind::Sound;

    fn from_bytes(Bytes(block): Bytes) -> Self {
        Self(Shared::new(block))
    }

    #[cfg(not(target_os = "none"))]
    fn to_bytes(&self) -> std::vec::Vec<u8> {
        self.0.bytes().into()
    }
}
