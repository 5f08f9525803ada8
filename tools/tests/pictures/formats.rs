//! Tests reading and saving each image format.

use std::path::Path;
use std::process::Command;
use std::{array, fs};

use cargo_treize::import::image::{
    Picture, Report, Transparency, map_for_preview, map_to_palette, save,
};
use treize::gfx::{Palette, Rgb};
use treize::math::Rng;

use crate::common::commands::check_in_child_process;
use crate::encoders::{GifFrame, compute_crc32, encode_gif, encode_png};
use crate::{RandomSource, TestDirectory, common};

const FORMATS: [&str; 4] = ["pcx", "png", "gif", "bmp"];

fn get_open_error(path: &Path) -> String {
    let message = Picture::open(path).err().expect("an error").to_string();
    assert!(message.starts_with(path.to_str().unwrap()), "{message}");
    message
}

/// Returns the colours of the first frame of the image at `path`, mapped as for a preview.
fn get_preview_colours(path: &Path) -> Vec<Rgb> {
    let (palette, mapped) = map_for_preview(&Picture::open(path).unwrap());
    mapped.frames[0].iter().map(|&index| palette[index]).collect()
}

#[test]
fn save_and_open_preserve_indices_and_duplicate_or_unused_entries() {
    let directory = TestDirectory::new("round-trip");
    let mut colours = RandomSource(Rng::new(1)).palette();
    colours[200] = colours[7];
    let greys = Palette(array::from_fn(|index| Rgb::from_rgb8([!index as u8; 3])));
    let all: Vec<u8> = (0..=255).rev().collect();
    for format in ["pcx", "PNG", "Gif", "bmp"] {
        for palette in [&colours, &greys] {
            for indices in [&[200, 7, 0, 255, 7][..], &[9], &all] {
                let path = directory.save(&format!("-x:@é [0]%d.{format}"), indices, palette);
                let colours: Vec<_> = indices.iter().map(|&index| palette[index]).collect();
                assert_eq!(get_preview_colours(&path), colours, "{format}");
                if format == "PNG" {
                    fs::write(&path, encode_png(indices, palette, &[])).unwrap();
                }
                let (read, mapped) = map_for_preview(&Picture::open(path).unwrap());
                assert_eq!(mapped.frames, [indices], "{format}");
                assert_eq!((&read, mapped.report), (palette, Report::Kept), "{format}");
            }
        }
    }
}

#[test]
fn png_with_transparent_entries_keeps_indices() {
    let mut colours = RandomSource(Rng::new(6)).palette();
    colours[7] = colours[200];
    let path = TestDirectory::new("trns")
        .write("a.png", &encode_png(&[200, 0, 7, 2, 1], &colours, &[0, 255, 0]));
    let picture = Picture::open(path).unwrap();
    let (palette, mapped) = map_to_palette(&[(&picture, Transparency::Auto)], None);
    assert_eq!(mapped[0].frames, [[200, 0, 7, 0, 1]]);
    assert_eq!((palette[7], palette[99]), (colours[7], colours[99]));
}

#[test]
fn every_png_colour_type_keeps_black_opaque_and_zero_alpha_transparent() {
    let directory = TestDirectory::new("png");
    for (colour_type, depth) in
        [(0, 1), (0, 8), (0, 16), (2, 8), (2, 16), (3, 8), (4, 8), (6, 8), (6, 16)]
    {
        let has_alpha = colour_type >= 3;
        let picture = Picture::open(directory.convert(&format!(
            "xc:black xc:white xc:{} +append -repage 9x9+2+2 -define png:color-type={colour_type} \
             -define png:bit-depth={depth} {}:a.png",
            if has_alpha { "none" } else { "white" },
            if colour_type == 3 { "png8" } else { "png" },
        )));
        let (palette, mapped) = map_to_palette(&[(&picture.unwrap(), Transparency::Auto)], None);
        let [black, white, last] = mapped[0].frames[0][..] else { panic!("not three pixels") };
        assert_eq!([palette[black], palette[white]], [Rgb::BLACK, Rgb::WHITE]);
        assert!(black != 0 && (last == 0) == has_alpha, "type {colour_type}, depth {depth}");
    }
}

#[test]
fn animated_gif_is_coalesced_with_indices_and_durations() {
    let frames: [GifFrame; 4] =
        [(0, &[1, 2, 1, 3], 1, 5), (1, &[3, 2], 3, 0), (0, &[2, 0], 2, 1), (3, &[2, 2], 1, 2)];
    let picture =
        Picture::open(TestDirectory::new("animation").write("a.gif", &encode_gif([4, 1], &frames)))
            .unwrap();
    assert_eq!(picture.durations().collect::<Vec<_>>(), [50, 100, 100, 20]);

    let (palette, mapped) = map_to_palette(&[(&picture, Transparency::Auto)], None);
    assert_eq!(mapped[0].frames, [[1, 2, 1, 0], [1, 2, 2, 0], [2, 4, 1, 0], [0, 0, 1, 2]]);
    assert_eq!((palette[4], mapped[0].report), (Rgb::BLACK, Report::MovedZero { to: 4, error: 0 }));
}

#[test]
fn gif_frames_with_local_palettes_keep_colours() {
    let path = TestDirectory::new("local").convert("-size 2x2 xc:red xc:blue a.gif");
    let (palette, mapped) = map_for_preview(&Picture::open(path).unwrap());
    let colours: Vec<_> = mapped.frames.iter().map(|frame| palette[frame[3]]).collect();
    assert_eq!(colours, [Rgb::new(63, 0, 0), Rgb::new(0, 0, 63)]);
}

