use glam::{DMat3, DVec3, Vec3};

use super::Pose;

/// A box along the world's axes, in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aabb {
    /// The lowest corner.
    pub min: DVec3,
    /// The highest corner.
    pub max: DVec3,
}

impl Aabb {
    /// Holds nothing and meets nothing.
    pub const EMPTY: Self = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY };

    /// The box between two opposite corners.
    #[inline]
    pub fn new(corner: impl Into<DVec3>, opposite: impl Into<DVec3>) -> Self {
        let (corner, opposite) = (corner.into(), opposite.into());
        Self { min: corner.min(opposite), max: corner.max(opposite) }
    }

    /// The smallest box that holds all `points`.
    #[inline]
    pub fn around(points: impl IntoIterator<Item = DVec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |all, point| all.union(Self { min: point, max: point }))
    }

    /// The smallest box that holds both.
    #[inline]
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Grown by `margin` on every side.
    #[inline]
    #[must_use]
    pub fn padded(self, margin: f64) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// Whether the boxes overlap or touch.
    #[inline]
    pub fn intersects(&self, other: &Self) -> bool {
        self.min.cmple(other.max).all() & other.min.cmple(self.max).all()
    }

    /// Whether `other` lies wholly inside.
    #[inline]
    pub fn contains(&self, other: &Self) -> bool {
        self.min.cmple(other.min).all() & other.max.cmple(self.max).all()
    }

    /// The middle.
    #[inline]
    pub fn centre(&self) -> DVec3 {
        (self.min + self.max) * 0.5
    }

    /// The full size along each axis.
    #[inline]
    pub fn size(&self) -> DVec3 {
        self.max - self.min
    }

    /// The smallest box that holds this one after it is moved by `pose`.
    #[inline]
    #[must_use]
    pub fn posed(self, pose: &Pose) -> Self {
        if !pose.is_turned() {
            return Self { min: self.min + pose.position, max: self.max + pose.position };
        }
        let half = self.size() * 0.5;
        let axes = DMat3::from_quat(pose.rotation);
        let (centre, half) = (axes * self.centre() + pose.position, axes.abs() * half);
        Self { min: centre - half, max: centre + half }
    }

    #[inline]
    pub(crate) fn swept(self, motion: DVec3) -> Self {
        Self { min: self.min + motion.min(DVec3::ZERO), max: self.max + motion.max(DVec3::ZERO) }
    }

    /// The square of the gap between the boxes.
    #[inline]
    pub(crate) fn distance_squared(&self, other: &Self) -> f64 {
        (self.min - other.max).max(other.min - self.max).max(DVec3::ZERO).length_squared()
    }

    /// Rounded outward, so that nothing is lost far from the origin.
    pub(crate) fn to_parry(self) -> parry3d::bounding_volume::Aabb {
        let (min, max): (Vec3, Vec3) = (self.min.as_vec3(), self.max.as_vec3());
        parry3d::bounding_volume::Aabb::new(
            min.to_array().map(f32::next_down).into(),
            max.to_array().map(f32::next_up).into(),
        )
    }
}
