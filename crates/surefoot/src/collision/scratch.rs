//! Working memory that each thread lends to one character after another, so that it stays in the processor's cache.

use std::cell::Cell;

use super::contact::ContactPoint;
use super::cull::Primitive;

thread_local! {
    static LISTS: Cell<(Vec<ContactPoint>, Vec<Primitive>)> = const { Cell::new((Vec::new(), Vec::new())) };
    static SPARE: Cell<Vec<Primitive>> = const { Cell::new(Vec::new()) };
}

/// It goes back to the thread when it is dropped. A thread that is ending lends none, and then it is allocated.
pub(super) struct Scratch {
    /// What the last query found.
    pub contacts: Vec<ContactPoint>,
    /// The primitives that it tested and that no patch holds as they lie in the world.
    pub placed: Vec<Primitive>,
}

impl Scratch {
    #[inline]
    pub fn borrow() -> Self {
        let (contacts, placed) = LISTS.try_with(Cell::take).unwrap_or_default();
        Self { contacts, placed }
    }
}

impl Drop for Scratch {
    #[inline]
    fn drop(&mut self) {
        let _ =
            LISTS.try_with(|lists| lists.set((std::mem::take(&mut self.contacts), std::mem::take(&mut self.placed))));
    }
}

/// Lends a list for a gather.
pub(super) fn with_spare(work: impl FnOnce(&mut Vec<Primitive>)) {
    let mut spare = SPARE.try_with(Cell::take).unwrap_or_default();
    work(&mut spare);
    let _ = SPARE.try_with(|kept| kept.set(spare));
}
