//! The options screen.

use core::fmt::Write;
use core::ops::ControlFlow;

use treize::game::{Action, Controls};
use treize::prelude::*;

use super::seascape::Seascape;
use crate::colours::{DEEP, YELLOW};
use crate::menu::{Menu, draw_notice};
use crate::settings::{self, Difficulty, MAX_VOLUME, Move, Settings};
use crate::shell::{EscapeAction, Scene, Shell, TickContext, set_volumes};
use crate::sounds::Effect;

#[derive(Clone, Copy)]
enum Line {
    Music,
    Effects,
    Difficulty,
    Bind(Move),
    DefaultKeys,
    Joystick,
    Done,
}

const LINES: [(Line, &str); 13] = [
    (Line::Music, "Music"),
    (Line::Effects, "Effects"),
    (Line::Difficulty, "Difficulty"),
    (Line::Bind(Move::Up), ""),
    (Line::Bind(Move::Down), ""),
    (Line::Bind(Move::Left), ""),
    (Line::Bind(Move::Right), ""),
    (Line::Bind(Move::Spark), ""),
    (Line::Bind(Move::Sandbag), ""),
    (Line::Bind(Move::Pause), ""),
    (Line::DefaultKeys, "Back to the usual keys"),
    (Line::Joystick, "Calibrate the joystick"),
    (Line::Done, "Done"),
];

/// The input that the options screen is waiting for.
#[derive(Clone, Copy)]
enum State {
    /// A menu choice, with the notice to show meanwhile.
    Choice(&'static str),
    Binding(Move),
    StickAtRest,
    StickInCorners,
}

const INITIAL_STATE: State = State::Choice("Left, Right or Enter changes a line.");

struct Options<'a> {
    seascape: &'a mut Seascape,
    menu: Menu,
    state: State,
    /// A copy of the current settings, for `draw`.
    settings: Settings,
    /// The settings at the last load or save attempt.
    stored: Settings,
}

pub fn edit(shell: &mut Shell, seascape: &mut Seascape) {
    let (menu, settings) = (Menu::new(LINES.len(), 14, 248), shell.settings);
    let mut options = Options { seascape, menu, state: INITIAL_STATE, settings, stored: settings };
    shell.play(&mut options);
    // Done has already reported any write error; Esc exits even if the save fails.
    options.save_if_changed();
}

impl Options<'_> {
    /// Saves the settings if they changed. Returns `false` on a write error, once per change, so
    /// that the player can still exit.
    fn save_if_changed(&mut self) -> bool {
        let has_changed = core::mem::replace(&mut self.stored, self.settings) != self.settings;
        !has_changed || settings::FILE.save(&self.settings).is_ok()
    }

    fn update_menu(&mut self, context: &mut TickContext) -> ControlFlow<()> {
        let is_chosen = self.menu.tick(context).is_some();
        let (step, settings) = (context.menu_direction().x, &mut *context.settings);
        // Enter and a click wrap around; the arrow keys clamp.
        let adjust = |value: u8, max: u8| match is_chosen {
            true => (value + 1) % (max + 1),
            false => value.saturating_add_signed(step as i8).min(max),
        };
        match LINES[self.menu.line].0 {
            Line::Music => settings.music = adjust(settings.music, MAX_VOLUME),
            Line::Effects => settings.effects = adjust(settings.effects, MAX_VOLUME),
            Line::Difficulty => {
                let index = adjust(settings.difficulty as u8, Difficulty::ALL.len() as u8 - 1);
                settings.difficulty = Difficulty::ALL[usize::from(index)];
            }
            _ if !is_chosen => {}
            Line::Bind(action) => self.state = State::Binding(action),
            Line::DefaultKeys => settings.controls = Controls::new(),
            Line::Joystick => self.state = State::StickAtRest,
            Line::Done if self.save_if_changed() => return ControlFlow::Break(()),
            Line::Done => self.state = State::Choice("The disk would not take the settings."),
        }
        if *settings != self.settings {
            set_volumes(context.sounds, settings);
            context.sounds.play(Effect::Blip);
        }
        ControlFlow::Continue(())
    }

    fn draw_line(&self, canvas: &mut Canvas, font: &Font, row: Rect, line: Line, label: &str) {
        let (settings, mut value) = (&self.settings, FixedString::<48>::new());
        let mut draw_volume = |volume: u8| {
            for bar in 0..MAX_VOLUME {
                let x = row.right - 8 * i32::from(MAX_VOLUME - bar);
                let colour = if bar < volume { YELLOW + 12 } else { DEEP + 13 };
                canvas.fill_rect(Rect::new(x, row.top + 1, 6, 8), colour);
            }
        };
        let mut label = label;
        match line {
            Line::Music => draw_volume(settings.music),
            Line::Effects => draw_volume(settings.effects),
            Line::Difficulty => {
                let (name, hearts) = (settings.difficulty.name(), settings.difficulty.hearts());
                let _ = write!(value, "{name}: {hearts} hearts");
            }
            Line::Bind(action) => {
                label = action.name();
                for (index, binding) in settings.controls.bindings(action).enumerate() {
                    let _ = write!(value, "{}{binding}", if index > 0 { ", " } else { "" });
                }
            }
            _ => {}
        }
        canvas.text(font, row.top_left(), label);
        canvas.text(font.right_aligned(), (row.right, row.top), &*value);
    }
}

impl Scene for Options<'_> {
    fn tick(&mut self, context: &mut TickContext) -> ControlFlow<()> {
        self.seascape.tick();
        match self.state {
            State::Choice(_) => self.update_menu(context)?,
            _ if context.is_escape_pressed() => self.state = INITIAL_STATE,
            State::Binding(action) => {
                if let Some(binding) = context.input.first_pressed() {
                    context.settings.controls.rebind(action, binding);
                    self.state = INITIAL_STATE;
                }
            }
            _ if !context.is_confirm_pressed() => {}
            State::StickAtRest => {
                context.joystick.calibrate();
                self.state = match context.joystick.is_present() {
                    true => State::StickInCorners,
                    false => State::Choice("There is no joystick."),
                };
            }
            State::StickInCorners => {
                context.settings.calibration = context.joystick.calibration();
                self.state = INITIAL_STATE;
            }
        }
        self.settings = *context.settings;
        ControlFlow::Continue(())
    }

    fn draw(&mut self, canvas: &mut Canvas, font: &Font) {
        self.seascape.draw(canvas);
        self.menu.draw(canvas);
        for (index, &(line, label)) in LINES.iter().enumerate() {
            self.draw_line(canvas, font, self.menu.row(index), line, label);
        }
        let (text, name) = match self.state {
            State::Choice(text) => (text, ""),
            State::Binding(action) => ("Press a key or a button for ", action.name()),
            State::StickAtRest => ("Let go of the stick, and press Enter.", ""),
            State::StickInCorners => ("Move it to each corner, and press Enter.", ""),
        };
        draw_notice(canvas, font, format_args!("{text}{name}"));
    }

    fn escape_action(&self) -> EscapeAction {
        if let State::Choice(_) = self.state { EscapeAction::Exit } else { EscapeAction::Cancel }
    }
}
