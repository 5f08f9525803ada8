//! Typed identifiers for an animation's gestures, joints, elements and events.

use crate::Error;
use crate::gfx::Sprite;

/// The identifier types of one [`Animation`](super::Animation). The asset pipeline implements this
/// trait, so that an unknown name, or a name from another animation, is a compile error.
#[doc(alias = "AnimationSchema")]
pub trait Names {
    /// The identifier of a gesture (animation clip), which a `.pilou` file defines.
    #[doc(alias = "Clip")]
    type Gesture: Named;
    /// The identifier of a joint (bone), which is a frame of reference for elements.
    #[doc(alias("Joint", "Bone"))]
    type Position: Named;
    /// The identifier of an element: a keyframe set (series), or one of its groups.
    type Element: Named;
    /// The identifier of an event that the animation's tracks fire.
    type Event: Named;
    /// The container of the sprites that the animation's elements draw.
    type Sprites: AsRef<[Sprite]>;

    /// Loads the sprites that the animation's elements draw.
    fn load_sprites() -> Result<Self::Sprites, Error>;
}

/// An identifier of an animation's gesture, joint (position), element or event.
#[doc(alias = "AnimationId")]
pub trait Named: Copy + 'static {
    /// Every identifier of this type, sorted by [`number`](Self::number).
    const ALL: &'static [Self];

    /// Returns the identifier's index in [`ALL`](Self::ALL).
    #[doc(alias = "index")]
    fn number(self) -> u8;
}

/// [`Names`] whose identifiers are plain indices, for an animation that the tool compiles at run
/// time.
#[cfg(not(target_os = "none"))]
pub enum Numbers {}

#[cfg(not(target_os = "none"))]
impl Names for Numbers {
    type Gesture = u8;
    type Position = u8;
    type Element = u8;
    type Event = u8;
    type Sprites = std::vec::Vec<Sprite>;

    fn load_sprites() -> Result<Self::Sprites, Error> {
        Ok(std::vec::Vec::new())
    }
}

#[cfg(not(target_os = "none"))]
impl Named for u8 {
    const ALL: &'static [Self] = &{
        let (mut all, mut number) = ([0; 256], 0);
        while number < all.len() {
            all[number] = number as u8;
            number += 1;
        }
        all
    };

    fn number(self) -> u8 {
        self
    }
}
