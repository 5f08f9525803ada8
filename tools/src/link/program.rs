//! The post-linker's representation of a program before addresses are assigned.

use std::collections::{HashMap, HashSet};

use super::overlay::Overlays;
use super::x86::{
    Instruction, {self},
};

/// The functions, statics, assets and settings of an executable.
#[derive(Clone)]
pub struct Program {
    pub items: Vec<Item>,
    /// The item index of the entry point.
    pub entry: usize,
    /// The item index of the function that reports a stack overflow.
    pub overflow_handler: usize,
    /// The item index of the routine through which a pointer enters an overlay, if there are
    /// overlays.
    pub overlay_gate: Option<usize>,
    pub overlays: Overlays,
    pub pack: Vec<u8>,
    /// The stack size in bytes that the game set with `stack_size!`.
    pub stack_size: Option<usize>,
    /// The free memory in kilobytes that the game declared with `memory_needed!`.
    pub memory_needed: Option<usize>,
}

impl Program {
    /// Appends `item` and returns its index.
    pub fn add(&mut self, item: Item) -> usize {
        self.items.push(item);
        self.items.len() - 1
    }

    /// Returns the items of `kind`, with their indices.
    pub fn items_of(&self, kind: Kind) -> impl Iterator<Item = (usize, &Item)> {
        self.items.iter().enumerate().filter(move |(_, item)| item.kind == kind)
    }

    /// Returns, for each function's item index, the offset in it that each relocation refers to.
    pub fn collect_entry_offsets(&self) -> HashMap<usize, Vec<usize>> {
        let mut offsets = HashMap::<usize, Vec<usize>>::new();
        for reference in self.items.iter().flat_map(|item| &item.references) {
            if let Some(index) = self.function_at(reference.target) {
                offsets.entry(index).or_default().push(reference.addend as usize);
            }
        }
        offsets
    }

    /// Returns the item index of `target` if it is a function.
    pub fn function_at(&self, target: Target) -> Option<usize> {
        match target {
            Target::Item(index) if self.items[index].kind == Kind::Code => Some(index),
            _ => None,
        }
    }
}

/// A function or a static.
#[derive(Clone)]
pub struct Item {
    pub name: String,
    pub kind: Kind,
    pub align: usize,
    pub size: usize,
    /// The item's contents; empty for [`Kind::Zeroed`].
    pub bytes: Vec<u8>,
    pub references: Vec<Reference>,
}

impl Item {
    /// Creates a synthetic item with no references.
    pub fn new(name: &str, kind: Kind, bytes: Vec<u8>) -> Self {
        Self { name: name.into(), kind, align: 4, size: bytes.len(), bytes, references: Vec::new() }
    }

    /// Returns whether the function is assembly: every compiled function has `mov ebp, esp`.
    pub fn is_assembly(&self) -> bool {
        let sets_frame_pointer = |instruction: &Instruction| {
            self.bytes[instruction.offset..instruction.end()] == [x86::OPERAND_SIZE, 0x89, 0xE5]
        };
        !self.instructions().iter().any(sets_frame_pointer)
    }

    /// Returns whether the function has `iret`, `mov ss` or a lookup of the near segment. These
    /// identify an interrupt handler, which starts on the interrupted code's stack.
    pub fn is_interrupt_handler(&self) -> bool {
        let is_handler_instruction = |instruction: &Instruction| {
            matches!((instruction.opcode, instruction.extension()), (0xCF, _) | (0x8E, Some(2)))
        };
        self.instructions().iter().any(is_handler_instruction)
            || self
                .references
                .iter()
                .any(|reference| reference.target == Target::Value(LinkValue::Near))
    }

    /// Decodes the instructions of a function that has passed the audit.
    pub fn instructions(&self) -> Vec<Instruction> {
        x86::decode_all(&self.bytes).map(|decoded| decoded.expect("audited code decodes")).collect()
    }

    /// Returns the offset of each instruction of an audited function, and of the function's end.
    pub fn collect_instruction_boundaries(&self) -> HashSet<isize> {
        let offsets = self.instructions().into_iter().map(|instruction| instruction.offset);
        offsets.chain([self.size]).map(|offset| offset as isize).collect()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Code,
    Data,
    Zeroed,
}

/// A relocation: a field of an item that holds the address of `target` plus `addend`.
#[derive(Clone, Copy)]
pub struct Reference {
    /// The field's offset in its item.
    pub field_offset: usize,
    pub field: Field,
    pub target: Target,
    pub addend: i32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Field {
    Absolute16,
    /// A 32-bit address. For code in the far model, an offset followed by a segment.
    Absolute32,
    /// An offset followed by an overlay segment's placeholder number, which is never relocated.
    Overlaid,
    /// The distance from the end of the field. If the target is in another segment, the distance to
    /// `trampoline`, in the same function.
    Relative16 {
        trampoline: Option<usize>,
    },
    Relative32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Target {
    Item(usize),
    Value(LinkValue),
}

/// A layout value that the engine reads through a `__treize_` symbol.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LinkValue {
    /// The distance in paragraphs from the referring code's segment to the near segment.
    Near,
    /// The near segment's length in paragraphs.
    NearLen,
    StackTop,
    ZeroedStart,
    ZeroedLen,
    /// The asset pack's offset in the file.
    PackStart,
    PackLen,
    /// The address of the overlay segment table.
    OverlayTable,
    OverlaySegmentCount,
    /// The number of paragraphs that must be free for the program to start.
    RequiredParagraphs,
    /// The required free memory in kilobytes, as four ASCII characters.
    RequiredKilobytesText,
}

impl LinkValue {
    pub fn from_symbol(symbol: &str) -> Option<Self> {
        Some(match symbol.strip_prefix("__treize_")? {
            "near" => Self::Near,
            "near_len" => Self::NearLen,
            "stack_top" => Self::StackTop,
            "zeroed_start" => Self::ZeroedStart,
            "zeroed_len" => Self::ZeroedLen,
            "pack_start" => Self::PackStart,
            "pack_len" => Self::PackLen,
            "pieces" => Self::OverlayTable,
            "piece_count" => Self::OverlaySegmentCount,
            "needed" => Self::RequiredParagraphs,
            "needed_text" => Self::RequiredKilobytesText,
            _ => return None,
        })
    }
}
