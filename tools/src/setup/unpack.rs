//! Unpacks a Debian 13 package on Debian 12, with its own libraries and loader, into Treize's cache.
//!
//! This needs no root, and changes nothing on the system.

use std::fs;
use std::path::Path;
use std::process::{
    Command, {self},
};

use cargo_treize::base::external::{ExternalProgram, get_cache_directory};
use cargo_treize::{Context, Result, bail};

use super::{capture_output, run_visibly};

const HOST_RELEASE: &str = "bookworm";
const PACKAGE_RELEASE: &str = "trixie";
const KEYRING: &str = "/usr/share/keyrings/debian-archive-keyring.gpg";

/// Runs the unpacked program whose name is this script's own.
const LAUNCHER_SCRIPT: &str = r#"#!/bin/sh
script=$(readlink -f "$0")
root=${script%/*}/root
lib=$(dirname "$root"/usr/lib/*/libc.so.6)
exec "$lib"/ld-linux-*.so.? --library-path "$lib:$lib/pulseaudio" "$root/usr/bin/${script##*/}" "$@"
"#;

/// Unpacks `program`, or says that the set-up can. Returns `false` if this host cannot.
pub fn try_unpack(program: &ExternalProgram, may_install: bool) -> bool {
    let mirrors = list_mirrors();
    let Some(cache) =
        get_cache_directory().filter(|_| program.is_recent_in_apt && !mirrors.is_empty())
    else {
        return false;
    };
    if !may_install {
        print_error_line!(
            "To unpack Debian 13's {}, which needs no root, run:\n    cargo treize setup",
            program.name
        );
        return true;
    }
    let package = program.apt_packages[0];
    let destination = cache.join(package);
    print_error_line!("Unpacking Debian 13's {} into {}", program.name, destination.display());
    // One rename from the same file system makes the destination complete or absent.
    let staging = cache.join(format!("{package}.{}.part", process::id()));
    let result = unpack_package(package, &mirrors, &staging).and_then(|()| {
        match fs::rename(staging.join(package), &destination) {
            // Another set-up finished first.
            Err(_) if destination.join(package).is_file() => Ok(()),
            result => result.context(destination.display()),
        }
    });
    let _ = fs::remove_dir_all(staging);
    result
        .inspect_err(|error| print_error_line!("{} was not unpacked: {error}", program.name))
        .is_ok()
}

/// Returns the URIs from which apt gets Debian 12. Any other system has none.
fn list_mirrors() -> Vec<String> {
    let mut command = Command::new("apt-get");
    // Without release information, the sources are known even if their lists were never fetched.
    command.args([
        "indextargets",
        "--no-release-info",
        "--format",
        "$(RELEASE) $(COMPONENT) $(REPO_URI)",
    ]);
    let (targets, prefix) =
        (capture_output(&mut command).unwrap_or_default(), format!("{HOST_RELEASE} main "));
    let mut mirrors: Vec<String> =
        targets.lines().filter_map(|line| line.strip_prefix(&prefix)).map(String::from).collect();
    mirrors.dedup();
    mirrors
}

/// Creates `staging/package`, with the launcher and a `root` directory of extracted packages.
fn unpack_package(package: &str, mirrors: &[String], staging: &Path) -> Result<()> {
    let root = staging.join(package).join("root");
    for directory in [&staging.join("lists/partial"), &staging.join("archives/partial"), &root] {
        fs::create_dir_all(directory).context(directory.display())?;
    }
    download_packages(package, mirrors, staging)?;
    for entry in fs::read_dir(staging.join("archives")).context(staging.display())? {
        let archive = entry.context(staging.display())?.path();
        if archive.extension().is_some_and(|extension| extension == "deb")
            && !run_visibly(Command::new("dpkg").arg("--extract").args([&archive, &root]))
        {
            bail!("dpkg could not extract {}", archive.display());
        }
    }
    let launcher = root.with_file_name(package);
    fs::write(&launcher, LAUNCHER_SCRIPT).context(launcher.display())?;
    #[cfg(unix)]
    fs::set_permissions(&launcher, std::os::unix::fs::PermissionsExt::from_mode(0o755))
        .context(launcher.display())?;
    Ok(())
}

/// Downloads `package` and all its dependencies, with an apt whose whole state is in `staging`.
fn download_packages(package: &str, mirrors: &[String], staging: &Path) -> Result<()> {
    let write =
        |name: &str, text: &str| fs::write(staging.join(name), text).context(staging.display());
    write("status", "")?;
    // The system's hooks would clean and refresh the system's caches.
    write(
        "apt.conf",
        "#clear APT::Update::Post-Invoke;\n#clear APT::Update::Post-Invoke-Success;\n",
    )?;
    let user_name = capture_output(Command::new("id").arg("-un")).unwrap_or_default();
    let directory = staging.display();
    let options = [
        format!("Dir::Etc::SourceList={directory}/sources.list"),
        "Dir::Etc::SourceParts=/dev/null".into(),
        format!("Dir::State={directory}"),
        format!("Dir::State::status={directory}/status"),
        format!("Dir::Cache={directory}"),
        format!("APT::Sandbox::User={}", user_name.trim()),
        "Acquire::Retries=3".into(),
    ];
    let run_apt = |arguments: &[&str]| {
        let mut command = Command::new("apt-get");
        command.args(["-qq", "-c"]).arg(staging.join("apt.conf"));
        run_visibly(command.args(options.iter().flat_map(|option| ["-o", option])).args(arguments))
    };
    // A third-party repository can have the same release name, and fails the signature check.
    for mirror in mirrors {
        // `target=Packages` skips the indexes that apt-file or appstream would add.
        let source =
            format!("deb [target=Packages signed-by={KEYRING}] {mirror} {PACKAGE_RELEASE} main\n");
        write("sources.list", &source)?;
        if run_apt(&["update", "--error-on=any"])
            && run_apt(&["install", "--yes", "--download-only", "--no-install-recommends", package])
        {
            return Ok(());
        }
    }
    bail!("apt could not download {package}; its messages are above")
}
