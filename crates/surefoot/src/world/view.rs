//! What a world hands over.

use std::sync::atomic::{AtomicU64, Ordering};

use glam::DVec3;

use super::{Body, BodyId};
use crate::geometry::{Aabb, Pose, math};

/// A body during one tick.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct BodyView<'a> {
    /// Its id.
    pub id: BodyId,
    /// Its shape and surface. The poses here count, not the one that the body was built with.
    pub body: &'a Body,
    /// Its pose when the tick starts.
    pub start: Pose,
    /// Its pose when the tick ends.
    pub end: Pose,
    /// Whether it appeared or jumped during the tick. It then carries nobody, and `start` equals `end`.
    pub is_cut: bool,
}

impl<'a> BodyView<'a> {
    /// A body that moves smoothly from `start` to `end`, or rests if they are equal.
    #[inline]
    pub fn new(id: BodyId, body: &'a Body, start: Pose, end: Pose) -> Self {
        Self { id, body, start, end, is_cut: false }
    }

    /// A body that appeared at `pose`, or jumped there.
    pub fn cut(id: BodyId, body: &'a Body, pose: Pose) -> Self {
        Self { id, body, start: pose, end: pose, is_cut: true }
    }

    /// Whether its pose changes during the tick.
    #[inline]
    pub fn moves(&self) -> bool {
        self.start != self.end
    }

    /// A box that holds it throughout the tick.
    pub fn swept_bounds(&self) -> Aabb {
        let local = self.body.shape().bounds();
        let at_end = local.posed(&self.end);
        if !self.moves() {
            return at_end;
        }
        // A turning point leaves the chord between its two places by at most this.
        let bulge = self.body.shape().reach() * (1.0 - self.start.rotation.dot(self.end.rotation).abs()).max(0.0);
        at_end.union(local.posed(&self.start)).padded(bulge)
    }

    /// Whether its [swept bounds](Self::swept_bounds) meet a box. Where it ends usually settles that.
    #[inline]
    pub(crate) fn meets(&self, bounds: &Aabb) -> bool {
        self.body.shape().bounds().posed(&self.end).intersects(bounds) || self.swept_bounds().intersects(bounds)
    }

    /// How far the body's point that starts the tick at `point` travels, in metres.
    #[inline]
    pub fn travel_from(&self, point: DVec3) -> DVec3 {
        let shift = self.end.position - self.start.position;
        if self.start.rotation == self.end.rotation {
            return shift;
        }
        shift + (self.end.rotation * self.start.point_to_local(point) - (point - self.start.position))
    }

    /// The mean velocity over a tick of `dt` seconds of the body's point that ends it at `point`, in metres a second.
    /// A belt's surface velocity is no part of it.
    #[inline]
    pub fn velocity_at(&self, point: DVec3, dt: f64) -> DVec3 {
        if !self.moves() || dt <= 0.0 {
            return DVec3::ZERO;
        }
        Self { start: self.end, end: self.start, ..*self }.travel_from(point) / -dt
    }

    /// The same view with a belt's motion added, as if the body itself had made it.
    pub(crate) fn with_surface_motion(&self, dt: f64) -> Self {
        let (velocity, spin) = (self.body.surface_velocity(), self.body.surface_spin());
        let mut view = *self;
        view.end.position += self.end.rotation * (velocity * dt);
        if spin != DVec3::ZERO {
            view.end.rotation = self.end.rotation * math::turn_by(spin * dt);
        }
        view
    }
}

/// Names one set of fixed bodies. No two calls of [`Revision::fresh`] in a process give the same one, so a character
/// that is moved to another world notices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Revision(u64);

impl Revision {
    /// One that has not been used.
    pub fn fresh() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}
