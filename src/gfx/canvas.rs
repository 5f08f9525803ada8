//! A clipped view of a surface: the target of every drawing call.

use super::backdrop::DirtyMask;
use super::kernel::ClippedRegion;
use super::kernel::block::Fill;
use crate::math::{Point, Rect};
use crate::sys::segment::SegmentMut;

/// Returns how many rows of `stride` bytes fit in a segment. One paragraph is reserved, for a
/// region that starts in the preceding paragraph.
#[inline(always)]
pub(super) fn rows_per_segment(stride: u16) -> u16 {
    0xFFF0 / stride
}

/// A drawing target: the screen's back buffer, a surface, or a rectangle of either.
///
/// Every call is clipped, so any coordinates are safe.
///
/// ```
/// use treize::prelude::*;
///
/// let mut surface = Surface::new(8, 8)?;
/// let mut canvas = surface.canvas();
/// let mut panel = canvas.view(Rect::new(4, 4, 2, 2));
/// panel.fill_rect(Rect::new(-100, 0, 101, 1), 9);
/// assert_eq!([3, 4, 5].map(|x| surface.pixel((x, 4))), [Some(0), Some(9), Some(0)]);
/// # Ok::<(), Error>(())
/// ```
#[doc(alias = "render target")]
pub struct Canvas<'a> {
    /// The surface's pixels, starting at row 0.
    pub(super) pixels: SegmentMut<'a>,
    pub(super) stride: u16,
    /// The number of rows that one segment can address.
    pub(super) max_region_rows: u16,
    /// The clip rectangle's top-left corner in surface coordinates. `visible` is its size.
    pub(super) corner: Point,
    pub(super) visible: Point,
    /// The translation from canvas coordinates to coordinates relative to `corner`.
    pub(super) shift: Point,
    pub(super) size: Point,
    /// The visible width if compiled code can draw directly on this canvas, and otherwise 0.
    pub(super) direct_width: i32,
    /// The byte offset of `corner`, valid if `direct_width` is not 0.
    pub(super) direct_offset: u16,
    pub(super) dirty_mask: Option<&'a mut DirtyMask>,
}

impl<'a> Canvas<'a> {
    #[inline]
    pub(super) fn new(pixels: SegmentMut<'a>, stride: u16, width: u16, height: u16) -> Self {
        let size = Point::new(width.into(), height.into());
        let max_region_rows = rows_per_segment(stride);
        let is_direct = stride == super::sprite::COMPILED_STRIDE && height <= max_region_rows;
        let (corner, shift, direct_width) =
            (Point::ZERO, Point::ZERO, if is_direct { size.x } else { 0 });
        Self {
            pixels,
            stride,
            max_region_rows,
            corner,
            visible: size,
            shift,
            size,
            direct_width,
            direct_offset: 0,
            dirty_mask: None,
        }
    }

    /// Returns the offset of the first visible pixel, if compiled code can draw directly on this
    /// canvas.
    #[inline(always)]
    pub(super) fn direct(&self) -> Option<u16> {
        (self.direct_width != 0).then_some(self.direct_offset)
    }

    /// Returns the canvas's width in pixels.
    pub fn width(&self) -> i32 {
        self.size.x
    }

    /// Returns the canvas's height in pixels.
    pub fn height(&self) -> i32 {
        self.size.y
    }

    /// Returns the clip rectangle: the pixels that drawing can change.
    #[doc(alias = "clip_rect")]
    #[inline]
    pub fn clip(&self) -> Rect {
        let (corner, end) = (-self.shift, self.visible - self.shift);
        Rect { left: corner.x, top: corner.y, right: end.x, bottom: end.y }
    }

