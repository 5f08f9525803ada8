//! Tests the joystick, text input, actions and replays, on the host's simulated PC.

use std::collections::HashSet;
use std::path::PathBuf;
use std::time::Duration;

use treize::game::*;
use treize::host::{self, GamePort};
use treize::prelude::*;
use treize::save::{SaveFile, Saved};

/// Saves `value` to the file called `file_name`, and loads it back as a `T`.
fn save_and_load<T: Saved>(file_name: &str, value: &impl Saved) -> T {
    host::set_program_folder(PathBuf::from(env!("CARGO_TARGET_TMPDIR")));
    let file = SaveFile::new(file_name, 1);
    file.save(value).unwrap();
    file.load().unwrap().unwrap()
}

/// Sets the axes' resistances to `kilohms`, advances one tick, and polls `joystick`.
fn poll_stick_at(joystick: &mut Joystick, port: GamePort, kilohms: [u32; 2]) -> Stick {
    host::set_game_port(GamePort { ohms: Some(kilohms.map(|value| value * 1000)), ..port });
    host::pass_time(Duration::from_millis(14));
    joystick.poll()
}

#[test]
fn joystick_calibration_is_accurate_at_any_cpu_speed_and_under_interrupts() {
    let timer = Timer::open().unwrap();
    host::set_game_port(GamePort { ohms: Some([60_000; 2]), ..GamePort::CENTRED });
    let mut first = Joystick::open(&timer);
    for corner in [[0, 140], [140, 0]] {
        poll_stick_at(&mut first, GamePort::CENTRED, corner);
    }
    let calibration: Calibration = save_and_load("STICK", &first.calibration().unwrap());

    let expected = |kilohms: u32| {
        let travel = (f64::from(kilohms) - 60.0) / if kilohms < 60 { 60.0 } else { 80.0 };
        ((travel.abs() - 0.125) / 0.75).clamp(0.0, 1.0) * travel.signum()
    };
    let mut rng = Rng::new(2);
    for (counts_per_read, interrupts) in [(2, None), (30, None), (2, Some((2128, 300)))] {
        let port = GamePort { counts_per_read, interrupts, ..GamePort::CENTRED };
        let mut joystick = Joystick::open(&timer);
        joystick.set_calibration(calibration);
        let outliers = (0..1000).filter(|_| {
            let kilohms = [rng.below(141), rng.below(141)];
            let Vec2 { x, y } = poll_stick_at(&mut joystick, port, kilohms).position();
            let error = |actual: Fixed, kilohms| {
                (f64::from(actual.to_bits()) / 65_536.0 - expected(kilohms)).abs()
            };
            error(x, kilohms[0]).max(error(y, kilohms[1])) > 0.08
        });
        assert_eq!(outliers.count(), 0, "with {port:?}");
        assert_eq!(joystick.calibration(), Some(calibration));
    }
}

#[test]
fn joystick_ignores_default_calibration() {
    let timer = Timer::open().unwrap();
    host::set_game_port(GamePort::CENTRED);
    let mut joystick = Joystick::open(&timer);
    joystick.set_calibration(Calibration::default());
    assert_eq!(poll_stick_at(&mut joystick, GamePort::CENTRED, [50, 50]), Stick::default());
    assert_eq!(
        poll_stick_at(&mut joystick, GamePort::CENTRED, [0, 50]).direction(),
        Point::new(-1, 0)
    );
}

#[test]
fn joystick_directions_have_hysteresis_and_unplugging_releases_buttons() {
    let timer = Timer::open().unwrap();
    let port = GamePort { buttons: [false, true, false, false], ..GamePort::CENTRED };
    host::set_game_port(port);
    let mut joystick = Joystick::open(&timer);
    let sticks = [61, 65, 61, 55].map(|x| poll_stick_at(&mut joystick, port, [x, 0]));
    assert_eq!(sticks.map(|stick| stick.direction().x), [0, 1, 1, 0]);
    assert_eq!(sticks.map(|stick| stick.pressed(Joy::Button2)), [true, false, false, false]);
    assert!(sticks[3].released(Joy::Right) && sticks[3].held(Joy::Up));

    host::set_game_port(GamePort { ohms: None, ..port });
    host::pass_time(Duration::from_millis(14));
    assert!(joystick.poll().released(Joy::Button2) && !joystick.is_present());
    let held = (0..100).filter(|_| poll_stick_at(&mut joystick, port, [50, 50]).held(Joy::Button2));
    assert!((25..35).contains(&held.count()), "detection must be retried after one second");
}

