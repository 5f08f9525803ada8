//! Loads and frees overlay segments: the code that the post-linker leaves on disk.

use core::arch::{asm, naked_asm};
use core::mem::{self, offset_of};

use super::call::{FarAddress, link_value};
use super::file::Handle;
use super::memory::{self, Block};
use super::segment::{Segment, SegmentMut};
use super::{process, start};
use crate::base::Fault;
use crate::platform::checksum::checksum;
use crate::platform::overlay_segment::OverlaySegment;
use crate::{Error, Name};

/// Returns the directory of overlay segments.
fn get_directory() -> &'static [OverlaySegment] {
    let first = core::ptr::with_exposed_provenance(link_value!("__treize_pieces") as usize);
    let count = link_value!("__treize_piece_count") as usize;
    // SAFETY: the post-linker emits `count` entries at `first`, and only this module uses them.
    unsafe { core::slice::from_raw_parts(first, count) }
}

/// Returns the directory entry for the link-time segment number `linked_segment`.
fn get_entry(linked_segment: u16) -> &'static OverlaySegment {
    &get_directory()[usize::from(linked_segment - OverlaySegment::FIRST_SEGMENT)]
}

/// Returns the link-time number of the overlay segment that is loaded at `segment`, if any.
pub(super) fn to_linked_segment(segment: u16) -> Option<u16> {
    let index = get_directory().iter().position(|entry| entry.segment.get() == segment)?;
    Some(OverlaySegment::FIRST_SEGMENT + index as u16)
}

/// Loads the overlay that contains `work`, calls `work`, and releases the overlay.
#[inline(always)]
pub fn run<T, E: From<Error>, F: FnOnce() -> Result<T, E>>(work: F) -> Result<T, E> {
    let linked: u32;
    // SAFETY: loads a constant.
    unsafe { asm!("mov {}, offset {}", out(reg) linked, sym root::<F, Result<T, E>>) };
    let linked_segment = (linked >> 16) as u16;
    let _guard = OverlayGuard::acquire(linked_segment)?;
    let loaded = u32::from(get_entry(linked_segment).segment.get()) << 16 | linked & 0xFFFF;
    // SAFETY: `loaded` is the address of `root`, which `_guard` keeps in memory.
    unsafe { mem::transmute::<u32, fn(F) -> Result<T, E>>(loaded)(work) }
}

/// Calls `work` as an overlay's entry point, which the post-linker recognises by the reference to
/// [`treize_into_overlay`].
fn root<F: FnOnce() -> R, R>(work: F) -> R {
    // SAFETY: loads a constant.
    unsafe { asm!("mov {}, offset {}", out(reg) _, sym treize_into_overlay) };
    work()
}

/// Dispatches a call through a function pointer into an overlay, loading the overlay if necessary.
///
/// Such a pointer may outlive the overlay, so it points to a resident stub. The stub pushes the
/// function's link-time address and jumps here.
#[unsafe(naked)]
#[unsafe(no_mangle)]
unsafe extern "C" fn treize_into_overlay() {
    naked_asm!(
        "push bp", "mov bp, sp", "push bx",
        "mov bx, [bp + 4]", "sub bx, {first_segment}", "imul bx, bx, {size}",
        "add bx, offset __treize_pieces",
        "cmp word ptr [bx + {reference_count}], 0",
        "jne 2f",
        "pushad",
        "movzx eax, word ptr [bp + 4]", "push eax", "call {load_permanently}", "pop eax",
        "popad",
        "2:",
        "mov bx, [bx + {segment}]", "mov [bp + 4], bx",
        "pop bx", "pop bp",
        ".byte 0xCB", // `retf`, which LLVM would make 32 bits wide.
        first_segment = const OverlaySegment::FIRST_SEGMENT,
        size = const size_of::<OverlaySegment>(),
        reference_count = const offset_of!(OverlaySegment, reference_count),
        segment = const offset_of!(OverlaySegment, segment),
        load_permanently = sym load_permanently,
    )
}

/// Loads `linked_segment` and its callees for the rest of the run, or exits with an error.
extern "C" fn load_permanently(linked_segment: u16) {
    match OverlayGuard::acquire(linked_segment) {
        Ok(guard) => mem::forget(guard),
        Err(error) => process::fail(1, format_args!("Error: {error:?}")),
    }
}

