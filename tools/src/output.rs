//! The overwrite guard for every output path that the user names.
//!
//! An output may replace a file of its own type, unless that file is an input or a source. Where a
//! source could be, a receipt in the user's cache identifies an unmodified earlier output.

use std::hash::Hash;
use std::path::{Component, Path, PathBuf};
use std::{env, fs};

use crate::base::external::get_cache_directory;
use crate::base::files::{OPTIONS_FILE, is_same_name, list_files_recursively};
use crate::import::image::Format;
use crate::{Context, Result, bail};

/// The subdirectories of a package that hold a game's sources.
const SOURCE_DIRECTORIES: [&str; 4] = ["assets", "files", "src", "tests"];

/// The size of a 1.44 MB floppy image.
const DISK_IMAGE_BYTES: u64 = 1440 * 1024;

/// The type of an output, which determines the files that it may replace.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum OutputKind {
    /// An image of the running game.
    Screenshot,
    /// An image of the first input. Files in that input's directory count as sources.
    Preview,
    /// A floppy image.
    DiskImage,
    /// A file that becomes a source, such as a blank tile sheet. It replaces no file.
    NewSource,
}

/// An output path that has passed the overwrite guard.
pub struct Output<'a> {
    path: &'a Path,
    /// Set if the path is among sources, where only a receipt permits a later overwrite.
    receipt_path: Option<PathBuf>,
}

impl<'a> Output<'a> {
    /// Checks that writing `path` loses no data.
    ///
    /// `inputs` are the files that the command reads, and the directory of the game that it uses.
    pub fn check(path: &'a Path, kind: OutputKind, inputs: &[impl AsRef<Path>]) -> Result<Self> {
        let target = resolve_path(path)?;
        let inputs: Vec<PathBuf> =
            inputs.iter().map(|input| resolve_path(input.as_ref())).collect::<Result<_>>()?;
        let absolute_path = std::path::absolute(path).context(path.display())?;
        let search_paths = inputs.iter().chain([&target, &absolute_path]);
        let source_directory = search_paths
            .flat_map(|search_path| search_path.ancestors())
            .flat_map(list_source_directories)
            .find(|directory| contains_file(directory, &target));
        let is_beside_input = kind == OutputKind::Preview
            && (inputs.first().and_then(|input| input.parent()).zip(target.parent()))
                .is_some_and(|(a, b)| is_same_file(a, b));
        let receipt_path = (kind != OutputKind::NewSource
            && (source_directory.is_some() || is_beside_input))
            .then(|| get_receipt_path(&target, kind));

        let conflict = match fs::metadata(&target) {
            Err(_) => source_directory
                .and_then(|_| find_name_collision(&target))
                .map(|other| format!("{} on a case-insensitive file system", other.display())),
            Ok(metadata) if !metadata.is_file() => {
                bail!("{}: it is not a regular file; name an output file", path.display())
            }
            Ok(_) if inputs.iter().any(|input| is_same_file(input, &target)) => {
                bail!("{}: the output would replace an input; use another path", path.display())
            }
            Ok(_) if kind == OutputKind::NewSource => Some("a file that already exists".into()),
            Ok(_)
                if receipt_path
                    .as_ref()
                    .is_some_and(|receipt| matches_receipt(&target, receipt)) =>
            {
                None
            }
            Ok(metadata) => match source_directory {
                Some(directory) => Some(format!("a source file of {}", directory.display())),
                // An empty file, such as `mktemp` creates, has no data to lose.
                None if metadata.len() == 0 => None,
                None if is_beside_input => {
                    Some("a file in the input's directory that is not an unmodified preview".into())
                }
                None if kind == OutputKind::DiskImage => (metadata.len() != DISK_IMAGE_BYTES)
                    .then(|| "a file that is not a 1.44 MB floppy image".into()),
                None => Format::from_path(&target)
                    .is_err()
                    .then(|| "a file that is not an image".into()),
            },
        };
        match conflict {
            Some(conflict) => bail!(
                "{}: the output would replace {conflict}; use another path, or delete that file",
                path.display()
            ),
            None => Ok(Self { path, receipt_path }),
        }
    }

