//! Flying: velocity approaches the input in three dimensions, with no gravity.

use serde::{Deserialize, Serialize};

use crate::modes::{Context, Game, Mode, Next, Stance, Traits};
use crate::{Button, models};

/// Free flight, with or without collision. Its name is `"flying"`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Flying {
    is_ghost: bool,
}

impl<G: Game> Mode<G> for Flying {
    fn name(&self) -> &'static str {
        "flying"
    }

    fn traits(&self) -> Traits {
        let traits = Traits::AIRBORNE.with_stance(Stance::Standing).uninterruptible().without_gravity();
        if self.is_ghost { traits.without_collision() } else { traits }
    }

    #[inline]
    fn entry(context: &mut Context<'_, G>) -> Option<Self> {
        let fly = &context.config.fly;
        (fly.enabled && context.is_pressed(Button::FLY)).then_some(Self { is_ghost: fly.no_clip })
    }

    fn enter(&mut self, context: &mut Context<'_, G>) {
        context.consume(Button::FLY);
    }

    fn step(&mut self, context: &mut Context<'_, G>, dt: f64) -> Next<G> {
        let (fly, wish) = (&context.config.fly, context.free_wish());
        let (is_over, is_sprinting) =
            (context.consume(Button::FLY) || !fly.enabled, context.input.is_held(Button::SPRINT));
        let (capsule, motor) = (context.motor.state().capsule(), &mut context.motor);
        let is_turning_solid = self.is_ghost && (is_over || !fly.no_clip);
        self.is_ghost = if is_turning_solid { !motor.capsule_fits(capsule) } else { fly.no_clip };
        if is_over && !(is_turning_solid && self.is_ghost) {
            return Next::leave(dt);
        }
        let top_speed = motor.state().speed_scale() * if is_sprinting { fly.sprint_speed } else { fly.speed };
        let motion = models::approach(motor.velocity(), wish * top_speed, fly.acceleration, dt);
        motor.set_velocity(motion.velocity);
        motor.absorb_inherited_velocity();
        if self.is_ghost {
            motor.pass_through(motion.displacement);
        } else {
            motor.slide_along(motion.displacement);
        }
        Next::stay()
    }
}
