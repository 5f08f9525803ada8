//! The one-byte encodings of a cell and of its transition.

use super::TransitionShape;
use crate::math::Point;

/// A terrain type, from 0 to 15. The named constants are the terrains of the default set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Terrain(u8);

#[allow(missing_docs)]
impl Terrain {
    pub const DEEP_WATER: Self = Self(0);
    pub const WATER: Self = Self(1);
    pub const MUD: Self = Self(2);
    pub const DRY_MUD: Self = Self(3);
    pub const GRASS: Self = Self(4);
    pub const DARK_GRASS: Self = Self(5);
}

impl Terrain {
    /// The maximum number of terrains in a set.
    #[doc(alias = "MAX_COUNT")]
    pub const MOST: usize = 16;

    /// Returns terrain `number`. Panics if `number` is above 15.
    #[inline]
    #[track_caller]
    pub const fn new(number: u8) -> Self {
        assert!(number < Self::MOST as u8, "Terrain::new: number is above 15");
        Self(number)
    }

    /// Returns the terrain's number, as an index for a table of [`MOST`](Self::MOST) entries.
    #[inline(always)]
    pub const fn index(self) -> usize {
        self.0 as usize % Self::MOST
    }
}

/// A terrain map's cell: a terrain in the high four bits, and a plain-tile variant in the low four.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cell(pub u8);

impl Cell {
    /// The maximum number of variants of a terrain.
    #[doc(alias = "MAX_VARIANT_COUNT")]
    pub const MOST_VARIANTS: u8 = 16;

    /// Creates a cell of `terrain` and `variant`. Panics if `variant` is above 15.
    #[inline]
    #[track_caller]
    pub const fn new(terrain: Terrain, variant: u8) -> Self {
        assert!(variant < Self::MOST_VARIANTS, "Cell::new: variant is above 15");
        Self(terrain.0 << 4 | variant)
    }

    /// Returns the cell's terrain.
    #[inline(always)]
    pub const fn terrain(self) -> Terrain {
        Terrain(self.0 >> 4)
    }

    /// Returns the index of the plain tile that the cell shows when it has no transition.
    #[inline(always)]
    pub const fn variant(self) -> u8 {
        self.0 % Self::MOST_VARIANTS
    }
}

/// A cell's transition to an influencing terrain: the byte `pair << 5 | shape << 1 | variant`, or 0
/// for no transition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TerrainTransition(u8);

impl TerrainTransition {
    /// The transition of a cell that no neighbour influences.
    pub const NONE: Self = Self(0);

    #[inline(always)]
    pub(super) const fn new(pair: u8, shape: TransitionShape, variant: u8) -> Self {
        Self(pair << 5 | shape.number() << 1 | variant)
    }

    /// Returns the encoded byte.
    #[inline(always)]
    pub const fn bits(self) -> u8 {
        self.0
    }

    /// Returns the pair's number in its set, from 1. If two pairs meet in the cell, returns the
    /// first.
    #[inline(always)]
    pub const fn pair(self) -> u8 {
        self.0 >> 5
    }

    /// Returns the part of the cell that the influencer covers.
    #[inline(always)]
    pub const fn shape(self) -> TransitionShape {
        TransitionShape::from_low_bits(self.0 >> 1)
    }

    /// Returns which of the shape's two tiles the cell shows, which depends only on the cell's
    /// position.
    #[inline(always)]
    pub const fn variant(self) -> u8 {
        self.0 & 1
    }
}

/// Returns a pseudo-random number below `count` that depends only on `position`.
#[inline(always)]
pub(super) fn hash_position(position: Point, count: u8) -> u8 {
    let mixed = (position.x as u32).wrapping_mul(0x9E37_79B1)
        ^ (position.y as u32).wrapping_mul(0x85EB_CA6B);
    let mixed = (mixed ^ mixed >> 15).wrapping_mul(0x2C1B_3C6D);
    (((mixed >> 16) * u32::from(count)) >> 16) as u8
}
