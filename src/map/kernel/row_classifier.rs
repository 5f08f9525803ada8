//! Classifies one row of a map's cells, and draws the compiled tiles and the short opaque runs
//! that need no horizontal clipping.
//!
//! Each cell's descriptor is looked up in the tile set, which resolves its flips and animation.
//! The other runs of opaque descriptors then serve as a map row for
//! [`OpaqueTileBlit`](super::tiles::OpaqueTileBlit).

use core::ops::Range;
#[cfg(target_os = "none")]
use core::{mem::offset_of, ptr::NonNull};

use super::tiles::MAX_REGION_WIDTH;
use crate::base::kernel;
use crate::gfx::sprite::COMPILED_STRIDE;
use crate::sys::segment::{AlignedBuffer, Segment, SegmentMut};

/// The draw method of a tile in one orientation, in the low two bits, and the source in the other
/// bits.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct TileDrawDescriptor(pub u16);

impl TileDrawDescriptor {
    const METHOD_MASK: u16 = 3;
    const COMPILED: u16 = 1;
    const UNPREPARED: u16 = 2;
    pub const BLANK: Self = Self(3);

    /// Returns the descriptor of a tile that is copied from `offset` in the planes, a multiple of
    /// 8.
    pub const fn opaque(offset: u16) -> Self {
        Self(offset)
    }

    /// Returns the descriptor of a tile that is flipped while drawn. `tile` is the tile's 14 bits.
    pub const fn unprepared(tile: u16) -> Self {
        Self(tile << 2 | Self::UNPREPARED)
    }

    #[inline(always)]
    pub const fn is_compiled(self) -> bool {
        self.0 & Self::METHOD_MASK == Self::COMPILED
    }

    /// Returns the tile bits of a descriptor from [`Self::unprepared`].
    #[inline(always)]
    pub const fn tile(self) -> u16 {
        self.0 >> 2
    }

    /// Returns whether a compiled tile can start at `paragraph`. Its descriptor is its paragraph in
    /// the set, so only one paragraph in four has the right low bits.
    pub const fn can_start_compiled_tile(paragraph: usize) -> bool {
        paragraph as u16 & Self::METHOD_MASK == Self::COMPILED
    }
}

/// The field offsets of a compiled tile: a partly transparent tile that is ready to draw.
///
/// The code is that of a compiled sprite, with a group for each single row or column, because a
/// layer clips tiles at every edge of every frame.
pub mod compiled_tile {
    /// The distance in paragraphs to the tile's run-length-encoded (RLE) form.
    pub const RLE_DISTANCE: u16 = 0;
    /// The number of entry-point tables: 0, 1 for the rows, or 2 for the rows and the columns.
    pub const TABLE_COUNT: u16 = 2;
    /// The entry-point tables, which the code follows.
    pub const ENTRIES: u16 = 4;
}

/// The maximum number of cells in a row.
const MAX_CELL_COUNT: u16 = MAX_REGION_WIDTH as u16 / 8 + 1;

/// The longest opaque run that is faster to copy tile by tile than one scanline at a time.
const MAX_SHORT_RUN_LENGTH: u16 = 3;

/// The size of each list in a [`Scratch`]: a word per cell, and one more. The first list holds the
/// descriptors. The other two identify a cell by the offset at which its descriptor ends.
const LIST_BYTES: u16 = 2 * (MAX_CELL_COUNT + 1);
const RUNS: u16 = LIST_BYTES;
/// The run list can be full, and the assembly appends a terminator to it.
const DEFERRED: u16 = 2 * LIST_BYTES + 2;

pub type Scratch = AlignedBuffer<{ (DEFERRED + LIST_BYTES) as usize }>;

