//! Tests affine layers, mosaics and translucent layers against per-pixel models.
#![no_std]

use dos_tests::{digest, parse_case_count, pattern, random_coordinate};
use treize::gfx::{BlendTable, LightTable};
use treize::map::{AffineLayer, AffineMap, Floor, Fog, Tile, TileSize, Viewpoint, Wrap};
use treize::prelude::*;

/// Surface sizes: an odd stride, the screen's stride, and over a segment with rows wider than a
/// span.
const SIZES: [(i32, i32); 3] = [(75, 60), (320, 50), (600, 112)];
const MAX_WIDTH: usize = 600;
const WRAPS: [Wrap; 7] = [
    Wrap::Both,
    Wrap::Both,
    Wrap::Both,
    Wrap::Never,
    Wrap::Never,
    Wrap::Horizontally,
    Wrap::Vertically,
];

/// A test fixture that, unlike `TestSurface`, accepts several colours per pixel and hashes the output.
struct Fixture {
    rng: Rng,
    surface: Surface,
    /// Every row of `pattern` is a slice of this array, 211 bytes after the row above.
    ramp: [u8; MAX_WIDTH + 256],
    /// The blend table, which is allocated after the largest image: both do not fit under FreeDOS.
    blend: Option<BlendTable>,
    case: u32,
    changed: u32,
    digest: u32,
}

fn main() -> Result<(), Error> {
    let (rng, surface) = (Rng::new(4), Surface::from_fn(320, 50, pattern)?);
    let ramp = core::array::from_fn(|x| pattern(x as i32, 0));
    let mut fixture = Fixture { rng, surface, ramp, blend: None, case: 0, changed: 0, digest: 0 };
    let case_count = parse_case_count() / 6;
    fixture.check_images((512, 512), case_count)?;
    fixture.blend = Some(BlendTable::from_fn(blend)?);
    for (round, (width, height)) in (0..).zip(SIZES) {
        // The previous surface is freed first, so that far memory is not fragmented.
        fixture.surface = Surface::new(1, 1)?;
        fixture.surface = Surface::from_fn(width, height, pattern)?;
        fixture.check_images((256, 256), 2 * case_count)?;
        fixture.check_images([(256, 100), (1, 1), (300, 230)][round as usize], case_count)?;
        fixture.check_images((7 + 50 * round, 33), case_count)?;
        fixture.check_images([(16, 1), (128, 64), (1024, 8)][round as usize], case_count)?;
        fixture.check_images([(256, 128), (256, 1), (256, 32)][round as usize], case_count)?;
        fixture.check_images([(3, 5), (24, 24), (250, 256)][round as usize], case_count)?;
        fixture.check_maps(TileSize::Eight, round, case_count)?;
        fixture.check_maps(TileSize::Sixteen, round + 1, case_count)?;
        fixture.check_maps(TileSize::ThirtyTwo, round + 2, case_count)?;
        (0..2 * case_count).for_each(|_| fixture.check_effect());
    }
    println!("{} pixels drawn in {} cases: {}", fixture.changed, fixture.case, fixture.digest);
    Ok(())
}

fn blend(over: u8, old_colour: u8) -> u8 {
    over.wrapping_mul(3) ^ old_colour
}

/// Returns a test texel. Adjacent texels differ, and some are colour 0.
fn get_texel(x: i32, y: i32) -> u8 {
    if (x >> 1 ^ y) & 7 == 5 { 0 } else { (x * 7 + y * 29 + (x >> 8) + (y >> 8) * 3) as u8 }
}

/// Returns the texel index on an axis of `len` texels, for a coordinate with 16 bits of fraction.
fn get_texel_index(coordinate: i64, len: i32, wraps: bool) -> Option<i32> {
    let integer = coordinate >> 16;
    match (wraps, i32::try_from(integer)) {
        (true, Ok(integer)) => Some(integer.rem_euclid(len)),
        (true, Err(_)) => Some(integer.rem_euclid(len.into()) as i32),
        (false, integer) => integer.ok().filter(|integer| (0..len).contains(integer)),
    }
}

