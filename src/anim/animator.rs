//! The public interface for playing an animation.

use super::draw::Shape;
use super::player::Player;
use super::pose::LocalTransform;
use super::wide::visit_saturated;
use super::{Animation, Named, Names};
use crate::Error;
use crate::gfx::{Canvas, ColourMap};
use crate::math::{Affine, Angle, Fixed, Rect, Vec2};

/// The playback state of an [`Animation`]. A cutscene starts at its first frame, and a character
/// stays in its rest pose until a gesture (clip) is played. Times are in animation frames.
#[doc(alias = "AnimationPlayer")]
pub struct Animator<'a, N: Names> {
    /// The position of the animator's origin. A gesture's `travel` (root motion) changes this
    /// field.
    #[doc(alias = "origin")]
    pub at: Vec2,
    /// The scale factor, where 1 is the authored size.
    pub scale: Fixed,
    /// The rotation about the animator's origin.
    #[doc(alias = "rotation")]
    pub angle: Angle,
    /// Whether the animation is flipped horizontally.
    #[doc(alias = "flip_x")]
    pub is_mirrored: bool,
    /// The parent transform, to which `at`, `scale`, `angle` and `is_mirrored` are relative, such
    /// as the result of another animator's [`position`](Self::position).
    pub parent: Affine,
    /// The colour map applied to every shape and sprite, or `None` for the authored colours.
    #[doc(alias = "colors")]
    pub colours: Option<&'a ColourMap>,
    /// The playback speed: 1 is normal, 0 pauses, and −1 plays backwards. [`tick`](Self::tick)
    /// clamps the value to the range −64 to 64.
    pub speed: Fixed,
    /// The number of calls to [`tick`](Self::tick) per second. The default is 70, as in a new
    /// [`Game`](crate::game::Game).
    pub ticks_per_second: u16,
    /// The remainder of the last tick's division by `ticks_per_second`, carried to prevent drift.
    remainder: i32,
    animation: &'a Animation<N>,
    player: Player<'a>,
}

/// Returns the table index of a named `gesture`. Index 0 is the cutscene or the rest pose.
fn to_gesture_index(gesture: impl Named) -> u16 {
    u16::from(gesture.number()) + 1
}

impl<'a, N: Names> Animator<'a, N> {
    /// Creates an animator for `animation` at the canvas's origin, and allocates its pose in far
    /// memory.
    pub fn new(animation: &'a Animation<N>) -> Result<Self, Error> {
        Ok(Self {
            at: Vec2::ZERO,
            scale: Fixed::ONE,
            angle: Angle::ZERO,
            is_mirrored: false,
            parent: Affine::IDENTITY,
            colours: None,
            speed: Fixed::ONE,
            ticks_per_second: 70,
            remainder: 0,
            animation,
            player: Player::new(animation.tables.data())?,
        })
    }

    /// Advances playback by one logic tick, scaled by [`speed`](Self::speed).
    #[doc(alias = "update")]
    pub fn tick(&mut self) {
        const MAX_SPEED: Fixed = Fixed::from_int(64);
        let speed = self.speed.min(MAX_SPEED).max(-MAX_SPEED);
        let scaled_time = speed.to_bits() * i32::from(self.player.header.rate) + self.remainder;
        let tick_rate = i32::from(self.ticks_per_second.max(1));
        self.remainder = scaled_time % tick_rate;
        self.advance(Fixed::from_bits(scaled_time / tick_rate));
    }

    /// Advances playback by `frame_count` frames, ignoring [`speed`](Self::speed). A negative count
    /// plays backwards.
    pub fn advance(&mut self, frame_count: Fixed) {
        let travel = self.player.advance(frame_count);
        if travel != Vec2::ZERO {
            self.at = self.compute_root_transform().apply(travel);
        }
    }

    /// Seeks the cutscene or the main gesture to `frame`. Seeking ends all blends and layered
    /// gestures, fires no events, and does not change [`at`](Self::at).
    pub fn seek(&mut self, frame: Fixed) {
        self.remainder = 0;
        self.player.seek(frame);
    }

    /// Returns the current frame of the cutscene or the main gesture.
    pub fn frame(&self) -> Fixed {
        self.player.base_layer().time
    }

    /// Returns the length of the cutscene or the main gesture, in frames.
    #[doc(alias("frame_count", "duration"))]
    pub fn frames(&self) -> Fixed {
        self.player.base_layer().length()
    }

    /// Returns whether the cutscene or the main gesture has reached its end, or its start when
    /// playing backwards. A looping gesture never finishes.
    pub fn is_finished(&self) -> bool {
        self.player.base_layer().is_finished
    }

