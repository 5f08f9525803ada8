//! The external programs that a game's assets need.

use std::path::Path;

use super::sounds;
use crate::Result;
use crate::base::external::{ExternalProgram, IMAGEMAGICK};
use crate::base::files;
use crate::import::animation::is_animation;
use crate::import::image::Format;

/// Returns each file under `assets_directory` that an external program decodes, with that program.
///
/// Only file names and signatures are read, so an error in an asset does not prevent the set-up.
pub fn list_required_programs(
    assets_directory: &Path,
) -> Result<Vec<(String, &'static ExternalProgram)>> {
    let files = files::list_files_recursively(assets_directory, is_animation)?.into_iter();
    Ok(files.filter_map(|(name, path)| Some((name, select_decoder(&path)?))).collect())
}

fn select_decoder(path: &Path) -> Option<&'static ExternalProgram> {
    match Format::from_path(path) {
        Ok(Format::Pcx) => None,
        Ok(_) => Some(&IMAGEMAGICK),
        Err(_) => sounds::select_decoder(path),
    }
}
