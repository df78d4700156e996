//! The setting `shape`, as geometry.

use glam::DVec3;

use super::declare::CharacterShape;
use crate::geometry::{Capsule, Form};

impl CharacterShape {
    /// This shape with the middle of its foot at `feet`, along the unit vector `up`. It is never lower than two radii.
    #[inline]
    pub fn standing(self, feet: impl Into<DVec3>, up: impl Into<DVec3>, radius: f64, height: f64) -> Capsule {
        let form = match self {
            Self::Capsule => return Capsule::standing(feet, up, radius, height),
            Self::Cylinder => Form::Cylinder,
            Self::Box => Form::Box,
        };
        Capsule::flat(form, feet.into(), up.into(), radius, height)
    }
}

impl Capsule {
    /// Whether it is a capsule proper, or the cylinder or the box round one.
    #[inline]
    pub fn shape(&self) -> CharacterShape {
        match self.form {
            Form::Round => CharacterShape::Capsule,
            Form::Cylinder => CharacterShape::Cylinder,
            Form::Box => CharacterShape::Box,
        }
    }
}
