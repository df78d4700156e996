//! Walking: jump if that is asked for, accelerate by the ground model, and walk.

use serde::{Deserialize, Serialize};

use crate::modes::{Context, Game, Mode, Next, Role, Traits};
use crate::{math, models};

/// On the ground: walking, sprinting and crouching. Its name is `"walking"`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Walking {}

impl<G: Game> Mode<G> for Walking {
    fn name(&self) -> &'static str {
        "walking"
    }

    fn traits(&self) -> Traits {
        Traits::GROUNDED.with_role(Role::Walk)
    }

    fn fallback(context: &mut Context<'_, G>) -> Option<Self> {
        context.motor.state().is_grounded().then_some(Self {})
    }

    #[inline]
    fn step(&mut self, context: &mut Context<'_, G>, dt: f64) -> Next<G> {
        if context.motor.gravity() < 0.0 {
            context.motor.leave_ground();
        }
        if !context.motor.state().is_grounded() || context.try_jump() {
            return Next::leave(dt);
        }
        let (wish, top_speed, motor) = (context.wish(), context.top_speed(), &mut context.motor);
        let velocity = math::across(motor.velocity(), motor.up());
        let motion = models::ground(&context.config.walk, velocity, wish, top_speed, motor.grip(), dt);
        motor.set_velocity(motion.velocity);
        let moved = motor.walk_guarded(motion.displacement);
        if motor.state().is_grounded() { Next::stay() } else { Next::leave(dt * (1.0 - moved.fraction)) }
    }
}
