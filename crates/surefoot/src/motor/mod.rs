//! What a mode moves with: sweeps, sliding, the floor, steps, bases and getting out of overlap.

mod base;
mod cache;
mod floor;
mod impulses;
mod lean;
pub mod models;
mod overlap;
mod patch;
mod probe;
mod ride;
mod scene;
mod size;
mod slide;
mod step;
mod touch;
mod volumes;
mod walk;
mod wrap_up;

use glam::DVec3;

pub(crate) use self::cache::{Cache, Fence, Scratch};
pub use self::floor::Floor;
pub(crate) use self::patch::Primitive;
pub(crate) use self::ride::Lower;
use self::scene::{Against, Scene, Sight};
use self::touch::Touch;
pub use self::volumes::Immersion;
use crate::character::{Config, Contact, ContactKind, CoreState, Event, LayeredMove, Outcome, Timers};
use crate::geometry::math;
use crate::world::{BodyId, BodyView, Hit, Tick, World};
use crate::{Error, limits};

/// A capsule rests this many metres from what it touches.
pub(crate) const SKIN: f64 = 0.004;
/// An edge may graze this far into the skin.
const EDGE_SLACK: f64 = 0.001;
/// Ground this many metres below the feet is near enough to be stood on without a fall.
pub(crate) const NEAR_GROUND: f64 = 0.02;
/// A move shorter than this many metres is no move.
const TINY: f64 = 1e-9;

/// What a move came to.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Moved {
    /// The share of the move's time that was used, from 0 to 1. It is below 1 only if a fall landed or a walk lost
    /// the ground, and the rest belongs to the next mode.
    pub fraction: f64,
    /// The last wall or ceiling that deflected it.
    pub hit: Option<Hit>,
}

impl Moved {
    const FREE: Self = Self { fraction: 1.0, hit: None };
}

/// What the parts of one tick tell each other.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Notes {
    /// What is kept of the base's velocity on leaving it now.
    inherited: DVec3,
    /// It spares a second look-up of the floor.
    base_grip: Option<(BodyId, f64)>,
    /// The base, if it is known to have no mass.
    firm_base: Option<BodyId>,
    /// Upward acceleration from push volumes.
    updraught: f64,
    /// The body's up axis and heading.
    lean_to: Option<(DVec3, DVec3)>,
    pub was_pushed: bool,
    /// It was teleported, and found its place on this tick.
    pub was_settled: bool,
    /// Something walkable pushed it from below.
    is_lifted: bool,
    /// It overlaps nothing fixed.
    is_clear: bool,
    /// The next ground is a landing.
    is_airborne: bool,
    pub was_grounded: bool,
    drops_drift: bool,
}

/// The sine and cosine of the steepest walkable slope.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SlopeLimit {
    sin: f64,
    cos: f64,
}

impl SlopeLimit {
    pub fn of(config: &Config) -> Self {
        // A ramp built at exactly the limit is walkable, even from f32 vertices.
        let (sin, cos) = math::sin_cos(config.max_slope + 1e-3);
        Self { sin, cos }
    }
}

/// All of a character that is not its mode or its game's data.
#[derive(Clone, Debug)]
pub(crate) struct Rig {
    pub config: std::sync::Arc<Config>,
    pub slope: SlopeLimit,
    pub id: BodyId,
    pub notes: Notes,
    pub cache: Cache,
    pub outcome: Outcome,
}

/// Moves one character during one tick. Modes get one in their [`Context`](crate::modes::Context), and
/// [`Character::drive`](crate::Character::drive) lends one for use alone.
///
/// The base has already carried the character, so velocities and displacements here are relative to it. Probes ignore
/// the character and what is attached to it, and see other characters only if they start within a radius of it.
/// A vector that is not finite counts as zero, and one longer than
/// [`limits::MOVE`] is cut short.
pub struct Motor<'a> {
    state: &'a mut CoreState,
    config: &'a Config,
    slope: SlopeLimit,
    scene: Scene<'a>,
    notes: &'a mut Notes,
    outcome: &'a mut Outcome,
    dt: f64,
}

impl<'a> Motor<'a> {
    #[inline]
    pub(crate) fn new(state: &'a mut CoreState, rig: &'a mut Rig, world: &'a dyn World, tick: Tick) -> Self {
        let Rig { config, slope, id, notes, cache, outcome } = rig;
        let (config, dt) = (&**config, tick.dt().min(limits::TIME_STEP));
        let sight = Sight { collision: &config.collision, id: *id };
        let heading = (state.velocity + state.frame) * dt;
        let (home, reach) = (state.capsule().bounds(), config.step_height);
        let scene = Scene { world, tick, cache, sight, up: state.up, home, heading, reach, phase: 1.0 };
        Self { state, config, slope: *slope, scene, notes, outcome, dt }
    }

    /// The character as it is at this point of the tick.
    #[inline]
    pub fn state(&self) -> &CoreState {
        self.state
    }

