//! Terrain sets: the terrains, their pairs, and the numbering of their tiles.

use super::{Cell, Terrain, TransitionShape};

/// Two terrains that have transition tiles. The tiles are drawn in the cells of `influenced`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pair {
    /// The terrain whose cells show the transition tiles.
    pub influenced: Terrain,
    /// The terrain that overlaps the edges of those cells.
    pub influencer: Terrain,
}

impl Pair {
    /// The maximum number of pairs in a set.
    #[doc(alias = "MAX_COUNT")]
    pub const MOST: usize = 7;

    /// Creates a pair in which `influencer` overlaps the neighbouring cells of `influenced`.
    pub const fn new(influenced: Terrain, influencer: Terrain) -> Self {
        Self { influenced, influencer }
    }

    /// Encodes the pair as a byte, which is never 0 because no terrain influences itself.
    const fn to_byte(self) -> u8 {
        (self.influenced.index() << 4 | self.influencer.index()) as u8
    }

    const fn from_byte(byte: u8) -> Self {
        Self::new(Terrain::new(byte >> 4), Terrain::new(byte % 16))
    }
}

/// A game's terrains and pairs. The asset pipeline declares a set for each terrain tile set.
///
/// The tiles are ordered as each terrain's plain variants, then two tiles for each of the 14 shapes
/// of each pair.
///
/// ```
/// use treize::map::terrain::{Pair, Terrain, TerrainSet};
///
/// const LAVA: Terrain = Terrain::new(0);
/// const ROCK: Terrain = Terrain::new(1);
/// const CAVE: TerrainSet = TerrainSet::new(&[2, 5], &[Pair::new(LAVA, ROCK)]);
/// assert_eq!(CAVE.tile_count(), 2 + 5 + 28);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TerrainSet {
    /// The variant count of each terrain, or 0 after the last terrain.
    variants: [u8; Terrain::MOST],
    /// The encoded pairs, or 0 after the last pair.
    pairs: [u8; Pair::MOST],
    first_tiles: [u8; Terrain::MOST],
    plain_tile_count: u16,
    /// For each terrain, a bit for each pair in which it is the influencer.
    influencer_masks: [u8; Terrain::MOST],
    /// For each terrain, a bit for each pair in which it is influenced.
    influenced_masks: [u8; Terrain::MOST],
}

impl TerrainSet {
    /// The pairs of the default set, whose six terrains are [`Terrain`]'s constants.
    pub const DEFAULT_PAIRS: &[Pair] = &[
        Pair::new(Terrain::DEEP_WATER, Terrain::WATER),
        Pair::new(Terrain::WATER, Terrain::MUD),
        Pair::new(Terrain::MUD, Terrain::DRY_MUD),
        Pair::new(Terrain::MUD, Terrain::GRASS),
        Pair::new(Terrain::GRASS, Terrain::DARK_GRASS),
    ];
    pub(super) const STORED_LEN: usize = Terrain::MOST + Pair::MOST;

    /// Creates a set with one terrain for each variant count in `variants`. Panics where
    /// [`checked`](Self::checked) returns an error.
    #[track_caller]
    pub const fn new(variants: &[u8], pairs: &[Pair]) -> Self {
        match Self::checked(variants, pairs) {
            Ok(set) => set,
            Err(cause) => panic!("{}", cause),
        }
    }

