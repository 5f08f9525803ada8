//! Reads a save's values, and checks the type of each.

use super::Saved;
use super::format::{POSITIONAL_FORMAT, Workspace};
use super::stream::{CheckedFile, Stream};
use super::token::{self, NAME_TABLE_LENGTH, ValueType};
use crate::base::hash::{INITIAL_HASH, update_hash};
use crate::far::FarArray;
use crate::fs::Fault;
use crate::{Error, Name};

/// A deserialiser that returns a save's values in order. The file's checksum is already verified.
#[doc(alias = "Deserializer")]
pub struct Reader<'a> {
    stream: Stream<'a>,
    /// The hash of each name that has been defined so far.
    name_table: &'a mut [u32; NAME_TABLE_LENGTH],
    pub(super) file_name: Name,
    /// The [`ValueType`] of the current run.
    run_type: u8,
    /// The number of unread bytes in the current run.
    run_remaining: usize,
    /// The first failure that the load must report, even if the game continues to read.
    failure: Option<Error>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(file: CheckedFile, file_name: Name, workspace: &'a mut Workspace) -> Self {
        let is_positional = file.header.format == POSITIONAL_FORMAT;
        Self {
            run_type: ValueType::Raw as u8,
            run_remaining: if is_positional { file.header.len as usize } else { 0 },
            stream: Stream::new(file, &mut workspace.buffer),
            name_table: &mut workspace.name_table,
            file_name,
            failure: None,
        }
    }

    /// Returns the version that the save was written with, which never exceeds the
    /// [`SaveFile`](super::SaveFile)'s.
    pub fn version(&self) -> u16 {
        self.stream.header().version
    }

    /// Reads the next value, which must have been written as a `T`.
    #[doc(alias("read", "deserialize"))]
    pub fn get<T: Saved>(&mut self) -> Result<T, Error> {
        T::read(self).filter(|_| self.failure.is_none()).ok_or_else(|| self.error())
    }

    /// Reads a saved [`FarArray`] into `array` without allocating. Fails if the lengths differ.
    #[doc(alias = "read_into")]
    pub fn get_into<T: Saved + Copy>(&mut self, array: &mut FarArray<T>) -> Result<(), Error> {
        let has_same_length = self.read_length(ValueType::ListLength) == Some(array.len());
        let result = if has_same_length { super::read_far(array, self) } else { None };
        result.filter(|()| self.failure.is_none()).ok_or_else(|| self.error())
    }

    /// Fills `bytes` with the raw bytes that [`Writer::bytes`](super::Writer::bytes) wrote, or
    /// returns `None` if too few remain.
    #[doc(alias = "read_bytes")]
    #[must_use]
    pub fn bytes(&mut self, bytes: &mut [u8]) -> Option<()> {
        self.read_payload(ValueType::Raw, bytes)
    }

    /// Converts `result` to an `Option` inside [`Saved::read`], and records its error, such as
    /// [`Error::OutOfMemory`], for the load to return.
    #[doc(alias = "record_error")]
    pub fn keep<T>(&mut self, result: Result<T, Error>) -> Option<T> {
        result.map_err(|error| self.set_failure(error)).ok()
    }

    /// Returns the error for an invalid value: an earlier failure, or else [`Fault::Invalid`].
    #[inline(never)]
    pub fn error(&self) -> Error {
        self.failure.unwrap_or(self.fault(Fault::Invalid))
    }

    pub(crate) fn fault(&self, fault: Fault) -> Error {
        fault.to_error(self.file_name)
    }

    /// Records `error` unless an earlier error is recorded. Every later read fails.
    #[inline(never)]
    pub(super) fn set_failure(&mut self, error: Error) {
        self.failure.get_or_insert(error);
        self.run_remaining = 0;
    }

    /// Returns whether the save is in format 1, which has neither names nor types.
    pub(crate) fn is_positional(&self) -> bool {
        self.stream.header().format == POSITIONAL_FORMAT
    }

    pub(super) fn is_at_end(&self) -> bool {
        self.stream.position() == self.stream.end_position()
    }

    pub(super) fn finish(self) -> Result<(), Error> {
        self.failure.map_or(Ok(()), Err)
    }

    /// Reads one value of `N` bytes. Within a run this is much faster than `read_payload`.
    #[inline(always)]
    pub(crate) fn read_scalar<const N: usize>(&mut self, expected: ValueType) -> Option<[u8; N]> {
        let mut bytes = [0; N];
        match self.stream.buffered_bytes().first_chunk() {
            Some(buffered) if self.run_remaining >= N && self.is_run_of(expected) => {
                bytes = *buffered;
                self.stream.advance(N);
                self.run_remaining -= N;
            }
            _ => self.read_payload(expected, &mut bytes)?,
        }
        Some(bytes)
    }

    #[inline(never)]
    pub(crate) fn read_length(&mut self, expected: ValueType) -> Option<usize> {
        self.read_scalar(expected).map(|bytes| u32::from_le_bytes(bytes) as usize)
    }

    /// Checks that the next array has `length` elements. Raw bytes have no length to check.
    #[inline(never)]
    pub(super) fn check_array_length(&mut self, length: usize) -> Option<()> {
        if self.is_positional() || self.peek_value_type()? == ValueType::Raw as u8 {
            return Some(());
        }
        (self.read_length(ValueType::ArrayLength)? == length).then_some(())
    }

    /// Fills `bytes` from runs of the `expected` type. [`ValueType::Raw`] accepts every type.
    #[inline(never)]
    pub(super) fn read_payload(&mut self, expected: ValueType, mut bytes: &mut [u8]) -> Option<()> {
        // A struct's field is usually a whole run, which is then read in one step.
        if let [run_type, length, buffered @ ..] = self.stream.buffered_bytes()
            && self.is_between_tokens()
            && (*run_type, usize::from(*length)) == (expected as u8, bytes.len())
            && let Some(payload) = buffered.get(..bytes.len())
        {
            bytes.copy_from_slice(payload);
            self.stream.advance(2 + bytes.len());
            return Some(());
        }
        while !bytes.is_empty() {
            let run_type = self.peek_value_type()?;
            if expected != ValueType::Raw && !self.is_run_of(expected) {
                return None;
            } else if expected == ValueType::Raw && run_type == ValueType::ArrayLength as u8 {
                self.skip_run();
                continue;
            }
            self.peek_byte()?;
            let buffered = self.stream.buffered_bytes();
            let byte_count = bytes.len().min(buffered.len()).min(self.run_remaining);
            bytes.split_off_mut(..byte_count)?.copy_from_slice(&buffered[..byte_count]);
            self.stream.advance(byte_count);
            self.run_remaining -= byte_count;
        }
        Some(())
    }

    #[inline(always)]
    fn is_run_of(&self, expected: ValueType) -> bool {
        self.run_type == expected as u8 || self.run_type == ValueType::Raw as u8
    }

    /// Returns the type of the next byte of payload, or `None` if another token comes first.
    pub(super) fn peek_value_type(&mut self) -> Option<u8> {
        while self.run_remaining == 0 {
            self.run_type = self.peek_byte().filter(|&token| token::is_run(token))?;
            self.stream.advance(1);
            self.run_remaining = self.read_byte()?.into();
        }
        Some(self.run_type)
    }

    /// Returns the next token that is not a run, or `None` if a value comes first.
    pub(super) fn peek_token(&mut self) -> Option<u8> {
        if self.peek_value_type().is_some() { None } else { self.peek_byte() }
    }

    /// Reads the token `expected`, or returns `None` if it is not next.
    pub(super) fn read_token(&mut self, expected: u8) -> Option<()> {
        (self.peek_token()? == expected).then(|| self.stream.advance(1))
    }

    /// Reads the next token if it is a buffered reference to the name with `hash`.
    #[inline(always)]
    pub(super) fn try_read_name_reference(&mut self, hash: u32) -> bool {
        let is_match = |token: &u8| {
            self.get_name_hash(token.wrapping_sub(token::NAME_REFERENCE)) == Some(hash)
        };
        let is_next =
            self.is_between_tokens() && self.stream.buffered_bytes().first().is_some_and(is_match);
        self.stream.advance(is_next.into());
        is_next
    }

    #[inline(always)]
    fn is_between_tokens(&self) -> bool {
        self.run_remaining == 0 && self.failure.is_none()
    }

    /// Reads a name's definition or reference, and returns its hash.
    pub(super) fn read_name(&mut self) -> Option<u32> {
        let token = self.peek_token().filter(|&token| token::is_name(token))?;
        self.stream.advance(1);
        if token != token::NAME_DEFINITION {
            return self.get_name_hash(token - token::NAME_REFERENCE);
        }
        let (index, mut hash) = (self.read_byte()?, INITIAL_HASH);
        for _ in 0..self.read_byte()? {
            hash = update_hash(hash, self.read_byte()?);
        }
        if let Some(entry) = self.name_table.get_mut(usize::from(index)) {
            *entry = hash;
        }
        Some(hash)
    }

    pub(super) fn get_name_hash(&self, index: u8) -> Option<u32> {
        self.name_table.get(usize::from(index)).copied()
    }

    /// Skips values up to the next field's name, or the end of the current struct or variant.
    pub(super) fn skip_field_value(&mut self) -> Option<()> {
        let mut depth: usize = 0;
        loop {
            while self.peek_value_type().is_some() {
                self.skip_run();
            }
            match self.peek_byte()? {
                token::STRUCT | token::VARIANT => depth += 1,
                _ if depth == 0 => return Some(()),
                token::END => depth -= 1,
                _ => {
                    // The rest of the save may refer to a name that is defined here.
                    self.read_name()?;
                    continue;
                }
            }
            self.stream.advance(1);
        }
    }

    pub(super) fn position(&self) -> usize {
        self.stream.position()
    }

    /// Moves to a `position` between tokens that has been reached before.
    pub(super) fn seek(&mut self, position: usize) {
        self.stream.seek(position);
        self.run_remaining = 0;
    }

    fn skip_run(&mut self) {
        self.seek(self.position() + self.run_remaining);
    }

    fn read_byte(&mut self) -> Option<u8> {
        self.peek_byte().inspect(|_| self.stream.advance(1))
    }

    #[inline(never)]
    fn peek_byte(&mut self) -> Option<u8> {
        if self.failure.is_some() {
            return None;
        } else if self.stream.buffered_bytes().is_empty() {
            let result = self.stream.fill_buffer().map_err(|fault| self.fault(fault));
            self.keep(result)?;
        }
        self.stream.buffered_bytes().first().copied()
    }
}
