//! Culls the elements and transforms their outlines. The reference implementation is
//! `Player::for_each_narrow_shape`, with `for_each_primitive` and `transform_outline`.

use core::mem::{MaybeUninit, offset_of};

use crate::anim::draw::Shape;
use crate::anim::packed_array::FRAME_SIZE;
use crate::anim::player::{ElementState, Player};
use crate::anim::tables::{Element, FILL, NONE, POINT_BITS, Part, PartKeyframe, Record, SPRITE};
use crate::base::kernel;
use crate::math::{Rect, Vec2};
use crate::sys::segment::Segment;

/// The `kind` of a part that the kernel leaves to Rust: a sprite, or an outline whose vertices are
/// in a crossfade or exceed the buffer.
const DEFERRED: u16 = SPRITE;

impl Player<'_> {
    #[inline(never)]
    pub fn for_each_narrow_shape(
        &self,
        area: &Rect,
        buffer: &mut [MaybeUninit<Vec2>],
        visit: &mut dyn FnMut(Shape),
    ) {
        let hierarchy = self.get_hierarchy();
        let mut cursor = PartCursor {
            area: *area,
            data: self.data.0,
            states: self.elements.segment(),
            frames: self.frames.segment(),
            elements: self.header.elements,
            order: hierarchy.order,
            order_end: hierarchy.order + hierarchy.order_count,
            capacity: buffer.len() as u16,
            element: MaybeUninit::uninit(),
            element_index: 0,
            remaining_part_count: 0,
            keyframe_offset: 0,
            kind: NONE,
            colour: 0,
            point_count: 0,
        };
        loop {
            AdvanceCursor { cursor: &raw mut cursor, points: buffer.as_mut_ptr() }.run();
            match cursor.kind {
                NONE => break,
                DEFERRED => {
                    let part_index: u16 = cursor.keyframe_offset / PartKeyframe::LEN - 1;
                    self.visit_deferred_part(cursor.element_index, part_index, buffer, visit);
                }
                kind => {
                    // SAFETY: the kernel has written `point_count` vertices, within the capacity.
                    let points: &[Vec2] = unsafe {
                        buffer.get_unchecked(..cursor.point_count.into()).assume_init_ref()
                    };
                    visit(Shape::from_points(points, kind == FILL, cursor.colour as u8));
                }
            }
        }
    }

    #[inline(never)]
    fn visit_deferred_part(
        &self,
        element_index: u16,
        part_index: u16,
        buffer: &mut [MaybeUninit<Vec2>],
        visit: &mut dyn FnMut(Shape),
    ) {
        let element: Element = self.data.get(self.header.elements, element_index);
        let state: ElementState = self.elements.get(element_index);
        if let Some(primitive) = self.read_primitive(&element, &state, part_index) {
            self.visit_narrow_primitive(&self.frames.get(element.frame), primitive, buffer, visit);
        }
    }
}

/// An iterator over the visible parts, from back to front.
#[repr(C)]
struct PartCursor<'a> {
    area: Rect,
    element: MaybeUninit<CurrentElement>,
    data: Segment<'a>,
    states: Segment<'a>,
    frames: Segment<'a>,
    elements: u16,
    /// The offsets of the element indices that remain.
    order: u16,
    order_end: u16,
    /// The number of vertices that the buffer holds.
    capacity: u16,
    element_index: u16,
    remaining_part_count: u16,
    /// The offset of the next part's [`PartKeyframe`] within a keyframe.
    keyframe_offset: u16,
    /// The current part's kind, or [`DEFERRED`], or [`NONE`] after the last part.
    kind: u16,
    colour: u16,
    point_count: u16,
}

/// The assembly's variables for the current element.
#[repr(C)]
struct CurrentElement {
    /// The entries a, b, c and d from `reduce_matrix`, then the frame's offset.
    transform: [i32; 6],
    /// The weight of the second keyframe, with 14 fractional bits.
    weight: i32,
    next_part: u16,
    /// The offsets of the two keyframes, and of the nearer one.
    from: u16,
    to: u16,
    nearest: u16,
    /// The distance in bytes from the first keyframe's vertices to the second's.
    point_distance: u16,
    points_end: u16,
    is_crossfading: bool,
}

/// Advances `cursor` to the next part, and stores that part's vertices at `points`.
struct AdvanceCursor<'a> {
    cursor: *mut PartCursor<'a>,
    points: *mut MaybeUninit<Vec2>,
}

/// Returns the offset in [`PartCursor`] of a field of [`CurrentElement`].
macro_rules! element_offset {
    ($field:ident) => {
        offset_of!(PartCursor, element) + offset_of!(CurrentElement, $field)
    };
}

