//! Checks that a 386 without an FPU can run every function, and that each function decodes
//! correctly.

use std::collections::HashSet;

use super::program::{Field, Item, Kind, Program, Reference};
use super::x86::{
    DecodeError, {self},
};
use crate::{Result, bail};

pub fn check(program: &Program) -> Result<()> {
    for (_, function) in program.items_of(Kind::Code) {
        let defect = find_unsupported_instruction(function)
            .or_else(|| find_misaligned_jump(function))
            .or_else(|| find_misplaced_reference(function));
        if let Some((offset, description)) = defect {
            let bytes: Vec<_> =
                function.bytes[offset..].iter().take(4).map(|byte| format!("{byte:02X}")).collect();
            bail!(
                "`{}` has {description} ({} at offset {offset:#x}).\n\
                 Use only 386 instructions in assembly, keep data out of it, and set no `target-cpu`.",
                function.name,
                bytes.join(" "),
            );
        }
    }
    Ok(())
}

fn find_unsupported_instruction(function: &Item) -> Option<(usize, String)> {
    let DecodeError { offset, reason } =
        x86::decode_all(&function.bytes).find_map(|decoded| decoded.err())?;
    Some((offset, reason.to_string()))
}

/// Finds a relocated field that is not an instruction's displacement or immediate operand.
fn find_misplaced_reference(function: &Item) -> Option<(usize, String)> {
    let instructions = function.instructions();
    let is_operand = |reference: &&Reference| {
        let is_16_bit = matches!(reference.field, Field::Absolute16 | Field::Relative16 { .. });
        let field = reference.field_offset..reference.field_offset + if is_16_bit { 2 } else { 4 };
        let index = instructions.partition_point(|instruction| instruction.end() <= field.start);
        instructions.get(index).is_some_and(|instruction| instruction.has_operand_at(&field))
    };
    let reference = function.references.iter().find(|reference| !is_operand(reference))?;
    Some((reference.field_offset, "data among its code: an address that is not an operand".into()))
}

/// Finds a branch whose target is not an instruction boundary. Most data decodes as instructions,
/// so such a branch, over the data or inside it, is the evidence of data in the code.
fn find_misaligned_jump(function: &Item) -> Option<(usize, String)> {
    let instructions = function.instructions();
    let boundaries = function.collect_instruction_boundaries();
    let relocated_offsets: HashSet<_> =
        function.references.iter().map(|reference| reference.field_offset).collect();
    let misaligned = instructions.iter().find(|jump| {
        jump.destination().is_some_and(|target| !boundaries.contains(&target))
            && !relocated_offsets.contains(&jump.immediate_offset())
    })?;
    Some((
        misaligned.offset,
        "data among its code, or a jump into the middle of an instruction".into(),
    ))
}
