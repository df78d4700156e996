//! Falling: air control and gravity, until a landing.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use crate::modes::{Context, Game, Mode, Next, Role, Traits};
use crate::tolerances::{IN_TOUCH, STEEP_FACE};
use crate::{Hit, math, models};

/// In the air, rising or falling. Its name is `"falling"`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Falling {
    is_on_steep_face: bool,
}

impl<G: Game> Mode<G> for Falling {
    fn name(&self) -> &'static str {
        "falling"
    }

    fn traits(&self) -> Traits {
        Traits::AIRBORNE.with_role(Role::Fall)
    }

    fn fallback(_: &mut Context<'_, G>) -> Option<Self> {
        Some(Self::default())
    }

    fn step(&mut self, context: &mut Context<'_, G>, dt: f64) -> Next<G> {
        context.try_jump();
        let (config, top_speed, mut wish) = (context.config, context.top_speed(), context.wish());
        let motor = &mut context.motor;
        let (up, velocity) = (motor.up(), motor.velocity());
        let is_steep_face = |hit: &Hit| hit.normal.dot(up) > STEEP_FACE;
        // Pushing into a steep face would slow the way down it, and with enough air control would stop it.
        if self.is_on_steep_face
            && wish != DVec3::ZERO
            && !config.air.surf
            && let Some(face) = motor.nearest_surface(IN_TOUCH, is_steep_face)
        {
            let outward = math::across(face.normal, up).normalize_or_zero();
            wish -= outward * wish.dot(outward).min(0.0);
        }
        let level = models::air(config, math::across(velocity, up), wish, top_speed, dt);
        let rise = velocity.dot(up);
        let pulled = rise - motor.gravity() * dt;
        // Only the part of the pull that comes after the apex is heavier.
        let downward = (rise.min(0.0) - pulled).max(0.0) * (config.jump.fall_gravity_scale - 1.0);
        let rise = (pulled - downward).max(rise.min(-config.air.max_fall_speed));
        let moved = motor.fall(level + up * rise, dt);
        self.is_on_steep_face = moved.hit.is_some_and(|hit| is_steep_face(&hit));
        if motor.state().is_grounded() { Next::leave(dt * (1.0 - moved.fraction)) } else { Next::stay() }
    }
}
