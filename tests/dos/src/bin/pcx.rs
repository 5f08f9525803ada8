//! Saves and loads intact and corrupt PCX files. The output is compared with the host's.
#![no_std]

use dos_tests::{digest, parse_case_count, pattern};
use treize::far;
use treize::fs::{self, File};
use treize::prelude::*;

const PATH: &str = "TEST.PCX";
const HEADER_BYTES: usize = 128;
const TRAILER_BYTES: usize = 769;
/// The far memory left free for images, so that the same images are too large on every machine.
const FREE_FAR_BYTES: usize = 150 * 1024;

fn main() -> Result<(), Error> {
    let _reserved = FarArray::new(far::largest_free() - FREE_FAR_BYTES, 0_u8)?;
    let (free, mut rng) = (far::largest_free(), Rng::new(1));
    let palette =
        Palette([(); 256].map(|()| Rgb::from_rgb8([(); 3].map(|()| rng.below(256) as u8))));

    for (width, height) in [(1, 1), (4096, 2), (3, 300), (401, 165)] {
        let image = Surface::from_fn(width, height, |x, y| pattern(x >> (y % 8), y))?;
        image.save_pcx(PATH, &palette)?;
        assert_loads_as(&image, &palette)?;
    }
    check_screenshot(&palette)?;

    let mut buffer = [0; 2048];
    for case in 0..parse_case_count() {
        let run = rng.range(1..9);
        let image =
            Surface::from_fn(rng.range(1..30), rng.range(1..12), |x, y| pattern(x / run * 9, y))?;
        image.save_pcx(PATH, &palette)?;
        let len = File::open(PATH)?.read(&mut buffer)?;
        let file = &mut buffer[..len];
        if case == 0 {
            check_invalid_headers(file)?;
        }
        if rng.chance(1, 3) {
            let is_loaded = load_and_print(&file[..rng.below(len as u32) as usize])?;
            assert!(!is_loaded, "case {case}: a truncated file loaded");
        } else {
            for _ in 0..rng.range(1..4) {
                let max_offset =
                    *rng.pick(&[12, HEADER_BYTES, len - TRAILER_BYTES + 1, len]).unwrap();
                file[rng.below(max_offset as u32) as usize] ^= 1 << rng.below(8);
            }
            load_and_print(file)?;
        }
    }

    fs::remove(PATH)?;
    println!("{}", Surface::load_pcx(PATH).err().unwrap());
    println!("{}", Surface::new(1, 1)?.save_pcx("NOWHERE\\NEW.PCX", &palette).unwrap_err());
    assert!(far::largest_free() == free, "far memory leaked");
    Ok(())
}

fn digest_pixels(image: &Surface) -> u32 {
    let mut row = [0; Surface::LARGEST as usize];
    let row = &mut row[..image.width() as usize];
    digest((0..image.height()).flat_map(|y| {
        image.read_row((0, y), row);
        digest(row.iter().copied()).to_le_bytes()
    }))
}

fn assert_loads_as(image: &Surface, palette: &Palette) -> Result<(), Error> {
    let (loaded, colours) = Surface::load_pcx(PATH)?;
    assert!(loaded.bounds() == image.bounds() && digest_pixels(&loaded) == digest_pixels(image));
    assert!(colours == *palette);
    Ok(())
}

/// Asserts that a screenshot holds the presented frame, not the back buffer.
fn check_screenshot(palette: &Palette) -> Result<(), Error> {
    let draw = |canvas: &mut Canvas| canvas.fill_rect(Rect::new(300, 150, 20, 50), 200);
    let mut screen = Screen::open(palette)?;
    draw(&mut screen.canvas());
    screen.present_now();
    screen.canvas().clear(1);
    screen.save_pcx(PATH)?;
    drop(screen);
    let mut expected = Surface::new(Screen::WIDTH, Screen::HEIGHT)?;
    draw(&mut expected.canvas());
    assert_loads_as(&expected, palette)
}

/// Asserts that loading rejects a size over the format's limit, a size over free memory, and true
/// colour.
fn check_invalid_headers(file: &mut [u8]) -> Result<(), Error> {
    let header: [u8; HEADER_BYTES] = *file.first_chunk().unwrap();
    for (last, planes) in [(u16::MAX, 1), (4095, 1), (0, 3)] {
        let [low, high] = last.to_le_bytes();
        file[8..12].copy_from_slice(&[low, high, low, high]);
        file[65..68].copy_from_slice(&[planes, 0, 16]);
        assert!(!load_and_print(file)?);
    }
    file[..HEADER_BYTES].copy_from_slice(&header);
    Ok(())
}

/// Prints the result of loading a file of `bytes`, and returns whether loading succeeded.
fn load_and_print(bytes: &[u8]) -> Result<bool, Error> {
    File::create(PATH)?.write(bytes)?;
    let result = Surface::load_pcx(PATH);
    match &result {
        Ok((image, _)) => {
            println!("{}x{}: {}", image.width(), image.height(), digest_pixels(image))
        }
        Err(error) => println!("{error}"),
    }
    Ok(result.is_ok())
}
