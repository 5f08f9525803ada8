//! Shapes: their exact pixels, the invariants between them, and extreme input.

use treize::gfx::BlendTable;
use treize::prelude::*;
use treize::{far, host};

const LARGE_COORDINATE: i32 = 2_000_000_000;

/// Returns an additive table with which a pixel's colour counts the times that colour 1 was drawn
/// on it.
fn create_counting_table() -> BlendTable {
    BlendTable::from_fn(|over, under| under.wrapping_add(over)).unwrap()
}

fn read_pixels(surface: &Surface) -> Vec<u8> {
    surface.bounds().points().map(|point| surface.pixel(point).unwrap()).collect()
}

fn render(width: i32, height: i32, draw: impl FnOnce(&mut Canvas)) -> Vec<u8> {
    let mut surface = Surface::new(width, height).unwrap();
    draw(&mut surface.canvas());
    read_pixels(&surface)
}

/// Asserts that `draw` produces the ASCII art `expected`, in which colour 0 is `.`, 1 is `#` and 2
/// is `o`.
#[track_caller]
fn assert_draws(expected: &str, draw: impl FnOnce(&mut Canvas)) {
    let expected: Vec<_> = expected.split_whitespace().collect();
    let width = expected[0].len();
    let actual: Vec<String> = (render(width as i32, expected.len() as i32, draw).chunks(width))
        .map(|row| row.iter().map(|&colour| ['.', '#', 'o'][usize::from(colour)]).collect())
        .collect();
    assert!(actual == expected, "actual pixels:\n{}", actual.join("\n"));
}

#[test]
fn line_includes_endpoints_and_ignores_their_order() {
    let image = "##.......#
                   ..###....#
                   .....##.#.
                   #.......#.";
    let lines = [((0, 0), (6, 2)), ((9, 0), (8, 3)), ((0, 3), (0, 3))];
    assert_draws(image, |canvas| lines.iter().for_each(|&(a, b)| canvas.line(a, b, 1)));
    assert_draws(image, |canvas| lines.iter().for_each(|&(a, b)| canvas.line(b, a, 1)));
}

#[test]
fn thin_and_empty_rect_outlines_draw_each_pixel_once() {
    let table = create_counting_table();
    let image = "####.#.##.#.
                   #..#.#.##...
                   ####.#......";
    assert_draws(image, |canvas| {
        for (x, width, height) in [(0, 4, 3), (5, 1, 3), (7, 2, 2), (10, 1, 1), (11, 0, 3)] {
            canvas.rect(Rect::new(x, 0, width, height), Brush::blended(1, &table));
        }
    });
}

#[test]
fn ellipse_outline_is_boundary_of_filled_ellipse() {
    let image = "..###.....#####...#.#
                   .#ooo#..##ooooo##...#
                   #ooooo#.#ooooooo#...#
                   #ooooo#.##ooooo##...#
                   #ooooo#...#####.....#
                   .#ooo#...............
                   ..###...#####........";
    assert_draws(image, |canvas| {
        canvas.fill_circle((3, 3), 3, 2);
        canvas.circle((3, 3), 3, 1);
        canvas.fill_ellipse((12, 2), (4, 2), 2);
        canvas.ellipse((12, 2), (4, 2), 1);
        canvas.circle((18, 0), 0, 1);
        canvas.ellipse((20, 2), (0, 2), 1);
        canvas.fill_ellipse((10, 6), (2, 0), 1);
        canvas.fill_circle((18, 6), -1, 1);
    });
}

#[test]
fn arc_runs_clockwise_from_start_to_end() {
    let image = "..........###..
                   .........#...#.
                   ........#.....#
                   ......#.#.....#
                   ......#.#......
                   .....#...#.....
                   ...##.....##...";
    assert_draws(image, |canvas| {
        canvas.arc((3, 3), 3, Angle::ZERO, Angle::QUARTER, 1);
        canvas.arc((11, 3), 3, Angle::QUARTER, Angle::ZERO, 1);
    });
}

#[test]
fn self_intersecting_polygon_uses_even_odd_rule() {
    let image = "####..
                   ####..
                   ##..##
                   ##..##
                   ..####";
    let vertices = [(0, 0), (4, 0), (4, 4), (0, 4), (0, 0), (2, 2), (6, 2), (6, 5), (2, 5), (2, 2)];
    assert_draws(image, |canvas| canvas.fill_polygon(&vertices, 1));
}

