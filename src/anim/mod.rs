//! Skeletal keyframe animation: vector characters and cutscenes.
//!
//! The asset pipeline compiles each cutscene (shot) and each character into an [`Animation`], and
//! generates its typed [`Names`]. Any number of [`Animator`]s can play one animation.

mod animation;
mod animator;
#[cfg(not(target_os = "none"))]
mod bounds;
mod draw;
#[cfg(target_os = "none")]
mod kernel;
mod keyframe;
mod layer;
mod names;
mod packed_array;
#[cfg(not(target_os = "none"))]
mod packer;
#[cfg(not(target_os = "none"))]
#[doc(hidden)]
pub mod plan;
mod player;
mod pose;
mod tables;
mod wide;

pub use animation::Animation;
pub use animator::Animator;
#[cfg(not(target_os = "none"))]
#[doc(hidden)]
pub use names::Numbers;
pub use names::{Named, Names};
#[doc(hidden)]
pub use tables::Tables;