    /// Calls `write_file` with the path, and then stores the receipt for what it wrote.
    pub fn write_with<T>(self, write_file: impl FnOnce(&Path) -> Result<T>) -> Result<T> {
        let result = write_file(self.path)?;
        if let Some((receipt_path, receipt)) = self.receipt_path.zip(compute_receipt(self.path)) {
            // Without a receipt the next overwrite is rejected, which loses no data.
            let _ = crate::base::files::write(&receipt_path, receipt);
        }
        Ok(result)
    }
}

/// Returns the absolute path that a write to `path` reaches, once missing directories are created.
fn resolve_path(path: &Path) -> Result<PathBuf> {
    let mut resolved = PathBuf::new();
    for component in std::path::absolute(path).context(path.display())?.components() {
        match component {
            Component::ParentDir => drop(resolved.pop()),
            Component::Normal(name) => {
                resolved.push(name);
                resolved = resolved.canonicalize().unwrap_or(resolved);
            }
            _ => resolved.push(component),
        }
    }
    Ok(resolved)
}

/// Returns the source directories of `directory`, if it is a package or an asset directory.
fn list_source_directories(directory: &Path) -> Vec<PathBuf> {
    if directory.join("Cargo.toml").is_file() {
        SOURCE_DIRECTORIES.map(|name| directory.join(name)).into()
    } else if directory.ends_with("assets") || directory.join(OPTIONS_FILE).is_file() {
        vec![directory.into()]
    } else {
        Vec::new()
    }
}

/// Returns whether `target` is below `directory`, directly or through a link there.
fn contains_file(directory: &Path, target: &Path) -> bool {
    let is_linked = || {
        let files = list_files_recursively(directory, |_| false).unwrap_or_default();
        files.iter().any(|(_, path)| is_same_file(path, target))
    };
    target.ancestors().any(|ancestor| is_same_file(ancestor, directory))
        || target.exists() && is_linked()
}

/// Returns a file whose name differs from `target`'s only in letter case or Unicode normalisation.
fn find_name_collision(target: &Path) -> Option<PathBuf> {
    let name = target.file_name()?.to_string_lossy();
    let mut siblings = fs::read_dir(target.parent()?).ok()?.flatten();
    let sibling = siblings.find(|entry| is_same_name(&entry.file_name().to_string_lossy(), &name));
    sibling.map(|entry| entry.path())
}

fn is_same_file(a: &Path, b: &Path) -> bool {
    // On Linux, `canonicalize` keeps the given letter case even on a case-insensitive file system.
    let get_identity = |path: &Path| {
        cfg_select! {
            unix => {
                use std::os::unix::fs::MetadataExt;
                fs::metadata(path).ok().map(|metadata| (metadata.dev(), metadata.ino()))
            }
            _ => path.canonicalize().ok(),
        }
    };
    get_identity(a).is_some_and(|identity| Some(identity) == get_identity(b))
}

fn get_receipt_path(target: &Path, kind: OutputKind) -> PathBuf {
    let cache_directory = get_cache_directory().unwrap_or_else(|| env::temp_dir().join("treize"));
    cache_directory.join("outputs").join(format_hash((target, kind)))
}

/// Returns the hash of the file's contents.
fn compute_receipt(path: &Path) -> Option<String> {
    fs::read(path).ok().map(format_hash)
}

fn matches_receipt(path: &Path, receipt_path: &Path) -> bool {
    fs::read_to_string(receipt_path).is_ok_and(|receipt| Some(receipt) == compute_receipt(path))
}

fn format_hash(value: impl Hash) -> String {
    format!("{:016x}", crate::base::cache::hash(value))
}
