//! Pointers from C.
//!
//! Only C makes one that is not null, so these types carry the header's contract: a pointer is null, or is good for the
//! whole call, for as many items as the count that came with it. Every `T` here is valid for any bits.

use std::ffi::c_void;
use std::ptr::NonNull;

use super::{Cause, Fault, Result};

/// C's `bool`. Unlike Rust's, it may hold any byte.
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub struct Flag(u8);

impl Flag {
    pub fn get(self) -> bool {
        self.0 != 0
    }
}

impl From<bool> for Flag {
    fn from(flag: bool) -> Self {
        Self(flag.into())
    }
}

/// The game's `void *`, which is only handed back to it.
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub struct User(pub *mut c_void);

// SAFETY: Rust never follows the pointer, and the header says on which threads the game gets it back.
unsafe impl Send for User {}
// SAFETY: as above.
unsafe impl Sync for User {}

/// Refuses a pointer that cannot be to `count` items.
#[inline]
pub(super) fn checked<T>(pointer: *mut T, name: &str, count: usize) -> Result<NonNull<T>> {
    match NonNull::new(pointer) {
        _ if count == 0 => Ok(NonNull::dangling()),
        None => Err(Fault::new(Cause::Null, format_args!("`{name}` is null"))),
        Some(pointer) if !pointer.is_aligned() => Err(Fault::invalid(format_args!("`{name}` is not aligned"))),
        Some(_) if count > isize::MAX as usize / size_of::<T>() => {
            Err(Fault::invalid(format_args!("`{name}` cannot have {count} items")))
        }
        Some(pointer) => Ok(pointer),
    }
}

pub(super) fn check_room(name: &str, capacity: usize, needed: usize) -> Result {
    match needed <= capacity {
        true => Ok(()),
        false => Err(Fault::new(Cause::ShortBuffer, format!("`{name}` has room for {capacity}, but needs {needed}"))),
    }
}

/// `const T *`
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct In<T>(*const T);

/// `const void *`
pub type Bytes = In<u8>;

impl<T> Default for In<T> {
    fn default() -> Self {
        Self(std::ptr::null())
    }
}

impl<T: Copy> In<T> {
    /// `count` must be the one that came with the pointer.
    #[inline]
    pub fn slice(&self, name: &str, count: usize) -> Result<&[T]> {
        let start = checked(self.0.cast_mut(), name, count)?;
        // SAFETY: it is aligned and not null, and by the contract it has `count` items.
        Ok(unsafe { std::slice::from_raw_parts(start.as_ptr(), count) })
    }
}

/// `T *`, to write to.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Out<T>(*mut T);

/// `void *`, to write to.
pub type BytesOut = Out<u8>;

/// An [`Out`] that has been checked, so that a call can do so before it changes anything.
pub struct Place<T>(NonNull<T>);

impl<T: Copy> Place<T> {
    #[inline]
    pub fn set(self, value: T) {
        // SAFETY: it is aligned and not null, and by the contract it can be written.
        unsafe { self.0.write(value) }
    }
}

impl<T: Copy> Out<T> {
    #[inline]
    pub fn place(self, name: &str) -> Result<Place<T>> {
        checked(self.0, name, 1).map(Place)
    }

    /// Sets it to what `make` gives, which is run only if the pointer is good.
    #[inline]
    pub fn fill(self, name: &str, make: impl FnOnce() -> Result<T>) -> Result {
        self.place(name)?.set(make()?);
        Ok(())
    }

    /// Refuses a buffer that cannot take `needed` items.
    pub fn check(self, name: &str, capacity: usize, needed: usize) -> Result {
        check_room(name, capacity, needed)?;
        checked(self.0, name, capacity).map(drop)
    }

    /// Copies all of `items` or none. `capacity` must be the one that came with the pointer.
    pub fn copy(self, name: &str, capacity: usize, items: &[T]) -> Result {
        check_room(name, capacity, items.len())?;
        let start = checked(self.0, name, capacity)?;
        // SAFETY: by the contract it has room for `capacity` items, which is enough. `copy` allows an overlap.
        unsafe { std::ptr::copy(items.as_ptr(), start.as_ptr(), items.len()) };
        Ok(())
    }

    /// As `copy`, and sets `count` to the number of items even if they do not fit.
    pub fn list(self, name: &str, capacity: usize, count: Out<usize>, items: &[T]) -> Result {
        count.place("count")?.set(items.len());
        self.copy(name, capacity, items)
    }
}

#[cfg(test)]
impl<T> From<*mut T> for Out<T> {
    fn from(pointer: *mut T) -> Self {
        Self(pointer)
    }
}
