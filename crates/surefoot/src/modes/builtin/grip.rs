//! The edge that a hanging character's hands hold.
//!
//! A sphere a little wider than the capsule is lowered down its axis. Where that comes to rest is the nearest point of
//! the edge, which goes round corners by itself.

use glam::DVec3;

use super::ledge::{self, Face, Route};
use super::route::CLEARANCE;
use crate::config::CharacterShape;
use crate::{BodyId, Capsule, Motor, math};

/// Hands reach an edge that is this many metres from the capsule's side.
const ARM: f64 = 0.15;
/// Hands need this many metres of room above an edge, and this many in from it.
const ROOM: (f64, f64) = (0.15, 0.08);
/// The lowest edge that is held, as a share of the standing height.
const LOWEST: f64 = 0.75;
/// In a corner, the edge that the character leans toward counts as this many metres nearer.
pub(super) const LEAN: f64 = 0.03;

/// A point of an edge that can be held.
#[derive(Clone, Copy)]
pub(super) struct Grip {
    pub body: BodyId,
    pub point: DVec3,
    /// The level direction from the edge to the character.
    pub outward: DVec3,
}

impl Grip {
    /// The nearest edge in reach of a character whose feet were at `feet`.
    pub fn near(motor: &mut Motor<'_>, feet: DVec3) -> Option<Self> {
        let (up, radius, height) = (motor.up(), motor.state().radius(), motor.standing_height());
        // A fast fall must not pass the edge between two ticks.
        let fallen = (-motor.velocity().dot(up)).max(0.0) * motor.tick().dt();
        let (lowest, highest) = (LOWEST * height, height + motor.config().hang.reach + fallen + CLEARANCE);
        // A box may hang by a corner.
        let arm = ARM + if motor.state().shape() == CharacterShape::Box { 0.5 * radius } else { 0.0 };
        let hands = Capsule::sphere(feet + up * (highest + radius + arm), radius + arm);
        let edge = motor.cast_capsule(hands, up * (lowest - highest - radius - arm)).filter(|hit| !hit.is_character)?;
        let (outward, distance) = math::across(feet - edge.point, up).normalize_and_length();
        if distance < 0.5 * radius || !(lowest..=highest).contains(&(edge.point - feet).dot(up)) {
            return None;
        }
        // A seam in a wall is an edge too, and a bevelled edge has its top further in.
        let above = edge.point + up * ROOM.0;
        let has_room = motor.cast_ray(above + outward * distance, outward * -(distance + ROOM.1)).is_none();
        let has_top = motor.is_walkable(edge.surface_normal)
            || (motor.cast_ray(above - outward * ROOM.1, up * (-2.0 * ROOM.0)))
                .is_some_and(|top| motor.is_walkable(top.surface_normal));
        (has_room && has_top).then_some(Self { body: edge.body, point: edge.point, outward })
    }

    /// The route onto the ledge that is held on the `inward` side.
    pub fn pull_up(motor: &mut Motor<'_>, inward: DVec3) -> Option<Route> {
        let feet = motor.position();
        let Self { point, outward, .. } = Self::near(motor, feet + inward * LEAN)?;
        let (height, spread) = ((point - feet).dot(motor.up()), motor.state().radius() + ROOM.0);
        let face = Face { inward: -outward, distance: (feet - point).dot(outward) };
        ledge::route_over(motor, face, height - spread..=height + spread)
    }
}
