//! Scanline polygon fill by the even-odd rule, between chains of scan-converted edges.

#[cfg(target_os = "none")]
use core::mem::{MaybeUninit, offset_of};

use super::ClippedRegion;
#[cfg(target_os = "none")]
use super::edges::Chain;
use super::span_routine::SpanRoutine;
use crate::base::kernel;
use crate::math::{Point, Vec2};

pub const MAX_VERTEX_COUNT: usize = 256;
/// The maximum magnitude of a coordinate in pixels, so that any difference fits in a signed word.
pub const MAX_COORDINATE: i32 = 16_000;

/// A kernel that fills the pixels of `to` that are inside the polygon of `vertices`.
pub struct Polygon<'a> {
    /// The region, which must lie within the polygon's bounding box.
    pub to: ClippedRegion<'a>,
    /// The region's top-left pixel, in the vertices' coordinates.
    pub corner: Point,
    pub vertices: &'a [Vec2],
    /// An element of `vertices` with the minimum y.
    pub top_vertex: &'a Vec2,
    /// Whether an edge may cross the region's left or right side.
    pub is_clipped: bool,
    /// The span routine, which must draw a solid colour, blended or not.
    pub span_routine: &'a SpanRoutine<'a>,
}

/// The workspace's size in bytes. It must hold one row that every edge crosses, with its events.
#[cfg(target_os = "none")]
const WORKSPACE_SIZE: usize = 3072;
#[cfg(target_os = "none")]
const _: () = assert!(WORKSPACE_SIZE >= MAX_VERTEX_COUNT * (size_of::<Chain>() + 2) + 6);
/// Opaque spans below this length are one jump into unrolled stores.
#[cfg(target_os = "none")]
const SHORT_SPAN_LIMIT: u16 = 64;

#[cfg(target_os = "none")]
impl Polygon<'_> {
    #[inline(always)]
    pub fn run(self) {
        /// Added to a 16.16 coordinate, makes its integer part the first centre not before it.
        const CENTRE_BIAS: i32 = 0x7FFF;
        let Self { to, corner, vertices, top_vertex, is_clipped, span_routine } = self;
        let core::ops::Range { start, end } = vertices.as_ptr_range();
        let mut workspace = MaybeUninit::<[u32; WORKSPACE_SIZE / 4]>::uninit();
        Sweep {
            x_bias: CENTRE_BIAS | (i32::from(to.offset) - corner.x) << 16,
            y_bias: CENTRE_BIAS | -corner.y << 16,
            left: corner.x as i16,
            to,
            start,
            end,
            top_vertex,
            is_clipped,
            span_routine,
            workspace: workspace.as_mut_ptr().cast(),
            state: MaybeUninit::uninit(),
        }
        .run();
    }
}

/// The arguments of the assembly for [`Polygon`].
#[cfg(target_os = "none")]
#[repr(C)]
struct Sweep<'a> {
    state: MaybeUninit<SweepState>,
    /// The addends that make a vertex's integer parts an offset in row 0, and a row of the band.
    x_bias: i32,
    y_bias: i32,
    start: *const Vec2,
    end: *const Vec2,
    top_vertex: &'a Vec2,
    span_routine: &'a SpanRoutine<'a>,
    workspace: *mut u8,
    /// The rows that remain to be drawn.
    to: ClippedRegion<'a>,
    left: i16,
    is_clipped: bool,
}

/// The assembly's variables.
#[cfg(target_os = "none")]
struct SweepState {
    /// The colour in all four bytes, or 0 for a blended brush.
    colour: u32,
    /// The biased y of the current edge's upper vertex.
    upper_y: i32,
    /// [`SHORT_SPAN_LIMIT`], or 0 for a blended brush.
    short_limit: u16,
    /// The height of the current band.
    row_count: u16,
    /// The free part of the workspace is `low..high`. `free_size` excludes one reserved word.
    low: u16,
    high: u16,
    free_size: u16,
    last_chain: u16,
    row: u16,
    edge_row_count: u16,
    integer_step: u16,
    /// The list of chains that cross the current row, from left to right.
    active: u16,
    /// The address at which the row loop continues after a span.
    resume: u16,
    is_ascending: bool,
}

/// Returns the offset in [`Sweep`] of a field of [`SweepState`].
#[cfg(target_os = "none")]
macro_rules! state_offset {
    ($field:ident) => {
        offset_of!(Sweep, state) + offset_of!(SweepState, $field)
    };
}

