//! Tests the fixed-capacity collections against those of `std`.

use std::collections::HashMap;
use std::fmt::Write;
use std::panic::catch_unwind;
use std::rc::Rc;

use treize::game::{FixedString, FixedVec, Full, Handle, Pool};
use treize::math::Rng;

const STEP_COUNT: u32 = 20_000;

fn assert_fixed_vec_matches_vec<const N: usize>() {
    let (mut rng, mut vector, mut model) = (Rng::new(1), FixedVec::<u32, N>::new(), Vec::new());
    for item in 0..STEP_COUNT {
        let index = rng.below(model.len() as u32 + 1) as usize;
        let expected_result = if model.len() < N { Ok(()) } else { Err(Full(item)) };
        assert_eq!(vector.is_full(), expected_result.is_err());
        match rng.below(20) {
            0 => assert_eq!(vector.pop(), model.pop()),
            1 if index < model.len() => assert_eq!(vector.remove(index), model.remove(index)),
            2 if index < model.len() => {
                assert_eq!(vector.swap_remove(index), model.swap_remove(index));
            }
            3 => {
                let predicate = |item: &mut u32| {
                    *item += 1;
                    !item.is_multiple_of(3)
                };
                vector.retain_mut(predicate);
                model.retain_mut(predicate);
            }
            4 => {
                vector.truncate(index + 1);
                model.truncate(index + 1);
            }
            5..12 => {
                assert_eq!(vector.insert(index, item), expected_result);
                model.splice(index..index, expected_result.map(|()| item));
            }
            _ => {
                assert_eq!(vector.push(item), expected_result);
                model.extend(expected_result.map(|()| item));
            }
        }
        assert_eq!(format!("{vector:?}"), format!("{model:?}"));
        assert_eq!(Vec::from_iter(vector.clone()), model);
        assert_eq!(vector == FixedVec::new(), model.is_empty());
    }
}

#[test]
fn fixed_vec_random_operations_match_vec() {
    assert_fixed_vec_matches_vec::<0>();
    assert_fixed_vec_matches_vec::<1>();
    assert_fixed_vec_matches_vec::<7>();
}

#[test]
fn fixed_vec_try_from_iter_collects_all_or_returns_first_excess_item() {
    assert_eq!(FixedVec::<u8, 3>::try_from_iter(1..=3).unwrap()[..], [1, 2, 3]);
    assert_eq!(FixedVec::<u8, 3>::try_from_iter(1..), Err(Full(4)));
}

#[test]
fn fixed_vec_index_beyond_length_panics() {
    type Vector = FixedVec<u8, 4>;
    let message = catch_unwind(|| Vector::new().insert(1, 0)).unwrap_err();
    let expected = "FixedVec::insert: index 1 exceeds length 0";
    assert_eq!(message.downcast_ref::<String>().unwrap(), expected);
    assert!(catch_unwind(|| Vector::new().remove(0)).is_err());
    assert!(catch_unwind(|| Vector::new().swap_remove(0)).is_err());
}

#[test]
fn clearing_fixed_vec_and_pool_drops_items_immediately() {
    let item = Rc::new(());
    let (mut vector, mut pool) = (FixedVec::<_, 3>::new(), Pool::<_, 3>::new());
    while vector.push(Some(item.clone())).is_ok() && pool.insert(item.clone()).is_ok() {}
    assert_eq!(Rc::strong_count(&item), 7);
    vector.clear();
    pool.clear();
    assert_eq!(Rc::strong_count(&item), 1);
}

