//! Scripted pointer input that drives the editor until the player takes over. The script undoes its
//! edits and never saves.

use treize::map::terrain::Terrain;
use treize::prelude::*;

use super::PointerInput;
use super::panel::{Command, MINIMAP};

/// A pointer movement to the screen position `to`, lasting `ticks` ticks.
#[derive(Clone, Copy)]
struct Step {
    to: (i16, i16),
    ticks: u8,
    is_button_down: bool,
}

const fn move_to(x: i16, y: i16, ticks: u8) -> Step {
    Step { to: (x, y), ticks, is_button_down: false }
}

const fn drag_to(x: i16, y: i16, ticks: u8) -> Step {
    Step { is_button_down: true, ..move_to(x, y, ticks) }
}

const fn move_to_button(command: Command) -> Step {
    let centre = command.button_bounds().centre();
    move_to(centre.x as i16, centre.y as i16, 30)
}

const fn click_button(command: Command) -> Step {
    Step { ticks: 8, is_button_down: true, ..move_to_button(command) }
}

const fn drag_on_minimap(x: i16, y: i16, ticks: u8) -> Step {
    drag_to(MINIMAP.left as i16 + x, MINIMAP.top as i16 + y, ticks)
}

const GRASS: Command = Command::Terrain(Terrain::GRASS);
const FOREST: Command = Command::Terrain(Terrain::DARK_GRASS);
const WATER: Command = Command::Terrain(Terrain::WATER);

#[rustfmt::skip]
static STEPS: &[Step] = &[
    // Scroll along the coast, then drag the minimap out to sea.
    move_to(319, 110, 30), move_to(319, 110, 50), move_to(230, 199, 20), move_to(230, 199, 40),
    move_to(45, 44, 35), drag_on_minimap(38, 38, 4), drag_on_minimap(55, 56, 70),
    // Paint an island with a forest and a bay.
    move_to_button(GRASS), click_button(GRASS), move_to_button(Command::Brush(2)),
    click_button(Command::Brush(2)),
    move_to(165, 130, 25), drag_to(165, 130, 6), drag_to(200, 95, 35), drag_to(255, 90, 40),
    drag_to(265, 130, 30), drag_to(205, 135, 35),
    move_to_button(FOREST), click_button(FOREST), move_to_button(Command::Brush(1)),
    click_button(Command::Brush(1)),
    move_to(215, 100, 30), drag_to(215, 100, 6), drag_to(250, 100, 30), drag_to(255, 120, 20),
    move_to_button(WATER), click_button(WATER),
    move_to(195, 170, 30), drag_to(195, 170, 6), drag_to(190, 125, 45), move_to(215, 150, 60),
    // Paint a river through the mainland.
    move_to(62, 62, 35), drag_on_minimap(55, 56, 4),
    drag_on_minimap(START_CELL.0, START_CELL.1, 70),
    move_to(100, 40, 25), drag_to(100, 40, 6), drag_to(170, 80, 50), drag_to(200, 140, 45),
    drag_to(300, 170, 60), move_to(270, 120, 70),
    move_to_button(Command::Undo), click_button(Command::Undo), move_to_button(Command::Undo),
    click_button(Command::Undo),
    move_to_button(Command::Undo), click_button(Command::Undo), move_to_button(Command::Undo),
    click_button(Command::Undo),
];

/// The cell at the centre of the view when the scene starts and when the script ends.
pub const START_CELL: (i16, i16) = (24, 22);

pub struct Demo {
    index: usize,
    tick: i32,
    from: Point,
}

impl Demo {
    pub fn new(from: Point) -> Self {
        Self { index: 0, tick: 0, from }
    }

    pub fn tick(&mut self) -> PointerInput {
        let Step { to: (x, y), ticks, is_button_down } = STEPS[self.index];
        let (to, ticks) = (Point::new(x.into(), y.into()), i32::from(ticks));
        self.tick += 1;
        // Smoothstep interpolation eases the movement in and out.
        let (numerator, denominator) =
            (self.tick * self.tick * (3 * ticks - 2 * self.tick), ticks * ticks * ticks);
        let offset = (to - self.from) * numerator;
        let position = self.from + Point::new(offset.x / denominator, offset.y / denominator);
        if self.tick == ticks {
            *self = Self { index: (self.index + 1) % STEPS.len(), tick: 0, from: to };
        }
        PointerInput { position, is_button_down }
    }
}
