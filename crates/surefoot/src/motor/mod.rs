//! What a mode moves with. The motor changes a character's state, and asks `collision` what is in the way.
//!
//! | when in a tick | files |
//! | --- | --- |
//! | Before the mode | `ride` (carried and pushed), `depenetrate`, `resize`, `up_axis` |
//! | On the ground | `ledge_guard` and `walk`, which use `step`, `ground_move`, `floor`, `stairs` and `ground_plane` |
//! | Off it | `slide` |
//! | At any time | `glance`, `probe`, `volumes`, `wall_jumps`, `models` |
//! | After the mode | `wrap_up`, which uses `base`, `plane_lock` and `impulses`; in a crowd, `displace` |

mod base;
mod depenetrate;
mod displace;
mod floor;
mod glance;
mod ground_move;
mod ground_plane;
mod impulses;
mod ledge_guard;
pub mod models;
mod plane_lock;
mod probe;
mod resize;
mod ride;
mod runtime;
mod slide;
mod stairs;
mod step;
mod up_axis;
mod volumes;
mod walk;
mod wall_jumps;
mod wrap_up;

use glam::DVec3;

pub use self::floor::Floor;
use self::ground_plane::GroundRules;
pub(crate) use self::ride::CarrierMotion;
use self::runtime::{GroundFlags, ModeRequests, RideResult};
pub(crate) use self::runtime::{Runtime, Sleep, SlopeLimit};
pub use self::volumes::Immersion;
use crate::collision::{BodyFilter, CollisionQuery, ContactPoint, Outlook, QueryMask};
use crate::config::Config;
use crate::data::{Contact, ContactKind, CoreState, Event, LayeredMove, Outcome, Timers};
use crate::geometry::math;
use crate::tolerances::{LEAST_HEADING, SAME_CONTACT, TINY};
use crate::world::{BodyId, BodyView, Hit, Tick, World};
use crate::{Error, limits};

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
    query: CollisionQuery<'a>,
    ride: &'a mut RideResult,
    flags: &'a mut GroundFlags,
    requests: &'a mut ModeRequests,
    outcome: &'a mut Outcome,
    dt: f64,
}

impl<'a> Motor<'a> {
    #[inline]
    pub(crate) fn new(state: &'a mut CoreState, runtime: &'a mut Runtime, world: &'a dyn World, tick: Tick) -> Self {
        let Runtime { config, slope, id, mask, ride, ground: flags, requests, cache, sleep, outcome } = runtime;
        *sleep = None;
        let (config, dt) = (&**config, tick.dt().min(limits::TIME_STEP));
        let filter = BodyFilter { collision: &config.collision, mask: *mask, id: *id };
        let heading = (state.velocity + state.base_velocity) * dt;
        let outlook = Outlook { home: state.capsule(), heading, reach: config.step_height };
        let query = CollisionQuery::new(world, tick, cache, filter, state.up, outlook);
        Self { state, config, slope: *slope, query, ride, flags, requests, outcome, dt }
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
        self.query.world
    }

    /// The tick that is being played.
    pub fn tick(&self) -> Tick {
        self.query.tick
    }

