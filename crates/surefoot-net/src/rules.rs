//! The part of a game that the server and its clients both run.

use surefoot::modes::{Game, Standard};
use surefoot::{Body, BodyId, Character, Input, Path, Pose, State, Tick, World};

use crate::change::BodyChange;

/// What a game's bodies are made of, and what characters do to them. Give the same rules to the
/// [server](crate::Server::set_rules) and to [each client](crate::Client::set_rules).
///
/// A client runs them for its own character, again in each replay, and so predicts what that character causes. Like a
/// mode, they must depend only on what they are given, and take trigonometry from [`math`](surefoot::math).
pub trait Rules<G: Game = Standard>: Send + Sync + 'static {
    /// The body with this number, for [`BodyChange::Insert`] and [`BodyChange::Replace`]. Build shapes once and clone
    /// them, which is cheap.
    fn prefab(&self, number: u32) -> Option<Body> {
        let _ = number;
        None
    }

    /// The path with this number, for [`BodyChange::Start`].
    fn path(&self, number: u32) -> Option<Path> {
        let _ = number;
        None
    }

    /// Runs after each tick of each character, and may change bodies: the place for buttons, doors and traps.
    fn react(&self, reaction: &mut Reaction<'_, G>) {
        let _ = reaction;
    }

    /// Runs before each tick of each character, and gives the body that it drives with its pose at the end of that
    /// tick. `last` is the tick before, at whose end `world` has the body's present pose.
    ///
    /// The body must be [posed](Body::posed) and have no parent. It is [replicated](crate::Server::replicate) for
    /// everyone else. Keep its speed and its rudder in the game's data.
    fn steer(&self, state: &State<G>, world: &dyn World, last: Tick) -> Option<(BodyId, Pose)> {
        let _ = (state, world, last);
        None
    }

    /// Makes a [custom change](crate::Change::Custom).
    fn edit(&self, code: u64, state: &mut State<G>) {
        let _ = (code, state);
    }
}

/// The rules of a game that has set none.
pub(crate) struct NoRules;

impl<G: Game> Rules<G> for NoRules {}

/// Looks up a body's last change, with the number of its tick.
pub(crate) trait LastChange {
    fn last_change(&self, body: BodyId, known_at: i64) -> Option<(u64, &BodyChange)>;
}

/// The tick that a character has just played, and the changes that follow from it.
pub struct Reaction<'a, G: Game = Standard> {
    /// The character, with the tick's [outcome](Character::outcome).
    pub character: &'a Character<G>,
    /// The input that it was given.
    pub input: Input,
    /// The world. Ask it about `tick`, since in a replay it has gone further.
    pub world: &'a dyn World,
    /// The tick.
    pub tick: Tick,
    pub(crate) earlier: &'a dyn LastChange,
    /// Each with the number of its tick.
    pub(crate) changes: Vec<(BodyId, u64, BodyChange)>,
}

impl<G: Game> Reaction<'_, G> {
    /// Changes a body from the next tick.
    pub fn change_body(&mut self, body: impl Into<BodyId>, change: BodyChange) {
        self.change_body_at(body, 0, change);
    }

    /// Changes a body from tick number `tick`, or from the next tick if that is later.
    pub fn change_body_at(&mut self, body: impl Into<BodyId>, tick: u64, change: BodyChange) {
        self.changes.push((body.into(), tick.max(self.tick.next().number()), change));
    }

    /// The last change that a body has had or is waiting for, with the number of its tick. It tells whether a lift has
    /// been started, and when it will be there. The removal of a body that was inserted is forgotten after 4 s.
    pub fn last_change(&self, body: impl Into<BodyId>) -> Option<(u64, &BodyChange)> {
        let body = body.into();
        let own = self.changes.iter().filter(|(id, ..)| *id == body).map(|(_, tick, change)| (*tick, change));
        let earlier = self.earlier.last_change(body, self.tick.number() as i64);
        earlier.into_iter().chain(own).max_by_key(|&(tick, _)| tick)
    }
}