    /// Makes `gesture` the main gesture, with a crossfade of `blend_frame_count` frames from the
    /// current pose. Elements for which `gesture` has no track return to the rest pose. Does
    /// nothing if `gesture` is already playing as the main gesture.
    #[doc(alias = "crossfade")]
    pub fn play(&mut self, gesture: N::Gesture, blend_frame_count: u16) {
        self.player.play(to_gesture_index(gesture), blend_frame_count, self.speed < Fixed::ZERO);
    }

    /// Plays `gesture` as a layer that overrides only the elements for which it has tracks. The
    /// layer blends in over `blend_frame_count` frames, and blends out when the gesture ends.
    ///
    /// Does nothing if `gesture` is already playing as a layer. A fourth layer replaces the oldest.
    #[doc(alias = "play_layered")]
    pub fn play_over(&mut self, gesture: N::Gesture, blend_frame_count: u16) {
        self.player.play_over(
            to_gesture_index(gesture),
            blend_frame_count,
            self.speed < Fixed::ZERO,
        );
    }

    /// Stops `gesture` if it is playing. Over `blend_frame_count` frames, its elements blend into
    /// the layer below: another gesture, the rest pose, or the cutscene from its start.
    pub fn stop(&mut self, gesture: N::Gesture, blend_frame_count: u16) {
        self.player.stop(to_gesture_index(gesture), blend_frame_count);
    }

    /// Returns whether `gesture` has started and not finished.
    pub fn is_playing(&self, gesture: N::Gesture) -> bool {
        self.player.find_playing_layer(to_gesture_index(gesture)).is_some()
    }

    /// Returns whether the last [`tick`](Self::tick) or [`advance`](Self::advance) fired `event`,
    /// in either playback direction.
    #[doc(alias = "event_fired")]
    pub fn happened(&self, event: N::Event) -> bool {
        self.player.has_fired_event(Some(event.number()))
    }

    /// Returns the events that the last [`tick`](Self::tick) or [`advance`](Self::advance) fired,
    /// without duplicates.
    pub fn events(&self) -> impl Iterator<Item = N::Event> {
        let candidates = if self.player.has_fired_event(None) { N::Event::ALL } else { &[] };
        candidates.iter().copied().filter(|&event| self.happened(event))
    }

    /// Hides or shows `element`. Elements that are parented to its joints are not affected.
    #[doc(alias = "set_visible")]
    pub fn set_hidden(&mut self, element: N::Element, is_hidden: bool) {
        self.player.set_hidden(element.number().into(), is_hidden);
    }

    /// Returns the transform from the local coordinates of the joint `position` to canvas
    /// coordinates. An offset beyond the range of [`Vec2`] saturates.
    #[doc(alias("joint_transform", "bone_transform"))]
    pub fn position(&mut self, position: N::Position) -> Affine {
        self.update_pose();
        self.player.get_frame(u16::from(position.number()) + 1)
    }

    /// Returns the canvas coordinates of the joint `position`.
    #[doc(alias("joint_position", "bone_position"))]
    pub fn place(&mut self, position: N::Position) -> Vec2 {
        self.position(position).offset
    }

    /// Draws the current pose on `canvas`.
    pub fn draw(&mut self, canvas: &mut Canvas) {
        self.update_pose();
        let (sprites, colours) = (&self.animation.sprites, self.colours);
        let area = canvas.clip();
        self.player
            .for_each_shape(&area, &mut |shape| shape.draw(canvas, sprites.as_ref(), colours));
    }

    /// Calls `visit` with the vertices and the authored colour of each polygon and polyline that
    /// [`draw`](Self::draw) would draw, for hit testing, shadows or custom rendering. A coordinate
    /// beyond the range of [`Vec2`] saturates.
    #[doc(alias = "for_each_outline")]
    pub fn each_outline(&mut self, mut visit: impl FnMut(&[Vec2], u8)) {
        self.update_pose();
        let unbounded_area =
            Rect { left: i32::MIN, top: i32::MIN, right: i32::MAX, bottom: i32::MAX };
        self.player.for_each_shape(&unbounded_area, &mut |shape| match shape {
            Shape::Fill(points, colour) | Shape::Line(points, colour) => visit(points, colour),
            Shape::WideFill(pixels, colour) | Shape::WideLine(pixels, colour) => {
                visit_saturated(pixels, &mut |points| visit(points, colour));
            }
            Shape::Sprite(..) => {}
        });
    }

    fn compute_root_transform(&self) -> Affine {
        let scale = if self.is_mirrored { -self.scale } else { self.scale };
        LocalTransform { offset: self.at, angle: self.angle, scale }.to_matrix()
    }

    fn update_pose(&mut self) {
        self.player.update_pose(self.compute_root_transform().then(self.parent));
    }
}
