//! The boundary of the influencing terrain within a transition tile, as a signed distance field.
//!
//! Along a side of the tile, the boundary depends only on the pair and on that side's two corners.
//! The adjacent tile has the same corners, so the two join for any shapes and variants.

use treize::map::terrain::TransitionShape;
use treize::math::Rng;

/// The mean depth to which the influencer extends into a tile, in tiles.
const MEAN_DEPTH: f32 = 0.46;
/// The boundary's offset in each variant: one is convex and one concave, so a straight coast
/// varies.
const BULGES: [f32; 2] = [-0.15, 0.13];
/// The lattice cells per tile and the amplitude in tiles of each noise octave.
const SHARED_OCTAVES: [(usize, f32); 2] = [(3, 0.07), (6, 0.04)];
const VARIANT_OCTAVES: [(usize, f32); 2] = [(3, 0.13), (6, 0.06)];

pub struct Outline {
    corners: [bool; 4],
    /// The index of the last row and column, which maps to 1 and so equals the next tile's first.
    last_index: usize,
    shared_seed: u32,
    variant_seed: u32,
    bulge: f32,
}

impl Outline {
    pub fn new(pair: usize, shape: TransitionShape, variant: usize, side: usize) -> Self {
        let shared_seed = 64 * pair as u32;
        let variant_seed = shared_seed + 2 * u32::from(shape.number()) + variant as u32;
        let corners = shape.corners();
        // Convex boundaries from opposite corners would overlap.
        let is_diagonal = corners[0] == corners[2] && corners[1] == corners[3];
        let bulge = if is_diagonal { 0.0 } else { BULGES[variant] };
        Self { corners, last_index: side - 1, shared_seed, variant_seed, bulge }
    }

    /// Returns the distance in tiles from the boundary to the pixel (`x`, `y`), which is negative
    /// inside the influencer.
    pub fn signed_distance(&self, x: usize, y: usize) -> f32 {
        let [u, v] = [x, y].map(|coordinate| coordinate as f32 / self.last_index as f32);
        let sum_octaves = |seed, octaves: [(usize, f32); 2]| -> f32 {
            octaves
                .iter()
                .map(|&(cells, amplitude)| amplitude * sample_value_noise(seed, cells, u, v))
                .sum()
        };
        let interior_weight = (16.0 * u * (1.0 - u) * v * (1.0 - v)).sqrt();
        let displacement = sum_octaves(self.shared_seed, SHARED_OCTAVES)
            + interior_weight * (self.bulge + sum_octaves(self.variant_seed, VARIANT_OCTAVES));
        self.distance(u, v) - MEAN_DEPTH + displacement
    }

    /// Returns white noise from -1 to 1 for the pixel (`x`, `y`), which is equal on sides that
    /// tiles share.
    pub fn dither_noise(&self, x: usize, y: usize) -> f32 {
        let is_on_side = x.is_multiple_of(self.last_index) || y.is_multiple_of(self.last_index);
        hash_to_unit(
            if is_on_side { self.shared_seed } else { self.variant_seed },
            0,
            x % self.last_index,
            y % self.last_index,
        )
    }

    /// Returns the distance from (`u`, `v`) to the sides and corners that the influencer covers,
    /// rounded where two sides meet.
    fn distance(&self, u: f32, v: f32) -> f32 {
        let to_corners = [(u, v), (1.0 - u, v), (1.0 - u, 1.0 - v), (u, 1.0 - v)];
        let to_corner = |corner: usize| {
            let (dx, dy) = to_corners[corner];
            (dx * dx + dy * dy).sqrt()
        };
        let covered = || (0..4).filter(|&corner| self.corners[corner]);
        if covered().count() == 3 {
            return 1.0
                - to_corner(self.corners.iter().position(|&is_covered| !is_covered).unwrap_or(0));
        }
        let to_sides = [v, 1.0 - u, 1.0 - v, u];
        let to_part = |corner: usize| {
            if self.corners[(corner + 1) % 4] { to_sides[corner] } else { to_corner(corner) }
        };
        covered().map(to_part).fold(1.0, f32::min)
    }
}

/// Returns smooth value noise from -1 to 1, with a period of 1 in `u` and `v`.
fn sample_value_noise(seed: u32, cells: usize, u: f32, v: f32) -> f32 {
    let split = |coordinate: f32| {
        let (cell, fraction) =
            ((coordinate * cells as f32) as usize, (coordinate * cells as f32).fract());
        (cell, fraction * fraction * (3.0 - 2.0 * fraction))
    };
    let ((x, dx), (y, dy)) = (split(u), split(v));
    let node = |x: usize, y: usize| hash_to_unit(seed, cells, x % cells, y % cells);
    let line = |y| node(x, y) * (1.0 - dx) + node(x + 1, y) * dx;
    line(y) * (1.0 - dy) + line(y + 1) * dy
}

fn hash_to_unit(seed: u32, layer: usize, x: usize, y: usize) -> f32 {
    let mut rng = Rng::new(seed << 16 | (layer << 12 | y << 6 | x) as u32);
    rng.range(-1000..=1000) as f32 / 1000.0
}
