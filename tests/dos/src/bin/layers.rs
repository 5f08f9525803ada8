//! Tests single and stacked layers with every option against a per-pixel model.
#![no_std]

use dos_tests::{TestSurface, parse_case_count, random_coordinate};
use treize::gfx::sprite::Form;
use treize::map::{TileSize, Wrap};
use treize::prelude::*;

const SIZES: [TileSize; 3] = [TileSize::Eight, TileSize::Sixteen, TileSize::ThirtyTwo];
const FRAME_TIME: u16 = 30;
const FIRST_RECT_COLOUR: u8 = 200;

/// Returns a test texel. Of every four tiles, two are opaque and one is partly transparent. The
/// fourth is blank or has only a small opaque area.
fn get_texel(id: i32, x: i32, y: i32) -> u8 {
    let is_transparent = match id & 7 {
        2 | 6 => (x + 3 * y + id) % 11 < 3 || x + y < 3,
        3 => true,
        7 => !(2..5).contains(&x) || !(3..7).contains(&y),
        _ => false,
    };
    if is_transparent { 0 } else { ((id * 17 + (id >> 8) + x * 7 + y * 13) % 255 + 1) as u8 }
}

/// The distribution of tiles in a test map.
#[derive(Clone, Copy, PartialEq)]
enum CellPattern {
    Plain,
    /// Random tiles, flips and empty cells.
    Random,
    /// Large areas of opaque tiles and of empty cells, which exercise occlusion culling.
    Clustered,
    /// Opaque tiles in alternate columns, and flipped tiles or empty cells between them.
    Alternating,
}

/// A layer's parameters, from which both the engine's objects and the expected pixels are computed.
#[derive(Clone, Copy)]
struct Model {
    /// The tile size, or `None` for an image with the pattern of tile 2.
    size: Option<TileSize>,
    masked: bool,
    count: i32,
    cells: CellPattern,
    /// The layer's size in pixels.
    extent: Point,
    /// The animation time, if any. Tile 0 has the frames 1, 0, 2 and tile 1 has the frames 3, 0.
    time: Option<u32>,
    wraps: Wrap,
    scroll: Point,
    /// The number of adjacent scanlines with equal scroll, if line scrolling is enabled.
    strip: Option<i32>,
}

enum LayerSource {
    Tiles(TileMap, TileSet),
    Image(Surface),
    Sprite(Sprite),
}

impl Model {
    fn random(rng: &mut Rng, is_single_layer: bool) -> Self {
        let size = rng.chance(5, 6).then(|| SIZES[rng.below(3) as usize]);
        let side = size.map_or(2, TileSize::pixels);
        let max_side = if rng.chance(1, 4) { 3 } else { 45 };
        let extent = Point::new(rng.range(1..=max_side), rng.range(1..=max_side.min(28))) * side;
        let mut scroll = |len| match is_single_layer || rng.chance(1, 4) {
            true => random_coordinate(rng, 100, len),
            false => rng.range(-20..20),
        };
        let scroll = Point::new(scroll(extent.x), scroll(extent.y));
        let cells = [CellPattern::Plain, CellPattern::Random, CellPattern::Clustered]
            [rng.below(3) as usize];
        Self {
            size,
            masked: rng.chance(if cells == CellPattern::Plain { 1 } else { 2 }, 3),
            // The larger count makes a tile set of more than a segment.
            count: if is_single_layer && side > 8 && rng.chance(1, 10) {
                70_000 / (side * side)
            } else {
                8
            },
            cells,
            extent,
            time: rng.chance(1, 4).then(|| rng.below(1000)),
            wraps: Wrap::new(rng.chance(2, 3), rng.chance(2, 3)),
            scroll: if rng.chance(1, 6) { Point::new(scroll.x & -32, scroll.y) } else { scroll },
            strip: rng.chance(1, 6).then(|| rng.range(1..12)),
        }
    }

