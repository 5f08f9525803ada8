//! Validates and normalises DOS paths.

use core::ffi::CStr;

use super::Fault;
use crate::base::FixedString;
use crate::{Error, Name};

/// The maximum path length in bytes: a drive, 64 characters of directories and a file name.
const MAX_PATH_LENGTH: usize = 79;

/// The punctuation that DOS allows in a name, except `%` and quotes, which shells interpret.
const PUNCTUATION: &[u8] = b"_-~!#$&@^(){}";

/// The reserved names that open a device, in any directory and with any extension.
const DEVICE_NAMES: &[u8] = b"AUX CLOCK$ COM1 COM2 COM3 COM4 CON LPT1 LPT2 LPT3 NUL PRN";

/// Returns whether `name`, in upper or lower case, is a valid 8.3 file name and not a device name.
///
/// DOS silently truncates a longer name, so that `LEVEL_0001` and `LEVEL_0002` are the same file.
pub fn is_dos_name(name: &str) -> bool {
    is_valid_name(name.as_bytes())
}

fn is_valid_name(name: &[u8]) -> bool {
    let is_valid_part = |part: &[u8], max_length| {
        (1..=max_length).contains(&part.len())
            && part.iter().all(|byte| byte.is_ascii_alphanumeric() || PUNCTUATION.contains(byte))
    };
    let mut parts = name.splitn(2, |&byte| byte == b'.');
    let stem = parts.next().unwrap_or_default();
    is_valid_part(stem, 8)
        && parts.all(|extension| is_valid_part(extension, 3))
        && !DEVICE_NAMES.split(|&byte| byte == b' ').any(|device| device.eq_ignore_ascii_case(stem))
}

/// A validated DOS path, in upper case and with backslashes.
pub struct Path {
    text: [u8; MAX_PATH_LENGTH + 1],
    /// The last component of the path, for error messages.
    pub name: Name,
}

impl Path {
    /// Validates and normalises `path`, or fails with [`Fault::BadName`].
    pub fn new(path: &str) -> Result<Self, Error> {
        let is_separator = |byte: &u8| matches!(byte, b'\\' | b'/');
        let bytes = path.as_bytes();
        let after_drive = match bytes {
            [drive, b':', rest @ ..] if drive.is_ascii_alphabetic() => rest,
            _ => bytes,
        };
        let mut parts = after_drive.rsplit(is_separator);
        let file = parts.next().unwrap_or_default();
        let name = Name::new(path.get(bytes.len() - file.len()..).unwrap_or_default());
        let is_valid_directory =
            |part: &[u8]| matches!(part, b"" | b"." | b"..") || is_valid_name(part);
        if bytes.len() > MAX_PATH_LENGTH || !is_valid_name(file) || !parts.all(is_valid_directory) {
            return Err(Fault::BadName.to_error(name));
        }
        let mut text = [0; MAX_PATH_LENGTH + 1];
        for (destination, byte) in text.iter_mut().zip(bytes) {
            *destination = if is_separator(byte) { b'\\' } else { byte.to_ascii_uppercase() };
        }
        Ok(Self { text, name })
    }

    /// Returns the path of `stem` plus `extension` in `directory`. With `None`, uses the program's
    /// directory exactly as DOS reports it.
    pub fn in_directory(
        directory: Option<&str>,
        stem: &str,
        extension: &str,
    ) -> Result<Self, Error> {
        let bad_name = || Fault::BadName.to_error(Name::new(stem));
        let separator = match directory.map(str::as_bytes) {
            None | Some([] | [.., b'\\' | b'/' | b':']) => "",
            _ => "\\",
        };
        let mut text = FixedString::<MAX_PATH_LENGTH>::new();
        for part in [directory.unwrap_or_default(), separator, stem, extension] {
            text.push_str(part).map_err(|_| bad_name())?;
        }
        let mut path = Self::new(&text)?;
        if !is_dos_name(stem) {
            return Err(bad_name());
        }
        if directory.is_none() {
            let file = path.text;
            let start = crate::sys::file::get_program_directory(&mut path.text);
            let destination = path.text.get_mut(start..=start + text.len()).ok_or_else(bad_name)?;
            destination.copy_from_slice(&file[..destination.len()]);
        }
        Ok(path)
    }

    /// Returns the NUL-terminated path.
    pub fn as_c_str(&self) -> &CStr {
        CStr::from_bytes_until_nul(&self.text).unwrap_or_default()
    }
}
