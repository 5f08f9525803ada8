//! Save files on the host. `tools/tests/input` tests them under DOS disk failures.

mod pool;
mod schema;
mod schema_property;

use std::fs;
use std::path::PathBuf;

use treize::fs::Fault;
use treize::map::{TileSize, Wrap};
use treize::prelude::*;
use treize::save::SaveFile;
use treize::{Name, host, saved};

const SLOT: SaveFile = SaveFile::new("slot", 2);

/// Sets an empty save directory for `test_name`, and returns the main and backup copies' paths.
fn create_save_directory(test_name: &str) -> [PathBuf; 2] {
    let directory = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("saves").join(test_name);
    let _ = fs::remove_dir_all(&directory);
    fs::create_dir_all(&directory).unwrap();
    host::set_program_folder(&directory);
    ["SLOT.SAV", "SLOT.SA2"].map(|name| directory.join(name))
}

fn create_file_error<T>(fault: Fault) -> Result<T, Error> {
    Err(Error::File { name: Name::new("slot.SAV"), fault })
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Class {
    #[default]
    Knight,
    Wizard,
}
saved!(
    enum Class {
        Knight,
        Wizard,
    }
);

#[derive(Clone, Debug, Default, PartialEq)]
struct Hero {
    name: FixedString<12>,
    class: Class,
    mana: u8,
    bag: FixedVec<Option<(i16, bool)>, 4>,
    blinking: bool,
}
saved!(struct Hero { name, class, mana since 2 = 10, bag; blinking = false });

fn create_hero() -> Hero {
    let mut bag = FixedVec::new();
    [Some((-2, true)), None].into_iter().for_each(|item| bag.push(item).unwrap());
    Hero { name: "Zoé".try_into().unwrap(), class: Class::Wizard, mana: 3, bag, blinking: false }
}

#[test]
fn save_file_bytes_match_documented_format() {
    let paths = create_save_directory("format");
    assert_eq!(SLOT.load::<Hero>(), Ok(None));
    SLOT.save(&Hero { blinking: true, ..create_hero() }).unwrap();
    let values: [&[u8]; _] = [
        b"\x40",
        b"\x43\x66\x04name\x0F\x08\x04\0\0\0Zo\xC3\xA9",
        b"\x43\x7F\x05class\x41\x43\x2A\x06Wizard\x42",
        b"\x43\x0A\x04mana\x02\x01\x03",
        b"\x43\x31\x03bag\x0E\x04\x02\0\0\0\x0C\x01\x01\x05\x02\xFE\xFF\x0A\x01\x01\x0C\x01\0",
        b"\x42",
    ];
    // The checksum is zlib's CRC-32 of these bytes.
    let expected =
        [&b"TRZS\x02\0\x02\0\x49\0\0\0"[..], &0x28C3_6FAC_u32.to_le_bytes(), &values.concat()]
            .concat();
    assert_eq!(paths.map(|path| fs::read(path).unwrap()), [expected.clone(), expected]);
    assert_eq!(SLOT.load(), Ok(Some(create_hero())));
}

#[test]
fn format_1_save_loads_by_position_and_game_version() {
    let [main, _] = create_save_directory("format-1");
    let (name_and_class, bag) = (b"\x04\0\0\0Zo\xC3\xA9\x01", b"\x02\0\0\0\x01\xFE\xFF\x01\0");
    let with_mana: [&[u8]; _] =
        [b"TRZS\x01\0\x02\0\x13\0\0\0\x74\x3A\x37\x6E", name_and_class, b"\x03", bag];
    fs::write(&main, with_mana.concat()).unwrap();
    assert_eq!(SLOT.load(), Ok(Some(create_hero())));
    assert_eq!(SLOT.load::<Class>(), create_file_error(Fault::Invalid));

    let before_mana: [&[u8]; _] =
        [b"TRZS\x01\0\x01\0\x12\0\0\0\x15\x4F\x5B\xC6", name_and_class, bag];
    fs::write(&main, before_mana.concat()).unwrap();
    assert_eq!(SLOT.load(), Ok(Some(Hero { mana: 10, ..create_hero() })));
}

#[test]
fn newer_save_is_neither_loaded_nor_replaced_until_it_is_removed() {
    let paths = create_save_directory("versions");
    let newer = SaveFile::new("SLOT", 3);
    newer.save(&create_hero()).unwrap();
    for is_main_corrupt in [false, true] {
        if is_main_corrupt {
            fs::write(&paths[0], "TRZS").unwrap();
        }
        let before = paths.clone().map(|path| fs::read(path).unwrap());
        assert_eq!(SLOT.load::<Hero>(), create_file_error(Fault::TooNew));
        assert_eq!(SLOT.save(&Hero::default()), create_file_error(Fault::TooNew));
        assert_eq!(paths.clone().map(|path| fs::read(path).unwrap()), before);
        assert_eq!(newer.load(), Ok(Some(create_hero())));
    }
    assert_eq!(SLOT.remove().and(SLOT.save(&Hero::default())), Ok(()));
}

#[test]
fn since_field_loads_when_save_version_was_not_increased() {
    create_save_directory("since");
    let version_1_slot = SaveFile::new("SLOT", 1);
    version_1_slot.save(&create_hero()).unwrap();
    assert_eq!(
        [version_1_slot.load(), SLOT.load()],
        [Ok(Some(create_hero())), Ok(Some(create_hero()))]
    );
}

#[test]
fn save_cannot_be_replaced_while_it_is_being_loaded() {
    create_save_directory("reentrant");
    SLOT.save(&1_u8).unwrap();
    assert_eq!(SLOT.load_with(|_| SLOT.save(&2_u8)), create_file_error(Fault::InUse));
    assert_eq!(SLOT.load(), Ok(Some(1_u8)));
}

#[test]
fn loading_save_as_another_type_returns_invalid() {
    create_save_directory("kinds");
    SLOT.save(&(2_u8, 0xD8_u8, 0_u16)).unwrap();
    assert_eq!(SLOT.load::<u16>(), create_file_error(Fault::Invalid));
    assert_eq!(SLOT.load::<u64>(), create_file_error(Fault::Invalid));
    assert_eq!(SLOT.load::<char>(), create_file_error(Fault::Invalid));
    assert_eq!(SLOT.load::<[Class; 4]>(), create_file_error(Fault::Invalid));
    assert_eq!(SLOT.load::<FixedString<4>>(), create_file_error(Fault::Invalid));
    assert_eq!(SLOT.load_with(|reader| reader.get::<u16>()), create_file_error(Fault::Invalid));
    assert_eq!(SLOT.load_with(|reader| reader.get::<u8>()), Ok(Some(2)));
}

#[test]
fn bit_flip_or_truncation_of_save_falls_back_to_backup() {
    let [main, backup] = &create_save_directory("damage");
    SLOT.save(&create_hero()).unwrap();
    let intact = fs::read(main).unwrap();
    let flipped = (0..intact.len() * 8).map(|bit| {
        let mut bytes = intact.clone();
        bytes[bit / 8] ^= 1 << (bit % 8);
        bytes
    });
    for corrupt in flipped.chain((0..intact.len()).map(|len| intact[..len].to_vec())) {
        fs::write(main, &corrupt).unwrap();
        fs::write(backup, &intact).unwrap();
        assert_eq!(SLOT.load(), Ok(Some(create_hero())));
        fs::write(backup, &corrupt).unwrap();
        assert_eq!(SLOT.load::<Hero>(), create_file_error(Fault::Invalid));
    }
    SLOT.save(&create_hero()).unwrap();
    assert_eq!([main, backup].map(|path| fs::read(path).unwrap()), [intact.clone(), intact]);
}

#[test]
fn replaced_or_deleted_main_save_overrides_backup() {
    let [main, backup] = &create_save_directory("player");
    SLOT.save(&1_u8).unwrap();
    let first_save = fs::read(main).unwrap();
    SLOT.save(&2_u8).unwrap();
    fs::write(main, first_save).unwrap();
    assert_eq!(SLOT.load(), Ok(Some(1_u8)));
    fs::remove_file(main).unwrap();
    assert_eq!(SLOT.load::<u8>(), Ok(None));
    assert_eq!((SLOT.remove(), backup.exists()), (Ok(()), false));
}

#[test]
fn far_arrays_of_any_length_round_trip_through_save() {
    create_save_directory("far");
    let mut rng = Rng::new(8);
    for len in [65_536, 0, 1, 127, 128, 129, 2037, 2038, 2039, 4075, 4076, 4077, 9000] {
        let mut words = FarArray::new(len, 0_u16).unwrap();
        let mut bytes = FarArray::new(len, 0_u8).unwrap();
        let mut points = FarArray::new(len / 8, Point::ZERO).unwrap();
        (0..len).for_each(|index| words.set(index, rng.next_u32() as u16));
        (0..len).for_each(|index| bytes.set(index, rng.next_u32() as u8));
        (0..len / 8).for_each(|index| points.set(index, (rng.range(..), 7).into()));
        let expected: (Vec<_>, Vec<_>, Vec<_>) =
            (words.iter().collect(), bytes.iter().collect(), points.iter().collect());
        SLOT.save(&(bytes, words, points)).unwrap();

        let mut bytes = FarArray::new(len, 0_u8).unwrap();
        let rest = SLOT.load_with(|reader| reader.get_into(&mut bytes).and_then(|()| reader.get()));
        let (words, points): (FarArray<u16>, FarArray<Point>) = rest.unwrap().unwrap();
        let actual = (words.iter().collect(), bytes.iter().collect(), points.iter().collect());
        assert!(expected == actual, "{len}");
    }
    let mut short = FarArray::new(8999, 0_u8).unwrap();
    assert_eq!(
        SLOT.load_with(|reader| reader.get_into(&mut short)),
        create_file_error(Fault::Invalid)
    );
    host::set_far_memory(10_000);
    assert!(matches!(SLOT.load::<FarArray<u8>>(), Err(Error::OutOfMemory { needed: 9000, .. })));
}

#[test]
fn tile_map_and_math_types_round_trip_through_save() {
    create_save_directory("engine");
    let (mut rng, mut map) = (Rng::new(3), TileMap::new(TileSize::Sixteen, (30, 7)).unwrap());
    map.wraps = Wrap::Vertically;
    for _ in 0..200 {
        let tile = Tile::new(rng.below(TileSet::MOST as u32) as u16).flip_x(rng.chance(1, 2));
        let tile = tile.flip_y(rng.chance(1, 2)).flip_diagonal(rng.chance(1, 2));
        map.set((rng.range(0..30), rng.range(0..7)), tile);
    }
    let speed = Vec2::new(fixed!(1.5), fixed!(-3));
    let small_values = ((rng.angle(), Rgb::new(1, 2, 63)), speed, Rect::new(1, 2, 3, 4), rng);
    SLOT.save_with(|writer| {
        writer.put(&map);
        writer.put(&small_values);
    })
    .unwrap();
    let (loaded, rest): (TileMap, _) = SLOT.load().unwrap().unwrap();
    assert!(small_values == rest && loaded.tiles().eq(map.tiles()));
    assert_eq!((loaded.bounds(), loaded.wraps), (map.bounds(), map.wraps));
}

#[test]
fn invalid_save_name_or_missing_directory_returns_error() {
    create_save_directory("names");
    for name in ["", "A.SAV", "NINELONGS", "SUB\\A", "NUL", "É", &"X".repeat(200)] {
        let result = SaveFile::new(name, 1).save(&0_u8);
        assert!(matches!(result, Err(Error::File { fault: Fault::BadName, .. })), "{name}");
    }
    assert_eq!(SLOT.in_folder("NOWHERE").save(&0_u8), create_file_error(Fault::NotFound));
}

#[test]
fn output_key_and_terrain_round_trip_and_reject_invalid_codes() {
    use treize::audio::Output;
    use treize::map::terrain::Terrain;

    create_save_directory("settings");
    let settings = (Output::AdLib, Key::Up, Terrain::GRASS);
    SLOT.save(&settings).unwrap();
    assert_eq!(SLOT.load(), Ok(Some(settings)));
    for (bytes, is_valid) in [([0xC8, 4], true), ([0xFF, 4], false), ([0xC8, 16], false)] {
        SLOT.save_with(|writer| writer.bytes(&bytes)).unwrap();
        let expected = if is_valid {
            Ok(Some((Key::Up, Terrain::GRASS)))
        } else {
            create_file_error(Fault::Invalid)
        };
        assert_eq!(SLOT.load(), expected);
    }
}
