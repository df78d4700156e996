//! The start of a tick: the base carries the character, and moving bodies push it.

use glam::{DQuat, DVec3};

use super::overlap::Crush;
use super::scene::Against;
use super::{Motor, Notes, SKIN};
use crate::character::config::Carry;
use crate::character::{BaseKind, BaseMotion, Event, Support};
use crate::geometry::{Pose, math};
use crate::limits;
use crate::world::{BodyId, BodyView};

/// Movers are looked for this many metres beyond the capsule's way, so that most ticks ask the world only once.
const SURVEY_MARGIN: f64 = 0.5;

/// The character that another stands on, which has already made its move.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lower {
    pub id: BodyId,
    pub start: Pose,
    pub end: Pose,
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
    /// Opens a tick. A grounded mode with no footing was knocked off the ground since the last.
    #[inline]
    pub(crate) fn begin(&mut self, is_mode_grounded: bool) {
        self.outcome.restart(self.state.placement());
        self.scene.refresh();
        let (is_clear, is_airborne) = (self.scene.cache.clear == Some(self.state.capsule()), !self.state.is_grounded());
        let was_grounded = is_mode_grounded || !is_airborne;
        *self.notes = Notes { is_clear, was_grounded, is_airborne, ..Notes::default() };
        if self.scene.tick.dt() > self.dt {
            self.outcome.emit(Event::CutShort);
        }
    }

    /// Moves with the base, or with what was inherited from the last, and out of the way of moving bodies.
    pub(crate) fn ride(&mut self, lower: Option<Lower>, collides: bool) {
        let mut ride = self.plan_ride(lower);
        let wind = self.wind() * self.dt;
        (ride.straight, ride.total) = (ride.straight + wind, ride.total + wind);
        if ride.total.length_squared() > limits::MOVE * limits::MOVE {
            ride = Ride::line(self.bounded(ride.total, limits::MOVE));
        }
        if !collides {
            (self.state.position, self.notes.is_clear) = (self.state.position + ride.total, false);
        } else if let Some(Crush { body, depth, .. }) = self.carry_and_push(&ride) {
            self.outcome.emit(Event::Crushed { body, depth });
        }
    }

    fn carry_and_push(&mut self, ride: &Ride<'_>) -> Option<Crush> {
        let (capsule, travel) = (self.state.capsule(), ride.total);
        let most = capsule.radius / 3.0;
        let may_be_left =
            travel.length_squared() > most * most && self.scene.cast(capsule, travel, Against::Fixed).is_some();
        let mut fastest = 0.0_f64;
        let has_movers = self.scene.survey_movers(capsule.bounds().swept(travel).padded(SURVEY_MARGIN), |mover| {
            for end in [capsule.low, capsule.high()] {
                let theirs = mover.travel_from(end);
                fastest = fastest.max(theirs.distance(travel)).max(if may_be_left { theirs.length() } else { 0.0 });
            }
        });
        if fastest <= most {
            self.carry(travel);
            return self.make_room(has_movers);
        }
        if fastest > most * f64::from(limits::PUSH_STEPS) {
            self.outcome.emit(Event::CutShort);
        }
        let steps = libm::ceil(fastest / most).min(limits::PUSH_STEPS.into());
        let (mut done, mut deepest) = (DVec3::ZERO, None::<Crush>);
        for step in 1..=steps as u32 {
            let phase = f64::from(step) / steps;
            let so_far = ride.travel_by(phase);
            self.carry(so_far - done);
            self.scene.set_phase(phase);
            let crush = self.make_room(true).filter(|crush| deepest.is_none_or(|kept| crush.depth > kept.depth));
            (done, deepest) = (so_far, crush.or(deepest));
        }
        deepest
    }

    /// Moving bodies are not swept against, since they have not stood still. They push instead.
    #[inline]
    fn carry(&mut self, travel: DVec3) {
        if travel == DVec3::ZERO {
            return;
        }
        for plane in self.shove(travel, Against::Fixed) {
            let stopped = |velocity: DVec3| plane.normal * velocity.dot(plane.normal).min(0.0);
            if self.state.base.is_none() {
                self.state.velocity += stopped(self.state.frame);
            }
            self.state.frame -= stopped(self.state.frame);
            self.notes.inherited -= stopped(self.notes.inherited);
        }
    }

    #[inline]
    fn plan_ride(&mut self, lower: Option<Lower>) -> Ride<'a> {
        let Some(base) = self.state.base else { return Ride::line(self.state.frame * self.dt) };
        if let Some(Lower { id, start, end }) = lower.filter(|lower| lower.id == base.body) {
            let travel = end.position - start.position;
            self.outcome.base_motion = Some(BaseMotion { body: id, start, end });
            self.note_base_velocity(travel, travel);
            return Ride::line(travel);
        }
        let view = self.body(base.body);
        self.notes.firm_base = view.as_ref().filter(|view| view.body.mass().is_none()).map(|view| view.id);
        self.notes.base_grip = view.as_ref().map(|view| (view.id, view.body.grip()));
        match view.filter(|view| !view.is_cut && base.kind != BaseKind::Character) {
            Some(view) if view.moves() || view.body.is_belt() => self.follow(view),
            Some(view) => {
                self.outcome.base_motion = Some(BaseMotion { body: view.id, start: view.start, end: view.end });
                self.state.frame = DVec3::ZERO;
                Ride::line(DVec3::ZERO)
            }
            None => {
                self.lose_base();
                Ride::line(self.state.frame * self.dt)
            }
        }
    }

    fn follow(&mut self, body: BodyView<'a>) -> Ride<'a> {
        let (up, platform) = (self.state.up, &self.config.platform);
        let surface = body.with_surface_motion(self.scene.tick.dt());
        self.outcome.base_motion = Some(BaseMotion { body: body.id, start: surface.start, end: surface.end });
        let footing = self.state.footing.filter(|footing| footing.body == body.id);
        // The point of the ground that is straight below the feet. It is what must not slip when the base tilts.
        let pivot = self.state.position
            + footing.filter(|_| !platform.follow_up).map_or(DVec3::ZERO, |footing| {
                let normal = footing.surface_normal();
                up * (footing.offset.as_dvec3().dot(normal) / normal.dot(up).max(0.5))
            });
        let own = body.travel_from(pivot);
        let belt = if body.body.is_belt() { surface.travel_from(pivot) - own } else { DVec3::ZERO };
        let belt = footing.map_or(belt, |footing| math::across(belt, footing.surface_normal()));
        self.note_base_velocity(own + belt, surface.end.position - surface.start.position);
        if surface.start.rotation == surface.end.rotation {
            return Ride::line(own + belt);
        }
        self.turn_with(surface.end.rotation * surface.start.rotation.conjugate());
        let mut straight = belt;
        if let Some(before) = footing.filter(|_| body.start.rotation != body.end.rotation) {
            let after = before.turned(body.end.rotation * body.start.rotation.conjugate());
            self.state.footing = Some(after);
            if before.support == Support::Face && !platform.follow_up {
                // A round bottom rests higher above that point on steeper ground.
                let lift = |normal: DVec3| (self.state.radius + SKIN) / normal.dot(up).max(0.5);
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
        let velocity = |travel: DVec3| (travel / self.scene.tick.dt()).clamp_length_max(limits::SPEED);
        let (at_feet, of_origin) = (velocity(travel), velocity(travel_of_origin));
        (self.state.frame, self.notes.inherited) = (at_feet, self.inheritance(at_feet, of_origin));
    }
}
