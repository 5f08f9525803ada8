//! Saving and loading pools and their handles.

use treize::fs::Fault;
use treize::game::Handle;
use treize::prelude::*;
use treize::saved;

use crate::{SLOT, create_file_error, create_save_directory};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Unit {
    Idle(u32),
    Attacking { target: Handle<Unit> },
}
saved!(enum Unit { Idle(serial), Attacking { target } });

/// Inserts and removes at random, and returns every handle that was issued.
fn mutate_pool<const N: usize>(pool: &mut Pool<Unit, N>, rng: &mut Rng) -> Vec<Handle<Unit>> {
    let mut handles = vec![Handle::default()];
    for serial in 0..rng.below(300) {
        let target = handles[rng.below(handles.len() as u32) as usize];
        let unit = if rng.chance(1, 2) { Unit::Idle(serial) } else { Unit::Attacking { target } };
        if rng.chance(1, 2) {
            handles.extend(pool.insert(unit));
        } else {
            pool.remove(target);
        }
    }
    handles
}

#[test]
fn saved_handles_stay_live_or_stale_in_equal_or_larger_pool() {
    create_save_directory("pool");
    for seed in 0..200 {
        let (mut rng, mut pool) = (Rng::new(seed), Pool::<Unit, 12>::new());
        let handles = mutate_pool(&mut pool, &mut rng);
        let saved_handles =
            FixedVec::<_, 301>::try_from_iter(handles.iter().copied()).ok().unwrap();
        SLOT.save(&(pool.clone(), saved_handles)).unwrap();

        type Handles = FixedVec<Handle<Unit>, 301>;
        let (mut equal, _): (Pool<Unit, 12>, Handles) = SLOT.load().unwrap().unwrap();
        let (mut larger, loaded): (Pool<Unit, 100>, Handles) = SLOT.load().unwrap().unwrap();
        for (&before, &after) in handles.iter().zip(loaded.iter()) {
            assert_eq!([equal.get(after), larger.get(after)], [pool.get(before); 2]);
        }
        assert_eq!(mutate_pool(&mut equal, &mut rng.clone()), mutate_pool(&mut pool, &mut rng));

        let new_handles: Vec<_> =
            std::iter::from_fn(|| larger.insert(Unit::Idle(0)).ok()).collect();
        assert_eq!(larger.iter().count(), 100);
        assert!(new_handles.iter().all(|handle| !handles.contains(handle)), "seed {seed}");
    }
    assert_eq!(
        SLOT.load_with(|reader| reader.get::<Pool<Unit, 11>>().map(drop)),
        create_file_error(Fault::Invalid)
    );
}