#[test]
fn joystick_poll_without_device_skips_port_read() {
    let timer = Timer::open().unwrap();
    let mut joystick = Joystick::open(&timer);
    assert!((4772..4800).contains(&timer.counts()) && joystick.calibration().is_none());
    host::pass_time(Duration::from_secs(5));
    let start = timer.counts();
    assert_eq!((joystick.poll(), timer.counts()), (Stick::default(), start));
    host::set_game_port(GamePort::CENTRED);
    joystick.calibrate();
    assert!(joystick.is_present());
}

#[test]
fn text_field_random_edits_match_char_vector() {
    use Key::{Backspace, Delete, End, Home, Left, Right, Up};
    let (mut field, mut rng) = (TextField::<9>::new("aéb€c€"), Rng::new(4));
    let (mut text, mut cursor): (Vec<char>, usize) = ("aéb€c".chars().collect(), 5);
    let keys = [Backspace, Delete, Left, Right, Home, End, Up].map(Stroke::Key);
    let strokes = [&keys[..], &['x', 'é', '€'].map(Stroke::Char)].concat();
    for _ in 0..5000 {
        let stroke = *rng.pick(&strokes).unwrap();
        field.edit(stroke);
        match stroke {
            Stroke::Char(character)
                if String::from_iter(&text).len() + character.len_utf8() <= 9 =>
            {
                text.insert(cursor, character);
                cursor += 1;
            }
            Stroke::Key(Backspace) if cursor > 0 => {
                cursor -= 1;
                text.remove(cursor);
            }
            Stroke::Key(Delete) if cursor < text.len() => _ = text.remove(cursor),
            Stroke::Key(Left) => cursor = cursor.saturating_sub(1),
            Stroke::Key(Right) => cursor = text.len().min(cursor + 1),
            Stroke::Key(Home) => cursor = 0,
            Stroke::Key(End) => cursor = text.len(),
            _ => {}
        }
        assert_eq!(field.text(), String::from_iter(&text));
        assert_eq!(field.before_cursor(), String::from_iter(&text[..cursor]));
    }
}

#[test]
fn bindings_have_unique_names_and_round_trip_through_save() {
    let keys = Key::ALL.iter().map(|&key| Binding::from(key));
    let bindings: Vec<_> =
        keys.chain(Button::ALL.map(Into::into)).chain(Joy::ALL.map(Into::into)).collect();
    let names: HashSet<_> = bindings.iter().map(|binding| binding.name()).collect();
    assert!(
        names.len() == bindings.len() && names.iter().all(|name| (1..=12).contains(&name.len()))
    );
    for key in Key::ALL.iter().filter(|key| key.name().ends_with(char::is_alphabetic)) {
        assert!(format!("{key:?}").starts_with(&key.name().replace(' ', "")), "{key:?}");
    }
    for binding in bindings {
        assert_eq!(save_and_load::<Binding>("BINDING", &binding), binding);
    }
}

treize::actions! {
    enum Old {
        Jump: "Jump" = [Key::Space, Key::Up, Joy::Button1],
        Fire: "Fire" = [Key::LeftCtrl],
    }
}
treize::actions! {
    enum New {
        Jump: "Jump" = [],
        Fire: "Fire" = [],
        Duck: "Duck down" = [Key::Down],
    }
}

#[test]
fn action_is_held_while_any_binding_is_held() {
    let (mut keyboard, controls) = (Keyboard::open().unwrap(), Controls::new());
    let steps: [(&[(Key, bool)], _); 5] = [
        (&[(Key::Space, true)], [true, true, false]),
        (&[(Key::Up, true)], [true, false, false]),
        (&[(Key::Space, false)], [true, false, false]),
        (&[(Key::Up, false)], [false, false, true]),
        (&[(Key::Up, true), (Key::Up, false)], [true, true, true]),
    ];
    for (changes, expected) in steps {
        changes.iter().for_each(|&(key, down)| host::send_scan_codes(key.scan_codes(down)));
        let input = &keyboard.poll().into();
        let queries = [Controls::held, Controls::pressed, Controls::released];
        assert_eq!(
            queries.map(|query| query(&controls, Old::Jump, input)),
            expected,
            "{changes:?}"
        );
        assert_eq!(controls.axis(Old::Jump, Old::Fire, input), -i32::from(expected[0]));
    }
}

