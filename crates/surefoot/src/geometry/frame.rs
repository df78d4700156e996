use glam::{DMat3, DVec3};

use super::{Capsule, Geometry, Pose, Triangle};

/// A pose as a matrix, which is quicker for many points.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frame {
    axes: DMat3,
    origin: DVec3,
}

impl Frame {
    #[inline]
    pub fn of(pose: &Pose) -> Self {
        Self { axes: DMat3::from_quat(pose.rotation), origin: pose.position }
    }

    #[inline(always)]
    pub fn vector_to_world(&self, local: DVec3) -> DVec3 {
        self.axes * local
    }

    #[inline(always)]
    pub fn point_to_world(&self, local: DVec3) -> DVec3 {
        self.axes * local + self.origin
    }

    #[inline(always)]
    pub fn vector_to_local(&self, world: DVec3) -> DVec3 {
        self.axes.mul_transpose_vec3(world)
    }

    #[inline(always)]
    pub fn point_to_local(&self, world: DVec3) -> DVec3 {
        self.vector_to_local(world - self.origin)
    }

    /// Where a local primitive lies in the world, or `None` for a triangle that rounding has made too thin.
    #[inline(always)]
    pub fn place(&self, local: &Geometry) -> Option<Geometry> {
        match *local {
            Geometry::Triangle(Triangle { corners: [a, b, c], one_sided, .. }) => {
                let corners = [self.point_to_world(a), self.point_to_world(b), self.point_to_world(c)];
                Triangle::new(corners, one_sided).map(Geometry::Triangle)
            }
            Geometry::Round(round) => {
                let (low, axis) = (self.point_to_world(round.low), self.vector_to_world(round.axis));
                Some(Geometry::Round(Capsule { low, axis, ..round }))
            }
            Geometry::Plane(_) => None,
        }
    }
}