/// The state for classifying up to [`MAX_CELL_COUNT`] adjacent cells. Unlike other kernels'
/// parameters, the struct is reused for each row.
#[repr(C)]
pub struct TileRowClassifier<'a> {
    /// The assembly's temporary: first the far pointer through which it calls a compiled tile.
    pub code: [u16; 2],
    /// The map's row. `first_column` is the first cell to read, and the row wraps at
    /// `column_count`.
    pub cells: Segment<'a>,
    pub first_column: u16,
    pub column_count: u16,
    pub count: u16,
    /// The tile set. `descriptors` is its descriptor table.
    pub tiles: Segment<'a>,
    pub descriptors: Segment<'a>,
    /// The set's first plane. `plane_paragraphs` is the distance between planes.
    pub planes: Segment<'a>,
    pub plane_paragraphs: u16,
    /// The tile size in pixels: 8, 16 or 32.
    pub size: u16,
    /// The left shift that converts a descriptor's offset to pixels.
    pub pixel_shift: u8,
    /// The destination, at the compiled stride. `origin` is the offset of the first cell's top
    /// left.
    pub pixels: SegmentMut<'a>,
    pub origin: u16,
    /// The range of descriptor offsets for which tiles are drawn. `top` and `height` select the
    /// tile rows.
    pub drawn_range: [u16; 2],
    pub top: u16,
    pub height: u16,
    pub scratch: SegmentMut<'a>,
    /// The end offsets of the opaque-run list and the deferred-cell list.
    pub runs_end: u16,
    pub deferred_end: u16,
}

impl TileRowClassifier<'_> {
    #[cfg(target_os = "none")]
    #[inline(always)]
    pub fn run(&mut self) {
        ClassifyRow { classifier: self.into() }.run();
    }

    /// Returns the scratch lists, which start with each cell's descriptor and a spare word.
    #[inline(always)]
    pub fn lists(&self) -> Segment<'_> {
        self.scratch.shared()
    }

    /// Calls `visit` with each run of opaque cells that is not yet drawn.
    #[inline(always)]
    pub fn for_each_run(&mut self, mut visit: impl FnMut(&mut Self, Range<u16>)) {
        let mut list_offset = RUNS;
        while list_offset < self.runs_end {
            let ends = self.lists().dword_unchecked(list_offset);
            visit(self, ends as u16 / 2 - 1..(ends >> 17) as u16);
            list_offset += 4;
        }
    }

    /// Calls `visit` with each cell that is not opaque, not blank and not yet drawn.
    #[inline(always)]
    pub fn for_each_deferred(&mut self, mut visit: impl FnMut(&mut Self, u16, TileDrawDescriptor)) {
        let mut list_offset = DEFERRED;
        while list_offset < self.deferred_end {
            let offset = self.lists().word_unchecked(list_offset) - 2;
            let descriptor = TileDrawDescriptor(self.lists().word_unchecked(offset));
            visit(self, offset / 2, descriptor);
            list_offset += 2;
        }
    }
}

#[cfg(target_os = "none")]
struct ClassifyRow<'a> {
    classifier: NonNull<TileRowClassifier<'a>>,
}

