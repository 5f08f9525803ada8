//! Scrolling layers, drawn singly or stacked with occlusion culling.

use super::occlusion::{OcclusionMask, SplitRules};
use super::placement::Placement;
use super::target::RenderTarget;
use super::tile_layer::{MAX_REGION_SIZE, TileLayer};
use super::{TileMap, TileSet, Wrap};
use crate::gfx::kernel::block::Copy;
use crate::gfx::{Canvas, Sprite, Surface};
use crate::math::{Point, Rect};

/// The maximum number of layers, counted from the nearest, that occlude the layers behind them.
const MAX_OCCLUDER_COUNT: usize = 7;

/// A tile map, an image or a sprite, with its scroll options. A layer only borrows its source, so
/// create a layer for each frame.
///
/// ```
/// use treize::map::Wrap;
/// use treize::prelude::*;
///
/// let sea = Surface::from_fn(64, 64, |x, _| x as u8)?;
/// let ripple = |y: i32| Point::new(y % 2, 0);
/// let layer = Layer::picture(&sea).wrapping(Wrap::Both).scrolled((-1, 0)).line_scroll(&ripple);
///
/// let mut surface = Surface::new(320, 200)?;
/// layer.draw(&mut surface.canvas());
/// assert_eq!([0, 1].map(|y| surface.pixel((0, y))), [Some(63), Some(0)]);
/// # Ok::<(), Error>(())
/// ```
#[doc(alias = "parallax")]
#[derive(Clone, Copy)]
#[must_use = "a layer does nothing until it is drawn"]
pub struct Layer<'a> {
    pub(super) content: Content<'a>,
    pub(super) placement: Placement,
    pub(super) line_scroll: Option<&'a dyn Fn(i32) -> Point>,
}

