//! An object pool with generational handles.

use core::marker::PhantomData;
use core::num::NonZeroU32;
use core::{fmt, hash};

use super::Full;

const FIRST_GENERATION: u32 = 1 << (u32::BITS - 1);

/// An object pool of up to `N` items, stored inline, with insertion, lookup and removal in constant
/// time.
///
/// A removed item's handle is invalid, even when another item occupies the slot, until that slot
/// has been reused about 2³¹/`N` times.
///
/// ```
/// use treize::game::Pool;
///
/// let mut monsters = Pool::<&str, 16>::new();
/// let target = monsters.insert("bat")?;
/// assert_eq!(monsters.remove(target), Some("bat"));
/// monsters.insert("troll")?;
/// assert_eq!(monsters.get(target), None);
/// # Ok::<(), treize::game::Full<&str>>(())
/// ```
#[doc(alias("SlotMap", "Arena", "Slab"))]
#[derive(Clone)]
pub struct Pool<T, const N: usize> {
    pub(crate) slots: [Slot<T>; N],
    /// A stack of the empty slots' indices, in `vacant[len..]`.
    pub(crate) vacant: [u16; N],
    pub(crate) len: usize,
}

#[derive(Clone)]
pub(crate) struct Slot<T> {
    /// The handle of `item`, or the next handle to issue if the slot is empty.
    pub handle: Handle<T>,
    pub item: Option<T>,
}

impl<T, const N: usize> Pool<T, N> {
    /// The bits of an id that hold the slot's index.
    ///
    /// The other bits count generations from 1, starting at the *top* bit. An id thus means the same
    /// in a pool of a larger capacity, and a save's handles stay valid when a game raises `N`.
    const INDEX_MASK: u32 = {
        assert!(N <= 1 << u16::BITS, "Pool: capacity N exceeds 65536");
        N.next_power_of_two() as u32 - 1
    };

    /// Creates an empty pool.
    pub const fn new() -> Self {
        let mut slots = [const { Slot { handle: Handle::DANGLING, item: None } }; N];
        let mut vacant = [0; N];
        let mut index = 0;
        while index < N {
            slots[index].handle = Self::first_handle(index);
            vacant[index] = index as u16;
            index += 1;
        }
        Self { slots, vacant, len: 0 }
    }

    /// Returns the maximum number of items, `N`.
    pub const fn capacity(&self) -> usize {
        N
    }

    /// Returns the number of items in the pool.
    pub const fn len(&self) -> usize {
        self.len
    }

    /// Returns whether the pool has no items.
    pub const fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Returns whether every slot is occupied.
    pub const fn is_full(&self) -> bool {
        self.len == N
    }

    /// Inserts `item` and returns its handle, or returns `item` in [`Full`] if the pool is full.
    pub fn insert(&mut self, item: T) -> Result<Handle<T>, Full<T>> {
        let Some(&index) = self.vacant.get(self.len) else { return Err(Full(item)) };
        let slot = &mut self.slots[usize::from(index)];
        slot.item = Some(item);
        self.len += 1;
        Ok(slot.handle)
    }

    /// Removes and returns the item for `handle`, or returns `None` if `handle` is invalid.
    pub fn remove(&mut self, handle: Handle<T>) -> Option<T> {
        let index = Self::index(handle);
        let slot = self.slot_mut(handle)?;
        let item = slot.item.take()?;
        slot.handle = Self::advance_generation(handle);
        self.len -= 1;
        self.vacant[self.len] = index as u16;
        Some(item)
    }

    /// Returns the item for `handle`, or `None` if `handle` is invalid.
    pub fn get(&self, handle: Handle<T>) -> Option<&T> {
        self.slots.get(Self::index(handle)).filter(|slot| slot.handle == handle)?.item.as_ref()
    }

    /// Returns a mutable reference to the item for `handle`, or `None` if `handle` is invalid.
    pub fn get_mut(&mut self, handle: Handle<T>) -> Option<&mut T> {
        self.slot_mut(handle)?.item.as_mut()
    }

