//! Marker layers: lists of spawn points and triggers.

use core::marker::PhantomData;

use super::csv::{Cause, Csv, Source};
use super::{TileSet, TileSize};
use crate::Error;
use crate::asset::pack::Kind;
use crate::asset::{Bytes, Stored};
use crate::math::{Point, Rect};
use crate::sys::memory::Block;

const UNKNOWN_MARKER: &Cause = &Cause::new("no marker has this number; -1 is empty");
const FILE_CHANGED: &Cause = &Cause::new("the file changed while it was read");

/// The type of a game's markers. The asset pipeline generates an enum that implements this trait.
pub trait MarkerKind: Copy {
    /// Returns the kind for `number` in a CSV file, or `None` if no kind has that number.
    fn from_number(number: u16) -> Option<Self>;
}

/// Accepts every number as its own kind.
impl MarkerKind for u16 {
    fn from_number(number: u16) -> Option<Self> {
        Some(number)
    }
}

/// A non-empty cell of a marker layer, such as a spawn point or a trigger.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Marker<K> {
    /// The marker's game-defined kind.
    pub kind: K,
    /// The marker's column and row.
    pub cell: Point,
    /// The bounds of the marker's cell, in map pixels.
    #[doc(alias = "bounds")]
    pub area: Rect,
    /// Whether the marker is flipped horizontally, for example to reverse an enemy's direction.
    #[doc(alias = "flip_x")]
    pub mirrored: bool,
}

/// The markers of a layer in row-major order, in far memory at eight bytes each.
///
/// ```
/// use treize::map::csv::Csv;
/// use treize::map::{Markers, TileSize};
/// use treize::math::Rect;
///
/// let mut csv = Csv::new("THINGS.CSV", &b"-1,-1\n-1,7\n"[..])?;
/// let markers = Markers::<u16>::from_csv(&mut csv, TileSize::Sixteen)?;
/// assert_eq!(markers.first(7).map(|door| door.area), Some(Rect::new(16, 16, 16, 16)));
/// # Ok::<(), treize::Error>(())
/// ```
pub struct Markers<K> {
    /// A [`Record`] for each marker.
    block: Block<u8>,
    kinds: PhantomData<K>,
}

/// A stored marker: its number, column and row as words, then the tile size and the flip as bytes.
type Record = [u8; 8];

impl<K: MarkerKind> Markers<K> {
    /// Reads a layer with tile size `size` from the CSV file at the DOS path `path`.
    pub fn load_csv(path: &str, size: TileSize) -> Result<Self, Error> {
        Self::from_csv(&mut Csv::open(path)?, size)
    }

    /// Reads a layer with tile size `size` from `csv`.
    pub fn from_csv(csv: &mut Csv<impl Source>, size: TileSize) -> Result<Self, Error> {
        Self::from_csv_of(csv, size, &|number| K::from_number(number).is_some())
    }

    /// Reads a layer whose valid numbers `is_named` accepts, for the asset pipeline, which has no
    /// enum.
    #[doc(hidden)]
    pub fn from_csv_of(
        csv: &mut Csv<impl Source>,
        size: TileSize,
        is_named: &dyn Fn(u16) -> bool,
    ) -> Result<Self, Error> {
        let mut for_each = |store: &mut dyn FnMut(Record) -> Result<(), &'static Cause>| {
            csv.for_each_tile(TileSet::MOST, &mut |cell, tile| {
                let number = tile.id().filter(|&number| is_named(number)).ok_or(UNKNOWN_MARKER)?;
                let last = u16::from_le_bytes([size as u8, tile.is_flipped_x().into()]);
                let words = [number, cell.x as u16, cell.y as u16, last].map(u16::to_le_bytes);
                store(core::array::from_fn(|index| words.as_flattened()[index]))
            })
        };
        let mut len = 0;
        for_each(&mut |record| {
            len += record.len();
            Ok(())
        })?;
        let (mut block, mut offset) = (Block::filled(len, 0)?, 0);
        for_each(&mut |record| {
            if offset == len {
                return Err(FILE_CHANGED);
            }
            block.write(offset, &record);
            offset += record.len();
            Ok(())
        })?;
        Ok(Self::from_bytes(Bytes(block)))
    }

    /// Returns the number of markers.
    pub fn len(&self) -> usize {
        self.block.len() / size_of::<Record>()
    }

    /// Returns whether the layer has no markers.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Returns an iterator over the markers, row by row.
    pub fn iter(&self) -> impl Iterator<Item = Marker<K>> {
        (0..self.len()).filter_map(|index| {
            let mut record = Record::default();
            self.block.read(index * record.len(), &mut record);
            let word = |offset: usize| u16::from_le_bytes([record[offset], record[offset + 1]]);
            let (cell, side) = (Point::new(word(2).into(), word(4).into()), record[6].into());
            let area = Rect::new(cell.x * side, cell.y * side, side, side);
            Some(Marker { kind: K::from_number(word(0))?, cell, area, mirrored: record[7] != 0 })
        })
    }

    /// Returns the first marker of `kind`, such as the player's start, or `None` if there is none.
    pub fn first(&self, kind: K) -> Option<Marker<K>>
    where
        K: PartialEq,
    {
        self.iter().find(|marker| marker.kind == kind)
    }
}

impl<K> Stored for Markers<K> {
    const KIND: Kind = Kind::Markers;

    fn from_bytes(Bytes(block): Bytes) -> Self {
        Self { block, kinds: PhantomData }
    }

    #[cfg(not(target_os = "none"))]
    fn to_bytes(&self) -> std::vec::Vec<u8> {
        self.block.bytes().to_vec()
    }
}
