//! The PCX decoder and writer, on generated files.

use treize::gfx::pcx::{Decoder, Error, MAX_SIDE, Source, WriteError, Writer};
use treize::gfx::{Palette, Rgb, Surface};
use treize::math::Rng;

/// The supported pairs of bit depth and plane count.
const LAYOUTS: [(u8, u8); 9] =
    [(1, 1), (1, 2), (1, 3), (1, 4), (2, 1), (4, 1), (8, 1), (8, 3), (8, 4)];
const MARKER: u8 = 0x0C;

struct Random(Rng);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0.below(bound as u32) as usize
    }

    /// Returns `length` bytes in short and long runs, many of which have the palette marker's
    /// value.
    fn runs(&mut self, length: usize) -> Vec<u8> {
        let mut bytes = Vec::new();
        while bytes.len() < length {
            let value = if self.below(4) == 0 { MARKER } else { self.below(256) as u8 };
            let count = if self.below(12) == 0 { self.below(100) } else { 1 };
            bytes.extend(std::iter::repeat_n(value, count));
        }
        bytes.truncate(length);
        bytes
    }
}

/// The parameters of a generated file, including the quirks of other programs' encoders.
#[derive(Clone, Copy, Debug)]
struct Fixture {
    layout: (u8, u8),
    width: usize,
    height: usize,
    origin: usize,
    padding: usize,
    compressed: bool,
}

impl Fixture {
    fn plain(layout: (u8, u8)) -> Self {
        Self { layout, width: 19, height: 7, origin: 0, padding: 1, compressed: true }
    }

    /// Returns the file, whose runs cross planes and rows, and its expected RGBA pixels.
    fn generate(self, random: &mut Random) -> (Vec<u8>, Vec<[u8; 4]>) {
        let Self { layout, width, height, origin, .. } = self;
        let (bits, planes) = (usize::from(layout.0), usize::from(layout.1));
        let bytes_per_line = (width * bits).div_ceil(8) + self.padding;
        let data = random.runs(bytes_per_line * planes * height);
        let colours: Vec<u8> = (0..768).map(|_| random.below(256) as u8).collect();

        let mut file = vec![0x0A, 5, self.compressed.into(), layout.0];
        for word in [origin, origin, origin + width - 1, origin + height - 1, 72, 72] {
            file.extend((word as u16).to_le_bytes());
        }
        file.extend(&colours[..48]);
        file.extend([0, layout.1]);
        file.extend((bytes_per_line as u16).to_le_bytes());
        file.resize(128, 0);
        for run in data.chunk_by(|a, b| a == b).flat_map(|run| run.chunks(63)) {
            if self.compressed && (run.len() > 1 || run[0] >= 0xC0) {
                file.extend([0xC0 | run.len() as u8, run[0]]);
            } else {
                file.extend(run);
            }
        }
        if layout == (8, 1) {
            file.push(MARKER);
            file.extend(&colours);
        }

        let pixel = |x: usize, y: usize| {
            let sample = |plane: usize| {
                let byte = data[(y * planes + plane) * bytes_per_line + x * bits / 8];
                byte << (x * bits % 8) >> (8 - bits)
            };
            if bits * planes > 8 {
                return [0, 1, 2, 3].map(|plane| if plane < planes { sample(plane) } else { 255 });
            }
            let index: usize = (0..planes).map(|plane| usize::from(sample(plane)) << plane).sum();
            [colours[3 * index], colours[3 * index + 1], colours[3 * index + 2], 255]
        };
        (file, (0..width * height).map(|index| pixel(index % width, index / width)).collect())
    }
}

fn generate_default_file(layout: (u8, u8)) -> Vec<u8> {
    Fixture::plain(layout).generate(&mut Random(Rng::new(1))).0
}

fn decode<S: Source>(source: S) -> Result<Vec<[u8; 4]>, Error<S::Error>> {
    let mut decoder = Decoder::new(source)?;
    let mut row = vec![[0; 4]; decoder.width().into()];
    let mut pixels = Vec::new();
    for _ in 0..decoder.height() {
        decoder.read_rgba(&mut row)?;
        pixels.extend(&row);
    }
    Ok(pixels)
}

fn encode(width: u16, indices: &[u8], palette: &Palette) -> Vec<u8> {
    let rows = indices.chunks(width.into());
    let mut file = Vec::new();
    let mut writer = Writer::new(width, rows.len() as u16, |bytes: &[u8]| {
        file.extend(bytes);
        Ok::<_, !>(())
    })
    .unwrap();
    rows.for_each(|row| writer.write_row(row).unwrap());
    writer.finish(palette).unwrap();
    file
}

