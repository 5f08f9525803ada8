//! The registers and flags that an instruction reads and writes.

use super::x86::{ADDRESS_SIZE, Instruction, PREFIXES};

/// A set of register parts and the flags. Bit `n` is bits 0 to 7 of register `n`, bit `8 + n` is
/// its bits 8 to 15, and bit `16 + n` is its bits 16 to 31.
pub type Parts = u32;

pub const LOW_BYTES: Parts = 0xFF;
pub const HIGH_BYTES: Parts = 0xFF << 8;
pub const UPPER_HALVES: Parts = 0xFF << 16;
/// The arithmetic flags, as one part.
pub const FLAGS: Parts = 1 << 24;
pub const ALL_PARTS: Parts = LOW_BYTES | HIGH_BYTES | UPPER_HALVES | FLAGS;

pub const EAX: Parts = get_register_parts(0, 4);
pub const ECX: Parts = get_register_parts(1, 4);
pub const EDX: Parts = get_register_parts(2, 4);
pub const ESP: Parts = get_register_parts(4, 4);
const EBX: Parts = get_register_parts(3, 4);
const EBP: Parts = get_register_parts(5, 4);
const ESI: Parts = get_register_parts(6, 4);
const EDI: Parts = get_register_parts(7, 4);

/// The repeat prefix of a string instruction.
pub const REP: u8 = 0xF3;

/// Returns the parts of the register operand that is encoded as `register` and has `size` bytes.
pub const fn get_register_parts(register: u8, size: u8) -> Parts {
    match size {
        1 if register >= 4 => 0x100 << (register - 4),
        1 => 1 << register,
        2 => 0x101 << register,
        _ => 0x1_0101 << register,
    }
}

/// The effects of one instruction on the registers, except ESP's implicit changes.
#[derive(Clone, Copy, Default)]
pub struct Effects {
    /// The parts that form the address of a memory operand.
    pub address: Parts,
    /// The parts that are read as values. Includes [`FLAGS`] if the flags are read.
    pub sources: Parts,
    /// The register parts that are overwritten.
    pub destination: Parts,
    /// The parts of `destination` that are zero afterwards, whatever the sources hold.
    pub zeroed: Parts,
    /// Whether any flag may change.
    pub changes_flags: bool,
    /// Whether every flag is overwritten.
    pub overwrites_flags: bool,
    /// Whether `destination` is one register whose low 16 bits depend only on the sources' low 16
    /// bits.
    pub is_truncatable: bool,
}

