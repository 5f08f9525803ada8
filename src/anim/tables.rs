//! The layout of a compiled animation in far memory: records of 16-bit words, linked by offsets.

use crate::asset::pack::Kind;
use crate::asset::{Bytes, Stored};
use crate::sys::memory::Block;
use crate::sys::segment::Segment;

/// The number of fractional bits in an outline's coordinates.
pub const POINT_BITS: u32 = 4;
/// The sentinel for an absent value in an optional field.
pub const NONE: u16 = u16::MAX;

/// A fixed-size record of consecutive 16-bit words.
pub trait Record: Sized {
    const LEN: u16;

    fn read(data: Segment, offset: u16) -> Self;

    #[cfg(not(target_os = "none"))]
    fn to_words(&self) -> std::vec::Vec<u16>;
}

macro_rules! records {
    ($($(#[$about:meta])* $name:ident { $($(#[$doc:meta])* $field:ident),* $(,)? })*) => {$(
        $(#[$about])*
        #[derive(Clone, Copy, Default)]
        #[repr(C)]
        pub struct $name {
            $($(#[$doc])* pub $field: u16),*
        }

        impl Record for $name {
            const LEN: u16 = size_of::<Self>() as u16;

            /// Reads the record at `offset`. Inlining removes the reads of unused fields.
            #[inline(always)]
            fn read(data: Segment, mut offset: u16) -> Self {
                Self { $($field: { offset += 2; data.word_unchecked(offset - 2) }),* }
            }

            #[cfg(not(target_os = "none"))]
            fn to_words(&self) -> std::vec::Vec<u16> {
                std::vec![$(self.$field),*]
            }
        }
    )*};
}

records! {
    /// The record at offset 0, which locates the other tables.
    Header {
        rate, elements, element_count, positions, position_count,
        /// The offset of the gesture table. Entry 0 is the default: the cutscene or the rest pose.
        gestures,
        /// The total vertex count of the outlines that differ between keyframes.
        morph_point_count,
        /// An upper bound on the distance of any joint or vertex from the origin, in pixels at a
        /// scale of 1, or [`NONE`] if the bound exceeds a word.
        radius,
        /// The number of points in the longest outline.
        max_point_count,
    }
    Element {
        /// The parent frame of reference: 0 for the animator's root, and n + 1 for joint n.
        frame,
        parts, part_count,
        /// The maximum distance in pixels of any vertex from the element's origin along either
        /// axis, or [`NONE`] if the element has a sprite.
        extent,
        /// The offset of the [`PartKeyframe`] table, indexed by keyframe and then by part.
        keyframes,
    }
    Part {
        kind, point_count,
        /// The index of the part's first vertex in the crossfade snapshot, or [`NONE`] if its
        /// vertices are constant.
        snapshot_index,
    }
    PartKeyframe {
        /// The offset of the vertices, as pairs of signed words, or of a [`SpriteKeyframe`].
        points,
        /// The palette index, or [`NONE`] if the part is hidden.
        colour,
    }
    SpriteKeyframe { sprite, frame, pivot_x, pivot_y }
    /// A joint.
    Position {
        /// The index of the element whose track animates the joint.
        element,
        /// The offsets of the columns for x, y, the angle and the scale, which is negative for a
        /// mirrored joint. A column is one dword, or one per keyframe if its offset has
        /// [`PER_KEYFRAME_FLAG`] set.
        x, y, angle, scale,
        /// Non-zero if the angle, in turns, is interpolated as a number instead of along the
        /// shortest arc.
        is_multi_turn,
    }
    Gesture {
        frames, is_loop, bindings, binding_count, events, event_count, hierarchies, hierarchy_count,
        /// The offset of the root motion per frame: two dwords, x and y.
        travel,
    }
    TrackBinding { element, track }
    /// The header of a keyframe track, which `row_count` [`Row`]s follow.
    Track {
        row_count,
        /// The number of frames before the last row that repeat indefinitely, or 0 for no loop.
        period,
    }
    Row {
        frame,
        /// The keyframe index in the low byte, and the easing to the next row in the high byte.
        key_and_easing,
    }
    Event { frame, index }
    /// The joint hierarchy and the draw order that apply from time `frame`.
    Hierarchy {
        #[allow(dead_code, reason = "`find_record_by_frame` reads the field by offset")]
        frame,
        /// The offset of one [`Link`] per joint, in topological order.
        links,
        /// The offset and the count of the element indices, one byte each, from back to front.
        order, order_count,
    }
    Link {
        /// The joint's frame of reference in the low byte, and its parent's in the high byte.
        child_and_parent,
        /// The attachment's target in the low byte, and its kind in the high byte.
        attachment,
    }
}

/// The low bit of a column's offset, which is set if the column has one value per keyframe.
pub const PER_KEYFRAME_FLAG: u16 = 1;

/// The kinds of [`Part`].
pub const FILL: u16 = 0;
#[cfg(not(target_os = "none"))]
pub const LINE: u16 = 1;
pub const SPRITE: u16 = 2;

/// The kinds of attachment.
pub const UNATTACHED: u8 = 0;
pub const ATTACHED_BY_ORIGIN: u8 = 1;

/// The step easing, which holds a keyframe until the next row. Any other easing is two speeds in
/// quarters: the start speed in the high nibble, and the end speed in the low nibble.
pub const CUT: u8 = 0xFF;

/// The stored form of an [`Animation`](super::Animation), without its sprites.
pub struct Tables(Block<u8>);

impl Tables {
    #[inline(always)]
    pub(super) fn data(&self) -> Data<'_> {
        Data(self.0.segment())
    }
}

impl Stored for Tables {
    const KIND: Kind = Kind::Animation;

    fn from_bytes(Bytes(block): Bytes) -> Self {
        Self(block)
    }

    #[cfg(not(target_os = "none"))]
    fn to_bytes(&self) -> std::vec::Vec<u8> {
        self.0.bytes().to_vec()
    }
}

#[derive(Clone, Copy)]
pub struct Data<'a>(pub Segment<'a>);

impl Data<'_> {
    #[inline(always)]
    pub fn header(self) -> Header {
        self.get(0, 0)
    }

    #[inline(always)]
    pub fn get<R: Record>(self, table: u16, index: u16) -> R {
        R::read(self.0, table + index * R::LEN)
    }

    /// Returns the index of the last record whose first word is at most `frame`, or 0 if there is
    /// none. The `count` records at offset `table` are sorted by that word.
    pub fn find_record_by_frame(self, table: u16, record_size: u16, count: u16, frame: u16) -> u16 {
        let (mut low, mut high) = (0, count);
        while high - low > 1 {
            let middle = (low + high) / 2;
            if self.0.word_unchecked(table + middle * record_size) <= frame {
                low = middle;
            } else {
                high = middle;
            }
        }
        low
    }
}
