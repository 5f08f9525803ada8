//! Converts the input that a recording build prints to a `.play` file.

use std::collections::HashMap;
use std::fmt::Write as _;
use std::fs::{
    File, {self},
};
use std::io::{
    Write, {self},
};
use std::path::{Path, PathBuf};

use treize::harness::RECORD_MARK;

use super::file::VERSION;
use crate::base::files;
use crate::{Context, Result};

/// The autosave interval: two seconds of play, which is the most that Ctrl-C can lose.
const FRAMES_BETWEEN_SAVES: u32 = 140;
/// The number of screenshots in a recording, evenly spaced up to the last frame.
const SCREENSHOT_COUNT: u32 = 4;

/// A writer for a game's standard output, which records input reports and forwards other bytes.
pub struct Recording<W> {
    path: PathBuf,
    arguments: String,
    terminal: W,
    /// The bytes of an incomplete input report.
    report: Option<Vec<u8>>,
    /// The frame whose logic is running.
    frame: u32,
    lines: Vec<Line>,
    /// The index in `lines` of the `down` action of each pressed key or button.
    pressed_line_indices: HashMap<String, usize>,
}

struct Line {
    first: u32,
    last: u32,
    action: String,
}

impl<W: Write> Recording<W> {
    /// Creates the file `path`, which must not exist, for a game started with `arguments`.
    pub fn create(path: &Path, arguments: &[String], terminal: W) -> Result<Self> {
        let creation =
            fs::create_dir_all(path.with_file_name("")).and_then(|()| File::create_new(path));
        creation.context(path.display())?;
        Ok(Self {
            path: path.into(),
            arguments: arguments.join(" "),
            terminal,
            report: None,
            frame: 0,
            lines: Vec::new(),
            pressed_line_indices: HashMap::new(),
        })
    }

    /// Writes the file and returns its frame count. A recording with no frame is deleted.
    ///
    /// If `code` is not 0, replaying the script reproduces the failure, so it serves as a failing
    /// test.
    pub fn finish(self, code: Option<u8>) -> Result<u32> {
        match (self.frame, code) {
            (0, _) => fs::remove_file(&self.path).context(self.path.display()),
            (_, Some(0)) => self.save("exits"),
            _ => self.save("wait"),
        }?;
        Ok(self.frame)
    }

    fn process_report(&mut self, report: &str) -> Result<()> {
        let frame = self.frame;
        let line = |action: &str| Line { first: frame, last: frame, action: action.into() };
        match report.split_once(' ').unwrap_or_default() {
            ("frame", number) => {
                self.frame = number.parse().unwrap_or(frame);
                if self.frame.is_multiple_of(FRAMES_BETWEEN_SAVES) {
                    return self.save("wait");
                }
            }
            ("character", code) => {
                let character = code.parse().ok().and_then(char::from_u32);
                self.lines.extend(character.map(|typed| line(&format!("type \"{typed}\""))));
            }
            ("down", name) if self.pressed_line_indices.contains_key(name) => {}
            ("down", name) => {
                self.pressed_line_indices.insert(name.into(), self.lines.len());
                self.lines.push(line(report));
            }
            ("up", name) => {
                match self.pressed_line_indices.remove(name).map(|index| &mut self.lines[index]) {
                    Some(start) if start.first == frame => self.lines.push(line(report)),
                    Some(start) => {
                        start.last = frame - 1;
                        let verb = if start.first == start.last { "press" } else { "hold" };
                        start.action = format!("{verb} {name}");
                    }
                    None => {}
                }
            }
            _ => self.lines.push(line(report)),
        }
        Ok(())
    }

    fn save(&self, final_action: &str) -> Result<()> {
        let line = |frame, action: &str| Line { first: frame, last: frame, action: action.into() };
        // The last frame to start may never have been shown.
        let mut shots: Vec<_> = (1..=SCREENSHOT_COUNT)
            .map(|n| self.frame.saturating_sub(1) * n / SCREENSHOT_COUNT)
            .collect();
        shots.dedup();
        let shots = shots.into_iter().filter(|&frame| frame > 0).map(|frame| line(frame, "shot"));
        let added: Vec<_> = shots.chain([line(self.frame, final_action)]).collect();
        let mut lines: Vec<_> = self.lines.iter().chain(&added).collect();
        lines.sort_by_key(|line| line.first);

        let mut text = format!("version {VERSION}\n");
        if !self.arguments.is_empty() {
            let _ = writeln!(text, "arguments \"{}\"", self.arguments);
        }
        text.push('\n');
        for Line { first, last, action } in lines {
            let frames = if first == last { first.to_string() } else { format!("{first}-{last}") };
            let _ = writeln!(text, "{frames:<11} {action}");
        }
        files::write(&self.path, text)
    }
}

impl<W: Write> Write for Recording<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut passthrough_bytes = Vec::new();
        for &byte in bytes {
            match (&mut self.report, byte) {
                (None, _) if char::from(byte) == RECORD_MARK => self.report = Some(Vec::new()),
                (None, _) => passthrough_bytes.push(byte),
                (Some(report), b'\n') => {
                    let report = String::from_utf8_lossy(report).into_owned();
                    self.report = None;
                    // A failed autosave is retried later, and `finish` reports a failure of the
                    // final save.
                    let _ = self.process_report(&report);
                }
                (Some(report), _) => report.push(byte),
            }
        }
        self.terminal.write_all(&passthrough_bytes).and(Ok(bytes.len()))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.terminal.flush()
    }
}