    /// Creates a set as [`new`](Self::new) does, or returns a message if `variants` or `pairs` is
    /// invalid.
    #[doc(alias = "try_new")]
    pub const fn checked(variants: &[u8], pairs: &[Pair]) -> Result<Self, &'static str> {
        if variants.is_empty() || variants.len() > Terrain::MOST || pairs.len() > Pair::MOST {
            return Err("a set has 1 to 16 terrains, and up to 7 pairs");
        }
        let (mut counts, mut bytes, mut index) = ([0; Terrain::MOST], [0; Pair::MOST], 0);
        while index < variants.len() {
            if variants[index] == 0 || variants[index] > Cell::MOST_VARIANTS {
                return Err("a terrain has 1 to 16 variants");
            }
            counts[index] = variants[index];
            index += 1;
        }
        index = 0;
        while index < pairs.len() {
            let (a, b) = (pairs[index].influenced, pairs[index].influencer);
            if counts[a.index()] == 0 || counts[b.index()] == 0 || a.index() == b.index() {
                return Err("a pair is two different terrains of the set");
            } else if Self::with_tables(counts, bytes).joins(a, b) {
                return Err("two terrains make one pair at most, either way round");
            }
            bytes[index] = pairs[index].to_byte();
            index += 1;
        }
        Ok(Self::with_tables(counts, bytes))
    }

    const fn with_tables(variants: [u8; Terrain::MOST], pairs: [u8; Pair::MOST]) -> Self {
        let none = [0; Terrain::MOST];
        let mut set = Self {
            variants,
            pairs,
            first_tiles: none,
            plain_tile_count: 0,
            influencer_masks: none,
            influenced_masks: none,
        };
        let mut index = 0;
        while index < Terrain::MOST {
            set.first_tiles[index] = set.plain_tile_count as u8;
            set.plain_tile_count += variants[index] as u16;
            if index < Pair::MOST && pairs[index] != 0 {
                let pair = Pair::from_byte(pairs[index]);
                set.influencer_masks[pair.influencer.index()] |= 1 << index;
                set.influenced_masks[pair.influenced.index()] |= 1 << index;
            }
            index += 1;
        }
        set
    }

    /// Returns the set's terrains in order.
    pub fn terrains(&self) -> impl Iterator<Item = Terrain> {
        (0..Terrain::MOST as u8)
            .map(Terrain::new)
            .take_while(|&terrain| self.variants(terrain) != 0)
    }

    /// Returns the set's pairs in order.
    pub fn pairs(&self) -> impl Iterator<Item = Pair> {
        self.pairs.iter().take_while(|&&byte| byte != 0).map(|&byte| Pair::from_byte(byte))
    }

    /// Returns the number of plain tiles of `terrain`, which is 0 if the set lacks `terrain`.
    #[doc(alias = "variant_count")]
    #[inline]
    pub const fn variants(&self, terrain: Terrain) -> u8 {
        self.variants[terrain.index()]
    }

    /// Returns whether the set has the terrain and the variant of `cell`.
    #[inline]
    pub const fn contains(&self, cell: Cell) -> bool {
        cell.variant() < self.variants(cell.terrain())
    }

    /// Returns whether the set contains `pair`.
    #[inline]
    pub const fn has_pair(&self, pair: Pair) -> bool {
        self.influenced_mask(pair.influenced) & self.influencer_mask(pair.influencer) != 0
    }

    /// Returns whether `a` and `b` can be adjacent with no hard edge: they are equal, or form a
    /// pair.
    #[doc(alias = "can_be_adjacent")]
    pub const fn joins(&self, a: Terrain, b: Terrain) -> bool {
        a.index() == b.index() || self.pair_between(a, b) != 0
    }

    /// Returns the bit of the pair that `a` and `b` form in either order, or 0.
    pub(super) const fn pair_between(&self, a: Terrain, b: Terrain) -> u8 {
        self.influenced_mask(a) & self.influencer_mask(b)
            | self.influenced_mask(b) & self.influencer_mask(a)
    }

    /// Returns the number of tiles that a tile set for these terrains needs.
    pub fn tile_count(&self) -> u16 {
        self.plain_tile_count + self.pairs().count() as u16 * 2 * u16::from(TransitionShape::COUNT)
    }

    /// Returns the tile number of `cell` when no neighbour influences it, or when it breaks a rule.
    #[inline(always)]
    pub const fn plain_tile(&self, cell: Cell) -> u16 {
        self.first_tiles[cell.terrain().index()] as u16 + cell.variant() as u16
    }

    #[inline(always)]
    pub(super) const fn plain_tile_count(&self) -> u16 {
        self.plain_tile_count
    }

    /// Returns a transition tile's index after the plain tiles. `pair` is the pair's index, from 0.
    #[inline(always)]
    pub(super) const fn transition_tile_index(
        pair: u32,
        shape: TransitionShape,
        variant: u8,
    ) -> u32 {
        2 * (pair * TransitionShape::COUNT as u32 + shape.number() as u32 - 1) + variant as u32
    }

    #[inline(always)]
    pub(super) const fn influencer_mask(&self, terrain: Terrain) -> u8 {
        self.influencer_masks[terrain.index()]
    }

    #[inline(always)]
    pub(super) const fn influenced_mask(&self, terrain: Terrain) -> u8 {
        self.influenced_masks[terrain.index()]
    }

    pub(super) fn to_bytes(self) -> [u8; Self::STORED_LEN] {
        let mut bytes = [0; Self::STORED_LEN];
        bytes[..Terrain::MOST].copy_from_slice(&self.variants);
        bytes[Terrain::MOST..].copy_from_slice(&self.pairs);
        bytes
    }

    pub(super) fn from_bytes(bytes: [u8; Self::STORED_LEN]) -> Self {
        let [variants @ .., a, b, c, d, e, f, g] = bytes;
        Self::with_tables(variants, [a, b, c, d, e, f, g])
    }
}

/// Returns a set of deep water, water, mud, dry mud, grass and dark grass, with 16 variants each.
impl Default for TerrainSet {
    fn default() -> Self {
        const { Self::new(&[Cell::MOST_VARIANTS; 6], Self::DEFAULT_PAIRS) }
    }
}
