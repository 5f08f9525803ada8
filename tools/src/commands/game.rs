//! The options that select a game and its build, which most commands share.

use std::path::{Path, PathBuf};

use cargo_treize::Result;
use cargo_treize::cargo::{Build, Game, OptLevel};
use cargo_treize::link::Format;

use crate::arguments::{Arguments, OptionSpec};

pub const GAME_DIRECTORY: OptionSpec =
    OptionSpec::value(&["-C"], "DIRECTORY", "Use the game in DIRECTORY");
pub const TILES: OptionSpec =
    OptionSpec::value(&["--tiles"], "NAME", "Read a map with this tile set from the game's assets");
pub const BIN: OptionSpec = OptionSpec::value(&["--bin"], "NAME", "Use src/bin/NAME.rs");
pub const COM: OptionSpec =
    OptionSpec::flag(&["--com"], "Build a COM file: under 64 KB, assets included");
pub const OPT_LEVEL: OptionSpec =
    OptionSpec::value(&["--opt-level"], "s|z|3", "Small code (the default), smallest, or fastest");

impl Arguments {
    /// Returns the directory that [`GAME_DIRECTORY`] names, or the current one.
    pub fn get_game_directory(&self) -> &Path {
        self.get_path(&GAME_DIRECTORY).unwrap_or(Path::new("."))
    }

    /// Returns the asset directory of the game that [`GAME_DIRECTORY`] selects.
    pub fn get_asset_directory(&self) -> PathBuf {
        self.get_game_directory().join("assets")
    }

    /// Opens the game that [`GAME_DIRECTORY`] selects.
    pub fn open_game(&self) -> Result<Game> {
        Game::open(self.get_game_directory())
    }

    /// Returns the build options from [`BIN`], [`COM`] and [`OPT_LEVEL`].
    pub fn parse_build_options(&self) -> Result<Build> {
        let opt_level = match self.get_text(&OPT_LEVEL) {
            None => OptLevel::default(),
            Some(name) => {
                OptLevel::ALL.into_iter().find(|level| name == level.name()).ok_or_else(|| {
                    self.usage_error(format!("--opt-level {name}: expected s, z or 3"))
                })?
            }
        };
        let format = if self.has_option(&COM) { Format::Com } else { Format::default() };
        Ok(Build { bin: self.get_text(&BIN), format, opt_level, ..Build::default() })
    }
}
