//! Beacons: a storm has stolen the flames of three lighthouses, and the fleet is still at sea.
//!
//! Each part is an overlay, which loads its own code and assets, and frees them when it ends.
#![no_std]
#![forbid(unsafe_code)]

mod beam;
mod colours;
mod film;
mod flight;
mod isles;
mod level;
mod map;
mod menu;
mod part;
mod rain;
mod settings;
mod shell;
mod sounds;
mod timedemo;
mod title;
mod voyage;

use part::{Options, Part};
use shell::Shell;
use timedemo::Timedemo;
use treize::overlay;
use treize::prelude::*;
use voyage::Voyage;

treize::assets!();
treize::stack_size!(23 * 1024);
treize::memory_needed!(480);

fn main() -> Result<(), Error> {
    let Options { part: requested_part, timedemo_ticks } = Options::from_command_line();
    let shell = &mut Shell::open()?;
    if let Some(tick_count) = timedemo_ticks {
        shell.timedemo = Some(overlay(|| Timedemo::load(tick_count.into()))?);
    }
    if let Some(part) = requested_part {
        return play(shell, part).map(drop);
    }
    while let Some(voyage) = overlay(|| title::choose_voyage(shell))? {
        if voyage == Voyage::NEW {
            play(shell, Part::Introduction)?;
        }
        play_voyage(shell, voyage)?;
    }
    Ok(())
}

/// Alternates between the map and the levels, until the game is won or the player quits.
fn play_voyage(shell: &mut Shell, mut voyage: Voyage) -> Result<(), Error> {
    let mut has_just_lit = false;
    while let Some(part) = overlay(|| map::choose_part(shell, &mut voyage, has_just_lit))? {
        let is_won = play(shell, part)?;
        if is_won && part == Part::Flight {
            return play(shell, Part::Ending).map(drop);
        }
        has_just_lit = is_won;
        voyage.lit += usize::from(is_won);
    }
    Ok(())
}

/// Runs `part` as an overlay, and returns whether the player completed it.
fn play(shell: &mut Shell, part: Part) -> Result<bool, Error> {
    match part {
        Part::Introduction => overlay(|| film::play_introduction(shell)).map(|()| true),
        Part::Level(index) => overlay(|| level::play(shell, &isles::ALL[index])),
        Part::Flight => overlay(|| flight::play(shell)),
        Part::Ending => overlay(|| film::play_ending(shell)).map(|()| true),
    }
}
