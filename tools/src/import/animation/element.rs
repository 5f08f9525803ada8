//! Splits a keyframe set (a `.serie` file) into elements, and compiles each element's outlines and
//! joint transforms for every keyframe.

use std::collections::BTreeSet;
use std::f64::consts::TAU;
use std::rc::Rc;

use treize::anim::plan::{
    Drawing, JointKeyframe, MAX_NAME_COUNT, MAX_POINT_COUNT, POINT_STEPS, PartKeyframe, {self},
};
use treize::math::{Fixed, Vec2};

use super::keyframe_set::{KeyframeSet, Part, PartState, SharedPath};
use super::path::{Vector, format_point_limit_error};
use super::rotation::WrittenAngle;
use super::statement::Name;
use super::{GameResources, outline};
use crate::{Context, Result, bail};

/// The maximum distance in pixels between a curve and its line segments, at a `detail` of 1.
const CURVE_TOLERANCE: f64 = 1.0 / 3.0;

/// A keyframe set, or one `group` of a keyframe set: the unit that a track animates.
pub struct Element {
    pub name: Name,
    pub keyframe_set: Rc<KeyframeSet>,
    /// The element's keyframe index for each keyframe of the set. Identical keyframes share an
    /// index.
    pub keys: Vec<u8>,
    /// The shapes and sprites. A sprite's index refers to [`GameResources::sprites`].
    pub parts: Vec<plan::Part>,
    pub joints: Vec<JointDefinition>,
}

/// A joint (a `position` statement), with its local transform in each keyframe.
pub struct JointDefinition {
    pub name: Name,
    pub parent: Option<Name>,
    pub keyframes: Vec<JointKeyframe>,
    /// The angle in each keyframe, as written in the `.serie` file.
    pub angles: Vec<WrittenAngle>,
    pub is_multi_turn: bool,
}

impl Element {
    /// Creates an element for each group of `keyframe_set`, in order of group number.
    pub fn split_groups(keyframe_set: KeyframeSet, resources: &GameResources) -> Result<Vec<Self>> {
        let groups: BTreeSet<_> = keyframe_set.parts.iter().map(|part| part.group).collect();
        if let Some((number, name)) =
            keyframe_set.groups.iter().find(|entry| !groups.contains(&entry.0))
        {
            bail!("{}: no part has `group {number}`", name.location);
        } else if groups.is_empty() {
            bail!("{}: the series has no shape and no position", keyframe_set.name.location);
        }
        let keyframe_set = Rc::new(keyframe_set);
        groups.into_iter().map(|group| Self::new(&keyframe_set, group, resources)).collect()
    }

    fn new(keyframe_set: &Rc<KeyframeSet>, group: u8, resources: &GameResources) -> Result<Self> {
        let name = match keyframe_set.groups.iter().find(|entry| entry.0 == group) {
            Some((_, name)) => name.clone(),
            None if group == 0 => keyframe_set.name.clone(),
            None => Name {
                text: format!("{}_{group}", keyframe_set.name.text),
                ..keyframe_set.name.clone()
            },
        };
        let group_parts: Vec<_> =
            keyframe_set.parts.iter().enumerate().filter(|entry| entry.1.group == group).collect();
        let (mut drawings, mut keys) = (Vec::new(), Vec::new());
        for key in &keyframe_set.keys {
            let drawing: Vec<_> =
                group_parts.iter().map(|&(index, _)| key.get_state(index)).collect();
            let number = find_or_insert(&mut drawings, drawing);
            if number == MAX_NAME_COUNT {
                bail!(
                    "{}: an element has up to {MAX_NAME_COUNT} different keys",
                    key.name.location
                );
            }
            keys.push(number as u8);
        }
        let (mut parts, mut joints) = (Vec::new(), Vec::new());
        for (index, &(_, part)) in group_parts.iter().enumerate() {
            let states: Vec<_> = drawings.iter().map(|drawing| drawing[index]).collect();
            match part.kind {
                "position" => joints.push(compile_joint(keyframe_set, part, &states)),
                "sprite" => parts.push(compile_sprite(part, &states, resources)),
                _ => parts.extend(compile_shape(keyframe_set, part, &states)?),
            }
        }
        Ok(Self { name, keyframe_set: keyframe_set.clone(), keys, parts, joints })
    }

    /// Returns the element's name and its keyframe set's name, each after `prefix`.
    pub fn list_names(&self, prefix: &str) -> [String; 2] {
        [&self.name, &self.keyframe_set.name].map(|name| format!("{prefix}{}", name.text))
    }
}

/// Returns the index of `item` in `list`, and appends `item` first if it is absent.
pub fn find_or_insert<T: PartialEq>(list: &mut Vec<T>, item: T) -> usize {
    list.iter().position(|existing| *existing == item).unwrap_or_else(|| {
        list.push(item);
        list.len() - 1
    })
}

/// Transforms `point` from drawing coordinates to the space of the element's parent joint.
fn to_joint_space(keyframe_set: &KeyframeSet, point: Vector) -> Vector {
    (point - keyframe_set.axis.0).rotate(-keyframe_set.axis.1)
}

