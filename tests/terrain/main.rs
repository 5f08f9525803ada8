//! Tests terrain maps: saves, variants, undo history, the minimap and input validation.

mod maps;
mod model;
mod painting;

use treize::map::TileSize;
use treize::map::csv::Csv;
use treize::map::terrain::{Cell, Minimap, Pair, Terrain, TerrainMap, TerrainSet};
use treize::prelude::*;

use crate::maps::{create_uniform_map, random_stroke, snapshot_map};
use crate::model::assert_matches_model;
use crate::painting::paint_random_strokes;

#[test]
fn saved_terrain_map_loads_with_changed_set() {
    let save_directory = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("terrain-save");
    std::fs::create_dir_all(&save_directory).unwrap();
    treize::host::set_program_folder(&save_directory);
    let mut map = create_uniform_map(&TerrainSet::default(), (30, 21), Terrain::WATER);
    paint_random_strokes(&mut map, &mut Rng::new(7), 50);
    let file = treize::save::SaveFile::new("MAP", 1);
    file.save_with(|to| map.save_to(to)).unwrap();
    let load = |set| file.load_with(|from| TerrainMap::load_from(from, &set, TileSize::Sixteen));
    let same = load(TerrainSet::default()).unwrap().unwrap();
    assert!(snapshot_map(&same) == snapshot_map(&map));

    let fewer_variants =
        load(TerrainSet::new(&[3; 7], TerrainSet::DEFAULT_PAIRS)).unwrap().unwrap();
    assert!(
        fewer_variants
            .iter()
            .eq(map.iter().map(|cell| Cell::new(cell.terrain(), cell.variant() % 3)))
    );
    assert_eq!(assert_matches_model(&fewer_variants), 0);
    let missing_terrain = load(TerrainSet::new(&[16; 2], &[]));
    assert!(matches!(missing_terrain, Err(Error::File { fault: treize::fs::Fault::Invalid, .. })));

    let mut board = create_uniform_map(&TerrainSet::default(), (20, 30), Terrain::MUD);
    board.keep_history(600).unwrap();
    let before = snapshot_map(&board);
    board.paste(&same, (-15, 12));
    assert_matches_model(&board);
    for (position, (old, _)) in board.cells().points().zip(&before) {
        assert_eq!(board.get(position), same.get(position - Point::new(-15, 12)).or(Some(*old)));
    }
    board.undo();
    assert!(snapshot_map(&board) == before);
}

#[test]
fn variants_are_uniform_and_depend_only_on_position() {
    let mut map = create_uniform_map(
        &TerrainSet::new(&[3, 16], &[Pair::new(Terrain::new(0), Terrain::new(1))]),
        (64, 64),
        Terrain::new(0),
    );
    for variant in 0..3 {
        assert!((1250..1480).contains(&map.iter().filter(|cell| cell.0 == variant).count()));
    }
    let count_equal_neighbours = |step: Point| {
        map.cells()
            .points()
            .filter(|&position| map.get(position) == map.get(position + step))
            .count()
    };
    assert!(
        [(1, 0), (0, 1), (1, 1), (2, 0)]
            .iter()
            .all(|&step| (1200..1480).contains(&count_equal_neighbours(step.into())))
    );

    let before = snapshot_map(&map);
    map.paint(Rect::new(0, 30, 64, 4), Terrain::new(1));
    let second_variant_count =
        (0..64).filter(|&x| map.transition((x, 29)).unwrap().variant() == 1).count();
    assert!((20..44).contains(&second_variant_count));
    map.paint(Rect::new(i32::MIN / 2, -5, i32::MAX, 1000), Terrain::new(0));
    assert!(snapshot_map(&map) == before);
}

#[test]
fn undo_and_redo_restore_complete_steps_at_any_capacity() {
    let rng = &mut Rng::new(5);
    for capacity in [1, 2, 40, 300, 100_000] {
        let mut map = create_uniform_map(&TerrainSet::default(), (20, 20), Terrain::MUD);
        map.keep_history(capacity).unwrap();
        let (mut states, mut state_index, mut redoable_count) = (vec![snapshot_map(&map)], 0, 0);
        for _ in 0..1500 {
            let (could_undo, could_redo) = (map.can_undo(), map.can_redo());
            assert_eq!(could_redo, state_index + 1 < states.len());
            assert!(capacity < 100_000 || could_undo == (state_index > 0));
            match rng.below(5) {
                0 | 1 => state_index -= usize::from(could_undo && !map.undo().is_empty()),
                2 => state_index += usize::from(!map.redo().is_empty()),
                _ => {
                    let mut has_changed = false;
                    for _ in 0..rng.range(1..=2) {
                        let ((cells, terrain), before) =
                            (random_stroke(&map, rng), snapshot_map(&map));
                        map.paint(cells, terrain);
                        has_changed |= snapshot_map(&map) != before;
                    }
                    map.end_step();
                    if has_changed {
                        state_index += 1;
                        states.splice(state_index.., [snapshot_map(&map)]);
                    }
                }
            }
            redoable_count += u32::from(map.can_redo());
            assert!(snapshot_map(&map) == states[state_index]);
        }
        assert!(redoable_count > 0, "nothing was undone with {capacity}");
    }
}

