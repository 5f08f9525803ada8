//! The search state of each cell, packed into two bytes.

use crate::Error;
use crate::math::{Point, Rect};
use crate::storage::create_limit_error;
use crate::sys::memory::Block;
use crate::sys::segment::SegmentMut;

/// The stored bits of a cost. Compared costs and estimates differ by at most three maximum steps.
const COST_MASK: u32 = 0x7FF;

/// Returns the lowest estimate that is at least `minimum` and has `low_bits` as its low bits.
#[inline(always)]
pub fn expand_estimate(minimum: u32, low_bits: u32) -> u32 {
    minimum + (low_bits.wrapping_sub(minimum) & COST_MASK)
}

/// A cell's search state. From the top bit: 2 bits of status, the low 11 bits of the path cost, and
/// 3 bits for the direction in which the cell was entered.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Node(pub u16);

impl Node {
    pub const UNVISITED: Self = Self(0);
    pub const QUEUED: u16 = 0x4000;
    /// The status of an open cell that was not queued because the queue was full.
    pub const OVERFLOWED: u16 = 0x8000;
    const CLOSED: u16 = 0xC000;

    #[inline(always)]
    pub fn new(state: u16, cost: u32, direction: u16) -> Self {
        Self(state | ((cost & COST_MASK) as u16) << 3 | direction)
    }

    #[inline(always)]
    pub fn is_closed(self) -> bool {
        self.0 >= Self::CLOSED
    }

    pub fn is_overflowed(self) -> bool {
        self.0 & Self::CLOSED == Self::OVERFLOWED
    }

    #[inline(always)]
    pub fn to_closed(self) -> Self {
        Self(self.0 | Self::CLOSED)
    }

    /// Returns the path cost, of which only the low 11 bits are valid.
    #[inline(always)]
    pub fn cost(self) -> u32 {
        (self.0 >> 3).into()
    }

    /// Returns this node's path cost minus `cost`, a neighbour's path cost. The result may be
    /// negative.
    #[inline(always)]
    pub fn cost_difference(self, cost: u32) -> i32 {
        const UNUSED_BITS: u32 = u32::BITS - COST_MASK.count_ones();
        (self.cost().wrapping_sub(cost) << UNUSED_BITS) as i32 >> UNUSED_BITS
    }

    pub fn direction(self) -> usize {
        usize::from(self.0 & 7)
    }
}

/// The border's height in rows. A neighbour is at most this many rows and one column away.
const BORDER_ROWS: i32 = 2;

/// A node for each cell, inside a border of closed nodes that keeps a search within the grid.
pub struct NodeTable {
    block: Block<u8>,
    row_paragraphs: u16,
}

impl NodeTable {
    /// Allocates nodes for `size` columns and rows. Every node is initially closed, like the
    /// border.
    pub fn new(size: Point) -> Result<Self, Error> {
        let row_paragraphs = (size.x as u16 + 2).div_ceil(8);
        let len = 16 * usize::from(row_paragraphs) * (size.y + 2 * BORDER_ROWS) as usize;
        if len >= 1 << 20 {
            return Err(create_limit_error(
                "Pathfinder: grid ?x? needs over 1 MB",
                &[size.x, size.y],
            ));
        }
        Ok(Self { block: Block::filled(len, 0xFF)?, row_paragraphs })
    }

    pub fn size_in_bytes(&self) -> usize {
        self.block.len()
    }

    pub fn clear(&mut self, cells: Rect) {
        let unvisited = [0; 128];
        for y in cells.top..cells.bottom {
            let (mut x, shift) = (cells.left, self.offset(Point::ZERO));
            while x < cells.right {
                let len = unvisited.len().min(2 * (cells.right - x) as usize);
                self.rows_around(y).write_unchecked(shift + 2 * x as u16, &unvisited[..len]);
                x += len as i32 / 2;
            }
        }
    }

    /// Returns the node of `cell`, which must be inside the grid.
    #[inline(always)]
    pub fn get(&self, cell: Point) -> Node {
        let row = self.block.segment().skip(self.row_paragraphs * cell.y as u16);
        Node(row.word_unchecked(self.offset(Point::new(cell.x, 0))))
    }

    /// Returns a segment that holds row `y` and the rows within [`BORDER_ROWS`] of it.
    #[inline(always)]
    pub fn rows_around(&mut self, y: i32) -> SegmentMut<'_> {
        self.block.segment_mut().into_skipped(self.row_paragraphs * y as u16)
    }

    /// Returns the offset in [`rows_around`](Self::rows_around) of a column and a relative row.
    #[inline(always)]
    pub fn offset(&self, position: Point) -> u16 {
        ((position.y + BORDER_ROWS) * 16 * i32::from(self.row_paragraphs) + 2 * (position.x + 1))
            as u16
    }
}
