//! Stack analysis and overflow checks, which protect the statics below the stack.
//!
//! LLVM emits no stack probes for this target, but the whole call graph is known. Chains of direct
//! calls are measured at link time. Only a function that recursion or a pointer can reach gets a
//! run-time check, which covers all of its unchecked callees, so ordinary calls cost nothing.

use std::ops::Range;

use super::layout::HANDLER_STACK_SYMBOL;
use super::program::{Field, Item, Kind, Program, Reference, Target};
use super::report::format_largest;
use super::x86::{Flow, Instruction};
use crate::{Result, bail};

/// The stack bytes reserved for DOS, the BIOS and interrupt handlers, which use the game's stack.
pub const RESERVE: usize = 1024 + MAX_UNCHECKED_LEAF_SIZE;
/// The largest stack frame with which a leaf function needs no check.
const MAX_UNCHECKED_LEAF_SIZE: usize = 64;
const RETURN_ADDRESS_SIZE: usize = 4;
const HANDLER_ERROR_HINT: &str = "Try another `--opt-level`, and report this as an engine bug.";

/// Inserts overflow checks for the `stack` range, and returns the maximum stack use of direct calls
/// from `main`.
pub fn insert_overflow_checks(program: &mut Program, stack: Range<usize>) -> Result<usize> {
    let mut graph = CallGraph::new(program);
    graph.visit(program.entry);
    program.items_of(Kind::Code).for_each(|(index, _)| graph.visit(index));
    graph.compute_depths();

    let deepest =
        graph.post_order.iter().copied().max_by_key(|&index| graph.nodes[index].unchecked_depth);
    if let Some(index) =
        deepest.filter(|&index| graph.nodes[index].unchecked_depth + RESERVE > stack.len())
    {
        let frames = graph
            .find_deepest_chain(index)
            .map(|index| (&*program.items[index].name, graph.nodes[index].frame_size));
        bail!(
            "the stack has {} bytes, and one chain of calls needs {}. Its largest frames:\n{}\
             Keep large values in a `FarArray`. Statics, constants and `stack_size!` also shrink the stack.",
            stack.len(),
            graph.nodes[index].unchecked_depth + RESERVE,
            format_largest(frames),
        );
    }

    check_handler_stack(program, &graph)?;

    let limits: Vec<_> = (graph.nodes.iter())
        .map(|node| {
            node.is_checked.then_some((stack.start + RESERVE + node.unchecked_depth) as u16)
        })
        .collect();
    prepend_checks(program, &limits);
    Ok(graph.nodes[program.entry].depth + RESERVE)
}

/// Checks that all code on the interrupt handler's stack fits, since that stack has no run-time
/// check.
fn check_handler_stack(program: &Program, graph: &CallGraph) -> Result<()> {
    let Some((stack, Item { size, .. })) =
        program.items_of(Kind::Zeroed).find(|(_, item)| item.name == HANDLER_STACK_SYMBOL)
    else {
        return Ok(());
    };
    for (index, handler) in program.items_of(Kind::Code) {
        if handler.references.iter().any(|reference| reference.target == Target::Item(stack)) {
            let chain = graph.find_deepest_returning_chain(program, index, &mut Vec::new())?;
            let needed = graph.sum_frame_sizes(&chain) + RESERVE;
            if needed > *size {
                let frames = chain
                    .iter()
                    .map(|&index| (&*program.items[index].name, graph.nodes[index].frame_size));
                bail!(
                    "the sound interrupt's stack has {size} bytes, and one chain of calls needs \
                     {needed}. Its largest frames:\n{}{HANDLER_ERROR_HINT}",
                    format_largest(frames),
                );
            }
        }
    }
    Ok(())
}

