//! Tests scene transitions with `Curtain`, on the host's simulated PC.

use std::time::Duration;

use treize::gfx::{Transition, Wipe};
use treize::host;
use treize::prelude::*;

const GREY: Palette = Palette([Rgb::new(40, 40, 40); 256]);

/// Runs a scene that closes at tick `last_tick`, and returns the brightness of each frame.
fn run_scene(
    game: &mut Game,
    transition: Transition,
    last_tick: u32,
    frame_time: Duration,
) -> Vec<u8> {
    let (mut curtain, mut tick_count, mut levels) = (Curtain::new(transition), 0, Vec::new());
    loop {
        while curtain.tick(game).is_some() {
            tick_count += 1;
            if tick_count == last_tick {
                curtain.close("first");
                curtain.close("second");
            }
        }
        game.canvas().clear(1);
        host::pass_time(frame_time);
        let result = curtain.present(game, &GREY);
        levels.push(host::shown_palette()[1].levels()[0]);
        if let Some(result) = result {
            assert_eq!((result, tick_count), ("first", last_tick));
            return levels;
        }
    }
}

fn create_fade() -> Transition {
    Transition::fade(Rgb::BLACK, 4)
}

fn create_game() -> Game {
    let mut game = Game::new(&Palette::BLACK).unwrap();
    game.present();
    game
}

#[test]
fn curtain_fade_is_complete_regardless_of_loading_time() {
    let game = &mut create_game();
    for loading_time in [0, 100, 5000] {
        host::pass_time(Duration::from_millis(loading_time));
        let mut levels = run_scene(game, create_fade(), 6, Duration::ZERO);
        levels.dedup();
        assert_eq!(levels, [10, 20, 30, 40, 30, 20, 10, 0], "after {loading_time} ms");
    }
}

#[test]
fn curtain_closed_during_fade_in_reverses_from_current_level() {
    let game = &mut create_game();
    assert_eq!(run_scene(game, create_fade(), 3, Duration::ZERO), [10, 20, 20, 10, 0]);
    assert_eq!(run_scene(game, create_fade(), 1, Duration::ZERO), [0]);
}

#[test]
fn curtain_with_slow_frames_ends_on_fully_hidden_frame() {
    let game = &mut create_game();
    for (frame_time, last_tick) in (20..200).step_by(9).zip(1..) {
        assert_eq!(
            run_scene(game, create_fade(), last_tick, Duration::from_millis(frame_time)).last(),
            Some(&0)
        );
        run_scene(
            game,
            Transition::wipe(Wipe::Down, 9, 5),
            last_tick,
            Duration::from_millis(frame_time),
        );
        assert_eq!(host::shown_pixels(), [9; 64_000], "frame time {frame_time} ms");
    }
}

#[test]
fn curtain_with_default_transition_opens_and_closes_instantly() {
    assert_eq!(run_scene(&mut create_game(), Transition::default(), 3, Duration::ZERO), [40; 3]);
}
