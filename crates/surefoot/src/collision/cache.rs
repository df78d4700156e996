//! What a character keeps between ticks only to save time. None of it may change a result.

use glam::DVec3;

use super::cull::Primitive;
use super::movers::Movers;
use super::patch::Patch;
use super::standpoint::Standpoint;
use crate::data::GroundContact;
use crate::geometry::{Aabb, Capsule};
use crate::world::{BodyId, Revision};

/// A place where standing still is known to change nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rest {
    pub capsule: Capsule,
    pub ground: GroundContact,
    pub base: Option<BodyId>,
}

/// A plane that stands for another character. For the one that is stood on, it is that one's own shape.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SeparatingPlane {
    pub primitive: Primitive,
    /// The other's velocity in the world.
    pub velocity: DVec3,
    /// The metres between the two.
    pub gap: f64,
    /// Whether the other has a flat head and foot.
    pub is_flat: bool,
}

/// The geometry near one character, and what earlier queries showed. Only a query reads it.
#[derive(Clone, Debug)]
pub(crate) struct Cache {
    /// The fixed bodies, in the world's frame.
    pub(super) fixed: Patch,
    /// Whether a volume is among them, and whether one has a slope limit of its own.
    pub(super) has_volumes: bool,
    pub(super) has_slope_limits: bool,
    /// Whether a one-way body is, or has been in this tick. What is solid of it may differ in the next.
    pub(super) has_one_way: bool,
    pub(super) movers: Movers,
    /// Other characters, while a crowd lends them.
    pub(super) planes: Vec<SeparatingPlane>,
    /// The version of the world that `fixed` was gathered from.
    pub(super) revision: Option<Revision>,
    /// A capsule that is known to overlap nothing fixed.
    pub(super) clear: Option<Capsule>,
    pub(super) rest: Option<Rest>,
    /// Who asks. It is set as each tick begins.
    pub(super) standpoint: Standpoint,
    /// Scales how much more is gathered than a query needs.
    pub(super) padding: f64,
}

impl Default for Cache {
    fn default() -> Self {
        Self {
            fixed: Patch::default(),
            has_volumes: false,
            has_slope_limits: false,
            movers: Movers::default(),
            planes: Vec::new(),
            revision: None,
            clear: None,
            rest: None,
            standpoint: Standpoint::default(),
            has_one_way: false,
            padding: 1.0,
        }
    }
}

impl Cache {
    pub fn set_padding(&mut self, scale: f64) {
        self.padding = scale;
    }

    /// Borrows a crowd's planes, or gives them back.
    pub fn swap_planes(&mut self, planes: &mut Vec<SeparatingPlane>) {
        std::mem::swap(&mut self.planes, planes);
    }

    /// Whether this tick has met nothing but fixed bodies.
    pub fn is_alone(&self) -> bool {
        self.movers.is_empty() && self.planes.is_empty()
    }

    /// Loads what a tick reads first into the processor's cache.
    #[inline]
    pub fn warm(&self) {
        let first = self.fixed.copied.primitives.first().map(|primitive| primitive.body);
        std::hint::black_box((
            first,
            self.fixed.bounds.min.x,
            self.movers.bounds.min.x,
            self.clear.is_some(),
            self.revision,
        ));
    }

    /// Has the next query ask the world for moving bodies.
    #[inline]
    pub fn forget_movers(&mut self) {
        self.movers.bounds = Aabb::EMPTY;
    }

    /// Empties it, as it must be when the config or the id changes.
    pub fn forget(&mut self) {
        self.revision = None;
    }

    pub fn heap_size(&self) -> usize {
        self.fixed.heap_size() + self.movers.heap_size()
    }
}
