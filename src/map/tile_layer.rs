//! Draws a map with a tile set.
//!
//! A map of unflipped, unanimated, opaque tiles goes directly to the kernel. Any other map is drawn
//! one row at a time through a [`TileRowClassifier`].

use core::mem::MaybeUninit;

use super::occlusion::OcclusionMask;
use super::placement::Placement;
use super::target::RenderTarget;
use super::tile_set::layout::DESCRIPTOR_TABLE_PARAGRAPH;
use super::{Opacity, Tile, TileMap, TileSet};
use crate::gfx::Canvas;
use crate::gfx::kernel::runs::Runs;
use crate::gfx::kernel::{ClippedRegion, compiled};
use crate::gfx::pixel_op::PixelOp;
use crate::gfx::sprite::COMPILED_STRIDE;
use crate::gfx::sprite::frame_slice::FrameSlice;
use crate::map::kernel::flipped_tile::FlippedTileBlit;
use crate::map::kernel::row_classifier::{
    Scratch, TileDrawDescriptor, TileRowClassifier, compiled_tile,
};
use crate::map::kernel::tiles::{MAX_REGION_WIDTH, OpaqueTileBlit};
use crate::map::panics::{assert_tile_size, panic_missing_tile};
use crate::math::{Point, Rect};
use crate::sys::segment::{AlignedBuffer, Segment, SegmentMut};

pub const MAX_REGION_SIZE: Point = Point::new(MAX_REGION_WIDTH, i32::MAX);

/// A map with a tile set that is verified to contain all its tiles, as the kernels require.
#[derive(Clone, Copy)]
pub struct TileLayer<'a> {
    pub map: &'a TileMap,
    pub tiles: &'a TileSet,
}

impl<'a> TileLayer<'a> {
    #[inline(always)]
    #[track_caller]
    pub fn new(map: &'a TileMap, tiles: &'a TileSet) -> Self {
        assert_tile_size(tiles.size(), map.size);
        if map.required_tile_count > tiles.count() {
            panic_missing_tile(map.required_tile_count - 1, tiles.count());
        }
        Self { map, tiles }
    }

    #[inline(always)]
    pub fn side(self) -> u16 {
        self.map.size as u16
    }

    /// Returns whether every cell is opaque and already equals the offset of its image in a plane.
    #[inline(always)]
    pub fn is_plain(self) -> bool {
        let layout = &self.tiles.layout;
        self.map.irregular_cell_count == 0
            && layout.opaque_tile_count == layout.count
            && layout.animation_bytes == 0
    }

    /// Draws the map on `area`, which must be within the clip rectangle of `canvas`.
    #[inline(never)]
    pub fn draw(self, canvas: &mut Canvas, area: Rect, placement: &Placement) {
        let Some((visible, first)) = placement.clip_area(area) else { return };
        canvas.paint_in_parts(
            visible,
            MAX_REGION_SIZE,
            #[inline(always)]
            |to, corner| {
                let mut target = RenderTarget::new(to, corner);
                let (part, mut from) = (target.area, first);
                if corner != visible.top_left() {
                    from += corner - visible.top_left();
                    from = Point::new(from.x % placement.size.x, from.y % placement.size.y);
                }
                self.draw_clipped(&mut target, part, from, placement);
            },
        );
    }

    /// Draws the map on `strip` of `target`, which must be no larger than [`MAX_REGION_SIZE`].
    #[inline(always)]
    pub fn draw_strip(self, target: &mut RenderTarget, strip: Rect, placement: &Placement) {
        if let Some((part, from)) = placement.clip_area(strip) {
            self.draw_clipped(target, part, from, placement);
        }
    }

    /// Draws the map from its pixel `from` on `area` of `target`, all of which the map must cover.
    #[inline(always)]
    fn draw_clipped(
        self,
        target: &mut RenderTarget,
        area: Rect,
        from: Point,
        placement: &Placement,
    ) {
        // For a narrow map, the classifier's wrapping is cheaper than drawing each repetition.
        if self.is_plain() && (2 * placement.size.x >= area.width() || !placement.wraps.x()) {
            placement.split_at_repetitions(
                area,
                from,
                #[inline(always)]
                |part, from| {
                    let (row, y) = self.split_coordinate(from.y);
                    self.copy_opaque(target.subregion(part), self.map.row(row), from.x as u16, y);
                },
            );
        } else {
            self.draw_classified_rows(target.subregion(area), from);
        }
    }

    /// Splits the map coordinate `pixel` into a cell index and an offset within that cell.
    #[inline(always)]
    fn split_coordinate(self, pixel: i32) -> (u16, u16) {
        let (pixel, side) = (pixel as u16, self.side());
        (pixel >> side.trailing_zeros(), pixel & (side - 1))
    }

