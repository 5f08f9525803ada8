use treize::prelude::*;

use super::enemy::{Enemy, Kind, SPOUT_RESPAWN_TICKS, SQUID_CYCLE_TICKS};
use super::lou::{INVULNERABLE_TICKS, REFILL_TICKS};
use super::world::{BAG_FLIGHT_TICKS, Item, PlayerInput, World};
use crate::isles;

const NO_INPUT: PlayerInput = PlayerInput { direction: Point::ZERO, spark: false, sandbag: false };
const WALK_EAST: PlayerInput = PlayerInput { direction: Point::new(1, 0), ..NO_INPUT };

/// Loads island `isle_index` without enemies or items.
fn load_empty_world(isle_index: usize) -> World {
    let mut world = World::load(&isles::ALL[isle_index], 5).unwrap();
    world.enemies.clear();
    world.items.clear();
    world
}

/// Loads the fen, with Lou at the water's edge and facing the water.
fn load_world_at_shore() -> World {
    let mut world = load_empty_world(1);
    run_ticks(&mut world, WALK_EAST, 120);
    world
}

fn run_ticks(world: &mut World, input: PlayerInput, ticks: i32) {
    (0..ticks).for_each(|_| world.tick(input));
}

fn add_enemy(world: &mut World, kind: Kind, offset_from_lou: (i32, i32)) {
    assert!(
        world
            .enemies
            .push(Enemy::new(kind, world.lou.position.floor() + offset_from_lou.into()))
            .is_ok()
    );
}

fn add_squid_ahead(world: &mut World) {
    assert!(
        world
            .enemies
            .push(Enemy::new(Kind::Squid, world.lou.sandbag_target(&world.land).unwrap()))
            .is_ok()
    );
}

fn throw_sandbag(world: &mut World) {
    world.tick(PlayerInput { sandbag: true, ..NO_INPUT });
    run_ticks(world, NO_INPUT, BAG_FLIGHT_TICKS);
}

#[test]
fn entities_spawn_on_valid_terrain() {
    for isle in &isles::ALL {
        let World { land, lou, enemies, items, embers_needed, .. } = World::load(isle, 5).unwrap();
        assert_eq!(embers_needed, if isle.is_stormy { 6 } else { 5 });
        assert!(land.can_stand(lou.position.floor()));
        assert!(
            items.iter().all(|(_, position)| land.can_stand(position.floor())),
            "{}",
            isle.name
        );
        for enemy in enemies.iter() {
            let walks = matches!(enemy.kind, Kind::Crab | Kind::Thief);
            assert_eq!(land.is_ashore(enemy.position.floor()), walks, "{:?}", enemy.position);
        }
    }
}

#[test]
fn water_blocks_lou_until_sandbag_fills_cell() {
    let mut world = load_world_at_shore();
    let edge = world.lou.position.x;
    run_ticks(&mut world, WALK_EAST, 20);
    assert_eq!((world.lou.position.x, world.lou.bags), (edge, 1));
    throw_sandbag(&mut world);
    run_ticks(&mut world, WALK_EAST, 20);
    assert!((world.lou.position.x - edge).floor() >= 16);
    assert_eq!(world.lou.bags, 0);
    run_ticks(&mut world, NO_INPUT, REFILL_TICKS);
    assert_eq!(world.lou.bags, 1);
}

#[test]
fn sandbag_aimed_at_land_is_not_consumed() {
    let mut world = load_empty_world(1);
    world.lou.bags = 3;
    throw_sandbag(&mut world);
    assert_eq!(world.lou.bags, 3);
}

#[test]
fn waterspout_erodes_raised_sand_and_lou_respawns() {
    let mut world = load_empty_world(1);
    let (start, offshore) = (world.lou.position, Point::new(88, 408));
    world.land.raise_sand(offshore);
    world.lou.position = (offshore + Point::new(11, 0)).into();
    add_enemy(&mut world, Kind::Spout, (-11, 0));
    world.enemies[0].age = 7;
    run_ticks(&mut world, NO_INPUT, 2);
    assert!(world.land.is_water(offshore));
    assert_eq!((world.lou.position, world.lou.hearts), (start, 4));
    assert!(!world.land.erode_sand(start.floor()));
}

