//! Lines, rectangles, ellipses, curves, polygons and flood fills, as methods of
//! [`Canvas`](super::Canvas).
//!
//! The public methods are inlined and dispatch on the [`Brush`] at the call site, so that a game
//! links only the kernels of the brushes that it uses.

mod arc;
mod brush;
mod curve;
pub(super) mod edges;
mod ellipse;
mod flood;
mod line;
mod outline;
mod polygon;
mod polygon_fallback;
mod rect;
mod spans;
mod vertex;

pub use brush::Brush;
pub use vertex::Vertex;

/// Returns `dividend / divisor` with one `div` instruction. The quotient must fit in 32 bits.
#[inline(always)]
fn divide(dividend: u64, divisor: u32) -> u32 {
    let quotient = crate::math::kernel::divide(dividend, divisor);
    debug_assert!(quotient.is_some());
    quotient.unwrap_or(u32::MAX)
}
