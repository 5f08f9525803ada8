//! The player's robot.

use treize::map::{Mover, Shape, Solids, TileFlags};
use treize::prelude::*;

use crate::assets;

// Speeds are in pixels per tick, and gravity is in pixels per tick squared.
const RUN_SPEED: Fixed = fixed!(1.5);
const JUMP_SPEED: Fixed = fixed!(4.5);
const GRAVITY: Fixed = fixed!(0.1875);

/// The collision shape for each tile flag in assets.txt.
const SHAPES: &[(TileFlags, Shape)] = &[
    (assets::SOLID, Shape::Block),
    (assets::LEDGE, Shape::Platform),
];

pub struct Robot {
    body: Mover,
    on_ground: bool,
    faces_left: bool,
    ticks_running: usize,
}

impl Robot {
    pub fn new() -> Self {
        Self {
            body: Mover::new(Rect::new(52, 140, 10, 20)),
            on_ground: true,
            faces_left: false,
            ticks_running: 0,
        }
    }

    pub fn feet(&self) -> Point {
        let area = self.body.area();
        Point::new(area.centre().x, area.bottom)
    }

    /// Advances the robot by one tick. `direction` is -1 to run left, 1 to run right and 0 to
    /// stand.
    pub fn update(&mut self, direction: i32, jump: bool, level: &TileMap, tiles: &TileSet) {
        let ahead = self.feet() + Point::new(direction * 8, 0);
        let is_at_edge = !(0..level.bounds().right).contains(&ahead.x);
        self.body.velocity.x = RUN_SPEED * if is_at_edge { 0 } else { direction };
        self.body.velocity.y += GRAVITY;
        if jump && self.on_ground {
            self.body.velocity.y = -JUMP_SPEED;
        }
        self.on_ground = self.body.step(&Solids::new(level, tiles, SHAPES)).ground;

        if direction == 0 {
            self.ticks_running = 0;
        } else {
            self.ticks_running += 1;
            self.faces_left = direction < 0;
        }
    }

    pub fn draw(&self, canvas: &mut Canvas, sprite: &Sprite) {
        // The sprite sheet has one standing frame, one jumping frame and six running frames.
        let frame = match self.ticks_running {
            _ if !self.on_ground => 1,
            0 => 0,
            ticks => 2 + ticks / 5 % 6,
        };
        canvas.draw(sprite.frame(frame).flip_x(self.faces_left), self.feet());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn jump_clears_three_tiles_and_lands_at_start() -> Result<(), Error> {
        let (level, tiles) = (assets::LEVEL.load()?, assets::TILES.load()?);
        let mut robot = Robot::new();
        let start = robot.feet();
        let mut max_height = 0;
        for tick in 0..70 {
            robot.update(0, tick == 0, &level, &tiles);
            max_height = max_height.max(start.y - robot.feet().y);
        }
        assert!(max_height > 3 * 16, "jump height: {max_height} pixels");
        assert_eq!(robot.feet(), start);
        Ok(())
    }
}
