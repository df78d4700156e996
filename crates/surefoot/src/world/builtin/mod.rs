//! A world that needs no engine.

mod advance;
mod revisions;
mod rewrite;
mod script;
mod store;
mod track;

use std::collections::VecDeque;

use self::revisions::Revisions;
use self::store::{NEVER, Store};
use super::body::Motion;
use super::{Body, BodyId, BodyView, Revision, Tick, World};
use crate::geometry::{Aabb, Pose};
use crate::{Error, limits};

/// Holds bodies and remembers their recent poses, so that past ticks can be replayed.
///
/// Each tick, make changes, call [`advance`](Self::advance), then step the characters. A change takes effect on the
/// next `advance`. Before the first, everything but a smooth [`set_pose`](Self::set_pose) takes effect at once.
#[derive(Clone, Debug)]
pub struct BuiltinWorld {
    store: Store,
    revisions: Revisions,
    now: Tick,
    oldest: u64,
    history: u64,
    /// The tick on which this stretch of history began. Leaves forget the stretch before the last.
    stretch_start: u64,
    has_started: bool,
    /// Entries whose birth or death waits for the next tick.
    changed: Vec<u32>,
    /// Entries that are kept only for replays, in the order of their deaths.
    dead: VecDeque<u32>,
}

impl Default for BuiltinWorld {
    fn default() -> Self {
        Self::new()
    }
}

impl BuiltinWorld {
    /// An empty world at tick 0 that remembers 128 ticks.
    pub fn new() -> Self {
        Self::with_history(128)
    }

    /// An empty world at tick 0 that can replay this many ticks before the newest, up to 65,536.
    pub fn with_history(ticks: u32) -> Self {
        Self {
            store: Store::default(),
            revisions: Revisions::starting_at(0),
            now: Tick::new(0, 0.0),
            oldest: 0,
            history: ticks.min(1 << 16).into(),
            stretch_start: 0,
            has_started: false,
            changed: Vec::new(),
            dead: VecDeque::new(),
        }
    }

    /// Adds a body. An id may be used again once its body is removed.
    ///
    /// # Errors
    /// If the id is taken, the parent is missing, or one of the body's numbers is out of range.
    pub fn insert(&mut self, id: impl Into<BodyId>, body: Body) -> Result<(), Error> {
        let id = id.into();
        if self.contains(id) {
            return Err(Error::DuplicateBody(id));
        }
        let body = self.checked(id, body)?;
        self.add(id, body, true);
        Ok(())
    }

    /// Changes a body's shape, surface or way of moving, without dropping its riders. A body that is not fixed goes
    /// smoothly to the new pose; a fixed one jumps there.
    ///
    /// # Errors
    /// As for [`insert`](Self::insert), or if there is no such body.
    pub fn replace(&mut self, id: impl Into<BodyId>, body: Body) -> Result<(), Error> {
        let id = id.into();
        let slot = self.slot(id)?;
        let body = self.checked(id, body)?;
        let old = &self.store[slot];
        let jumps = old.body.parent != body.parent || body.is_fixed() && old.body.pose != body.pose;
        let is_new = jumps || old.is_new && old.born == NEVER;
        self.retire(slot);
        self.add(id, body, is_new);
        Ok(())
    }

    /// Removes a body. Its children are hidden until its id is used again.
    ///
    /// # Errors
    /// If there is no such body.
    pub fn remove(&mut self, id: impl Into<BodyId>) -> Result<(), Error> {
        self.slot(id.into()).map(|slot| self.retire(slot))
    }

    /// Moves a body smoothly to `pose`, relative to its parent, over the next tick. It carries and pushes characters
    /// just as a body on a path does, and leaves any path that it had.
    ///
    /// # Errors
    /// If there is no such body or the pose is not finite.
    pub fn set_pose(&mut self, id: impl Into<BodyId>, pose: impl Into<Pose>) -> Result<(), Error> {
        self.pose_next(id.into(), pose.into(), false)
    }

    /// Makes a body jump to `pose` on the next tick. It carries nobody there and gives no velocity.
    ///
    /// # Errors
    /// As for [`set_pose`](Self::set_pose).
    pub fn teleport(&mut self, id: impl Into<BodyId>, pose: impl Into<Pose>) -> Result<(), Error> {
        self.pose_next(id.into(), pose.into(), true)
    }