#[derive(Clone, Copy)]
pub(super) enum Content<'a> {
    Tiles(TileLayer<'a>),
    Image(&'a Surface),
    Sprite(&'a Sprite),
}

impl<'a> Layer<'a> {
    /// Creates a layer that draws `map` with `tiles`, and wraps as `map` does.
    ///
    /// Panics if `tiles` has a different tile size from `map`, or lacks a tile that `map` has ever
    /// held.
    #[inline]
    #[track_caller]
    pub fn tiles(map: &'a TileMap, tiles: &'a TileSet) -> Self {
        Self::new(Content::Tiles(TileLayer::new(map, tiles)), map.pixel_size()).wrapping(map.wraps)
    }

    /// Creates an opaque layer of `image`, in which colour 0 is drawn too.
    #[doc(alias("image", "bitmap"))]
    #[inline]
    pub fn picture(image: &'a Surface) -> Self {
        Self::new(Content::Image(image), Point::new(image.width(), image.height()))
    }

    /// Creates a layer with transparency from the first frame of `sprite`, with its top left as the
    /// origin.
    #[inline]
    pub fn sprite(sprite: &'a Sprite) -> Self {
        Self::new(Content::Sprite(sprite), Point::new(sprite.width(), sprite.height()))
    }

    #[inline(always)]
    fn new(content: Content<'a>, size: Point) -> Self {
        let placement = Placement { size, scroll: Point::ZERO, wraps: Wrap::Never };
        Self { content, placement, line_scroll: None }
    }

    /// Returns the layer scrolled so that its pixel `scroll` is at the canvas's origin.
    #[inline]
    pub fn scrolled(self, scroll: impl Into<Point>) -> Self {
        Self { placement: Placement { scroll: scroll.into(), ..self.placement }, ..self }
    }

    /// Returns the layer set to repeat along the axes in `wraps`.
    #[inline]
    pub fn wrapping(self, wraps: Wrap) -> Self {
        Self { placement: Placement { wraps, ..self.placement }, ..self }
    }

    /// Returns the layer with `get_offset(y)` added to the scroll of canvas scanline `y`. Adjacent
    /// scanlines with equal offsets are drawn together.
    ///
    /// `get_offset` may be called more than once for a scanline, or not at all.
    #[doc(alias = "raster_effect")]
    #[inline]
    pub fn line_scroll(self, get_offset: &'a dyn Fn(i32) -> Point) -> Self {
        Self { line_scroll: Some(get_offset), ..self }
    }

    /// Draws the layer on `canvas`. [`Canvas::draw_layers`] draws several layers with occlusion
    /// culling.
    pub fn draw(&self, canvas: &mut Canvas) {
        let area = canvas.clip();
        if !area.is_empty() {
            self.draw_area(canvas, area);
        }
    }

    #[inline(never)]
    fn draw_area(&self, canvas: &mut Canvas, area: Rect) {
        match self.content {
            Content::Tiles(layer) if self.line_scroll.is_none() => {
                layer.draw(canvas, area, &self.placement);
            }
            Content::Tiles(layer) => self.draw_tile_strips(canvas, area, layer),
            Content::Image(image) => self.draw_image(canvas, area, image),
            Content::Sprite(sprite) => self.draw_sprite(canvas, area, sprite),
        }
    }

    #[inline(never)]
    fn draw_tile_strips(&self, canvas: &mut Canvas, area: Rect, layer: TileLayer) {
        canvas.paint_in_parts(area, MAX_REGION_SIZE, |to, corner| {
            let mut target = RenderTarget::new(to, corner);
            self.for_each_strip(
                target.area,
                #[inline(always)]
                |strip, placement| {
                    layer.draw_strip(&mut target, strip, placement);
                },
            );
        });
    }

    #[inline(never)]
    fn draw_image(&self, canvas: &mut Canvas, mut area: Rect, image: &Surface) {
        if self.line_scroll.is_none() {
            area = self.placement.clip_area(area).unwrap_or_default().0;
        }
        let stride = image.stride();
        let max_part_size = Point::new(i32::MAX, (u16::MAX / stride).into());
        canvas.paint_in_parts(area, max_part_size, |to, corner| {
            let mut target = RenderTarget::new(to, corner);
            self.for_each_strip(
                target.area,
                #[inline(always)]
                |strip, placement| {
                    placement.for_each_repetition(
                        strip,
                        #[inline(always)]
                        |part, from| {
                            let (to, offset) = (target.subregion(part), from.x as u16);
                            Copy { to, from: image.row(from.y), offset, stride }.run();
                        },
                    );
                },
            );
        });
    }

    #[inline(never)]
    fn draw_sprite(&self, canvas: &mut Canvas, area: Rect, sprite: &Sprite) {
        self.for_each_strip(area, |strip, placement| {
            placement.for_each_repetition(strip, |part, from| {
                canvas.view(part).draw(sprite.frame(0).pivot(from), Point::ZERO);
            });
        });
    }

    /// Calls `visit` for each strip of `area` whose scanlines have the same scroll.
    #[inline(always)]
    fn for_each_strip(&self, area: Rect, mut visit: impl FnMut(Rect, &Placement)) {
        let (mut strip, mut placement) = (area, self.placement);
        let mut next = self.line_scroll.map_or(Point::ZERO, |get_offset| get_offset(area.top));
        while strip.top < area.bottom {
            let current = next;
            if let Some(get_offset) = self.line_scroll {
                strip.bottom = strip.top + 1;
                while strip.bottom < area.bottom {
                    next = get_offset(strip.bottom);
                    if next != current {
                        break;
                    }
                    strip.bottom += 1;
                }
            }
            placement.scroll = self.placement.scroll + current;
            visit(strip, &placement);
            strip.top = strip.bottom;
        }
    }

    /// Marks the blocks of `mask` that the layer is certain to overdraw.
    fn mark_occluded(&self, mask: &mut OcclusionMask) {
        match self.content {
            _ if self.line_scroll.is_some() => {}
            Content::Tiles(layer) => layer.mark_occluded(mask, &self.placement),
            Content::Image(_) => {
                if let Some((part, _)) = self.placement.clip_area(mask.area()) {
                    mask.mark_occluded(part);
                }
            }
            Content::Sprite(_) => {}
        }
    }

    fn draw_unoccluded(&self, canvas: &mut Canvas, mask: &OcclusionMask) {
        let (alignment, min_run_length) = match self.content {
            Content::Image(_) => (1, 8),
            Content::Tiles(layer) if layer.is_plain() => (layer.side().into(), 8),
            Content::Tiles(layer) => (layer.side().into(), 16),
            Content::Sprite(_) => (1, 16),
        };
        // With line scrolling, each split would repeat the cost of every scanline.
        let min_run_length = if self.line_scroll.is_some() { u32::BITS } else { min_run_length };
        let split_rules = SplitRules { alignment, scroll: self.placement.scroll.x, min_run_length };
        mask.for_each_visible_rect(split_rules, &mut |area| self.draw_area(canvas, area));
    }
}

impl Canvas<'_> {
    /// Draws `layers` from the farthest, which is first, to the nearest, and culls what opaque
    /// tiles and images occlude. After each layer, `in_front(canvas, layer_index)` draws the
    /// sprites that are between that layer and the next.
    ///
    /// ```
    /// use treize::map::TileSize;
    /// use treize::prelude::*;
    ///
    /// let sky = Surface::from_fn(320, 200, |_, _| 9)?;
    /// let tiles = TileSet::from_fn(TileSize::Sixteen, 1, |_, _, row| row.fill(2))?;
    /// let mut ground = TileMap::new(TileSize::Sixteen, (20, 13))?;
    /// ground.set((0, 1), 0);
    ///
    /// let mut surface = Surface::new(320, 200)?;
    /// let layers = [Layer::picture(&sky), Layer::tiles(&ground, &tiles)];
    /// surface.canvas().draw_layers(&layers, |canvas, index| {
    ///     if index == 0 {
    ///         canvas.fill_rect(Rect::new(0, 8, 16, 16), 14);
    ///     }
    /// });
    /// assert_eq!([0, 8, 16].map(|y| surface.pixel((0, y))), [Some(9), Some(14), Some(2)]);
    /// # Ok::<(), Error>(())
    /// ```
    #[doc(alias = "occlusion")]
    #[inline]
    pub fn draw_layers(&mut self, layers: &[Layer], mut in_front: impl FnMut(&mut Canvas, usize)) {
        draw_layers(self, layers, &mut in_front);
    }
}

#[inline(never)]
fn draw_layers(
    canvas: &mut Canvas,
    layers: &[Layer],
    in_front: &mut dyn FnMut(&mut Canvas, usize),
) {
    let area = canvas.clip();
    if area.is_empty() {
        return (0..layers.len()).for_each(|index| in_front(canvas, index));
    }
    // `masks[n]` holds the blocks that the nearest n layers occlude.
    let mut masks = [OcclusionMask::new(area); MAX_OCCLUDER_COUNT + 1];
    let occluder_count = layers.len().saturating_sub(1).min(MAX_OCCLUDER_COUNT);
    for (depth, layer) in layers.iter().rev().take(occluder_count).enumerate() {
        masks[depth + 1] = masks[depth];
        layer.mark_occluded(&mut masks[depth + 1]);
    }
    for (index, layer) in layers.iter().enumerate() {
        layer.draw_unoccluded(canvas, &masks[occluder_count.min(layers.len() - 1 - index)]);
        in_front(canvas, index);
    }
}
