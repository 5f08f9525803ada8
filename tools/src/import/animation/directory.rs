//! Reads a character's directory, or a cutscene's directory with its characters.

use std::path::{Path, PathBuf};

use treize::anim::plan::MAX_NAME_COUNT;

use super::element::Element;
use super::keyframe_set::KeyframeSet;
use super::statement::is_name;
use super::timeline::{Timeline, TrackSource, TrackTarget};
use super::track_file::{RowAction, TrackFile};
use super::{CHARACTER_EXTENSION, GameResources, is_cutscene};
use crate::base::files::{self, has_extension};
use crate::base::suggestions::nearest;
use crate::{Result, bail};

const EXTENSIONS: [&str; 4] = ["serie", "pilote", "pilou", CHARACTER_EXTENSION];
const DEFAULT_FRAME_RATE: u16 = 24;

/// The parsed contents of a `.ani` or `.perso` directory. Each list is sorted by name.
pub struct AnimationDirectory {
    pub path: PathBuf,
    pub name: String,
    pub elements: Vec<Element>,
    pub clips: Vec<(String, Timeline)>,
    /// The merged statements of the directory's `.pilote` files.
    pub track_file: TrackFile,
    pub characters: Vec<AnimationDirectory>,
}

fn get_lowercase_stem(path: &Path) -> String {
    files::get_stem(path).to_lowercase()
}

/// Returns the extension, stem and path of each animation file and character in `directory_path`.
/// Other files, such as a drawing program's, are ignored.
fn list_entries(directory_path: &Path) -> Result<Vec<(&'static str, String, PathBuf)>> {
    let mut entries = Vec::new();
    for path in files::list_directory(directory_path)? {
        let (name, extension) =
            (get_lowercase_stem(&path), path.extension().unwrap_or_default().to_string_lossy());
        if name.starts_with('~') || extension.ends_with(['~', '#']) {
            continue;
        }
        let Some(kind) = EXTENSIONS.into_iter().find(|kind| has_extension(&path, &[kind])) else {
            // Notepad adds its own extension.
            let inner_extension = EXTENSIONS
                .into_iter()
                .find(|kind| extension == "txt" && has_extension(&name, &[kind]));
            match inner_extension.or_else(|| nearest(&extension, EXTENSIONS)) {
                Some(kind) => {
                    bail!(
                        "{}: the file would be ignored; end its name with `.{kind}`",
                        path.display()
                    )
                }
                None => continue,
            }
        };
        if !is_name(&name) {
            bail!(
                "{}: the name is invalid; use up to 64 letters, digits, `_` and `-`",
                path.display()
            );
        } else if kind == CHARACTER_EXTENSION && !is_cutscene(directory_path) {
            bail!("{}: a character cannot hold another; move it to the shot", path.display());
        }
        entries.push((kind, name, path));
    }
    entries.sort();
    if let Some([a, b]) = entries.array_windows().find(|[a, b]| (a.0, &a.1) == (b.0, &b.1)) {
        bail!("{} and {} have the same name; rename one", a.2.display(), b.2.display());
    } else if entries.len() > 3 * MAX_NAME_COUNT {
        bail!(
            "{}: {} files is over the limit of {}; split the directory",
            directory_path.display(),
            entries.len(),
            3 * MAX_NAME_COUNT
        );
    }
    Ok(entries)
}

impl AnimationDirectory {
    pub fn read(directory_path: &Path, resources: &GameResources) -> Result<Self> {
        let (elements, clips, track_file, characters) = Default::default();
        let (path, name) = (directory_path.into(), get_lowercase_stem(directory_path));
        let mut directory = Self { path, name, elements, clips, track_file, characters };
        let mut clips = Vec::new();
        for (kind, name, path) in list_entries(directory_path)? {
            match kind {
                "serie" => {
                    let keyframe_set = KeyframeSet::read(&path, name, resources)?;
                    directory.elements.extend(Element::split_groups(keyframe_set, resources)?);
                }
                "pilote" => directory.track_file.read(&path, kind, resources.palette)?,
                "pilou" => {
                    let mut track_file = TrackFile::default();
                    track_file.read(&path, kind, resources.palette)?;
                    clips.push((name, path, track_file));
                }
                _ => directory.characters.push(Self::read(&path, resources)?),
            }
        }
        if directory.elements.is_empty() && directory.characters.is_empty() {
            bail!(
                "{}: the directory has no .serie file, so there is nothing to animate",
                directory_path.display()
            );
        } else if directory.elements.len().max(clips.len()) > MAX_NAME_COUNT {
            bail!(
                "{}: over the limit of {MAX_NAME_COUNT} elements or gestures",
                directory_path.display()
            );
        }
        for index in 0..clips.len() {
            directory.flatten_clip(&clips, index, &mut Vec::new())?;
        }
        directory.clips.sort_by(|a, b| a.0.cmp(&b.0));
        Ok(directory)
    }

    pub fn frame_rate(&self) -> u16 {
        self.track_file.rate.unwrap_or(DEFAULT_FRAME_RATE)
    }

    pub fn iter_targets<'a>(&'a self, scope: &'a str) -> impl Iterator<Item = TrackTarget<'a>> {
        let clips = &self.clips;
        let elements = self.elements.iter().zip(0..=u8::MAX);
        elements.map(move |(element, number)| TrackTarget { scope, element, clips, number })
    }

    /// Flattens the clip at `index` after the clips that it plays. `call_stack` detects recursion.
    fn flatten_clip(
        &mut self,
        clips: &[(String, PathBuf, TrackFile)],
        index: usize,
        call_stack: &mut Vec<usize>,
    ) -> Result<()> {
        let (name, path, track_file) = &clips[index];
        if self.clips.iter().any(|(flattened_name, _)| flattened_name == name) {
            return Ok(());
        }
        call_stack.push(index);
        let names: Vec<_> = clips.iter().map(|(name, ..)| name).collect();
        for row in track_file.sheets.iter().flat_map(|sheet| &sheet.rows) {
            let RowAction::Play { clip, .. } = &row.action else { continue };
            let callee_index = clip.find_index("gesture", &names)?;
            if call_stack.contains(&callee_index) {
                bail!("{}: `{}` plays itself recursively", row.location, clip.text);
            }
            self.flatten_clip(clips, callee_index, call_stack)?;
        }
        call_stack.pop();

        let source = TrackSource { scope: "", track_file, is_inherited: false };
        let timeline = Timeline::new(&[source], &self.iter_targets("").collect::<Vec<_>>())?;
        let rows = timeline.tracks.iter().flat_map(|track| &track.rows).map(|row| row.frame);
        let last = rows.chain(timeline.events.iter().map(|event| event.0)).max();
        if let Some(last) = last.filter(|&last| last > timeline.frames) {
            let location = track_file
                .find_setting_location("frames")
                .map_or(path.display().to_string(), |location| location.to_string());
            bail!("{location}: the gesture goes on to frame {last}, past its `frames`");
        }
        self.clips.push((name.clone(), timeline));
        Ok(())
    }
}
