//! Reads sounds and songs: WAV, FLAC and Ogg through SoX, and MOD, VGM and IMF files.

mod imf;
mod protracker;
mod retune;
mod samples;
mod sox;
mod timing;
mod vgm;

use std::fs::File;
use std::io::Read;
use std::path::Path;

pub use imf::read_imf;
pub use protracker::{ParsedModule, read_module};
pub use samples::{LoopPoints, Samples, read_samples, read_samples_with_loop};
pub use vgm::{read_vgm, read_vgz};

use crate::{Context, Result, bail};

/// The limit of a song file's size in bytes, far above any song that fits in DOS memory.
const MAX_SONG_FILE_SIZE: u64 = 16 << 20;

/// Returns the contents of the song file at `path`, or an error if it exceeds 16 MB.
pub fn read_song_file(path: &Path) -> Result<Vec<u8>> {
    read_to_limit(File::open(path).context("cannot open the file")?)
}

fn read_to_limit(reader: impl Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(MAX_SONG_FILE_SIZE + 1).read_to_end(&mut bytes).context("cannot read the file")?;
    if bytes.len() as u64 > MAX_SONG_FILE_SIZE {
        bail!("the file exceeds the limit of {} MB; use a shorter song", MAX_SONG_FILE_SIZE >> 20);
    }
    Ok(bytes)
}

/// Returns an error if `file` has the signature of a known format other than `expected`.
fn reject_other_formats(file: &[u8], expected: &str) -> Result<()> {
    const SIGNATURES: [(usize, &[u8], &str); 12] = [
        (0, b"Extended Module: ", "a FastTracker XM module"),
        (0, b"IMPM", "an Impulse Tracker module"),
        (44, b"SCRM", "a Scream Tracker 3 module"),
        (60, b"IM10", "an Imago Orpheus module"),
        (0, b"MThd", "a MIDI file"),
        (0, b"PP20", "compressed with PowerPacker"),
        (0, b"PK\x03\x04", "a ZIP archive"),
        (0, b"\x1F\x8B\x08", "compressed with gzip"),
        (0, b"DBRAWOPL", "a DOSBox DRO capture"),
        (0, b"Vgm ", "a VGM file"),
        (8, b"WAVEfmt", "a WAV file"),
        (0, b"version https://git-lfs", "a Git LFS pointer"),
    ];
    let has_signature = |offset: usize, signature| {
        file.get(offset..).is_some_and(|bytes| bytes.starts_with(signature))
    };
    match SIGNATURES.iter().find(|&&(offset, signature, _)| has_signature(offset, signature)) {
        Some((.., format)) => bail!("the file is {format}, not {expected}; convert or rename it"),
        None => Ok(()),
    }
}
