//! Finds the fields of a struct or an enum variant by name.

use super::token::{self, ValueType};
use super::{Mismatch, Reader, SaveError, StoredName};

/// The arrangement of a record's fields in the save.
#[derive(Clone, Copy)]
enum Layout {
    /// Fields are in declaration order and unnamed, as in format 1.
    Positional,
    /// The record is a unit variant, which has no fields.
    Empty,
    /// Each field follows its name, from this file position up to the `END` token.
    Named(usize),
}

/// A struct or a variant that is being read. Dropping it moves the reader to its end.
///
/// The drop lets `Saved::read` construct its result in place, with no copy on the stack.
#[doc(hidden)]
pub struct Record<'r, 'a> {
    reader: &'r mut Reader<'a>,
    layout: Layout,
    /// The field whose value is being read, until the value is known to be fully consumed.
    current_field: Option<&'static StoredName>,
    /// The hash of the variant's name. In format 1, the number of variants still to skip.
    variant: u32,
}

impl<'r, 'a> Record<'r, 'a> {
    /// Starts to read a struct, or returns `None` if the next value has another type.
    #[inline(never)]
    pub fn open_struct(reader: &'r mut Reader<'a>) -> Option<Self> {
        let mut layout = Layout::Positional;
        if !reader.is_positional() {
            reader.read_token(token::STRUCT)?;
            layout = Layout::Named(reader.position());
        }
        Some(Self { reader, layout, current_field: None, variant: 0 })
    }

    /// Starts to read an enum, or returns `None` if the next value has another type.
    #[inline(never)]
    pub fn open_variant(reader: &'r mut Reader<'a>) -> Option<Self> {
        let (variant, layout) = match reader.read_scalar(ValueType::UnitVariant) {
            Some([index]) if reader.is_positional() => (index.into(), Layout::Positional),
            Some([index]) => (reader.get_name_hash(index)?, Layout::Empty),
            None => {
                reader.read_token(token::VARIANT)?;
                (reader.read_name()?, Layout::Named(reader.position()))
            }
        };
        Some(Self { reader, layout, current_field: None, variant })
    }

    /// Returns whether the saved variant is `name`. Call it for each variant in order.
    #[inline]
    pub fn match_variant(&mut self, name: &StoredName) -> bool {
        if let Layout::Positional = self.layout {
            self.variant = self.variant.wrapping_sub(1);
            return self.variant == u32::MAX;
        }
        self.variant == name.hash
    }

    /// Returns whether the save has the field `name`, which the game added in version `since`.
    #[inline(never)]
    pub fn has_field(&mut self, name: &StoredName, since: u16) -> Option<bool> {
        match self.layout {
            Layout::Positional => Some(self.reader.version() >= since),
            _ => self.seek_field(name.hash),
        }
    }

    /// Returns the reader, positioned at the value of the field `name`.
    #[inline(never)]
    pub fn enter_field(&mut self, name: &'static StoredName) -> Option<&mut Reader<'a>> {
        if matches!(self.layout, Layout::Named(_)) && self.reader.try_read_name_reference(name.hash)
        {
            self.current_field = Some(name);
        } else if !matches!(self.layout, Layout::Positional) {
            if !self.seek_field(name.hash)? {
                self.report_mismatch(name, Mismatch::MissingField);
                return None;
            }
            self.reader.read_name()?;
            self.current_field = Some(name);
        }
        Some(self.reader)
    }

    /// Returns the reader at the value of the field `name`, whose absence is not an error.
    pub(crate) fn enter_optional_field(&mut self, name: &StoredName) -> Option<&mut Reader<'a>> {
        self.seek_field(name.hash).filter(|&is_found| is_found)?;
        self.reader.read_name().and(Some(self.reader))
    }

    /// Reports that the value of the entered field could not be read.
    #[inline(never)]
    pub fn reject_field(&mut self) {
        if let Some(name) = self.current_field.take() {
            self.report_mismatch(name, Mismatch::ChangedType);
        }
    }

    /// Reports that no variant of the enum `enum_name` matched.
    #[inline(never)]
    pub fn reject_variant(&mut self, enum_name: &'static StoredName) {
        if !matches!(self.layout, Layout::Positional) {
            self.report_mismatch(enum_name, Mismatch::UnknownVariant);
        }
    }

    fn report_mismatch(&mut self, name: &'static StoredName, mismatch: Mismatch) {
        self.reader.set_failure(SaveError::create(self.reader.file_name, name, mismatch));
    }

    /// Checks that the entered field's type has consumed all that was saved for it.
    fn finish_field(&mut self) -> Option<()> {
        let is_boundary = |token: u8| token == token::END || token::is_name(token);
        if self.reader.peek_token().is_some_and(is_boundary) {
            self.current_field = None;
            return Some(());
        }
        self.reject_field();
        None
    }

    /// Moves to the name with `hash` and returns `true`, or stays and returns `false`.
    ///
    /// The search starts at the next field, so an unchanged type is read in one pass.
    fn seek_field(&mut self, hash: u32) -> Option<bool> {
        let Layout::Named(first_position) = self.layout else { return Some(false) };
        self.finish_field()?;
        let origin = self.reader.position();
        loop {
            let position = self.reader.position();
            match self.reader.read_name() {
                Some(found) if found == hash => {
                    self.reader.seek(position);
                    return Some(true);
                }
                Some(_) => self.reader.skip_field_value()?,
                None => {
                    self.reader.read_token(token::END)?;
                    self.reader.seek(first_position);
                }
            }
            if self.reader.position() == origin {
                return Some(false);
            }
        }
    }

    #[inline(never)]
    fn skip_to_end(&mut self) -> Option<()> {
        self.finish_field()?;
        while self.reader.read_name().is_some() {
            self.reader.skip_field_value()?;
        }
        self.reader.read_token(token::END)
    }
}

impl Drop for Record<'_, '_> {
    #[inline]
    fn drop(&mut self) {
        if matches!(self.layout, Layout::Named(_)) && self.skip_to_end().is_none() {
            self.reader.set_failure(self.reader.error());
        }
    }
}