impl Fixture {
    fn check_images(&mut self, (width, height): (i32, i32), count: u32) -> Result<(), Error> {
        let image = Surface::from_fn(width, height, get_texel)?;
        for _ in 0..count {
            self.layer(AffineLayer::new(&image), Point::new(width, height), &get_texel);
        }
        self.floor(AffineLayer::new(&image))
    }

    fn check_maps(&mut self, size: TileSize, shape: i32, count: u32) -> Result<(), Error> {
        let side = size.pixels();
        // The last map has more distinct tiles than a bank holds.
        let large_tile_count = if side == 32 { 10 } else { 36 };
        let (columns, rows, ids) =
            [(4, 256, 3), (13, 3, 5), (32, 27, large_tile_count)][shape as usize % 3];
        let tiles = TileSet::from_fn(size, ids as usize, |id, y, row| {
            (0..).zip(row).for_each(|(x, pixel)| *pixel = get_texel(x + id as i32 * 37, y));
        })?;
        let rng = &mut self.rng;
        let mut random_tile = || match rng.range(-1..ids) {
            -1 => Tile::EMPTY,
            id => {
                let tile = Tile::new(id as u16).flip_diagonal(rng.chance(1, 2));
                tile.flip_x(rng.chance(1, 2)).flip_y(rng.chance(1, 2))
            }
        };
        let cells = (0..columns * rows).map(|cell| Point::new(cell % columns, cell / columns));
        let mut map = TileMap::new(size, (columns, rows))?;
        cells.clone().for_each(|cell| map.set(cell, random_tile()));
        let mut affine = AffineMap::with_spare(&map, &tiles, 10)?;
        for cell in cells.clone().step_by(2).take(10) {
            let tile = random_tile();
            map.set(cell, tile);
            affine.set(cell, tile, &tiles)?;
        }
        cells.for_each(|cell| assert_eq!(affine.get(cell), map.get(cell)));

        let colour = |x: i32, y: i32| {
            let tile = map.get((x / side, y / side)).unwrap();
            let from = tile.source_pixel(size, x % side, y % side);
            tile.id().map_or(0, |id| get_texel(from.x + i32::from(id) * 37, from.y))
        };
        for _ in 0..count {
            self.layer(affine.layer(), Point::new(columns, rows) * side, &colour);
        }
        self.floor(affine.layer())
    }

    fn matrix(&mut self, size: Point) -> Affine {
        let rng = &mut self.rng;
        let scroll =
            Point::new(random_coordinate(rng, 60, size.x), random_coordinate(rng, 60, size.y));
        let anchor =
            Vec2::new(Fixed::wrapping_from_int(scroll.x), Fixed::wrapping_from_int(scroll.y));
        let mut view = Viewpoint::new(anchor, (rng.range(0..40), rng.range(0..20)));
        let mut any = |entry: &mut dyn FnMut(&mut Rng) -> i32, offset| {
            let [a, b, c, d] = [(); 4].map(|()| Fixed::from_bits(entry(rng)));
            Affine { a, b, c, d, offset }
        };
        let extremes = [0, 0, 1, -1, 1 << 16, -1 << 16, i32::MIN, i32::MAX];
        match self.case % 8 {
            0 => any(&mut |rng| *rng.pick(&extremes).unwrap(), view.layer_anchor),
            // The range of the Game Boy Advance's 8.8 matrix entries.
            1 => any(&mut |rng| i32::from(rng.next_u32() as i16) << 8, view.layer_anchor),
            2 => any(&mut |rng| rng.range(-90_000..90_000), view.layer_anchor),
            3 => {
                let mut zoom = || Fixed::HALF * *rng.pick(&[-4, -2, 0, 1, 2, 2, 4]).unwrap();
                Affine { offset: view.layer_anchor, ..Affine::scale(zoom(), zoom()) }
            }
            4 => Viewpoint { angle: Angle::QUARTER * rng.range(0..4), ..view }.matrix(),
            _ => {
                view.layer_anchor = anchor.wrapping_add(Vec2::from_angle(rng.angle()));
                let texels_per_pixel = rng.fixed(fixed!(0.1)..fixed!(3));
                Viewpoint { angle: rng.angle(), texels_per_pixel, ..view }.matrix()
            }
        }
    }

