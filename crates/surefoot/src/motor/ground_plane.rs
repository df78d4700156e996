//! The plane of the ground, which walks are bent along and steps are measured from.

use glam::DVec3;

use super::runtime::SlopeLimit;
use crate::collision::ContactPoint;
use crate::data::GroundContact;
use crate::tolerances::{LEAST_GROUND_COSINE, STEP_SLACK};

/// The ground under a character, extended without end.
#[derive(Clone, Copy, Debug)]
pub(super) struct GroundPlane {
    pub point: DVec3,
    /// The normal of the face that is stood on.
    pub normal: DVec3,
    /// The normal that a move is bent by. It differs from `normal` on an edge.
    pub slope: DVec3,
}

impl GroundPlane {
    /// How far a point is above it, along the up axis.
    #[inline]
    pub fn height_of(&self, point: DVec3, up: DVec3) -> f64 {
        (point - self.point).dot(self.normal) / self.normal.dot(up)
    }

    /// The break in level on the way to other ground. Where two slopes meet there is none, however they are tilted.
    #[inline]
    pub fn rise_to(&self, other: &Self, up: DVec3) -> f64 {
        let (by_ours, by_theirs) = (self.height_of(other.point, up), -other.height_of(self.point, up));
        if by_ours * by_theirs <= 0.0 {
            0.0
        } else if by_ours.abs() < by_theirs.abs() {
            by_ours
        } else {
            by_theirs
        }
    }
}

/// What one character can stand on and step onto. It borrows nothing, so it can judge the contacts of a query.
#[derive(Clone, Copy)]
pub(super) struct GroundRules {
    pub up: DVec3,
    pub slope: SlopeLimit,
    pub step_height: f64,
}

impl GroundRules {
    /// The rules on the body of a contact, which may have a slope limit of its own.
    #[inline]
    pub fn at(&self, contact: &ContactPoint) -> Self {
        contact.max_slope().map_or(*self, |degrees| Self { slope: SlopeLimit::new(degrees), ..*self })
    }

    #[inline]
    pub fn is_walkable(&self, normal: DVec3) -> bool {
        normal.dot(self.up) >= self.slope.cos
    }

    /// The plane of the ground that a character with its feet at `feet` stands on.
    #[inline]
    pub fn plane_of(&self, ground: &GroundContact, feet: DVec3) -> GroundPlane {
        let tilted = ground.surface_normal();
        // A base may have tipped its floor over since the ground was found.
        let normal = if tilted.dot(self.up) > LEAST_GROUND_COSINE { tilted } else { self.up };
        let slope = if self.is_walkable(ground.normal) { ground.normal } else { normal };
        GroundPlane { point: feet + ground.offset.as_dvec3(), normal, slope }
    }

    /// Whether an edge is low enough above the ground to be walked onto.
    #[inline]
    pub fn is_within_a_step(&self, ground: &GroundPlane, edge: &ContactPoint) -> bool {
        let top = GroundPlane { point: edge.point, normal: edge.surface_normal, slope: edge.normal };
        let rise = match self.is_walkable(top.normal) {
            true => ground.rise_to(&top, self.up),
            false => ground.height_of(top.point, self.up),
        };
        rise <= self.step_height + STEP_SLACK
    }
}
