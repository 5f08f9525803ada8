//! Compares shapes with per-pixel reference implementations.
#![no_std]

use dos_tests::{TestSurface, digest, parse_case_count, random_coordinate};
use treize::gfx::BlendTable;
use treize::prelude::*;

const COLOUR: u8 = 8;

/// Blends so that every colour changes, and blending twice differs from blending once.
fn blend(over: u8, under: u8) -> u8 {
    under.wrapping_add(over)
}

/// The view and the brush of one drawing call.
struct Case<'a> {
    number: u32,
    test_surface: &'a mut TestSurface,
    rng: &'a mut Rng,
    view: Rect,
    table: Option<&'a BlendTable>,
}

impl Case<'_> {
    /// Returns a shape's size: occasionally `large`, but usually small because the references are
    /// slow.
    fn random_size(&mut self, large: i32) -> i32 {
        if self.rng.chance(1, 12) { large } else { self.rng.range(1..24) }
    }

    /// Returns the top-left corner of a square of `size` that is inside the view, across its edge,
    /// or far outside.
    fn random_corner(&mut self, size: i32) -> Point {
        let x = random_coordinate(self.rng, size, self.view.width());
        let y = random_coordinate(self.rng, size, self.view.height());
        Point::new(x.min(i32::MAX - size), y.min(i32::MAX - size))
    }

    fn random_point_in_square(&mut self, corner: Point, size: i32) -> Point {
        corner + Point::new(self.rng.range(0..=size), self.rng.range(0..=size))
    }

    /// Asserts that `draw` draws each pixel of `bounds` for which `covers` is true exactly once,
    /// and no other pixel. Returns the number of changed pixels.
    fn check(
        &mut self,
        draw: &dyn Fn(&mut Canvas, Brush),
        bounds: Rect,
        covers: &mut dyn FnMut(Point) -> bool,
    ) -> u32 {
        let table = self.table;
        let brush = table.map_or(COLOUR.into(), |table| Brush::blended(COLOUR, table));
        let mut expected = |position, under| match covers(position) {
            true => table.map_or(COLOUR, |_| blend(COLOUR, under)),
            false => under,
        };
        let mut draw = |canvas: &mut Canvas| draw(canvas, brush);
        self.test_surface.check(self.number, self.view, &mut draw, bounds, &mut expected)
    }
}

fn main() -> Result<(), Error> {
    let table = BlendTable::from_fn(blend)?;
    let (rng, mut changed, mut number) = (&mut Rng::new(1), 0, 0);
    for size in TestSurface::SIZES {
        let test_surface = &mut TestSurface::new(size)?;
        for _ in 0..parse_case_count() {
            for check_shape in [
                check_line,
                check_line,
                check_rect,
                check_ellipse,
                check_arc,
                check_outline,
                check_polygon,
                check_polygon,
            ] {
                let (view, table) =
                    (test_surface.random_view(rng), rng.chance(1, 3).then_some(&table));
                changed += check_shape(&mut Case { number, test_surface, rng, view, table });
                number += 1;
            }
        }
    }
    for number in 0..parse_case_count() {
        changed += check_flood_fill(rng, number, &table)?;
    }
    let (curves, polygons) = (digest_curves(rng, &table)?, digest_large_polygons(rng, &table)?);
    println!("{changed} pixels drawn; curves sum to {curves}, and large polygons to {polygons}");
    Ok(())
}

fn square(corner: Point, size: i32) -> Rect {
    Rect::new(corner.x, corner.y, size + 1, size + 1)
}

/// Returns whether `position` is on the line from `a` to `b`. Each step of the major axis has the
/// nearest pixel, and a tie selects the pixel further from the first endpoint.
fn is_on_line(a: Point, b: Point, position: Point) -> bool {
    let between = |value, a: i32, b: i32| a.min(b) <= value && value <= a.max(b);
    if !between(position.x, a.x, b.x) || !between(position.y, a.y, b.y) {
        return false;
    }
    let steep = a.y.abs_diff(b.y) > a.x.abs_diff(b.x);
    let to_major_minor = |point: Point| if steep { (point.y, point.x) } else { (point.x, point.y) };
    let (first, last, position) = (
        to_major_minor(a).min(to_major_minor(b)),
        to_major_minor(a).max(to_major_minor(b)),
        to_major_minor(position),
    );
    let distance = |a: i32, b: i32| u64::from(a.abs_diff(b));
    let run = distance(first.0, last.0);
    let (actual, ideal) = (
        distance(position.1, first.1) * run,
        distance(position.0, first.0) * distance(first.1, last.1),
    );
    if actual >= ideal { actual - ideal <= run / 2 } else { ideal - actual < run.div_ceil(2) }
}

