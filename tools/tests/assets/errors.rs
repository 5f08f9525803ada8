//! Tests of the asset pipeline's errors.

use treize::math::Rng;

use super::{TestDirectory, get_texel};

#[test]
fn invalid_option_error_names_line() {
    for (line, phrase) in [
        ("a.pcx frames 8x8", "a line is `file: options`"),
        ("BUDGET: 1", "on line 1 too"),
        ("b.pcx: picture", "no PCX, PNG, GIF or BMP file called `b.pcx`"),
        ("palette: b.pcx", "file called `b.pcx`"),
        ("b.csv: wrap", "no map called `b.csv`"),
        ("a.pcx: framez 8", "`framez` is not an option"),
        ("a.pcx: frames 8", "a number is missing; write `frames 16x16`"),
        ("a.pcx: frames 0x8", "0 is not from 1 to 4096"),
        ("a.pcx: count 1 2", "2 belongs to no option"),
        ("a.pcx: count 1-2", "a range has no meaning"),
        ("a.pcx: count 99999999999999999999", "is not a number"),
        ("a.pcx: duration 0.5", "integers"),
        ("a.pcx: \"x\"", "\"x\" belongs to no option"),
        ("a.pcx: font \"abc", "a closing `\"` is missing"),
        ("a.pcx: picture!", "`!` has no meaning"),
        ("a.pcx: key #F0F", "six hex digits"),
        ("a.pcx: key", "a colour is missing"),
        ("a.pcx: picture, tiles 8", "`tiles` contradicts the `picture`"),
        ("a.pcx: masked opaque", "`opaque` contradicts the `masked`"),
        ("a.pcx: tiles 12", "squares of 8, 16 or 32"),
        ("a.pcx: tiles 16x8", "squares of 8, 16 or 32"),
        ("a.pcx: tiles 8, anchor 1 1", "`anchor` is only for sprites"),
        ("a.pcx: tiles 8, wrap", "only for a map"),
        ("a.pcx: map 8, flag solid 1", "only for a tile set"),
        ("a.pcx: tiles 8, flag 1", "a name is missing"),
        ("a.pcx: tiles 8, flag solid 3-1", "1 is not from 3"),
        ("a.pcx: tiles 8, animate 1 100", "a range of tiles"),
        ("m.csv: masked", "not an option of a map; choose from: for, wrap"),
        ("m.csv: warp", "did you mean `wrap`?"),
        ("a.pcx: ancor 1 1", "did you mean `anchor`?"),
        ("a.pxc: picture", "did you mean `a.pcx`?"),
        ("a.pcx: ground isometirc 8x4", "did you mean `isometric`?"),
        ("a.pcx: terrain 8, a, b, a over b sruf", "did you mean `surf`?"),
        ("a.wav: lop all", "did you mean `loop`?"),
        ("glass: blned 50%", "did you mean `blend`?"),
        ("glass: add, colour 1-9", "did you mean `colours`?"),
        ("m.csv: for", "a name is missing"),
        ("m.csv: for a for b", "two `for`"),
        ("m.csv: wrap x, wrap y", "two `wrap`"),
        ("a: frames 8x8", "write its whole file name"),
        ("glass: blend 101%", "101 is not from 0 to 100"),
        ("glass: add, colours 7", "colours are a range"),
        ("glass: add, fast", "not an option of a blend table"),
        ("thing: markers 8", "no names"),
        ("a.pcx: terrain 8, deep-water", "`deep_water` for a name"),
        ("thing: markers 8, a 1, b 1", "`a` and `b` are both 1"),
    ] {
        let directory = TestDirectory::new("options", &format!("budget: 9 KB\n\n{line}\n"));
        directory
            .with_image("a.pcx", 16, 8, get_texel)
            .assert_build_error(&["assets.txt, line 3: ", phrase]);
    }
    TestDirectory::new("options", "budget: 1 MB")
        .assert_build_error(&["line 1", "`budget: 96 KB`"]);
    TestDirectory::new("options", "")
        .file("assets.txt", b"\xFF\xFEa\0")
        .assert_build_error(&["save it as UTF-8"]);
}

#[test]
fn option_inconsistent_with_image_names_image() {
    let flags: String = (0..17).map(|flag| format!(" flag f{flag} 0")).collect();
    for (options, phrase) in [
        ("frames 5x8", "the image is 24x8: frame size 5x8 does not divide image size 24x8"),
        ("frames 8x8, count 4", "frame count 4 is not from 1 to 3"),
        ("duration 1 2", "the sprite has 1 frames, but assets.txt gives 2 durations"),
        ("tiles 16", "the image is 24x8: image size 24x8 is not a multiple of tile size 16"),
        ("map 16", "the image is 24x8: a map image's width and height must be multiples"),
        ("tiles 8, flag solid 1-3", "names tile 3, but its tiles are 0 to 2"),
        ("tiles 8, animate 2-5 10", "names tile 5"),
        ("tiles 8, animate 0-1 10, animate 1-2 10", "tile 1 in two animations"),
        (&format!("tiles 8{flags}"), "`f16` is over the limit of 16 flags"),
    ] {
        let directory = TestDirectory::new("misfits", &format!("a.pcx: {options}"));
        directory.with_image("a.pcx", 24, 8, get_texel).assert_build_error(&["a.pcx: ", phrase]);
    }
    TestDirectory::new("misfits", "").file("a.pcx", "text").assert_build_error(&["a.pcx: "]);
}

