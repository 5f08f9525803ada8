//! The `layers` scene: a seaplane's trip in three parts, joined by mosaic transitions.

mod chart;
mod coast;
mod flight;

use core::ops::ControlFlow;

use treize::map::AffineMap;
use treize::overlay;
use treize::prelude::*;

use crate::assets;
use crate::caption::render_caption;
use crate::colours::WHITE;
use crate::scene_runner::{SceneExit, SceneRunner, mosaic};

/// The side length of the island map in pixels. The map wraps on both axes.
const MAP_SIZE: i32 = 1024;
/// Without player input, a part ends after this many ticks.
const IDLE_TIMEOUT_TICKS: i32 = 9 * 70;

/// Runs the three parts in a loop until Esc is pressed. Each part is an overlay, whose code and
/// assets are freed when it ends.
pub fn play(runner: &mut SceneRunner) -> Result<(), Error> {
    while overlay(|| Ok::<_, Error>(runner.play(&mut coast::Coast::load()?, mosaic())))?
        == SceneExit::Finished
        && overlay(|| Ok::<_, Error>(runner.play(&mut chart::Chart::load()?, mosaic())))?
            == SceneExit::Finished
        && overlay(|| {
            Ok::<_, Error>(runner.play(&mut flight::Flight::load(&runner.palette)?, mosaic()))
        })? == SceneExit::Finished
    {}
    Ok(())
}

fn load_islands() -> Result<AffineMap, Error> {
    AffineMap::new(&assets::ISLES.load()?, &assets::ISLES_TILES.load()?)
}

/// Wraps a world position into `0..MAP_SIZE` on both axes.
fn wrap_position(Vec2 { x, y }: Vec2) -> Vec2 {
    let wrap = |coordinate: Fixed| {
        Fixed::from_bits(coordinate.to_bits().rem_euclid(MAP_SIZE << Fixed::FRACTION_BITS))
    };
    Vec2::new(wrap(x), wrap(y))
}

/// The state common to the parts: tick count, help text, and whether the player has taken over.
struct Autopilot {
    help: Sprite,
    ticks: i32,
    has_player_input: bool,
}

impl Autopilot {
    fn new(help: &str) -> Result<Self, Error> {
        Ok(Self { help: render_caption(help, WHITE)?, ticks: 0, has_player_input: false })
    }

    /// Counts a tick and returns the arrow keys' direction, or `scripted_direction` until an arrow
    /// key is first pressed.
    fn steer(&mut self, keys: &Keys, scripted_direction: Vec2) -> Vec2 {
        self.ticks += 1;
        self.has_player_input |= keys.arrows() != Point::ZERO;
        if self.has_player_input { keys.arrows().into() } else { scripted_direction }
    }

    fn control_flow(&self, keys: &Keys) -> ControlFlow<()> {
        let is_over = keys.pressed(Key::Space)
            || (self.ticks == IDLE_TIMEOUT_TICKS && !self.has_player_input);
        if is_over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn draw(&self, canvas: &mut Canvas) {
        canvas.draw(&self.help, (0, 3));
    }
}
