//! The `puppets` scene: a short cutscene, after which the player controls its heroine.

mod heroine;

use core::ops::ControlFlow;

use treize::anim::{Animator, Named};
use treize::prelude::*;

use crate::assets::{self, LampElement, LampEvent, LampNames, LampPosition};
use crate::caption::render_caption;
use crate::colours::STEEL;
use crate::scene_runner::{Scene, SceneRunner, fade};
use heroine::Heroine;

/// The frame of the cutscene's `over` event. The remaining frames are one revolution of the beam.
const END_FRAME: Fixed = Fixed::from_int(700);
/// The finished cutscene restarts after this many ticks without input.
const IDLE_TIMEOUT_TICKS: u32 = 12 * 70;

const HELP: [&str; 2] = ["Arrows: rewind, hurry  Enter: skip", "Arrows: walk, gaze  Space: wave"];

struct Puppets<'a> {
    cutscene: Animator<'a, LampNames>,
    /// Whether the backdrop shows the wide camera's scenery, or `None` before the first frame.
    is_backdrop_wide: Option<bool>,
    help: [Sprite; 2],
    heroine: Heroine<'a>,
    /// The ticks since the last input, or `None` while the cutscene plays.
    idle_ticks: Option<u32>,
}

pub fn play(runner: &mut SceneRunner) -> Result<(), Error> {
    let (animation, character) = (assets::LAMP.load()?, assets::LAMP_MIRA.load()?);
    let (cutscene, heroine) = (Animator::new(&animation)?, Heroine::new(&character)?);
    let help = [render_caption(HELP[0], STEEL + 9)?, render_caption(HELP[1], STEEL + 9)?];
    runner.game.screen.set_backdrop(Surface::new(Screen::WIDTH, Screen::HEIGHT)?)?;
    runner.play(
        &mut Puppets { cutscene, is_backdrop_wide: None, help, heroine, idle_ticks: None },
        fade(),
    );
    runner.game.screen.take_backdrop();
    Ok(())
}

/// Shows only the scenery elements if `is_shown`, and otherwise only the other elements.
fn show_scenery(cutscene: &mut Animator<LampNames>, is_shown: bool) {
    for &element in LampElement::ALL {
        let is_scenery = matches!(element, LampElement::Bay | LampElement::Cliff);
        cutscene.set_hidden(element, is_scenery != is_shown);
    }
}

impl Puppets<'_> {
    fn update_cutscene(&mut self, keys: &Keys) {
        self.cutscene.speed = match keys.arrows().x {
            0 => Fixed::ONE,
            direction => Fixed::from_int(3 * direction),
        };
        self.cutscene.tick();
        if self.cutscene.happened(LampEvent::Over) || keys.pressed(Key::Enter) {
            self.cutscene.speed = Fixed::ONE;
            self.cutscene.seek(END_FRAME);
            self.heroine.enter(self.cutscene.place(LampPosition::Mira));
            self.idle_ticks = Some(0);
        }
    }
}

impl Scene for Puppets<'_> {
    fn tick(&mut self, keys: &Keys) -> ControlFlow<()> {
        let Some(idle_ticks) = self.idle_ticks else {
            self.update_cutscene(keys);
            return ControlFlow::Continue(());
        };
        self.cutscene.tick();
        if self.cutscene.is_finished() {
            self.cutscene.seek(END_FRAME);
        }
        self.idle_ticks = Some(if self.heroine.update(keys) { 0 } else { idle_ticks + 1 });
        if idle_ticks == IDLE_TIMEOUT_TICKS || keys.pressed(Key::Enter) {
            self.cutscene.seek(Fixed::ZERO);
            self.idle_ticks = None;
        }
        ControlFlow::Continue(())
    }

    /// The scenery changes only at a camera cut, so it is rendered then, and not in every frame.
    fn update_backdrop(&mut self, screen: &mut Screen) {
        let is_wide: bool = self.cutscene.position(LampPosition::Cliff) == Affine::IDENTITY;
        if self.is_backdrop_wide.replace(is_wide) != Some(is_wide) {
            show_scenery(&mut self.cutscene, true);
            screen.edit_backdrop(|canvas| {
                canvas.clear(0);
                self.cutscene.draw(canvas);
            });
            show_scenery(&mut self.cutscene, false);
        }
    }

    fn draw(&mut self, canvas: &mut Canvas) {
        self.cutscene.draw(canvas);
        if self.idle_ticks.is_some() {
            self.heroine.draw(canvas);
        }
        if self.is_backdrop_wide == Some(true) {
            canvas.draw(&self.help[usize::from(self.idle_ticks.is_some())], (0, 189));
        }
    }
}
