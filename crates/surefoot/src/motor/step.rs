//! Stepping up onto what blocks a walk.
//!
//! 1. Give up at once if the blocker is a character, or reaches higher than `step_height` above the ground.
//! 2. Lift the capsule, along any wall that leans over it: just over the blocker if that is the edge of a tread, and
//!    otherwise by the whole step height.
//! 3. Make the rest of the move up there. Over a plumb riser, go at least far enough for its edge to hold the capsule.
//! 4. Look for the floor, which may be a bevel on the way up to the tread.
//! 5. Keep the result if that floor is within a step of the old ground. Otherwise put the character back.

use std::f64::consts::FRAC_1_SQRT_2;

use arrayvec::ArrayVec;
use glam::DVec3;

use super::Motor;
use super::floor::{FloorSearch, Walk};
use super::ground_move::{Blocker, Step, Walls};
use super::ground_plane::GroundPlane;
use crate::collision::{QueryMask, Source};
use crate::geometry::{Capsule, HalfSpace, closest, math, nearest_allowed};
use crate::tolerances::{
    LEANING_BACK, LEAST_CROSSING, LEAST_EDGE, LEAST_LIFT, LEAST_PROGRESS, LEAST_TREAD, LEAST_UPHILL, LIP, NEAR_GROUND,
    SAME_PLACE, SKIN, STEP_SLACK, TINY,
};

impl Motor<'_> {
    /// Tries to spend the rest of a move on top of what blocked it. On failure nothing has moved.
    pub(super) fn step_up(&mut self, blocker: &Blocker, ground: &GroundPlane) -> Option<Step> {
        let (up, from, contact) = (self.state.up, self.state.position, &blocker.contact);
        let spare = self.config.step_height + STEP_SLACK - ground.height_of(contact.point, up);
        let is_edge = contact.on_edge
            && contact.normal.dot(up) > LEAST_EDGE
            && self.is_walkable_at(contact, contact.surface_normal);
        if spare < 0.0 || contact.source == Source::Character || !is_edge && self.goes_higher(blocker, spare) {
            return None;
        }
        let inward = -math::across(contact.normal, up).try_normalize()?;
        // Lifting no more than the edge needs is what lets a sill be crossed under a low lintel.
        // A flat foot gets no help from its shape over an edge that slopes on upward.
        let rolls_over = is_edge && !self.state.capsule().is_flat();
        let lift = (contact.point - from).dot(up) + SKIN + if rolls_over { 0.0 } else { spare };
        self.lift(lift.max(0.0));
        let lean = contact.normal.dot(up);
        let crossing = if lean > LEAST_EDGE { 0.0 } else { LEAST_CROSSING + spare * lean.max(0.0) };
        let step = self.cross_over(from, blocker.rest, inward, crossing, ground);
        if step.is_none() {
            self.move_swept(from);
        }
        step
    }

    /// Moves along the up axis by `rise` metres as far as is free, following walls that are out of plumb.
    pub(super) fn lift(&mut self, mut rise: f64) {
        let (up, mut walls) = (self.state.up, ArrayVec::<HalfSpace, 3>::new());
        let (mut way, mut glances) = (up * rise.signum(), 0..2);
        while let Some(contact) = self.advance(way * (rise / way.dot(up)), QueryMask::ALL) {
            rise *= 1.0 - contact.fraction;
            if glances.next().is_some() && self.glance(&contact, way * rise.abs(), |_| true).is_some() {
                continue;
            }
            let wall = HalfSpace { normal: contact.normal, offset: 0.0 };
            if contact.normal.dot(up) > LEANING_BACK || walls.try_push(wall).is_err() {
                return;
            }
            way = nearest_allowed(up * rise.signum(), &walls).unwrap_or_default();
            if way.dot(up).abs() < LEAST_LIFT {
                return;
            }
        }
    }

    /// Whether the blocker's surface, or one too little behind it to leave a tread, is still there `spare` metres up.
    fn goes_higher(&mut self, Blocker { contact, geometry, .. }: &Blocker, spare: f64) -> bool {
        let (up, radius) = (self.state.up, self.state.radius);
        let uphill = math::across(up, contact.normal);
        let above = contact.point + uphill * (spare / uphill.dot(up).max(LEAST_UPHILL));
        if closest(geometry, &Capsule::sphere(above, 0.0)).distance < SAME_PLACE {
            return true;
        }
        let outward = math::across(contact.normal, up).normalize_or_zero();
        // A box meets a step with its corner, which may be against a wall beside it, and level with that wall's lips.
        let inboard =
            math::across(math::across(self.state.position - contact.point, up), outward).clamp_length_max(LIP.0);
        // The probe has a skin, so it passes that much higher in order to clear a step of the full height.
        let probe = Capsule::sphere(above + up * SKIN + inboard + outward * (0.5 * radius), 0.0);
        let wall = self.query.cast(probe, outward * (-(0.5 + LEAST_TREAD) * radius), QueryMask::ALL);
        let wall = wall.filter(|wall| math::across(wall.normal, up).normalize_or_zero().dot(outward) > FRAC_1_SQRT_2);
        wall.is_some_and(|wall| wall.source != Source::Character && !wall.on_edge && !self.is_walkable(wall.normal))
            // On stairs that are as steep as their bevels, that was a later riser.
            && (contact.normal.dot(up) < LEANING_BACK || self.tread_above(self.state.position, contact).is_none())
    }

    /// Makes the `rest` of a move that began at `from`, going at least `crossing` metres `inward`, and comes down.
    fn cross_over(
        &mut self,
        from: DVec3,
        rest: DVec3,
        inward: DVec3,
        crossing: f64,
        ground: &GroundPlane,
    ) -> Option<Step> {
        let (up, top, most) = (self.state.up, self.state.position, self.config.step_height + STEP_SLACK);
        let extra = inward * (crossing - rest.dot(inward)).max(0.0);
        let (heading, mut level) = (rest + extra, GroundPlane { point: top, normal: up, slope: up });
        let mut walls = Walls::new();
        self.ground_move(heading - math::across(top - from, up), &mut level, &mut walls, |_, _, _| None);
        let crossed = (self.state.position - from).dot(inward);
        if crossed < LEAST_PROGRESS * heading.dot(inward) + TINY {
            return None;
        }
        let depth = (self.state.position - from).dot(up) + NEAR_GROUND + self.config.step_height;
        let (slip, walk) = (heading.length() + NEAR_GROUND, Some(Walk { from: ground, heading }));
        let floor = self.floor_below(self.state.position, FloorSearch { slip, walk, ..FloorSearch::down(depth) })?;
        let (travel, reached) =
            (math::across(floor.feet - from, up), self.ground_rules().plane_of(&floor.ground, floor.feet));
        // It may have slipped back down the blocker. A tread that slopes up is measured at its lip.
        if travel.dot(inward) < 0.5 * crossed || ground.rise_to(&reached, up).abs() > most {
            return None;
        }
        self.move_swept(floor.feet);
        let side = walls.iter().map(|wall| wall.limit.normal).find(|normal| normal.dot(inward) > -FRAC_1_SQRT_2);
        Some(Step { travel, extra, ground: reached, floor, side })
    }
}
