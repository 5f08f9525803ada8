//! An instruction decoder for 16-bit code, limited to a 386 without an FPU.

use std::fmt;
use std::ops::Range;

/// The operand-size prefix, which LLVM puts on nearly everything.
pub const OPERAND_SIZE: u8 = 0x66;
/// The address-size prefix, which LLVM puts on nearly every memory operand.
pub const ADDRESS_SIZE: u8 = 0x67;
/// All instruction prefixes.
pub const PREFIXES: [u8; 11] =
    [OPERAND_SIZE, ADDRESS_SIZE, 0x26, 0x2E, 0x36, 0x3E, 0x64, 0x65, 0xF0, 0xF2, 0xF3];
/// The opcode of `nop`.
pub const NOP: u8 = 0x90;
const TWO_BYTE: u8 = 0x0F;

/// One decoded instruction.
#[derive(Clone, Copy, Debug)]
pub struct Instruction {
    /// The instruction's offset in the code.
    pub offset: usize,
    /// The length in bytes, including prefixes.
    pub len: usize,
    /// The opcode: one byte, or `0F` and one byte.
    pub opcode: u16,
    /// Whether the operand-size prefix is present, which selects 32-bit operands.
    pub has_32_bit_operands: bool,
    /// The ModR/M byte, if present.
    pub modrm: Option<u8>,
    /// The displacement of a memory operand.
    pub displacement: i32,
    /// The immediate operand or branch distance, sign-extended.
    pub immediate: i32,
    immediate_len: usize,
    displacement_len: usize,
}

/// An instruction's control flow, in the forms that compiled code uses between functions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    /// `call rel32`.
    Call,
    /// A 32-bit `call` through memory.
    CallThroughMemory,
    /// A 32-bit `call` through this register.
    CallThroughRegister(u8),
    /// `jmp rel16`, or a conditional jump with a 16-bit displacement.
    Jump,
    /// A 32-bit `jmp` through memory.
    JumpThroughMemory,
    /// A 32-bit `jmp` through this register.
    JumpThroughRegister(u8),
    /// A 32-bit `ret`, with or without a count.
    Return,
    /// Any other instruction, including the 16-bit and far branches that assembly uses internally.
    Other,
}

impl Instruction {
    /// Returns the offset of the next instruction.
    pub fn end(&self) -> usize {
        self.offset + self.len
    }

    /// Returns the offset of the immediate operand in the code.
    pub fn immediate_offset(&self) -> usize {
        self.end() - self.immediate_len
    }

    /// Returns whether `field`, a range of the code, is the displacement or an immediate operand.
    pub(super) fn has_operand_at(&self, field: &Range<usize>) -> bool {
        let (start, end) = (self.immediate_offset(), self.end());
        // A far pointer's offset and segment are separate fields.
        let is_far_pointer = matches!(self.opcode, 0x9A | 0xEA);
        *field == (start - self.displacement_len..start)
            || *field == (start..end)
            || (is_far_pointer && start <= field.start && field.end <= end)
    }

    /// Returns the ModR/M byte's `reg` field: a register or an opcode extension.
    pub fn extension(&self) -> Option<u8> {
        self.modrm.map(|modrm| modrm >> 3 & 7)
    }

    /// Returns the register operand if the instruction is `bswap`.
    pub fn swapped_register(&self) -> Option<u8> {
        matches!(self.opcode, 0x0FC8..=0x0FCF).then_some(self.opcode as u8 & 7)
    }

    /// Returns the target offset if the instruction is a relative jump, loop or call.
    pub fn destination(&self) -> Option<isize> {
        matches!(self.opcode, 0x70..=0x7F | 0xE0..=0xE3 | 0xE8 | 0xE9 | 0xEB | 0x0F80..=0x0F8F)
            .then(|| self.end() as isize + self.immediate as isize)
    }