#[test]
fn polygon_includes_pixel_centres_on_top_and_left_edges() {
    let half = |x, y| Vec2::new(Fixed::ratio(x, 2), Fixed::ratio(y, 2));
    let image = "##..##o
                   ##..#oo
                   ....ooo";
    assert_draws(image, |canvas| {
        canvas.fill_polygon(&[half(1, 1), half(5, 1), half(5, 5), half(1, 5)], 1);
        canvas.fill_triangle((7, 0), (7, 3), (4, 3), 2);
        canvas.fill_triangle((4, 0), (7, 0), (4, 3), 1);
    });
}

#[test]
fn polygon_mesh_covers_every_pixel_once() {
    let (table, mut rng) = (create_counting_table(), Rng::new(1));
    let brush = Brush::blended(1, &table);
    for case in 0..300 {
        // Integer and half-integer vertices put many pixel centres exactly on edges.
        let mask = [!0xFFFF, !0x7FFF, !0][case % 3];
        let mut jitter = |cell: i32| {
            Fixed::from_bits(((cell * 16 - 8) << 16) + (rng.range(-3 << 16..3 << 16) & mask))
        };
        let grid: [[Vec2; 6]; 6] = std::array::from_fn(|row| {
            std::array::from_fn(|column| Vec2::new(jitter(column as i32), jitter(row as i32)))
        });
        let counts = render(64, 64, |canvas| {
            for (y, x) in (0..25).map(|cell| (cell / 5, cell % 5)) {
                let mut quad = [grid[y][x], grid[y][x + 1], grid[y + 1][x + 1], grid[y + 1][x]];
                quad.rotate_left(rng.below(4) as usize);
                if rng.chance(1, 2) {
                    quad.reverse();
                }
                let [a, b, c, d] = quad;
                if rng.chance(1, 2) {
                    canvas.fill_polygon(&quad, brush);
                } else {
                    canvas.fill_triangle(a, b, c, brush);
                    canvas.fill_triangle(a, d, c, brush);
                }
            }
        });
        assert!(counts.iter().all(|&count| count == 1), "case {case}");
    }
}

#[test]
fn triangle_fan_with_extreme_vertices_covers_every_pixel_once() {
    let (table, mut rng) = (create_counting_table(), Rng::new(2));
    let (low, high) = (i32::MIN, i32::MAX);
    let corners = [(low, low), (high, low), (high, high), (low, high), (low, low)];
    for _ in 0..100 {
        let centre = (rng.range(-20..60), rng.range(-20..60));
        let counts = render(40, 40, |canvas| {
            for side in corners.windows(2) {
                canvas.fill_triangle(centre, side[0], side[1], Brush::blended(1, &table));
            }
        });
        assert!(counts.iter().all(|&count| count == 1), "{centre:?}");
    }
}

#[test]
fn fill_polygon_accepts_thousands_of_vertices() {
    let teeth = (0..2000).flat_map(|x| [(2 * x, 9), (2 * x, 0), (2 * x + 1, 0), (2 * x + 1, 9)]);
    let comb: Vec<_> = teeth.chain([(3999, 10), (0, 10)]).collect();
    let expected =
        (0..40_000).map(|index| u8::from(index % 2 == 0 || (36_000..39_999).contains(&index)));
    assert!(render(4000, 10, |canvas| canvas.fill_polygon(&comb, 1)).into_iter().eq(expected));
}

#[test]
fn polygon_with_under_three_vertices_draws_only_its_outline() {
    assert_draws("#.###..", |canvas| {
        canvas.polygon(&[] as &[Point], 1);
        canvas.fill_polygon(&[] as &[Point], 1);
        canvas.polyline(&[(0, 0)], 1);
        canvas.polygon(&[(2, 0), (4, 0)], 1);
        canvas.fill_polygon(&[(5, 0), (7, 1)], 1);
    });
}

