//! Tests of invalid, unusually formatted, mutated and oversized animation files.

use treize::asset::Stored;

use super::*;
use crate::common::{assert_error_contains, is_full_run};
use crate::render_pixels;

#[test]
fn animation_error_names_file_line_and_fix() {
    let oversized_path = format!("M 0,0{}", " l 1,1 1,-1".repeat(200));
    for (file, old, new, line, phrase) in [
        ("robot.pilote", "30 glad", "30 glda", 9, "did you mean `glad`?"),
        ("robot.pilote", "a_head", "a_haed", 7, "did you mean `a_head`?"),
        ("robot.pilote", "play wave", "play wav", 5, "did you mean `wave`?"),
        ("robot.pilote", "+6 down", "40 down", 6, "before 54"),
        ("robot.pilote", "times 2", "times 16000", 5, "past frame 16000"),
        ("robot.pilote", "30 glad", "30 play wave", 9, "no pilot for any"),
        ("robot.pilote", "body head arm", "body head", 2, "omits `arm`"),
        ("robot.pilote", "order", "rate 12\norder", 2, "the shot's own"),
        ("robot.pilote", "24 calm", "24.5 calm", 8, "an integer"),
        ("hello.pilote", "robot.p_hand", "robot.p_hamd", 7, "did you mean `robot.p_hand`?"),
        ("hello.pilote", "attach p_ball", "parent p_robot", 7, "a cycle of parents: "),
        ("hello.pilote", "over robot", "over ball", 8, "beside itself"),
        ("hello.pilote", "pilote 1", "pilote 2", 1, "update it"),
        ("hello.pilote", "frames 72", "frame 72", 2, "did you mean `frames`?"),
        ("wave.pilou", "12 out", "12 play wave", 5, "plays itself"),
        ("wave.pilou", "pilot ", "frames 9\npilot ", 2, "past its `frames`"),
        (
            "body.serie",
            "p_arm 6",
            "p_arm on p_hand 6",
            5,
            "p_arm is a child of p_hand is a child of p_arm",
        ),
        ("body.serie", "p_arm angle 0", "p_amr angle 0", 8, "did you mean `p_arm`?"),
        ("body.serie", "0 -31", "0 -3l", 4, "not `-3l`"),
        ("body.serie", "0 -31", "0 nan", 4, "not `nan`"),
        ("body.serie", "214", "256", 3, "from 0 to 255"),
        ("body.serie", "h 18", "h\n x18", 4, "at `x18"),
        ("body.serie", "h 18", "h 3000", 3, "within 2047"),
        ("body.serie", "key up", "key out", 9, "also a key"),
        ("head.serie", "mouth M", "muoth M", 6, "did you mean `mouth`?"),
        ("head.serie", "line mouth 16", "fill skull 16", 4, "already has a `skull`"),
        ("arm.serie", "0 0 1 0,-4", "0 2 1 0,-4", 2, "each 0 or 1"),
        ("arm.serie", "M 0,-2", &oversized_path, 2, "up to 256 points"),
        ("arm.serie", "fill arm", "sprite a big_bta\nfill arm", 2, "did you mean `big_bat`?"),
    ] {
        let (name, text) =
            read_example_files().into_iter().find(|entry| entry.0.ends_with(file)).unwrap();
        assert!(text.contains(old), "{old}");
        let directory =
            create_example("errors").file(&format!("hello.ani/{name}"), text.replacen(old, new, 1));
        let error = try_compile(&directory.0.join("hello.ani")).err().expect(new);
        assert_error_contains(error, &[&format!("{file}, line {line}:"), phrase]);
    }
    let with_extra_file = |name: &str| {
        create_example("errors")
            .file(&format!("hello.ani/robot.perso/{name}"), "serie 1\nline a 1 M 0,0 h 1")
    };
    with_extra_file("hamd.serie")
        .assert_build_error(&["hamd.serie, line 2:", "did you mean `p_hand`?"]);
    with_extra_file("hand.series").assert_build_error(&["hand.series", "`.serie`"]);
    with_extra_file("hand.serie.txt").assert_build_error(&["hand.serie.txt", "`.serie`"]);
}

fn compile_to_bytes(directory: &TestDirectory) -> Vec<Vec<u8>> {
    try_compile(&directory.0.join("hello.ani"))
        .unwrap()
        .iter()
        .map(|compiled| compiled.tables.to_bytes())
        .collect()
}

