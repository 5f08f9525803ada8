//! The title screen and its menu.

mod options;
mod seascape;

use core::ops::ControlFlow;

use treize::prelude::*;

use crate::assets;
use crate::menu::{Menu, draw_notice};
use crate::shell::{EscapeAction, Scene, SceneExit, Shell, TickContext};
use crate::sounds::Song;
use crate::voyage::{self, Voyage};
use seascape::Seascape;

#[derive(Clone, Copy)]
enum Choice {
    Play(Voyage),
    Options,
    Quit,
}

struct Title<'a> {
    seascape: &'a mut Seascape,
    logo: &'a Sprite,
    menu: Menu,
    /// The confirmation prompt for a new game, while it is open.
    prompt: Option<Menu>,
    /// The saved game, or the message that explains its absence.
    saved: Result<Voyage, &'static str>,
    notice: Option<&'static str>,
    choice: Choice,
}

/// Runs the title screen. Returns the game to play, or `None` to quit.
pub fn choose_voyage(shell: &mut Shell) -> Result<Option<Voyage>, Error> {
    shell.sounds.play_song(Song::Title)?;
    let (seascape, logo) = (&mut Seascape::load()?, &assets::TITLE_LOGO.load()?);
    let saved = match voyage::FILE.load() {
        Ok(saved) => saved.ok_or("There is no saved game yet."),
        Err(_) => Err("BEACONS.SAV cannot be read."),
    };
    loop {
        let mut menu = Menu::new(4, 116, 88);
        menu.line = usize::from(saved.is_ok());
        let choice = Choice::Quit;
        let mut title = Title { seascape, logo, menu, prompt: None, saved, notice: None, choice };
        match (shell.play(&mut title), title.choice) {
            (SceneExit::Escaped, _) | (_, Choice::Quit) => return Ok(None),
            (_, Choice::Play(voyage)) => return Ok(Some(voyage)),
            (_, Choice::Options) => options::edit(shell, seascape),
        }
    }
}

impl Title<'_> {
    fn poll_choice(&mut self, context: &mut TickContext) -> Option<Choice> {
        if let Some(prompt) = &mut self.prompt {
            let is_confirmed = !context.is_escape_pressed() && prompt.tick(context)? == 1;
            if !is_confirmed {
                (self.prompt, self.notice) = (None, None);
            }
            return is_confirmed.then_some(Choice::Play(Voyage::NEW));
        }
        match (self.menu.tick(context)?, self.saved) {
            (0, Ok(_)) => {
                self.prompt = Some(Menu::new(2, 128, 96));
                self.notice = Some("The first beacon replaces the saved game.");
            }
            (0, Err(_)) => return Some(Choice::Play(Voyage::NEW)),
            (1, Ok(voyage)) => return Some(Choice::Play(voyage)),
            (1, Err(reason)) => self.notice = Some(reason),
            (2, _) => return Some(Choice::Options),
            _ => return Some(Choice::Quit),
        }
        None
    }
}

impl Scene for Title<'_> {
    fn tick(&mut self, context: &mut TickContext) -> ControlFlow<()> {
        self.seascape.tick();
        let Some(choice) = self.poll_choice(context) else { return ControlFlow::Continue(()) };
        self.choice = choice;
        ControlFlow::Break(())
    }

    fn draw(&mut self, canvas: &mut Canvas, font: &Font) {
        self.seascape.draw(canvas);
        canvas.draw(self.logo, (Screen::WIDTH / 2 - 24, 6));
        match &self.prompt {
            Some(prompt) => prompt.draw_labels(canvas, font, &["Go back", "Start again"]),
            None => {
                self.menu.draw_labels(canvas, font, &["New game", "Continue", "Options", "Quit"])
            }
        }
        if let Some(notice) = self.notice {
            draw_notice(canvas, font, format_args!("{notice}"));
        }
    }

    fn escape_action(&self) -> EscapeAction {
        if self.prompt.is_some() { EscapeAction::Cancel } else { EscapeAction::Exit }
    }
}
