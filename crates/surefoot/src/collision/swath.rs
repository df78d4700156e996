//! The room that a query sweeps, in the form that culling needs.

use glam::DVec3;

use crate::geometry::{Aabb, Capsule, Flat, Frame};
use crate::tolerances::BOUNDS_MARGIN;

/// A shape and its motion, in the world's frame or in a body's.
#[derive(Clone, Copy)]
pub(super) struct Swath {
    pub low: DVec3,
    pub axis: DVec3,
    pub motion: DVec3,
    pub radius: f64,
    /// For a flat shape, its three axes and whether it is a box. The second axis is up.
    pub flat: Option<([DVec3; 3], bool)>,
}

impl Swath {
    #[inline(always)]
    pub fn new(capsule: &Capsule, motion: DVec3) -> Self {
        let flat = capsule.is_flat().then(|| Flat::of(capsule)).map(|flat| (flat.axes(), flat.is_box));
        Self { low: capsule.low, axis: capsule.axis, motion, radius: capsule.radius, flat }
    }

    /// The same room as a body sees it, with a margin for the rounding of the change.
    #[inline(always)]
    pub fn seen_from(&self, frame: &Frame) -> Self {
        Self {
            low: frame.point_to_local(self.low),
            axis: frame.vector_to_local(self.axis),
            motion: frame.vector_to_local(self.motion),
            radius: self.radius + BOUNDS_MARGIN,
            flat: self.flat.map(|(axes, is_box)| (axes.map(|axis| frame.vector_to_local(axis)), is_box)),
        }
    }

    /// A box, and a distance from it within which the whole swath lies.
    #[inline(always)]
    pub fn core(&self) -> (Aabb, f64) {
        let Aabb { min, max } = Aabb { min: self.low, max: self.low }.swept(self.axis).swept(self.motion);
        let Some(([first, up, second], is_box)) = self.flat else { return (Aabb { min, max }, self.radius) };
        let level = if is_box { first.abs() + second.abs() } else { (first * first + second * second).map(f64::sqrt) };
        let reach = (level + up.abs()) * self.radius;
        (Aabb { min: min - reach, max: max + reach }, 0.0)
    }

    #[inline(always)]
    pub fn bounds(&self) -> Aabb {
        let (core, distance) = self.core();
        core.padded(distance)
    }
}

/// Where a character is likely to look during a tick. It shapes what is gathered, and never a result.
pub(crate) struct Outlook {
    /// Its shape as the motor found it.
    pub home: Capsule,
    /// How far it is likely to go.
    pub heading: DVec3,
    /// How far up or down a step may take it.
    pub reach: f64,
}
