//! The collision shapes of tiles.

use crate::map::{Tile, TileSize};
use crate::math::Rect;

/// The collision shape of a tile, in its unflipped orientation.
#[doc(alias = "TileCollisionShape")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// The entire tile.
    Block,
    /// A one-way platform: the top edge of the cell, regardless of flips, solid only from above.
    #[doc(alias = "one_way")]
    Platform,
    /// The area below a line that rises to the right.
    Rising(Slope),
    /// The area below a line that falls to the right.
    Falling(Slope),
}

/// The part of a tile's height that a slope spans.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slope {
    /// The full height, at 45 degrees.
    #[doc(alias = "Full")]
    Whole,
    /// The lower half, from the bottom to the middle.
    Lower,
    /// The upper half, from the middle to the top.
    Upper,
}

impl Shape {
    pub(super) fn is_slope(self) -> bool {
        matches!(self, Self::Rising(_) | Self::Falling(_))
    }

    /// Returns whether the shape blocks `area`, which overlaps the cell and is relative to it.
    #[inline]
    pub(super) fn blocks_area(
        self,
        tile: Tile,
        size: TileSize,
        area: Rect,
        is_landing: bool,
    ) -> bool {
        let slope = match self {
            Self::Block => return true,
            Self::Platform => return is_landing && area.top <= 0,
            Self::Rising(slope) | Self::Falling(slope) => slope,
        };
        // A slope is monotonic, so only the area's corner on the high side needs a test.
        let last = size.pixels() - 1;
        let a = tile.source_pixel(size, area.left.max(0), area.top.max(0));
        let b = tile.source_pixel(size, (area.right - 1).min(last), (area.bottom - 1).min(last));
        let run = if matches!(self, Self::Rising(_)) { a.x.max(b.x) } else { last - a.x.min(b.x) };
        let rise = match slope {
            Slope::Whole => run,
            Slope::Lower => run / 2,
            Slope::Upper => (size.pixels() + run) / 2,
        };
        a.y.max(b.y) >= last - rise
    }
}
