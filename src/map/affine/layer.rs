//! Draws an image or a tile map through an affine matrix.

use super::ray::{Ray, WrappedRay};
use super::source::{TexelSource, wraps_implicitly};
use crate::gfx::kernel::ClippedRegion;
use crate::gfx::kernel::masked::Masked;
use crate::gfx::kernel::span_routine::SpanRoutine;
use crate::gfx::pixel_op::{Colour, PixelOp};
use crate::gfx::{BlendTable, Canvas, ColourMap, Surface};
use crate::map::Wrap;
use crate::map::kernel::paint_row::PaintRow;
use crate::map::kernel::recolour::RecolourRow;
use crate::map::kernel::sampler::SampleRegion;
use crate::math::{Affine, Point, Rect};
use crate::sys::segment::{AlignedBuffer, Segment};

/// The maximum number of pixels that are sampled in one span.
const MAX_SPAN_WIDTH: usize = 512;

/// An image or an [`AffineMap`](super::AffineMap), with the options for drawing it rotated and
/// scaled.
///
/// A layer only borrows its source, so create a layer for each frame. All options can be combined.
///
/// ```
/// use treize::map::{AffineLayer, Viewpoint, Wrap};
/// use treize::prelude::*;
///
/// let image = Surface::from_fn(4, 4, |x, _| 1 + x as u8)?;
/// let rotated = Viewpoint { angle: Angle::QUARTER, ..Viewpoint::new(Vec2::ZERO, (0, 0)) };
/// let mut surface = Surface::new(8, 8)?;
/// AffineLayer::new(&image).wrapping(Wrap::Both).draw(&mut surface.canvas(), rotated);
/// assert_eq!([0, 1, 3, 4].map(|y| surface.pixel((0, y)).unwrap()), [1, 2, 4, 1]);
/// # Ok::<(), Error>(())
/// ```
#[doc(alias("rotozoom", "mode7"))]
#[derive(Clone, Copy)]
#[must_use = "a layer does nothing until it is drawn"]
pub struct AffineLayer<'a> {
    source: &'a dyn TexelSource,
    size: Point,
    /// The source's period in texels, or 0 on an axis that the sampler wraps implicitly.
    source_period: Point,
    wraps: Wrap,
    /// The wrapping period, which limits a span: `source_period`, or 0 on an axis that does not
    /// wrap.
    period: Point,
    masked: bool,
    blend: Option<&'a BlendTable>,
    /// The span routine that the options select, so that a game links only the routines that it
    /// uses.
    span_routine: SpanRoutine<'a>,
}

impl<'a> AffineLayer<'a> {
    /// Creates an opaque, non-wrapping layer of `image`. A size of 256 by 256 is the fastest.
    #[inline]
    pub fn new(image: &'a Surface) -> Self {
        let size = Point::new(image.width(), image.height());
        Self::from_source(image, size, if wraps_implicitly(image) { Point::ZERO } else { size })
    }

    #[inline(always)]
    pub(super) fn from_source(
        source: &'a dyn TexelSource,
        size: Point,
        source_period: Point,
    ) -> Self {
        let (wraps, period, span_routine) = (Wrap::Never, Point::ZERO, PixelOp::PLAIN.into());
        Self {
            source,
            size,
            source_period,
            wraps,
            period,
            masked: false,
            blend: None,
            span_routine,
        }
    }

    /// Returns the layer set to repeat along the texture axes in `wraps`.
    #[inline(always)]
    pub fn wrapping(self, wraps: Wrap) -> Self {
        let Point { x, y } = self.source_period;
        let period = Point::new(if wraps.x() { x } else { 0 }, if wraps.y() { y } else { 0 });
        Self { wraps, period, ..self }
    }

    /// Returns the layer with colour 0 transparent if `masked` is true.
    #[doc(alias = "transparent")]
    #[inline(always)]
    pub fn masked(self, masked: bool) -> Self {
        Self { masked, ..self }
    }