#[test]
fn rebind_swaps_conflicts_and_controls_load_with_added_action() {
    let (mut keyboard, mut mouse) = (Keyboard::open().unwrap(), Mouse::open());
    let mut controls = Controls::new();
    host::press_button(Button::Right);
    let keys = keyboard.poll();
    let chosen = Input { pointer: mouse.poll(keys), ..keys.into() }.first_pressed().unwrap();
    controls.rebind(Old::Fire, chosen);
    controls.rebind(Old::Fire, Key::Up);
    assert_eq!(
        [Key::A, Key::A, Key::B].map(|key| controls.add(Old::Jump, key).is_ok()),
        [true, true, false]
    );

    let loaded_controls: Controls<New> = save_and_load("CONTROLS", &controls);
    let format_action = |&action: &New| {
        let names: Vec<_> =
            loaded_controls.bindings(action).map(|binding| binding.to_string()).collect();
        format!("{}: {}", action.name(), names.join(", "))
    };
    let expected = ["Jump: Space, Left Ctrl, Joy 1, A", "Fire: Up, Right click", "Duck down: Down"];
    assert_eq!(New::ALL.iter().map(format_action).collect::<Vec<_>>(), expected);
}

/// Records `tick_count` ticks of random input on every device, with idle periods. Returns the input
/// of each tick that fitted in `recorder`.
fn record_random_input(
    recorder: &mut Recorder,
    tick_count: u32,
) -> Vec<(Keys, Pointer, Stick, Option<Stroke>)> {
    let (mut game, mut rng) = (Game::new(&Palette::BLACK).unwrap(), Rng::new(tick_count));
    game.set_lockstep(true);
    host::set_game_port(GamePort::CENTRED);
    let (mut mouse, mut joystick) = (Mouse::open(), Joystick::open(game.timer()));
    let (mut typing, mut recorded_inputs) = (Typing::open().unwrap(), Vec::new());
    for tick in 0..tick_count {
        for _ in 0..if tick % 1000 < 600 { rng.below(3) } else { 0 } {
            let (key, button) = (*rng.pick(Key::ALL).unwrap(), *rng.pick(&Button::ALL).unwrap());
            match rng.below(8) {
                0 => host::press(key),
                1 => host::release(key),
                2 => host::move_mouse((rng.range(0..320), rng.range(0..200))),
                3 => host::press_button(button),
                4 => host::release_button(button),
                5 => host::type_text(rng.pick(&["é", "\u{10FFFF}", "\n", "a"]).unwrap()),
                6 => host::type_stroke(Stroke::Key(Key::Left)),
                _ => host::set_game_port(GamePort {
                    ohms: Some([rng.below(100_000), rng.below(100_000)]),
                    buttons: [(); 4].map(|()| rng.chance(1, 2)),
                    ..GamePort::CENTRED
                }),
            }
        }
        let keys = game.tick().unwrap();
        let input = Input {
            keys,
            pointer: mouse.poll(keys),
            stick: joystick.poll(),
            stroke: typing.poll(),
        };
        if recorder.record(&input).is_ok() {
            assert_eq!(recorded_inputs.len() as u32, tick, "the recorder skipped a tick");
            recorded_inputs.push((keys.clone(), input.pointer, input.stick, input.stroke));
        }
        game.present();
    }
    recorded_inputs
}

#[test]
fn replay_reproduces_every_recorded_tick_at_any_capacity() {
    for (capacity, tick_count) in (0..120).map(|capacity| (capacity, 60)).chain([(100_000, 5000)]) {
        let mut recorder = Recorder::new(capacity).unwrap();
        let recorded_inputs = record_random_input(&mut recorder, tick_count);
        assert_eq!(recorded_inputs.len() == tick_count as usize, capacity > 120);
        let recording: Recording = save_and_load("REPLAY", recorder.recording());
        assert_eq!(recording.ticks() as usize, recorded_inputs.len());
        let mut replay = Replay::new(recording);
        for (tick, &(ref keys, pointer, stick, stroke)) in recorded_inputs.iter().enumerate() {
            let input = replay.tick().unwrap();
            assert!(
                input == Input { keys, pointer, stick, stroke },
                "tick {tick}, capacity {capacity}"
            );
            assert_eq!(input.keys.any_pressed(), keys.any_pressed());
        }
        assert!(replay.tick().is_none());
    }
}

#[test]
fn recording_of_idle_hour_uses_two_kilobytes() {
    let mut recorder = Recorder::new(2000).unwrap();
    (0..70 * 3600).for_each(|_| recorder.record(&(&Keys::NONE).into()).unwrap());
    assert_eq!(recorder.recording().size(), 1969);
}
