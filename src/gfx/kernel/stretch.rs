//! Draws a sprite with axis-aligned scaling. The result equals that of `texture`, with far less
//! work.
//!
//! One table gives each texel's first column, and another each column's texel. Each run is expanded
//! once, with no transparency test, and copied to the other rows that show the same texel row. With
//! a span routine, the run is expanded into a row buffer and drawn from there.
//!
//! Registers: DS is the slice and ES:DI the destination. BX is the current run, and BP points into
//! a table while a run is expanded. Copies of 64 pixels or more are aligned. From a scale of 1.45
//! to 2, one word store per texel is faster than a table lookup per column.

#[cfg(target_os = "none")]
use core::mem::{MaybeUninit, offset_of};
use core::ops::Range;

use super::ClippedRegion;
use super::span_routine::SpanRoutine;
use super::texture::Axis;
use crate::base::kernel;
use crate::gfx::sprite::frame_slice::FrameSlice;
#[cfg(target_os = "none")]
use crate::gfx::sprite::frame_slice::{Run, field};
use crate::sys::segment::AlignedBuffer;

/// The maximum width of a region, in pixels.
pub const MAX_WIDTH: i32 = 320;
/// The maximum number of the slice's columns that a region covers.
pub const MAX_TEXEL_COUNT: i32 = 320;
/// The maximum change of `u` per column, which is a scale of 1/8.
pub const MAX_STEP: u32 = 8 << 16;

/// Returns the range of the slice's columns that a region of `width` pixels covers, which may be
/// empty.
#[inline(always)]
fn find_visible_texels(frame_slice: FrameSlice, u: Axis, width: u16) -> Range<i32> {
    let (first, last): (i32, i32) = (u.start, u.start + u.across * (i32::from(width) - 1));
    (first.min(last) >> 16).max(0)..((first.max(last) >> 16) + 1).min(frame_slice.size().x)
}

/// Draws the slice in `to`. `u` must vary only across, by 1 to [`MAX_STEP`] per column, and `v`
/// only down.
#[cfg(not(target_os = "none"))]
pub fn draw(to: ClippedRegion, frame_slice: FrameSlice, u: Axis, v: Axis) {
    assert!(i32::from(to.width) <= MAX_WIDTH && u.down == 0 && v.across == 0);
    assert!((1..=MAX_STEP).contains(&u.across.unsigned_abs()));
    assert!(find_visible_texels(frame_slice, u, to.width).len() <= MAX_TEXEL_COUNT as usize);
    super::texture::draw(to, frame_slice, u, v);
}

/// Draws the slice as [`draw`] does, but through a span routine.
#[cfg(not(target_os = "none"))]
pub fn paint(
    mut to: ClippedRegion,
    frame_slice: FrameSlice,
    u: Axis,
    v: Axis,
    span_routine: SpanRoutine,
) {
    let (mut row_buffer, width) =
        (AlignedBuffer::<{ MAX_WIDTH as usize }>::uninitialised(), to.width);
    let mut row = row_buffer.segment_mut();
    for y in 0..to.height {
        row.bytes_mut(0, width.into()).fill(0);
        let v = Axis { start: v.start + v.down * i32::from(y), ..v };
        draw(
            ClippedRegion { offset: 0, pixels: row.skip(0), stride: 0, width, height: 1 },
            frame_slice,
            u,
            v,
        );
        let (to, from) = (to.rows(y, 1), row.shared());
        super::masked::Masked { to, from, offset: 0, stride: 0, span_routine }.run();
    }
}

// Inlining would add the tables to the stack of every rotated draw.
#[cfg(target_os = "none")]
#[inline(never)]
pub fn draw(to: ClippedRegion, frame_slice: FrameSlice, u: Axis, v: Axis) {
    stretch(to, frame_slice, u, v, None);
}

#[cfg(target_os = "none")]
#[inline(never)]
pub fn paint(
    to: ClippedRegion,
    frame_slice: FrameSlice,
    u: Axis,
    v: Axis,
    span_routine: SpanRoutine,
) {
    let ClippedRegion { offset, pixels, stride, width, height } = to;
    let mut row_buffer = AlignedBuffer::<{ MAX_WIDTH as usize }>::uninitialised();
    let row =
        ClippedRegion { offset: 0, pixels: row_buffer.segment_mut(), stride: 0, width, height };
    stretch(
        row,
        frame_slice,
        u,
        v,
        Some(Destination { end: offset + height * stride, pixels, stride, span_routine }),
    );
}

