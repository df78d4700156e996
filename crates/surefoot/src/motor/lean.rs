//! How the drawn body leans and turns away from the capsule.

use glam::Vec3;

use super::Motor;
use crate::geometry::math;

impl Motor<'_> {
    #[inline]
    pub(super) fn lean(&mut self) {
        if self.notes.lean_to.is_none() && self.state.lean == Vec3::ZERO && self.state.body_turn == 0 {
            return;
        }
        let (up, forward, most) = (self.state.up, self.state.forward, self.config.slide.lean_rate * self.dt);
        let (body_up, heading) = self.notes.lean_to.unwrap_or((up, forward));
        self.state.lean = (math::turn_toward(self.state.body_up(), body_up, most) - up).as_vec3() + 0.0;
        let (turn, wanted) = (f64::from(self.state.body_turn) / 100.0, math::angle_about(up, forward, heading));
        let (change, most) = (libm::remainder(wanted - turn, 360.0), self.config.facing.turn_rate * self.dt);
        let turn = if change.abs() <= most { wanted } else { libm::remainder(turn + most.copysign(change), 360.0) };
        self.state.body_turn = libm::round(turn * 100.0) as i16;
    }
}
