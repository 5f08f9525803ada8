//! Backward compatibility of version 1 animation files.

use super::*;
use crate::common::get_repository_path;

#[test]
fn version_1_cutscene_with_every_statement_plays_unchanged() {
    let shot = LoadedAnimation::new(
        try_compile(&get_repository_path("tests/stored/crane.ani")).unwrap().remove(0),
    );
    assert_eq!((shot.animation.rate(), shot.create_player().frames()), (12, Fixed::from_int(20)));
    // The two beaks, the egg, and the colours from back to front.
    let (first, reordered) = (&[7, 255, 9, 5, 6, 100, 101][..], &[7, 5, 6, 100, 101, 9][..]);
    for (frame, expected_positions, order) in [
        (1, [[44.25, 100.0], [173.88, 85.22], [5.0, 5.0]], first),
        (3, [[69.41, 94.34], [168.69, 88.69], [5.0, 5.0]], first),
        (5, [[68.06, 92.61], [173.88, 85.22], [68.06, 92.61]], first),
        (7, [[47.39, 96.94], [168.69, 88.69], [47.39, 96.94]], first),
        (8, [[78.0, 100.0], [164.0, 100.0], [5.0, 5.0]], first),
        (10, [[70.0, 92.0], [180.0, 84.0], [5.0, 5.0]], reordered),
        (14, [[70.0, 92.0], [180.0, 84.0], [65.0, 105.0]], &[7, 5, 6, 9]),
        (16, [[70.0, 92.0], [164.0, 100.0], [65.0, 105.0]], reordered),
    ] {
        let player = &mut shot.create_player_at(frame.into());
        for (name, expected_position) in
            ["bird.p_beak", "twin.p_beak", "p_egg"].into_iter().zip(expected_positions)
        {
            assert_near(shot.get_joint_position(player, name), expected_position);
        }
        assert_eq!(collect_colours(player), order, "frame {frame}");
    }
    assert_eq!(collect_outlines(&mut shot.create_player())[2].0, [[5.0, 5.0], [9.0, 5.0]]);
    assert_eq!(crate::render_pixels(3, 1, |canvas| shot.create_player().draw(canvas)), [4, 5, 6]);

    let (mut player, mut events) = (shot.create_player(), Vec::new());
    for frame in 1..=20 {
        player.advance(Fixed::ONE);
        events.extend(player.events().map(|event| (frame, &*shot.events[usize::from(event)])));
    }
    assert_eq!(events, [(10, "call"), (14, "call"), (18, "end")]);
}
