//! The end of a tick: the base, volumes, lean and what is reported.

use glam::{DVec3, Vec3};

use super::Motor;
use crate::data::Event;
use crate::geometry::math;
use crate::limits;

impl Motor<'_> {
    /// Ends a tick. `intent` is the velocity that the input asks for, which is what pushes crates.
    pub(crate) fn wrap_up(&mut self, intent: DVec3) {
        self.track_wall_jump();
        self.choose_base();
        self.return_to_plane();
        self.track_volumes();
        self.lean();
        self.tidy();
        self.report_ground(self.flags.was_grounded);
        let massless_base = self.ride.base.filter(|base| !base.has_mass).map(|base| base.body);
        if self.outcome.contacts.iter().any(|contact| Some(contact.body) != massless_base) {
            self.push_bodies(intent);
        }
        self.outcome.to = self.state.placement();
    }

    /// Lists the floor as the last contact, or reports that it was lost.
    #[inline]
    pub(super) fn report_ground(&mut self, was_grounded: bool) {
        match self.state.ground() {
            Some(floor) => self.outcome.contacts.push(floor),
            None if was_grounded => self.outcome.emit(Event::LeftGround),
            None => {}
        }
    }

    /// Ends a spawn, which reports nothing.
    pub(crate) fn wrap_up_spawn(&mut self) {
        self.outcome.restart(self.state.placement());
        self.tidy();
    }

    /// Keeps the state within the limits, and turns -0 into 0: which of them `min` and `max` give differs by machine.
    #[inline]
    pub(super) fn tidy(&mut self) {
        if !limits::is_within(self.state.position, limits::COORDINATE) {
            self.state.position =
                self.state.position.clamp(DVec3::splat(-limits::COORDINATE), DVec3::splat(limits::COORDINATE));
            self.outcome.emit(Event::CutShort);
        }
        self.state.position += 0.0;
        self.state.forward += 0.0;
        self.state.velocity = self.bounded(self.state.velocity, limits::SPEED) + 0.0;
        self.state.base_velocity = self.bounded(self.state.base_velocity, limits::SPEED) + 0.0;
        if let Some(ground) = &mut self.state.ground {
            (ground.normal, ground.surface_normal, ground.offset) =
                (ground.normal + 0.0, ground.surface_normal + 0.0, ground.offset + 0.0);
        }
    }

    /// Turns the drawn body toward what the mode asked for, or upright.
    #[inline]
    fn lean(&mut self) {
        if self.requests.lean_to.is_none() && self.state.lean == Vec3::ZERO && self.state.body_turn == 0 {
            return;
        }
        let (up, forward, most) = (self.state.up, self.state.forward, self.config.slide.lean_rate * self.dt);
        let (body_up, heading) = self.requests.lean_to.unwrap_or((up, forward));
        self.state.lean = (math::turn_toward(self.state.body_up(), body_up, most) - up).as_vec3() + 0.0;
        let (turn, wanted) = (f64::from(self.state.body_turn) / 100.0, math::angle_about(up, forward, heading));
        let (change, most) = (libm::remainder(wanted - turn, 360.0), self.config.facing.turn_rate * self.dt);
        let turn = if change.abs() <= most { wanted } else { libm::remainder(turn + most.copysign(change), 360.0) };
        self.state.body_turn = libm::round(turn * 100.0) as i16;
    }
}
