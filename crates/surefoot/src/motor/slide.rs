//! Collide-and-slide off the ground.
//!
//! 1. Go as near to the target as the planes that were met allow.
//! 2. A fall that meets a floor lands, and ends there.
//! 3. To a fall, stairs are the ramp of their pitch. It lands on a riser if it is coming down onto that ramp, and
//!    otherwise is lifted over it with no loss of speed.
//! 4. Anything else adds its plane, and clips the velocity. In a fall, a steep face adds its level plane too, so that
//!    it gives no lift.

use arrayvec::ArrayVec;
use glam::DVec3;

use super::floor::{FloorSearch, Walk};
use super::ground_plane::GroundPlane;
use super::{Motor, Moved};
use crate::collision::{ContactPoint, QueryMask, Source};
use crate::geometry::{HalfSpace, math, nearest_allowed, rest_of_move};
use crate::limits;
use crate::tolerances::{
    LEANING, LEANING_BACK, LEAST_EDGE_FROM_AIR, LEAVING_EDGE, NEAR_GROUND, OFF_HEADS, RISING, SKIN, THIN_SKIN,
};

type Planes = ArrayVec<HalfSpace, 16>;

/// How many risers and lips one move is taken past.
const MOST_LIFTS: u32 = 8;

/// What a fall does at a step.
enum AtStep {
    /// It goes over, for which it must be lifted by this many metres.
    Passes(f64),
    /// It comes down on the step that has this foot.
    Lands(GroundPlane),
}

