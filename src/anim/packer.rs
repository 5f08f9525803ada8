//! Packs a [`Plan`] into [`Tables`].

use std::collections::HashMap;
use std::vec::Vec;

use super::plan::{
    Drawing, Easing, Element, Gesture, Hierarchy, JointKeyframe, MAX_TABLES_SIZE, POINT_STEPS,
    Part, PartKeyframe, Pilot, Plan, Position, Row,
};
use super::tables::{self, NONE, PER_KEYFRAME_FLAG, Record, Tables};
use crate::Error;
use crate::asset::pack::restore;
use crate::math::Fixed;
use crate::storage::create_limit_error;

/// A buffer of 16-bit words that stores identical sequences only once.
struct Packer {
    words: Vec<u16>,
    offsets_by_content: HashMap<Vec<u16>, u16>,
    morph_point_count: usize,
    max_point_count: usize,
}

fn pack_bytes(low: u8, high: u8) -> u16 {
    u16::from_le_bytes([low, high])
}

impl Packer {
    /// Appends `words` unless they are already stored, and returns their byte offset. An offset
    /// above 64 KB wraps, and [`Plan::pack`] then returns an error.
    fn intern_words(&mut self, words: impl IntoIterator<Item = u16>) -> u16 {
        *self.offsets_by_content.entry(words.into_iter().collect()).or_insert_with_key(|words| {
            self.words.extend(words);
            (2 * (self.words.len() - words.len())) as u16
        })
    }

    fn pack_table<T, R: Record>(
        &mut self,
        items: &[T],
        mut pack: impl FnMut(&mut Self, &T) -> R,
    ) -> u16 {
        let words: Vec<_> = items.iter().flat_map(|item| pack(self, item).to_words()).collect();
        self.intern_words(words)
    }

    fn pack_dwords(&mut self, values: &[Fixed]) -> u16 {
        self.intern_words(
            values
                .iter()
                .flat_map(|value| [value.to_bits() as u16, (value.to_bits() >> 16) as u16]),
        )
    }

    fn pack_element(&mut self, Element { frame, parts }: &Element) -> tables::Element {
        let keys = 0..parts.first().map_or(0, |part| part.keyframes.len());
        let keyframes: Vec<_> =
            keys.flat_map(|key| parts.iter().map(move |part| &part.keyframes[key])).collect();
        let extent = keyframes.iter().map(|keyframe| match &keyframe.drawing {
            Drawing::Points(points) => {
                let max_coordinate =
                    points.iter().flatten().map(|coordinate| coordinate.unsigned_abs()).max();
                max_coordinate.unwrap_or(0).div_ceil(POINT_STEPS)
            }
            Drawing::Sprite { .. } => NONE,
        });
        tables::Element {
            extent: extent.max().unwrap_or(0),
            frame: (*frame).into(),
            parts: self.pack_table(parts, Self::pack_part),
            part_count: parts.len() as u16,
            keyframes: self
                .pack_table(&keyframes, |packer, keyframe| packer.pack_part_keyframe(keyframe)),
        }
    }

    fn pack_part(&mut self, Part { is_filled, keyframes }: &Part) -> tables::Part {
        let Drawing::Points(points) = &keyframes[0].drawing else {
            return tables::Part { kind: tables::SPRITE, point_count: 0, snapshot_index: NONE };
        };
        self.max_point_count = self.max_point_count.max(points.len());
        let mut snapshot_index = NONE;
        if keyframes.iter().any(|keyframe| keyframe.drawing != keyframes[0].drawing) {
            snapshot_index = self.morph_point_count as u16;
            self.morph_point_count += points.len();
        }
        let kind = if *is_filled { tables::FILL } else { tables::LINE };
        tables::Part { kind, point_count: points.len() as u16, snapshot_index }
    }

    fn pack_part_keyframe(&mut self, keyframe: &PartKeyframe) -> tables::PartKeyframe {
        let points = match keyframe.drawing {
            Drawing::Points(ref points) => {
                self.intern_words(points.iter().flatten().map(|&coordinate| coordinate as u16))
            }
            Drawing::Sprite { sprite, frame, pivot } => {
                let (pivot_x, pivot_y) = (pivot.x as u16, pivot.y as u16);
                self.intern_words(
                    tables::SpriteKeyframe { sprite, frame, pivot_x, pivot_y }.to_words(),
                )
            }
        };
        tables::PartKeyframe { points, colour: keyframe.colour.map_or(NONE, u16::from) }
    }

