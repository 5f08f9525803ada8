//! The [`Audio`] handle, through which a game controls playback.

use super::song::Song;
use super::{Cue, Music, Output, Player, Position, Voice, to_level};
use crate::Error;
use crate::math::Fixed;
use crate::sys::{self, DeviceGuard};

/// The handle to the PC's sound devices. Dropping it, or any exit from the program, silences them.
///
/// Playback runs in real time, so game logic that reads the playback state is not deterministic.
pub struct Audio(pub(super) DeviceGuard);

impl Audio {
    /// Opens the best available [`Output`]. A missing card or an invalid `BLASTER` variable selects
    /// a lesser output, and is not an error.
    ///
    /// # Errors
    ///
    /// Returns [`Error::InUse`] if the sound devices are already open.
    pub fn open() -> Result<Self, Error> {
        Self::open_up_to(Output::Stereo)
    }

    /// Opens the best available output that is no better than `limit`, such as a player's setting.
    /// Fails as [`open`](Self::open) does.
    pub fn open_up_to(limit: Output) -> Result<Self, Error> {
        sys::sound::open(limit).map(Self)
    }

    #[inline(always)]
    pub(super) fn with_player<R>(&self, access: impl FnOnce(&mut Player) -> R) -> R {
        let result = sys::sound::with_player(|player| {
            player.free_finished();
            access(player)
        });
        result.expect("Audio has no player")
    }

    fn with_song<R>(&self, access: impl FnOnce(&mut Song) -> R) -> Option<R> {
        self.with_player(|player| player.song.as_mut().map(access))
    }

    /// Returns the output that was selected when the devices were opened.
    pub fn output(&self) -> Output {
        self.with_player(|player| player.output())
    }

    /// Plays `sound`, a [`Sound`](super::Sound) or a [`Cue`], and returns its voice.
    ///
    /// If all eight channels are busy, the oldest voice of the lowest priority is stolen, and
    /// looped voices are stolen last. If all eight have a higher priority, `sound` is not played.
    pub fn play<'a>(&mut self, sound: impl Into<Cue<'a>>) -> Voice {
        self.play_cue(sound.into())
    }

    #[inline(never)]
    fn play_cue(&mut self, cue: Cue) -> Voice {
        self.with_player(|player| player.effects.play(cue))
    }

    /// Returns whether `voice` is still playing.
    pub fn is_playing(&self, voice: Voice) -> bool {
        self.with_player(|player| player.effects.is_playing(voice))
    }

    /// Stops `voice`.
    pub fn stop(&mut self, voice: Voice) {
        self.with_player(|player| player.effects.stop(|other| other == voice));
    }

    /// Sets the [volume](Cue::volume) of `voice`, from 0 to 1.
    pub fn set_volume(&mut self, voice: Voice, volume: Fixed) {
        self.with_player(|player| {
            player
                .effects
                .update_parameters(voice, |parameters| parameters.volume = to_level(volume))
        });
    }

    /// Sets the [pitch](Cue::pitch) of `voice`, as a playback speed from 1/16 to 16.
    pub fn set_pitch(&mut self, voice: Voice, pitch: Fixed) {
        self.with_player(|player| {
            player.effects.update_parameters(voice, |parameters| parameters.pitch = pitch)
        });
    }

    /// Sets the [pan](Cue::pan) of `voice`, from −1 (left) to 1 (right).
    pub fn set_pan(&mut self, voice: Voice, pan: Fixed) {
        self.with_player(|player| {
            player.effects.update_parameters(voice, |parameters| parameters.pan = pan)
        });
    }

    /// Stops every sound effect.
    pub fn stop_sounds(&mut self) {
        self.with_player(|player| player.effects.stop(|_| true));
    }

    /// Sets the master volume of current and future sound effects, from 0 to 1.
    pub fn set_sound_volume(&mut self, volume: Fixed) {
        self.with_player(|player| player.effects.set_volume(to_level(volume)));
    }

    /// Plays `music` in a loop, replacing the current song.
    pub fn play_music(&mut self, music: &Music) {
        self.with_player(|player| player.play_music(music, true));
    }

    /// Plays `music` up to the point where it would repeat, replacing the current song.
    pub fn play_music_once(&mut self, music: &Music) {
        self.with_player(|player| player.play_music(music, false));
    }

    /// Stops the current song.
    pub fn stop_music(&mut self) {
        self.with_player(|player| player.song = None);
    }

    /// Pauses the current song. Sound effects continue.
    pub fn pause_music(&mut self) {
        self.with_song(|song| song.set_paused(true));
    }

    /// Resumes the song that [`pause_music`](Self::pause_music) paused.
    pub fn resume_music(&mut self) {
        self.with_song(|song| song.set_paused(false));
    }

    /// Fades the current song to `volume`, from 0 to 1, over `milliseconds`. Each song starts at 1.
    pub fn fade_music(&mut self, volume: Fixed, milliseconds: u16) {
        self.with_song(|song| song.start_fade(to_level(volume), milliseconds));
    }

    /// Sets the master volume of current and future songs, from 0 to 1. A fade multiplies this
    /// volume.
    pub fn set_music_volume(&mut self, volume: Fixed) {
        self.with_player(|player| player.music_volume = to_level(volume));
        self.with_song(|song| song.set_volume(to_level(volume)));
    }

    /// Seeks the current song to the start of `order`, with the speed and tempo that the song has
    /// there. An `order` beyond the song's order list is ignored.
    #[doc(alias("seek_music", "seek_music_to_order"))]
    pub fn jump_music(&mut self, order: u8) {
        self.with_song(|song| song.seek_to_order(order));
    }

    /// Returns the current song's order and row, or `None` if there is no song or it has ended. The
    /// position advances on every [`Output`].
    ///
    /// A song without a module advances by eight rows per second.
    pub fn music_position(&self) -> Option<Position> {
        self.with_song(|song| song.position())
    }
}

impl Drop for Audio {
    fn drop(&mut self) {
        sys::sound::close(&self.0);
    }
}