    fn layer(&mut self, layer: AffineLayer, size: Point, colour: &dyn Fn(i32, i32) -> u8) {
        let matrix = self.matrix(size);
        let wraps = *self.rng.pick(&WRAPS).unwrap();
        let [masked, blended, by_line] = [(); 3].map(|()| self.rng.chance(1, 4));
        let blended = blended && self.blend.is_some();
        let layer = layer.wrapping(wraps).masked(masked);
        let line = |y: i32| match by_line {
            true => (y % 5 != 0)
                .then(|| Affine { a: matrix.a.wrapping_add(Fixed::HALF * (y % 3)), ..matrix }),
            false => Some(matrix),
        };
        let mut draw = |canvas: &mut Canvas, table: Option<&BlendTable>| {
            let layer = if blended { layer.blended(table.unwrap()) } else { layer };
            if by_line { layer.draw_lines(canvas, line) } else { layer.draw(canvas, matrix) }
        };
        // Only a rotated image of 256 by 256 may deviate, by a small fraction of a texel.
        let tolerance =
            if size == Point::new(256, 256) && matrix.c != Fixed::ZERO { 600 } else { 0 };
        self.check_draw(&mut draw, &|position, _, old_colour, actual| {
            let Some(Affine { a, b, c, d, offset }) = line(position.y) else {
                return actual == old_colour;
            };
            let exact = |x: Fixed, y: Fixed, offset: Fixed| {
                let times = |by: Fixed, pixels| i64::from(by.to_bits()) * i64::from(pixels);
                times(x, position.x) + times(y, position.y) + times(offset, 1)
            };
            let (u, v) = (exact(a, b, offset.x), exact(c, d, offset.y));
            let (Some(x), Some(y)) =
                (get_texel_index(u, size.x, wraps.x()), get_texel_index(v, size.y, wraps.y()))
            else {
                return actual == old_colour;
            };
            let shows = |x, y| match colour(x, y) {
                0 if masked => actual == old_colour,
                over => actual == if blended { blend(over, old_colour) } else { over },
            };
            shows(x, y) || tolerance > 0 && shows(((u + tolerance) >> 16) as i32 & 255, y)
        });
    }

    /// Draws a floor and adds its pixels to the digest. The host tests check the pixels' values.
    fn floor(&mut self, layer: AffineLayer) -> Result<(), Error> {
        let mut palette = Palette::BLACK;
        palette.set_gradient(1..=8, Rgb::BLACK, Rgb::WHITE);
        let table = &LightTable::new(&palette, 1..=8, Rgb::WHITE, 3)?;
        let fog = Fog { table, near: fixed!(50), far: fixed!(300) };
        let rng = &mut self.rng;
        let floor = Floor::new(Vec2::ZERO, rng.fixed(fixed!(1)..fixed!(200)), rng.angle());
        let floor = Floor { horizon: rng.range(-20..4), ..floor };
        let random_layer = layer.wrapping(*rng.pick(&WRAPS).unwrap()).masked(rng.chance(1, 2));
        // Only an opaque, wrapping layer can be recoloured while it is sampled.
        for layer in [random_layer, layer.wrapping(Wrap::Both).masked(false)] {
            let mut draw = |canvas: &mut Canvas, _: Option<&BlendTable>| {
                floor.draw_in_fog(canvas, layer, fog);
            };
            self.check_draw(&mut draw, &|_, _, _, _| true);
        }
        Ok(())
    }

