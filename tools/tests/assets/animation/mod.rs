//! Tests of keyframe animation, from the text files to the animator's vertices.

mod accuracy;
mod clips;
mod cutscenes;
mod dos_kernels;
mod errors;
mod game;
mod large_coordinates;
mod outlines;
mod rotation;
mod showcase;
mod stored;

use std::path::Path;

use cargo_treize::import::animation::{CompiledAnimation, GameResources, SpriteMetadata, compile};
use treize::anim::{Animation, Animator, Numbers};
use treize::prelude::*;

use super::{TestDirectory, create_palette};

type Player<'a> = Animator<'a, Numbers>;
type Coordinates = [f64; 2];

/// Creates an asset directory with `files` in `animation_name`, and prefixes each file with its
/// version header.
fn create_directory(test: &str, animation_name: &str, files: &[(&str, &str)]) -> TestDirectory {
    files.iter().fold(TestDirectory::new(&format!("anim-{test}"), ""), |directory, (name, text)| {
        let kind = name.rsplit('.').next().unwrap();
        directory.file(&format!("{animation_name}/{name}"), format!("{kind} 1\n{text}"))
    })
}

/// Returns the name and the text of each file of the manual's worked example.
fn read_example_files() -> Vec<(&'static str, &'static str)> {
    let page = include_str!("../../../../docs/animation-files.md");
    let files = page.split("\n`hello.ani/").skip(1).map(|rest| {
        let (name, rest) = rest.split_once("`\n```text\n").unwrap();
        (name, rest.split_once("```").unwrap().0)
    });
    files.collect()
}

fn create_example(test: &str) -> TestDirectory {
    let directory = TestDirectory::new(&format!("anim-{test}"), "");
    let add =
        |directory: TestDirectory, (name, text)| directory.file(&format!("hello.ani/{name}"), text);
    read_example_files().into_iter().fold(directory, add)
}

fn try_compile(path: &Path) -> cargo_treize::Result<Vec<CompiledAnimation>> {
    let sprites = &[SpriteMetadata { name: "Big bat".into(), frames: 2, anchor: Point::new(1, 1) }];
    compile(path, &GameResources { palette: &create_palette(), sprites })
}

struct LoadedAnimation {
    animation: Animation<Numbers>,
    clips: Vec<String>,
    joints: Vec<String>,
    events: Vec<String>,
}

impl LoadedAnimation {
    fn new(compiled: CompiledAnimation) -> Self {
        let CompiledAnimation { tables, clips, joints, events, .. } = compiled;
        let bat = Surface::from_fn(6, 2, |x, y| (1 + x + 6 * y) as u8).unwrap();
        let (frame, anchor) = (Some(Point::new(3, 2)), Some(Point::new(1, 1)));
        let sheet = treize::gfx::sprite::Sheet { frame, anchor, ..Default::default() };
        let animation = Animation::new(tables, vec![Sprite::from_sheet(&bat, &sheet).unwrap()]);
        Self { animation, clips, joints, events }
    }

    fn from_files(test: &str, animation_name: &str, files: &[(&str, &str)]) -> Self {
        Self::new(
            try_compile(&create_directory(test, animation_name, files).0.join(animation_name))
                .unwrap()
                .remove(0),
        )
    }

    fn create_player(&self) -> Player<'_> {
        Animator::new(&self.animation).unwrap()
    }

    fn create_player_at(&self, frame: f64) -> Player<'_> {
        let mut player = self.create_player();
        player.seek(Fixed::from_f64(frame));
        player
    }

    #[track_caller]
    fn get_joint_position(&self, player: &mut Player, position: &str) -> Coordinates {
        to_coordinates(player.place(find_index(&self.joints, position)))
    }
}

#[track_caller]
fn find_index(names: &[String], name: &str) -> u8 {
    names.iter().position(|candidate| candidate == name).expect(name) as u8
}

fn to_coordinates(point: Vec2) -> Coordinates {
    [point.x, point.y].map(|coordinate| f64::from(coordinate.to_bits()) / 65536.0)
}

fn distance(a: Coordinates, b: Coordinates) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

#[track_caller]
fn assert_near(actual: Coordinates, expected: Coordinates) {
    assert!(distance(actual, expected) < 0.1, "{actual:?} is not {expected:?}");
}

fn collect_outlines(player: &mut Player) -> Vec<(Vec<Coordinates>, u8)> {
    let mut outlines = Vec::new();
    player.each_outline(|points, colour| {
        outlines.push((points.iter().map(|&point| to_coordinates(point)).collect(), colour))
    });
    outlines
}

fn collect_colours(player: &mut Player) -> Vec<u8> {
    collect_outlines(player).into_iter().map(|(_, colour)| colour).collect()
}
