//! Treize's showcase: a menu, and a scene for each of the engine's systems.
#![no_std]
#![forbid(unsafe_code)]

mod caption;
mod colours;
mod editor;
mod hexes;
mod isles;
mod menu;
mod options;
mod puppets;
mod reef;
mod scene_runner;

use options::{Options, SceneName};
use scene_runner::SceneRunner;
use treize::audio::Output;
use treize::overlay;
use treize::prelude::*;

treize::assets!();
treize::stack_size!(21 * 1024);
treize::memory_needed!(450);

fn main() -> Result<(), Error> {
    let Options { scene, sound, frames, timedemo_ticks, reports_memory } =
        overlay(|| Ok::<_, Error>(Options::from_command_line()))?;
    let mut runner = SceneRunner::new(sound.unwrap_or(Output::Stereo), frames, timedemo_ticks)?;
    runner.play_music(assets::MUSIC_REEF)?;
    if let Some(scene) = scene {
        return play(&mut runner, scene);
    }
    // Each scene is an overlay, whose code and assets are freed when it ends.
    let mut is_first = true;
    loop {
        if reports_memory {
            println!("{} bytes free", treize::far::largest_free());
        }
        let starts_demo_when_idle = core::mem::take(&mut is_first);
        let Some(scene) = overlay(|| menu::choose_scene(&mut runner, starts_demo_when_idle))?
        else {
            return Ok(());
        };
        play(&mut runner, scene)?;
    }
}

fn play(runner: &mut SceneRunner, scene: SceneName) -> Result<(), Error> {
    match scene {
        SceneName::Sprites => reef::play(runner),
        SceneName::Layers => {
            runner.play_music(assets::MUSIC_ISLES)?;
            isles::play(runner)?;
            runner.play_music(assets::MUSIC_REEF)
        }
        SceneName::Hexes => overlay(|| hexes::play(runner)),
        SceneName::Terrain => overlay(|| {
            runner.play(&mut editor::Editor::load()?, scene_runner::fade());
            Ok(())
        }),
        SceneName::Puppets => overlay(|| puppets::play(runner)),
    }
}
