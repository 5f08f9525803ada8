//! Input devices and saves, through the program `input` of `tests/dos`.

#[path = "../common/mod.rs"]
mod common;
mod saves;

use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;

use cargo_treize::emulator::{Emulator, Job, Machine};
use cargo_treize::script::Script;
use common::{
    create_dosbox_x_at_speed, is_full_run, list_emulators, open_test_program, parse_numbers,
    run_and_read_stdout,
};
use treize::game::{Button, Key, Replay};
use treize::save::SaveFile;

const PROGRAM: &str = "INPUT.EXE";

fn build_program() -> Vec<u8> {
    static BYTES: LazyLock<Vec<u8>> = LazyLock::new(|| {
        let (game, build) = open_test_program("input");
        game.build(&build).unwrap().bytes
    });
    BYTES.clone()
}

/// Runs the test program in `mode`, asserts that it succeeds, and returns its output.
fn run_input_mode(emulator: &Emulator, mode: &str) -> String {
    run_and_read_stdout(emulator, &Job::new().file(PROGRAM, build_program()).run(PROGRAM, &[mode]))
}

/// Creates an empty directory, and makes it the host's save directory for this thread.
fn create_save_directory(name: &str) -> PathBuf {
    let directory = common::create_empty_directory(&format!("input/{name}"));
    treize::host::set_program_folder(&directory);
    directory
}

#[test]
fn mouse_driver_reports_clicks_between_ticks() {
    let expected = "driver true\n160,100\n\
        11,33 press 0\n12,33 click 0 at 11,33\n319,199\n\
        11,33 press 1\n50,33 drag 1 from 11,33\n319,199\n\
        11,33 press 2\n12,33 click 2 at 11,33\n319,199\n\
        7,9\n";
    assert_eq!(run_input_mode(&Emulator::dosbox_x(), "mouse"), expected);
}

#[test]
fn keyboard_emulates_mouse_without_driver() {
    for emulator in list_emulators() {
        let built_in = matches!(emulator, Emulator::DosBoxX(_));
        let expected =
            format!("driver {built_in}\ndriver false\n8,9\n8,9 press 0\n8,9 click 0 at 8,9\n");
        assert_eq!(run_input_mode(&emulator, "no-mouse"), expected, "in {emulator}");
    }
}

#[test]
fn script_delivers_clicks_drags_and_text() {
    let (game, build) = open_test_program("input");
    let script = Script::new(&["paint"])
        .click(Button::Right, (300, 5), 1)
        .drag(Button::Left, (40, 30), (21, 21), 3..6)
        .move_mouse((100, 150), 7)
        .type_text("aé", 4)
        .hold(Key::Home, 6..7)
        .shot(7);
    let shots = script.play_on_host(&game, &build).unwrap();
    let find_pixels = |red| {
        let pixels = shots[0].pixels.iter().enumerate();
        pixels
            .filter(move |(_, colour)| colour.levels()[0] == red)
            .map(|(index, _)| (index % 320, index / 320))
    };
    assert!(find_pixels(1).eq([(300, 5)]));
    assert!(find_pixels(2).eq((21..=30).flat_map(|y| (21..=40).map(move |x| (x, y)))));
    assert!(find_pixels(5).eq([(0xE9, 1)]));
    assert_eq!(find_pixels(3).next(), Some((100, 150)));
    if is_full_run() {
        for emulator in list_emulators() {
            assert!(script.play(&game, &build, &emulator).unwrap() == shots, "in {emulator}");
        }
    }
}

/// Returns the lines of keystrokes that the program prints in `mode`, with codes converted to
/// characters.
fn read_keystrokes(emulator: &Emulator, mode: &str) -> Vec<String> {
    let text = run_input_mode(emulator, mode);
    let decode_keystroke = |token: &str| match u32::from_str_radix(token, 16) {
        Ok(code) => char::from_u32(code).unwrap().to_string(),
        Err(_) => format!("<{token}>"),
    };
    let lines = text.split_once("start\n").unwrap().1.lines();
    lines.map(|line| line.split_whitespace().map(decode_keystroke).collect()).collect()
}

