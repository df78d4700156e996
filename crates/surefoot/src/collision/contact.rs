//! A point where a capsule touches a primitive, and the removal of those that are only seams.
//!
//! Where two triangles meet, a capsule that slides across touches their shared edge, whose normal leans against the
//! move. Such an edge lies on or behind a face that is touched too, so it can be recognised with no adjacency data,
//! across bodies and T-junctions as well.

use std::cmp::Ordering;

use glam::DVec3;

use super::cull::Primitive;
use crate::geometry::{Closest, math};
use crate::tolerances::{CONTACT_TIE, LEAST_IN_PLANE, SAME_PLACE, SAME_TILT, TINY};
use crate::world::{BodyId, Hit};

/// The kind of obstacle that was touched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Source {
    Fixed,
    Moving,
    Character,
}

/// One primitive that a capsule touches.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ContactPoint {
    /// The share of the motion that is free, or 0 for a query with no motion.
    pub fraction: f64,
    /// The metres from the skin to the surface. Negative is inside the skin.
    pub gap: f64,
    /// The direction in which it pushes the capsule.
    pub normal: DVec3,
    pub point: DVec3,
    /// The normal of the face itself. It differs from `normal` on an edge.
    pub surface_normal: DVec3,
    pub body: BodyId,
    pub triangle: u32,
    /// Where the primitive is: among the planes, the fixed patch's copies, or those that were placed, which come after.
    pub(super) slot: u32,
    pub source: Source,
    pub on_edge: bool,
    /// The slope limit of the body in hundredths of a degree, or `NO_LIMIT`. It fits in what would be padding.
    pub(super) max_slope: u16,
}

const NO_LIMIT: u16 = u16::MAX;

impl ContactPoint {
    /// `low` and `radius` are those of the capsule that `closest` was found for.
    #[inline]
    pub(super) fn new(
        primitive: &Primitive,
        slot: usize,
        source: Source,
        closest: &Closest,
        low: DVec3,
        radius: f64,
    ) -> Self {
        Self {
            fraction: 0.0,
            gap: closest.distance - radius,
            normal: closest.normal,
            point: low + closest.point,
            surface_normal: if closest.on_edge {
                primitive.geometry.surface_normal(closest.normal)
            } else {
                closest.normal
            },
            body: primitive.body,
            triangle: primitive.triangle,
            slot: slot as u32,
            source,
            on_edge: closest.on_edge,
            max_slope: NO_LIMIT,
        }
    }

    /// The slope limit of the body, in degrees, if it has one of its own.
    #[inline]
    pub fn max_slope(&self) -> Option<f64> {
        (self.max_slope != NO_LIMIT).then(|| f64::from(self.max_slope) / 100.0)
    }

    pub(super) fn set_max_slope(&mut self, degrees: Option<f64>) {
        self.max_slope = degrees.map_or(NO_LIMIT, |degrees| libm::round(degrees * 100.0) as u16);
    }

    /// The public form, for a motion that was `length` metres long.
    pub fn hit(&self, length: f64) -> Hit {
        let Self { fraction, normal, point, surface_normal, body, triangle, .. } = *self;
        let is_character = self.source == Source::Character;
        Hit { fraction, distance: fraction * length, point, normal, surface_normal, body, triangle, is_character }
    }

    /// Soonest first, then deepest. Ids break ties, so neither the order of gathering nor rounding decides which side
    /// of a corner is met first.
    #[inline]
    pub(super) fn order(&self, other: &Self) -> Ordering {
        // Adding a large number rounds to a multiple of about the tolerance.
        let by = |ours: f64, theirs: f64| {
            let large = CONTACT_TIE / f64::EPSILON;
            (ours + large).partial_cmp(&(theirs + large)).unwrap_or(Ordering::Equal)
        };
        by(self.fraction, other.fraction)
            .then_with(|| by(self.gap, other.gap))
            .then_with(|| self.name().cmp(&other.name()))
    }

    /// Characters may share an id, but their planes come sorted.
    fn name(&self) -> (BodyId, u32) {
        (self.body, if self.source == Source::Character { self.slot } else { self.triangle })
    }

    /// A flat shape touches along a line, whose one point may be behind a face while the rest is deeper.
    #[inline]
    fn hides(&self, edge: &Self) -> bool {
        (edge.point - self.point).dot(self.normal) <= SAME_PLACE && edge.gap >= self.gap - 2.0 * SAME_PLACE
    }
}

/// Drops, from sorted contacts, the edges that lie on or behind a face or an earlier edge. Those are seams, whichever
/// body they belong to. An edge that stays takes the most upward of the faces that share it.
#[inline]
pub(super) fn remove_seams(contacts: &mut Vec<ContactPoint>, up: DVec3) {
    let mut index = 0;
    while index < contacts.len() {
        let edge = contacts[index];
        let hides = |(place, other): (usize, &ContactPoint)| (place < index || !other.on_edge) && other.hides(&edge);
        if !edge.on_edge || !contacts.iter().enumerate().any(hides) {
            index += 1;
            continue;
        }
        contacts.remove(index);
        let is_twin = |kept: &&mut ContactPoint| {
            kept.on_edge && kept.point.distance_squared(edge.point) <= SAME_PLACE * SAME_PLACE
        };
        if let Some(kept) = contacts[..index].iter_mut().find(is_twin)
            && edge.surface_normal.dot(up) > kept.surface_normal.dot(up) + SAME_TILT
        {
            *kept =
                ContactPoint { surface_normal: edge.surface_normal, body: edge.body, triangle: edge.triangle, ..*kept };
        }
    }
}

/// Turns the contacts of a move within the locked plane into that plane, so that every slide stays in it too.
pub(super) fn flatten(plane: Option<DVec3>, contacts: &mut [ContactPoint], motion: Option<DVec3>) {
    let Some(plane) = plane.filter(|&plane| motion.is_none_or(|motion| motion.dot(plane).abs() < TINY)) else {
        return;
    };
    // What presses from the side can be left only sideways.
    let least = if motion.is_some() { TINY } else { LEAST_IN_PLANE };
    for contact in contacts {
        let (normal, share) = math::across(contact.normal, plane).normalize_and_length();
        if share > least {
            let surface_normal = math::across(contact.surface_normal, plane).normalize_or(normal);
            (contact.normal, contact.surface_normal) = (normal, surface_normal);
            contact.gap /= share.max(LEAST_IN_PLANE);
        }
    }
}
