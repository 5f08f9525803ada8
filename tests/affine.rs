//! Tests viewpoints and floors against floating point, and fog and the tile cache of affine maps.

use std::f64::consts::TAU;

use treize::gfx::LightTable;
use treize::map::{AffineLayer, AffineMap, Floor, Fog, Tile, TileSize, Viewpoint, Wrap};
use treize::prelude::*;

fn to_f64(number: Fixed) -> f64 {
    f64::from(number.to_bits()) / 65536.0
}

fn to_radians(angle: Angle) -> f64 {
    f64::from(angle.to_bits()) / 65536.0 * TAU
}

fn random_position(rng: &mut Rng, max_coordinate: Fixed) -> Vec2 {
    Vec2::new(
        rng.fixed(-max_coordinate..max_coordinate),
        rng.fixed(-max_coordinate..max_coordinate),
    )
}

fn random_floor(rng: &mut Rng) -> Floor {
    let height = rng.fixed(fixed!(2)..fixed!(100)) * if rng.chance(1, 4) { -1 } else { 1 };
    Floor {
        horizon: rng.range(-50..250),
        field_of_view: Angle::from_degrees(rng.range(40..120)),
        ..Floor::new(random_position(rng, fixed!(2000)), height, rng.angle())
    }
}

fn get_focal_length(floor: &Floor) -> f64 {
    160.0 / (to_radians(floor.field_of_view) / 2.0).tan()
}

fn create_grey_palette() -> Palette {
    let mut palette = Palette::BLACK;
    palette.set_gradient(1..=64, Rgb::BLACK, Rgb::WHITE);
    palette
}

#[test]
fn viewpoint_matrix_matches_floating_point() {
    let rng = &mut Rng::new(1);
    for _ in 0..2000 {
        let view = Viewpoint {
            angle: rng.angle(),
            texels_per_pixel: rng.fixed(fixed!(-4)..fixed!(4)),
            ..Viewpoint::new(
                random_position(rng, fixed!(9000)),
                (rng.range(0..320), rng.range(0..200)),
            )
        };
        let (matrix, zoom) = (view.matrix(), to_f64(view.texels_per_pixel));
        let (sin, cos) = to_radians(view.angle).sin_cos();
        for (actual, unit) in [(matrix.a, cos), (matrix.b, sin), (matrix.c, -sin), (matrix.d, cos)]
        {
            assert!((to_f64(actual) - zoom * unit).abs() < 0.0003, "{view:?}");
        }
        assert_eq!(matrix.apply(view.canvas_anchor.into()), view.layer_anchor);
    }
}

#[test]
fn floor_projection_matches_pinhole_camera() {
    let rng = &mut Rng::new(2);
    let mut on_screen = 0;
    for _ in 0..20_000 {
        let (floor, offset) = (random_floor(rng), random_position(rng, fixed!(600)));
        let (sin, cos) = to_radians(floor.heading).sin_cos();
        let (x, y) = (to_f64(offset.x), to_f64(offset.y));
        let (depth, side) = (x * cos + y * sin, y * cos - x * sin);
        let Some(actual) = floor.project(floor.position + offset) else {
            assert!(depth < 1.1, "{floor:?}");
            continue;
        };
        assert!((to_f64(actual.depth) - depth).abs() < 0.05, "{floor:?}");
        let scale = get_focal_length(&floor) / depth;
        let (x, y) =
            (160.0 + side * scale, f64::from(floor.horizon) + to_f64(floor.height) * scale);
        if (0.0..320.0).contains(&x) && (0.0..200.0).contains(&y) {
            assert!((to_f64(actual.scale) / scale - 1.0).abs() < 0.001, "{floor:?}");
            assert!((f64::from(actual.at.x) + 0.5 - x).abs() < 0.6, "{floor:?}");
            assert!((f64::from(actual.at.y) + 0.5 - y).abs() < 0.6, "{floor:?}");
            on_screen += 1;
        }
    }
    assert!(on_screen > 1000);
}

