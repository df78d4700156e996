//! What a character keeps beside its state: its config, its cache, and what the parts of a tick tell each other.

use std::sync::Arc;

use glam::DVec3;

use crate::collision::Cache;
use crate::config::Config;
use crate::data::{Input, Outcome};
use crate::geometry::{Aabb, math};
use crate::tolerances::SLOPE_SLACK;
use crate::world::{BodyId, Layers, Revision, Tick};

/// All of a character that is not its state. Only the config and the id bear on the next tick's result.
#[derive(Clone, Debug)]
pub(crate) struct Runtime {
    pub config: Arc<Config>,
    pub slope: SlopeLimit,
    pub id: BodyId,
    /// The layers that it meets in this tick, and that its cache was gathered for.
    pub mask: Layers,
    pub ride: RideResult,
    pub ground: GroundFlags,
    pub requests: ModeRequests,
    pub cache: Cache,
    /// It lasts until a motor is made or the game changes the character.
    pub sleep: Option<Sleep>,
    pub outcome: Outcome,
}

impl Runtime {
    pub fn new(config: Arc<Config>, id: BodyId) -> Self {
        let (ride, ground, requests) = Default::default();
        let (slope, cache, outcome) = (SlopeLimit::of(&config), Cache::default(), Outcome::default());
        Self { mask: config.collision.mask, config, slope, id, ride, ground, requests, cache, sleep: None, outcome }
    }

    /// Drops what earlier ticks showed, as it must when the config or the id changes.
    pub fn forget(&mut self) {
        self.cache.forget();
        self.sleep = None;
    }
}

/// What was given to a tick that changed nothing.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sleep {
    pub input: Input,
    pub since: Tick,
    pub revision: Revision,
    /// No moving body was within these.
    pub bounds: Aabb,
}

/// The sine and cosine of the steepest walkable slope.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SlopeLimit {
    pub sin: f64,
    pub cos: f64,
}

impl SlopeLimit {
    pub fn of(config: &Config) -> Self {
        Self::new(config.max_slope)
    }

    pub fn new(degrees: f64) -> Self {
        let (sin, cos) = math::sin_cos(degrees + SLOPE_SLACK);
        Self { sin, cos }
    }
}

/// What happened to a character at the start of this tick, before its own move.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct RideResult {
    /// The part of the base's velocity that it keeps if it leaves now.
    pub inherited: DVec3,
    /// The body that carried it.
    pub base: Option<BaseSurface>,
    /// The upward acceleration from push volumes, in m/s².
    pub updraught: f64,
    /// Whether it had ground when the tick began, whatever its mode.
    pub began_grounded: bool,
    /// Whether another character carried it.
    pub was_carried: bool,
    /// Whether a moving body pushed it.
    pub was_pushed: bool,
    /// Whether something walkable pushed it from below while it was in the air.
    pub was_lifted: bool,
    /// Whether it was put in place after a spawn or a teleport, in place of being carried.
    pub was_placed: bool,
}

/// The properties of the base that a tick needs again, kept so that the world is asked only once.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BaseSurface {
    pub body: BodyId,
    pub grip: f64,
    pub has_mass: bool,
}

/// What decides whether a tick reports a landing or the loss of the ground.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct GroundFlags {
    /// Whether the tick began on the ground.
    pub was_grounded: bool,
    /// Whether it has let go of the ground, rather than merely not looked for it. The next ground is then a landing.
    pub is_airborne: bool,
}

/// What a mode has asked to be done at the end of the tick.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ModeRequests {
    /// The up axis and the heading that the drawn body turns toward.
    pub lean_to: Option<(DVec3, DVec3)>,
    /// Whether velocity that was inherited from a base becomes the character's own.
    pub absorbs_inherited: bool,
}
