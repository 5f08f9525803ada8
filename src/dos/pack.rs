//! Reads the asset pack, which follows an EXE's load image or is part of a COM's memory image.

use super::call::{FarAddress, link_value};
use super::file::Handle;
use super::memory;
use super::segment::{Segment, SegmentMut};
use super::start::PSP;
use crate::base::Fault;

/// The program's asset pack. A program has only one, so the type has no fields.
#[derive(Clone, Copy)]
pub struct Pack;

impl Pack {
    /// Reads `len` bytes at `position` in the pack into `destination`, which must hold `len` bytes.
    #[inline(never)]
    pub fn read(self, position: u32, len: usize, destination: SegmentMut) -> Result<(), Fault> {
        if position.saturating_add(len as u32) > link_value!("__treize_pack_len") {
            return Err(Fault::CutShort);
        }
        let position = link_value!("__treize_pack_start") + position;
        let destination = FarAddress::from_byte_offset(destination.shared().number(), 0);
        if cfg!(feature = "com") {
            // DOS loads all of a COM at offset 100h of the PSP's segment.
            let from = FarAddress::from_byte_offset(PSP.get(), 0x100 + position as usize);
            // SAFETY: `destination` is borrowed exclusively.
            unsafe { memory::copy(from, destination, len) };
            return Ok(());
        }
        let mut program = Handle::open_executable(get_executable_path())?;
        program.seek(position)?;
        // SAFETY: as above.
        if unsafe { program.read_to(destination, len)? } == len {
            Ok(())
        } else {
            Err(Fault::CutShort)
        }
    }
}

/// Returns the address of the executable's path, which DOS 3.0 and later store after the
/// environment's two terminating zeros and a 16-bit count.
pub(super) fn get_executable_path() -> FarAddress {
    const ENVIRONMENT_SEGMENT_OFFSET: u16 = 0x2C;
    // SAFETY: the PSP and the environment belong to this program and do not change.
    let environment = unsafe {
        Segment::from_raw(Segment::from_raw(PSP.get()).word_unchecked(ENVIRONMENT_SEGMENT_OFFSET))
    };
    let mut end = 0;
    while environment.word_unchecked(end) != 0 {
        end += 1;
    }
    FarAddress { offset: end + 4, segment: environment.number() }
}
