//! A scrolling backdrop of layers, which redraws only what has changed since the previous frame.

mod snapshot;

use snapshot::{CellSnapshot, SNAPSHOT_PARAGRAPHS, get_visible_cells};

use super::Layer;
use super::layer::Content;
use super::placement::Placement;
use super::tile_layer::TileLayer;
use crate::Error;
use crate::gfx::{Canvas, Screen};
use crate::math::{Point, Rect};
use crate::platform::revision::Revision;
use crate::sys::memory::Block;
use crate::sys::segment::SegmentMut;

/// A background of `N` [`Layer`]s that scroll together, which is redrawn and sent to the VGA only
/// where it changes.
///
/// In each frame, call [`draw`](Self::draw), draw the sprites and any panel on the screen's canvas,
/// and present. The pixels are always those of [`Canvas::draw_layers`] on a black screen. Call
/// [`Screen::take_backdrop`] when the scene ends.
///
/// ```
/// use treize::map::{ScrollingBackdrop, TileSize};
/// use treize::prelude::*;
///
/// let tiles = TileSet::from_fn(TileSize::Sixteen, 1, |_, _, row| row.fill(2))?;
/// let mut map = TileMap::new(TileSize::Sixteen, (100, 13))?;
/// map.set((20, 0), 0);
///
/// let mut game = Game::new(&Palette::BLACK)?;
/// let mut backdrop = ScrollingBackdrop::new(&mut game.screen)?;
/// for x in 0..3 {
///     backdrop.draw(&mut game.screen, &[Layer::tiles(&map, &tiles).scrolled((x, 0))]);
///     game.canvas().set_pixel((316, 0), 15);
///     game.present();
/// }
/// assert_eq!(treize::host::shown_pixels()[315..320], [0, 15, 0, 2, 2]);
/// # Ok::<(), Error>(())
/// ```
#[doc(alias("hardware scrolling", "adaptive tile refresh"))]
pub struct ScrollingBackdrop<const N: usize> {
    caches: [LayerCache; N],
    /// Each layer's [`CellSnapshot`].
    snapshots: Block<u8>,
    /// The revision of the screen's backdrop after the previous frame's drawing.
    revision: Option<Revision>,
}

/// The state of a layer when it was last drawn.
#[derive(Clone, Copy)]
struct LayerCache {
    state: Option<LayerState>,
    /// Whether the layer's snapshot holds the visible cells at `state`.
    has_snapshot: bool,
}

#[derive(Clone, Copy)]
struct LayerState {
    /// The revision of the image, or of the tile set's images.
    images: Revision,
    /// The revisions of a tile layer's map and of its tile set's animations.
    cells: Option<[Revision; 2]>,
    placement: Placement,
}

impl LayerState {
    /// Returns the state of `layer`, or `None` if its changes cannot be detected.
    fn from_layer(layer: &Layer) -> Option<Self> {
        let (images, cells) = match layer.content {
            _ if layer.line_scroll.is_some() => return None,
            Content::Tiles(TileLayer { map, tiles }) => {
                (tiles.image_revision, Some([map.revision, tiles.frame_revision]))
            }
            Content::Image(image) => (image.revision, None),
            Content::Sprite(_) => return None,
        };
        Some(Self { images, cells, placement: layer.placement })
    }

    /// Returns the scroll since `previous`, if only the scroll and the cells differ.
    fn get_delta(&self, previous: &Self) -> Option<Point> {
        let (new, old) = (&self.placement, &previous.placement);
        let delta = Point::new(
            new.scroll.x.checked_sub(old.scroll.x)?,
            new.scroll.y.checked_sub(old.scroll.y)?,
        );
        (self.images == previous.images && new.size == old.size && new.wraps == old.wraps)
            .then_some(delta)
    }
}

impl<const N: usize> ScrollingBackdrop<N> {
    /// Sets a [scrolling backdrop](Screen::set_scrolling_backdrop) on `screen`. It takes 86 KB of
    /// far memory, and 2 KB for each layer.
    pub fn new(screen: &mut Screen) -> Result<Self, Error> {
        screen.set_scrolling_backdrop()?;
        let snapshots: Block<u8> = Block::filled(N * 16 * usize::from(SNAPSHOT_PARAGRAPHS), 0)
            .inspect_err(|_| drop(screen.take_backdrop()))?;
        let caches = [LayerCache { state: None, has_snapshot: false }; N];
        Ok(Self { caches, snapshots, revision: None })
    }