#[test]
fn minimap_update_matches_drawn_map_at_any_size() {
    let (set, rng) = (TerrainSet::default(), &mut Rng::new(6));
    let fill = |id, y, row: &mut [u8]| {
        row.iter_mut().for_each(|pixel| *pixel = (id as i32 * 7 + y) as u8 ^ rng.next_u32() as u8)
    };
    let tiles = TileSet::from_fn(TileSize::Sixteen, set.tile_count().into(), fill).unwrap();
    for size in [(20, 15), (7, 4), (150, 45), (1, 1)] {
        let mut map = create_uniform_map(&set, (20, 15), Terrain::WATER);
        let mut minimap = Minimap::new(map.tile_map(), &tiles, size).unwrap();
        for _ in 0..30 {
            let (cells, terrain) = random_stroke(&map, rng);
            let changed = map.paint(cells, terrain);
            minimap.update(map.tile_map(), &tiles, changed);
        }
        let mut full_image = Surface::new(320, 240).unwrap();
        map.tile_map().draw(&mut full_image.canvas(), &tiles, (0, 0));
        for position in minimap.picture().bounds().points() {
            let world = minimap.to_world(position);
            assert_eq!(minimap.picture().pixel(position), full_image.pixel(world));
            assert!(minimap.frame(Rect::new(world.x, world.y, 1, 1)).contains(position));
        }
    }
}

#[test]
fn invalid_terrain_sets_and_maps_return_error() {
    let [a, b, c] = [0, 1, 2].map(Terrain::new);
    let get_error =
        |variants: &[u8], pairs: &[Pair]| TerrainSet::checked(variants, pairs).unwrap_err();
    assert!(
        get_error(&[], &[]).contains("1 to 16 terrains")
            && get_error(&[1; 17], &[]).contains("16 terrains")
    );
    assert!(
        get_error(&[1, 0], &[]).contains("variants") && get_error(&[17], &[]).contains("variants")
    );
    assert!(get_error(&[1, 1], &[Pair::new(a, a)]).contains("different"));
    assert!(get_error(&[1, 1], &[Pair::new(a, c)]).contains("of the set"));
    assert!(get_error(&[1, 1], &[Pair::new(a, b), Pair::new(b, a)]).contains("one pair"));

    let set = TerrainSet::new(&[2, 1], &[]);
    for size in [(0, 5), (5, -1), (-1, -1), (2049, 1), (i32::MAX, i32::MAX), (700, 700)] {
        assert!(matches!(TerrainMap::new(&set, TileSize::Eight, size, a), Err(Error::Limit(_))));
    }
    assert!(TerrainMap::from_fn(&set, TileSize::Eight, (2, 2), |_| Ok(Cell(17))).is_err());
    for (cell, cause) in [
        ("-1", "0 to 255"),
        ("256", "0 to 255"),
        ("32", "no such terrain"),
        ("2", "no such variant"),
    ] {
        let text = format!("0,1\n16,{cell}\n");
        let mut csv = Csv::new("A.CSV", text.as_bytes()).unwrap();
        let error =
            TerrainMap::from_csv(&mut csv, &set, TileSize::Eight).err().unwrap().to_string();
        assert!(error.starts_with("A.CSV, row 2, column 2: ") && error.contains(cause), "{error}");
    }
}

#[test]
fn empty_cell_error_notes_that_terrain_maps_reject_minus_one() {
    let get_error = |text: &str| {
        let read = Csv::new("LAND.CSV", text.as_bytes()).and_then(|mut csv| {
            TerrainMap::from_csv(&mut csv, &TerrainSet::default(), TileSize::Eight)
        });
        read.err().unwrap().to_string()
    };
    assert!(get_error("0,0,0\n0,-1,0\n").contains("row 2, column 2: a cell is 0 to 255"));
    let empty = get_error("0,0,0\n0,,0\n");
    assert!(empty.contains("row 2, column 2") && empty.contains("not in a terrain map"), "{empty}");
}