#[test]
fn bezier_curve_stays_near_exact_curve() {
    let mut rng = Rng::new(3);
    for _ in 0..40 {
        let points = [(); 4].map(|()| Point::new(rng.range(0..120), rng.range(0..120)));
        let exact: Vec<_> = (0..=1000)
            .map(|step| {
                let (t, s) = (f64::from(step) / 1000.0, 1.0 - f64::from(step) / 1000.0);
                let weights = [s * s * s, 3.0 * s * s * t, 3.0 * s * t * t, t * t * t];
                points.iter().zip(weights).fold((0.0, 0.0), |(x, y), (point, weight)| {
                    (x + f64::from(point.x) * weight, y + f64::from(point.y) * weight)
                })
            })
            .collect();
        let image = render(120, 120, |canvas| canvas.curve(points, 1));
        let drawn_points: Vec<_> = ((0..).zip(image).filter(|&(_, colour)| colour == 1))
            .map(|(index, _)| (f64::from(index % 120), f64::from(index / 120)))
            .collect();
        let is_near = |some: &[(f64, f64)], others: &[(f64, f64)]| {
            some.iter().all(|a| others.iter().any(|b| (a.0 - b.0).hypot(a.1 - b.1) < 1.5))
        };
        assert!(is_near(&drawn_points, &exact) && is_near(&exact, &drawn_points), "{points:?}");
        assert!(
            drawn_points.contains(&exact[0]) && drawn_points.contains(&exact[1000]),
            "{points:?}"
        );
    }
}

const SHAPE_COUNT: usize = 11;

fn draw_shape(shape: usize, canvas: &mut Canvas, points: [Point; 4], radii: Point, brush: Brush) {
    let [a, b, c, _] = points;
    let area = Rect { left: a.x, top: a.y, right: b.x, bottom: b.y };
    match shape {
        0 => canvas.line(a, b, brush),
        1 => canvas.rect(area, brush),
        2 => canvas.fill_rect(area, brush),
        3 => canvas.ellipse(a, radii, brush),
        4 => canvas.fill_ellipse(a, radii, brush),
        5 => canvas.arc(a, radii.x, Angle::from_bits(b.x as u16), Angle::from_degrees(b.y), brush),
        6 => canvas.curve(points, brush),
        7 => canvas.polygon(&points, brush),
        8 => canvas.fill_polygon(&points, brush),
        9 => canvas.fill_polygon(&points.repeat(33), brush),
        _ => canvas.fill_triangle(a, b, c, brush),
    }
}

#[test]
fn clipped_blended_shapes_cover_same_pixels_as_unclipped() {
    let (table, mut rng) = (create_counting_table(), Rng::new(4));
    for case in 0..200 * SHAPE_COUNT {
        let mut coordinate = || match rng.below(12) {
            0 => *rng.pick(&[i32::MIN, -LARGE_COORDINATE, LARGE_COORDINATE, i32::MAX]).unwrap(),
            1 => rng.next_u32() as i32 >> rng.below(24),
            _ => rng.range(-60..400),
        };
        let points = [(); 4].map(|()| Point::new(coordinate(), coordinate()));
        let mut radius = || match rng.below(8) {
            0 => *rng.pick(&[i32::MIN, 0, Canvas::LARGEST_RADIUS]).unwrap(),
            _ => rng.range(0..200),
        };
        let radii = Point::new(radius(), radius());
        let (x, y) = (rng.range(1..330), rng.range(1..230));
        let quarters = [(0, 0), (-1, 0), (0, -1), (-1, -1)]
            .map(|(across, down)| Rect::new(x + across * 400, y + down * 400, 400, 400));

        let draw = |canvas: &mut Canvas, brush| {
            draw_shape(case % SHAPE_COUNT, canvas, points, radii, brush)
        };
        let unclipped = render(330, 230, |canvas| draw(canvas, 1.into()));
        let clipped_quarters = render(330, 230, |canvas| {
            for quarter in quarters {
                draw(&mut canvas.clipped(quarter), Brush::blended(1, &table));
            }
        });
        assert!(
            unclipped == clipped_quarters,
            "shape {} at {points:?}, {radii:?}",
            case % SHAPE_COUNT
        );
    }
}

#[test]
fn shapes_are_unchanged_by_extreme_scroll_offset() {
    let points = [(3, 2), (30, 19), (-4, 25), (22, -6)].map(Point::from);
    for shape in (0..SHAPE_COUNT).filter(|&shape| shape != 5) {
        let render_from = |camera: Point| {
            render(32, 24, |canvas| {
                let (canvas, points) =
                    (&mut canvas.scrolled(camera), points.map(|point| point + camera));
                draw_shape(shape, canvas, points, Point::new(17, 9), 1.into());
            })
        };
        let (low, high) = (i32::MIN + 6, i32::MAX - 32);
        for camera in [(low, low), (high, high), (low, high), (LARGE_COORDINATE, -LARGE_COORDINATE)]
        {
            assert_eq!(render_from(camera.into()), render_from(Point::ZERO), "shape {shape}");
        }
    }
}

