use glam::DVec3;
use serde::{Deserialize, Serialize};

use crate::modes::{Context, Game, Mode, Next, Traits};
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
        Traits::AIRBORNE
    }

    fn fallback(_: &mut Context<'_, G>) -> Option<Self> {
        Some(Self::default())
    }

    fn step(&mut self, context: &mut Context<'_, G>, dt: f64) -> Next<G> {
        context.try_jump();
        let (config, top_speed, mut wish) = (context.config, context.top_speed(), context.wish());
        let motor = &mut context.motor;
        let (up, velocity) = (motor.up(), motor.velocity());
        let is_steep_face = |hit: &Hit| hit.normal.dot(up) > 1e-3;
        // Pushing into a steep face would slow the way down it, and with enough air control would stop it.
        if self.is_on_steep_face
            && wish != DVec3::ZERO
            && !config.air.surf
            && let Some(face) = motor.nearest_surface(0.01, is_steep_face)
        {
            let outward = math::across(face.normal, up).normalize_or_zero();
            wish -= outward * wish.dot(outward).min(0.0);
        }
        let level = models::air(config, math::across(velocity, up), wish, top_speed, dt);
        let rise = velocity.dot(up);
        let rise = (rise - motor.gravity() * dt).max(rise.min(-config.air.max_fall_speed));
        let moved = motor.fall(level + up * rise, dt);
        self.is_on_steep_face = moved.hit.is_some_and(|hit| is_steep_face(&hit));
        if motor.state().is_grounded() { Next::leave(dt * (1.0 - moved.fraction)) } else { Next::stay() }
    }
}
