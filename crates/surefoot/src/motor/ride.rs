//! The start of a tick: the base carries the character, and moving bodies push it.
//!
//! 1. Plan the ride: map the point under the feet through the base's change of pose, and turn the facing with it. With
//!    no base, the ride is the velocity that was inherited from the last.
//! 2. Sweep that travel against fixed bodies.
//! 3. Depenetrate from moving bodies, which is how they push. Those that have a mass get an impulse back.
//!
//! If a mover is fast, 2 and 3 are done in parts that keep its relative motion under a third of the radius.

use glam::{DQuat, DVec3};

use super::Motor;
use super::depenetrate::Crush;
use super::runtime::{BaseSurface, GroundFlags};
use crate::collision::{QueryMask, Standpoint};
use crate::config::Carry;
use crate::data::{BaseKind, BaseMotion, Event, GroundKind, Timer};
use crate::geometry::{Pose, math};
use crate::limits;
use crate::tolerances::{LEAST_BASE_COSINE, SKIN, SURVEY_MARGIN};
use crate::world::{BodyId, BodyView};

/// How the character that another stands on has moved in this tick.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CarrierMotion {
    pub id: BodyId,
    /// Where its head was, and is.
    pub start: DVec3,
    pub end: DVec3,
    /// Its velocity in the world. A head also moves by steps and crouches, which are no velocity.
    pub velocity: DVec3,
}

/// How the feet travel before the character's own move.
struct Ride<'a> {
    /// The base, if it turns, and the point of it that is followed.
    orbit: Option<(BodyView<'a>, DVec3)>,
    /// The rest of the travel, which is a straight line.
    straight: DVec3,
    total: DVec3,
}

impl Ride<'_> {
    fn line(travel: DVec3) -> Self {
        Self { orbit: None, straight: travel, total: travel }
    }

    fn travel_by(&self, phase: f64) -> DVec3 {
        let orbit = self.orbit.map(|(mut view, pivot)| {
            view.end = view.start.lerp(&view.end, phase);
            view.travel_from(pivot)
        });
        orbit.unwrap_or_default() + self.straight * phase
    }
}

impl<'a> Motor<'a> {
    /// Opens a tick. A grounded mode with no ground was knocked off the ground since the last.
    #[inline]
    pub(crate) fn begin(&mut self, is_mode_grounded: bool) {
        self.outcome.restart(self.state.placement());
        let (state, plane) = (&*self.state, DVec3::from(self.config.plane));
        self.query.refresh(Standpoint {
            feet: state.position,
            up: state.up,
            radius: state.radius,
            ground: state.ground.map(|ground| ground.body),
            is_dropping: state.timers.is_running(Timer::DropThrough),
            plane: if plane == DVec3::ZERO { None } else { plane.try_normalize() },
        });
        let is_airborne = !self.state.is_grounded();
        *self.flags = GroundFlags { was_grounded: is_mode_grounded || !is_airborne, is_airborne };
        (*self.ride, *self.requests) = Default::default();
        self.ride.began_grounded = !is_airborne;
        if self.query.tick.dt() > self.dt {
            self.outcome.emit(Event::CutShort);
        }
    }

    /// Moves with the base, or with what was inherited from the last, and out of the way of moving bodies.
    pub(crate) fn ride(&mut self, carrier: Option<CarrierMotion>, collides: bool) {
        let (up, mut ride) = (self.state.up, self.plan_ride(carrier));
        let wind = self.wind() * self.dt;
        (ride.straight, ride.total) = (ride.straight + wind, ride.total + wind);
        if ride.total.length_squared() > limits::MOVE * limits::MOVE {
            ride = Ride::line(self.bounded(ride.total, limits::MOVE));
        }
        if !collides {
            self.state.position += ride.total;
            return;
        }
        let mut crush = self.carry_and_push(&ride);
        // A tilt with the base is not swept, so it is taken back if fixed bodies have no room for it.
        if crush.is_some() && self.state.up != up && !self.query.is_clear_of_fixed(self.state.capsule(), SKIN) {
            self.tilt(up);
            crush = self.depenetrate(true, f64::INFINITY);
        }
        if let Some(Crush { body, depth, .. }) = crush {
            self.outcome.emit(Event::Crushed { body, depth });
        }
    }

    fn carry_and_push(&mut self, ride: &Ride<'_>) -> Option<Crush> {
        let (capsule, travel) = (self.state.capsule(), ride.total);
        let most = capsule.radius / 3.0;
        let may_be_left =
            travel.length_squared() > most * most && self.query.cast(capsule, travel, QueryMask::FIXED).is_some();
        let (mut fastest, mut inroad, mut has_mass) = (0.0_f64, 0.0_f64, false);
        let has_movers = self.query.survey_movers(capsule.bounds().swept(travel).padded(SURVEY_MARGIN), |mover| {
            for end in [capsule.low, capsule.high()] {
                let theirs = mover.travel_from(end);
                fastest = fastest.max(theirs.distance(travel)).max(if may_be_left { theirs.length() } else { 0.0 });
                inroad = if mover.is_cut { f64::INFINITY } else { inroad.max(theirs.length()) };
            }
            has_mass |= mover.body.mass().is_some();
        });
        let crush = if fastest <= most {
            self.carry(travel);
            self.depenetrate(has_movers, inroad.max(fastest))
        } else {
            self.push_in_parts(ride, fastest, inroad.max(fastest))
        };
        if has_mass {
            self.take_blows(capsule);
        }
        crush
    }