fn check_line(case: &mut Case) -> u32 {
    let size = case.random_size(330);
    let corner = case.random_corner(size);
    let (mut a, mut b) =
        (case.random_point_in_square(corner, size), case.random_point_in_square(corner, size));
    match case.rng.below(16) {
        0 => b.x = a.x,
        1 => b.y = a.y,
        2 | 3 => {
            let max_extension = i32::MAX >> case.rng.range(1..23);
            let extension = Point::new(
                case.rng.range(-max_extension..max_extension),
                case.rng.range(-max_extension..max_extension),
            );
            (a, b) = (a - extension, b + extension);
            // A narrow view limits the number of pixels to check.
            case.view.right = case.view.right.min(case.view.left + 40);
        }
        _ => {}
    }
    let bounds = square(a, 0).union(square(b, 0));
    case.check(&|canvas, brush| canvas.line(a, b, brush), bounds, &mut |position| {
        is_on_line(a, b, position)
    })
}

fn check_rect(case: &mut Case) -> u32 {
    let size = case.random_size(150);
    let (Point { x, y }, filled) = (case.random_corner(size), case.rng.chance(1, 2));
    let area = Rect::new(x, y, case.rng.range(-1..=size), case.rng.range(-1..=size));
    let draw = |canvas: &mut Canvas, brush: Brush| match filled {
        true => canvas.fill_rect(area, brush),
        false => canvas.rect(area, brush),
    };
    case.check(&draw, area, &mut |position| {
        filled
            || position.x == x
            || position.y == y
            || position.x == area.right - 1
            || position.y == area.bottom - 1
    })
}

fn is_in_ellipse(radii: Point, position: Point) -> bool {
    let (width, height) = (2 * radii.x + 1, 2 * radii.y + 1);
    let square = |side: i32| i64::from(side) * i64::from(side);
    square(2 * position.x * height) + square(2 * position.y * width) <= square(width * height)
}

fn is_on_ellipse(radii: Point, position: Point) -> bool {
    let is_outside = |step: (i32, i32)| !is_in_ellipse(radii, position + step.into());
    !is_outside((0, 0)) && [(1, 0), (-1, 0), (0, 1), (0, -1)].into_iter().any(is_outside)
}

/// Returns a random centre, radii and bounding box. One ellipse in 16 is huge, with its outline in
/// the view.
fn random_ellipse(case: &mut Case, circle: bool) -> (Point, Point, Rect) {
    let huge = case.rng.chance(1, 16);
    let size = if huge { Canvas::LARGEST_RADIUS } else { case.random_size(150) / 2 };
    let x = case.rng.range(-1..=size);
    let radii = Point::new(x, if circle { x } else { case.rng.range(-1..=size) });
    let centre = if huge {
        let (Rect { left, top, .. }, angle) = (case.view, case.rng.angle());
        case.view = Rect::new(left, top, 40, 40);
        Point::new(20 + (angle.cos() * radii.x).round(), 20 + (angle.sin() * radii.y).round())
    } else {
        case.random_corner(2 * size) + Point::new(size, size)
    };
    (centre, radii, Rect::new(-radii.x, -radii.y, 2 * radii.x + 1, 2 * radii.y + 1).moved(centre))
}

fn check_ellipse(case: &mut Case) -> u32 {
    let (circle, filled) = (case.rng.chance(1, 2), case.rng.chance(1, 2));
    let (centre, radii, bounds) = random_ellipse(case, circle);
    let draw = |canvas: &mut Canvas, brush: Brush| match (circle, filled) {
        (true, true) => canvas.fill_circle(centre, radii.x, brush),
        (true, false) => canvas.circle(centre, radii.x, brush),
        (false, true) => canvas.fill_ellipse(centre, radii, brush),
        (false, false) => canvas.ellipse(centre, radii, brush),
    };
    let covers = if filled { is_in_ellipse } else { is_on_ellipse };
    case.check(&draw, bounds, &mut |position| covers(radii, position - centre))
}

