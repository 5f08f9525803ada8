//! Computes joint transforms and outline vertices from the sampled keyframes.

use super::keyframe::{KeyframeBlend, ease};
use super::packed_array::{Packed, to_dword, to_fixed};
use super::player::{ElementState, Player};
#[cfg(not(target_os = "none"))]
use super::tables::{ATTACHED_BY_ORIGIN, Link, UNATTACHED};
use super::tables::{
    Element, Hierarchy, NONE, PER_KEYFRAME_FLAG, Part, PartKeyframe, Position, Record,
};
use super::wide::may_overflow;
use crate::math::{Affine, Angle, Fixed, Vec2};

/// The easing of a crossfade: zero speed at both ends.
const BLEND_EASING: u8 = 0;

/// A joint's transform relative to its parent. The angle and the scale are interpolated separately,
/// so that a rotating limb keeps its length.
#[derive(Clone, Copy)]
pub struct LocalTransform {
    pub offset: Vec2,
    pub angle: Angle,
    /// The scale factor, which is negative if the joint is mirrored.
    pub scale: Fixed,
}

impl LocalTransform {
    fn lerp(self, end: Self, progress: Fixed) -> Self {
        // Most joints only rotate, so equal values skip the multiplication.
        let lerp =
            |from: Fixed, to: Fixed| if from == to { from } else { from + (to - from) * progress };
        let scale = lerp(self.scale.abs(), end.scale.abs());
        let nearest = if progress < Fixed::HALF { self.scale } else { end.scale };
        Self {
            offset: Vec2::new(lerp(self.offset.x, end.offset.x), lerp(self.offset.y, end.offset.y)),
            angle: self.angle.lerp(end.angle, progress),
            scale: if nearest < Fixed::ZERO { -scale } else { scale },
        }
    }

    pub fn to_matrix(self) -> Affine {
        let Vec2 { x: a, y: c } = Vec2::from_angle(self.angle) * self.scale;
        let (b, d) = if self.scale < Fixed::ZERO { (c, -a) } else { (-c, a) };
        Affine { a, b, c, d, offset: self.offset }
    }
}

impl Packed<4> for LocalTransform {
    #[inline(always)]
    fn pack(self) -> [u32; 4] {
        let Self { offset, angle, scale } = self;
        [to_dword(offset.x), to_dword(offset.y), angle.to_bits().into(), to_dword(scale)]
    }

    #[inline(always)]
    fn unpack([x, y, angle, scale]: [u32; 4]) -> Self {
        let offset = Vec2::new(to_fixed(x), to_fixed(y));
        Self { offset, angle: Angle::from_bits(angle as u16), scale: to_fixed(scale) }
    }
}

/// Interpolates between the vertices `from` and `to`, each a pair of signed words.
#[inline(always)]
fn lerp_point(from: u32, to: u32, progress: Fixed) -> u32 {
    let lerp_axis = |shift: u32| {
        let (from, to) = (i32::from((from >> shift) as i16), i32::from((to >> shift) as i16));
        let delta = ((to - from) * (progress.to_bits() >> 2) + (1 << 13)) >> 14;
        u32::from((from + delta) as u16) << shift
    };
    lerp_axis(0) | lerp_axis(16)
}

/// The offsets and the weights from which a part's current vertices are interpolated.
#[derive(Clone, Copy)]
pub struct Outline {
    from: u16,
    to: u16,
    weight: Fixed,
    snapshot_index: u16,
    snapshot_weight: Fixed,
}

