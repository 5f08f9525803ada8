//! Encodes frames for drawing, in the asset pipeline or on DOS. See [`super::frame_slice`]
//! for the layout.

use core::ops::Range;

use super::compiler::{self, COMPILED_STRIDE, GROUP_SIZE};
use super::frame_slice::{NEVER_FITS, Run, field};
use super::{Form, Sheet};
use crate::gfx::Surface;
use crate::gfx::kernel::compiled::MAX_COMPILED_HEIGHT;
use crate::gfx::kernel::dirty_cells::{BAND_ROWS, MAX_SHAPE_WIDTH};
use crate::gfx::writer::Writer;
use crate::math::{Point, Rect};

/// The maximum size of a slice in bytes, which keeps every offset within 16 bits.
const MAX_SLICE_BYTES: usize = 0xFF00;

/// The rectangle of a surface that is encoded as one slice.
#[derive(Clone, Copy)]
pub(super) struct SliceSource<'a> {
    surface: &'a Surface,
    area: Rect,
    mirrored: bool,
}

impl SliceSource<'_> {
    pub fn size(&self) -> (u16, u16) {
        (self.area.width() as u16, self.area.height() as u16)
    }

    /// Returns a function from a column to the pixel in row `y`.
    #[inline(always)]
    fn row(&self, y: u16) -> impl Fn(u16) -> u8 {
        let row = self.surface.row(self.area.top + i32::from(y));
        // `right + !x` equals `right - 1 - x`, so mirroring needs no branch.
        let (start, flip) = if self.mirrored { (self.area.right, !0) } else { (self.area.left, 0) };
        move |x| row.byte_unchecked((start as u16).wrapping_add(x ^ flip))
    }

    /// Calls `visit` with each run of opaque pixels in `columns` of row `y`.
    pub fn for_each_run(&self, y: u16, columns: Range<u16>, visit: &mut dyn FnMut(Range<u16>)) {
        let (pixel, mut x) = (self.row(y), columns.start);
        while x < columns.end {
            let start = x;
            while x < columns.end && pixel(x) != 0 {
                x += 1;
            }
            if x > start {
                visit(start..x);
            }
            x += 1;
        }
    }

    pub fn write_pixels(&self, y: u16, columns: Range<u16>, out: &mut Writer) {
        out.bytes_from(columns, self.row(y));
    }

    /// Returns this source cropped to the bounding box of its opaque pixels, which may be empty.
    fn trimmed(mut self) -> Self {
        let (width, height) = self.size();
        let mut bounds: Option<Rect> = None;
        for y in 0..height {
            self.for_each_run(y, 0..width, &mut |run| {
                let run = Rect::new(run.start.into(), y.into(), run.len() as i32, 1);
                bounds = Some(bounds.map_or(run, |bounds| bounds.union(run)));
            });
        }
        self.area = bounds.unwrap_or_default().moved(self.area.top_left());
        self
    }

    /// Returns how many leading rows fit in a slice without code, and the number of runs in them.
    fn measure_first_slice(&self) -> (u16, usize) {
        let (width, height) = self.size();
        let mut run_count = 0;
        for y in 0..height {
            let previous = run_count;
            self.for_each_run(y, 0..width, &mut |_| run_count += 1);
            let rows = usize::from(y + 1) * (usize::from(width) + 2);
            if usize::from(field::ROWS) + 2 + rows + run_count * usize::from(Run::SIZE)
                > MAX_SLICE_BYTES
            {
                return (y, previous);
            }
        }
        (height, run_count)
    }
}

/// Encodes the frame in `cell` of `surface`, and returns its byte offset in the block.
pub(crate) fn write_frame(surface: &Surface, cell: Rect, sheet: &Sheet, out: &mut Writer) -> usize {
    let source = SliceSource { surface, area: cell, mirrored: false }.trimmed();
    let anchor = sheet.anchor.unwrap_or_default();
    let pivot =
        if sheet.anchor.is_some() { Point::ZERO } else { Point::new(cell.width(), cell.height()) };
    let corner = source.area.top_left() - cell.top_left() - anchor;
    let frame = FrameEncoder { source, corner, pivot, anchor, form: sheet.form };

    let start = frame.write(out);
    if sheet.form >= Form::Mirrored {
        let left = pivot.x - corner.x - source.area.width();
        let (source, corner) =
            (SliceSource { mirrored: true, ..source }, Point::new(left, corner.y));
        let mirror = FrameEncoder { source, corner, ..frame }.write(out);
        out.link(start, field::MIRROR, mirror);
    }
    start
}

/// The source pixels and the header values of a frame that is being encoded.
#[derive(Clone, Copy)]
struct FrameEncoder<'a> {
    source: SliceSource<'a>,
    corner: Point,
    pivot: Point,
    anchor: Point,
    form: Form,
}

