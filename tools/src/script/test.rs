//! A screenshot test: `tests/NAME.play`, with its reference images in `tests/NAME`.

use std::path::{Path, PathBuf};

use treize::math::Rect;

use super::screenshot::Difference;
use super::{Player, ScriptFile, Shot};
use crate::base::files::{self, get_stem, has_extension};
use crate::{Result, bail};

const EXTENSION: &str = "play";

/// A screenshot test: a script file and its reference images.
pub struct Test {
    /// The file's name, without the extension.
    pub name: String,
    /// The parsed script file.
    pub file: ScriptFile,
    reference_directory: PathBuf,
}

/// The action for a screenshot that differs from its reference image.
#[derive(Clone, Copy)]
pub enum MismatchAction<'a> {
    /// Replaces the reference image with the screenshot.
    Accept,
    /// Fails, and writes the expected, actual and difference images to this directory.
    Fail(&'a Path),
}

impl Test {
    /// Returns the tests in `directory` whose names satisfy `name_filter`, sorted by name.
    pub fn load_matching(
        directory: &Path,
        name_filter: impl Fn(&str) -> bool,
    ) -> Result<Vec<Self>> {
        let mut tests = Vec::new();
        for path in list_with_extension(directory, EXTENSION) {
            let name = get_stem(&path);
            if name_filter(&name) {
                let file = ScriptFile::open(&path)?;
                tests.push(Self { name, file, reference_directory: path.with_extension("") });
            }
        }
        Ok(tests)
    }

    /// Runs the test with `player`, and returns the paths of the reference images that were
    /// written.
    ///
    /// # Errors
    ///
    /// Fails if playback fails, an expected text is not printed or a screenshot differs. The
    /// message lists every differing screenshot.
    pub fn run(
        &self,
        player: &Player,
        on_change: MismatchAction,
        report: &mut dyn FnMut(u32),
    ) -> Result<Vec<PathBuf>> {
        let result = player.play(&self.file.script, report)?;
        if let Some(text) = self.file.prints.iter().find(|&text| !result.output.contains(text)) {
            bail!("the game did not print `{text}`");
        }
        let (mut written, mut failures) = (Vec::new(), Vec::new());
        for ((frame, name), actual) in self.file.shots.iter().zip(&result.shots) {
            let reference = self.reference_directory.join(format!("{name}.pcx"));
            let expected = Shot::open(&reference);
            if expected.as_ref().is_ok_and(|expected| expected == actual) {
                continue;
            }
            let MismatchAction::Fail(directory) = on_change else {
                actual.save(&reference)?;
                written.push(reference);
                continue;
            };
            let save = |kind, shot: &Shot| {
                save_failure_image(shot, &directory.join(&self.name), name, kind)
            };
            let difference =
                expected.as_ref().ok().and_then(|expected| expected.difference(actual));
            let problem = match (&expected, difference) {
                (Ok(expected), Some(Difference { count, area, picture })) => {
                    let Rect { left, top, right, bottom } = area;
                    let (right, bottom) = (right - 1, bottom - 1);
                    let pictures = save("expected", expected)? + &save("difference", &picture)?;
                    let differ = if count == 1 { "pixel differs" } else { "pixels differ" };
                    format!(
                        "{count} {differ}, from ({left}, {top}) to ({right}, {bottom}){pictures}"
                    )
                }
                (Err(error), _) if reference.exists() => error.to_string(),
                _ => format!("{} is not there yet", reference.display()),
            };
            failures.push(format!(
                "shot `{name}`, frame {frame}: {problem}{}",
                save("actual", actual)?
            ));
        }
        if !failures.is_empty() {
            let hint = "If the actual pictures are right, keep them with `--accept`.";
            bail!("{}: {}\n{hint}", player.emulator, failures.join("\n"));
        }
        Ok(written)
    }

    /// Returns the paths of the reference images that no `shot` names.
    pub fn unused_references(&self) -> Vec<PathBuf> {
        let is_used =
            |path: &PathBuf| self.file.shots.iter().any(|(_, name)| *name == get_stem(path));
        list_with_extension(&self.reference_directory, "pcx")
            .into_iter()
            .filter(|path| !is_used(path))
            .collect()
    }
}

/// Saves `shot` in `directory`, and returns a message line with its path. The format is PNG, which
/// any viewer opens, or PCX if ImageMagick is missing.
fn save_failure_image(shot: &Shot, directory: &Path, name: &str, kind: &str) -> Result<String> {
    let save_as = |extension| {
        let path = directory.join(format!("{name}.{kind}.{extension}"));
        shot.save(&path).map(|()| format!("\n  {kind:<10}  {}", path.display()))
    };
    save_as("png").or_else(|_| save_as("pcx"))
}

/// Returns the sorted paths in `directory` with `extension`. A missing directory has none.
fn list_with_extension(directory: &Path, extension: &str) -> Vec<PathBuf> {
    let mut paths = files::list_directory(directory).unwrap_or_default();
    paths.retain(|path| has_extension(path, &[extension]));
    paths
}
