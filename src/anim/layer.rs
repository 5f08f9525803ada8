//! An animation layer: the playback time and the events of one playing gesture.

use super::packed_array::to_fixed;
use super::tables::{Data, Event, Gesture, Record, TrackBinding};
use crate::math::{Fixed, Vec2};

#[derive(Clone, Copy, Default)]
pub struct Layer {
    /// The index of `gesture` in the gesture table.
    pub gesture_index: u16,
    pub gesture: Gesture,
    /// A new number each time that a gesture starts, so that an element can detect a restart.
    pub serial: u16,
    pub time: Fixed,
    /// The length in frames of the crossfade when the gesture ends.
    pub blend_frame_count: u16,
    pub is_finished: bool,
    /// The signed length of the last advance, which started at `previous_time`.
    time_step: Fixed,
    previous_time: Fixed,
    /// Whether the last advance was the first, which also fires the events of its start frame.
    was_first_advance: bool,
    has_moved: bool,
}

impl Layer {
    /// Creates a layer at the start of the gesture, or at the end if `is_backwards`.
    pub fn new(data: Data, gesture_index: u16, serial: u16, is_backwards: bool) -> Self {
        let gesture = data.get(data.header().gestures, gesture_index);
        let mut layer = Self { gesture_index, gesture, serial, ..Self::default() };
        layer.seek(if is_backwards { layer.length() } else { Fixed::ZERO });
        layer
    }

    pub fn length(&self) -> Fixed {
        Fixed::from_int(self.gesture.frames.into())
    }

    pub fn seek(&mut self, time: Fixed) {
        self.time = self.wrap_or_clamp_time(time);
        self.is_finished = false;
        (self.time_step, self.was_first_advance, self.has_moved) = (Fixed::ZERO, false, false);
    }

    fn wrap_or_clamp_time(&self, time: Fixed) -> Fixed {
        let length = self.length();
        if self.gesture.is_loop != 0 {
            Fixed::from_bits(time.to_bits().rem_euclid(length.to_bits()))
        } else {
            time.min(length).max(Fixed::ZERO)
        }
    }

    /// Advances the time by `frames`, from −16,384 to 16,384, and returns the root motion.
    pub fn advance(&mut self, data: Data, frames: Fixed) -> Vec2 {
        let is_moving = frames != Fixed::ZERO;
        (self.previous_time, self.time_step) = (self.time, frames);
        self.time = self.wrap_or_clamp_time(self.time + frames);
        self.was_first_advance = is_moving && !self.has_moved;
        self.has_moved |= is_moving;
        if self.gesture.is_loop == 0 && is_moving {
            self.time_step = self.time - self.previous_time;
            self.is_finished =
                self.time == if frames < Fixed::ZERO { Fixed::ZERO } else { self.length() };
        }
        let read_velocity = |offset| to_fixed(data.0.dword_unchecked(self.gesture.travel + offset));
        Vec2::new(read_velocity(0), read_velocity(4)) * self.time_step
    }

    /// Returns whether the last advance fired the event `event_index`, or any event for `None`.
    pub fn has_fired_event(&self, data: Data, event_index: Option<u8>) -> bool {
        let skipped = if self.was_first_advance { Fixed::ZERO } else { Fixed::EPSILON };
        let span = self.time_step.abs() - skipped;
        let first = self.previous_time
            + if self.time_step < Fixed::ZERO { self.time_step } else { skipped };
        if self.gesture.is_loop == 0 {
            return self.has_event(data, event_index, first, first + span);
        }
        // Keep `first` above 0, since an event of the first frame may be at 0 or at the length.
        let first = self.wrap_or_clamp_time(first - Fixed::EPSILON) + Fixed::EPSILON;
        self.has_event(data, event_index, first, first + span)
            || self.has_event(data, event_index, Fixed::ZERO, first + span - self.length())
    }

    #[inline(never)]
    fn has_event(&self, data: Data, event_index: Option<u8>, first: Fixed, last: Fixed) -> bool {
        let Gesture { events, event_count, .. } = self.gesture;
        let (first, last) = (first.ceil(), last.floor());
        if first > last {
            return false;
        }
        let start = match first {
            ..=0 => 0,
            _ => data.find_record_by_frame(events, Event::LEN, event_count, first as u16 - 1),
        };
        (start..event_count)
            .map(|index| data.get::<Event>(events, index))
            .take_while(|event| i32::from(event.frame) <= last)
            .any(|event| {
                i32::from(event.frame) >= first
                    && event_index.is_none_or(|event_index| event.index == event_index.into())
            })
    }

    /// Returns the offset of the gesture's track for `element`, or `None` if there is none.
    pub fn find_track(&self, data: Data, element: u16) -> Option<u16> {
        let bindings = 0..self.gesture.binding_count;
        let mut bindings =
            bindings.map(|index| data.get::<TrackBinding>(self.gesture.bindings, index));
        bindings.find(|binding| binding.element == element).map(|binding| binding.track)
    }
}
