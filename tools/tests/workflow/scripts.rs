//! Reading and recording `.play` files.

use std::fs;
use std::io::Write;

use cargo_treize::base::temp_directory::TempDirectory;
use cargo_treize::script::{Recording, Script, ScriptFile};
use treize::game::{Button, Key};
use treize::harness::{Action, RECORD_MARK};
use treize::math::{Point, Rect, Rng};

use crate::common::{assert_error_contains, get_repository_path};

const CANONICAL_SCRIPT: &str = "\
version 1
arguments /LEVEL:2 /HARD
prints \"Lap #1\"  # a comment

10-19 hold Right
+5 press Space
+5 hold LeftCtrl for 3
30 click 160 100
40-49 drag 10 20 30 40 right
60 shot Landed
55 shot
70 exits 3
";

fn parse(text: &str) -> ScriptFile {
    ScriptFile::parse(text, "a.play").unwrap()
}

#[test]
fn play_file_parses_identically_with_any_line_ending_and_punctuation() {
    let expected = Script::new(&["/LEVEL:2 /HARD"])
        .hold(Key::Right, 10..20)
        .hold(Key::Space, 15..16)
        .hold(Key::LeftCtrl, 20..23)
        .click(Button::Left, (160, 100), 30)
        .drag(Button::Right, (10, 20), (30, 40), 40..50)
        .shot(55)
        .shot(60)
        .until(70)
        .exits_by(70, 3);
    for text in [
        CANONICAL_SCRIPT.into(),
        format!("\u{FEFF}{}\x1A", CANONICAL_SCRIPT.replace('\n', " \r\n")),
        CANONICAL_SCRIPT.replace('\n', "\r").replace("version 1", ""),
        CANONICAL_SCRIPT.replace("10-19 hold Right", "\t10 – 19:\tHOLD right").replace("Left", ""),
        CANONICAL_SCRIPT.replace("160 100", "(160, 100)").replace("\"Lap #1\"", "“Lap #1”"),
    ] {
        let file = parse(&text);
        assert_eq!(file.script, expected, "{text:?}");
        assert_eq!(file.shots, [(55, "55".into()), (60, "landed".into())]);
        assert_eq!(file.prints, ["Lap #1"]);
    }
}

