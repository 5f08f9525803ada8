//! Parses a `.serie` file: a keyframe set of shapes, sprites and joints.

use std::path::Path;
use std::rc::Rc;

use treize::anim::plan::MAX_NAME_COUNT;
use treize::gfx::Palette;

use super::GameResources;
use super::path::{
    Subpath, Vector, {self},
};
use super::rotation::WrittenAngle;
use super::statement::{self, Name, Statement};
use crate::Result;
use crate::base::lexer::SourceLocation;

const MAX_KEYFRAME_COUNT: usize = 1024;
/// The limit of a joint's coordinates, so that the difference between two keyframes fits a `Fixed`
/// for any `axis`.
const MAX_COORDINATE: f64 = 8_000.0;
const MAX_SCALE: f64 = 64.0;
const MAX_ROTATION_DEGREES: f64 = 36_000.0;

/// The contents of a `.serie` file.
pub struct KeyframeSet {
    /// The file's stem, with the location of the first statement.
    pub name: Name,
    pub groups: Vec<(u8, Name)>,
    /// The origin and the angle in the drawing that are aligned with the parent joint.
    pub axis: (Vector, f64),
    pub detail: f64,
    /// The parts in order of declaration, which is the draw order.
    pub parts: Vec<Part>,
    pub keys: Vec<Key>,
}

pub struct Part {
    pub name: Name,
    pub kind: &'static str,
    /// The group number, or 0 for a part with no `group`.
    pub group: u8,
    /// A joint's explicit parent. The default is the element's parent joint.
    pub parent: Option<Name>,
    /// The length of a joint's `to` vector that corresponds to a scale of 1.
    natural_length: Option<f64>,
    /// Whether any keyframe gives this joint a `rotation`.
    pub is_multi_turn: bool,
    /// The index of the last keyframe with a statement for this part.
    last_keyframe_index: Option<usize>,
    /// The state in the part's first statement.
    pub first: PartState,
}

pub struct Key {
    pub name: Name,
    /// The state of each part declared so far, or `None` for a hidden part.
    states: Vec<Option<PartState>>,
}

impl Key {
    pub fn get_state(&self, part: usize) -> Option<&PartState> {
        self.states.get(part)?.as_ref()
    }
}

#[derive(Clone, PartialEq)]
pub enum PartState {
    Shape(SharedPath, u8),
    Sprite { sprite: usize, frame: u16 },
    Position { origin: Vector, angle: WrittenAngle, size: f64, is_mirrored: bool },
}

/// A path and its source location. Equality is pointer identity.
#[derive(Clone)]
pub struct SharedPath(pub Rc<(Vec<Subpath>, SourceLocation)>);

impl PartialEq for SharedPath {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl KeyframeSet {
    pub fn read(path: &Path, name: String, resources: &GameResources) -> Result<Self> {
        let source = statement::read_source(path)?;
        let mut statements =
            statement::parse_statements(&source, path, "serie")?.into_iter().peekable();
        let Some(location) = statements.peek().map(|first| first.location.clone()) else {
            crate::bail!("{}, line 1: the series has no shape and no position", path.display());
        };
        let (groups, parts, keys) = Default::default();
        let (name, axis) = (Name { text: name, location }, Default::default());
        let mut keyframe_set = Self { name, groups, axis, detail: 1.0, parts, keys };
        while let Some(mut line) = statements.next() {
            const KEYWORDS: [&str; 9] =
                ["key", "fill", "line", "position", "sprite", "hide", "group", "axis", "detail"];
            match line.parse_keyword(&KEYWORDS)? {
                kind @ ("fill" | "line") => {
                    let continuations =
                        std::iter::from_fn(|| statements.next_if(is_path_continuation));
                    keyframe_set.parse_shape(
                        kind,
                        [line].into_iter().chain(continuations).collect(),
                        resources.palette,
                    )?;
                    continue;
                }
                "key" => keyframe_set.parse_keyframe(&mut line)?,
                "position" => keyframe_set.parse_joint(&mut line)?,
                "sprite" => keyframe_set.parse_sprite(&mut line, resources)?,
                "hide" => keyframe_set.parse_hide(&mut line)?,
                "group" => {
                    let number = line.parse_integer(1..=u8::MAX, "a group's number")?;
                    if keyframe_set.groups.iter().any(|group| group.0 == number) {
                        return Err(line.create_error(format!("group {number} already has a name")));
                    }
                    keyframe_set
                        .groups
                        .push((number, line.parse_unqualified_name("the group's name")?));
                }
                "axis" => {
                    let origin = parse_point(&mut line)?;
                    line.parse_keyword(&["to"])?;
                    keyframe_set.axis = (origin, parse_direction(&mut line, origin)?.angle());
                }
                _ => keyframe_set.detail = line.parse_number(0.1..=16.0, "the detail")?,
            }
            line.expect_end()?;
        }
        Ok(keyframe_set)
    }

