//! Replaces the instructions of compiled functions with shorter ones, and updates every branch and
//! relocation.

use std::collections::{BTreeSet, HashMap};

use super::program::{Field, Item, Kind, Program, Target};
use super::x86::Instruction;

/// The new encoding of an instruction, which may be empty. If it is longer than the old one, every
/// short jump across it must stay in range.
#[derive(Clone)]
pub struct Encoding {
    pub bytes: Vec<u8>,
    /// The former offset of the operand that went from 32 bits to 16, if one did, and the field
    /// that a relocation of it becomes. Other relocations keep their distance from the end.
    pub narrowed_operand: Option<(usize, Field)>,
}

impl From<Vec<u8>> for Encoding {
    fn from(bytes: Vec<u8>) -> Self {
        Self { bytes, narrowed_operand: None }
    }
}

/// The item indices of the functions whose instructions may change length.
pub struct EditableFunctions(BTreeSet<usize>);

impl EditableFunctions {
    pub fn new(program: &Program) -> Self {
        let mut boundaries: HashMap<usize, _> = (program.items_of(Kind::Code))
            .filter(|(_, function)| !function.is_assembly())
            .map(|(index, function)| (index, function.collect_instruction_boundaries()))
            .collect();
        for reference in program.items.iter().flat_map(|item| &item.references) {
            // Assembly that takes the 16-bit address of its own code may depend on instruction
            // lengths. An address that is not on a boundary has no equivalent afterwards.
            if let Target::Item(index) = reference.target
                && let Some(offsets) = boundaries.get(&index)
                && (reference.field == Field::Absolute16
                    || !offsets.contains(&(reference.addend as isize)))
            {
                boundaries.remove(&index);
            }
        }
        Self(boundaries.into_keys().collect())
    }

    pub fn indices(&self) -> impl Iterator<Item = usize> {
        self.0.iter().copied()
    }

    /// Re-encodes each function with `encode(index, function, entry_offsets)`, which returns an
    /// encoding for each instruction. `entry_offsets` are the offsets that relocations refer to.
    pub fn reencode(
        &self,
        program: &mut Program,
        encode: impl Fn(usize, &Item, &[usize]) -> Vec<Encoding>,
    ) {
        let mut entry_offsets: HashMap<usize, Vec<usize>> = program.collect_entry_offsets();
        let mut offset_maps = HashMap::new();
        for index in self.indices() {
            let function: &mut Item = &mut program.items[index];
            let offsets: Vec<usize> = entry_offsets.remove(&index).unwrap_or_default();
            let encodings: Vec<Encoding> = encode(index, function, &offsets);
            offset_maps.insert(index, replace_instructions(function, encodings));
        }
        for reference in program.items.iter_mut().flat_map(|item| &mut item.references) {
            if let Target::Item(index) = reference.target
                && let Some(new_offsets) = offset_maps.get(&index)
            {
                reference.addend = new_offsets[&(reference.addend as usize)] as i32;
            }
        }
    }
}

/// An instruction and its new encoding.
struct Reencoded {
    old: Instruction,
    bytes: Vec<u8>,
    narrowed_operand: Option<(usize, Field)>,
    /// The former offset of the target, for a branch within the function.
    destination: Option<usize>,
}

/// Replaces the code of `function` with `encodings`, and returns a map from old to new instruction
/// offsets.
fn replace_instructions(function: &mut Item, encodings: Vec<Encoding>) -> HashMap<usize, usize> {
    let relocated_offsets: BTreeSet<usize> =
        function.references.iter().map(|reference| reference.field_offset).collect();
    let mut code: Vec<Reencoded> = (function.instructions().into_iter().zip(encodings))
        .map(|(old, Encoding { bytes, narrowed_operand })| {
            let destination: Option<usize> = old
                .destination()
                .filter(|_| !relocated_offsets.contains(&old.immediate_offset()))
                .map(|target| target as usize);
            Reencoded { old, bytes, narrowed_operand, destination }
        })
        .collect();
    let new_offsets = relax_branches(&mut code, function.size);

    let find_entry = |offset: usize| &code[code.partition_point(|entry| entry.old.end() <= offset)];
    function.references.retain(|reference| !find_entry(reference.field_offset).bytes.is_empty());
    for reference in &mut function.references {
        let Reencoded { old, bytes, narrowed_operand, .. } = find_entry(reference.field_offset);
        let mut from_end = old.end() - reference.field_offset;
        if let Some((offset, field)) = *narrowed_operand
            && offset == reference.field_offset
        {
            (reference.field, from_end) = (field, from_end - 2);
        }
        reference.field_offset = new_offsets[&old.offset] + bytes.len() - from_end;
        if let Field::Relative16 { trampoline: Some(trampoline) } = &mut reference.field {
            *trampoline = new_offsets[trampoline];
        }
    }
    function.bytes = code.into_iter().flat_map(|entry| entry.bytes).collect();
    function.size = function.bytes.len();
    new_offsets
}

/// Converts jumps to their short form where in range and recomputes all branch displacements.
/// Returns a map from old to new instruction offsets.
fn relax_branches(code: &mut [Reencoded], old_end: usize) -> HashMap<usize, usize> {
    let compute_offsets = |code: &[Reencoded]| {
        let (mut new_offsets, mut offset) = (HashMap::new(), 0);
        for entry in code {
            new_offsets.insert(entry.old.offset, offset);
            offset += entry.bytes.len();
        }
        new_offsets.insert(old_end, offset);
        new_offsets
    };
    let compute_distance = |new_offsets: &HashMap<_, usize>, jump: &Reencoded| {
        Some(new_offsets[&jump.destination?] as i32 - new_offsets[&jump.old.end()] as i32)
    };

    // No instruction grows from here on, so a jump that is in range now stays in range when others shrink.
    let before = compute_offsets(code);
    for jump in code.iter_mut() {
        let fits_short_jump =
            compute_distance(&before, jump).is_some_and(|distance| i8::try_from(distance).is_ok());
        match jump.bytes[..] {
            [0xE9, _, _] if fits_short_jump => jump.bytes = vec![0xEB, 0],
            [0x0F, condition, _, _] if fits_short_jump => jump.bytes = vec![condition - 0x10, 0],
            _ => {}
        }
    }
    let after = compute_offsets(code);
    for jump in code {
        if let Some(distance) = compute_distance(&after, jump) {
            let (len, old) = (jump.bytes.len(), jump.old);
            let width = if len < old.len { 1 } else { old.end() - old.immediate_offset() };
            jump.bytes[len - width..].copy_from_slice(&distance.to_le_bytes()[..width]);
        }
    }
    after
}
