//! The inner loops: assembly on DOS, each beside a reference implementation in Rust for the host.
//!
//! A kernel is a struct of arguments with a `run` method. Kernels do not validate their arguments.
//! Code shared with the host clips beforehand, and the host implementations panic on any access
//! outside a buffer.
#![allow(unsafe_code)]

pub mod block;
#[cfg(target_os = "none")]
mod chain_spans;
#[cfg(not(all(target_os = "none", feature = "com")))]
pub mod changes;
pub mod compiled;
pub mod compiled_blend;
pub mod dirty_cells;
#[cfg(target_os = "none")]
mod edges;
pub mod flood;
pub mod glyph_decode;
pub mod glyphs;
pub mod line;
pub mod masked;
pub mod mosaic;
pub mod palette_diff;
pub mod polygon;
pub mod polygon_bounds;
pub mod rows;
pub mod runs;
pub mod span_routine;
pub mod spans;
pub mod stretch;
pub mod texture;
pub mod uninitialised;

use crate::sys::segment::SegmentMut;

/// A destination rectangle of pixels that is clipped, not empty, and within one segment.
#[repr(C)]
pub struct ClippedRegion<'a> {
    /// The offset of the top-left pixel. `offset` and `pixels` form a far pointer, for `les`.
    pub offset: u16,
    pub pixels: SegmentMut<'a>,
    pub stride: u16,
    pub width: u16,
    pub height: u16,
}

impl ClippedRegion<'_> {
    /// Returns the subregion of `height` rows that starts at row `top`.
    #[inline(always)]
    pub fn rows(&mut self, top: u16, height: u16) -> ClippedRegion<'_> {
        let offset = self.offset + top * self.stride;
        ClippedRegion {
            offset,
            pixels: self.pixels.skip(0),
            stride: self.stride,
            width: self.width,
            height,
        }
    }

    #[cfg(not(target_os = "none"))]
    pub fn row(&mut self, y: u16) -> &mut [u8] {
        assert!(y < self.height);
        self.pixels.bytes_mut(self.offset + y * self.stride, self.width.into())
    }
}
