//! A program's memory use, and the checks against DOS's limits.

use std::cmp::Reverse;
use std::fmt;

use treize::asset::pack;
use treize::gfx::Screen;

use super::Format;
use super::image::{ENVIRONMENT_SIZE, STARTUP_STACK_SIZE};
use super::layout::{CodeLayout, NearLayout, PARAGRAPH_SIZE, PSP_SIZE, SEGMENT_SIZE};
use super::program::{Kind, Program};
use crate::{Result, bail};

/// The approximate maximum of free conventional memory, with DOS and its drivers loaded high.
const CONVENTIONAL_MEMORY: usize = 620 * 1024;
const BACK_BUFFER_SIZE: usize = (Screen::WIDTH * Screen::HEIGHT) as usize;
const MAX_COM_SIZE: usize = SEGMENT_SIZE - PSP_SIZE - STARTUP_STACK_SIZE;

/// A program's use of memory, in bytes.
#[derive(Clone, Debug)]
pub struct Report {
    /// The size of the resident machine code.
    pub code: usize,
    /// The number of resident code segments.
    pub code_segments: usize,
    /// For each overlay, the name of its largest game function and the size of the code that it
    /// loads.
    pub overlays: Vec<(String, usize)>,
    /// The size of the constants and statics.
    pub near_data: usize,
    /// The stack's capacity: the rest of the near segment, unless `stack_size!` sets it.
    pub stack: usize,
    /// The maximum stack use of direct calls from `main`, including the reserve for interrupts.
    pub stack_depth: usize,
    /// Each asset's name, and the far memory that it uses while loaded.
    pub assets: Vec<(String, usize)>,
    /// The size of the near data that is stored in the file.
    stored_data_size: usize,
    /// The free memory that the game declares with `memory_needed!`.
    declared_memory: usize,
}

impl Report {
    pub(super) fn new(
        program: &Program,
        code: &CodeLayout,
        near: &NearLayout,
        stack_depth: usize,
    ) -> Self {
        let assets =
            pack::entries(&program.pack).map(|entry| (entry.name.to_string(), entry.len as usize));
        Self {
            code: code.extent.len(),
            code_segments: code.segment_count,
            overlays: list_overlays(program, code),
            declared_memory: program.memory_needed.unwrap_or(0) * 1024,
            near_data: near.zeroed.end + near.handler_stack,
            stack: near.stack.len(),
            stack_depth,
            assets: assets.collect(),
            stored_data_size: near.zeroed.start,
        }
    }

    /// Returns the bytes that the program uses before its first allocation.
    fn loaded_size(&self) -> usize {
        PSP_SIZE + self.code + self.near_data + self.stack + PARAGRAPH_SIZE
    }

    /// Returns the minimum free memory with which the program starts.
    pub(super) fn compute_required_memory(&self, program: &Program, format: Format) -> usize {
        let pack = if format == Format::Com { program.pack.len() } else { 0 };
        (self.loaded_size() + pack + PARAGRAPH_SIZE)
            .max(self.declared_memory.saturating_sub(ENVIRONMENT_SIZE))
    }

    /// Returns the bytes needed to open the screen and enter the largest overlay.
    fn resident_size(&self) -> usize {
        self.loaded_size()
            + BACK_BUFFER_SIZE
            + self.overlays.iter().map(|&(_, size)| size).max().unwrap_or(0)
    }

    pub(super) fn check_memory_limits(&self, program: &Program, format: Format) -> Result<()> {
        let assets = || self.assets.iter().map(|(name, size)| (&**name, *size));
        let items = |kind| program.items_of(kind).map(|(_, item)| (&*item.name, item.size));

        let com_len = (self.code + program.pack.len()).next_multiple_of(PARAGRAPH_SIZE)
            + self.stored_data_size;
        if format == Format::Com && com_len > MAX_COM_SIZE {
            bail!(
                "the COM would be {com_len} bytes, and the limit is {MAX_COM_SIZE}. \
                 The largest items:\n{}\
                 Build an EXE instead: omit `--com`.",
                format_largest(items(Kind::Code).chain(items(Kind::Data)).chain(assets())),
            );
        }
        if self.declared_memory > CONVENTIONAL_MEMORY {
            bail!(
                "`memory_needed!` asks for {} KB, and DOS has {} KB",
                self.declared_memory / 1024,
                CONVENTIONAL_MEMORY / 1024
            );
        }
        let needed = self.resident_size() + assets().map(|(_, size)| size).max().unwrap_or(0);
        if needed > CONVENTIONAL_MEMORY {
            bail!(
                "the code, near data, back buffer and largest asset need {} KB, and DOS has {} KB. \
                 The largest items:\n{}Make them smaller, split the asset, or run each scene in a `treize::overlay`.",
                needed.div_ceil(1024),
                CONVENTIONAL_MEMORY / 1024,
                format_largest(items(Kind::Code).chain(assets())),
            );
        }
        Ok(())
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { code, code_segments, near_data, stack, stack_depth, .. } = self;
        let assets: usize = self.assets.iter().map(|(_, size)| size).sum();
        let plural = if *code_segments == 1 { "" } else { "s" };
        writeln!(f, "  code       {code:>7} bytes in {code_segments} segment{plural}")?;
        for (name, size) in &self.overlays {
            writeln!(f, "  overlay    {size:>7} bytes, with {name}")?;
        }
        writeln!(f, "  near data  {near_data:>7} bytes")?;
        writeln!(
            f,
            "  stack      {stack_depth:>7} bytes of {stack}, before recursion and `dyn` calls"
        )?;
        writeln!(
            f,
            "  far memory {:>7} bytes: the back buffer, and {assets} of assets",
            BACK_BUFFER_SIZE + assets
        )?;
        let to_kilobytes = |bytes: usize| bytes.div_ceil(1024);
        let (min_kilobytes, max_kilobytes) =
            (to_kilobytes(self.resident_size()), to_kilobytes(self.resident_size() + assets));
        write!(
            f,
            "  needs {min_kilobytes} KB free, or {max_kilobytes} KB with every asset loaded at once"
        )
    }
}

fn list_overlays(program: &Program, code: &CodeLayout) -> Vec<(String, usize)> {
    let describe_overlay = |bit: usize| {
        let overlay_segments = || program.overlays.segments.iter().zip(&code.overlay_segment_sizes);
        let exclusive =
            overlay_segments().filter(|(overlay_segment, _)| overlay_segment.users == 1 << bit);
        let exclusive = exclusive
            .flat_map(|(overlay_segment, _)| &overlay_segment.functions)
            .map(|&index| &program.items[index]);
        let is_game_function = |name: &str| {
            !["treize::", "core::"]
                .iter()
                .any(|prefix| name.trim_start_matches('<').starts_with(prefix))
        };
        let largest_function =
            exclusive.filter(|item| is_game_function(&item.name)).max_by_key(|item| item.size);
        let size = overlay_segments()
            .filter(|(overlay_segment, _)| overlay_segment.users & 1 << bit != 0)
            .map(|(_, len)| len)
            .sum();
        (largest_function.map_or("its closure".into(), |item| format!("`{}`", item.name)), size)
    };
    (0..program.overlays.roots.len()).map(describe_overlay).collect()
}

/// Formats the eight largest of `items`, given as names and sizes, one per line.
pub(super) fn format_largest<'a>(items: impl Iterator<Item = (&'a str, usize)>) -> String {
    let mut items: Vec<_> = items.collect();
    items.sort_by_key(|&(_, size)| Reverse(size));
    items.iter().take(8).map(|(name, size)| format!("  {size:>7}  {name}\n")).collect()
}
