//! Re-encodes compiled functions with the 16-bit forms that LLVM never selects.
//!
//! Every valid address is below 64 KB, so `[ebp - 8]` and `[bp - 8]` are the same address, and the
//! second needs no prefix and at most a 16-bit displacement. Games are compiled with frame pointers
//! for this reason: there is no 16-bit form of `[esp + 8]`.

use std::collections::{HashMap, HashSet};

use super::dataflow::LiveArguments;
use super::effects::REP;
use super::program::{Field, Item, Kind, Program, Reference, Target};
use super::reencode::{EditableFunctions, Encoding};
use super::x86::{ADDRESS_SIZE, Instruction, OPERAND_SIZE, PREFIXES};
use super::{calls, narrow};

const LEA: u16 = 0x8D;
const ADD_SP: u8 = 0xC4;
const SUB_SP: u8 = 0xEC;
const EBP: u8 = 5;
/// The ModR/M bits of a memory operand that is only a 16-bit displacement.
const DISPLACEMENT_ONLY: u8 = 6;

pub fn apply(program: &mut Program) {
    let editable = EditableFunctions::new(program);
    let functions: HashSet<_> = program.items_of(Kind::Code).map(|(index, _)| index).collect();
    let data_sizes: HashMap<usize, usize> = (program.items.iter().enumerate())
        .filter(|(_, item)| item.kind != Kind::Code)
        .map(|(index, item)| (index, item.size))
        .collect();
    let shorten =
        |_, function: &Item, _: &[usize]| shorten_function(function, &functions, &data_sizes);
    editable.reencode(program, shorten);
    let live_arguments: LiveArguments = narrow::apply(program, &editable);
    // A `lea` whose result is now 16 bits wide can also have a 16-bit address.
    editable.reencode(program, shorten);
    calls::apply(program, &editable, &live_arguments);
}

/// Returns the encoding of each instruction of `function` with 16-bit addresses and constants.
fn shorten_function(
    function: &Item,
    functions: &HashSet<usize>,
    data_sizes: &HashMap<usize, usize>,
) -> Vec<Encoding> {
    let instructions = function.instructions();
    let get_bytes =
        |instruction: &Instruction| &function.bytes[instruction.offset..instruction.end()];
    let allocates_frame = |instruction: &&Instruction| {
        adjusts_stack(instruction) && instruction.modrm == Some(SUB_SP)
    };
    let frame_size = instructions.iter().find(allocates_frame).map_or(0, |sub| sub.immediate);

    let references_by_offset: HashMap<usize, Reference> =
        function.references.iter().map(|&reference| (reference.field_offset, reference)).collect();
    // An address outside its static may be a negative number, to which an index is added later.
    let is_near_address = |reference: &Reference| match reference.target {
        Target::Item(index) => {
            data_sizes.get(&index).is_some_and(|&size| (0..size as i32).contains(&reference.addend))
        }
        Target::Value(_) => false,
    };
    let reencode = |old: &Instruction| -> (Vec<u8>, Option<usize>) {
        let (bytes, last_operand) = (get_bytes(old), old.end().wrapping_sub(4));
        let fits_16_bits = references_by_offset
            .get(&last_operand)
            .map_or(bytes.ends_with(&[0, 0]), is_near_address);
        if let Some(bytes) = narrow_constant(bytes).filter(|_| fits_16_bits) {
            return (bytes, Some(last_operand));
        }
        let displacement = old.immediate_offset().wrapping_sub(4);
        let target = references_by_offset.get(&displacement).map(|reference| reference.target);
        let is_in_code = matches!(target, Some(Target::Item(index)) if functions.contains(&index));
        match narrow_address(old, bytes, target.is_some(), frame_size).filter(|_| !is_in_code) {
            Some(bytes) if old.len - bytes.len() > 1 => (bytes, Some(displacement)),
            Some(bytes) => (bytes, None),
            None => (remove_redundant_prefix(old, bytes), None),
        }
    };
    let create_encoding = |(bytes, operand): (Vec<u8>, Option<usize>)| Encoding {
        bytes,
        narrowed_operand: operand.map(|offset| (offset, Field::Absolute16)),
    };
    instructions.iter().map(reencode).map(create_encoding).collect()
}

