//! The few primitives that every shape is broken into.

use glam::DVec3;

use super::{Aabb, Capsule, HalfSpace};
use crate::tolerances::{LEAST_AREA, SLIVER};

/// The shape of one primitive.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Geometry {
    Triangle(Triangle),
    /// A sphere, a capsule, or another character's shape.
    Round(Capsule),
    /// Everything outside the half-space is solid. It stands for another character.
    Plane(HalfSpace),
}

impl Geometry {
    #[inline]
    pub fn is_flat(&self) -> bool {
        matches!(self, Self::Round(shape) if shape.is_flat())
    }

    /// The normal of the face itself, on the side that a contact normal points to.
    #[inline]
    pub fn surface_normal(&self, contact: DVec3) -> DVec3 {
        match self {
            Self::Triangle(Triangle { normal, one_sided, .. }) if *one_sided || normal.dot(contact) >= 0.0 => *normal,
            Self::Triangle(triangle) => -triangle.normal,
            _ => contact,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Triangle {
    pub corners: [DVec3; 3],
    pub normal: DVec3,
    /// A face of a convex solid, whose normal points out.
    pub one_sided: bool,
}

impl Triangle {
    /// `None` for one so thin that its normal would be noise.
    #[inline]
    pub fn new(corners: [DVec3; 3], one_sided: bool) -> Option<Self> {
        let (first, second) = (corners[1] - corners[0], corners[2] - corners[0]);
        let cross = first.cross(second);
        let area = cross.length();
        (area > SLIVER * (first.length_squared() + second.length_squared()) && area > LEAST_AREA).then(|| Self {
            corners,
            normal: cross * (1.0 / area),
            one_sided,
        })
    }

    /// The corners as seen from `origin`.
    #[inline]
    pub fn from(&self, origin: DVec3) -> [DVec3; 3] {
        [self.corners[0] - origin, self.corners[1] - origin, self.corners[2] - origin]
    }

    #[inline]
    pub fn bounds(&self) -> Aabb {
        let [a, b, c] = self.corners;
        Aabb { min: a.min(b).min(c), max: a.max(b).max(c) }
    }
}

/// Whether `point` projects into the triangle. A shared edge belongs to both sides, whatever the rounding.
#[inline]
pub(super) fn projects_inside([a, b, c]: &[DVec3; 3], normal: DVec3, point: DVec3) -> bool {
    let side = |from: DVec3, to: DVec3| (to - from).cross(point - from).dot(normal);
    let (first, second, third) = (side(*a, *b), side(*b, *c), side(*c, *a));
    let least = -SLIVER * (first + second + third);
    (first >= least) & (second >= least) & (third >= least)
}
