//! Shortens direct calls: a call within a segment becomes near, and a callee pops its arguments.
//!
//! A near call follows `push cs`, so every return address takes four bytes and no offset changes.

use std::collections::{HashMap, HashSet};

use super::dataflow::{FlowGraph, LiveArguments, Node};
use super::effects::FLAGS;
use super::layout::CodeLayout;
use super::program::{Field, Item, Program, Target};
use super::reencode::{EditableFunctions, Encoding};
use super::x86::{Flow, Instruction, NOP};

const PUSH_CS_AND_CALL: [u8; 4] = [0x0E, 0xE8, 0, 0];
const FAR_CALL: u16 = 0x9A;
const FAR_RETURN: u16 = 0xCB;
const NEAR_RETURN_AND_POP: u8 = 0xC2;
const FAR_RETURN_AND_POP: u8 = 0xCA;
const ADD_SP: [u8; 2] = [0x83, 0xC4];
/// The maximum number of bytes by which a return grows.
const RETURN_GROWTH: usize = 2;

/// A direct call from a compiled function.
struct Call {
    caller: usize,
    instruction: Instruction,
    /// The bytes that the next instruction pops, if it is an `add sp` that can change; or 0.
    popped_size: u8,
}

/// The new encodings of a function's instructions, by offset.
type Edits = HashMap<usize, Encoding>;

/// Shortens the calls between the `editable` functions. `live_arguments` has an entry for each.
pub fn apply(program: &mut Program, editable: &EditableFunctions, live_arguments: &LiveArguments) {
    let segment_indices: HashMap<usize, usize> = program.overlays.map_functions_to_segments();
    let has_one_resident_segment: bool = CodeLayout::fits_one_segment(program);
    let is_same_segment = |caller: usize, callee: usize| {
        let segment_index: Option<&usize> = segment_indices.get(&caller);
        segment_index == segment_indices.get(&callee)
            && (segment_index.is_some() || has_one_resident_segment)
    };
    let mut entry_offsets: HashMap<usize, Vec<usize>> = program.collect_entry_offsets();
    let (mut calls, mut edits) = (HashMap::<usize, Vec<Call>>::new(), HashMap::new());
    for caller in editable.indices() {
        let offsets: &[usize] = entry_offsets.entry(caller).or_default();
        for (callee, call) in collect_calls(program, caller, offsets, live_arguments) {
            calls.entry(callee).or_default().push(call);
        }
        let is_local = |callee: usize| is_same_segment(caller, callee);
        edits.insert(caller, remove_unreachable_code(&program.items[caller], is_local));
    }

    for (callee, calls) in calls {
        let mut edit = |function: usize, offset: usize, encoding: Encoding| {
            edits.entry(function).or_default().insert(offset, encoding);
        };
        let are_all_callers_known: bool =
            live_arguments.contains_key(&callee) && entry_offsets[&callee].len() == calls.len();
        let popped_size: u8 = calls.iter().map(|call| call.popped_size).min().unwrap_or(0);
        let is_far: bool = calls[0].instruction.opcode == FAR_CALL;
        let is_near: bool = calls.iter().all(|call| is_same_segment(call.caller, callee));
        let is_shorter: bool = if is_far { popped_size > 0 } else { is_near };
        let returns: Option<Vec<usize>> = (are_all_callers_known && is_shorter)
            .then(|| find_returns(&program.items[callee]))
            .flatten();

        for &offset in returns.iter().flatten() {
            let bytes: [u8; 3] = match is_near {
                true => [NEAR_RETURN_AND_POP, popped_size + 2, 0],
                false => [FAR_RETURN_AND_POP, popped_size, 0],
            };
            edit(callee, offset, bytes.to_vec().into());
        }
        for call @ Call { caller, instruction, .. } in &calls {
            if is_same_segment(*caller, callee) && (is_far || returns.is_some()) {
                let field = Field::Relative16 { trampoline: None };
                let narrowed_operand = Some((instruction.immediate_offset(), field));
                let encoding = Encoding { bytes: PUSH_CS_AND_CALL.into(), narrowed_operand };
                edit(*caller, instruction.offset, encoding);
            }
            if returns.is_some() && popped_size > 0 {
                let bytes: Vec<u8> = match call.popped_size - popped_size {
                    0 => Vec::new(),
                    remaining_size => [&ADD_SP[..], &[remaining_size]].concat(),
                };
                edit(*caller, instruction.end(), bytes.into());
            }
        }
    }
    editable.reencode(program, |index, function, _| {
        let encode = |old: Instruction| {
            let old_bytes = || function.bytes[old.offset..old.end()].to_vec().into();
            edits[&index].get(&old.offset).cloned().unwrap_or_else(old_bytes)
        };
        function.instructions().into_iter().map(encode).collect()
    });
}

