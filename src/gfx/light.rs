//! Colour maps for many levels of light, kept in far memory.

use core::ops::RangeInclusive;

use super::fade::FadeTable;
use super::nearest::NearestColourCache;
use super::{ColourMap, Palette, Rgb};
use crate::Error;
use crate::asset::pack::Kind;
use crate::asset::{Bytes, Stored};
use crate::math::Fixed;
use crate::storage::create_limit_error;
use crate::sys::memory::Block;
use crate::sys::segment::Segment;

const MAP_BYTES: usize = size_of::<ColourMap>();

/// A [`ColourMap`] for each light level, from full darkness at level 0 to the identity at the last.
///
/// ```
/// use treize::gfx::{ColourMap, LightTable};
/// use treize::prelude::*;
///
/// let mut palette = Palette::BLACK;
/// palette.set_gradient(1..=64, Rgb::BLACK, Rgb::WHITE);
/// let light = LightTable::new(&palette, 1..=255, Rgb::BLACK, 5)?;
/// assert_eq!([0, 1, 2, 3].map(|level| light.level(level).0[41]), [1, 11, 21, 31]);
/// assert_eq!(light.level(4), ColourMap::IDENTITY);
/// # Ok::<(), Error>(())
/// ```
#[doc(alias = "shade table")]
pub struct LightTable(Block<u8>);

impl LightTable {
    /// Builds a table of 2 to 256 `levels` from the `entries` of `palette`. Each level but the last
    /// is [tinted](ColourMap::tinted) towards `darkness`, which can also be a fog colour.
    pub fn new(
        palette: &Palette,
        entries: RangeInclusive<u8>,
        darkness: Rgb,
        levels: i32,
    ) -> Result<Self, Error> {
        if !(2..=256).contains(&levels) {
            return Err(create_limit_error(
                "light table: levels ? is not from 2 to 256",
                &[levels],
            ));
        }
        let mut block = Block::new(levels as usize * MAP_BYTES)?;
        let (mut cache, last) = (NearestColourCache::new(palette, entries)?, levels - 1);
        for level in 0..last {
            let fade_table = FadeTable::new(Fixed::ratio(last - level, last));
            let map = ColourMap::from_fn_preserving_zero(|colour| {
                cache.nearest(fade_table.mix_colour(palette[colour], darkness))
            });
            block.write(level as usize * MAP_BYTES, &map.0);
        }
        block.write(last as usize * MAP_BYTES, &ColourMap::IDENTITY.0);
        Ok(Self(block))
    }

    /// Returns the number of light levels.
    #[doc(alias = "level_count")]
    pub fn levels(&self) -> i32 {
        (self.0.len() / MAP_BYTES) as i32
    }

    /// Returns a copy of the colour map for `level`, which is clamped to the table's range.
    pub fn level(&self, level: i32) -> ColourMap {
        let mut map = ColourMap([0; _]);
        self.0.read(level.min(self.levels() - 1).max(0) as usize * MAP_BYTES, &mut map.0);
        map
    }

    /// Returns a segment that starts at the map for `level`, which must be less than `levels()`.
    #[inline(always)]
    pub(crate) fn get_level_segment_unchecked(&self, level: i32) -> Segment<'_> {
        self.0.segment().skip(level as u16 * (MAP_BYTES / 16) as u16)
    }
}

impl Stored for LightTable {
    const KIND: Kind = Kind::LightTable;

    fn from_bytes(Bytes(block): Bytes) -> Self {
        Self(block)
    }

    #[cfg(not(target_os = "none"))]
    fn to_bytes(&self) -> std::vec::Vec<u8> {
        self.0.bytes().to_vec()
    }
}