    /// Classifies the instruction's control flow.
    pub fn flow(&self) -> Flow {
        let register = self.modrm.filter(|modrm| modrm >> 6 == 3).map(|modrm| modrm & 7);
        match (self.has_32_bit_operands, self.opcode, self.extension(), register) {
            (true, 0xE8, ..) => Flow::Call,
            (true, 0xC2 | 0xC3, ..) => Flow::Return,
            (true, 0xFF, Some(2), None) => Flow::CallThroughMemory,
            (true, 0xFF, Some(2), Some(register)) => Flow::CallThroughRegister(register),
            (true, 0xFF, Some(4), None) => Flow::JumpThroughMemory,
            (true, 0xFF, Some(4), Some(register)) => Flow::JumpThroughRegister(register),
            (false, 0xE9 | 0x0F80..=0x0F8F, ..) => Flow::Jump,
            _ => Flow::Other,
        }
    }
}

/// An instruction that a 386 without an FPU cannot run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DecodeError {
    /// The instruction's offset in the code.
    pub offset: usize,
    /// The cause of the error.
    pub reason: DecodeErrorKind,
}

/// The reason why an instruction cannot be decoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecodeErrorKind {
    /// An x87 instruction.
    NeedsFpu,
    /// An instruction of the 486 or later, or an undefined opcode.
    NotOn386,
    /// An instruction that extends past the end of the code.
    Truncated,
}

impl fmt::Display for DecodeErrorKind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::NeedsFpu => "an x87 instruction, which needs an FPU",
            Self::NotOn386 => "an instruction that a 386 does not have",
            Self::Truncated => "a truncated instruction",
        })
    }
}

/// Decodes `code` until its end or the first error. `bswap` is accepted, because LLVM emits it even
/// for a 386 and the post-linker replaces it.
pub fn decode_all(code: &[u8]) -> impl Iterator<Item = Result<Instruction, DecodeError>> {
    let mut offset = 0;
    std::iter::from_fn(move || {
        let decoded = (offset < code.len()).then(|| decode(code, offset))?;
        let decoded = decoded.map_err(|reason| DecodeError { offset, reason });
        offset = decoded.map_or(code.len(), |instruction| instruction.end());
        Some(decoded)
    })
}

/// Reads up to four `bytes` as a little-endian integer, sign-extended.
pub(super) fn read_signed(bytes: &[u8]) -> i32 {
    let mut high_to_low = bytes.iter().take(4).rev();
    let top = high_to_low.next().map_or(0, |&byte| i32::from(byte as i8));
    high_to_low.fold(top, |value, &byte| value << 8 | i32::from(byte))
}

fn decode(code: &[u8], offset: usize) -> Result<Instruction, DecodeErrorKind> {
    let mut end = offset;
    let mut take = |count: usize| {
        end += count;
        code.get(end - count..end).ok_or(DecodeErrorKind::Truncated)
    };

    let (mut has_32_bit_operands, mut has_32_bit_address) = (false, false);
    let opcode = loop {
        match take(1)?[0] {
            OPERAND_SIZE => has_32_bit_operands = true,
            ADDRESS_SIZE => has_32_bit_address = true,
            prefix if PREFIXES.contains(&prefix) => {}
            TWO_BYTE => break u16::from_be_bytes([TWO_BYTE, take(1)?[0]]),
            opcode => break opcode.into(),
        }
    };
    let size = |has_32_bit_operands| if has_32_bit_operands { 4 } else { 2 };
    let (has_modrm, mut immediate_len) =
        get_operand_format(opcode, size(has_32_bit_operands), size(has_32_bit_address))?;

    let (mut modrm, mut displacement, mut displacement_len) = (None, 0, 0);
    if has_modrm {
        let byte = take(1)?[0];
        let (mode, extension, mut base) = (byte >> 6, byte >> 3 & 7, byte & 7);
        if has_32_bit_address && mode != 3 && base == 4 {
            base = take(1)?[0] & 7;
        }
        let no_base = if has_32_bit_address { 5 } else { 6 };
        displacement_len = match mode {
            0 if base != no_base => 0,
            0 | 2 => size(has_32_bit_address),
            1 => 1,
            _ => 0,
        };
        displacement = read_signed(take(displacement_len)?);
        match (opcode, extension) {
            // Of this group, only `test` has an immediate.
            (0xF6, 0) => immediate_len = 1,
            (0xF7, 0) => immediate_len = size(has_32_bit_operands),
            (0x8F | 0xC6 | 0xC7, 1..) | (0xF6 | 0xF7, 1) | (0xFE, 2..) | (0xFF, 7) => {
                return Err(DecodeErrorKind::NotOn386);
            }
            (0x0F01, 5 | 7) | (0x0FBA, 0..=3) => return Err(DecodeErrorKind::NotOn386),
            (0x8C, 6..) | (0x8E, 1 | 6..) | (0x0F20 | 0x0F22, 1 | 4..) => {
                return Err(DecodeErrorKind::NotOn386);
            }
            // These opcodes take only a memory operand, and those of the next arm only a register.
            (0x62 | 0x8D | 0xC4 | 0xC5 | 0x0FB2 | 0x0FB4 | 0x0FB5, _)
            | (0xFF, 3 | 5)
            | (0x0F01, 0..=3)
                if mode == 3 =>
            {
                return Err(DecodeErrorKind::NotOn386);
            }
            (0x0F20..=0x0F23, _) if mode != 3 => return Err(DecodeErrorKind::NotOn386),
            _ => {}
        }
        modrm = Some(byte);
    }
    let immediate = read_signed(take(immediate_len)?);
    Ok(Instruction {
        offset,
        len: end - offset,
        opcode,
        has_32_bit_operands,
        modrm,
        displacement,
        immediate,
        immediate_len,
        displacement_len,
    })
}

