//! `cargo treize setup` on simulated systems that lack programs.

use std::fs;
use std::process::Command;

use cargo_treize::base::external::{DOSBOX_X, GIT, IMAGEMAGICK, PIGZ, SOX};
use cargo_treize::cargo::toolchain::get_pinned_version;
use cargo_treize::script::Shot;

use crate::common::commands::{assert_fails, assert_succeeds, capture_output, create_tool_command};
use crate::common::system::System;
use crate::install::SNAPSHOT;

fn create_game(system: &System, assets: &[(&str, &[u8])]) {
    system.write_file("game/Cargo.toml", "");
    for (name, bytes) in assets {
        system.write_file(&format!("game/assets/{name}"), bytes);
    }
}

#[test]
fn asset_types_select_installed_packages() {
    const GZIP: &[u8] = b"\x1F\x8B\x08";
    for (assets, expected) in [
        (&[("a.pcx", &b""[..]), ("a.csv", b""), ("a.mod", b""), ("a.vgm", b"Vgm ")][..], ""),
        (&[("a.ani/a.serie", b""), ("assets.txt", b"invalid"), (".hidden.wav", b"")], ""),
        (&[("sounds/COIN.WAV", b"")], "install sox\n"),
        (&[("a.vgz", GZIP)], "install pigz\n"),
        (
            &[("a.vgm", GZIP), ("a.ogg", b""), ("a.png", b""), ("b.gif", b"")],
            "install imagemagick sox pigz\n",
        ),
    ] {
        let system = System::with_only_rust().with_apt("trixie", &[]);
        create_game(&system, assets);
        for _ in 0..2 {
            assert_succeeds(
                &mut system.confine(create_tool_command("setup --for build -C game/assets")),
            );
            assert_eq!(system.read_apt_log(), expected, "{assets:?}");
        }
    }
}

#[test]
fn apt_without_dosbox_x_installs_the_rest_and_names_the_flatpak() {
    let system = System::with_only_rust().with_apt("jammy", &[&DOSBOX_X]);
    create_game(&system, &[("coin.wav", b"")]);
    let phrases = ["flatpak install flathub com.dosbox_x.DOSBox-X", "still missing: DOSBox-X ("];
    assert_fails(&mut system.confine(create_tool_command("setup -C game")), &phrases);
    assert_eq!(system.read_apt_log(), "install imagemagick sox\n");

    assert_succeeds(
        system.confine(create_tool_command("setup --for run -C game")).env("DISPLAY", "none"),
    );
    assert!(system.read_apt_log().ends_with("install dosbox\n"));

    system.add_script("bin/flatpak", "");
    system.add_script("exports/bin/com.dosbox_x.DOSBox-X", "");
    assert_succeeds(&mut system.confine(create_tool_command("setup -C game")));
}

#[test]
fn check_and_password_sudo_print_the_command_and_install_nothing() {
    let system = System::with_only_rust().with_apt("bookworm", &[&DOSBOX_X]);
    create_game(&system, &[("coin.wav", b"")]);
    let command = "apt-get install --no-install-recommends imagemagick sox\n";
    let phrases =
        [&format!("update && {command}"), "SoX (for assets/coin.wav)", "unpack Debian 13's"];
    assert_fails(&mut system.confine(create_tool_command("setup --check -C game")), &phrases);

    system.add_script("bin/id", "echo 1000");
    system.add_script("bin/sudo", "exit 1");
    let mut setup = system.confine(create_tool_command("setup --for build -C game"));
    assert_fails(&mut setup, &["&& sudo apt-get install --no-install-recommends sox\n"]);
    assert_eq!(system.read_apt_log(), "");

    system.add_script("bin/sudo", "shift; exec \"$@\"");
    assert_succeeds(&mut setup);
    assert_eq!(system.read_apt_log(), "install sox\n");
}