/// Returns the direct calls in the function `caller`, each with its callee's item index.
/// `entry_offsets` are the offsets in `caller` that relocations refer to.
fn collect_calls(
    program: &Program,
    caller: usize,
    entry_offsets: &[usize],
    live_arguments: &LiveArguments,
) -> Vec<(usize, Call)> {
    let function: &Item = &program.items[caller];
    let graph = FlowGraph::new(function);
    let (_, live_after) = graph.compute_live_parts(live_arguments);
    let branch_targets: HashSet<usize> = (graph.nodes.iter())
        .filter(|node| !node.is_relocated)
        .filter_map(|node| Some(node.instruction.destination()? as usize))
        .chain(entry_offsets.iter().copied())
        .collect();
    let create_call = |(index, node): (usize, &Node)| {
        let (callee, instruction) = (node.callee?, node.instruction);
        let popped_size: u8 = match function.bytes[instruction.end()..] {
            [opcode, modrm, size @ ..0x80, ..]
                if [opcode, modrm] == ADD_SP
                    && !branch_targets.contains(&instruction.end())
                    && live_after[index + 1] & FLAGS == 0 =>
            {
                size
            }
            _ => 0,
        };
        Some((callee, Call { caller, instruction, popped_size }))
    };
    graph.nodes.iter().enumerate().filter_map(create_call).collect()
}

/// Returns the offsets of the returns in `function`, or `None` if it has another kind of exit, or a
/// short jump that longer returns might put out of range.
fn find_returns(function: &Item) -> Option<Vec<usize>> {
    let nodes: Vec<Node> = FlowGraph::new(function).nodes;
    let is_return = |instruction: &Instruction| {
        instruction.opcode == FAR_RETURN
            || (instruction.opcode == 0xC3 && instruction.flow() == Flow::Return)
    };
    let returns: Vec<usize> = (nodes.iter().map(|node| node.instruction))
        .filter(is_return)
        .map(|instruction| instruction.offset)
        .collect();
    let max_distance: i32 = i32::from(i8::MAX) - (RETURN_GROWTH * returns.len()) as i32;
    let is_supported = |(index, node): (usize, &Node)| {
        let instruction: &Instruction = &node.instruction;
        match (instruction.opcode, instruction.extension()) {
            // After a `push`, a far return is a jump through a register.
            _ if is_return(instruction) => {
                index == 0 || !matches!(nodes[index - 1].instruction.opcode, 0x50..=0x57)
            }
            (0xC2 | 0xC3 | 0xCA | 0xCF | 0xEA, _) | (0xFF, Some(4 | 5)) => false,
            (0x70..=0x7F | 0xE0..=0xE3 | 0xEB, _) => instruction.immediate.abs() <= max_distance,
            _ => instruction.flow() != Flow::Jump || !node.is_relocated,
        }
    };
    nodes.iter().enumerate().all(is_supported).then_some(returns)
}

/// Returns the edits that remove from `function` the padding after each far return, and the
/// trampoline to each callee that `is_local` to its segment.
fn remove_unreachable_code(function: &Item, is_local: impl Fn(usize) -> bool) -> Edits {
    let trampolines = function.references.iter().filter_map(|reference| {
        match (reference.field, reference.target) {
            (Field::Relative16 { trampoline }, Target::Item(callee)) if is_local(callee) => {
                trampoline
            }
            _ => None,
        }
    });
    let padding = (function.instructions().into_iter())
        .filter(|instruction| instruction.opcode == FAR_RETURN)
        .map(|instruction| instruction.end())
        .filter(|&offset| function.bytes.get(offset) == Some(&NOP));
    trampolines.chain(padding).map(|offset| (offset, Vec::new().into())).collect()
}