    /// Whether a body has this id, counting changes that wait for the next tick.
    pub fn contains(&self, id: impl Into<BodyId>) -> bool {
        self.store.current(id.into()).is_some()
    }

    /// A body as it was last given, counting changes that wait for the next tick.
    pub fn get(&self, id: impl Into<BodyId>) -> Option<&Body> {
        self.store.current(id.into()).map(|slot| &self.store[slot].body)
    }

    /// Every body at the newest tick, by rising id.
    pub fn bodies(&self) -> impl Iterator<Item = BodyView<'_>> {
        self.store.ids().filter_map(|id| self.body(id, self.now))
    }

    fn slot(&self, id: BodyId) -> Result<u32, Error> {
        self.store.current(id).ok_or(Error::UnknownBody(id))
    }

    fn checked(&self, id: BodyId, body: Body) -> Result<Body, Error> {
        if let Some(parent) = body.parent {
            self.slot(parent)?;
        }
        self.checked_apart_from_parent(id, body)
    }

    fn checked_apart_from_parent(&self, id: BodyId, body: Body) -> Result<Body, Error> {
        if id == BodyId::ANONYMOUS {
            return Err(Error::invalid("a body's id", "must not be the one that stands for unnamed characters"));
        }
        let parents = std::iter::successors(body.parent, |&parent| self.get(parent)?.parent);
        if parents.enumerate().any(|(depth, parent)| parent == id || depth >= limits::PARENT_DEPTH) {
            let problem = format!("form a circle, or a chain of more than {}", limits::PARENT_DEPTH);
            return Err(Error::invalid("a body's parents", problem));
        }
        body.pose_at(self.now.time()).checked()?;
        body.checked()
    }

    fn pose_next(&mut self, id: BodyId, pose: Pose, is_cut: bool) -> Result<(), Error> {
        let (mut slot, pose) = (self.slot(id)?, pose.checked()?);
        let body = &self.store[slot].body;
        if body.pose == pose && body.path().is_none() && self.store[slot].pending.is_none() {
            return Ok(());
        }
        let is_at_once = is_cut && !self.has_started;
        if !matches!(body.motion, Motion::Posed) || is_at_once {
            let first = if self.has_started || is_cut { pose } else { body.pose_at(0.0) };
            self.replace(id, body.clone().posed().with_pose(first))?;
            slot = self.slot(id)?;
        }
        let entry = &mut self.store[slot];
        entry.body.pose = pose;
        entry.pending = (!is_at_once).then_some(is_cut || entry.pending == Some(true));
        self.store.stir(slot);
        Ok(())
    }

    fn add(&mut self, id: BodyId, body: Body, is_new: bool) {
        let slot = self.store.add(id, body, is_new);
        self.changed.push(slot);
        self.apply_unless_started();
    }

    fn retire(&mut self, slot: u32) {
        self.store[slot].is_retired = true;
        if self.store[slot].born != NEVER {
            self.changed.push(slot);
        }
        self.apply_unless_started();
    }
}

impl World for BuiltinWorld {
    fn now(&self) -> Tick {
        self.now
    }

    #[inline]
    fn check(&self, tick: Tick) -> Result<(), Error> {
        match (self.oldest..=self.now.number()).contains(&tick.number()) {
            true => Ok(()),
            false => Err(Error::tick_out_of_history(tick.number(), self.oldest, self.now.number())),
        }
    }

    fn fixed_near(&self, bounds: Aabb, tick: Tick, visit: &mut dyn FnMut(BodyView<'_>)) {
        self.store.visit(&self.store.fixed, &bounds, tick.number(), visit);
    }

    fn moving_near(&self, bounds: Aabb, tick: Tick, visit: &mut dyn FnMut(BodyView<'_>)) {
        self.store.visit(&self.store.moving, &bounds, tick.number(), visit);
    }

    fn body(&self, id: BodyId, tick: Tick) -> Option<BodyView<'_>> {
        self.store.shown(self.store.living(id, tick.number())?, tick.number())
    }

    fn revision(&self, tick: Tick) -> Revision {
        self.revisions.at(tick.number())
    }

    fn changed_near(&self, bounds: Aabb, since: Revision, tick: Tick) -> bool {
        self.revisions.changed_near(&bounds, since, tick.number())
    }
}
