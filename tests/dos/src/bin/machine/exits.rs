//! Every exit path of a program that has a `Game` open.

use core::arch::asm;
use core::fmt;
use core::hint::black_box;

use treize::prelude::*;

use crate::{faults, overlays, pc};

pub fn exit_by_mode(mode: &str) -> Result<(), Error> {
    let mut game = Game::new(&Palette::BLACK)?;
    let array = FarArray::new(100_000, 0_u8)?;
    game.canvas().clear(7);
    game.present();
    // Wait long enough to put the DOS clock seconds ahead, if it ran at the game's timer rate.
    while game.timer().ticks() < 100 {}
    match mode {
        "return" => {}
        "error" => return Game::new(&Palette::BLACK).map(drop),
        "exit" => treize::exit(7),
        "forget" => core::mem::forget((game, array)),
        "panic" => panic!("lost in frame {}", game.frames()),
        "panic-twice" => panic!("{}", Unprintable),
        // SAFETY: this is how DOS reports Ctrl-C.
        "ctrl-c" => unsafe { asm!("int 0x23") },
        "break-in-game" => {
            for _ in 0..3 {
                send_keys_and_poll_dos(CTRL_BREAK);
                while game.tick().is_some() {}
                game.present();
                game.resume();
            }
        }
        "stuck" => {
            // The queue overflows, and Scroll Lock sends Break's byte without the prefix.
            pc::send_scan_codes([0x46, 0xC6].into_iter().cycle().take(300));
            send_keys_and_poll_dos(CTRL_BREAK);
            println!("still running");
            send_keys_and_poll_dos(CTRL_BREAK);
        }
        "ctrl-break" | "typed-ctrl-c" => {
            // The engine's keyboard handler hides both keys from the BIOS, so open only the screen
            // and the timer.
            drop(game);
            let _open = (Screen::open(&Palette::BLACK)?, treize::game::Timer::open()?);
            send_keys_and_poll_dos(if mode == "ctrl-break" { CTRL_BREAK } else { CTRL_C });
        }
        "critical-error" => raise_critical_errors()?,
        "recurse" => recurse::<4>(),
        "recurse-large" => recurse::<9000>(),
        "recurse-dyn" => recurse_dyn(&DynRecursion),
        "exit-deep" => exit_without_stack(),
        "divide" => faults::divide_by_zero(),
        "opcode" => faults::invalid_opcode(),
        "overrun" => faults::overrun_a_segment(),
        "overrun-stack" => faults::overrun_the_stack_segment(),
        "fault-in-overlay" => treize::overlay(|| {
            // SAFETY: the engine ends the program.
            unsafe { asm!("ud2") };
            Ok::<_, Error>(())
        })?,
        "no-memory" => drop(FarArray::new(treize::far::largest_free() + 20_000, 0_u8)?),
        "no-memory-for-code" => overlays::load_without_free_memory()?,
        "print" => print_in_graphics_mode(&mut game),
        _ => panic!("no mode {mode}"),
    }
    Ok(())
}

const CTRL_BREAK: &[u8] = &[0x1D, 0xE0, 0x46, 0xE0, 0xC6, 0x9D];
const CTRL_C: &[u8] = &[0x1D, 0x2E, 0xAE, 0x9D];

/// Injects `scan_codes`, then makes a DOS call that checks for Ctrl-C.
fn send_keys_and_poll_dos(scan_codes: &[u8]) {
    pc::send_scan_codes(scan_codes.iter().copied());
    // SAFETY: waits for no key, and touches no memory.
    unsafe { asm!("int 0x21", inout("ax") 0x0B00_u16 => _) };
}

struct Unprintable;

impl fmt::Display for Unprintable {
    fn fmt(&self, _: &mut fmt::Formatter) -> fmt::Result {
        panic!("{}", Unprintable)
    }
}

/// Raises interrupt 24h as DOS does: first with the Fail action allowed, then without.
fn raise_critical_errors() -> Result<(), Error> {
    const MAY_FAIL: u16 = 0x3800;
    let raise = |allowed_actions: u16| {
        let action: u16;
        // SAFETY: the handler changes only AL, or ends the program.
        unsafe { asm!("int 0x24", inout("ax") allowed_actions => action) };
        action as u8
    };
    let mut file = treize::fs::File::open("VECTORS.COM")?;
    // FreeDOS does not set the carry flag when a bad sector truncates a read.
    raise(MAY_FAIL);
    println!("{:?}", file.read(&mut [0; 99]));
    // A critical error during printing must not be attributed to the next file operation.
    println!("answer {}", raise(MAY_FAIL));
    println!("{:?}", treize::fs::remove("NONE"));
    raise(MAY_FAIL);
    (0..2).for_each(|_| println!("{:?}", treize::fs::remove("NONE")));
    raise(0x3000);
    Ok(())
}

/// Calls `callback` below a stack frame of `N` bytes. Exits with 99 if less than 1,024 bytes remain
/// for interrupts, which could then corrupt the statics.
#[inline(always)]
fn with_stack_frame<const N: usize>(callback: impl FnOnce()) {
    let mut frame = [0xEE_u8; N];
    black_box(&mut frame);
    let free_bytes = pc::free_stack_bytes();
    if free_bytes < 1024 {
        treize::exit(99);
    }
    // The overflow must not be reported while most of the stack is free.
    if (2 * N as i32 + 2000..3 * N as i32 + 4000).contains(&free_bytes) {
        print_once("near the end");
    }
    callback();
    black_box(&mut frame);
}

fn print_once(text: &str) {
    use core::sync::atomic::{AtomicBool, Ordering::Relaxed};
    static HAS_PRINTED: AtomicBool = AtomicBool::new(false);
    if !HAS_PRINTED.load(Relaxed) {
        HAS_PRINTED.store(true, Relaxed);
        println!("{text}");
    }
}

#[inline(never)]
fn recurse<const N: usize>() {
    with_stack_frame::<N>(recurse::<N>);
}

trait Recurse {
    fn recurse(&self);
}

struct DynRecursion;

impl Recurse for DynRecursion {
    fn recurse(&self) {
        with_stack_frame::<100>(|| recurse_dyn(self));
    }
}

#[inline(never)]
fn recurse_dyn(target: &dyn Recurse) {
    black_box(target).recurse();
}

/// Exits with so little stack that the overflow comes while the devices are being restored.
fn exit_without_stack() {
    extern "C" fn exit() -> ! {
        treize::exit(7)
    }
    // SAFETY: nothing returns to the frames that are skipped.
    unsafe {
        asm!("sub esp, {}", "jmp {}", in(reg) pc::free_stack_bytes() - 1000,
            sym exit, options(noreturn));
    }
}

/// Prints more than the deferred output buffer holds, and checks that video memory is unchanged.
fn print_in_graphics_mode(game: &mut Game) {
    (1..=300).for_each(|line| println!("line {line}"));
    let mut row = [0; Screen::WIDTH as usize];
    for y in 0..Screen::HEIGHT {
        game.screen.read_shown_row(y, &mut row);
        assert!(row.iter().all(|&pixel| pixel == 7), "row {y} changed");
    }
}
