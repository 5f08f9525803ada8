//! A level: Lou gathers an island's embers and lights its beacon.

mod effects;
mod enemy;
mod hud;
mod land;
mod lou;
#[cfg(test)]
mod tests;
mod view;
mod weather;
mod world;

use core::ops::ControlFlow;

use treize::game::Binding;
use treize::overlay;
use treize::prelude::*;

use crate::colours::YELLOW;
use crate::isles::Isle;
use crate::menu::Menu;
use crate::settings::Move;
use crate::shell::{EscapeAction, SECOND, Scene, SceneExit, Shell, TickContext};
use crate::sounds::Song;
use view::{Graphics, LAMP_OFFSET};
use world::{PlayerInput, World};

/// The ticks from lighting the beacon to the end of the level.
const VICTORY_TICKS: i32 = 3 * SECOND;

struct Level<'a> {
    graphics: &'a Graphics,
    world: World,
    camera: Camera,
    /// The binding that the hint names. It is cleared once the player has used it and 5 s have
    /// passed.
    hint: Option<Binding>,
    has_used_hint_key: bool,
    ticks: i32,
    /// The ticks since the level was won or lost.
    ticks_since_end: i32,
    retry: Menu,
}

/// Runs the level on `isle`, and returns whether the beacon was lit.
pub fn play(shell: &mut Shell, isle: &'static Isle) -> Result<bool, Error> {
    shell.sounds.play_song(Song::Level)?;
    // Loading and running are separate overlays, so they are never in memory together.
    let graphics = &overlay(|| Graphics::load(isle))?;
    loop {
        let world = overlay(|| World::load(isle, shell.settings.difficulty.hearts()))?;
        let mut camera =
            Camera::new(world.land.terrain.tile_map(), (Screen::WIDTH, Screen::HEIGHT));
        (camera.dead_zone, camera.catch_up) = (Rect::new(148, 98, 24, 16), fixed!(0.25));
        camera.centre_on(world.lou.position.floor());
        let hint = shell.settings.controls.bindings(isle.hint.0).next();
        let retry = Menu::new(2, 136, 96);
        let mut level = Level {
            graphics,
            world,
            camera,
            hint,
            has_used_hint_key: false,
            ticks: 0,
            ticks_since_end: 0,
            retry,
        };
        let exit = overlay(|| Ok::<_, Error>(shell.play(&mut level)))?;
        if level.world.is_lit || exit == SceneExit::Escaped || level.retry.line == 1 {
            return Ok(level.world.is_lit);
        }
    }
}

impl Level<'_> {
    /// Returns whether the retry menu is open. It opens after a delay, so that a player who is
    /// still firing does not choose by accident.
    fn offers_retry(&self) -> bool {
        !self.world.is_lit && self.ticks_since_end > SECOND
    }
}

impl Scene for Level<'_> {
    fn tick(&mut self, context: &mut TickContext) -> ControlFlow<()> {
        let (direction, sandbag) = (context.direction(), context.pressed(Move::Sandbag));
        self.world.tick(PlayerInput { direction, spark: context.held(Move::Spark), sandbag });
        self.world.effects.sounds.iter().flatten().for_each(|&effect| context.sounds.play(effect));
        self.ticks += 1;
        self.ticks_since_end += i32::from(self.world.is_over());
        self.has_used_hint_key |= context.held(self.world.isle.hint.0);
        if self.has_used_hint_key && self.ticks > 5 * SECOND {
            self.hint = None;
        }

        if self.world.is_lit {
            let lamp = self.world.beacon + LAMP_OFFSET.into();
            self.camera.follow(lamp.floor() + Point::new(0, 24));
            self.world.effects.spawn_particles(lamp, YELLOW, 2);
            let flash = Fixed::ratio(12 - self.ticks_since_end, 16);
            context.tint = (flash > Fixed::ZERO).then_some((Rgb::WHITE, flash));
        } else {
            self.camera.follow(self.world.lou.position.floor());
            if self.world.isle.is_stormy {
                weather::update_lightning(self.ticks, context);
            }
        }
        let has_chosen = self.offers_retry() && self.retry.tick(context).is_some();
        match has_chosen || (self.world.is_lit && self.ticks_since_end == VICTORY_TICKS) {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        }
    }

    fn draw(&mut self, canvas: &mut Canvas, font: &Font) {
        self.draw_world(canvas);
        self.draw_hud(canvas, font);
    }

    fn escape_action(&self) -> EscapeAction {
        if self.world.is_over() { EscapeAction::Exit } else { EscapeAction::Pause }
    }
}
