//! The keyframe animation compiler: from `.ani` (cutscene) and `.perso` (character) directories to
//! the engine's tables.
//!
//! `statement` splits a file into statements. `keyframe_set` parses `.serie` files, with `path` and
//! `outline`. `track_file` parses tracks and clips, which `timeline` flattens. `directory` reads a
//! directory, and `rig` and `hierarchy` resolve the names in it.
//!
//! The file formats call a keyframe set a series, a track a pilot, a clip a gesture, a joint a
//! position and a cutscene a shot.

mod directory;
mod element;
mod hierarchy;
mod keyframe_set;
mod outline;
mod path;
mod rig;
mod rotation;
mod statement;
mod timeline;
mod track_file;

use std::path::Path;

use directory::AnimationDirectory;
use rig::Rig;
use treize::anim::Tables;
use treize::gfx::Palette;
use treize::math::Point;

use crate::Result;
use crate::base::files::has_extension;

const CUTSCENE_EXTENSION: &str = "ani";
const CHARACTER_EXTENSION: &str = "perso";

/// Returns whether `path` is a cutscene's or a character's directory.
pub fn is_animation(path: &Path) -> bool {
    has_extension(path, &[CUTSCENE_EXTENSION, CHARACTER_EXTENSION]) && path.is_dir()
}

/// Returns whether `path` has a cutscene directory's extension, `.ani`.
pub fn is_cutscene(path: &Path) -> bool {
    has_extension(path, &[CUTSCENE_EXTENSION])
}

/// The game's assets that keyframes can refer to.
pub struct GameResources<'a> {
    /// The palette in which a `#rrggbb` colour is looked up.
    pub palette: &'a Palette,
    /// The sprites that an element may show.
    pub sprites: &'a [SpriteMetadata],
}

/// The metadata of a sprite that the compiler needs.
pub struct SpriteMetadata {
    /// The sprite file's path in the asset directory, without the extension.
    pub name: String,
    /// The sprite's frame count.
    pub frames: usize,
    /// The pixel of the sprite that is aligned with the parent joint.
    pub anchor: Point,
}

/// A compiled cutscene or character. Each list of names is in index order.
pub struct CompiledAnimation {
    /// The character's name, if this is a character compiled from a cutscene's directory.
    pub character: Option<String>,
    /// The packed tables that the engine loads.
    pub tables: Tables,
    /// The names of the clips in the animation's own directory.
    pub clips: Vec<String>,
    /// The qualified joint names, such as `annie.p_head`.
    pub joints: Vec<String>,
    /// The qualified element names, such as `annie.head`.
    pub elements: Vec<String>,
    /// The event names, which are never qualified.
    pub events: Vec<String>,
    /// The indices in [`GameResources::sprites`] of the sprites that the animation draws.
    pub sprites: Vec<usize>,
    /// A one-line description for the asset report.
    pub summary: String,
}

/// Compiles a `.perso` directory, or a `.ani` directory followed by each of its characters.
///
/// # Errors
///
/// Fails if a file is invalid. The message names the file and the line.
pub fn compile(path: &Path, resources: &GameResources) -> Result<Vec<CompiledAnimation>> {
    let root = AnimationDirectory::read(path, resources)?;
    if !is_cutscene(path) {
        return Ok(vec![Rig::from_character(&root)?.compile_character(root.frame_rate())?]);
    }
    // Characters are compiled first, so that an error in a character uses unqualified names.
    let mut animations = Vec::new();
    for character in &root.characters {
        character.track_file.reject_settings()?;
        let compiled = Rig::from_character(character)?.compile_character(root.frame_rate())?;
        animations.push(CompiledAnimation { character: Some(character.name.clone()), ..compiled });
    }
    animations.insert(0, Rig::from_cutscene(&root)?.compile_cutscene()?);
    Ok(animations)
}
