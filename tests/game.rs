//! Tests scan-code decoding and the game loop's timing, on the host's simulated PC.

use std::time::Duration;

use treize::game::{Keyboard, Rate};
use treize::prelude::*;
use treize::{Device, host};

/// A key's state: held, pressed and released.
type KeyState = [bool; 3];
const UP: KeyState = [false, false, false];
const PRESSED: KeyState = [true, true, false];
const HELD: KeyState = [true, false, false];
const RELEASED: KeyState = [false, false, true];
const TAPPED: KeyState = [true, true, true];

/// Sends the scan codes `bytes`, polls `keyboard`, and returns the state of each of `watched`.
fn send_and_poll<const N: usize>(
    keyboard: &mut Keyboard,
    bytes: &[u8],
    watched: [Key; N],
) -> [KeyState; N] {
    host::send_scan_codes(bytes.iter().copied());
    let keys = keyboard.poll();
    watched.map(|key| [keys.held(key), keys.pressed(key), keys.released(key)])
}

#[test]
fn key_edge_lasts_one_tick_and_auto_repeat_is_ignored() {
    let keyboard = &mut Keyboard::open().unwrap();
    let steps: [(&[u8], KeyState); 8] = [
        (&[0x9E], UP),
        (&[0x1E], PRESSED),
        (&[], HELD),
        (&[0x1E, 0x1E], HELD),
        (&[0x9E], RELEASED),
        (&[], UP),
        (&[0x1E, 0x9E], TAPPED),
        (&[], UP),
    ];
    for (step, (bytes, state)) in steps.into_iter().enumerate() {
        assert_eq!(send_and_poll(keyboard, bytes, [Key::A]), [state], "step {step}");
        assert_eq!(keyboard.keys().any_pressed(), state[1], "step {step}");
    }
}

#[test]
fn extended_prefix_selects_right_ctrl_across_ticks() {
    let keyboard = &mut Keyboard::open().unwrap();
    let ctrl_keys = [Key::LeftCtrl, Key::RightCtrl];
    assert_eq!(send_and_poll(keyboard, &[0xE0], ctrl_keys), [UP, UP]);
    assert_eq!(send_and_poll(keyboard, &[0x1D], ctrl_keys), [UP, PRESSED]);
    assert_eq!(send_and_poll(keyboard, &[0x1D, 0xE0, 0x9D], ctrl_keys), [PRESSED, RELEASED]);
}

#[test]
fn fake_shift_scan_codes_are_ignored() {
    let keyboard = &mut Keyboard::open().unwrap();
    let keys = [Key::Left, Key::LeftShift, Key::RightShift];
    assert_eq!(send_and_poll(keyboard, &[0xE0, 0x2A, 0xE0, 0x4B], keys), [PRESSED, UP, UP]);
    assert_eq!(
        send_and_poll(keyboard, &[0xE0, 0xCB, 0xE0, 0xAA, 0x36], keys),
        [RELEASED, UP, PRESSED]
    );
    assert_eq!(send_and_poll(keyboard, &[0xE0, 0xB6, 0xE0, 0x4B], keys), [PRESSED, UP, HELD]);
}

#[test]
fn pause_scan_codes_press_and_release_only_pause() {
    let keyboard = &mut Keyboard::open().unwrap();
    let keys = [Key::Pause, Key::LeftCtrl, Key::RightCtrl, Key::NumLock];
    let bytes = [0x1D, 0xE1, 0x1D, 0x45, 0xE1, 0x9D, 0xC5];
    assert_eq!(send_and_poll(keyboard, &bytes, keys), [TAPPED, PRESSED, UP, UP]);
}

#[test]
fn keyboard_overrun_releases_every_key() {
    let keyboard = &mut Keyboard::open().unwrap();
    for overrun in [0xFF, 0x00] {
        send_and_poll(keyboard, &[0x39, 0xE0, 0x50], []);
        assert_eq!(send_and_poll(keyboard, &[overrun], [Key::Space, Key::Down]), [RELEASED; 2]);
        assert!(!keyboard.keys().any_pressed());
    }
}

