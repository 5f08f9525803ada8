//! Writes one copy of a save.

use super::format::{BUFFER_LENGTH, Crc, FORMAT, Header, Workspace};
use super::token::{self, NAME_TABLE_LENGTH, ValueType};
use super::{Saved, StoredName};
use crate::fs::{Fault, Path};
use crate::sys::file::{self, Handle};

/// A multiple of every scalar's size that fits a run's length byte.
const MAX_RUN_LENGTH: usize = 248;

/// The number of name table entries that are tried before a name is written in full.
const MAX_PROBE_COUNT: usize = 16;

/// A serialiser that appends values to a save. The first I/O error is returned when the save ends.
#[doc(alias = "Serializer")]
pub struct Writer<'a> {
    handle: Handle,
    buffer: &'a mut [u8; BUFFER_LENGTH],
    /// The hash of each name that has been defined so far, or 0 for a free entry.
    name_table: &'a mut [u32; NAME_TABLE_LENGTH],
    /// The range of `buffer` that holds payload. In the first buffer, it starts after the header.
    start: usize,
    end: usize,
    /// The type of the open run, which later values of that type extend.
    run_type: Option<ValueType>,
    /// The buffer indices of the open run's first byte, and of the limit of its growth.
    run_start: usize,
    run_limit: usize,
    len: u32,
    crc: Crc,
    result: Result<(), Fault>,
}

impl<'a> Writer<'a> {
    /// Writes `value`, tagged with its type.
    #[doc(alias("write", "serialize"))]
    #[inline]
    pub fn put(&mut self, value: &impl Saved) {
        value.write(self);
    }

    /// Writes the raw `bytes`, with neither a type nor a length.
    #[doc(alias = "write_bytes")]
    pub fn bytes(&mut self, bytes: &[u8]) {
        self.write_payload(ValueType::Raw, bytes);
    }

    /// Starts a struct. Its fields and [`Self::end_record`] follow.
    #[doc(hidden)]
    pub fn begin_struct(&mut self) {
        self.write_token(token::STRUCT);
    }

    /// Starts the enum variant `name`. Its fields and [`Self::end_record`] follow.
    #[doc(hidden)]
    pub fn begin_variant(&mut self, name: &StoredName) {
        self.write_token(token::VARIANT);
        self.write_name(name);
    }

    /// Ends a struct or a variant.
    #[doc(hidden)]
    pub fn end_record(&mut self) {
        self.write_token(token::END);
    }

    /// Writes the variant `name`, which has no fields. After its first use it costs one byte of a
    /// run.
    #[doc(hidden)]
    #[inline(never)]
    pub fn write_unit_variant(&mut self, name: &StoredName) {
        match self.find_name_index(name).filter(|&index| self.name_table[index] != 0) {
            Some(index) => self.write_scalar(ValueType::UnitVariant, [index as u8]),
            None => {
                self.begin_variant(name);
                self.end_record();
            }
        }
    }

    /// Writes a field's `name`. The field's values follow.
    #[doc(hidden)]
    #[inline(never)]
    pub fn write_name(&mut self, name: &StoredName) {
        let index = self.find_name_index(name);
        if let Some(index) = index
            && core::mem::replace(&mut self.name_table[index], name.hash) != 0
        {
            return self.write_token(token::NAME_REFERENCE + index as u8);
        }
        self.write_token(token::NAME_DEFINITION);
        self.write_byte(index.map_or(token::NO_NAME_INDEX, |index| index as u8));
        self.write_byte(name.text.len() as u8);
        name.text.bytes().for_each(|byte| self.write_byte(byte));
    }

    /// Returns the index of the entry that has `name`, or else of a free entry.
    fn find_name_index(&self, name: &StoredName) -> Option<usize> {
        let home = name.hash as usize % NAME_TABLE_LENGTH;
        let mut indices = (home..home + MAX_PROBE_COUNT).map(|index| index % NAME_TABLE_LENGTH);
        indices.find(|&index| self.name_table[index] == name.hash || self.name_table[index] == 0)
    }

