//! Finds the code that only overlays reach, and partitions it into separately loaded segments.
//!
//! Functions that the same set of overlays reaches share a segment, so no function is stored twice.
//! A segment calls only resident code and segments that are loaded whenever it is.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use treize::toolchain::OverlaySegment as Entry;

use super::program::{Field, Item, Kind, Program, Reference, Target};
use crate::{Result, bail};

const MAX_OVERLAY_COUNT: usize = u32::BITS as usize;
/// The maximum size of an overlay segment, small enough to fit the gaps that freed assets leave. A
/// larger function has a segment to itself.
const MAX_SEGMENT_SIZE: usize = 8 * 1024;
/// The symbol prefix of the engine's platform layer. Interrupts and exits call that layer through
/// pointers, and must not wait for a disk.
const PLATFORM_PREFIX: &str = "treize::dos::";

/// The functions of one overlay segment, which are loaded together.
#[derive(Clone)]
pub struct SegmentPlan {
    /// A bit for each overlay that reaches these functions.
    pub users: u32,
    pub functions: Vec<usize>,
}

/// The overlay plan: the code that stays on disk until it is called.
#[derive(Clone, Default)]
pub struct Overlays {
    /// The item index of each overlay's entry function.
    pub roots: Vec<usize>,
    pub segments: Vec<SegmentPlan>,
    /// The item index of the segment table, in near data.
    pub segment_table: Option<usize>,
}

impl Overlays {
    /// Returns a map from each non-resident function's item index to its overlay segment's index.
    pub fn map_functions_to_segments(&self) -> HashMap<usize, usize> {
        let segments = self.segments.iter().enumerate();
        segments
            .flat_map(|(index, segment)| {
                segment.functions.iter().map(move |&function| (function, index))
            })
            .collect()
    }
}

/// Partitions the overlays' code into segments, and adds an empty segment table to `program`.
pub fn plan_segments(program: &mut Program) -> Result<()> {
    let Some(gate) = program.overlay_gate else { return Ok(()) };
    let references_gate = |item: &Item| {
        item.references.iter().any(|reference| reference.target == Target::Item(gate))
    };
    let roots: Vec<_> = program
        .items_of(Kind::Code)
        .filter(|(_, item)| references_gate(item))
        .map(|(index, _)| index)
        .collect();
    if roots.len() > MAX_OVERLAY_COUNT {
        bail!(
            "the game has {} overlays, and the limit is {MAX_OVERLAY_COUNT}. \
             Run several small scenes from one `treize::overlay`.",
            roots.len()
        );
    }
    for reference in program.items.iter_mut().flat_map(|item| &mut item.references) {
        if is_pointer(reference)
            && matches!(reference.target, Target::Item(target) if roots.contains(&target))
        {
            reference.field = Field::Overlaid;
        }
    }

    let mut users = BTreeMap::<usize, u32>::new();
    for (bit, &root) in roots.iter().enumerate() {
        collect_reachable(program, [root])
            .into_iter()
            .for_each(|index| *users.entry(index).or_default() |= 1 << bit);
    }
    let address_taken: BTreeSet<_> = (program.items.iter().flat_map(|item| &item.references))
        .filter(|reference| is_pointer(reference))
        .filter_map(|reference| program.function_at(reference.target))
        .collect();
    let resident_roots = program.items_of(Kind::Code).filter(|&(index, item)| {
        // Assembly may be called with any DS, but a stub requires the near segment.
        let cannot_use_stub = item.name.starts_with(PLATFORM_PREFIX) || item.is_assembly();
        let is_pinned =
            (cannot_use_stub && address_taken.contains(&index)) || item.is_interrupt_handler();
        is_pinned || !users.contains_key(&index)
    });
    let resident = collect_reachable(program, resident_roots.map(|(index, _)| index));
    users.retain(|index, _| !resident.contains(index) && program.items[*index].kind == Kind::Code);

    let segments = partition_into_segments(program, &users);
    let len = segments.len() * size_of::<Entry>();
    let segment_table =
        program.add(Item::new("the overlay segment table", Kind::Data, vec![0; len]));
    program.overlays = Overlays { roots, segments, segment_table: Some(segment_table) };
    Ok(())
}

/// Returns whether `reference` is a pointer to an item's start, which may be stored and used later.
fn is_pointer(reference: &Reference) -> bool {
    reference.field == Field::Absolute32 && reference.addend == 0
}

/// Returns the items that are transitively reachable from `roots` without entering another overlay.
fn collect_reachable(program: &Program, roots: impl IntoIterator<Item = usize>) -> BTreeSet<usize> {
    let (mut reachable, mut pending) = (BTreeSet::new(), Vec::from_iter(roots));
    while let Some(index) = pending.pop() {
        if reachable.insert(index) {
            let references = program.items[index].references.iter();
            pending.extend(references.filter_map(|reference| match reference.target {
                Target::Item(index) if reference.field != Field::Overlaid => Some(index),
                _ => None,
            }));
        }
    }
    reachable
}

fn partition_into_segments(program: &Program, users: &BTreeMap<usize, u32>) -> Vec<SegmentPlan> {
    let mut functions: Vec<_> = users.iter().map(|(&index, &users)| (users, index)).collect();
    functions.sort_unstable();
    let (mut segments, mut len) = (Vec::<SegmentPlan>::new(), 0);
    for (users, index) in functions {
        let size = program.items[index].size;
        len += size;
        match segments.last_mut() {
            Some(segment) if segment.users == users && len <= MAX_SEGMENT_SIZE => {
                segment.functions.push(index)
            }
            _ => {
                segments.push(SegmentPlan { users, functions: vec![index] });
                len = size;
            }
        }
    }
    // The loader allocates in this order, and first-fit decreasing leaves the smallest gaps.
    segments.sort_by_cached_key(|segment| {
        Reverse(segment.functions.iter().map(|&index| program.items[index].size).sum::<usize>())
    });
    segments
}

/// Redirects each pointer to an overlay function through a resident stub that loads it on demand.
pub fn add_stubs(program: &mut Program) {
    let Some(gate) = program.overlay_gate else { return };
    let segment_indices = program.overlays.map_functions_to_segments();
    let (first_stub, mut stubs) = (program.items.len(), Vec::new());
    for reference in program.items.iter_mut().flat_map(|item| &mut item.references) {
        if let Target::Item(function) = reference.target
            && is_pointer(reference)
            && segment_indices.contains_key(&function)
        {
            let stub_index = stubs.iter().position(|&target| target == function);
            reference.target = Target::Item(first_stub + stub_index.unwrap_or(stubs.len()));
            stubs.extend(stub_index.is_none().then_some(function));
        }
    }
    for function in stubs {
        // `push dword function`, `jmp far gate`
        let code = vec![0x66, 0x68, 0, 0, 0, 0, 0xEA, 0, 0, 0, 0];
        let create_reference = |field_offset, field, index| Reference {
            field_offset,
            field,
            target: Target::Item(index),
            addend: 0,
        };
        let references = vec![
            create_reference(2, Field::Overlaid, function),
            create_reference(7, Field::Absolute32, gate),
        ];
        let name = program.items[function].name.clone();
        program.add(Item { references, align: 1, ..Item::new(&name, Kind::Code, code) });
    }
}