/// A reference that keeps loaded each segment that all the overlays in the mask `users` reach.
/// Those segments call no other overlay segment.
struct OverlayGuard {
    users: u32,
}

impl OverlayGuard {
    /// Loads `linked_segment` and every segment that its code can call.
    #[inline(never)]
    fn acquire(linked_segment: u16) -> Result<Self, Error> {
        let guard = Self { users: get_entry(linked_segment).users };
        let mut missing_size: usize = 0;
        for entry in guard.entries() {
            if entry.reference_count.replace(entry.reference_count.get() + 1) == 0 {
                missing_size += usize::from(entry.len);
            }
        }
        let new_entries = || guard.entries().filter(|entry| entry.reference_count.get() == 1);
        for entry in new_entries() {
            let segment: u16 = memory::allocate(entry.len.into())
                .map_err(|free| Error::OutOfMemory { needed: missing_size, free })?;
            missing_size -= usize::from(entry.len);
            entry.segment.set(segment);
        }
        let mut file = None;
        for entry in new_entries() {
            let count = usize::from(entry.fixups_in_code) + usize::from(entry.fixups_in_data);
            let mut fixups = Block::new(2 * count)?;
            read_segment(entry, &mut fixups, &mut file)
                .map_err(|fault| fault.to_error(Name::new("the program")))?;
            apply_fixups(entry, fixups.segment());
        }
        Ok(guard)
    }

    fn entries(&self) -> impl Iterator<Item = &'static OverlaySegment> {
        get_directory().iter().filter(|entry| entry.users & self.users == self.users)
    }
}

impl Drop for OverlayGuard {
    #[inline(never)]
    fn drop(&mut self) {
        for entry in self.entries() {
            entry.reference_count.update(|count| count - 1);
            if entry.reference_count.get() == 0 && entry.segment.get() != 0 {
                // SAFETY: the segment belongs to this entry, and none of its code is running.
                unsafe { memory::free(entry.segment.take()) };
            }
        }
    }
}

/// Reads the code and the `fixups` of `overlay` from the executable, and verifies their checksum.
/// `file` caches the executable's handle.
fn read_segment(
    overlay: &OverlaySegment,
    fixups: &mut Block<u8>,
    file: &mut Option<Handle>,
) -> Result<(), Fault> {
    let file = match file {
        Some(file) => file,
        none => none.insert(Handle::open_executable(super::pack::get_executable_path())?),
    };
    file.seek(overlay.position)?;
    let mut sum = overlay.checksum;
    let parts =
        [(overlay.segment.get(), overlay.len.into()), (fixups.segment().number(), fixups.len())];
    for (segment, len) in parts {
        // SAFETY: each segment was allocated for `len` bytes, and nothing else uses it yet.
        unsafe {
            if file.read_to(FarAddress::from_byte_offset(segment, 0), len)? != len {
                return Err(Fault::CutShort);
            }
            sum ^= checksum(Segment::from_raw(segment), len);
        }
    }
    if sum == 0 { Ok(()) } else { Err(Fault::Damaged) }
}

/// Relocates the segment `loaded`, by patching the segment number at each offset in `fixups`.
fn apply_fixups(loaded: &OverlaySegment, fixups: Segment) {
    let own_segment = loaded.segment.get();
    for index in 0..loaded.fixups_in_code + loaded.fixups_in_data {
        let offset = fixups.word_unchecked(2 * index);
        let is_in_code = index < loaded.fixups_in_code;
        let target = if is_in_code { own_segment } else { FarAddress::near(loaded).segment };
        // SAFETY: the fixups address only this segment's code and jump tables, not yet in use.
        let mut target = unsafe { SegmentMut::from_raw(target) };
        let segment = match target.shared().word_unchecked(offset) {
            _ if !is_in_code => own_segment,
            linked @ OverlaySegment::FIRST_SEGMENT.. => get_entry(linked).segment.get(),
            resident => start::get_first_segment() + resident,
        };
        let [low, high] = segment.to_le_bytes();
        target.set_byte_unchecked(offset, low);
        target.set_byte_unchecked(offset + 1, high);
    }
}
