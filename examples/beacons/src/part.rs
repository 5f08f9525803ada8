//! The parts of the story, and the command line, which can open any of them.

use treize::prelude::*;

const USAGE: &str = "\
Usage: BEACONS [/INTRO | /LEVEL:1 | /LEVEL:2 | /LEVEL:3 | /FLIGHT | /ENDING]
               [/TIMEDEMO:n]

A part's option plays only that part, and leaves the saved game as it is.
/TIMEDEMO:n runs for n ticks, 35 a second, and prints each scene's frame count
and duration. If TIMEDEMO.SAV exists, it supplies the input.";

#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Introduction,
    /// A level, with its index in `isles::ALL`.
    Level(usize),
    Flight,
    Ending,
}

impl Part {
    const NAMES: [(&str, Self); 6] = [
        ("/INTRO", Self::Introduction),
        ("/LEVEL:1", Self::Level(0)),
        ("/LEVEL:2", Self::Level(1)),
        ("/LEVEL:3", Self::Level(2)),
        ("/FLIGHT", Self::Flight),
        ("/ENDING", Self::Ending),
    ];
}

#[derive(Default)]
pub struct Options {
    pub part: Option<Part>,
    pub timedemo_ticks: Option<u16>,
}

impl Options {
    /// Parses the command line. Prints the usage and exits on `/?` or an invalid argument.
    pub fn from_command_line() -> Self {
        let mut options = Self::default();
        for argument in treize::args().iter() {
            if options.parse_argument(argument).is_none() {
                println!("{USAGE}");
                treize::exit(if argument == "/?" { 0 } else { 2 })
            }
        }
        options
    }

    fn parse_argument(&mut self, argument: &str) -> Option<()> {
        if let Some((name, value)) = argument.split_once(':')
            && name.eq_ignore_ascii_case("/TIMEDEMO")
        {
            self.timedemo_ticks = Some(value.parse().ok()?);
            return Some(());
        }
        let &(_, part) =
            Part::NAMES.iter().find(|(name, _)| name.eq_ignore_ascii_case(argument))?;
        self.part.replace(part).is_none().then_some(())
    }
}
