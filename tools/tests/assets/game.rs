//! Builds a game with assets, and runs it on the host and on DOS.

use cargo_treize::cargo::Build;
use cargo_treize::emulator::Job;

use super::{TestDirectory, get_texel};
use crate::common::{list_emulators, run_on_host};

const OPTIONS: &str = "\
cave.pcx: tiles 8, flag solid 1
thing: markers 8, player 0, big_bat 5
things.csv: for thing
";

/// A file name that would end a string or a comment if it were not escaped in the generated source.
const ODD_NAME: &str =
    if cfg!(windows) { "l'épée {0}.pcx" } else { "l'épée \"]*\\{0}\n```.pcx" };

const MAIN: &str = r#"#![no_std]
#![deny(warnings)]
use treize::map::{Mover, Shape, Solids};
use treize::prelude::*;

treize::assets!();

fn main() -> Result<(), Error> {
    let (map, tiles) = (assets::LEVEL.load()?, assets::CAVE.load()?);
    for marker in assets::THINGS.load()?.iter() {
        let mut mover = Mover::new(marker.area);
        mover.velocity.y = fixed!(99);
        mover.step(&Solids::new(&map, &tiles, &[(assets::SOLID, Shape::Block)]));
        println!("{} {}", marker.kind == assets::Thing::BigBat, mover.area().bottom);
    }
    let mut surface = Surface::new(16, 8)?;
    map.draw(&mut surface.canvas(), &tiles, (0, 16));
    println!("{} {}", surface.pixel((8, 0)).unwrap_or(0), assets::L_ÉPÉE_0.load()?.width());
    Ok(())
}
"#;

#[test]
fn game_loads_assets_and_reports_corrupt_or_truncated_pack() {
    let directory = TestDirectory::new("game", OPTIONS)
        .with_image("cave.pcx", 16, 8, get_texel)
        .with_image(ODD_NAME, 5, 5, get_texel)
        .file("level.csv", "0,0\n0,0\n0,-2147483647\n1,1\n")
        .file("things.csv", "0,5\n");
    let (game, build) = (directory.game("caves", MAIN), Build::default());
    let expected = format!("false 24\ntrue 16\n{} 5\n", get_texel(15, 0));
    assert_eq!(run_on_host(&game, &build, &[]), expected);

    let intact = game.build(&build).unwrap().bytes;
    let pack_start = intact.len() - directory.build().pack.len();
    let corrupt_byte = |offset: usize| {
        let mut bytes = intact.clone();
        bytes[offset] ^= 0x40;
        bytes
    };
    // The level has the directory's second entry, and the tile set is the last asset.
    let cases = [
        ("WHOLE.EXE", intact.clone(), &*expected),
        ("GAMES\\CAVES.EXE", intact.clone(), &*expected),
        ("TILES.EXE", corrupt_byte(intact.len() - 9), "CAVE: damaged; copy the program again"),
        ("ENTRY.EXE", corrupt_byte(pack_start + 42), "assets: damaged; copy the program again"),
        ("SHORT.EXE", intact[..intact.len() - 1].to_vec(), "CAVE: the file is truncated"),
        ("BARE.EXE", intact[..pack_start].to_vec(), "assets: the file is truncated"),
    ];
    let job = cases
        .iter()
        .fold(Job::new(), |job, (name, bytes, _)| job.file(name, &**bytes).run(name, &[]))
        .run_through_path("GAMES\\CAVES.EXE", &[]);
    for emulator in list_emulators() {
        let outcome = emulator.run(&job).unwrap();
        for (index, (name, _, text)) in cases.iter().enumerate() {
            let run = &outcome.runs()[index];
            assert!(run.text().contains(text), "{name} in {emulator}: {}", run.text());
            assert_eq!(run.code == 0, *text == expected, "{name} in {emulator}");
        }
        assert_eq!(outcome.runs()[cases.len()].text(), expected, "through PATH in {emulator}");
    }
}
