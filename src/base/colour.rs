//! Colours and palettes in the six-bit format of the VGA's DAC.

use core::ops::{Index, IndexMut};

/// A colour with six bits, 0 to 63, for each channel.
#[doc(alias("Color", "Colour"))]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct Rgb([u8; 3]);

impl Rgb {
    /// The maximum level of a colour channel.
    pub const MAX: u8 = 63;
    /// Black: every channel is 0.
    pub const BLACK: Self = Self([0; 3]);
    /// White: every channel is [`MAX`](Self::MAX).
    pub const WHITE: Self = Self([Self::MAX; 3]);

    /// Creates a colour from `red`, `green` and `blue` levels of 0 to 63. A higher level is clamped
    /// to 63.
    pub const fn new(red: u8, green: u8, blue: u8) -> Self {
        const fn clamp_level(level: u8) -> u8 {
            if level > Rgb::MAX { Rgb::MAX } else { level }
        }
        Self([clamp_level(red), clamp_level(green), clamp_level(blue)])
    }

    /// Converts red, green and blue levels of 0 to 255, as image files store them, to a colour.
    pub const fn from_rgb8([red, green, blue]: [u8; 3]) -> Self {
        Self([red >> 2, green >> 2, blue >> 2])
    }

    /// Returns the red, green and blue levels, from 0 to 63.
    #[doc(alias("channels", "components"))]
    #[inline(always)]
    pub const fn levels(self) -> [u8; 3] {
        self.0
    }

    /// Returns the red, green and blue levels. The caller must keep each at most [`Self::MAX`].
    #[inline(always)]
    pub(crate) fn levels_mut(&mut self) -> &mut [u8; 3] {
        &mut self.0
    }

    /// Returns the red, green and blue levels, scaled to the range 0 to 255.
    pub fn to_rgb8(self) -> [u8; 3] {
        self.0.map(|level| level << 2 | level >> 4)
    }

    /// Returns the squared distance to `other`, with perceptual weights of 3, 4 and 2 for red,
    /// green and blue.
    #[doc(alias = "distance_squared")]
    #[inline(always)]
    pub fn distance(self, other: Self) -> u32 {
        let difference = |channel: usize| i32::from(self.0[channel]) - i32::from(other.0[channel]);
        let (red, green, blue) = (difference(0), difference(1), difference(2));
        (3 * red * red + 4 * green * green + 2 * blue * blue) as u32
    }

    /// Returns the grey with this colour's luma, by the weights of ITU-R BT.601.
    #[doc(alias("gray", "grayscale", "greyscale", "luma"))]
    pub fn grey(self) -> Self {
        let [red, green, blue] = self.0.map(u16::from);
        Self([((77 * red + 150 * green + 29 * blue + 128) >> 8) as u8; 3])
    }

    /// Combines `self` and `other` channel by channel. `combine` must return at most [`Self::MAX`].
    #[inline(always)]
    pub(crate) fn combine_channels(self, other: Self, combine: impl Fn(u8, u8) -> u8) -> Self {
        let (Self([red, green, blue]), Self(other)) = (self, other);
        Self([combine(red, other[0]), combine(green, other[1]), combine(blue, other[2])])
    }
}

/// A table of 256 colours, indexed by a `u8` pixel value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub struct Palette(pub [Rgb; 256]);

impl Palette {
    /// A palette in which every colour is black.
    pub const BLACK: Self = Self([Rgb::BLACK; 256]);
}

impl Index<u8> for Palette {
    type Output = Rgb;

    #[inline(always)]
    fn index(&self, colour: u8) -> &Rgb {
        &self.0[usize::from(colour)]
    }
}

impl IndexMut<u8> for Palette {
    fn index_mut(&mut self, colour: u8) -> &mut Rgb {
        &mut self.0[usize::from(colour)]
    }
}
