//! The title screen. It uses a backdrop, so only dirty rectangles are redrawn and copied.

use core::ops::ControlFlow;

use treize::math::wave;
use treize::prelude::*;

use crate::assets;
use crate::colours::{CYAN, DEEP, WHITE};
use crate::options::SceneName;
use crate::scene_runner::{RATE, Scene, SceneRunner, fade};

const CENTRE_X: i32 = Screen::WIDTH / 2;
const FIRST_LINE_Y: i32 = 86;
const LINE_HEIGHT: i32 = 14;
/// Attract mode: the first scene starts after this many ticks without input.
const IDLE_TIMEOUT_TICKS: i32 = 6 * 70;

struct Menu {
    font: Font,
    fish: Sprite,
    sub: Sprite,
    blip: Sound,
    /// The pitch of the pending blip sound, if any.
    pitch: Option<Fixed>,
    ticks: i32,
    /// The index of the highlighted line. The line after the last scene is "Quit".
    line: usize,
    chosen: Option<SceneName>,
    starts_demo_when_idle: bool,
}

/// Runs the menu. Returns the chosen scene, or `None` to quit.
pub fn choose_scene(
    runner: &mut SceneRunner,
    starts_demo_when_idle: bool,
) -> Result<Option<SceneName>, Error> {
    runner.game.screen.set_backdrop(render_backdrop()?)?;
    let (font, fish, sub) = (assets::LETTERS.load()?, assets::FISH.load()?, assets::SUB.load()?);
    let blip = assets::SOUNDS_MENU.load()?;
    let mut menu = Menu {
        font,
        fish,
        sub,
        blip,
        pitch: None,
        ticks: 0,
        line: 0,
        chosen: None,
        starts_demo_when_idle,
    };
    runner.play(&mut menu, fade());
    runner.game.screen.take_backdrop();
    Ok(menu.chosen)
}

fn render_backdrop() -> Result<Surface, Error> {
    let mut surface = Surface::new(Screen::WIDTH, Screen::HEIGHT)?;
    let mut canvas = surface.canvas();
    assets::REEF.load()?.draw(&mut canvas, &assets::REEF_TILES.load()?, (420, 30));
    let logo = assets::LOGO.load()?;
    canvas.draw(&logo, (CENTRE_X - logo.width() / 2, 12));

    let font = Font::builtin()?;
    for (y, colour, text) in [
        (66, CYAN + 14, "2D games for DOS, in safe Rust"),
        (188, WHITE, "Arrows and Enter; M mutes"),
    ] {
        canvas.text(font.coloured(DEEP + 1).centred(), (CENTRE_X + 1, y + 1), text);
        canvas.text(font.coloured(colour).centred(), (CENTRE_X, y), text);
    }
    Ok(surface)
}

impl Scene for Menu {
    fn tick(&mut self, keys: &Keys) -> ControlFlow<()> {
        self.ticks += 1;
        let line_count = SceneName::ALL.len() + 1;
        let step = usize::from(keys.pressed(Key::Down))
            + usize::from(keys.pressed(Key::Up)) * (line_count - 1);
        self.line = (self.line + step) % line_count;
        self.starts_demo_when_idle &= !keys.any_pressed();
        let is_chosen =
            [Key::Enter, Key::PadEnter, Key::Space].into_iter().any(|key| keys.pressed(key));
        self.pitch = if is_chosen { Some(fixed!(1.5)) } else { (step != 0).then_some(Fixed::ONE) };
        if is_chosen || (self.starts_demo_when_idle && self.ticks == IDLE_TIMEOUT_TICKS) {
            self.chosen = SceneName::ALL.get(self.line).map(|&(scene, ..)| scene);
            return ControlFlow::Break(());
        }
        ControlFlow::Continue(())
    }

    fn play_sounds(&mut self, audio: &mut Audio) {
        if let Some(pitch) = self.pitch.take() {
            audio.play(self.blip.pitch(pitch));
        }
    }

    fn draw(&mut self, canvas: &mut Canvas) {
        let time = RATE.milliseconds(self.ticks);
        for (index, y) in (0..).zip([172, 178, 170, 176]) {
            let x = 340 - (self.ticks / 2 + 60 + index * 21) % 440;
            let y = y + wave(self.ticks + index * 30, 150, 4).round();
            canvas.draw(self.fish.frame_at(time + index as u32 * 90).flip_x(true), (x, y));
        }

        let titles = SceneName::ALL.iter().map(|&(.., title)| title).chain(["Quit"]);
        for (line, title) in titles.enumerate() {
            let position = Point::new(CENTRE_X, FIRST_LINE_Y + LINE_HEIGHT * line as i32);
            if line == self.line {
                let left = self.font.centred().bounds(position, title).left;
                canvas.draw(
                    self.sub.frame_at(time),
                    (left - 30 + wave(self.ticks, 70, 2).round(), position.y + 6),
                );
            }
            canvas.text(self.font.centred(), position, title);
        }
    }
}
