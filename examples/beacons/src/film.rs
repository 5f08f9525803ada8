//! The introduction and ending cutscenes, which are two frame ranges of `assets/story.ani`.

use core::ops::{ControlFlow, RangeInclusive};

use treize::anim::Animator;
use treize::prelude::*;

use crate::assets::{self, StoryEvent as Event, StoryNames};
use crate::colours::{DEEP, PURPLE, SEA_GREEN};
use crate::rain::{MAX_RAINDROP_COUNT, Rain};
use crate::shell::{RATE, Scene, Shell, TickContext};
use crate::sounds::{Effect, Song};

const VIEW: Rect = Rect::new(0, 10, Screen::WIDTH, 160);
const CAPTION: Rect = Rect { top: VIEW.bottom, bottom: Screen::HEIGHT, ..VIEW };
/// The palette ranges of the bay image, which are recoloured so that one image serves for night and
/// dawn.
const UPPER_SKY: RangeInclusive<u8> = PURPLE..=PURPLE + 8;
const LOWER_SKY: RangeInclusive<u8> = PURPLE + 8..=PURPLE + 15;
const SEA: RangeInclusive<u8> = SEA_GREEN..=SEA_GREEN + 15;

struct Cutscene {
    first_frame: Fixed,
    song: Song,
    /// The sky's gradient stops, from top to bottom.
    sky: [Rgb; 3],
    /// The sea's gradient stops, from dark to light.
    sea: [Rgb; 2],
    captions: &'static [&'static str],
}

const INTRODUCTION: Cutscene = Cutscene {
    first_frame: Fixed::ZERO,
    song: Song::Introduction,
    sky: [Rgb::new(1, 1, 8), Rgb::new(9, 15, 33), Rgb::new(33, 45, 52)],
    sea: [Rgb::new(0, 1, 7), Rgb::new(11, 23, 37)],
    captions: &[
        "Three beacons watched over the isles,",
        "until a storm grew hungry for their light.",
        "And the fleet was still at sea.",
        "\"Lou! Come quickly! One flame is left.\"",
        "\"My legs are too old. Take it,\nand bring them home.\"",
        "",
    ],
};

const ENDING: Cutscene = Cutscene {
    first_frame: fixed!(1000),
    song: Song::Ending,
    sky: [Rgb::new(10, 18, 42), Rgb::new(57, 36, 38), Rgb::new(63, 59, 36)],
    sea: [Rgb::new(2, 9, 24), Rgb::new(30, 42, 52)],
    captions: &[
        "By dawn, little was left of the storm,",
        "and every boat came home.",
        "\"Well flown, apprentice!\"",
        "\"Or should I say... Keeper Lou?\"",
        "BEACONS\nA game for DOS, in 256 colours",
        "Made with Treize,\nin safe Rust",
        "No sandbags were wasted.",
        "Thank you for playing.\nTHE END",
    ],
};

pub fn play_introduction(shell: &mut Shell) -> Result<(), Error> {
    play(shell, &INTRODUCTION)
}

pub fn play_ending(shell: &mut Shell) -> Result<(), Error> {
    play(shell, &ENDING)
}

fn play(shell: &mut Shell, cutscene: &Cutscene) -> Result<(), Error> {
    let (bay, story) = (assets::FILM_BAY.load()?, assets::STORY.load()?);
    let rain = Rain::load()?;
    let mut animator = Animator::new(&story)?;
    animator.ticks_per_second = RATE.ticks_per_second();
    animator.seek(cutscene.first_frame);
    shell.sounds.play_song(cutscene.song)?;

    let original_palette = shell.palette;
    shell.palette.set_gradient(UPPER_SKY, cutscene.sky[0], cutscene.sky[1]);
    shell.palette.set_gradient(LOWER_SKY, cutscene.sky[1], cutscene.sky[2]);
    shell.palette.set_gradient(SEA, cutscene.sea[0], cutscene.sea[1]);
    shell.play(&mut Film {
        bay,
        rain,
        animator,
        captions: cutscene.captions,
        is_raining: false,
        flash_ticks: 0,
    });
    shell.palette = original_palette;
    Ok(())
}

struct Film<'a> {
    bay: Surface,
    rain: Rain,
    animator: Animator<'a, StoryNames>,
    /// The current caption, followed by the remaining captions.
    captions: &'static [&'static str],
    is_raining: bool,
    /// The remaining ticks of the lightning flash.
    flash_ticks: i32,
}

impl Scene for Film<'_> {
    fn tick(&mut self, context: &mut TickContext) -> ControlFlow<()> {
        self.animator.tick();
        for event in self.animator.events() {
            match event {
                Event::Line => self.captions = &self.captions[1..],
                Event::Rain => self.is_raining = true,
                Event::Thunder => {
                    self.flash_ticks = 8;
                    context.sounds.play(Effect::Thunder);
                }
                Event::Gust => context.sounds.play_with_pitch(Effect::Throw, fixed!(0.25)),
                Event::Step => context.sounds.play(Effect::Step),
                Event::Chime => context.sounds.play(Effect::Pickup),
                Event::Pop => context.sounds.play(Effect::Pop),
                Event::Over => return ControlFlow::Break(()),
            }
        }
        self.flash_ticks = (self.flash_ticks - 1).max(0);
        context.tint =
            (self.flash_ticks > 0).then(|| (Rgb::WHITE, Fixed::ratio(self.flash_ticks, 20)));
        if context.is_confirm_pressed() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }

    fn draw(&mut self, canvas: &mut Canvas, font: &Font) {
        for bar in [Rect::new(0, 0, Screen::WIDTH, VIEW.top), CAPTION] {
            canvas.fill_rect(bar, DEEP);
        }
        canvas.text(font.centred(), (Screen::WIDTH / 2, CAPTION.top + 4), self.captions[0]);
        let view = &mut canvas.view(VIEW);
        view.blit(&self.bay, (0, 0));
        self.animator.draw(view);
        if self.is_raining {
            self.rain.draw(
                view,
                self.animator.frame().floor(),
                MAX_RAINDROP_COUNT / 2,
                Point::ZERO,
            );
        }
    }
}
