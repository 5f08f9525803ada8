//! Deterministic pseudorandom numbers.

use core::ops::{Bound, RangeBounds};

use super::{Angle, Fixed};

/// A seeded pseudorandom number generator: Blackman and Vigna's xoshiro128\*\*. It is not
/// cryptographically secure.
///
/// The same seed and the same calls produce the same results on every platform, so replays can rely
/// on the sequence.
///
/// ```
/// use treize::math::Rng;
///
/// let mut rng = Rng::new(13);
/// let roll = rng.range(1..=6);
/// assert!((1..=6).contains(&roll));
/// assert_eq!(Rng::new(13).range(1..=6), roll);
/// ```
#[doc(alias("Random", "PRNG"))]
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rng {
    pub(crate) state: [u32; 4],
}

impl Rng {
    /// Creates a generator from `seed`. Every seed is valid, including 0.
    pub const fn new(mut seed: u32) -> Self {
        const GOLDEN_RATIO: u32 = 0x9E37_79B9;
        // The four words differ, so the state is never all zeros, which is a fixed point.
        let mut state = [0; 4];
        let mut index = 0;
        while index < state.len() {
            seed = seed.wrapping_add(GOLDEN_RATIO);
            state[index] = mix_bits(seed);
            index += 1;
        }
        Self { state }
    }

    /// Returns 32 random bits.
    pub fn next_u32(&mut self) -> u32 {
        let [a, b, c, d] = self.state;
        self.state = [a ^ b ^ d, a ^ b ^ c, a ^ c ^ (b << 9), (b ^ d).rotate_left(11)];
        b.wrapping_mul(5).rotate_left(7).wrapping_mul(9)
    }

    /// Returns a uniformly distributed integer in `0..limit`.
    ///
    /// # Panics
    ///
    /// If `limit` is zero.
    pub fn below(&mut self, limit: u32) -> u32 {
        assert!(limit != 0, "Rng: limit is 0 or range is empty");
        // Lemire's method. The first comparison nearly always avoids the division.
        loop {
            let product = u64::from(self.next_u32()) * u64::from(limit);
            let low = product as u32;
            if low >= limit || low >= limit.wrapping_neg() % limit {
                return (product >> 32) as u32;
            }
        }
    }

    /// Returns a uniformly distributed integer in `range`, such as `0..320` or `-1..=1`.
    ///
    /// # Panics
    ///
    /// If `range` is empty.
    #[doc(alias("gen_range", "random_range"))]
    pub fn range(&mut self, range: impl RangeBounds<i32>) -> i32 {
        self.sample_range(range.start_bound().cloned(), range.end_bound().cloned())
    }

    /// Returns a uniformly distributed fixed-point number in `range`, such as
    /// `fixed!(0.5)..fixed!(2)`.
    ///
    /// # Panics
    ///
    /// If `range` is empty.
    pub fn fixed(&mut self, range: impl RangeBounds<Fixed>) -> Fixed {
        let bits = |bound: Bound<&Fixed>| bound.cloned().map(Fixed::to_bits);
        Fixed::from_bits(self.sample_range(bits(range.start_bound()), bits(range.end_bound())))
    }

    /// Returns true with a probability of `numerator` / `denominator`.
    ///
    /// # Panics
    ///
    /// If `denominator` is zero.
    #[doc(alias("gen_ratio", "random_ratio", "probability"))]
    pub fn chance(&mut self, numerator: u32, denominator: u32) -> bool {
        self.below(denominator) < numerator
    }

    /// Returns a uniformly distributed angle.
    pub fn angle(&mut self) -> Angle {
        Angle::from_bits((self.next_u32() >> 16) as u16)
    }

    /// Returns a random element of `items`, or `None` if `items` is empty.
    #[doc(alias = "choose")]
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        (!items.is_empty()).then(|| &items[self.sample_index(items.len())])
    }

    /// Shuffles `items` in place, with the Fisher–Yates algorithm.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.sample_index(last + 1));
        }
    }

    fn sample_index(&mut self, len: usize) -> usize {
        self.below(len.try_into().unwrap_or(u32::MAX)) as usize
    }

    fn sample_range(&mut self, start: Bound<i32>, end: Bound<i32>) -> i32 {
        let to_inclusive = |bound: Bound<i32>, inward_step, extreme| match bound {
            Bound::Included(value) => i64::from(value),
            Bound::Excluded(value) => i64::from(value) + inward_step,
            Bound::Unbounded => i64::from(extreme),
        };
        let (first, last) = (to_inclusive(start, 1, i32::MIN), to_inclusive(end, -1, i32::MAX));
        let offset = match u32::try_from((last - first + 1).max(0)) {
            Ok(count) => self.below(count),
            Err(_) => self.next_u32(),
        };
        (first + i64::from(offset)) as i32
    }
}

/// Mixes the bits of `word` with MurmurHash3's finaliser, which is a bijection.
const fn mix_bits(mut word: u32) -> u32 {
    word = (word ^ (word >> 16)).wrapping_mul(0x85EB_CA6B);
    word = (word ^ (word >> 13)).wrapping_mul(0xC2B2_AE35);
    word ^ (word >> 16)
}
