//! Structs that start with their size, so that a program built with an older header keeps working.
//!
//! The pointers here carry the same contract as those in `pointer`. In an array, the first item's size is the stride.

use std::ptr::NonNull;

use super::pointer::{check_room, checked};
use super::{Cause, Fault, Out, Result};

/// A `repr(C)` struct whose first field is `size: u32`, and which is valid for any bits.
///
/// To add a field, put it at or past the present size, never in the padding at the end, and set `FIRST_SIZE`. Older
/// programs then get its default.
pub trait Grows: Copy + Default {
    /// Its size in the first release.
    const FIRST_SIZE: usize = size_of::<Self>();
}

/// The checked start and stride of `count` items.
#[inline]
fn layout<T: Grows>(pointer: *mut T, name: &str, count: usize) -> Result<(NonNull<u8>, usize)> {
    let start = checked(pointer, name, count)?;
    if count == 0 {
        return Ok((start.cast(), 0));
    }
    // SAFETY: it is aligned and not null, and every version of the struct starts with a `u32`.
    let size = unsafe { start.cast::<u32>().read() } as usize;
    if (T::FIRST_SIZE..=size_of::<T>()).contains(&size) { Ok((start.cast(), size)) } else { Err(bad::<T>(name, size)) }
}

#[cold]
fn bad<T>(name: &str, size: usize) -> Fault {
    let advice = "start from the struct's default, and use a library that is as new as the header";
    Fault::new(Cause::BadSize, format!("the size in `{name}` is {size}, not {}: {advice}", size_of::<T>()))
}

/// `const T *`
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct SizedIn<T>(*const T);

impl<T> Default for SizedIn<T> {
    fn default() -> Self {
        Self(std::ptr::null())
    }
}

impl<T: Grows> SizedIn<T> {
    #[inline]
    pub fn read(self, name: &str) -> Result<T> {
        Ok(self.each(name, 1)?.next().unwrap_or_default())
    }

    /// `count` must be the one that came with the pointer.
    #[inline]
    pub fn each(self, name: &str, count: usize) -> Result<impl Iterator<Item = T> + use<T>> {
        let (start, size) = layout(self.0.cast_mut(), name, count)?;
        Ok((0..count).map(move |index| {
            // SAFETY: by the contract there are `count` items of `size` bytes, which is no more than a `T` has.
            unsafe {
                let item = start.add(index * size);
                if size == size_of::<T>() {
                    return item.cast::<T>().read();
                }
                let mut value = T::default();
                std::ptr::copy_nonoverlapping(item.as_ptr(), (&raw mut value).cast(), size);
                value
            }
        }))
    }
}

/// `T *`, to write to. The caller has set its size.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct SizedOut<T>(*mut T);

/// One item of a [`SizedOut`] that has been checked.
pub struct SizedPlace<T>(NonNull<T>, usize);

impl<T: Grows> SizedPlace<T> {
    #[inline]
    pub fn set(self, value: T) {
        // SAFETY: by the contract it has `self.1` bytes, which is no more than a `T` has and starts with a `u32`.
        unsafe {
            match self.1 == size_of::<T>() {
                true => self.0.write(value),
                false => std::ptr::copy_nonoverlapping((&raw const value).cast::<u8>(), self.0.as_ptr().cast(), self.1),
            }
            self.0.cast::<u32>().write_unaligned(self.1 as u32);
        }
    }

    /// Sets it if there is a value, and says whether there was.
    #[inline]
    pub fn set_any(self, value: Option<impl Into<T>>) -> bool {
        value.map(|value| self.set(value.into())).is_some()
    }
}

impl<T: Grows> SizedOut<T> {
    #[inline]
    pub fn place(self, name: &str) -> Result<SizedPlace<T>> {
        layout(self.0, name, 1).map(|(start, size)| SizedPlace(start.cast(), size))
    }

    /// Sets it to what `make` gives, which is run only if the pointer is good.
    #[inline]
    pub fn fill(self, name: &str, make: impl FnOnce() -> Result<T>) -> Result {
        self.place(name)?.set(make()?);
        Ok(())
    }

    /// `count` must be the one that came with the pointer.
    pub fn places(self, name: &str, count: usize) -> Result<impl Iterator<Item = SizedPlace<T>> + use<T>> {
        let (start, size) = layout(self.0, name, count)?;
        // SAFETY: by the contract there are `count` items of `size` bytes.
        Ok((0..count).map(move |index| SizedPlace(unsafe { start.add(index * size) }.cast(), size)))
    }

    /// Writes all of `items` or none, and sets `count` to their number even if they do not fit.
    pub fn list<I: Copy + Into<T>>(self, name: &str, capacity: usize, count: Out<usize>, items: &[I]) -> Result {
        let places = self.places(name, capacity)?;
        count.place("count")?.set(items.len());
        check_room(name, capacity, items.len())?;
        places.zip(items).for_each(|(place, &item)| place.set(item.into()));
        Ok(())
    }
}

#[cfg(test)]
pub fn both<T>(pointer: *mut T) -> (SizedIn<T>, SizedOut<T>) {
    (SizedIn(pointer), SizedOut(pointer))
}
