//! The asset pack: a directory of entries, followed by each asset in its far memory layout.
//!
//! The same engine version writes and reads a program's pack, so the format has no version number.

use crate::Name;
use crate::sys::segment::Segment;

/// The type that an asset loads as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
#[allow(missing_docs)]
pub enum Kind {
    Palette = 1,
    Sprite,
    Surface,
    TileSet,
    TileMap,
    BlendTable,
    Font,
    LightTable,
    Markers,
    Animation,
    Ground,
    TerrainMap,
    Sound,
    Music,
}

impl Kind {
    /// Returns the Rust path of the asset's type, for generated code.
    pub fn type_path(self) -> &'static str {
        match self {
            Self::Palette => "::treize::gfx::Palette",
            Self::Sprite => "::treize::gfx::Sprite",
            Self::Surface => "::treize::gfx::Surface",
            Self::TileSet => "::treize::map::TileSet",
            Self::TileMap => "::treize::map::TileMap",
            Self::BlendTable => "::treize::gfx::BlendTable",
            Self::Font => "::treize::gfx::Font",
            Self::LightTable => "::treize::gfx::LightTable",
            Self::Animation => "::treize::anim::Tables",
            Self::Ground => "::treize::map::grid::Ground",
            Self::Markers => "::treize::map::Markers",
            Self::TerrainMap => "::treize::map::terrain::TerrainMap",
            Self::Sound => "::treize::audio::Sound",
            Self::Music => "::treize::audio::Music",
        }
    }
}

/// A directory entry: an asset's location, size, checksum, type and name.
#[derive(Clone, Copy)]
pub struct Entry {
    pub(super) offset: u32,
    /// The asset's size in bytes.
    pub len: u32,
    pub(super) checksum: u32,
    /// The checksum of `offset`, `len` and `checksum`.
    entry_checksum: u32,
    pub(super) kind: u8,
    /// The asset's name, for error messages.
    pub name: Name,
}

impl Entry {
    pub(super) const LEN: usize = 17 + Name::CAPACITY;

    /// Returns the byte offset of entry `index` in the pack.
    pub(super) fn get_offset(index: u16) -> u32 {
        u32::from(index) * Self::LEN as u32
    }

    /// Parses the entry at the start of `source`, which must hold [`Self::LEN`] bytes.
    #[inline(always)]
    pub(super) fn read(source: Segment) -> Self {
        let mut name = Name([0; Name::CAPACITY]);
        source.read_unchecked(16, &mut name.0);
        let (offset, len, checksum, entry_checksum) = (
            source.dword_unchecked(0),
            source.dword_unchecked(4),
            source.dword_unchecked(8),
            source.dword_unchecked(12),
        );
        Self {
            offset,
            len,
            checksum,
            entry_checksum,
            kind: source.byte_unchecked(Self::LEN as u16 - 1),
            name,
        }
    }

    /// Returns whether the entry matches its own checksum.
    pub(super) fn is_intact(&self) -> bool {
        self.entry_checksum == compute_entry_checksum(self.offset, self.len, self.checksum)
    }
}

fn compute_entry_checksum(offset: u32, len: u32, checksum: u32) -> u32 {
    !(offset ^ len ^ checksum)
}

#[cfg(not(target_os = "none"))]
pub use writer::{Writer, entries, restore};

#[cfg(not(target_os = "none"))]
mod writer {
    use std::vec::Vec;

    use super::{Entry, Kind, Name, Segment, compute_entry_checksum};
    use crate::Error;
    use crate::asset::{Bytes, Stored};
    use crate::platform::checksum::checksum;
    use crate::storage::create_limit_error;
    use crate::sys::memory::Block;

    /// A builder that collects assets into a pack.
    #[derive(Default)]
    pub struct Writer(Vec<(Name, Kind, u32, Vec<u8>)>);

    impl Writer {
        /// Appends `asset` under `name`, and returns its index and its size in bytes.
        pub fn add<T: Stored>(&mut self, name: &str, asset: &T) -> Result<(u16, usize), Error> {
            let index = self.0.len().try_into().map_err(|_| {
                create_limit_error(
                    "asset count ? exceeds the limit, 65,536",
                    &[self.0.len() as i32 + 1],
                )
            })?;
            let bytes = asset.to_bytes();
            let len = bytes.len();
            self.0.push((
                Name::new(name),
                T::KIND,
                checksum(Segment::from_slice(&bytes), len),
                bytes,
            ));
            Ok((index, len))
        }

        /// Returns the bytes of the pack.
        pub fn finish(self) -> Vec<u8> {
            let mut pack = Vec::new();
            let mut offset = (self.0.len() * Entry::LEN) as u32;
            for &(name, kind, checksum, ref bytes) in &self.0 {
                let len = bytes.len() as u32;
                pack.extend(
                    [offset, len, checksum, compute_entry_checksum(offset, len, checksum)]
                        .map(u32::to_le_bytes)
                        .as_flattened(),
                );
                pack.extend(name.0);
                pack.push(kind as u8);
                offset += len;
            }
            pack.extend(self.0.iter().flat_map(|(.., bytes)| bytes));
            pack
        }
    }

    /// Deserialises an asset from `bytes`. The host never runs the machine code that they contain.
    pub fn restore<T: Stored>(bytes: &[u8]) -> Result<T, Error> {
        let mut block = Block::new(bytes.len())?;
        block.write(0, bytes);
        Ok(T::from_bytes(Bytes(block)))
    }

    /// Returns the directory entries of `pack`. The directory ends where the first asset starts.
    pub fn entries(pack: &[u8]) -> impl Iterator<Item = Entry> {
        let candidates = pack
            .as_chunks::<{ Entry::LEN }>()
            .0
            .iter()
            .map(|bytes| Entry::read(Segment::from_slice(bytes)));
        let count = candidates.clone().next().map_or(0, |first| first.offset as usize / Entry::LEN);
        candidates.take(count)
    }
}
