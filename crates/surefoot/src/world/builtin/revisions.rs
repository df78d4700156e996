//! When and where the fixed bodies changed.

use std::collections::VecDeque;

use crate::geometry::Aabb;
use crate::world::Revision;

/// A character whose revision is older than this many changes gathers afresh.
const KEPT: usize = 256;

#[derive(Clone, Copy, Debug)]
struct Change {
    revision: Revision,
    tick: u64,
    bounds: Aabb,
}

/// Changes in the order of their ticks. Never empty.
#[derive(Clone, Debug)]
pub(super) struct Revisions(VecDeque<Change>);

impl Revisions {
    /// Knows nothing of the ticks before `tick`.
    pub fn starting_at(tick: u64) -> Self {
        Self(VecDeque::from([Change { revision: Revision::fresh(), tick, bounds: Aabb::EMPTY }]))
    }

    pub fn record(&mut self, tick: u64, bounds: Aabb) {
        if self.0.len() == KEPT {
            self.0.pop_front();
        }
        self.0.push_back(Change { revision: Revision::fresh(), tick, bounds });
    }

    /// Adds a change at a tick that may be past. Every later revision then names another set, so it is renewed.
    pub fn insert(&mut self, tick: u64, bounds: Aabb, now: u64) {
        let Some(index) = self.index_at(tick) else { return *self = Self::starting_at(now) };
        let later = self.0.split_off(index + 1);
        self.record(tick, bounds);
        later.into_iter().for_each(|change| self.record(change.tick, change.bounds));
    }

    pub fn newest_tick(&self) -> u64 {
        self.0[self.0.len() - 1].tick
    }

    #[inline]
    pub fn at(&self, tick: u64) -> Revision {
        self.index_at(tick).map_or_else(Revision::fresh, |index| self.0[index].revision)
    }

    pub fn changed_near(&self, bounds: &Aabb, since: Revision, tick: u64) -> bool {
        let then = self.0.iter().rposition(|change| change.revision == since);
        let (Some(then), Some(now)) = (then, self.index_at(tick)) else { return true };
        self.0.range(then.min(now) + 1..then.max(now) + 1).any(|change| change.bounds.intersects(bounds))
    }

    #[inline]
    fn index_at(&self, tick: u64) -> Option<usize> {
        self.0.iter().rposition(|change| change.tick <= tick)
    }
}
