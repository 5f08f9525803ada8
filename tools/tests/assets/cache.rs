//! Tests that the cache rebuilds only changed assets, and gives the same pack as an uncached build.

use std::collections::BTreeSet;
use std::fs;
use std::time::SystemTime;

use cargo_treize::assets::Assets;
use cargo_treize::link::Format;

use super::{TestDirectory, get_texel};
use crate::common::commands::run_in_directory;

const OPTIONS: &str = "\
palette: hero.pcx
hero.pcx: frames 8x8
cave.pcx: tiles 8, masked
hills.pcx: map 8
sky.png: picture
";

#[test]
fn terrain_cache_is_invalidated_by_any_input_change() {
    let mut directory = TestDirectory::new("terrain-cache", "");
    let cache = directory.0.with_file_name("cache");
    let mut packs = BTreeSet::new();
    for (pair, shift) in
        [("a over b", 0), ("a over b", 1), ("a over b surf", 1), ("b over a surf", 1)]
    {
        directory = directory.file("assets.txt", format!("land.pcx: terrain 8, a, b, {pair}"));
        directory = directory.with_image("land.pcx", 8, 16, |x, y| get_texel(x, y + shift));
        for _ in 0..2 {
            let pack = Assets::with_cache(&directory.0, Format::Exe, &cache).unwrap().pack;
            assert!(pack == directory.build().pack, "{pair}");
            packs.insert(pack);
        }
    }
    assert_eq!(packs.len(), 4);
}

#[test]
fn asset_change_rebuilds_only_dependent_cache_entries() {
    let masked_texel = |x, y| if (x + y) % 5 == 0 { 0 } else { get_texel(x, y) };
    let directory =
        TestDirectory::new("cache", OPTIONS).with_image("hero.pcx", 16, 8, masked_texel);
    let directory = directory.with_image("cave.pcx", 16, 8, masked_texel).with_image(
        "hills.pcx",
        32,
        8,
        get_texel,
    );
    let mut directory = directory.with_image("sky.png", 8, 8, get_texel).file("level.csv", "0,1");
    let beep = |directory: &TestDirectory, hertz| {
        run_in_directory(&directory.0, &format!("sox -n beep.wav synth 0.1 sine {hertz}"));
    };
    beep(&directory, "440");
    let cache = directory.0.with_file_name("cache");
    let _ = fs::remove_dir_all(&cache);
    let entries = || fs::read_dir(&cache).unwrap().map(|entry| entry.unwrap().path());

    // Returns the number of cache entries written, and the total number of entries.
    let build = |directory: &TestDirectory| {
        let pack = Assets::with_cache(&directory.0, Format::Exe, &cache).unwrap().pack;
        assert!(pack == directory.build().pack);
        let files = entries().map(|path| fs::File::options().write(true).open(path).unwrap());
        let written = files.filter(|file| {
            let is_new = file.metadata().unwrap().modified().unwrap() != SystemTime::UNIX_EPOCH;
            file.set_modified(SystemTime::UNIX_EPOCH).unwrap();
            is_new
        });
        (written.count(), entries().count())
    };
    let (written, entry_count) = build(&directory);
    assert_eq!((written, build(&directory)), (entry_count, (0, entry_count)));

    // ImageMagick is asked for the size and then for the pixels.
    directory = directory.with_image("sky.png", 8, 8, |x, y| get_texel(y, x));
    assert_eq!(build(&directory), (2, entry_count));
    // SoX is asked for the rate and then for the samples.
    beep(&directory, "880");
    assert_eq!(build(&directory), (2, entry_count));
    // A sprite has four forms, and a masked tile set three.
    directory = directory.with_image("hero.pcx", 16, 8, |x, y| masked_texel(x + 1, y));
    assert_eq!(build(&directory), (4, entry_count));
    directory = directory.file("assets.txt", OPTIONS.replace("8x8", "8x8, anchor 1 2"));
    assert_eq!(build(&directory), (4, entry_count));
    directory = directory.file("level.csv", "1,0");
    assert_eq!(build(&directory), (0, entry_count));
    directory = directory.file("level.csv", "1,-2147483648");
    assert_eq!(build(&directory), (3, entry_count));

    for (index, path) in entries().collect::<BTreeSet<_>>().into_iter().enumerate() {
        let mut bytes = fs::read(&path).unwrap();
        let middle = bytes.len() / 2;
        if index % 2 == 0 {
            bytes[middle] ^= 1
        } else {
            bytes.truncate(middle)
        }
        fs::write(path, bytes).unwrap();
    }
    assert_eq!(build(&directory), (entry_count, entry_count));
}
