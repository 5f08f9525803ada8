//! The asset pipeline: converts a game's `assets` directory to a pack and typed Rust constants.
//!
//! `options` parses `assets.txt` and `directory` lists the files. `image_asset` maps the images to
//! one palette. `prepare` converts each file to an engine type, with `budget`, `tiles` and `maps`,
//! and `catalogue` names the results. Slow steps with unchanged inputs are cached.

mod animation_preview;
mod animations;
mod budget;
mod catalogue;
mod directory;
mod ground;
mod image_asset;
mod map_preview;
mod maps;
mod options;
mod prepare;
mod programs;
mod sounds;
mod terrain;
mod tile_extraction;
mod tiles;

use std::path::{Path, PathBuf};
use std::{env, fs};

pub use animation_preview::{AnimationPreview, AnimationPreviewOptions};
pub use ground::write_blank_tiles;
pub use map_preview::MapPreview;
pub use options::{is_grid, parse_cell_shape};
pub use programs::list_required_programs;
pub use terrain::TerrainReport;

use crate::base::cache;
use crate::{Context, Format, Result};

/// The environment variable that is set when building a COM program.
pub(crate) const COM_VARIABLE: &str = "TREIZE_COM";

/// Builds the game's `assets` directory. A game's entire `build.rs` is `fn main() ->
/// cargo_treize::Result<()> { build() }`.
///
/// # Errors
///
/// Fails if an asset or `assets.txt` is invalid. The message names the file and the location in it.
pub fn build() -> Result<()> {
    println!("cargo::rerun-if-changed=assets");
    println!("cargo::rerun-if-env-changed={COM_VARIABLE}");
    let format = if env::var_os(COM_VARIABLE).is_some() { Format::Com } else { Format::Exe };
    let output_directory =
        PathBuf::from(env::var_os("OUT_DIR").ok_or("not set").context("OUT_DIR")?);
    let Assets { pack, source, report } =
        Assets::with_cache(Path::new("assets"), format, &output_directory.join("cache"))?;
    let write = |name, bytes: &[u8]| {
        let path = output_directory.join(name);
        fs::write(&path, bytes).context(path.display()).map(|()| path)
    };
    write("assets.rs", source.as_bytes())?;
    let linker_inputs = [write("assets.pack", &pack)?, write("assets.report", report.as_bytes())?];
    if env::var("CARGO_CFG_TARGET_OS").as_deref() == Ok("none") {
        let [pack, report] = linker_inputs.map(|path| path.display().to_string());
        for argument in ["--format=binary", &pack, &report, "--format=elf"] {
            println!("cargo::rustc-link-arg-bins={argument}");
        }
    }
    Ok(())
}

/// Returns the asset report, which the linker stores in a section of `elf`.
#[cfg(feature = "tool")]
pub fn read_report(elf: &[u8]) -> String {
    use object::{Object, ObjectSection};

    let elf = object::File::parse(elf).ok();
    let report = elf.and_then(|elf| elf.section_by_name(".assets.report")?.data().ok());
    String::from_utf8_lossy(report.unwrap_or_default()).into_owned()
}

/// The output of the asset pipeline.
pub struct Assets {
    /// The asset pack, from which the program loads its assets.
    pub pack: Vec<u8>,
    /// The generated Rust source, with a constant for each asset.
    pub source: String,
    /// The report, with each asset's size and encoding on one line.
    pub report: String,
}

impl Assets {
    /// Builds every asset in `directory` for a program of `format`.
    pub fn from_directory(directory: &Path, format: Format) -> Result<Self> {
        remove_far_memory_limit();
        prepare::build_assets(&directory::AssetDirectory::read(directory)?, format)
    }

    /// Builds every asset in `directory`, reusing the valid results in the directory `cache`.
    pub fn with_cache(directory: &Path, format: Format, cache: &Path) -> Result<Self> {
        cache::run_with_cache(cache, || Self::from_directory(directory, format))
    }
}

/// Removes the simulated far-memory limit, since the pipeline builds assets with the engine's
/// types.
fn remove_far_memory_limit() {
    treize::host::set_far_memory(usize::MAX / 2);
}
