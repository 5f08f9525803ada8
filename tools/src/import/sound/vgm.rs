//! Reads VGM files for the OPL2, or for an OPL or an OPL3 if they use only OPL2 features.

use std::fs::File;
use std::path::Path;
use std::process::Stdio;

use treize::audio::build::{Log, Write};

use super::retune::retune_log;
use super::{read_to_limit, reject_other_formats};
use crate::base::external::PIGZ;
use crate::{Context, Result, bail};

const SAMPLES_PER_SECOND: f64 = 44_100.0;
const ADLIB_CLOCK: u32 = 3_579_545;
/// An OPL3L (YMF289) is logged as a YMF262. It runs at 33.87 MHz, and divides by 684, not 288.
const MIN_OPL3L_CLOCK: u32 = 29_000_000;
const OPL3L_EQUIVALENT_CLOCK: f64 = ADLIB_CLOCK as f64 * 684.0 / 72.0;

// The positions of the header's fields. A stored offset is relative to its field.
const VERSION_FIELD: usize = 0x08;
const LOOP_OFFSET_FIELD: usize = 0x1C;
const DATA_OFFSET_FIELD: usize = 0x34;

/// For each chip: the position of its clock field, its write command, and its clock on a PC card.
const CHIPS: [(usize, u8, u32); 3] =
    [(0x50, YM3812, ADLIB_CLOCK), (0x54, YM3526, ADLIB_CLOCK), (0x5C, YMF262, 4 * ADLIB_CLOCK)];
const YM3812: u8 = 0x5A;
const YM3526: u8 = 0x5B;
const YMF262: u8 = 0x5E;
const YMF262_PORT_1: u8 = 0x5F;
const SECOND_YM3812: u8 = 0xAA;
const END: u8 = 0x66;

/// Reads the VGM file at `path`, and decompresses it if it is gzip-compressed, as every `.vgz` and
/// many `.vgm` files are.
pub fn read_vgz(path: &Path) -> Result<Log> {
    let mut gzip = PIGZ.create_command()?;
    gzip.arg("-dcf").stdin(File::open(path).context("cannot open the file")?);
    let mut child = gzip.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().context(PIGZ.name)?;
    let file = read_to_limit(child.stdout.take().expect("standard output is piped"));
    let (status, file) = (child.wait().context(PIGZ.name)?, file?);
    if !status.success() {
        bail!("the gzip data is truncated or corrupt; copy the file again");
    }
    read_vgm(&file)
}

/// Parses the uncompressed VGM `file`, and retunes it to the AdLib's clock.
pub fn read_vgm(file: &[u8]) -> Result<Log> {
    if !file.starts_with(b"Vgm ") {
        reject_other_formats(file, "a VGM file")?;
        bail!("not a VGM file: the signature `Vgm ` is missing");
    }
    let read_field =
        |offset: usize| file.get(offset..)?.first_chunk().copied().map(u32::from_le_bytes);
    let (Some(version), Some(data_offset), Some(loop_offset)) =
        (read_field(VERSION_FIELD), read_field(DATA_OFFSET_FIELD), read_field(LOOP_OFFSET_FIELD))
    else {
        bail!("the file is truncated at {} bytes, within its header; copy it again", file.len());
    };
    let start = if version < 0x150 || data_offset == 0 {
        0x40
    } else {
        DATA_OFFSET_FIELD + data_offset as usize
    };
    let read_clock = |offset: usize| {
        read_field(offset).filter(|_| offset + 4 <= start).unwrap_or(0) & 0x3FFF_FFFF
    };
    let Some((offset, chip, standard_clock)) =
        CHIPS.into_iter().find(|&(offset, ..)| read_clock(offset) != 0)
    else {
        bail!("the song is not for an OPL2 (YM3812), the AdLib's chip; export it for that chip");
    };
    let is_opl3l = chip == YMF262 && read_clock(offset) >= MIN_OPL3L_CLOCK;
    let adlib_clock = if is_opl3l { OPL3L_EQUIVALENT_CLOCK } else { standard_clock.into() };
    let pitch_ratio = f64::from(read_clock(offset)) / adlib_clock;
    if !(0.25..=4.0).contains(&pitch_ratio) {
        bail!(
            "the chip clock, {} Hz, is not within a factor of 4 of {adlib_clock:.0} Hz; export the \
             song for {standard_clock} Hz",
            read_clock(offset)
        );
    }

    let mut log = Log::default();
    // An OPL3 always has waveform selection enabled, but an OPL2 needs this write.
    log.writes.extend((chip == YMF262).then_some(Write { seconds: 0.0, register: 1, value: 0x20 }));
    let (mut offset, mut sample_count, mut has_loop) = (start, 0_u64, loop_offset == 0);
    loop {
        if loop_offset != 0 && offset == LOOP_OFFSET_FIELD + loop_offset as usize {
            (log.loop_write, log.loop_seconds, has_loop) = (log.writes.len(), log.seconds, true);
        }
        let (len, wait) = match *file.get(offset..).unwrap_or_default() {
            [END, ..] => break,
            [0x61, low, high, ..] => (3, u16::from_le_bytes([low, high])),
            [0x62, ..] => (1, 735),
            [0x63, ..] => (1, 882),
            [command @ 0x70..=0x7F, ..] => (1, u16::from(command - 0x70) + 1),
            [YMF262, 1, _, ..] => (3, 0),
            [YMF262, 0xE0..=0xF5, 4..=7, ..] | [YMF262_PORT_1, 4, 1..=0x3F, ..] => bail!(
                "the command at byte {offset} uses a waveform or an instrument that only an OPL3 \
                 has; export the song for an OPL2 (YM3812)"
            ),
            [command, register, value, ..] if command == chip => {
                log.writes.push(Write { seconds: log.seconds, register, value });
                (3, 0)
            }
            [YMF262_PORT_1 | SECOND_YM3812, register, value, ..] => {
                if is_key_on(register, value) {
                    bail!("the note at byte {offset} is on a tenth channel, and an AdLib has nine");
                }
                (3, 0)
            }
            [] | [0x61 | YM3812 | YM3526 | YMF262 | YMF262_PORT_1 | SECOND_YM3812, ..]
                if offset + 3 > file.len() =>
            {
                bail!("the file is truncated at {} bytes; copy it again", file.len())
            }
            ref rest => bail!(
                "byte {offset} is command {:02X}h, so the file is corrupt or also uses another \
                 chip; export the song for one OPL2 (YM3812)",
                rest[0]
            ),
        };
        (offset, sample_count) = (offset + len, sample_count + u64::from(wait));
        log.seconds = sample_count as f64 / SAMPLES_PER_SECOND;
    }
    if !has_loop {
        bail!("the file is corrupt: its loop offset, {loop_offset}, does not point to a command");
    }
    check_notes(&log)?;
    if pitch_ratio == 1.0 { Ok(log) } else { retune_log(&log, pitch_ratio) }
}

fn is_key_on(register: u8, value: u8) -> bool {
    match register {
        0xB0..=0xB8 => value & 0x20 != 0,
        0xBD => value & 0x20 != 0 && value & 0x1F != 0,
        _ => false,
    }
}

/// Returns an error if `log` has no duration or no key-on write.
pub(super) fn check_notes(log: &Log) -> Result<()> {
    if log.seconds == 0.0 || !log.writes.iter().any(|write| is_key_on(write.register, write.value))
    {
        bail!("the song plays no note, so the file is corrupt or not AdLib music");
    }
    Ok(())
}
