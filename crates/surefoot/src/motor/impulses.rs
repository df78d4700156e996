//! What the character's weight and pushing give to dynamic bodies.

use glam::DVec3;

use super::Motor;
use crate::character::{ContactKind, Impulse};
use crate::geometry::math;

impl Motor<'_> {
    pub(super) fn push_bodies(&mut self, intent: DVec3) {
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
