//! Moving the built-in world on by a tick.

use super::BuiltinWorld;
use super::revisions::Revisions;
use super::store::NEVER;
use super::track::Track;
use crate::Error;
use crate::geometry::Aabb;
use crate::world::Tick;

/// A mover's leaf is padded by this share of its size, so that the tree is seldom touched.
const LEAF_MARGIN: f64 = 0.1;

impl BuiltinWorld {
    /// Moves the world to the end of `tick`: changes take effect and bodies follow their paths. Call it before
    /// stepping characters for that tick.
    ///
    /// Ticks may be skipped. Going back to a tick that has been played forgets it and the later ones, as a rollback
    /// library needs: the bodies as they were last given become that tick. Replaying characters alone needs no such
    /// call. A path that gives a pose which is not finite stays where it was.
    ///
    /// # Errors
    /// If the time step is negative or not finite.
    pub fn advance(&mut self, tick: Tick) -> Result<(), Error> {
        let number = tick.checked()?.number();
        if number == NEVER {
            return Err(Error::invalid("the tick's number", "is the largest there is, which leaves no next one"));
        }
        let before = self.now.number();
        if number <= before {
            self.forget_from(number);
        }
        self.oldest = self.oldest.max(number.saturating_sub(self.history)).min(number);
        (self.now, self.has_started) = (tick, true);
        self.apply_changes();
        let first = (before + 1).clamp(self.oldest, number);
        for index in 0..self.store.movers.len() {
            self.record_poses(self.store.movers[index], first, before);
        }
        let stretch = |number: u64| number / (self.history + 1);
        let is_new_stretch = stretch(number) > stretch(before);
        for index in 0..self.store.movers.len() {
            let slot = self.store.movers[index];
            let entry = &mut self.store[slot];
            let has_moved = entry.track.as_ref().is_some_and(|track| track.newest_tick() >= first);
            if is_new_stretch {
                entry.visited = [Aabb::EMPTY, entry.visited[0]];
            }
            if is_new_stretch || has_moved || entry.body.parent.is_some() {
                self.cover(slot, first..=number, is_new_stretch);
            }
        }
        self.bury();
        Ok(())
    }

    pub(super) fn apply_unless_started(&mut self) {
        if !self.has_started {
            self.apply_changes();
            self.revisions = Revisions::starting_at(0);
            self.bury();
        }
    }

    /// A corrected pose changes its own tick and the next, for the body and for any child.
    pub(super) fn cover_correction(&mut self, corrected: u32, tick: u64) {
        for index in 0..self.store.movers.len() {
            let slot = self.store.movers[index];
            if slot == corrected || self.store[slot].body.parent.is_some() {
                self.cover(slot, tick..=self.now.number().min(tick + 1), false);
            }
        }
    }

    fn apply_changes(&mut self) {
        let (tick, mut changed) = (self.now, std::mem::take(&mut self.changed));
        for slot in changed.drain(..) {
            if self.store[slot].born == NEVER {
                self.give_birth(slot);
            }
            let entry = &mut self.store[slot];
            if entry.is_retired {
                entry.died = tick.number();
                self.dead.push_back(slot);
            }
            if entry.track.is_none() {
                self.revisions.record(tick.number(), entry.fixed_bounds());
            }
        }
        self.changed = changed;
    }

    fn give_birth(&mut self, slot: u32) {
        let (number, time) = (self.now.number(), self.now.time());
        let before = self.store.living(self.store[slot].id, number.saturating_sub(1));
        let before = before.map(|earlier| self.store[earlier].local_poses(number.saturating_sub(1)).1);
        let entry = &mut self.store[slot];
        entry.born = number;
        if entry.track.is_none() {
            let bounds = entry.fixed_bounds();
            return self.store.set_leaf(slot, bounds);
        }
        let pose = entry.body.pose_at(time).checked().unwrap_or(entry.body.pose);
        let mut track = Track::new(before.filter(|_| !entry.is_new).unwrap_or(pose));
        track.record(number, pose, false);
        entry.track = Some(track);
        self.cover(slot, number..=number, false);
    }

    /// Records the ticks from `first` to now. `before` is the tick that the world was at.
    fn record_poses(&mut self, slot: u32, first: u64, before: u64) {
        let (now, entry) = (self.now, &mut self.store[slot]);
        let (Some(track), true) = (&mut entry.track, entry.died > first) else { return };
        track.forget_before(self.oldest);
        if let Some(path) = entry.body.path() {
            // After a skip, the first tick needs the pose that it starts from.
            let first = if first > before + 1 { first - 1 } else { first };
            for number in first.max(entry.born)..=now.number() {
                let (from, to) = (now.numbered(number.saturating_sub(1)).time(), now.numbered(number).time());
                if let Ok(pose) = path.pose(to).checked() {
                    track.record(number, pose, path.is_cut(from, to));
                }
            }
        } else if let Some(is_cut) = entry.pending.take() {
            track.record(now.number(), entry.body.pose, is_cut);
        }
    }

    /// Makes a mover's leaf hold it during these ticks as well as the remembered ones.
    fn cover(&mut self, slot: u32, ticks: std::ops::RangeInclusive<u64>, may_shrink: bool) {
        let views = ticks.filter_map(|tick| self.store.view(slot, tick));
        let swept = views.fold(Aabb::EMPTY, |all, view| all.union(view.swept_bounds()));
        let entry = &mut self.store[slot];
        entry.visited[0] = entry.visited[0].union(swept);
        let needed = entry.visited[0].union(entry.visited[1]);
        let padded = needed.padded(needed.size().max_element() * LEAF_MARGIN);
        let fits = |leaf: Aabb| leaf.contains(&needed) && (!may_shrink || padded.contains(&leaf));
        if needed != Aabb::EMPTY && !entry.leaf.is_some_and(fits) {
            self.store.set_leaf(slot, padded);
        }
    }

    fn forget_from(&mut self, tick: u64) {
        for entry in self.store.entries_mut() {
            for event in [&mut entry.born, &mut entry.died] {
                *event = if *event == NEVER { NEVER } else { tick.min(*event) };
            }
            if let Some(track) = entry.track.as_mut().filter(|track| track.newest_tick() >= tick) {
                track.forget_from(tick);
                entry.pending.get_or_insert(false);
            }
        }
        if self.revisions.newest_tick() > tick {
            self.revisions = Revisions::starting_at(tick);
        }
    }

    fn bury(&mut self) {
        while let Some(slot) = self.dead.pop_front_if(|slot| self.store[*slot].died <= self.oldest) {
            self.store.free(slot);
        }
    }
}