    /// Returns a cell's tile number and its x, y and diagonal flips, or `None` for an empty cell.
    fn cell(&self, column: i32, row: i32) -> Option<(i32, [bool; 3])> {
        let hash = (column * 131 + row * 977 + column * row * 7) % 1009;
        let (id, flips) = (hash % self.count, [8, 16, 32].map(|bit| hash & bit != 0));
        match (self.cells, (column / 9 + row / 4) % 3) {
            (CellPattern::Plain, _) => Some((id, [false; 3])),
            (CellPattern::Clustered, 0) => Some((id & !2, [flips[0], false, false])),
            (CellPattern::Clustered, 1) => None,
            (CellPattern::Alternating, _) if column % 2 == 0 => Some((id & !2, [false; 3])),
            (CellPattern::Alternating, _) => (row % 2 == 0).then_some((id | 2, [true; 3])),
            _ => (hash % 5 != 0).then_some((id, flips)),
        }
    }

    fn extra_scroll(&self, y: i32) -> Point {
        self.strip.map_or(Point::ZERO, |lines| Point::new(y / lines * 5 % 37 - 18, y / lines % 3))
    }

    fn pixel(&self, position: Point) -> Option<u8> {
        let scroll = self.scroll + self.extra_scroll(position.y);
        let on_layer = |position: i32, scroll: i32, len: i32, wraps| match wraps {
            true => Some((position + scroll.rem_euclid(len)) % len),
            false => position.checked_add(scroll).filter(|position| (0..len).contains(position)),
        };
        let x = on_layer(position.x, scroll.x, self.extent.x, self.wraps.x())?;
        let y = on_layer(position.y, scroll.y, self.extent.y, self.wraps.y())?;
        let colour = match self.size.map(TileSize::pixels) {
            None => get_texel(2, x, y),
            Some(side) => {
                let (id, [flip_x, flip_y, diagonal]) = self.cell(x / side, y / side)?;
                let id = match (id, self.time.map(|time| time as usize / usize::from(FRAME_TIME))) {
                    (0, Some(step)) => [1, 0, 2][step % 3],
                    (1, Some(step)) => [3, 0][step % 2],
                    _ => id,
                };
                let x = if flip_x { side - 1 - x % side } else { x % side };
                let y = if flip_y { side - 1 - y % side } else { y % side };
                if diagonal { get_texel(id, y, x) } else { get_texel(id, x, y) }
            }
        };
        (colour != 0 || !self.masked).then_some(colour)
    }

    fn build(&self, rng: &mut Rng) -> Result<LayerSource, Error> {
        let Some(size) = self.size else {
            let image = Surface::from_fn(self.extent.x, self.extent.y, |x, y| get_texel(2, x, y))?;
            return Ok(if self.masked {
                LayerSource::Sprite(Sprite::new(&image)?)
            } else {
                LayerSource::Image(image)
            });
        };
        let fill = |id: usize, y, row: &mut [u8]| {
            (0..).zip(row).for_each(|(x, pixel)| *pixel = get_texel(id as i32, x, y));
        };
        let mut tiles = match self.masked {
            true => TileSet::masked_from_fn(size, self.count as usize, fill)?,
            false => TileSet::from_fn(size, self.count as usize, fill)?,
        };
        let (columns, rows) = (self.extent.x / size.pixels(), self.extent.y / size.pixels());
        let mut map = TileMap::new(size, (columns, rows))?;
        for (column, row) in (0..columns * rows).map(|cell| (cell % columns, cell / columns)) {
            let tile = self.cell(column, row).map_or(Tile::EMPTY, |(id, [x, y, diagonal])| {
                Tile::new(id as u16).flip_x(x).flip_y(y).flip_diagonal(diagonal)
            });
            map.set((column, row), tile);
            assert!(map.get((column, row)) == Some(tile));
        }
        if self.time.is_some() {
            tiles.animate(0, &[4, 5], 7)?;
            tiles.animate(1, &[3, 0], FRAME_TIME)?;
            tiles.animate(0, &[1, 0, 2], FRAME_TIME)?;
            tiles.set_time(rng.below(1000));
        }
        // FreeDOS has too little memory for a third copy of a large masked set.
        if rng.chance(5, 6) && !(self.masked && self.count > 8) {
            // Only the first tiles are prepared, so that four sets fit in memory.
            let form =
                [Form::Runs, Form::Compiled, Form::Edged, Form::Edged][rng.below(4) as usize];
            let max_prepared_count =
                if self.count > 8 { 8 } else { 8192 / size.pixels().pow(2) as usize };
            tiles = tiles.prepared(map.tiles().take(max_prepared_count), form)?;
        }
        self.time.inspect(|&time| tiles.set_time(time));
        Ok(LayerSource::Tiles(map, tiles))
    }