/// Jumps to label 2 if the element at DI, in the frame at ES:BX, is outside `$start..=$end` on the
/// axis with the matrix row at `$row` and the origin at `$origin`.
macro_rules! cull_axis {
    ($row:literal, $origin:literal, $start:literal, $end:literal) => {
        concat!(
            concat!("movsx ecx, word ptr es:[bx + ", $origin, " + 2]\n"),
            concat!("cmp ecx, [bp + ", $start, "]\n jl 30f\n"),
            concat!("cmp ecx, [bp + ", $end, "]\n jle 33f\n"),
            concat!("30: mov eax, es:[bx + ", $row, "]\n"),
            concat!("mov edx, es:[bx + ", $row, " + 4]\n"),
            "31: neg eax
            jl 31b
            32: neg edx
            jl 32b
            shr eax, 8
            shr edx, 8
            lea eax, [eax + edx + 2]
            movzx edx, word ptr [di + {extent}]
            mul edx
            jc 33f
            shr eax, 8
            add eax, 2
            lea edx, [ecx + eax]\n",
            concat!("cmp edx, [bp + ", $start, "]\n jl 2b\n"),
            concat!("sub ecx, eax\n cmp ecx, [bp + ", $end, "]\n jg 2b\n 33:"),
        )
    };
}

/// Transforms the vertex in ECX and EDX to ES:DI, advances SI, and compares DI with its end.
macro_rules! transform_vertex {
    () => {
        "mov eax, [bp + {transform}]
        imul eax, ecx
        mov ebx, [bp + {transform} + 4]
        imul ebx, edx
        add eax, ebx
        add eax, [bp + {transform} + 16]
        stosd
        imul ecx, [bp + {transform} + 8]
        imul edx, [bp + {transform} + 12]
        lea eax, [ecx + edx]
        add eax, [bp + {transform} + 20]
        stosd
        add si, 4
        cmp di, [bp + {points_end}]"
    };
}

/// Interpolates the word at SI + `$at` towards the word BX bytes after it, into `$result`.
macro_rules! lerp_coordinate {
    ($result:literal, $at:literal) => {
        concat!(
            concat!("movsx e", $result, ", word ptr [si + ", $at, "]\n"),
            concat!("movsx eax, word ptr [bx + si + ", $at, "]\n"),
            concat!("sub eax, e", $result, "\n"),
            "imul eax, [bp + {weight}]
            add eax, 0x2000
            sar eax, 14\n",
            concat!("add ax, ", $result, "\n movsx e", $result, ", ax"),
        )
    };
}

const _: () = assert!(offset_of!(Vec2, x) == 0, "`transform_vertex` stores x first");

