//! Recomputes the stale joint transforms. The reference implementation is `Player::update_joints`,
//! with `compute_local_transform`, `Angle::sin` and `Affine::then`.

use core::mem::{MaybeUninit, offset_of};

use crate::anim::packed_array::FRAME_SIZE;
use crate::anim::player::{ElementState, Player};
use crate::anim::tables::{ATTACHED_BY_ORIGIN, Link, PER_KEYFRAME_FLAG, Position, Record};
use crate::base::kernel;
use crate::math::{QUARTER_WAVE, Vec2};
use crate::sys::segment::{Segment, SegmentMut};

impl Player<'_> {
    #[inline(always)]
    pub fn update_joints(&mut self, links: u16, has_root_moved: bool) {
        UpdateJoints {
            data: self.data.0,
            states: self.elements.segment(),
            snapshots: self.blend_source_transforms.segment(),
            frames: self.frames.segment_mut(),
            quarter_wave: &QUARTER_WAVE,
            positions: self.header.positions,
            next_link: links,
            joint_count: self.header.position_count,
            has_root_moved,
            joint: MaybeUninit::uninit(),
            has_moved: MaybeUninit::uninit(),
        }
        .run();
    }
}

#[repr(C)]
struct UpdateJoints<'a> {
    joint: MaybeUninit<Joint>,
    quarter_wave: &'a [u16; 256],
    data: Segment<'a>,
    states: Segment<'a>,
    snapshots: Segment<'a>,
    frames: SegmentMut<'a>,
    positions: u16,
    next_link: u16,
    joint_count: u16,
    has_root_moved: bool,
    /// A byte for each frame of reference, which is non-zero once it has been recomputed.
    has_moved: MaybeUninit<[u32; 64]>,
}

/// The assembly's variables for the current joint.
#[repr(C)]
struct Joint {
    link: Link,
    offset: Vec2,
    angle: u32,
    scale: i32,
    /// The two columns of the local matrix.
    x_axis: Vec2,
    y_axis: Vec2,
    snapshot_weight: i32,
    /// The distance in bytes between the two keyframes' values in a column.
    key_distance: u16,
}

/// Returns the offset in [`UpdateJoints`] of a field of [`Joint`].
macro_rules! joint_offset {
    ($($field:ident).+) => {
        offset_of!(UpdateJoints, joint) + offset_of!(Joint, $($field).+)
    };
}

/// Interpolates from EAX to EDX by the weight in ECX, into EAX. Changes ESI. `$wrap` may reduce the
/// difference in EDX.
macro_rules! lerp {
    ($($wrap:literal)?) => {
        concat!(
            "sub edx, eax
            jz 31f\n",
            $($wrap,)?
            "\nmov esi, eax
            mov eax, ecx
            imul edx",
            super::round_product!(),
            "add eax, esi
            31:"
        )
    };
}

/// Interpolates the magnitudes of two scales as [`lerp`] does, with the sign of the nearer one.
macro_rules! lerp_scale {
    () => {
        concat!(
            "cmp eax, edx
            je 35f
            mov esi, eax
            cmp ecx, 0x8000
            jl 32f
            mov esi, edx
            32: push esi
            33: neg eax
            jl 33b
            34: neg edx
            jl 34b\n",
            lerp!(),
            "pop esi
            test esi, esi
            jns 35f
            neg eax
            35:"
        )
    };
}

/// Stores in `$variable` the current value of `$column` of the joint at DI. BX is the first
/// keyframe's offset in a column, minus the flag, and ECX the weight.
macro_rules! sample_column {
    ($column:literal, $variable:literal, $lerp:expr) => {
        concat!(
            concat!("mov si, [di + ", $column, "]\n"),
            "test si, {per_keyframe_flag}
            jnz 36f
            mov eax, [si]
            jmp 37f
            36: mov eax, [bx + si]
            add si, [bp + {key_distance}]
            mov edx, [bx + si]\n",
            $lerp,
            concat!("\n37: mov [bp + ", $variable, "], eax"),
        )
    };
}

/// Interpolates `$variable` towards the snapshot at FS:BX, which is the dwords x, y, angle and
/// scale. `$load` reads the snapshot's value into EDX.
macro_rules! blend_snapshot {
    ($variable:literal, $load:literal, $lerp:expr) => {
        concat!(
            concat!("mov eax, [bp + ", $variable, "]\n", $load, "\n"),
            $lerp,
            concat!("\nmov [bp + ", $variable, "], eax"),
        )
    };
}