    fn layer<'a>(&self, sources: &'a LayerSource, extra: &'a dyn Fn(i32) -> Point) -> Layer<'a> {
        let layer = match sources {
            LayerSource::Tiles(map, tiles) => Layer::tiles(map, tiles),
            LayerSource::Image(image) => Layer::picture(image),
            LayerSource::Sprite(sprite) => Layer::sprite(sprite),
        };
        let layer = layer.wrapping(self.wraps).scrolled(self.scroll);
        if self.strip.is_some() { layer.line_scroll(extra) } else { layer }
    }
}

fn main() -> Result<(), Error> {
    let (mut rng, mut changed) = (Rng::new(4), 0);
    // Only the screen's stride runs compiled tiles, so it has the most cases.
    for (size, share) in TestSurface::SIZES.into_iter().zip([1, 2, 6]) {
        let mut test_surface = TestSurface::new(size)?;
        for case in 0..parse_case_count() / share {
            changed += match case % 4 {
                3 => check_stack::<4>(&mut test_surface, &mut rng, case)?,
                _ => check_stack::<1>(&mut test_surface, &mut rng, case)?,
            };
        }
    }
    check_full_width_rows(&mut rng)?;
    check_occluded_pixels_are_culled()?;
    check_maximum_sizes()?;
    println!("{changed} pixels drawn");
    Ok(())
}

/// Draws `N` random layers with a rectangle in front of each, and returns the changed pixel count.
fn check_stack<const N: usize>(
    test_surface: &mut TestSurface,
    rng: &mut Rng,
    case: u32,
) -> Result<u32, Error> {
    let models: [Model; N] = core::array::from_fn(|_| Model::random(rng, N == 1));
    let mut sources = [const { None }; N];
    for (sources, model) in sources.iter_mut().zip(&models) {
        *sources = Some(model.build(rng)?);
    }
    let extras = models.each_ref().map(|model| |y| model.extra_scroll(y));
    let layers: [Layer; N] = core::array::from_fn(|index| {
        models[index].layer(sources[index].as_ref().expect("built"), &extras[index])
    });
    let boxes = models.map(|_| Rect::new(rng.range(0..200), rng.range(0..100), 30, 20));

    let mut view = test_surface.random_view(rng);
    // The model is slow, and a strip has all the edge cases of a full screen.
    if rng.chance(5, 6) {
        let top = if rng.chance(1, 2) { view.top } else { (view.bottom - 70).max(view.top) };
        view = Rect { top, bottom: view.bottom.min(top + 70), ..view };
    }
    let mut draw = |canvas: &mut Canvas| {
        canvas.draw_layers(&layers, |canvas, index| {
            canvas.fill_rect(boxes[index], FIRST_RECT_COLOUR + index as u8)
        });
    };
    let mut expected = |position: Point, old_colour| {
        let shown = |index: usize| match boxes[index].contains(position) {
            true => Some(FIRST_RECT_COLOUR + index as u8),
            false => models[index].pixel(position),
        };
        (0..N).rev().find_map(shown).unwrap_or(old_colour)
    };
    Ok(test_surface.check(case, view, &mut draw, Rect::new(0, 0, 999, 999), &mut expected))
}

