//! What the netcode needs of a world whose bodies it changes.

use surefoot::{Body, BodyId, BuiltinWorld, Pose, Tick, World};

/// A world whose remembered ticks can be rewritten. A [`Client`](crate::Client) needs one for
/// [replicated](crate::Server::replicate) bodies, and both sides need one for [body changes](crate::BodyChange) and
/// [steering](crate::Rules::steer). A world that wraps a [`BuiltinWorld`] passes the calls on.
pub trait PoseHistory: World {
    /// As [`BuiltinWorld::correct_pose`].
    ///
    /// # Errors
    /// If the tick is not held, or no posed body had this id then.
    fn correct_pose(&mut self, id: BodyId, tick: Tick, pose: Pose, is_cut: bool) -> Result<(), surefoot::Error>;

    /// As [`BuiltinWorld::rewrite_body`].
    ///
    /// # Errors
    /// If the tick is not held or the body is not valid. By default, always.
    fn rewrite_body(&mut self, id: BodyId, from: Tick, body: Option<Body>) -> Result<(), surefoot::Error> {
        let _ = (id, from, body);
        Err(surefoot::Error::invalid("the world", "must implement `PoseHistory::rewrite_body` for bodies to change"))
    }

    /// As [`BuiltinWorld::hide_body`]. By default it does nothing, and a replicated body that is out of interest stays
    /// where it was last seen.
    fn hide_body(&mut self, id: BodyId, is_hidden: bool) {
        let _ = (id, is_hidden);
    }
}

impl PoseHistory for BuiltinWorld {
    fn correct_pose(&mut self, id: BodyId, tick: Tick, pose: Pose, is_cut: bool) -> Result<(), surefoot::Error> {
        Self::correct_pose(self, id, tick, pose, is_cut)
    }

    fn rewrite_body(&mut self, id: BodyId, from: Tick, body: Option<Body>) -> Result<(), surefoot::Error> {
        Self::rewrite_body(self, id, from, body)
    }

    fn hide_body(&mut self, id: BodyId, is_hidden: bool) {
        Self::hide_body(self, id, is_hidden);
    }
}

/// The world that a step was given.
pub(crate) enum Access<'a> {
    Read(&'a dyn World),
    Write(&'a mut dyn PoseHistory),
}

impl Access<'_> {
    pub fn read(&self) -> &dyn World {
        match self {
            Self::Read(world) => *world,
            Self::Write(world) => &**world,
        }
    }

    pub fn write(&mut self) -> Option<&mut dyn PoseHistory> {
        match self {
            Self::Read(_) => None,
            Self::Write(world) => Some(&mut **world),
        }
    }
}

/// The first tick from number `from` on that the world still holds, or else its newest.
pub(crate) fn first_held(world: &dyn World, from: i64) -> Tick {
    let now = world.now();
    let (mut low, mut high) = ((from.max(0) as u64).min(now.number()), now.number());
    while low < high {
        let middle = low + (high - low) / 2;
        (low, high) = if world.check(now.numbered(middle)).is_ok() { (low, middle) } else { (middle + 1, high) };
    }
    now.numbered(low)
}

/// A body and then its parents.
pub(crate) fn ancestry(body: Option<BodyId>, world: &dyn World, tick: Tick) -> impl Iterator<Item = BodyId> {
    let chain = std::iter::successors(body, move |&id| world.body(id, tick)?.body.parent());
    chain.take(surefoot::limits::PARENT_DEPTH + 1)
}
