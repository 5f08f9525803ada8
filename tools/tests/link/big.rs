// The fixed part of the program that `generator.rs` generates.

use core::fmt::{self, Write};
use core::hint::black_box;

use treize::gfx::sprite::{Form, Sheet};
use treize::prelude::*;

fn main() -> Result<(), Error> {
    // With the game open, timer interrupts arrive in every segment.
    let mut game = Game::new(&Palette::BLACK)?;
    let mut x = black_box(13);
    if treize::args().iter().any(|argument| argument == "overflow") {
        x = recurse(1_000_000, x);
    }
    for round in 0..3 {
        x = (0..SINGLE_CALLER_COUNT).fold(x, |x, index| once_of(black_box(index), x));
        x = black_box(POINTERS).iter().fold(x, |x, function| x ^ function(x));
        x = call_directly(x);
        println!("round {round}: {x:08x} {:.3} {}", f64::from(x) / 7.0, u64::from(x).pow(2));
    }
    println!("picture: {:08x}", draw(&mut game)?);
    println!("escape: {}", receives_escape_key(&mut game));
    Ok(())
}

fn draw(game: &mut Game) -> Result<u32, Error> {
    let picture = Surface::from_fn(24, 20, |x, y| ((x * 7 + y * 3) % 11) as u8)?;
    let start_ticks = game.timer().ticks();
    let mut sum = Digest(0);
    for form in [Form::Runs, Form::Compiled, Form::Edged] {
        let sprite = Sprite::from_sheet(&picture, &Sheet { form, ..Sheet::default() })?;
        let mut canvas = game.canvas();
        canvas.clear(200);
        for position in [(100, 90), (-9, 50), (307, 70), (40, -7), (60, 191), (-5, -5)] {
            canvas.draw(&sprite, position);
        }
        canvas.blit_masked(&picture, picture.bounds(), (310, 120));
        game.present();
        let mut row = [0; Screen::WIDTH as usize];
        for y in 0..Screen::HEIGHT {
            game.screen.read_shown_row(y, &mut row);
            sum.add(&row);
        }
    }
    assert!(game.timer().ticks() != start_ticks);
    Ok(sum.0)
}

fn receives_escape_key(game: &mut Game) -> bool {
    #[cfg(not(target_os = "none"))]
    treize::host::press(Key::Escape);
    // The keyboard controller's command D2h sends a byte as if the keyboard had.
    #[cfg(target_os = "none")]
    unsafe {
        core::arch::asm!("mov al, 0xD2", "out 0x64, al", "mov al, 1", "out 0x60, al", out("al") _);
    }
    (0..20).any(|_| {
        game.present();
        game.tick().is_some_and(|keys| keys.held(Key::Escape))
    })
}

trait Step {
    fn step(&self, x: u32) -> u32;
}

#[inline(never)]
fn apply(function: fn(u32) -> u32, x: u32) -> u32 {
    function(x).rotate_left(1)
}

/// With no arguments to pass on, a call through a pointer can be a jump through a register.
#[inline(never)]
fn jump_to(function: fn() -> u32) -> u32 {
    function()
}

#[inline(never)]
fn recurse(depth: u32, x: u32) -> u32 {
    if depth == 0 { x } else { recurse(depth - 1, x ^ 5).rotate_left(3) ^ recurse(depth / 2, !x) }
}

#[repr(C)]
struct Wide([u32; 5]);

impl Wide {
    fn fold(self) -> u32 {
        self.0.iter().fold(0, |sum, part| sum.rotate_left(5) ^ part)
    }
}

macro_rules! define_spread {
    ($abi:literal) => {
        static SPREAD: extern $abi fn(u32) -> Wide = spread;

        extern $abi fn spread(x: u32) -> Wide {
            Wide([x, x >> 3, !x, x << 7, x / 3])
        }
    };
}

// Only a function that pops its own arguments ends in `ret n`.
#[cfg(target_os = "none")]
define_spread!("stdcall");
#[cfg(not(target_os = "none"))]
define_spread!("C");

#[inline(never)]
fn hash_sorted(mut x: u32, key: fn(u32) -> u32) -> u32 {
    let mut values = [key(x); 25].map(|value| {
        x = x.wrapping_mul(69_069).wrapping_add(1);
        value ^ x
    });
    values.sort_unstable();
    values.iter().fold(0, |sum, value| sum.rotate_left(1) ^ value)
}

struct Digest(u32);

impl Digest {
    fn add(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().fold(self.0, |sum, &byte| sum.wrapping_mul(31) ^ u32::from(byte));
    }
}

impl Write for Digest {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.add(text.as_bytes());
        Ok(())
    }
}

fn digest(text: fmt::Arguments) -> u32 {
    let mut digest = Digest(0);
    digest.write_fmt(text).unwrap();
    digest.0
}
