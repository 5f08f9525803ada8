//! Searches simulated Windows, macOS and Linux installations.

use std::os::unix::fs::PermissionsExt;

use super::*;
use crate::base::external::*;
use crate::base::temp_directory::TempDirectory;

/// A file system whose variables name directories under one temporary root.
struct Installation(TempDirectory);

impl Installation {
    fn with_executables(paths: &[&str]) -> Self {
        let root = TempDirectory::new().unwrap();
        for path in paths {
            root.write(path, "").unwrap();
            fs::set_permissions(root.path().join(path), fs::Permissions::from_mode(0o755)).unwrap();
        }
        Self(root)
    }

    fn create_host(&self, os: Os, variable: Option<(&'static str, PathBuf)>) -> Host {
        let root = self.0.path().to_owned();
        let read_variable = move |name: &str| match name {
            "PATH" => std::env::join_paths(["first", "bin"].map(|name| root.join(name)))
                .ok()
                .map(Into::into),
            "HOME" => Some(root.join("home")),
            "ProgramFiles" => Some(root.join("C/Program Files")),
            "ProgramFiles(x86)" => Some(root.join("C/Program Files (x86)")),
            "LOCALAPPDATA" => Some(root.join("C/Users/me/AppData/Local")),
            "SystemDrive" => Some(root.join("C")),
            "FLATPAK_SYSTEM_DIR" => Some(root.join("flatpak")),
            _ => variable.clone().filter(|(key, _)| *key == name).map(|(_, value)| value),
        };
        Host { os, read_variable: Box::new(read_variable) }
    }

    fn find(&self, os: Os, program: &ExternalProgram) -> Option<String> {
        let executable = find_executable(program, &self.create_host(os, None)).unwrap()?;
        Some(executable.path.strip_prefix(self.0.path()).unwrap().to_str().unwrap().into())
    }
}

#[test]
fn installer_locations_are_found_only_on_their_own_system() {
    for (os, program, path) in [
        (Os::Windows, &DOSBOX, "C/Program Files (x86)/DOSBox-0.74-3/DOSBox.exe"),
        (Os::Windows, &DOSBOX, "C/Users/me/AppData/Local/Programs/DOSBox Staging/dosbox.exe"),
        (Os::Windows, &DOSBOX_X, "C/DOSBox-X/dosbox-x.exe"),
        (Os::Windows, &IMAGEMAGICK, "C/Program Files/ImageMagick-7.1.2-Q16-HDRI/magick.exe"),
        (Os::Windows, &SOX, "C/Program Files (x86)/sox-14-4-2/sox.exe"),
        (Os::Windows, &PIGZ, "C/Program Files/Git/usr/bin/gzip.exe"),
        (Os::Windows, &BOCHS, "C/Program Files/Bochs-3.0/bochs.exe"),
        (Os::Windows, &MTOOLS, "bin/mtools.exe"),
        (Os::MacOs, &DOSBOX_X, "home/Applications/dosbox-x.app/Contents/MacOS/dosbox-x"),
        (Os::MacOs, &DOSBOX, "home/Applications/DOSBox Staging.app/Contents/MacOS/dosbox"),
    ] {
        let installation = Installation::with_executables(&[path]);
        assert_eq!(installation.find(os, program).as_deref(), Some(path));
        assert_eq!(installation.find(Os::Linux, program), None, "{path}");
    }
}

#[test]
fn search_prefers_the_earlier_name_the_path_and_the_newer_version() {
    let bochs = ["C/Program Files/Bochs-3.0/bochs.exe", "C/Program Files/Bochs-2.8/bochs.exe"];
    for (os, program, paths) in [
        (Os::Linux, &IMAGEMAGICK, &["bin/magick", "first/convert", "first/identify"][..]),
        (Os::Linux, &IMAGEMAGICK, &["bin/convert", "bin/identify", "first/convert"]),
        (Os::Linux, &DOSBOX, &["bin/dosbox", "first/dosbox-staging"]),
        (Os::Linux, &DOSBOX, &["bin/dosbox-staging"]),
        (Os::Linux, &DOSBOX_X, &["bin/dosbox-x", "home/.cache/treize/dosbox-x/dosbox-x"]),
        (Os::Linux, &DOSBOX_X, &["home/.cache/treize/dosbox-x/dosbox-x"]),
        (Os::Windows, &BOCHS, &bochs),
    ] {
        let found = Installation::with_executables(paths).find(os, program);
        assert_eq!(found.as_deref(), Some(paths[0]));
    }
}

#[test]
fn windows_file_system_converter_is_not_imagemagick() {
    let installation = Installation::with_executables(&["bin/convert.exe"]);
    assert_eq!(installation.find(Os::Windows, &IMAGEMAGICK), None);
}

#[test]
fn variable_overrides_the_search_and_must_name_an_executable() {
    let installation = Installation::with_executables(&["bin/sox", "bin/other", "my tools/sox"]);
    let root = installation.0.path();
    installation.0.write("text", "").unwrap();
    let find = |value: PathBuf| {
        let host = installation.create_host(Os::Linux, Some(("TREIZE_SOX", value)));
        find_executable(&SOX, &host).map(|executable| executable.unwrap().path)
    };
    assert_eq!(find(root.join("my tools/sox")).unwrap(), root.join("my tools/sox"));
    assert_eq!(find("other".into()).unwrap(), root.join("bin/other"));
    for value in [root.join("text"), root.join("bin"), "absent".into()] {
        let error = find(value.clone()).unwrap_err().to_string();
        assert!(error.starts_with(&format!("TREIZE_SOX is `{}`", value.display())), "{error}");
    }
}

#[test]
fn flatpak_command_exposes_the_working_directory_and_forwards_variables() {
    for root in ["flatpak", "home/.local/share/flatpak"] {
        let export = format!("{root}/exports/bin/com.dosbox_x.DOSBox-X");
        let installation = Installation::with_executables(&["bin/flatpak", &export]);
        let host = installation.create_host(Os::Linux, None);
        let executable = find_executable(&DOSBOX_X, &host).unwrap().unwrap();
        let command =
            executable.create_command_in("/tmp/a:ro".as_ref(), &[("HOME", "/h".as_ref())]);
        let expected = "run --die-with-parent --filesystem=/tmp/a\\:ro --cwd=/tmp/a:ro \
                        --env=HOME=/h com.dosbox_x.DOSBox-X";
        assert_eq!(command.get_args().collect::<Vec<_>>(), expected.split(' ').collect::<Vec<_>>());
        assert_eq!(command.get_envs().count(), 0);
    }
}

#[test]
fn missing_program_error_has_the_hosts_install_command() {
    for (os, manager, program, expected) in [
        (Os::Linux, "bin/apt-get", &SOX, "sudo apt-get install --no-install-recommends sox\n"),
        (Os::Linux, "bin/apt-get", &DOSBOX_X, "or get it from https://dosbox-x.com\n"),
        (Os::Linux, "bin/brew", &SOX, "    brew install sox\n"),
        (Os::Linux, "bin/dnf", &SOX, "or get it from https://"),
        (Os::MacOs, "bin/brew", &DOSBOX, "    brew install dosbox-staging\n"),
        (Os::Windows, "bin/winget.exe", &PIGZ, "    winget install --exact --id GnuWin32.Gzip\n"),
        (Os::Windows, "bin/winget.exe", &MTOOLS, "or get it from https://"),
    ] {
        let installation = Installation::with_executables(&[manager]);
        let error = program.create_missing_error(&installation.create_host(os, None)).to_string();
        assert!(error.contains(expected) && error.contains(program.variable.unwrap()), "{error}");
    }
}
