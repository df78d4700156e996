//! The rule that keeps one wall from being climbed by jumping off it and steering back.

use glam::DVec3;

use super::Motor;
use crate::data::WallJump;
use crate::geometry::math;
use crate::tolerances::SAME_WALL;

impl Motor<'_> {
    /// Notes a jump off a wall with this normal, and gives as much of its upward `speed` as it may have, in m/s.
    ///
    /// Jumps in a row off walls that face the same way go no higher than the first of them. The ground, or holding on
    /// to anything but a wall, ends the row.
    pub fn wall_jump_speed(&mut self, normal: DVec3, speed: f64) -> f64 {
        let (gravity, speed) = (self.gravity(), self.bounded(self.state.up * speed, crate::limits::SPEED).length());
        let Some(normal) = math::across(normal, self.state.up).try_normalize().filter(|_| gravity > 0.0) else {
            return speed;
        };
        let (normal, apex) = (normal.as_vec3(), (speed * speed / (2.0 * gravity)).min(WallJump::HIGHEST));
        let last = self.state.wall_jump.filter(|last| last.normal.dot(normal) > SAME_WALL);
        self.state.wall_jump = Some(WallJump { normal, headroom: last.map_or(apex as f32, |last| last.headroom) });
        last.map_or(speed, |last| speed.min((2.0 * gravity * f64::from(last.headroom).max(0.0)).sqrt()))
    }

    /// Takes the tick's own rise off the headroom, so that a wall on a lift is the same as one at rest.
    #[inline]
    pub(super) fn track_wall_jump(&mut self) {
        let Some(last) = &mut self.state.wall_jump else { return };
        let travel = self.state.position - self.outcome.from.position - self.state.base_velocity * self.dt;
        let headroom = f64::from(last.headroom) - travel.dot(self.state.up);
        last.headroom = headroom.clamp(-WallJump::HIGHEST, WallJump::HIGHEST) as f32 + 0.0;
    }
}
