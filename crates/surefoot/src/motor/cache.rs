//! What a character keeps between ticks only to save time. None of it may change a result.

use glam::DVec3;

use super::patch::{Patch, Primitive};
use super::touch::Touch;
use crate::character::Footing;
use crate::geometry::Capsule;
use crate::world::{BodyId, Revision};

/// Room for this much is made at the start, so that only an unusually dense place makes a tick allocate.
const USUAL_FORMS: usize = 48;
const USUAL_TOUCHES: usize = 16;

/// A place where standing still is known to change nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Rest {
    pub capsule: Capsule,
    pub footing: Footing,
    pub base: Option<BodyId>,
}

/// A plane that stands for another character.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fence {
    pub primitive: Primitive,
    /// The other's velocity in the world.
    pub velocity: DVec3,
    /// The metres between the two.
    pub gap: f64,
}

/// Working memory that a crowd lends to one character after another.
#[derive(Clone, Debug)]
pub(crate) struct Scratch {
    pub fences: Vec<Fence>,
    touches: Vec<Touch>,
}

impl Default for Scratch {
    fn default() -> Self {
        Self { fences: Vec::with_capacity(2 * USUAL_TOUCHES), touches: Vec::with_capacity(2 * USUAL_TOUCHES) }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Cache {
    /// Kept across ticks.
    pub(super) fixed: Patch,
    /// Gathered afresh each tick.
    pub(super) moving: Patch,
    /// Other characters, while a crowd lends them.
    pub(super) fences: Vec<Fence>,
    /// The answer to the last query.
    pub(super) touches: Vec<Touch>,
    pub(super) revision: Option<Revision>,
    /// A capsule that overlaps nothing fixed.
    pub(super) clear: Option<Capsule>,
    pub(super) rest: Option<Rest>,
    /// Scales how much more is gathered than a query needs.
    pub padding: f64,
}

impl Default for Cache {
    fn default() -> Self {
        let mut fixed = Patch::default();
        fixed.reserve(USUAL_FORMS);
        Self {
            fixed,
            moving: Patch::default(),
            fences: Vec::new(),
            touches: Vec::with_capacity(USUAL_TOUCHES),
            revision: None,
            clear: None,
            rest: None,
            padding: 1.0,
        }
    }
}

impl Cache {
    pub fn swap(&mut self, scratch: &mut Scratch) {
        std::mem::swap(&mut self.fences, &mut scratch.fences);
        std::mem::swap(&mut self.touches, &mut scratch.touches);
    }

    #[inline]
    pub fn warm(&self) {
        let first = self.fixed.primitives.first().copied();
        std::hint::black_box((
            first,
            self.fixed.bounds,
            self.moving.bounds,
            self.clear,
            self.revision,
            self.touches.len(),
        ));
    }

    /// Call it when the config or the id changes.
    pub fn forget(&mut self) {
        self.revision = None;
    }

    pub fn heap_size(&self) -> usize {
        self.fixed.heap_size() + self.moving.heap_size() + self.touches.capacity() * size_of::<Touch>()
    }
}