// In the lookup pass, FS:BX is the cell after those to look up, and DX counts the remaining cells.
// In the classification pass, ES:DI points into the descriptors, BX into the run list, and SI is
// the offset of the top row's entry point in a compiled tile. In the short-run pass, FS:BX is the
// current run, and `runs_end` the end of the runs that are kept. DX is the plane, below the negated
// count of remaining scanlines; EAX steps both.
// Alignment: none is required.
// Break-even: see `MAX_SHORT_RUN_LENGTH`. On a 386, a call of `OpaqueTileBlit` takes 1,000 clocks.
kernel! {
    ClassifyRow { classifier: classifier }
    where {
        cells: offset_of!(TileRowClassifier, cells),
        first_column: offset_of!(TileRowClassifier, first_column),
        column_count: offset_of!(TileRowClassifier, column_count),
        count: offset_of!(TileRowClassifier, count),
        tiles: offset_of!(TileRowClassifier, tiles),
        descriptors: offset_of!(TileRowClassifier, descriptors),
        planes: offset_of!(TileRowClassifier, planes),
        plane: offset_of!(TileRowClassifier, plane_paragraphs),
        size: offset_of!(TileRowClassifier, size),
        pixel_shift: offset_of!(TileRowClassifier, pixel_shift),
        pixels: offset_of!(TileRowClassifier, pixels), origin: offset_of!(TileRowClassifier, origin),
        drawn_range: offset_of!(TileRowClassifier, drawn_range),
        top: offset_of!(TileRowClassifier, top),
        height: offset_of!(TileRowClassifier, height), scratch: offset_of!(TileRowClassifier, scratch),
        runs_end: offset_of!(TileRowClassifier, runs_end),
        deferred_end: offset_of!(TileRowClassifier, deferred_end),
        max_cell_count: MAX_CELL_COUNT, runs: RUNS, deferred: DEFERRED,
        tables: compiled_tile::TABLE_COUNT, entries: compiled_tile::ENTRIES,
        method_mask: TileDrawDescriptor::METHOD_MASK, unprepared: TileDrawDescriptor::UNPREPARED,
        blank: TileDrawDescriptor::BLANK.0, stride: COMPILED_STRIDE,
        max_short_run_length: MAX_SHORT_RUN_LENGTH,
    }
    "mov bp, [bp + {classifier}]",
    "mov ds, [bp + {descriptors}]", "mov fs, [bp + {cells}]", "mov es, [bp + {scratch}]", "xor di, di",
    // A descriptor's offset is the cell times 16 over the size: a left rotation by 1, 0 or 15.
    "mov cl, 19", "sub cl, [bp + {pixel_shift}]",
    "mov bx, [bp + {first_column}]", "mov dx, [bp + {count}]",
    "2:",
    "mov si, [bp + {column_count}]", "sub si, bx", "cmp si, dx", "jbe 3f",
    "mov si, dx",
    "3:",
    "sub dx, si", "add bx, si", "add bx, bx",
    "imul si, si, -7", "lea si, [si + 3f]", "jmp si",
    ".set .Lcell, -2 * {max_cell_count}",
    ".rept {max_cell_count}", "mov si, fs:[bx + .Lcell]", "rol si, cl", "movsw",
    ".set .Lcell, .Lcell + 2", ".endr",
    "3:",
    "xor bx, bx", "test dx, dx", "jnz 2b",

    // A sentinel after the last descriptor ends every scan.
    "mov word ptr es:[di], {unprepared}", "xor di, di",
    "mov bx, {runs}", "mov word ptr [bp + {deferred_end}], {deferred}",
    "mov ds, [bp + {pixels}]", "imul si, [bp + {top}], 2", "add si, {entries}",
    "2:",
    "mov ax, {blank}", "mov cx, {max_cell_count} + 1", "repe scasw",
    "mov ax, es:[di - 2]", "test al, {method_mask}", "jz 4f",
    "mov dx, di", "sub di, 2",
    "test al, {unprepared}", "jnz 3f",
    "cmp di, [bp + {drawn_range}]", "jb 3f", "cmp di, [bp + {drawn_range} + 2]", "jae 3f",
    "add ax, [bp + {tiles}]", "mov fs, ax", "cmp word ptr fs:[{tables}], 0", "je 3f",
    "mov [bp + 2], ax", "mov ax, fs:[si]", "mov [bp], ax",
    "mov cl, [bp + {pixel_shift}]", "shl di, cl", "add di, [bp + {origin}]", "mov cx, [bp + {height}]",
    ".byte 0xFF, 0x5E, 0", // `call far [bp]`
    "mov di, dx", "jmp 2b",
    "3:",
    "shr di, 1", "cmp di, [bp + {count}]", "je 6f",
    "mov di, [bp + {deferred_end}]", "mov ax, dx", "stosw", "mov [bp + {deferred_end}], di",
    "mov di, dx", "jmp 2b",
    "4:",
    "mov es:[bx], di",
    "5:",
    "test byte ptr es:[di], {method_mask}", "lea di, [di + 2]", "jz 5b",
    "sub di, 2", "mov es:[bx + 2], di", "add bx, 4", "jmp 2b",
    "6:",
    "mov word ptr [bp + {runs_end}], {runs}", "cmp bx, {runs}", "je 9f",

    "mov word ptr es:[bx], 0", "mov bx, {runs}", "mov fs, [bp + {scratch}]", "mov es, [bp + {pixels}]",
    "mov cx, [bp + {origin}]", "mov dx, [bp + {planes}]", "mov ax, [bp + {top}]", "test ax, ax", "jnz 8f",
    "7:",
    "sub cx, [bp + {size}]", "push cx",
    "mov [bp], dx", "mov ax, [bp + {height}]", "neg ax", "mov [bp + 2], ax",
    "mov eax, 0x10000", "mov ax, [bp + {plane}]", "xor cx, cx", "jmp 2f",
    "8:",
    "imul si, ax, {stride}", "add cx, si", "imul ax, [bp + {plane}]", "add dx, ax", "jmp 7b",
    "3:",
    "mov di, [bp + {runs_end}]", "mov fs:[di], si", "mov fs:[di + 2], dx",
    "add word ptr [bp + {runs_end}], 4",
    "4:",
    "add bx, 4",
    "2:",
    "mov si, fs:[bx]", "test si, si", "jz 8f",
    "mov dx, fs:[bx + 2]", "lea di, [si + 2 * {max_short_run_length}]", "cmp dx, di", "jae 3b",
    "cmp si, [bp + {drawn_range}]", "jbe 3b", "cmp dx, [bp + {drawn_range} + 2]", "ja 3b",
    ".irp shift, 3, 4, 5",
    r".if \shift < 5", r"cmp word ptr [bp + {size}], (1 << \shift)", "jne 7f", ".endif",
    "5:",
    "mov di, si", r"shl di, \shift - 1", "add di, [esp]", "mov si, fs:[si - 2]", "mov edx, [bp]",
    "6:",
    "mov ds, dx",
    r".if \shift == 3", "movsd", "movsd", ".else", r"mov cl, (1 << \shift) / 4", "rep movsd", ".endif",
    r"sub si, (1 << \shift)", r"add di, {stride} - (1 << \shift)", "add edx, eax", "jnc 6b",
    "mov si, fs:[bx]", "cmp si, fs:[bx + 2]", "je 4b",
    "add si, 2", "mov fs:[bx], si", "jmp 5b",
    "7:",
    ".endr",
    "8:",
    "pop cx",
    "9:",
}