/// Returns the 16-bit form of an instruction that ends in a 32-bit constant or absolute address,
/// which the caller checks is below 65,536.
fn narrow_constant(bytes: &[u8]) -> Option<Vec<u8>> {
    match *bytes {
        // `mov r32, imm32` becomes `lea r32, [disp16]`, which zero-extends and takes as long.
        [OPERAND_SIZE, opcode @ 0xB8..=0xBF, low, high, _, _] => {
            Some(vec![OPERAND_SIZE, LEA as u8, (opcode & 7) << 3 | DISPLACEMENT_ONLY, low, high])
        }
        // `mov` between the accumulator and an absolute address.
        [ADDRESS_SIZE, opcode @ 0xA0..=0xA3, low, high, _, _] => Some(vec![opcode, low, high]),
        [ADDRESS_SIZE, OPERAND_SIZE, opcode @ 0xA0..=0xA3, low, high, _, _] => {
            Some(vec![OPERAND_SIZE, opcode, low, high])
        }
        _ => None,
    }
}

/// Re-encodes `old` with the base BX, BP, SI or DI, if its address is EBX, EBP, ESI or EDI plus a
/// constant.
fn narrow_address(
    old: &Instruction,
    bytes: &[u8],
    is_relocated: bool,
    frame_size: i32,
) -> Option<Vec<u8>> {
    let prefixes = bytes.iter().take_while(|byte| PREFIXES.contains(byte)).count();
    let prefix = bytes[..prefixes].iter().position(|&byte| byte == ADDRESS_SIZE)?;
    let (mode, base) = old.modrm.map(|modrm| (modrm >> 6, modrm & 7))?;
    let narrow_base = match (mode, base) {
        (0..=2, 3) => 7,
        (1..=2, EBP) => 6,
        (0..=2, 6) => 4,
        (0..=2, 7) => 5,
        _ => return None,
    };
    // `lea` also does arithmetic, so only a local variable's address is certain to fit 16 bits.
    let is_local =
        base == EBP && !is_relocated && (-frame_size.max(0) - 16..128).contains(&old.displacement);
    if old.opcode == LEA && old.has_32_bit_operands && !is_local {
        return None;
    }
    let mut bytes = bytes.to_vec();
    let modrm = prefixes + if old.opcode > 0xFF { 2 } else { 1 };
    bytes[modrm] = bytes[modrm] & !7 | narrow_base;
    if mode == 2 {
        bytes.drain(modrm + 3..modrm + 5);
    }
    bytes.remove(prefix);
    Some(bytes)
}

fn adjusts_stack(instruction: &Instruction) -> bool {
    instruction.has_32_bit_operands
        && matches!((instruction.opcode, instruction.modrm), (0x81 | 0x83, Some(ADD_SP | SUB_SP)))
}

/// Removes redundant prefixes: the operand size of a stack adjustment, since the high half of ESP
/// stays zero, the address size of `rep movs`, and a far call's padding.
fn remove_redundant_prefix(old: &Instruction, bytes: &[u8]) -> Vec<u8> {
    match bytes {
        [OPERAND_SIZE, opcode @ 0x81, modrm, low, high, ..] if adjusts_stack(old) => {
            vec![*opcode, *modrm, *low, *high]
        }
        [OPERAND_SIZE, rest @ ..] if adjusts_stack(old) => rest.into(),
        [REP, ADDRESS_SIZE, OPERAND_SIZE, 0xA5] => vec![REP, OPERAND_SIZE, 0xA5],
        [_, rest @ ..] if old.opcode == 0x9A && old.len == 6 => rest.into(),
        _ => bytes.into(),
    }
}
