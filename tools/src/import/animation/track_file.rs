//! Parses `.pilote` (track) and `.pilou` (clip) files: exposure sheets, events and hierarchy
//! changes.

use std::path::Path;

use treize::anim::plan::{Attachment, Easing, MAX_FRAME_COUNT};
use treize::gfx::{ColourMap, Palette};

use super::path::Vector;
use super::statement::{self, Name, Statement};
use crate::base::lexer::SourceLocation;
use crate::{Result, bail};

pub const LINEAR: Easing = Easing::Speeds(4, 4);

/// The statements of one `.pilou` file, or of all the `.pilote` files of a directory.
#[derive(Default)]
pub struct TrackFile {
    pub rate: Option<u16>,
    pub frames: Option<u16>,
    pub is_loop: bool,
    pub travel: Vector,
    /// The keyword and the location of each setting, for duplicate detection.
    settings: Vec<(&'static str, SourceLocation)>,
    pub copies: Vec<CharacterInstance>,
    pub order: Vec<Name>,
    pub sheets: Vec<ExposureSheet>,
    pub events: Vec<(u16, Name)>,
    pub changes: Vec<(u16, SourceLocation, HierarchyChange)>,
}

/// An additional instance of a character, declared by `copy`.
pub struct CharacterInstance {
    pub name: Name,
    pub original: Name,
    pub colours: ColourMap,
}

/// The rows that one or more tracks share.
pub struct ExposureSheet {
    pub tracks: Vec<Name>,
    pub rows: Vec<Row>,
}

pub struct Row {
    pub location: SourceLocation,
    pub frame: u16,
    /// Whether `frame` is relative to the end of the previous row.
    pub is_relative: bool,
    pub action: RowAction,
}

pub enum RowAction {
    Key { key: Name, hold: u16, easing: Easing },
    Play { clip: Name, times: u16, easing: Easing },
    Loop { to: Option<u16> },
}

/// A change to a parent, an attachment, the draw order or visibility during a cutscene.
pub enum HierarchyChange {
    Parent { joint: Name, parent: Name },
    Attach { joint: Name, to: Option<(Attachment, Name)> },
    Put { moved: Vec<Name>, is_over: bool, other: Name },
    Show { names: Vec<Name>, is_shown: bool },
}

impl TrackFile {
    /// Adds the statements of the file at `path`. `kind` is the file's extension, and `palette`
    /// resolves `#rrggbb`.
    pub fn read(&mut self, path: &Path, kind: &str, palette: &Palette) -> Result<()> {
        let is_clip = kind == "pilou";
        let keywords: &[_] = if is_clip {
            &["pilot", "at", "frames", "loop", "travel"]
        } else {
            &["pilot", "at", "frames", "loop", "order", "rate", "copy"]
        };
        let first_sheet_index = self.sheets.len();
        let source = statement::read_source(path)?;
        for mut line in statement::parse_statements(&source, path, kind)? {
            if line.is_at_number() {
                let Some(sheet) = self.sheets[first_sheet_index..].last_mut() else {
                    return Err(
                        line.create_error("a row needs a line such as `pilot a_head` above it")
                    );
                };
                sheet.rows.push(parse_row(&mut line, is_clip)?);
            } else {
                let keyword = line.parse_keyword(keywords)?;
                self.parse_statement(keyword, &mut line, is_clip, palette)?;
            }
            line.expect_end()?;
        }
        match self.sheets.iter().find(|sheet| sheet.rows.is_empty()) {
            Some(sheet) => {
                bail!("{}: the pilot has no rows, such as `0 rest`", sheet.tracks[0].location)
            }
            None => Ok(()),
        }
    }

    fn parse_statement(
        &mut self,
        keyword: &'static str,
        line: &mut Statement,
        is_clip: bool,
        palette: &Palette,
    ) -> Result<()> {
        if !["pilot", "at", "order"].contains(&keyword) {
            if let Some(location) =
                self.find_setting_location(keyword).filter(|_| keyword != "copy")
            {
                return Err(
                    line.create_error(format!("`{keyword}` is also at {location}; keep one"))
                );
            }
            self.settings.push((keyword, line.location.clone()));
        }
        match keyword {
            "pilot" => self.sheets.push(ExposureSheet {
                tracks: line.parse_names("a pilot", &[])?,
                rows: Vec::new(),
            }),
            "at" => self.parse_timed_statement(line, is_clip)?,
            "frames" => {
                self.frames = Some(line.parse_integer(1..=MAX_FRAME_COUNT, "the frame count")?)
            }
            "loop" => self.is_loop = true,
            "rate" => self.rate = Some(line.parse_integer(1..=240, "the frame rate")?),
            "order" => self.order.extend(line.parse_names("an element", &[])?),
            "copy" => self.copies.push(parse_instance(line, palette)?),
            _ => {
                let mut number = |description| line.parse_number(-16_000.0..=16_000.0, description);
                self.travel = Vector(number("x")?, number("y")?);
            }
        }
        Ok(())
    }

