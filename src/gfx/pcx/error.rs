//! Errors from decoding and encoding PCX files.

use core::fmt;

use super::MAX_SIDE;

/// An error from decoding a PCX file. `E` is the error type of the [`Source`](super::Source).
///
/// The message gives the cause and the fix, and is worded to follow the file's name and a colon.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error<E> {
    /// The source returned an error.
    Source(E),
    /// The file does not begin with a PCX signature.
    NotPcx,
    /// The file is truncated inside its header.
    #[doc(alias = "TruncatedHeader")]
    CutOffHeader,
    /// The header's right or bottom edge comes before its left or top edge.
    NoPixels,
    /// The width or the height exceeds [`MAX_SIDE`].
    TooLarge {
        /// The image's width in pixels.
        width: u32,
        /// The image's height in pixels.
        height: u32,
    },
    /// The combination of bit depth and plane count is unsupported.
    Layout {
        /// The number of bits per pixel in each plane.
        bits: u8,
        /// The number of planes in each row.
        planes: u8,
    },
    /// The header's bytes-per-line field is too small for the width.
    ShortLines,
    /// A 256-colour file does not end with a palette.
    NoPalette,
    /// The pixel data is truncated.
    #[doc(alias = "Truncated")]
    CutOff {
        /// The zero-based index of the first incomplete row.
        row: u16,
    },
    /// A 256-colour file has non-zero bytes between its last row and its palette.
    #[doc(alias = "TrailingData")]
    StrayData,
    /// Palette indices were requested from a true-colour image.
    #[doc(alias = "TrueColor")]
    TrueColour,
    /// A row was requested after the last row.
    NoMoreRows,
}

/// Builds the message for a corrupt file from `$cause` and the fix.
macro_rules! corrupt_file_message {
    ($cause:literal) => {
        concat!($cause, "; copy or export it again")
    };
}

impl<E> Error<E> {
    /// Returns the message without its numeric values or the source's error text.
    pub(crate) fn cause(&self) -> &'static &'static str {
        match self {
            Self::Source(_) => &"unreadable",
            Self::NotPcx => &"not a PCX file; export it as PCX or correct its name",
            Self::CutOffHeader => &corrupt_file_message!("truncated in its header"),
            Self::NoPixels => &corrupt_file_message!("corrupt: its header gives a size below 1x1"),
            Self::TooLarge { .. } => &"over the limit of 4096x4096; shrink or split it",
            Self::Layout { .. } => {
                &"its header gives an unknown layout; export it with 256 colours"
            }
            Self::ShortLines => &corrupt_file_message!(
                "corrupt: its header gives a row too few bytes for its pixels"
            ),
            Self::NoPalette => {
                &corrupt_file_message!("truncated or corrupt: no palette at its end")
            }
            Self::CutOff { .. } => &corrupt_file_message!("truncated or corrupt in its pixels"),
            Self::StrayData => &corrupt_file_message!("corrupt: stray data after its last row"),
            Self::TrueColour => &"in true colour; export it with 256 colours",
            Self::NoMoreRows => &"read past its last row; stop at its height",
        }
    }
}

impl<E: fmt::Display> fmt::Display for Error<E> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Source(error) => error.fmt(f),
            Self::TooLarge { width, height } => {
                write!(f, "{width}x{height} pixels is {}", self.cause())
            }
            Self::Layout { bits, planes } => write!(
                f,
                "its header gives an unknown layout, {planes} planes of {bits} bits; \
                 export it with 256 colours"
            ),
            Self::CutOff { row } => {
                write!(f, corrupt_file_message!("truncated or corrupt in row {}"), row)
            }
            _ => f.write_str(self.cause()),
        }
    }
}

impl<E: fmt::Debug + fmt::Display> core::error::Error for Error<E> {}

/// An error from encoding a PCX file. `E` is the error type of the sink.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WriteError<E> {
    /// The sink returned an error.
    Sink(E),
    /// The width or the height is 0, or exceeds [`MAX_SIDE`].
    Size,
    /// A row's length or the row count differs from the size passed to the writer.
    Rows,
}

impl<E: fmt::Display> fmt::Display for WriteError<E> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Sink(error) => error.fmt(f),
            Self::Size => write!(f, "image width and height must be from 1 to {MAX_SIDE} pixels"),
            Self::Rows => {
                f.write_str("row length and row count must match the image's width and height")
            }
        }
    }
}

impl<E: fmt::Debug + fmt::Display> core::error::Error for WriteError<E> {}