    /// Starts a frame of `screen` as `layers`, from the farthest to the nearest.
    ///
    /// If every layer has scrolled equally since the previous call, only the exposed edges and the
    /// changed and animated cells are drawn. Otherwise, and with a sprite layer or line scrolling,
    /// the whole screen is drawn.
    #[inline]
    pub fn draw(&mut self, screen: &mut Screen, layers: &[Layer; N]) {
        let snapshots: SegmentMut = self.snapshots.segment_mut();
        update_backdrop(screen, layers, &mut self.caches, snapshots, &mut self.revision);
    }
}

#[inline(never)]
fn update_backdrop(
    screen: &mut Screen,
    layers: &[Layer],
    caches: &mut [LayerCache],
    mut snapshots: SegmentMut,
    revision: &mut Option<Revision>,
) {
    let mut deltas = layers
        .iter()
        .zip(&*caches)
        .map(|(layer, cache)| LayerState::from_layer(layer)?.get_delta(cache.state.as_ref()?));
    let first_delta: Option<Point> = deltas.next().flatten();
    let is_valid: bool = first_delta.is_some()
        && deltas.all(|delta| delta == first_delta)
        && *revision == screen.get_backdrop_revision();
    let scroll: Point = layers.first().map_or(Point::ZERO, |layer| layer.placement.scroll);
    let draw = &mut |canvas: &mut Canvas| draw_area(canvas, layers);
    let has_kept_pixels: bool = screen.move_backdrop(scroll, is_valid, draw);
    for (index, (layer, cache)) in (0..).zip(layers.iter().zip(caches)) {
        let previous: Option<LayerState> =
            core::mem::replace(&mut cache.state, LayerState::from_layer(layer));
        if let Content::Tiles(tile_layer) = layer.content {
            let previous: Option<LayerState> = previous.filter(|_| has_kept_pixels);
            let snapshot = CellSnapshot(snapshots.skip(index * SNAPSHOT_PARAGRAPHS));
            cache.update_cells(tile_layer, snapshot, previous, &mut |area| {
                screen.redraw_backdrop(area, draw)
            });
        }
    }
    *revision = screen.get_backdrop_revision();
}

impl LayerCache {
    /// Calls `redraw` with each area of the screen in which `layer` has changed since `previous`,
    /// which is `None` if the whole screen has just been drawn.
    fn update_cells(
        &mut self,
        layer: TileLayer,
        mut snapshot: CellSnapshot,
        previous: Option<LayerState>,
        redraw: &mut dyn FnMut(Rect),
    ) {
        let (Some(state), Some(previous)) = (&self.state, previous) else {
            // With parallax, every frame is drawn whole, so the snapshot would never be used.
            return self.has_snapshot = false;
        };
        let (placement, has_changed) = (&state.placement, state.cells != previous.cells);
        let cells: Rect = get_visible_cells(layer, placement.scroll);
        let side = i32::from(layer.side());
        let origin = Point::new(placement.scroll.x & (side - 1), placement.scroll.y & (side - 1));
        let mut redraw_cells = |run: Rect| {
            let corner: Point = (run.top_left() - cells.top_left()) * side - origin;
            redraw(Rect::new(corner.x, corner.y, run.width() * side, run.height() * side));
        };
        let mut record = |cells: Rect| {
            if !cells.is_empty() {
                snapshot.update(layer, placement, cells, &mut |_| {});
            }
        };
        if !core::mem::replace(&mut self.has_snapshot, true) {
            record(cells);
            if has_changed {
                redraw_cells(cells);
            }
            return;
        }
        let old: Rect = get_visible_cells(layer, previous.placement.scroll);
        record(Rect { right: old.left, ..cells });
        record(Rect { left: old.right, ..cells });
        record(Rect { bottom: old.top, ..cells });
        record(Rect { top: old.bottom, ..cells });
        if has_changed {
            snapshot.update(layer, placement, cells, &mut redraw_cells);
        }
    }
}

/// Draws `layers` on the clip rectangle of `canvas`, over colour 0.
fn draw_area(canvas: &mut Canvas, layers: &[Layer]) {
    let area: Rect = canvas.clip();
    let covers_area = |layer: &Layer| {
        let is_opaque: bool = match layer.content {
            Content::Tiles(tile_layer) => tile_layer.is_plain(),
            Content::Image(_) => true,
            Content::Sprite(_) => false,
        };
        let part: Option<Rect> = layer.placement.clip_area(area).map(|(part, _)| part);
        is_opaque && layer.line_scroll.is_none() && part == Some(area)
    };
    if !layers.first().is_some_and(covers_area) {
        canvas.clear(0);
    }
    // Occlusion culling costs more than it saves on an edge or a run of cells.
    if area.width() * area.height() > Screen::WIDTH * Screen::HEIGHT / 4 {
        canvas.draw_layers(layers, |_, _| {});
    } else {
        layers.iter().for_each(|layer| layer.draw(canvas));
    }
}