/// Draws rows that run every unrolled copy, or fill the classifier's lists, at each alignment.
fn check_full_width_rows(rng: &mut Rng) -> Result<(), Error> {
    let mut surface = Surface::new(Screen::WIDTH, 5)?;
    for (size, cells) in SIZES
        .into_iter()
        .flat_map(|size| [(size, CellPattern::Plain), (size, CellPattern::Alternating)])
    {
        let side: i32 = size.pixels();
        let mut model = Model {
            size: Some(size),
            masked: false,
            count: 8,
            cells,
            extent: Point::new(384, 2 * side),
            time: None,
            wraps: Wrap::Never,
            scroll: Point::ZERO,
            strip: None,
        };
        let source: LayerSource = model.build(rng)?;
        // 8-pixel tiles change kernel above a width of 80.
        let scrolls = [0, 1, 2, 3, 4, side - 1, side + 5].map(|x| (x, Screen::WIDTH));
        for (x, width) in scrolls.into_iter().chain([(0, 80), (1, 80), (0, 81), (7, 81), (8, 88)]) {
            let clip = Rect::new(0, 0, width, surface.height());
            model.scroll = Point::new(x, side - 3);
            surface.canvas().clear(0);
            model.layer(&source, &|_| Point::ZERO).draw(&mut surface.canvas().clipped(clip));
            for position in surface.bounds().points() {
                let expected: u8 =
                    model.pixel(position).filter(|_| position.x < width).unwrap_or(0);
                assert!(surface.pixel(position) == Some(expected), "size {side}, scroll {x}");
            }
        }
    }
    Ok(())
}

/// Inspects the canvas after the far layer is drawn, and again after the wall in front of it.
fn check_occluded_pixels_are_culled() -> Result<(), Error> {
    let tiles = TileSet::from_fn(TileSize::Sixteen, 2, |id, _, row| row.fill(1 + id as u8))?;
    let (mut far, mut near) =
        (TileMap::new(TileSize::Sixteen, (30, 20))?, TileMap::new(TileSize::Sixteen, (30, 20))?);
    (0..30 * 20).for_each(|cell| far.set((cell % 30, cell / 30), 0));
    (0..10 * 8).for_each(|cell| near.set((5 + cell % 10, 3 + cell / 10), 1));
    let sky = Surface::from_fn(400, 200, |_, _| 1)?;
    let mut surface = Surface::new(320, 200)?;
    for far in [Layer::tiles(&far, &tiles).scrolled((7, 9)), Layer::picture(&sky)] {
        let mut canvas = surface.canvas();
        canvas.clear(0);
        let near = Layer::tiles(&near, &tiles).scrolled((3, 5));
        canvas.draw_layers(&[far, near], |canvas, index| {
            // The wall's bounds, inset by one far tile and one occlusion block on each side.
            let occluded = Rect::new(77 + 24, 43 + 22, 160 - 48, 128 - 44);
            for y in occluded.top..occluded.bottom {
                assert!(
                    (occluded.left..occluded.right)
                        .all(|x| canvas.pixel((x, y)) == Some(2 * index as u8))
                );
            }
            assert_eq!(canvas.pixel((76, 100)), Some(1));
        });
    }
    Ok(())
}

fn check_maximum_sizes() -> Result<(), Error> {
    let mut surface = Surface::new(32, 32)?;
    for (size, count, side) in [(SIZES[0], 1024, 256), (SIZES[1], 1024, 16), (SIZES[2], 256, 16)] {
        let colour = |id: usize, y: i32| get_texel(id as i32 * 8, 0, y);
        let tiles = TileSet::from_fn(size, count, |id, y, row| row.fill(colour(id, y)))?;
        let mut map = TileMap::new(size, (side, side))?;
        map.set((side - 1, side - 1), Tile::new(count as u16 - 1).flip_y(true));
        map.set((side - 2, side - 1), count as u16 - 1);
        let corner = (side - 1) * size.pixels();
        map.draw(&mut surface.canvas(), &tiles, (corner - 1, corner));
        let expected = [0, size.pixels() - 1].map(|y| Some(colour(count - 1, y)));
        assert_eq!([0, 1].map(|x| surface.pixel((x, 0))), expected);
    }
    Ok(())
}
