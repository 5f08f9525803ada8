//! Selects the fastest way to draw a frame that is neither scaled nor rotated.

use core::ops::Range;

use super::compiler::{COMPILED_STRIDE, GROUP_SIZE};
use super::frame::Frame;
use super::frame_slice::{FrameSlice, field};
use crate::gfx::Canvas;
use crate::gfx::kernel::runs::Runs;
use crate::gfx::kernel::span_routine::SpanRoutine;
use crate::gfx::kernel::{ClippedRegion, compiled};
use crate::gfx::pixel_op::{Colour, PixelOp};
use crate::math::Point;

impl Canvas<'_> {
    /// Draws `frame` with its anchor at `position`. `frame` is a [`Frame`] with its options, or a
    /// sprite, whose first frame is drawn.
    // Only the dispatch is inlined, so a game links only the code for the options that it uses.
    #[doc(alias = "draw_sprite")]
    #[inline(always)]
    pub fn draw<'a>(&mut self, frame: impl Into<Frame<'a>>, position: impl Into<Point>) {
        let (frame, position) = (frame.into(), position.into());
        let is_plain = frame.pixel_op.is_plain();
        let stored =
            if frame.flip_x { frame.frame_slice.mirror() } else { Some(frame.frame_slice) };
        match (frame.matrix, stored) {
            (None, Some(frame_slice)) if is_plain && !frame.flip_y => {
                self.draw_plain(frame_slice, frame.stored_origin(position))
            }
            (None, Some(frame_slice)) => {
                let (position, flips) = (frame.stored_origin(position), [false, frame.flip_y]);
                let kernel: fn(Runs) = match frame.pixel_op {
                    PixelOp { colour: Colour::Own, blend: None } => |runs| runs.run(),
                    PixelOp { colour: Colour::Own, blend: Some(_) } => |runs| runs.blend(),
                    PixelOp { colour: Colour::Solid(_), blend: None } => |runs| runs.fill(),
                    _ => |runs| runs.paint(),
                };
                self.draw_runs(frame_slice, position, flips, frame.pixel_op.into(), kernel)
            }
            (None, None) => {
                let (position, flips) = (frame.origin(position), [true, frame.flip_y]);
                let kernel: fn(Runs) = if is_plain {
                    |runs| runs.copy_mirrored()
                } else {
                    |runs| runs.paint_mirrored()
                };
                self.draw_runs(frame.frame_slice, position, flips, frame.pixel_op.into(), kernel)
            }
            _ if is_plain => self.draw_transformed(&frame.geometry(), position),
            _ => self.draw_transformed_with(&frame.geometry(), position, frame.pixel_op.into()),
        }
    }

    #[inline(always)]
    fn draw_plain(&mut self, frame_slice: FrameSlice, position: Point) {
        if !compiled::run_if_visible(self, frame_slice, position) {
            self.draw_clipped(frame_slice, position);
        } else if let Some(dirty_mask) = &self.dirty_mask {
            (dirty_mask.mark_slice)(self, frame_slice, position);
        }
    }

    #[inline(never)]
    fn draw_clipped(&mut self, frame_slice: FrameSlice, position: Point) {
        // A COM omits this shortcut to save code.
        if !cfg!(feature = "com")
            && frame_slice.word::<{ field::ROW_CODE }>() == 0
            && self.try_copy_runs(frame_slice, position)
        {
            return;
        }
        // A restored edge strip may wrap to the row above or below, so both rows must exist.
        let (area, clip) = (frame_slice.area(position), self.clip());
        let between_rows = area.top > clip.top && area.bottom < clip.bottom;
        self.paint_slices(
            frame_slice,
            position,
            [false; 2],
            #[inline(always)]
            |mut to, slice, (left, top)| {
                let mut remaining_rows = 0..to.height;
                // A COM omits this path, which costs a kilobyte of code, and draws clipped sprites
                // from runs.
                if !cfg!(feature = "com")
                    && to.stride == COMPILED_STRIDE
                    && slice.word::<{ field::ROW_CODE }>() != 0
                {
                    if to.width == slice.word::<{ field::WIDTH }>() {
                        remaining_rows = draw_rows(&mut to, slice, top);
                    } else if between_rows && slice.word::<{ field::COLUMN_CODE }>() != 0 {
                        return draw_columns(to, slice, left);
                    }
                }
                if !remaining_rows.is_empty() {
                    draw_from_runs(&mut to, slice, (left, top), remaining_rows);
                }
            },
        );
    }

    /// Draws a frame from its runs, flipped about `position` on each axis that `flips` selects.
    /// `kernel` must mirror the runs if `flips[0]` is set.
    #[inline(never)]
    fn draw_runs(
        &mut self,
        frame_slice: FrameSlice,
        position: Point,
        flips: [bool; 2],
        span_routine: SpanRoutine,
        kernel: fn(Runs),
    ) {
        let mut corner: Point = frame_slice.point::<{ field::LEFT }>();
        if flips[0] {
            corner.x = -corner.x - frame_slice.size().x;
        }
        if flips[1] {
            corner.y = -corner.y - frame_slice.size().y;
        }
        match self.try_unclipped_region(frame_slice, position + corner) {
            Some(to) => kernel(Runs::new(to, frame_slice, (0, 0), flips[1], span_routine)),
            None => self.draw_runs_clipped(frame_slice, position, flips, span_routine, kernel),
        }
    }

    /// Copies a frame from its runs if it is one fully visible slice. Returns whether it is.
    #[inline(never)]
    fn try_copy_runs(&mut self, frame_slice: FrameSlice, position: Point) -> bool {
        let corner: Point = position + frame_slice.point::<{ field::LEFT }>();
        let Some(to) = self.try_unclipped_region(frame_slice, corner) else { return false };
        Runs::new(to, frame_slice, (0, 0), false, PixelOp::PLAIN.into()).run();
        true
    }

    /// Marks the frame's bounding box at `corner` dirty and returns its region, if the frame is one
    /// fully visible slice on a canvas with the screen's stride. Most frames are, and this is a
    /// third of the work of clipping.
    #[inline(always)]
    fn try_unclipped_region(
        &mut self,
        frame_slice: FrameSlice,
        corner: Point,
    ) -> Option<ClippedRegion<'_>> {
        let (corner, size): (Point, Point) = (corner + self.shift, frame_slice.size());
        let max_corner: Point = Point::new(self.direct_width, self.visible.y) - size;
        let is_inside: bool =
            (0..=max_corner.x).contains(&corner.x) && (0..=max_corner.y).contains(&corner.y);
        if !is_inside || size.y == 0 || frame_slice.next_slice().is_some() {
            return None;
        }
        if let Some(dirty_mask) = &mut self.dirty_mask {
            dirty_mask.mark(corner + self.corner, size);
        }
        Some(ClippedRegion {
            offset: self.direct_offset + corner.y as u16 * COMPILED_STRIDE + corner.x as u16,
            pixels: self.pixels.skip(0),
            stride: COMPILED_STRIDE,
            width: size.x as u16,
            height: size.y as u16,
        })
    }

    /// Draws a frame as [`Self::draw_runs`] does, with clipping.
    #[inline(never)]
    fn draw_runs_clipped(
        &mut self,
        frame_slice: FrameSlice,
        position: Point,
        flips: [bool; 2],
        span_routine: SpanRoutine,
        kernel: fn(Runs),
    ) {
        self.paint_slices(frame_slice, position, flips, |to, slice, clipped_size| {
            kernel(Runs::new(to, slice, clipped_size, flips[1], span_routine));
        });
    }

    /// Calls `draw` with each visible region of each slice, and the numbers of columns and rows
    /// that are clipped before the region.
    #[inline(always)]
    fn paint_slices(
        &mut self,
        frame_slice: FrameSlice,
        position: Point,
        flips: [bool; 2],
        mut draw: impl FnMut(ClippedRegion, FrameSlice, (u16, u16)),
    ) {
        let mirror = |edge: i32, axis: i32| axis.wrapping_sub(edge.wrapping_sub(axis));
        let mut next = Some(frame_slice);
        while let Some(slice) = next {
            let mut area = slice.area(position);
            if flips[0] {
                (area.left, area.right) =
                    (mirror(area.right, position.x), mirror(area.left, position.x));
            }
            if flips[1] {
                (area.top, area.bottom) =
                    (mirror(area.bottom, position.y), mirror(area.top, position.y));
            }
            self.paint(
                area,
                #[inline(always)]
                |to, corner| {
                    draw(to, slice, ((corner.x - area.left) as u16, (corner.y - area.top) as u16));
                },
            );
            next = slice.next_slice();
        }
    }
}

