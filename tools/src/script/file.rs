//! The parser of `.play` files: scripts as text, with one action per line.

use std::ops::Range;
use std::path::Path;

use super::Script;
use super::operands::{
    Control, SEPARATORS, parse_button, parse_control, parse_point, parse_text, parse_typed_text,
};
use crate::base::files;
use crate::base::lexer::{self, DASHES, Lexer, parse_integer};
use crate::base::suggestions::did_you_mean;
use crate::{Context, Result, bail};

/// The format version that this parser reads, and the default for a file with no `version` line.
pub(super) const VERSION: u32 = 1;
/// The highest frame number in a script file: forty hours at 70 frames per second.
pub const LAST_FRAME: u32 = 10_000_000;
/// The screenshot limit of a script, so that all the screenshots fit on Bochs's disk.
const MAX_SCREENSHOT_COUNT: usize = 500;

const SETTINGS: [&str; 3] = ["version", "arguments", "prints"];
const ACTIONS: [&str; 11] =
    ["press", "hold", "down", "up", "mouse", "click", "drag", "type", "shot", "wait", "exits"];

/// A parsed `.play` file: a script and its expected results.
#[derive(Default)]
pub struct ScriptFile {
    /// The input events and screenshots.
    pub script: Script,
    /// The frame and the name of each screenshot, in frame order.
    pub shots: Vec<(u32, String)>,
    /// The strings that the game must print.
    pub prints: Vec<String>,
    /// The first frame of the last line that had one, from which `+N` counts.
    base_frame: u32,
}

impl ScriptFile {
    /// Reads and parses the file at `path`.
    pub fn open(path: &Path) -> Result<Self> {
        Self::parse(&files::read_text(path)?, &path.to_string_lossy())
    }

    /// Returns a script with only this file's input events and arguments, followed by
    /// `extra_arguments`.
    pub fn into_input(self, extra_arguments: &[String]) -> Script {
        let Script { arguments, input, .. } = self.script;
        Script { arguments: [&arguments, extra_arguments].concat(), input, ..Script::default() }
    }

    /// Parses `text`, the contents of a `.play` file. `file_name` is used in errors.
    pub fn parse(text: &str, file_name: &str) -> Result<Self> {
        let mut file = Self::default();
        for (location, line) in lexer::split_lines(text, file_name) {
            file.parse_line(line.trim()).context(location)?;
        }
        if file.base_frame == 0 {
            bail!("{file_name}: the script does nothing; add a line such as `70 shot`");
        }
        if let Some((exit_frame, _)) = file.script.exit
            && let Some((frame, name)) = file.shots.iter().find(|&&(frame, _)| frame > exit_frame)
        {
            bail!(
                "{file_name}: the shot `{name}` is at frame {frame}, after the exit at {exit_frame}"
            );
        }
        file.shots.sort_by_key(|&(frame, _)| frame);
        Ok(file)
    }