#[test]
fn oversized_asset_returns_error() {
    let directory = |options| TestDirectory::new("large", options);
    let noise = |x, y| Rng::new((x + y * 512) as u32).next_u32() as u8;
    directory("a.pcx: picture")
        .with_image("a.pcx", 1024, 641, get_texel)
        .assert_build_error(&["a.pcx", "only 640"]);
    directory("a.pcx: map 8")
        .with_image("a.pcx", 512, 256, noise)
        .assert_build_error(&["over 2047 different"]);
    let animated =
        directory("a.pcx: tiles 8, animate 0-39 10").with_image("a.pcx", 320, 8, get_texel);
    animated.assert_build_error(&["too many animated tiles"]);
    let map = ("0,".repeat(512) + "\n").repeat(513);
    let tiles = directory("a.pcx: tiles 8").with_image("a.pcx", 8, 8, get_texel);
    tiles.file("m.csv", map).assert_build_error(&["m.csv: the map is 512x513", "262144 cells"]);
}

#[test]
fn map_error_names_full_file_name_and_cell() {
    const MAP: &str = "a rather long name.csv";
    const THINGS: &str = "thing: markers 8, door 0\n";
    for (options, text, phrase) in [
        ("a.pcx: tiles 8", "0,1\n0\n", ", row 2, column 2: this row is shorter"),
        ("a.pcx: tiles 8", "Cave\n0,2\n", ", row 2, column 2: there is no such tile"),
        ("a.pcx: tiles 8", "2", "(a.pcx has 2 tiles)"),
        ("a.pcx: map 8", "0", ": a map needs a tile set"),
        ("a.pcx: tiles 8\nb.pcx: tiles 8", "0", "`for`; there are: a.pcx, b.pcx"),
        (&format!("a.pcx: tiles 8\n{MAP}: for b.pcx"), "0", "`b.pcx` is not a tile set"),
        (&format!("{THINGS}{MAP}: for thing"), "0,1", ", row 1, column 2: no marker"),
        (&format!("{THINGS}{MAP}: for thing, wrap"), "0", ": markers do not wrap"),
    ] {
        let directory = TestDirectory::new("faults", options).with_image("a.pcx", 16, 8, get_texel);
        directory
            .with_image("b.pcx", 8, 8, get_texel)
            .file(MAP, text)
            .assert_build_error(&[MAP, phrase]);
    }
}

#[test]
fn generated_name_collision_returns_error() {
    for (options, file, phrase) in [
        ("", "a_b.pcx", "a b.pcx and a_b.pcx would both be `assets::A_B`"),
        ("", "palette.pcx", "the game's palette and palette.pcx"),
        ("a b.pcx: map 8", "a b tiles.pcx", "`assets::A_B_TILES`"),
        ("c: add", "c.pcx", "c.pcx and the table `c`"),
        ("a b.pcx: tiles 8, flag c 0", "c.pcx", "the flag `c` and c.pcx"),
        ("thing: markers 8, bat 0, Bat 1", "c.pcx", "`assets::Thing::Bat`"),
        ("thing: markers 8, self 0", "c.pcx", "which Rust reserves"),
    ] {
        let directory =
            TestDirectory::new("clashes", options).with_image("a b.pcx", 8, 8, get_texel);
        directory.with_image(file, 8, 8, get_texel).assert_build_error(&[phrase]);
    }
}

#[test]
fn mutated_options_never_panic() {
    const OPTIONS: &str = "budget: 9 KB\na.pcx: tiles 8, key #FF00FF, flag é 0-1,\n animate 0-1 9\n\
                           m.csv: for “a.pcx” wrap x\nt: markers 8, b 1\n";
    let directory = TestDirectory::new("mutations", "")
        .with_image("a.pcx", 16, 8, get_texel)
        .file("m.csv", "0,1");
    let (mut rng, mut built) = (Rng::new(2), 0);
    let alphabet: Vec<_> = OPTIONS.chars().chain("\"–×.\r\0".chars()).collect();
    for _ in 0..600 {
        let mut text: Vec<_> = OPTIONS.chars().collect();
        let index = rng.below(text.len() as u32) as usize;
        text.splice(index..index + rng.below(2) as usize, rng.pick(&alphabet).copied());
        std::fs::write(directory.path("assets.txt"), String::from_iter(text)).unwrap();
        let format = cargo_treize::link::Format::Exe;
        built +=
            u32::from(cargo_treize::assets::Assets::from_directory(&directory.0, format).is_ok());
    }
    assert!((20..400).contains(&built), "{built} were built");
}

#[test]
fn non_utf8_options_error_names_line() {
    for (text, line) in [(&b"# One\r\n# Zo\xE9\r\n"[..], "line 2"), (b"#\0\n\0", "line 1")] {
        TestDirectory::new("encoding", "")
            .file("assets.txt", text)
            .assert_build_error(&[line, "save it as UTF-8"]);
    }
}

#[test]
fn regular_file_with_ani_extension_is_ignored() {
    let built = TestDirectory::new("cursor", "").file("cursor.ani", "RIFF").build();
    assert!(built.get_report_line("cursor.ani").contains("left out"));
}

#[cfg(unix)]
#[test]
fn symlink_cycle_returns_error() {
    let directory = TestDirectory::new("circle", "");
    for name in ["a/up", "b/up"] {
        std::os::unix::fs::symlink("..", directory.path(name)).unwrap();
    }
    directory.assert_build_error(&["up: the symbolic link points to its own ancestor"]);
}