#[cfg(not(target_os = "none"))]
impl TileRowClassifier<'_> {
    pub fn run(&mut self) {
        (self.runs_end, self.deferred_end) = (RUNS, DEFERRED);
        let mut in_run = false;
        for cell in 0..self.count {
            let word =
                self.cells.word_unchecked((self.first_column + cell) % self.column_count * 2);
            let descriptor =
                TileDrawDescriptor(self.descriptors.word_unchecked(word / (self.size / 8) * 2));
            let (cell_id, is_opaque) =
                ((2 * cell + 2).to_le_bytes(), descriptor.0 & TileDrawDescriptor::METHOD_MASK == 0);
            self.scratch.write_unchecked(2 * cell, &descriptor.0.to_le_bytes());
            let code = (descriptor.is_compiled()
                && (self.drawn_range[0]..self.drawn_range[1]).contains(&(2 * cell)))
            .then(|| self.tiles.skip(descriptor.0))
            .filter(|code| code.word_unchecked(compiled_tile::TABLE_COUNT) > 0);
            if is_opaque {
                if !in_run {
                    self.scratch.write_unchecked(self.runs_end, &cell_id);
                    self.runs_end += 4;
                }
                self.scratch.write_unchecked(self.runs_end - 2, &cell_id);
            } else if let Some(code) = code {
                let entry = code.word_unchecked(compiled_tile::ENTRIES + 2 * self.top);
                let origin = self.origin.wrapping_add(cell * self.size);
                crate::gfx::kernel::compiled::run(
                    code,
                    entry,
                    self.height,
                    self.pixels.skip(0),
                    origin,
                );
            } else if descriptor != TileDrawDescriptor::BLANK {
                self.scratch.write_unchecked(self.deferred_end, &cell_id);
                self.deferred_end += 2;
            }
            in_run = is_opaque;
        }
        self.draw_short_runs();
    }

    /// Draws the short runs that are within `drawn_range`, and removes them from the run list.
    fn draw_short_runs(&mut self) {
        let mut kept_end: u16 = RUNS;
        self.for_each_run(|this, cells| {
            let [first, end] = this.drawn_range.map(|offset| offset / 2);
            if cells.len() > MAX_SHORT_RUN_LENGTH.into() || cells.start < first || cells.end > end {
                this.scratch.set_word_unchecked(kept_end, 2 * cells.start + 2);
                this.scratch.set_word_unchecked(kept_end + 2, 2 * cells.end);
                kept_end += 4;
                return;
            }
            for cell in cells {
                let image: u16 = this.lists().word_unchecked(2 * cell);
                for y in this.top..this.top + this.height {
                    let plane = this.planes.skip(y * this.plane_paragraphs);
                    let offset = this.origin.wrapping_add(y * COMPILED_STRIDE + cell * this.size);
                    this.pixels.write_unchecked(offset, plane.bytes(image, this.size.into()));
                }
            }
        });
        self.runs_end = kept_end;
    }
}