/// Sets EAX to the sine of the angle in DX, multiplied by the scale. Changes BX, ECX, EDX and SI.
macro_rules! compute_scaled_sine {
    () => {
        concat!(
            "mov cx, dx
            and ch, 0x7F
            mov eax, 0x10000
            cmp cx, 0x4000
            je 42f
            jb 40f
            neg cx
            and ch, 0x7F
            40: mov si, cx
            shr si, 6
            add si, si
            add si, [bp + {quarter_wave}]
            movzx eax, word ptr ss:[si]
            xor bx, bx
            cmp cx, 0x4000 - 64
            jae 41f
            mov bx, ss:[si + 2]
            41: sub bx, ax
            and ecx, 63
            imul cx, bx
            add cx, 32
            shr cx, 6
            add eax, ecx
            42: test dx, dx
            jns 43f
            neg eax
            43: mov edx, [bp + {scale}]
            cmp edx, 0x10000
            je 44f
            imul edx",
            super::round_product!(),
            "44:"
        )
    };
}

/// Sets EAX to the dot product of the vector `$vector` and the matrix row at ES:SI + `$row`.
macro_rules! multiply_row {
    ($vector:literal, $row:literal) => {
        concat!(
            concat!("mov eax, [bp + ", $vector, " + {x}]\n"),
            concat!("imul dword ptr es:[si + ", $row, "]\n"),
            "mov ebx, eax
            mov ecx, edx\n",
            concat!("mov eax, [bp + ", $vector, " + {y}]\n"),
            concat!("imul dword ptr es:[si + ", $row, " + 4]\n"),
            "add eax, ebx
            adc edx, ecx",
            super::round_product!(),
        )
    };
}

