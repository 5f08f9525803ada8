//! Helpers for the test programs, which run on the host and on DOS and fail by panicking.
#![no_std]

#[cfg(target_os = "none")]
pub mod pc;

use treize::prelude::*;

/// Returns the number of random cases to run, from the program's first argument.
pub fn parse_case_count() -> u32 {
    let args = treize::args();
    args.iter().next().and_then(|argument| argument.parse().ok()).expect("usage: PROGRAM CASES")
}

/// Returns the colour at (`x`, `y`) of an asymmetric test pattern that is never 0.
pub fn pattern(x: i32, y: i32) -> u8 {
    (x * 5 + y * 31) as u8 | 1
}

/// Returns a random coordinate for an object of length `size`: usually inside or at an edge of
/// `0..len`, and occasionally an extreme value.
pub fn random_coordinate(rng: &mut Rng, size: i32, len: i32) -> i32 {
    match rng.below(32) {
        0 => *rng.pick(&[i32::MIN, -70_000, -65_536, 65_536, 32_768, i32::MAX]).unwrap_or(&0),
        1..=6 => rng.range(-size - 1..=1),
        7..=12 => len - rng.range(-1..=size + 1),
        _ => rng.range(0..=(len - size).max(0)),
    }
}

/// A surface that holds [`pattern`] between cases, on which a drawing call is compared with a
/// per-pixel reference.
pub struct TestSurface {
    surface: Surface,
    /// Row 0 of [`pattern`], extended so that every other row is a slice of it; see `pattern_row`.
    ramp: [u8; Self::MAX_WIDTH + 256],
}

impl TestSurface {
    const MAX_WIDTH: usize = 512;

    /// Surface sizes that take different code paths: the screen's, another stride, and over 64 KB.
    pub const SIZES: [(i32, i32); 3] = [(320, 200), (75, 60), (500, 140)];

    pub fn new((width, height): (i32, i32)) -> Result<Self, Error> {
        let ramp = core::array::from_fn(|x| pattern(x as i32, 0));
        let mut test_surface = Self { surface: Surface::new(width, height)?, ramp };
        (0..height).for_each(|y| test_surface.restore_row(y));
        Ok(test_surface)
    }

    /// Returns row `y` of the pattern. Each row is the previous row shifted by 211 pixels, since 5
    /// × 211 = 31 modulo 256.
    fn pattern_row(ramp: &[u8], y: i32, width: i32) -> &[u8] {
        &ramp[y as usize * 211 % 256..][..width as usize]
    }

    fn restore_row(&mut self, y: i32) {
        self.surface.write_row((0, y), Self::pattern_row(&self.ramp, y, self.surface.width()));
    }

    /// Returns the surface's bounds half the time, and otherwise a random rectangle that may exceed
    /// them.
    pub fn random_view(&self, rng: &mut Rng) -> Rect {
        let Rect { right, bottom, .. } = self.surface.bounds();
        if rng.chance(1, 2) {
            return self.surface.bounds();
        }
        let (x, y) = (rng.range(-8..right), rng.range(-8..bottom));
        Rect::new(x, y, rng.range(0..=right), rng.range(0..=bottom))
    }

    /// Calls `draw` with a canvas for `view`, then checks every pixel of the surface.
    ///
    /// Inside both `view` and `draw_bounds`, which is in view coordinates, a pixel must equal
    /// `expected(point, original_colour)`. Other pixels must be unchanged. Returns the number of
    /// changed pixels.
    pub fn check(
        &mut self,
        case: u32,
        view: Rect,
        draw: &mut dyn FnMut(&mut Canvas),
        draw_bounds: Rect,
        expected: &mut dyn FnMut(Point, u8) -> u8,
    ) -> u32 {
        draw(&mut self.surface.canvas().view(view));
        let bounds = self.surface.bounds();
        let draw_bounds = bounds
            .intersection(view)
            .and_then(|view_part| draw_bounds.moved(view.top_left()).intersection(view_part));
        let (mut row, mut changed_count) = ([0; Self::MAX_WIDTH], 0);
        let row = &mut row[..bounds.right as usize];
        for y in 0..bounds.bottom {
            self.surface.read_row((0, y), row);
            let original_row = Self::pattern_row(&self.ramp, y, bounds.right);
            if let Some(draw_bounds) =
                draw_bounds.filter(|draw_bounds| (draw_bounds.top..draw_bounds.bottom).contains(&y))
            {
                for x in draw_bounds.left..draw_bounds.right {
                    let (actual, background) = (row[x as usize], original_row[x as usize]);
                    let expected_pixel = expected(Point::new(x, y) - view.top_left(), background);
                    assert!(
                        actual == expected_pixel,
                        "case {case}: ({x}, {y}) is {actual}, not {expected_pixel}"
                    );
                    changed_count += u32::from(actual != background);
                    row[x as usize] = background;
                }
                self.surface.write_row((0, y), original_row);
            }
            assert!(row == original_row, "case {case}: row {y} changed outside the draw bounds");
        }
        changed_count
    }
}

/// Returns a hash of `bytes`, which is printed and compared between DOS and the host.
pub fn digest(bytes: impl IntoIterator<Item = u8>) -> u32 {
    bytes.into_iter().fold(0, |sum: u32, byte| sum.wrapping_mul(31).wrapping_add(byte.into()))
}
