//! The intermediate representation that the tool's animation compiler builds. This is not user API.
#![allow(missing_docs)]

use std::vec::Vec;

use super::tables;
use crate::math::{Fixed, Point, Vec2};

pub const MAX_POINT_COUNT: usize = super::draw::MAX_POINT_COUNT;
/// The number of subpixel units per pixel in an outline's vertices.
pub const POINT_STEPS: u16 = 1 << tables::POINT_BITS;
/// The maximum length of a cutscene or a gesture, in frames.
pub const MAX_FRAME_COUNT: u16 = 16_000;
/// The maximum count of elements, joints, gestures, events, and keyframes per element. Each index
/// is one byte.
pub const MAX_NAME_COUNT: usize = 255;
/// The maximum size of the packed tables in bytes, which fits one segment.
pub const MAX_TABLES_SIZE: usize = 0xFFF0;
/// The maximum product of the scales of a joint and its ancestors that a matrix can represent.
pub const MAX_TOTAL_SCALE: f64 = 32_000.0;

/// A compiled animation before packing.
pub struct Plan {
    pub rate: u16,
    pub elements: Vec<Element>,
    pub positions: Vec<Position>,
    /// The cutscene or the rest pose at index 0, followed by the named gestures.
    pub gestures: Vec<Gesture>,
}

/// The index of a frame of reference: 0 for the animator's root, and n + 1 for joint n.
pub type Frame = u8;

/// A group of parts that one track animates, drawn in the frame of reference `frame`.
pub struct Element {
    pub frame: Frame,
    pub parts: Vec<Part>,
}

/// One polygon, polyline or sprite of an element.
#[derive(Clone)]
pub struct Part {
    pub is_filled: bool,
    /// The part's state in each keyframe of its element.
    pub keyframes: Vec<PartKeyframe>,
}

/// The geometry and the colour of a part in one keyframe.
#[derive(Clone, PartialEq)]
pub struct PartKeyframe {
    pub drawing: Drawing,
    /// The palette index, or `None` if the part is hidden.
    pub colour: Option<u8>,
}

#[derive(Clone, PartialEq)]
pub enum Drawing {
    /// The vertices, in [`POINT_STEPS`] units per pixel. Every keyframe has the same count.
    Points(Vec<[i16; 2]>),
    Sprite {
        sprite: u16,
        frame: u16,
        pivot: Point,
    },
}

/// A joint, which the track of `element` animates.
pub struct Position {
    pub element: u8,
    /// The joint's local transform in each keyframe of `element`.
    pub keyframes: Vec<JointKeyframe>,
    /// Whether the angle is interpolated as a number instead of along the shortest arc.
    pub is_multi_turn: bool,
}

/// A joint's transform relative to its parent in one keyframe.
#[derive(Clone, Copy, PartialEq)]
pub struct JointKeyframe {
    pub offset: Vec2,
    /// The angle, including any whole turns.
    pub turns: Fixed,
    /// The scale factor, which is negative if the joint is mirrored.
    pub scale: Fixed,
}

/// An animation clip of `frames` frames.
pub struct Gesture {
    pub frames: u16,
    pub is_loop: bool,
    /// The root motion per frame, in pixels.
    pub travel: Vec2,
    pub pilots: Vec<Pilot>,
    /// The frame and the index of each event.
    pub events: Vec<(u16, u8)>,
    /// The hierarchies, sorted by start frame. There is at least one.
    pub hierarchies: Vec<Hierarchy>,
}

/// The keyframe track of one element.
#[derive(Clone)]
pub struct Pilot {
    pub element: u8,
    /// The track's rows, sorted by frame. There is at least one.
    pub rows: Vec<Row>,
    /// The number of frames before the last row that repeat indefinitely, or 0 for no loop.
    pub period: u16,
}

/// A track entry, which shows keyframe `key` at time `frame`.
#[derive(Clone, Copy)]
pub struct Row {
    pub frame: u16,
    pub key: u8,
    pub easing: Easing,
}

/// The interpolation from one row of a track to the next.
#[derive(Clone, Copy, PartialEq)]
pub enum Easing {
    Cut,
    /// The start and end speeds, in quarters of the mean speed, from 0 to 12.
    Speeds(u8, u8),
}

/// The joint hierarchy and the draw order that apply from time `frame`.
#[derive(Clone)]
pub struct Hierarchy {
    pub frame: u16,
    /// One link per joint, in topological order.
    pub links: Vec<Link>,
    /// The indices of the elements to draw, from back to front.
    pub order: Vec<u8>,
}

/// A joint's parent, and the joint that it is attached to, if any.
#[derive(Clone, Copy)]
pub struct Link {
    pub child: Frame,
    pub parent: Frame,
    pub attachment: Option<(Attachment, Frame)>,
}

/// The part of the target's transform that an attached joint copies: only the origin, or all.
#[derive(Clone, Copy)]
#[repr(u8)]
pub enum Attachment {
    Origin = tables::ATTACHED_BY_ORIGIN,
    Transform,
}
