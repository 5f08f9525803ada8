//! Encodes GIF and PNG files with exact indices, which ImageMagick would renumber.

use treize::gfx::{Palette, Rgb};

pub fn compute_crc32(bytes: impl Iterator<Item = u8>) -> u32 {
    let step = |crc: u32, _| (crc >> 1) ^ ((crc & 1) * 0xEDB8_8320);
    !bytes.fold(!0, |crc, byte| (0..8).fold(crc ^ u32::from(byte), step))
}

/// A frame of [`encode_gif`]: left edge, indices, disposal method and delay.
pub type GifFrame<'a> = (u8, &'a [u8], u8, u8);

/// Encodes a GIF with frames of one row. Index 3 is transparent, and entries 1 and 2 are equal.
pub fn encode_gif(page: [u16; 2], frames: &[GifFrame]) -> Vec<u8> {
    let mut file = b"GIF89a".to_vec();
    file.extend(page.map(u16::to_le_bytes).as_flattened());
    file.extend([0xF1, 0, 0, 0, 0, 0, 255, 0, 0, 255, 0, 0, 0, 255, 0]);
    for &(left, indices, disposal, delay) in frames {
        let width = indices.len() as u8;
        file.extend([b'!', 0xF9, 4, disposal << 2 | 1, delay, 0, 3, 0]);
        file.extend([b',', left, 0, 0, 0, width, 0, 1, 0, 0, 7, 2 * width + 1]);
        file.extend(indices.iter().flat_map(|&index| [0x80, index]));
        file.extend([0x81, 0]);
    }
    file.push(b';');
    file
}

/// Encodes an indexed PNG of one row, with `alphas` for the first palette entries.
pub fn encode_png(indices: &[u8], palette: &Palette, alphas: &[u8]) -> Vec<u8> {
    let row = [&[0], indices].concat();
    let adler = |(a, b), &byte| ((a + u32::from(byte)) % 65521, (a + u32::from(byte) + b) % 65521);
    let (a, b) = row.iter().fold((1, 0), adler);
    let [low, high] = (row.len() as u16).to_le_bytes();
    let stored = [&[0x78, 1, 1, low, high, !low, !high], &row[..], &(b << 16 | a).to_be_bytes()];
    let header = [&(indices.len() as u32).to_be_bytes()[..], &[0, 0, 0, 1, 8, 3, 0, 0, 0]];

    let mut file = b"\x89PNG\r\n\x1A\n".to_vec();
    let mut chunk = |name: &[u8], data: &[u8]| {
        file.extend((data.len() as u32).to_be_bytes());
        file.extend(name.iter().chain(data));
        file.extend(compute_crc32(name.iter().chain(data).copied()).to_be_bytes());
    };
    chunk(b"IHDR", &header.concat());
    chunk(b"PLTE", palette.0.map(Rgb::to_rgb8).as_flattened());
    if !alphas.is_empty() {
        chunk(b"tRNS", alphas);
    }
    chunk(b"IDAT", &stored.concat());
    chunk(b"IEND", &[]);
    file
}
