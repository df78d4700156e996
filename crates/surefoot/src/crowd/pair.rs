//! The one test between the shapes of two characters.

use glam::DVec3;

use crate::geometry::{Capsule, closest_on_segments, parting};
use crate::tolerances::{SKIN, TINY};

/// How two characters lie to each other.
#[derive(Clone, Copy, Debug)]
pub(super) struct Separation {
    /// The metres between them, less the skin. Negative is inside the skin.
    pub gap: f64,
    /// The direction in which the first gets away fastest, or zero if their axes meet.
    pub normal: DVec3,
    /// The point of the first that is nearest to the second.
    pub point: DVec3,
}

#[inline]
pub(super) fn separation(first: &Capsule, second: &Capsule) -> Separation {
    if first.is_flat() || second.is_flat() {
        let (gap, normal, theirs) = parting(first, second);
        return Separation { gap: gap - SKIN, normal, point: theirs + normal * gap };
    }
    let (ours, theirs) = closest_on_segments(first.axis, second.low - first.low, second.axis);
    let distance = ours.distance(theirs);
    let normal = if distance > TINY { (ours - theirs) / distance } else { DVec3::ZERO };
    Separation {
        gap: distance - first.radius - second.radius - SKIN,
        normal,
        point: first.low + ours - normal * first.radius,
    }
}
