//! A small game, played from scan codes in real time and then from its recording.

use treize::game::{Controls, Input, Mouse, Recorder, Replay, Stroke, Typing};
use treize::prelude::*;
use treize::save::SaveFile;

use crate::pc;

const DEMO: SaveFile = SaveFile::new("DEMO", 1);

treize::actions! {
    enum Move {
        Walk: "Walk" = [Key::Right],
        Jump: "Jump" = [Key::Space],
    }
}

/// The counts of ticks, walking ticks, jumps and typed letters.
#[derive(Default)]
struct EventCounts([u32; 4]);

impl EventCounts {
    fn tick(&mut self, controls: &Controls<Move>, input: &Input) {
        let (walks, jumps) =
            (controls.held(Move::Walk, input), controls.pressed(Move::Jump, input));
        let events = [true, walks, jumps, input.stroke == Some(Stroke::Char('j'))];
        self.0.iter_mut().zip(events).for_each(|(count, event)| *count += u32::from(event));
    }

    fn print(&self) {
        self.0.iter().for_each(|count| println!("{count}"));
    }
}

pub fn record() -> Result<(), Error> {
    let mut game = Game::new(&Palette::BLACK)?;
    let (mut mouse, mut typing) = (Mouse::open(), Typing::open()?);
    let (mut counts, mut controls) = (EventCounts::default(), Controls::new());
    controls.rebind(Move::Jump, Key::J);
    let mut recorder = Recorder::new(5000)?;
    for frame in 0..36 {
        match frame % 12 {
            1 | 7 => pc::send_scan_codes(Key::Right.scan_codes(frame % 12 == 1)),
            3 | 5 => pc::send_scan_codes(Key::J.scan_codes(frame % 12 == 3)),
            _ => {}
        }
        while let Some(keys) = game.tick() {
            let input = Input { pointer: mouse.poll(keys), stroke: typing.poll(), ..keys.into() };
            assert!(recorder.record(&input).is_ok());
            counts.tick(&controls, &input);
        }
        game.present();
    }
    counts.print();
    DEMO.save(&(recorder.finish(), controls))
}

pub fn play() -> Result<(), Error> {
    let (recording, controls) = DEMO.load()?.expect("a recording");
    let (mut counts, mut replay) = (EventCounts::default(), Replay::new(recording));
    while let Some(input) = replay.tick() {
        counts.tick(&controls, &input);
    }
    counts.print();
    Ok(())
}