#[test]
fn text_input_follows_keyboard_layout_and_no_key_pauses_the_game() {
    let lines = |letters| [letters, "<Left><Delete><Backspace><Enter><Esc>", "x", ""];
    for emulator in list_emulators() {
        assert_eq!(read_keystrokes(&emulator, "typing"), lines("qW29![e{i[E?"), "in {emulator}");
    }
    assert_eq!(read_keystrokes(&Emulator::dosbox_x(), "french"), lines("aZéç1êïÊ@§"));
}

#[test]
fn exit_during_text_input_restores_interrupt_vectors() {
    let job = ["vectors", "typing-exit", "vectors"]
        .iter()
        .fold(Job::new().file(PROGRAM, build_program()), |job, mode| job.run(PROGRAM, &[mode]));
    for emulator in list_emulators() {
        let outcome = emulator.run(&job).unwrap();
        let [before, exit, after] = outcome.runs() else { unreachable!() };
        assert_eq!((before.code, exit.code, before), (0, 7, after), "in {emulator}");
    }
}

#[test]
fn missing_joystick_costs_one_timeout() {
    for emulator in
        [list_emulators(), vec![create_dosbox_x_at_speed(3000), create_dosbox_x_at_speed(500_000)]]
            .concat()
    {
        let [present, open_time, poll_time] = parse_numbers(&run_input_mode(&emulator, "joystick"));
        // A joystick timeout is 4,772 timer counts.
        assert!(present == 0 && open_time < 5200 && poll_time < 4772, "in {emulator}");
    }
}

#[test]
fn joystick_centre_is_independent_of_cpu_speed() {
    let centres = [3000, 20_000, 500_000].map(|cycles| {
        let machine = Machine { cycles, joystick: true, ..Machine::default() };
        let text = run_input_mode(&Emulator::DosBoxX(machine), "calibration");
        let centre = text.split_once("centre: ").and_then(|(_, rest)| rest.split(',').next());
        parse_numbers::<1>(centre.expect(&text))[0]
    });
    assert!(centres.iter().all(|centre| centre.abs_diff(centres[2]) < centres[2] / 16));
}

#[test]
fn tick_rate_is_independent_of_cpu_speed_and_refresh_rate() {
    for cycles in [1500, 50_000, 1_000_000] {
        let [ticks_70, frames_70, ticks_60, frames_60] =
            parse_numbers(&run_input_mode(&create_dosbox_x_at_speed(cycles), "pace"));
        // 36 ticks of the BIOS's clock are 1.977 seconds.
        assert!(ticks_70.abs_diff(139) <= 2 && ticks_60.abs_diff(139) <= 2, "at {cycles} cycles");
        let matches_refresh_rate = frames_70.abs_diff(139) <= 1 && frames_60.abs_diff(119) <= 1;
        assert_eq!(matches_refresh_rate, cycles > 1500, "at {cycles} cycles");
    }
}

#[test]
fn replay_recorded_on_dos_plays_identically_on_host() {
    let job = Job::new()
        .file(PROGRAM, build_program())
        .run(PROGRAM, &["record"])
        .run(PROGRAM, &["replay"]);
    let directory = create_save_directory("replay");
    for emulator in list_emulators() {
        let outcome = emulator.run(&job).unwrap();
        let texts: Vec<_> = outcome.runs().iter().map(|run| run.text()).collect();
        assert_eq!(texts[0], texts[1], "in {emulator}");
        let [ticks, walked, jumps, typed] = parse_numbers(&texts[0]);
        assert!(ticks >= 30 && walked >= 10 && jumps == 3 && typed == 3, "in {emulator}");

        fs::write(directory.join("DEMO.SAV"), outcome.file("DEMO.SAV").unwrap()).unwrap();
        let mut replay =
            Replay::new(SaveFile::new("DEMO", 1).load_with(|from| from.get()).unwrap().unwrap());
        let held = std::iter::from_fn(|| replay.tick().map(|input| input.keys.held(Key::Right)));
        assert_eq!(held.filter(|&held| held).count() as u32, walked);
    }
}
