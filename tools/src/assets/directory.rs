//! Lists the files in the asset directory, and pairs each with its options.

use std::path::{Path, PathBuf};

use super::options::{
    GridOptions, ImageOptions, MarkerSet, Options, OptionsEntry, SoundOptions, Table, is_same_name,
};
use super::sounds::is_sound;
use crate::base::files::{
    OPTIONS_FILE, has_extension, {self},
};
use crate::base::suggestions::did_you_mean;
use crate::import::animation::is_animation;
use crate::{Result, bail};

const IMAGE_EXTENSIONS: [&str; 4] = ["pcx", "png", "gif", "bmp"];

/// The files of an asset directory by kind, and the declarations in its `assets.txt`.
pub struct AssetDirectory {
    /// The images, sorted by name so that every machine builds the same pack.
    pub pictures: Vec<File<ImageOptions>>,
    pub grids: Vec<File<GridOptions>>,
    /// The directories of cutscenes and of standalone characters.
    pub animations: Vec<File<()>>,
    pub sounds: Vec<File<SoundOptions>>,
    /// The names of files of unknown types, such as a paint program's documents.
    pub ignored_files: Vec<String>,
    pub palette: Option<PathBuf>,
    pub tables: Vec<Table>,
    pub marker_sets: Vec<MarkerSet>,
    pub budget: usize,
}

pub struct File<O> {
    pub path: PathBuf,
    /// The path relative to the asset directory, with `/` separators and precomposed characters.
    pub name: String,
    pub options: O,
}

impl<O> File<O> {
    /// Returns `name` without the extension.
    pub fn stem(&self) -> &str {
        self.name.rsplit_once('.').map_or(&self.name, |(stem, _)| stem)
    }
}

impl AssetDirectory {
    /// Returns the nearest ancestor of `file` that contains an `assets.txt`.
    pub fn find_enclosing(file: &Path) -> Option<PathBuf> {
        let path = file.canonicalize().ok()?;
        path.ancestors()
            .skip(1)
            .find(|ancestor| ancestor.join(OPTIONS_FILE).exists())
            .map(PathBuf::from)
    }

    /// Returns the name of the tile set or marker set that `assets.txt` assigns to the file `map`.
    pub fn find_legend(&self, map: &Path) -> Option<&str> {
        let map = map.canonicalize().ok()?;
        let is_map = |grid: &&File<_>| grid.path.canonicalize().is_ok_and(|path| path == map);
        self.grids.iter().find(is_map)?.options.legend.as_deref()
    }

    /// Returns whether `palette:` names `file`.
    pub fn is_palette_file(&self, file: &File<ImageOptions>) -> bool {
        self.palette.as_ref() == Some(&file.path)
    }

    pub fn read(directory: &Path) -> Result<Self> {
        let files = files::list_files_recursively(directory, is_animation)?.into_iter();
        let mut files: Vec<File<()>> = files
            .map(|(name, path)| File { path, name: files::compose_characters(&name), options: () })
            .collect();

        let position = files.iter().position(|file| file.name.eq_ignore_ascii_case(OPTIONS_FILE));
        let path = position.map(|position| files.remove(position).path);
        let options_path = path.as_ref().map(|path| path.display().to_string()).unwrap_or_default();
        let text = path.as_deref().map(files::read_text).transpose()?;
        let Options { sounds, budget, palette, pictures, grids, tables, marker_sets } =
            Options::parse(&text.unwrap_or_default(), &options_path)?;

        let picture_kinds = "PCX, PNG, GIF or BMP file";
        let pictures = extract_files(
            &mut files,
            |name| has_extension(name, &IMAGE_EXTENSIONS),
            pictures,
            picture_kinds,
        )?;
        let palette =
            palette.map(|listed| listed.find_file_index(&pictures, picture_kinds)).transpose()?;
        let palette = palette.map(|index| pictures[index].path.clone());

        // A text file is a map only if it is listed.
        let listed: Vec<_> = grids.iter().map(|grid| grid.name.clone()).collect();
        let is_grid = |name: &str| {
            has_extension(name, &["csv", "tsv"])
                || listed.iter().any(|entry_name| is_same_name(entry_name, name))
        };
        let grids = extract_files(&mut files, is_grid, grids, "map")?;
        let sounds = extract_files(&mut files, is_sound, sounds, "sound or song")?;
        let animations = files.extract_if(.., |file| is_animation(&file.path)).collect();
        let ignored_files = files.into_iter().map(|file| file.name).collect();
        Ok(Self {
            pictures,
            grids,
            animations,
            sounds,
            ignored_files,
            palette,
            tables,
            marker_sets,
            budget,
        })
    }
}

/// Removes the `files` whose names satisfy `predicate`, and returns them with their options from
/// `listed`. `file_kind` describes them in the error for an entry with no file.
fn extract_files<O: Default>(
    files: &mut Vec<File<()>>,
    predicate: impl Fn(&str) -> bool,
    listed: Vec<OptionsEntry<O>>,
    file_kind: &str,
) -> Result<Vec<File<O>>> {
    let mut matching: Vec<_> = files
        .extract_if(.., |file| predicate(&file.name))
        .map(|File { path, name, .. }| File { path, name, options: O::default() })
        .collect();
    for listed in listed {
        let index = listed.find_file_index(&matching, file_kind)?;
        matching[index].options = listed.options;
    }
    Ok(matching)
}

impl<O> OptionsEntry<O> {
    fn find_file_index<P>(&self, files: &[File<P>], file_kind: &str) -> Result<usize> {
        let Self { name, location, .. } = self;
        match files.iter().position(|file| is_same_name(&file.name, name)) {
            Some(index) => Ok(index),
            None => bail!(
                "{location}: the directory has no {file_kind} called `{name}`{}",
                did_you_mean(name, files.iter().map(|file| &file.name))
            ),
        }
    }
}
