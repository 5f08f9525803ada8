//! Soak tests: random keyboard and mouse input in every scene, with the minimum declared memory.

use std::ops::Range;
use std::time::Duration;

use cargo_treize::emulator::{Emulator, Job};
use cargo_treize::script::Script;
use treize::game::{Button, Key};
use treize::harness::{Action, SCRIPT_FILE};
use treize::math::Rng;

use crate::common::{
    is_full_run, {self},
};
use crate::{RELEASE_BUILD, TEST_BUILD, play_showcase_on_host};

const FREE_KILOBYTES: u16 = 450;
const SCENE_COUNT: u32 = 5;
/// The maximum number of frames in a transition between a scene and the menu.
const TRANSITION_FRAME_COUNT: u32 = 60;

#[rustfmt::skip]
const KEYS: [Key; 16] = {
    use Key::*;
    [Left, Right, Up, Down, Space, Enter, Digit1, Digit2, Digit5, Digit8, Digit9, L, R, S, U, M]
};

/// Returns a script that opens `visit_count` scenes in turn from the menu, and sends each random
/// input for `frames_per_visit` frames.
fn create_soak_script(visit_count: u32, frames_per_visit: u32) -> Script {
    let mut rng = Rng::new(13);
    let tap = |script: Script, key, frame| script.hold(key, frame..frame + 1);
    let (mut script, mut frame) = (Script::new(&["/MEMORY"]), 2);
    for visit in 0..visit_count {
        for _ in 0..visit % SCENE_COUNT {
            (script, frame) = (tap(script, Key::Down, frame), frame + 2);
        }
        let play =
            frame + TRANSITION_FRAME_COUNT..frame + TRANSITION_FRAME_COUNT + frames_per_visit;
        script = add_random_input(tap(script, Key::Enter, frame), &mut rng, play.clone());
        // A scene ignores Esc during a transition.
        (script, frame) = (
            tap(script, Key::Escape, play.end + TRANSITION_FRAME_COUNT),
            play.end + 2 * TRANSITION_FRAME_COUNT,
        );
    }
    script.until(frame)
}

fn add_random_input(mut script: Script, rng: &mut Rng, frames: Range<u32>) -> Script {
    let mut spans = |max_gap: u32| {
        let (mut spans, mut frame) = (Vec::new(), frames.start);
        while frame < frames.end {
            let start = frame + 1 + rng.below(max_gap);
            frame = start + 1 + rng.below(max_gap / 2);
            let point = |rng: &mut Rng| (rng.range(0..320), rng.range(0..200));
            spans.extend((frame < frames.end).then(|| (start..frame, point(rng), point(rng))));
        }
        spans
    };
    for key in KEYS {
        script = spans(300).into_iter().fold(script, |script, (span, ..)| script.hold(key, span));
    }
    for (index, (span, from, to)) in spans(30).into_iter().enumerate() {
        script = match index % 5 {
            0 => script.drag(Button::Right, from, to, span),
            1 | 2 => script.drag(Button::Left, from, to, span),
            _ => script.click(Button::Left, from, span.start),
        };
    }
    script
}

fn assert_no_fault_or_leak(emulator: &Emulator, visit_count: u32, frames_per_visit: u32) {
    let job = TEST_BUILD.create_job(&["/MEMORY".into()]).file(
        SCRIPT_FILE,
        create_soak_script(visit_count, frames_per_visit).to_bytes(Action::Dump),
    );
    let job = job.with_free_memory(FREE_KILOBYTES).timeout(Duration::from_secs(1800));
    let outcome = emulator.run(&job).unwrap();
    let (run, text) = (&outcome.runs()[0], outcome.runs()[0].text());
    assert_eq!(run.code, 0, "in {emulator}: {text}{}", TEST_BUILD.functions.describe_faults(&text));
    let free: Vec<_> = text.lines().filter(|line| line.ends_with("bytes free")).collect();
    assert_eq!(free, vec![free[0]; visit_count as usize + 1], "in {emulator}");
}

#[test]
fn every_scene_runs_in_450_kb_without_leaks() {
    for emulator in common::list_emulators() {
        assert_no_fault_or_leak(&emulator, SCENE_COUNT, 100);
    }
}

#[test]
#[ignore = "part of `make test-full`"]
fn thirty_minutes_of_random_input_cause_no_fault_or_leak_in_full_run() {
    assert_no_fault_or_leak(&Emulator::dosbox_x(), 60, 30 * 70);
}

/// The host build checks for integer overflow, and bounds-checks every far access.
#[test]
fn random_input_does_not_panic_in_any_scene_on_host() {
    let script = create_soak_script(SCENE_COUNT, if is_full_run() { 10_000 } else { 1500 });
    let script = script.clone().shot(script.last_frame());
    let shots = play_showcase_on_host(&script);
    let menu = play_showcase_on_host(&Script::default().shot(TRANSITION_FRAME_COUNT));
    // The last frame must show the title screen, whose top rows are the logo.
    let difference_count =
        shots[0].pixels[..320 * 60].iter().zip(&menu[0].pixels).filter(|(a, b)| a != b).count();
    assert!(difference_count < 320 * 6, "{difference_count}");
}

#[test]
fn insufficient_memory_prints_required_amount() {
    let job = Job::new()
        .file("TREIZE.EXE", &**RELEASE_BUILD)
        .with_free_memory(FREE_KILOBYTES - 5)
        .run("TREIZE.EXE", &[]);
    let outcome = Emulator::dosbox_x().run(&job).unwrap();
    let run = &outcome.runs()[0];
    assert_eq!((run.code, &*run.text()), (1, "This program needs 450 KB of free memory.\n"));
}
