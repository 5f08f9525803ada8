//! `memcpy`, `memmove`, `memset` and `memcmp`, against their definitions.

use core::array;
use core::ffi::{c_int, c_void};
use core::hint::black_box;

unsafe extern "C" {
    fn memcpy(to: *mut c_void, from: *const c_void, len: usize) -> *mut c_void;
    fn memmove(to: *mut c_void, from: *const c_void, len: usize) -> *mut c_void;
    fn memset(to: *mut c_void, byte: c_int, len: usize) -> *mut c_void;
    fn memcmp(first: *const c_void, second: *const c_void, len: usize) -> c_int;
}

const SIZE: usize = 32;

pub fn check() {
    let ramp: [u8; SIZE] = array::from_fn(|index| index as u8);
    for (len, to) in (0..=20).flat_map(|len| (0..=8).map(move |to| (len, to))) {
        // Runs `routine` on a buffer, whose bytes in the range must become `expected`.
        let check_write = |routine: &dyn Fn(*mut c_void) -> *mut c_void,
                           expected: &dyn Fn(usize) -> u8| {
            let mut buffer = ramp;
            let start = buffer.as_mut_ptr().cast::<c_void>();
            assert!(routine(start) == start.wrapping_byte_add(to), "the result, for {len} at {to}");
            for (index, actual) in buffer.into_iter().enumerate() {
                let inside = index.checked_sub(to).filter(|&offset| offset < len);
                assert!(actual == inside.map_or(ramp[index], expected), "{len} bytes at {to}");
            }
        };
        // `black_box` prevents the compiler from replacing the calls with inline code.
        let [copy, copy_overlapping]: [unsafe extern "C" fn(_, _, _) -> _; 2] =
            black_box([memcpy, memmove]);
        let set: unsafe extern "C" fn(_, _, _) -> _ = black_box(memset);
        // SAFETY: every range ends within its 32 bytes.
        unsafe {
            check_write(&|start| set(start.byte_add(to), 0x1234_56F7, len), &|_| 0xF7);
            for from in 0..=8 {
                let moved = |offset| (from + offset) as u8;
                check_write(
                    &|start| copy(start.byte_add(to), ramp.as_ptr().add(from).cast(), len),
                    &moved,
                );
                check_write(
                    &|start| copy_overlapping(start.byte_add(to), start.byte_add(from), len),
                    &moved,
                );
            }
        }
    }
    check_memcmp();
}

fn check_memcmp() {
    let compare: unsafe extern "C" fn(_, _, _) -> _ = black_box(memcmp);
    for (len, index) in (0..=9).flat_map(|len| (0..=9).map(move |index| (len, index))) {
        for (a, b) in [(1, 2), (2, 1), (0x7F, 0x80), (0x80, 0x7F), (0, 0xFF), (0xFF, 0)] {
            let (mut first, mut second) = ([5_u8; 11], [5_u8; 11]);
            // The byte after the first difference has the opposite ordering.
            (first[index], first[index + 1], second[index], second[index + 1]) = (a, b, b, a);
            // SAFETY: `first` and `second` each have at least `len` bytes.
            let actual = unsafe { compare(first.as_ptr().cast(), second.as_ptr().cast(), len) };
            let expected = if index < len { c_int::from(a) - c_int::from(b) } else { 0 };
            assert!(actual.signum() == expected.signum(), "{a} and {b} at {index} of {len}");
        }
    }
}
