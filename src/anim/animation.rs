//! Loads a compiled cutscene or character.

use super::{Names, Tables};
use crate::Error;
use crate::asset::Asset;

/// A cutscene (shot) or a skeletal character: its shapes, keyframe tracks (pilots) and clips
/// (gestures). An animation is immutable, so several [`Animator`](super::Animator)s can share it.
#[doc(alias("skeleton", "cutscene"))]
pub struct Animation<N: Names> {
    pub(super) tables: Tables,
    pub(super) sprites: N::Sprites,
}

impl<N: Names> Animation<N> {
    /// Creates an animation from the `tables` that the tool has compiled and their `sprites`.
    #[doc(hidden)]
    #[cfg(not(target_os = "none"))]
    pub fn new(tables: Tables, sprites: N::Sprites) -> Self {
        Self { tables, sprites }
    }

    /// Returns the animation's frame rate, in frames per second.
    #[doc(alias("frame_rate", "fps"))]
    pub fn rate(&self) -> u16 {
        self.tables.data().header().rate
    }
}

impl<N: Names> Asset<Animation<N>> {
    /// Loads the animation and its sprites into memory, which dropping the [`Animation`] frees.
    pub fn load(self) -> Result<Animation<N>, Error> {
        Ok(Animation { tables: self.stored_as::<Tables>().load()?, sprites: N::load_sprites()? })
    }
}