    /// Parses the rest of an `at FRAME` statement.
    fn parse_timed_statement(&mut self, line: &mut Statement, is_clip: bool) -> Result<()> {
        const KEYWORDS: [&str; 7] = ["event", "parent", "attach", "detach", "put", "hide", "show"];
        let frame = line.parse_integer(0..=MAX_FRAME_COUNT, "the frame")?;
        let change = match line.parse_keyword(if is_clip { &KEYWORDS[..1] } else { &KEYWORDS })? {
            "event" => {
                self.events.push((frame, line.parse_unqualified_name("the event's name")?));
                return Ok(());
            }
            "detach" => HierarchyChange::Attach { joint: line.parse_name("a position")?, to: None },
            keyword @ ("parent" | "attach") => {
                let joint = line.parse_name("a position")?;
                line.parse_keyword(&["to"])?;
                let other = line.parse_name("a position")?;
                if keyword == "parent" {
                    HierarchyChange::Parent { joint, parent: other }
                } else {
                    let kind = if line.skip_keyword("place") {
                        Attachment::Origin
                    } else {
                        Attachment::Transform
                    };
                    HierarchyChange::Attach { joint, to: Some((kind, other)) }
                }
            }
            "put" => {
                let moved = line.parse_names("an element", &["over", "behind"])?;
                let is_over = line.parse_keyword(&["over", "behind"])? == "over";
                HierarchyChange::Put { moved, is_over, other: line.parse_name("an element")? }
            }
            keyword => HierarchyChange::Show {
                names: line.parse_names("an element", &[])?,
                is_shown: keyword == "show",
            },
        };
        self.changes.push((frame, line.location.clone(), change));
        Ok(())
    }

    pub fn find_setting_location(&self, setting: &str) -> Option<&SourceLocation> {
        self.settings.iter().find(|entry| entry.0 == setting).map(|entry| &entry.1)
    }

    /// Fails if the file has a setting, since a character in a cutscene uses the cutscene's
    /// settings.
    pub fn reject_settings(&self) -> Result<()> {
        match self.settings.first() {
            Some((keyword, location)) => {
                bail!("{location}: `{keyword}` belongs in the shot's own .pilote file")
            }
            None => Ok(()),
        }
    }
}

fn parse_row(line: &mut Statement, is_clip: bool) -> Result<Row> {
    let is_relative = line.remaining_words().starts_with('+');
    let frame = line.parse_integer(0..=MAX_FRAME_COUNT, "the frame")?;
    let parse_option = |line: &mut Statement, keyword, min, description| {
        line.skip_keyword(keyword)
            .then(|| line.parse_integer(min..=MAX_FRAME_COUNT, description))
            .transpose()
    };
    let action = if line.skip_keyword("loop") {
        if is_clip {
            return Err(
                line.create_error("a gesture loops as a whole; put `loop` on a line of its own")
            );
        }
        RowAction::Loop { to: parse_option(line, "to", 0, "the loop's start frame")? }
    } else if line.skip_keyword("play") {
        let clip = line.parse_unqualified_name("a gesture")?;
        let times = parse_option(line, "times", 1, "the repeat count")?.unwrap_or(1);
        RowAction::Play { clip, times, easing: parse_easing(line)? }
    } else {
        let key = line.parse_unqualified_name("a key")?;
        let hold = parse_option(line, "hold", 0, "the hold duration")?.unwrap_or(0);
        RowAction::Key { key, hold, easing: parse_easing(line)? }
    };
    Ok(Row { location: line.location.clone(), frame, is_relative, action })
}

fn parse_easing(line: &mut Statement) -> Result<Easing> {
    if line.peek_word().is_none() {
        return Ok(LINEAR);
    } else if line.parse_keyword(&["ease", "cut"])? == "cut" {
        return Ok(Easing::Cut);
    }
    Ok(if line.skip_keyword("in") {
        Easing::Speeds(0, 8)
    } else if line.skip_keyword("out") {
        Easing::Speeds(8, 0)
    } else if line.is_at_number() {
        let mut quarters =
            || line.parse_number(0.0..=3.0, "a speed").map(|speed| (speed * 4.0).round() as u8);
        Easing::Speeds(quarters()?, quarters()?)
    } else {
        Easing::Speeds(0, 0)
    })
}

fn parse_instance(line: &mut Statement, palette: &Palette) -> Result<CharacterInstance> {
    let name = line.parse_unqualified_name("the copy's name")?;
    line.parse_keyword(&["of"])?;
    let (original, mut colours) = (line.parse_name("a character")?, ColourMap::IDENTITY);
    while line.peek_word().is_some() {
        line.parse_keyword(&["colours", "colors"])?;
        let (first, last) = match line.parse_hex_colour(palette)? {
            Some(index) => (index, index),
            None => parse_index_range(line)?,
        };
        line.parse_keyword(&["to"])?;
        let max_index = u8::MAX - (last - first);
        let to = match line.parse_hex_colour(palette)? {
            Some(index) if index > max_index => {
                return Err(line.create_error(format!(
                    "the first new colour is entry {index}, but {first}-{last} \
                     needs 0 to {max_index}"
                )));
            }
            Some(index) => index,
            None => line.parse_integer(0..=max_index, "the first new colour")?,
        };
        (first..=last).for_each(|old| colours.0[usize::from(old)] = to + (old - first));
    }
    Ok(CharacterInstance { name, original, colours })
}

/// Returns the first and last index of a word such as `112-127` or `112`.
fn parse_index_range(line: &mut Statement) -> Result<(u8, u8)> {
    let word = line.parse_word("a colour, or a range such as 112-127")?;
    let (first, last) = word.split_once('-').unwrap_or((&word, &word));
    let range = first.parse::<u8>().ok().zip(last.parse::<u8>().ok());
    range.filter(|(first, last)| first <= last).ok_or_else(|| {
        line.create_error(format!("`{word}` is not a colour, or a range such as 112-127"))
    })
}