    fn check_effect(&mut self) {
        let (kind, rng) = (self.case % 4, &mut self.rng);
        let (width, height) = (rng.range(1..=16), rng.range(1..=16) >> rng.below(3));
        let (x, y) = (rng.range(-40..10), rng.range(-40..10));
        let area = Rect::new(x, y, rng.range(30..900), rng.range(30..200));
        let corner = |position: Point| {
            Point::new(
                position.x - (position.x - x) % width,
                position.y - (position.y - y) % height.max(1),
            )
        };
        let drawn = |position: Point| get_texel(position.x, position.y);
        let draw = |canvas: &mut Canvas| {
            let Rect { left, top, right, bottom } = canvas.clip();
            for y in top..bottom {
                (left..right).for_each(|x| canvas.set_pixel((x, y), get_texel(x, y)));
            }
        };
        let origin = core::cell::Cell::new(Point::ZERO);
        let mut effect = |canvas: &mut Canvas, table: Option<&BlendTable>| {
            origin.set(canvas.clip().top_left());
            match kind {
                0 => canvas.mosaic_of(area, (width, height), draw),
                1 => canvas.blend_of(area, table.unwrap(), draw),
                _ => canvas.mosaic(area, (width, height)),
            }
        };
        self.check_draw(&mut effect, &|position, shift, old_colour, actual| {
            actual
                == match kind {
                    _ if !area.contains(position) => old_colour,
                    0 if drawn(corner(position)) != 0 => drawn(corner(position)),
                    1 if drawn(position) != 0 => blend(drawn(position), old_colour),
                    0 | 1 => old_colour,
                    _ => {
                        let (corner, first) = (corner(position), origin.get());
                        pattern(corner.x.max(first.x) + shift.x, corner.y.max(first.y) + shift.y)
                    }
                }
        });
    }

    /// Returns a random view: usually small, because the models are slow, but sometimes full width
    /// or full size.
    fn random_view(&mut self) -> Rect {
        let (rng, Rect { right, bottom, .. }) = (&mut self.rng, self.surface.bounds());
        let (x, y) = (rng.range(-8..right - 4), rng.range(-8..bottom - 4));
        match rng.below(48) {
            0 => self.surface.bounds(),
            1..=6 => Rect::new(0, y, right, 3),
            7..=12 => Rect::new(x, 0, rng.range(1..12), bottom),
            _ => Rect::new(x, y, rng.range(0..70), rng.range(0..24)),
        }
    }

    /// Calls `draw` on a random view, and asserts that no pixel outside the view changes. Each
    /// pixel inside must pass `accepts(position, view_offset, old_colour, actual_colour)`.
    fn check_draw(
        &mut self,
        draw: &mut dyn FnMut(&mut Canvas, Option<&BlendTable>),
        accepts: &dyn Fn(Point, Point, u8, u8) -> bool,
    ) {
        let (view, bounds, case) = (self.random_view(), self.surface.bounds(), self.case);
        draw(&mut self.surface.canvas().view(view), self.blend.as_ref());
        let (shift, view) = (view.top_left(), view.intersection(bounds).unwrap_or_default());
        let row = &mut [0; MAX_WIDTH][..bounds.right as usize];
        for y in 0..bounds.bottom {
            self.surface.read_row((0, y), row);
            let before = &self.ramp[y as usize * 211 % 256..][..row.len()];
            if (view.top..view.bottom).contains(&y) {
                let visible = &row[view.left as usize..view.right as usize];
                self.digest = self.digest.rotate_left(5) ^ digest(visible.iter().copied());
                for x in view.left..view.right {
                    let (actual, old_colour) = (row[x as usize], before[x as usize]);
                    let is_accepted = accepts(Point::new(x, y) - shift, shift, old_colour, actual);
                    assert!(is_accepted, "case {case}: ({x}, {y}) is {actual}");
                    self.changed += u32::from(actual != old_colour);
                    row[x as usize] = old_colour;
                }
                self.surface.write_row((0, y), before);
            }
            assert!(row == before, "case {case}: row {y} changed outside the view");
        }
        self.case += 1;
    }
}