/// Rounds `value` to the nearest `Fixed`.
pub fn to_fixed(value: f64) -> Fixed {
    Fixed::from_bits((value * f64::from(Fixed::ONE.to_bits())).round() as i32)
}

fn compile_joint(
    keyframe_set: &KeyframeSet,
    part: &Part,
    states: &[Option<&PartState>],
) -> JointDefinition {
    let keys = states.iter().map(|state| {
        let Some(&PartState::Position { mut origin, angle, size, is_mirrored }) = *state else {
            unreachable!("a position is in every key");
        };
        let mut radians: f64 = angle.to_radians();
        if part.parent.is_none() {
            (origin, radians) =
                (to_joint_space(keyframe_set, origin), radians - keyframe_set.axis.1);
        }
        let size = to_fixed(size);
        let joint_keyframe = JointKeyframe {
            offset: Vec2::new(to_fixed(origin.0), to_fixed(origin.1)),
            turns: to_fixed(radians / TAU),
            scale: if is_mirrored { -size.max(Fixed::EPSILON) } else { size },
        };
        (joint_keyframe, angle)
    });
    let (keyframes, angles) = keys.unzip();
    let (name, parent) = (part.name.clone(), part.parent.clone());
    JointDefinition { name, parent, keyframes, angles, is_multi_turn: part.is_multi_turn }
}

fn compile_sprite(
    part: &Part,
    states: &[Option<&PartState>],
    resources: &GameResources,
) -> plan::Part {
    let keyframes = states.iter().map(|state| {
        let &PartState::Sprite { sprite, frame } = state.unwrap_or(&part.first) else {
            unreachable!("a part keeps its kind");
        };
        let pivot = resources.sprites[sprite].anchor;
        let drawing = Drawing::Sprite { sprite: sprite as u16, frame, pivot };
        PartKeyframe { drawing, colour: state.map(|_| 0) }
    });
    plan::Part { is_filled: false, keyframes: keyframes.collect() }
}

/// Compiles a shape into one part for a fill, or one part for each subpath of a line.
fn compile_shape(
    keyframe_set: &KeyframeSet,
    part: &Part,
    states: &[Option<&PartState>],
) -> Result<Vec<plan::Part>> {
    let mut shared_paths: Vec<&SharedPath> = Vec::new();
    let keys = states.iter().map(|state| {
        let PartState::Shape(path, colour) = state.unwrap_or(&part.first) else {
            unreachable!("a part keeps its kind");
        };
        (find_or_insert(&mut shared_paths, path), state.map(|_| *colour))
    });
    let keys: Vec<_> = keys.collect();
    let paths: Vec<_> = shared_paths.iter().map(|shared| &*shared.0.0).collect();
    let tolerance = CURVE_TOLERANCE / keyframe_set.detail;
    for (path, shared) in paths.iter().zip(&shared_paths) {
        let segments = path.iter().flat_map(|subpath| &subpath.segments);
        if segments.map(|segment| segment.count_steps(tolerance)).sum::<usize>() > MAX_POINT_COUNT {
            bail!("{}: {}", shared.0.1, format_point_limit_error());
        }
    }
    let mut outlines = outline::match_paths(&paths, tolerance);
    let is_filled = part.kind == "fill";
    for subpaths in &mut outlines {
        if is_filled {
            *subpaths = vec![outline::bridge_subpaths(subpaths)];
            continue;
        }
        for (index, points) in subpaths.iter_mut().enumerate() {
            if paths.iter().filter_map(|path| path.get(index)).all(|subpath| subpath.is_closed) {
                points.push(points[0]);
            }
        }
    }
    let part = |subpath: usize| {
        let keyframes = keys.iter().map(|&(path, colour)| {
            let points = quantise_points(keyframe_set, &outlines[path][subpath])
                .context(&shared_paths[path].0.1)?;
            let colour = colour.filter(|_| subpath < paths[path].len());
            Ok(PartKeyframe { drawing: Drawing::Points(points), colour })
        });
        Ok(plan::Part { is_filled, keyframes: keyframes.collect::<Result<_>>()? })
    };
    (0..outlines[0].len()).map(part).collect()
}

/// Converts `points` to the engine's fixed-point coordinates in joint space.
fn quantise_points(keyframe_set: &KeyframeSet, points: &[Vector]) -> Result<Vec<[i16; 2]>> {
    const MAX_COORDINATE: u16 = i16::MAX as u16 / POINT_STEPS;
    if points.len() > MAX_POINT_COUNT {
        bail!("{}", format_point_limit_error());
    }
    let quantised = points.iter().map(|&point| {
        let Vector(x, y) = to_joint_space(keyframe_set, point);
        if ![x, y].iter().all(|coordinate| coordinate.abs() <= MAX_COORDINATE.into()) {
            bail!(
                "an outline stays within {MAX_COORDINATE} of its origin, but this outline \
                 reaches {x:.0} {y:.0}"
            );
        }
        Ok([x, y].map(|coordinate| (coordinate * f64::from(POINT_STEPS)).round() as i16))
    });
    quantised.collect()
}
