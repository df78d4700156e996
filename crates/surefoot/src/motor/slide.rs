//! Moving freely, along whatever is in the way.

use arrayvec::ArrayVec;
use glam::DVec3;

use super::floor::Search;
use super::scene::Against;
use super::touch::{Source, Touch};
use super::{Motor, Moved, NEAR_GROUND};
use crate::geometry::{HalfSpace, math, nearest_allowed};
use crate::limits;

/// A nose catches a falling capsule if its normal points up by this much, which is 95% of the radius out.
const LEAST_NOSE_FROM_AIR: f64 = 0.31;
/// A capsule that leaves a nose faster than this many m/s does not land on it.
const LEAVING_NOSE: f64 = 0.5;
/// How fast a character slips off another's head, in m/s.
const OFF_HEADS: f64 = 1.0;

type Planes = ArrayVec<HalfSpace, 16>;

impl Motor<'_> {
    /// Moves, sliding along whatever is in the way, and clips the velocity by it. It lets go of the ground and finds
    /// none: [`snap_to_floor`](Self::snap_to_floor) does that.
    pub fn slide_along(&mut self, displacement: DVec3) -> Moved {
        let displacement = self.bounded(displacement, limits::MOVE);
        self.state.footing = None;
        self.glide(displacement, None)
    }

    /// Flies for `dt` seconds while the velocity changes evenly to `end_velocity`, which is exact under gravity.
    /// It slides along walls, gets no lift from steep faces unless `air.surf` is on, and stops when it lands.
    pub fn fall(&mut self, end_velocity: DVec3, dt: f64) -> Moved {
        let start = self.state.velocity;
        self.leave_ground();
        if std::mem::take(&mut self.notes.is_lifted) && self.snap_to_floor(NEAR_GROUND) {
            return Moved { fraction: 0.0, hit: None };
        }
        self.set_velocity(end_velocity);
        let displacement = self.bounded((start + self.state.velocity) * (0.5 * dt), limits::MOVE);
        self.glide(displacement, Some(self.state.velocity - start))
    }

    /// A fall gives its change of velocity, and a plain slide gives none.
    fn glide(&mut self, mut target: DVec3, fall: Option<DVec3>) -> Moved {
        let (up, length) = (self.state.up, target.length());
        let (mut done, mut left, mut hit) = (DVec3::ZERO, 1.0, None);
        let (mut planes, mut speed_limits) = (Planes::new(), Planes::new());
        while planes.remaining_capacity() >= 2 {
            let wanted = nearest_allowed(target, &planes).unwrap_or(done) - done;
            let Some(touch) = self.advance(wanted, Against::All) else { break };
            (done, left) = (done + wanted * touch.fraction, left * (1.0 - touch.fraction));
            if fall.is_some_and(|change| self.land(&touch, change * left)) {
                return Moved { fraction: 1.0 - left, hit };
            }
            self.note_contact(hit.insert(touch.hit(length)));
            let level = math::across(touch.normal, up).try_normalize();
            let gives_no_lift = fall.is_some() && !self.config.air.surf && touch.normal.dot(up) > 1e-6;
            if let Some(level) = level.filter(|_| gives_no_lift) {
                target -= level * level.dot(target - done).min(0.0);
                planes.push(HalfSpace::through(done, level));
                self.deflect(&touch, level, &mut speed_limits);
            }
            planes.push(HalfSpace::through(done, touch.normal));
            self.deflect(&touch, touch.normal, &mut speed_limits);
            if fall.is_some() && touch.source == Source::Character && self.is_walkable(touch.normal) {
                let away = level.unwrap_or(self.state.forward);
                self.state.velocity += away * (OFF_HEADS - self.state.velocity.dot(away)).max(0.0);
            }
        }
        Moved { fraction: 1.0, hit }
    }

    /// `unspent` is the part of the fall's change of velocity that lies after the touch.
    fn land(&mut self, touch: &Touch, unspent: DVec3) -> bool {
        let up = self.state.up;
        if touch.normal.dot(up) <= 0.0 {
            return false;
        }
        let closing = self.state.velocity - self.surface_velocity(touch);
        if !self.is_walkable(touch.normal) && closing.dot(up) > 0.0 {
            return false;
        }
        let is_leaving = closing.dot(math::across(touch.normal, up).normalize_or_zero()) > LEAVING_NOSE;
        let least_nose = if is_leaving { 1.0 } else { LEAST_NOSE_FROM_AIR };
        let search = Search { least_nose, ..Search::down(0.5 * NEAR_GROUND) };
        let Some(stand) = self.stand_below(self.state.position, search) else { return false };
        self.state.velocity -= up * unspent.dot(up);
        self.stand_on(stand);
        true
    }

    /// Takes out of the velocity whatever goes into a surface, against `normal`.
    fn deflect(&mut self, touch: &Touch, normal: DVec3, limits: &mut Planes) {
        let mut offset = self.surface_velocity(touch).dot(normal);
        if self.state.base.is_none() && self.state.velocity.dot(normal) < offset {
            // With no base, the inherited velocity is stopped too: along the normal it becomes the surface's own.
            self.state.frame += normal * offset;
            self.state.velocity -= normal * offset;
            offset = 0.0;
        }
        limits.push(HalfSpace { normal, offset: offset.min(0.0) });
        self.state.velocity = nearest_allowed(self.state.velocity, limits).unwrap_or_default();
    }

    /// In the same frame as the character's own velocity.
    pub(super) fn surface_velocity(&self, touch: &Touch) -> DVec3 {
        match touch.source {
            Source::Moving => self.velocity_of(touch.body, touch.point),
            Source::Fixed if self.state.base() != Some(touch.body) => -self.state.frame,
            Source::Fixed => DVec3::ZERO,
            Source::Character => self.scene.cache.fences[touch.place as usize].velocity - self.state.frame,
        }
    }

    /// Moves along some of what is in the way without touching the velocity, and gives the planes that were met.
    pub(super) fn shove(&mut self, target: DVec3, against: Against) -> ArrayVec<HalfSpace, 5> {
        let (mut done, mut planes) = (DVec3::ZERO, ArrayVec::new());
        while !planes.is_full() {
            let wanted = nearest_allowed(target, &planes).unwrap_or(done) - done;
            let Some(touch) = self.advance(wanted, against) else { break };
            done += wanted * touch.fraction;
            planes.push(HalfSpace::through(done, touch.normal));
            self.note_contact(&touch.hit(0.0));
        }
        planes
    }
}