#[test]
fn floor_draw_samples_projected_texel() -> Result<(), Error> {
    let rng = &mut Rng::new(3);
    let columns = Surface::from_fn(250, 3, |x, _| 1 + x as u8)?;
    let rows = Surface::from_fn(3, 250, |_, y| 1 + y as u8)?;
    for case in 0..60 {
        let (floor, mut surface) = (random_floor(rng), Surface::new(320, 200)?);
        let layer = AffineLayer::new([&columns, &rows][case % 2]).wrapping(Wrap::Both);
        floor.draw(&mut surface.canvas().clipped(Rect::new(7, 0, 320, 200)), layer);
        let (sin, cos) = to_radians(floor.heading).sin_cos();
        for (x, y) in (0..200).flat_map(|y| (7..320).step_by(3).map(move |x| (x, y))) {
            let actual = surface.pixel((x, y)).unwrap();
            let zoom = to_f64(floor.height) / (f64::from(y - floor.horizon) + 0.5);
            assert_eq!(actual != 0, zoom > 0.0, "{floor:?}: row {y}");
            let (depth, side) = (zoom * get_focal_length(&floor), zoom * (f64::from(x) - 159.5));
            let exact = [
                to_f64(floor.position.x) + depth * cos - side * sin,
                to_f64(floor.position.y) + depth * sin + side * cos,
            ][case % 2];
            let error = (f64::from(actual) - 0.5 - exact + 125.0).rem_euclid(250.0) - 125.0;
            assert!(actual == 0 || error.abs() < 0.53 + zoom / 10.0, "{floor:?}: ({x}, {y})");
        }
    }
    Ok(())
}

#[test]
fn floor_with_extreme_values_does_not_panic() -> Result<(), Error> {
    let (rng, image) = (&mut Rng::new(4), Surface::new(40, 30)?);
    let (mut surface, table) =
        (Surface::new(40, 30)?, &LightTable::new(&create_grey_palette(), 1..=64, Rgb::WHITE, 256)?);
    let mut random_extreme =
        || *rng.pick(&[i32::MIN, -70_000, -1, 0, 1, 15, 1 << 20, i32::MAX]).unwrap();
    for case in 0..5000 {
        let [x, y, height, near, far] = [(); 5].map(|()| Fixed::from_bits(random_extreme()));
        let [heading, field_of_view] = [(); 2].map(|()| Angle::from_bits(random_extreme() as u16));
        let (position, horizon, width) = (Vec2::new(x, y), random_extreme(), random_extreme());
        let floor = Floor { position, height, heading, horizon, field_of_view, width };
        let layer = AffineLayer::new(&image).wrapping(Wrap::new(case & 1 == 0, case & 2 == 0));
        floor.draw_in_fog(&mut surface.canvas(), layer, Fog { table, near, far });
        floor.project(Vec2::new(near, far));
    }
    Ok(())
}

#[test]
fn fog_density_increases_from_near_to_far() -> Result<(), Error> {
    let table = &LightTable::new(&create_grey_palette(), 1..=64, Rgb::WHITE, 9)?;
    let fog = Fog { table, near: fixed!(50), far: fixed!(450) };
    assert_eq!(
        [0, 50, 100, 250, 450, 9000].map(|depth| fog.level(Fixed::from_int(depth))),
        [8, 8, 7, 4, 0, 0]
    );

    let (ground, mut surface) = (Surface::from_fn(1, 1, |_, _| 1)?, Surface::new(320, 200)?);
    let floor = Floor::new(Vec2::ZERO, fixed!(20), Angle::ZERO);
    floor.draw_in_fog(&mut surface.canvas(), AffineLayer::new(&ground).wrapping(Wrap::Both), fog);
    let column: Vec<u8> = (100..200).map(|y| surface.pixel((0, y)).unwrap()).collect();
    assert!(column.is_sorted_by(|above, below| above >= below));
    assert_eq!((column[0], column[12], column[99]), (64, table.level(4).0[1], 1));
    Ok(())
}

