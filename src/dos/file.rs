//! File access through DOS handles.

use core::ffi::CStr;
use core::ops::Range;

use super::call::{FarAddress, Registers, call_dos};
use super::global::Global;
use super::memory::Block;
use super::open_files;
use super::segment::Segment;
use crate::base::Fault;

const RESET_DISKS: u16 = 0x0D00;
const CREATE: u16 = 0x3C00;
const OPEN_TO_READ: u16 = 0x3D00;
const OPEN_TO_UPDATE: u16 = 0x3D02;
const CLOSE: u16 = 0x3E00;
const READ: u16 = 0x3F00;
pub(super) const WRITE: u16 = 0x4000;
const DELETE: u16 = 0x4100;
const GET_ATTRIBUTES: u16 = 0x4300;
const SEEK_FROM_START: u16 = 0x4200;
const SEEK_FROM_END: u16 = 0x4202;
const RENAME: u16 = 0x5600;

/// The maximum byte count of a DOS call, so that a transfer never crosses the end of a segment.
const MAX_TRANSFER_SIZE: usize = 0x8000;

/// Non-zero after a critical error, which the DOS call itself reports as a missing path or denied
/// access. FreeDOS may report only a short count, as at the end of a file or on a full disk.
pub(super) static DRIVE_FAILED: Global<u8> = Global::new(0);

/// Calls the DOS file service in `registers`, and converts a failure to a [`Fault`].
///
/// # Safety
/// As for [`call_dos`].
#[inline(never)]
unsafe fn call_file_service(registers: &mut Registers) -> Result<u16, Fault> {
    // SAFETY: guaranteed by the caller.
    convert_result(unsafe { call_dos(registers) })
}

/// Converts DOS's error code, or a critical error during the call, to a [`Fault`].
#[inline]
pub(super) fn convert_result(result: Result<u16, u16>) -> Result<u16, Fault> {
    match result {
        _ if DRIVE_FAILED.replace(0) != 0 => Err(Fault::Disk),
        Ok(result) => Ok(result),
        Err(2 | 3 | 15) => Err(Fault::NotFound),
        Err(4) => Err(Fault::TooManyOpen),
        Err(5 | 17) => Err(Fault::Denied),
        Err(_) => Err(Fault::Disk),
    }
}

/// Reads or writes `len` bytes at `start`, and returns the number transferred.
///
/// # Safety
/// `service` must be [`READ`] or [`WRITE`], and the caller must own the `len` bytes at `start`.
#[inline(never)]
unsafe fn transfer(service: u16, handle: u16, start: FarAddress, len: u16) -> Result<usize, Fault> {
    let (ds, dx) = (start.segment, start.offset);
    let mut registers = Registers { ax: service, bx: handle, cx: len, ds, dx, di: 0, es: 0 };
    // SAFETY: guaranteed by the caller.
    unsafe { call_file_service(&mut registers) }.map(usize::from)
}

/// Calls `service` with the path `first` in DS:DX, and the optional path `second` in ES:DI.
fn call_with_paths(service: u16, first: FarAddress, second: FarAddress) -> Result<u16, Fault> {
    let (ds, dx, es, di) = (first.segment, first.offset, second.segment, second.offset);
    // SAFETY: these services write no memory.
    unsafe { call_file_service(&mut Registers { ax: service, bx: 0, cx: 0, ds, dx, es, di }) }
}

fn get_path_address(path: &CStr) -> FarAddress {
    FarAddress::near(path.as_ptr())
}

/// Deletes the file at `path`. Fails if the file is open.
pub fn remove(path: &CStr) -> Result<(), Fault> {
    open_files::identify_closed(path)?;
    call_with_paths(DELETE, get_path_address(path), FarAddress::NULL).map(drop)
}

/// Renames the file `from` to `to`. Fails if `from` is open or a directory, or if `to` exists.
pub fn rename(from: &CStr, to: &CStr) -> Result<(), Fault> {
    open_files::identify_closed(from)?;
    // Renaming a directory would change the paths by which its open files are known.
    if is_directory(from)? {
        return Err(Fault::Denied);
    }
    call_with_paths(RENAME, get_path_address(from), get_path_address(to)).map(drop)
}

fn is_directory(path: &CStr) -> Result<bool, Fault> {
    const DIRECTORY_ATTRIBUTE: u16 = 0x10;
    let FarAddress { segment: ds, offset: dx } = get_path_address(path);
    let mut registers = Registers { ax: GET_ATTRIBUTES, ds, dx, ..Registers::default() };
    // SAFETY: the service only reads the path.
    unsafe { call_file_service(&mut registers) }.map(|_| registers.cx & DIRECTORY_ATTRIBUTE != 0)
}

/// Flushes the buffers of DOS and of a disk cache such as SMARTDRV, which closing a file does not.
///
/// The directory entry of an open file is not updated.
pub fn flush() -> Result<(), Fault> {
    // SAFETY: touches only DOS's own buffers.
    let _ = unsafe { call_dos(&mut Registers { ax: RESET_DISKS, ..Registers::default() }) };
    // The service has no result, not even in the carry.
    if DRIVE_FAILED.replace(0) == 0 { Ok(()) } else { Err(Fault::Disk) }
}

