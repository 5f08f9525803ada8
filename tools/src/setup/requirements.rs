//! The programs that each purpose of the set-up needs.

use std::path::Path;
use std::str::FromStr;

use cargo_treize::base::external::{
    ALL_PROGRAMS, BOCHS, C_COMPILER, DOSBOX, DOSBOX_X, ExternalProgram, IMAGEMAGICK, MTOOLS, Os,
    PIGZ, QEMU, SOX, get_cache_directory, path_from_env,
};
use cargo_treize::emulator::has_display;
use cargo_treize::{Result, assets};

/// What the host is being set up to do.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Purpose {
    /// Build, run and test a game.
    #[default]
    Game,
    Build,
    Run,
    Disk,
    /// Lint and test the engine itself.
    Engine,
}

impl FromStr for Purpose {
    type Err = &'static str;

    fn from_str(name: &str) -> std::result::Result<Self, Self::Err> {
        match name {
            "build" => Ok(Self::Build),
            "run" => Ok(Self::Run),
            "disk" => Ok(Self::Disk),
            "engine" => Ok(Self::Engine),
            _ => Err("choose build, run, disk or engine"),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Necessity {
    /// Only reported.
    Optional,
    /// Installed, but the set-up succeeds without it.
    Recommended,
    Required,
}

pub struct Requirement {
    pub program: &'static ExternalProgram,
    pub necessity: Necessity,
    /// A phrase such as `for assets/coin.wav`.
    pub reason: String,
}

/// Returns one requirement per program, in the order of the table.
///
/// `includes_optional` makes the optional programs required.
pub fn list_requirements(
    purpose: Purpose,
    assets_directory: Option<&Path>,
    includes_optional: bool,
) -> Result<Vec<Requirement>> {
    use Necessity::{Optional, Recommended, Required};

    let mut candidates: Vec<Requirement> = Vec::new();
    let mut add = |program: &'static ExternalProgram, necessity: Necessity, reason: &str| {
        candidates.push(Requirement { program, necessity, reason: reason.into() });
    };
    // On Windows, rustup or Visual Studio supplies the linker.
    if Os::CURRENT != Os::Windows {
        add(&C_COMPILER, Required, "to link the asset pipeline");
    }
    let decoders = assets_directory.map(assets::list_required_programs).transpose()?;
    for (name, program) in decoders.unwrap_or_default() {
        add(program, Required, &format!("for assets/{name}"));
    }
    if matches!(purpose, Purpose::Game | Purpose::Run) && has_display() {
        add(select_window_emulator()?, Required, "to play in a window");
    }
    let optional = if includes_optional { Required } else { Optional };
    let for_freedos = if path_from_env("FREEDOS").is_some() { Required } else { optional };
    match purpose {
        Purpose::Run if !has_display() => {
            add(&DOSBOX_X, Required, "to run with no display");
            add(&IMAGEMAGICK, Required, "to save the screenshot");
        }
        Purpose::Build | Purpose::Run => {}
        Purpose::Disk => add(&MTOOLS, Required, "for disk images"),
        Purpose::Game => {
            add(&DOSBOX_X, Required, "for screenshots, tests and real PCs' speeds");
            add(&IMAGEMAGICK, optional.max(Recommended), "for PNG, GIF and BMP files");
            add(&SOX, optional, "for WAV, FLAC and Ogg files");
            add(&PIGZ, optional, "for VGZ files");
            add(&MTOOLS, for_freedos, "for disk images");
            add(&BOCHS, for_freedos, "to test under FreeDOS");
        }
        Purpose::Engine => {
            for program in ALL_PROGRAMS.into_iter().filter(|&program| program != &C_COMPILER) {
                let necessity = match program {
                    _ if program == &BOCHS => for_freedos,
                    // It conflicts with `qemu-utils` from Debian's backports.
                    _ if program == &QEMU => optional.min(Recommended),
                    _ => Required,
                };
                add(program, necessity, "for the engine's tests");
            }
        }
    }

    // The sort is stable, so a program keeps the first reason among its strongest.
    candidates.sort_by_key(|requirement| {
        let table_index = ALL_PROGRAMS.iter().position(|&program| program == requirement.program);
        (table_index, std::cmp::Reverse(requirement.necessity))
    });
    candidates.dedup_by_key(|requirement| requirement.program);
    Ok(candidates)
}

/// Returns the emulator that `run` would open, or the one to install for it.
fn select_window_emulator() -> Result<&'static ExternalProgram> {
    let has_usable_dosbox_x = DOSBOX_X.find()?.is_some_and(|executable| {
        // An unpacked DOSBox-X has its own libraries, which may not suit the desktop's drivers.
        !get_cache_directory().is_some_and(|cache| executable.path.starts_with(cache))
    });
    let prefers_dosbox_x = has_usable_dosbox_x || Os::CURRENT != Os::Linux;
    Ok(if DOSBOX.find()?.is_none() && prefers_dosbox_x { &DOSBOX_X } else { &DOSBOX })
}
