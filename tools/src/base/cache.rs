//! An on-disk cache of the results of slow build steps.
//!
//! An entry is named by the hash of its `key`, which must cover every input by content, never by
//! file name. Errors are not cached. Outside [`run_with_cache`], every result is recomputed.

use std::cell::RefCell;
use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs};

use treize::asset::{Stored, pack};

use crate::{Context, Result};

struct Cache {
    directory: PathBuf,
    /// The hash of the running executable's modification time, since another version may give
    /// different results.
    program_hash: u64,
    used_paths: HashSet<PathBuf>,
}

thread_local! {
    static CACHE: RefCell<Option<Cache>> = const { RefCell::new(None) };
}

/// Runs `work` with the cache in `directory`. If `work` succeeds, unused entries are removed.
pub fn run_with_cache<T>(directory: &Path, work: impl FnOnce() -> Result<T>) -> Result<T> {
    fs::create_dir_all(directory).context(directory.display())?;
    let modified_time =
        env::current_exe().and_then(fs::metadata).and_then(|metadata| metadata.modified());
    let program_hash = hash(modified_time.context("the build script's executable")?);
    CACHE.set(Some(Cache {
        directory: directory.into(),
        program_hash,
        used_paths: HashSet::new(),
    }));
    let result = work();
    if let (Some(Cache { used_paths, .. }), Ok(_)) = (CACHE.take(), &result) {
        let paths =
            fs::read_dir(directory).into_iter().flatten().flatten().map(|entry| entry.path());
        paths
            .filter(|path| !used_paths.contains(path))
            .for_each(|path| drop(fs::remove_file(path)));
    }
    result
}

/// Returns the `N` byte strings cached under `key`, or calls `compute` and caches its result.
pub fn get_or_compute_bytes<const N: usize>(
    key: impl Hash,
    compute: impl FnOnce() -> Result<[Vec<u8>; N]>,
) -> Result<[Vec<u8>; N]> {
    let path = CACHE.with_borrow_mut(|cache| {
        let cache = cache.as_mut()?;
        let path = cache.directory.join(format!("{:016x}", hash((cache.program_hash, key))));
        cache.used_paths.insert(path.clone());
        Some(path)
    });
    let Some(path) = path else { return compute() };
    if let Some(parts) = fs::read(&path).ok().and_then(|file| decode_entry(&file)) {
        return Ok(parts);
    }
    let parts = compute()?;
    // A failed write only causes a cache miss in the next build.
    let _ = fs::write(path, encode_entry(&parts));
    Ok(parts)
}

/// Returns the asset cached under `key`, or calls `compute` and caches its result.
pub fn get_or_compute_asset<T: Stored>(
    key: impl Hash,
    compute: impl FnOnce() -> Result<T>,
) -> Result<T> {
    let [stored] = get_or_compute_bytes((T::KIND as u8, key), || Ok([compute()?.to_bytes()]))?;
    restore_asset(&stored)
}

/// Returns the pair of assets cached under `key`, or calls `compute` and caches its result.
pub fn get_or_compute_asset_pair<A: Stored, B: Stored>(
    key: impl Hash,
    compute: impl FnOnce() -> Result<(A, B)>,
) -> Result<(A, B)> {
    let key = (A::KIND as u8, B::KIND as u8, key);
    let [a, b] =
        get_or_compute_bytes(key, || compute().map(|(a, b)| [a.to_bytes(), b.to_bytes()]))?;
    Ok((restore_asset(&a)?, restore_asset(&b)?))
}

fn restore_asset<T: Stored>(bytes: &[u8]) -> Result<T> {
    pack::restore(bytes).context("too large")
}

/// Returns a 64-bit hash of `value`, to shorten part of a key.
pub fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// Serialises `parts`, each with a length prefix, followed by a hash that detects corruption.
fn encode_entry<const N: usize>(parts: &[Vec<u8>; N]) -> Vec<u8> {
    let mut file = Vec::new();
    for part in parts {
        file.extend(part.len().to_le_bytes());
        file.extend_from_slice(part);
    }
    file.extend(hash(parts).to_le_bytes());
    file
}

fn decode_entry<const N: usize>(mut file: &[u8]) -> Option<[Vec<u8>; N]> {
    let mut parts = [const { Vec::new() }; N];
    for part in &mut parts {
        let (length, rest) = file.split_first_chunk()?;
        let (bytes, rest) = rest.split_at_checked(usize::from_le_bytes(*length))?;
        (*part, file) = (bytes.into(), rest);
    }
    (file == hash(&parts).to_le_bytes()).then_some(parts)
}
