//! The settings that the options screen edits.

use treize::game::{Calibration, Controls, Joy};
use treize::prelude::*;
use treize::save::SaveFile;

pub const FILE: SaveFile = SaveFile::new("SETTINGS", 1);
/// The maximum value of a volume setting.
pub const MAX_VOLUME: u8 = 8;

treize::actions! {
    pub enum Move {
        Up: "Up" = [Key::Up, Joy::Up],
        Down: "Down" = [Key::Down, Joy::Down],
        Left: "Left" = [Key::Left, Joy::Left],
        Right: "Right" = [Key::Right, Joy::Right],
        Spark: "Spark" = [Key::Space, Joy::Button1],
        Sandbag: "Sandbag" = [Key::X, Joy::Button2],
        Pause: "Pause" = [Key::P, Joy::Button3],
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Difficulty {
    Breeze,
    Gale,
    Tempest,
}

impl Difficulty {
    pub const ALL: [Self; 3] = [Self::Breeze, Self::Gale, Self::Tempest];

    pub fn name(self) -> &'static str {
        ["Breeze", "Gale", "Tempest"][self as usize]
    }

    /// Returns the number of hits that Lou can take.
    pub fn hearts(self) -> i32 {
        [7, 5, 3][self as usize]
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct Settings {
    pub music: u8,
    pub effects: u8,
    pub difficulty: Difficulty,
    pub controls: Controls<Move>,
    pub calibration: Option<Calibration>,
}

treize::saved!(
    enum Difficulty {
        Breeze,
        Gale,
        Tempest,
    }
);
treize::saved!(struct Settings { music, effects, difficulty, controls, calibration });

impl Default for Settings {
    fn default() -> Self {
        let (difficulty, controls) = (Difficulty::Gale, Controls::new());
        Self { music: 6, effects: 6, difficulty, controls, calibration: None }
    }
}

#[test]
fn version_1_settings_file_loads() {
    treize::host::set_program_folder(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/version-1"));
    let mut saved = Settings { music: 2, difficulty: Difficulty::Tempest, ..Settings::default() };
    saved.controls.rebind(Move::Spark, Key::LeftCtrl);
    assert!(FILE.load() == Ok(Some(saved)));
}
