//! Tests of SVG path parsing and of morphing between keyframes.

use super::*;
use crate::render_pixels;

fn load_static_shape(test: &str, series: &str) -> LoadedAnimation {
    LoadedAnimation::from_files(test, "a.ani", &[("a.serie", series)])
}

fn compile_path(test: &str, path: &str) -> Vec<Coordinates> {
    collect_outlines(&mut load_static_shape(test, &format!("line a 1 {path}")).create_player())
        .remove(0)
        .0
}

/// Returns the distance from `point` to the nearest edge of `polygon`.
fn distance_to_polyline(point: Coordinates, polygon: &[Coordinates]) -> f64 {
    let to_edge = |edge: &[Coordinates]| {
        let (a, along) = (edge[0], [edge[1][0] - edge[0][0], edge[1][1] - edge[0][1]]);
        let dot = (point[0] - a[0]) * along[0] + (point[1] - a[1]) * along[1];
        let t = (dot / (along[0].powi(2) + along[1].powi(2)).max(1e-9)).clamp(0.0, 1.0);
        distance(point, [a[0] + t * along[0], a[1] + t * along[1]])
    };
    polygon.windows(2).map(to_edge).fold(f64::MAX, f64::min)
}

#[test]
fn equivalent_svg_paths_give_same_points() {
    for spellings in [
        &[
            "M 10 20 L 30 20 L 30 -5.5 L 0.5 -5 Z",
            "m 10,20 20,0 0,-25.5 -29.5,0.5 z",
            "M1e1+2E+1H30V-55e-1l-29.5.5z",
            "d=\"M 10,20 h 2e1 v -25.5 L .5-5 Z\"",
            "\n  M 10,20 30,\n 20 # a comment\n V -5.5\nL 0.5,-5\nz",
        ][..],
        &["M 0 0 C 0 30 30 30 30 0 C 30 -30 60 -30 60 0", "m0 0c0 30 30 30 30 0s30-30 30 0"],
        &[
            "M 0 0 C 10 20 20 20 30 0 40 -20 50 -20 60 0",
            "M 0 0 Q 15 30 30 0 T 60 0",
            "m0 0q15 30 30 0t30 0",
        ],
        &["M 0 0 A 20 20 0 0 1 40 0", "m0 0a20 20 0 0140 0", "M 0 0 A 1 -1 77 1 1 40 0"],
        &["M 0 0 L 9 9", "M 0 0 A 0 5 0 0 0 9 9"],
    ] {
        let expected = compile_path("spellings", spellings[0]);
        for spelling in spellings {
            let actual = compile_path("spellings", spelling);
            assert_eq!(actual.len(), expected.len(), "{spelling}");
            actual
                .iter()
                .zip(&expected)
                .for_each(|(&actual, &expected)| assert_near(actual, expected));
        }
    }
}

/// Each arc is made from its centre, which the path does not give.
#[test]
fn svg_arc_stays_within_tolerance_of_ellipse() {
    let mut rng = Rng::new(8);
    for _ in 0..60 {
        let [rx, ry, tilt, start] =
            [5..90, 5..90, -180..180, 0..360].map(|range| f64::from(rng.range(range)));
        let sweep = f64::from(rng.range(10..350) * rng.pick(&[-1, 1]).unwrap());
        let get_arc_point = |t: f64| {
            let ((y, x), (sin, cos)) =
                ((start + sweep * t).to_radians().sin_cos(), tilt.to_radians().sin_cos());
            [rx * x * cos - ry * y * sin, rx * x * sin + ry * y * cos]
        };
        let ([x, y], [to_x, to_y]) = (get_arc_point(0.0), get_arc_point(1.0));
        let (large, clockwise) = (u8::from(sweep.abs() > 180.0), u8::from(sweep > 0.0));
        let path = format!("M {x} {y} A {rx} {ry} {tilt} {large} {clockwise} {to_x} {to_y}");
        let (actual, exact): (_, Vec<_>) = (
            compile_path("arcs", &path),
            (0..=400).map(|step| get_arc_point(f64::from(step) / 400.0)).collect(),
        );
        assert!(exact.iter().all(|&point| distance_to_polyline(point, &actual) < 0.4), "{path}");
        assert!(actual.iter().all(|&point| distance_to_polyline(point, &exact) < 0.1), "{path}");
    }
}

