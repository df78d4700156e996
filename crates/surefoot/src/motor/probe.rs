//! Questions that a mode may ask without moving.

use glam::DVec3;

use super::scene::Against;
use super::{Motor, SKIN};
use crate::geometry::Capsule;
use crate::limits;
use crate::world::{BodyId, Hit};

impl Motor<'_> {
    /// What the character would first touch if it moved.
    pub fn sweep(&mut self, displacement: DVec3) -> Option<Hit> {
        self.cast_capsule(self.state.capsule(), displacement)
    }

    /// What another capsule would first touch. It stops 4 mm short of the surface, as the character does.
    pub fn cast_capsule(&mut self, capsule: Capsule, displacement: DVec3) -> Option<Hit> {
        let displacement = Some(self.bounded(displacement, limits::MOVE)).filter(|motion| *motion != DVec3::ZERO)?;
        let capsule = capsule.checked().ok()?;
        let touch = self.probing_from(capsule.low, |motor| motor.scene.cast(capsule, displacement, Against::All))?;
        Some(touch.hit(displacement.length()))
    }

    /// The first surface within 4 mm of the line from `origin` to `origin + reach`. Other characters do not count.
    pub fn cast_ray(&mut self, origin: DVec3, reach: DVec3) -> Option<Hit> {
        self.without_characters(|motor| motor.cast_capsule(Capsule::sphere(origin, 0.0), reach))
    }

    /// The nearest surface within `reach` metres of the capsule that `accept` passes, up to a reach of 10 m. Its
    /// `distance` is the gap.
    pub fn nearest_surface(&mut self, reach: f64, mut accept: impl FnMut(&Hit) -> bool) -> Option<Hit> {
        let reach = if reach > 0.0 { reach.min(10.0) } else { 0.0 };
        let touches = self.scene.touching(self.state.capsule(), reach, Against::All, false);
        touches.iter().map(|touch| Hit { distance: touch.gap.max(0.0), ..touch.hit(0.0) }).find(|hit| accept(hit))
    }

    /// Whether a capsule of the character's radius and this height would overlap nothing with its feet at `feet`.
    pub fn fits(&mut self, feet: DVec3, height: f64) -> bool {
        self.capsule_fits(Capsule::standing(feet, self.state.up, self.state.radius, height))
    }

    /// Whether a capsule would overlap nothing.
    pub fn capsule_fits(&mut self, capsule: Capsule) -> bool {
        let is_clear = |motor: &mut Self| motor.scene.touching(capsule, -SKIN - 1e-4, Against::All, true).is_empty();
        capsule.checked().is_ok() && self.probing_from(capsule.low, is_clear)
    }

    /// The velocity of a body's point, in m/s, in the same frame as the character's own
    /// [`velocity`](Self::velocity). It is zero for the base, and for a point that is not finite.
    pub fn velocity_of(&self, body: BodyId, point: DVec3) -> DVec3 {
        if self.state.base() == Some(body) || !limits::is_within(point, 2.0 * limits::COORDINATE) {
            return DVec3::ZERO;
        }
        let own = self.body(body).map_or(DVec3::ZERO, |view| view.velocity_at(point, self.scene.tick.dt()));
        own.clamp_length_max(limits::SPEED) - self.state.frame
    }

    /// Another character is a whole plane to this one, which is right only near the capsule.
    pub(super) fn probing_from<T>(&mut self, low: DVec3, probe: impl FnOnce(&mut Self) -> T) -> T {
        let is_near = low.distance(self.state.capsule().low) <= self.state.radius;
        if is_near { probe(self) } else { self.without_characters(probe) }
    }

    pub(super) fn without_characters<T>(&mut self, probe: impl FnOnce(&mut Self) -> T) -> T {
        let fences = std::mem::take(&mut self.scene.cache.fences);
        let answer = probe(self);
        self.scene.cache.fences = fences;
        answer
    }
}
