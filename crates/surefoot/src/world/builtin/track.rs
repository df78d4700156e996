//! One body's recent poses.

use std::collections::VecDeque;

use crate::geometry::Pose;

#[derive(Clone, Copy, Debug)]
struct Record {
    tick: u64,
    pose: Pose,
    is_cut: bool,
}

/// Holds a record for each tick on which the pose changed, so a resting body costs nothing. Never empty.
#[derive(Clone, Debug)]
pub(super) struct Track(VecDeque<Record>);

impl Track {
    pub fn new(pose: Pose) -> Self {
        Self(VecDeque::from([Record { tick: 0, pose, is_cut: false }]))
    }

    /// The poses at the start and the end of a tick, and whether the change is a jump.
    #[inline]
    pub fn during(&self, tick: u64) -> (Pose, Pose, bool) {
        let index = self.index_at(tick);
        let end = &self.0[index];
        let is_new = end.tick == tick;
        let start = if is_new && index > 0 { &self.0[index - 1] } else { end };
        (start.pose, end.pose, is_new && end.is_cut)
    }

    #[inline]
    fn index_at(&self, tick: u64) -> usize {
        let last = self.0.len() - 1;
        if self.0[last].tick <= tick {
            last
        } else {
            self.0.partition_point(|record| record.tick <= tick).saturating_sub(1)
        }
    }

    pub fn newest_tick(&self) -> u64 {
        self.0[self.0.len() - 1].tick
    }

    /// Whether it holds one pose for every tick.
    pub fn is_still(&self) -> bool {
        self.0.len() == 1
    }

    pub fn record(&mut self, tick: u64, pose: Pose, is_cut: bool) {
        let (index, record) = (self.index_at(tick), Record { tick, pose, is_cut });
        match self.0[index].tick {
            found if found == tick => self.0[index] = record,
            found if found > tick => self.0.push_front(record),
            _ => self.0.insert(index + 1, record),
        }
    }

    /// Keeps what is needed for the start of tick `oldest`.
    pub fn forget_before(&mut self, oldest: u64) {
        while self.0.get(1).is_some_and(|second| second.tick < oldest) {
            self.0.pop_front();
        }
    }

    pub fn forget_from(&mut self, tick: u64) {
        self.0.truncate(self.index_at(tick.saturating_sub(1)) + 1);
        self.0[0].tick = self.0[0].tick.min(tick.saturating_sub(1));
    }
}
