//! Rotations of more than half a turn.

use super::*;
use crate::common::assert_error_contains;

/// Returns a series whose keys `a` and `b` give `p_arm` these words.
fn format_series(start: &str, end: &str) -> String {
    format!(
        "key a\nposition p_arm {start}\nposition p_hand on p_arm 100 0\nkey b\nposition p_arm {end}"
    )
}

#[test]
fn rotation_interpolates_the_written_degrees() {
    for (start, end, start_degrees, end_degrees) in [
        ("angle 0", "rotation 360", 0.0, 360.0),
        ("angle 0", "rotation 270", 0.0, 270.0),
        ("rotation 90", "angle -900", 90.0, -900.0),
        ("to 0 5", "rotation 450", 90.0, 450.0),
        ("angle 0", "angle 270", 0.0, -90.0),
        ("angle 350", "angle 10", -10.0, 10.0),
    ] {
        let series: String = format_series(start, end);
        let files = [("bones.serie", &*series), ("a.pilote", "pilot a_bones\n0 a\n32 b")];
        let shot = LoadedAnimation::from_files("rotation", "spin.ani", &files);
        for frame in (0..=32).map(f64::from) {
            let degrees: f64 = start_degrees + (end_degrees - start_degrees) * frame / 32.0;
            let (sin, cos) = degrees.to_radians().sin_cos();
            assert_near(
                shot.get_joint_position(&mut shot.create_player_at(frame), "p_hand"),
                [100.0 * cos, 100.0 * sin],
            );
        }
    }
}

#[test]
fn lost_full_turn_returns_error() {
    for (start, end, rows, is_rejected) in [
        ("angle 0", "angle 360", "0 a\n9 b", true),
        ("angle -0.1", "angle 359.9", "0 b\n9 a", true),
        ("angle -200", "angle 200", "0 a hold 2 ease\n9 b", true),
        ("to 5 0", "angle 720", "0 a\n9 b", true),
        ("angle 0", "angle 360", "0 a\n9 play end", true),
        ("angle 0", "angle 359", "0 a\n9 b", false),
        ("to -5 -1", "angle 200", "0 a\n9 b", false),
        ("angle 0", "angle 360", "0 a cut\n9 b", false),
        ("angle 0", "angle 360", "0 a hold 9\n9 b\n20 loop", false),
    ] {
        let (series, pilot) = (format_series(start, end), format!("pilot a_bones\n{rows}"));
        let files =
            [("bones.serie", &*series), ("a.pilote", &pilot), ("end.pilou", "pilot a_bones\n0 b")];
        let directory: TestDirectory = create_directory("lost-turn", "spin.ani", &files);
        let error = try_compile(&directory.0.join("spin.ani")).err();
        assert_eq!(error.is_some(), is_rejected, "{start}, {end}, {rows:?}");
        if let Some(error) = error {
            assert_error_contains(
                error,
                &["a.pilote, line 4: `p_arm`", "bones.serie", "write `rotation`"],
            );
        }
    }
}
