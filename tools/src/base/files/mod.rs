//! File access: directory listings, text decoding and atomic writes.

mod unicode;

use std::fs::{
    File, {self},
};
use std::io::{
    ErrorKind, Read, Write, {self},
};
use std::path::{Path, PathBuf};

pub(crate) use unicode::{compose_characters, is_same_name};

use crate::{Context, Result, bail};

/// The name of the options file in an asset directory.
pub(crate) const OPTIONS_FILE: &str = "assets.txt";

/// The size limit of a text file in bytes, which exceeds the longest recorded script.
const MAX_TEXT_SIZE: u64 = 512 << 20;

/// Returns whether the extension of `file` is one of `extensions`, ignoring ASCII case.
pub fn has_extension(file: impl AsRef<Path>, extensions: &[&str]) -> bool {
    let extension = file.as_ref().extension().unwrap_or_default();
    extensions.iter().any(|candidate| extension.eq_ignore_ascii_case(candidate))
}

/// Returns the sorted paths of the entries of `directory`, except hidden files such as macOS's.
pub(crate) fn list_directory(directory: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(directory).and_then(Iterator::collect::<io::Result<Vec<_>>>);
    let mut entries = entries.context(directory.display())?;
    entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let mut paths: Vec<_> = entries.iter().map(fs::DirEntry::path).collect();
    paths.sort();
    Ok(paths)
}

/// Lists the files under `directory` recursively, as sorted pairs of a relative name with `/`
/// separators and a path.
///
/// A subdirectory that satisfies `is_leaf` is listed as a file. Hidden files and Excel's lock files
/// are ignored.
pub(crate) fn list_files_recursively(
    directory: &Path,
    is_leaf: fn(&Path) -> bool,
) -> Result<Vec<(String, PathBuf)>> {
    let mut files = Vec::new();
    let mut pending = vec![(String::new(), directory.to_owned(), Vec::new())];
    while let Some((prefix, directory, mut ancestors)) = pending.pop() {
        let canonical_path = directory.canonicalize().context(directory.display())?;
        if ancestors.contains(&canonical_path) {
            bail!(
                "{}: the symbolic link points to its own ancestor; remove it",
                directory.display()
            );
        }
        ancestors.push(canonical_path);
        for path in list_directory(&directory)? {
            let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            if name.starts_with("~$") {
                continue;
            } else if path.is_dir() && !is_leaf(&path) {
                pending.push((format!("{prefix}{name}/"), path, ancestors.clone()));
            } else {
                files.push((format!("{prefix}{name}"), path));
            }
        }
    }
    files.sort();
    Ok(files)
}

/// Returns the file name of `path` without its extension.
pub(crate) fn get_stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into()
}

/// Reads the UTF-8 text of the file at `path`. An encoding error names its line.
pub(crate) fn read_text(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    let read =
        File::open(path).and_then(|file| file.take(MAX_TEXT_SIZE + 1).read_to_end(&mut bytes));
    if read.context(path.display())? as u64 > MAX_TEXT_SIZE {
        bail!("{}: over the limit of {} MB; split it", path.display(), MAX_TEXT_SIZE >> 20);
    }
    // UTF-16 with no byte-order mark is valid UTF-8, with a zero after each letter.
    let valid = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
    let valid = valid.split('\0').next().unwrap_or_default();
    if valid.len() < bytes.len() {
        let line = lines(valid).count();
        bail!(
            "{}, line {line}: the file is in another encoding; save it as UTF-8 text",
            path.display()
        );
    }
    Ok(valid.into())
}

/// Yields each line of `text` with its number, from 1. Accepts LF, CR LF and CR, and strips a
/// byte-order mark and DOS's final Ctrl-Z.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let text = text.trim_start_matches('\u{FEFF}').trim_end_matches('\x1A');
    (1..).zip(text.split("\r\n").flat_map(|part| part.split(['\n', '\r'])))
}

/// Writes `bytes` to `path` atomically, and creates the parent directories.
pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    match fs::metadata(path) {
        Ok(metadata) if !metadata.is_file() => {
            bail!("{}: it is not a file; name one", path.display())
        }
        Ok(metadata) if metadata.permissions().readonly() => {
            bail!("{}: it is read-only; remove it, or give another name", path.display())
        }
        // Writing to the canonical path preserves a symbolic link.
        _ => replace_atomically(&path.canonicalize().unwrap_or(path.into()), bytes.as_ref())
            .context(path.display()),
    }
}

fn replace_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    fs::create_dir_all(path.with_file_name(""))?;
    let mut suffix = 0;
    let (mut file, temporary_path) = loop {
        let temporary_path = path.with_file_name(format!(".treize-{suffix}.part"));
        match File::create_new(&temporary_path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => suffix += 1,
            file => break (file?, temporary_path),
        }
    };
    let written = file.write_all(bytes);
    drop(file);
    written.and_then(|()| fs::rename(&temporary_path, path)).inspect_err(|_| {
        let _ = fs::remove_file(&temporary_path);
    })
}
