//! Tests of the asset pipeline, from a generated asset directory to the assets that a game loads.

mod animation;
mod cache;
#[path = "../common/mod.rs"]
mod common;
mod copy_colours;
mod errors;
mod fixed_palette;
mod game;
mod grids;
mod maps;
mod pictures;
mod terrain;
mod transparency;
mod unicode_names;

use std::path::PathBuf;
use std::{array, fs};

use cargo_treize::assets::Assets;
use cargo_treize::import::image;
use cargo_treize::link::Format;
use treize::asset::{Asset, Stored, pack};
use treize::prelude::*;

/// Returns a palette of 256 distinct colours, in which entry 255 is magenta.
fn create_palette() -> Palette {
    let mut palette = Palette(array::from_fn(|i| Rgb::new(i as u8 % 64, i as u8 / 64 * 9, 0)));
    palette[255] = Rgb::new(63, 0, 63);
    palette
}

/// Returns the pixel at (`x`, `y`) of a row of distinct, asymmetric, opaque tiles of 8 pixels.
fn get_texel(x: i32, y: i32) -> u8 {
    (1 + (x / 8 * 67 + x % 8 + y * 8) % 250) as u8
}

/// An asset directory that a test fills and builds.
struct TestDirectory(PathBuf);

impl TestDirectory {
    fn new(test: &str, options: &str) -> Self {
        Self(common::create_empty_directory(&format!("assets/{test}/assets")))
            .file("assets.txt", options)
    }

    fn path(&self, name: &str) -> PathBuf {
        let path = self.0.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    fn file(self, name: &str, bytes: impl AsRef<[u8]>) -> Self {
        fs::write(self.path(name), bytes).unwrap();
        self
    }

    fn with_image(
        self,
        name: &str,
        width: u16,
        height: u16,
        get_pixel: impl Fn(i32, i32) -> u8,
    ) -> Self {
        let rows = (0..height.into()).flat_map(|y| (0..width.into()).map(move |x| (x, y)));
        let pixels: Vec<_> = rows.map(|(x, y)| get_pixel(x, y)).collect();
        image::save(self.path(name), width, height, &pixels, &create_palette()).unwrap();
        self
    }

    /// Runs ImageMagick's `convert` with `arguments` in the directory.
    fn with_converted_image(self, arguments: &str) -> Self {
        common::commands::run_in_directory(&self.0, &format!("convert {arguments}"));
        self
    }

    /// Creates a game called `name` around this asset directory, with `main` as its `main.rs`.
    fn game(&self, name: &str, main: &str) -> cargo_treize::cargo::Game {
        common::packages::create_package(self.0.parent().unwrap(), name, main)
    }

    fn build_for(&self, format: Format) -> BuildOutput {
        let Assets { pack, source, report } = Assets::from_directory(&self.0, format).unwrap();
        BuildOutput { pack: pack.leak(), source, report }
    }

    fn build(&self) -> BuildOutput {
        self.build_for(Format::Exe)
    }

    #[track_caller]
    fn assert_build_error(&self, phrases: &[&str]) {
        match Assets::from_directory(&self.0, Format::Exe) {
            Ok(_) => panic!("no error that says {phrases:?}"),
            Err(error) => common::assert_error_contains(error, phrases),
        }
    }
}

struct BuildOutput {
    pack: &'static [u8],
    source: String,
    report: String,
}

impl BuildOutput {
    #[track_caller]
    fn load<T: Stored>(&self, constant: &str) -> T {
        let index = pack::entries(self.pack).position(|entry| entry.name.to_string() == constant);
        Asset::<T>::new(index.expect(constant) as u16, self.pack).load().unwrap()
    }

    /// Returns the report's line for `constant`.
    #[track_caller]
    fn get_report_line(&self, constant: &str) -> &str {
        let is_for_constant = |line: &&str| line.split_whitespace().next() == Some(constant);
        self.report.lines().find(is_for_constant).expect(constant)
    }
}

/// Returns the pixels, in row-major order, of a surface of colour 254 after `draw`.
fn render_pixels(width: i32, height: i32, draw: impl FnOnce(&mut Canvas)) -> Vec<u8> {
    let mut surface = Surface::from_fn(width, height, |_, _| 254).unwrap();
    draw(&mut surface.canvas());
    collect_pixels(width, height, |x, y| surface.pixel((x, y)).unwrap())
}

fn collect_pixels(width: i32, height: i32, get_pixel: impl Fn(i32, i32) -> u8) -> Vec<u8> {
    (0..width * height).map(|index| get_pixel(index % width, index / width)).collect()
}
