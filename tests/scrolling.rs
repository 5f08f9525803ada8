//! Tests how many bytes a scrolling backdrop writes to video memory, its timing, and its memory.
//! `tests/dos` compares its pixels with a full redraw.

use std::time::Duration;

use treize::far::largest_free;
use treize::host;
use treize::map::{ScrollingBackdrop, TileSize, Wrap};
use treize::prelude::*;

struct Scene {
    game: Game,
    backdrop: ScrollingBackdrop<1>,
    map: TileMap,
    tiles: TileSet,
}

impl Scene {
    /// Creates a wrapping map of tile 0 with one cell of tile 1, and presents it twice.
    fn new() -> Self {
        let mut game = Game::new(&Palette::BLACK).unwrap();
        let backdrop = ScrollingBackdrop::new(&mut game.screen).unwrap();
        let fill = |tile: usize, y: i32, row: &mut [u8]| row.fill(16 * tile as u8 + y as u8);
        let tiles = TileSet::from_fn(TileSize::Sixteen, 3, fill).unwrap();
        let mut map = TileMap::new(TileSize::Sixteen, (32, 16)).unwrap();
        (0..512).for_each(|cell| map.set((cell % 32, cell / 32), u16::from(cell == 33)));
        map.wraps = Wrap::Both;
        let mut scene = Self { game, backdrop, map, tiles };
        for _ in 0..2 {
            scene.present((0, 0));
        }
        scene
    }

    /// Presents the map at `scroll`, asserts its pixels, and returns the number of bytes written.
    #[track_caller]
    fn present(&mut self, scroll: (i32, i32)) -> u32 {
        let layer = Layer::tiles(&self.map, &self.tiles).scrolled(scroll);
        self.backdrop.draw(&mut self.game.screen, &[layer]);
        host::take_written_byte_count();
        self.game.present();
        let mut expected = Surface::new(320, 200).unwrap();
        layer.draw(&mut expected.canvas());
        let mut row = [0; 320];
        for (y, shown_row) in (0..).zip(host::shown_pixels().as_chunks::<320>().0) {
            expected.read_row((0, y), &mut row);
            assert!(row == *shown_row, "row {y} at {scroll:?}");
        }
        host::take_written_byte_count()
    }
}

#[test]
fn horizontal_scroll_writes_edge_and_recentres_every_1280_pixels() {
    for speed in [3, -3] {
        let mut scene = Scene::new();
        let counts: Vec<_> = (1..=1280).map(|frame| scene.present((speed * frame, 0))).collect();
        let (whole, edges): (Vec<u32>, Vec<u32>) = counts.iter().partition(|&&count| count > 1600);
        assert_eq!(whole, [64_000; 3]);
        assert!(edges.iter().all(|&count| count >= 800));
    }
}

#[test]
fn still_frame_writes_only_changed_and_animated_cells() {
    let mut scene = Scene::new();
    assert_eq!(scene.present((0, 0)), 0);
    scene.map.set((3, 3), 2);
    scene.map.set((25, 3), 2);
    assert_eq!(scene.present((0, 0)), 256);
    scene.tiles.animate(1, &[1, 2], 100).unwrap();
    let counts = [50, 100, 150, 200].map(|milliseconds| {
        scene.tiles.set_time(milliseconds);
        scene.present((0, 0))
    });
    assert_eq!(counts, [0, 256, 0, 256]);
}

#[test]
fn vertical_scroll_jump_and_copy_setting_write_whole_frame() {
    let mut scene = Scene::new();
    assert_eq!(
        [(0, 1), (500, 1), (504, 1)].map(|scroll| scene.present(scroll)),
        [64_000, 64_000, 800]
    );
    scene.game.screen.set_hardware_scrolling(false);
    assert_eq!([(505, 1), (505, 1)].map(|scroll| scene.present(scroll)), [64_000, 0]);
}

#[test]
fn extreme_scrolls_match_full_redraw() {
    let mut scene = Scene::new();
    for x in [i32::MAX - 3, i32::MAX, i32::MIN, i32::MIN + 3, -1, 2] {
        scene.present((x, x));
        scene.map.set((x.rem_euclid(32), 0), 2);
        scene.present((x, x));
    }
}

#[test]
fn late_frame_waits_for_retrace_only_if_it_pans() {
    let mut scene = Scene::new();
    for (scroll, is_in_retrace) in [((1, 0), true), ((1, 0), false), ((2, 1), false)] {
        host::pass_time(Duration::from_millis(16));
        scene.present(scroll);
        assert_eq!(scene.game.timer().counts().is_multiple_of(17_025), is_in_retrace, "{scroll:?}");
    }
}

#[test]
fn take_backdrop_returns_scrolled_image_and_keeps_frame() {
    let mut scene = Scene::new();
    scene.present((5, 0));
    let (image, pixels) = (scene.game.screen.take_backdrop().unwrap(), host::shown_pixels());
    assert_eq!([10, 11].map(|x| image.pixel((x, 16))), [Some(0), Some(16)]);
    scene.game.present();
    assert!(host::shown_pixels() == pixels);
}

#[test]
fn backdrop_takes_89_kb_and_screen_survives_lack_of_memory() {
    let mut screen = Screen::open(&Palette::BLACK).unwrap();
    let free = largest_free();
    let backdrop = ScrollingBackdrop::<1>::new(&mut screen).unwrap();
    assert_eq!((free - largest_free()).div_ceil(1024), 89);
    drop((backdrop, screen));

    for spare_bytes in [0, 80_000, 89_000] {
        let mut screen = Screen::open(&Palette::BLACK).unwrap();
        let _block = FarArray::new(largest_free() - spare_bytes, 0_u8).unwrap();
        let result = ScrollingBackdrop::<1>::new(&mut screen);
        assert!(matches!(result, Err(Error::OutOfMemory { .. })), "{spare_bytes} spare bytes");
        screen.canvas().clear(7);
        screen.present();
        assert!(host::shown_pixels() == [7; 64_000]);
    }
}
