use glam::DVec3;

use super::Aabb;
use crate::{Error, limits};

/// All points within a radius of a line segment, in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Capsule {
    pub(crate) low: DVec3,
    pub(crate) axis: DVec3,
    pub(crate) radius: f64,
}

impl Capsule {
    /// A capsule between the centres of its two caps.
    pub fn new(low: impl Into<DVec3>, high: impl Into<DVec3>, radius: f64) -> Self {
        let low = low.into();
        Self { low, axis: high.into() - low, radius }
    }

    /// A capsule with no length.
    pub fn sphere(centre: impl Into<DVec3>, radius: f64) -> Self {
        Self { low: centre.into(), axis: DVec3::ZERO, radius }
    }

    /// A capsule whose lowest point along the unit vector `up` is `feet`. The height includes both caps.
    #[inline]
    pub fn standing(feet: impl Into<DVec3>, up: impl Into<DVec3>, radius: f64, height: f64) -> Self {
        let up = up.into();
        Self { low: feet.into() + up * radius, axis: up * (height - 2.0 * radius).max(0.0), radius }
    }

    /// The centre of the first cap.
    #[inline]
    pub fn low(&self) -> DVec3 {
        self.low
    }

    /// The centre of the second cap.
    #[inline]
    pub fn high(&self) -> DVec3 {
        self.low + self.axis
    }

    /// The radius.
    #[inline]
    pub fn radius(&self) -> f64 {
        self.radius
    }

    /// The smallest box that holds it.
    #[inline]
    pub fn bounds(&self) -> Aabb {
        Aabb::new(self.low, self.high()).padded(self.radius)
    }

    #[inline]
    pub(crate) fn moved(self, by: DVec3) -> Self {
        Self { low: self.low + by, ..self }
    }

    #[inline]
    pub(crate) fn grown(self, by: f64) -> Self {
        Self { radius: self.radius + by, ..self }
    }

    pub(crate) fn checked(self) -> Result<Self, Error> {
        limits::point("the capsule's position", self.low)?;
        limits::vector("the capsule's axis", self.axis, 1e4)?;
        limits::number("the capsule's radius", self.radius, 0.0, 1e4)?;
        Ok(self)
    }
}
