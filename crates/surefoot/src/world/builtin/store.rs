//! The bodies of the built-in world, each with the ticks that it lives for.

use std::collections::{BTreeMap, BTreeSet};

use parry3d::partitioning::Bvh;

use super::script::Script;
use super::track::Track;
use crate::geometry::{Aabb, Pose};
use crate::limits;
use crate::tolerances::BOUNDS_MARGIN;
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
    /// Characters and queries do not see it or its children.
    pub is_hidden: bool,
    pub earlier: Option<u32>,
    /// Poses relative to the parent, for a body that is not fixed.
    pub track: Option<Track>,
    /// Its place among the scripts, if one has taken over from the track.
    pub script: Option<u32>,
    /// Whether it is in the store's lists of these names.
    pub is_stirred: bool,
    pub is_unsettled: bool,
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
        self.body.shape().bounds().posed(&self.body.pose).padded(BOUNDS_MARGIN)
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Store {
    slots: Vec<Option<Entry>>,
    free: Vec<u32>,
    newest: BTreeMap<BodyId, u32>,
    pub fixed: Bvh,
    pub moving: Bvh,
    /// The slots of the movers that the next tick must look at.
    pub stirred: Vec<u32>,
    /// The slots of the movers whose leaves may yet shrink.
    pub unsettled: Vec<u32>,
    pub scripts: Vec<Script>,
    /// The slots of the movers that have a parent.
    pub children: Vec<u32>,
    hidden: BTreeSet<BodyId>,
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
        let is_stirred = track.is_some();
        self.stirred.extend(is_stirred.then_some(slot));
        self.children.extend(body.parent.map(|_| slot));
        self.slots[slot as usize] = Some(Entry {
            id,
            body,
            born: NEVER,
            died: NEVER,
            is_retired: false,
            is_new,
            is_hidden: self.hidden.contains(&id),
            earlier: self.newest.insert(id, slot),
            track,
            script: None,
            is_stirred,
            is_unsettled: false,
            pending: None,
            visited: [Aabb::EMPTY; 2],
            leaf: None,
        });
        slot
    }

    pub fn free(&mut self, slot: u32) {
        let Entry { id, earlier, leaf, is_stirred, is_unsettled, .. } = self[slot];
        let later = self.versions(id).find(|&version| self[version].earlier == Some(slot));
        match (later, earlier) {
            (Some(later), _) => self[later].earlier = earlier,
            (None, Some(earlier)) => _ = self.newest.insert(id, earlier),
            (None, None) => _ = self.newest.remove(&id),
        }
        let is_mover = self[slot].track.is_some();
        let is_child = self[slot].body.parent.is_some();
        let lists =
            [(is_stirred, &mut self.stirred), (is_unsettled, &mut self.unsettled), (is_child, &mut self.children)];
        for (_, list) in lists.into_iter().filter(|(is_listed, _)| *is_listed) {
            list.retain(|&other| other != slot);
        }
        self.take_script(slot);
        if leaf.is_some() {
            if is_mover { &mut self.moving } else { &mut self.fixed }.remove(slot);
        }
        self.slots[slot as usize] = None;
        self.free.push(slot);
    }

    /// Has the next tick look at a mover.
    pub fn stir(&mut self, slot: u32) {
        if !std::mem::replace(&mut self[slot].is_stirred, true) {
            self.stirred.push(slot);
        }
    }

    pub fn take_script(&mut self, slot: u32) -> Option<Script> {
        let index = self[slot].script.take()?;
        let script = self.scripts.swap_remove(index as usize);
        if let Some(&Script { slot: moved, .. }) = self.scripts.get(index as usize) {
            self[moved].script = Some(index);
        }
        Some(script)
    }

    pub fn script_and_body(&mut self, index: usize) -> (&mut Script, &Body) {
        let script = &mut self.scripts[index];
        let entry = self.slots[script.slot as usize].as_ref().expect("nothing refers to a freed slot");
        (script, &entry.body)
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

    /// Says whether that was a change.
    pub fn set_hidden(&mut self, id: BodyId, is_hidden: bool) -> bool {
        let mut version = self.newest.get(&id).copied();
        while let Some(slot) = version {
            self[slot].is_hidden = is_hidden;
            version = self[slot].earlier;
        }
        if is_hidden { self.hidden.insert(id) } else { self.hidden.remove(&id) }
    }

    /// With their slots.
    pub fn entries_mut(&mut self) -> impl Iterator<Item = (u32, &mut Entry)> {
        (0..).zip(&mut self.slots).filter_map(|(slot, entry)| Some((slot, entry.as_mut()?)))
    }

    pub fn ids(&self) -> impl Iterator<Item = BodyId> {
        self.newest.keys().copied()
    }

    /// Newest first.
    #[inline]
    pub fn versions(&self, id: BodyId) -> impl Iterator<Item = u32> {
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

    /// An entry's poses relative to its parent at the start and the end of a tick, and whether the change is a jump.
    #[inline]
    pub fn local_poses(&self, entry: &Entry, tick: u64) -> (Pose, Pose, bool) {
        let script = entry.script.map(|index| &self.scripts[index as usize]).filter(|script| tick > script.since);
        let (start, end, is_cut) = match (script, &entry.track) {
            (Some(script), _) => script.during(&entry.body, tick),
            (None, Some(track)) => track.during(tick),
            (None, None) => (entry.body.pose, entry.body.pose, false),
        };
        (start, end, is_cut || entry.is_new && entry.born == tick && tick > 0)
    }

    /// `None` if it or one of its parents is not alive.
    #[inline]
    pub fn view(&self, slot: u32, tick: u64) -> Option<BodyView<'_>> {
        let entry = Some(&self[slot]).filter(|entry| entry.lives_at(tick))?;
        let (mut start, mut end, mut is_cut) = self.local_poses(entry, tick);
        let mut parent = entry.body.parent;
        for _ in 0..limits::PARENT_DEPTH {
            let Some(id) = parent else { break };
            let above = &self[self.living(id, tick)?];
            let (above_start, above_end, is_above_cut) = self.local_poses(above, tick);
            (start, end, is_cut) = (above_start * start, above_end * end, is_cut || is_above_cut);
            parent = above.body.parent;
        }
        Some(BodyView { id: entry.id, body: &entry.body, start: if is_cut { end } else { start }, end, is_cut })
    }

    /// As [`Self::view`], but also `None` if it or one of its parents is hidden.
    #[inline]
    pub fn shown(&self, slot: u32, tick: u64) -> Option<BodyView<'_>> {
        let is_hidden = || {
            let chain = std::iter::successors(Some(slot), |&below| self.living(self[below].body.parent?, tick));
            chain.take(limits::PARENT_DEPTH + 1).any(|slot| self[slot].is_hidden)
        };
        if !self.hidden.is_empty() && is_hidden() { None } else { self.view(slot, tick) }
    }

    #[inline]
    pub fn visit(&self, tree: &Bvh, bounds: &Aabb, tick: u64, visit: &mut dyn FnMut(BodyView<'_>)) {
        if tree.is_empty() {
            return;
        }
        for slot in tree.intersect_aabb(&bounds.to_parry()) {
            if let Some(view) = self.shown(slot, tick).filter(|view| view.meets(bounds)) {
                visit(view);
            }
        }
    }
}