#[test]
fn scattered_waterspout_respawns() {
    let mut world = load_world_at_shore();
    add_enemy(&mut world, Kind::Spout, (24, 0));
    run_ticks(&mut world, PlayerInput { spark: true, ..NO_INPUT }, 40);
    assert!(!world.enemies[0].is_active());
    run_ticks(&mut world, NO_INPUT, SPOUT_RESPAWN_TICKS);
    assert!(world.enemies[0].is_active());
}

#[test]
fn sandbag_on_squid_cell_removes_squid() {
    let mut world = load_world_at_shore();
    add_squid_ahead(&mut world);
    run_ticks(&mut world, NO_INPUT, 1);
    assert_eq!(world.enemies.len(), 1);
    throw_sandbag(&mut world);
    assert!(world.enemies.is_empty());
}

#[test]
fn squid_ink_hits_stationary_player() {
    let mut world = load_world_at_shore();
    add_squid_ahead(&mut world);
    run_ticks(&mut world, NO_INPUT, SQUID_CYCLE_TICKS + 15);
    assert!(world.lou.hearts < 5);
}

#[test]
fn enemy_contact_removes_one_heart_and_applies_knockback() {
    let mut world = load_empty_world(0);
    let start = world.lou.position;
    add_enemy(&mut world, Kind::Crab, (4, 0));
    run_ticks(&mut world, NO_INPUT, 10);
    assert!(world.lou.position.x < start.x - fixed!(8));
    run_ticks(&mut world, NO_INPUT, INVULNERABLE_TICKS - 10);
    assert_eq!(world.lou.hearts, 4);
    run_ticks(&mut world, NO_INPUT, 20 * INVULNERABLE_TICKS);
    assert!(world.lou.hearts == 0 && world.is_over() && !world.is_lit);
}

#[test]
fn auto_aimed_sparks_kill_thief_which_drops_ember() {
    let mut world = load_empty_world(0);
    add_enemy(&mut world, Kind::Thief, (60, -18));
    run_ticks(&mut world, PlayerInput { spark: true, ..NO_INPUT }, 70);
    assert!(world.enemies.is_empty());
    assert_eq!(
        world.embers + world.items.iter().filter(|(item, _)| *item == Item::Ember).count() as i32,
        1
    );
}

#[test]
fn beacon_lights_only_with_all_embers() {
    let mut world = load_empty_world(0);
    world.lou.position = world.beacon + Point::new(0, 16).into();
    world.embers = world.embers_needed - 1;
    world.tick(NO_INPUT);
    assert!(!world.is_lit);
    assert!(world.items.push((Item::Ember, world.lou.position)).is_ok());
    world.tick(NO_INPUT);
    assert!(world.is_lit);
}

#[test]
fn random_input_preserves_ember_count_and_terrain_rules() {
    for seed in 0..30 {
        let mut rng = Rng::new(seed);
        let mut world = World::load(&isles::ALL[seed as usize % 3], 1000).unwrap();
        for _ in 0..400 {
            let direction = Point::new(rng.range(-1..=1), rng.range(-1..=1));
            let input = PlayerInput { direction, spark: rng.chance(1, 4), sandbag: true };
            world.lou.bags = 9;
            run_ticks(&mut world, input, rng.range(1..40));
            let dropped = world.items.iter().filter(|(item, _)| *item == Item::Ember).count();
            let carried = world.enemies.iter().filter(|enemy| enemy.kind == Kind::Thief).count();
            assert_eq!(world.embers + (dropped + carried) as i32, world.embers_needed);
            assert!(!world.land.is_blocked(world.lou.position.floor()), "seed {seed}");
        }
        assert_eq!(world.land.terrain.broken_cells().count(), 0, "seed {seed}");
    }
}
