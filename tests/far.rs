//! Far memory on the host, which must run out and fragment as DOS's does.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::thread;

use treize::far::largest_free;
use treize::host;
use treize::prelude::*;

/// The size in bytes of the memory control block that DOS puts before each allocation.
const HEADER_SIZE: usize = 16;

fn allocate_bytes(len: usize) -> Result<FarArray<u8>, Error> {
    FarArray::new(len, 0)
}

#[test]
fn far_allocation_fails_only_above_largest_free_block() {
    host::set_far_memory(10_000 + HEADER_SIZE);
    assert_eq!(largest_free(), 10_000);
    let expected_error = Error::OutOfMemory { needed: 10_004, free: 10_000 };
    assert_eq!(FarArray::new(2501, 0_u32).err(), Some(expected_error));
    assert_eq!(expected_error.to_string(), "not enough memory: free at least 1 KB more");

    let full_array = FarArray::new(2500, 0_u32).unwrap();
    assert_eq!((largest_free(), allocate_bytes(0).is_err()), (0, true));
    drop(full_array);
    assert_eq!(largest_free(), 10_000);
}

#[test]
fn far_allocation_rounds_up_to_paragraphs_and_adds_header() {
    for (len, rounded_size) in [(0, 16), (1, 16), (16, 16), (17, 32), (70_000, 70_000)] {
        let free = largest_free();
        let _array = allocate_bytes(len).unwrap();
        assert_eq!(free - largest_free(), rounded_size + HEADER_SIZE, "{len} bytes");
    }
}

#[test]
fn free_far_blocks_coalesce_only_when_adjacent() {
    host::set_far_memory(3 * (1600 + HEADER_SIZE));
    let [first, second, third] = [1600; 3].map(|len| allocate_bytes(len).unwrap());
    drop((first, third));
    assert_eq!(allocate_bytes(1601).err(), Some(Error::OutOfMemory { needed: 1601, free: 1600 }));
    drop(second);
    assert_eq!(largest_free(), 3 * 1600 + 2 * HEADER_SIZE);
}

#[test]
fn far_memory_size_is_per_thread() {
    let default_size = largest_free();
    host::set_far_memory(0);
    assert_eq!((largest_free(), thread::spawn(largest_free).join().unwrap()), (0, default_size));
}

#[test]
fn game_new_can_be_retried_after_out_of_memory() {
    host::set_far_memory(100_000);
    let blocking_array = allocate_bytes(50_000).unwrap();
    assert!(matches!(Game::new(&Palette::BLACK), Err(Error::OutOfMemory { .. })));
    drop(blocking_array);
    assert!(Game::new(&Palette::BLACK).is_ok());
}

#[test]
fn far_array_access_out_of_bounds_panics_without_writing() {
    let mut array = FarArray::new(4, 7_u16).unwrap();
    let accesses: [fn(&mut FarArray<u16>); 5] = [
        |array| _ = array.get(4),
        |array| array.set(4, 0),
        |array| array.read(3, &mut [0; 2]),
        |array| array.write(3, &[0; 2]),
        |array| array.write(5, &[]),
    ];
    for access in accesses {
        assert!(catch_unwind(AssertUnwindSafe(|| access(&mut array))).is_err());
    }
    array.write(4, &[]);
    assert!(array.iter().eq([7; 4]));
}
