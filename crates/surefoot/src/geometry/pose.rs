use std::ops::Mul;

use glam::{DQuat, DVec3};
use serde::{Deserialize, Serialize};

use crate::tolerances::UNIT_ROTATION;
use crate::{Error, limits};

/// A rotation followed by a move.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    /// Where the local origin lies, in metres.
    pub position: DVec3,
    /// A unit quaternion. [`math`](crate::math) builds ones that are the same on every machine.
    pub rotation: DQuat,
}

impl Pose {
    /// Changes nothing.
    pub const IDENTITY: Self = Self { position: DVec3::ZERO, rotation: DQuat::IDENTITY };

    /// A pose from its parts.
    pub fn new(position: impl Into<DVec3>, rotation: DQuat) -> Self {
        Self { position: position.into(), rotation }
    }

    /// A pose with no rotation.
    pub fn at(position: impl Into<DVec3>) -> Self {
        Self::new(position, DQuat::IDENTITY)
    }

    /// Where a local point lies in the world.
    #[inline]
    pub fn point_to_world(&self, local: DVec3) -> DVec3 {
        self.rotation * local + self.position
    }

    /// Where a world point lies in this pose's frame.
    #[inline]
    pub fn point_to_local(&self, world: DVec3) -> DVec3 {
        self.rotation.conjugate() * (world - self.position)
    }

    /// The pose that undoes this one.
    #[must_use]
    pub fn inverse(&self) -> Self {
        let rotation = self.rotation.conjugate();
        Self { position: rotation * -self.position, rotation }
    }

    /// The pose a `fraction` of the way to `other`, turning the short way round.
    #[must_use]
    pub fn lerp(&self, other: &Self, fraction: f64) -> Self {
        if fraction == 1.0 {
            return *other;
        }
        let position = self.position + (other.position - self.position) * fraction;
        if self.rotation == other.rotation {
            return Self { position, rotation: self.rotation };
        }
        let change = other.rotation * self.rotation.conjugate();
        let change = if change.w < 0.0 { -change } else { change };
        let degrees = 2.0 * super::math::atan2(change.xyz().length(), change.w);
        let part = super::math::turn_by(change.xyz().normalize_or_zero() * (degrees * fraction));
        Self { position, rotation: (part * self.rotation).normalize() }
    }

    #[inline]
    pub(crate) fn is_turned(&self) -> bool {
        self.rotation.xyz() != DVec3::ZERO
    }

    /// Renormalises the rotation, since engines hand over f32 quaternions.
    pub(crate) fn checked(self) -> Result<Self, Error> {
        limits::point("the position", self.position)?;
        let length = self.rotation.length_squared();
        if !(0.9..1.1).contains(&length) {
            return Err(Error::invalid("the rotation", format!("is {}, which is no unit quaternion", self.rotation)));
        }
        Ok(if (length - 1.0).abs() < UNIT_ROTATION {
            self
        } else {
            Self { rotation: self.rotation.normalize(), ..self }
        })
    }
}

impl Default for Pose {
    fn default() -> Self {
        Self::IDENTITY
    }
}

/// `parent * child` is the child's pose in the parent's world.
impl Mul for Pose {
    type Output = Self;

    fn mul(self, child: Self) -> Self {
        Self { position: self.point_to_world(child.position), rotation: self.rotation * child.rotation }
    }
}

impl From<DVec3> for Pose {
    fn from(position: DVec3) -> Self {
        Self::at(position)
    }
}

impl From<[f64; 3]> for Pose {
    fn from(position: [f64; 3]) -> Self {
        Self::at(position)
    }
}