    /// Fills `to` from pixel (`x`, `y`) of `cells`, a row in which each cell is an image's offset.
    #[inline(always)]
    fn copy_opaque(self, to: ClippedRegion, cells: Segment, x: u16, y: u16) {
        OpaqueTileBlit {
            to,
            planes: self.tiles.plane(0),
            plane_paragraphs: self.tiles.layout.plane_paragraphs,
            size: self.side(),
            cells,
            row_paragraphs: self.map.row_paragraphs(),
            x,
            y,
            temporaries: MaybeUninit::uninit(),
        }
        .draw();
    }

    /// Fills `to` from the map's pixel `from`, wrapping as often as necessary.
    #[inline(never)]
    fn draw_classified_rows(self, to: ClippedRegion, from: Point) {
        let ClippedRegion { pixels, offset, stride, width, height } = to;
        let (side, mut scratch) = (self.side(), Scratch::uninitialised());
        let mut classifier = self.create_classifier(from.x, width, pixels, &mut scratch);
        // The region's pixel columns, relative to the first cell's left edge.
        let left = self.split_coordinate(from.x).1;
        let right = left + width;
        if stride == COMPILED_STRIDE {
            classifier.drawn_range =
                [2 * u16::from(left > 0), 2 * self.split_coordinate(right.into()).0];
        }
        let origin = offset.wrapping_sub(left);
        self.for_each_row(
            &mut classifier,
            from.y,
            height,
            #[inline(always)]
            |classifier, line| {
                if self.map.is_row_empty(classifier.cells) {
                    return;
                }
                let (top, height, start) =
                    (classifier.top, classifier.height, origin.wrapping_add(line * stride));
                classifier.origin = start.wrapping_sub(top.wrapping_mul(stride));
                classifier.run();
                classifier.for_each_run(
                    #[inline(always)]
                    |classifier, cells| {
                        let (x, end) = (left.max(cells.start * side), right.min(cells.end * side));
                        let (pixels, offset) = (classifier.pixels.skip(0), start.wrapping_add(x));
                        let to = ClippedRegion { pixels, offset, stride, width: end - x, height };
                        self.copy_opaque(to, classifier.scratch.shared(), x, top);
                    },
                );
                classifier.for_each_deferred(
                    #[inline(always)]
                    |classifier, cell, descriptor| {
                        let (x, end) = (left.max(cell * side), right.min((cell + 1) * side));
                        let (pixels, offset) = (classifier.pixels.skip(0), start.wrapping_add(x));
                        let to = ClippedRegion { pixels, offset, stride, width: end - x, height };
                        if descriptor.is_compiled() {
                            self.draw_compiled_tile(to, descriptor, x - cell * side, top);
                        } else {
                            self.draw_unprepared(to, Tile(descriptor.tile()), x - cell * side, top);
                        }
                    },
                );
            },
        );
    }

    /// Marks the blocks of `mask` that the opaque tiles occlude.
    pub fn mark_occluded(self, mask: &mut OcclusionMask, placement: &Placement) {
        let Some((part, from)) = placement.clip_area(mask.area()) else { return };
        if self.is_plain() {
            return mask.mark_occluded(part);
        } else if self.tiles.layout.opaque_tile_count == 0 {
            return;
        }
        let (side, mut scratch) = (i32::from(self.side()), Scratch::uninitialised());
        let mut no_pixels = AlignedBuffer::<0>::uninitialised();
        for skipped in (0..part.width()).step_by(MAX_REGION_WIDTH as usize) {
            let (x, width) = (
                (from.x + skipped) % placement.size.x,
                (part.width() - skipped).min(MAX_REGION_WIDTH),
            );
            let mut classifier =
                self.create_classifier(x, width as u16, no_pixels.segment_mut(), &mut scratch);
            let column = |cell: u16| {
                part.left + skipped + (i32::from(cell) * side - x % side).max(0).min(width)
            };
            let mut layer_mask = mask.rows_within(part);
            self.for_each_row(
                &mut classifier,
                from.y,
                part.height() as u16,
                #[inline(always)]
                |classifier, line| {
                    let (mut blocks, top) = (0, part.top + i32::from(line));
                    let lines = top..top + i32::from(classifier.height);
                    let rows = mask.rows_intersecting(lines);
                    if !self.map.is_row_empty(classifier.cells)
                        && mask.occluded_in(rows.clone()) != u32::MAX
                    {
                        classifier.run();
                        classifier.for_each_run(
                            #[inline(always)]
                            |_, cells| {
                                blocks |= layer_mask
                                    .blocks_within(column(cells.start), column(cells.end));
                            },
                        );
                    }
                    layer_mask.retain_blocks(rows, blocks);
                },
            );
            mask.merge(&layer_mask);
        }
    }

