//! Bodies on paths, whose poses are worked out only when somebody asks.
//!
//! A path is a pure function of time. If its extent is known, the body's leaf can be made to hold seconds of it at
//! once, and nothing need be recorded. The poses are the very ones that its track would have held.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::BuiltinWorld;
use super::store::Entry;
use crate::geometry::{Aabb, Pose};
use crate::limits;
use crate::tolerances::BOUNDS_MARGIN;
use crate::world::{Body, Tick};

/// A leaf holds up to this many coming ticks.
const AHEAD: u64 = 128;

/// Stands in for a body's track after tick `since`.
#[derive(Debug)]
pub(super) struct Script {
    pub slot: u32,
    pub since: u64,
    /// The last tick that the leaf holds.
    until: u64,
    dt: f64,
    /// It has been asked about since the last tick. That changes what is kept, and never an answer.
    is_watched: AtomicBool,
    /// The poses and cuts of the ticks from `first_kept` on, for as long as it is watched.
    kept: VecDeque<(Pose, bool)>,
    first_kept: u64,
}

impl Clone for Script {
    fn clone(&self) -> Self {
        Self { is_watched: self.is_watched.load(Relaxed).into(), kept: self.kept.clone(), ..*self }
    }
}

impl Script {
    /// As `Track::during`, for a tick after `since`.
    #[inline]
    pub fn during(&self, body: &Body, tick: u64) -> (Pose, Pose, bool) {
        // Reading first keeps threads from fighting over the flag.
        if !self.is_watched.load(Relaxed) {
            self.is_watched.store(true, Relaxed);
        }
        let at = |tick| self.kept_at(tick).unwrap_or_else(|| self.work_out(body, tick));
        let (end, is_cut) = at(tick);
        (at(tick - 1).0, end, is_cut)
    }

    #[inline]
    fn kept_at(&self, tick: u64) -> Option<(Pose, bool)> {
        self.kept.get(usize::try_from(tick.checked_sub(self.first_kept)?).ok()?).copied()
    }

    fn work_out(&self, body: &Body, tick: u64) -> (Pose, bool) {
        let [from, to] = [tick.saturating_sub(1), tick].map(|number| Tick::new(number, self.dt).time());
        (body.pose_at(to).checked().unwrap_or(body.pose), body.path().is_some_and(|path| path.is_cut(from, to)))
    }

    fn keep(&mut self, body: &Body, oldest: u64, now: u64) {
        if self.kept_at(now - 1).is_none() {
            self.kept.clear();
            self.kept.push_back(self.work_out(body, now - 1));
            self.first_kept = now - 1;
        }
        if self.kept_at(now).is_none() {
            self.kept.push_back(self.work_out(body, now));
        }
        while self.first_kept + 1 < oldest {
            self.kept.pop_front();
            self.first_kept += 1;
        }
    }
}

impl BuiltinWorld {
    /// Stops recording a body whose track has reached the present, if its path allows. Says whether it did.
    pub(super) fn start_script(&mut self, slot: u32) -> bool {
        let (since, dt) = (self.now.number(), self.now.dt());
        let Some(until) = self.cover_ahead(slot, since) else { return false };
        self.store[slot].script = Some(self.store.scripts.len() as u32);
        let (is_watched, kept) = (false.into(), VecDeque::new());
        self.store.scripts.push(Script { slot, since, until, dt, is_watched, kept, first_kept: since });
        true
    }

    /// Brings the scripts to the present. `before` is the tick that the world was at.
    pub(super) fn follow_scripts(&mut self, before: u64) {
        let now = self.now.number();
        for index in (0..self.store.scripts.len()).rev() {
            let Script { slot, since, until, .. } = self.store.scripts[index];
            if now > until {
                let Some(until) = self.cover_ahead(slot, since) else {
                    self.end_script(slot, before);
                    continue;
                };
                self.store.scripts[index].until = until;
            }
            if std::mem::take(self.store.scripts[index].is_watched.get_mut()) {
                let (script, body) = self.store.script_and_body(index);
                script.keep(body, self.oldest, now);
            }
        }
    }

    /// Ends the scripts that would not give what a track gives once the world is at `next`.
    pub(super) fn end_scripts_for(&mut self, next: Tick) {
        let (before, number) = (self.now.number(), next.number());
        let ends_all = next.dt() != self.now.dt() || number <= self.oldest;
        if ends_all || number <= before {
            for index in (0..self.store.scripts.len()).rev() {
                let Script { slot, since, .. } = self.store.scripts[index];
                if ends_all || number <= since {
                    self.end_script(slot, before);
                }
            }
        }
    }

    /// Goes back to recording, with the remembered ticks up to `last` filled in.
    fn end_script(&mut self, slot: u32, last: u64) {
        let Some(script) = self.store.take_script(slot) else { return };
        let Entry { track: Some(track), body, .. } = &mut self.store[slot] else { return };
        let ticks = self.oldest.saturating_sub(1).min(last).max(script.since + 1)..=last;
        for tick in ticks.clone() {
            let (pose, is_cut) = script.work_out(body, tick);
            track.record(tick, pose, is_cut);
        }
        self.cover(slot, ticks, false);
        self.store.stir(slot);
    }

    /// Makes a leaf hold the remembered ticks and some that are to come, and returns the last of those. `None` if the
    /// path's extent is not known or leaves the limits.
    fn cover_ahead(&mut self, slot: u32, since: u64) -> Option<u64> {
        let (entry, now) = (&self.store[slot], self.now.number());
        let path = entry.body.path()?;
        let extent = path.extent()?;
        // Bodies fall due on different ticks.
        let until = now.checked_add(AHEAD - now.wrapping_add(slot.into()) % AHEAD)?;
        let [from, to] = [since.max(self.oldest.saturating_sub(1)), until].map(|tick| self.now.numbered(tick).time());
        let start = path.pose(from).checked().ok()?.position;
        let positions = if path.is_cut(from, to) { extent.route } else { extent.positions(start, to - from) };
        let positions = positions.padded(BOUNDS_MARGIN);
        limits::point("a path", positions.min).and(limits::point("a path", positions.max)).ok()?;
        let turned = extent.turned(entry.body.shape().bounds());
        let mut needed = Aabb { min: positions.min + turned.min, max: positions.max + turned.max };
        if since >= self.oldest {
            needed = needed.union(entry.visited[0]).union(entry.visited[1]);
        }
        self.fit_leaf(slot, needed, true);
        Some(until)
    }
}
