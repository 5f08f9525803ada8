//! A save's header, and its checksum.

use super::token::NAME_TABLE_LENGTH;

/// The byte count of each DOS call. A floppy loses a revolution between calls, so fewer is slower.
pub const BUFFER_LENGTH: usize = 4096;

/// The stack-allocated buffers of a save or a load.
pub struct Workspace {
    pub buffer: [u8; BUFFER_LENGTH],
    pub name_table: [u32; NAME_TABLE_LENGTH],
}

impl Workspace {
    #[inline(always)]
    pub fn new() -> Self {
        Self { buffer: [0; _], name_table: [0; _] }
    }
}

const MAGIC: [u8; 4] = *b"TRZS";
/// The format that is written. It is independent of the game's own version.
pub const FORMAT: u16 = 2;
/// The format whose values have neither names nor types, which is only read.
pub const POSITIONAL_FORMAT: u16 = 1;

/// The first bytes of a save. The payload follows, and any bytes after the payload are ignored.
#[derive(Clone, Copy)]
pub struct Header {
    pub format: u16,
    pub version: u16,
    /// The size of the payload in bytes.
    pub len: u32,
    /// The CRC-32 of the payload followed by the header's first 12 bytes.
    pub checksum: u32,
}

impl Header {
    pub const LEN: usize = 16;

    /// Creates the header for a payload of `len` bytes, whose running CRC is `crc`.
    pub fn new(format: u16, version: u16, len: u32, mut crc: Crc) -> Self {
        let header = Self { format, version, len, checksum: 0 };
        crc.update(&header.to_bytes()[..12]);
        Self { checksum: !crc.0, ..header }
    }

    /// Returns whether a game whose save version is `version` is too old for this save.
    pub fn is_newer_than(self, version: u16) -> bool {
        self.format > FORMAT || self.version > version
    }

    pub fn to_bytes(self) -> [u8; Self::LEN] {
        let versions = u32::from(self.format) | u32::from(self.version) << 16;
        let mut bytes = [0; Self::LEN];
        bytes[..4].copy_from_slice(&MAGIC);
        bytes[4..8].copy_from_slice(&versions.to_le_bytes());
        bytes[8..12].copy_from_slice(&self.len.to_le_bytes());
        bytes[12..].copy_from_slice(&self.checksum.to_le_bytes());
        bytes
    }

    pub fn from_bytes(bytes: &[u8; Self::LEN]) -> Option<Self> {
        let &[magic, [a, b, c, d], len, checksum] = bytes.as_chunks().0 else { return None };
        (magic == MAGIC).then_some(Self {
            format: u16::from_le_bytes([a, b]),
            version: u16::from_le_bytes([c, d]),
            len: u32::from_le_bytes(len),
            checksum: u32::from_le_bytes(checksum),
        })
    }
}

/// A running CRC-32, with the polynomial of zip and PNG.
#[derive(Clone, Copy)]
pub struct Crc(u32);

/// The CRC of each value of a byte's low nibble, and of its high nibble. A CRC is linear, so a
/// byte's is the XOR of the two.
static CRC_TABLES: [[u32; 16]; 2] = {
    let (mut tables, mut index) = ([[0; 16]; 2], 0);
    while index < 32 {
        let (mut value, mut bit) = ((index as u32 % 16) << (index / 16 * 4), 0);
        while bit < 8 {
            value = (value >> 1) ^ ((value & 1) * 0xEDB8_8320);
            bit += 1;
        }
        tables[index / 16][index % 16] = value;
        index += 1;
    }
    tables
};

impl Crc {
    pub const START: Self = Self(!0);

    /// Updates the CRC with `bytes`.
    #[inline(never)]
    pub fn update(&mut self, bytes: &[u8]) {
        let step = |crc: u32, &byte: &u8| {
            let index: usize = usize::from(crc as u8 ^ byte);
            CRC_TABLES[0][index % 16] ^ CRC_TABLES[1][index / 16] ^ (crc >> 8)
        };
        self.0 = bytes.iter().fold(self.0, step);
    }
}
