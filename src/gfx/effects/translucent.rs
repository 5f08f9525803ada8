//! Blending of arbitrary drawing over the scene, as one layer.

use crate::gfx::pixel_op::PixelOp;
use crate::gfx::scratch::ScratchBuffer;
use crate::gfx::{BlendTable, Canvas};
use crate::math::Rect;

impl Canvas<'_> {
    /// Blends what `draw` draws within `area` over the canvas through `table`, for fog, clouds or
    /// water.
    ///
    /// `draw` is called several times, each time on a small canvas that is cleared to colour 0 and
    /// has this canvas's coordinates. Pixels that stay colour 0 are transparent.
    ///
    /// ```
    /// use treize::gfx::BlendTable;
    /// use treize::prelude::*;
    ///
    /// let average = BlendTable::from_fn(|over, under| over.midpoint(under))?;
    /// let mut surface = Surface::from_fn(8, 8, |_, _| 10)?;
    /// surface.canvas().blend_of(Rect::new(0, 0, 8, 8), &average, |mist| mist.set_pixel((2, 2), 30));
    /// assert_eq!([1, 2].map(|x| surface.pixel((x, 2)).unwrap()), [10, 20]);
    /// # Ok::<(), Error>(())
    /// ```
    #[doc(alias = "draw_blended")]
    #[inline]
    pub fn blend_of(&mut self, area: Rect, table: &BlendTable, mut draw: impl FnMut(&mut Canvas)) {
        self.blend_drawing(area, table, &mut draw);
    }

    #[inline(never)]
    fn blend_drawing(&mut self, area: Rect, table: &BlendTable, draw: &mut dyn FnMut(&mut Canvas)) {
        let Some(area) = area.intersection(self.clip()) else { return };
        let (mut scratch, span_routine) =
            (ScratchBuffer::new(), PixelOp { blend: Some(table), ..PixelOp::PLAIN }.into());
        self.paint_in_parts(area, ScratchBuffer::max_part_size(area), |to, corner| {
            let part = Rect::new(corner.x, corner.y, to.width.into(), to.height.into());
            draw(&mut scratch.cleared_canvas(part));
            scratch.paint(to, span_routine);
        });
    }
}
