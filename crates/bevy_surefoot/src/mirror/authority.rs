//! Letting `surefoot-net` move and change the mirror's bodies.

use bevy::prelude::*;
use surefoot::{Aabb, Body, BodyId, BodyView, Error, Pose, Revision, Tick};
use surefoot_net::PoseHistory;

use super::{CharacterWorld, FIRST_AUTOMATIC_ID};

/// The mirror as the netcode sees it. Once that has moved a body, the mirror no longer reads its pose from Avian.
pub(crate) struct Rewritable<'a>(&'a mut CharacterWorld);

impl PoseHistory for Rewritable<'_> {
    fn correct_pose(&mut self, id: BodyId, tick: Tick, pose: Pose, is_cut: bool) -> Result<(), Error> {
        let world = &mut self.0.world;
        // A collider that has never moved here is fixed.
        if let Some(fixed) = surefoot::World::body(world, id, tick).map(|view| view.body).filter(|body| body.is_fixed())
        {
            world.rewrite_body(id, tick, Some(fixed.clone().posed()))?;
        }
        world.correct_pose(id, tick, pose, is_cut)?;
        self.0.taken.entry(id).or_default();
        Ok(())
    }

    fn rewrite_body(&mut self, id: BodyId, from: Tick, body: Option<Body>) -> Result<(), Error> {
        let is_of_netcode_alone = body.is_none() && self.0.entity(id).is_none();
        self.0.world.rewrite_body(id, from, body)?;
        self.0.taken.entry(id).or_default().has_body = true;
        if is_of_netcode_alone {
            self.0.taken.remove(&id);
        }
        Ok(())
    }

    fn hide_body(&mut self, id: BodyId, is_hidden: bool) {
        self.0.world.hide_body(id, is_hidden);
        if is_hidden {
            self.0.taken.entry(id).or_default();
        }
    }
}

impl surefoot::World for Rewritable<'_> {
    fn now(&self) -> Tick {
        self.0.world.now()
    }

    fn check(&self, tick: Tick) -> Result<(), Error> {
        self.0.world.check(tick)
    }

    fn fixed_near(&self, bounds: Aabb, tick: Tick, visit: &mut dyn FnMut(BodyView<'_>)) {
        self.0.world.fixed_near(bounds, tick, visit);
    }

    fn moving_near(&self, bounds: Aabb, tick: Tick, visit: &mut dyn FnMut(BodyView<'_>)) {
        self.0.world.moving_near(bounds, tick, visit);
    }

    fn body(&self, id: BodyId, tick: Tick) -> Option<BodyView<'_>> {
        self.0.world.body(id, tick)
    }

    fn revision(&self, tick: Tick) -> Revision {
        self.0.world.revision(tick)
    }

    fn changed_near(&self, bounds: Aabb, since: Revision, tick: Tick) -> bool {
        self.0.world.changed_near(bounds, since, tick)
    }
}

impl CharacterWorld {
    pub(crate) fn rewritable(&mut self) -> Rewritable<'_> {
        Rewritable(self)
    }

    /// The colliders that the netcode moves, by rising id.
    pub(crate) fn taken(&self) -> impl Iterator<Item = (BodyId, Entity)> {
        self.taken.keys().filter_map(|&id| Some((id, self.entity(id)?)))
    }

    /// Notes whether a taken body is absent, and says whether that is news.
    pub(crate) fn set_absent(&mut self, id: BodyId, is_absent: bool) -> bool {
        self.taken.get_mut(&id).is_some_and(|taken| std::mem::replace(&mut taken.is_absent, is_absent) != is_absent)
    }

    /// Gives every body back to Avian, and drops those that the netcode inserted.
    pub(crate) fn release_all(&mut self) {
        for id in std::mem::take(&mut self.taken).into_keys() {
            self.world.hide_body(id, false);
            let _ = self.world.remove(id);
            self.stale.extend(self.entities.get(&id));
        }
    }

    /// The entity of a body whose id was handed out, and so differs from machine to machine.
    pub(crate) fn unnamed(&self, id: BodyId) -> Option<Entity> {
        self.entity(id).filter(|entity| id.0 >= FIRST_AUTOMATIC_ID && self.mirrored.contains_key(entity))
    }
}
