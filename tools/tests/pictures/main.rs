//! Tests reading, mapping and saving images. Every format except PCX needs ImageMagick.

#[path = "../common/mod.rs"]
mod common;
mod encoders;
mod formats;
mod mapping;
mod variants;

use std::path::PathBuf;
use std::{array, fs};

use cargo_treize::import::image::{Picture, save};
use treize::gfx::{Palette, Rgb};
use treize::math::Rng;

struct RandomSource(Rng);

impl RandomSource {
    fn below(&mut self, bound: usize) -> usize {
        self.0.below(bound as u32) as usize
    }

    fn byte(&mut self) -> u8 {
        self.below(256) as u8
    }

    fn palette(&mut self) -> Palette {
        Palette(array::from_fn(|_| Rgb::from_rgb8(array::from_fn(|_| self.byte()))))
    }
}

/// A directory for the files of one test.
struct TestDirectory(PathBuf);

impl TestDirectory {
    fn new(test: &str) -> Self {
        Self(common::create_empty_directory(&format!("pictures/{test}")))
    }

    fn write(&self, name: &str, bytes: &[u8]) -> PathBuf {
        let path = self.0.join(name);
        fs::write(&path, bytes).unwrap();
        path
    }

    /// Runs ImageMagick with `arguments`, and returns the path of the output file, the last
    /// argument.
    fn convert(&self, arguments: &str) -> PathBuf {
        common::commands::run_in_directory(&self.0, &format!("convert {arguments}"));
        self.0.join(arguments.rsplit([' ', ':']).next().unwrap())
    }

    /// Saves `indices` as an image of one row, and returns its path.
    fn save(&self, name: &str, indices: &[u8], palette: &Palette) -> PathBuf {
        let path = self.0.join(name);
        save(&path, indices.len() as u16, 1, indices, palette).unwrap();
        path
    }

    fn create_indexed(&self, indices: &[u8], palette: &Palette) -> Picture {
        Picture::open(self.save("indexed.pcx", indices, palette)).unwrap()
    }

    /// Creates a true-colour picture of one row, through an uncompressed PCX file with four planes.
    fn create_true_colour(&self, pixels: &[[u8; 4]]) -> Picture {
        let mut file =
            fs::read(self.save("true.pcx", &vec![0; pixels.len()], &Palette::BLACK)).unwrap();
        file.truncate(128);
        (file[2], file[65]) = (0, 4);
        for plane in 0..4 {
            file.extend(pixels.iter().map(|pixel| pixel[plane]));
            file.resize(file.len().next_multiple_of(2), 0);
        }
        Picture::open(self.write("true.pcx", &file)).unwrap()
    }
}
