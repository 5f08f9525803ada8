//! The path of a scripted drag, as one event for each pixel instead of one for each frame.

use treize::gfx::Screen;
use treize::math::{Point, Rect};

/// A straight line that the pointer covers in equal steps.
#[derive(Clone, Copy)]
pub struct DragPath {
    start: Point,
    end: Point,
    step_count: u32,
}

impl DragPath {
    /// Creates a path with one step for each of `frame_count` frames, and at least one.
    pub fn new(start: Point, end: Point, frame_count: usize) -> Self {
        Self { start, end, step_count: frame_count.max(1) as u32 }
    }

    /// Returns the pointer's position on the screen after `step` steps.
    pub fn get_position(self, step: u32) -> Point {
        let interpolate = |start: i32, end: i32| {
            let length: i128 = i128::from(end) - i128::from(start);
            (i128::from(start) + length * i128::from(step) / i128::from(self.step_count)) as i32
        };
        let screen = Rect::new(0, 0, Screen::WIDTH, Screen::HEIGHT);
        screen.clamp((interpolate(self.start.x, self.end.x), interpolate(self.start.y, self.end.y)))
    }

    /// Yields step 1, each later step that changes the position, and the last step.
    pub fn iter_moving_steps(self) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(1), move |&step: &u32| {
            (step < self.step_count).then(|| self.find_next_move(step))
        })
    }

    /// Finds by bisection the first step after `step` with another position, or else the last step.
    fn find_next_move(self, step: u32) -> u32 {
        let position: Point = self.get_position(step);
        let (mut low, mut high): (u32, u32) = (step, self.step_count);
        while high - low > 1 {
            let middle: u32 = low.midpoint(high);
            if self.get_position(middle) == position {
                low = middle;
            } else {
                high = middle;
            }
        }
        high
    }
}