fn check_arc(case: &mut Case) -> u32 {
    let (centre, radii, bounds) = random_ellipse(case, true);
    let [start, end] = [(); 2].map(|()| Angle::from_degrees(case.rng.range(0..24) * 15));
    // The sector is a union of 15-degree slices, each narrow enough for a test of two half-planes.
    let covers = |position: Point| {
        let side =
            |angle: Angle| angle.cos().to_bits() * position.y - angle.sin().to_bits() * position.x;
        let rays = (0..24).map(|slice| [slice, slice + 1].map(|ray| Angle::from_degrees(ray * 15)));
        rays.filter(|&[ray, _]| start == end || (ray - start).to_bits() < (end - start).to_bits())
            .any(|[first, second]| side(first) >= 0 && side(second) <= 0)
    };
    case.check(
        &|canvas, brush| canvas.arc(centre, radii.x, start, end, brush),
        bounds,
        &mut |position| is_on_ellipse(radii, position - centre) && covers(position - centre),
    )
}

fn check_outline(case: &mut Case) -> u32 {
    let size = case.random_size(90);
    let (corner, closed) = (case.random_corner(size), case.rng.chance(1, 2));
    let vertices = [(); 6].map(|()| case.random_point_in_square(corner, size));
    let vertices = &vertices[..case.rng.range(2..=6) as usize];
    let draw = |canvas: &mut Canvas, brush: Brush| match closed {
        true => canvas.polygon(vertices, brush),
        false => canvas.polyline(vertices, brush),
    };
    case.check(&draw, square(corner, size), &mut |position| {
        vertices.windows(2).any(|ends| is_on_line(ends[0], ends[1], position))
            || closed && is_on_line(vertices[0], vertices[vertices.len() - 1], position)
    })
}

/// Returns whether an odd number of edges are at or left of the centre of the pixel `position`. A
/// pixel is `scale` units of `vertices`.
fn is_in_polygon(vertices: &[Point], scale: i32, position: Point) -> bool {
    let centre = (position * 2 + Point::new(1, 1)) * scale;
    let (mut inside, mut a) = (false, vertices[vertices.len() - 1] * 2);
    for b in vertices.iter().map(|&vertex| vertex * 2) {
        if (a.y <= centre.y) != (b.y <= centre.y) {
            let (upper, lower) = if a.y < b.y { (a, b) } else { (b, a) };
            let (edge, to_centre) = (lower - upper, centre - upper);
            inside ^= i64::from(edge.x) * i64::from(to_centre.y)
                <= i64::from(edge.y) * i64::from(to_centre.x);
        }
        a = b;
    }
    inside
}

fn check_polygon(case: &mut Case) -> u32 {
    let (count, size) = match case.rng.below(24) {
        0 => (case.rng.range(120..140), 12),
        1..=8 => (3, case.random_size(160)),
        _ => (case.rng.range(1..12), case.random_size(80)),
    };
    let scale = [1, 1, 2, 16][case.rng.below(4) as usize];
    let Point { x, y } = case.random_corner(size);
    let corner = Point::new(x.clamp(-30_000, 30_000), y.clamp(-30_000, 30_000));
    let (mut integer_vertices, mut sub_pixel_vertices) = ([Point::ZERO; 140], [Vec2::ZERO; 140]);
    let (integer_vertices, sub_pixel_vertices) =
        (&mut integer_vertices[..count as usize], &mut sub_pixel_vertices[..count as usize]);
    for (integer_vertices, sub_pixel_vertices) in
        integer_vertices.iter_mut().zip(&mut *sub_pixel_vertices)
    {
        *integer_vertices = case.random_point_in_square(corner * scale, size * scale);
        let Point { x, y } = *integer_vertices * (0x1_0000 / scale);
        *sub_pixel_vertices = Vec2::new(Fixed::from_bits(x), Fixed::from_bits(y));
    }
    let draw = |canvas: &mut Canvas, brush: Brush| match *integer_vertices {
        _ if scale > 1 => canvas.fill_polygon(sub_pixel_vertices, brush),
        [a, b, c] => canvas.fill_triangle(a, b, c, brush),
        _ => canvas.fill_polygon(integer_vertices, brush),
    };
    case.check(&draw, square(corner, size), &mut |position| {
        is_in_polygon(integer_vertices, scale, position)
    })
}

/// Returns a checksum of random curves. The host's tests compare curves with exact ones, and DOS
/// must match the host.
fn digest_curves(rng: &mut Rng, table: &BlendTable) -> Result<u32, Error> {
    let mut surface = Surface::new(64, 64)?;
    for colour in 0..parse_case_count() {
        let margin = 40 << (rng.below(2) * rng.below(24));
        let points = [0, margin, margin, 0]
            .map(|margin| (rng.range(-margin..64 + margin), rng.range(-margin..64 + margin)));
        match colour % 2 {
            0 => surface.canvas().curve(points, colour as u8),
            _ => surface.canvas().curve(points, Brush::blended(colour as u8, table)),
        }
    }
    Ok(digest(surface.bounds().points().filter_map(|position| surface.pixel(position))))
}

