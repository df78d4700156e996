//! What depends on who asks: one-way bodies, and the plane lock.
//!
//! Whether a one-way face is solid is settled once a tick, from where the feet and the body were as it began. The face is
//! then an ordinary one, or is not tested at all, so no move needs a rule for it.

use glam::DVec3;

use crate::geometry::{Capsule, Frame, Geometry, Pose, closest};
use crate::tolerances::{NEAR_GROUND, ONE_WAY_SLACK, ONE_WAY_TOP};
use crate::world::BodyId;

/// A character as its tick began.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Standpoint {
    pub feet: DVec3,
    pub up: DVec3,
    pub radius: f64,
    pub ground: Option<BodyId>,
    /// Whether it falls through one-way bodies.
    pub is_dropping: bool,
    /// The unit normal of the plane that it is locked to.
    pub plane: Option<DVec3>,
}

impl Standpoint {
    /// Whether a primitive of a one-way body is solid. The body has moved from `start` to `now`, where it is given.
    pub(super) fn is_blocked_by(&self, body: BodyId, start: &Pose, now: &Frame, geometry: &Geometry) -> bool {
        let (top, feet) = (now.vector_to_world(DVec3::Y), now.point_to_world(start.point_to_local(self.feet)));
        let (normal, height) = match geometry {
            Geometry::Triangle(face) => {
                let normal = geometry.surface_normal(top);
                (normal, (feet - face.corners[0]).dot(normal))
            }
            _ => {
                let nearest = closest(geometry, &Capsule::sphere(feet + self.up * self.radius, 0.0));
                (nearest.normal, nearest.distance - self.radius)
            }
        };
        // Feet sink below the top of their own ground as they roll round its edge.
        let slack = match self.ground {
            Some(ground) if ground == body => self.radius,
            Some(_) => NEAR_GROUND,
            None => ONE_WAY_SLACK,
        };
        !self.is_dropping && top.dot(self.up) > ONE_WAY_TOP && normal.dot(top) > ONE_WAY_TOP && height >= -slack
    }
}