#[derive(Clone, Default)]
struct Node {
    frame_size: usize,
    callees: Vec<usize>,
    is_checked: bool,
    visit: VisitState,
    /// The maximum stack bytes that the function and its callees use before the next check.
    unchecked_depth: usize,
    /// The maximum stack bytes that the function and its callees use, without recursion or indirect
    /// calls.
    depth: usize,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum VisitState {
    #[default]
    Unvisited,
    InProgress,
    Done,
}

struct CallGraph {
    /// A node for each item of the program.
    nodes: Vec<Node>,
    /// The functions in post-order: each follows its callees, except in a cycle.
    post_order: Vec<usize>,
}

impl CallGraph {
    fn new(program: &Program) -> Self {
        let mut nodes = vec![Node::default(); program.items.len()];
        for (index, item) in program.items.iter().enumerate() {
            for reference in &item.references {
                let Some(function) = program.function_at(reference.target) else { continue };
                match reference.field {
                    Field::Relative16 { .. } | Field::Relative32 | Field::Overlaid => {
                        nodes[index].callees.push(function)
                    }
                    Field::Absolute32 if reference.addend == 0 => nodes[function].is_checked = true,
                    Field::Absolute16 | Field::Absolute32 => {}
                }
            }
        }
        for (index, function) in program.items_of(Kind::Code) {
            let instructions = function.instructions();
            let node = &mut nodes[index];
            node.frame_size = estimate_frame_size(&instructions);
            let is_leaf = node.callees.is_empty()
                && !instructions.iter().any(|instruction| is_call(instruction.flow()));
            if (is_leaf && node.frame_size <= MAX_UNCHECKED_LEAF_SIZE)
                || runs_on_any_stack(program, index)
            {
                node.is_checked = false;
            }
        }
        Self { nodes, post_order: Vec::new() }
    }

    /// Searches depth first from `index`. The target of each back edge gets a check, so every cycle
    /// has one.
    fn visit(&mut self, index: usize) {
        match self.nodes[index].visit {
            VisitState::Done => {}
            VisitState::InProgress => self.nodes[index].is_checked = true,
            VisitState::Unvisited => {
                self.nodes[index].visit = VisitState::InProgress;
                for callee in self.nodes[index].callees.clone() {
                    self.visit(callee);
                }
                self.nodes[index].visit = VisitState::Done;
                self.post_order.push(index);
            }
        }
    }

    fn compute_depths(&mut self) {
        for &index in &self.post_order {
            let node = &self.nodes[index];
            let callee_depth = node.callees.iter().map(|&callee| self.nodes[callee].depth).max();
            let unchecked =
                self.find_deepest_callee(index).map(|callee| self.nodes[callee].unchecked_depth);
            let node = &mut self.nodes[index];
            node.depth = node.frame_size + callee_depth.unwrap_or(0);
            node.unchecked_depth = node.frame_size + unchecked.unwrap_or(0);
        }
    }

    fn find_deepest_callee(&self, index: usize) -> Option<usize> {
        let unchecked =
            self.nodes[index].callees.iter().filter(|&&callee| !self.nodes[callee].is_checked);
        unchecked.max_by_key(|&&callee| self.nodes[callee].unchecked_depth).copied()
    }

    fn find_deepest_chain(&self, root: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(root), |&index| self.find_deepest_callee(index))
    }

    /// Returns the deepest call chain from `root`, excluding functions that never return. A panic
    /// may overflow into the program's stack, which is never used again.
    fn find_deepest_returning_chain(
        &self,
        program: &Program,
        root: usize,
        callers: &mut Vec<usize>,
    ) -> Result<Vec<usize>> {
        let function = &program.items[root];
        let flows: Vec<_> = function.instructions().iter().map(Instruction::flow).collect();
        let exits_function = |flow: &Flow| {
            matches!(flow, Flow::Return | Flow::JumpThroughMemory | Flow::JumpThroughRegister(_))
        };
        let has_tail_call = function
            .references
            .iter()
            .any(|reference| matches!(reference.field, Field::Relative16 { .. }));
        if !function.is_assembly() && !flows.iter().any(exits_function) && !has_tail_call {
            return Ok(Vec::new());
        }
        if callers.contains(&root) || flows.iter().any(|&flow| is_call(flow) && flow != Flow::Call)
        {
            bail!(
                "`{}` runs in the sound interrupt, and recurses or calls through a pointer, so its \
                 stack has no bound.\n{HANDLER_ERROR_HINT}",
                function.name
            );
        }
        callers.push(root);
        let mut deepest = Vec::new();
        for &callee in &self.nodes[root].callees {
            let chain = self.find_deepest_returning_chain(program, callee, callers)?;
            deepest = std::cmp::max_by_key(deepest, chain, |chain| self.sum_frame_sizes(chain));
        }
        deepest.extend(callers.pop());
        Ok(deepest)
    }

