//! Builds games that use the generated animation names and sprite elements.

use cargo_treize::cargo::Build;
use cargo_treize::emulator::Job;

use super::create_example;
use crate::common::{list_emulators, run_and_read_stdout, run_on_host};
use crate::get_texel;

const MAIN: &str = r#"#![no_std]
#![deny(warnings)]
use assets::{HelloRobotEvent as Event, HelloRobotGesture as Gesture, HelloRobotPosition as Position};
use treize::anim::Animator;
use treize::prelude::*;

treize::assets!();

fn main() -> Result<(), Error> {
    let character = assets::HELLO_ROBOT.load()?;
    let mut robot = Animator::new(&character)?;
    robot.at = Point::new(20, 60).into();
    robot.play_over(Gesture::Wave, 4);
    while !robot.happened(Event::Beep) {
        robot.tick();
    }
    let (mut surface, hand) = (Surface::new(64, 64)?, robot.place(Position::Hand).round());
    robot.draw(&mut surface.canvas());
    println!("{} {} {}", hand.x, hand.y, surface.pixel(hand + Point::new(1, -6)).unwrap_or(0));
    Ok(())
}
"#;

#[test]
#[ignore = "part of `make test-full`"]
fn character_with_sprite_element_matches_on_dos_and_host_in_full_run() {
    let order = "pilote 1\norder hand";
    let directory = create_example("game")
        .with_image("tools/Big torch.pcx", 16, 8, get_texel)
        .file("assets.txt", "tools/Big torch.pcx: anchor 0 4")
        .file("hello.ani/robot.perso/hand.serie", "serie 1\nsprite torch tools/big_torch")
        .file("hello.ani/robot.perso/torch.pilote", order);
    let (game, build) = (directory.game("robot", MAIN), Build::default());
    // The arm is at −70°, so that pixel's centre is 5.7 along the torch and 0.5 above its middle.
    let expected = format!("32 17 {}\n", get_texel(5, 3));
    assert_eq!(run_on_host(&game, &build, &[]), expected);
    let job = Job::new().file("ROBOT.EXE", game.build(&build).unwrap().bytes).run("ROBOT.EXE", &[]);
    for emulator in list_emulators() {
        assert_eq!(run_and_read_stdout(&emulator, &job), expected, "in {emulator}");
    }
}

const ZOOM_MAIN: &str = r#"#![no_std]
use treize::anim::Animator;
use treize::prelude::*;

treize::assets!();

fn main() -> Result<(), Error> {
    let shot = assets::ZOOM.load()?;
    let mut animator = Animator::new(&shot)?;
    for frame in 0..=8 {
        let mut surface = Surface::new(16, 16)?;
        animator.seek(Fixed::from_int(frame));
        animator.draw(&mut surface.canvas());
        let pixels = surface.bounds().points().filter_map(|point| surface.pixel(point));
        println!("{}", pixels.zip(1..).map(|(colour, weight)| i32::from(colour) * weight).sum::<i32>());
    }
    Ok(())
}
"#;

#[test]
#[ignore = "part of `make test-full`"]
fn large_rotating_shapes_match_on_dos_and_host_in_full_run() {
    let stage = "serie 1\nkey a\nposition p_zoom 8 8 scale 51\nposition p_box on p_zoom 900 0\n\
                 key b\nposition p_zoom rotation 400";
    let shapes = "serie 1\nfill a 7 M -900,0 h 1280 v 1280 Z\nline b 9 M -2000,0 H 0";
    let directory = create_example("zoom-game")
        .file("zoom.ani/stage.serie", stage)
        .file("zoom.ani/box.serie", shapes)
        .file("zoom.ani/zoom.pilote", "pilote 1\npilot a_stage\n0 a\n8 b");
    let (game, build) = (directory.game("zoom", ZOOM_MAIN), Build::default());
    let expected: String = run_on_host(&game, &build, &[]);
    assert_eq!(expected.lines().filter(|&checksum| checksum != "0").count(), 9, "{expected}");
    let job = Job::new().file("ZOOM.EXE", game.build(&build).unwrap().bytes).run("ZOOM.EXE", &[]);
    for emulator in list_emulators() {
        assert_eq!(run_and_read_stdout(&emulator, &job), expected, "in {emulator}");
    }
}