impl Player<'_> {
    /// Recomputes the stale joint transforms under `root`, from parent to child.
    #[inline(never)]
    pub fn update_pose(&mut self, root: Affine) {
        let is_root_unchanged = self.frames.get(0) == root;
        if self.is_posed && is_root_unchanged {
            return;
        }
        self.update_keyframe_blends();
        if !is_root_unchanged {
            self.frames.set(0, root);
            self.is_wide = may_overflow(&root, self.header.radius);
        }
        let links = self.get_hierarchy().links;
        let have_links_changed: bool = core::mem::replace(&mut self.posed_links, links) != links;
        self.update_joints(links, have_links_changed || !is_root_unchanged);
        self.is_posed = true;
    }

    /// Recomputes the joints in the link table at `links` that have moved, or whose ancestors have.
    #[cfg(not(target_os = "none"))]
    fn update_joints(&mut self, links: u16, has_root_moved: bool) {
        // Every joint descends from the root, so marking index 0 recomputes all joints.
        let mut has_moved = [false; 256];
        has_moved[0] = has_root_moved;
        for index in 0..self.header.position_count {
            let link: Link = self.data.get(links, index);
            let [child, parent] = link.child_and_parent.to_le_bytes();
            let [target, kind] = link.attachment.to_le_bytes();
            let is_stale = has_moved[usize::from(parent)]
                || kind != UNATTACHED && has_moved[usize::from(target)]
                || self.is_moving(u16::from(child) - 1);
            if !is_stale {
                continue;
            }
            has_moved[usize::from(child)] = true;
            let mut frame =
                self.frames.get(if kind > ATTACHED_BY_ORIGIN { target } else { parent }.into());
            if kind <= ATTACHED_BY_ORIGIN {
                frame = self
                    .compute_local_transform(u16::from(child) - 1)
                    .to_matrix()
                    .then_wrapping_offset(frame);
                if kind != UNATTACHED {
                    frame.offset = self.frames.get(target.into()).offset;
                }
            }
            self.frames.set(child.into(), frame);
        }
    }

    pub fn get_hierarchy(&self) -> Hierarchy {
        let (gesture, frame) = (&self.base_layer().gesture, self.base_layer().time.floor() as u16);
        let index = self.data.find_record_by_frame(
            gesture.hierarchies,
            Hierarchy::LEN,
            gesture.hierarchy_count,
            frame,
        );
        self.data.get(gesture.hierarchies, index)
    }

    #[cfg(not(target_os = "none"))]
    #[inline(always)]
    fn is_moving(&self, index: u16) -> bool {
        self.elements.get(self.data.get::<Position>(self.header.positions, index).element).has_moved
    }

    pub fn compute_local_transform(&self, index: u16) -> LocalTransform {
        let position: Position = self.data.get(self.header.positions, index);
        let ElementState { keyframes, snapshot_weight, .. } = self.elements.get(position.element);
        let mut local = self.read_joint_keyframe(&position, keyframes.from);
        if keyframes.from != keyframes.to {
            local = local.lerp(self.read_joint_keyframe(&position, keyframes.to), keyframes.weight);
            if position.is_multi_turn != 0 {
                local.angle = self.interpolate_turns(position.angle, keyframes);
            }
        }
        if snapshot_weight != Fixed::ZERO {
            local = local
                .lerp(self.blend_source_transforms.get(index), ease(snapshot_weight, BLEND_EASING));
        }
        local
    }

    /// Interpolates the angles in `column` as numbers, including any full turns.
    #[cold]
    #[inline(never)]
    fn interpolate_turns(
        &self,
        column: u16,
        KeyframeBlend { from, to, weight }: KeyframeBlend,
    ) -> Angle {
        Angle::from_turns(self.read_column(column, from).lerp(self.read_column(column, to), weight))
    }

    #[inline(always)]
    fn read_column(&self, column: u16, key: u8) -> Fixed {
        let offset = if column & PER_KEYFRAME_FLAG == 0 {
            column
        } else {
            column - PER_KEYFRAME_FLAG + 4 * key as u16
        };
        to_fixed(self.data.0.dword_unchecked(offset))
    }

    fn read_joint_keyframe(&self, position: &Position, key: u8) -> LocalTransform {
        let read_value = |column: u16| self.read_column(column, key);
        let offset = Vec2::new(read_value(position.x), read_value(position.y));
        LocalTransform {
            offset,
            angle: Angle::from_turns(read_value(position.angle)),
            scale: read_value(position.scale),
        }
    }

    #[inline(always)]
    pub fn get_part_keyframe(&self, element: &Element, key: u8, part: u16) -> PartKeyframe {
        self.data.get(element.keyframes, u16::from(key) * element.part_count + part)
    }

    #[inline(always)]
    pub fn get_outline(&self, element: &Element, index: u16, state: &ElementState) -> Outline {
        let KeyframeBlend { from, to, weight } = state.keyframes;
        let snapshot_index = self.data.get::<Part>(element.parts, index).snapshot_index;
        let has_snapshot = snapshot_index != NONE && state.snapshot_weight != Fixed::ZERO;
        Outline {
            from: self.get_part_keyframe(element, from, index).points,
            to: self.get_part_keyframe(element, to, index).points,
            weight,
            snapshot_index,
            snapshot_weight: if has_snapshot {
                ease(state.snapshot_weight, BLEND_EASING)
            } else {
                Fixed::ZERO
            },
        }
    }

    #[inline(always)]
    pub fn compute_point(&self, outline: &Outline, index: u16) -> u32 {
        let read = |points: u16| self.data.0.dword_unchecked(points + 4 * index);
        let point = lerp_point(read(outline.from), read(outline.to), outline.weight);
        if outline.snapshot_weight == Fixed::ZERO {
            return point;
        }
        lerp_point(
            point,
            self.blend_source_points.get((outline.snapshot_index + index).into()),
            outline.snapshot_weight,
        )
    }

    /// Saves an element's current joint transforms and vertices as the source of a crossfade. The
    /// snapshot includes any crossfade in progress.
    pub fn snapshot_pose(&mut self, element_index: u16, state: ElementState) {
        for index in 0..self.header.position_count {
            if self.data.get::<Position>(self.header.positions, index).element == element_index {
                self.blend_source_transforms.set(index, self.compute_local_transform(index));
            }
        }
        let element: Element = self.data.get(self.header.elements, element_index);
        for index in 0..element.part_count {
            let Part { point_count, snapshot_index, .. } = self.data.get(element.parts, index);
            if snapshot_index != NONE {
                let outline = self.get_outline(&element, index, &state);
                for point in 0..point_count {
                    self.blend_source_points
                        .set((snapshot_index + point).into(), self.compute_point(&outline, point));
                }
            }
        }
    }
}