    /// Returns the layer set to blend with the canvas's pixels through `table`.
    #[inline(always)]
    pub fn blended(self, table: &'a BlendTable) -> Self {
        let blend = Some(table);
        Self { blend, span_routine: PixelOp { blend, ..PixelOp::PLAIN }.into(), ..self }
    }

    /// Draws the layer over `canvas`: pixel (x, y) shows the texel that `matrix` maps (x, y) to.
    ///
    /// `matrix` is a [`Viewpoint`](super::Viewpoint) or an [`Affine`], whose `a`, `b`, `c`, `d` and
    /// `offset` are the Game Boy Advance's PA, PB, PC, PD and (DX, DY).
    #[inline]
    pub fn draw(&self, canvas: &mut Canvas, matrix: impl Into<Affine>) {
        self.draw_matrix(canvas, &matrix.into());
    }

    /// Draws the layer with a matrix per scanline, `get_matrix(y)`. `None` leaves row y unchanged.
    ///
    /// `get_matrix` is called from the top row down, and more than once per row on a canvas that is
    /// over 512 pixels wide.
    ///
    /// ```
    /// # use treize::{map::AffineLayer, prelude::*};
    /// # let (image, mut surface) = (Surface::new(64, 64)?, Surface::new(64, 64)?);
    /// AffineLayer::new(&image).draw_lines(&mut surface.canvas(), |y| {
    ///     let ripple = Angle::from_degrees(y * 20).sin() * 3;
    ///     Some(Affine::translation(Vec2::new(ripple, Fixed::ZERO)))
    /// });
    /// # Ok::<(), Error>(())
    /// ```
    #[doc(alias = "draw_per_scanline")]
    #[inline]
    pub fn draw_lines(
        &self,
        canvas: &mut Canvas,
        mut get_matrix: impl FnMut(i32) -> Option<Affine>,
    ) {
        for_each_row(canvas, canvas.clip(), &mut |row, start| {
            if let Some(matrix) = get_matrix(start.y) {
                self.draw_row(row, Ray::from_matrix(&matrix, start));
            }
        });
    }

    fn draw_matrix(&self, canvas: &mut Canvas, matrix: &Affine) {
        let mut is_drawn = false;
        if self.wraps == Wrap::Both && self.span_routine().is_none() {
            canvas.paint(canvas.clip(), |to, corner| {
                let [u, v] = Ray::from_matrix(matrix, corner);
                let u = u.to_wrapped_axis(matrix.b.to_bits(), self.period.x);
                let region =
                    SampleRegion::new(to, u, v.to_wrapped_axis(matrix.d.to_bits(), self.period.y));
                is_drawn = self.period == Point::ZERO;
                if is_drawn {
                    self.source.sample(region);
                } else {
                    is_drawn = self.source.sample_repeating(region);
                }
            });
        }
        if is_drawn {
            return;
        }
        for_each_row(canvas, canvas.clip(), &mut |row, start| {
            self.draw_clipped_row(row, Ray::from_matrix(matrix, start), self.span_routine());
        });
    }

