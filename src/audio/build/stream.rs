//! Compresses a log of OPL2 register writes into the command stream that the engine plays.

use std::collections::HashMap;
use std::vec;
use std::vec::Vec;

use super::{AssetWriter, SECONDS_PER_HOUR, TICK_RATE, to_ticks};
use crate::Error;
use crate::audio::fm::{BACK_REFERENCE, END, FmPlayer, SHORT_WAITS, WAIT};
use crate::audio::music::{Field, ROWS_PER_PATTERN};
use crate::audio::song::TICKS_PER_ROW;
use crate::storage::create_limit_error;
use crate::sys::shared::Shared;

/// The maximum duration. An order index is one byte, and without a module an order lasts eight
/// seconds.
const MAX_SECONDS: f64 = 30.0 * 60.0;
const BACK_REFERENCE_SIZE: usize = 4;
/// The number of earlier matches that the compressor tries for each back reference.
const MAX_CANDIDATE_COUNT: usize = 64;

/// A timed write to an OPL2 register.
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias = "RegisterWrite")]
pub struct Write {
    /// The time of the write, in seconds from the song's start.
    pub seconds: f64,
    /// The OPL2 register number.
    pub register: u8,
    /// The value written to `register`.
    pub value: u8,
}

/// A song for an AdLib, as a log of OPL2 register writes.
#[derive(Clone, Debug, Default, PartialEq)]
#[doc(alias = "OplRegisterLog")]
pub struct Log {
    /// The register writes, sorted by time.
    pub writes: Vec<Write>,
    /// The song's duration in seconds, at most 1,800.
    pub seconds: f64,
    /// The index in `writes` at which the loop starts.
    pub loop_write: usize,
    /// The time in seconds at which the loop starts.
    pub loop_seconds: f64,
}

impl Log {
    pub(super) fn order_count(&self) -> u32 {
        to_ticks(self.seconds).div_ceil(TICKS_PER_ROW * u32::from(ROWS_PER_PATTERN)).max(1)
    }

    pub(super) fn write(&self, writer: &mut AssetWriter) -> Result<(), Error> {
        if self.seconds > MAX_SECONDS {
            let template = "the AdLib song lasts ? s, and the limit is 1800 s (30 minutes)";
            return Err(create_limit_error(template, &[self.seconds.ceil() as i32]));
        } else if let Some(index) =
            self.writes.iter().position(|write| write.seconds > self.seconds)
        {
            let template = "Log: writes[?] is at ? ms, after the song's end at ? ms";
            let [time, end] = [self.writes[index].seconds, self.seconds].map(|time| time * 1000.0);
            return Err(create_limit_error(template, &[index as i32, time as i32, end as i32]));
        }
        let (intro, repeated) = self.writes.split_at(self.loop_write.min(self.writes.len()));
        let loop_time = to_ticks(self.loop_seconds.min(self.seconds));
        writer.set(Field::Stream, writer.size());
        compress_commands(&encode_commands(intro, 0, loop_time), writer);
        writer.set(Field::StreamLoop, writer.size());
        writer.set(Field::StreamLoopTime, loop_time.saturating_sub(1));
        // The `END` command waits for one tick, so that every loop contains a wait.
        compress_commands(
            &encode_commands(repeated, loop_time, to_ticks(self.seconds).saturating_sub(1)),
            writer,
        );
        writer.0.push(END);
        Ok(())
    }
}

/// Encodes `writes` and the waits from `current_tick` to `end`. Redundant writes and writes to the
/// timer registers are omitted.
fn encode_commands(writes: &[Write], mut current_tick: u32, end: u32) -> Vec<Vec<u8>> {
    let (mut commands, mut register_values) = (Vec::new(), [None; 256]);
    let mut emit_wait_until = |time: u32, commands: &mut Vec<Vec<u8>>| {
        while current_tick < time {
            let ticks = (time - current_tick).min(255) as u8;
            let short = SHORT_WAITS.clone().nth(usize::from(ticks) - 1);
            commands.push(short.map_or(vec![WAIT, ticks], |command| vec![command]));
            current_tick += u32::from(ticks);
        }
    };
    for &Write { seconds, register, value } in writes {
        let affects_sound = matches!(register, 1 | 8 | 0x20..=0xF5);
        if affects_sound && register_values[usize::from(register)].replace(value) != Some(value) {
            emit_wait_until(to_ticks(seconds).min(end), &mut commands);
            commands.push(vec![register, value]);
        }
    }
    emit_wait_until(end, &mut commands);
    commands
}

/// Appends `commands` to `writer`, and replaces each run that is already stored literally with a
/// back reference.
fn compress_commands(commands: &[Vec<u8>], writer: &mut AssetWriter) {
    // The offset of each literal command, and the command indices at which each pair starts.
    let mut offsets: Vec<Option<u32>> = vec![None; commands.len()];
    let mut starts: HashMap<&[Vec<u8>], Vec<usize>> = HashMap::new();
    let mut next = 0;
    while next < commands.len() {
        let pair = &commands[next..commands.len().min(next + 2)];
        let measure_match = |&earlier: &usize| {
            let distance = u16::try_from(writer.size() - offsets[earlier]?).ok()?;
            let (mut count, mut len) = (0, 0);
            while let Some(command) = commands.get(next + count)
                && offsets[earlier + count].is_some()
                && *command == commands[earlier + count]
                && len + command.len() <= 255
            {
                (count, len) = (count + 1, len + command.len());
            }
            Some((len, count, distance))
        };
        let earlier = starts.entry(pair).or_default();
        // A short reference saves little, and breaks up a run that later ones could use.
        match earlier.iter().rev().take(MAX_CANDIDATE_COUNT).filter_map(measure_match).max() {
            Some((len, count, distance)) if len >= 3 * BACK_REFERENCE_SIZE => {
                writer
                    .0
                    .extend([[BACK_REFERENCE, len as u8], distance.to_le_bytes()].as_flattened());
                next += count;
            }
            _ => {
                offsets[next] = Some(writer.size());
                writer.0.extend(&commands[next]);
                earlier.push(next);
                next += 1;
            }
        }
    }
}

pub(super) fn measure_seconds(music: &Shared) -> Option<f64> {
    let mut fm = FmPlayer::new(music, false);
    let step_until_repeat = |_: &u32| {
        fm.advance(music, 1);
        fm.has_repeated
    };
    (1..to_ticks(SECONDS_PER_HOUR))
        .find(step_until_repeat)
        .map(|ticks| f64::from(ticks) / TICK_RATE)
}
