//! The five transition rules, and the lookup tables that are derived from them.

use crate::math::Point;

const NORTH_WEST: u8 = 1;
const NORTH: u8 = 2;
const NORTH_EAST: u8 = 4;
const EAST: u8 = 8;
const SOUTH_EAST: u8 = 16;
const SOUTH: u8 = 32;
const SOUTH_WEST: u8 = 64;
const WEST: u8 = 128;

/// The corner-only shapes. Each reuses the number of a combination of sides that rule 3 forbids.
const CORNER_SHAPES: [(u8, u8); 6] = [
    (NORTH_WEST, 5),
    (NORTH_EAST, 7),
    (SOUTH_EAST, 10),
    (SOUTH_WEST, 11),
    (NORTH_WEST | SOUTH_EAST, 13),
    (NORTH_EAST | SOUTH_WEST, 14),
];

/// A transition rule that a cell can break. Rule 1 defines influence and rule 5 is an exception, so
/// neither has a variant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    /// At most one terrain influences a cell.
    OneInfluencer = 2,
    /// A cell is not influenced from both north and south, nor from both east and west.
    NoOppositeSides = 3,
    /// A cell's influencers form one contiguous arc, or are exactly two opposite corners.
    OneArc = 4,
}

impl Rule {
    /// Returns the rule's number, from 2 to 4.
    pub const fn number(self) -> u8 {
        self as u8
    }

    /// Returns a description of a cell that breaks the rule.
    #[doc(alias("description", "message"))]
    pub const fn fault(self) -> &'static str {
        match self {
            Self::OneInfluencer => "two different terrains influence it",
            Self::NoOppositeSides => "it is influenced from two opposite sides",
            Self::OneArc => "its influencers are neither one arc nor two opposite corners",
        }
    }
}

/// A mask of the neighbours that influence a cell: a bit for each, clockwise from the north-west.
#[doc(alias("NeighbourMask", "NeighborMask", "bitmask"))]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Environment(pub u8);

impl Environment {
    /// Returns the offset of the neighbour that `bit` represents.
    #[doc(alias = "offset")]
    #[inline]
    pub const fn step(bit: usize) -> Point {
        const STEPS: [(i8, i8); 8] =
            [(-1, -1), (0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0)];
        Point::new(STEPS[bit % 8].0 as i32, STEPS[bit % 8].1 as i32)
    }

    /// Returns the offset of each neighbour in the mask.
    #[doc(alias = "offsets")]
    pub fn steps(self) -> impl Iterator<Item = Point> {
        (0..8).filter(move |bit| self.0 >> bit & 1 != 0).map(Self::step)
    }

    /// Returns the first rule that the mask breaks, or `None` if the mask is valid.
    #[doc(alias = "rule_violation")]
    pub const fn broken_rule(self) -> Option<Rule> {
        let arcs = (self.0 & !self.0.rotate_left(1)).count_ones();
        let is_opposite_corners =
            self.0 == NORTH_WEST | SOUTH_EAST || self.0 == NORTH_EAST | SOUTH_WEST;
        if self.has(NORTH | SOUTH) || self.has(EAST | WEST) {
            Some(Rule::NoOppositeSides)
        } else if arcs > 1 && !is_opposite_corners {
            Some(Rule::OneArc)
        } else {
            None
        }
    }

    /// Returns the transition shape for the mask.
    pub const fn shape(self) -> TransitionShape {
        if self.broken_rule().is_some() {
            return TransitionShape::ERROR;
        }
        let mut index = 0;
        while index < CORNER_SHAPES.len() {
            if CORNER_SHAPES[index].0 == self.0 {
                return TransitionShape(CORNER_SHAPES[index].1);
            }
            index += 1;
        }
        let (north, east) = (self.has(NORTH) as u8, self.has(EAST) as u8);
        TransitionShape(
            north << 3 | east << 2 | (self.has(SOUTH) as u8) << 1 | self.has(WEST) as u8,
        )
    }