// The region is drawn in bands, whose height is halved whenever their chains overflow the
// workspace. DS addresses near memory throughout. While spans are filled, ES addresses the pixels,
// EAX is `colour`, and the top half of ECX is zero for the jump table's scaled index. A short span
// is stored unaligned, since aligning it would cost more than it saves below 64 pixels.
kernel! {
    Sweep {
        offset: to.offset, pixels: to.pixels, stride: to.stride, width: to.width, height: to.height,
        x_bias: x_bias, y_bias: y_bias, left: left, start: start, end: end, top_vertex: top_vertex,
        is_clipped: is_clipped, span_routine: span_routine, workspace: workspace,
    }
    where {
        colour: state_offset!(colour), upper_y: state_offset!(upper_y),
        short_limit: state_offset!(short_limit), row_count: state_offset!(row_count),
        low: state_offset!(low), high: state_offset!(high), free_size: state_offset!(free_size),
        last_chain: state_offset!(last_chain), row: state_offset!(row),
        edge_row_count: state_offset!(edge_row_count), integer_step: state_offset!(integer_step),
        active: state_offset!(active), resume: state_offset!(resume),
        is_ascending: state_offset!(is_ascending),
        routine: offset_of!(SpanRoutine, routine), table: offset_of!(SpanRoutine, table),
        argument: offset_of!(SpanRoutine, argument),
        base: offset_of!(Chain, base), top: offset_of!(Chain, top),
        bottom: offset_of!(Chain, bottom), chain_size: size_of::<Chain>(),
        x: offset_of!(Vec2, x), y: offset_of!(Vec2, y), vertex_size: size_of::<Vec2>(),
        workspace_size: WORKSPACE_SIZE, short_span_limit: SHORT_SPAN_LIMIT,
    }
    "mov si, [bp + {span_routine}]",
    "mov dx, [si + {argument}]", "mov cx, {short_span_limit}",
    "cmp word ptr [si + {table}], 0", "je 80f",
    "mov fs, [si + {table}]", "xor dx, dx", "xor cx, cx",
    "80:",
    "mov [bp + {colour}], dx", "mov [bp + {colour} + 2], dx", "mov [bp + {short_limit}], cx",
    "mov ax, [bp + {height}]",
    "2:",
    "mov [bp + {row_count}], ax",
    super::edges::build_chains!(),
    "3:",
    "mov ax, [bp + {row_count}]", "inc ax", "shr ax, 1", "jmp 2b",

    "4:",
    "mov di, [bp + {last_chain}]", "mov si, [di]", "xor ecx, ecx", "cmp [si], cx", "jne 6f",
    super::chain_spans::fill_between_two_chains!(),
    "6:",
    super::chain_spans::build_events!(),
    "mov es, [bp + {pixels}]",
    "5:",
    super::chain_spans::update_active_chains!(),
    "test si, si", "jz 8f", "mov eax, [bp + {colour}]",
    "mov di, [si]", "cmp word ptr [di], 0", "jne 67f",
    super::chain_spans::fill_between_two_active_chains!(),
    "67:",
    super::chain_spans::fill_between_active_chains!(),
    super::chain_spans::fill_span_and_resume!(),

    "81:",
    "sub [bp + {y_bias} + 2], ax", "mov dx, ax", "imul dx, [bp + {stride}]",
    "add [bp + {offset}], dx", "add [bp + {x_bias} + 2], dx", "push ds", "pop es",
    "cmp ax, [bp + {height}]", "jbe 2b", "mov ax, [bp + {height}]", "jmp 2b",
    "8:",
    "mov ax, [bp + {row_count}]", "sub [bp + {height}], ax", "jnz 81b",
}

#[cfg(not(target_os = "none"))]
impl Polygon<'_> {
    pub fn run(mut self) {
        use std::vec::Vec;

        assert!(self.vertices.len() <= MAX_VERTEX_COUNT);
        assert!(self.vertices.iter().all(|vertex| vertex.y >= self.top_vertex.y));
        let width: i32 = self.to.width.into();
        let mut rows: Vec<Vec<usize>> = std::vec![Vec::new(); self.to.height.into()];
        let (Point { x: left, y: top }, height) = (self.corner, self.to.height);
        crate::gfx::shapes::edges::for_each_edge(self.vertices, top, height, |edge| {
            edge.for_each_crossing(|y, x| {
                let column: i32 =
                    if self.is_clipped { (x - left).clamp(0, width) } else { x - left };
                rows[y].push(column as usize);
            });
        });
        for (y, mut columns) in (0..).zip(rows) {
            assert!(!columns.is_empty());
            columns.sort_unstable();
            for pair in columns.chunks(2) {
                super::spans::fill(&mut self.to.row(y)[pair[0]..pair[1]], *self.span_routine);
            }
        }
    }
}
