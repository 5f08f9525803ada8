//! Samples every element's keyframe track. The reference implementation is
//! `Player::update_keyframe_blends`, with `KeyframeBlend::sample_track`.

use core::mem::{MaybeUninit, offset_of};

use crate::anim::layer::Layer;
use crate::anim::player::{ElementState, Player};
use crate::anim::tables::{CUT, Record, Row, Track};
use crate::base::kernel;
use crate::sys::segment::{Segment, SegmentMut};

/// The easing with the mean speed at both ends, which leaves the progress unchanged.
const LINEAR_EASING: u8 = 0x44;

impl Player<'_> {
    #[inline(always)]
    pub fn update_keyframe_blends(&mut self) {
        SampleTracks {
            data: self.data.0,
            layers: self.layers().as_ptr(),
            states_size: self.header.element_count * ElementState::SIZE,
            states: self.elements.segment_mut(),
            last_row: MaybeUninit::uninit(),
        }
        .run();
    }
}

struct SampleTracks<'a> {
    data: Segment<'a>,
    layers: *const Layer,
    states: SegmentMut<'a>,
    states_size: u16,
    /// The offset of the current track's last row.
    last_row: MaybeUninit<u16>,
}

// ES:DI is an element's state, and DS:SI a row of its track. EAX is the time with its halves
// swapped, so that AX is the frame. The result is the two keyframes in CX, and the weight in EBX.
// There is no alignment requirement, and no minimum size.
kernel! {
    SampleTracks {
        data: data, layers: layers, states: states, states_size: states_size, last_row: last_row,
    }
    where {
        state_size: ElementState::SIZE, keys: ElementState::KEYS_OFFSET,
        layer: ElementState::LAYER_OFFSET, weight: ElementState::WEIGHT_OFFSET,
        track: ElementState::TRACK_OFFSET, has_moved: ElementState::HAS_MOVED_OFFSET,
        layer_size: size_of::<Layer>(), time: offset_of!(Layer, time),
        track_size: Track::LEN, row_count: offset_of!(Track, row_count),
        period: offset_of!(Track, period), row_size: Row::LEN, row_shift: Row::LEN.ilog2(),
        frame: offset_of!(Row, frame), key: offset_of!(Row, key_and_easing),
        cut: CUT, linear: LINEAR_EASING,
    }
    "mov ds, [bp + {data}]", "mov es, [bp + {states}]", "xor di, di", "jmp 9f",
    "2:",
    "mov si, es:[di + {track}]", "test si, si", "jz 8f",
    "movzx bx, byte ptr es:[di + {layer}]", "imul bx, bx, {layer_size}", "add bx, [bp + {layers}]",
    "mov eax, ss:[bx + {time}]", "rol eax, 16",
    "mov cx, [si + {row_count}]", "shl cx, {row_shift}", "mov dx, [si + {period}]",
    "add si, {track_size}", "mov bx, cx", "lea bx, [bx + si - {row_size}]",
    "mov [bp + {last_row}], bx",
    "test dx, dx", "jz 4f", "cmp ax, [bx + {frame}]", "jb 4f",
    "push cx", "mov cx, dx", "sub ax, [bx + {frame}]", "xor dx, dx", "div cx",
    "mov ax, [bx + {frame}]", "sub ax, cx", "add ax, dx", "pop cx", "jmp 4f",

    // A binary search of the CX bytes of rows at SI.
    "3:", "sub cx, bx", "cmp [bx + si + {frame}], ax", "ja 4f", "add si, bx",
    "4:", "mov bx, cx", "shr bx, 1", "and bx, -{row_size}", "jnz 3b",

    "mov cx, [si + {key}]", "xor ebx, ebx", "cmp ch, {cut}", "mov ch, cl", "je 6f",
    "cmp si, [bp + {last_row}]", "je 6f", "cmp [si + {row_size} + {key}], cl", "je 6f",
    "sub ax, [si + {frame}]", "jb 6f",
    "rol eax, 16", "mov bx, [si + {row_size} + {frame}]", "sub bx, [si + {frame}]",
    "xor edx, edx", "div ebx", "mov ebx, eax",
    "cmp byte ptr [si + {key} + 1], {linear}", "je 5f",
    super::ease!(
        "movzx edx, byte ptr [si + {key} + 1]\n shr dl, 4\n sub edx, 4",
        "movzx edx, byte ptr [si + {key} + 1]\n and dl, 15\n sub edx, 4"
    ),
    "5:", "mov cl, [si + {key}]", "mov ch, [si + {row_size} + {key}]",
    "6:",
    "cmp es:[di + {keys}], cx", "jne 7f", "cmp es:[di + {weight}], ebx",
    "7:",
    "setne byte ptr es:[di + {has_moved}]",
    "mov es:[di + {keys}], cx", "mov es:[di + {weight}], ebx",
    "8:", "add di, {state_size}",
    "9:", "cmp di, [bp + {states_size}]", "jb 2b",
}
