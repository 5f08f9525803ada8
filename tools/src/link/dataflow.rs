//! Data-flow analyses of a compiled function: which register parts are live, and which are zero.
//!
//! Both are conservative. An instruction with no [`Effects`] reads every part and may change any,
//! so inline assembly needs no special case.

use std::collections::HashMap;

use super::effects::{ALL_PARTS, EAX, ECX, EDX, ESP, Effects, FLAGS, Parts, UPPER_HALVES};
use super::program::{Item, Reference, Target};
use super::x86::{Flow, Instruction};

/// The registers in which a compiled function may take arguments. It preserves the others.
pub const SCRATCH_REGISTERS: Parts = EAX | ECX | EDX;
const FAR_CALL: u16 = 0x9A;
const UD2: u16 = 0x0F0B;

/// For each compiled function's item index, the parts of the scratch registers that it may read or
/// pass on to its caller.
pub type LiveArguments = HashMap<usize, Parts>;

/// An instruction in a control-flow graph.
pub struct Node {
    pub instruction: Instruction,
    pub effects: Option<Effects>,
    pub is_relocated: bool,
    /// The item index of the function whose start the instruction calls.
    pub callee: Option<usize>,
    successors: Vec<usize>,
    /// The parts that code outside the graph may read after the instruction.
    live_at_exit: Parts,
}

impl Node {
    /// Returns whether only the low 16 bits of the result matter, if `live` are live afterwards.
    pub fn is_truncated(&self, live: Parts) -> bool {
        self.effects.is_some_and(|effects| {
            effects.is_truncatable
                && effects.destination & UPPER_HALVES & live == 0
                && !(effects.changes_flags && live & FLAGS != 0)
        })
    }

    fn compute_live_before(&self, live: Parts, live_arguments: &LiveArguments) -> Parts {
        if let Some(arguments) = self.callee.and_then(|callee| live_arguments.get(&callee)) {
            return live & !(SCRATCH_REGISTERS | FLAGS) | arguments;
        }
        match (self.effects, self.instruction.opcode) {
            (Some(effects), _) => {
                let ignored: Parts = if self.is_truncated(live) { UPPER_HALVES } else { 0 };
                let flags: Parts = if effects.overwrites_flags { FLAGS } else { 0 };
                live & !(effects.destination | flags) | effects.sources & !ignored | effects.address
            }
            (None, UD2) => 0,
            // A compiled function returns nothing in the flags.
            (None, 0xCA | 0xCB) => ALL_PARTS & !FLAGS,
            (None, _) if self.instruction.flow() == Flow::Return => ALL_PARTS & !FLAGS,
            (None, _) => ALL_PARTS,
        }
    }

    /// Returns the parts that are zero after the instruction, if `zero` are zero before it.
    pub fn compute_zero_after(&self, zero: Parts, live_arguments: &LiveArguments) -> Parts {
        let after: Parts = match self.effects {
            Some(effects) => {
                let is_register_copy: bool = matches!(self.instruction.opcode, 0x89 | 0x8B)
                    && effects.sources & UPPER_HALVES & zero != 0;
                let copied: Parts = if is_register_copy { UPPER_HALVES } else { 0 };
                zero & !effects.destination | effects.zeroed | effects.destination & copied
            }
            None if self.callee.is_some_and(|callee| live_arguments.contains_key(&callee)) => {
                zero & !SCRATCH_REGISTERS
            }
            None => 0,
        };
        // The stack pointer changes implicitly, but always fits 16 bits.
        after & !ESP | ESP & UPPER_HALVES
    }
}

/// The control-flow graph of a function, with a node for each instruction.
pub struct FlowGraph {
    pub nodes: Vec<Node>,
}

impl FlowGraph {
    pub fn new(function: &Item) -> Self {
        let instructions: Vec<Instruction> = function.instructions();
        let find_index = |offset: usize| instructions.partition_point(|next| next.end() <= offset);
        let references: HashMap<usize, &Reference> = (function.references.iter())
            .map(|reference| (find_index(reference.field_offset), reference))
            .collect();
        let create_node = |(index, &instruction): (usize, &Instruction)| {
            let reference: Option<&&Reference> = references.get(&index);
            let is_call: bool = instruction.flow() == Flow::Call || instruction.opcode == FAR_CALL;
            let callee: Option<usize> = match reference {
                Some(Reference { target: Target::Item(callee), addend: 0, .. }) if is_call => {
                    Some(*callee)
                }
                _ => None,
            };
            let falls_through: bool = !matches!(
                (instruction.opcode, instruction.extension()),
                (0xC2 | 0xC3 | 0xCA | 0xCB | 0xE9 | 0xEA | 0xEB | UD2, _) | (0xFF, Some(4 | 5))
            );
            let destination: Option<isize> = instruction.destination();
            let local_destination: Option<usize> = destination
                .filter(|_| reference.is_none())
                .map(|offset| find_index(offset as usize));
            let successors: Vec<usize> = (falls_through.then_some(index + 1).into_iter())
                .chain(local_destination)
                .filter(|&successor| successor < instructions.len())
                .collect();
            let is_tail_call: bool = destination.is_some() && reference.is_some() && !is_call;
            let bytes: &[u8] = &function.bytes[instruction.offset..instruction.end()];
            Node {
                instruction,
                effects: Effects::decode(&instruction, bytes, reference.is_some()),
                is_relocated: reference.is_some(),
                callee,
                successors,
                live_at_exit: if is_tail_call { ALL_PARTS } else { ESP },
            }
        };
        Self { nodes: instructions.iter().enumerate().map(create_node).collect() }
    }

    /// Returns the parts that are live at the function's start, and after each instruction.
    pub fn compute_live_parts(&self, live_arguments: &LiveArguments) -> (Parts, Vec<Parts>) {
        let (mut before, mut after) = (vec![0; self.nodes.len()], vec![0; self.nodes.len()]);
        let mut has_changed: bool = true;
        while std::mem::take(&mut has_changed) {
            for (index, node) in self.nodes.iter().enumerate().rev() {
                after[index] = (node.successors.iter())
                    .fold(node.live_at_exit, |live, &successor| live | before[successor]);
                let live: Parts = node.compute_live_before(after[index], live_arguments);
                has_changed |= std::mem::replace(&mut before[index], live) != live;
            }
        }
        (before.first().copied().unwrap_or(ALL_PARTS), after)
    }

    /// Returns the parts that are zero before each instruction. `entry_offsets` are the offsets
    /// that a relocation refers to, such as the targets of a jump table.
    pub fn compute_zero_parts(
        &self,
        entry_offsets: &[usize],
        live_arguments: &LiveArguments,
    ) -> Vec<Parts> {
        let mut before: Vec<Parts> = vec![0; self.nodes.len()];
        for &successor in self.nodes.iter().flat_map(|node| &node.successors) {
            before[successor] = ALL_PARTS;
        }
        for (zero, Node { instruction, .. }) in before.iter_mut().zip(&self.nodes) {
            if instruction.offset == 0 || entry_offsets.contains(&instruction.offset) {
                *zero = 0;
            }
        }
        let mut has_changed: bool = true;
        while std::mem::take(&mut has_changed) {
            for (index, node) in self.nodes.iter().enumerate() {
                let zero: Parts = node.compute_zero_after(before[index], live_arguments);
                for &successor in &node.successors {
                    has_changed |= before[successor] & !zero != 0;
                    before[successor] &= zero;
                }
            }
        }
        before
    }
}
