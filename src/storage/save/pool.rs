//! [`Saved`] implementations for a pool and its handles.

use core::num::NonZeroU32;

use super::{Reader, Saved, ValueType, Writer};
use crate::base::{Handle, Pool};

/// A handle is valid for the pool that was saved with it, and a stale handle stays stale.
impl<T> Saved for Handle<T> {
    fn write(&self, writer: &mut Writer) {
        writer.write_scalar(ValueType::Handle, self.id.get().to_le_bytes());
    }

    fn read(reader: &mut Reader) -> Option<Self> {
        NonZeroU32::new(u32::from_le_bytes(reader.read_scalar(ValueType::Handle)?)).map(Self::new)
    }
}

/// The loaded pool issues the same handles as the saved one would have. A later version of the game
/// may raise `N`, but not lower it.
impl<T: Saved, const N: usize> Saved for Pool<T, N> {
    fn write(&self, writer: &mut Writer) {
        writer.write_length(ValueType::PoolCapacity, N);
        for slot in &self.slots {
            writer.put(&slot.handle);
            writer.put(&slot.item);
        }
        u16::write_all(&self.vacant[self.len..], writer);
    }

    fn read(reader: &mut Reader) -> Option<Self> {
        let mut pool = Self::new();
        let saved_capacity = reader.read_length(ValueType::PoolCapacity)?;
        for (index, slot) in pool.slots.get_mut(..saved_capacity)?.iter_mut().enumerate() {
            slot.handle = Handle::read(reader)?;
            // After 65,535 generations, a smaller pool's count can reach this one's index bits.
            if Self::index(slot.handle) != index {
                return None;
            }
            slot.item = Saved::read(reader)?;
            pool.len += usize::from(slot.item.is_some());
        }
        // Slots added by a larger `N` are already on the vacant stack, below the saved ones.
        u16::read_all(&mut pool.vacant[pool.len..saved_capacity], reader)?;
        Some(pool)
    }
}
