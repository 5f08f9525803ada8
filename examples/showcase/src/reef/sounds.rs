//! The reef's sound effects.

use treize::prelude::*;

use crate::assets;

pub enum Event {
    Dive,
    Coin { left: usize },
    Hit { knockback: Point },
}

pub struct Sounds {
    /// The event whose sound has not been played yet.
    pub event: Option<Event>,
    splash: Sound,
    coin: Sound,
    hit: Sound,
}

impl Sounds {
    pub fn load() -> Result<Self, Error> {
        Ok(Self {
            event: Some(Event::Dive),
            splash: assets::SOUNDS_SPLASH.load()?,
            coin: assets::SOUNDS_COIN.load()?,
            hit: assets::SOUNDS_HIT.load()?,
        })
    }

    pub fn play(&mut self, audio: &mut Audio) {
        audio.play(match self.event.take() {
            None => return,
            Some(Event::Dive) => self.splash.pan(fixed!(-0.3)),
            // The last coin rings a fourth higher.
            Some(Event::Coin { left: 0 }) => self.coin.pitch(Fixed::ratio(4, 3)),
            Some(Event::Coin { .. }) => (&self.coin).into(),
            // Pan the sound towards the mine.
            Some(Event::Hit { knockback }) => {
                self.hit.pan(Fixed::ratio(-knockback.x, 50)).priority(1)
            }
        });
    }
}