    pub fn list_key_names(&self) -> Vec<&str> {
        self.keys.iter().map(|key| &*key.name.text).collect()
    }

    fn parse_keyframe(&mut self, line: &mut Statement) -> Result<()> {
        let name = line.parse_unqualified_name("the key's name")?;
        if let Some(other) = self.keys.iter().find(|key| key.name.text == name.text) {
            return Err(line.create_error(format!(
                "`{}` is also a key at {}",
                name.text, other.name.location
            )));
        } else if ["play", "loop"].contains(&&*name.text) {
            return Err(line
                .create_error(format!("`{}` is a keyword in pilots; rename the key", name.text)));
        } else if self.keys.len() == MAX_KEYFRAME_COUNT {
            return Err(line
                .create_error(format!("a series has up to {MAX_KEYFRAME_COUNT} keys; split it")));
        }
        let from = line.skip_keyword("from").then(|| line.parse_name("a key")).transpose()?;
        let from =
            from.map(|from| from.find_index("earlier key", &self.list_key_names())).transpose()?;
        let states = self.keys.get(from.unwrap_or(0)).map(|key| key.states.clone());
        self.keys.push(Key { name, states: states.unwrap_or_default() });
        Ok(())
    }

    /// Parses a part's name. For an existing part, also returns the part's index and inherited
    /// state.
    fn parse_part_name(
        &mut self,
        kind: &str,
        line: &mut Statement,
    ) -> Result<(Name, Option<(usize, PartState)>)> {
        if self.keys.is_empty() {
            let name = Name { text: "rest".into(), location: line.location.clone() };
            self.keys.push(Key { name, states: Vec::new() });
        }
        let name = line.parse_unqualified_name(&format!("the name of the {kind}"))?;
        let Some(index) = self.parts.iter().position(|part| part.name.text == name.text) else {
            return Ok((name, None));
        };
        let part = &self.parts[index];
        if part.kind != kind {
            let Name { text, location } = &part.name;
            return Err(line.create_error(format!("`{text}` is a {} at {location}", part.kind)));
        }
        let state = self.keys[self.keys.len() - 1].get_state(index).unwrap_or(&part.first);
        Ok((name, Some((index, state.clone()))))
    }

    /// Sets the state of the part `name` in the current keyframe, and returns the part, which is
    /// created if it is new.
    fn set_part_state(
        &mut self,
        name: Name,
        kind: &'static str,
        group: Option<u8>,
        state: PartState,
    ) -> Result<&mut Part> {
        let error = |message: String| crate::Error::new(format!("{}: {message}", name.location));
        let index = self.parts.iter().position(|part| part.name.text == name.text);
        let index = index.unwrap_or(self.parts.len());
        match self.parts.get_mut(index) {
            Some(part) if group.is_some_and(|group| group != part.group) => {
                return Err(error(format!(
                    "`{}` has another group at {}",
                    name.text, part.name.location
                )));
            }
            Some(_) => {}
            None if index == MAX_NAME_COUNT => {
                return Err(error(format!("a series has up to {MAX_NAME_COUNT} parts; split it")));
            }
            None => {
                let (group, first, name) = (group.unwrap_or(0), state.clone(), name.clone());
                self.parts.push(Part {
                    name,
                    kind,
                    group,
                    parent: None,
                    natural_length: None,
                    is_multi_turn: false,
                    last_keyframe_index: None,
                    first,
                });
            }
        }
        let (key, part) = (self.keys.len() - 1, &mut self.parts[index]);
        if part.last_keyframe_index.replace(key) == Some(key) {
            return Err(error(format!("this key already has a `{}`; rename one", name.text)));
        }
        let states = &mut self.keys[key].states;
        states.resize(states.len().max(index + 1), None);
        states[index] = Some(state);
        Ok(part)
    }