/// Copies the program's path to `buffer`, and returns the length of its drive and directory part.
pub fn get_program_directory(buffer: &mut [u8]) -> usize {
    let path = super::pack::get_executable_path();
    // SAFETY: the environment belongs to this program and does not change.
    let environment = unsafe { Segment::from_raw(path.segment) };
    let mut len = 0;
    for (index, byte) in buffer.iter_mut().enumerate() {
        *byte = environment.byte_unchecked(path.offset + index as u16);
        match *byte {
            0 => return len,
            b'\\' | b'/' | b':' => len = index + 1,
            _ => {}
        }
    }
    buffer.len()
}

/// The DOS handle of an open file, closed on drop.
pub struct Handle(u16);

impl Handle {
    /// Opens the file at `path` for reading.
    pub fn open(path: &CStr) -> Result<Self, Fault> {
        Self::open_tracked(OPEN_TO_READ, path, open_files::identify(path)?)
    }

    /// Opens the executable at `path` untracked, since it is closed before a game can act on it.
    pub(super) fn open_executable(path: FarAddress) -> Result<Self, Fault> {
        call_with_paths(OPEN_TO_READ, path, FarAddress::NULL).map(Self)
    }

    /// Opens the existing file at `path` for reading and writing, without truncating it.
    pub fn open_to_update(path: &CStr) -> Result<Self, Fault> {
        Self::open_tracked(OPEN_TO_UPDATE, path, open_files::identify_closed(path)?)
    }

    /// Creates or truncates the file at `path`, and opens it for reading and writing.
    pub fn create(path: &CStr) -> Result<Self, Fault> {
        Self::open_tracked(CREATE, path, open_files::identify_closed(path)?)
    }

    fn open_tracked(service: u16, path: &CStr, id: open_files::FileId) -> Result<Self, Fault> {
        let handle = call_with_paths(service, get_path_address(path), FarAddress::NULL)?;
        open_files::set_entry(handle, id);
        Ok(Self(handle))
    }

    /// Reads into `buffer`, and returns the byte count, which is short only at the end of the file.
    pub fn read(&mut self, buffer: &mut [u8]) -> Result<usize, Fault> {
        // SAFETY: `buffer` is borrowed exclusively, and near data is shorter than 64 KB.
        unsafe {
            transfer(READ, self.0, FarAddress::near(buffer.as_mut_ptr()), buffer.len() as u16)
        }
    }

    /// Reads into `range` of the far `block`, and returns the byte count.
    pub fn read_far(&mut self, block: &mut Block<u8>, range: Range<usize>) -> Result<usize, Fault> {
        // SAFETY: `get_address` checks the range, and `block` is borrowed exclusively.
        unsafe { self.read_to(block.get_address(range.start, range.len()), range.len()) }
    }

    /// Reads up to `len` bytes to `destination`, and returns the byte count.
    ///
    /// # Safety
    /// The caller must own the `len` bytes at `destination`, whose offset must be below 16.
    pub(super) unsafe fn read_to(
        &mut self,
        mut destination: FarAddress,
        len: usize,
    ) -> Result<usize, Fault> {
        let mut total_count = 0;
        loop {
            // SAFETY: guaranteed by the caller.
            let read_count = unsafe {
                transfer(
                    READ,
                    self.0,
                    destination,
                    MAX_TRANSFER_SIZE.min(len - total_count) as u16,
                )?
            };
            total_count += read_count;
            if read_count < MAX_TRANSFER_SIZE {
                return Ok(total_count);
            }
            destination.segment = destination.segment.wrapping_add((MAX_TRANSFER_SIZE / 16) as u16);
        }
    }

    /// Writes all of `bytes`, or returns an error.
    pub fn write(&mut self, bytes: &[u8]) -> Result<(), Fault> {
        // A zero-length write makes DOS truncate the file.
        if bytes.is_empty() {
            return Ok(());
        }
        // SAFETY: DOS only reads the slice.
        let written = unsafe {
            transfer(WRITE, self.0, FarAddress::near(bytes.as_ptr()), bytes.len() as u16)?
        };
        // DOS reports a full disk as a short count, not as an error.
        if written == bytes.len() { Ok(()) } else { Err(Fault::DiskFull) }
    }

    /// Moves the file pointer to `position` bytes from the start.
    pub fn seek(&mut self, position: u32) -> Result<(), Fault> {
        self.move_pointer(SEEK_FROM_START, position).map(drop)
    }

    /// Moves the file pointer to the end, and returns the file's size in bytes.
    pub fn seek_end(&mut self) -> Result<u32, Fault> {
        self.move_pointer(SEEK_FROM_END, 0)
    }

    fn move_pointer(&mut self, service: u16, distance: u32) -> Result<u32, Fault> {
        let (cx, dx) = ((distance >> 16) as u16, distance as u16);
        let mut registers = Registers { ax: service, bx: self.0, cx, dx, ..Registers::default() };
        // SAFETY: touches no memory.
        let low = unsafe { call_file_service(&mut registers) }?;
        Ok(u32::from(registers.dx) << 16 | u32::from(low))
    }

    /// Closes the file, and reports a failure to write its last buffered bytes.
    pub fn close(self) -> Result<(), Fault> {
        core::mem::ManuallyDrop::new(self).close_handle()
    }

    fn close_handle(&self) -> Result<(), Fault> {
        open_files::set_entry(self.0, open_files::NO_FILE);
        // SAFETY: touches no memory.
        unsafe {
            call_file_service(&mut Registers { ax: CLOSE, bx: self.0, ..Registers::default() })
        }
        .map(drop)
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        let _ = self.close_handle();
    }
}
