//! What the game does to a character or a body at a stated tick.

use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use surefoot::glam::DVec3;
use surefoot::modes::{Game, Standard};
use surefoot::{BodyId, Character, Config, Key, LayeredMove, Pose, Repeat, State};

use crate::NetGame;

/// Something that the server does to a character just before a tick. The owner is told of it with that tick, so a
/// replay has it in the right place, and one that is [scheduled](crate::Server::schedule) early enough is predicted.
#[derive(Serialize, Deserialize)]
#[serde(bound = "G: NetGame")]
#[non_exhaustive]
pub enum Change<G: Game = Standard> {
    /// Adds a velocity, in m/s.
    Impulse(DVec3),
    /// Puts the feet somewhere else. Nobody sees the character travel there.
    Teleport(DVec3),
    /// Starts a layered move, if a slot is free by then.
    Move(LayeredMove),
    /// Replaces the config.
    Config(Box<Config>),
    /// Replaces the game's own config.
    GameConfig(G::Config),
    /// Sets the velocity in the world, in m/s.
    Velocity(DVec3),
    /// Sets the facing, in degrees.
    Yaw(f64),
    /// Points the up axis another way.
    Up(DVec3),
    /// Sets what the top speeds are multiplied by.
    SpeedScale(f64),
    /// Sets what gravity is multiplied by.
    GravityScale(f64),
    /// Sets what the capsule's size is multiplied by.
    CapsuleScale {
        /// For its radius.
        radius: f64,
        /// For its heights.
        height: f64,
    },
    /// Makes a body the base whatever the character stands on, or ends that.
    Parent(Option<BodyId>),
    /// Stops the layered moves with this tag.
    CancelMoves(u8),
    /// Moves and turns the character rigidly, keeping its motion, as a portal does.
    Shift {
        /// The way in.
        from: Pose,
        /// The way out.
        to: Pose,
    },
    /// Replaces the game's own data.
    Data(G::Data),
    /// Replaces the whole state.
    State(Box<State<G>>),
    /// Runs [`Rules::edit`](crate::Rules::edit) with this code. Use it to change a part of the game's data.
    Custom(u64),
}

// A game's mode and data are plain values, so only its config decides these.
impl<G: Game> Unpin for Change<G> where G::Config: Unpin {}
impl<G: Game> UnwindSafe for Change<G> where G::Config: UnwindSafe {}
impl<G: Game> RefUnwindSafe for Change<G> where G::Config: RefUnwindSafe {}

impl<G: Game> Change<G> {
    /// `edit` is the game's, for custom changes.
    pub(crate) fn apply(
        &self,
        character: &mut Character<G>,
        edit: impl FnOnce(u64, &mut State<G>),
    ) -> Result<(), surefoot::Error> {
        match *self {
            Self::Impulse(velocity) => character.add_impulse(velocity)?,
            Self::Teleport(position) => character.teleport(position)?,
            Self::Move(layered) => character.add_move(layered)?,
            Self::Config(ref config) => character.set_config(Arc::new(Config::clone(config)))?,
            Self::GameConfig(ref config) => character.set_game_config(config.clone()),
            Self::Velocity(velocity) => character.set_velocity(velocity)?,
            Self::Yaw(yaw) => character.set_yaw(yaw)?,
            Self::Up(up) => character.set_up(up)?,
            Self::SpeedScale(scale) => character.set_speed_scale(scale)?,
            Self::GravityScale(scale) => character.set_gravity_scale(scale)?,
            Self::CapsuleScale { radius, height } => character.set_capsule_scale(radius, height)?,
            Self::Parent(parent) => character.set_parent(parent),
            Self::CancelMoves(tag) => character.cancel_moves(tag),
            Self::Shift { from, to } => character.shift(from, to)?,
            Self::Data(data) => *character.data_mut() = data,
            Self::State(ref state) => character.set_state(**state),
            Self::Custom(code) => {
                let mut state = character.state();
                edit(code, &mut state);
                character.set_state(state);
            }
        }
        Ok(())
    }

    /// Whether it changes a config, which no state holds.
    pub(crate) fn is_config(&self) -> bool {
        matches!(self, Self::Config(_) | Self::GameConfig(_))
    }
}

/// Something that happens to a body just before a tick, on the server and on every client.
///
/// Shapes and custom paths are not sent. Both sides get them by number from the game's [`Rules`](crate::Rules). Poses
/// are relative to the body's parent. A path's time starts with the change's tick, and one that starts away from the
/// body makes it jump there. A change to a body that does not exist by then does nothing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum BodyChange {
    /// Adds a [prefab](crate::Rules::prefab), in place of any body with this id.
    Insert {
        /// Its number.
        prefab: u32,
        /// Where it is put. A prefab with a path of its own follows that instead.
        pose: Pose,
    },
    /// Gives the body a prefab's shape and surface. It keeps its place, its motion and its riders.
    Replace {
        /// Its number.
        prefab: u32,
    },
    /// Removes the body.
    Remove,
    /// Puts the body at rest.
    Place(Pose),
    /// Starts the body on one of the game's [paths](crate::Rules::path).
    Start {
        /// Its number.
        path: u32,
    },
    /// Starts the body on a [path of keys](surefoot::Path::keys).
    Keys {
        /// At most 64.
        keys: Vec<Key>,
        /// What follows the last.
        repeat: Repeat,
    },
    /// Starts the body in [constant motion](surefoot::Path::steady).
    Steady {
        /// Where it starts.
        from: Pose,
        /// In m/s.
        velocity: DVec3,
        /// An axis through its origin, scaled to degrees a second.
        spin: DVec3,
    },
}

impl BodyChange {
    /// A straight, unturned move that takes `seconds`, such as a lift's.
    pub fn glide(from: impl Into<DVec3>, to: impl Into<DVec3>, seconds: f64) -> Self {
        Self::Keys { keys: vec![Key::new(0.0, from), Key::new(seconds, to)], repeat: Repeat::Once }
    }

    /// Whether it says all that there is to say of the body.
    pub(crate) fn is_whole(&self) -> bool {
        matches!(self, Self::Insert { .. } | Self::Remove)
    }

    /// Whether it says where the body is.
    pub(crate) fn is_motion(&self) -> bool {
        !matches!(self, Self::Replace { .. })
    }

    /// Whether nothing is left of an `earlier` change after this one.
    pub(crate) fn supersedes(&self, earlier: &Self) -> bool {
        self.is_whole() || !earlier.is_whole() && self.is_motion() == earlier.is_motion()
    }
}
