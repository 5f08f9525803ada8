//! Reads id Software's IMF files: a sequence of commands, each a register, a value and a delay.

use treize::audio::build::{Log, Write};

use super::reject_other_formats;
use crate::{Result, bail};

/// Parses the IMF `file`. `rate` is the frequency of its delay ticks in hertz, which the format
/// does not store.
pub fn read_imf(file: &[u8], rate: u16) -> Result<Log> {
    reject_other_formats(file, "an IMF file")?;
    // A file starts with the byte length of its commands, or else with its first command.
    let commands = match *file {
        [0, 0, ..] => file,
        [low, high, ref rest @ ..] => {
            let len = u16::from_le_bytes([low, high]).into();
            match rest.get(..len) {
                _ if file.len().is_multiple_of(4) && (len % 4 != 0 || is_headerless(rest, len)) => {
                    file
                }
                Some(commands) if len % 4 == 0 => commands,
                _ => bail!(
                    "truncated or not an IMF file: the header declares {len} bytes of commands, \
                     and {} follow",
                    rest.len()
                ),
            }
        }
        _ => bail!("the file is too short: {} bytes, and an IMF command has 4", file.len()),
    };
    let (commands, []) = commands.as_chunks() else {
        bail!(
            "the file is truncated: its length, {} bytes, is not a multiple of 4; copy it again",
            commands.len()
        );
    };
    // The original games enabled waveform selection at start-up, so their files omit this write.
    let mut log = Log::default();
    log.writes.push(Write { seconds: 0.0, register: 1, value: 0x20 });
    let mut ticks = 0_u64;
    for &[register, value, low, high] in commands {
        log.writes.push(Write { seconds: log.seconds, register, value });
        ticks += u64::from(u16::from_le_bytes([low, high]));
        log.seconds = ticks as f64 / f64::from(rate);
    }
    super::vgm::check_notes(&log)?;
    Ok(log)
}

/// Returns whether a file's first word is a register write rather than a length of `len` bytes.
///
/// The words in `rest`, which follows the first word, alternate between writes and delays. The
/// writes are the words that more often name an OPL2 register, or else have the larger sum.
fn is_headerless(rest: &[u8], len: usize) -> bool {
    let word_pairs: &[[u8; 4]] = rest[..len.min(rest.len())].as_chunks().0;
    let score_as_writes = |offset: usize| {
        let words = word_pairs.iter().map(|pair| [pair[offset], pair[offset + 1]]);
        let register_count = words.clone().filter(|word| matches!(word[0], 0x20..=0xF5)).count();
        (register_count, words.map(|word| u64::from(u16::from_le_bytes(word))).sum::<u64>())
    };
    score_as_writes(2) > score_as_writes(0)
}
