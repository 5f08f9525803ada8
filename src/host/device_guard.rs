//! Exclusive ownership of the simulated devices.

use core::cell::Cell;
use core::marker::PhantomData;

use crate::{Device, Error};

std::thread_local! {
    static CLAIMED: [Cell<bool>; Device::COUNT] = Default::default();
}

pub(super) fn is_claimed(device: Device) -> bool {
    CLAIMED.with(|claimed| claimed[device as usize].get())
}

/// Exclusive ownership of a device on the current thread, released on drop.
pub struct DeviceGuard(Device, PhantomData<*const ()>);

impl DeviceGuard {
    pub(super) fn new(device: Device) -> Result<Self, Error> {
        if CLAIMED.with(|claimed| claimed[device as usize].replace(true)) {
            return Err(Error::InUse(device));
        }
        Ok(Self(device, PhantomData))
    }
}

impl Drop for DeviceGuard {
    fn drop(&mut self) {
        CLAIMED.with(|claimed| claimed[self.0 as usize].set(false));
    }
}