#[test]
fn decoder_reads_every_layout_padding_origin_and_encoding() {
    let mut random = Random(Rng::new(1));
    for layout in LAYOUTS {
        for width in [1, 2, 3, 7, 8, 9, 33, 127, 1500] {
            for padding in [0, 1, 2, 70] {
                let (origin, compressed) = (random.below(2) * 60_000, random.below(4) > 0);
                let fixture = Fixture { layout, width, height: 5, origin, padding, compressed };
                let (file, pixels) = fixture.generate(&mut random);
                assert!(decode(&file[..]) == Ok(pixels), "{fixture:?}");
            }
        }
    }
}

#[test]
fn writer_output_round_trips_through_decoder() {
    let mut random = Random(Rng::new(2));
    let palette =
        Palette([(); 256].map(|()| [(); 3].map(|()| random.below(256) as u8)).map(Rgb::from_rgb8));
    for (width, height) in [(1, 1), (63, 3), (64, 3), (320, 200), (MAX_SIDE, 2), (1, MAX_SIDE)] {
        let indices = random.runs(usize::from(width) * usize::from(height));
        let file = encode(width, &indices, &palette);
        assert_eq!(file[66] % 2, 0, "bytes per line are even");

        let mut decoder = Decoder::new(&file[..]).unwrap();
        assert_eq!((decoder.width(), decoder.height()), (width, height));
        assert_eq!(decoder.palette().as_ref(), Some(&palette));
        let mut row = vec![0; width.into()];
        for expected in indices.chunks(width.into()) {
            decoder.read_indices(&mut row).unwrap();
            assert_eq!(row, expected);
        }
        assert_eq!(decoder.read_indices(&mut row), Err(Error::NoMoreRows));
    }
}

#[test]
fn decoder_accepts_row_buffer_of_any_length() {
    for layout in LAYOUTS {
        let (file, pixels) = Fixture::plain(layout).generate(&mut Random(Rng::new(3)));
        for length in [0, 5, 30] {
            let mut decoder = Decoder::new(&file[..]).unwrap();
            for expected in pixels.chunks(decoder.width().into()) {
                let mut row = vec![[1; 4]; length];
                decoder.read_rgba(&mut row).unwrap();
                let mut expected = expected.to_vec();
                expected.resize(length, [1; 4]);
                assert_eq!(row, expected);
            }
        }
    }
}

#[test]
fn blank_header_palette_decodes_as_monochrome_or_ega_default() {
    let palette = |layout| {
        let mut file = generate_default_file(layout);
        file[16..64].fill(0);
        Decoder::new(&file[..]).unwrap().palette().unwrap()
    };
    assert_eq!(palette((1, 1)).0[..2], [Rgb::BLACK, Rgb::WHITE]);
    let ega = palette((1, 4));
    assert_eq!([ega[1], ega[6], ega[15]], [Rgb::new(0, 0, 42), Rgb::new(42, 21, 0), Rgb::WHITE]);
}

#[test]
fn reading_indices_of_true_colour_file_returns_error() {
    let file = generate_default_file((8, 3));
    let mut decoder = Decoder::new(&file[..]).unwrap();
    assert_eq!(decoder.palette(), None);
    assert_eq!(decoder.read_indices(&mut [0; 19]), Err(Error::TrueColour));
}

#[test]
fn decoder_ignores_empty_runs_and_zero_padding() {
    let mut file = generate_default_file((8, 1));
    let pixels = decode(&file[..]).unwrap();
    file.splice(128..128, [0xC0, 9].repeat(1000));
    file.insert(file.len() - 769, 0);
    assert_eq!(decode(&file[..]), Ok(pixels));
    file.insert(file.len() - 769, 1);
    assert_eq!(decode(&file[..]), Err(Error::StrayData));
}

#[test]
fn decoder_new_rejects_invalid_header() {
    let decode_patched = |offset: usize, bytes: &[u8]| {
        let mut file = generate_default_file((8, 1));
        file[offset..][..bytes.len()].copy_from_slice(bytes);
        Decoder::new(&file[..]).err().unwrap()
    };
    for signature in [&b"\x89PNG"[..], b"GIF89a", b"BM", b"\nplain text"] {
        assert_eq!(decode_patched(0, signature), Error::NotPcx);
        assert_eq!(decode(signature), Err(Error::NotPcx));
    }
    assert_eq!(decode_patched(3, &[3]), Error::Layout { bits: 3, planes: 1 });
    assert_eq!(decode_patched(4, &[99]), Error::NoPixels);
    assert_eq!(decode_patched(66, &[18]), Error::ShortLines);
    assert_eq!(decode_patched(8, &[0, 16]), Error::TooLarge { width: 4097, height: 7 });
    assert_eq!(
        decode_patched(8, &[0xFF; 4]).to_string(),
        "65536x65536 pixels is over the limit of 4096x4096; shrink or split it"
    );
}

