//! Unusual files from real encoders: each is decoded exactly, or rejected with its cause.

use std::fs;
use std::path::PathBuf;

use cargo_treize::import::image::Picture;
use treize::gfx::Rgb;

use crate::encoders::{compute_crc32, encode_gif};
use crate::{TestDirectory, common};

/// The width, height, frame count and CRC-32 of the still image that the fixtures share.
const EXPECTED_STILL: (u16, u16, usize, u32) = (11, 9, 1, 0x50B8_1840);

fn get_fixture_path(name: &str) -> PathBuf {
    common::get_repository_path("tools/tests/pictures/fixtures").join(name)
}

fn summarise_picture(picture: &Picture) -> (u16, u16, usize, u32) {
    let checksum = compute_crc32(picture.colours().flat_map(Rgb::levels));
    (picture.width(), picture.height(), picture.durations().len(), checksum)
}

#[test]
fn gif_with_zero_padding_or_no_trailer_decodes() {
    for name in ["zero-padded.gif", "no-trailer.gif"] {
        let picture = Picture::open(get_fixture_path(name)).unwrap();
        assert_eq!(summarise_picture(&picture), EXPECTED_STILL, "{name}");
    }
}

#[test]
fn animated_gif_with_zero_padding_keeps_every_frame() {
    let directory = TestDirectory::new("padded-animation");
    let file = encode_gif([2, 1], &[(0, &[1, 0], 1, 5), (1, &[1], 1, 7)]);
    let decode =
        |bytes: &[u8]| summarise_picture(&Picture::open(directory.write("a.gif", bytes)).unwrap());
    let expected = decode(&file);
    assert_eq!(expected.2, 2);
    assert_eq!(decode(&[&file[..], &[0; 4096]].concat()), expected);
    assert_eq!(decode(&file[..file.len() - 1]), expected);
}

/// ImageMagick 6.9.11 rejects the file before it reads `bmp:ignore-filesize`.
#[test]
fn bmp_with_wrong_file_size_decodes_unless_imagemagick_6_rejects_it() {
    match Picture::open(get_fixture_path("size-field.bmp")) {
        Ok(picture) => assert_eq!(summarise_picture(&picture), EXPECTED_STILL),
        Err(error) => {
            let mut command = cargo_treize::base::external::IMAGEMAGICK.create_command().unwrap();
            assert!(
                common::commands::assert_succeeds(command.arg("-version"))
                    .contains("ImageMagick 6")
            );
            common::assert_error_contains(
                error,
                &["size-field.bmp", "380 bytes, but the file has 378"],
            );
        }
    }
}

#[test]
fn bmp_with_trailing_bytes_decodes() {
    let file = [fs::read(get_fixture_path("size-field.bmp")).unwrap(), vec![0; 128]].concat();
    let picture = Picture::open(TestDirectory::new("padded-bmp").write("a.bmp", &file)).unwrap();
    assert_eq!(summarise_picture(&picture), EXPECTED_STILL);
}

#[test]
fn misread_variants_return_error_with_cause() {
    for (name, cause) in
        [("os2v2.bmp", "indexed OS/2 2.x BMP"), ("animated.png", "animated PNG with 2 frames")]
    {
        let error = Picture::open(get_fixture_path(name)).err().expect(name);
        common::assert_error_contains(error, &[name, cause, "export it as"]);
    }
}

#[test]
fn chunk_type_inside_png_text_is_not_a_chunk() {
    let path = TestDirectory::new("chunk-text").convert("xc:red -set comment acTL-tRNS-acTL a.png");
    assert!(fs::read(&path).unwrap().windows(4).any(|bytes| bytes == b"acTL"));
    assert!(Picture::open(path).unwrap().colours().eq([Rgb::new(63, 0, 0)]));
}
