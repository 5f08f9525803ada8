//! Tests the animator's layers and events on hand-built plans. `tools/tests/assets` tests compiled
//! animations.

use std::collections::BTreeSet;

use treize::anim::plan::{Gesture, Hierarchy, Plan};
use treize::anim::{Animation, Animator, Numbers};
use treize::prelude::*;

fn create_gesture(frames: u16) -> Gesture {
    Gesture {
        frames,
        is_loop: false,
        travel: Vec2::ZERO,
        pilots: vec![],
        events: vec![],
        hierarchies: vec![Hierarchy { frame: 0, links: vec![], order: vec![] }],
    }
}

/// Creates a character with `gestures` and no elements.
fn create_character(gestures: impl IntoIterator<Item = Gesture>) -> Animation<Numbers> {
    let gestures = [create_gesture(1)].into_iter().chain(gestures).collect();
    let plan = Plan { rate: 70, elements: vec![], positions: vec![], gestures };
    Animation::new(plan.pack().unwrap(), vec![])
}

#[test]
fn advance_fires_same_events_as_quarter_frame_stepping_model() {
    let (mut rng, mut fired_count) = (Rng::new(3), 0);
    for _ in 0..400 {
        let (frames, is_loop) = (rng.range(1..12), rng.chance(1, 2));
        let events: Vec<_> = (0..rng.below(8))
            .map(|_| (rng.range(0..frames + 1) as u16, rng.below(4) as u8))
            .collect();
        let character = create_character([Gesture {
            is_loop,
            events: events.clone(),
            ..create_gesture(frames as u16)
        }]);
        let mut animator = Animator::new(&character).unwrap();
        animator.play(0, 0);
        let (mut current_time, end, mut has_moved) = (0, 4 * frames, false);
        for _ in 0..30 {
            let quarters = rng.range(-70..71) >> rng.range(0..5);
            let mut visited = if quarters != 0 && !has_moved { vec![current_time] } else { vec![] };
            has_moved |= quarters != 0;
            for _ in 0..quarters.abs() {
                if is_loop || (0..=end).contains(&(current_time + quarters.signum())) {
                    current_time += quarters.signum();
                    visited.push(current_time);
                }
            }
            let is_at = |time: i32, frame: u16| {
                let distance = 4 * i32::from(frame) - time;
                distance == 0 || is_loop && distance % end == 0
            };
            let fired_events =
                events.iter().filter(|event| visited.iter().any(|&time| is_at(time, event.0)));
            let expected: BTreeSet<_> = fired_events.map(|event| event.1).collect();
            animator.advance(Fixed::ratio(quarters, 4));
            assert_eq!(
                animator.events().collect::<BTreeSet<_>>(),
                expected,
                "{events:?} at {current_time}"
            );
            fired_count += expected.len();
        }
    }
    assert!(fired_count > 5000);
}

#[test]
fn play_over_evicts_oldest_layer_only_when_three_are_playing() {
    let character = create_character([100, 100, 3, 100].map(create_gesture));
    let mut animator = Animator::new(&character).unwrap();
    animator.play_over(0, 0);
    animator.play_over(1, 0);
    // Restart the short gesture as soon as it ends, as a held key would.
    for tick in 0..20 {
        animator.play_over(2, 2);
        let playing = [0, 1, 2].map(|gesture| animator.is_playing(gesture));
        assert_eq!(playing, [true; 3], "in tick {tick}");
        animator.tick();
    }
    animator.play_over(2, 0);
    animator.play_over(3, 0);
    assert_eq!([0, 1, 2, 3].map(|gesture| animator.is_playing(gesture)), [false, true, true, true]);
}

#[test]
fn stop_removes_gesture_from_base_and_override_layers() {
    let character = create_character([create_gesture(100)]);
    let mut animator = Animator::new(&character).unwrap();
    animator.play_over(0, 0);
    animator.play(0, 0);
    animator.stop(0, 0);
    assert!(!animator.is_playing(0));
}
