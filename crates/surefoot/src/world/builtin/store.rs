//! The bodies of the built-in world, each with the ticks that it lives for.

use std::collections::BTreeMap;

use parry3d::partitioning::Bvh;

use super::track::Track;
use crate::geometry::{Aabb, Pose};
use crate::limits;
use crate::world::{Body, BodyId, BodyView};

/// Stands for the tick of a birth or a death that has not come.
pub(super) const NEVER: u64 = u64::MAX;

/// One version of a body. A change to anything but its pose ends this version and starts another.
#[derive(Clone, Debug)]
pub(super) struct Entry {
    pub id: BodyId,
    /// Its pose is the last one that the game gave.
    pub body: Body,
    pub born: u64,
    pub died: u64,
    /// The game has removed or replaced it, though it may not have died yet.
    pub is_retired: bool,
    /// It appears from nowhere, rather than carrying on from `earlier`.
    pub is_new: bool,
    pub earlier: Option<u32>,
    /// Poses relative to the parent, for a body that is not fixed.
    pub track: Option<Track>,
    /// A pose waits for the next tick, and whether it is a jump.
    pub pending: Option<bool>,
    /// Where it has been in this stretch of history and in the one before.
    pub visited: [Aabb; 2],
    /// Its leaf in the tree.
    pub leaf: Option<Aabb>,
}

impl Entry {
    #[inline]
    pub fn lives_at(&self, tick: u64) -> bool {
        self.born <= tick && tick < self.died
    }

    pub fn fixed_bounds(&self) -> Aabb {
        self.body.shape().bounds().posed(&self.body.pose).padded(1e-6)
    }

    #[inline]
    pub fn local_poses(&self, tick: u64) -> (Pose, Pose, bool) {
        let (start, end, is_cut) = match &self.track {
            Some(track) => track.during(tick),
            None => (self.body.pose, self.body.pose, false),
        };
        (start, end, is_cut || self.is_new && self.born == tick && tick > 0)
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Store {
    slots: Vec<Option<Entry>>,
    free: Vec<u32>,
    newest: BTreeMap<BodyId, u32>,
    pub fixed: Bvh,
    pub moving: Bvh,
    /// The slots of the entries that have a track.
    pub movers: Vec<u32>,
}

impl std::ops::Index<u32> for Store {
    type Output = Entry;

    #[inline]
    fn index(&self, slot: u32) -> &Entry {
        self.slots[slot as usize].as_ref().expect("nothing refers to a freed slot")
    }
}

impl std::ops::IndexMut<u32> for Store {
    fn index_mut(&mut self, slot: u32) -> &mut Entry {
        self.slots[slot as usize].as_mut().expect("nothing refers to a freed slot")
    }
}

impl Store {
    pub fn add(&mut self, id: BodyId, body: Body, is_new: bool) -> u32 {
        let slot = self.free.pop().unwrap_or_else(|| {
            self.slots.push(None);
            self.slots.len() as u32 - 1
        });
        let track = (!body.is_fixed()).then(|| Track::new(body.pose));
        self.movers.extend(track.is_some().then_some(slot));
        self.slots[slot as usize] = Some(Entry {
            id,
            body,
            born: NEVER,
            died: NEVER,
            is_retired: false,
            is_new,
            earlier: self.newest.insert(id, slot),
            track,
            pending: None,
            visited: [Aabb::EMPTY; 2],
            leaf: None,
        });
        slot
    }

    pub fn free(&mut self, slot: u32) {
        let Entry { id, earlier, leaf, .. } = self[slot];
        let later = self.versions(id).find(|&version| self[version].earlier == Some(slot));
        match (later, earlier) {
            (Some(later), _) => self[later].earlier = earlier,
            (None, Some(earlier)) => _ = self.newest.insert(id, earlier),
            (None, None) => _ = self.newest.remove(&id),
        }
        let is_mover = self[slot].track.is_some();
        if is_mover {
            self.movers.retain(|&mover| mover != slot);
        }
        if leaf.is_some() {
            if is_mover { &mut self.moving } else { &mut self.fixed }.remove(slot);
        }
        self.slots[slot as usize] = None;
        self.free.push(slot);
    }

    pub fn set_leaf(&mut self, slot: u32, bounds: Aabb) {
        let is_mover = self[slot].track.is_some();
        let had_leaf = self[slot].leaf.replace(bounds).is_some();
        let tree = if is_mover { &mut self.moving } else { &mut self.fixed };
        if had_leaf {
            tree.remove(slot);
        }
        tree.insert(bounds.to_parry(), slot);
    }

    pub fn entries_mut(&mut self) -> impl Iterator<Item = &mut Entry> {
        self.slots.iter_mut().flatten()
    }

    pub fn ids(&self) -> impl Iterator<Item = BodyId> {
        self.newest.keys().copied()
    }

    /// Newest first.
    #[inline]
    fn versions(&self, id: BodyId) -> impl Iterator<Item = u32> {
        std::iter::successors(self.newest.get(&id).copied(), |&slot| self[slot].earlier)
    }

    /// The version that the game's next change applies to.
    pub fn current(&self, id: BodyId) -> Option<u32> {
        self.newest.get(&id).copied().filter(|&slot| !self[slot].is_retired)
    }

    #[inline]
    pub fn living(&self, id: BodyId, tick: u64) -> Option<u32> {
        self.versions(id).find(|&slot| self[slot].lives_at(tick))
    }

    /// `None` if it or one of its parents is not alive.
    #[inline]
    pub fn view(&self, slot: u32, tick: u64) -> Option<BodyView<'_>> {
        let entry = Some(&self[slot]).filter(|entry| entry.lives_at(tick))?;
        let (mut start, mut end, mut is_cut) = entry.local_poses(tick);
        let mut parent = entry.body.parent;
        for _ in 0..limits::PARENT_DEPTH {
            let Some(id) = parent else { break };
            let above = &self[self.living(id, tick)?];
            let (above_start, above_end, is_above_cut) = above.local_poses(tick);
            (start, end, is_cut) = (above_start * start, above_end * end, is_cut || is_above_cut);
            parent = above.body.parent;
        }
        Some(BodyView { id: entry.id, body: &entry.body, start: if is_cut { end } else { start }, end, is_cut })
    }

    #[inline]
    pub fn visit(&self, tree: &Bvh, bounds: &Aabb, tick: u64, visit: &mut dyn FnMut(BodyView<'_>)) {
        if tree.is_empty() {
            return;
        }
        for slot in tree.intersect_aabb(&bounds.to_parry()) {
            if let Some(view) = self.view(slot, tick).filter(|view| view.swept_bounds().intersects(bounds)) {
                visit(view);
            }
        }
    }
}