    fn sum_frame_sizes(&self, chain: &[usize]) -> usize {
        chain.iter().map(|&index| self.nodes[index].frame_size).sum()
    }
}

/// Returns an upper bound on the stack bytes that a function's own `instructions` use.
///
/// At any moment the function holds its prologue and the arguments of one call, whose pushes may be
/// in two sequences where branches share a tail. None of these three sequences contains a call.
fn estimate_frame_size(instructions: &[Instruction]) -> usize {
    let mut between_calls: Vec<usize> = instructions
        .split(|instruction| is_call(instruction.flow()))
        .map(|run| run.iter().map(get_stack_growth).sum())
        .collect();
    between_calls.sort_unstable();
    between_calls.iter().rev().take(3).sum::<usize>() + RETURN_ADDRESS_SIZE
}

fn is_call(flow: Flow) -> bool {
    matches!(flow, Flow::Call | Flow::CallThroughMemory | Flow::CallThroughRegister(_))
}

/// Returns the number of bytes by which `instruction` lowers the stack pointer.
fn get_stack_growth(instruction: &Instruction) -> usize {
    const ADD_SP: u8 = 0xC4;
    const AND_SP: u8 = 0xE4;
    const SUB_SP: u8 = 0xEC;
    const SP: u8 = 4;
    let word = if instruction.has_32_bit_operands { 4 } else { 2 };
    let bytes = match (instruction.opcode, instruction.modrm, instruction.extension()) {
        (0x06 | 0x0E | 0x16 | 0x1E | 0x0FA0 | 0x0FA8 | 0x50..=0x57 | 0x68 | 0x6A | 0x9C, ..) => {
            word
        }
        (0xFF, _, Some(6)) => word,
        (0x60, ..) => 8 * word,
        (0x81 | 0x83, Some(SUB_SP), _) => instruction.immediate,
        (0x81 | 0x83, Some(ADD_SP | AND_SP), _) => instruction.immediate.saturating_neg(),
        (0x8D, _, Some(SP)) => instruction.displacement.saturating_neg(),
        _ => 0,
    };
    bytes.max(0) as usize
}

/// Returns whether `function` is an interrupt handler, or jumps to one.
fn runs_on_any_stack(program: &Program, function: usize) -> bool {
    let item = &program.items[function];
    let jumps = item
        .references
        .iter()
        .filter(|reference| matches!(reference.field, Field::Relative16 { .. }));
    let mut next = jumps.filter_map(|jump| program.function_at(jump.target));
    item.is_interrupt_handler() || next.any(|index| program.items[index].is_interrupt_handler())
}

/// Prepends `cmp sp, limit` and a `jb` to the overflow handler to each function that has a limit.
fn prepend_checks(program: &mut Program, limits: &[Option<u16>]) {
    const CHECK_LEN: usize = 8;
    let handler = Target::Item(program.overflow_handler);
    for (item, limit) in program.items.iter_mut().zip(limits) {
        for reference in &mut item.references {
            let into_checked =
                matches!(reference.target, Target::Item(index) if limits[index].is_some());
            if into_checked && reference.addend != 0 {
                reference.addend = reference.addend.wrapping_add(CHECK_LEN as i32);
            }
        }
        if let Some(limit) = limit {
            let [low, high] = limit.to_le_bytes();
            prepend_check(item, [0x81, 0xFC, low, high, 0x0F, 0x82, 0, 0]);
            let field = Field::Relative16 { trampoline: None };
            item.references.push(Reference {
                field_offset: CHECK_LEN - 2,
                field,
                target: handler,
                addend: 0,
            });
        }
    }

    fn prepend_check(item: &mut Item, check: [u8; CHECK_LEN]) {
        item.bytes.splice(..0, check);
        item.size += CHECK_LEN;
        item.references.iter_mut().for_each(|reference| reference.field_offset += CHECK_LEN);
    }
}