    fn pack_joint(&mut self, position: &Position) -> tables::Position {
        let Position { element, keyframes, is_multi_turn } = position;
        let mut pack_column = |value: fn(&JointKeyframe) -> Fixed| {
            let values: Vec<_> = keyframes.iter().map(value).collect();
            if values.iter().all(|&value| value == values[0]) {
                self.pack_dwords(&values[..1])
            } else {
                self.pack_dwords(&values) | PER_KEYFRAME_FLAG
            }
        };
        tables::Position {
            element: (*element).into(),
            x: pack_column(|key| key.offset.x),
            y: pack_column(|key| key.offset.y),
            angle: pack_column(if *is_multi_turn {
                |key| key.turns
            } else {
                |key| key.turns.fract()
            }),
            scale: pack_column(|key| key.scale),
            is_multi_turn: (*is_multi_turn).into(),
        }
    }

    fn pack_gesture(&mut self, gesture: &Gesture) -> tables::Gesture {
        let pack_event = |_: &mut Self, &(frame, index): &(u16, u8)| tables::Event {
            frame,
            index: index.into(),
        };
        let mut events = gesture.events.clone();
        events.sort_unstable();
        tables::Gesture {
            frames: gesture.frames,
            is_loop: gesture.is_loop.into(),
            bindings: self.pack_table(&gesture.pilots, Self::pack_track),
            binding_count: gesture.pilots.len() as u16,
            events: self.pack_table(&events, pack_event),
            event_count: gesture.events.len() as u16,
            hierarchies: self.pack_table(&gesture.hierarchies, Self::pack_hierarchy),
            hierarchy_count: gesture.hierarchies.len() as u16,
            travel: self.pack_dwords(&[gesture.travel.x, gesture.travel.y]),
        }
    }

    fn pack_track(&mut self, Pilot { element, rows, period }: &Pilot) -> tables::TrackBinding {
        let header = tables::Track { row_count: rows.len() as u16, period: *period };
        let rows = rows.iter().flat_map(|&Row { frame, key, easing }| {
            let easing = match easing {
                Easing::Cut => tables::CUT,
                Easing::Speeds(start, end) => start << 4 | end,
            };
            tables::Row { frame, key_and_easing: pack_bytes(key, easing) }.to_words()
        });
        let track = self.intern_words(header.to_words().into_iter().chain(rows));
        tables::TrackBinding { element: (*element).into(), track }
    }

    fn pack_hierarchy(
        &mut self,
        Hierarchy { frame, links, order }: &Hierarchy,
    ) -> tables::Hierarchy {
        let links = self.pack_table(links, |_, link| tables::Link {
            child_and_parent: pack_bytes(link.child, link.parent),
            attachment: (link.attachment)
                .map_or(pack_bytes(0, tables::UNATTACHED), |(kind, target)| {
                    pack_bytes(target, kind as u8)
                }),
        });
        let words = order.chunks(2).map(|bytes| pack_bytes(bytes[0], bytes[bytes.len() - 1]));
        let (order, order_count) = (self.intern_words(words), order.len() as u16);
        tables::Hierarchy { frame: *frame, links, order, order_count }
    }
}

impl Plan {
    /// Packs the plan into [`Tables`], or returns an error if they exceed one segment.
    pub fn pack(&self) -> Result<Tables, Error> {
        let words = tables::Header::default().to_words();
        let mut packer = Packer {
            words,
            offsets_by_content: HashMap::new(),
            morph_point_count: 0,
            max_point_count: 0,
        };
        let header = tables::Header {
            rate: self.rate,
            elements: packer.pack_table(&self.elements, Packer::pack_element),
            element_count: self.elements.len() as u16,
            positions: packer.pack_table(&self.positions, Packer::pack_joint),
            position_count: self.positions.len() as u16,
            gestures: packer.pack_table(&self.gestures, Packer::pack_gesture),
            morph_point_count: packer.morph_point_count as u16,
            // The cast saturates at `NONE`.
            radius: self.compute_radius().ceil() as u16,
            max_point_count: packer.max_point_count as u16,
        };
        packer.words.splice(..header.to_words().len(), header.to_words());
        let bytes: Vec<_> = packer.words.into_iter().flat_map(u16::to_le_bytes).collect();
        if bytes.len() > MAX_TABLES_SIZE {
            let template =
                "the animation's size, ? bytes, exceeds 64 KB (? bytes); split it into shots";
            return Err(create_limit_error(
                template,
                &[bytes.len() as i32, MAX_TABLES_SIZE as i32],
            ));
        } else if packer.morph_point_count >= NONE.into() {
            let template =
                "the animation morphs ? points, and the limit is 65534; split it into shots";
            return Err(create_limit_error(template, &[packer.morph_point_count as i32]));
        }
        restore(&bytes)
    }
}