#[cfg(target_os = "none")]
#[inline(always)]
fn stretch(
    mut to: ClippedRegion,
    frame_slice: FrameSlice,
    u: Axis,
    v: Axis,
    destination: Option<Destination>,
) {
    /// The magnitudes of `u.across` at which a texel covers one or two columns, and on average enough
    /// to repay a store per texel.
    const WORD_STORE_STEPS: Range<u32> = 0x8000..0xB000;

    let visible_texels: Range<i32> = find_visible_texels(frame_slice, u, to.width);
    if visible_texels.is_empty() {
        return;
    }
    // Negated if necessary so that it increases, u reaches the edge of texel t at column
    // (t·unit − before) / step.
    let (columns, step) = (to.width.into(), u.across.unsigned_abs());
    let (unit, start) = if u.across < 0 { (-1 << 16, !u.start) } else { (1 << 16, u.start) };
    let is_solid: bool =
        destination.as_ref().is_some_and(|destination| destination.span_routine.is_solid);
    let stores_words: bool = !is_solid && WORD_STORE_STEPS.contains(&step);
    if stores_words && u.across < 0 {
        // A mirrored texel's word ends at its edge.
        to.offset = to.offset.wrapping_sub(2);
    }
    Stretch {
        to,
        from: frame_slice.segment(),
        u,
        v,
        unit,
        before: start + 1 - step as i32,
        step,
        columns,
        first_texel: visible_texels.start as u16,
        texel_count: (visible_texels.end - visible_texels.start) as u16,
        max_jump_pixels: if is_solid { 0 } else { 32 },
        stores_words,
        is_buffered: destination.is_some(),
        destination: destination.map_or(MaybeUninit::uninit(), MaybeUninit::new),
        repeats: MaybeUninit::uninit(),
        last_run: MaybeUninit::uninit(),
        copy_stride: MaybeUninit::uninit(),
        copy_gap: MaybeUninit::uninit(),
        edges: MaybeUninit::uninit(),
        texels: MaybeUninit::uninit(),
    }
    .run();
}

#[cfg(target_os = "none")]
#[repr(C)]
struct Stretch<'a> {
    to: ClippedRegion<'a>,
    from: crate::sys::segment::Segment<'a>,
    u: Axis,
    v: Axis,
    unit: i32,
    before: i32,
    step: u32,
    columns: u32,
    /// The visible columns of the slice.
    first_texel: u16,
    texel_count: u16,
    /// The maximum number of pixels that one jump expands, or 0 if the span routine ignores the
    /// source.
    max_jump_pixels: u16,
    /// The number of rows that show the current texel row. `last_run` is the end of that row's
    /// runs.
    repeats: MaybeUninit<u16>,
    last_run: MaybeUninit<u16>,
    /// The stride of the rows to which a run is copied. `copy_gap` is that minus the run's length.
    copy_stride: MaybeUninit<u16>,
    copy_gap: MaybeUninit<u16>,
    /// Whether runs are expanded by texel through `edges`, instead of by column through `texels`.
    stores_words: bool,
    is_buffered: bool,
    destination: MaybeUninit<Destination<'a>>,
    /// The column at each edge of the visible texels. The loop that fills it writes groups of four.
    edges: MaybeUninit<[u16; MAX_TEXEL_COUNT as usize + 2]>,
    texels: MaybeUninit<[u16; MAX_WIDTH as usize]>,
}

/// The real destination, when [`Stretch::to`] is a row buffer.
#[cfg(target_os = "none")]
struct Destination<'a> {
    /// The offset of the row below the destination's last row.
    end: u16,
    pixels: crate::sys::segment::SegmentMut<'a>,
    stride: u16,
    span_routine: SpanRoutine<'a>,
}

/// Expands to the offset within [`Stretch`] of a field of its `destination`.
#[cfg(target_os = "none")]
macro_rules! destination_field {
    ($($field:ident).+) => {
        offset_of!(Stretch, destination) + offset_of!(Destination, $($field).+)
    };
}

