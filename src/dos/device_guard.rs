//! Exclusive ownership of devices, and the shutdown path that restores them all.

use core::marker::PhantomData;

use super::global::Global;
use crate::{Device, Error};

/// The function that restores a claimed device's original state, which must be idempotent. A
/// program links only the restorers of the devices that it opens.
type Restorer = Global<Option<fn()>>;

static RESTORERS: [Restorer; Device::COUNT] = [const { Global::new(None) }; Device::COUNT];

/// Exclusive ownership of a device, which is restored on drop or when the program exits.
pub struct DeviceGuard(Device, PhantomData<*const ()>);

impl DeviceGuard {
    /// Claims `device` and registers `restore` for it, or returns [`Error::InUse`].
    pub(super) fn new(device: Device, restore: fn()) -> Result<Self, Error> {
        if is_claimed(device) {
            return Err(Error::InUse(device));
        }
        RESTORERS[device as usize].set(Some(restore));
        Ok(Self(device, PhantomData))
    }
}

impl Drop for DeviceGuard {
    fn drop(&mut self) {
        run_restorer(&RESTORERS[self.0 as usize]);
    }
}

/// Replaces the restorer of the claimed `device`, when more state has to be restored.
#[cfg(not(feature = "harness"))]
pub(super) fn replace_restorer(device: Device, restore: fn()) {
    RESTORERS[device as usize].set(Some(restore));
}

/// Returns whether a [`DeviceGuard`] owns `device`.
pub fn is_claimed(device: Device) -> bool {
    RESTORERS[device as usize].get().is_some()
}

/// Runs `restorer`, and unregisters it only afterwards, because a stack overflow or Ctrl-C may
/// abort it.
#[inline(never)]
fn run_restorer(restorer: &Restorer) {
    if let Some(restore) = restorer.get() {
        restore();
        restorer.set(None);
    }
}

/// Restores every claimed device to its original state. Every exit path calls this function.
pub fn restore_all() {
    RESTORERS.iter().for_each(run_restorer);
}
