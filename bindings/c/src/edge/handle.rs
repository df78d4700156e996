//! Objects behind checked handles.
//!
//! A handle holds its object's type, a slot of that type's table, and the slot's generation. Slots never move and are
//! never freed, so any number at all can be checked. Each has a lock that refuses instead of waiting, which turns a
//! data race into an error.

use std::marker::PhantomData;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use atomic_refcell::{AtomicRef, AtomicRefCell, AtomicRefMut};

use super::{Cause, Fault, Result};

/// From the low end, a handle has the slot, the type's tag, and the generation.
const SLOT_BITS: u32 = 24;
const TAG_BITS: u32 = 6;
const SLOTS: u64 = 1 << SLOT_BITS;
const GENERATION: u64 = 1 << (SLOT_BITS + TAG_BITS);

static LIVE: AtomicUsize = AtomicUsize::new(0);

/// How many handles have been made and not destroyed.
pub fn live_handles() -> usize {
    LIVE.load(Ordering::Relaxed)
}

/// A type that handles can name. Implement it with `object!`.
pub trait Object: Sized + Send + Sync + 'static {
    /// The C type of its handles.
    const NAME: &str;
    /// From 1 to 63, and no other type's.
    const TAG: u64;

    fn table() -> &'static Table<Self>;
}

macro_rules! object {
    ($kind:ty, $name:literal, $tag:literal) => {
        impl $crate::edge::Object for $kind {
            const NAME: &str = $name;
            const TAG: u64 = $tag;

            #[inline]
            fn table() -> &'static $crate::edge::Table<Self> {
                static TABLE: $crate::edge::Table<$kind> = $crate::edge::Table::new();
                &TABLE
            }
        }
    };
}
pub(crate) use object;

pub struct Table<T> {
    slots: boxcar::Vec<Slot<T>>,
    spare: Mutex<Spare>,
}

#[repr(C)]
struct Slot<T> {
    /// The handle that names it, or 0.
    id: AtomicU64,
    value: AtomicRefCell<Option<T>>,
}

/// Handles that were destroyed.
struct Spare {
    /// Their slots are empty.
    free: Vec<u64>,
    /// A call was still using their objects.
    in_use: Vec<u64>,
}

impl<T> Table<T> {
    pub const fn new() -> Self {
        Self { slots: boxcar::Vec::new(), spare: Mutex::new(Spare { free: Vec::new(), in_use: Vec::new() }) }
    }

    fn spare(&self) -> MutexGuard<'_, Spare> {
        self.spare.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Drops the destroyed objects that no call is using.
    fn sweep(&self) {
        let mut dropped = Vec::new();
        let mut spare = self.spare();
        let Spare { free, in_use } = &mut *spare;
        in_use.retain(|&id| {
            let Ok(mut value) = self.slots[(id % SLOTS) as usize].value.try_borrow_mut() else { return true };
            dropped.push(value.take());
            free.push(id);
            false
        });
        // An object's drop may call the game, which may call back.
        drop(spare);
    }
}

#[repr(C)]
pub struct Handle<T> {
    id: u64,
    object: PhantomData<fn() -> T>,
}

impl<T> Clone for Handle<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Handle<T> {}

impl<T> Default for Handle<T> {
    fn default() -> Self {
        Self::from_id(0)
    }
}

impl<T> Handle<T> {
    pub const fn from_id(id: u64) -> Self {
        Self { id, object: PhantomData }
    }

    pub const fn id(self) -> u64 {
        self.id
    }
}

impl<T: Object> Handle<T> {
    pub fn new(value: T) -> Result<Self> {
        let table = T::table();
        table.sweep();
        let mut spare = table.spare();
        let id = match spare.free.pop() {
            Some(old) => old.wrapping_add(GENERATION),
            None if table.slots.count() as u64 == SLOTS => {
                return Err(Fault::new(Cause::Full, format!("{SLOTS} handles of {} exist already", T::NAME)));
            }
            None => {
                let slot = table.slots.push(Slot { id: AtomicU64::new(0), value: AtomicRefCell::new(None) });
                T::TAG << SLOT_BITS | slot as u64
            }
        };
        drop(spare);
        let slot = &table.slots[(id % SLOTS) as usize];
        loop {
            // A thread with the slot's last handle may hold the lock, for as long as it takes to see that it is stale.
            if let Ok(mut place) = slot.value.try_borrow_mut() {
                *place = Some(value);
                break;
            }
            std::thread::yield_now();
        }
        slot.id.store(id, Ordering::Release);
        LIVE.fetch_add(1, Ordering::Relaxed);
        Ok(Self::from_id(id))
    }

    /// Ends the handle at once. If a call is using its object, that is dropped when its type next makes or ends one.
    pub fn destroy(self) -> Result {
        let ended = self.slot()?.id.compare_exchange(self.id, 0, Ordering::AcqRel, Ordering::Relaxed);
        ended.map_err(|_| self.bad())?;
        LIVE.fetch_sub(1, Ordering::Relaxed);
        T::table().spare().in_use.push(self.id);
        T::table().sweep();
        Ok(())
    }

    #[inline]
    pub fn read(self) -> Result<AtomicRef<'static, T>> {
        let slot = self.slot()?;
        let value = slot.value.try_borrow().map_err(|_| Self::busy("changing"))?;
        AtomicRef::filter_map(value, |value| value.as_ref().filter(|_| self.names(slot))).ok_or_else(|| self.bad())
    }

    #[inline]
    pub fn write(self) -> Result<AtomicRefMut<'static, T>> {
        let slot = self.slot()?;
        let value = slot.value.try_borrow_mut().map_err(|_| Self::busy("using"))?;
        AtomicRefMut::filter_map(value, |value| value.as_mut().filter(|_| self.names(slot))).ok_or_else(|| self.bad())
    }

    /// As `read`, where the null handle means none.
    pub fn read_optional(self) -> Result<Option<AtomicRef<'static, T>>> {
        (self.id != 0).then(|| self.read()).transpose()
    }

    #[inline]
    fn slot(self) -> Result<&'static Slot<T>> {
        let slot = T::table().slots.get((self.id % SLOTS) as usize);
        slot.filter(|slot| self.id != 0 && self.names(slot)).ok_or_else(|| self.bad())
    }

    #[inline]
    fn names(self, slot: &Slot<T>) -> bool {
        slot.id.load(Ordering::Acquire) == self.id
    }

    #[cold]
    fn bad(self) -> Fault {
        match self.id {
            0 => Fault::new(Cause::Null, format!("the {} is null", T::NAME)),
            id if (id % GENERATION) >> SLOT_BITS == T::TAG => {
                Fault::new(Cause::BadHandle, format!("the {} has been destroyed", T::NAME))
            }
            id => Fault::new(Cause::BadHandle, format!("{id:#x} is no handle of an {}", T::NAME)),
        }
    }

    #[cold]
    fn busy(doing: &str) -> Fault {
        Fault::new(Cause::Busy, format!("another call is {doing} the {}, or this call names it twice", T::NAME))
    }
}