    /// Returns a canvas that is clipped to `area` and has its origin at `area`'s top-left corner.
    #[doc(alias("viewport", "sub_canvas"))]
    pub fn view(&mut self, area: Rect) -> Canvas<'_> {
        let mut view = self.clipped(area);
        view.shift += area.top_left();
        view.size = Point::new(area.width().max(0), area.height().max(0));
        view
    }

    /// Returns a canvas with the same coordinates that is clipped to `area`.
    #[doc(alias("scissor", "with_clip"))]
    pub fn clipped(&mut self, area: Rect) -> Canvas<'_> {
        let intersection = area.intersection(self.clip());
        let clip_offset =
            intersection.map_or(Point::ZERO, |intersection| intersection.top_left() + self.shift);
        let visible = intersection.map_or(Point::ZERO, |intersection| {
            Point::new(intersection.width(), intersection.height())
        });
        let skipped_bytes =
            (clip_offset.y as u16).wrapping_mul(self.stride).wrapping_add(clip_offset.x as u16);
        Canvas {
            pixels: self.pixels.skip(0),
            stride: self.stride,
            max_region_rows: self.max_region_rows,
            corner: self.corner + clip_offset,
            visible,
            shift: self.shift - clip_offset,
            size: self.size,
            direct_width: self.direct_width.min(visible.x),
            direct_offset: self.direct_offset.wrapping_add(skipped_bytes),
            dirty_mask: self.dirty_mask.as_deref_mut(),
        }
    }

    /// Returns a translated canvas on which the point `camera` maps to this canvas's origin.
    #[doc(alias = "translated")]
    pub fn scrolled(&mut self, camera: impl Into<Point>) -> Canvas<'_> {
        let mut view = self.clipped(self.clip());
        view.shift -= camera.into();
        view
    }

    /// Fills the clip rectangle with `colour`.
    pub fn clear(&mut self, colour: u8) {
        let (mut corner, mut size) = (self.corner, self.visible);
        if let (Some(dirty_mask), 1..) = (&mut self.dirty_mask, size.y) {
            dirty_mask.mark(corner, size);
        }
        while size.y > 0 {
            let to = self.region_at(corner, size);
            (corner.y, size.y) = (corner.y + i32::from(to.height), size.y - i32::from(to.height));
            Fill { to, colour }.run();
        }
    }

    /// Returns the colour of the pixel at `position`, or `None` outside the clip rectangle.
    #[doc(alias = "get_pixel")]
    #[inline]
    pub fn pixel(&self, position: impl Into<Point>) -> Option<u8> {
        let position = self.to_surface_position(position.into())?;
        Some(
            self.pixels
                .shared()
                .skip(self.stride / 16 * position.y as u16)
                .byte_unchecked(position.x as u16),
        )
    }

    /// Sets the pixel at `position` to `colour`, unless `position` is outside the clip rectangle.
    #[doc(alias = "put_pixel")]
    #[inline]
    pub fn set_pixel(&mut self, position: impl Into<Point>, colour: u8) {
        if let Some(position) = self.to_surface_position(position.into()) {
            if let Some(dirty_mask) = &mut self.dirty_mask {
                dirty_mask.mark(position, Point::new(1, 1));
            }
            self.pixels
                .skip(self.stride / 16 * position.y as u16)
                .set_byte_unchecked(position.x as u16, colour);
        }
    }

    /// Converts `position` to surface coordinates, or returns `None` outside the clip rectangle.
    #[inline(always)]
    fn to_surface_position(&self, position: Point) -> Option<Point> {
        let position = position + self.shift;
        let inside = (position.x as u32) < self.visible.x as u32
            && (position.y as u32) < self.visible.y as u32;
        inside.then_some(position + self.corner)
    }

    /// Clips `area`, marks it dirty, and calls `draw` with the visible region and its top-left
    /// point.
    ///
    /// An area that spans more than one segment is split into several regions.
    #[inline(always)]
    pub(crate) fn paint(&mut self, area: Rect, mut draw: impl FnMut(ClippedRegion, Point)) {
        let Some(mut remaining) = self.clip_and_mark_dirty(area) else { return };
        while remaining.top < remaining.bottom {
            let (region, corner) = (self.region(remaining), remaining.top_left());
            remaining.top += i32::from(region.height);
            draw(region, corner);
        }
    }

    /// Calls `draw` as [`Self::paint`] does, with regions no larger than `max_size`.
    #[inline(always)]
    pub(crate) fn paint_in_parts(
        &mut self,
        area: Rect,
        max_size: Point,
        mut draw: impl FnMut(ClippedRegion, Point),
    ) {
        let Some(area) = self.clip_and_mark_dirty(area) else { return };
        let mut corner = area.top_left();
        while corner.y < area.bottom {
            let (width, height) = (area.right - corner.x, area.bottom - corner.y);
            let (right, bottom) =
                (corner.x + width.min(max_size.x), corner.y + height.min(max_size.y));
            let region = self.region(Rect { left: corner.x, top: corner.y, right, bottom });
            let next_row = Point::new(area.left, corner.y + i32::from(region.height));
            draw(region, corner);
            corner = if right < area.right { Point::new(right, corner.y) } else { next_row };
        }
    }

    /// Clips `area`, marks the visible part dirty, and returns that part.
    #[inline]
    pub(crate) fn clip_and_mark_dirty(&mut self, area: Rect) -> Option<Rect> {
        let area = area.intersection(self.clip())?;
        if let Some(dirty_mask) = &mut self.dirty_mask {
            dirty_mask.mark(
                area.top_left() + self.shift + self.corner,
                Point::new(area.width(), area.height()),
            );
        }
        Some(area)
    }

    /// Returns the region for as many rows of `area` as one segment can address. `area` must be
    /// visible.
    #[inline]
    pub(crate) fn region(&mut self, area: Rect) -> ClippedRegion<'_> {
        let size = Point::new(area.width(), area.height());
        self.region_at(area.top_left() + self.shift + self.corner, size)
    }

    /// Returns the region for as many rows as one segment can address of the `size` pixels from
    /// `corner`, in surface coordinates.
    #[inline(always)]
    fn region_at(&mut self, corner: Point, size: Point) -> ClippedRegion<'_> {
        let (stride, height) = (self.stride, (size.y as u16).min(self.max_region_rows));
        let pixels = self.pixels.skip(stride / 16 * corner.y as u16);
        ClippedRegion { pixels, offset: corner.x as u16, stride, width: size.x as u16, height }
    }
}
