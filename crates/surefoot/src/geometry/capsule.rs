use glam::DVec3;

use super::{Aabb, Flat, Pose};
use crate::tolerances::TINY;
use crate::{Error, limits};

/// How distance from the axis is measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    Round,
    Cylinder,
    Box,
}

/// All points within a radius of a line segment, in metres.
///
/// One from a character, or from [`CharacterShape::standing`](crate::config::CharacterShape::standing), may have
/// another [shape](Self::shape): the cylinder or the box that just holds the capsule. Queries then use that.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Capsule {
    pub(crate) low: DVec3,
    pub(crate) axis: DVec3,
    pub(crate) radius: f64,
    pub(crate) form: Form,
}

impl Capsule {
    /// A capsule between the centres of its two caps.
    pub fn new(low: impl Into<DVec3>, high: impl Into<DVec3>, radius: f64) -> Self {
        let low = low.into();
        Self { low, axis: high.into() - low, radius, form: Form::Round }
    }

    /// A capsule with no length.
    pub fn sphere(centre: impl Into<DVec3>, radius: f64) -> Self {
        Self { low: centre.into(), axis: DVec3::ZERO, radius, form: Form::Round }
    }

    /// A capsule whose lowest point along the unit vector `up` is `feet`. The height includes both caps.
    #[inline]
    pub fn standing(feet: impl Into<DVec3>, up: impl Into<DVec3>, radius: f64, height: f64) -> Self {
        let up = up.into();
        Self { low: feet.into() + up * radius, axis: up * (height - 2.0 * radius).max(0.0), radius, form: Form::Round }
    }

    /// Its axis is never quite zero, since that says which way is up.
    #[inline]
    pub(crate) fn flat(form: Form, feet: DVec3, up: DVec3, radius: f64, height: f64) -> Self {
        Self { low: feet + up * radius, axis: up * (height - 2.0 * radius).max(TINY), radius, form }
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
        let Aabb { min, max } = Aabb::new(self.low, self.high());
        let reach = if self.is_flat() { self.flat_reach() } else { DVec3::splat(self.radius) };
        Aabb { min: min - reach, max: max + reach }
    }

    #[inline(never)]
    fn flat_reach(&self) -> DVec3 {
        let flat = Flat::of(self);
        DVec3::new(flat.growth(DVec3::X), flat.growth(DVec3::Y), flat.growth(DVec3::Z)) * self.radius
    }

    /// How far its surface reaches beyond its axis along a unit direction. For a capsule proper that is the radius.
    #[inline]
    pub fn reach(&self, direction: DVec3) -> f64 {
        self.radius * self.growth(direction)
    }

    /// How far its surface moves along a unit direction for each metre of radius.
    #[inline]
    pub(crate) fn growth(&self, direction: DVec3) -> f64 {
        if self.is_flat() { Flat::of(self).growth(direction) } else { 1.0 }
    }

    #[inline]
    pub(crate) fn is_flat(&self) -> bool {
        self.form != Form::Round
    }

    /// The same shape, moved and turned. A box still keeps to the world's axes.
    #[must_use]
    pub fn posed(self, pose: &Pose) -> Self {
        Self { low: pose.point_to_world(self.low), axis: pose.rotation * self.axis, ..self }
    }

    /// The same shape, somewhere else.
    #[inline]
    #[must_use]
    pub fn moved(self, by: DVec3) -> Self {
        Self { low: self.low + by, ..self }
    }

    /// The same shape, larger by this many metres on every side.
    #[inline]
    #[must_use]
    pub fn grown(self, by: f64) -> Self {
        Self { radius: self.radius + by, ..self }
    }

    pub(crate) fn checked(self) -> Result<Self, Error> {
        limits::point("the capsule's position", self.low)?;
        limits::vector("the capsule's axis", self.axis, 1e4)?;
        limits::number("the capsule's radius", self.radius, 0.0, 1e4)?;
        Ok(self)
    }
}