/// Converts the texel edge in EAX to the first column past that edge, clamped to the region.
#[cfg(target_os = "none")]
macro_rules! column_of_edge {
    () => {
        "imul eax, [bp + {unit}]
        sub eax, [bp + {before}]
        jns 5f
        xor eax, eax
        5: cdq
        div dword ptr [bp + {step}]
        cmp eax, [bp + {columns}]
        jb 5f
        mov ax, [bp + {columns}]
        5:"
    };
}

/// Expands `$pairs` pairs of pixels through the table that ends at BP, in 11 bytes of code per
/// pair.
#[cfg(target_os = "none")]
macro_rules! expand_pairs {
    ($pairs:literal) => {
        concat!(
            ".set .Lentry, -4 * ",
            $pairs,
            "
            .rept ",
            $pairs,
            "
            mov si, [bp + .Lentry]
            mov al, [bx + si]
            mov si, [bp + .Lentry + 2]
            mov ah, [bx + si]
            stosw
            .set .Lentry, .Lentry + 4
            .endr"
        )
    };
}

kernel! {
    Stretch {
        row: to.offset, segment: to.pixels, stride: to.stride, height: to.height, from: from,
        u: u.start, u_across: u.across, v: v.start, v_down: v.down, unit: unit, before: before,
        step: step, columns: columns, repeats: repeats, last_run: last_run, texels: texels, edges: edges,
        first_texel: first_texel, texel_count: texel_count, copy_stride: copy_stride, copy_gap: copy_gap,
        max_jump_pixels: max_jump_pixels, stores_words: stores_words, is_buffered: is_buffered,
    }
    where {
        rows: field::ROWS, texel_rows: field::HEIGHT, pixels: Run::PIXELS,
        x: Run::X, len: Run::LEN, size: Run::SIZE,
        destination_end: destination_field!(end), destination_segment: destination_field!(pixels), destination_stride: destination_field!(stride),
        routine: destination_field!(span_routine.routine), table: destination_field!(span_routine.table),
        argument: destination_field!(span_routine.argument),
    }
    // The inner edges step from AX by SI, with fractions in EDX and EBX. The fractions are rounded
    // up, and their total error is less than 1 / `step`, so AX is exact.
    "mov ecx, [bp + {step}]", "mov eax, 0x10000", "xor edx, edx", "div ecx", "mov si, ax",
    "xor eax, eax", "div ecx", "movsx ebx, byte ptr [bp + {unit} + 3]",
    "xor si, bx", "xor ebx, eax", "add ebx, 1", "adc si, 0",
    "movzx eax, word ptr [bp + {first_texel}]", "push eax", column_of_edge!(),
    "lea di, [bp + {edges}]", "stosw",
    "pop eax", "inc ax", "imul eax, [bp + {unit}]", "sub eax, [bp + {before}]",
    "xor edx, edx", "div ecx", "push ax", "xor eax, eax", "div ecx", "mov edx, eax", "inc edx", "pop ax",
    "mov cx, [bp + {texel_count}]",
    "2:", ".rept 4", "stosw", "add edx, ebx", "adc ax, si", ".endr", "sub cx, 4", "jg 2b",
    "movzx eax, word ptr [bp + {texel_count}]", "mov di, ax", "add di, di", "add ax, [bp + {first_texel}]",
    column_of_edge!(), "mov [bp + di + {edges}], ax",

    "cmp byte ptr [bp + {stores_words}], 0", "jne 3f",
    "lea di, [bp + {texels}]", "mov cx, [bp + {columns}]",
    "mov dx, [bp + {u}]", "mov ax, [bp + {u} + 2]", "mov bx, [bp + {u_across}]", "mov si, [bp + {u_across} + 2]",
    "2:", ".rept 8", "stosw", "add dx, bx", "adc ax, si", ".endr", "sub cx, 8", "jg 2b",
    "3:",
    "mov es, [bp + {segment}]", "mov ds, [bp + {from}]",
    "mov ax, [bp + {stride}]", "cmp byte ptr [bp + {is_buffered}], 0", "je 2f",
    "mov ax, [bp + {destination_stride}]", "mov fs, [bp + {table}]",
    "2:", "mov [bp + {copy_stride}], ax",
    "xor eax, eax", "xor edx, edx", "mov cx, [bp + {height}]", "jmp 20f",

    // Expansion by column: the run at BX covers the DX columns from DI up to AX. A run of up to 32
    // pixels is one jump: into the pairs, or to an odd pixel that precedes them.
    ".pushsection .rodata.treize_stretch, \"a\"", ".balign 2", "22:", ".popsection",
    "36:",
    "jz 8f", "xchg ax, di", "neg dx", "jmp 4f",
    "35:",
    "mov di, [bp + di + {edges}]", "mov dx, ax", "sub dx, di", "jle 36b",
    "4:",
    "push bx", "mov cx, bp",
    "mov si, [bx + {x}]", "mov bx, [bx + {pixels}]", "sub bx, si", "add di, [bp + {row}]",
    "push dx", "cmp dx, [bp + {max_jump_pixels}]", "lea bp, [ebp + 2 * eax + {texels}]", "ja 4f",
    "jmp word ptr ss:[2 * edx + 22b]",
    "4:",
    "mov si, cx", "cmp word ptr ss:[si + {max_jump_pixels}], 0", "jne 4f",
    "add di, dx", "jmp 5f",
    "4:",
    "sub dx, 32", "sub bp, dx", "sub bp, dx", expand_pairs!(16), "add bp, dx", "add bp, dx",
    "cmp dx, 32", "ja 4b",
    "jmp word ptr ss:[2 * edx + 22b]",
    ".set .Lpairs, 0",
    ".rept 16",
    ".pushsection .rodata.treize_stretch, \"a\"", ".word 5f - 11 * .Lpairs, 4f", ".popsection",
    "4:", "mov si, [bp - 4 * .Lpairs - 2]", "mov al, [bx + si]", "stosb", "jmp 5f - 11 * .Lpairs",
    ".set .Lpairs, .Lpairs + 1",
    ".endr",
    ".pushsection .rodata.treize_stretch, \"a\"", ".word 5f - 11 * 16", ".popsection",
    expand_pairs!(16),

    // Transfer the run's AX pixels, which end at DI, to its BX rows.
    "5:",
    "pop ax", "mov bp, cx", "mov bx, [bp + {repeats}]", "cmp byte ptr [bp + {is_buffered}], 0", "jne 40f",
    "dec bx", "jz 7f",
    // Copy the run to each of the BX rows below.
    "6:", "cmp ax, 64", "jae 60f",
    "4:",
    "sub di, ax", "mov si, di", "add di, [bp + {copy_stride}]",
    "mov cx, ax", "shr cx, 2", "rep movsd es:[di], es:[si]",
    "mov cl, al", "and cl, 3", "rep movsb es:[di], es:[si]",
    "dec bx", "jnz 4b",
    "44:", "mov es, [bp + {segment}]",
    "7:", "pop bx",
    "8:", "add bx, {size}", "cmp bx, [bp + {last_run}]", "jb 3f",
    "9:",
    "mov ax, [bp + {stride}]", "imul ax, [bp + {repeats}]", "add [bp + {row}], ax",
    "mov cx, [bp + {height}]", "test cx, cx", "jz 90f",

    // The loop over texel rows. CX is the number of remaining rows of the region.
    "20:",
    "mov ax, [bp + {v}]", "mov bx, [bp + {v_down}]", "mov di, [bp + {v_down} + 2]", "mov dx, cx", "xor si, si",
    "4:", "add ax, bx", "adc si, di", "loopz 4b",
    "mov bx, [bp + {v} + 2]", "add si, bx", "mov [bp + {v}], ax", "mov [bp + {v} + 2], si",
    "mov [bp + {height}], cx", "sub dx, cx", "mov [bp + {repeats}], dx",
    "cmp bx, [{texel_rows}]", "jae 9b",
    "add bx, bx", "mov ax, [bx + {rows} + 2]", "mov [bp + {last_run}], ax", "mov bx, [bx + {rows}]",
    "cmp bx, ax", "je 9b",

    // The loop over runs. The visible part of the run at BX lies between the edges DI and SI.
    "3:",
    "mov di, [bx + {x}]", "mov si, [bx + {len}]", "sub di, [bp + {first_texel}]", "jl 31f",
    "add si, di",
    "32:", "cmp si, [bp + {texel_count}]", "jg 33f",
    "34:",
    "add si, si", "add di, di", "mov ax, [bp + si + {edges}]",
    "cmp byte ptr [bp + {stores_words}], 0", "je 35b",

    // Expansion by texel. The next texel overwrites any excess of a word, and the last texel is
    // stored as bytes. DS:SI and BP point to a group of 16 texels and their edges, and BX to the
    // row. The first group is entered partway, and DX is twice the number of texels after it.
    "push bx", "sub ax, [bp + di + {edges}]", "push ax",
    "lea dx, [si - 2]", "sub dx, di", "mov ax, dx", "and ax, 30", "sub dx, ax", "add di, ax",
    "mov si, di", "shr si, 1", "add si, [bp + {first_texel}]", "add si, [bx + {pixels}]", "sub si, [bx + {x}]",
    "mov bx, [bp + {row}]", "mov cx, bp", "lea bp, [bp + di + {edges}]",
    "mov di, ax", "jmp word ptr ss:[di + 23f]",
    ".pushsection .rodata.treize_stretch, \"a\"", "23:",
    ".set .Ltexels, 0", ".rept 16", ".word 24f - 11 * .Ltexels", ".set .Ltexels, .Ltexels + 1", ".endr",
    ".popsection",
    "4:",
    "add si, 16", "add bp, 32",
    ".set .Ltexel, -16",
    ".rept 16",
    "mov al, [si + .Ltexel]", "mov di, [bp + 2 * .Ltexel]", "mov ah, al", "mov es:[bx + di], ax",
    ".set .Ltexel, .Ltexel + 1",
    ".endr",
    "24:",
    "sub dx, 32", "jns 4b",
    "mov al, [si]", "mov si, [bp]", "mov di, [bp + 2]", "cmp di, si", "lea di, [bx + di]", "jb 4f",
    "mov es:[bx + si], al", "mov es:[di - 1], al", "jmp 5b",
    // In a mirrored run the last texel is the leftmost, and the pushed length is negative.
    "4:",
    "mov es:[bx + si + 1], al", "add di, 2", "mov es:[di], al", "pop ax", "neg ax", "add di, ax", "push ax", "jmp 5b",

    "31:", "add si, di", "jle 8b", "xor di, di", "jmp 32b",
    "33:", "mov si, [bp + {texel_count}]", "cmp di, si", "jl 34b", "jmp 9b",

    // The aligned copy: DL bytes, AX dwords and DH bytes in each row.
    "60:",
    "mov cx, [bp + {copy_stride}]", "sub cx, ax", "mov [bp + {copy_gap}], cx",
    "mov si, di", "sub si, ax", "add di, cx",
    "mov dx, di", "neg dx", "and dx, 3", "sub ax, dx", "mov dh, al", "and dh, 3", "shr ax, 2", "xor cx, cx",
    "4:",
    "mov cl, dl", "rep movsb es:[di], es:[si]", "mov cx, ax", "rep movsd es:[di], es:[si]",
    "mov cl, dh", "rep movsb es:[di], es:[si]",
    "add si, [bp + {copy_gap}]", "add di, [bp + {copy_gap}]", "dec bx", "jnz 4b",
    "jmp 44b",

    // Draw the run from the row buffer. Without blending, the first row is copied to the rest.
    "40:",
    "sub di, ax", "mov si, di",
    "mov cx, [bp + {height}]", "add cx, bx", "imul cx, [bp + {destination_stride}]",
    "sub di, cx", "add di, [bp + {destination_end}]",
    "mov ds, [bp + {segment}]", "mov es, [bp + {destination_segment}]",
    "mov cx, ax", "mov dx, [bp + {argument}]",
    "dec bx", "jnz 41f",
    "43:",
    super::span_routine::call_span_routine!(),
    "mov ds, [bp + {from}]", "jmp 44b",
    "41:",
    "push cx", "push si", "push di", super::span_routine::call_span_routine!(), "pop di", "pop si", "pop cx",
    "cmp word ptr [bp + {table}], 0", "je 42f",
    "add di, [bp + {destination_stride}]", "dec bx", "jnz 41b", "jmp 43b",
    "42:",
    "mov ds, [bp + {from}]", "mov ax, cx", "add di, ax", "jmp 6b",
    "90:",
}
