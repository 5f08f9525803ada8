//! The executable format, which the asset pipeline and the post-linker share.

/// A DOS executable format.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    /// An MZ executable, with any number of code segments and the asset pack appended.
    #[default]
    Exe,
    /// A flat file of under 64 KB, assets included.
    Com,
}

impl Format {
    /// Returns the file extension, `EXE` or `COM`.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Exe => "EXE",
            Self::Com => "COM",
        }
    }
}
