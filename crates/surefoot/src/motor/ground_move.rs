//! Collide-and-slide along the ground.
//!
//! The move is planned across the up axis, so that a slope does not change its pace.
//! 1. Go as near to the target as the walls that were met allow, bent to follow the ground.
//! 2. Walkable ground that is met becomes the ground to follow.
//! 3. Anything else is offered to the caller, who may step onto it. If not, it is one more wall.

use arrayvec::ArrayVec;
use glam::DVec3;

use super::Motor;
use super::floor::FloorHit;
use super::ground_plane::GroundPlane;
use crate::collision::{ContactPoint, QueryMask, Source};
use crate::geometry::{Geometry, HalfSpace, math, rest_of_move};
use crate::tolerances::{LEANING_BACK, TINY};

const MOST_SWEEPS: usize = 12;
pub(super) const MOST_WALLS: usize = 6;

/// A wall as a limit on travel across the up axis.
#[derive(Clone, Copy, Debug)]
pub(super) struct Wall {
    pub limit: HalfSpace,
    pub contact: ContactPoint,
}

pub(super) type Walls = ArrayVec<Wall, MOST_WALLS>;

/// Something that stopped a move along the ground.
pub(super) struct Blocker {
    pub contact: ContactPoint,
    pub geometry: Geometry,
    /// The part of the move that it stopped, across the up axis.
    pub rest: DVec3,
}

/// A step that was taken onto a blocker.
pub(super) struct Step {
    /// How far it went across the up axis.
    pub travel: DVec3,
    /// The part of that which was not asked for, but was needed to find a floor.
    pub extra: DVec3,
    /// The ground that it ended on.
    pub ground: GroundPlane,
    pub floor: FloorHit,
    /// The level normal of a wall beside the step that it was turned along.
    pub side: Option<DVec3>,
}

impl Motor<'_> {
    /// Moves toward `target`, a displacement across the up axis, and gives the part of it that was made.
    #[inline]
    pub(super) fn ground_move(
        &mut self,
        mut target: DVec3,
        ground: &mut GroundPlane,
        walls: &mut Walls,
        mut step_up: impl FnMut(&mut Self, &Blocker, &GroundPlane) -> Option<Step>,
    ) -> DVec3 {
        let (up, mut done, mut limits) = (self.state.up, DVec3::ZERO, ArrayVec::<HalfSpace, MOST_WALLS>::new());
        for _ in 0..MOST_SWEEPS {
            let wanted = rest_of_move(done, target, &mut limits);
            let bent = wanted - up * (wanted.dot(ground.slope) / ground.slope.dot(up));
            if bent.length_squared() < TINY * TINY {
                return done + wanted;
            }
            let Some(contact) = self.query.cast(self.state.capsule(), bent, QueryMask::ALL) else {
                self.move_swept(self.state.position + bent);
                return done + wanted;
            };
            self.move_swept(self.state.position + bent * contact.fraction);
            done += wanted * contact.fraction;
            let is_low = !contact.on_edge || self.ground_rules().is_within_a_step(ground, &contact);
            if self.is_walkable_at(&contact, contact.normal) && contact.source != Source::Character && is_low {
                let normal = if self.is_walkable_at(&contact, contact.surface_normal) {
                    contact.surface_normal
                } else {
                    contact.normal
                };
                *ground = GroundPlane { point: contact.point, normal, slope: contact.normal };
                continue;
            }
            let geometry = *self.query.geometry_of(&contact);
            // A lip underfoot is a step, and is left to the caller.
            let is_beside = |way: DVec3| way.dot(up).abs().max(contact.normal.dot(up)) < LEANING_BACK;
            if let Some(aside) = self.glance(&contact, bent, is_beside) {
                let aside = math::across(aside, up);
                (done, target) = (done + aside, target + aside);
                let _ = limits.try_push(HalfSpace::through(done, aside.normalize_or_zero()));
                continue;
            }
            let blocker = Blocker { contact, geometry, rest: wanted * (1.0 - contact.fraction) };
            if let Some(step) = step_up(self, &blocker, ground) {
                (done, target, *ground) = (done + step.travel, target + step.extra, step.ground);
                // What that wall took of the move must not be tried again, against the riser.
                if step.side.is_some_and(|side| limits.try_push(HalfSpace::through(done, side)).is_err()) {
                    break;
                }
                continue;
            }
            // The bent move must not go into the wall, which on the level move is a limit of this direction.
            let level = contact.normal - ground.slope * (contact.normal.dot(up) / ground.slope.dot(up));
            let limit = HalfSpace::through(done, level.try_normalize().unwrap_or_else(|| -wanted.normalize()));
            if limits.try_push(limit).is_err() {
                break;
            }
            walls.push(Wall { limit, contact });
        }
        done
    }
}