impl Motor<'_> {
    /// Moves, sliding along whatever is in the way, and clips the velocity by it. It lets go of the ground and finds
    /// none: [`snap_to_floor`](Self::snap_to_floor) does that.
    #[doc(alias = "SlideAlongSurface", alias = "collide_and_slide")]
    pub fn slide_along(&mut self, displacement: DVec3) -> Moved {
        let displacement = self.bounded(displacement, limits::MOVE);
        self.state.ground = None;
        self.collide_and_slide(displacement, None)
    }

    /// Flies for `dt` seconds while the velocity changes evenly to `end_velocity`, which is exact under gravity.
    /// It slides along walls, gets no lift from steep faces unless `air.surf` is on, and stops when it lands.
    pub fn fall(&mut self, end_velocity: DVec3, dt: f64) -> Moved {
        let start = self.state.velocity;
        self.leave_ground();
        if std::mem::take(&mut self.ride.was_lifted) && self.snap_to_floor(NEAR_GROUND) {
            return Moved { fraction: 0.0, hit: None };
        }
        self.set_velocity(end_velocity);
        let displacement = self.bounded((start + self.state.velocity) * (0.5 * dt), limits::MOVE);
        self.collide_and_slide(displacement, Some(self.state.velocity - start))
    }

    /// Moves toward `target`. A fall passes its change of velocity, and a plain slide passes none.
    fn collide_and_slide(&mut self, target: DVec3, fall: Option<DVec3>) -> Moved {
        let mut target = self.in_plane(target);
        let (up, length) = (self.state.up, target.length());
        let (mut done, mut left, mut hit) = (DVec3::ZERO, 1.0, None);
        let (mut planes, mut speed_limits) = (Planes::new(), Planes::new());
        let (mut lifted, mut lifts) = (0.0, 0);
        while planes.remaining_capacity() >= 2 {
            let wanted = rest_of_move(done, target, &mut planes);
            let Some(contact) = self.advance(wanted, QueryMask::ALL) else { break };
            (done, left) = (done + wanted * contact.fraction, left * (1.0 - contact.fraction));
            // To a fall, a lip underfoot is a step. Glancing up from it on every tick would hold the character there.
            if lifts < MOST_LIFTS
                && let Some(aside) = self.glance(&contact, wanted, |way| fall.is_none() || way.dot(up) < LEANING_BACK)
            {
                (done, target, lifts) = (done + aside, target + aside, lifts + 1);
                planes.push(HalfSpace::through(done, aside.normalize()));
                continue;
            }
            let step = fall.and_then(|_| self.meet_step(&contact));
            if let Some(AtStep::Passes(rise)) = step.as_ref().filter(|_| lifts < MOST_LIFTS) {
                let from = self.state.position;
                self.lift(*rise);
                let moved = self.state.position - from;
                (done, target, lifted, lifts) =
                    (done + moved, target + up * moved.dot(up), lifted + moved.dot(up), lifts + 1);
                if moved.dot(up) > 0.5 * rise {
                    continue;
                }
            }
            let foot = if let Some(AtStep::Lands(foot)) = &step { Some(foot) } else { None };
            if fall.is_some_and(|change| self.land(&contact, foot, change * left)) {
                return Moved { fraction: 1.0 - left, hit };
            }
            self.note_contact(hit.insert(contact.hit(length)));
            let level = math::across(contact.normal, up).try_normalize();
            let gives_no_lift = fall.is_some() && !self.config.air.surf && contact.normal.dot(up) > LEANING;
            if let Some(level) = level.filter(|_| gives_no_lift) {
                target -= level * level.dot(target - done).min(0.0);
                planes.push(HalfSpace::through(done, level));
                self.deflect(&contact, level, &mut speed_limits);
            }
            planes.push(HalfSpace::through(done, contact.normal));
            self.deflect(&contact, contact.normal, &mut speed_limits);
            if fall.is_some() && contact.source == Source::Character && self.is_walkable(contact.normal) {
                let away = level.unwrap_or(self.state.forward);
                self.state.velocity += away * (OFF_HEADS - self.state.velocity.dot(away)).max(0.0);
            }
        }
        if lifted > 0.0 {
            self.lift(-lifted);
        }
        Moved { fraction: 1.0, hit }
    }

    /// What a fall does at a contact, if that is with the riser or the edge of a step.
    fn meet_step(&mut self, contact: &ContactPoint) -> Option<AtStep> {
        let (up, feet) = (self.state.up, self.state.position);
        let closing = self.state.velocity - self.surface_velocity(contact);
        let is_plain_landing =
            self.is_walkable_at(contact, contact.normal) && (!contact.on_edge || closing.dot(up) <= RISING);
        if is_plain_landing || (contact.point - feet).dot(up) > self.config.step_height + SKIN {
            return None;
        }
        let tread = self.tread_above(feet, contact)?;
        let foot = self.foot_below(feet, contact, &tread)?;
        let ramp = self.flight_from(&tread, -contact.normal).map_or(tread.normal, |flight| flight.0);
        let rise = (tread.point - feet).dot(up).max(0.0) + 2.0 * SKIN;
        Some(if closing.dot(ramp) > RISING { AtStep::Passes(rise) } else { AtStep::Lands(foot) })
    }

    /// Lands, if the contact leads to a floor or is with the step that has this `foot`. `unspent` is the part of the
    /// fall's change of velocity that comes later.
    fn land(&mut self, contact: &ContactPoint, foot: Option<&GroundPlane>, unspent: DVec3) -> bool {
        let (up, closing) = (self.state.up, self.state.velocity - self.surface_velocity(contact));
        let search = if let Some(from) = foot {
            let walk = Some(Walk { from, heading: DVec3::ZERO });
            FloorSearch { walk, slip: NEAR_GROUND, ..FloorSearch::down(self.config.step_height) }
        } else if contact.normal.dot(up) <= LEANING
            || !self.is_walkable_at(contact, contact.normal) && closing.dot(up) > RISING
        {
            return false;
        } else {
            let is_leaving = closing.dot(math::across(contact.normal, up).normalize_or_zero()) > LEAVING_EDGE;
            let least_edge = if is_leaving { 1.0 } else { LEAST_EDGE_FROM_AIR };
            // A wall that is a hair out of plumb must not hide the floor that has stopped the fall.
            FloorSearch { least_edge, slip: THIN_SKIN, ..FloorSearch::down(0.5 * NEAR_GROUND) }
        };
        let Some(floor) = self.floor_below(self.state.position, search) else { return false };
        self.state.velocity -= up * unspent.dot(up);
        self.stand_on(floor);
        true
    }

    /// Takes out of the velocity whatever goes into a surface, against `normal`.
    fn deflect(&mut self, contact: &ContactPoint, normal: DVec3, limits: &mut Planes) {
        let mut offset = self.surface_velocity(contact).dot(normal);
        if self.state.base.is_none() && self.state.velocity.dot(normal) < offset {
            // With no base, the inherited velocity is stopped too: along the normal it becomes the surface's own.
            self.state.base_velocity += normal * offset;
            self.state.velocity -= normal * offset;
            offset = 0.0;
        }
        limits.push(HalfSpace { normal, offset: offset.min(0.0) });
        self.state.velocity = nearest_allowed(self.state.velocity, limits).unwrap_or_default();
    }

    /// The velocity of what was touched, in the same frame as the character's own.
    pub(super) fn surface_velocity(&self, contact: &ContactPoint) -> DVec3 {
        match contact.source {
            Source::Moving => self.velocity_of(contact.body, contact.point),
            Source::Fixed if self.state.base() != Some(contact.body) => -self.state.base_velocity,
            Source::Fixed => DVec3::ZERO,
            Source::Character => self.query.separating_plane(contact).velocity - self.state.base_velocity,
        }
    }

    /// Moves along some of what is in the way without touching the velocity, and gives the planes that were met.
    pub(super) fn slide_position(&mut self, target: DVec3, mask: QueryMask) -> ArrayVec<HalfSpace, 5> {
        let (mut done, mut planes) = (DVec3::ZERO, ArrayVec::new());
        while !planes.is_full() {
            let wanted = rest_of_move(done, target, &mut planes);
            let Some(contact) = self.advance(wanted, mask) else { break };
            done += wanted * contact.fraction;
            planes.push(HalfSpace::through(done, contact.normal));
            self.note_contact(&contact.hit(0.0));
        }
        planes
    }
}