    /// Writes one value of `N` bytes. Within a run this is much faster than `write_payload`.
    #[inline(always)]
    pub(crate) fn write_scalar<const N: usize>(&mut self, value_type: ValueType, bytes: [u8; N]) {
        match self.buffer.get_mut(self.end..self.run_limit).and_then(<[u8]>::first_chunk_mut) {
            Some(destination) if self.run_type == Some(value_type) => {
                (*destination, self.end) = (bytes, self.end + N);
            }
            _ => self.write_payload(value_type, &bytes),
        }
    }

    #[inline(never)]
    pub(crate) fn write_length(&mut self, value_type: ValueType, length: usize) {
        self.write_scalar(value_type, (length as u32).to_le_bytes());
    }

    #[inline(never)]
    pub(super) fn write_payload(&mut self, value_type: ValueType, mut bytes: &[u8]) {
        while !bytes.is_empty() {
            if self.run_type != Some(value_type) || self.end == self.run_limit {
                self.begin_run(value_type);
            }
            let destination = &mut self.buffer[self.end..self.run_limit];
            let (head, tail) = bytes.split_at(bytes.len().min(destination.len()));
            destination[..head.len()].copy_from_slice(head);
            self.end += head.len();
            bytes = tail;
        }
    }

    /// Starts a run of `value_type`. A run never crosses the buffer's end, so that its length byte
    /// can still be set.
    fn begin_run(&mut self, value_type: ValueType) {
        self.write_token(value_type as u8);
        self.write_byte(0);
        self.run_type = Some(value_type);
        (self.run_start, self.run_limit) = (self.end, BUFFER_LENGTH.min(self.end + MAX_RUN_LENGTH));
    }

    fn end_run(&mut self) {
        if self.run_type.take().is_some() {
            self.buffer[self.run_start - 1] = (self.end - self.run_start) as u8;
        }
    }

    #[inline(never)]
    fn write_token(&mut self, token: u8) {
        self.end_run();
        self.write_byte(token);
    }

    #[inline(never)]
    fn write_byte(&mut self, byte: u8) {
        if self.end >= BUFFER_LENGTH {
            self.write_buffer();
        }
        self.buffer[self.end] = byte;
        self.end += 1;
    }

    /// Opens the copy at `path`, and reserves disk space for a `len`-byte payload before
    /// overwriting.
    ///
    /// An existing file is overwritten, not truncated. Truncation frees its clusters in the FAT and
    /// clears its directory entry, and a power cut between the two steps leaves clusters that the
    /// next file would cross-link.
    pub(super) fn open(path: &Path, len: u32, workspace: &'a mut Workspace) -> Result<Self, Fault> {
        let mut handle = match Handle::open_to_update(path.as_c_str()) {
            Err(Fault::NotFound) => Handle::create(path.as_c_str()),
            other => other,
        }?;
        let size = len + Header::LEN as u32;
        if len > 0 {
            let end = handle.seek_end()?;
            // Some versions of DOS can corrupt the FAT if an empty file grows by a long seek.
            if end == 0 {
                handle.write(&[0])?;
            }
            if end < size {
                handle.seek(size - 1)?;
                handle.write(&[0])?;
            }
            handle.seek(0)?;
        }
        let Workspace { buffer, name_table } = workspace;
        buffer[..Header::LEN].fill(0);
        name_table.fill(0);
        Ok(Self {
            handle,
            buffer,
            name_table,
            start: Header::LEN,
            end: Header::LEN,
            run_type: None,
            run_start: 0,
            run_limit: 0,
            len: 0,
            crc: Crc::START,
            result: Ok(()),
        })
    }

    /// Writes the header with `version`, flushes the copy to disk, and returns the payload length.
    pub(super) fn finish(mut self, version: u16) -> Result<u32, Fault> {
        self.end_run();
        self.write_buffer();
        self.result?;
        self.handle.seek(0)?;
        self.handle.write(&Header::new(FORMAT, version, self.len, self.crc).to_bytes())?;
        // The data and the FAT must be on the disk before closing points the directory at them.
        file::flush()?;
        self.handle.close()?;
        file::flush().and(Ok(self.len))
    }

    fn write_buffer(&mut self) {
        let filled = &self.buffer[..self.end];
        if self.result.is_ok() {
            self.crc.update(&filled[self.start..]);
            self.len += (self.end - self.start) as u32;
            self.result = self.handle.write(filled);
        }
        (self.start, self.end) = (0, 0);
    }
}