// DS addresses the tables and ES the frames, each of which is the dwords a, b, c, d, x and y. While
// the local transform is computed, DI is the joint's record, and FS:BX its element's state. After
// that, DI is its frame and SI its parent's. There is no alignment requirement or minimum size.
kernel! {
    UpdateJoints {
        data: data, states: states, snapshots: snapshots, frames: frames, positions: positions,
        quarter_wave: quarter_wave, next_link: next_link, joint_count: joint_count,
        has_root_moved: has_root_moved, moved_flags: has_moved,
    }
    where {
        link: joint_offset!(link), child: joint_offset!(link.child_and_parent),
        target: joint_offset!(link.attachment), origin: joint_offset!(offset),
        angle: joint_offset!(angle), scale: joint_offset!(scale), x_axis: joint_offset!(x_axis),
        y_axis: joint_offset!(y_axis), key_distance: joint_offset!(key_distance),
        crossfade_weight: joint_offset!(snapshot_weight),
        x: offset_of!(Vec2, x), y: offset_of!(Vec2, y), link_size: Link::LEN,
        position_size: Position::LEN, element: offset_of!(Position, element),
        x_column: offset_of!(Position, x), y_column: offset_of!(Position, y),
        angle_column: offset_of!(Position, angle), scale_column: offset_of!(Position, scale),
        is_multi_turn: offset_of!(Position, is_multi_turn), per_keyframe_flag: PER_KEYFRAME_FLAG,
        state_size: ElementState::SIZE, keys: ElementState::KEYS_OFFSET,
        weight: ElementState::WEIGHT_OFFSET, has_moved: ElementState::HAS_MOVED_OFFSET,
        snapshot_weight: ElementState::SNAPSHOT_WEIGHT_OFFSET,
        frame_size: FRAME_SIZE, attached_by_origin: ATTACHED_BY_ORIGIN,
    }
    "lea di, [bp + {moved_flags}]", "mov cx, [bp + {joint_count}]", "shr cx, 2", "inc cx",
    "xor eax, eax", "rep stosd",
    "mov al, [bp + {has_root_moved}]", "mov [bp + {moved_flags}], al",
    "mov ds, [bp + {data}]", "mov es, [bp + {frames}]", "mov fs, [bp + {states}]",
    "2:",
    "dec word ptr [bp + {joint_count}]", "js 9f",
    "mov bx, [bp + {next_link}]", "add word ptr [bp + {next_link}], {link_size}",
    "mov eax, [bx]", "mov [bp + {link}], eax",
    "movzx si, byte ptr [bp + {child} + 1]", "mov al, [bp + si + {moved_flags}]",
    "cmp byte ptr [bp + {target} + 1], 0", "je 20f",
    "movzx si, byte ptr [bp + {target}]", "or al, [bp + si + {moved_flags}]",
    "20:",
    "movzx si, byte ptr [bp + {child}]",
    "lea di, [si - 1]", "imul di, di, {position_size}", "add di, [bp + {positions}]",
    "imul bx, word ptr [di + {element}], {state_size}",
    "or al, fs:[bx + {has_moved}]", "jz 2b",
    "mov [bp + si + {moved_flags}], al",
    "cmp byte ptr [bp + {target} + 1], {attached_by_origin}", "ja 3f",

    "mov eax, fs:[bx + {snapshot_weight}]", "mov [bp + {crossfade_weight}], eax",
    "mov ecx, fs:[bx + {weight}]",
    "movzx ax, byte ptr fs:[bx + {keys} + 1]", "movzx bx, byte ptr fs:[bx + {keys}]",
    "sub ax, bx", "shl ax, 2", "mov [bp + {key_distance}], ax", "shl bx, 2", "dec bx",
    sample_column!("{x_column}", "{origin} + {x}", lerp!()),
    sample_column!("{y_column}", "{origin} + {y}", lerp!()),
    sample_column!(
        "{angle_column}", "{angle}",
        lerp!("cmp word ptr [di + {is_multi_turn}], 0\n jne 30f\n movsx edx, dx\n 30:")
    ),
    sample_column!("{scale_column}", "{scale}", lerp_scale!()),

    "mov ebx, [bp + {crossfade_weight}]", "test ebx, ebx", "jz 3f",
    super::ease!("mov edx, -4", ""),
    "mov ecx, ebx", "movzx bx, byte ptr [bp + {child}]", "dec bx", "shl bx, 4",
    "mov fs, [bp + {snapshots}]",
    blend_snapshot!("{origin} + {x}", "mov edx, fs:[bx]", lerp!()),
    blend_snapshot!("{origin} + {y}", "mov edx, fs:[bx + 4]", lerp!()),
    blend_snapshot!("{angle}", "mov dx, fs:[bx + 8]", lerp!("movsx edx, dx")),
    blend_snapshot!("{scale}", "mov edx, fs:[bx + 12]", lerp_scale!()),
    "mov fs, [bp + {states}]",

    "3:",
    "movzx di, byte ptr [bp + {child}]", "imul di, di, {frame_size}",
    "movzx si, byte ptr [bp + {target}]",
    "cmp byte ptr [bp + {target} + 1], {attached_by_origin}", "ja 4f",
    "movzx si, byte ptr [bp + {child} + 1]",
    "cmp word ptr [bp + {angle}], 0", "jne 5f", "cmp dword ptr [bp + {scale}], 0x10000", "jne 5f",
    // The joint inherits the matrix of its target, or of its parent if its own is the identity.
    "4:",
    "imul si, si, {frame_size}",
    ".irp at, 0, 4, 8, 12", "mov eax, es:[si + \\at]", "stosd", ".endr", "jmp 6f",
    "5:",
    "push si",
    "mov dx, [bp + {angle}]", compute_scaled_sine!(), "mov [bp + {x_axis} + {y}], eax",
    "mov dx, [bp + {angle}]", "add dh, 0x40", compute_scaled_sine!(),
    "mov [bp + {x_axis} + {x}], eax", "mov edx, [bp + {x_axis} + {y}]", "neg edx",
    "cmp byte ptr [bp + {scale} + 3], 0", "jns 50f", "neg eax", "neg edx",
    "50:",
    "mov [bp + {y_axis} + {x}], edx", "mov [bp + {y_axis} + {y}], eax",
    "pop si", "imul si, si, {frame_size}",
    multiply_row!("{x_axis}", 0), "stosd", multiply_row!("{y_axis}", 0), "stosd",
    multiply_row!("{x_axis}", 8), "stosd", multiply_row!("{y_axis}", 8), "stosd",

    "6:",
    "cmp byte ptr [bp + {target} + 1], 0", "jne 7f",
    multiply_row!("{origin}", 0), "add eax, es:[si + 16]", "stosd",
    multiply_row!("{origin}", 8), "add eax, es:[si + 20]", "stosd", "jmp 2b",
    "7:",
    "movzx si, byte ptr [bp + {target}]", "imul si, si, {frame_size}",
    "mov eax, es:[si + 16]", "stosd", "mov eax, es:[si + 20]", "stosd", "jmp 2b",
    "9:",
}