#[test]
fn type_action_keeps_punctuation_and_strips_comment() {
    for (line, text) in [
        ("5 type (hello)", "(hello)"),
        ("5 type :-)  # a smile", ":-)"),
        ("5,type,a, b", "a, b"),
        ("5 TYPE : “Zoé #1”", "Zoé #1"),
        (r#"5 type "Ann" # not "Bob""#, "Ann"),
        (r##"5 type "say "#1"" # twice"##, r##"say "#1""##),
        (r#"5 type """"#, "\""),
        ("5: TYPE “é, #\"1” # a name", "é, #\"1"),
        ("# type x\r\n+5 Type: \"é, #\"1\"", "é, #\"1"),
    ] {
        let last = 4 + text.chars().count() as u32;
        assert_eq!(parse(line).script, Script::default().type_text(text, 5).until(last), "{line}");
    }
}

#[test]
fn invalid_script_line_error_names_line_and_cause() {
    for (line, phrase) in [
        ("5 press Spcae", "did you mean `Space`?"),
        ("5 prses Space", "did you mean `press`?"),
        ("argumnets /A", "did you mean `arguments`?"),
        ("version 2", "reads version 1, not 2"),
        ("0 shot", "the frame must be an integer from 1"),
        ("9-5 hold A", "the frame must be an integer from 9"),
        ("1,000 shot", "the frame must be an integer"),
        ("99999999999 shot", "the frame must be an integer"),
        ("+10000000 shot", "up to 10000000 frames"),
        ("5 hold A", "say for how long"),
        ("5-9 shot", "at one frame"),
        ("5 press", "which key"),
        ("5 mouse 320 0", "x must be an integer from 0 to 319, not `320`"),
        ("5 click 1 2 centre", "choose from: left, right, middle"),
        ("5 click 1 2 rihgt", "did you mean `right`?"),
        ("5 type Zoe\u{301}", "has a combining accent"),
        ("5 type", "the text is missing"),
        ("5-9 type a", "starts at one frame"),
        ("type a", "a line starts with a frame"),
        ("5 shot ../up", "cannot name a picture"),
        ("5 shot FIRST", "already a shot `first`"),
    ] {
        let error = ScriptFile::parse(&format!("1 shot first\n{line}"), "a.play").err();
        assert_error_contains(error.expect(line), &["a.play, line 2: ", phrase]);
    }
    assert_error_contains(
        ScriptFile::parse("# To do\n", "a.play").err().unwrap(),
        &["does nothing"],
    );
}

#[test]
fn one_hour_recording_round_trips() {
    const FRAMES: u32 = 70 * 3600;
    let temp_directory = TempDirectory::new().unwrap();
    let path = temp_directory.path().join("tests/hour.play");
    let (mut printed, mut expected) = ("Hello".to_owned(), Script::new(&["/A \"b\""]));
    let mut report = |line: String| printed += &format!("{RECORD_MARK}{line}\n");
    for (frame, key) in (3..FRAMES).step_by(20).zip(Key::ALL.iter().cycle()) {
        // Among them are taps that begin and end in one frame.
        let end = frame + frame % 7;
        for (frame, change) in [(frame, "down"), (end, "up")] {
            report(format!("frame {frame}"));
            report(format!("{change} {key:?}"));
        }
        expected = expected.hold(*key, frame..end);
    }
    report(format!("frame {}", FRAMES + 1));

    let mut terminal = Vec::new();
    let mut recording = Recording::create(&path, &["/A \"b\"".into()], &mut terminal).unwrap();
    (printed + "!\n").as_bytes().chunks(9).for_each(|bytes| recording.write_all(bytes).unwrap());
    assert_eq!(recording.finish(Some(0)).unwrap(), FRAMES + 1);
    assert_eq!(terminal, b"Hello!\n");
    let expected = (1..=4).fold(expected, |script, quarter| script.shot(FRAMES / 4 * quarter));
    let expected = expected.until(FRAMES + 1).exits_by(FRAMES + 1, 0);
    assert!(parse(&fs::read_to_string(&path).unwrap()).script == expected);
    assert!(Recording::create(&path, &[], Vec::new()).is_err());
}

#[test]
fn version_1_scripts_parse_unchanged() {
    let open = |name| ScriptFile::open(&get_repository_path("tests/stored").join(name)).unwrap();
    let expected = Script::new(&["/LEVEL:2 \"a b\""])
        .hold(Key::Space, 1..2)
        .hold(Key::Left, 2..5)
        .hold(Key::Up, 2..5)
        .hold(Key::Z, 5..7)
        .hold_button(Button::Left, 8..9)
        .type_text("Zoé", 10)
        .move_mouse((319, 199), 13)
        .click(Button::Left, (160, 100), 14)
        .click(Button::Middle, (1, 2), 15)
        .drag(Button::Right, (10, 20), (30, 40), 16..18)
        .shot(20)
        .shot(21)
        .exits_by(30, 3);
    let file = open("every.play");
    assert_eq!(file.script.to_bytes(Action::Dump), expected.to_bytes(Action::Dump));
    assert_eq!(file.shots, [(20, "landed".into()), (21, "21".into())]);
    assert_eq!(file.prints, ["Lap #1"]);

    // A key's bytes are its code's low bits, after a prefix if it has the top one.
    let events = open("keys.play").script.to_bytes(Action::Dump);
    let keys = events.chunks(8).filter(|event| event[4] == b'K' && event[5] < 0xE0);
    let sent: Vec<_> =
        keys.map(|event| (event[0], event[5])).filter(|&event| event != (0xC5, 0x1D)).collect();
    assert_eq!(sent.len(), 119);
    assert!(sent.iter().all(|&(frame, byte)| byte == frame & 0x7F), "{sent:X?}");
}

#[test]
fn drag_size_is_independent_of_its_frame_count() {
    let bytes: Vec<u8> = parse("1-9999999 drag 0 0 319 199").script.to_bytes(Action::Dump);
    assert!(bytes.len() <= 8 * (320 + 200 + 8), "{} bytes", bytes.len());
}

#[test]
fn drag_position_is_interpolated_on_every_frame() {
    let mut rng = Rng::new(4);
    for _ in 0..200 {
        let [start, end] = [(); 2].map(|()| Point::new(rng.range(-50..370), rng.range(-50..250)));
        let frame_count: i32 = rng.range(1..2000);
        let script = Script::default().drag(Button::Left, start, end, 5..5 + frame_count as u32);
        let bytes: Vec<u8> = script.to_bytes(Action::Dump);
        let events = bytes.as_chunks::<8>().0.iter().filter(|event| b"MG".contains(&event[4]));
        let mut events = events.peekable();
        let mut position = Point::ZERO;
        for step in 0..=frame_count {
            if let Some(event) = events.next_if(|event| event[..4] == (5 + step).to_le_bytes()) {
                position =
                    Point::new(u16::from_le_bytes([event[5], event[6]]).into(), event[7].into());
            }
            let Point { x, y } = (end - start) * step;
            let expected: Point = start + Point::new(x / frame_count, y / frame_count);
            assert_eq!(position, Rect::new(0, 0, 320, 200).clamp(expected), "step {step}");
        }
    }
}