#[test]
fn file_truncated_at_any_length_returns_error() {
    let mut random = Random(Rng::new(4));
    let fixtures = LAYOUTS.map(|layout| Fixture::plain(layout).generate(&mut random).0);
    let written = [
        encode(51, &random.runs(51 * 80), &Palette::BLACK),
        encode(2, &[0, MARKER].repeat(500), &Palette([Rgb::new(3, 3, 3); 256])),
    ];
    for file in fixtures.iter().chain(&written) {
        for length in 0..file.len() {
            assert!(decode(&file[..length]).is_err(), "{length} of {} bytes", file.len());
        }
    }
}

#[test]
fn decoder_does_not_panic_on_mutated_file() {
    let mut random = Random(Rng::new(5));
    for layout in LAYOUTS {
        let original = Fixture::plain(layout).generate(&mut random).0;
        for _ in 0..3000 {
            let mut file = original.clone();
            for _ in 0..=random.below(4) {
                let max_offset = [12, 70, file.len()][random.below(3)];
                let (offset, byte) = (random.below(max_offset), random.below(256) as u8);
                match random.below(8) {
                    0 => file.insert(offset, byte),
                    1 => drop(file.remove(offset)),
                    _ => file[offset] = byte,
                }
            }
            if let Err(error) = decode(&file[..]) {
                assert!(error.to_string().contains("; "), "no fix in: {error}");
            }
        }
    }
}

#[test]
fn decoder_propagates_source_error() {
    struct BadSector<'a>(&'a [u8], u32);

    impl Source for BadSector<'_> {
        type Error = u32;

        fn size(&mut self) -> Result<u32, u32> {
            Ok(self.0.len() as u32)
        }

        fn read_at(&mut self, offset: u32, buffer: &mut [u8]) -> Result<(), u32> {
            let Ok(()) = self.0.read_at(offset, buffer);
            if (offset..offset + buffer.len() as u32).contains(&self.1) {
                Err(self.1)
            } else {
                Ok(())
            }
        }
    }

    let file = generate_default_file((8, 1));
    for offset in 0..file.len() as u32 {
        assert_eq!(decode(BadSector(&file, offset)), Err(Error::Source(offset)));
    }
}

#[test]
fn writer_reports_invalid_size_row_mismatch_and_sink_error() {
    let new = |width, height| Writer::new(width, height, |_: &[u8]| Err("disk full"));
    assert_eq!(new(0, 1).err(), Some(WriteError::Size));
    assert_eq!(new(1, MAX_SIDE + 1).err(), Some(WriteError::Size));
    assert_eq!(new(1, 1).unwrap().finish(&Palette::BLACK), Err(WriteError::Rows));

    let mut writer = new(2, 1).unwrap();
    assert_eq!(writer.write_row(&[1]), Err(WriteError::Rows));
    assert_eq!(writer.write_row(&[1, 2]), Ok(()));
    assert_eq!(writer.write_row(&[1, 2]), Err(WriteError::Rows));
    assert_eq!(writer.finish(&Palette::BLACK), Err(WriteError::Sink("disk full")));
}

#[test]
fn decoder_size_is_under_two_kilobytes() {
    assert!(size_of::<Decoder<&[u8]>>() < 2048);
}

/// The test runs itself in a child process, in a separate directory and with a file size limit.
#[cfg(unix)]
#[test]
fn failed_save_preserves_existing_pcx_file() {
    if std::env::var_os("TREIZE_SMALL_FILES").is_some() {
        let create_surface = |side| Surface::from_fn(side, side, |x, y| (x * 7 + y) as u8).unwrap();
        create_surface(2).save_pcx("ART.PCX", &Palette::BLACK).unwrap();
        create_surface(3).save_pcx("ART.PCX", &Palette::BLACK).unwrap();
        let error = create_surface(200).save_pcx("ART.PCX", &Palette::BLACK).unwrap_err();
        assert!(error.to_string().starts_with("ART.PCX: "), "{error}");
        assert_eq!(Surface::load_pcx("ART.PCX").unwrap().0.width(), 3);
        return assert_eq!(std::fs::read_dir(".").unwrap().count(), 1);
    }
    let directory = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("failed-save");
    let _ = std::fs::remove_dir_all(&directory);
    std::fs::create_dir_all(&directory).unwrap();
    let output = std::process::Command::new("sh")
        .args(["-c", "trap '' XFSZ; ulimit -f 8; exec \"$0\" failed_save"])
        .arg(std::env::current_exe().unwrap())
        .env("TREIZE_SMALL_FILES", "1")
        .current_dir(&directory)
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
    assert!(directory.join("ART.PCX").exists());
}