#[test]
fn lines_with_extreme_endpoints_are_clipped_exactly() {
    let image = "#...#.
                   .#..#.
                   oooo#o
                   ...##.";
    assert_draws(image, |canvas| {
        canvas.line((i32::MIN, i32::MIN), (i32::MAX, i32::MAX), 1);
        canvas.line((-LARGE_COORDINATE, 1), (LARGE_COORDINATE, 3), 2);
        canvas.line((4, i32::MAX), (4, i32::MIN), 1);
        canvas.line(
            (-LARGE_COORDINATE, LARGE_COORDINATE),
            (LARGE_COORDINATE, -LARGE_COORDINATE - 9),
            1,
        );
    });
}

#[test]
#[should_panic(expected = "radius 16384 exceeds 16383")]
fn circle_radius_over_limit_panics() {
    render(8, 8, |canvas| canvas.circle((0, 0), Canvas::LARGEST_RADIUS + 1, 1));
}

#[test]
fn flood_fill_stops_at_diagonals_and_clip_rectangle() {
    let image = "ooo#..
                   oo#...
                   o#....
                   #.....";
    assert_draws(image, |canvas| {
        canvas.line((3, 0), (0, 3), 1);
        canvas.flood_fill((0, 0), 2).unwrap();
        canvas.flood_fill((0, 0), 2).unwrap();
        canvas.flood_fill((-1, 3), 2).unwrap();
    });
    assert_draws(".... .oo. ....", |canvas| {
        canvas
            .view(Rect::new(1, 1, 2, 1))
            .scrolled((LARGE_COORDINATE, 0))
            .flood_fill((LARGE_COORDINATE, 0), 2)
            .unwrap();
        canvas.scrolled((i32::MAX - 1, 0)).flood_fill((i32::MAX - 1, 0), 1).unwrap();
    });
}

#[test]
fn flood_fill_completes_maze_larger_than_segment() {
    let mut rng = Rng::new(5);
    let dots = Surface::from_fn(501, 301, |x, y| (x & y & 1) as u8).unwrap();
    let snake = Surface::from_fn(501, 301, |x, y| u8::from(x % 2 == 1 && y != x / 2 % 2 * 300));
    // Each maze cell opens upwards or to the left, so all cells are connected.
    let mut maze = Surface::from_fn(501, 301, |x, y| ((x | y) & 1) as u8).unwrap();
    for (x, y) in (1..251 * 151).map(|cell| (cell % 251 * 2, cell / 251 * 2)) {
        let up = x == 0 || y > 0 && rng.chance(1, 2);
        maze.canvas().set_pixel(if up { (x, y - 1) } else { (x - 1, y) }, 0);
    }
    for mut surface in [dots, snake.unwrap(), maze] {
        let expected: Vec<_> = read_pixels(&surface).iter().map(|&wall| 2 - wall).collect();
        surface.canvas().flood_fill((250, 150), 2).unwrap();
        assert!(read_pixels(&surface) == expected);
    }
}

#[test]
fn flood_fill_out_of_memory_draws_nothing() {
    let mut surface = Surface::new(320, 200).unwrap();
    let _rest = FarArray::new(far::largest_free() - 4000, 0_u8).unwrap();
    let result = surface.canvas().flood_fill((0, 0), 1);
    assert!(matches!(result, Err(Error::OutOfMemory { needed: 8000, .. })), "{result:?}");
    assert!(!read_pixels(&surface).contains(&1));
}

#[test]
fn shapes_over_backdrop_are_presented_then_erased() {
    let table = create_counting_table();
    let mut screen = Screen::open(&Palette::BLACK).unwrap();
    screen.set_backdrop(Surface::new(320, 200).unwrap()).unwrap();
    screen.present_now();
    let points = [(30, 20), (130, 90), (-40, 75), (62, -6)].map(Point::from);
    for shape in 0..=SHAPE_COUNT {
        for brush in [1.into(), Brush::blended(1, &table)] {
            let draw = |canvas: &mut Canvas| {
                let mut view = canvas.view(Rect::new(50, 40, 200, 100));
                match shape {
                    SHAPE_COUNT => view.flood_fill((5, 5), brush).unwrap(),
                    _ => draw_shape(shape, &mut view, points, Point::new(17, 9), brush),
                }
            };
            draw(&mut screen.canvas());
            screen.present_now();
            assert!(host::shown_pixels()[..] == render(320, 200, draw), "shape {shape}");
            screen.present_now();
            assert!(!host::shown_pixels().contains(&1), "shape {shape}");
        }
    }
}
