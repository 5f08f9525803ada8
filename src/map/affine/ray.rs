//! Clipping and wrapping of one texture coordinate along a row of pixels.

use core::ops::Range;

use crate::gfx::kernel::texture::Axis;
use crate::math::kernel::divide;
use crate::math::wide::modulo;
use crate::math::{Affine, Fixed, Point};

/// A texture coordinate at a row's first pixel, and its step per pixel, with 16 bits of fraction.
#[derive(Clone, Copy)]
pub struct Ray {
    pub start: i64,
    pub step: i32,
}

impl Ray {
    /// Returns the u and v rays of `matrix` for a row that starts at `pixel`.
    #[inline(always)]
    pub fn from_matrix(matrix: &Affine, pixel: Point) -> [Self; 2] {
        let ray = |across: Fixed, down: Fixed, offset: Fixed| {
            let ray = Self { start: offset.to_bits().into(), step: down.to_bits() };
            Self { step: across.to_bits(), ..ray.skip(pixel.y) }.skip(pixel.x)
        };
        [ray(matrix.a, matrix.b, matrix.offset.x), ray(matrix.c, matrix.d, matrix.offset.y)]
    }

    /// Returns the ray advanced by `pixels` pixels.
    #[inline(always)]
    pub fn skip(self, pixels: i32) -> Self {
        Self { start: self.start.wrapping_add(i64::from(self.step) * i64::from(pixels)), ..self }
    }

    /// Converts the ray for a sampler, which needs only the low 32 bits.
    #[inline(always)]
    pub fn to_axis(self) -> Axis {
        Axis { start: self.start as i32, across: self.step, down: 0 }
    }

    /// Converts the ray for a sampler of several rows, with the row step `down`. The result is
    /// reduced modulo `texels`, unless `texels` is 0.
    #[inline(never)]
    pub fn to_wrapped_axis(self, down: i32, texels: i32) -> Axis {
        let down = down.checked_rem_euclid(texels << 16).unwrap_or(down);
        Axis { down, ..WrappedRay::new(self, texels).to_axis() }
    }

    /// Returns the pixels in `0..width` at which the coordinate is in `0..texels`.
    #[inline(always)]
    pub fn clip_to_source(self, texels: i32, width: u16) -> Range<u16> {
        let last = i64::from((texels << 16) - 1);
        let start = if self.step < 0 { last.wrapping_sub(self.start) } else { self.start };
        let first_past = |limit: i64| {
            if start > limit {
                return 0;
            }
            let steps = divide(limit.wrapping_sub(start) as u64, self.step.unsigned_abs());
            steps.filter(|&steps| steps < width.into()).map_or(width, |steps| steps as u16 + 1)
        };
        first_past(-1)..first_past(last)
    }
}

/// A texture coordinate that is reduced modulo the period of a repeating layer.
#[derive(Clone, Copy)]
pub struct WrappedRay {
    position: i32,
    step: i32,
    /// The period with 16 bits of fraction, or 0 if the coordinate needs no wrapping.
    period: i32,
}

impl WrappedRay {
    /// Reduces a ray modulo `texels`: the layer's period, or 0 if the coordinate needs no wrapping.
    #[inline(always)]
    pub fn new(Ray { start, step }: Ray, texels: i32) -> Self {
        let period = texels << 16;
        if period == 0 {
            return Self { position: start as i32, step, period };
        }
        let position = i32::try_from(start).unwrap_or_else(|_| modulo(start, period as u32) as i32);
        Self { position: position.rem_euclid(period), step: step % period, period }
    }

    /// Returns the number of pixels before the coordinate wraps, which is at least 1.
    #[inline(always)]
    pub fn pixels_until_wrap(self) -> u32 {
        if self.period == 0 || self.step == 0 {
            return u32::MAX;
        }
        let distance = if self.step < 0 { self.position } else { self.period - 1 - self.position };
        distance as u32 / self.step.unsigned_abs() + 1
    }

    /// Advances by `pixels`, which must not exceed [`pixels_until_wrap`](Self::pixels_until_wrap).
    #[inline(always)]
    pub fn advance(&mut self, pixels: u16) {
        self.position = self.position.wrapping_add(self.step.wrapping_mul(pixels.into()));
        if self.position < 0 {
            self.position += self.period;
        } else if self.position >= self.period {
            self.position -= self.period;
        }
    }

    #[inline(always)]
    pub fn to_axis(self) -> Axis {
        Axis { start: self.position, across: self.step, down: 0 }
    }
}
