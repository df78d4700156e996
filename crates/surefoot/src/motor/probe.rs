//! Questions that a mode may ask without moving.

use glam::DVec3;

use super::Motor;
use crate::collision::QueryMask;
use crate::geometry::Capsule;
use crate::limits;
use crate::tolerances::{FIT_SLACK, SKIN};
use crate::world::{BodyId, Hit};

impl Motor<'_> {
    /// What the character would first touch if it moved.
    #[doc(alias = "test_move")]
    pub fn sweep(&mut self, displacement: DVec3) -> Option<Hit> {
        self.cast_capsule(self.state.capsule(), displacement)
    }

    /// What another capsule would first touch. It stops 4 mm short of the surface, as the character does.
    pub fn cast_capsule(&mut self, capsule: Capsule, displacement: DVec3) -> Option<Hit> {
        self.cast_masked(capsule, displacement, self.mask_at(capsule.low))
    }

    /// The first surface within 4 mm of the line from `origin` to `origin + reach`. Other characters do not count.
    pub fn cast_ray(&mut self, origin: DVec3, reach: DVec3) -> Option<Hit> {
        self.cast_masked(Capsule::sphere(origin, 0.0), reach, QueryMask::BODIES)
    }

    /// The nearest surface within `reach` metres of the capsule that `accept` passes, up to a reach of 10 m. Its
    /// `distance` is the gap.
    pub fn nearest_surface(&mut self, reach: f64, mut accept: impl FnMut(&Hit) -> bool) -> Option<Hit> {
        let reach = if reach > 0.0 { reach.min(10.0) } else { 0.0 };
        let contacts = self.query.touching(self.state.capsule(), reach, QueryMask::ALL, false);
        contacts
            .iter()
            .map(|contact| Hit { distance: contact.gap.max(0.0), ..contact.hit(0.0) })
            .find(|hit| accept(hit))
    }

    /// Whether the character's shape, at this height, would overlap nothing with its feet at `feet`.
    pub fn fits(&mut self, feet: DVec3, height: f64) -> bool {
        self.capsule_fits(self.state.capsule_at(feet, height))
    }

    /// Whether a capsule would overlap nothing.
    pub fn capsule_fits(&mut self, capsule: Capsule) -> bool {
        let mask = self.mask_at(capsule.low);
        capsule.checked().is_ok() && self.query.touching(capsule, -SKIN - FIT_SLACK, mask, true).is_empty()
    }

    /// Plays `moves` and then takes them back, with all that they reported, to learn where a longer move would end. The
    /// character is this many metres tall for them, if there is room, and meets no other characters.
    #[doc(alias = "FScopedMovementUpdate", alias = "RevertMove")]
    pub fn rehearse<T>(&mut self, height: f64, moves: impl FnOnce(&mut Self) -> T) -> T {
        let before = (*self.state, *self.ride, *self.flags, *self.requests, self.outcome.clone());
        let mut planes = Vec::new();
        self.query.swap_planes(&mut planes);
        if height.is_finite() {
            self.adjust_height(height.min(limits::MOVE).max(2.0 * self.state.radius), false);
        }
        let result = moves(self);
        self.query.swap_planes(&mut planes);
        (*self.state, *self.ride, *self.flags, *self.requests, *self.outcome) = before;
        result
    }

    /// The velocity of a body's point, or of a character nearby, in m/s, in the same frame as the character's own
    /// [`velocity`](Self::velocity). It is zero for the base, and for a point that is not finite.
    pub fn velocity_of(&self, body: BodyId, point: DVec3) -> DVec3 {
        if self.state.base() == Some(body) || !limits::is_within(point, 2.0 * limits::COORDINATE) {
            return DVec3::ZERO;
        }
        let of_body = self.body(body).map(|view| view.velocity_at(point, self.query.tick.dt()));
        let neighbour = || self.query.separating_planes().iter().find(|plane| plane.primitive.body == body);
        let own = of_body.or_else(|| Some(neighbour()?.velocity)).unwrap_or_default();
        own.clamp_length_max(limits::SPEED) - self.state.base_velocity
    }

    /// What a probe that starts at `low` meets. Another character is a whole plane, which is right only near this one.
    pub(super) fn mask_at(&self, low: DVec3) -> QueryMask {
        if low.distance(self.state.capsule().low) <= self.state.radius { QueryMask::ALL } else { QueryMask::BODIES }
    }

    fn cast_masked(&mut self, capsule: Capsule, displacement: DVec3, mask: QueryMask) -> Option<Hit> {
        let displacement = Some(self.bounded(displacement, limits::MOVE)).filter(|motion| *motion != DVec3::ZERO)?;
        Some(self.query.cast(capsule.checked().ok()?, displacement, mask)?.hit(displacement.length()))
    }
}
