//! Command-line parsing.

use treize::audio::Output;
use treize::prelude::*;

const USAGE: &str = "\
Usage: TREIZE [/SCENE:name] [/SOUND:kind] [/FRAMES:n] [/TIMEDEMO:n] [/MEMORY]

  /SCENE:name  opens a scene instead of the menu: sprites, layers, terrain,
               hexes or puppets
  /SOUND:kind  uses nothing better than: off, speaker, adlib, mono or stereo
  /FRAMES:n    draws n frames, one logic tick each, and exits
  /TIMEDEMO:n  runs for n ticks, 70 a second, and prints each scene's frame
               count and duration
  /MEMORY      prints the free memory each time that the menu opens

Esc leaves, M mutes, and F12 saves the screen as TREIZEnn.PCX.";

#[derive(Clone, Copy)]
pub enum SceneName {
    Sprites,
    Layers,
    Terrain,
    Hexes,
    Puppets,
}

impl SceneName {
    /// Each scene, its name on the command line, and its line in the menu.
    pub const ALL: &[(Self, &str, &str)] = &[
        (Self::Sprites, "sprites", "Sprites"),
        (Self::Layers, "layers", "Layers"),
        (Self::Terrain, "terrain", "Terrain"),
        (Self::Hexes, "hexes", "Hexes"),
        (Self::Puppets, "puppets", "Puppets"),
    ];
}

const SOUNDS: [(Output, &str); 5] = [
    (Output::Silent, "off"),
    (Output::Speaker, "speaker"),
    (Output::AdLib, "adlib"),
    (Output::Mono, "mono"),
    (Output::Stereo, "stereo"),
];

#[derive(Default)]
pub struct Options {
    pub scene: Option<SceneName>,
    pub sound: Option<Output>,
    pub frames: Option<u32>,
    pub timedemo_ticks: Option<u32>,
    pub reports_memory: bool,
}

impl Options {
    /// Parses the command line. Prints the usage and exits on `/?` or an invalid argument.
    pub fn from_command_line() -> Self {
        let mut options = Self::default();
        for argument in treize::args().iter() {
            if argument == "/?" {
                println!("{USAGE}");
                treize::exit(0);
            }
            if options.parse_argument(argument).is_none() {
                println!("Invalid option: {argument}\n\n{USAGE}");
                treize::exit(2);
            }
        }
        options
    }

    fn parse_argument(&mut self, argument: &str) -> Option<()> {
        let argument = argument.strip_prefix(['/', '-'])?;
        if argument.eq_ignore_ascii_case("MEMORY") {
            self.reports_memory = true;
            return Some(());
        }
        let (name, value) = argument.split_once([':', '='])?;
        let count: Option<u32> = value.parse().ok().filter(|&count| count > 0);
        if name.eq_ignore_ascii_case("SCENE") {
            self.scene = Some(
                SceneName::ALL.iter().find(|(_, name, _)| name.eq_ignore_ascii_case(value))?.0,
            );
        } else if name.eq_ignore_ascii_case("SOUND") {
            self.sound = Some(SOUNDS.iter().find(|(_, name)| name.eq_ignore_ascii_case(value))?.0);
        } else if name.eq_ignore_ascii_case("FRAMES") {
            self.frames = Some(count?);
        } else if name.eq_ignore_ascii_case("TIMEDEMO") {
            self.timedemo_ticks = Some(count?);
        } else {
            return None;
        }
        Some(())
    }
}
