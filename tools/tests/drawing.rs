//! Drawing, image files and maps: DOS, the host and reference implementations agree on seeded
//! cases.

mod common;

use cargo_treize::emulator::{Emulator, Job, Machine, Pc, Video};
use cargo_treize::script::Script;

#[test]
fn tiles_fills_and_blits_match_reference() {
    common::assert_drawing_matches_reference("tiles", 120);
}

#[test]
fn sprite_draw_options_match_reference() {
    common::assert_drawing_matches_reference("sprites", 400);
}

#[test]
fn backdrop_dirty_redraw_matches_full_redraw() {
    common::assert_drawing_matches_reference("backdrop", 100);
}

#[test]
fn scrolling_backdrop_matches_full_redraw() {
    common::assert_drawing_matches_reference("scrolling", 240);
}

#[test]
fn present_with_shadow_matches_back_buffer() {
    let (game, mut build) = common::open_test_program("present");
    let expected = common::run_on_host(&game, &build, &["130"]);
    // A test build uses the shadow whatever the speed of the emulator's video memory.
    build.harness = true;
    let program = game.build(&build).unwrap().bytes;
    let job = Job::new().file("PRESENT.EXE", program).run("PRESENT.EXE", &["130"]);
    for emulator in common::list_emulators() {
        assert_eq!(common::run_and_read_stdout(&emulator, &job), expected, "in {emulator}");
    }
}

#[test]
fn tile_and_image_layers_match_reference() {
    common::assert_drawing_matches_reference("layers", 40);
}

#[test]
fn affine_layers_and_effects_match_reference() {
    common::assert_drawing_matches_reference("affine", 120);
}

#[test]
fn shapes_match_reference() {
    common::assert_drawing_matches_reference("shapes", 50);
}

#[test]
fn text_matches_reference() {
    common::assert_drawing_matches_reference("text", 100);
}

#[test]
fn colour_tables_match_on_dos_and_host() {
    common::assert_passes_on_host_and_emulators("palettes", &[]);
}

#[test]
fn pcx_loading_and_errors_match_on_dos_and_host() {
    let report = common::assert_passes_on_host_and_emulators(
        "pcx",
        &[if common::is_full_run() { "1000" } else { "120" }],
    );
    for message in [
        "TEST.PCX: over the limit of 4096x4096",
        "TEST.PCX: too large for the free memory",
        "TEST.PCX: in true colour",
        "TEST.PCX: not a PCX file",
        "TEST.PCX: truncated in its header",
        "TEST.PCX: truncated or corrupt in its pixels",
        "TEST.PCX: not found",
        "NEW.PCX: not found",
    ] {
        assert!(report.contains(message), "no `{message}` in:\n{report}");
    }
}

#[test]
fn collision_and_csv_loading_match_on_dos_and_host() {
    let (game, build) = common::open_test_program("maps");
    common::run_on_host(&game, &build, &["3000"]);

    let report = common::assert_passes_on_host_and_emulators(
        "maps",
        &[if common::is_full_run() { "40" } else { "6" }],
    );
    let lines: Vec<_> = report.lines().collect();
    let collision_count: u32 = lines[0].split(' ').next().unwrap().parse().unwrap();
    assert!(collision_count > 100, "too few collisions: {report}");
    let errors = [
        "LEVEL001.CSV, row 12, column 3: this row is shorter",
        "LEVEL001.CSV, row 12, column 2: not an integer",
        "LEVEL001.CSV, row 12, column 3: there is no such tile",
        "LEVEL001.CSV: not found",
    ];
    for (index, error) in errors.into_iter().enumerate() {
        assert!(lines[1 + index].starts_with(error), "{report}");
    }
}

#[test]
fn grid_drawing_matches_reference_and_pathfinding_matches_host() {
    common::assert_drawing_matches_reference("grids", 10);
}

#[test]
fn panned_display_matches_host_on_vga_and_svga() {
    let (game, build) = common::open_test_program("scrolling");
    let script = (1..if common::is_full_run() { 600 } else { 200 }).step_by(5);
    let script = script.fold(Script::default(), Script::shot);
    let expected = script.play_on_host(&game, &build).unwrap();
    for video in [Video::Vga, Video::Svga] {
        let machine = Machine { video, ..Pc::I386.to_machine() };
        let shots = script.play(&game, &build, &Emulator::DosBoxX(machine)).unwrap();
        let mismatch = shots.iter().zip(&expected).position(|(shot, expected)| shot != expected);
        assert_eq!((shots.len(), mismatch), (expected.len(), None), "on {machine}");
    }
}
