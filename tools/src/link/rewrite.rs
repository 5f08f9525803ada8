//! Rewrites LLVM's instructions for a 386 in real mode: far calls and returns, and no `bswap`.
//!
//! LLVM's 32-bit `call` pushes four bytes, as a far call does, so calls and returns can become far
//! ones of the same length with no change to the stack layout. A longer replacement goes in a thunk
//! at the end of its function.

use std::collections::HashMap;

use super::program::{Field, Item, Kind, Program, Reference, Target};
use super::x86::{Flow, Instruction, NOP, OPERAND_SIZE};
use crate::{Result, bail};

/// The call model: how functions call each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CallModel {
    /// Near calls within one segment, as compiled.
    Near,
    /// Far calls between segments. A function pointer is an offset and a segment.
    Far,
}

/// A DS segment override, used as padding on an instruction that has no memory operand.
const PADDING_PREFIX: u8 = 0x3E;
const NEAR_CALL: u8 = 0xE8;
const NEAR_RETURN: u8 = 0xC3;
const FAR_CALL: u8 = 0x9A;
const FAR_JUMP: u8 = 0xEA;
const FAR_RETURN: u8 = 0xCB;
const PUSH: u8 = 0x50;

pub fn apply(program: &mut Program, model: CallModel) -> Result<()> {
    let items = program.items.iter_mut().enumerate();
    for (index, function) in items.filter(|(_, item)| item.kind == Kind::Code) {
        let reference_indices =
            function.references.iter().map(|reference| reference.field_offset).zip(0..).collect();
        let mut rewriter =
            Rewriter { function, reference_indices, thunks: Vec::new(), thunk_calls: Vec::new() };
        for instruction in rewriter.function.instructions() {
            if let Some(register) = instruction.swapped_register() {
                rewriter.call_thunk(&instruction, encode_byte_swap(register))?;
            } else if model == CallModel::Far {
                rewriter.make_far(&instruction)?;
            }
        }
        let thunk_calls = rewriter.thunk_calls;
        function.size = function.bytes.len();
        let stays_near = |reference: &Reference| {
            matches!(reference.field, Field::Relative32 | Field::Relative16 { trampoline: None })
        };
        if model == CallModel::Far && function.references.iter().any(stays_near) {
            bail!(
                "`{}` reaches another function by a branch that cannot be made far. \
                 In assembly, use `calll` or a plain `jmp`.",
                function.name
            );
        }
        // A thunk can be over 32 KB from its caller. A reference resolves modulo 64 KB, as IP wraps.
        function.references.extend(thunk_calls.into_iter().map(|(field_offset, thunk_offset)| {
            Reference {
                field_offset,
                field: Field::Relative16 { trampoline: None },
                target: Target::Item(index),
                addend: thunk_offset as i32,
            }
        }));
    }
    Ok(())
}

struct Rewriter<'a> {
    function: &'a mut Item,
    /// The index of each compiled reference, by the offset of its field.
    reference_indices: HashMap<usize, usize>,
    /// The code and offset of each thunk added to the function.
    thunks: Vec<(Vec<u8>, usize)>,
    /// For each call to a thunk, the offsets of its operand and of the thunk.
    thunk_calls: Vec<(usize, usize)>,
}

