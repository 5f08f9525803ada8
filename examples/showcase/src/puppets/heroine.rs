//! Mira as a player-controlled skeletal character.

use treize::anim::{Animation, Animator};
use treize::prelude::*;

use crate::assets::{
    LampMiraEvent as Event, LampMiraGesture as Gesture, LampMiraNames, LampMiraPosition as Position,
};
use crate::colours::STEEL;

/// The duration of the blend between two clips (gestures), in animation frames.
const BLEND_FRAME_COUNT: u16 = 5;
/// The minimum distance from Mira to the screen's sides, in pixels.
const SCREEN_MARGIN: i32 = 28;
const DUST_TICKS: i32 = 20;

pub struct Heroine<'a> {
    animator: Animator<'a, LampMiraNames>,
    /// The position of the last footstep, and its age in ticks.
    dust: (Point, i32),
}

impl<'a> Heroine<'a> {
    pub fn new(character: &'a Animation<LampMiraNames>) -> Result<Self, Error> {
        Ok(Self { animator: Animator::new(character)?, dust: (Point::ZERO, DUST_TICKS) })
    }

    /// Places Mira at `position`, facing right, and restarts the idle clip.
    pub fn enter(&mut self, position: Vec2) {
        (self.animator.at, self.animator.is_mirrored) = (position, false);
        self.animator.play(Gesture::Idle, 0);
        self.animator.seek(Fixed::ZERO);
    }

    /// Advances Mira by one tick. Returns whether `keys` holds an arrow or Space.
    pub fn update(&mut self, keys: &Keys) -> bool {
        let (animator, direction) = (&mut self.animator, keys.arrows());
        if direction.x != 0 {
            animator.is_mirrored = direction.x < 0;
        }
        let is_within_bounds = direction.x * (animator.at.x.floor() - Screen::WIDTH / 2)
            < Screen::WIDTH / 2 - SCREEN_MARGIN;
        animator.play(
            if direction.x != 0 && is_within_bounds { Gesture::Walk } else { Gesture::Idle },
            BLEND_FRAME_COUNT,
        );
        animator.play_over(Gesture::Breeze, 0);
        if keys.held(Key::Space) {
            animator.play_over(Gesture::Wave, BLEND_FRAME_COUNT);
        } else if direction.y < 0 {
            animator.play_over(Gesture::Gaze, BLEND_FRAME_COUNT);
        }
        animator.tick();

        self.dust.1 = DUST_TICKS.min(self.dust.1 + 1);
        if animator.happened(Event::Step) {
            let feet =
                [Position::NearFoot, Position::FarFoot].map(|foot| animator.place(foot).x.round());
            let front_x =
                if animator.is_mirrored { feet[0].min(feet[1]) } else { feet[0].max(feet[1]) };
            self.dust = (Point::new(front_x, animator.at.y.round() - 1), 0);
        }
        direction != Point::ZERO || keys.held(Key::Space)
    }

    pub fn draw(&mut self, canvas: &mut Canvas) {
        let (position, age) = self.dust;
        for side in [-1, 1].into_iter().filter(|_| age < DUST_TICKS) {
            let puff = position + Point::new(side * (4 + age / 3), -age / 7);
            canvas.fill_rect(Rect::new(puff.x, puff.y, 2, 1), STEEL + 10 - age as u8 / 5);
        }
        self.animator.draw(canvas);
    }
}