    /// `fastest` is the most that a mover travels relative to the character.
    fn push_in_parts(&mut self, ride: &Ride<'_>, fastest: f64, inroad: f64) -> Option<Crush> {
        let most = self.state.radius / 3.0;
        if fastest > most * f64::from(limits::PUSH_STEPS) {
            self.outcome.emit(Event::CutShort);
        }
        let steps = libm::ceil(fastest / most).min(limits::PUSH_STEPS.into());
        let (mut done, mut deepest) = (DVec3::ZERO, None::<Crush>);
        for step in 1..=steps as u32 {
            let phase = f64::from(step) / steps;
            let so_far = ride.travel_by(phase);
            self.carry(so_far - done);
            self.query.set_phase(phase);
            let crush = self
                .depenetrate(true, inroad / steps)
                .filter(|crush| deepest.is_none_or(|kept| crush.depth > kept.depth));
            (done, deepest) = (so_far, crush.or(deepest));
        }
        deepest
    }

    /// Moves with the base as far as fixed bodies allow. Moving ones have not stood still, so they push instead.
    #[inline]
    fn carry(&mut self, travel: DVec3) {
        if travel == DVec3::ZERO {
            return;
        }
        for plane in self.slide_position(travel, QueryMask::FIXED) {
            let stopped = |velocity: DVec3| plane.normal * velocity.dot(plane.normal).min(0.0);
            if self.state.base.is_none() {
                self.state.velocity += stopped(self.state.base_velocity);
            }
            self.state.base_velocity -= stopped(self.state.base_velocity);
            self.ride.inherited -= stopped(self.ride.inherited);
        }
    }

    #[inline]
    fn plan_ride(&mut self, carrier: Option<CarrierMotion>) -> Ride<'a> {
        let Some(base) = self.state.base else { return Ride::line(self.state.base_velocity * self.dt) };
        if let Some(CarrierMotion { id, start, end, velocity }) = carrier.filter(|carrier| carrier.id == base.body) {
            self.outcome.base_motion = Some(BaseMotion { body: id, start: Pose::at(start), end: Pose::at(end) });
            (self.state.base_velocity, self.ride.inherited) = (velocity, self.inheritance(velocity, velocity));
            self.ride.was_carried = true;
            return Ride::line(end - start);
        }
        let view = self.body(base.body);
        self.ride.base = view.as_ref().map(|&BodyView { id, body, .. }| BaseSurface {
            body: id,
            grip: body.grip(),
            has_mass: body.mass().is_some(),
        });
        match view.filter(|view| !view.is_cut && base.kind != BaseKind::Character) {
            Some(view) if view.moves() || view.body.is_belt() => self.follow(view),
            Some(view) => {
                self.outcome.base_motion = Some(BaseMotion { body: view.id, start: view.start, end: view.end });
                self.state.base_velocity = DVec3::ZERO;
                Ride::line(DVec3::ZERO)
            }
            None => {
                self.lose_base();
                Ride::line(self.state.base_velocity * self.dt)
            }
        }
    }

    /// The ride on a base that moves, or whose surface does.
    fn follow(&mut self, body: BodyView<'a>) -> Ride<'a> {
        let (up, platform) = (self.state.up, &self.config.platform);
        let surface = body.with_surface_motion(self.query.tick.dt());
        self.outcome.base_motion = Some(BaseMotion { body: body.id, start: surface.start, end: surface.end });
        let ground = self.state.ground.filter(|ground| ground.body == body.id);
        // The point of the ground that is straight below the feet. It is what must not slip when the base tilts.
        let pivot = self.state.position
            + ground.filter(|_| !platform.follow_up).map_or(DVec3::ZERO, |ground| {
                let normal = ground.surface_normal();
                up * (ground.offset.as_dvec3().dot(normal) / normal.dot(up).max(LEAST_BASE_COSINE))
            });
        let own = body.travel_from(pivot);
        let belt = if body.body.is_belt() { surface.travel_from(pivot) - own } else { DVec3::ZERO };
        let belt = ground.map_or(belt, |ground| math::across(belt, ground.surface_normal()));
        self.note_base_velocity(own + belt, surface.end.position - surface.start.position);
        if surface.start.rotation == surface.end.rotation {
            return Ride::line(own + belt);
        }
        self.turn_with(surface.end.rotation * surface.start.rotation.conjugate());
        let mut straight = belt;
        if let Some(before) = ground.filter(|_| body.start.rotation != body.end.rotation) {
            let after = before.turned(body.end.rotation * body.start.rotation.conjugate());
            self.state.ground = Some(after);
            if before.kind == GroundKind::Face && !platform.follow_up {
                // The feet rest higher above that point on steeper ground.
                let skin = self.state.capsule().grown(SKIN);
                let lift = |normal: DVec3| skin.reach(normal) / normal.dot(up).max(LEAST_BASE_COSINE);
                straight += up * (lift(after.normal) - lift(before.normal));
            }
        }
        match platform.carry {
            Carry::Pose => Ride { orbit: Some((body, pivot)), straight, total: own + straight },
            Carry::Velocity => Ride::line(own + straight),
        }
    }

    fn turn_with(&mut self, turn: DQuat) {
        let platform = &self.config.platform;
        let twist = math::twist(turn, self.state.up);
        if platform.carry == Carry::Pose {
            self.state.turn_own_motion(twist);
        }
        if platform.turn {
            self.state.turn_facing(twist);
        }
        if platform.follow_up {
            self.tilt((turn * self.state.up).normalize());
        }
    }

    fn note_base_velocity(&mut self, travel: DVec3, travel_of_origin: DVec3) {
        let velocity = |travel: DVec3| (travel / self.query.tick.dt()).clamp_length_max(limits::SPEED);
        let (at_feet, of_origin) = (velocity(travel), velocity(travel_of_origin));
        (self.state.base_velocity, self.ride.inherited) = (at_feet, self.inheritance(at_feet, of_origin));
    }
}
