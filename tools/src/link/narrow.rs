//! Narrows a 32-bit operation to 16 or 8 bits where the rest of its result is never read, or is
//! already in the register. The narrow form is shorter, and has no prefix to decode.

use std::collections::HashMap;

use super::dataflow::{FlowGraph, LiveArguments, Node, SCRATCH_REGISTERS};
use super::effects::{HIGH_BYTES, LOW_BYTES, Parts, UPPER_HALVES};
use super::program::{Item, Program};
use super::reencode::{EditableFunctions, Encoding};
use super::x86::{OPERAND_SIZE, PREFIXES};

/// The number of call levels through which an argument's liveness is followed.
const CALL_DEPTH: usize = 4;

/// Narrows the operations of `functions`, and returns the live arguments of each.
pub fn apply(program: &mut Program, functions: &EditableFunctions) -> LiveArguments {
    let graphs: HashMap<usize, FlowGraph> =
        functions.indices().map(|index| (index, FlowGraph::new(&program.items[index]))).collect();
    // Each round starts from a superset of the live parts, so every round's result is valid.
    let mut live_arguments: LiveArguments =
        functions.indices().map(|index| (index, SCRATCH_REGISTERS)).collect();
    for _ in 0..CALL_DEPTH {
        let analyse = |(&index, graph): (&usize, &FlowGraph)| {
            (index, graph.compute_live_parts(&live_arguments).0 & SCRATCH_REGISTERS)
        };
        live_arguments = graphs.iter().map(analyse).collect();
    }
    functions.reencode(program, |index, function, _| {
        narrow_dead_results(function, &graphs[&index], &live_arguments)
    });
    // This analysis must see the narrowed code, in which fewer upper halves are zeroed.
    functions.reencode(program, |_, function, entry_offsets| {
        narrow_zero_results(function, entry_offsets, &live_arguments)
    });
    live_arguments
}

fn narrow_dead_results(
    function: &Item,
    graph: &FlowGraph,
    live_arguments: &LiveArguments,
) -> Vec<Encoding> {
    let encode = |(node, live): (&Node, Parts)| {
        encode_without(function, node, if node.is_truncated(live) { !live } else { 0 })
    };
    graph.nodes.iter().zip(graph.compute_live_parts(live_arguments).1).map(encode).collect()
}

fn narrow_zero_results(
    function: &Item,
    entry_offsets: &[usize],
    live_arguments: &LiveArguments,
) -> Vec<Encoding> {
    let graph = FlowGraph::new(function);
    let encode = |(node, zero): (&Node, Parts)| {
        // A result of zero sets the same flags at any width.
        let is_exact: bool = node.effects.is_some_and(|effects| {
            effects.is_truncatable
                && (!effects.changes_flags || effects.zeroed == effects.destination)
        });
        let unchanged: Parts = zero & node.compute_zero_after(zero, live_arguments);
        encode_without(function, node, if is_exact { unchanged } else { 0 })
    };
    let zero_parts: Vec<Parts> = graph.compute_zero_parts(entry_offsets, live_arguments);
    graph.nodes.iter().zip(zero_parts).map(encode).collect()
}

/// Returns the shortest encoding of `node` in `function`, given that the parts `optional` of its
/// destination need not be written.
fn encode_without(function: &Item, node: &Node, optional: Parts) -> Encoding {
    let old: &[u8] = &function.bytes[node.instruction.offset..node.instruction.end()];
    let destination: Parts = node.effects.map_or(0, |effects| effects.destination);
    if destination & UPPER_HALVES & optional == 0 {
        return old.to_vec().into();
    }
    let register: u8 = (destination & LOW_BYTES).trailing_zeros() as u8;
    let is_byte: bool = register < 4 && destination & HIGH_BYTES & optional != 0;
    let (prefixes, rest) =
        old.split_at(old.iter().take_while(|byte| PREFIXES.contains(byte)).count());
    let self_modrm: u8 = 0xC0 | register << 3 | register;
    let narrow: Vec<u8> = match *rest {
        // `movzx` and `movsx` become `mov`, or nothing if both operands are one register.
        [0x0F, 0xB6 | 0xBE, modrm] if is_byte && modrm == self_modrm => return Vec::new().into(),
        [0x0F, 0xB7 | 0xBF, modrm] if modrm == self_modrm => return Vec::new().into(),
        [0x0F, 0xB6 | 0xBE, ref operand @ ..] if is_byte => [&[0x8A], operand].concat(),
        [0x0F, 0xB7 | 0xBF, ref operand @ ..] => [&[0x8B], operand].concat(),
        // `lea r32, [disp16]` becomes `mov` of a constant.
        [0x8D, modrm, low, high] if prefixes == [OPERAND_SIZE] && modrm & 0xC7 == 6 => {
            if is_byte && !node.is_relocated {
                vec![0xB0 + register, low]
            } else {
                vec![0xB8 + register, low, high]
            }
        }
        // These end in a 32-bit immediate.
        [0x05 | 0x0D | 0x25 | 0x2D | 0x35 | 0x69 | 0x81 | 0xB8..=0xBF, ..] => {
            if node.is_relocated {
                return old.to_vec().into();
            }
            rest[..rest.len() - 2].to_vec()
        }
        _ => rest.to_vec(),
    };
    let prefixes = prefixes.iter().copied().filter(|&prefix| prefix != OPERAND_SIZE);
    prefixes.chain(narrow).collect::<Vec<u8>>().into()
}