    fn parse_line(&mut self, line: &str) -> Result<()> {
        let (first, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        match &*first.trim_end_matches(':').to_lowercase() {
            "arguments" => self.script.arguments.push(parse_text(rest)?),
            "prints" => self.prints.push(parse_text(rest)?),
            "version" => match parse_text(rest)? {
                version if version.parse() == Ok(VERSION) => {}
                version => bail!("this tool reads version {VERSION}, not {version}; update it"),
            },
            _ => return self.add_typing_or_action(line),
        }
        Ok(())
    }

    /// Parses an action line. The text after `type` keeps its separators and any quoted `#`.
    fn add_typing_or_action(&mut self, line: &str) -> Result<()> {
        let mut lexer = Lexer::new(line, SEPARATORS);
        let frame_text = lexer.read_while(|c| !c.is_alphabetic());
        let word = lexer.read_while(char::is_alphabetic);
        if frame_text.is_empty() || frame_text.contains('#') || !word.eq_ignore_ascii_case("type") {
            return self.add_action(line.split('#').next().unwrap_or_default());
        }
        let frames = self.parse_frame_range(frame_text.trim_matches(|c| lexer.is_separator(c)))?;
        if frames.len() > 1 {
            bail!("`type` starts at one frame, and takes one for each character");
        }
        let typed = parse_typed_text(lexer.remaining_text())?;
        let last = frames.start + typed.chars().count() as u32 - 1;
        if last > LAST_FRAME {
            bail!("frame {last} is over the limit: a script has up to {LAST_FRAME} frames");
        }
        self.base_frame = frames.start;
        self.script = std::mem::take(&mut self.script).type_text(&typed, frames.start).until(last);
        Ok(())
    }

    fn add_action(&mut self, line: &str) -> Result<()> {
        let mut lexer = Lexer::new(line, SEPARATORS);
        let frame_text = lexer.read_while(|c| !c.is_alphabetic());
        let frame_text = frame_text.trim_matches(|c| lexer.is_separator(c));
        let mut words: Vec<_> = lexer.collect();
        let action = match words.first() {
            None if frame_text.is_empty() => return Ok(()),
            None => bail!("say what happens at `{frame_text}`: {}", ACTIONS.join(", ")),
            Some(word) if frame_text.is_empty() => bail!(
                "a line starts with a frame, as in `70 press Space`, or with `#`, not with `{word}`{}",
                did_you_mean(word, SETTINGS)
            ),
            Some(_) => words.remove(0).to_lowercase(),
        };
        let mut frames = self.parse_frame_range(frame_text)?;
        if let [.., word, count] = words[..]
            && word.eq_ignore_ascii_case("for")
            && frames.len() == 1
        {
            frames.end = frames.start + parse_integer(count, 1..=LAST_FRAME, "the frame count")?;
            words.truncate(words.len() - 2);
        } else if action == "hold" && !frame_text.contains(DASHES) {
            bail!(
                "say for how long: `{0}-{1} hold`, or end with `for 70`",
                frames.start,
                frames.start + 69
            );
        }
        if frames.end > LAST_FRAME + 1 {
            bail!(
                "frame {} is over the limit: a script has up to {LAST_FRAME} frames",
                frames.end - 1
            );
        }
        self.base_frame = frames.start;
        let script = std::mem::take(&mut self.script).until(frames.end - 1);
        self.script = self.apply_action(script, &action, &words, frames)?;
        Ok(())
    }

    /// Parses `70`, `70-140` or `+70` into a half-open frame range.
    fn parse_frame_range(&self, frame_text: &str) -> Result<Range<u32>> {
        let frame = |text: &str, min| parse_integer(text.trim(), min..=LAST_FRAME, "the frame");
        let (first, last) =
            frame_text.split_once(DASHES).map_or((frame_text, None), |(a, b)| (a, Some(b)));
        let first = match first.strip_prefix('+') {
            Some(_) if last.is_some() => {
                bail!("after `{}`, give the length with `for`", first.trim())
            }
            Some(offset) => self.base_frame + frame(offset, u32::from(self.base_frame == 0))?,
            None => frame(first, 1)?,
        };
        Ok(first..last.map_or(Ok(first), |last| frame(last, first))? + 1)
    }

    fn apply_action(
        &mut self,
        script: Script,
        action: &str,
        words: &[&str],
        frames: Range<u32>,
    ) -> Result<Script> {
        let frame = frames.start;
        let set = |script: Script, down, frame| {
            if words.is_empty() {
                bail!("say which key or button, as in `{action} Space`");
            }
            words.iter().try_fold(script, |script, word| match parse_control(word)? {
                Control::Key(key) => Ok(script.set_key(key, down, frame)),
                Control::Button(button) => Ok(script.set_button(button, down, frame)),
            })
        };
        Ok(match (action, words) {
            ("press" | "hold", _) => set(set(script, true, frame)?, false, frames.end)?,
            ("click", [x, y, rest @ ..]) => script
                .move_mouse(parse_point(x, y)?, frame)
                .hold_button(parse_button(rest)?, frames),
            ("drag", [x, y, to_x, to_y, rest @ ..]) => script.drag(
                parse_button(rest)?,
                parse_point(x, y)?,
                parse_point(to_x, to_y)?,
                frames,
            ),
            ("wait", []) => script,
            ("down" | "up" | "mouse" | "shot" | "exits", _) if frames.len() > 1 => {
                bail!("`{action}` happens at one frame, not over several")
            }
            ("down" | "up", _) => set(script, action == "down", frame)?,
            ("mouse", [x, y]) => script.move_mouse(parse_point(x, y)?, frame),
            ("shot", [] | [_]) => {
                self.add_screenshot_name(
                    frame,
                    words.first().map_or(frame.to_string(), |&name| name.into()),
                )?;
                script.shot(frame)
            }
            ("exits", [] | [_]) if script.exit.is_some() => bail!("the game exits only once"),
            ("exits", []) => script.exits_by(frame, 0),
            ("exits", [code]) => script.exits_by(
                frame,
                parse_integer(code, 0..=u32::from(u8::MAX), "the exit code")? as u8,
            ),
            ("mouse" | "click", _) => bail!("write `{action} X Y`, in pixels"),
            ("drag", _) => bail!("write `drag X Y X Y`, from one pixel to another"),
            ("shot", _) => bail!("a shot's name is one word"),
            ("wait" | "exits", [.., extra]) => bail!("`{extra}` has no meaning after `{action}`"),
            _ => bail!(
                "there is no action `{action}`{}\nThe actions are: {}",
                did_you_mean(action, ACTIONS),
                ACTIONS.join(", ")
            ),
        })
    }

    fn add_screenshot_name(&mut self, frame: u32, name: String) -> Result<()> {
        // Lower case gives the same file name on every host.
        let name = name.to_lowercase();
        if !name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c)) {
            bail!("`{name}` cannot name a picture; use letters, digits, `-` and `_`");
        } else if let Some((frame, name)) =
            self.shots.iter().find(|shot| shot.0 == frame || shot.1 == name)
        {
            bail!("there is already a shot `{name}` at frame {frame}");
        } else if self.shots.len() == MAX_SCREENSHOT_COUNT {
            bail!("a script has up to {MAX_SCREENSHOT_COUNT} shots; split it");
        }
        self.shots.push((frame, name));
        Ok(())
    }
}