/// Draws the slice from row `top` to the end of the last complete group, with compiled code for
/// complete groups. Returns the rows of `to` that remain to be drawn.
#[inline(always)]
fn draw_rows(to: &mut ClippedRegion, frame_slice: FrameSlice, top: u16) -> Range<u16> {
    let (bottom, height) = (top + to.height, frame_slice.word::<{ field::HEIGHT }>());
    let first = top.div_ceil(GROUP_SIZE);
    let end = if bottom == height { bottom.div_ceil(GROUP_SIZE) } else { bottom / GROUP_SIZE };
    if first >= end {
        return 0..to.height;
    }
    let entry =
        frame_slice.segment().word_unchecked(frame_slice.word::<{ field::ROW_CODE }>() + 2 * first);
    let origin = to.offset.wrapping_sub(top * COMPILED_STRIDE);
    compiled::run(frame_slice.segment(), entry, end - first, to.pixels.skip(0), origin);
    if top < first * GROUP_SIZE {
        draw_from_runs(to, frame_slice, (0, top), 0..first * GROUP_SIZE - top);
    }
    end * GROUP_SIZE - top..to.height
}

/// Draws `rows` of the region `to`, which shows the slice from column `left` and row `top`.
#[inline(never)]
fn draw_from_runs(
    to: &mut ClippedRegion,
    frame_slice: FrameSlice,
    (left, top): (u16, u16),
    rows: Range<u16>,
) {
    let to = to.rows(rows.start, rows.end - rows.start);
    Runs::new(to, frame_slice, (left, top + rows.start), false, PixelOp::PLAIN.into()).run();
}

/// Draws every visible group of columns, and restores the pixels overwritten on either side of
/// `to`.
#[inline(always)]
fn draw_columns(to: ClippedRegion, frame_slice: FrameSlice, left: u16) {
    let (right, width) = (left + to.width, frame_slice.word::<{ field::WIDTH }>());
    let (first, end) = (left / GROUP_SIZE, right.div_ceil(GROUP_SIZE));
    let entry = frame_slice
        .segment()
        .word_unchecked(frame_slice.word::<{ field::COLUMN_CODE }>() + 2 * first);
    let spills = [left != first * GROUP_SIZE, right != width.min(end * GROUP_SIZE)];
    compiled::run_preserving_edges(frame_slice.segment(), entry, end - first, to, left, spills);
}
