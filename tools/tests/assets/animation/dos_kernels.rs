//! Compares the animation kernels on DOS with the host's implementations, on a seeded character.

use std::fmt::Write;

use cargo_treize::cargo::Build;
use cargo_treize::emulator::Job;
use treize::math::Rng;

use super::create_directory;
use crate::common::{list_emulators, run_and_read_stdout, run_on_host};
use crate::get_texel;

const ELEMENT_COUNT: usize = 9;
const KEYFRAME_COUNT: u32 = 4;
const EASINGS: [&str; 7] = ["", "", "ease", "ease in", "ease out", "ease 3 0.25", "cut"];

const MAIN: &str = r#"#![no_std]
use assets::{RigDollElement, RigDollGesture, RigDollPosition, RigPosition};
use treize::anim::{Animator, Named, Names};
use treize::prelude::*;

treize::assets!();

/// Moves `animator` at random, and prints checksums of its joints, its vertices and its pixels.
fn print_step<N: Names>(
    animator: &mut Animator<N>,
    joints: &[N::Position],
    rng: &mut Rng,
) -> Result<(), Error> {
    if rng.chance(1, 3) {
        animator.at = Point::new(rng.range(-60..100), rng.range(-60..100)).into();
        animator.scale = Fixed::ratio(*rng.pick(&[3, 8, 8, 21]).unwrap(), 8);
        animator.angle = rng.angle();
        animator.is_mirrored = rng.chance(1, 2);
    }
    animator.advance(Fixed::from_bits(rng.range(-0x1_0000..0x3_0000)));
    let mut checksum: i32 = 0;
    let mut add = |value: i32| checksum = checksum.wrapping_mul(31).wrapping_add(value);
    for &joint in joints {
        let Affine { a, b, c, d, offset } = animator.position(joint);
        [a, b, c, d, offset.x, offset.y].into_iter().for_each(|entry| add(entry.to_bits()));
    }
    animator.each_outline(|vertices, colour| {
        add(colour.into());
        vertices.iter().for_each(|vertex| add(vertex.x.to_bits() ^ vertex.y.to_bits().rotate_left(9)));
    });
    let mut surface = Surface::new(32, 32)?;
    animator.draw(&mut surface.canvas());
    let mut drawn_count: i32 = 0;
    for colour in surface.bounds().points().filter_map(|point| surface.pixel(point)) {
        add(colour.into());
        drawn_count += i32::from(colour != 0);
    }
    println!("{drawn_count} {checksum}");
    Ok(())
}

fn main() -> Result<(), Error> {
    let (cutscene, character) = (assets::RIG.load()?, assets::RIG_DOLL.load()?);
    let (mut film, mut doll) = (Animator::new(&cutscene)?, Animator::new(&character)?);
    let rng = &mut Rng::new(5);
    for _ in 0..200 {
        let (gesture, blend) = (*rng.pick(RigDollGesture::ALL).unwrap(), rng.range(0..6) as u16);
        match rng.below(12) {
            0 => doll.play(gesture, blend),
            1 => doll.play_over(gesture, blend),
            2 => doll.stop(gesture, blend),
            3 => doll.set_hidden(*rng.pick(RigDollElement::ALL).unwrap(), rng.chance(1, 3)),
            _ => {}
        }
        print_step(&mut doll, RigDollPosition::ALL, rng)?;
        print_step(&mut film, RigPosition::ALL, rng)?;
    }
    Ok(())
}
"#;

