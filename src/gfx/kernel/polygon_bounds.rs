//! Finds a polygon's bounding box and its top vertex. The reference implementation is
//! `shapes::edges::bounds`.

#[cfg(target_os = "none")]
use core::mem::{MaybeUninit, offset_of};

use super::polygon::MAX_COORDINATE;
use crate::base::kernel;
use crate::math::{Rect, Vec2};

pub struct PolygonBounds<'a> {
    /// The bounding box of the pixels whose centres can be inside the polygon.
    pub area: Rect,
    /// The first vertex with the minimum y.
    pub top_vertex: &'a Vec2,
    /// Whether `area` is within [`MAX_COORDINATE`] of the origin on both axes.
    pub is_in_range: bool,
}

#[cfg(target_os = "none")]
impl<'a> PolygonBounds<'a> {
    /// Measures the polygon of `vertices`, which must not be empty.
    #[inline(always)]
    pub fn measure(vertices: &'a [Vec2]) -> Self {
        let mut bounds = MaybeUninit::<Self>::uninit();
        let core::ops::Range { start, end } = vertices.as_ptr_range();
        MeasurePolygon { start, end, bounds: bounds.as_mut_ptr() }.run();
        // SAFETY: the kernel has written every field, and `top_vertex` points into `vertices`.
        unsafe { bounds.assume_init() }
    }
}

#[cfg(target_os = "none")]
struct MeasurePolygon<'a> {
    start: *const Vec2,
    end: *const Vec2,
    bounds: *mut PolygonBounds<'a>,
}

// SI is the current vertex. EBX and ECX are the minimum and the maximum x, and EDX and EDI those of
// y. `start` becomes the top vertex. There is no alignment requirement, and no minimum size.
kernel! {
    MeasurePolygon { start: start, end: end, bounds: bounds }
    where {
        x: offset_of!(Vec2, x), y: offset_of!(Vec2, y), vertex_size: size_of::<Vec2>(),
        left: offset_of!(PolygonBounds, area.left), right: offset_of!(PolygonBounds, area.right),
        top: offset_of!(PolygonBounds, area.top), bottom: offset_of!(PolygonBounds, area.bottom),
        top_vertex: offset_of!(PolygonBounds, top_vertex),
        is_in_range: offset_of!(PolygonBounds, is_in_range), max_coordinate: MAX_COORDINATE,
    }
    "mov si, [bp + {start}]",
    "mov ebx, [si + {x}]", "mov ecx, ebx", "mov edx, [si + {y}]", "mov edi, edx", "jmp 4f",
    "5:", "mov ebx, eax", "jmp 3f",
    "6:", "mov ecx, eax", "jmp 3f",
    "7:", "mov edx, eax", "mov [bp + {start}], si", "jmp 4f",
    "2:",
    "mov eax, [si + {x}]", "cmp eax, ebx", "jl 5b", "cmp eax, ecx", "jg 6b",
    "3:",
    "mov eax, [si + {y}]", "cmp eax, edx", "jl 7b", "cmp eax, edi", "jle 4f", "mov edi, eax",
    "4:",
    "add si, {vertex_size}", "cmp si, [bp + {end}]", "jne 2b",
    "mov si, [bp + {bounds}]", "mov eax, [bp + {start}]", "mov [si + {top_vertex}], eax",
    // The first centre that is not before a coordinate is its floor, plus 1 if its fraction is
    // above a half.
    ".irp register, bx, cx, dx, di",
    "mov ax, \\register", "sar e\\register, 16", "cmp ax, 0x8001", "sbb e\\register, -1",
    ".endr",
    "mov [si + {left}], ebx", "mov [si + {right}], ecx",
    "mov [si + {top}], edx", "mov [si + {bottom}], edi",
    "cmp ebx, -{max_coordinate}", "jl 8f", "cmp edx, -{max_coordinate}", "jl 8f",
    "cmp ecx, {max_coordinate}", "jg 8f", "cmp edi, {max_coordinate}", "jg 8f",
    "xor ax, ax",
    "8:", "sete byte ptr [si + {is_in_range}]",
}

#[cfg(not(target_os = "none"))]
impl<'a> PolygonBounds<'a> {
    /// Measures the polygon of `vertices`, which must not be empty.
    pub fn measure(vertices: &'a [Vec2]) -> Self {
        let top_vertex: &Vec2 =
            vertices.iter().min_by_key(|vertex| vertex.y).expect("`vertices` is empty");
        let area: Rect = crate::gfx::shapes::edges::bounds(vertices);
        let is_in_range: bool = area.left.min(area.top) >= -MAX_COORDINATE
            && area.right.max(area.bottom) <= MAX_COORDINATE;
        Self { area, top_vertex, is_in_range }
    }
}
