//! Manages the animation layers, and binds each element to the track that animates it.
//!
//! This module is not generic over an animation's names, so a game links its code only once.

use super::keyframe::KeyframeBlend;
use super::layer::Layer;
use super::packed_array::{Packed, PackedArray, to_dword, to_fixed};
use super::pose::LocalTransform;
use super::tables::{Data, Header};
use crate::Error;
use crate::far::FarArray;
use crate::math::{Affine, Fixed, Vec2};

/// The base layer, which plays the main gesture, plus three override layers.
const MAX_LAYER_COUNT: usize = 4;
/// The limit of one advance: longer than any gesture, and too small to overflow a layer's time.
const MAX_ADVANCE: Fixed = Fixed::from_int(1 << 14);

#[derive(Clone, Copy)]
pub struct ElementState {
    pub keyframes: KeyframeBlend,
    /// The weight of the pose snapshot in a crossfade, which falls from 1 to 0.
    pub snapshot_weight: Fixed,
    blend_frame_count: u16,
    /// The offset of the element's track, or 0 if the element is in its rest pose.
    track_offset: u16,
    /// The serial number of the layer that supplies the track, or 0.
    layer_serial: u16,
    layer: u8,
    pub is_hidden: bool,
    /// Whether the last update of `keyframes` may have moved the element's joints.
    pub has_moved: bool,
}

/// The packed layout in bytes, for the kernels.
#[cfg(target_os = "none")]
impl ElementState {
    pub const SIZE: u16 = 5 * 4;
    /// The offset of the byte `keyframes.from`, which `keyframes.to` follows.
    pub const KEYS_OFFSET: u16 = 0;
    pub const LAYER_OFFSET: u16 = 2;
    pub const IS_HIDDEN_OFFSET: u16 = 3;
    pub const WEIGHT_OFFSET: u16 = 4;
    pub const SNAPSHOT_WEIGHT_OFFSET: u16 = 8;
    pub const TRACK_OFFSET: u16 = 12;
    pub const HAS_MOVED_OFFSET: u16 = 14;
}

impl Packed<5> for ElementState {
    #[inline(always)]
    fn pack(self) -> [u32; 5] {
        let KeyframeBlend { from, to, weight } = self.keyframes;
        let bytes = u32::from_le_bytes([from, to, self.layer, self.is_hidden.into()]);
        let words = u32::from(self.blend_frame_count) << 16 | u32::from(self.layer_serial);
        let track_and_flag = u32::from(self.has_moved) << 16 | u32::from(self.track_offset);
        [bytes, to_dword(weight), to_dword(self.snapshot_weight), track_and_flag, words]
    }

    #[inline(always)]
    fn unpack([bytes, weight, snapshot_weight, track_and_flag, words]: [u32; 5]) -> Self {
        let [from, to, layer, is_hidden] = bytes.to_le_bytes();
        Self {
            keyframes: KeyframeBlend { from, to, weight: to_fixed(weight) },
            snapshot_weight: to_fixed(snapshot_weight),
            blend_frame_count: (words >> 16) as u16,
            track_offset: track_and_flag as u16,
            layer_serial: words as u16,
            layer,
            is_hidden: is_hidden != 0,
            has_moved: track_and_flag >> 16 != 0,
        }
    }
}

pub struct Player<'a> {
    pub data: Data<'a>,
    pub header: Header,
    layers: [Layer; MAX_LAYER_COUNT],
    layer_count: usize,
    serial: u16,
    pub elements: PackedArray<ElementState, 5>,
    /// The canvas transforms: the root's at index 0, then each joint's.
    pub frames: PackedArray<Affine, 6>,
    /// The snapshot of the joints' local transforms from which crossfades start.
    pub blend_source_transforms: PackedArray<LocalTransform, 4>,
    /// The snapshot of the morphing vertices from which crossfades start.
    pub blend_source_points: FarArray<u32>,
    /// Whether `elements` and `frames` are up to date for the current time.
    pub is_posed: bool,
    /// The offset of the link table that `frames` was computed from, or 0 to recompute every joint.
    pub posed_links: u16,
    /// Whether a joint or a vertex may be outside the range of [`Fixed`]. The offsets in `frames`
    /// are then exact only modulo 65,536.
    pub is_wide: bool,
    is_blending: bool,
}

impl<'a> Player<'a> {
    #[inline(never)]
    pub fn new(data: Data<'a>) -> Result<Self, Error> {
        let header = data.header();
        let mut player = Self {
            data,
            header,
            layers: [Layer::default(); MAX_LAYER_COUNT],
            layer_count: 1,
            serial: 0,
            elements: PackedArray::new(header.element_count)?,
            frames: PackedArray::new(header.position_count + 1)?,
            blend_source_transforms: PackedArray::new(header.position_count)?,
            blend_source_points: FarArray::new(header.morph_point_count.into(), 0)?,
            is_posed: false,
            posed_links: 0,
            is_wide: false,
            is_blending: false,
        };
        player.start_layer(0, 0, 0, false);
        Ok(player)
    }

    #[inline(always)]
    pub fn base_layer(&self) -> &Layer {
        &self.layers[0]
    }

    #[inline(always)]
    pub fn layers(&self) -> &[Layer] {
        &self.layers[..self.layer_count]
    }

    /// Returns the index of the topmost layer in which `gesture` is still playing.
    pub fn find_playing_layer(&self, gesture: u16) -> Option<usize> {
        self.layers().iter().rposition(|layer| layer.gesture_index == gesture && !layer.is_finished)
    }

    /// Returns whether the last advance of any layer fired `event`, or any event for `None`.
    pub fn has_fired_event(&self, event: Option<u8>) -> bool {
        self.layers().iter().any(|layer| layer.has_fired_event(self.data, event))
    }

