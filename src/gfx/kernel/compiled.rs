//! Runs the machine code of a compiled sprite. The host implementation interprets the same bytes.

use super::ClippedRegion;
use crate::base::kernel;
use crate::gfx::Canvas;
use crate::gfx::sprite::COMPILED_STRIDE;
use crate::gfx::sprite::frame_slice::{FrameSlice, field};
use crate::math::Point;
use crate::sys::segment::{Segment, SegmentMut};

/// Assembles `call far [esp]`, which LLVM's Intel syntax cannot express reliably in 16-bit code.
#[cfg(target_os = "none")]
macro_rules! far_call_top_of_stack {
    () => {
        ".byte 0x67, 0xFF, 0x1C, 0x24"
    };
}

/// Runs `groups` groups of stores from `entry` in `code`, for a sprite whose top-left corner is at
/// offset `origin` in `to`.
#[cfg(target_os = "none")]
#[inline(always)]
pub fn run(code: Segment, entry: u16, groups: u16, to: SegmentMut, origin: u16) {
    // SAFETY: only the engine's compiler generates this code. It stores to DS:DI plus the offsets
    // of the sprite's pixels, which the caller has clipped, and changes no register but CX.
    unsafe {
        core::arch::asm!(
            "push ds", "push {code:x}", "push {entry:x}", "mov ds, {to:x}",
            far_call_top_of_stack!(),
            "add sp, 4", "pop ds",
            code = in(reg) code.number(), entry = in(reg) entry, to = in(reg) to.shared().number(),
            in("di") origin, inout("cx") groups => _,
        );
    }
}

/// Draws the slice with its anchor at `position` if it is compiled and fully visible, which is the
/// common case. Returns whether the slice was drawn.
///
/// The clip test is in assembly because in Rust it would take most of a small sprite's time.
#[cfg(target_os = "none")]
#[inline(always)]
pub fn run_if_visible(canvas: &mut Canvas, frame_slice: FrameSlice, position: Point) -> bool {
    use core::mem::offset_of;
    // SAFETY: as in `run`, except that this assembly performs the clip test.
    unsafe {
        core::arch::asm!(
            "mov fs, cx",
            "add eax, [bx + {shift}]", "add eax, fs:[{left}]", "js {hidden}",
            "add edx, [bx + {shift_y}]", "add edx, fs:[{top}]", "js {hidden}",
            "imul di, dx, {stride}", "add di, ax", "add di, [bx + {offset}]",
            "add eax, fs:[{width}]", "cmp eax, [bx + {visible_width}]", "ja {hidden}",
            "add edx, fs:[{height}]", "cmp edx, [bx + {visible_height}]", "ja {hidden}",
            "push ds", "push cx", "push word ptr fs:[{entry}]",
            "mov ds, [bx + {pixels}]", "mov cx, fs:[{groups}]",
            far_call_top_of_stack!(),
            "pop ecx", "pop ds",
            shift = const offset_of!(Canvas, shift.x),
            shift_y = const offset_of!(Canvas, shift.y),
            offset = const offset_of!(Canvas, direct_offset),
            visible_width = const offset_of!(Canvas, direct_width),
            visible_height = const offset_of!(Canvas, visible.y),
            pixels = const offset_of!(Canvas, pixels),
            left = const field::LEFT, top = const field::TOP,
            width = const field::COMPILED_WIDTH, height = const field::HEIGHT,
            entry = const field::ENTRY, groups = const field::GROUPS,
            stride = const COMPILED_STRIDE,
            hidden = label { return false },
            in("ebx") core::ptr::from_mut(canvas), inout("cx") frame_slice.segment().number() => _,
            inout("eax") position.x => _, inout("edx") position.y => _, out("edi") _,
        );
    }
    true
}

#[cfg(not(target_os = "none"))]
pub fn run(code: Segment, mut code_offset: u16, mut groups: u16, mut to: SegmentMut, origin: u16) {
    use crate::gfx::sprite::compiler::{END_OF_GROUP, END_OF_GROUP_JUMP, RETURN, STORES};
    while groups > 0 && code.byte_unchecked(code_offset) != RETURN {
        let starts_with = |opcode: &[u8]| code.bytes(code_offset, opcode.len()) == opcode;
        if starts_with(&END_OF_GROUP) {
            (code_offset, groups) = (code_offset + END_OF_GROUP.len() as u16, groups - 1);
            continue;
        }
        if starts_with(&END_OF_GROUP_JUMP) {
            let displacement = code.byte_unchecked(code_offset + 2) as i8;
            (code_offset, groups) = (code_offset + 3, groups - 1);
            let target: u16 = code_offset.wrapping_add_signed(displacement.into());
            assert_eq!(code.byte_unchecked(target), RETURN, "opcode at jump target {target}");
            continue;
        }
        let (len, opcode) = STORES
            .into_iter()
            .find(|(_, opcode)| starts_with(opcode))
            .expect("unknown store opcode");
        code_offset += opcode.len() as u16;
        to.write_unchecked(
            origin.wrapping_add(code.word_unchecked(code_offset)),
            code.bytes(code_offset + 2, len.into()),
        );
        code_offset += 2 + len;
    }
}