    fn create_unknown_part_error(
        &self,
        name: &Name,
        kind: &str,
        requirement: &str,
    ) -> crate::Error {
        let parts = self.parts.iter().filter(|part| part.kind == kind);
        if self.keys.len() == 1 {
            return crate::Error::new(format!(
                "{}: `{}` needs {requirement}",
                name.location, name.text
            ));
        }
        let names: Vec<_> = parts.map(|part| &part.name.text).collect();
        crate::Error::new(format!(
            "{} (a new one needs {requirement})",
            name.create_unknown_error(kind, &names)
        ))
    }

    fn parse_shape(
        &mut self,
        kind: &'static str,
        mut lines: Vec<Statement>,
        palette: &Palette,
    ) -> Result<()> {
        let (name, previous) = self.parse_part_name(kind, &mut lines[0])?;
        let (colour, group) = (parse_colour(&mut lines[0], palette)?, parse_group(&mut lines[0])?);
        let has_path = lines.len() > 1 || lines[0].peek_word().is_some();
        let path = has_path.then(|| path::parse(&lines, kind == "fill")).transpose()?;
        let path = path.map(|path| SharedPath(Rc::new((path, name.location.clone()))));
        let state = match (previous, path, colour) {
            (_, Some(path), Some(colour)) => PartState::Shape(path, colour),
            (Some((_, PartState::Shape(old_path, old_colour))), path, colour) => {
                PartState::Shape(path.unwrap_or(old_path), colour.unwrap_or(old_colour))
            }
            _ => return Err(self.create_unknown_part_error(&name, kind, "a colour and a path")),
        };
        self.set_part_state(name, kind, group, state).map(drop)
    }

    fn parse_sprite(&mut self, line: &mut Statement, resources: &GameResources) -> Result<()> {
        let (name, _) = self.parse_part_name("sprite", line)?;
        let file =
            Name { text: line.parse_word("the sprite's file")?, location: line.location.clone() };
        let names =
            resources.sprites.iter().map(|sprite| sprite.name.to_lowercase().replace(' ', "_"));
        let sprite = file.find_index("sprite asset called", &names.collect::<Vec<_>>())?;
        let last = resources.sprites[sprite].frames as u16 - 1;
        let frame =
            line.skip_keyword("frame").then(|| line.parse_integer(0..=last, "this sprite's frame"));
        let state = PartState::Sprite { sprite, frame: frame.transpose()?.unwrap_or(0) };
        self.set_part_state(name, "sprite", parse_group(line)?, state).map(drop)
    }

