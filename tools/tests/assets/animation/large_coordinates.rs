//! Shapes and positions that scaling takes beyond the range of `Fixed`.

use super::*;
use crate::common::assert_error_contains;
use crate::render_pixels;

/// The colour with which `render_pixels` clears its canvas.
const BACKGROUND: u8 = 254;

#[test]
fn large_shape_covers_the_canvas_at_every_scale() {
    for scale in 1..=64 {
        let stage: String = format!("position p_box 0 0 scale {scale}");
        for path in [
            "M 0,0 H 1280 V 1280 H 0 Z",
            "M -640,-640 H 640 V 640 H -640 Z",
            "M -2047,-2047 H 2047 V 2047 H -2047 Z",
        ] {
            let files = [("stage.serie", &*stage), ("box.serie", &format!("fill a 7 {path}"))];
            let shot = LoadedAnimation::from_files("large-shape", "zoom.ani", &files);
            assert_eq!(
                render_pixels(8, 8, |canvas| shot.create_player().draw(canvas)),
                [7; 64],
                "scale {scale}"
            );
        }
    }
}

#[test]
fn large_edges_match_exact_geometry() {
    let (mut rng, mut edge_count) = (Rng::new(9), 0);
    for _ in 0..200 {
        // The triangle's origin is far from the canvas, and one edge passes through the canvas.
        let (scale, angle) = (rng.range(20..=64), rng.range(0..4) * 90);
        let [x, y, run, rise] = [(); 4].map(|()| rng.range(300..1000));
        let stage: String = format!(
            "position p_zoom 16 16 scale {scale} angle {angle}\nposition p_box on p_zoom {x} {y}"
        );
        let shape: String = format!(
            "fill a 7 M {},{} l {},{} H {} Z",
            -x - run,
            -y - rise,
            2 * run,
            2 * rise,
            -x - run
        );
        let files = [("stage.serie", &*stage), ("box.serie", &*shape)];
        let shot = LoadedAnimation::from_files("large-edges", "zoom.ani", &files);
        let pixels = render_pixels(32, 32, |canvas| shot.create_player().draw(canvas));
        let (sin, cos) =
            (f64::from(rise).atan2(run.into()) + f64::from(angle).to_radians()).sin_cos();
        for (pixel, &colour) in Rect::new(0, 0, 32, 32).points().zip(&pixels) {
            let depth: f64 = (f64::from(pixel.y) - 15.5) * cos - (f64::from(pixel.x) - 15.5) * sin;
            assert!(depth.abs() < 1.0 || (colour == 7) == (depth > 0.0), "{stage}\n{shape}");
        }
        edge_count += u32::from(pixels.contains(&7) && pixels.contains(&BACKGROUND));
    }
    assert_eq!(edge_count, 200);
}

#[test]
fn long_line_is_drawn() {
    let files = [
        ("stage.serie", "position p_wire 0 1 scale 64"),
        ("wire.serie", "line a 7 M -2000,0 H 2000"),
    ];
    let shot = LoadedAnimation::from_files("long-line", "zoom.ani", &files);
    let expected = [[BACKGROUND; 2], [7; 2], [BACKGROUND; 2]].concat();
    assert_eq!(render_pixels(2, 3, |canvas| shot.create_player().draw(canvas)), expected);
    assert_eq!(collect_outlines(&mut shot.create_player())[0].0[0], [-32_768.0, 1.0]);
}

#[test]
fn distant_position_does_not_wrap_onto_the_canvas() {
    let stage = "position p_zoom 0 0 scale 64\nposition p_far on p_zoom 1024 0\nposition p_near on p_far -1024 0.125";
    let files =
        [("stage.serie", stage), ("far.serie", "fill a 7 M 0,0 h 9 v 9 h -9 Z\nsprite b big_bat")];
    let shot = LoadedAnimation::from_files("distant-position", "zoom.ani", &files);
    let mut player: Player = shot.create_player();
    assert_eq!(render_pixels(8, 8, |canvas| player.draw(canvas)), [BACKGROUND; 64]);
    assert_near(shot.get_joint_position(&mut player, "p_far"), [32_768.0, 0.0]);
    assert_near(shot.get_joint_position(&mut player, "p_near"), [0.0, 8.0]);
}

#[test]
fn animator_scale_enlarges_a_shape_beyond_the_range_of_fixed() {
    let files = [("box.serie", "fill a 7 M 0,0 H 1280 V 1280 H 0 Z")];
    let shot = LoadedAnimation::from_files("animator-scale", "zoom.ani", &files);
    let mut player: Player = shot.create_player();
    for scale in (1..300).chain([32_767, 1]) {
        player.scale = Fixed::from_int(scale);
        assert_eq!(render_pixels(8, 8, |canvas| player.draw(canvas)), [7; 64], "scale {scale}");
    }
}

#[test]
fn wide_and_narrow_paths_give_the_same_vertices() {
    let mut files: Vec<(&str, &str)> = read_example_files()
        .into_iter()
        .map(|(name, text)| (name, text.split_once('\n').unwrap().1))
        .collect();
    let narrow = LoadedAnimation::from_files("narrow-path", "hello.ani", &files);
    files.push(("far.serie", "position p_zoom 0 0 scale 64\nposition p_out on p_zoom 8000 0"));
    let wide = LoadedAnimation::from_files("wide-path", "hello.ani", &files);
    for frame in (0..72).map(f64::from) {
        assert_eq!(
            collect_outlines(&mut wide.create_player_at(frame)),
            collect_outlines(&mut narrow.create_player_at(frame))
        );
    }
}

#[test]
fn excessive_total_scale_returns_error() {
    let stage = "position p_a scale 64\nposition p_b on p_a scale 64\nposition p_c on p_b scale 8";
    let directory: TestDirectory =
        create_directory("total-scale", "zoom.ani", &[("stage.serie", stage)]);
    let error = try_compile(&directory.0.join("zoom.ani")).err().expect("32,768 is over the limit");
    assert_error_contains(error, &["stage.serie, line 4:", "`p_c`", "32768", "32000"]);
}

#[test]
fn large_sprite_covers_the_canvas_at_every_scale() {
    let picture = Surface::from_fn(1280, 8, |_, _| 7).unwrap();
    for scale in 1..=64 {
        let stage: String = format!("position p_box 0 0 scale {scale}");
        let files = [("stage.serie", &*stage), ("box.serie", "sprite a big_bat")];
        let directory: TestDirectory = create_directory("large-sprite", "zoom.ani", &files);
        let compiled: CompiledAnimation =
            try_compile(&directory.0.join("zoom.ani")).unwrap().remove(0);
        let sprite = Sprite::from_sheet(&picture, &Default::default()).unwrap();
        let animation: Animation<Numbers> = Animation::new(compiled.tables, vec![sprite]);
        let mut player: Player = Animator::new(&animation).unwrap();
        assert_eq!(render_pixels(4, 4, |canvas| player.draw(canvas)), [7; 16], "scale {scale}");
    }
}