#[test]
fn key_scan_codes_round_trip_through_decoder() {
    let keyboard = &mut Keyboard::open().unwrap();
    for key in [Key::Escape, Key::F12, Key::PadEnter, Key::PrintScreen, Key::Pause, Key::Delete] {
        host::press(key);
        assert_eq!(send_and_poll(keyboard, &[], [key]), [PRESSED], "{key:?}");
        host::release(key);
        assert_eq!(send_and_poll(keyboard, &[], [key]), [RELEASED], "{key:?}");
    }
}

#[test]
fn opposite_arrow_keys_cancel() {
    let mut keyboard = Keyboard::open().unwrap();
    [Key::Left, Key::Pad6, Key::Up, Key::Pad8].into_iter().for_each(host::press);
    assert_eq!(keyboard.poll().arrows(), Point::new(0, -1));
}

fn create_game() -> Game {
    Game::new(&Palette::BLACK).unwrap()
}

/// Presents a frame that takes `frame_time`, and returns the number of logic ticks that follow.
fn run_frame(game: &mut Game, frame_time: Duration) -> u32 {
    host::pass_time(frame_time);
    game.present();
    std::iter::from_fn(|| game.tick().map(drop)).count() as u32
}

/// Runs frames of `frame_time` for ten seconds, and returns the tick count after each.
fn run_ten_seconds(game: &mut Game, frame_time: Duration) -> Vec<u32> {
    let end = game.timer().ticks() + 5600;
    std::iter::from_fn(|| (game.timer().ticks() < end).then(|| run_frame(game, frame_time)))
        .collect()
}

#[test]
fn tick_rate_is_independent_of_refresh_rate_and_frame_time() {
    for hertz in [60, 70, 85] {
        host::set_refresh_rate(hertz);
        for (rate, frame_time) in
            [1, 30, 35, 60, 70, 100, 560].into_iter().flat_map(|rate| [(rate, 0), (rate, 50)])
        {
            let mut game = create_game();
            game.set_rate(rate);
            let start = game.timer().ticks();
            let ticks = run_ten_seconds(&mut game, Duration::from_millis(frame_time));
            let expected_tick_count = (game.timer().ticks() - start) * u32::from(rate) / 560;
            let context =
                format!("tick rate {rate}, refresh rate {hertz} Hz, frame time {frame_time} ms");
            assert!(ticks.iter().sum::<u32>().abs_diff(expected_tick_count) <= 1, "{context}");
        }
    }
}

#[test]
fn refresh_at_60_hz_runs_two_ticks_every_sixth_frame() {
    host::set_refresh_rate(60);
    let ticks = run_ten_seconds(&mut create_game(), Duration::ZERO);
    assert!(ticks.iter().all(|ticks| (1..=2).contains(ticks)));
    assert!(ticks.windows(5).all(|window| window.iter().sum::<u32>() <= 6), "{ticks:?}");
}

#[test]
fn refresh_at_70_hz_runs_one_tick_per_frame_despite_drift() {
    // In this many frames the timer drifts through every phase against the retrace.
    let mut game = create_game();
    let ticks: Vec<_> = (0..20_000).map(|_| run_frame(&mut game, Duration::ZERO)).collect();
    assert_eq!(ticks.into_iter().filter(|&ticks| ticks != 1).collect::<Vec<_>>(), [2]);
}

#[test]
fn tick_rate_35_holds_every_frame_for_two_refreshes() {
    let (mut game, mut rng) = (create_game(), Rng::new(2));
    game.set_rate(35);
    run_frame(&mut game, Duration::ZERO);
    game.resume();
    run_frame(&mut game, Duration::ZERO);
    for _ in 0..1000 {
        let (start, frame_time) = (game.timer().counts(), rng.range(0..28_000) as u64);
        let ticks = run_frame(&mut game, Duration::from_micros(frame_time));
        assert_eq!(
            (ticks, game.timer().counts() - start),
            (1, 2 * 17_025),
            "frame time {frame_time} µs"
        );
    }
}