#[test]
fn line_endings_whitespace_and_case_do_not_change_tables() {
    let changes: [fn(&str) -> String; 4] = [
        |text| format!("\u{FEFF}{}\x1A", text.replace('\n', "\r\n")),
        |text| format!("# A title\r\r{}", text.replace('\n', "  # so\r\r")),
        |text| text.replace(' ', "\t\u{A0}").trim_end().into(),
        |text| text.replace("key", "KEY").replace("p_", "P_").replace("pilot", "Pilot"),
    ];
    let expected = compile_to_bytes(&create_example("saved"));
    for change in changes {
        let add = |directory: TestDirectory, (name, text)| {
            directory.file(&format!("hello.ani/{name}"), change(text))
        };
        assert!(
            compile_to_bytes(&read_example_files().into_iter().fold(create_example("saved"), add))
                == expected
        );
    }
}

/// The host's player checks every far access and every overflow.
#[test]
fn mutated_animation_file_plays_or_returns_error_with_line() {
    let (files, mut rng, mut played) = (read_example_files(), Rng::new(10), 0);
    let mut words: Vec<_> = files.iter().flat_map(|file| file.1.split_whitespace()).collect();
    words.extend(
        "-16000 16000 64 0 1e-9 2047 é \n # loop hold cut scale to mirrored group hide from"
            .split(' '),
    );
    let (mut directory, cases) =
        (create_example("mutations"), if is_full_run() { 10_000 } else { 800 });
    for _ in 0..cases {
        let &(name, text) = rng.pick(&files).unwrap();
        let mut mutant: Vec<_> = text.split_inclusive([' ', '\n']).map(String::from).collect();
        for _ in 0..=rng.below(2) {
            let (index, word) =
                (rng.below(mutant.len() as u32) as usize, rng.pick(&words).unwrap());
            let end = if mutant[index].ends_with('\n') { "\n" } else { " " };
            mutant[index] = match rng.below(4) {
                0 => String::new(),
                1 => format!("{word} {}", mutant[index]),
                2 => format!("{}{word}{end}", mutant[index].trim_end()),
                _ => format!("{word}{end}"),
            };
        }
        let path = format!("hello.ani/{name}");
        directory = directory.file(&path, mutant.concat());
        match try_compile(&directory.0.join("hello.ani")) {
            Err(error) => assert!(error.to_string().contains(", line "), "{error}"),
            Ok(all) => {
                played += 1;
                for loaded in all.into_iter().map(LoadedAnimation::new) {
                    let mut player = loaded.create_player();
                    (0..loaded.clips.len()).for_each(|clip| player.play(clip as u8, 9));
                    for _ in 0..12 {
                        player.advance(fixed!(6.3));
                        render_pixels(8, 8, |canvas| player.draw(canvas));
                    }
                }
            }
        }
        directory = directory.file(&path, text);
    }
    assert!((cases / 20..cases / 2).contains(&played), "{played} played");
}

#[test]
fn cutscene_plays_at_limits_and_returns_error_beyond_them() {
    let chain = |count: usize| {
        let joints = (1..count).map(|index| format!("position p_{index} on p_{} 1 0\n", index - 1));
        format!("position p_0 1 0\n{}", joints.collect::<String>())
    };
    let track_text = "rate 240\nloop\npilot a_a\n0 rest\n16000 rest";
    let shot = LoadedAnimation::from_files(
        "limits",
        "a.ani",
        &[("a.serie", &chain(255)), ("a.pilote", track_text)],
    );
    let mut player = shot.create_player_at(15_999.0);
    (player.speed, player.ticks_per_second) = (Fixed::MAX, 1);
    player.tick();
    [Fixed::MAX, Fixed::MIN].into_iter().for_each(|frames| player.advance(frames));
    assert_eq!(player.frame(), Fixed::from_int(15_359));
    assert_near(shot.get_joint_position(&mut player, "p_254"), [255.0, 0.0]);

    create_directory("limits", "a.ani", &[("a.serie", &chain(256))])
        .assert_build_error(&["line 257", "up to 255"]);
    let keys =
        (0..200).map(|index| format!("key {index}\nline a 1 M {index},0{}\n", " h 1".repeat(99)));
    create_directory("limits", "a.ani", &[("a.serie", &keys.collect::<String>())])
        .assert_build_error(&["a.ani", "64 KB"]);
}
