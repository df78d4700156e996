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
        let (before, is_steady) = (self.now.number(), tick.dt() == self.now.dt() && tick.dt() > 0.0);
        self.end_scripts_for(tick);
        if number <= before {
            self.forget_from(number);
        }
        self.oldest = self.oldest.max(number.saturating_sub(self.history)).min(number);
        (self.now, self.has_started) = (tick, true);
        self.apply_changes(before);
        self.follow_scripts(before);
        let first = (before + 1).clamp(self.oldest, number);
        let mut stirred = std::mem::take(&mut self.store.stirred);
        stirred.iter().for_each(|&slot| self.record_poses(slot, first, before));
        if number.saturating_sub(self.stretch_start) > self.history {
            self.start_stretch(first);
        }
        stirred.retain(|&slot| {
            self.cover(slot, first..=number, false);
            let entry = &self.store[slot];
            let (is_alive, is_child) = (entry.died > number, entry.body.parent.is_some());
            let is_on_path = entry.body.path().is_some();
            let stays = is_alive && (is_child || is_on_path && !(is_steady && self.start_script(slot)));
            self.store[slot].is_stirred = stays;
            stays
        });
        self.store.stirred = stirred;
        self.bury();
        Ok(())
    }

    /// Lets each leaf forget where its body was before the stretch that has just ended.
    fn start_stretch(&mut self, first: u64) {
        let now = self.now.number();
        self.stretch_start = first;
        let mut unsettled = std::mem::take(&mut self.store.unsettled);
        unsettled.retain(|&slot| {
            let entry = &mut self.store[slot];
            if entry.script.is_some() {
                entry.is_unsettled = false;
                return false;
            }
            entry.visited = [Aabb::EMPTY, entry.visited[0]];
            self.cover(slot, first..=now, true);
            let entry = &mut self.store[slot];
            entry.track.iter_mut().for_each(|track| track.forget_before(self.oldest));
            entry.is_unsettled =
                entry.visited[0] != entry.visited[1] || !entry.track.as_ref().is_some_and(Track::is_still);
            entry.is_unsettled
        });
        self.store.unsettled = unsettled;
    }

    pub(super) fn apply_unless_started(&mut self) {
        if !self.has_started {
            self.apply_changes(0);
            self.revisions = Revisions::starting_at(0);
            self.bury();
        }
    }

    fn apply_changes(&mut self, before: u64) {
        let (tick, mut changed) = (self.now, std::mem::take(&mut self.changed));
        for slot in changed.drain(..) {
            if self.store[slot].born == NEVER {
                self.give_birth(slot, before);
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

    /// `last` is the tick that the world was at.
    fn give_birth(&mut self, slot: u32, last: u64) {
        let (number, time) = (self.now.number(), self.now.time());
        let before = self.store.living(self.store[slot].id, number.saturating_sub(1));
        let before =
            before.map(|earlier| self.store.local_poses(&self.store[earlier], last.min(number.saturating_sub(1))).1);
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
    pub(super) fn record_poses(&mut self, slot: u32, first: u64, before: u64) {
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
    pub(super) fn cover(&mut self, slot: u32, ticks: std::ops::RangeInclusive<u64>, may_shrink: bool) {
        let views = ticks.filter_map(|tick| self.store.view(slot, tick));
        let swept = views.fold(Aabb::EMPTY, |all, view| all.union(view.swept_bounds()));
        let entry = &mut self.store[slot];
        entry.visited[0] = entry.visited[0].union(swept);
        let needed = entry.visited[0].union(entry.visited[1]);
        if !std::mem::replace(&mut entry.is_unsettled, true) {
            self.store.unsettled.push(slot);
        }
        self.fit_leaf(slot, needed, may_shrink);
    }

    pub(super) fn fit_leaf(&mut self, slot: u32, needed: Aabb, may_shrink: bool) {
        let padded = needed.padded(needed.size().max_element() * LEAF_MARGIN);
        let fits = |leaf: Aabb| leaf.contains(&needed) && (!may_shrink || padded.contains(&leaf));
        if needed != Aabb::EMPTY && !self.store[slot].leaf.is_some_and(fits) {
            self.store.set_leaf(slot, padded);
        }
    }

    fn forget_from(&mut self, tick: u64) {
        self.stretch_start = self.stretch_start.min(tick);
        let mut stirred = std::mem::take(&mut self.store.stirred);
        for (slot, entry) in self.store.entries_mut() {
            for event in [&mut entry.born, &mut entry.died] {
                *event = if *event == NEVER { NEVER } else { tick.min(*event) };
            }
            if let Some(track) = entry.track.as_mut().filter(|track| track.newest_tick() >= tick) {
                track.forget_before(self.oldest);
                track.forget_from(tick);
                entry.pending.get_or_insert(false);
                stirred.extend((!std::mem::replace(&mut entry.is_stirred, true)).then_some(slot));
            }
        }
        self.store.stirred = stirred;
        if self.revisions.newest_tick() > tick {
            self.revisions = Revisions::starting_at(tick);
        }
    }

    pub(super) fn bury(&mut self) {
        while let Some(slot) = self.dead.pop_front_if(|slot| self.store[*slot].died <= self.oldest) {
            self.store.free(slot);
        }
    }
}
