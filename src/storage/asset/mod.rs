//! Assets: typed handles to the data that the asset pipeline prepares at build time.

#[doc(hidden)]
pub mod pack;
mod palette;

use core::marker::PhantomData;

use pack::{Entry, Kind};

use crate::fs::Fault;
use crate::platform::checksum::checksum;
use crate::sys::memory::Block;
use crate::sys::pack::Pack;
use crate::sys::segment::AlignedBuffer;
use crate::{Error, Name};

/// Declares `mod assets`, which has a constant for each file in the game's `assets` directory.
///
/// The game needs a `build.rs` whose `main` returns `cargo_treize::assets::build()`.
#[macro_export]
macro_rules! assets {
    () => {
        #[allow(dead_code)]
        mod assets {
            include!(concat!(env!("OUT_DIR"), "/assets.rs"));
        }
    };
}

/// A handle to a `T` that is stored in the executable. It uses no far memory until it is loaded.
pub struct Asset<T> {
    pack: Pack,
    index: u16,
    asset_type: PhantomData<fn() -> T>,
}

impl<T> Clone for Asset<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Asset<T> {}

impl<T> Asset<T> {
    /// Creates the handle of asset `index`, for generated code. A wrong index only makes loading
    /// fail.
    #[doc(hidden)]
    #[cfg(target_os = "none")]
    pub const fn new(index: u16) -> Self {
        Self { pack: Pack, index, asset_type: PhantomData }
    }

    /// Creates the handle of asset `index` in `pack`, for generated code.
    #[doc(hidden)]
    #[cfg(not(target_os = "none"))]
    pub const fn new(index: u16, pack: &'static [u8]) -> Self {
        Self { pack: Pack(pack), index, asset_type: PhantomData }
    }

    /// Returns the handle retyped as `S`, for a `T` that is built from an `S` and other assets.
    #[inline]
    pub(crate) fn stored_as<S: Stored>(self) -> Asset<S> {
        Asset { pack: self.pack, index: self.index, asset_type: PhantomData }
    }
}

impl<T: Stored> Asset<T> {
    /// Loads the asset into memory, which is freed when the result is dropped.
    #[inline]
    pub fn load(self) -> Result<T, Error> {
        load_block(self.pack, self.index, T::KIND).map(|block| T::from_bytes(Bytes(block)))
    }
}

/// Reads asset `index` of `pack` into far memory, and verifies its `kind` and its checksum.
#[inline(never)]
fn load_block(pack: Pack, index: u16, kind: Kind) -> Result<Block<u8>, Error> {
    const DIRECTORY_NAME: Name = Name::new("assets");
    let mut bytes = AlignedBuffer::<{ Entry::LEN }>::uninitialised();
    let result = pack.read(Entry::get_offset(index), Entry::LEN, bytes.segment_mut());
    let entry = Entry::read(bytes.segment_mut().shared());
    let (name, fault) = match result {
        Err(fault) => (&DIRECTORY_NAME, fault),
        // A corrupt entry's length must not reach the allocator.
        Ok(()) if entry.kind != kind as u8 || !entry.is_intact() => {
            (&DIRECTORY_NAME, Fault::Damaged)
        }
        Ok(()) => {
            let mut block = Block::new(entry.len as usize)?;
            match pack.read(entry.offset, block.len(), block.segment_mut()) {
                Ok(()) if checksum(block.segment(), block.len()) == entry.checksum => {
                    return Ok(block);
                }
                result => (&entry.name, result.err().unwrap_or(Fault::Damaged)),
            }
        }
    };
    Err(fault.to_error(*name))
}

mod sealed {
    /// An asset's verified bytes, which may include machine code. No other crate can name this
    /// type, so none can implement [`Stored`](super::Stored) and reinterpret another type's bytes.
    pub struct Bytes(pub(crate) super::Block<u8>);
}
pub(crate) use sealed::Bytes;

/// A type that an [`Asset`] can load. Only the engine's types implement this trait.
#[doc(alias("AssetData", "Loadable"))]
pub trait Stored: Sized {
    #[doc(hidden)]
    const KIND: Kind;

    #[doc(hidden)]
    fn from_bytes(bytes: Bytes) -> Self;

    /// Serialises the asset for [`from_bytes`](Self::from_bytes), in the asset pipeline.
    #[doc(hidden)]
    #[cfg(not(target_os = "none"))]
    fn to_bytes(&self) -> std::vec::Vec<u8>;
}
