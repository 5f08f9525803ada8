//! The arrow keys run, Space jumps and Esc quits.
#![no_std]
#![forbid(unsafe_code)]

mod robot;

use robot::Robot;
use treize::map::{ScrollingBackdrop, Wrap};
use treize::prelude::*;

// Declares the `assets` module, which has a constant for each file in the assets directory.
treize::assets!();

fn main() -> Result<(), Error> {
    let mut game = Game::new(&assets::PALETTE.load()?)?;
    let mut backdrop = ScrollingBackdrop::new(&mut game.screen)?;
    // Hardware scrolling stutters on a few video cards, so `/COPY` turns it off.
    let is_copy = |argument: &str| argument.eq_ignore_ascii_case("/COPY");
    if treize::args().iter().any(is_copy) {
        game.screen.set_hardware_scrolling(false);
    }
    let sky = assets::SKY.load()?;
    let tiles = assets::TILES.load()?;
    let level = assets::LEVEL.load()?;
    let sprite = assets::ROBOT.load()?;

    let mut robot = Robot::new();
    let mut camera = Camera::new(&level, (Screen::WIDTH, Screen::HEIGHT));
    println!("The arrows run, Space jumps and Esc leaves.");

    loop {
        // The logic runs 70 times a second, however fast the PC draws.
        while let Some(keys) = game.tick() {
            if keys.pressed(Key::Escape) {
                return Ok(());
            }
            robot.update(keys.arrows().x, keys.pressed(Key::Space), &level, &tiles);
            camera.follow(robot.feet());
        }

        // Layers that scroll together are redrawn only where they change.
        let layers = [
            Layer::picture(&sky).wrapping(Wrap::Horizontally),
            Layer::tiles(&level, &tiles),
        ];
        let layers = layers.map(|layer| layer.scrolled(camera.scroll()));
        backdrop.draw(&mut game.screen, &layers);
        let mut canvas = game.canvas();
        robot.draw(&mut canvas.scrolled(camera.scroll()), &sprite);
        game.present();
    }
}