    pub fn play(&mut self, gesture: u16, blend_frame_count: u16, is_backwards: bool) {
        if self.base_layer().gesture_index != gesture || self.base_layer().is_finished {
            self.start_layer(0, gesture, blend_frame_count, is_backwards);
        }
    }

    pub fn play_over(&mut self, gesture: u16, blend_frame_count: u16, is_backwards: bool) {
        if matches!(self.find_playing_layer(gesture), None | Some(0)) {
            if self.layer_count == MAX_LAYER_COUNT {
                // A gesture that has just finished still occupies its layer.
                match (1..MAX_LAYER_COUNT).find(|&index| self.layers[index].is_finished) {
                    Some(index) => self.remove_layer(index, self.layers[index].blend_frame_count),
                    None => self.remove_layer(1, blend_frame_count),
                }
            }
            self.start_layer(self.layer_count, gesture, blend_frame_count, is_backwards);
        }
    }

    pub fn stop(&mut self, gesture: u16, blend_frame_count: u16) {
        while let Some(index) = self.find_playing_layer(gesture) {
            if index == 0 {
                self.start_layer(0, 0, blend_frame_count, false)
            } else {
                self.remove_layer(index, blend_frame_count)
            }
        }
    }

    fn start_layer(
        &mut self,
        index: usize,
        gesture: u16,
        blend_frame_count: u16,
        is_backwards: bool,
    ) {
        self.update_keyframe_blends();
        self.serial = self.serial % u16::MAX + 1;
        self.layers[index] = Layer::new(self.data, gesture, self.serial, is_backwards);
        self.layers[index].blend_frame_count = blend_frame_count;
        self.layer_count = self.layer_count.max(index + 1);
        self.bind_tracks(blend_frame_count);
    }

    fn remove_layer(&mut self, index: usize, blend_frame_count: u16) {
        self.update_keyframe_blends();
        self.layer_count -= 1;
        for index in index..self.layer_count {
            self.layers[index] = self.layers[index + 1];
        }
        self.bind_tracks(blend_frame_count);
    }

    /// Binds each element to the topmost layer that has a track for it. An element whose layer
    /// changes gets a snapshot of its current pose, from which the crossfade starts.
    fn bind_tracks(&mut self, blend_frame_count: u16) {
        for element in 0..self.header.element_count {
            let mut layers = self.layers().iter().enumerate().rev();
            let binding = layers.find_map(|(index, layer)| {
                Some((index as u8, layer.serial, layer.find_track(self.data, element)?))
            });
            let (layer, layer_serial, track_offset) = binding.unwrap_or_default();
            let mut state = self.elements.get(element);
            if state.layer_serial != layer_serial {
                if blend_frame_count != 0 {
                    self.snapshot_pose(element, state);
                    self.is_blending = true;
                }
                (state.snapshot_weight, state.blend_frame_count) =
                    (u8::from(blend_frame_count != 0).into(), blend_frame_count.min(1 << 14));
            }
            let keyframes = KeyframeBlend::default();
            let state = ElementState {
                keyframes,
                layer,
                layer_serial,
                track_offset,
                has_moved: false,
                ..state
            };
            self.elements.set(element, state);
        }
        (self.is_posed, self.posed_links) = (false, 0);
    }

    pub fn seek(&mut self, time: Fixed) {
        self.layer_count = 1;
        self.layers[0].seek(time);
        self.bind_tracks(0);
        self.advance_crossfades(MAX_ADVANCE);
    }

    /// Advances every layer by `frames`, and returns their total root motion.
    pub fn advance(&mut self, frames: Fixed) -> Vec2 {
        let frames = frames.min(MAX_ADVANCE).max(-MAX_ADVANCE);
        let mut travel = Vec2::ZERO;
        for index in (0..self.layer_count).rev() {
            // A finished layer is removed one advance late, so that its last events are reported.
            if index > 0 && self.layers[index].is_finished {
                self.remove_layer(index, self.layers[index].blend_frame_count);
            } else {
                travel += self.layers[index].advance(self.data, frames);
                self.is_posed = false;
            }
        }
        self.advance_crossfades(frames.abs());
        travel
    }

    /// Advances every element's crossfade by `frames`.
    fn advance_crossfades(&mut self, frames: Fixed) {
        if core::mem::take(&mut self.is_blending) {
            self.posed_links = 0;
            for element in 0..self.header.element_count {
                let mut state = self.elements.get(element);
                if state.snapshot_weight != Fixed::ZERO {
                    let step = to_fixed(to_dword(frames).div_ceil(state.blend_frame_count.into()));
                    state.snapshot_weight = (state.snapshot_weight - step).max(Fixed::ZERO);
                    self.is_blending = true;
                    self.elements.set(element, state);
                }
            }
        }
    }

    pub fn set_hidden(&mut self, element: u16, is_hidden: bool) {
        self.elements.set(element, ElementState { is_hidden, ..self.elements.get(element) });
    }

    /// Samples each element's track at the time of its layer.
    #[cfg(not(target_os = "none"))]
    pub fn update_keyframe_blends(&mut self) {
        for element in 0..self.header.element_count {
            let ElementState { track_offset, layer, .. } = self.elements.get(element);
            if track_offset != 0 {
                let keyframes = KeyframeBlend::sample_track(
                    self.data,
                    track_offset,
                    self.layers[usize::from(layer)].time,
                );
                let state = self.elements.get(element);
                let has_moved = keyframes != state.keyframes;
                if has_moved || state.has_moved {
                    self.elements.set(element, ElementState { keyframes, has_moved, ..state });
                }
            }
        }
    }
}