    fn parse_joint(&mut self, line: &mut Statement) -> Result<()> {
        let (name, previous) = self.parse_part_name("position", line)?;
        if !name.text.starts_with("p_") {
            return Err(
                line.create_error(format!("a position's name starts with `p_`: `p_{}`", name.text))
            );
        } else if previous.is_none() && self.keys.len() > 1 {
            return Err(self.create_unknown_part_error(
                &name,
                "position",
                "to be in the first key",
            ));
        }
        let (mut origin, mut size, mut natural_length) = (Vector::default(), 1.0, None);
        let (mut angle, mut is_multi_turn) = (WrittenAngle::Degrees(0.0), false);
        if let Some((
            index,
            PartState::Position {
                origin: previous_origin, angle: previous_angle, size: scale, ..
            },
        )) = previous
        {
            (origin, angle, size, natural_length) =
                (previous_origin, previous_angle, scale, self.parts[index].natural_length);
        }
        let (mut group, mut parent, mut is_mirrored, mut stretch) = (None, None, false, 1.0);
        let mut has_point = false;
        while line.peek_word().is_some() {
            if line.is_at_number() && !std::mem::replace(&mut has_point, true) {
                origin = parse_point(line)?;
                continue;
            }
            match line
                .parse_keyword(&["to", "angle", "rotation", "scale", "mirrored", "group", "on"])?
            {
                "to" => {
                    let vector = parse_direction(line, origin)?;
                    stretch = vector.length() / *natural_length.get_or_insert(vector.length());
                    (angle, size, has_point) = (WrittenAngle::Direction(vector.angle()), 1.0, true);
                }
                "angle" => {
                    angle = WrittenAngle::Degrees(line.parse_number(-3600.0..=3600.0, "the angle")?)
                }
                "rotation" => {
                    let range = -MAX_ROTATION_DEGREES..=MAX_ROTATION_DEGREES;
                    angle = WrittenAngle::Degrees(line.parse_number(range, "the rotation")?);
                    is_multi_turn = true;
                }
                "scale" => size = line.parse_number(0.0..=MAX_SCALE, "the scale")?,
                "mirrored" => is_mirrored = true,
                "group" => group = Some(line.parse_integer(1..=u8::MAX, "a group's number")?),
                _ if previous.is_some() => {
                    return Err(line.create_error(
                        "`on` goes in the first key; later, use `parent` in a pilot",
                    ));
                }
                _ => parent = Some(line.parse_name("a position")?),
            }
        }
        let size = size * stretch;
        if size > MAX_SCALE {
            return Err(line.create_error(format!(
                "the position's scale, {size}, is over the limit of {MAX_SCALE}"
            )));
        }
        let state = PartState::Position { origin, angle, size, is_mirrored };
        let part = self.set_part_state(name, "position", group, state)?;
        part.is_multi_turn |= is_multi_turn;
        (part.natural_length, part.parent) = (natural_length, part.parent.take().or(parent));
        Ok(())
    }

    fn parse_hide(&mut self, line: &mut Statement) -> Result<()> {
        let names = self
            .parts
            .iter()
            .map(|part| if part.kind == "position" { "" } else { &*part.name.text });
        let names: Vec<_> = names.collect();
        for name in line.parse_names("a shape", &[])? {
            let index = name.find_index("shape or sprite", &names)?;
            let states = self.keys.last_mut().map(|key| &mut key.states);
            states.and_then(|states| states.get_mut(index)).map(Option::take);
        }
        Ok(())
    }
}

/// Returns whether `line` continues the previous path: every keyword has at least three letters.
fn is_path_continuation(line: &Statement) -> bool {
    line.remaining_words().chars().take_while(|c| c.is_alphabetic()).count() < 3
}

fn parse_group(line: &mut Statement) -> Result<Option<u8>> {
    line.skip_keyword("group")
        .then(|| line.parse_integer(1..=u8::MAX, "a group's number"))
        .transpose()
}

/// Parses an optional colour, as a palette index or as `#rrggbb`.
fn parse_colour(line: &mut Statement, palette: &Palette) -> Result<Option<u8>> {
    if line.is_at_number() {
        return line.parse_integer(0..=u8::MAX, "the colour").map(Some);
    }
    line.parse_hex_colour(palette)
}

fn parse_point(line: &mut Statement) -> Result<Vector> {
    Ok(Vector(
        line.parse_number(-MAX_COORDINATE..=MAX_COORDINATE, "x")?,
        line.parse_number(-MAX_COORDINATE..=MAX_COORDINATE, "y")?,
    ))
}

/// Parses a point, and returns the non-zero vector from `origin` to that point.
fn parse_direction(line: &mut Statement, origin: Vector) -> Result<Vector> {
    let vector = parse_point(line)? - origin;
    if vector.length() < 1e-6 {
        return Err(line.create_error("the two points are the same, so they give no direction"));
    }
    Ok(vector)
}
