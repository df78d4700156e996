//! Changing what the built-in world remembers, as a predicting client must when the server's news is about the past.

use super::BuiltinWorld;
use super::revisions::Revisions;
use super::store::NEVER;
use super::track::Track;
use crate::Error;
use crate::geometry::{Aabb, Pose};
use crate::tolerances::PATH_GAP;
use crate::world::body::Motion;
use crate::world::{Body, BodyId, Tick, World};

impl BuiltinWorld {
    /// Rewrites at once where a [posed](Body::posed) body was at the end of a remembered tick. A client does this
    /// when the server's word replaces its guess.
    ///
    /// # Errors
    /// If the tick is not held, the pose is not finite, or no posed body had this id then.
    pub fn correct_pose(&mut self, id: impl Into<BodyId>, tick: Tick, pose: Pose, is_cut: bool) -> Result<(), Error> {
        let (id, pose, number) = (id.into(), pose.checked()?, tick.number());
        self.check(tick)?;
        let slot = self.store.living(id, number).ok_or(Error::UnknownBody(id))?;
        let entry = &mut self.store[slot];
        let (Motion::Posed, Some(track)) = (&entry.body.motion, &mut entry.track) else {
            return Err(Error::invalid("a corrected body", "must be posed by the game, not fixed or on a path"));
        };
        track.record(number, pose, is_cut);
        if track.newest_tick() == number && entry.pending.is_none() {
            entry.body.pose = pose;
        }
        // The next tick starts from this pose.
        let ticks = number..=self.now.number().min(number + 1);
        self.cover(slot, ticks.clone(), false);
        self.cover_children(ticks);
        Ok(())
    }

    /// Rewrites at once what the body with this id has been since the start of a remembered tick: `body`, or nothing.
    /// Every other change to it since then is forgotten, and so is one that waits for the next tick.
    ///
    /// It keeps its riders, as with [`replace`](Self::replace), unless it jumps: to another parent, to another fixed
    /// pose, or to a path that starts elsewhere. It is hidden for as long as its parent is missing.
    ///
    /// # Errors
    /// If the tick is not held, its parents form a circle, or one of the body's numbers is out of range.
    pub fn rewrite_body(&mut self, id: impl Into<BodyId>, from: Tick, body: Option<Body>) -> Result<(), Error> {
        let (id, first) = (id.into(), from.number());
        self.check(from)?;
        let body = body.map(|body| self.checked_apart_from_parent(id, body)).transpose()?;
        let mut fixed_bounds = self.end_versions(id, first);
        if let Some(body) = body {
            let slot = self.start_version(id, body, first);
            if self.store[slot].track.is_none() {
                fixed_bounds = fixed_bounds.union(self.store[slot].fixed_bounds());
            }
        }
        if fixed_bounds != Aabb::EMPTY {
            self.revisions.insert(first, fixed_bounds, self.now.number());
        }
        self.cover_children(first..=self.now.number());
        self.bury();
        Ok(())
    }

    /// Hides the body with this id and its children from characters and queries, at once and for every remembered
    /// tick, or shows them again. A hidden body can still be changed, and one that takes the id later is hidden too.
    pub fn hide_body(&mut self, id: impl Into<BodyId>, is_hidden: bool) {
        let id = id.into();
        if self.store.set_hidden(id, is_hidden) && self.store.versions(id).any(|slot| self.store[slot].track.is_none())
        {
            self.revisions = Revisions::starting_at(self.now.number());
        }
    }

    /// Leaves no version of a body alive from tick `first` on, and returns the bounds of the fixed ones that were.
    fn end_versions(&mut self, id: BodyId, first: u64) -> Aabb {
        let versions: Vec<u32> = self.store.versions(id).filter(|&slot| self.store[slot].died > first).collect();
        self.changed.retain(|slot| !versions.contains(slot));
        self.dead.retain(|slot| !versions.contains(slot));
        let mut fixed_bounds = Aabb::EMPTY;
        for slot in versions {
            let entry = &mut self.store[slot];
            if entry.track.is_none() && entry.born != NEVER {
                fixed_bounds = fixed_bounds.union(entry.fixed_bounds());
            }
            if entry.born >= first {
                self.store.free(slot);
            } else {
                (entry.died, entry.is_retired) = (first, true);
                self.dead.insert(self.dead.partition_point(|&other| self.store[other].died <= first), slot);
            }
        }
        fixed_bounds
    }

    fn start_version(&mut self, id: BodyId, body: Body, first: u64) -> u32 {
        let last = first.saturating_sub(1);
        let start = body.pose_at(self.now.numbered(last).time()).checked().unwrap_or(body.pose);
        let earlier = self.store.living(id, last).map(|slot| &self.store[slot]);
        let before = earlier.filter(|earlier| earlier.body.parent == body.parent);
        let before = before.map(|earlier| self.store.local_poses(earlier, last).1).filter(|before| match body.motion {
            Motion::Fixed => *before == start,
            Motion::Posed => true,
            Motion::Path(_) => [glam::DVec3::ZERO, glam::DVec3::X, glam::DVec3::Y]
                .into_iter()
                .all(|point| before.point_to_world(point).distance(start.point_to_world(point)) <= PATH_GAP),
        });
        let slot = self.store.add(id, body, before.is_none());
        let entry = &mut self.store[slot];
        entry.born = first;
        if entry.track.is_none() {
            let bounds = entry.fixed_bounds();
            self.store.set_leaf(slot, bounds);
            return slot;
        }
        let mut track = Track::new(before.unwrap_or(start));
        track.record(first, start, false);
        entry.track = Some(track);
        self.record_poses(slot, first, first);
        self.cover(slot, first..=self.now.number(), false);
        slot
    }

    fn cover_children(&mut self, ticks: std::ops::RangeInclusive<u64>) {
        for index in 0..self.store.children.len() {
            self.cover(self.store.children[index], ticks.clone(), false);
        }
    }
}
