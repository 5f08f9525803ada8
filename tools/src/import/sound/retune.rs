//! Converts the F-numbers of an OPL log from another chip clock to the AdLib's.

use std::ops::RangeInclusive;

use treize::audio::build::{Log, Write};

use crate::{Result, bail};

/// Each channel's low eight bits of the F-number.
const FREQUENCY_REGISTERS: RangeInclusive<u8> = 0xA0..=0xA8;
/// Each channel's key bit, block and high two bits of the F-number.
const KEY_REGISTERS: RangeInclusive<u8> = 0xB0..=0xB8;
const KEY_ON: u8 = 0x20;
const MAX_F_NUMBER: f64 = 1023.0;
const MAX_BLOCK: u8 = 7;

/// Returns `log` with every frequency multiplied by `ratio`.
pub fn retune_log(log: &Log, ratio: f64) -> Result<Log> {
    let mut output = Log { writes: Vec::new(), loop_write: usize::MAX, ..*log };
    let (mut source_registers, mut output_registers) = ([0_u8; 256], [0_u8; 256]);
    for (index, &write) in log.writes.iter().enumerate() {
        if index == log.loop_write {
            output.loop_write = output.writes.len();
        }
        let Write { seconds, register, value } = write;
        if !FREQUENCY_REGISTERS.contains(&register) && !KEY_REGISTERS.contains(&register) {
            output.writes.push(write);
            continue;
        }
        source_registers[usize::from(register)] = value;
        let channel = register % 16;
        let pair = [FREQUENCY_REGISTERS.start() + channel, KEY_REGISTERS.start() + channel];
        let source = pair.map(|register| source_registers[usize::from(register)]);
        let (values, is_clamped) = scale_frequency(source, ratio);

        // Between two writes of one note, the pair holds half of the previous note.
        let next = log.writes.get(index + 1).filter(|next| next.seconds == seconds);
        let is_complete = !next.is_some_and(|next| pair.contains(&next.register));
        if is_complete && is_clamped && source[1] & KEY_ON != 0 {
            bail!(
                "the note in channel {channel} at {seconds:.2} s is above an AdLib's range at this \
                 file's chip clock; transpose the note down, or export the song for 3579545 Hz"
            );
        }
        for (target, value) in pair.into_iter().zip(values) {
            let previous = &mut output_registers[usize::from(target)];
            let needs_update = *previous != value && (is_complete || target == pair[0]);
            if target == register || needs_update {
                *previous = value;
                output.writes.push(Write { seconds, register: target, value });
            }
        }
    }
    output.loop_write = output.loop_write.min(output.writes.len());
    Ok(output)
}

/// Returns a channel's two register values at `ratio` times the frequency, and whether the
/// frequency was clamped to the chip's maximum.
///
/// The block changes only when the F-number overflows, because it also scales the envelope.
fn scale_frequency([low, high]: [u8; 2], ratio: f64) -> ([u8; 2], bool) {
    let mut f_number = f64::from(u16::from_le_bytes([low, high & 3])) * ratio;
    let mut block = high >> 2 & MAX_BLOCK;
    while f_number.round() > MAX_F_NUMBER && block < MAX_BLOCK {
        (f_number, block) = (f_number / 2.0, block + 1);
    }
    let [low, top_bits] = (f_number.round().min(MAX_F_NUMBER) as u16).to_le_bytes();
    // 1% is a sixth of a semitone.
    ([low, high & KEY_ON | block << 2 | top_bits], f_number > MAX_F_NUMBER * 1.01)
}
