//! The layout and commands of the tool panel.

use treize::map::terrain::Terrain;
use treize::prelude::*;

pub const WIDTH: i32 = 80;
pub const MINIMAP: Rect = Rect::new(7, 6, 64, 64);
/// The top centre of the terrain name label.
pub const LABEL_POSITION: Point = Point::new(39, 182);
const TERRAIN_NAMES: [&str; 6] = ["Deep sea", "Water", "Mud", "Dry mud", "Grass", "Forest"];

#[derive(Clone, Copy, PartialEq)]
pub enum Command {
    Terrain(Terrain),
    /// Sets the side length of the brush, in cells.
    Brush(u8),
    Undo,
    Redo,
    Save,
    Load,
}

/// Each button's command and shortcut key, in layout order.
pub const BUTTONS: [(Command, Key); 13] = [
    (Command::Terrain(Terrain::DEEP_WATER), Key::Digit1),
    (Command::Terrain(Terrain::WATER), Key::Digit2),
    (Command::Terrain(Terrain::MUD), Key::Digit3),
    (Command::Terrain(Terrain::DRY_MUD), Key::Digit4),
    (Command::Terrain(Terrain::GRASS), Key::Digit5),
    (Command::Terrain(Terrain::DARK_GRASS), Key::Digit6),
    (Command::Brush(1), Key::Digit7),
    (Command::Brush(2), Key::Digit8),
    (Command::Brush(3), Key::Digit9),
    (Command::Undo, Key::U),
    (Command::Redo, Key::R),
    (Command::Save, Key::S),
    (Command::Load, Key::L),
];

impl Command {
    /// Returns the command of the button at the screen position `position`.
    pub fn from_position(position: Point) -> Option<Self> {
        BUTTONS
            .iter()
            .map(|&(command, _)| command)
            .find(|command| command.button_bounds().contains(position))
    }

    pub const fn button_bounds(self) -> Rect {
        match self {
            Self::Terrain(terrain) => {
                let index = terrain.index() as i32;
                Rect::new(4 + index % 3 * 24, 76 + index / 3 * 22, 22, 22)
            }
            Self::Brush(side) => Rect::new(4 + (side as i32 - 1) * 24, 123, 22, 17),
            Self::Undo => Rect::new(4, 143, 34, 14),
            Self::Redo => Rect::new(40, 143, 34, 14),
            Self::Save => Rect::new(4, 158, 34, 14),
            Self::Load => Rect::new(40, 158, 34, 14),
        }
    }
}

pub fn terrain_name(terrain: Terrain) -> &'static str {
    TERRAIN_NAMES[terrain.index()]
}
