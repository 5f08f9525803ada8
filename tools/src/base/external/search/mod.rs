//! Finds a program wherever the host's installers put it.

use std::fs;
use std::path::{
    MAIN_SEPARATOR_STR, Path, PathBuf, {self},
};

use super::host::is_executable;
use super::{Executable, ExternalProgram, Host, Os};
use crate::{Context, Result, bail};

/// Searches the program's variable, `PATH`, installation directories, Flatpak and Treize's cache.
pub fn find_executable(program: &ExternalProgram, host: &Host) -> Result<Option<Executable>> {
    if let Some(variable) = program.variable
        && let Some(value) = (host.read_variable)(variable)
    {
        return resolve_override(variable, &value, host).map(Executable::from).map(Some);
    }
    let on_path = program.executables.iter().flat_map(|name| host.list_path_candidates(name));
    let installed = on_path
        .filter(|path| !is_unrelated_convert(path))
        .chain(list_installation_candidates(program, host))
        .find(|path| is_executable(path));
    let find_unpacked = || {
        let name = program.executables[0];
        Some(host.get_cache_directory()?.join(name).join(name)).filter(|path| is_executable(path))
    };
    Ok((installed.map(Executable::from))
        .or_else(|| find_flatpak(program, host))
        .or_else(|| find_unpacked().map(Executable::from)))
}

/// Resolves `value`, which is a path or the name of a program on `PATH`.
fn resolve_override(variable: &str, value: &Path, host: &Host) -> Result<PathBuf> {
    let is_bare_name = value.components().count() == 1;
    let on_path = value.to_str().filter(|_| is_bare_name).and_then(|name| host.find_on_path(name));
    // Emulators start in another directory.
    let path = on_path.map_or_else(|| path::absolute(value), Ok).context(variable)?;
    if !is_executable(&path) {
        bail!(
            "{variable} is `{}`, which is not an executable file; set it to the full path of the \
             executable, or unset it",
            value.display()
        );
    }
    Ok(path)
}

/// Other programs are named `convert` too, such as Windows' file system converter. ImageMagick's
/// is always installed beside `identify`.
fn is_unrelated_convert(path: &Path) -> bool {
    let identify =
        path.with_file_name("identify").with_extension(path.extension().unwrap_or_default());
    path.file_stem().is_some_and(|stem| stem == "convert") && !identify.is_file()
}

fn list_installation_candidates(program: &ExternalProgram, host: &Host) -> Vec<PathBuf> {
    let (roots, patterns): (Vec<Option<PathBuf>>, &[&str]) = match host.os {
        Os::Windows => {
            // `SystemDrive` is `C:`, which alone means that drive's current directory.
            let system_root = (host.read_variable)("SystemDrive").map(|mut drive| {
                drive.as_mut_os_string().push(MAIN_SEPARATOR_STR);
                drive
            });
            let roots = vec![
                (host.read_variable)("ProgramFiles"),
                (host.read_variable)("ProgramFiles(x86)"),
                host.join_variable("LOCALAPPDATA", "Programs"),
                system_root,
            ];
            (roots, program.windows_paths)
        }
        Os::MacOs => {
            let roots =
                vec![host.join_variable("HOME", "Applications"), Some("/Applications".into())];
            (roots, program.macos_paths)
        }
        Os::Linux => return Vec::new(),
    };
    let expand = |pattern: &&'static str| {
        let pattern: &str = pattern;
        roots.iter().flatten().flat_map(move |root| expand_pattern(root, pattern))
    };
    patterns.iter().flat_map(expand).collect()
}

/// Returns the paths under `root` that `pattern` matches, the last name first.
fn expand_pattern(root: &Path, pattern: &str) -> Vec<PathBuf> {
    let join = |directory: &Path, relative_path: &str| -> PathBuf {
        relative_path.split('/').fold(directory.into(), |path, name| path.join(name))
    };
    let Some((prefix, rest)) = pattern.split_once("*/") else {
        return vec![join(root, pattern)];
    };
    let entries = fs::read_dir(root).into_iter().flatten().flatten();
    let mut paths: Vec<PathBuf> = entries
        .filter(|entry| entry.file_name().to_string_lossy().starts_with(prefix))
        .map(|entry| join(&entry.path(), rest))
        .collect();
    paths.sort_by(|left, right| right.cmp(left));
    paths
}

fn find_flatpak(program: &ExternalProgram, host: &Host) -> Option<Executable> {
    let id = program.flatpak_id?;
    let user = (host.read_variable)("FLATPAK_USER_DIR")
        .or_else(|| host.join_variable("XDG_DATA_HOME", "flatpak"))
        .or_else(|| host.join_variable("HOME", ".local/share/flatpak"));
    let system = (host.read_variable)("FLATPAK_SYSTEM_DIR").unwrap_or("/var/lib/flatpak".into());
    user.into_iter().chain([system]).find(|root| root.join("exports/bin").join(id).exists())?;
    Some(Executable { path: host.find_on_path("flatpak")?, flatpak_id: Some(id) })
}

#[cfg(all(test, unix))]
mod tests;