impl Rewriter<'_> {
    fn make_far(&mut self, instruction: &Instruction) -> Result<()> {
        let operand_offset = instruction.immediate_offset();
        match instruction.flow() {
            Flow::Call => {
                self.function.bytes[instruction.offset..operand_offset].fill(PADDING_PREFIX);
                self.function.bytes[operand_offset - 1] = FAR_CALL;
                self.find_reference(operand_offset).expect("every call has a target").field =
                    Field::Absolute32;
            }
            Flow::Return if instruction.opcode == u16::from(NEAR_RETURN) => {
                self.replace(instruction, &[FAR_RETURN]);
            }
            Flow::Return => {
                let [low, high] = (instruction.immediate as u16).to_le_bytes();
                self.replace(instruction, &[FAR_RETURN - 1, low, high]);
            }
            Flow::CallThroughMemory | Flow::JumpThroughMemory => {
                let bytes = &mut self.function.bytes[instruction.offset..instruction.end()];
                let opcode = bytes.iter().position(|&byte| byte == 0xFF).expect("the opcode is FF");
                // A segment override cannot be the padding here: a kernel's DS differs from its SS.
                let size = bytes
                    .iter()
                    .position(|&byte| byte == OPERAND_SIZE)
                    .expect("a 32-bit branch has the operand-size prefix");
                bytes[..=size].rotate_right(1);
                bytes[0] = NOP;
                // The far forms are /3 and /5.
                bytes[opcode + 1] += 1 << 3;
            }
            Flow::JumpThroughRegister(register) => {
                self.replace(instruction, &encode_far_jump(register))
            }
            Flow::CallThroughRegister(register) => {
                // Widen the near return address: `push word [esp]`, `mov [esp + 2], cs`.
                let widen = [0x67, 0xFF, 0x34, 0x24, 0x67, 0x8C, 0x4C, 0x24, 0x02];
                self.call_thunk(instruction, [&widen[..], &encode_far_jump(register)].concat())?;
            }
            Flow::Jump => self.add_trampoline(operand_offset),
            Flow::Other => {}
        }
        Ok(())
    }

    /// Appends a far jump for the tail call whose operand is at `operand_offset`. The layout uses
    /// that trampoline if the target is in another segment.
    fn add_trampoline(&mut self, operand_offset: usize) {
        let trampoline = self.function.bytes.len();
        let Some(jump) = self.find_reference(operand_offset) else { return };
        jump.field = Field::Relative16 { trampoline: Some(trampoline) };
        let far_reference =
            Reference { field_offset: trampoline + 1, field: Field::Absolute32, ..*jump };
        self.function.references.push(far_reference);
        self.function.bytes.extend([FAR_JUMP, 0, 0, 0, 0]);
    }

    fn call_thunk(&mut self, instruction: &Instruction, thunk: Vec<u8>) -> Result<()> {
        const CALL_LEN: usize = 3;
        if instruction.len < CALL_LEN {
            bail!("`{}` has a 16-bit `bswap`, which no CPU defines", self.function.name);
        }
        let existing =
            self.thunks.iter().find(|(existing, _)| *existing == thunk).map(|&(_, offset)| offset);
        let offset = existing.unwrap_or_else(|| {
            let offset = self.function.bytes.len();
            self.function.bytes.extend(&thunk);
            self.thunks.push((thunk, offset));
            offset
        });
        self.thunk_calls.push((instruction.offset + 1, offset));
        self.replace(instruction, &[NEAR_CALL, 0, 0]);
        Ok(())
    }

    fn replace(&mut self, instruction: &Instruction, replacement: &[u8]) {
        let bytes = &mut self.function.bytes[instruction.offset..instruction.end()];
        bytes.fill(NOP);
        bytes[..replacement.len()].copy_from_slice(replacement);
    }

    fn find_reference(&mut self, offset: usize) -> Option<&mut Reference> {
        self.function.references.get_mut(*self.reference_indices.get(&offset)?)
    }
}

/// Encodes a far jump through `register`: `push r32`, `retf`.
fn encode_far_jump(register: u8) -> [u8; 3] {
    [OPERAND_SIZE, PUSH + register, FAR_RETURN]
}

/// Encodes `bswap` of `register` for a 386, preserving the flags: `pushf`, `rol r16, 8`,
/// `rol r32, 16`, `rol r16, 8`, `popf`.
fn encode_byte_swap(register: u8) -> Vec<u8> {
    let rotate = |bits| [0xC1, 0xC0 + register, bits];
    [&[0x9C][..], &rotate(8), &[OPERAND_SIZE], &rotate(16), &rotate(8), &[0x9D, NEAR_RETURN]]
        .concat()
}