#[cfg(not(target_os = "none"))]
pub fn run_if_visible(canvas: &mut Canvas, frame_slice: FrameSlice, position: Point) -> bool {
    let corner = position + canvas.shift + frame_slice.point::<{ field::LEFT }>();
    let max_corner = Point::new(canvas.direct_width, canvas.visible.y)
        - frame_slice.point::<{ field::COMPILED_WIDTH }>();
    let visible = (0..=max_corner.x).contains(&corner.x) && (0..=max_corner.y).contains(&corner.y);
    if visible {
        let origin = canvas.direct_offset + corner.y as u16 * COMPILED_STRIDE + corner.x as u16;
        let (entry, groups) =
            (frame_slice.word::<{ field::ENTRY }>(), frame_slice.word::<{ field::GROUPS }>());
        run(frame_slice.segment(), entry, groups, canvas.pixels.skip(0), origin);
    }
    visible
}

/// Calls [`run`] for a sprite whose first `left` columns are outside the region `to`, then restores
/// a four-pixel strip on each side of the region that `sides` selects (left, right).
///
/// Column code stores whole dwords, so it may overwrite up to three pixels beyond a clip edge.
/// Restoring them is faster than drawing the partial group another way. The region must leave four
/// pixels of the stride unused, or a strip would overlap the region's next row.
#[inline(always)]
pub fn run_preserving_edges(
    code: Segment,
    entry: u16,
    groups: u16,
    to: ClippedRegion,
    left: u16,
    sides: [bool; 2],
) {
    let ClippedRegion { pixels, offset, width, height, .. } = to;
    // The left strip may start before the region's segment.
    let (pixels, offset) = (pixels.into_paragraph_before(), offset + 16);
    let (strips, origin) = ([offset - 4, offset + width], offset.wrapping_sub(left));
    let rows = [u16::from(sides[0]) * height, u16::from(sides[1]) * height];
    EdgePreservingDraw {
        code,
        entry,
        groups,
        pixels,
        origin,
        strips,
        rows,
        saved_pixels: SavedPixels::uninit(),
    }
    .run();
}

/// The maximum height of a compiled sprite, in rows.
pub const MAX_COMPILED_HEIGHT: usize = 200;

type SavedPixels = core::mem::MaybeUninit<[[u8; 4]; 2 * MAX_COMPILED_HEIGHT]>;

/// A kernel that saves the edge strips, calls compiled column code, and restores the strips.
#[repr(C)]
struct EdgePreservingDraw<'a> {
    /// The offset of the first group's code. `entry` and `code` form a far pointer.
    entry: u16,
    code: Segment<'a>,
    groups: u16,
    pixels: SegmentMut<'a>,
    origin: u16,
    /// The offset of each strip. `rows` is each strip's height, or 0 if the strip is not preserved.
    strips: [u16; 2],
    rows: [u16; 2],
    saved_pixels: SavedPixels,
}

// SI and DI copy one dword per row between a strip and `saved_pixels`. CX counts rows, then groups.
kernel! {
    EdgePreservingDraw { groups: groups, pixels: pixels, origin: origin, strips: strips, rows: rows, saved_pixels: saved_pixels }
    where { gap: COMPILED_STRIDE - 4 }
    "mov ds, [bp + {pixels}]", "lea di, [bp + {saved_pixels}]",
    ".irp side, 0, 2",
    "mov si, [bp + {strips} + \\side]", "mov cx, [bp + {rows} + \\side]", "jcxz 3f",
    "2:", "movsd", "add si, {gap}", "loop 2b",
    "3:",
    ".endr",
    "mov di, [bp + {origin}]", "mov cx, [bp + {groups}]",
    ".byte 0xFF, 0x5E, 0", // `call far [bp]`
    "mov es, [bp + {pixels}]", "push ss", "pop ds", "lea si, [bp + {saved_pixels}]",
    ".irp side, 0, 2",
    "mov di, [bp + {strips} + \\side]", "mov cx, [bp + {rows} + \\side]", "jcxz 3f",
    "2:", "movsd", "add di, {gap}", "loop 2b",
    "3:",
    ".endr",
}

#[cfg(not(target_os = "none"))]
impl EdgePreservingDraw<'_> {
    fn run(mut self) {
        let strip = |side: usize| {
            (0..self.rows[side]).map(move |y| self.strips[side] + y * COMPILED_STRIDE)
        };
        let offsets: std::vec::Vec<_> = strip(0).chain(strip(1)).collect();
        let saved_pixels =
            &mut self.saved_pixels.write([[0; 4]; 2 * MAX_COMPILED_HEIGHT])[..offsets.len()];
        offsets.iter().zip(&mut *saved_pixels).for_each(|(&offset, saved_pixels)| {
            self.pixels.shared().read_unchecked(offset, saved_pixels)
        });
        run(self.code, self.entry, self.groups, self.pixels.skip(0), self.origin);
        offsets
            .iter()
            .zip(saved_pixels)
            .for_each(|(&offset, saved_pixels)| self.pixels.write_unchecked(offset, saved_pixels));
    }
}
