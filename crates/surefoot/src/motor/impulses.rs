//! What passes between the character and bodies that have a mass.
//!
//! A body that runs into the character collides with it as with any other mass, and gets an impulse back. One that is
//! as heavy as the character then drives it on, against `push_force`. A lighter one moves it only by its share of their
//! two masses, and cannot crush it. The character's weight and its own pushing are impulses too.

use arrayvec::ArrayVec;
use glam::DVec3;

use super::Motor;
use crate::collision::{ContactPoint, QueryMask, Source};
use crate::data::{ContactKind, Impulse};
use crate::geometry::{Capsule, math};
use crate::tolerances::{EASING_OUT, PRESSED, SKIN};
use crate::world::nearest_to_body;

/// How many bodies are answered in a tick. The other impulses are kept for the character's own push and weight.
const MOST_BLOWS: usize = 2;

impl Motor<'_> {
    /// Whether a contact is with a body that is too light to push the character out of its way.
    pub(super) fn gives_way(&self, contact: &ContactPoint) -> bool {
        self.striking_mass(contact).is_some_and(|mass| mass < self.config.collision.mass)
    }

    /// The mass of the body that is touched, unless it holds the character up.
    fn striking_mass(&self, contact: &ContactPoint) -> Option<f64> {
        let is_underfoot = self.is_walkable(contact.normal) && contact.gap > -0.5 * self.state.radius;
        if contact.source != Source::Moving || is_underfoot || self.state.base() == Some(contact.body) {
            return None;
        }
        self.body(contact.body)?.body.mass()
    }

    /// Answers the bodies that have run into the character. `before` is its capsule at the start of the tick.
    pub(super) fn take_blows(&mut self, before: Capsule) {
        let found = self.query.touching(self.state.capsule(), PRESSED, QueryMask::MOVING, true);
        let mut contacts = ArrayVec::<ContactPoint, 8>::new();
        for contact in found {
            if contacts.iter().all(|deeper| deeper.body != contact.body) {
                let _ = contacts.try_push(*contact);
            }
        }
        let (own_mass, most) = (self.config.collision.mass, self.config.collision.push_force * self.dt);
        for contact in &contacts {
            let Some(mass) = self.striking_mass(contact) else { continue };
            let (normal, share) = (contact.normal, mass / (mass + own_mass));
            // Walking into a body is the character's own push, which is made at the end of the tick.
            let speed = self.velocity_of(contact.body, contact.point).dot(normal);
            let closing = (speed - self.state.velocity.dot(normal).max(0.0)).max(0.0);
            let blow = own_mass * share * closing;
            let size = if mass >= own_mass {
                if self.was_touching(before, contact) { blow.min(most) } else { blow }
            } else if contact.gap < -PRESSED {
                let held = if self.state.is_grounded() { self.state.up } else { DVec3::ZERO };
                let shove = math::across(normal, held) * (share * closing * self.dt).min(-contact.gap);
                self.slide_position(shove, QueryMask::BODIES);
                self.note_contact(&contact.hit(0.0));
                let easing = EASING_OUT.min(-contact.gap / self.dt) + speed.min(0.0);
                blow + (mass * easing).clamp(0.0, most)
            } else {
                blow
            };
            if size > 0.0 && self.outcome.impulses.len() < MOST_BLOWS {
                let (body, point) = (contact.body, contact.point);
                self.outcome.impulses.push(Impulse { body, point, impulse: normal * -size, is_reaction: true });
            }
        }
    }

    /// Whether the body of a contact was against the character already, or would have been but for its last move.
    fn was_touching(&self, before: Capsule, contact: &ContactPoint) -> bool {
        let reach = SKIN + PRESSED + self.state.velocity.dot(contact.normal).max(0.0) * self.dt;
        self.body(contact.body).is_some_and(|mut view| {
            view.end = view.start;
            nearest_to_body(&view, &before.grown(reach)).is_some()
        })
    }

    /// Gives bodies the character's weight, and the push of a walk at the velocity `intent`.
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
                let force =
                    if intent.dot(inward) > 0.0 { (mass * closing / self.dt).clamp(0.0, force_left) } else { 0.0 };
                force_left -= force;
                inward * (force * self.dt)
            };
            if impulse != DVec3::ZERO {
                let (body, point) = (contact.body, contact.point);
                let _ = self.outcome.impulses.try_push(Impulse { body, point, impulse, is_reaction: false });
            }
        }
    }
}
