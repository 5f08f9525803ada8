//! The readers of artists' files: images, sounds and animations.

pub mod animation;
pub mod image;
pub mod sound;
