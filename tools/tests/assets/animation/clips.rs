//! Tests of clip playback, layering and blending on a standalone character.

use treize::gfx::ColourMap;

use super::*;
use crate::render_pixels;

fn create_walker(test: &str) -> LoadedAnimation {
    let files = [
        (
            "bones.serie",
            "group 1 legs\ngroup 2 arms\nkey rest\nposition p_foot group 1\nposition p_hand group 2\n\
             line sleeve 7 group 2 M 0,0 h 1\n\
             key back\nposition p_foot -24 0\nposition p_hand -10 0\n\
             key up\nposition p_hand 0 -40\nline sleeve M 0,0 h 41",
        ),
        ("walk.pilou", "loop\ntravel 24 0\npilot a_bones\n0 rest\n12 back\nat 0 event step"),
        ("wave.pilou", "frames 8\npilot a_arms\n0 up\nat 8 event done"),
        ("shrug.pilou", "loop\npilot a_arms\n0 back"),
    ];
    LoadedAnimation::from_files(test, "walker.perso", &files)
}

#[test]
fn layered_clip_blends_in_and_out_without_moving_base_clip_joints() {
    let walker = create_walker("over");
    let [walk, wave] = ["walk", "wave"].map(|name| find_index(&walker.clips, name));
    let mut player = walker.create_player();
    (player.scale, player.is_mirrored) = (fixed!(2), true);
    let (mut heights, mut events) = (Vec::new(), Vec::new());
    for frame in 0..16 {
        player.play(walk, 0);
        if frame == 2 {
            player.play_over(wave, 4);
        }
        assert_near(
            walker.get_joint_position(&mut player, "p_foot"),
            [-48.0 * f64::from(frame / 12), 0.0],
        );
        assert_eq!(player.is_playing(wave), (2..10).contains(&frame));
        heights.push(-walker.get_joint_position(&mut player, "p_hand")[1].round() as i32);
        player.advance(Fixed::ONE);
        events.extend(player.events().map(|event| (frame, &*walker.events[usize::from(event)])));
    }
    assert_eq!(heights, [0, 0, 0, 13, 40, 68, 80, 80, 80, 80, 80, 68, 40, 13, 0, 0]);
    assert_eq!(events, [(0, "step"), (9, "done"), (11, "step")]);
    assert_near(to_coordinates(player.at), [-64.0, 0.0]);
}

#[test]
fn clip_transitions_keep_joints_and_outlines_continuous() {
    let (walker, mut rng) = (create_walker("blends"), Rng::new(9));
    let mut player = walker.create_player();
    let pose = |player: &mut Player| {
        [walker.get_joint_position(player, "p_hand"), collect_outlines(player)[0].0[1]]
    };
    let mut highest = 0_f64;
    for _ in 0..3000 {
        let (before, gesture, blend) =
            (pose(&mut player), rng.below(3) as u8, 1 + rng.below(6) as u16);
        match rng.below(3) {
            0 => player.play(gesture, blend),
            1 => player.play_over(gesture, blend),
            _ => player.stop(gesture, blend),
        }
        pose(&mut player)
            .into_iter()
            .zip(before)
            .for_each(|(now, before)| assert_near(now, before));
        player.advance(rng.fixed(fixed!(-2)..fixed!(3)));
        highest = highest.min(before[0][1]);
    }
    assert_eq!(highest, -40.0);
}

#[test]
fn animators_of_one_character_have_independent_state() {
    let walker = create_walker("shared");
    let (mut first, mut second) = (walker.create_player(), walker.create_player());
    let red = ColourMap::IDENTITY.with_ramp(7, 9, 1);
    first.at = Point::new(3, 40).into();
    first.play(find_index(&walker.clips, "wave"), 0);
    second.parent = first.position(find_index(&walker.joints, "p_hand"));
    (second.colours, second.is_mirrored, second.scale) = (Some(&red), true, fixed!(2));
    assert_eq!(render_pixels(5, 1, |canvas| second.draw(canvas)), [254, 9, 9, 9, 254]);
    second.set_hidden(1, true);
    assert_eq!((collect_colours(&mut first), collect_colours(&mut second)), (vec![7], vec![]));
}