    /// Iterates over the handles and the items, in slot order.
    pub fn iter(&self) -> impl Iterator<Item = (Handle<T>, &T)> + Clone {
        self.slots.iter().filter_map(|slot| Some((slot.handle, slot.item.as_ref()?)))
    }

    /// Iterates over the handles and mutable references to the items, in slot order.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (Handle<T>, &mut T)> {
        self.slots.iter_mut().filter_map(|slot| Some((slot.handle, slot.item.as_mut()?)))
    }

    /// Drops the items for which `predicate` returns false. `predicate` may modify each item.
    pub fn retain(&mut self, mut predicate: impl FnMut(Handle<T>, &mut T) -> bool) {
        for index in 0..N {
            let Slot { handle, ref mut item } = self.slots[index];
            if item.as_mut().is_some_and(|item| !predicate(handle, item)) {
                self.remove(handle);
            }
        }
    }

    /// Drops every item.
    pub fn clear(&mut self) {
        self.retain(|_, _| false);
    }

    fn slot_mut(&mut self, handle: Handle<T>) -> Option<&mut Slot<T>> {
        self.slots.get_mut(Self::index(handle)).filter(|slot| slot.handle == handle)
    }

    /// Returns the slot index that `handle` encodes.
    pub(crate) const fn index(handle: Handle<T>) -> usize {
        (handle.id.get() & Self::INDEX_MASK) as usize
    }

    const fn first_handle(index: usize) -> Handle<T> {
        Handle::new(NonZeroU32::new(FIRST_GENERATION | index as u32).unwrap())
    }

    /// Increments the generation of `handle`, carrying towards the low bits. The last generation
    /// wraps to the first.
    fn advance_generation(handle: Handle<T>) -> Handle<T> {
        let (mut id, mut bit) = (handle.id.get(), FIRST_GENERATION);
        // Bit 0 is never part of a generation, so that no slot has the default handle.
        while bit > Self::INDEX_MASK | 1 {
            id ^= bit;
            if let Some(id) = NonZeroU32::new(id).filter(|id| id.get() & bit != 0) {
                return Handle::new(id);
            }
            bit >>= 1;
        }
        Self::first_handle(Self::index(handle))
    }
}

impl<T, const N: usize> Default for Pool<T, N> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: fmt::Debug, const N: usize> fmt::Debug for Pool<T, N> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_map().entries(self.iter()).finish()
    }
}

/// A generational index of an item in the [`Pool`] that issued it. In another pool, a handle may
/// refer to any item.
///
/// A `Handle` and an `Option<Handle>` both use four bytes. The default handle is always invalid.
///
/// ```
/// use treize::game::{Handle, Pool};
///
/// struct Ship {
///     target: Handle<Ship>,
/// }
///
/// let mut ships = Pool::<Ship, 4>::new();
/// let prey = ships.insert(Ship { target: Handle::default() }).unwrap();
/// ships.insert(Ship { target: prey }).unwrap();
/// assert_eq!(ships.iter().filter(|(_, ship)| ships.get(ship.target).is_some()).count(), 1);
/// ```
#[doc(alias = "GenerationalIndex")]
pub struct Handle<T> {
    pub(crate) id: NonZeroU32,
    item: PhantomData<fn() -> T>,
}

impl<T> Handle<T> {
    const DANGLING: Self = Self::new(NonZeroU32::MIN);

    pub(crate) const fn new(id: NonZeroU32) -> Self {
        Self { id, item: PhantomData }
    }
}

// Deriving these traits would require them of `T` too.
impl<T> Clone for Handle<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Handle<T> {}

impl<T> Default for Handle<T> {
    fn default() -> Self {
        Self::DANGLING
    }
}

impl<T> PartialEq for Handle<T> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl<T> Eq for Handle<T> {}

impl<T> hash::Hash for Handle<T> {
    fn hash<H: hash::Hasher>(&self, hasher: &mut H) {
        self.id.hash(hasher);
    }
}

impl<T> fmt::Debug for Handle<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Handle({})", self.id)
    }
}