fn assert_pool_matches_hash_map<const N: usize>() {
    let (mut rng, mut pool, mut model) = (Rng::new(2), Pool::<u32, N>::new(), HashMap::new());
    let mut issued = vec![Handle::default()];
    for item in 0..STEP_COUNT {
        let handle = *rng.pick(&issued[issued.len().saturating_sub(3 * N + 1)..]).unwrap();
        match rng.below(10) {
            0..4 => assert_eq!(pool.remove(handle), model.remove(&handle)),
            4 => {
                pool.retain(|handle, item| model[&handle] == *item && !item.is_multiple_of(3));
                model.retain(|_, item| !item.is_multiple_of(3));
            }
            5 => {
                pool.iter_mut().for_each(|(_, item)| *item += 1);
                model.values_mut().for_each(|item| *item += 1);
            }
            _ if model.len() == N => assert_eq!(pool.insert(item), Err(Full(item))),
            _ => {
                let handle = pool.insert(item).unwrap();
                assert!(!issued.contains(&handle));
                issued.push(handle);
                model.insert(handle, item);
            }
        }
        assert_eq!(pool.get(handle), model.get(&handle));
        assert_eq!(pool.get_mut(handle), model.get_mut(&handle));
        assert_eq!(pool.get(Handle::default()), None);
        assert_eq!((pool.len(), pool.is_full()), (model.len(), model.len() == N));
        assert_eq!(HashMap::from_iter(pool.iter().map(|(handle, &item)| (handle, item))), model);
    }
}

#[test]
fn pool_random_operations_match_hash_map() {
    assert_pool_matches_hash_map::<0>();
    assert_pool_matches_hash_map::<1>();
    assert_pool_matches_hash_map::<5>();
    assert_pool_matches_hash_map::<8>();
}

#[test]
fn pool_generation_wraps_without_affecting_other_slots() {
    let mut pool = Pool::<(), 65536>::new();
    let [neighbour, first] = [(); 2].map(|()| pool.insert(()).unwrap());
    let mut handle = first;
    for generation in 1..=u16::MAX {
        pool.remove(handle).unwrap();
        handle = pool.insert(()).unwrap();
        assert_eq!(handle == first, generation == u16::MAX);
    }
    assert!(pool.get(neighbour).is_some());
}

#[test]
fn pool_remove_with_foreign_handle_returns_none() {
    let (mut large, mut small) = (Pool::<u8, 4>::new(), Pool::<u8, 3>::new());
    while let Ok(handle) = large.insert(0) {
        assert_eq!(small.remove(handle), None);
    }
    assert!(small.is_empty());
}

#[test]
fn optional_pool_handle_is_four_bytes() {
    assert_eq!(size_of::<Option<Handle<u64>>>(), 4);
}

#[test]
fn fixed_string_random_operations_match_string() {
    const N: usize = 11;
    let (mut rng, mut string, mut model) = (Rng::new(3), FixedString::<N>::new(), String::new());
    for _ in 0..STEP_COUNT {
        let characters = [(); 3].map(|()| *rng.pick(&['a', '"', 'é', '€', '🦀']).unwrap());
        let (character, text) = (characters[0], String::from_iter(characters));
        let free_length = N - model.len();
        match rng.below(8) {
            0 => {
                string.clear();
                model.clear();
            }
            1 => {
                assert_eq!(string.write_str(&text).is_ok(), text.len() <= free_length);
                model += &text[..text.floor_char_boundary(free_length)];
            }
            2 if text.len() > free_length => assert_eq!(string.push_str(&text), Err(Full(()))),
            2 => {
                string.push_str(&text).unwrap();
                model += &text;
            }
            3..6 if character.len_utf8() > free_length => {
                assert_eq!(string.push(character), Err(Full(character)));
            }
            3..6 => {
                string.push(character).unwrap();
                model.push(character);
            }
            _ => assert_eq!(string.pop(), model.pop()),
        }
        assert_eq!(string.as_bytes(), model.as_bytes());
        assert_eq!(format!("{string:>9} {string:?}"), format!("{model:>9} {model:?}"));
        assert_eq!(FixedString::try_from(model.as_str()), Ok(string));
        assert_eq!(FixedString::<4>::try_from(model.as_str()).is_ok(), model.len() <= 4);
    }
}