/// Presents `count` frames, and returns each one's tick count and its duration in timer counts.
fn time_frames(
    game: &mut Game,
    count: usize,
    mut get_microseconds: impl FnMut() -> u32,
) -> Vec<(u32, u32)> {
    let time_frame = |_| {
        let start = game.timer().counts();
        let ticks = run_frame(game, Duration::from_micros(get_microseconds().into()));
        (ticks, game.timer().counts() - start)
    };
    (0..count).map(time_frame).collect()
}

#[test]
fn frames_within_budget_have_one_tick_and_nearest_refresh_counts_at_every_rate() {
    let mut rng = Rng::new(3);
    for (hertz, max_rate) in [(60, 56), (70, 65)] {
        host::set_refresh_rate(hertz);
        let refresh = 1_193_182 / hertz;
        for rate in 18..=max_rate {
            let mut game = create_game();
            game.set_rate(rate as u16);
            let min_count = 1_193_182 * 560 / 561 / rate / refresh;
            let budget = min_count * 1_000_000 / hertz - 300;
            for (ticks, duration) in time_frames(&mut game, 100, || rng.below(budget)) {
                let is_even = [min_count, min_count + 1].map(|n| n * refresh).contains(&duration);
                assert!(ticks == 1 && is_even, "rate {rate}, {hertz} Hz: {ticks}, {duration}");
            }
        }
    }
}

#[test]
fn late_frames_lose_under_a_hundredth_of_their_time_to_waiting() {
    for (rate, milliseconds) in
        [(70, 15), (70, 18), (70, 22), (70, 31), (35, 30), (35, 36), (20, 60)]
    {
        let mut game = create_game();
        game.set_rate(rate);
        let frames = time_frames(&mut game, 200, || 1000 * milliseconds);
        let mean = frames.iter().map(|frame| frame.1).sum::<u32>() / 200;
        assert!(mean < milliseconds * 1193 * 101 / 100, "rate {rate}, {milliseconds} ms: {mean}");
    }
}

#[test]
fn late_frames_just_short_of_two_refreshes_lock_to_retrace() {
    let (mut game, mut rng) = (create_game(), Rng::new(4));
    let frames = time_frames(&mut game, 200, || 25_200 + rng.below(3000));
    assert!(frames.iter().all(|frame| frame.1 == 2 * 17_025), "{frames:?}");
}

#[test]
fn late_frame_with_whole_new_palette_waits_for_retrace() {
    let mut game = create_game();
    game.present();
    for (entry_count, is_in_retrace) in [(256, true), (16, false)] {
        game.screen.edit_palette(|palette| {
            palette.0[..entry_count].fill(Rgb::new((entry_count / 8) as u8, 0, 0))
        });
        run_frame(&mut game, Duration::from_millis(16));
        assert_eq!(game.timer().counts().is_multiple_of(17_025), is_in_retrace);
        assert_eq!(host::shown_palette(), game.screen.palette());
    }
}

#[test]
fn slow_frames_at_low_rate_start_each_tick_within_a_refresh_of_its_time() {
    for milliseconds in [5, 20, 30, 45] {
        let mut game = create_game();
        game.set_rate(8);
        let (mut elapsed, mut intervals) = (0, Vec::new());
        for (ticks, duration) in time_frames(&mut game, 300, || 1000 * milliseconds) {
            elapsed += duration;
            if ticks > 0 {
                intervals.push(std::mem::take(&mut elapsed));
            }
        }
        let is_even = |interval: &u32| interval.abs_diff(1_193_182 / 8) <= 17_025 * 5 / 4;
        assert!(intervals[1..].iter().all(is_even), "{milliseconds} ms: {intervals:?}");
    }
}

