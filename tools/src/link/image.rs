//! Applies the relocations and writes the executable.
//!
//! An EXE has a header, code and near data, followed by what DOS does not load: the overlay
//! segments and the asset pack. A COM has code, the asset pack and near data, so that its assets
//! are in far memory at start-up.

use std::collections::HashMap;

use treize::toolchain::OverlaySegment;

use super::Format;
use super::layout::{CodeAddress, CodeLayout, NearLayout, PARAGRAPH_SIZE};
use super::program::{Field, Item, Kind, LinkValue, Program, Reference, Target};
use super::rewrite::CallModel;
use super::x86::NOP;
use crate::{Result, bail};

/// The size of the stack on which start-up checks the machine, before the near segment is set up.
pub const STARTUP_STACK_SIZE: usize = 1024;
/// The bytes of free memory that DOS may allocate for a program's environment.
pub const ENVIRONMENT_SIZE: usize = 2048;
const MZ_FIELD_COUNT: usize = 14;
const MAX_RELOCATION_COUNT: usize = u16::MAX as usize;
const PAGE_SIZE: usize = 512;

/// Returns the executable's bytes. `required_memory` is the minimum free memory, in bytes, with
/// which the program starts.
pub fn build_executable(
    program: &Program,
    code: &CodeLayout,
    near: &NearLayout,
    format: Format,
    required_memory: usize,
) -> Result<Vec<u8>> {
    let loaded_pack = if format == Format::Com { &program.pack[..] } else { &[] };
    let near_start = (code.extent.end + loaded_pack.len()).next_multiple_of(PARAGRAPH_SIZE);
    let mut memory = vec![0; near_start + near.zeroed.start];
    // NOP padding keeps a disassembler aligned across the gaps between functions.
    memory[code.extent.clone()].fill(NOP);
    memory[code.extent.end..][..loaded_pack.len()].copy_from_slice(loaded_pack);
    let mut overlay_segments: Vec<_> =
        code.overlay_segment_sizes.iter().map(|&len| vec![NOP; len]).collect();

    let segment_indices = program.overlays.map_functions_to_segments();
    let mut resolver =
        AddressResolver { program, code, near, near_start, pack_start: 0, required_memory };
    let Fixups { dos_relocations, overlay_fixups } = resolver.collect_fixups(&segment_indices);
    if dos_relocations.len() > MAX_RELOCATION_COUNT {
        bail!(
            "the resident code has {} far calls and function pointers, and an EXE header holds \
             {MAX_RELOCATION_COUNT} relocations. Run some scenes in a `treize::overlay`.",
            dos_relocations.len()
        );
    }
    let header_len =
        (MZ_FIELD_COUNT * 2 + dos_relocations.len() * 4).next_multiple_of(PARAGRAPH_SIZE);
    let fixups_len: usize = overlay_fixups.iter().flatten().map(|offsets| offsets.len() * 2).sum();
    let overlays_start = header_len + memory.len();
    resolver.pack_start = match format {
        Format::Com => code.extent.len(),
        Format::Exe => {
            overlays_start + code.overlay_segment_sizes.iter().sum::<usize>() + fixups_len
        }
    };

    for (index, item) in
        program.items.iter().enumerate().filter(|(_, item)| item.kind != Kind::Zeroed)
    {
        let item_address = resolver.get_item_address(index);
        let bytes = match segment_indices.get(&index) {
            Some(&overlay_segment) => &mut overlay_segments[overlay_segment][item_address.offset..],
            None => &mut memory[item_address.linear_address()..],
        };
        resolver.relocate_item(item, item_address, &mut bytes[..item.size]);
    }

    let (mut overlay_bytes, mut segment_table) = (Vec::new(), Vec::new());
    for ((bytes, fixups), overlay_segment) in
        overlay_segments.iter().zip(&overlay_fixups).zip(&program.overlays.segments)
    {
        let offsets: Vec<_> =
            fixups.iter().flatten().flat_map(|&offset| (offset as u16).to_le_bytes()).collect();
        let (users, position) =
            (overlay_segment.users, (overlays_start + overlay_bytes.len()) as u32);
        segment_table.extend(
            OverlaySegment {
                users,
                position,
                ..OverlaySegment::from_code(bytes, &offsets, fixups[0].len())
            }
            .to_bytes(),
        );
        overlay_bytes.extend(bytes.iter().chain(&offsets));
    }
    memory[near_start + resolver.get_segment_table_offset()..][..segment_table.len()]
        .copy_from_slice(&segment_table);

    Ok(match format {
        Format::Com => memory.split_off(code.extent.start),
        Format::Exe => [
            &build_mz_header(header_len, memory.len(), &dos_relocations)[..],
            &memory,
            &overlay_bytes,
            &program.pack,
        ]
        .concat(),
    })
}

/// The locations of words that hold a code segment, which is known only at load time.
struct Fixups {
    dos_relocations: Vec<CodeAddress>,
    /// For each overlay segment, the offsets of the fixups in its code, and of the fixups in near
    /// data that refer to it.
    overlay_fixups: Vec<[Vec<usize>; 2]>,
}

fn is_far_pointer(program: &Program, code: &CodeLayout, reference: &Reference) -> bool {
    code.model == CallModel::Far
        && reference.field == Field::Absolute32
        && program.function_at(reference.target).is_some()
}

struct AddressResolver<'a> {
    program: &'a Program,
    code: &'a CodeLayout,
    near: &'a NearLayout,
    near_start: usize,
    pack_start: usize,
    required_memory: usize,
}