#[cfg(test)]
mod tests {
    use super::super::program::Kind;
    use super::*;

    const MOV_EAX_ECX: &[u8] = &[0x66, 0x89, 0xC8];
    const ADD_EAX_ECX: &[u8] = &[0x66, 0x01, 0xC8];
    const CLEAR_EAX: &[u8] = &[0x66, 0x31, 0xC0];
    const LOAD_300_TO_EAX: &[u8] = &[0x66, 0x8D, 0x06, 0x2C, 0x01];
    const STORE_AX: &[u8] = &[0x89, 0x07];
    const RETURN: &[u8] = &[0xCB];

    /// Returns the encoding of instruction `index` of `code`, after dead results are narrowed.
    fn narrow_dead(code: &[&[u8]], index: usize) -> Vec<u8> {
        let function = Item::new("test", Kind::Code, code.concat());
        let graph = FlowGraph::new(&function);
        narrow_dead_results(&function, &graph, &LiveArguments::new()).remove(index).bytes
    }

    /// Returns the encoding of instruction `index` of `code`, after zero results are narrowed.
    fn narrow_zero(code: &[&[u8]], entry_offsets: &[usize], index: usize) -> Vec<u8> {
        let function = Item::new("test", Kind::Code, code.concat());
        narrow_zero_results(&function, entry_offsets, &LiveArguments::new()).remove(index).bytes
    }

    #[test]
    fn result_is_narrowed_only_if_upper_half_is_dead() {
        assert_eq!(narrow_dead(&[MOV_EAX_ECX, STORE_AX, CLEAR_EAX, RETURN], 0), [0x89, 0xC8]);
        let (load_through_eax, interrupt, skip_clear) =
            (&[0x67, 0x8A, 0x18][..], &[0xCD, 0x21][..], &[0x74, 0x03][..]);
        for reader in [load_through_eax, interrupt, skip_clear, RETURN] {
            assert_eq!(narrow_dead(&[MOV_EAX_ECX, reader, CLEAR_EAX, RETURN], 0), MOV_EAX_ECX);
        }
    }

    #[test]
    fn arithmetic_is_narrowed_only_if_flags_are_dead() {
        let (increment_bx, set_bl_if_carry) = (&[0x43][..], &[0x0F, 0x92, 0xC3][..]);
        assert_eq!(narrow_dead(&[ADD_EAX_ECX, STORE_AX, CLEAR_EAX, RETURN], 0), [0x01, 0xC8]);
        let code = [ADD_EAX_ECX, increment_bx, set_bl_if_carry, CLEAR_EAX, RETURN];
        assert_eq!(narrow_dead(&code, 0), ADD_EAX_ECX);
    }

    #[test]
    fn constant_is_narrowed_only_if_upper_half_is_zero_on_every_path() {
        let code = [CLEAR_EAX, LOAD_300_TO_EAX, RETURN];
        assert_eq!(narrow_zero(&code, &[], 1), [0xB8, 0x2C, 0x01]);
        assert_eq!(narrow_zero(&code, &[CLEAR_EAX.len()], 1), LOAD_300_TO_EAX);
        let code = [CLEAR_EAX, LOAD_300_TO_EAX, ADD_EAX_ECX, &[0x75, 0xF6], RETURN];
        assert_eq!(narrow_zero(&code, &[], 1), LOAD_300_TO_EAX);
    }
}
