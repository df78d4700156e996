//! Where a path can take a body, worked out without following it.

use glam::{BVec3, DQuat, DVec3};

use crate::geometry::Aabb;

/// How a path turns a body.
#[derive(Clone, Copy, Debug)]
pub(super) enum Turning {
    Never(DQuat),
    /// From this rotation, about this unit axis of the world.
    About(DQuat, DVec3),
    Freely,
}

/// What holds of a path at all times.
#[derive(Clone, Copy, Debug)]
pub(super) struct Extent {
    /// Holds every position.
    pub route: Aabb,
    /// Holds every velocity, apart from cuts.
    pub velocities: Aabb,
    pub turning: Turning,
}

impl Extent {
    /// Holds every position in the `seconds` that follow being at `start`, if they have no cut.
    pub fn positions(&self, start: DVec3, seconds: f64) -> Aabb {
        let Aabb { min, max } = self.velocities;
        Aabb {
            min: (start + min.min(DVec3::ZERO) * seconds).max(self.route.min),
            max: (start + max.max(DVec3::ZERO) * seconds).min(self.route.max),
        }
    }

    /// Holds a box of the body's, however the path turns it about the origin.
    pub fn turned(&self, local: Aabb) -> Aabb {
        let corners = (0..8).map(|bits| BVec3::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0));
        let held = corners.map(|sides| DVec3::select(sides, local.max, local.min)).map(|corner| match self.turning {
            Turning::Never(rotation) => (rotation * corner, DVec3::ZERO),
            Turning::About(rotation, axis) => {
                // The corner draws a circle, which is thin along each of the world's axes that is near its own.
                let (corner, thinness) = (rotation * corner, (1.0 - axis * axis).max(DVec3::ZERO));
                let centre = axis * corner.dot(axis);
                (centre, thinness.map(libm::sqrt) * corner.distance(centre))
            }
            Turning::Freely => (DVec3::ZERO, DVec3::splat(corner.length())),
        });
        held.fold(Aabb::EMPTY, |all, (centre, half)| all.union(Aabb { min: centre - half, max: centre + half }))
    }
}
