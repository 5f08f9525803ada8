//! The texel sources of an affine layer, and the choice of sampler for an image.

use crate::gfx::Surface;
use crate::map::kernel::sampler::{
    GeneralSampler, LinearSampler, PowerOfTwoSampler, RecolouringWidth256Sampler, RepeatingSampler,
    SIDE, SampleRegion, Square256Sampler, Width256Sampler,
};
use crate::sys::segment::Segment;

/// The mean span length, in pixels, from which a [`LinearSampler`] is faster than a
/// [`PowerOfTwoSampler`].
const MIN_POWER_OF_TWO_SPAN_LENGTH: u32 = 32;

/// A source of texels. Layers use a trait object, so that a game links only the sources it uses.
pub trait TexelSource {
    /// Fills `region` from one repetition of the source. An implicitly wrapping axis has no limit.
    fn sample(&self, region: SampleRegion);

    /// Fills `region` as [`sample`](Self::sample) does. Returns true if the sampler also recoloured
    /// the pixels by the 256 bytes at the given segment; otherwise the caller must.
    fn sample_recoloured(&self, region: SampleRegion, _: Segment) -> bool {
        self.sample(region);
        false
    }

    /// Fills a region that crosses repetitions. Returns false if the source has no sampler for
    /// that.
    fn sample_repeating(&self, _: SampleRegion) -> bool {
        false
    }
}

impl TexelSource for Surface {
    fn sample(&self, region: SampleRegion) {
        let (from, width, height) = (self.row(0), self.width(), self.height());
        if width == SIDE && height == SIDE {
            Square256Sampler { region, from }.run();
        } else if !wraps_implicitly(self) {
            if is_in_one_segment(self) {
                LinearSampler::new(region, from, self.stride(), [width << 16, height << 16]).run();
            } else {
                GeneralSampler { region, from, paragraphs: self.stride() / 16 }.run();
            }
        } else if width == SIDE {
            Width256Sampler { region, from, last_row: (SIDE * (height - 1)) as u16 }.run();
        } else if region
            .has_spans_longer_than(MIN_POWER_OF_TWO_SPAN_LENGTH, [width as u16, height as u16])
        {
            let size: [i32; 2] = [width << 16, height << 16];
            LinearSampler::new(region.wrap_to_power_of_two(size), from, self.stride(), size).run();
        } else {
            let (shift, last) = (width.trailing_zeros() as u8, (width * height - 1) as u16);
            PowerOfTwoSampler { region, from, shift, last }.run();
        }
    }

    fn sample_recoloured(&self, region: SampleRegion, map: Segment) -> bool {
        let height: i32 = self.height();
        let is_supported: bool = self.width() == SIDE && height < SIDE && wraps_implicitly(self);
        if is_supported {
            let (from, last_row) = (self.row(0), (SIDE * (height - 1)) as u16);
            RecolouringWidth256Sampler { region, from, last_row, map }.run();
        } else {
            self.sample(region);
        }
        is_supported
    }

    fn sample_repeating(&self, region: SampleRegion) -> bool {
        if !is_in_one_segment(self) {
            return false;
        }
        let (from, pitch, size) = (self.row(0), self.stride(), [self.width(), self.height()]);
        let (texels, size) = (size.map(|len| len as u16), size.map(|len| len << 16));
        if region.has_spans_longer_than(LinearSampler::MIN_SPAN_LENGTH, texels) {
            LinearSampler::new(region, from, pitch, size).run();
        } else {
            RepeatingSampler { region, from, pitch, size }.run();
        }
        true
    }
}

#[inline(always)]
fn is_in_one_segment(image: &Surface) -> bool {
    i32::from(image.stride()) * image.height() <= 1 << 16
}

/// Returns whether `image` has power-of-two sides and contiguous rows within one segment.
#[inline(always)]
pub fn wraps_implicitly(image: &Surface) -> bool {
    let texels = image.width() * image.height();
    texels & (texels - 1) == 0 && texels <= 1 << 16 && image.width() == image.stride().into()
}
