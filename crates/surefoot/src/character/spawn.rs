//! How a character starts.

use glam::DVec3;

use crate::world::BodyId;

/// Where and how a character starts. A bare position converts into one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Spawn {
    pub(super) position: DVec3,
    pub(super) velocity: DVec3,
    pub(super) up: DVec3,
    pub(super) yaw: f64,
    pub(super) id: BodyId,
}

impl Spawn {
    /// With its feet at `position`, at rest, with Y up, facing along -Z.
    pub fn at(position: impl Into<DVec3>) -> Self {
        Self { position: position.into(), velocity: DVec3::ZERO, up: DVec3::Y, yaw: 0.0, id: BodyId::ANONYMOUS }
    }

    /// Sets the facing in degrees: 0 looks along -Z and 90 along -X.
    pub fn facing(self, yaw: f64) -> Self {
        Self { yaw, ..self }
    }

    /// Sets the up axis, of any length.
    pub fn with_up(self, up: impl Into<DVec3>) -> Self {
        Self { up: up.into(), ..self }
    }

    /// Adds a velocity, in m/s, to that of the ground that it starts on.
    pub fn with_velocity(self, velocity: impl Into<DVec3>) -> Self {
        Self { velocity: velocity.into(), ..self }
    }

    /// Gives it an [id](crate::Character::id).
    pub fn with_id(self, id: impl Into<BodyId>) -> Self {
        Self { id: id.into(), ..self }
    }
}

impl From<DVec3> for Spawn {
    fn from(position: DVec3) -> Self {
        Self::at(position)
    }
}

impl From<[f64; 3]> for Spawn {
    fn from(position: [f64; 3]) -> Self {
        Self::at(position)
    }
}
