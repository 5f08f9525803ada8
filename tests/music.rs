//! Tests music playback on the host's simulated PC. `tools/tests/sound` tests song files.

use std::time::Duration;

use treize::audio::build::{Cell, Module};
use treize::host;
use treize::prelude::*;

const JUMP: u8 = 0xB;

/// Creates a silent song with one order per entry of `jumps`. An entry is the order to jump to from
/// the last row.
fn create_song(jumps: &[Option<u8>]) -> Music {
    let pattern = |jump: &Option<u8>| {
        let mut cells = vec![Cell::default(); 64];
        if let &Some(argument) = jump {
            cells[63] = Cell { effect: JUMP, argument, ..Cell::default() };
        }
        cells
    };
    let (patterns, orders) =
        (jumps.iter().map(pattern).collect(), (0..jumps.len() as u8).collect());
    let module = Module { channels: 1, patterns, orders, ..Module::default() };
    Music::from_versions(Some(&module), None).unwrap()
}

/// Returns the orders that play within one minute when `music` plays once from `first_order`.
fn list_played_orders(first_order: u8, music: &Music) -> Vec<u8> {
    let (mut audio, mut orders) = (Audio::open().unwrap(), Vec::new());
    audio.play_music_once(music);
    audio.jump_music(first_order);
    for _ in 0..60 {
        orders.extend(audio.music_position().map(|position| position.order));
        host::pass_time(Duration::from_secs(1));
    }
    orders.dedup();
    orders
}

#[test]
fn play_music_once_ends_at_last_order_after_jump_music() {
    let linear_song = create_song(&[None; 4]);
    assert_eq!(list_played_orders(0, &linear_song), [0, 1, 2, 3]);
    assert_eq!(list_played_orders(2, &linear_song), [2, 3]);

    let song_with_jumps = create_song(&[Some(3), None, Some(0), Some(1)]);
    assert_eq!(list_played_orders(0, &song_with_jumps), [0, 3, 1, 2]);
    assert_eq!(list_played_orders(3, &song_with_jumps), [3, 1, 2]);
    assert_eq!(list_played_orders(1, &song_with_jumps), [1, 2]);
}
