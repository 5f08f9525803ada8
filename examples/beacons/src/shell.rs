//! The loop that runs every scene, with the pause menu, colour effects, input and sound.

use core::ops::ControlFlow;

use treize::game::{Input, Joystick, Mouse, Pointer, Rate};
use treize::gfx::Transition;
use treize::prelude::*;

use crate::assets;
use crate::colours::{GLOW, SHIMMER};
use crate::menu::Menu;
use crate::settings::{self, MAX_VOLUME, Move, Settings};
use crate::sounds::Sounds;
use crate::timedemo::Timedemo;

pub const RATE: Rate = Rate::new(35);
pub const SECOND: i32 = RATE.ticks(1000);
/// The duration of a scene's fade-in or fade-out, in ticks.
const FADE_TICKS: u16 = 10;

pub trait Scene {
    /// Advances the scene by one tick. Returning `Break` ends the scene.
    fn tick(&mut self, context: &mut TickContext) -> ControlFlow<()>;

    fn draw(&mut self, canvas: &mut Canvas, font: &Font);

    fn escape_action(&self) -> EscapeAction {
        EscapeAction::Exit
    }
}

/// The effect of the Esc key in a scene.
#[derive(Clone, Copy, PartialEq)]
pub enum EscapeAction {
    Exit,
    Pause,
    /// The scene handles Esc itself, by cancelling its open prompt.
    Cancel,
}

/// The input, settings and devices available to a scene during a tick.
pub struct TickContext<'a> {
    pub input: Input<'a>,
    pub settings: &'a mut Settings,
    pub sounds: &'a mut Sounds,
    pub joystick: &'a mut Joystick,
    /// A colour and an amount from 0 to 1 that tint the whole screen, for this tick only.
    pub tint: Option<(Rgb, Fixed)>,
}

impl TickContext<'_> {
    pub fn held(&self, action: Move) -> bool {
        self.settings.controls.held(action, &self.input)
    }

    pub fn pressed(&self, action: Move) -> bool {
        self.settings.controls.pressed(action, &self.input)
    }

    /// Returns the direction of the held movement actions: −1, 0 or 1 on each axis.
    pub fn direction(&self) -> Point {
        let axis =
            |negative, positive| self.settings.controls.axis(negative, positive, &self.input);
        Point::new(axis(Move::Left, Move::Right), axis(Move::Up, Move::Down))
    }
}

/// The reason that a scene ended.
#[derive(Clone, Copy, PartialEq)]
pub enum SceneExit {
    Finished,
    Escaped,
}

pub struct Shell {
    pub game: Game,
    /// The palette that `play` uses.
    pub palette: Palette,
    pub font: Font,
    pub settings: Settings,
    pub sounds: Sounds,
    pub timedemo: Option<Timedemo>,
    mouse: Mouse,
    arrow: Sprite,
    joystick: Joystick,
}

impl Shell {
    pub fn open() -> Result<Self, Error> {
        // Fall back to the defaults if the settings file is missing or unreadable.
        let settings: Settings = settings::FILE.load().ok().flatten().unwrap_or_default();
        let mut game = Game::new(&Palette::BLACK)?;
        game.set_rate(RATE);
        let mut joystick = Joystick::open(game.timer());
        if let Some(calibration) = settings.calibration {
            joystick.set_calibration(calibration);
        }
        let (palette, font) = (assets::PALETTE.load()?, assets::LETTERS.load()?);
        let mut sounds = Sounds::open()?;
        set_volumes(&mut sounds, &settings);
        let (mouse, arrow) = (Mouse::open(), assets::POINTER.load()?);
        Ok(Self { game, palette, font, settings, sounds, timedemo: None, mouse, arrow, joystick })
    }

    /// Fades `scene` in, runs it until it ends or the player quits, and fades it out.
    pub fn play(&mut self, scene: &mut dyn Scene) -> SceneExit {
        let mut curtain = Curtain::new(Transition::fade(Rgb::BLACK, FADE_TICKS));
        let (mut ticks, mut tint, mut pause_menu, mut shows_arrow) = (0, None, None, false);
        let mut colours = self.palette;
        loop {
            let mut is_palette_dirty = false;
            while let Some(keys) = curtain.tick(&mut self.game) {
                // Without a mouse driver, the arrow keys would move the pointer as well as Lou.
                let has_mouse = self.mouse.has_driver();
                let pointer = if has_mouse { self.mouse.poll(keys) } else { Pointer::default() };
                shows_arrow =
                    (shows_arrow || pointer.motion() != Point::ZERO) && !keys.any_pressed();
                let input = Input { pointer, stick: self.joystick.poll(), ..keys.into() };
                let mut context = TickContext {
                    input: self.timedemo.as_mut().and_then(Timedemo::read_input).unwrap_or(input),
                    settings: &mut self.settings,
                    sounds: &mut self.sounds,
                    joystick: &mut self.joystick,
                    tint: None,
                };
                if let ControlFlow::Break(exit) =
                    dispatch_tick(scene, &mut pause_menu, &mut context)
                {
                    curtain.close(exit);
                }
                is_palette_dirty |= core::mem::replace(&mut tint, context.tint) != tint;
                ticks += 1;
                if ticks % 4 == 0 {
                    self.palette.cycle(SHIMMER, 1);
                    self.palette.cycle(GLOW, -1);
                    is_palette_dirty = true;
                }
            }
            if is_palette_dirty {
                colours = tint.map_or(self.palette, |(to, amount)| self.palette.faded(to, amount));
                self.game.screen.set_palette(&colours);
            }
            let mut canvas = self.game.canvas();
            scene.draw(&mut canvas, &self.font);
            if let Some(menu) = &pause_menu {
                menu.draw_labels(&mut canvas, &self.font, &["Play on", "Give up"]);
            }
            if shows_arrow {
                self.mouse.pointer().draw(&mut canvas, &self.arrow);
            }
            let exit = curtain.present(&mut self.game, &colours);
            if let Some(timedemo) = &mut self.timedemo {
                timedemo.end_frame(&self.game, exit.is_some());
            }
            if let Some(exit) = exit {
                return exit;
            }
        }
    }
}

/// Dispatches a tick to `pause_menu` if it is open, and otherwise to `scene`.
fn dispatch_tick(
    scene: &mut dyn Scene,
    pause_menu: &mut Option<Menu>,
    context: &mut TickContext,
) -> ControlFlow<SceneExit> {
    let is_escape_pressed = context.is_escape_pressed();
    match scene.escape_action() {
        EscapeAction::Pause if is_escape_pressed || context.pressed(Move::Pause) => {
            *pause_menu = pause_menu.is_none().then_some(Menu::new(2, 84, 96));
        }
        EscapeAction::Exit if is_escape_pressed => return ControlFlow::Break(SceneExit::Escaped),
        _ => {}
    }
    match pause_menu.as_mut().map(|menu| menu.tick(context)) {
        None => return scene.tick(context).map_break(|()| SceneExit::Finished),
        Some(None) => {}
        Some(Some(0)) => *pause_menu = None,
        Some(Some(_)) => return ControlFlow::Break(SceneExit::Escaped),
    }
    ControlFlow::Continue(())
}

pub fn set_volumes(sounds: &mut Sounds, settings: &Settings) {
    let to_fraction = |volume: u8| Fixed::ratio(volume.into(), MAX_VOLUME.into());
    sounds.set_volumes(to_fraction(settings.music), to_fraction(settings.effects));
}
