//! Far arrays.

use core::array;
use core::hint::black_box;

use treize::far::largest_free;
use treize::prelude::*;

const SEGMENT_SIZE: usize = 0x1_0000;

pub fn check_arrays() -> Result<(), Error> {
    check_element_type(|seed| seed as u8)?;
    check_element_type(|seed| seed as u16)?;
    check_element_type(|seed| seed)?;
    check_element_type(bytes_from_seed::<3>)?;
    check_element_type(bytes_from_seed::<7>)?;
    check_element_type(bytes_from_seed::<1001>)?;
    check_element_type(|seed| u64::from(seed) << 29 | 5)?;
    // These types have padding: the first moves in a register, and the second is copied.
    check_element_type(|seed| (seed as u8, (seed >> 8) as u16))?;
    check_element_type(|seed| (seed as u8, seed, seed & 1 == 0))?;

    let mut units = FarArray::new(1_000_000, ())?;
    units.set(999_999, ());
    assert!(units.len() == 1_000_000 && units.iter().next_back().is_some());
    assert!(FarArray::new(0, 7_u32)?.iter().next().is_none());
    check_long_copies()
}

fn bytes_from_seed<const N: usize>(seed: u32) -> [u8; N] {
    array::from_fn(|index| (seed >> (index % 25)) as u8)
}

/// Checks fill, set, read and write on an array of over 64 KB, between two guard arrays.
fn check_element_type<T: Copy + PartialEq>(from_seed: impl Fn(u32) -> T) -> Result<(), Error> {
    let value = |index: usize| from_seed((index as u32).wrapping_mul(0x9E37_79B1) >> 3);
    let (boundary, size) = (SEGMENT_SIZE / size_of::<T>(), size_of::<T>());
    let len = boundary + 9;
    let guard_before = FarArray::new(32, 0xAA_u8)?;
    let mut array = FarArray::new(len, value(1))?;
    let guard_after = FarArray::new(32, 0xAA_u8)?;
    assert!(array.iter().all(|element| element == value(1)), "new, size {size}");

    (0..len).rev().for_each(|index| array.set(index, value(index)));
    assert!(array.iter().eq((0..len).map(value)), "set, size {size}");

    let mut straddling = [value(0); 5];
    array.read(boundary - 2, &mut straddling);
    assert!(
        straddling.into_iter().eq((boundary - 2..boundary + 3).map(value)),
        "read, size {size}"
    );
    array.write(boundary - 1, &straddling);
    let expected =
        [-2, -2, -1, 0, 1, 2, 4].map(|offset| value(boundary.wrapping_add_signed(offset)));
    assert!(
        (boundary - 2..boundary + 5).map(|index| array.get(index)).eq(expected),
        "write, size {size}"
    );

    array.fill(value(2));
    assert!(array.get(0) == value(2) && array.get(len - 1) == value(2), "fill, size {size}");
    assert!(
        guard_before.iter().chain(guard_after.iter()).all(|byte| byte == 0xAA),
        "overrun, size {size}"
    );
    Ok(())
}

/// Checks copies of over 32 KB, which are split in two.
#[inline(never)]
fn check_long_copies() -> Result<(), Error> {
    let value = |index: usize| (index % 251) as u8;
    let (mut near, start) = ([0; 34_003], 50_001);
    near.iter_mut().enumerate().for_each(|(index, byte)| *byte = value(index));
    let mut far = FarArray::new(100_000, 0xFF)?;
    far.write(start, &near);
    let expected = (0..near.len()).map(value).chain([0xFF]);
    assert!(far.iter().skip(start).take(near.len() + 1).eq(expected));
    far.read(start - 1, &mut near);
    assert!(near[0] == 0xFF && near[1..].iter().copied().eq((0..near.len() - 1).map(value)));
    Ok(())
}

pub fn check_out_of_memory() -> Result<(), Error> {
    let free = largest_free();
    assert!(free > 300 * 1024);
    let expected_error = |needed| Some(Error::OutOfMemory { needed, free });
    assert_eq!(FarArray::new(free + 1, 0_u8).err(), expected_error(free + 1));
    assert_eq!(FarArray::new(0x10_0010, 0_u8).err(), expected_error(0x10_0010));
    assert_eq!(FarArray::new(usize::MAX / 4 + 2, 0_u32).err(), expected_error(usize::MAX));

    let all_memory = FarArray::new(free, 0_u8)?;
    assert!(matches!(Game::new(&Palette::BLACK), Err(Error::OutOfMemory { .. })));
    drop(all_memory);

    let arrays: [_; 32] = array::from_fn(|_| FarArray::new(30_000, 0_u8));
    assert!(arrays.iter().flatten().count() >= free / 30_016 && largest_free() < 30_000);
    drop(arrays);
    assert_eq!(largest_free(), free);
    Ok(())
}

pub fn access_out_of_bounds(access: &str) -> Result<(), Error> {
    let mut array = FarArray::new(10, 0_u32)?;
    match access {
        "get" => _ = black_box(array.get(10)),
        "set" => array.set(usize::MAX / 4 + 1, 0),
        "read" => array.read(8, &mut [0; 3]),
        "write" => array.write(usize::MAX, &[0; 2]),
        _ => {}
    }
    Ok(())
}