    /// Creates a classifier for `width` pixels from the map's pixel column `x`, with drawing
    /// disabled.
    #[inline(always)]
    fn create_classifier<'b>(
        self,
        x: i32,
        width: u16,
        pixels: SegmentMut<'b>,
        scratch: &'b mut Scratch,
    ) -> TileRowClassifier<'b>
    where
        'a: 'b,
    {
        let (side, columns, (first, left)) =
            (self.side(), self.map.columns, self.split_coordinate(x));
        TileRowClassifier {
            code: [0; 2],
            cells: self.map.row(0),
            first_column: first,
            column_count: columns,
            count: self.split_coordinate((left + width + side - 1).into()).0,
            tiles: self.tiles.segment(),
            descriptors: self.tiles.segment().skip(DESCRIPTOR_TABLE_PARAGRAPH),
            planes: self.tiles.plane(0),
            plane_paragraphs: self.tiles.layout.plane_paragraphs,
            size: side,
            pixel_shift: side.trailing_zeros() as u8 - 1,
            pixels,
            origin: 0,
            drawn_range: [0; 2],
            top: 0,
            height: 0,
            scratch: scratch.segment_mut(),
            runs_end: 0,
            deferred_end: 0,
        }
    }

    /// Calls `visit` for each row of cells in `lines` scanlines from the map's scanline `y`, with
    /// `classifier` set to that row and with the number of scanlines above it.
    #[inline(always)]
    fn for_each_row<'b>(
        self,
        classifier: &mut TileRowClassifier<'b>,
        y: i32,
        lines: u16,
        mut visit: impl FnMut(&mut TileRowClassifier<'b>, u16),
    ) where
        'a: 'b,
    {
        let (side, rows, mut line) = (self.side(), self.map.rows, 0);
        let (mut row, top) = self.split_coordinate(y);
        classifier.top = top;
        while line < lines {
            (classifier.cells, classifier.height) =
                (self.map.row(row), (side - classifier.top).min(lines - line));
            visit(classifier, line);
            (line, classifier.top) = (line + classifier.height, 0);
            row = if row + 1 < rows { row + 1 } else { 0 };
        }
    }

    /// Fills `to` from pixel (`left`, `top`) of a compiled tile whose row code cannot be used.
    #[inline(always)]
    fn draw_compiled_tile(
        self,
        to: ClippedRegion,
        descriptor: TileDrawDescriptor,
        left: u16,
        top: u16,
    ) {
        let (code, side) = (self.tiles.segment().skip(descriptor.0), self.side());
        if to.height == side
            && to.stride == COMPILED_STRIDE
            && code.word_unchecked(compiled_tile::TABLE_COUNT) == 2
        {
            let entry = code.word_unchecked(compiled_tile::ENTRIES + 2 * (side + left));
            compiled::run(code, entry, to.width, to.pixels, to.offset.wrapping_sub(left));
        } else {
            draw_runs(
                to,
                FrameSlice(code.skip(code.word_unchecked(compiled_tile::RLE_DISTANCE))),
                left,
                top,
            );
        }
    }

    /// Fills `to` from pixel (`left`, `top`) of a cell, by flipping the tile's base image.
    #[inline(never)]
    fn draw_unprepared(self, to: ClippedRegion, tile: Tile, left: u16, top: u16) {
        let Some(id) = tile.id() else { return };
        // For each axis: the image's first pixel, the pixel count, and the destination step.
        let mut start = to.offset;
        let mut axis = |is_flipped: bool, first: u16, len: u16, step: u16| {
            if !is_flipped {
                return (first, len, step);
            }
            start += (len - 1) * step;
            (self.side() - first - len, len, step.wrapping_neg())
        };
        let x = axis(tile.is_flipped_x(), left, to.width, 1);
        let y = axis(tile.is_flipped_y(), top, to.height, to.stride);
        let ((x, width, across), (y, height, down)) =
            if tile.is_flipped_diagonally() { (y, x) } else { (x, y) };
        FlippedTileBlit {
            pixels: to.pixels,
            start,
            across,
            down,
            planes: self.tiles.plane(y),
            plane_paragraphs: self.tiles.layout.plane_paragraphs,
            offset: self.tiles.layout.base_offset(id) + x,
            width,
            height,
            masked: self.tiles.is_masked() && self.tiles.opacity(id) != Opacity::Opaque,
        }
        .run();
    }
}

/// Fills `to` from pixel (`left`, `top`) of a cell, with an RLE image that may be smaller than the
/// cell.
#[inline(never)]
fn draw_runs(to: ClippedRegion, piece: FrameSlice, left: u16, top: u16) {
    let area = piece.area(-Point::new(left.into(), top.into()));
    let bounds = Rect { left: 0, top: 0, right: to.width.into(), bottom: to.height.into() };
    let Some(part) = area.intersection(bounds) else { return };
    let offset = to.offset + part.top as u16 * to.stride + part.left as u16;
    let to =
        ClippedRegion { offset, width: part.width() as u16, height: part.height() as u16, ..to };
    let source_offset = ((part.left - area.left) as u16, (part.top - area.top) as u16);
    Runs::new(to, piece, source_offset, false, PixelOp::PLAIN.into()).run();
}
