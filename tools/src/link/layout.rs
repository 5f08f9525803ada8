//! Assigns an address to each function and static.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::ops::Range;

use treize::toolchain::OverlaySegment;

use super::Format;
use super::program::{Kind, Program};
use super::report::format_largest;
use super::rewrite::CallModel;
use crate::{Result, bail};

pub const PARAGRAPH_SIZE: usize = 16;
pub const SEGMENT_SIZE: usize = 0x10000;
/// The size of the program segment prefix, after which DOS loads a program.
pub const PSP_SIZE: usize = 0x100;
/// The maximum size of a code segment. A 386 prefetches, so code ends before the segment's limit.
const MAX_CODE_SEGMENT_SIZE: usize = SEGMENT_SIZE - 32;

/// The symbol of the interrupt handler's stack. It lies above the program's stack, so every stack
/// check passes on it.
pub const HANDLER_STACK_SYMBOL: &str = "treize_handler_stack";

/// The layout of the near segment: an unused paragraph at offset 0, constants and statics, zeroed
/// statics, and the stacks.
pub struct NearLayout {
    pub offsets: HashMap<usize, usize>,
    pub zeroed: Range<usize>,
    pub stack: Range<usize>,
    pub handler_stack: usize,
}

impl NearLayout {
    pub fn new(program: &Program) -> Result<Self> {
        let mut offsets = HashMap::new();
        let mut assign_offsets = |kind, mut end: usize| {
            let mut items: Vec<_> = program
                .items_of(kind)
                .filter(|(_, item)| item.name != HANDLER_STACK_SYMBOL)
                .collect();
            items.sort_by_key(|(_, item)| Reverse(item.align));
            for (index, item) in items {
                let offset = end.next_multiple_of(item.align);
                offsets.insert(index, offset);
                end = offset + item.size;
            }
            end
        };
        let data_end = assign_offsets(Kind::Data, PARAGRAPH_SIZE);
        let zeroed = data_end..assign_offsets(Kind::Zeroed, data_end);
        let handler =
            program.items_of(Kind::Zeroed).find(|(_, item)| item.name == HANDLER_STACK_SYMBOL);
        let handler_stack =
            handler.map_or(0, |(_, item)| item.size.next_multiple_of(PARAGRAPH_SIZE));
        // Leaving the last paragraph unused keeps every end pointer within 16 bits.
        let chosen_top = program
            .stack_size
            .map(|size| (zeroed.end + size.max(1)).next_multiple_of(PARAGRAPH_SIZE));
        let stack = zeroed.end
            ..chosen_top.unwrap_or(SEGMENT_SIZE).min(SEGMENT_SIZE - PARAGRAPH_SIZE - handler_stack);
        offsets.extend(handler.map(|(index, _)| (index, stack.end)));
        if stack.is_empty() {
            let statics = program.items.iter().filter(|item| item.kind != Kind::Code);
            bail!(
                "constants and statics take {} bytes, but they and the stack share 64 KB. \
                 The largest:\n{}Keep large tables in a `FarArray` or an asset.",
                zeroed.end,
                format_largest(statics.map(|item| (&*item.name, item.size))),
            );
        }
        Ok(Self { offsets, zeroed, stack, handler_stack })
    }

    /// Returns the size of the near segment in bytes.
    pub fn len(&self) -> usize {
        self.stack.end + self.handler_stack + PARAGRAPH_SIZE
    }
}

/// A code address whose segment is relative to the program's first segment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CodeAddress {
    pub(super) segment: usize,
    pub(super) offset: usize,
}

impl CodeAddress {
    /// Unpacks `bits`, which has the segment in its high 16 bits and the offset in its low 16 bits.
    pub fn from_bits(bits: u32) -> Self {
        Self { segment: (bits >> 16) as usize, offset: (bits & 0xFFFF) as usize }
    }

    pub(super) fn linear_address(self) -> usize {
        self.segment * PARAGRAPH_SIZE + self.offset
    }
}

/// The addresses of the functions, split into segments at function boundaries.
pub struct CodeLayout {
    pub model: CallModel,
    pub addresses: HashMap<usize, CodeAddress>,
    pub segment_count: usize,
    /// The resident code's byte range from the first segment's start. A COM's begins after the PSP.
    pub extent: Range<usize>,
    /// The size of each overlay segment. These segments lie outside `extent`.
    pub overlay_segment_sizes: Vec<usize>,
}

impl CodeLayout {
    pub fn fits_one_segment(program: &Program) -> bool {
        Self::new(program, Format::Exe, CallModel::Near)
            .is_ok_and(|code| code.extent.end <= MAX_CODE_SEGMENT_SIZE)
    }

    pub fn new(program: &Program, format: Format, model: CallModel) -> Result<Self> {
        let start = if format == Format::Com { PSP_SIZE } else { 0 };
        let segment_indices = program.overlays.map_functions_to_segments();
        let get_segment_start = |index| CodeAddress {
            segment: usize::from(OverlaySegment::FIRST_SEGMENT) + index,
            offset: 0,
        };
        let mut overlay_ends: Vec<_> =
            (0..program.overlays.segments.len()).map(get_segment_start).collect();
        let mut resident_end = CodeAddress { segment: 0, offset: start };
        let (mut addresses, mut segment_count) = (HashMap::new(), 1);
        let mut functions: Vec<_> = program.items_of(Kind::Code).collect();
        functions.sort_by_key(|&(index, _)| index != program.entry);
        for (index, function) in functions {
            if function.size > MAX_CODE_SEGMENT_SIZE {
                bail!(
                    "`{}` is {} bytes of code, and a segment holds {MAX_CODE_SEGMENT_SIZE}. \
                     Split the function, and mark the parts `#[inline(never)]`.",
                    function.name,
                    function.size
                );
            }
            let next = segment_indices
                .get(&index)
                .map_or(&mut resident_end, |&segment_index| &mut overlay_ends[segment_index]);
            // LLVM requests 16-byte alignment, which suits later CPUs; a 386 fetches 4 bytes at a
            // time.
            if index != program.entry {
                next.offset = next.offset.next_multiple_of(function.align.min(4));
            }
            if model == CallModel::Far && next.offset + function.size > MAX_CODE_SEGMENT_SIZE {
                assert!(!segment_indices.contains_key(&index), "an overlay segment exceeds 64 KB");
                *next = CodeAddress {
                    segment: next.linear_address().div_ceil(PARAGRAPH_SIZE),
                    offset: 0,
                };
                segment_count += 1;
            }
            addresses.insert(index, *next);
            next.offset += function.size;
        }
        let overlay_segment_sizes = overlay_ends.iter().map(|end| end.offset).collect();
        Ok(Self {
            model,
            addresses,
            segment_count,
            extent: start..resident_end.linear_address(),
            overlay_segment_sizes,
        })
    }
}
