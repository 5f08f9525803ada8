//! Tests mapping pictures to one palette.

use cargo_treize::import::image::{Report, Transparency, map_for_preview, map_to_palette};
use treize::gfx::Rgb;
use treize::math::Rng;

use crate::{RandomSource, TestDirectory};

const MAGENTA: [u8; 3] = [255, 0, 255];

#[test]
fn indexed_picture_without_conflicts_keeps_indices_and_unused_entries() {
    let (directory, mut random) = (TestDirectory::new("fits"), RandomSource(Rng::new(3)));
    let (first, second) = (random.palette(), random.palette());
    let pictures = [
        directory.create_indexed(&[0, 1, 2], &first),
        directory.create_indexed(&[2, 3], &first),
        directory.create_indexed(&[0, 9], &second),
        directory.create_indexed(&[1], &second),
    ];
    let (palette, mapped) =
        map_to_palette(&pictures.each_ref().map(|picture| (picture, Transparency::Auto)), None);
    assert!(mapped[..3].iter().all(|mapped| mapped.report == Report::Kept));
    assert_eq!(mapped[3].report.to_string(), "remapped, with exact colours");

    let mut expected = first;
    (expected[0], expected[9]) = (Rgb::BLACK, second[9]);
    expected[mapped[3].frames[0][0]] = second[1];
    assert_eq!(palette, expected);
}

#[test]
fn first_opaque_picture_sets_palette_entry_zero() {
    let (directory, mut random) = (TestDirectory::new("border"), RandomSource(Rng::new(4)));
    let (first, second) = (random.palette(), random.palette());
    let pictures =
        [directory.create_indexed(&[0, 1], &first), directory.create_indexed(&[0, 2], &second)];
    let (palette, mapped) =
        map_to_palette(&pictures.each_ref().map(|picture| (picture, Transparency::None)), None);
    assert_eq!((palette[0], mapped[0].report), (first[0], Report::Kept));
    assert_eq!(
        mapped[1].frames[0].iter().map(|&index| palette[index]).collect::<Vec<_>>(),
        [second[0], second[2]]
    );
}

#[test]
fn colour_key_falls_back_to_vga_colour_only_without_exact_match() {
    let directory = TestDirectory::new("key");
    let get_transparency_mask = |pixels: &[[u8; 4]]| {
        let (_, mapped) = map_to_palette(
            &[(&directory.create_true_colour(pixels), Transparency::Key(MAGENTA))],
            None,
        );
        mapped[0].frames[0].iter().map(|&index| index == 0).collect::<Vec<_>>()
    };
    assert_eq!(
        get_transparency_mask(&[[255, 0, 255, 255], [252, 0, 252, 255], [9; 4]]),
        [true, false, true]
    );
    assert_eq!(get_transparency_mask(&[[0, 0, 0, 255], [252, 0, 252, 255]]), [false, true]);
}

#[test]
fn palette_mapping_invariants_hold_for_random_pictures() {
    let (directory, mut random) = (TestDirectory::new("rules"), RandomSource(Rng::new(5)));
    for _ in 0..200 {
        let palettes = [random.palette(), random.palette()];
        // Each picture, with every pixel's colour (`None` if transparent) and any indices.
        let mut art = Vec::new();
        for _ in 0..=random.below(4) {
            let length = 1 + [8, 400].map(|max_length| random.below(max_length))[random.below(2)];
            let transparency = [Transparency::None, Transparency::Auto][random.below(2)];
            let is_keyed = transparency == Transparency::Auto;
            let mut indices: Vec<u8> = (0..length).map(|_| random.byte()).collect();
            indices[0] = 0;
            if let Some(palette) = palettes.get(random.below(3)) {
                let colours = indices
                    .iter()
                    .map(|&index| (!is_keyed || index != 0).then(|| palette[index]))
                    .collect();
                art.push((
                    directory.create_indexed(&indices, palette),
                    transparency,
                    colours,
                    Some(indices),
                ));
            } else {
                let pixels: Vec<_> = indices
                    .iter()
                    .map(|&index| [index, index, index.wrapping_mul(7), random.byte()])
                    .collect();
                let colour = |&[rgb @ .., alpha]: &[u8; 4]| {
                    (!is_keyed || alpha >= 128).then(|| Rgb::from_rgb8(rgb))
                };
                let colours: Vec<_> = pixels.iter().map(colour).collect();
                art.push((directory.create_true_colour(&pixels), transparency, colours, None));
            }
        }
        let fixed = palettes.get(random.below(6));
        let pictures: Vec<_> =
            art.iter().map(|(picture, transparency, ..)| (picture, *transparency)).collect();
        let (palette, mapped) = map_to_palette(&pictures, fixed);
        assert_eq!(map_to_palette(&pictures, fixed), (palette, mapped.clone()));
        assert!(fixed.is_none_or(|fixed| fixed.0[1..] == palette.0[1..]));

        let has_free_entries =
            fixed.is_none() && art.iter().map(|art| art.2.len()).sum::<usize>() < 256;
        let mut border = Rgb::BLACK;
        for ((_, _, colours, indices), mapped) in art.iter().zip(&mapped) {
            let kept = mapped.report == Report::Kept;
            assert!(!kept || indices.as_ref() == Some(&mapped.frames[0]));
            for (colour, &index) in colours.iter().zip(&mapped.frames[0]) {
                let Some(colour) = *colour else {
                    assert_eq!(index, 0);
                    continue;
                };
                if index == 0 {
                    assert!(kept);
                    border = colour;
                }
                let error = colour.distance(palette[index]);
                assert!(error == 0 || !(kept || has_free_entries));
                assert!(palette.0[1..].iter().all(|entry| colour.distance(*entry) >= error));
            }
        }
        assert_eq!(palette[0], border);
    }
}

#[test]
fn preview_maps_256_colours_without_error() {
    let pixels: Vec<_> = (0..=255).map(|index| [index, index << 6, 0, index]).collect();
    let (_, mapped) = map_for_preview(&TestDirectory::new("preview").create_true_colour(&pixels));
    assert_eq!(mapped.report, Report::Remapped { mean_error: 0.0, largest_error: 0 });
}