#[test]
fn oversized_or_misnamed_image_returns_error() {
    let directory = TestDirectory::new("rejected-files");
    let encode_dot_frames = |page, count| encode_gif(page, &vec![(0, &[1][..], 1, 5); count]);
    for (path, cause) in [
        (directory.convert("-size 4097x1 xc:red wide.png"), "4097x1 pixels is over the limit"),
        (directory.convert("-size 1x4097 xc:red tall.bmp"), "1x4097 pixels is over the limit"),
        (
            directory.write("page.gif", &encode_dot_frames([60_000; 2], 1)),
            "60000x60000 pixels is over the limit",
        ),
        (directory.write("long.gif", &encode_dot_frames([1, 1], 100_000)), "limit of 1024 frames"),
        (
            directory.write("heavy.gif", &encode_dot_frames([4096; 2], 3)),
            "limit of 33554432 pixels",
        ),
        (directory.write("gif.pcx", &encode_dot_frames([1, 1], 1)), "not a PCX file"),
        (directory.write("gif.png", &encode_dot_frames([1, 1], 1)), "not a PNG file"),
        (directory.write("a.jpg", &[]), "use .pcx, .png, .gif or .bmp"),
        (directory.0.join("missing.pcx"), "os error"),
    ] {
        let message = get_open_error(&path);
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn truncated_png_bmp_or_pcx_returns_error() {
    let directory = TestDirectory::new("truncation");
    for path in [
        directory.convert("rose: -resize 3x2! -strip a.png"),
        directory.convert("rose: -resize 3x2! bmp3:a.bmp"),
        directory.convert("rose: -resize 3x2! a.pcx"),
    ] {
        let file = fs::read(&path).unwrap();
        Picture::open(&path).unwrap();
        for length in 0..file.len() {
            fs::write(&path, &file[..length]).unwrap();
            get_open_error(&path);
        }
    }
}

/// A GIF has no frame count, so one that ends between two frames is a valid shorter animation.
#[test]
fn truncated_gif_returns_error_or_only_complete_frames() {
    let directory = TestDirectory::new("gif-truncation");
    let file = encode_gif([2, 1], &[(0, &[1, 0], 1, 5), (0, &[0, 1], 1, 5)]);
    let decode = |bytes: &[u8]| -> Option<Vec<Rgb>> {
        Some(Picture::open(directory.write("a.gif", bytes)).ok()?.colours().collect())
    };
    let expected = decode(&file).unwrap();
    let decoded: Vec<Vec<Rgb>> =
        (0..file.len()).filter_map(|length| decode(&file[..length])).collect();
    assert!(decoded.iter().all(|colours| expected.starts_with(colours)), "{decoded:?}");
    assert!(decoded.len() < file.len() / 3, "{} prefixes were accepted", decoded.len());
}

#[test]
fn mutated_image_files_decode_without_panic() {
    let (directory, mut random) = (TestDirectory::new("mutation"), RandomSource(Rng::new(2)));
    for format in FORMATS {
        let path = directory.convert(&format!("rose: -resize 6x4! -colors 4 -strip a.{format}"));
        let original = fs::read(&path).unwrap();
        for _ in 0..100 {
            let mut file = original.clone();
            file[random.below(original.len().min(160))] = random.byte();
            fs::write(&path, file).unwrap();
            if let Ok(picture) = Picture::open(&path) {
                let area = usize::from(picture.width()) * usize::from(picture.height());
                assert_eq!(map_for_preview(&picture).1.frames[0].len(), area);
            }
        }
    }
}

#[test]
fn only_pcx_works_without_imagemagick() {
    let prepare = |mut command: Command| {
        command.env("PATH", "").env_remove("TREIZE_MAGICK");
        command
    };
    check_in_child_process(prepare, || {
        let directory = TestDirectory::new("no-program");
        directory.create_indexed(&[1], &Palette::BLACK);
        assert!(
            get_open_error(&directory.write("a.png", &[])).contains("ImageMagick is not installed")
        );
    });
}

#[test]
#[ignore = "needs ../shared"]
fn preview_of_public_images_matches_checksums_with_shared_files() {
    let images = common::require_shared("images");
    let table = fs::read_to_string(images.join("expected.tsv")).unwrap();
    let output = TestDirectory::new("public").0.join("preview.png");
    for line in table.lines().skip(1) {
        let [name, width, height, colours, checksum, ..] = line.split('\t').collect::<Vec<_>>()[..]
        else {
            panic!("too few columns: {line}");
        };
        let picture = Picture::open(images.join(name)).unwrap();
        assert_eq!((width.parse(), height.parse()), (Ok(picture.width()), Ok(picture.height())));
        let (palette, mapped) = map_for_preview(&picture);
        println!("{name}: {}", mapped.report);
        if colours.parse::<u32>().unwrap() <= 256 {
            save(&output, picture.width(), picture.height(), &mapped.frames[0], &palette).unwrap();
            let crc = compute_crc32(get_preview_colours(&output).into_iter().flat_map(Rgb::levels));
            assert_eq!(format!("{crc:08x}"), checksum, "{name}");
        } else {
            let is_error_small = matches!(
                mapped.report,
                Report::Remapped { mean_error: ..2.0, largest_error: ..10 }
            );
            assert!(is_error_small, "{name}: {}", mapped.report);
        }
    }
}
