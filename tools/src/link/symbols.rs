//! Resolves a code address, from a CPU fault or a profile, to a function name.

use std::fmt;
use std::str::FromStr;

use super::layout::{CodeAddress, CodeLayout};
use super::program::Program;
use crate::{Error, Result};

/// The segment number that the engine prints for code outside the program.
const EXTERNAL_SEGMENT: usize = 0xFFFF;

/// A symbol table: the address, size and name of each function of a program.
#[derive(Clone)]
pub struct SymbolTable(Vec<(CodeAddress, usize, String)>);

impl SymbolTable {
    pub(super) fn new(program: &Program, code: &CodeLayout) -> Self {
        let function = |(&index, &address): (&usize, _)| {
            let item = &program.items[index];
            (address, item.size, item.name.clone())
        };
        Self(code.addresses.iter().map(function).collect())
    }

    fn find_function(&self, address: CodeAddress) -> Option<&(CodeAddress, usize, String)> {
        self.0.iter().find(|(start, size, _)| {
            start.segment == address.segment
                && (start.offset..start.offset + size).contains(&address.offset)
        })
    }

    /// Returns the name of the function at `address`, or a category for code outside any function.
    pub fn get_name(&self, address: CodeAddress) -> &str {
        match self.find_function(address) {
            Some((_, _, name)) => name,
            None if address.segment == EXTERNAL_SEGMENT => {
                "compiled sprites, tiles and text; DOS and the BIOS"
            }
            None => "calls between segments",
        }
    }

    /// Returns a sentence that names the function at `address` and the offset within it.
    ///
    /// # Errors
    ///
    /// If no function contains `address`.
    pub fn describe(&self, address: CodeAddress) -> Result<String> {
        if address.segment == EXTERNAL_SEGMENT {
            return Ok(format!("{address} is in a compiled sprite, DOS, the BIOS or a driver"));
        }
        let (start, _, name) = self.find_function(address).ok_or_else(|| {
            Error::new(format!(
                "no function is at {address}: build the version that printed it, \
                 with the same options"
            ))
        })?;
        Ok(format!(
            "{address} is in `{name}`, {} bytes from its start",
            address.offset - start.offset
        ))
    }

    /// Returns one line of [`describe`](Self::describe) for each CPU fault or Ctrl-Break in
    /// `output`.
    pub fn describe_faults(&self, output: &str) -> String {
        let faults = output
            .lines()
            .filter(|line| line.contains("CPU fault: ") || line.contains("Ctrl-Break at "));
        let addresses = faults.filter_map(|fault| fault.rsplit(' ').next()?.parse().ok());
        addresses
            .filter_map(|address| self.describe(address).ok())
            .map(|description| description + "\n")
            .collect()
    }
}

impl fmt::Display for CodeAddress {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:04X}:{:04X}", self.segment, self.offset)
    }
}

impl FromStr for CodeAddress {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let parse_hex = |digits| u16::from_str_radix(digits, 16).ok().map(usize::from);
        let parts = text.trim().split_once(':');
        parts
            .and_then(|(segment, offset)| {
                Some(Self { segment: parse_hex(segment)?, offset: parse_hex(offset)? })
            })
            .ok_or_else(|| {
                Error::new(format!(
                    "`{text}` is not an address; a CPU fault prints one such as 0000:1A2B"
                ))
            })
    }
}
