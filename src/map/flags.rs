//! Game-defined flags of tiles.

use core::ops::{BitOr, BitOrAssign};

use super::{Tile, TileSet};

/// A set of up to 16 tile flags. The asset pipeline generates a constant for each flag in
/// `assets.txt`.
///
/// ```
/// use treize::map::{TileFlags, TileSize};
/// use treize::prelude::*;
///
/// const SOLID: TileFlags = TileFlags::bit(0);
/// const ICY: TileFlags = TileFlags::bit(1);
/// let mut tiles = TileSet::from_fn(TileSize::Eight, 1, |_, _, row| row.fill(7))?;
/// tiles.set_flags(0, SOLID | ICY);
/// assert!(tiles.flags_of(Tile::new(0)).contains(ICY));
/// assert!(ICY.intersects(SOLID | ICY) && !ICY.contains(SOLID | ICY) && !ICY.intersects(SOLID));
/// assert!(tiles.flags_of(Tile::EMPTY).is_empty());
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TileFlags(u16);

impl TileFlags {
    /// The empty set of flags.
    pub const NONE: Self = Self(0);
    /// The maximum number of flags.
    #[doc(alias = "MAX_COUNT")]
    pub const MOST: usize = u16::BITS as usize;

    /// Returns the flag with bit `index`. Panics unless `index` is less than [`MOST`](Self::MOST).
    pub const fn bit(index: usize) -> Self {
        assert!(index < Self::MOST, "TileFlags::bit: index is above 15");
        Self(1 << index)
    }

    /// Returns the flags as a bit mask, in the format of [`TileSet::flags`].
    pub const fn bits(self) -> u16 {
        self.0
    }

    /// Returns the flags of `self` and `other`. This is `|` for constant expressions.
    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Returns whether every flag of `other` is set.
    pub const fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    /// Returns whether any flag of `other` is set.
    pub const fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// Returns whether no flag is set.
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }
}

impl From<u16> for TileFlags {
    fn from(bits: u16) -> Self {
        Self(bits)
    }
}

impl BitOr for TileFlags {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.union(other)
    }
}

impl BitOrAssign for TileFlags {
    fn bitor_assign(&mut self, other: Self) {
        *self = self.union(other);
    }
}

impl TileSet {
    /// Returns the flags of `tile`; the empty tile has none. Panics if the set lacks `tile`.
    #[inline(always)]
    #[track_caller]
    pub fn flags_of(&self, tile: Tile) -> TileFlags {
        TileFlags(tile.id().map_or(0, |id| self.flags(id)))
    }
}
