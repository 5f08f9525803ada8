//! The kinds of file error.

use super::{Error, Name};

/// The reason why an operation on a file or an asset failed.
#[doc(alias("FileErrorKind", "ErrorKind"))]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fault {
    /// DOS would truncate the file name, or treat it as a device name.
    #[doc(alias = "InvalidFilename")]
    BadName,
    /// The file, its directory or its drive does not exist.
    NotFound,
    /// The file is read-only or is a directory, or a rename's destination exists or is on another
    /// drive.
    #[doc(alias = "PermissionDenied")]
    Denied,
    /// DOS has no free file handle.
    TooManyOpen,
    /// The disk has too little free space for the write.
    #[doc(alias = "StorageFull")]
    DiskFull,
    /// The drive failed, is empty or is write-protected.
    Disk,
    /// The file ends before the requested bytes.
    #[doc(alias("UnexpectedEof", "Truncated"))]
    CutShort,
    /// The data fails its checksum.
    #[doc(alias("ChecksumMismatch", "Corrupt"))]
    Damaged,
    /// A save fails its checksum, or does not contain the data that the game reads.
    #[doc(alias = "InvalidData")]
    Invalid,
    /// A save is from a later version of the game.
    TooNew,
    /// The file is open, so it cannot be removed, renamed or replaced.
    InUse,
}

impl Fault {
    pub(crate) fn message(self) -> &'static str {
        match self {
            Self::BadName => "not a DOS 8.3 name",
            Self::NotFound => "not found",
            Self::Denied => "access denied",
            Self::TooManyOpen => "too many open files",
            Self::DiskFull => "the disk is full",
            Self::Disk => "disk missing, protected or faulty",
            Self::CutShort => "the file is truncated",
            Self::Damaged => "damaged; copy the program again",
            Self::Invalid => "not a valid save",
            Self::TooNew => "from a newer version",
            Self::InUse => "already open",
        }
    }

    /// Creates the [`Error::File`] for this fault in the file called `name`.
    pub(crate) fn to_error(self, name: Name) -> Error {
        Error::File { name, fault: self }
    }
}