    /// Returns the smallest set of neighbours whose removal makes the mask valid.
    pub(super) fn minimal_removal(self) -> Self {
        static REMOVALS: [u8; 256] = build_minimal_changes(false);
        Self(REMOVALS[usize::from(self.0)])
    }

    /// Returns the smallest set of neighbours whose addition makes the mask valid, if there is one.
    pub(super) fn minimal_addition(self) -> Option<Self> {
        static ADDITIONS: [u8; 256] = build_minimal_changes(true);
        Some(Self(ADDITIONS[usize::from(self.0)])).filter(|additions| additions.0 != u8::MAX)
    }

    const fn has(self, bits: u8) -> bool {
        self.0 & bits == bits
    }
}

/// Builds a table of the fewest bits to add, or to remove unless `adding`, that make each mask
/// valid. An entry is 255 if no such change exists.
const fn build_minimal_changes(adding: bool) -> [u8; 256] {
    let (mut table, mut valid) = ([u8::MAX; 256], 0);
    while valid < table.len() {
        let mut bits =
            if Environment(valid as u8).broken_rule().is_none() { 0 } else { table.len() };
        while bits < table.len() {
            let change = bits ^ valid;
            let is_one_way = change & if adding { bits } else { valid } == 0;
            if is_one_way && change.count_ones() < table[bits].count_ones() {
                table[bits] = change as u8;
            }
            bits += 1;
        }
        valid += 1;
    }
    table
}

/// The part of a cell that an influencer covers: 1 to 14, [`NONE`](Self::NONE) or
/// [`ERROR`](Self::ERROR).
///
/// Sides are summed: north 8, east 4, south 2, west 1. The corner-only shapes are north-west 5,
/// north-east 7, south-east 10, south-west 11, north-west with south-east 13, and north-east with
/// south-west 14.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TransitionShape(u8);

impl TransitionShape {
    /// The shape of a cell that no neighbour influences.
    pub const NONE: Self = Self(0);
    /// The shape of a cell that breaks a rule.
    pub const ERROR: Self = Self(15);
    /// The number of shapes that have tiles.
    pub const COUNT: u8 = 14;

    /// Returns the shapes that have tiles, in numerical order.
    pub fn all() -> impl Iterator<Item = Self> {
        (1..=Self::COUNT).map(Self)
    }

    /// Returns the shape's number, from 0 to 15.
    #[inline(always)]
    pub const fn number(self) -> u8 {
        self.0
    }

    /// Returns which corners of the tile the influencer covers, clockwise from the north-west. The
    /// influencer also covers the side between two covered corners.
    pub fn corners(self) -> [bool; 4] {
        let environment = (0..=u8::MAX).find(|&bits| Environment(bits).shape() == self);
        let get_corner_mask = |corner: u32| (WEST | NORTH_WEST | NORTH).rotate_left(2 * corner);
        [0, 1, 2, 3].map(|corner| environment.unwrap_or(0) & get_corner_mask(corner) != 0)
    }

    #[inline(always)]
    pub(super) const fn from_low_bits(bits: u8) -> Self {
        Self(bits % 16)
    }

    /// Returns the shape for `square`, which has a bit for each cell of a 3 by 3 square in
    /// row-major order.
    #[inline(always)]
    pub(super) fn from_neighbourhood(square: u32) -> Self {
        static SHAPES: [TransitionShape; 512] = {
            let (mut table, mut bits) = ([TransitionShape::ERROR; 512], 0);
            while bits < 256 {
                let (mut square, mut bit) = (0, 0);
                while bit < 8 {
                    let step = Environment::step(bit);
                    square |= (bits >> bit & 1) << (3 * (1 + step.y) + 1 + step.x);
                    bit += 1;
                }
                table[square] = Environment(bits as u8).shape();
                bits += 1;
            }
            table
        };
        SHAPES[square as usize % SHAPES.len()]
    }
}
