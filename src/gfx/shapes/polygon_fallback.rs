//! Fills polygons with any number of vertices and any coordinates, in constant memory.

use super::edges::Edge;
use super::spans::SpanBatch;
use crate::gfx::Canvas;
use crate::gfx::kernel::ClippedRegion;
use crate::gfx::kernel::span_routine::SpanRoutine;
use crate::math::{Point, Rect};

const MAX_ROW_COUNT: usize = 256;
const FLAG_WORD_COUNT: usize = 512;

/// A function that visits a polygon's edges within the given top row and row count.
pub type EdgeSource<'a> = &'a dyn Fn(i32, u16, &mut dyn FnMut(Edge));

impl Canvas<'_> {
    /// Fills the polygon of `edges`, whose bounding box is `area`.
    #[inline(never)]
    pub(super) fn fill_from_edges(
        &mut self,
        area: Rect,
        edges: EdgeSource,
        span_routine: &SpanRoutine,
    ) {
        self.paint_in_parts(area, Point::new(i32::MAX, MAX_ROW_COUNT as i32), |mut to, corner| {
            if try_fill_monotone(to.rows(0, to.height), corner, edges, span_routine) {
                return;
            }
            let (mut top, band_height) = (0, (FLAG_WORD_COUNT / count_row_words(&to)) as u16);
            while top < to.height {
                let band: ClippedRegion = to.rows(top, band_height.min(to.height - top));
                fill_by_edge_flags(band, corner + Point::new(0, top.into()), edges, span_routine);
                top += band_height;
            }
        });
    }
}

/// Calls `visit` with each row of `edge`, and its crossing's column clamped to the `width` columns
/// from `left` and relative to them.
#[inline(always)]
fn for_each_clamped_crossing(edge: Edge, left: i32, width: u16, mut visit: impl FnMut(usize, u16)) {
    let right: i32 = left + i32::from(width);
    edge.for_each_crossing(|y, x| visit(y, (x.max(left).min(right) - left) as u16));
}

/// Fills `to`, whose top-left pixel is `corner`, and returns true, unless more than two edges cross
/// one of its rows.
#[inline(never)]
fn try_fill_monotone(
    to: ClippedRegion,
    corner: Point,
    edges: EdgeSource,
    span_routine: &SpanRoutine,
) -> bool {
    // Each crossing shifts its column into the row's dword. Every row has at least two crossings.
    let (mut rows, mut crossing_count) = ([0_u32; MAX_ROW_COUNT], 0_usize);
    let expected_count: usize = 2 * usize::from(to.height);
    edges(corner.y, to.height, &mut |edge| {
        crossing_count += edge.count_rows();
        if crossing_count <= expected_count {
            for_each_clamped_crossing(edge, corner.x, to.width, |y, x| {
                let row: &mut u32 = &mut rows[y % MAX_ROW_COUNT];
                *row = *row << 16 | u32::from(x);
            });
        }
    });
    if crossing_count != expected_count {
        return false;
    }
    let rows = (0..to.height.into()).zip(rows.iter());
    let mut batch = SpanBatch::new(to, *span_routine);
    for (y, &row) in rows {
        let (first, second) = ((row >> 16) as i32, (row & 0xFFFF) as i32);
        batch.push(y, first.min(second), first.max(second));
    }
    true
}

/// Returns the number of words that hold a flag for each column of `region`, and one more column.
#[inline(always)]
fn count_row_words(region: &ClippedRegion) -> usize {
    usize::from(region.width) / 32 + 1
}

/// Fills `to`, whose top-left pixel is `corner`, by the edge-flag algorithm: every crossing toggles
/// a pixel's bit, and the set bits delimit the spans.
#[inline(never)]
fn fill_by_edge_flags(
    to: ClippedRegion,
    corner: Point,
    edges: EdgeSource,
    span_routine: &SpanRoutine,
) {
    let (mut flags, row_words) = ([0_u32; FLAG_WORD_COUNT], count_row_words(&to));
    edges(corner.y, to.height, &mut |edge| {
        for_each_clamped_crossing(edge, corner.x, to.width, |y, x| {
            flags[y * row_words + usize::from(x / 32)] ^= 1 << (x % 32);
        });
    });
    let flags: &[u32] = &flags[..usize::from(to.height) * row_words];
    push_flagged_spans(flags, row_words, &mut SpanBatch::new(to, *span_routine));
}

/// Adds to `batch` the span between each pair of set bits in `flags`. A row is `row_words` words,
/// and has an even number of set bits.
#[inline(never)]
fn push_flagged_spans(flags: &[u32], row_words: usize, batch: &mut SpanBatch) {
    let (mut words, mut y, mut row_start) = (flags.iter(), 0, 0);
    let mut left: Option<i32> = None;
    while let Some(&(mut word)) = words.find(|&&word| word != 0) {
        let index: usize = flags.len() - words.len() - 1;
        while index - row_start >= row_words {
            (y, row_start) = (y + 1, row_start + row_words);
        }
        while word != 0 {
            let x = ((index - row_start) as u32 * 32 + word.trailing_zeros()) as i32;
            word &= word - 1;
            match left.take() {
                Some(left) => batch.push(y, left, x),
                None => left = Some(x),
            }
        }
    }
}