    /// A body during this tick.
    #[inline]
    pub fn body(&self, id: BodyId) -> Option<BodyView<'a>> {
        self.query.world.body(id, self.query.tick)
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
        self.config.gravity * self.state.gravity_scale() - self.ride.updraught
    }

    /// The grip of the ground, or 1 in the air.
    #[inline]
    pub fn grip(&self) -> f64 {
        match (&self.state.ground, self.ride.base) {
            (Some(ground), Some(base)) if ground.body == base.body => base.grip,
            (Some(ground), _) => self.body(ground.body).map_or(1.0, |view| view.body.grip()),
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
        if level.is_finite() && level.length_squared() > LEAST_HEADING * direction.length_squared() {
            self.state.forward = level.normalize_or(self.state.forward);
        }
    }

    /// Leans and turns the drawn body toward these directions, leaving the capsule and the facing alone. It rights
    /// itself on ticks without this call.
    pub fn lean_to(&mut self, body_up: DVec3, body_forward: DVec3) {
        self.requests.lean_to = body_up.try_normalize().zip(body_forward.try_normalize());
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

    /// Points the up axis, and gravity against it, another way. The capsule turns on the next tick that it has room to.
    ///
    /// # Errors
    /// As for [`CoreState::set_up`].
    pub fn set_up(&mut self, up: DVec3) -> Result<(), Error> {
        self.state.set_up(up)
    }

    /// Reports an event in this tick's outcome.
    pub fn emit(&mut self, event: Event) {
        self.outcome.emit(event);
    }

    /// Moves as far as is free, and says what stopped it. Velocity is left alone, and the ground is let go.
    #[doc(alias = "SafeMoveUpdatedComponent", alias = "move_and_collide")]
    pub fn safe_move(&mut self, displacement: DVec3) -> Option<Hit> {
        let displacement = self.bounded(self.in_plane(displacement), limits::MOVE);
        self.state.ground = None;
        let hit = self.advance(displacement, QueryMask::ALL)?.hit(displacement.length());
        self.note_contact(&hit);
        Some(hit)
    }

    /// Moves through anything. A mode that does so says that it is [without collision](crate::modes::Traits::without_collision).
    pub fn pass_through(&mut self, displacement: DVec3) {
        let displacement = self.bounded(displacement, limits::MOVE);
        self.state.position += displacement;
        self.state.ground = None;
    }

    #[inline]
    pub(crate) fn state_mut(&mut self) -> &mut CoreState {
        self.state
    }

    /// Whether it has let go of the ground, rather than merely not looked for it.
    pub(crate) fn is_airborne(&self) -> bool {
        self.flags.is_airborne
    }

    /// The tick's length, within the limit.
    #[inline]
    pub(crate) fn dt(&self) -> f64 {
        self.dt
    }

    #[inline]
    fn ground_rules(&self) -> GroundRules {
        GroundRules { up: self.state.up, slope: self.slope, step_height: self.config.step_height }
    }

    /// Whether a normal of a contact is flat enough to walk on, by the limit of the body that is touched.
    #[inline]
    fn is_walkable_at(&self, contact: &ContactPoint, normal: DVec3) -> bool {
        self.ground_rules().at(contact).is_walkable(normal)
    }

    /// Moves as far along `motion` as is free, and gives what stopped it.
    #[inline(always)]
    fn advance(&mut self, motion: DVec3, mask: QueryMask) -> Option<ContactPoint> {
        if motion.length_squared() < TINY * TINY {
            return None;
        }
        let contact = self.query.cast(self.state.capsule(), motion, mask);
        self.move_swept(self.state.position + contact.as_ref().map_or(motion, |contact| motion * contact.fraction));
        contact
    }

    /// Puts the feet at a place that sweeps have led to. Setting the position directly is right too, and costs a test
    /// for overlap on the next tick.
    #[inline(always)]
    fn move_swept(&mut self, feet: DVec3) {
        let from = self.state.capsule();
        self.state.position = feet;
        self.query.note_swept(&from, self.state.capsule());
    }

    /// A vector from a mode, made finite and no longer than `most`.
    #[inline(always)]
    fn bounded(&mut self, vector: DVec3, most: f64) -> DVec3 {
        if vector.length_squared() <= most * most {
            return vector;
        }
        self.cut_short(vector.x, vector.y, vector.z, most)
    }

    /// It takes plain numbers, so that the caller's vector can stay in registers.
    #[cold]
    fn cut_short(&mut self, x: f64, y: f64, z: f64, most: f64) -> DVec3 {
        let vector = DVec3::new(x, y, z);
        if !vector.is_finite() {
            return DVec3::ZERO;
        }
        self.outcome.emit(Event::CutShort);
        (vector / vector.abs().max_element()).normalize() * most
    }

    /// Lists a wall or a ceiling in the outcome.
    fn note_contact(&mut self, hit: &Hit) {
        let is_ceiling = hit.normal.dot(self.state.up) < -std::f64::consts::FRAC_1_SQRT_2;
        let contact = Contact::of(hit, if is_ceiling { ContactKind::Ceiling } else { ContactKind::Wall });
        let contacts = &mut self.outcome.contacts;
        let is_known =
            contacts.iter().any(|known| known.body == hit.body && known.normal.dot(hit.normal) > SAME_CONTACT);
        // The last place is kept for the floor.
        if !is_known && contacts.remaining_capacity() > 1 && hit.normal.dot(self.state.up) < self.slope.cos {
            contacts.push(contact);
        }
    }
}
