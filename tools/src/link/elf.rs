//! Reads the linker's output, in which each section is one function or static.

use std::collections::{HashMap, HashSet};

use object::read::elf::{ElfFile32, ElfSection32};
use object::{
    LittleEndian, Object, ObjectSection, ObjectSymbol, Relocation, RelocationKind,
    RelocationTarget, SectionIndex, SectionKind, SymbolKind,
};

use super::demangle::demangle;
use super::overlay::Overlays;
use super::program::{Field, Item, Kind, LinkValue, Program, Reference, Target};
use super::x86::{
    Flow, {self},
};
use crate::{Context, Error, Result, bail};

type Elf<'a> = ElfFile32<'a, LittleEndian>;
type Section<'a, 'f> = ElfSection32<'a, 'f, LittleEndian>;

const PACK_SECTION: &str = ".assets";
const STACK_SECTION: &str = ".stack_size";
const MEMORY_SECTION: &str = ".memory_needed";
const ERROR_CONTEXT: &str = "the linker's output";

pub fn read(bytes: &[u8]) -> Result<Program> {
    let elf = Elf::parse(bytes).context(ERROR_CONTEXT)?;
    let sections: Vec<_> =
        elf.sections().filter_map(|section| Some((classify_section(&section)?, section))).collect();
    let indices: HashMap<_, _> =
        sections.iter().enumerate().map(|(index, (_, section))| (section.index(), index)).collect();
    let mut names = HashMap::new();
    for symbol in elf.symbols().filter(|symbol| symbol.kind() != SymbolKind::Section) {
        if let (Some(section), 0, Ok(name)) =
            (symbol.section_index(), symbol.address(), symbol.name())
        {
            names.entry(section).or_insert(name);
        }
    }

    let mut items = Vec::new();
    for (kind, section) in &sections {
        let name = names.get(&section.index()).copied().or(section.name().ok()).unwrap_or_default();
        let mut item = Item {
            name: demangle(name),
            kind: *kind,
            align: section.align().max(1) as usize,
            size: section.size() as usize,
            bytes: section.data().context(ERROR_CONTEXT)?.to_vec(),
            references: Vec::new(),
        };
        for (field_offset, relocation) in section.relocations() {
            let reference =
                convert_relocation(&elf, &indices, &item.bytes, field_offset as usize, &relocation);
            item.references.push(reference.context(format_args!("in `{}`", item.name))?);
        }
        if item.kind == Kind::Code {
            add_recursive_calls(&mut item, items.len());
        }
        items.push(item);
    }

    let find_function = |name| {
        let section = elf.symbol_by_name(name).and_then(|symbol| symbol.section_index());
        section.and_then(|section| indices.get(&section).copied()).ok_or_else(|| {
            Error::new("the program does not use the engine: add `use treize::prelude::*;`")
        })
    };
    let read_section = |name| {
        elf.section_by_name(name)
            .map_or(Ok(&[][..]), |section| section.data())
            .context(ERROR_CONTEXT)
    };
    let read_setting = |section: &'static str| match *read_section(section)? {
        [] => Ok(None),
        [low, high] => Ok(Some(u16::from_le_bytes([low, high]).into())),
        _ => bail!("`{}!` is used more than once; keep one", &section[1..]),
    };
    Ok(Program {
        items,
        entry: find_function("_start")?,
        overflow_handler: find_function("treize_stack_overflow")?,
        pack: read_section(PACK_SECTION)?.to_vec(),
        overlay_gate: find_function("treize_into_overlay").ok(),
        overlays: Overlays::default(),
        stack_size: read_setting(STACK_SECTION)?,
        memory_needed: read_setting(MEMORY_SECTION)?,
    })
}

fn classify_section(section: &Section) -> Option<Kind> {
    match section.kind() {
        _ if matches!(section.name(), Ok(PACK_SECTION | STACK_SECTION | MEMORY_SECTION)) => None,
        SectionKind::Text => Some(Kind::Code),
        SectionKind::Data | SectionKind::ReadOnlyData | SectionKind::ReadOnlyString => {
            Some(Kind::Data)
        }
        SectionKind::UninitializedData => Some(Kind::Zeroed),
        _ => None,
    }
}

fn convert_relocation(
    elf: &Elf,
    indices: &HashMap<SectionIndex, usize>,
    bytes: &[u8],
    field_offset: usize,
    relocation: &Relocation,
) -> Result<Reference> {
    let RelocationTarget::Symbol(symbol) = relocation.target() else {
        bail!("a relocation has no symbol");
    };
    let symbol = elf.symbol_by_index(symbol).context(ERROR_CONTEXT)?;
    let name = symbol.name().context(ERROR_CONTEXT)?;
    let item = symbol.section_index().and_then(|section| indices.get(&section));
    let Some(target) =
        item.map(|&index| Target::Item(index)).or(LinkValue::from_symbol(name).map(Target::Value))
    else {
        bail!("`{}` is not defined; DOS programs have no C library", demangle(name));
    };

    // The field holds the addend. ELF measures a relative addend from the field's start, and
    // `Reference` from the field's end.
    let width = usize::from(relocation.size() / 8);
    let (field, field_end_adjustment) = match (relocation.kind(), width) {
        (RelocationKind::Absolute, 2) => (Field::Absolute16, 0),
        (RelocationKind::Absolute, 4) => (Field::Absolute32, 0),
        (RelocationKind::Relative, 2) => (Field::Relative16 { trampoline: None }, 2),
        (RelocationKind::Relative | RelocationKind::PltRelative, 4) => (Field::Relative32, 4),
        _ => bail!("relocation type {:?} is not supported in real mode", relocation.flags()),
    };
    let Some(stored_addend) = bytes.get(field_offset..field_offset + width).map(x86::read_signed)
    else {
        bail!(
            "the relocation at offset {field_offset:#x} is outside the section's {} bytes",
            bytes.len()
        );
    };
    let addend = (symbol.address() as i32 + field_end_adjustment).wrapping_add(stored_addend);
    Ok(Reference { field_offset, field, target, addend })
}

/// Adds a reference for each recursive call in `item`, which has `index` in the program. The
/// assembler resolves a call within a section and emits no relocation for it.
fn add_recursive_calls(item: &mut Item, index: usize) {
    let relocated_offsets: HashSet<usize> =
        item.references.iter().map(|reference| reference.field_offset).collect();
    for call in x86::decode_all(&item.bytes).map_while(|decoded| decoded.ok()) {
        let field_offset = call.immediate_offset();
        if call.flow() == Flow::Call && !relocated_offsets.contains(&field_offset) {
            let addend = (call.end() as i32).wrapping_add(call.immediate);
            let (field, target) = (Field::Relative32, Target::Item(index));
            item.references.push(Reference { field_offset, field, target, addend });
        }
    }
}
