//! Occlusion culling: a mask of the pixels that nearer layers overdraw.

use core::ops::Range;

use crate::math::{Point, Rect};

const COLUMNS: i32 = u32::BITS as i32;
const ROWS: usize = 25;

/// A coarse grid of blocks over a canvas's clip rectangle. A block is marked as occluded if all its
/// pixels will be overdrawn. On the screen, a block is 10 by 8 pixels.
#[derive(Clone, Copy)]
pub struct OcclusionMask {
    area: Rect,
    block: Point,
    /// A bit for each block, with the leftmost block in bit 0.
    rows: [u32; ROWS],
}

impl OcclusionMask {
    /// Creates a mask with no occluded block. `area` must not be empty.
    pub fn new(area: Rect) -> Self {
        let block =
            Point::new((area.width() - 1) / COLUMNS + 1, (area.height() - 1) / ROWS as i32 + 1);
        Self { area, block, rows: [0; ROWS] }
    }

    pub fn area(&self) -> Rect {
        self.area
    }

    /// Returns the bits of the blocks that lie entirely within the pixel columns `left..right`.
    #[inline]
    pub fn blocks_within(&self, left: i32, right: i32) -> u32 {
        let (first, width) = (self.area.left, self.block.x as u32);
        let start = ((left - first) as u32).div_ceil(width);
        let end = if right == self.area.right { u32::BITS } else { (right - first) as u32 / width };
        if start < end { u32::MAX >> (u32::BITS - (end - start)) << start } else { 0 }
    }

    /// Marks the blocks that lie entirely within `part` as occluded.
    pub fn mark_occluded(&mut self, part: Rect) {
        let blocks = self.blocks_within(part.left, part.right);
        let mut all = self.rows_within(part);
        all.rows.iter_mut().for_each(|row| *row &= blocks);
        self.merge(&all);
    }

    /// Returns a mask of the block rows entirely within `part`, for [`Self::retain_blocks`] to
    /// reduce.
    pub fn rows_within(&self, part: Rect) -> Self {
        let mut mask = Self { rows: [u32::MAX; ROWS], ..*self };
        mask.retain_blocks(self.rows_intersecting(self.area.top..part.top), 0);
        mask.retain_blocks(self.rows_intersecting(part.bottom..self.area.bottom), 0);
        mask
    }

    /// Clears every bit of `rows` that is not in `blocks`.
    #[inline(always)]
    pub fn retain_blocks(&mut self, rows: Range<usize>, blocks: u32) {
        for row in &mut self.rows[rows] {
            *row &= blocks;
        }
    }

    /// Returns the bits of the blocks that are occluded in all of `rows`.
    #[inline(always)]
    pub fn occluded_in(&self, rows: Range<usize>) -> u32 {
        self.rows[rows].iter().fold(u32::MAX, |all, row| all & row)
    }

    /// Marks the blocks that are occluded in `other`, which must have the same area.
    pub fn merge(&mut self, other: &Self) {
        self.rows.iter_mut().zip(&other.rows).for_each(|(row, other)| *row |= other);
    }

    /// Calls `draw` with rectangles that together contain every pixel that is not occluded.
    pub fn for_each_visible_rect(&self, split_rules: SplitRules, draw: &mut dyn FnMut(Rect)) {
        let (mut top, mut line, mut above) = (self.area.top, self.area.top, 0);
        for &row in &self.rows {
            let occluded = if row == above { row } else { split_rules.remove_short_runs(row) };
            if occluded != above {
                if top < line {
                    self.draw_visible_rects(top..line, above, split_rules, draw);
                }
                (top, above) = (line, occluded);
            }
            if self.area.bottom - line <= self.block.y {
                break;
            }
            line += self.block.y;
        }
        self.draw_visible_rects(top..self.area.bottom, above, split_rules, draw);
    }

    fn draw_visible_rects(
        &self,
        lines: Range<i32>,
        occluded: u32,
        split_rules: SplitRules,
        draw: &mut dyn FnMut(Rect),
    ) {
        let (mut visible, mut drawn_end, alignment) = (!occluded, 0, split_rules.alignment);
        let phase = self.area.left.wrapping_add(split_rules.scroll) & (alignment - 1);
        let snapped = |x: i32| ((x + phase) & -alignment) - phase;
        while visible != 0 {
            let carried = visible.wrapping_add(visible.isolate_lowest_one());
            let (start, end) = (visible.trailing_zeros() as i32, carried.trailing_zeros() as i32);
            let left = snapped(start * self.block.x).max(drawn_end);
            drawn_end = snapped(end * self.block.x + alignment - 1).min(self.area.width());
            if left < drawn_end {
                let (left, right) = (self.area.left + left, self.area.left + drawn_end);
                draw(Rect { left, top: lines.start, right, bottom: lines.end });
            }
            visible &= carried;
        }
    }

    /// Returns the block rows that the scanlines `lines` intersect.
    #[inline(always)]
    pub fn rows_intersecting(&self, lines: Range<i32>) -> Range<usize> {
        let row = |line: i32| (line - self.area.top) as usize / self.block.y as usize;
        if lines.is_empty() { 0..0 } else { row(lines.start)..row(lines.end - 1) + 1 }
    }
}

/// The constraints on splitting a layer's draw around occluded blocks.
#[derive(Clone, Copy)]
pub struct SplitRules {
    /// The alignment of a split in pixels, a power of two. The alignment scrolls with the layer.
    pub alignment: i32,
    pub scroll: i32,
    /// The minimum run of blocks to cull, a power of two. Overdrawing a shorter run is faster.
    pub min_run_length: u32,
}

impl SplitRules {
    /// Returns `occluded` without the runs that are shorter than `min_run_length`.
    #[inline(always)]
    fn remove_short_runs(self, occluded: u32) -> u32 {
        let steps = || (0..self.min_run_length.trailing_zeros()).map(|step| 1 << step);
        let starts = steps().fold(occluded, |bits, shift| bits & bits >> shift);
        steps().fold(starts, |bits, shift| bits | bits << shift)
    }
}
