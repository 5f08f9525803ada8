//! Fades, cycling, nearest colours and the tables built from them.

use std::ops::RangeInclusive;

use treize::asset::{Asset, pack};
use treize::gfx::{BlendTable, ColourMap, LightTable};
use treize::prelude::*;
use treize::{far, host};

/// Returns a palette of random colours whose levels are below `limit`.
fn random_palette(seed: u32, limit: u32) -> Palette {
    let mut rng = Rng::new(seed);
    Palette([(); 256].map(|()| {
        let mut level = || rng.below(limit) as u8;
        Rgb::new(level(), level(), level())
    }))
}

fn find_nearest_reference(palette: &Palette, entries: RangeInclusive<u8>, colour: Rgb) -> u8 {
    entries.min_by_key(|&entry| palette[entry].distance(colour)).unwrap()
}

fn combine_channels(first: Rgb, second: Rgb, level: impl Fn(f64, f64) -> f64) -> Rgb {
    let level = |channel: usize| {
        level(first.levels()[channel].into(), second.levels()[channel].into()).round()
    };
    Rgb::new(level(0) as u8, level(1) as u8, level(2) as u8)
}

fn all_colour_pairs() -> impl Iterator<Item = (u8, u8)> {
    (0..=u16::MAX).map(|pair| pair.to_be_bytes().into())
}

#[test]
fn fade_rounds_to_nearest_level_and_clamps_amount() {
    let (from, to) = (random_palette(1, 64), random_palette(2, 64));
    for bits in (-512..=66_048).step_by(128).chain([i32::MIN, 1, 21_845, 65_535, i32::MAX]) {
        let (amount, fraction) =
            (Fixed::from_bits(bits), (f64::from(bits) / 65_536.).clamp(0., 1.));
        let (mixed, faded) = (from.mixed(&to, amount), from.faded(to[0], amount));
        for entry in 0..=255 {
            let exact =
                |to| combine_channels(from[entry], to, |from, to| from + (to - from) * fraction);
            assert_eq!(mixed[entry], exact(to[entry]));
            assert_eq!(faded[entry], exact(to[0]));
            assert_eq!(from[entry].mixed(to[entry], amount), mixed[entry]);
        }
    }
    assert_eq!([Fixed::ZERO, Fixed::ONE].map(|amount| from.mixed(&to, amount)), [from, to]);
}

#[test]
fn palette_cycle_rotates_only_given_entries() {
    let start = random_palette(3, 64);
    for (first, last) in [(0, 255), (9, 9), (250, 255), (16, 22)] {
        for steps in [i32::MIN, -8, -1, 0, 1, 3, 256, i32::MAX] {
            let (mut cycled, mut expected) = (start, start);
            cycled.cycle(first..=last, steps);
            let part = &mut expected.0[first.into()..=last.into()];
            part.rotate_right(steps.rem_euclid(part.len() as i32) as usize);
            assert_eq!(cycled, expected);
        }
    }
}

#[test]
fn gradient_includes_both_end_colours() {
    let mut palette = Palette::BLACK;
    palette.set_gradient(192..=255, Rgb::WHITE, Rgb::BLACK);
    assert!((0..64).all(|level| palette[255 - level] == Rgb::new(level, level, level)));
    palette.set_gradient(5..=5, Rgb::WHITE, Rgb::BLACK);
    assert_eq!([4, 5, 6].map(|entry| palette[entry]), [Rgb::BLACK, Rgb::WHITE, Rgb::BLACK]);
}

#[test]
fn empty_entry_range_leaves_palette_unchanged_and_matches_its_start() {
    let (mut palette, empty) = (random_palette(4, 64), || RangeInclusive::new(9, 3));
    palette.cycle(empty(), 1);
    palette.set_gradient(empty(), Rgb::BLACK, Rgb::WHITE);
    assert_eq!(palette, random_palette(4, 64));
    assert_eq!(palette.nearest_in(empty(), Rgb::WHITE), 9);
    assert_eq!(BlendTable::additive(&palette, empty()).unwrap().get(1, 2), 9);
}

