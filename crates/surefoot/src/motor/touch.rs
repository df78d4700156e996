//! One form that a capsule touches, and how several are read together.

use std::cmp::Ordering;

use glam::DVec3;

use super::patch::Primitive;
use crate::geometry::Closest;
use crate::world::{BodyId, Hit};

/// Points this near, in metres, are the same point, and a point this near to a plane lies on it.
const SAME_PLACE: f64 = 1e-4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Source {
    Fixed,
    Moving,
    Character,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Touch {
    /// The share of the motion that is free, or 0 for a query with no motion.
    pub fraction: f64,
    /// From the skin to the surface. Negative is inside the skin.
    pub gap: f64,
    pub normal: DVec3,
    pub point: DVec3,
    pub surface_normal: DVec3,
    pub body: BodyId,
    pub triangle: u32,
    /// Where the form is in its list, until the next query.
    pub place: u32,
    pub source: Source,
    pub on_edge: bool,
}

impl Touch {
    /// `low` and `radius` are those of the capsule that `closest` was found for.
    #[inline]
    pub fn new(
        primitive: &Primitive,
        place: usize,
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
                primitive.form.surface_normal(closest.normal)
            } else {
                closest.normal
            },
            body: primitive.body,
            triangle: primitive.triangle,
            place: place as u32,
            source,
            on_edge: closest.on_edge,
        }
    }

    pub fn hit(&self, length: f64) -> Hit {
        let Self { fraction, normal, point, surface_normal, body, triangle, .. } = *self;
        let is_character = self.source == Source::Character;
        Hit { fraction, distance: fraction * length, point, normal, surface_normal, body, triangle, is_character }
    }

    /// Soonest first, then deepest. Ids break ties, so the order of gathering cannot matter.
    #[inline]
    pub fn order(&self, other: &Self) -> Ordering {
        let by = |ours: f64, theirs: f64| ours.partial_cmp(&theirs).unwrap_or(Ordering::Equal);
        by(self.fraction, other.fraction)
            .then_with(|| by(self.gap, other.gap))
            .then_with(|| self.name().cmp(&other.name()))
    }

    /// Characters may share an id, but their fences come sorted.
    fn name(&self) -> (BodyId, u32) {
        (self.body, if self.source == Source::Character { self.place } else { self.triangle })
    }

    #[inline]
    fn hides(&self, edge: &Self) -> bool {
        (edge.point - self.point).dot(self.normal) <= SAME_PLACE
    }
}

/// Drops, from sorted touches, the edges that lie on or behind a face or an earlier edge. Those are seams, whichever
/// body they belong to. An edge that stays takes the most upward of the faces that share it.
#[inline]
pub(super) fn drop_seams(touches: &mut Vec<Touch>, up: DVec3) {
    let mut index = 0;
    while index < touches.len() {
        let edge = touches[index];
        let hides = |(place, other): (usize, &Touch)| (place < index || !other.on_edge) && other.hides(&edge);
        if !edge.on_edge || !touches.iter().enumerate().any(hides) {
            index += 1;
            continue;
        }
        touches.remove(index);
        let is_twin =
            |kept: &&mut Touch| kept.on_edge && kept.point.distance_squared(edge.point) <= SAME_PLACE * SAME_PLACE;
        if let Some(kept) = touches[..index].iter_mut().find(is_twin)
            && edge.surface_normal.dot(up) > kept.surface_normal.dot(up) + 1e-9
        {
            *kept = Touch { surface_normal: edge.surface_normal, body: edge.body, triangle: edge.triangle, ..*kept };
        }
    }
}