impl Effects {
    /// Returns the effects of `instruction`, whose encoding is `bytes`, or `None` for a call, a
    /// return or an instruction that compiled code rarely has. `is_relocated` is whether it has a
    /// relocation, which makes its constants unknown.
    pub fn decode(instruction: &Instruction, bytes: &[u8], is_relocated: bool) -> Option<Self> {
        let prefix_count: usize = bytes.iter().take_while(|byte| PREFIXES.contains(byte)).count();
        let (prefixes, opcode) = (&bytes[..prefix_count], instruction.opcode);
        let has_32_bit_address: bool = prefixes.contains(&ADDRESS_SIZE);
        let word_size: u8 = if instruction.has_32_bit_operands { 4 } else { 2 };
        // Most opcodes select a byte operand by clearing their lowest bit.
        let size: u8 = if opcode & 1 == 0 { 1 } else { word_size };

        let modrm: u8 = instruction.modrm.unwrap_or(0xC0);
        let (is_memory, extension) = (modrm < 0xC0, modrm >> 3 & 7);
        let sib: Option<&u8> = bytes.get(prefix_count + if opcode > 0xFF { 3 } else { 2 });
        let address: Parts = get_address_parts(modrm, sib.copied(), has_32_bit_address);
        let reg = |size: u8| get_register_parts(extension, size);
        let rm = |size: u8| if is_memory { 0 } else { get_register_parts(modrm & 7, size) };
        let accumulator = |size: u8| get_register_parts(0, size);
        let opcode_register = |size: u8| get_register_parts(opcode as u8 & 7, size);
        let get_zero_parts = |value: i32| match value {
            _ if is_relocated => 0,
            0 => LOW_BYTES | HIGH_BYTES | UPPER_HALVES,
            1..=0xFF => HIGH_BYTES | UPPER_HALVES,
            0x100..=0xFFFF => UPPER_HALVES,
            _ => 0,
        };

        let plain = |destination: Parts, sources: Parts| Self {
            address,
            sources,
            destination,
            ..Self::default()
        };
        let copy = |destination: Parts, sources: Parts, zeroed: Parts| Self {
            zeroed: zeroed & destination,
            is_truncatable: destination != 0,
            ..plain(destination, sources)
        };
        let changing_flags = |effects: Self| Self { changes_flags: true, ..effects };
        let setting_flags =
            |effects: Self| Self { overwrites_flags: true, ..changing_flags(effects) };
        // `operation` is 0 to 7: `add`, `or`, `adc`, `sbb`, `and`, `sub`, `xor` or `cmp`.
        let arithmetic = |operation: u8, first: Parts, second: Parts| {
            setting_flags(match operation {
                2 | 3 => plain(first, first | second | FLAGS),
                5 | 6 if first == second => copy(first, 0, first),
                7 => plain(0, first | second),
                _ => copy(first, first | second, 0),
            })
        };

        Some(match (opcode, extension) {
            (0x00..=0x3F, _) => match opcode & 7 {
                0 | 1 => arithmetic(opcode as u8 >> 3, rm(size), reg(size)),
                2 | 3 => arithmetic(opcode as u8 >> 3, reg(size), rm(size)),
                4 | 5 => arithmetic(opcode as u8 >> 3, accumulator(size), 0),
                _ => return None,
            },
            (0x81 | 0x83, 4) => {
                setting_flags(copy(rm(size), rm(size), get_zero_parts(instruction.immediate)))
            }
            (0x80 | 0x81 | 0x83, _) => arithmetic(extension, rm(size), 0),
            (0x40..=0x4F, _) => {
                changing_flags(copy(opcode_register(word_size), opcode_register(word_size), 0))
            }
            (0xFE | 0xFF, 0 | 1) => changing_flags(copy(rm(size), rm(size), 0)),
            (0x50..=0x57, _) => plain(0, opcode_register(word_size)),
            (0xFF, 6) => plain(0, rm(size)),
            (0x58..=0x5F, _) => plain(opcode_register(word_size), 0),
            (0x68 | 0x6A | 0x90 | 0xE9 | 0xEB, _) => plain(0, 0),
            (0x69 | 0x6B, _) => changing_flags(copy(reg(word_size), rm(word_size), 0)),
            (0x0FAF, _) => changing_flags(copy(reg(size), reg(size) | rm(size), 0)),
            (0x70..=0x7F | 0x0F80..=0x0F8F, _) => plain(0, FLAGS),
            (0x0F90..=0x0F9F, _) => plain(rm(1), FLAGS),
            (0x84 | 0x85, _) => setting_flags(plain(0, reg(size) | rm(size))),
            (0xA8 | 0xA9, _) => setting_flags(plain(0, accumulator(size))),
            (0xF6 | 0xF7, 0) => setting_flags(plain(0, rm(size))),
            (0x88 | 0x89, _) => copy(rm(size), reg(size), 0),
            (0x8A | 0x8B, _) => copy(reg(size), rm(size), 0),
            (0x8D, _) => {
                let zeroed: Parts = match address {
                    _ if has_32_bit_address => 0,
                    0 => UPPER_HALVES | get_zero_parts(instruction.displacement),
                    _ => UPPER_HALVES,
                };
                Self { address: 0, ..copy(reg(word_size), address, zeroed) }
            }
            (0x8E, _) => plain(0, rm(2)),
            (0x99, _) => plain(get_register_parts(2, word_size), accumulator(word_size)),
            (0xA0 | 0xA1, _) => copy(accumulator(size), 0, 0),
            (0xA2 | 0xA3, _) => plain(0, accumulator(size)),
            (0xA4 | 0xA5, _) if prefixes.contains(&REP) && !has_32_bit_address => {
                let registers: Parts = (ECX | ESI | EDI) & !UPPER_HALVES;
                Self { zeroed: ECX & registers, ..plain(registers, registers) }
            }
            (0xB0..=0xB7, _) => plain(opcode_register(1), 0),
            (0xB8..=0xBF, _) => {
                copy(opcode_register(word_size), 0, get_zero_parts(instruction.immediate))
            }
            (0xC6 | 0xC7, _) => plain(rm(size), 0),
            // `shl`, `shr` and `sar` by a constant. A count of 0 would leave the flags unchanged.
            (0xC0 | 0xC1 | 0xD0 | 0xD1, 4 | 5 | 7) => {
                let count: i32 = if opcode >= 0xD0 { 1 } else { instruction.immediate & 31 };
                let effects: Self = match extension {
                    _ if count == 0 || is_relocated => return None,
                    4 if count < 16 => copy(rm(size), rm(size), 0),
                    5 if count >= 16 => {
                        Self { zeroed: rm(size) & UPPER_HALVES, ..plain(rm(size), rm(size)) }
                    }
                    _ => plain(rm(size), rm(size)),
                };
                setting_flags(effects)
            }
            (0xC0 | 0xC1 | 0xD0 | 0xD1, 0 | 1) => changing_flags(plain(rm(size), rm(size))),
            (0xD2 | 0xD3, 0 | 1 | 4 | 5 | 7) => {
                changing_flags(plain(rm(size), rm(size) | ECX & LOW_BYTES))
            }
            (0x0FA4 | 0x0FAC, _) => {
                changing_flags(plain(rm(word_size), rm(word_size) | reg(word_size)))
            }
            (0xF6 | 0xF7, 2) => copy(rm(size), rm(size), 0),
            (0xF6 | 0xF7, 3) => setting_flags(copy(rm(size), rm(size), 0)),
            // `mul` and `imul`, then `div` and `idiv`.
            (0xF7, 4..) => {
                let pair: Parts = accumulator(size) | get_register_parts(2, size);
                let implicit: Parts = if extension < 6 { accumulator(size) } else { pair };
                changing_flags(plain(pair, implicit | rm(size)))
            }
            (0x0FB6, _) => copy(reg(word_size), rm(1), HIGH_BYTES | UPPER_HALVES),
            (0x0FB7, _) => copy(reg(word_size), rm(2), UPPER_HALVES),
            (0x0FBE, _) => copy(reg(word_size), rm(1), 0),
            (0x0FBF, _) => copy(reg(word_size), rm(2), 0),
            _ => return None,
        })
    }
}

/// Returns the parts that form the address that `modrm` and `sib`, the byte after it, encode.
fn get_address_parts(modrm: u8, sib: Option<u8>, has_32_bit_address: bool) -> Parts {
    let (mode, rm) = (modrm >> 6, modrm & 7);
    let get_base_parts =
        |base: u8| if (mode, base) == (0, 5) { 0 } else { get_register_parts(base, 4) };
    match (mode, rm, sib) {
        (3, ..) => 0,
        (_, 4, Some(sib)) if has_32_bit_address => {
            // An index of ESP means that there is none.
            get_base_parts(sib & 7) | get_register_parts(sib >> 3 & 7, 4) & !ESP
        }
        _ if has_32_bit_address => get_base_parts(rm),
        (0, 6, _) => 0,
        _ => {
            let registers = [EBX | ESI, EBX | EDI, EBP | ESI, EBP | EDI, ESI, EDI, EBP, EBX];
            registers[usize::from(rm)] & !UPPER_HALVES
        }
    }
}