#[test]
fn fog_recolours_only_floor_pixels() -> Result<(), Error> {
    let (rng, table) =
        (&mut Rng::new(5), &LightTable::new(&create_grey_palette(), 1..=64, Rgb::WHITE, 9)?);
    let fog = Fog { table, near: fixed!(-2), far: fixed!(-1) };
    let (ground, full_fog) = (Surface::from_fn(900, 60, |x, y| (x + y) as u8 % 9)?, table.level(0));
    let (background, mut covered) = (40, 0);
    assert_ne!(full_fog.0[usize::from(background)], background);
    for case in 0..40 {
        let floor = Floor { position: random_position(rng, fixed!(50)), ..random_floor(rng) };
        let wraps = Wrap::new(case & 1 == 0, case & 2 == 0);
        let layer = AffineLayer::new(&ground).wrapping(wraps).masked(case & 4 == 0);
        let [mut plain, mut foggy] =
            [(); 2].map(|()| Surface::from_fn(99, 200, |_, _| background).unwrap());
        floor.draw(&mut plain.canvas(), layer);
        floor.draw_in_fog(&mut foggy.canvas(), layer, fog);
        for position in plain.bounds().points() {
            let colour = plain.pixel(position).filter(|&colour| colour != background);
            assert_eq!(
                foggy.pixel(position),
                colour.map(|colour| full_fog.0[usize::from(colour)]).or(Some(background))
            );
            covered += u32::from(colour.is_some());
        }
    }
    assert!(covered > 50_000, "{covered}");
    Ok(())
}

#[test]
fn affine_map_set_updates_tiles_until_cache_is_full() -> Result<(), Error> {
    let mut tiles = TileSet::from_fn(TileSize::Eight, 4, |id, _, row| row.fill(id as u8))?;
    let mut map = AffineMap::with_spare(&TileMap::new(TileSize::Eight, (1, 1))?, &tiles, 2)?;
    let get_drawn_colour = |map: &AffineMap| {
        let mut surface = Surface::from_fn(1, 1, |_, _| 99).unwrap();
        map.layer().draw(&mut surface.canvas(), Affine::IDENTITY);
        surface.pixel((0, 0)).unwrap()
    };
    assert_eq!(get_drawn_colour(&map), 99);
    map.set((0, 0), 0, &tiles)?;
    assert_eq!(get_drawn_colour(&map), 0);
    map.set((0, 0), 1, &tiles)?;
    assert!(map.set((0, 0), 2, &tiles).is_err());
    assert_eq!(
        (get_drawn_colour(&map), map.get((0, 0)), map.get((1, 0))),
        (1, Some(Tile::new(1)), None)
    );

    tiles.animate(1, &[2, 3], 100)?;
    tiles.set_time(150);
    map.animate(&tiles);
    assert_eq!(get_drawn_colour(&map), 3);
    assert!(AffineMap::from_fn(&tiles, (257, 1), |_| Tile::EMPTY).is_err());
    Ok(())
}

#[test]
fn backdrop_erases_affine_layers_and_mosaics() -> Result<(), Error> {
    let (mut screen, image) =
        (Screen::open(&create_grey_palette())?, Surface::from_fn(256, 256, |_, _| 255)?);
    screen.set_backdrop(Surface::from_fn(320, 200, |x, _| x as u8 & 127)?)?;
    let (layer, area) = (AffineLayer::new(&image), Rect::new(101, 50, 30, 30));
    let draws: [&dyn Fn(&mut Canvas); 4] = [
        &|canvas| layer.draw(canvas, Affine::IDENTITY),
        &|canvas| layer.wrapping(Wrap::Both).draw(canvas, Affine::IDENTITY),
        &|canvas| canvas.mosaic(area, 8),
        &|canvas| canvas.mosaic_of(area, 8, |canvas| canvas.clear(255)),
    ];
    let mut row = [0; 320];
    for draw in draws {
        draw(&mut screen.canvas().clipped(area));
        for is_drawn in [true, false] {
            screen.present_now();
            screen.read_shown_row(60, &mut row);
            assert_eq!(row[110] != 110, is_drawn);
        }
    }
    Ok(())
}

#[test]
fn projection_does_not_wrap_distant_points() {
    let floor = Floor::new(Point::new(-30_000, -30_000).into(), fixed!(20), Angle::ZERO);
    let project = |x: i32, y: i32| floor.project(Point::new(x, y).into()).map(|actual| actual.at);
    assert_eq!(project(30_000, -30_000), None);
    assert_eq!(project(-29_840, 30_000), Some(Point::new(60_160, 120)));
    let reversed = Floor { heading: Angle::HALF, ..floor };
    assert_eq!(reversed.project(Point::new(30_000, -30_000).into()), None);
}