/// Returns the keyframe set of element `index`, with its parts and the next element's joint.
fn generate_series(rng: &mut Rng, index: usize) -> String {
    let (mut text, joint) = (String::new(), index + 1);
    for key in 0..KEYFRAME_COUNT {
        write!(text, "key k{key}\nposition p_e{joint}").unwrap();
        if key == 0 && index > 0 {
            write!(text, " on p_e{}", rng.range(1..=index as i32)).unwrap();
        }
        if key == 0 || index.is_multiple_of(2) {
            write!(text, " {} {}", rng.range(-12..12), rng.range(-12..12)).unwrap();
        }
        match index % 4 {
            0 => write!(text, " rotation {}", rng.range(-900..900)).unwrap(),
            1 => {}
            // These angles are at the ends of the sine table.
            2 => write!(text, " angle {}", rng.pick(&[0.0, 89.9, 90.0, -90.1, 180.0]).unwrap())
                .unwrap(),
            _ => write!(text, " angle {}", rng.range(-170..170)).unwrap(),
        }
        if index % 3 == 2 {
            let mirroring: &str = if rng.chance(1, 2) { "mirrored" } else { "" };
            write!(text, " scale 0.{} {mirroring}", rng.range(5..10)).unwrap();
        }
        for part in ["fill body", "line trim"] {
            if key == 0 || rng.chance(1, 2) {
                write!(text, "\n{part} {} M", rng.range(1..200)).unwrap();
                (0..10).for_each(|_| write!(text, " {}.3", rng.range(-20..20)).unwrap());
            }
        }
        if key == 0 && index == 3 {
            text += "\nsprite badge badge";
        }
        text += if key == 2 { "\nhide trim\n" } else { "\n" };
    }
    text
}

/// Returns tracks for most elements, each of which may end with a `loop` row if `may_loop`.
fn generate_tracks(rng: &mut Rng, may_loop: bool) -> String {
    let mut text = String::new();
    for index in 0..ELEMENT_COUNT {
        if index > 0 && rng.chance(1, 4) {
            continue;
        }
        writeln!(text, "pilot a_e{index}").unwrap();
        let mut frame: i32 = rng.range(0..5);
        for _ in 0..rng.range(2..9) {
            let (key, easing) = (rng.below(KEYFRAME_COUNT), rng.pick(&EASINGS).unwrap());
            writeln!(text, "{frame} k{key} {easing}").unwrap();
            frame += rng.range(1..9);
        }
        if may_loop && rng.chance(3, 4) {
            writeln!(text, "{frame} loop").unwrap();
        }
    }
    text
}

#[test]
fn seeded_character_matches_on_dos_and_host() {
    let rng = &mut Rng::new(1);
    let mut files: Vec<(String, String)> = (0..ELEMENT_COUNT)
        .map(|index| (format!("doll.perso/e{index}.serie"), generate_series(rng, index)))
        .collect();
    files.push(("doll.perso/base.serie".into(), "position p_e0 0 0".into()));
    for (name, header) in [("walk", "loop\n"), ("wave", ""), ("nod", "")] {
        let text: String = header.to_owned() + &generate_tracks(rng, false);
        files.push((format!("doll.perso/{name}.pilou"), text));
    }
    files.push(("doll.perso/doll.pilote".into(), generate_tracks(rng, true)));
    files.push(("stage.serie".into(), "position p_doll 5 5\nposition p_peg 9 2 angle 30".into()));
    let timeline = "frames 300\nat 40 attach doll.p_e5 to p_peg\n\
                    at 80 attach doll.p_e6 to doll.p_e1 place\nat 120 detach doll.p_e5";
    files.push(("rig.pilote".into(), timeline.into()));
    let files: Vec<(&str, &str)> =
        files.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect();
    let directory =
        create_directory("kernels", "rig.ani", &files).with_image("badge.pcx", 6, 4, get_texel);

    let (game, build) = (directory.game("rig", MAIN), Build::default());
    let expected: String = run_on_host(&game, &build, &[]);
    let visible_count: usize = expected.lines().filter(|line| !line.starts_with("0 ")).count();
    assert!((100..350).contains(&visible_count), "{visible_count} of 400 frames draw a pixel");
    let job = Job::new().file("RIG.EXE", game.build(&build).unwrap().bytes).run("RIG.EXE", &[]);
    for emulator in list_emulators() {
        assert_eq!(run_and_read_stdout(&emulator, &job), expected, "in {emulator}");
    }
}
