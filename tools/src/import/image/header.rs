//! Detects the file variants that ImageMagick misreads without an error, or rejects without a
//! cause.
//!
//! Nothing here decodes a file or checks its integrity: both are ImageMagick's job.

use super::Format;
use crate::{Result, bail};

const PNG_SIGNATURE_LENGTH: usize = 8;
/// The length, type and CRC fields of a PNG chunk.
const PNG_CHUNK_OVERHEAD: usize = 12;

const BMP_FILE_SIZE_OFFSET: usize = 2;
const BMP_HEADER_SIZE_OFFSET: usize = 14;
const BMP_BIT_DEPTH_OFFSET: usize = 28;
const BMP_OS2_V2_HEADER_SIZE: u32 = 64;

/// Returns an error if ImageMagick would decode `file` to the wrong pixels.
pub fn reject_misread_variant(file: &[u8], format: Format) -> Result<()> {
    // ImageMagick's PNG decoder returns only the default image of an APNG.
    if format == Format::Png
        && let Some(offset) = find_png_chunk(file, b"acTL")
        && let Some(frame_count @ 2..) = read_field(file, offset + 4).map(u32::from_be_bytes)
    {
        bail!(
            "the file is an animated PNG with {frame_count} frames, and ImageMagick reads only \
             one; export it as a GIF or as a sprite sheet"
        );
    }
    // ImageMagick reads this variant's 4-byte palette entries as 3-byte entries.
    if format == Format::Bmp
        && read_bmp_field(file, BMP_HEADER_SIZE_OFFSET) == Some(BMP_OS2_V2_HEADER_SIZE)
        && let Some(1..=8) = read_field(file, BMP_BIT_DEPTH_OFFSET).map(u16::from_le_bytes)
    {
        bail!(
            "the file is an indexed OS/2 2.x BMP (64-byte header), whose palette ImageMagick \
             misreads; export it as a Windows BMP or a PNG"
        );
    }
    Ok(())
}

/// Describes a BMP that is shorter than its header states, which ImageMagick 6.9.11 always rejects.
pub fn describe_size_mismatch(file: &[u8], format: Format) -> Option<String> {
    let stated_size = read_bmp_field(file, BMP_FILE_SIZE_OFFSET)?;
    (format == Format::Bmp && stated_size as usize > file.len()).then(|| {
        format!(
            "the BMP header's file size is {stated_size} bytes, but the file has {}: it is \
             truncated, or that field is wrong, which ImageMagick 7 tolerates",
            file.len()
        )
    })
}

/// Returns the offset of the type field of the first chunk of `chunk_type`.
pub fn find_png_chunk(png: &[u8], chunk_type: &[u8; 4]) -> Option<usize> {
    let mut offset = PNG_SIGNATURE_LENGTH;
    loop {
        let length = u32::from_be_bytes(read_field(png, offset)?) as usize;
        if read_field(png, offset + 4)? == *chunk_type {
            return Some(offset + 4);
        }
        offset = offset.checked_add(length)?.checked_add(PNG_CHUNK_OVERHEAD)?;
    }
}

fn read_bmp_field(file: &[u8], offset: usize) -> Option<u32> {
    read_field(file, offset).filter(|_| file.starts_with(b"BM")).map(u32::from_le_bytes)
}

fn read_field<const N: usize>(file: &[u8], offset: usize) -> Option<[u8; N]> {
    file.get(offset..)?.first_chunk().copied()
}
