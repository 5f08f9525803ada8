//! Synchronises a game's files into a directory in which the game also writes files.

use std::fs;
use std::path::{Path, PathBuf};

use crate::base::dos_path::DosPath;
use crate::base::files;
use crate::{Context, Result};

/// A one-way synchronisation into a directory, which preserves files that the game wrote.
pub struct DirectorySync {
    /// The directory that receives the files.
    pub destination: PathBuf,
    /// A directory with an unmodified copy of each synchronised file, to detect the game's changes.
    pub originals: PathBuf,
    /// Whether a file that the game modified is kept until its source changes.
    pub keeps_changes: bool,
}

impl DirectorySync {
    /// Writes `files`, given as DOS paths and contents. Removes each unmodified file of an earlier
    /// update that is not in `files`.
    pub fn update(&self, files: &[(String, Vec<u8>)]) -> Result<()> {
        let files = files.iter().map(|(name, bytes)| Ok((DosPath::new(name)?.to_host(), bytes)));
        let files = files.collect::<Result<Vec<_>>>()?;
        fs::create_dir_all(&self.originals).context(self.originals.display())?;
        for (name, original) in files::list_files_recursively(&self.originals, |_| false)? {
            let name = Path::new(&name);
            if !files.iter().any(|(kept, _)| kept == name) {
                let original = fs::read(&original).context(original.display())?;
                if has_contents(&self.destination.join(name), &original) {
                    remove_file_and_empty_parents(&self.destination, name)?;
                }
                remove_file_and_empty_parents(&self.originals, name)?;
            }
        }
        for (name, bytes) in files {
            let (copy, original) = (self.destination.join(&name), self.originals.join(&name));
            if !(self.keeps_changes && copy.exists() && has_contents(&original, bytes)) {
                files::write(&copy, bytes)?;
                files::write(&original, bytes)?;
            }
        }
        Ok(())
    }
}

fn has_contents(path: &Path, bytes: &[u8]) -> bool {
    fs::read(path).is_ok_and(|contents| contents == bytes)
}

/// Removes the file `name` under `root`, and any parent directories below `root` that become empty.
fn remove_file_and_empty_parents(root: &Path, name: &Path) -> Result<()> {
    let path = root.join(name);
    fs::remove_file(&path).context(path.display())?;
    let mut parents = path.ancestors().skip(1).take_while(|&directory| directory != root);
    let _ = parents.try_for_each(fs::remove_dir);
    Ok(())
}
