//! Affine texture sampling: fills a region with texels from an image or from a grid of tiles.
//!
//! Every texel must be inside the source, except along an axis that the sampler wraps implicitly.

use crate::gfx::kernel::ClippedRegion;
use crate::gfx::kernel::texture::Axis;
#[cfg(not(target_os = "none"))]
use crate::sys::segment::Segment;

/// The side of a [`Square256Sampler`] in texels, and of a [`TileGridSampler`] in cells: the range
/// of one address byte.
pub const SIDE: i32 = 256;

/// The pixels to fill, and their texture coordinates.
pub struct SampleRegion<'a> {
    to: ClippedRegion<'a>,
    u: Axis,
    v: Axis,
    /// The assembly's temporaries: the loop counts of a row, and their remaining values.
    #[cfg(target_os = "none")]
    counts: core::mem::MaybeUninit<[u32; 2]>,
}

impl<'a> SampleRegion<'a> {
    #[inline(always)]
    pub fn new(to: ClippedRegion<'a>, u: Axis, v: Axis) -> Self {
        Self {
            to,
            u,
            v,
            #[cfg(target_os = "none")]
            counts: core::mem::MaybeUninit::uninit(),
        }
    }

    /// Returns whether a row wraps less often than once in `pixel_count` pixels, on average, in a
    /// source of `size` texels.
    #[inline(always)]
    pub fn has_spans_longer_than(&self, pixel_count: u32, size: [u16; 2]) -> bool {
        let get_wrap_rate = |axis: &Axis, len: u16| axis.across.unsigned_abs() / u32::from(len);
        get_wrap_rate(&self.u, size[0]).saturating_add(get_wrap_rate(&self.v, size[1]))
            < (1 << 16) / pixel_count
    }

    /// Returns the region with its coordinates and row steps reduced modulo `size`, a pair of powers
    /// of two in 16.16.
    #[inline(always)]
    pub fn wrap_to_power_of_two(mut self, size: [i32; 2]) -> Self {
        for (axis, len) in [(&mut self.u, size[0]), (&mut self.v, size[1])] {
            (axis.start, axis.down) = (axis.start & (len - 1), axis.down & (len - 1));
        }
        self
    }

    /// Calls `fill` with each row, and with u and v at the row's first pixel.
    #[cfg(not(target_os = "none"))]
    fn for_each_row(mut self, mut fill: impl FnMut(&mut [u8], u32, u32)) {
        for y in 0..self.to.height {
            let start = |axis: Axis| axis.start.wrapping_add(axis.down.wrapping_mul(y.into()));
            fill(self.to.row(y), start(self.u) as u32, start(self.v) as u32);
        }
    }

    /// Fills the region from an image with rows `pitch` bytes apart, which wraps at `size` in 16.16.
    #[cfg(not(target_os = "none"))]
    fn fill_repeating(mut self, from: Segment, pitch: u16, [width, height]: [i32; 2]) {
        for y in 0..self.to.height {
            for (x, pixel) in (0_i64..).zip(self.to.row(y)) {
                let texel = |axis: &Axis, len: i32| {
                    let [start, across, down] = [axis.start, axis.across, axis.down].map(i64::from);
                    ((start + x * across + i64::from(y) * down).rem_euclid(len.into()) >> 16) as u16
                };
                *pixel =
                    from.byte_unchecked(texel(&self.v, height) * pitch + texel(&self.u, width));
            }
        }
    }

    /// Sets each pixel to `texel(column, row)`.
    #[cfg(not(target_os = "none"))]
    fn fill_pixels(self, texel: impl Fn(u16, u16) -> u8) {
        let (across_u, across_v) = (self.u.across, self.v.across);
        self.for_each_row(|row, mut u, mut v| {
            for pixel in row {
                *pixel = texel((u >> 16) as u16, (v >> 16) as u16);
                (u, v) = (u.wrapping_add_signed(across_u), v.wrapping_add_signed(across_v));
            }
        });
    }
}

/// Defines the kernel of a struct that has a `region`, and a segment `from` for DS.
///
/// `seed` initialises a row from `{u}` and `{v}`. `fetch` loads a texel into `\pixel` and steps;
/// the carry flag is preserved between fetches. A row is one pixel if the address is odd, then
/// blocks of 2 to the power `unroll` pixels stored as words, then single pixels.
///
/// ES:DI is the destination, and AX a pair of pixels. No alignment is required. On a 386, a row
/// takes about 150 clocks, and a single pixel 18 more than a pixel in a block.
macro_rules! sampler {
    (
        $job:ident { $($name:ident: $($field:ident).+),* } where { $($constant:ident: $value:expr),* }
        prepare: [$($prepare:expr),* $(,)?],
        seed: [$($seed:expr),+ $(,)?],
        fetch: [$($fetch:expr),+ $(,)?] $(,)?
    ) => {
        $crate::base::kernel! {
            $job {
                to: region.to, stride: region.to.stride, width: region.to.width,
                height: region.to.height, counts: region.counts, from: from,
                u: region.u.start, u_across: region.u.across, u_down: region.u.down,
                v: region.v.start, v_across: region.v.across, v_down: region.v.down,
                $($name: $($field).+),*
            }
            where { $($constant: $value),* }
            "les di, [bp + {to}]", "mov ds, [bp + {from}]",
            "mov ax, di", "and ax, 1", "mov cx, [bp + {width}]", "sub cx, ax",
            "mov ah, cl", "and ah, (1 << {unroll}) - 1", "shr cx, {unroll}",
            "mov [bp + {counts}], ax", "mov [bp + {counts} + 2], cx",
            $($prepare,)*
            "2:",
            "mov eax, [bp + {counts}]", "mov [bp + {counts} + 4], eax",
            $($seed,)+
            "dec byte ptr [bp + {counts} + 4]", "js 4f",
            ".irp pixel, al", $($fetch,)+ ".endr", "stosb",
            "jmp 4f",
            "3:",
            ".rept 1 << ({unroll} - 1)", ".irp pixel, al, ah", $($fetch,)+ ".endr", "stosw", ".endr",
            "4:", "dec word ptr [bp + {counts} + 6]", "jns 3b",
            "jmp 6f",
            "5:", ".irp pixel, al", $($fetch,)+ ".endr", "stosb",
            "6:", "dec byte ptr [bp + {counts} + 5]", "jns 5b",
            "dec word ptr [bp + {height}]", "jz 7f",
            "mov eax, [bp + {u_down}]", "add [bp + {u}], eax",
            "mov eax, [bp + {v_down}]", "add [bp + {v}], eax",
            "sub di, [bp + {width}]", "add di, [bp + {stride}]",
            "jmp 2b",
            "7:",
        }
    };
}

pub mod grid;
mod image;
mod linear;

pub use grid::TileGridSampler;
pub use image::{
    GeneralSampler, PowerOfTwoSampler, RecolouringWidth256Sampler, RepeatingSampler,
    Square256Sampler, Width256Sampler,
};
pub use linear::LinearSampler;
