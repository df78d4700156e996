//! The ledge guard: a walk to which a drop is a wall.
//!
//! The walk is made in short pieces. For each:
//! 1. Try it, and look at the floor where it would end.
//! 2. If that is an edge with a drop beyond, add the edge's line to the limits, and go back to 1 within them.
//! 3. Walk the move that passed. If none did, stay.

use arrayvec::ArrayVec;
use glam::DVec3;

use super::floor::{FloorHit, FloorSearch, Walk};
use super::ground_move::{MOST_WALLS, Walls};
use super::ground_plane::GroundPlane;
use super::{Motor, Moved};
use crate::config::LedgeGuard;
use crate::geometry::{HalfSpace, math, nearest_allowed, rest_of_move};
use crate::limits;
use crate::tolerances::{CURVE_DROP, FACE_SLACK, GUARDED_OVERHANG, NEAR_GROUND, SKIN, STEP_SLACK, TINY};

const MOST_PIECES: f64 = 256.0;
const MOST_TRIES: usize = 4;

impl Motor<'_> {
    /// As [`walk`](Self::walk), but keeps from drops where the config's `walk.ledge_guard` says so.
    #[doc(alias = "bCanWalkOffLedges")]
    #[inline]
    pub fn walk_guarded(&mut self, displacement: DVec3) -> Moved {
        match self.config.walk.ledge_guard {
            LedgeGuard::Always => self.walk_within_ledges(displacement),
            LedgeGuard::Crouched if self.state.is_crouched => self.walk_within_ledges(displacement),
            _ => self.walk(displacement),
        }
    }

    fn walk_within_ledges(&mut self, displacement: DVec3) -> Moved {
        let displacement = self.bounded(displacement, limits::MOVE);
        let motion = math::across(self.in_plane(displacement), self.state.up);
        // A piece must end within reach of the edge that it crosses.
        let pieces = libm::ceil(2.0 * motion.length() / self.state.radius).clamp(1.0, MOST_PIECES);
        let mut hit = None;
        for piece in 1..=pieces as u32 {
            let allowed = self.short_of_ledges(motion / pieces);
            hit = self.walk(allowed).hit.or(hit);
            if !self.state.is_grounded() {
                return Moved { fraction: f64::from(piece - 1) / pieces, hit };
            }
        }
        Moved { fraction: 1.0, hit }
    }

    /// The move nearest to `wanted` that keeps the ground. The velocity is clipped by what limits it.
    fn short_of_ledges(&mut self, wanted: DVec3) -> DVec3 {
        let Some(ground) = self.state.ground.filter(|_| wanted.length() >= TINY) else { return wanted };
        let (from, up) = (self.state.position, self.state.up);
        let start = self.ground_rules().plane_of(&ground, from);
        let mut limits = ArrayVec::<HalfSpace, { MOST_TRIES * (MOST_WALLS + 1) }>::new();
        for attempt in 0..MOST_TRIES {
            let motion = rest_of_move(DVec3::ZERO, wanted, &mut limits);
            let (mut ground, mut walls) = (start, Walls::new());
            self.ground_move(motion, &mut ground, &mut walls, Self::step_up);
            let (feet, walk) = (self.state.position, Walk { from: &ground, heading: motion });
            let floor = self.floor_within_a_step(feet, motion.length(), walk, false);
            // Only a round foot shows by its normal how far it is over an edge.
            let round =
                self.state.capsule().is_flat().then(|| self.floor_within_a_step(feet, motion.length(), walk, true));
            self.move_swept(from);
            let Some(floor) = floor.map(|floor| round.flatten().unwrap_or(floor)) else { break };
            // A curved edge is followed along tangents, which end a little outside it.
            let spare = if attempt == 0 { FACE_SLACK } else { GUARDED_OVERHANG * self.state.radius };
            let travel = math::across(floor.feet - from, up);
            let Some((outward, excess)) = self.overhang(&floor, travel, spare) else {
                limits.iter_mut().for_each(|limit| limit.offset = 0.0);
                self.state.velocity = nearest_allowed(self.state.velocity, &limits).unwrap_or_default();
                return motion;
            };
            limits.push(HalfSpace { normal: -outward, offset: (excess - travel.dot(outward)).min(0.0) });
            limits.extend(walls.iter().map(|wall| wall.limit));
        }
        self.state.velocity = DVec3::ZERO;
        DVec3::ZERO
    }

    /// The floor under `feet`, if a walk of `length` metres would follow it down.
    fn floor_within_a_step(&mut self, feet: DVec3, length: f64, walk: Walk<'_>, is_round: bool) -> Option<FloorHit> {
        let (step, slip) = (self.config.step_height + STEP_SLACK, length.max(NEAR_GROUND));
        let depth = step + NEAR_GROUND + self.state.radius;
        let floor =
            self.floor_below(feet, FloorSearch { slip, walk: Some(walk), is_round, ..FloorSearch::down(depth) })?;
        let end = self.ground_rules().plane_of(&floor.ground, floor.feet);
        (-walk.from.rise_to(&end, self.state.up) <= step.max(CURVE_DROP * length)).then_some(floor)
    }

    /// If `travel` has led more than `spare` metres too far over an edge with a drop beyond it: the level direction out
    /// over that edge, and the metres by which it is too far.
    fn overhang(&mut self, floor: &FloorHit, travel: DVec3, spare: f64) -> Option<(DVec3, f64)> {
        let (up, radius) = (self.state.up, self.state.radius);
        let top: GroundPlane = self.ground_rules().plane_of(&floor.ground, floor.feet);
        let over = math::across(floor.ground.normal, top.normal) * (radius + SKIN);
        let (outward, excess) = (math::across(over, up).try_normalize()?, over.length() - GUARDED_OVERHANG * radius);
        if excess <= spare || travel.dot(outward) <= TINY {
            return None;
        }
        let beyond = top.point + outward * (radius + 2.0 * SKIN) + up * (0.5 * radius);
        let walk = Walk { from: &top, heading: outward };
        self.floor_within_a_step(beyond, radius, walk, true).is_none().then_some((outward, excess))
    }
}
