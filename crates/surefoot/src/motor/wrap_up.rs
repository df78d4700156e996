//! The end of a tick: the base, volumes, lean and what is reported.

use glam::{DVec3, Vec3};

use super::Motor;
use crate::character::{ContactKind, Event, Impulse};
use crate::geometry::math;
use crate::limits;

impl Motor<'_> {
    /// `intent` is the velocity that the input asks for, which is what pushes crates.
    pub(crate) fn wrap_up(&mut self, intent: DVec3) {
        self.choose_base();
        self.track_volumes();
        self.lean();
        self.tidy();
        match self.state.ground() {
            Some(floor) => self.outcome.contacts.push(floor),
            None if self.notes.was_grounded => self.outcome.emit(Event::LeftGround),
            None => {}
        }
        if !self.scene.is_still(&self.state.capsule().bounds()) {
            self.push_bodies(intent);
        }
        self.scene.cache.clear = self.notes.is_clear.then(|| self.state.capsule());
        self.outcome.to = self.state.placement();
    }

    /// A spawn reports nothing.
    pub(crate) fn wrap_up_spawn(&mut self) {
        self.outcome.restart(self.state.placement());
        self.tidy();
    }

    #[inline]
    fn lean(&mut self) {
        if self.notes.lean_to.is_none() && self.state.lean == Vec3::ZERO && self.state.body_turn == 0 {
            return;
        }
        let (up, forward, most) = (self.state.up, self.state.forward, self.config.slide.lean_rate * self.dt);
        let (body_up, heading) = self.notes.lean_to.unwrap_or((up, forward));
        self.state.lean = (math::turn_toward(self.state.body_up(), body_up, most) - up).as_vec3() + 0.0;
        let (turn, wanted) = (
            f64::from(self.state.body_turn) / 100.0,
            math::atan2(forward.cross(heading).dot(up), forward.dot(heading)),
        );
        let (change, most) = (libm::remainder(wanted - turn, 360.0), self.config.facing.turn_rate * self.dt);
        let turn = if change.abs() <= most { wanted } else { libm::remainder(turn + most.copysign(change), 360.0) };
        self.state.body_turn = libm::round(turn * 100.0) as i16;
    }

    /// Keeps the state within the limits, and turns -0 into 0: which of them `min` and `max` give differs by machine.
    #[inline]
    fn tidy(&mut self) {
        if !limits::is_within(self.state.position, limits::COORDINATE) {
            self.state.position =
                self.state.position.clamp(DVec3::splat(-limits::COORDINATE), DVec3::splat(limits::COORDINATE));
            self.notes.is_clear = false;
            self.outcome.emit(Event::CutShort);
        }
        self.state.position += 0.0;
        self.state.forward += 0.0;
        self.state.velocity = self.bounded(self.state.velocity, limits::SPEED) + 0.0;
        self.state.frame = self.bounded(self.state.frame, limits::SPEED) + 0.0;
        if let Some(footing) = &mut self.state.footing {
            (footing.normal, footing.tread, footing.offset) =
                (footing.normal + 0.0, footing.tread + 0.0, footing.offset + 0.0);
        }
    }

    fn push_bodies(&mut self, intent: DVec3) {
        let (up, collision) = (self.state.up, &self.config.collision);
        let mut force_left = collision.push_force;
        for place in 0..self.outcome.contacts.len() {
            let contact = self.outcome.contacts[place];
            let Some(mass) = self.body(contact.body).and_then(|view| view.body.mass()) else { continue };
            let impulse = if contact.kind == ContactKind::Floor {
                up * (-collision.mass * self.gravity().max(0.0) * self.dt)
            } else if self.state.base() == Some(contact.body) {
                // Pushing the raft that one stands on moves nothing.
                continue;
            } else {
                let inward = -math::across(contact.normal, up).normalize_or_zero();
                let closing = (intent - self.velocity_of(contact.body, contact.point)).dot(inward);
                // Without input into it, what a body does to the character is the physics engine's business.
                let force =
                    if intent.dot(inward) > 0.0 { (mass * closing / self.dt).clamp(0.0, force_left) } else { 0.0 };
                force_left -= force;
                inward * (force * self.dt)
            };
            if impulse != DVec3::ZERO {
                let _ = self.outcome.impulses.try_push(Impulse { body: contact.body, point: contact.point, impulse });
            }
        }
    }
}
