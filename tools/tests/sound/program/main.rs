//! The game that `devices.rs` builds and runs. Its arguments are a command, the command's option,
//! and the output limit.
#![no_std]

mod random_mix;

use core::arch::asm;

use treize::audio::Output;
use treize::game::Timer;
use treize::prelude::*;

treize::assets!();
treize::stack_size!(16 * 1024);

fn main() -> Result<(), Error> {
    let args = treize::args();
    let get_argument = |index| args.iter().nth(index).unwrap_or_default();
    let limit = if get_argument(2) == "adlib" { Output::AdLib } else { Output::Stereo };
    match get_argument(0) {
        "mix" => {
            let (sounds, song) = ([&assets::BEEP.load()?, &assets::LEVEL.load()?], assets::BUSY.load()?);
            println!("{}", random_mix::compute_mix_checksum(&song, sounds)?);
        }
        "open" => print_output_probe()?,
        "frames" => print_late_frames(limit)?,
        "play" => play_while_loading(get_argument(1), limit)?,
        "leave" => exit_while_playing(get_argument(1), limit)?,
        _ => print_hardware_state(get_argument(1) == "capture")?,
    }
    Ok(())
}

fn wait_ticks(timer: &Timer, ticks: u32) {
    let start = timer.ticks();
    while timer.ticks() - start < ticks {}
}

fn read_port(port: u16) -> u8 {
    let value;
    unsafe { asm!("in al, dx", in("dx") port, out("al") value) };
    value
}

/// Starts or stops DOSBox-X's recording.
fn toggle_capture() {
    unsafe { asm!("out 0x28, eax", "mov eax, 4", "out 0x29, eax", inout("eax") 0x00C5_4010 => _) };
}

/// Prints the selected output, the milliseconds that opening took, and a song's row after 0.6 s.
fn print_output_probe() -> Result<(), Error> {
    let (timer, song) = (Timer::open()?, assets::TUNE.load()?);
    let start = timer.ticks();
    let mut audio = Audio::open()?;
    let milliseconds = (timer.ticks() - start) * 1000 / Timer::TICKS_PER_SECOND;
    audio.play_music(&song);
    // A spurious IRQ 7.
    unsafe { asm!("int 0x0F") };
    wait_ticks(&timer, 370);
    let row = audio.music_position().map_or(0, |position| position.row);
    println!("{:?} {milliseconds} {row}", audio.output());
    Ok(())
}

/// Prints how many of 200 frames miss their retrace when the only load is audio.
fn print_late_frames(limit: Output) -> Result<(), Error> {
    let (mut game, mut audio) = (Game::new(&Palette::BLACK)?, Audio::open_up_to(limit)?);
    audio.play_music(&assets::BUSY.load()?);
    audio.play(assets::BEEP.load()?.looped());
    game.present();
    let start = game.timer().ticks();
    (0..200).for_each(|_| game.present());
    println!("{}", (game.timer().ticks() - start + 4) / 8 - 200);
    Ok(())
}

fn play_while_loading(source: &str, limit: Output) -> Result<(), Error> {
    if limit == Output::AdLib {
        // Simulate an earlier program that left the chip in OPL3 mode.
        for (port, value) in [(0x38A_u16, 5_u8), (0x38B, 1)] {
            unsafe { asm!("out dx, al", in("dx") port, in("al") value) };
        }
    }
    let mut audio = Audio::open_up_to(limit)?;
    println!("{:?}", audio.output());
    match source {
        "music" => audio.play_music(&assets::TUNE.load()?),
        "right" => _ = audio.play(assets::BEEP.load()?.looped().pan(fixed!(0.5))),
        _ => _ = audio.play(assets::BEEP.load()?.looped()),
    }
    // Open and close the game's timer during playback.
    wait_ticks(&Timer::open()?, 56);
    toggle_capture();
    let mut game = Game::new(&Palette::BLACK)?;
    let start = game.timer().ticks();
    while game.timer().ticks() - start < 1100 {
        drop(assets::LEVEL.load()?);
        game.present();
    }
    // Hold the player's lock nearly all the time, so that interrupts must defer their work.
    while game.timer().ticks() - start < 1500 {
        audio.music_position();
    }
    drop(game);
    toggle_capture();
    Ok(())
}

fn exit_while_playing(exit_kind: &str, limit: Output) -> Result<(), Error> {
    let game = Game::new(&Palette::BLACK)?;
    let mut audio = Audio::open_up_to(limit)?;
    audio.play_music(&assets::ORGAN.load()?);
    audio.play(assets::BEEP.load()?.looped());
    wait_ticks(game.timer(), 40);
    println!("{:?} {}", audio.output(), is_sound_active());
    match exit_kind {
        "return" => {}
        "error" => return Audio::open().map(drop),
        "exit" => treize::exit(7),
        "forget" => core::mem::forget((game, audio)),
        "panic" => panic!("deliberate panic"),
        "ctrl-c" => unsafe { asm!("int 0x23") },
        "overflow" => recurse(),
        "opcode" => unsafe { asm!("ud2") },
        // The general protection fault shares IRQ 5's vector.
        _ => unsafe { asm!("int 0x0D") },
    }
    Ok(())
}

#[inline(never)]
#[allow(unconditional_recursion)]
fn recurse() {
    recurse();
    core::hint::black_box(&mut [0_u8; 99]);
}

/// Returns whether the speaker is on or DMA channel 1 is transferring.
fn is_sound_active() -> bool {
    let count = || {
        unsafe { asm!("cli", "out 0x0C, al") };
        let count = [read_port(3), read_port(3)];
        unsafe { asm!("sti") };
        count
    };
    let first = count();
    read_port(0x61) & 3 == 3 || (0..10_000).any(|_| count() != first)
}

/// Prints the sound activity, the IRQ masks and the vectors that the previous program left.
fn print_hardware_state(should_record: bool) -> Result<(), Error> {
    println!("{} {:x} {:x}", is_sound_active(), read_port(0x21), read_port(0xA1));
    for vector in [0x08_u16, 0x0F, 0x71, 0x72] {
        let handler: u32;
        unsafe { asm!("push 0", "pop fs", "mov {}, fs:[bx]", lateout(reg) handler, in("bx") vector * 4) };
        println!("{handler:x}");
    }
    if should_record {
        let timer = Timer::open()?;
        wait_ticks(&timer, 200);
        toggle_capture();
        wait_ticks(&timer, 100);
        toggle_capture();
    }
    Ok(())
}