/// Returns a checksum of polygons that are too large for the per-pixel reference: with long spans,
/// more crossings than one band holds, or a vertex count or coordinates around the kernel's limits.
/// The host fills them with the same edges as small polygons, and DOS must match the host.
fn digest_large_polygons(rng: &mut Rng, table: &BlendTable) -> Result<u32, Error> {
    const WIDTH: i32 = 96;
    const HEIGHT: i32 = 1000;
    let mut surface = Surface::new(WIDTH, HEIGHT)?;
    let (mut vertices, mut checksum) = ([Vec2::ZERO; 257], 0_u32);
    for index in 0..2 * parse_case_count() {
        let vertex_count: usize = [3, 4, 7, 20, 60, 256, 257][index as usize % 7];
        let height: i32 = rng.range(1..=if vertex_count < 8 { HEIGHT } else { 40 });
        let margin: i32 = *rng.pick(&[0, 0, 20, 500, 15_900, 16_100, 31_000]).unwrap();
        let vertices: &mut [Vec2] = &mut vertices[..vertex_count];
        for vertex in &mut *vertices {
            let mut pick_coordinate = |len: i32| {
                let margin: i32 = if rng.chance(1, 2) { margin } else { 0 };
                Fixed::from_bits(rng.range(-margin << 16..(len + margin) << 16))
            };
            *vertex = Vec2::new(pick_coordinate(WIDTH), pick_coordinate(height));
        }
        if rng.chance(1, 3) {
            // Sorted vertices have two chains, which may cross. Alternating ones have the most.
            vertices.sort_unstable_by_key(|vertex| vertex.y);
        } else if rng.chance(1, 2) {
            vertices.iter_mut().step_by(2).for_each(|vertex| vertex.y = Fixed::from_int(-1));
        }
        let colour = index as u8 | 1;
        let brush: Brush =
            if rng.chance(1, 4) { Brush::blended(colour, table) } else { colour.into() };
        let clip = Rect::new(rng.range(0..4), 0, WIDTH, height);
        surface.canvas().clipped(clip).fill_polygon(vertices, brush);
        let mut row = [0_u8; WIDTH as usize];
        for y in 0..=height.min(HEIGHT - 1) {
            surface.read_row((0, y), &mut row);
            checksum = checksum.rotate_left(1) ^ digest(row);
        }
    }
    Ok(checksum)
}

/// Compares a flood fill among random walls with a breadth-first fill, and returns the filled pixel
/// count.
fn check_flood_fill(rng: &mut Rng, number: u32, table: &BlendTable) -> Result<u32, Error> {
    // Cases 0 and 1 have more branches than the work list's stack holds.
    let (width, height) = match number {
        0 => (400, 5),
        1 => (70, 70),
        _ => (rng.range(1..50), rng.range(1..16)),
    };
    let density = rng.below(8);
    let mut surface = Surface::from_fn(width, height, |x, y| match number {
        0 | 1 => (x & y & 1) as u8,
        _ => u8::from(rng.chance(density, 16)),
    })?;
    let mut expected = Surface::new(width, height)?;
    expected.canvas().blit(&surface, Point::ZERO);
    let (mut clip, mut start) = (surface.bounds(), Point::new(2, 2));
    if number > 1 {
        clip = clip.moved((rng.range(-3..3), rng.range(-3..3)));
        start = Point::new(rng.range(0..width), rng.range(0..height));
    }
    let blended = rng.chance(1, 3);
    let brush = if blended { Brush::blended(COLOUR, table) } else { COLOUR.into() };
    surface.canvas().view(clip).flood_fill(start - clip.top_left(), brush)?;

    let mut canvas = expected.canvas();
    let mut canvas = canvas.clipped(clip);
    let (mut queue, mut len, mut head) = (FarArray::new((width * height) as usize, start)?, 0, 0);
    if let Some(old) = canvas.pixel(start) {
        let new = if blended { blend(COLOUR, old) } else { COLOUR };
        canvas.set_pixel(start, new);
        len = 1;
        while head < len {
            for step in [(1, 0), (-1, 0), (0, 1), (0, -1)] {
                let position = queue.get(head) + step.into();
                if canvas.pixel(position) == Some(old) {
                    canvas.set_pixel(position, new);
                    queue.set(len, position);
                    len += 1;
                }
            }
            head += 1;
        }
    }
    for position in surface.bounds().points() {
        assert!(
            surface.pixel(position) == expected.pixel(position),
            "flood {number}: {position:?}"
        );
    }
    Ok(len as u32)
}
