//! 2D affine transforms: translation, rotation, scale and shear.

use super::{Angle, Fixed, Vec2, nearest_bits};
use crate::math::kernel::divide;

/// A 2D affine transform, which maps (x, y) to (a·x + b·y, c·x + d·y) + offset.
///
/// The arithmetic rounds and overflows as [`Fixed`] does.
///
/// ```
/// use treize::fixed;
/// use treize::math::{Affine, Angle, Vec2};
///
/// let to_screen = Affine::rotation(Angle::QUARTER).then(Affine::scale(fixed!(2), fixed!(2)));
/// let nose = Vec2::new(fixed!(8), fixed!(0));
/// let on_screen = to_screen.apply(nose);
/// assert_eq!(on_screen, Vec2::new(fixed!(0), fixed!(16)));
/// assert_eq!(to_screen.inverse().unwrap().apply(on_screen), nose);
/// ```
#[doc(alias("Transform", "Matrix"))]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Affine {
    /// The coefficient of x in the transformed x.
    pub a: Fixed,
    /// The coefficient of y in the transformed x.
    pub b: Fixed,
    /// The coefficient of x in the transformed y.
    pub c: Fixed,
    /// The coefficient of y in the transformed y.
    pub d: Fixed,
    /// The translation, which is added after the matrix is applied.
    #[doc(alias = "translation")]
    pub offset: Vec2,
}

impl Affine {
    /// The identity transform, which maps each point to itself.
    pub const IDENTITY: Self = Self::scale(Fixed::ONE, Fixed::ONE);

    /// Creates a translation by `offset`.
    #[inline]
    pub const fn translation(offset: Vec2) -> Self {
        Self { offset, ..Self::IDENTITY }
    }

    /// Creates a scale about the origin by the factors `x` and `y`. A negative factor mirrors that
    /// axis.
    #[inline]
    pub const fn scale(x: Fixed, y: Fixed) -> Self {
        Self { a: x, b: Fixed::ZERO, c: Fixed::ZERO, d: y, offset: Vec2::ZERO }
    }

    /// Creates a clockwise rotation by `angle` about the origin.
    pub fn rotation(angle: Angle) -> Self {
        let (sin, cos) = (angle.sin(), angle.cos());
        Self { a: cos, b: -sin, c: sin, d: cos, offset: Vec2::ZERO }
    }

    /// Returns the transform that applies `self` first and then `next`.
    #[doc(alias("compose", "concat", "multiply"))]
    #[inline]
    pub fn then(self, next: Self) -> Self {
        next.check_point(self.offset);
        self.then_wrapping_offset(next)
    }

    /// Composes as [`then`](Self::then) does, with the offset wrapped modulo 65,536.
    pub(crate) fn then_wrapping_offset(self, next: Self) -> Self {
        let Vec2 { x: a, y: c } = next.apply_matrix(Vec2::new(self.a, self.c));
        let Vec2 { x: b, y: d } = next.apply_matrix(Vec2::new(self.b, self.d));
        Self { a, b, c, d, offset: next.apply_wrapping(self.offset) }
    }

    /// Returns `point` transformed by the matrix and the offset.
    #[doc(alias = "transform_point")]
    #[inline]
    pub fn apply(self, point: Vec2) -> Vec2 {
        self.check_point(point);
        self.apply_wrapping(point)
    }

    /// Applies the matrix without the offset. Each coordinate has 16 fractional bits.
    #[inline(always)]
    pub(crate) fn apply_matrix_wide(self, vector: Vec2) -> [i64; 2] {
        let [top, bottom] = self.rows();
        [nearest_bits(top.wide_dot(vector)), nearest_bits(bottom.wide_dot(vector))]
    }

    #[inline(always)]
    fn apply_wrapping(self, point: Vec2) -> Vec2 {
        self.apply_matrix_wrapping(point).wrapping_add(self.offset)
    }

    /// With overflow checks on, panics if the transformed `point` is out of range.
    #[inline(always)]
    fn check_point(self, point: Vec2) {
        let [x, y] = self.apply_matrix_wide(point);
        self.offset.x.add_bits(x);
        self.offset.y.add_bits(y);
    }

    /// Returns the inverse transform, or `None` if the matrix is singular or a component of the
    /// result, including its offset, is out of range.
    ///
    /// The error of each matrix entry is at most half of [`Fixed::EPSILON`] plus 2⁻³⁰ of the
    /// entry's magnitude. The result maps `self.offset` exactly to the origin.
    #[doc(alias = "invert")]
    pub fn inverse(self) -> Option<Self> {
        let [top, bottom] = self.rows();
        let determinant = Determinant::new(top.wide_cross(bottom))?;
        let matrix = Self {
            a: determinant.divide(self.d)?,
            b: -determinant.divide(self.b)?,
            c: -determinant.divide(self.c)?,
            d: determinant.divide(self.a)?,
            offset: Vec2::ZERO,
        };
        if self.offset == Vec2::ZERO {
            return Some(matrix);
        }
        let invert_offset = |row: Vec2| {
            let product = Fixed::checked_from_wide(row.wide_dot(self.offset))?;
            product.to_bits().checked_neg().map(Fixed::from_bits)
        };
        let [top, bottom] = matrix.rows();
        Some(Self { offset: Vec2::new(invert_offset(top)?, invert_offset(bottom)?), ..matrix })
    }

    #[inline]
    fn rows(self) -> [Vec2; 2] {
        [Vec2::new(self.a, self.b), Vec2::new(self.c, self.d)]
    }

    #[inline(always)]
    fn apply_matrix(self, vector: Vec2) -> Vec2 {
        Self { offset: Vec2::ZERO, ..self }.check_point(vector);
        self.apply_matrix_wrapping(vector)
    }

    fn apply_matrix_wrapping(self, vector: Vec2) -> Vec2 {
        let [x, y] = self.apply_matrix_wide(vector);
        Vec2::new(Fixed::from_bits(x as i32), Fixed::from_bits(y as i32))
    }
}

impl Default for Affine {
    fn default() -> Self {
        Self::IDENTITY
    }
}

/// A non-zero determinant, ±`mantissa` / 2^`shift`. A [`Fixed`] would keep only 4 bits of the
/// determinant at a scale of 1/64, and the full 32.32 value is too wide for a divisor.
#[derive(Clone, Copy)]
struct Determinant {
    mantissa: u32,
    shift: u32,
    /// −1 if the determinant is negative, and otherwise 0.
    sign: i32,
}

impl Determinant {
    /// Keeps the top 32 bits of the 32.32 number `wide`, or returns `None` if `wide` is 0.
    #[inline(always)]
    fn new(wide: i64) -> Option<Self> {
        let magnitude = wide.unsigned_abs();
        let shift = ((magnitude >> 32) as u32).leading_zeros();
        (wide != 0).then_some(Self {
            mantissa: (magnitude >> (32 - shift)) as u32,
            shift,
            sign: (wide >> 63) as i32,
        })
    }

    /// Returns `entry` divided by the determinant and rounded to nearest, or `None` on overflow.
    #[inline(always)]
    fn divide(self, entry: Fixed) -> Option<Fixed> {
        let entry = entry.to_bits();
        if entry == 0 {
            return Some(Fixed::ZERO);
        }
        let dividend =
            (u64::from(entry.unsigned_abs()) << self.shift) + u64::from(self.mantissa / 2);
        let magnitude = i32::try_from(divide(dividend, self.mantissa)?).ok()?;
        Some(Fixed::from_bits(if entry ^ self.sign < 0 { -magnitude } else { magnitude }))
    }
}