impl FrameEncoder<'_> {
    /// Writes the frame as a chain of slices, and returns the first slice's byte offset.
    fn write(mut self, out: &mut Writer) -> usize {
        let start = out.start_section();
        let mut slice_start = start;
        loop {
            let (rows, run_count) = self.source.measure_first_slice();
            let mut slice = self;
            slice.source.area.bottom = slice.source.area.top + i32::from(rows);
            self.source.area.top += i32::from(rows);
            self.corner.y += i32::from(rows);

            slice.write_data(slice_start, run_count, out);
            if self.source.area.is_empty() {
                if slice_start == start && !slice.source.area.is_empty() {
                    slice.write_code(out);
                }
                return start;
            }
            let previous = core::mem::replace(&mut slice_start, out.start_section());
            out.link(previous, field::NEXT, slice_start);
        }
    }

    /// Writes the header, the `run_count` runs and the pixels of the slice at `slice_start`.
    fn write_data(&self, slice_start: usize, run_count: usize, out: &mut Writer) {
        let (width, height) = self.source.size();
        out.reserve(usize::from(field::ROWS + 2 * (height + 1)));
        let pixels = out.offset() + run_count as u16 * Run::SIZE;
        for (field, value) in [
            (field::LEFT, self.corner.x),
            (field::TOP, self.corner.y),
            (field::COMPILED_WIDTH, NEVER_FITS),
            (field::HEIGHT, height.into()),
            (field::WIDTH, width.into()),
            (field::PIXELS, pixels.into()),
            (field::PIVOT_X, self.pivot.x),
            (field::PIVOT_Y, self.pivot.y),
            (field::ANCHOR_X, self.anchor.x),
            (field::ANCHOR_Y, self.anchor.y),
        ] {
            out.set(slice_start + usize::from(field), &value.to_le_bytes());
        }
        out.set_word(field::ROWS + 2 * height, pixels);
        let mut corner_cuts: [u16; 4] = [width.min(height); 4];
        for y in 0..height {
            out.set_word(field::ROWS + 2 * y, out.offset());
            self.source.for_each_run(y, 0..width, &mut |run| {
                let (right, below): (u16, u16) = (width - run.end, height - 1 - y);
                let distances: [u16; 4] =
                    [run.start + y, right + below, run.start + below, right + y];
                for (cut, distance) in corner_cuts.iter_mut().zip(distances) {
                    *cut = distance.min(*cut);
                }
                let first = pixels + y * width + run.start;
                out.bytes(
                    [run.start, y, run.end - run.start, first].map(u16::to_le_bytes).as_flattened(),
                );
            });
        }
        for (field, cut) in field::CORNER_CUTS.into_iter().zip(corner_cuts) {
            out.set_word(field, cut);
        }
        (0..height).for_each(|y| self.source.write_pixels(y, 0..width, out));
    }

    /// Appends the table with which a backdrop marks only the cells that the slice draws on.
    fn write_band_extents(&self, out: &mut Writer) {
        let (width, height) = self.source.size();
        if width > MAX_SHAPE_WIDTH
            || out.section_len() + 2 * usize::from(height + BAND_ROWS) > MAX_SLICE_BYTES
        {
            return;
        }
        out.set_word(field::BAND_EXTENTS, out.offset());
        // The first column and the end of the opaque pixels in each of the last rows.
        let mut rows: [(u16, u16); BAND_ROWS as usize] = [(width, 0); _];
        for y in 0..height + BAND_ROWS - 1 {
            let row: &mut (u16, u16) = &mut rows[usize::from(y % BAND_ROWS)];
            *row = (width, 0);
            if y < height {
                self.source
                    .for_each_run(y, 0..width, &mut |run| *row = (row.0.min(run.start), run.end));
            }
            let last: u16 = rows.iter().fold(1, |end, row| end.max(row.1)) - 1;
            let first: u16 = rows.iter().fold(last, |start, row| start.min(row.0));
            out.bytes(&[first as u8, last as u8]);
        }
    }

    /// Appends the code that `form` selects, omitting any that would overflow the slice.
    fn write_code(&self, out: &mut Writer) {
        let (width, height) = self.source.size();
        let append_code =
            |compile: fn(&SliceSource, &mut Writer) -> u16, field, out: &mut Writer| {
                // A pixel needs at most five bytes of code, so small slices need no counting pass.
                let max_code_bytes = 5 * usize::from(width) * usize::from(height) + 512;
                if out.section_len() + max_code_bytes > MAX_SLICE_BYTES {
                    let mut counter = out.to_counter();
                    compile(&self.source, &mut counter);
                    if counter.section_len() > MAX_SLICE_BYTES {
                        return None;
                    }
                }
                let table = compile(&self.source, out);
                out.set_word(field, table);
                Some(table)
            };
        if self.form >= Form::Compiled
            && width <= COMPILED_STRIDE
            && usize::from(height) <= MAX_COMPILED_HEIGHT
        {
            if let Some(table) = append_code(compiler::compile_rows, field::ROW_CODE, out) {
                let groups = height.div_ceil(GROUP_SIZE);
                out.set_word(field::COMPILED_WIDTH, width);
                out.set_word(field::ENTRY, table + 2 * groups);
                out.set_word(field::GROUPS, groups);
                self.write_band_extents(out);
            }
            if self.form >= Form::Edged && width <= COMPILED_STRIDE - GROUP_SIZE {
                append_code(compiler::compile_columns, field::COLUMN_CODE, out);
            }
        }
    }
}
