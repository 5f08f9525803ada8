//! Plays a stream of writes to the registers of an AdLib's OPL2 chip.

use core::ops::RangeInclusive;

use super::FULL_LEVEL;
use super::music::Field;
use crate::sys::shared::Shared;
use crate::sys::sound::write_adlib;

// A stream is pairs of a register and its value. Register numbers that no song uses are commands.
pub const END: u8 = 0;
/// The command for a long wait. Its operand is a byte: the tick count.
pub const WAIT: u8 = 2;
/// The command that replays earlier commands and then returns. Its operands are a byte, the length
/// to replay, and a word, the distance back from this command.
pub const BACK_REFERENCE: u8 = 3;
/// The one-byte commands that wait for 1 to 23 ticks.
pub const SHORT_WAITS: RangeInclusive<u8> = 9..=0x1F;

const LEVEL_REGISTERS: RangeInclusive<u8> = 0x40..=0x55;
const RELEASE_REGISTERS: RangeInclusive<u8> = 0x80..=0x95;
const KEY_REGISTERS: RangeInclusive<u8> = 0xB0..=0xB8;
const RHYTHM_REGISTER: u8 = 0xBD;
const CONNECTION_REGISTERS: RangeInclusive<u8> = 0xC0..=0xC8;
const KEY_ON: u8 = 0x20;
const RHYTHM_MODE: u8 = 0x20;
const RHYTHM_KEYS: u8 = 0x1F;
/// The maximum attenuation, in steps of 0.75 dB.
const MAX_ATTENUATION: u8 = 0x3F;

pub struct FmPlayer {
    /// The register values that the song has written, before the volume is applied.
    registers: [u8; 256],
    has_chip: bool,
    /// The attenuation added to every carrier. [`MAX_ATTENUATION`] also releases every key.
    attenuation: u8,
    /// The offset of the next command in the asset.
    offset: u32,
    /// The end offset of the back reference being replayed, and the offset to return to.
    back_reference: (u32, u32),
    wait_tick_count: u8,
    /// The playback time in timer ticks.
    pub time: u32,
    pub has_repeated: bool,
}

impl FmPlayer {
    /// Creates a player that is muted until [`set_level`](Self::set_level) is called.
    pub fn new(music: &Shared, has_chip: bool) -> Self {
        Self {
            registers: [0; 256],
            has_chip,
            attenuation: MAX_ATTENUATION,
            offset: Field::Stream.read(music),
            back_reference: (0, 0),
            wait_tick_count: 0,
            time: 0,
            has_repeated: false,
        }
    }

    /// Advances by `time` ticks without writing to the chip, and then writes every register.
    pub fn skip_to(&mut self, music: &Shared, time: u32) {
        let has_chip = core::mem::replace(&mut self.has_chip, false);
        self.advance(music, time);
        (self.has_chip, self.has_repeated) = (has_chip, false);
        [1, 8].into_iter().chain(0x20..0xF6).for_each(|register| self.write_register(register));
    }

    pub fn advance(&mut self, music: &Shared, mut ticks: u32) {
        while ticks > 0 {
            while self.wait_tick_count == 0 {
                self.execute_command(music);
            }
            let elapsed = ticks.min(self.wait_tick_count.into());
            self.wait_tick_count -= elapsed as u8;
            self.time += elapsed;
            ticks -= elapsed;
        }
    }

    /// Executes the next command. Every loop contains a wait, so [`advance`](Self::advance)
    /// terminates.
    fn execute_command(&mut self, music: &Shared) {
        if self.offset == self.back_reference.0 {
            (self.offset, self.back_reference) = (self.back_reference.1, (0, 0));
        }
        let [command, value, low, high] = music.dword_unchecked(self.offset).to_le_bytes();
        self.offset += 2;
        match command {
            END => {
                (self.offset, self.time) =
                    (Field::StreamLoop.read(music), Field::StreamLoopTime.read(music));
                (self.has_repeated, self.wait_tick_count) = (true, 1);
            }
            WAIT => self.wait_tick_count = value,
            BACK_REFERENCE => {
                let start = self.offset - 2 - u32::from(u16::from_le_bytes([low, high]));
                (self.offset, self.back_reference) =
                    (start, (start + u32::from(value), self.offset + 2));
            }
            _ if SHORT_WAITS.contains(&command) => {
                self.wait_tick_count = command - SHORT_WAITS.start() + 1;
                self.offset -= 1;
            }
            register => {
                let changed = self.registers[usize::from(register)] ^ value;
                self.registers[usize::from(register)] = value;
                self.write_register(register);
                // These bits select which operators are carriers, and only carriers are attenuated.
                let changes_carriers = (CONNECTION_REGISTERS.contains(&register)
                    && changed & 1 != 0)
                    || (register == RHYTHM_REGISTER && changed & RHYTHM_MODE != 0);
                if changes_carriers && self.attenuation != 0 {
                    self.write_registers(LEVEL_REGISTERS);
                }
            }
        }
    }

    pub fn set_level(&mut self, level: u16) {
        let (mut attenuation, mut level) = (0, u32::from(level) << 8);
        while attenuation < MAX_ATTENUATION && level < u32::from(FULL_LEVEL - 10) << 8 {
            // 279/256 is 0.75 dB.
            (attenuation, level) = (attenuation + 1, level * 279 / 256);
        }
        let previous_attenuation = core::mem::replace(&mut self.attenuation, attenuation);
        if previous_attenuation != attenuation {
            self.write_registers(LEVEL_REGISTERS);
            if previous_attenuation.max(attenuation) == MAX_ATTENUATION {
                self.write_registers(RELEASE_REGISTERS);
                self.write_registers(KEY_REGISTERS);
                self.write_register(RHYTHM_REGISTER);
            }
        }
    }

    fn write_registers(&self, registers: RangeInclusive<u8>) {
        (*registers.start()..registers.end() + 1)
            .for_each(|register| self.write_register(register));
    }

    #[inline(never)]
    fn write_register(&self, register: u8) {
        let (value, is_silent) =
            (self.registers[usize::from(register)], self.attenuation == MAX_ATTENUATION);
        let value = match register {
            _ if !self.has_chip => return,
            _ if LEVEL_REGISTERS.contains(&register)
                && self.is_carrier(register - LEVEL_REGISTERS.start()) =>
            {
                value & !MAX_ATTENUATION
                    | ((value & MAX_ATTENUATION) + self.attenuation).min(MAX_ATTENUATION)
            }
            _ if !is_silent => value,
            _ if RELEASE_REGISTERS.contains(&register) => value | 0x0F,
            _ if KEY_REGISTERS.contains(&register) => value & !KEY_ON,
            RHYTHM_REGISTER => value & !RHYTHM_KEYS,
            _ => value,
        };
        write_adlib(register, value);
    }

    /// Returns whether `operator` feeds the output. A modulator's level sets the timbre instead.
    ///
    /// Operator numbers are in groups of eight: three channels' first operators, then their second.
    fn is_carrier(&self, operator: u8) -> bool {
        let channel = operator / 8 * 3 + operator % 8;
        operator % 8 >= 3
            || self.registers[usize::from(CONNECTION_REGISTERS.start() + channel)] & 1 != 0
            || (channel >= 7 && self.registers[usize::from(RHYTHM_REGISTER)] & RHYTHM_MODE != 0)
    }
}
