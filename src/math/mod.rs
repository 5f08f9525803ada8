//! Pixel geometry, fixed point, angles, transforms and random numbers.
//!
//! Every result is the same on DOS and on the host. As with integers, an overflow of [`Fixed`],
//! [`Vec2`] or [`Affine`] panics in a build with overflow checks, such as `cargo test`.

mod affine;
mod angle;
mod decimal;
mod distance;
mod fixed;
pub(crate) mod kernel;
mod operators;
mod overflow;
mod overflow_modes;
mod point;
mod rect;
mod rng;
mod root;
mod trigonometry;
mod vec2;
mod wave;
pub(crate) mod wide;

pub use affine::Affine;
pub use angle::Angle;
pub use fixed::Fixed;
pub(crate) use fixed::nearest_bits;
pub use point::Point;
pub use rect::Rect;
pub use rng::Rng;
#[cfg(target_os = "none")]
pub(crate) use trigonometry::QUARTER_WAVE;
pub use vec2::Vec2;
pub use wave::wave;
