//! A simulated keyboard, which tests drive.

use core::cell::RefCell;
use std::collections::VecDeque;

use super::DeviceGuard;
use crate::base::Key;
use crate::{Device, Error};

std::thread_local! {
    static QUEUE: RefCell<VecDeque<u8>> = RefCell::default();
}

/// Simulates a press of `key`, which stays down until [`release`].
#[doc(alias("press_key", "key_down"))]
pub fn press(key: Key) {
    send_scan_codes(key.scan_codes(true));
}

/// Simulates a release of `key`.
#[doc(alias("release_key", "key_up"))]
pub fn release(key: Key) {
    send_scan_codes(key.scan_codes(false));
}

/// Queues the raw scan code `bytes`, as if the keyboard had sent them.
pub fn send_scan_codes(bytes: impl IntoIterator<Item = u8>) {
    QUEUE.with_borrow_mut(|queue| queue.extend(bytes));
}

/// Claims the keyboard and discards queued bytes.
pub fn open() -> Result<DeviceGuard, Error> {
    let guard = DeviceGuard::new(Device::Keyboard)?;
    QUEUE.take();
    Ok(guard)
}

/// Returns whether the keyboard is claimed.
pub fn is_open() -> bool {
    super::device_guard::is_claimed(Device::Keyboard)
}

/// Dequeues the oldest scan code byte, or returns `None` if the queue is empty.
pub fn next_byte(_: &DeviceGuard) -> Option<u8> {
    QUEUE.with_borrow_mut(VecDeque::pop_front)
}
