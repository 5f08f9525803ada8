//! Tracks the open files by canonical path.
//!
//! Without `SHARE`, DOS lets a program remove, rename or truncate an open file. Closing the file
//! then rewrites its old directory entry, which by then may belong to another file.

use core::arch::asm;
use core::ffi::CStr;

use super::global::Global;
use crate::base::Fault;
use crate::base::hash::hash_bytes;

/// The size of the handle table that DOS gives a program.
const HANDLE_COUNT: usize = 20;

/// A hash of a file's canonical path, never equal to [`NO_FILE`].
pub type FileId = u32;

pub const NO_FILE: FileId = 0;

static OPEN_FILES: [Global<FileId>; HANDLE_COUNT] = [const { Global::new(NO_FILE) }; _];

/// Records that `handle` now refers to the file `id`.
pub fn set_entry(handle: u16, id: FileId) {
    if let Some(entry) = OPEN_FILES.get(usize::from(handle)) {
        entry.set(id);
    }
}

/// Returns the id of the file at `path`, or [`Fault::InUse`] if that file is open.
pub fn identify_closed(path: &CStr) -> Result<FileId, Fault> {
    let id = identify(path)?;
    if OPEN_FILES.iter().any(|entry| entry.get() == id) { Err(Fault::InUse) } else { Ok(id) }
}

/// Returns the id of the file at `path`, the same for all equivalent paths. The file need not
/// exist.
#[inline(never)]
pub fn identify(path: &CStr) -> Result<FileId, Fault> {
    /// The DOS 3.0 service that resolves the current drive and directory, `.`, `..`, `SUBST` and
    /// `JOIN`.
    const TRUE_NAME: u16 = 0x6000;
    const TRUE_NAME_LENGTH: usize = 128;
    let mut canonical = [0_u8; TRUE_NAME_LENGTH];
    let (code, carry): (u16, u8);
    // SAFETY: the service reads the path at DS:SI, and writes at most 128 bytes at ES:DI. Both
    // are in the near segment. The service changes only AX.
    unsafe {
        asm!(
            "push si", "mov si, dx", "int 0x21", "pop si", "setc dl",
            inout("ax") TRUE_NAME => code,
            in("edx") path.as_ptr(),
            in("edi") canonical.as_mut_ptr(),
            lateout("dl") carry,
        );
    }
    super::file::convert_result(if carry == 0 { Ok(code) } else { Err(code) })?;
    let text = CStr::from_bytes_until_nul(&canonical).unwrap_or_default().to_bytes();
    Ok(hash_bytes(text))
}