// BP is the cursor, and DS addresses the tables. From label 2, DI is an element, FS:SI its state
// and ES:BX its frame. From label 4, SI is a part and then its vertices. There is no alignment
// requirement, and no minimum size.
kernel! {
    AdvanceCursor { cursor: cursor, points: points }
    where {
        left: offset_of!(PartCursor, area.left), right: offset_of!(PartCursor, area.right),
        top: offset_of!(PartCursor, area.top), bottom: offset_of!(PartCursor, area.bottom),
        data: offset_of!(PartCursor, data), states: offset_of!(PartCursor, states),
        frames: offset_of!(PartCursor, frames), elements: offset_of!(PartCursor, elements),
        order: offset_of!(PartCursor, order), order_end: offset_of!(PartCursor, order_end),
        capacity: offset_of!(PartCursor, capacity),
        element_index: offset_of!(PartCursor, element_index),
        remaining: offset_of!(PartCursor, remaining_part_count),
        keyframe_offset: offset_of!(PartCursor, keyframe_offset),
        kind: offset_of!(PartCursor, kind), colour: offset_of!(PartCursor, colour),
        point_count: offset_of!(PartCursor, point_count),
        transform: element_offset!(transform), weight: element_offset!(weight),
        next_part: element_offset!(next_part), from: element_offset!(from), to: element_offset!(to),
        nearest: element_offset!(nearest), point_distance: element_offset!(point_distance),
        points_end: element_offset!(points_end), is_crossfading: element_offset!(is_crossfading),
        element_size: Element::LEN, frame: offset_of!(Element, frame),
        parts: offset_of!(Element, parts), part_count: offset_of!(Element, part_count),
        extent: offset_of!(Element, extent), keyframes: offset_of!(Element, keyframes),
        part_size: Part::LEN, part_kind: offset_of!(Part, kind),
        part_point_count: offset_of!(Part, point_count),
        snapshot_index: offset_of!(Part, snapshot_index),
        keyframe_size: PartKeyframe::LEN, keyframe_shift: PartKeyframe::LEN.ilog2(),
        keyframe_points: offset_of!(PartKeyframe, points),
        keyframe_colour: offset_of!(PartKeyframe, colour),
        state_size: ElementState::SIZE, keys: ElementState::KEYS_OFFSET,
        is_hidden: ElementState::IS_HIDDEN_OFFSET, state_weight: ElementState::WEIGHT_OFFSET,
        snapshot_weight: ElementState::SNAPSHOT_WEIGHT_OFFSET, frame_size: FRAME_SIZE,
        point_bits: POINT_BITS, half_step: 1 << (POINT_BITS - 1), none: NONE, deferred: DEFERRED,
    }
    "push word ptr [bp + {points}]", "mov bp, [bp + {cursor}]", "mov ds, [bp + {data}]", "jmp 4f",
    "20:", "mov word ptr [bp + {kind}], {none}", "jmp 8f",
    "2:",
    "mov si, [bp + {order}]", "cmp si, [bp + {order_end}]", "je 20b", "inc word ptr [bp + {order}]",
    "movzx di, byte ptr [si]", "imul si, di, {state_size}", "mov fs, [bp + {states}]",
    "cmp byte ptr fs:[si + {is_hidden}], 0", "jne 2b",
    "mov [bp + {element_index}], di", "imul di, di, {element_size}", "add di, [bp + {elements}]",
    "imul bx, word ptr [di + {frame}], {frame_size}", "mov es, [bp + {frames}]",
    "cmp word ptr [di + {extent}], {none}", "je 3f",
    cull_axis!(0, 16, "{left}", "{right}"), cull_axis!(8, 20, "{top}", "{bottom}"),
    "3:",
    ".irp at, 0, 4, 8, 12",
    "mov eax, es:[bx + \\at]", "add eax, {half_step}", "sar eax, {point_bits}",
    "mov [bp + {transform} + \\at], eax",
    ".endr",
    ".irp at, 16, 20", "mov eax, es:[bx + \\at]", "mov [bp + {transform} + \\at], eax", ".endr",
    "push ss", "pop es",
    "cmp dword ptr fs:[si + {snapshot_weight}], 0", "setne byte ptr [bp + {is_crossfading}]",
    "mov ax, [di + {parts}]", "mov [bp + {next_part}], ax",
    "mov word ptr [bp + {keyframe_offset}], 0",
    "mov cx, [di + {part_count}]", "mov [bp + {remaining}], cx", "shl cx, {keyframe_shift}",
    "movzx ax, byte ptr fs:[si + {keys}]", "imul ax, cx", "add ax, [di + {keyframes}]",
    "movzx dx, byte ptr fs:[si + {keys} + 1]", "imul dx, cx", "add dx, [di + {keyframes}]",
    "mov [bp + {from}], ax", "mov [bp + {to}], dx",
    "mov ecx, fs:[si + {state_weight}]", "sar ecx, 2", "mov [bp + {weight}], ecx",
    "cmp ecx, 0x2000", "jl 34f", "mov ax, dx",
    "34:", "mov [bp + {nearest}], ax",

    "4:",
    "dec word ptr [bp + {remaining}]", "js 2b",
    "mov si, [bp + {next_part}]", "add word ptr [bp + {next_part}], {part_size}",
    "mov bx, [bp + {keyframe_offset}]", "add word ptr [bp + {keyframe_offset}], {keyframe_size}",
    "mov di, [bp + {nearest}]", "mov ax, [bx + di + {keyframe_colour}]", "cmp ax, {none}", "je 4b",
    "mov [bp + {colour}], ax",
    "mov ax, [si + {part_kind}]", "mov [bp + {kind}], ax", "cmp ax, {deferred}", "je 8f",
    "mov cx, [si + {part_point_count}]", "cmp cx, [bp + {capacity}]", "ja 7f",
    "cmp word ptr [si + {snapshot_index}], {none}", "je 40f",
    "cmp byte ptr [bp + {is_crossfading}], 0", "jne 7f",
    "40:",
    "mov [bp + {point_count}], cx", "shl cx, 3", "jz 8f",
    "mov di, [bp + {from}]", "mov si, [bx + di + {keyframe_points}]",
    "mov di, [bp + {to}]", "mov bx, [bx + di + {keyframe_points}]",
    "pop di", "add cx, di", "mov [bp + {points_end}], cx",
    "sub bx, si", "jnz 6f",
    "5:",
    "movsx ecx, word ptr [si]", "movsx edx, word ptr [si + 2]",
    transform_vertex!(), "jne 5b", "jmp 9f",
    "6:",
    "mov [bp + {point_distance}], bx",
    "60:",
    "mov bx, [bp + {point_distance}]", lerp_coordinate!("cx", 0), lerp_coordinate!("dx", 2),
    transform_vertex!(), "jne 60b", "jmp 9f",
    "7:", "mov word ptr [bp + {kind}], {deferred}",
    "8:", "pop di",
    "9:",
}
