//! The moving bodies near a character.
//!
//! The world is asked for their poses once a tick. Each has a patch in its own frame, which stays right however the
//! body moves. A query is culled in that frame, and only what is left is placed in the world.

use glam::DVec3;

use super::cull::Primitive;
use super::patch::Patch;
use super::standpoint::Standpoint;
use super::swath::{Outlook, Swath};
use crate::geometry::{Aabb, Frame, Pose};
use crate::world::{BodyId, BodyView, Shape};

#[derive(Clone, Debug)]
pub(super) struct Mover {
    pub id: BodyId,
    /// `None` while only the memory is kept, for the next body that comes near.
    pub shape: Option<Shape>,
    pub is_one_way: bool,
    /// Where it is at this phase of the tick.
    pub frame: Frame,
    start: Pose,
    patch: Patch,
}

/// What a query needs to know in order to fill a mover's patch.
pub(super) struct Asker<'a> {
    pub outlook: &'a Outlook,
    pub standpoint: &'a Standpoint,
    pub padding: f64,
}

impl Mover {
    /// Adds the primitives that a swath may touch to `placed`, as they lie in the world.
    #[inline]
    pub fn place_near(&mut self, swath: &Swath, asker: &Asker<'_>, placed: &mut Vec<Primitive>) {
        let swath = swath.seen_from(&self.frame);
        let needed = swath.bounds();
        if !self.patch.bounds.contains(&needed) && !self.gather(needed, asker) {
            return;
        }
        let mut place = |local: &Primitive| {
            if let Some(geometry) = self.frame.place(&local.geometry)
                && (!self.is_one_way || asker.standpoint.is_blocked_by(self.id, &self.start, &self.frame, &geometry))
            {
                placed.push(Primitive { geometry, ..*local });
            }
        };
        self.patch.copied.visit_near(&swath, |local, _| place(local));
        self.patch.searched.iter().for_each(|body| body.visit_near(&swath, &mut place));
    }

    /// A cache miss. It says whether the body is within `needed` at all.
    #[inline(never)]
    fn gather(&mut self, needed: Aabb, &Asker { outlook, standpoint, padding }: &Asker<'_>) -> bool {
        let Some(shape) = self.shape.as_ref().filter(|shape| shape.bounds().intersects(&needed)) else { return false };
        let (frame, low) = (&self.frame, outlook.home.low);
        let own_travel = frame.point_to_world(self.start.point_to_local(low)) - low;
        let ways = [outlook.heading - own_travel, standpoint.up * outlook.reach].map(|way| frame.vector_to_local(way));
        self.patch.restart(needed, Swath::new(&outlook.home, DVec3::ZERO).seen_from(frame).bounds(), ways, padding);
        super::scratch::with_spare(|found| self.patch.add(self.id, shape, &Pose::IDENTITY, found));
        true
    }
}

#[derive(Clone, Debug)]
pub(super) struct Movers {
    /// Every mover that meets this box during the tick is listed.
    pub bounds: Aabb,
    pub has_volumes: bool,
    pub has_slope_limits: bool,
    /// The first `count` are near.
    all: Vec<Mover>,
    count: usize,
}

impl Default for Movers {
    fn default() -> Self {
        Self { bounds: Aabb::EMPTY, has_volumes: false, has_slope_limits: false, all: Vec::new(), count: 0 }
    }
}

impl Movers {
    #[inline]
    pub fn near(&mut self) -> &mut [Mover] {
        &mut self.all[..self.count]
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// Starts a new list. Those who were not in the last one give up their shapes.
    #[inline]
    pub fn restart(&mut self, bounds: Aabb) {
        self.all[self.count..].iter_mut().for_each(|mover| mover.shape = None);
        (self.bounds, self.has_volumes, self.has_slope_limits, self.count) = (bounds, false, false, 0);
    }

    /// Lists a solid body, as it is this share of the way through the tick.
    #[inline]
    pub fn add(&mut self, view: &BodyView<'_>, phase: f64) {
        let (id, start, is_one_way) = (view.id, view.start, view.body.is_one_way());
        let (shape, frame) = (view.body.shape(), Frame::of(&start.lerp(&view.end, phase)));
        let is_it = |mover: &Mover| mover.id == id && mover.shape.as_ref().is_some_and(|kept| kept.is(shape));
        let known = (self.count..self.all.len()).find(|&place| is_it(&self.all[place]));
        let place = known.unwrap_or_else(|| self.admit(view));
        if place != self.count {
            self.all.swap(place, self.count);
        }
        let mover = &mut self.all[self.count];
        (mover.start, mover.frame, mover.is_one_way) = (start, frame, is_one_way);
        self.has_slope_limits |= view.body.max_slope().is_some();
        self.count += 1;
    }

    /// Makes a place for a body that has come near.
    #[inline(never)]
    fn admit(&mut self, &BodyView { id, body, start, .. }: &BodyView<'_>) -> usize {
        let place = self.all.iter().position(|mover| mover.shape.is_none()).unwrap_or_else(|| {
            let (frame, patch) = (Frame::of(&start), Patch::default());
            self.all.reserve_exact(self.all.len().max(1) * usize::from(self.all.len() == self.all.capacity()));
            self.all.push(Mover { id, shape: None, is_one_way: false, frame, start, patch });
            self.all.len() - 1
        });
        let mover = &mut self.all[place];
        (mover.id, mover.shape, mover.patch.bounds) = (id, Some(body.shape().clone()), Aabb::EMPTY);
        place
    }

    pub fn heap_size(&self) -> usize {
        self.all.capacity() * size_of::<Mover>() + self.all.iter().map(|mover| mover.patch.heap_size()).sum::<usize>()
    }
}
