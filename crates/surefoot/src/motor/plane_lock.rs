//! The plane lock. Moves and their contacts are kept in the plane, and whatever else took the character out is undone.

use glam::DVec3;

use super::Motor;
use crate::collision::QueryMask;
use crate::geometry::math;
use crate::limits;
use crate::tolerances::{ESCAPE_SPEED, LEAST_IN_PLANE, TINY};

const ROUNDS: usize = 4;

impl Motor<'_> {
    /// A vector without its part across the plane that the character is locked to, if there is one.
    #[inline]
    pub(crate) fn in_plane(&self, vector: DVec3) -> DVec3 {
        self.query.standpoint().plane.map_or(vector, |plane| math::across(vector, plane))
    }

    /// Takes back what a base, a wind or a pusher moved it out of its plane, as far as there is room.
    #[inline]
    pub(super) fn return_to_plane(&mut self) {
        let Some(plane) = self.query.standpoint().plane else {
            self.state.off_plane = 0.0;
            return;
        };
        let (before, from) = (f64::from(self.state.off_plane), self.outcome.from.position);
        let offset = |motor: &Self| before + (motor.state.position - from).dot(plane);
        let most = ((offset(self) - before).abs() + ESCAPE_SPEED * self.dt).min(limits::MOVE);
        let (goal, mut share) = (offset(self) - offset(self).clamp(-most, most), 1.0);
        // Ground that slopes sideways lets only a share of the move by, so the next round asks for that much more.
        for _ in 0..ROUNDS {
            let start = offset(self);
            let asked = (goal - start) / share;
            if asked.abs() <= TINY {
                break;
            }
            self.slide_position(plane * asked, QueryMask::ALL);
            share = (offset(self) - start) / asked;
            if share < LEAST_IN_PLANE {
                break;
            }
        }
        self.state.off_plane = offset(self).clamp(-limits::COORDINATE, limits::COORDINATE) as f32 + 0.0;
        self.state.velocity = math::across(self.state.velocity, plane);
        self.state.base_velocity = math::across(self.state.base_velocity, plane);
    }
}