#[test]
fn blend_table_matches_exhaustive_nearest_colour_search() {
    let mut greys = Palette::BLACK;
    greys.set_gradient(0..=255, Rgb::BLACK, Rgb::WHITE);
    // The ring's colours are equidistant from the cube's axis, so the candidate lists overflow the
    // cache.
    let ring = Palette(std::array::from_fn(|entry| {
        let (sine, cosine) = (entry as f64 / 40.).sin_cos();
        Rgb::new((32. + 31. * sine) as u8, (32. + 27. * cosine) as u8, 0)
    }));
    for (palette, entries) in [
        (random_palette(5, 64), 0..=255),
        (random_palette(6, 9), 1..=255),
        (random_palette(7, 64), 200..=207),
        (greys, 1..=254),
        (ring, 0..=255),
        (Palette::BLACK, 255..=255),
    ] {
        for quarter in 0..4 {
            let cube = |index: u32| {
                Rgb::new(index as u8 & 63, (index >> 6) as u8 & 63, (index >> 12) as u8)
            };
            let colours = || (0..1 << 16).map(|index| cube(4 * index + quarter));
            let mut next = colours();
            let table =
                BlendTable::matching(&palette, entries.clone(), |_, _| next.next().unwrap());
            let table = table.unwrap();
            for ((over, under), colour) in all_colour_pairs().zip(colours()) {
                assert_eq!(table.get(over, under), palette.nearest_in(entries.clone(), colour));
            }
        }
    }
}

#[test]
fn blend_tables_match_translucent_additive_and_multiply_formulas() {
    let (palette, entries) = (random_palette(8, 64), || 1..=239);
    let check = |table: Result<BlendTable, Error>, level: fn(f64, f64) -> f64| {
        let table = table.unwrap();
        for (over, under) in all_colour_pairs().step_by(7) {
            let expected = combine_channels(palette[over], palette[under], level);
            assert_eq!(
                table.get(over, under),
                find_nearest_reference(&palette, entries(), expected)
            );
        }
    };
    let translucent = BlendTable::translucent(&palette, entries(), Fixed::ratio(1, 4));
    check(translucent, |over, under| 0.25 * over + 0.75 * under);
    check(BlendTable::additive(&palette, entries()), |over, under| over + under);
    check(BlendTable::multiply(&palette, entries()), |over, under| over * under / 63.);
}

#[test]
fn colour_maps_preserve_zero_and_use_only_given_entries() {
    let (palette, other, entries) = (random_palette(9, 64), random_palette(10, 64), || 32..=199);
    let check = |map: ColourMap, expected: &dyn Fn(u8) -> Rgb| {
        assert_eq!(map.0[0], 0);
        for colour in 1..=255 {
            assert_eq!(
                map.0[usize::from(colour)],
                find_nearest_reference(&palette, entries(), expected(colour))
            );
        }
    };
    let flash = ColourMap::tinted(&palette, entries(), Rgb::WHITE, Fixed::HALF);
    check(flash, &|colour| palette[colour].mixed(Rgb::WHITE, Fixed::HALF));
    check(ColourMap::greyscale(&palette, entries()), &|colour| palette[colour].grey());
    check(ColourMap::between(&other, &palette, entries()), &|colour| other[colour]);
    assert!((0..64).map(|level| Rgb::new(level, level, level)).all(|grey| grey.grey() == grey));
}

#[test]
fn light_table_levels_equal_tinted_colour_maps() {
    let (palette, fog) = (random_palette(11, 64), Rgb::new(30, 32, 40));
    let mut writer = pack::Writer::default();
    let (index, _) =
        writer.add("fog", &LightTable::new(&palette, 1..=255, fog, 9).unwrap()).unwrap();
    let light = Asset::<LightTable>::new(index, writer.finish().leak()).load().unwrap();
    assert_eq!(light.levels(), 9);
    for level in -2..8 {
        let amount = Fixed::ratio(8 - level, 8);
        assert_eq!(light.level(level), ColourMap::tinted(&palette, 1..=255, fog, amount));
    }
    assert_eq!([8, i32::MAX].map(|level| light.level(level)), [ColourMap::IDENTITY; 2]);
    for levels in [-1, 1, 257] {
        assert!(matches!(LightTable::new(&palette, 1..=255, fog, levels), Err(Error::Limit(_))));
    }
}

#[test]
fn blend_table_out_of_memory_frees_its_allocation() {
    host::set_far_memory(80 * 1024);
    let free = far::largest_free();
    let table = BlendTable::additive(&Palette::BLACK, 1..=255);
    assert!(matches!(table, Err(Error::OutOfMemory { .. })));
    assert_eq!(far::largest_free(), free);
}