    /// The character's settings.
    #[inline]
    pub fn config(&self) -> &'a Config {
        self.config
    }

    /// The world, for [`Queries`](crate::Queries) that must see more than the character does.
    pub fn world(&self) -> &'a dyn World {
        self.scene.world
    }

    /// The tick that is being played.
    pub fn tick(&self) -> Tick {
        self.scene.tick
    }

    /// A body during this tick.
    #[inline]
    pub fn body(&self, id: BodyId) -> Option<BodyView<'a>> {
        self.scene.world.body(id, self.scene.tick)
    }

    /// The feet.
    #[inline]
    pub fn position(&self) -> DVec3 {
        self.state.position
    }

    /// The unit up axis.
    #[inline]
    pub fn up(&self) -> DVec3 {
        self.state.up
    }

    /// The character's own velocity, in m/s, relative to its base or to the velocity that it inherited from one.
    #[inline]
    pub fn velocity(&self) -> DVec3 {
        self.state.velocity
    }

    /// Sets the character's own velocity. Moves clip it when they meet something.
    #[inline]
    pub fn set_velocity(&mut self, velocity: DVec3) {
        self.state.velocity = self.bounded(velocity, limits::SPEED);
    }

    /// Gravity along the down direction in m/s², with the game's scale and any push volumes. An updraught can make
    /// it negative.
    #[inline]
    pub fn gravity(&self) -> f64 {
        self.config.gravity * self.state.gravity_scale() - self.notes.updraught
    }

    /// The grip of the ground, or 1 in the air.
    #[inline]
    pub fn grip(&self) -> f64 {
        match (&self.state.footing, self.notes.base_grip) {
            (Some(footing), Some((base, grip))) if footing.body == base => grip,
            (Some(footing), _) => self.body(footing.body).map_or(1.0, |view| view.body.grip()),
            (None, _) => 1.0,
        }
    }

    /// Whether a surface with this unit normal is flat enough to walk on.
    #[inline]
    pub fn is_walkable(&self, normal: DVec3) -> bool {
        normal.dot(self.state.up) >= self.slope.cos
    }

    /// Turns the facing to a direction. One with no part across the up axis is ignored.
    pub fn face(&mut self, direction: DVec3) {
        let level = math::across(direction, self.state.up);
        if level.is_finite() && level.length_squared() > 1e-12 * direction.length_squared() {
            self.state.forward = level.normalize_or(self.state.forward);
        }
    }

    /// Leans and turns the drawn body toward these directions, leaving the capsule and the facing alone. It rights
    /// itself on ticks without this call.
    pub fn lean_to(&mut self, body_up: DVec3, body_forward: DVec3) {
        self.notes.lean_to = body_up.try_normalize().zip(body_forward.try_normalize());
    }

    /// The character's countdowns.
    pub fn timers_mut(&mut self) -> &mut Timers {
        &mut self.state.timers
    }

    /// Starts a layered move.
    ///
    /// # Errors
    /// As for [`CoreState::add_move`].
    pub fn add_move(&mut self, layered: LayeredMove) -> Result<(), Error> {
        self.state.add_move(layered)
    }

    /// Stops the layered moves with this tag, leaving the velocity as it is.
    pub fn cancel_moves(&mut self, tag: u8) {
        self.state.cancel_moves(tag);
    }

    /// Multiplies the character's top speeds, until it is set again.
    ///
    /// # Errors
    /// As for [`CoreState::set_speed_scale`].
    pub fn set_speed_scale(&mut self, scale: f64) -> Result<(), Error> {
        self.state.set_speed_scale(scale)
    }

    /// Multiplies gravity, until it is set again.
    ///
    /// # Errors
    /// As for [`CoreState::set_gravity_scale`].
    pub fn set_gravity_scale(&mut self, scale: f64) -> Result<(), Error> {
        self.state.set_gravity_scale(scale)
    }

    /// Reports an event in this tick's outcome.
    pub fn emit(&mut self, event: Event) {
        self.outcome.emit(event);
    }

    /// Moves as far as is free, and says what stopped it. Velocity is left alone, and the ground is let go.
    pub fn safe_move(&mut self, displacement: DVec3) -> Option<Hit> {
        let displacement = self.bounded(displacement, limits::MOVE);
        self.state.footing = None;
        let hit = self.advance(displacement, Against::All)?.hit(displacement.length());
        self.note_contact(&hit);
        Some(hit)
    }

    /// Moves through anything. A mode that does so says that it is [without collision](crate::modes::Traits::without_collision).
    pub fn pass_through(&mut self, displacement: DVec3) {
        let displacement = self.bounded(displacement, limits::MOVE);
        self.state.position += displacement;
        (self.state.footing, self.notes.is_clear) = (None, false);
    }

    #[inline]
    pub(crate) fn state_mut(&mut self) -> &mut CoreState {
        self.state
    }

    /// Whether it has let go of the ground, rather than merely not looked for it.
    pub(crate) fn is_airborne(&self) -> bool {
        self.notes.is_airborne
    }

    /// The tick's length, within the limit.
    #[inline]
    pub(crate) fn dt(&self) -> f64 {
        self.dt
    }

    #[inline(always)]
    fn advance(&mut self, motion: DVec3, against: Against) -> Option<Touch> {
        if motion.length_squared() < TINY * TINY {
            return None;
        }
        let touch = self.scene.cast(self.state.capsule(), motion, against);
        self.state.position += touch.as_ref().map_or(motion, |touch| motion * touch.fraction);
        touch
    }

    #[inline]
    fn bounded(&mut self, vector: DVec3, most: f64) -> DVec3 {
        if vector.length_squared() <= most * most {
            return vector;
        }
        if !vector.is_finite() {
            return DVec3::ZERO;
        }
        self.outcome.emit(Event::CutShort);
        (vector / vector.abs().max_element()).normalize() * most
    }

    fn note_contact(&mut self, hit: &Hit) {
        let is_ceiling = hit.normal.dot(self.state.up) < -std::f64::consts::FRAC_1_SQRT_2;
        let contact = Contact::of(hit, if is_ceiling { ContactKind::Ceiling } else { ContactKind::Wall });
        let contacts = &mut self.outcome.contacts;
        let is_known = contacts.iter().any(|known| known.body == hit.body && known.normal.dot(hit.normal) > 0.99);
        // The last place is kept for the floor.
        if !is_known && contacts.remaining_capacity() > 1 && hit.normal.dot(self.state.up) < self.slope.cos {
            contacts.push(contact);
        }
    }
}
