//! A guess at a world's next ticks: paths are followed, and other movers keep their velocity and their spin.

use super::{BodyId, BodyView, Revision, Tick, World};
use crate::geometry::{Aabb, Pose};
use crate::{Error, limits};

/// A world that goes on from the newest tick of another, without changing it. It answers for one tick at a time.
pub(crate) struct WorldAhead<'a> {
    world: &'a dyn World,
    /// The newest tick of `world`, and the tick that has been reached.
    origin: Tick,
    tick: Tick,
    /// The movers that are followed, by rising id.
    movers: Vec<BodyView<'a>>,
}

impl<'a> WorldAhead<'a> {
    /// Follows the movers that are within `bounds`, in ticks of `dt` seconds.
    pub fn new(world: &'a dyn World, bounds: Aabb, dt: f64) -> Self {
        let (origin, mut movers) = (world.now(), Vec::new());
        world.moving_near(bounds, origin, &mut |view| {
            movers.extend(world.body(view.id, origin).filter(|view| view.swept_bounds().intersects(&bounds)));
        });
        movers.sort_unstable_by_key(|view| view.id);
        Self { world, origin, tick: Tick::new(origin.number(), dt), movers }
    }

    pub fn advance(&mut self) -> Tick {
        self.tick = self.tick.next();
        let seconds = (self.tick.number() - self.origin.number()) as f64 * self.tick.dt();
        for place in 0..self.movers.len() {
            let BodyView { id, body, end: start, .. } = self.movers[place];
            let guess = self.guess(id, seconds, limits::PARENT_DEPTH);
            self.movers[place] = match guess.and_then(|(pose, is_cut)| Some((pose.checked().ok()?, is_cut))) {
                Some((pose, true)) => BodyView::cut(id, body, pose),
                Some((pose, false)) => BodyView::new(id, body, start, pose),
                None => BodyView::new(id, body, start, start),
            };
        }
        self.tick
    }

    /// A body's pose this long after the origin, and whether it jumped there in the tick before.
    fn guess(&self, id: BodyId, seconds: f64, depth: usize) -> Option<(Pose, bool)> {
        let view = self.world.body(id, self.origin)?;
        let parent = view.body.parent().and_then(|parent| self.world.body(parent, self.origin));
        let (frame, is_frame_cut) = match parent {
            Some(parent) => self.guess(parent.id, seconds, depth.checked_sub(1)?)?,
            None => (Pose::IDENTITY, false),
        };
        let time = self.origin.time() + seconds;
        if let Some(path) = view.body.path() {
            return Some((frame * path.pose(time), is_frame_cut || path.is_cut(time - self.tick.dt(), time)));
        }
        let (start, end) = match parent {
            Some(parent) => (parent.start.inverse() * view.start, parent.end.inverse() * view.end),
            None => (view.start, view.end),
        };
        let is_timed = !view.is_cut && self.origin.dt() >= limits::LEAST_TIME_STEP;
        Some((frame * if is_timed { start.lerp(&end, 1.0 + seconds / self.origin.dt()) } else { end }, is_frame_cut))
    }
}

impl World for WorldAhead<'_> {
    fn now(&self) -> Tick {
        self.tick
    }

    fn check(&self, _: Tick) -> Result<(), Error> {
        Ok(())
    }

    fn fixed_near(&self, bounds: Aabb, _: Tick, visit: &mut dyn FnMut(BodyView<'_>)) {
        self.world.fixed_near(bounds, self.origin, &mut |view| visit(BodyView { is_cut: false, ..view }));
    }

    fn moving_near(&self, bounds: Aabb, _: Tick, visit: &mut dyn FnMut(BodyView<'_>)) {
        self.movers.iter().filter(|view| view.swept_bounds().intersects(&bounds)).for_each(|&view| visit(view));
    }

    fn body(&self, id: BodyId, _: Tick) -> Option<BodyView<'_>> {
        match self.movers.binary_search_by_key(&id, |view| view.id) {
            Ok(place) => Some(self.movers[place]),
            Err(_) => self.world.body(id, self.origin).map(|view| BodyView::new(id, view.body, view.end, view.end)),
        }
    }

    fn revision(&self, _: Tick) -> Revision {
        self.world.revision(self.origin)
    }
}
