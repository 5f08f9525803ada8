//! Saves and settings: versioned, checksummed, and intact after a full disk or a power cut.
//!
//! ```
//! use treize::prelude::*;
//! use treize::save::SaveFile;
//!
//! #[derive(Default)]
//! struct Hero {
//!     position: Point,
//!     gold: u32,
//!     mana: u8,
//! }
//! treize::saved!(struct Hero { position, gold, mana since 2 = 10 });
//!
//! const SLOT: SaveFile = SaveFile::new("SLOT1", 2);
//! # let directory = std::env::temp_dir().join(format!("treize-save-{}", std::process::id()));
//! # std::fs::create_dir_all(&directory).unwrap();
//! # treize::host::set_program_folder(&directory);
//! let mut hero: Hero = SLOT.load()?.unwrap_or_default();
//! hero.gold += 5;
//! SLOT.save(&hero)?;
//! # assert_eq!(SLOT.load::<Hero>()?.unwrap().gold, 5);
//! # std::fs::remove_dir_all(directory).unwrap();
//! # Ok::<(), Error>(())
//! ```

mod engine_types;
mod file;
mod format;
mod macros;
mod pool;
mod reader;
mod record;
mod stream;
mod token;
mod values;
mod writer;

pub use file::SaveFile;
pub use reader::Reader;
#[doc(hidden)]
pub use record::Record;
pub(crate) use token::ValueType;
pub(crate) use values::{read_far, scalars, write_far};
pub use writer::Writer;

#[doc(hidden)]
pub use crate::base::StoredName;
pub use crate::base::{Mismatch, SaveError};

/// A type that can be serialised in a save. [`saved!`](crate::saved) implements this trait for a
/// struct or an enum.
#[doc(alias("Serialize", "Deserialize", "Serializable", "Serialisable"))]
pub trait Saved: Sized {
    /// Serialises `self` to `writer`.
    fn write(&self, writer: &mut Writer);

    /// Deserialises a value from `reader`, or returns `None` if the saved types differ from those
    /// that [`write`](Self::write) writes.
    fn read(reader: &mut Reader) -> Option<Self>;

    /// Writes each of `values`, without a length. `u8` overrides this method with a bulk copy.
    fn write_all(values: &[Self], writer: &mut Writer) {
        values.iter().for_each(|value| value.write(writer));
    }

    /// Overwrites each of `values` from `reader`. `u8` overrides this method with a bulk copy.
    fn read_all(values: &mut [Self], reader: &mut Reader) -> Option<()> {
        values.iter_mut().try_for_each(|value| Self::read(reader).map(|loaded| *value = loaded))
    }

    /// Reads `N` values, without a length. The integer types override this method to use less
    /// stack.
    fn read_array<const N: usize>(reader: &mut Reader) -> Option<[Self; N]> {
        let values: [Option<Self>; N] = core::array::from_fn(|_| Self::read(reader));
        let is_complete = values.iter().all(Option::is_some);
        is_complete.then(|| values.map(|value| value.unwrap_or_else(|| unreachable!())))
    }
}
