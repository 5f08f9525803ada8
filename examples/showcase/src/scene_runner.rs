//! The loop that runs every scene, with music, transitions, colour cycling, screenshots,
//! `/FRAMES` and `/TIMEDEMO`.

use core::fmt::Write;
use core::ops::ControlFlow;

use treize::asset::Asset;
use treize::audio::Output;
use treize::fs::File;
use treize::game::{Rate, Timer};
use treize::gfx::Transition;
use treize::prelude::*;

use crate::assets;
use crate::colours::{GLOW, SHIMMER};

pub const RATE: Rate = Rate::USUAL;
const TIMER_RATE: Rate = Rate::new(Timer::TICKS_PER_SECOND as u16);
/// The duration of a scene's opening or closing transition, in ticks.
const TRANSITION_TICKS: u16 = 24;

pub trait Scene {
    /// Advances the scene by one tick (1/70 s). Returning `Break` ends the scene.
    fn tick(&mut self, keys: &Keys) -> ControlFlow<()>;

    /// Plays the sounds of the last tick. Logic never depends on audio, so frames are
    /// deterministic.
    fn play_sounds(&mut self, _audio: &mut Audio) {}

    /// Updates the screen's backdrop, if the scene has one, before the frame is drawn.
    fn update_backdrop(&mut self, _screen: &mut Screen) {}

    fn draw(&mut self, canvas: &mut Canvas);
}

/// The reason that a scene ended.
#[derive(Clone, Copy, PartialEq)]
pub enum SceneExit {
    Finished,
    Escaped,
}

pub fn fade() -> Transition {
    Transition::fade(Rgb::BLACK, TRANSITION_TICKS)
}

pub fn mosaic() -> Transition {
    Transition::mosaic(TRANSITION_TICKS).fading(Rgb::BLACK)
}

pub struct SceneRunner {
    pub game: Game,
    pub palette: Palette,
    audio: Audio,
    is_muted: bool,
    last_frame: Option<u32>,
    /// The tick at which `/TIMEDEMO` ends.
    last_tick: Option<u32>,
}

impl SceneRunner {
    pub fn new(
        output: Output,
        last_frame: Option<u32>,
        last_tick: Option<u32>,
    ) -> Result<Self, Error> {
        let palette = assets::PALETTE.load()?;
        let mut game = Game::new(&Palette::BLACK)?;
        game.set_lockstep(last_frame.is_some());
        Ok(Self {
            game,
            palette,
            audio: Audio::open_up_to(output)?,
            is_muted: false,
            last_frame,
            last_tick,
        })
    }

    /// Replaces the music with `song`. The old song is freed first, so that `song` can reuse its
    /// memory.
    pub fn play_music(&mut self, song: Asset<Music>) -> Result<(), Error> {
        self.audio.stop_music();
        self.audio.play_music(&song.load()?);
        Ok(())
    }

    /// Runs `scene` until it ends or Esc is pressed, with the transition `style` at both ends.
    pub fn play(&mut self, scene: &mut dyn Scene, style: Transition) -> SceneExit {
        let mut curtain = Curtain::new(style);
        let (mut ticks, mut palette) = (0, self.palette);
        // The frame count and the timer's tick count at the scene's first frame.
        let mut scene_start: Option<(u32, u32)> = None;
        loop {
            let mut is_screenshot_requested = false;
            while let Some(keys) = curtain.tick(&mut self.game) {
                is_screenshot_requested |= keys.pressed(Key::F12);
                if keys.pressed(Key::Escape) {
                    curtain.close(SceneExit::Escaped);
                } else if scene.tick(keys).is_break() {
                    curtain.close(SceneExit::Finished);
                }
                scene.play_sounds(&mut self.audio);
                if keys.pressed(Key::M) {
                    self.is_muted = !self.is_muted;
                    let volume = if self.is_muted { Fixed::ZERO } else { Fixed::ONE };
                    self.audio.set_music_volume(volume);
                    self.audio.set_sound_volume(volume);
                }
                ticks += 1;
                if ticks % 8 == 0 {
                    palette.cycle(SHIMMER, 1);
                    palette.cycle(GLOW, -1);
                    self.game.screen.set_palette(&palette);
                }
            }
            scene.update_backdrop(&mut self.game.screen);
            scene.draw(&mut self.game.canvas());
            let exit = curtain.present(&mut self.game, &palette);
            let (frame, time): (u32, u32) = (self.game.frames(), self.game.timer().ticks());
            let (first_frame, start_time) = *scene_start.get_or_insert((frame, time));
            let is_timedemo_over: bool = (self.last_tick)
                .is_some_and(|tick| RATE.ticks(self.game.milliseconds()) as u32 >= tick);
            if is_timedemo_over || self.last_tick.is_some() && exit.is_some() {
                let milliseconds: u32 = TIMER_RATE.milliseconds((time - start_time) as i32);
                println!("{} frames in {milliseconds} ms", frame - first_frame);
            }
            if is_timedemo_over || Some(frame) == self.last_frame {
                treize::exit(0);
            } else if let Some(exit) = exit {
                self.audio.stop_sounds();
                return exit;
            }
            if is_screenshot_requested
                && let Err(error) = treize::overlay(|| self.save_screenshot())
            {
                println!("No screenshot: {error}");
            }
        }
    }

    /// Saves the screen as the first unused `TREIZEnn.PCX`, so that no screenshot is overwritten.
    fn save_screenshot(&mut self) -> Result<(), Error> {
        let mut names = (0..100).map(|number| {
            let mut name = FixedString::<12>::new();
            let _ = write!(name, "TREIZE{number:02}.PCX");
            name
        });
        let name = names.find(|name| File::open(name).is_err());
        self.game.screen.save_pcx(&name.ok_or(Error::Limit("there are 100 already"))?)
    }
}
