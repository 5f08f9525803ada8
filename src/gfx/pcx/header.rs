//! The 128-byte PCX header.

use super::{Error, MAX_SIDE};

/// The header's length in bytes.
pub const SIZE: usize = 128;

/// The byte offsets of the header's fields. Words are little-endian.
mod offset {
    pub const SIGNATURE: usize = 0;
    pub const VERSION: usize = 1;
    pub const ENCODING: usize = 2;
    pub const BITS: usize = 3;
    pub const LEFT: usize = 4;
    pub const TOP: usize = 6;
    pub const RIGHT: usize = 8;
    pub const BOTTOM: usize = 10;
    pub const DPI_ACROSS: usize = 12;
    pub const DPI_DOWN: usize = 14;
    pub const COLOURS: usize = 16;
    pub const PLANES: usize = 65;
    pub const BYTES_PER_LINE: usize = 66;
    pub const PALETTE_KIND: usize = 68;
}

const ZSOFT: u8 = 0x0A;
const VERSION_WITHOUT_PALETTE: u8 = 3;
const LATEST_VERSION: u8 = 5;
const RUN_LENGTH_ENCODING: u8 = 1;
const COLOUR_PALETTE: u16 = 1;
const DPI: u16 = 72;

/// The pixel format of a row.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    /// Up to 16 colours. The leftmost pixel is in a byte's top bits, and the first plane is the
    /// least significant.
    Packed { bits: u8 },
    /// 256 colours, one byte per pixel.
    Indexed,
    /// One plane each of red, green, blue and optionally alpha.
    TrueColour,
}

/// The validated fields of a header.
pub struct Header {
    pub width: u16,
    pub height: u16,
    pub layout: Layout,
    pub planes: u8,
    /// The length in bytes of one plane of one row, padding included.
    pub bytes_per_line: u16,
    pub compressed: bool,
}

impl Header {
    /// Parses `bytes`: the first [`SIZE`] bytes of a file, or all of a shorter file.
    pub fn parse<E>(bytes: &[u8]) -> Result<Self, Error<E>> {
        let signature = [
            (offset::SIGNATURE, ZSOFT..=ZSOFT),
            (offset::VERSION, 0..=LATEST_VERSION),
            (offset::ENCODING, 0..=1),
        ];
        if signature.iter().any(|(field_offset, valid)| {
            bytes.get(*field_offset).is_some_and(|b| !valid.contains(b))
        }) {
            return Err(Error::NotPcx);
        }
        let bytes: &[u8; SIZE] = bytes.first_chunk().ok_or(Error::CutOffHeader)?;
        let word = |field_offset: usize| {
            u16::from_le_bytes([bytes[field_offset], bytes[field_offset + 1]])
        };
        let side = |first, last| match word(last).checked_sub(word(first)) {
            Some(span) => Ok(u32::from(span) + 1),
            None => Err(Error::NoPixels),
        };

        let (width, height) =
            (side(offset::LEFT, offset::RIGHT)?, side(offset::TOP, offset::BOTTOM)?);
        if width.max(height) > MAX_SIDE.into() {
            return Err(Error::TooLarge { width, height });
        }
        let (bits, planes) = (bytes[offset::BITS], bytes[offset::PLANES]);
        let layout = match (bits, planes) {
            (1, 1..=4) | (2 | 4, 1) => Layout::Packed { bits },
            (8, 1) => Layout::Indexed,
            (8, 3 | 4) => Layout::TrueColour,
            _ => return Err(Error::Layout { bits, planes }),
        };
        let bytes_per_line = word(offset::BYTES_PER_LINE);
        if u32::from(bytes_per_line) * 8 < width * u32::from(bits) {
            return Err(Error::ShortLines);
        }
        let compressed = bytes[offset::ENCODING] == RUN_LENGTH_ENCODING;
        let (width, height) = (width as u16, height as u16);
        Ok(Self { width, height, layout, planes, bytes_per_line, compressed })
    }

    /// Returns the number of palette entries, or `None` for a true-colour image.
    pub fn colour_count(&self) -> Option<usize> {
        match self.layout {
            Layout::Packed { bits } => Some(1 << (bits * self.planes)),
            Layout::Indexed => Some(256),
            Layout::TrueColour => None,
        }
    }
}

/// Fills `colours`, of at most 16 entries, from the header's palette, or with the monochrome or EGA
/// default colours if the header has no palette.
pub fn read_colours(bytes: &[u8; SIZE], colours: &mut [[u8; 3]]) {
    let stored = &bytes[offset::COLOURS..].as_chunks().0[..colours.len()];
    let blank = stored.iter().all(|&colour| colour == [0; 3]);
    if !blank && bytes[offset::VERSION] != VERSION_WITHOUT_PALETTE {
        colours.copy_from_slice(stored);
    } else if let [off, on] = colours {
        (*off, *on) = ([0; 3], [u8::MAX; 3]);
    } else {
        colours.iter_mut().zip(0..).for_each(|(colour, index)| *colour = ega_colour(index));
    }
}

/// Returns entry `index` of the EGA's default palette. The index bits are intensity, red, green and
/// blue.
fn ega_colour(index: u8) -> [u8; 3] {
    const BROWN: u8 = 6;
    if index == BROWN {
        return [0xAA, 0x55, 0];
    }
    [2, 1, 0].map(|bit| (index >> bit & 1) * 0xAA + (index >> 3) * 0x55)
}

/// Builds the header of a compressed 256-colour file whose rows are padded to an even length.
pub fn encode_indexed(width: u16, height: u16) -> [u8; SIZE] {
    let mut bytes = [0; SIZE];
    bytes[offset::SIGNATURE] = ZSOFT;
    bytes[offset::VERSION] = LATEST_VERSION;
    bytes[offset::ENCODING] = RUN_LENGTH_ENCODING;
    bytes[offset::BITS] = 8;
    bytes[offset::PLANES] = 1;
    for (field_offset, word) in [
        (offset::RIGHT, width - 1),
        (offset::BOTTOM, height - 1),
        (offset::DPI_ACROSS, DPI),
        (offset::DPI_DOWN, DPI),
        (offset::BYTES_PER_LINE, width.next_multiple_of(2)),
        (offset::PALETTE_KIND, COLOUR_PALETTE),
    ] {
        bytes[field_offset..field_offset + 2].copy_from_slice(&word.to_le_bytes());
    }
    bytes
}
