//! Everything that JavaScript holds a handle to, and the wrapper of every call.

use std::cell::RefCell;
use std::sync::Arc;

use surefoot::{BuiltinWorld, Character, Config, InputLatch, Shape, ViewSmoother};
#[cfg(feature = "net")]
use surefoot_net::{Client, Link, Server};

use crate::Result;
use crate::crowd::Batch;
use crate::io::Io;

/// Bits of a call's status. After a failure, the error's text is in the bytes.
const FAILED: u32 = 1;
const MOVED: u32 = 2;

/// Values of one type, by handle.
pub struct Slab<T> {
    slots: Vec<Option<Box<T>>>,
    vacant: Vec<u32>,
}

impl<T> Default for Slab<T> {
    fn default() -> Self {
        Self { slots: Vec::new(), vacant: Vec::new() }
    }
}

fn missing() -> Box<dyn std::error::Error> {
    "the object has been freed, or is given twice".into()
}

impl<T> Slab<T> {
    /// Keeps a value, and writes its handle as a result.
    pub fn add(&mut self, value: T, io: &mut Io) -> Result {
        let handle = self.vacant.pop().unwrap_or_else(|| {
            self.slots.push(None);
            self.slots.len() as u32 - 1
        });
        self.give_back(handle, Box::new(value));
        io.put(handle);
        Ok(())
    }

    #[inline]
    pub fn get(&mut self, handle: u32) -> Result<&mut T> {
        self.slots.get_mut(handle as usize).and_then(Option::as_deref_mut).ok_or_else(missing)
    }

    /// Takes a value out, and keeps its slot for [`give_back`](Self::give_back).
    pub fn lend(&mut self, handle: u32) -> Result<Box<T>> {
        self.slots.get_mut(handle as usize).and_then(Option::take).ok_or_else(missing)
    }

    pub fn give_back(&mut self, handle: u32, value: Box<T>) {
        self.slots[handle as usize] = Some(value);
    }

    pub fn free(&mut self, handle: u32) -> Result {
        self.lend(handle)?;
        self.vacant.push(handle);
        Ok(())
    }
}

#[derive(Default)]
pub struct Store {
    pub shapes: Slab<Shape>,
    pub worlds: Slab<BuiltinWorld>,
    pub characters: Slab<Character>,
    pub crowds: Slab<Batch>,
    pub latches: Slab<InputLatch>,
    pub smoothers: Slab<ViewSmoother>,
    #[cfg(feature = "net")]
    pub servers: Slab<Server>,
    #[cfg(feature = "net")]
    pub clients: Slab<Client>,
    #[cfg(feature = "net")]
    pub links: Slab<Link>,
    /// Characters that are given equal configs one after another share this one.
    pub last_config: Arc<Config>,
}

thread_local! {
    static STATE: RefCell<(Store, Io)> = RefCell::default();
}

/// Runs an export, and returns its status. Nothing calls back into JavaScript, so calls never nest.
pub fn call(mut body: impl FnMut(&mut Store, &mut Io) -> Result) -> u32 {
    call_dyn(&mut body)
}

/// Not generic, so that the module holds one copy.
#[inline(never)]
fn call_dyn(body: &mut dyn FnMut(&mut Store, &mut Io) -> Result) -> u32 {
    STATE.with_borrow_mut(|(store, io)| {
        io.rewind();
        let failed = body(store, io).map_err(|error| io.bytes = error.to_string().into_bytes()).is_err();
        u32::from(failed) * FAILED + u32::from(io.has_moved) * MOVED
    })
}

pub fn with_io(read: impl FnOnce(&mut Io) -> usize) -> usize {
    STATE.with_borrow_mut(|(_, io)| read(io))
}
