//! A difference between a save and the type that loads it.

use core::fmt::{self, Debug, Display, Formatter};

use super::StoredName;
use crate::{Error, Name};

/// The length of the longest 8.3 file name.
const FILE_NAME_LENGTH: usize = 12;

/// How a save differs from the type that loads it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mismatch {
    /// The save lacks a field that has no `since` default.
    MissingField,
    /// A field was saved with another type, or with more elements than its capacity.
    ChangedType,
    /// The save has a variant that the enum lacks.
    UnknownVariant,
}

/// An intact save that the game's types cannot load.
#[derive(Clone, Copy)]
pub struct SaveError {
    file_name: [u8; FILE_NAME_LENGTH],
    subject: &'static StoredName,
    /// The kind of difference between the save and the type.
    pub mismatch: Mismatch,
}

impl SaveError {
    pub(crate) fn create(file: Name, subject: &'static StoredName, mismatch: Mismatch) -> Error {
        let file_name = core::array::from_fn(|index| file.0[index]);
        Error::Save(Self { file_name, subject, mismatch })
    }

    /// Returns the stored name of the field, or the enum's name for [`Mismatch::UnknownVariant`].
    pub fn name(&self) -> &'static str {
        self.subject.text
    }
}

impl PartialEq for SaveError {
    fn eq(&self, other: &Self) -> bool {
        (self.file_name, self.name(), self.mismatch)
            == (other.file_name, other.name(), other.mismatch)
    }
}

impl Eq for SaveError {}

impl Display for SaveError {
    #[inline]
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        (self.subject.format_error)(self, formatter)
    }
}

impl Debug for SaveError {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        Display::fmt(self, formatter)
    }
}

pub(super) fn format_error(error: &SaveError, formatter: &mut Formatter) -> fmt::Result {
    let mut file = Name::new("");
    file.0[..FILE_NAME_LENGTH].copy_from_slice(&error.file_name);
    let cause = match error.mismatch {
        Mismatch::MissingField => "` is not in the save, and has no `since` default",
        Mismatch::ChangedType => "` was saved with another type or size",
        Mismatch::UnknownVariant => "` lacks the variant that was saved",
    };
    Display::fmt(&file, formatter)?;
    [": `", error.name(), cause].into_iter().try_for_each(|text| formatter.write_str(text))
}