impl AddressResolver<'_> {
    fn collect_fixups(&self, segment_indices: &HashMap<usize, usize>) -> Fixups {
        let (mut dos_relocations, mut overlay_fixups) =
            (Vec::new(), vec![[vec![], vec![]]; self.code.overlay_segment_sizes.len()]);
        for (index, item) in self.program.items.iter().enumerate() {
            let item_address = self.get_item_address(index);
            for reference in item
                .references
                .iter()
                .filter(|reference| is_far_pointer(self.program, self.code, reference))
            {
                let offset = item_address.offset + reference.field_offset + 2;
                let target = self
                    .program
                    .function_at(reference.target)
                    .and_then(|target| segment_indices.get(&target));
                match (segment_indices.get(&index), target) {
                    (Some(&overlay_segment), _) => overlay_fixups[overlay_segment][0].push(offset),
                    (None, Some(&overlay_segment)) => {
                        overlay_fixups[overlay_segment][1].push(offset)
                    }
                    (None, None) => dos_relocations.push(CodeAddress { offset, ..item_address }),
                }
            }
        }
        Fixups { dos_relocations, overlay_fixups }
    }

    fn relocate_item(&self, item: &Item, item_address: CodeAddress, bytes: &mut [u8]) {
        bytes.copy_from_slice(&item.bytes);
        for reference in &item.references {
            let (value, width) = self.resolve(reference, item_address);
            bytes[reference.field_offset..][..width].copy_from_slice(&value.to_le_bytes()[..width]);
        }
    }

    /// Returns the offset of the overlay segment table. An empty table still needs a valid address.
    fn get_segment_table_offset(&self) -> usize {
        self.program
            .overlays
            .segment_table
            .map_or(PARAGRAPH_SIZE, |index| self.near.offsets[&index])
    }

    fn get_item_address(&self, index: usize) -> CodeAddress {
        match self.program.items[index].kind {
            Kind::Code => self.code.addresses[&index],
            Kind::Data | Kind::Zeroed => CodeAddress {
                segment: self.near_start / PARAGRAPH_SIZE,
                offset: self.near.offsets[&index],
            },
        }
    }

    fn get_link_value(&self, value: LinkValue, referrer_address: CodeAddress) -> usize {
        match value {
            LinkValue::Near => self.near_start / PARAGRAPH_SIZE - referrer_address.segment,
            LinkValue::NearLen => self.near.len() / PARAGRAPH_SIZE,
            LinkValue::StackTop => self.near.stack.end,
            LinkValue::ZeroedStart => self.near.zeroed.start,
            LinkValue::ZeroedLen => self.near.zeroed.len(),
            LinkValue::PackStart => self.pack_start,
            LinkValue::PackLen => self.program.pack.len(),
            LinkValue::OverlayTable => self.get_segment_table_offset(),
            LinkValue::OverlaySegmentCount => self.code.overlay_segment_sizes.len(),
            LinkValue::RequiredParagraphs => self.required_memory.div_ceil(PARAGRAPH_SIZE),
            LinkValue::RequiredKilobytesText => {
                let text =
                    format!("{:4}", (self.required_memory + ENVIRONMENT_SIZE).div_ceil(1024));
                text.bytes().rev().fold(0, |word, byte| word << 8 | usize::from(byte))
            }
        }
    }

    /// Returns the value and byte width of `reference`, a field of the item at `item_address`.
    fn resolve(&self, reference: &Reference, item_address: CodeAddress) -> (i32, usize) {
        let target = match reference.target {
            Target::Item(index) => self.get_item_address(index),
            Target::Value(value) => {
                CodeAddress { segment: 0, offset: self.get_link_value(value, item_address) }
            }
        };
        let offset = (target.offset as i32).wrapping_add(reference.addend);
        let far_pointer = (target.segment as i32) << 16 | offset;
        let make_relative = |target: i32, width| {
            (
                target.wrapping_sub((item_address.offset + reference.field_offset + width) as i32),
                width,
            )
        };
        match reference.field {
            Field::Absolute16 => (offset, 2),
            Field::Overlaid => (far_pointer, 4),
            _ if is_far_pointer(self.program, self.code, reference) => (far_pointer, 4),
            Field::Absolute32 => (offset, 4),
            Field::Relative16 { trampoline: Some(trampoline) }
                if target.segment != item_address.segment =>
            {
                make_relative((item_address.offset + trampoline) as i32, 2)
            }
            Field::Relative16 { .. } => make_relative(offset, 2),
            Field::Relative32 => make_relative(offset, 4),
        }
    }
}

/// Builds the MZ header. DOS adds the load segment to the word at each of `segment_fields`.
fn build_mz_header(header_len: usize, image_len: usize, segment_fields: &[CodeAddress]) -> Vec<u8> {
    let file_len = header_len + image_len;
    let fields: [usize; MZ_FIELD_COUNT] = [
        u16::from_le_bytes(*b"MZ").into(),
        file_len % PAGE_SIZE,
        file_len.div_ceil(PAGE_SIZE),
        segment_fields.len(),
        header_len / PARAGRAPH_SIZE,
        // The minimum extra memory is small, so that the program can report a shortage itself.
        STARTUP_STACK_SIZE / PARAGRAPH_SIZE + 1,
        0xFFFF,                             // maximum extra paragraphs
        image_len.div_ceil(PARAGRAPH_SIZE), // SS
        STARTUP_STACK_SIZE,                 // SP
        0,                                  // checksum, which DOS ignores
        0,                                  // IP
        0,                                  // CS
        MZ_FIELD_COUNT * 2,                 // relocation table offset
        0,                                  // overlay number
    ];
    let relocations = segment_fields.iter().flat_map(|field| [field.offset, field.segment]);
    let words = fields.into_iter().chain(relocations);
    let mut header: Vec<u8> = words.flat_map(|word| (word as u16).to_le_bytes()).collect();
    header.resize(header_len, 0);
    header
}