#[test]
fn morph_between_different_point_counts_preserves_keyframe_shapes() {
    let paths = [
        "M 10,10 H 50 V 50 H 10 Z",
        // It starts at the far side, and goes the other way round.
        "M 52,52 30,6 8,52 Z",
        "M 8,30 a 22,22 0 0 1 44,0 a 22,22 0 0 1 -44,0",
    ];
    let series = (0..).zip(paths).map(|(key, path)| format!("key {key}\nfill a 1 {path}\n"));
    let files = [
        ("a.serie", &*series.collect::<String>()),
        ("a.pilote", "pilot a_a\n0 0\n8 1\n16 2\n24 0"),
    ];
    let shot = LoadedAnimation::from_files("morph", "a.ani", &files);
    let closed = |player: &mut Player| {
        let points = collect_outlines(player).remove(0).0;
        [&points[..], &points[..1]].concat()
    };
    for (key, path) in (0..).zip(paths) {
        let alone = closed(
            &mut load_static_shape("morph-key", &format!("fill a 1 {path}")).create_player(),
        );
        let actual = closed(&mut shot.create_player_at(f64::from(key * 8)));
        assert!(
            alone.iter().all(|&point| distance_to_polyline(point, &actual) < 0.1)
                && actual.iter().all(|&point| distance_to_polyline(point, &alone) < 0.1)
        );
    }
    let mut before = Vec::new();
    for frame in 0..24 {
        let pixels =
            render_pixels(60, 60, |canvas| shot.create_player_at(frame.into()).draw(canvas));
        let area = pixels.iter().filter(|&&pixel| pixel == 1).count();
        assert!((900..1700).contains(&area) && pixels != before, "frame {frame} has {area} pixels");
        before = pixels;
    }
}

#[test]
fn subpaths_fill_by_even_odd_rule_without_seams() {
    let shot = load_static_shape(
        "transparent",
        "fill a 1 M 1,1 h 8 v 8 h -8 z m 2,2 h 3 v 3 h -3 z M 12,7 h 2 v 2 h -2",
    );
    let expected = render_pixels(16, 10, |canvas| {
        canvas.fill_rect(Rect::new(1, 1, 8, 8), 1);
        canvas.fill_rect(Rect::new(3, 3, 3, 3), 254);
        canvas.fill_rect(Rect::new(12, 7, 2, 2), 1);
    });
    assert_eq!(render_pixels(16, 10, |canvas| shot.create_player().draw(canvas)), expected);
    assert_eq!(
        collect_colours(
            &mut load_static_shape("transparent", "line a #FF00ff M 0,0 h 5 m 0,3 h 5 #c0ffee")
                .create_player()
        ),
        [255; 2]
    );
}

#[test]
fn axis_statement_aligns_drawing_with_parent_joint() {
    let files = [
        ("a.serie", "position p_b 5 5 angle 180"),
        ("b.serie", "axis 100 50 to 100 70\nline a 1 M 100,50 v 20\nposition p_c 100 70"),
    ];
    let shot = LoadedAnimation::from_files("axis", "a.ani", &files);
    assert_eq!(collect_outlines(&mut shot.create_player())[0].0, [[5.0, 5.0], [-15.0, 5.0]]);
    assert_near(shot.get_joint_position(&mut shot.create_player(), "p_c"), [-15.0, 5.0]);
}

#[test]
fn sprite_element_changes_frame_mirrors_and_hides() {
    let files = [
        ("a.serie", "key a\nposition p_b 2 1\nkey b\nposition p_b mirrored"),
        ("b.serie", "key a\nsprite s big_bat\nkey b\nsprite s big_bat frame 1\nkey c\nhide s"),
        ("a.pilote", "pilot a_a\n1 a\n2 b\npilot a_b\n0 a\n1 b\n2 b\n3 c"),
    ];
    let shot = LoadedAnimation::from_files("sprite", "a.ani", &files);
    let top_rows = [0.0, 1.0, 2.0, 3.0]
        .map(|frame| render_pixels(4, 1, |canvas| shot.create_player_at(frame).draw(canvas)));
    assert_eq!(top_rows, [[254, 1, 2, 3], [254, 4, 5, 6], [6, 5, 4, 254], [254; 4]]);
}