#[test]
fn alternating_frame_times_run_one_tick_per_frame() {
    for phase in 0..8 {
        let mut game = create_game();
        // With no wait for a retrace, the frames last exactly 7, 9, 7, 9 timer ticks.
        host::set_refresh_rate(1_000_000);
        let timer_ticks = |count: u64| Duration::from_nanos(count * 1_783_467);
        run_frame(&mut game, timer_ticks(8 + phase));
        let ticks =
            [7, 9].repeat(50).into_iter().map(|count| run_frame(&mut game, timer_ticks(count)));
        assert!(ticks.skip(2).all(|ticks| ticks == 1), "phase {phase}");
    }
}

#[test]
fn catch_up_after_stall_is_capped_at_250_ms() {
    let mut game = create_game();
    assert_eq!(run_frame(&mut game, Duration::from_millis(95)), 7);
    assert!((17..=18).contains(&run_frame(&mut game, Duration::from_secs(3600))));
    assert!(run_ten_seconds(&mut game, Duration::ZERO).iter().all(|&ticks| ticks == 1));
}

#[test]
fn game_resume_discards_loading_time() {
    let mut game = create_game();
    run_frame(&mut game, Duration::from_millis(95));
    host::pass_time(Duration::from_millis(200));
    game.resume();
    assert_eq!(std::iter::from_fn(|| game.tick().map(drop)).count(), 1);
    assert!(run_ten_seconds(&mut game, Duration::ZERO).iter().all(|&ticks| ticks <= 1));
}

#[test]
fn game_milliseconds_accumulate_across_rate_changes() {
    let mut game = create_game();
    game.set_lockstep(true);
    let mut run_at_rate = |rate: u16, ticks| {
        game.set_rate(rate);
        for _ in 0..ticks {
            while game.tick().is_some() {}
            host::pass_time(Duration::from_millis(33));
            game.present();
        }
        game.milliseconds()
    };
    assert_eq!(
        [run_at_rate(70, 7), run_at_rate(35, 70), run_at_rate(0, 2), run_at_rate(9999, 56)],
        [100, 2100, 4100, 4200]
    );
}

#[test]
fn rate_conversions_match_64_bit_arithmetic() {
    let mut rng = Rng::new(5);
    for _ in 0..10_000 {
        let (per_second, number) = (rng.range(1..561), rng.range(0..i32::MAX) >> rng.range(0..31));
        let (rate, wide) = (Rate::new(per_second as u16), number as u64);
        assert_eq!(rate.milliseconds(number), (wide * 1000 / per_second as u64) as u32);
        assert_eq!(rate.ticks(number as u32) as u64, (wide * per_second as u64 + 500) / 1000);
    }
    assert_eq!(Rate::USUAL.milliseconds(-3), 0);
}

#[test]
fn lockstep_runs_one_tick_per_frame_and_accumulates_no_time() {
    let mut game = create_game();
    game.set_lockstep(true);
    game.set_rate(560);
    assert!(game.tick().is_some() && game.tick().is_none());
    assert_eq!(
        [0, 500, 20].map(|frame_time| run_frame(&mut game, Duration::from_millis(frame_time))),
        [1; 3]
    );
    game.set_lockstep(false);
    run_frame(&mut game, Duration::ZERO);
    assert_eq!((run_frame(&mut game, Duration::ZERO), game.frames()), (8, 5));
}

#[test]
fn key_press_is_reported_only_in_first_tick_of_frame() {
    let mut game = create_game();
    host::pass_time(Duration::from_millis(40));
    game.present();
    host::press(Key::Space);
    let presses = std::iter::from_fn(|| game.tick().map(|keys| keys.pressed(Key::Space)));
    assert!(presses.eq([true, false, false]));
}

#[test]
fn game_new_with_keyboard_open_returns_in_use_error() {
    let keyboard = Keyboard::open().unwrap();
    assert_eq!(Game::new(&Palette::BLACK).err(), Some(Error::InUse(Device::Keyboard)));
    drop(keyboard);
    assert!(Game::new(&Palette::BLACK).is_ok());
}