    /// Returns the routine that paints sampled texels, or `None` if they go directly to the canvas.
    #[inline(always)]
    fn span_routine(&self) -> Option<&SpanRoutine<'a>> {
        (self.masked || self.blend.is_some()).then_some(&self.span_routine)
    }

    /// Returns whether a row needs no clipping, no wrapping and no span routine.
    #[inline(always)]
    fn is_sampled_directly(&self) -> bool {
        self.wraps == Wrap::Both && self.period == Point::ZERO && self.span_routine().is_none()
    }

    /// Draws `row`, and narrows `row` to the part that the layer covers, which may be empty.
    #[inline(always)]
    pub(super) fn draw_row(&self, row: &mut ClippedRegion, [u, v]: [Ray; 2]) {
        if self.is_sampled_directly() {
            self.source.sample(SampleRegion::new(row.rows(0, 1), u.to_axis(), v.to_axis()));
        } else {
            self.draw_clipped_row(row, [u, v], self.span_routine());
        }
    }

    /// Draws `row` as [`draw_row`](Self::draw_row) does, recoloured by the 256 bytes at `map`.
    #[inline(always)]
    pub(super) fn draw_row_recoloured(
        &self,
        row: &mut ClippedRegion,
        [u, v]: [Ray; 2],
        map: Segment,
    ) {
        if self.is_sampled_directly() {
            let region = SampleRegion::new(row.rows(0, 1), u.to_axis(), v.to_axis());
            if self.source.sample_recoloured(region, map) {
                return;
            }
        } else if self.span_routine().is_some() {
            let mut colours = ColourMap([0; _]);
            map.read_unchecked(0, &mut colours.0);
            let operation = PixelOp { colour: Colour::Mapped(&colours), blend: self.blend };
            return self.draw_clipped_row(row, [u, v], Some(&operation.into()));
        } else {
            self.draw_clipped_row(row, [u, v], None);
        }
        if row.width > 0 {
            RecolourRow { to: row.rows(0, 1), map }.run();
        }
    }

    fn draw_clipped_row(
        &self,
        to: &mut ClippedRegion,
        [mut u, mut v]: [Ray; 2],
        span_routine: Option<&SpanRoutine>,
    ) {
        if self.wraps != Wrap::Both {
            let u_range =
                if self.wraps.x() { 0..to.width } else { u.clip_to_source(self.size.x, to.width) };
            let v_range =
                if self.wraps.y() { 0..to.width } else { v.clip_to_source(self.size.y, to.width) };
            let (start, end) = (u_range.start.max(v_range.start), u_range.end.min(v_range.end));
            if start >= end {
                to.width = 0;
                return;
            }
            (to.offset, to.width) = (to.offset + start, end - start);
            (u, v) = (u.skip(start.into()), v.skip(start.into()));
        }
        let to = to.rows(0, 1);
        let Some(&span_routine) = span_routine else { return self.sample_row(to, u, v) };
        let mut texels = AlignedBuffer::<MAX_SPAN_WIDTH>::uninitialised();
        let mut pixels = texels.segment_mut();
        let row = ClippedRegion {
            offset: 0,
            pixels: pixels.skip(0),
            stride: 0,
            width: to.width,
            height: 1,
        };
        self.sample_row(row, u, v);
        if self.masked {
            Masked { to, from: pixels.shared(), offset: 0, stride: 0, span_routine }.run();
        } else {
            PaintRow { to, from: pixels.shared(), span_routine }.run();
        }
    }

    /// Samples `to` with a wrapping sampler if the source has one, and otherwise in spans that each
    /// lie within one repetition of the source.
    fn sample_row(&self, mut to: ClippedRegion, u: Ray, v: Ray) {
        if self.period == Point::ZERO {
            return self.source.sample(SampleRegion::new(to, u.to_axis(), v.to_axis()));
        }
        let (mut u, mut v) = (WrappedRay::new(u, self.period.x), WrappedRay::new(v, self.period.y));
        if self.source.sample_repeating(SampleRegion::new(to.rows(0, 1), u.to_axis(), v.to_axis()))
        {
            return;
        }
        loop {
            let width =
                u.pixels_until_wrap().min(v.pixels_until_wrap()).min(to.width.into()) as u16;
            self.source.sample(SampleRegion::new(
                ClippedRegion { width, ..to.rows(0, 1) },
                u.to_axis(),
                v.to_axis(),
            ));
            if width == to.width {
                return;
            }
            (to.offset, to.width) = (to.offset + width, to.width - width);
            u.advance(width);
            v.advance(width);
        }
    }
}

/// Calls `draw` with each visible row of `area` and the position of its first pixel. A row that is
/// wider than [`MAX_SPAN_WIDTH`] is split.
pub(super) fn for_each_row(
    canvas: &mut Canvas,
    area: Rect,
    draw: &mut dyn FnMut(&mut ClippedRegion, Point),
) {
    canvas.paint_in_parts(area, Point::new(MAX_SPAN_WIDTH as i32, i32::MAX), |mut to, corner| {
        for y in 0..to.height {
            draw(&mut to.rows(y, 1), corner + Point::new(0, y.into()));
        }
    });
}
