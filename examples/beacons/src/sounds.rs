//! Music and sound effect playback.

use treize::asset::Asset;
use treize::prelude::*;

use crate::assets;

#[derive(Clone, Copy, PartialEq)]
pub enum Song {
    Title,
    Introduction,
    Map,
    Level,
    Flight,
    Ending,
}

/// The music assets, indexed by `Song`.
const SONGS: [Asset<Music>; 6] = [
    assets::MUSIC_TITLE,
    assets::MUSIC_INTRODUCTION,
    assets::MUSIC_MAP,
    assets::MUSIC_LEVEL,
    assets::MUSIC_FLIGHT,
    assets::MUSIC_ENDING,
];

#[derive(Clone, Copy, PartialEq)]
pub enum Effect {
    /// The cursor of a menu moves.
    Blip,
    Confirm,
    /// A requested action is not possible.
    Reject,
    Step,
    Spark,
    /// A spark hits an enemy.
    Hit,
    /// An enemy is defeated.
    Pop,
    Hurt,
    Ember,
    /// A heart or sandbags are collected.
    Pickup,
    Throw,
    /// A sandbag lands.
    Thud,
    Splash,
    Thunder,
    /// A beacon is lit.
    Fanfare,
    /// The last heart is lost.
    Lose,
}

/// Each effect's asset and priority, indexed by `Effect`. The PC speaker plays only one sound at a
/// time.
const EFFECTS: [(Asset<Sound>, u8); 16] = [
    (assets::SOUNDS_BLIP, 1),
    (assets::SOUNDS_CHOOSE, 1),
    (assets::SOUNDS_REFUSE, 1),
    (assets::SOUNDS_STEP, 0),
    (assets::SOUNDS_SPARK, 0),
    (assets::SOUNDS_HIT, 1),
    (assets::SOUNDS_POP, 1),
    (assets::SOUNDS_HURT, 2),
    (assets::SOUNDS_EMBER, 1),
    (assets::SOUNDS_PICKUP, 2),
    (assets::SOUNDS_THROW, 0),
    (assets::SOUNDS_THUD, 1),
    (assets::SOUNDS_SPLASH, 1),
    (assets::SOUNDS_THUNDER, 1),
    (assets::SOUNDS_FANFARE, 3),
    (assets::SOUNDS_LOSE, 3),
];

pub struct Sounds {
    audio: Audio,
    effects: [Option<Sound>; EFFECTS.len()],
    song: Option<Song>,
}

impl Sounds {
    pub fn open() -> Result<Self, Error> {
        let (audio, mut effects) = (Audio::open()?, [const { None }; EFFECTS.len()]);
        for (effect, (asset, _)) in effects.iter_mut().zip(EFFECTS) {
            *effect = Some(asset.load()?);
        }
        Ok(Self { audio, effects, song: None })
    }

    /// Sets the `music` and `effects` volumes, each from 0 to 1.
    pub fn set_volumes(&mut self, music: Fixed, effects: Fixed) {
        self.audio.set_music_volume(music);
        self.audio.set_sound_volume(effects);
    }

    /// Starts `song`, unless it is already playing.
    pub fn play_song(&mut self, song: Song) -> Result<(), Error> {
        if self.song.replace(song) != Some(song) {
            // Free the previous song before loading the next.
            self.audio.stop_music();
            self.audio.play_music(&SONGS[song as usize].load()?);
        }
        Ok(())
    }

    pub fn play(&mut self, effect: Effect) {
        self.play_with_pitch(effect, Fixed::ONE);
    }

    /// Plays `effect` at `pitch`. A pitch of 2 is an octave higher and half as long.
    pub fn play_with_pitch(&mut self, effect: Effect, pitch: Fixed) {
        if let Some(sound) = &self.effects[effect as usize] {
            self.audio.play(sound.pitch(pitch).priority(EFFECTS[effect as usize].1));
        }
    }
}