#[test]
fn without_apt_the_advice_is_homebrew_or_a_homepage() {
    let system = System::with_only_rust();
    create_game(&system, &[("song.vgz", b"\x1F\x8B\x08")]);
    let mut setup = system.confine(create_tool_command("setup -C game"));
    assert_fails(&mut setup, &[PIGZ.homepage, "set TREIZE_PIGZ", "pigz (for assets/song.vgz)"]);
    system.add_script("bin/brew", "");
    assert_fails(&mut setup, &["    brew install dosbox-x imagemagick pigz\n"]);
}

#[test]
fn package_conflict_is_explained_and_fails_only_for_a_required_program() {
    let system = System::with_only_rust().with_apt("trixie", &[]);
    system.write_file("conflicts/qemu-system-x86", "qemu-utils");
    let mut setup = system.confine(create_tool_command("setup --for engine --all"));
    let (code, _, stderr) = capture_output(&mut setup);
    assert!(code == 0 && stderr.contains("QEMU, apt would remove qemu-utils."), "{stderr}");
    assert!(!system.read_apt_log().contains("qemu"));

    fs::remove_file(system.get_path("bin/sox")).unwrap();
    system.write_file("conflicts/sox", "sox-ng");
    assert_fails(&mut setup, &["To install SoX, apt would remove sox-ng."]);
}

#[test]
fn missing_toolchain_and_sources_are_installed_with_rustup() {
    let (system, version) = (System::with_only_rust(), get_pinned_version());
    for name in ["bin/rustc", "bin/rustup"] {
        let _ = fs::remove_file(system.get_path(name));
    }
    let install = format!("toolchain install {version} --profile minimal --no-self-update\n");
    let mut setup = system.confine(create_tool_command("setup --for build"));
    assert_fails(&mut setup, &[&format!("rustup {install}")]);

    let rustc =
        format!("[ -f log ] && case $1 in --version) echo rustc {version} ;; *) pwd ;; esac");
    system.add_script("bin/rustc", &rustc);
    system.add_script("bin/rustup", "echo \"$*\" >>log");
    assert_succeeds(&mut setup);
    let add = format!("component add --toolchain {version} rust-src clippy rustfmt\n");
    assert_eq!(fs::read_to_string(system.get_path("log")).unwrap(), install + &add);
}

#[test]
fn outdated_toolchain_pin_error_gives_replacement_line() {
    let system = System::with_only_rust();
    create_game(&system, &[("assets.txt", b"")]);
    system.write_file("game/rust-toolchain.toml", "[toolchain]\r\nchannel = \"1.95.0\"\r\n");
    let line = format!("\n    channel = \"{}\"", get_pinned_version());
    for command in ["build", "run", "check", "setup --for build"] {
        let mut command = system.confine(create_tool_command(&format!("{command} -C game")));
        assert_fails(&mut command, &["rust-toolchain.toml, line 2", "1.95.0", &line]);
    }
}

#[test]
fn make_run_in_a_new_clone_installs_its_programs_and_saves_a_screenshot() {
    let mut system = System::with_only_rust().with_apt("trixie", &[]);
    for program in [&DOSBOX_X, &IMAGEMAGICK, &SOX, &PIGZ] {
        system = system.with_real_package(program);
    }
    let clone = system.get_path("clone");
    assert_succeeds(GIT.create_command().unwrap().arg("clone").arg(&*SNAPSHOT).arg(&clone));

    let mut make = system.confine(Command::new("make"));
    make.arg("run").current_dir(&clone).env_remove("CARGO_TARGET_DIR");
    make.env_remove("MAKEFLAGS").env_remove("MAKELEVEL");
    // These settings only shorten compilation. The DOS build has its own profile.
    make.env("CARGO_PROFILE_DEV_OPT_LEVEL", "0").env("CARGO_PROFILE_DEV_DEBUG", "false");
    let output = assert_succeeds(&mut make);

    assert!(system.read_apt_log().starts_with("install dosbox-x imagemagick sox"));
    let path = output.trim_end().rsplit_once(" is in ").unwrap().1;
    let mut colours = Shot::open(path.as_ref()).unwrap().pixels;
    colours.sort_unstable();
    colours.dedup();
    assert!(colours.len() > 30, "the screenshot has {} colours", colours.len());
}