/// Returns whether `opcode` has a ModR/M byte, and the length of its immediate operand.
fn get_operand_format(
    opcode: u16,
    operand_size: usize,
    address_size: usize,
) -> Result<(bool, usize), DecodeErrorKind> {
    Ok(match opcode {
        // Eight arithmetic operations in six forms each, and one-byte instructions between them.
        0x00..=0x3F => match opcode & 7 {
            0..=3 => (true, 0),
            4 => (false, 1),
            5 => (false, operand_size),
            _ => (false, 0),
        },
        0x9B | 0xD8..=0xDF => return Err(DecodeErrorKind::NeedsFpu),

        0x40..=0x61 | 0x6C..=0x6F | 0x90..=0x99 | 0x9C..=0x9F | 0xA4..=0xA7 | 0xAA..=0xAF => {
            (false, 0)
        }
        0xC3 | 0xC9 | 0xCB | 0xCC | 0xCE | 0xCF | 0xD7 | 0xEC..=0xEF | 0xF4 | 0xF5 => (false, 0),
        0xF8..=0xFD | 0x0F06 | 0x0F0B | 0x0FA0 | 0x0FA1 | 0x0FA8 | 0x0FA9 => (false, 0),
        0x0FC8..=0x0FCF => (false, 0),
        0x6A | 0x70..=0x7F | 0xA8 | 0xB0..=0xB7 | 0xCD | 0xD4 | 0xD5 | 0xE0..=0xE7 | 0xEB => {
            (false, 1)
        }
        0xC2 | 0xCA => (false, 2),
        0xC8 => (false, 3),
        0x68 | 0xA9 | 0xB8..=0xBF | 0xE8 | 0xE9 | 0x0F80..=0x0F8F => (false, operand_size),
        0x9A | 0xEA => (false, operand_size + 2),
        0xA0..=0xA3 => (false, address_size),

        0x62 | 0x84..=0x8F | 0xC4 | 0xC5 | 0xD0..=0xD3 | 0xF6 | 0xF7 | 0xFE | 0xFF => (true, 0),
        0x0F01 | 0x0F20..=0x0F23 | 0x0F90..=0x0F9F | 0x0FA3 | 0x0FA5 | 0x0FAB | 0x0FAD => (true, 0),
        0x0FAF | 0x0FB2..=0x0FB7 | 0x0FBB..=0x0FBF => (true, 0),
        0x6B | 0x80 | 0x83 | 0xC0 | 0xC1 | 0xC6 | 0x0FA4 | 0x0FAC | 0x0FBA => (true, 1),
        0x69 | 0x81 | 0xC7 => (true, operand_size),

        _ => return Err(DecodeErrorKind::NotOn386),
    })
}
