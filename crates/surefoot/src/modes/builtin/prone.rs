//! Lying down: a low capsule and a slow walk, after crouch has been held.

use serde::{Deserialize, Serialize};

use crate::modes::{Context, Game, Mode, Next, Role, Stance, Traits};
use crate::tolerances::HOLD_SLACK;
use crate::{Button, Config, Timer, math, models};

/// The hold timer runs this many seconds past the hold time, so that a finished hold differs from none.
const GRACE: f64 = 1.0;

/// Lying down. Its name is `"prone"`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Prone {
    height: f64,
}

impl Prone {
    fn new(config: &Config) -> Self {
        Self { height: config.prone.height.min(config.crouch_height) }
    }
}

impl<G: Game> Mode<G> for Prone {
    fn name(&self) -> &'static str {
        "prone"
    }

    fn traits(&self) -> Traits {
        Traits::GROUNDED.with_stance(Stance::Height(self.height)).with_role(Role::Prone)
    }

    #[inline]
    fn entry(context: &mut Context<'_, G>) -> Option<Self> {
        let config = context.config;
        if !config.prone.enabled || !context.input.is_held(Button::CROUCH) || context.role() == Some(Role::Prone) {
            return None;
        }
        if context.is_pressed(Button::CROUCH) {
            context.motor.timers_mut().set(Timer::CrouchHold, config.prone.hold_time + GRACE);
        }
        let state = context.motor.state();
        let is_due = state.timers().is_running(Timer::CrouchHold)
            && state.timers().left(Timer::CrouchHold) <= GRACE + HOLD_SLACK;
        (is_due && state.is_grounded()).then(|| Self::new(config))
    }

    /// After a drop inside a crawlway there is no room for anything else.
    #[inline]
    fn fallback(context: &mut Context<'_, G>) -> Option<Self> {
        let (config, motor) = (context.config, &mut context.motor);
        let is_low =
            config.prone.enabled && motor.state().is_grounded() && motor.state().height() < motor.crouch_height();
        (is_low && !motor.fits(motor.position(), motor.crouch_height())).then(|| Self::new(config))
    }

    fn enter(&mut self, context: &mut Context<'_, G>) {
        context.consume(Button::CROUCH);
        context.motor.timers_mut().set(Timer::CrouchHold, 0.0);
        if context.role() == Some(Role::Slide) {
            let velocity = context.motor.velocity();
            context.motor.set_velocity(velocity + velocity.normalize_or_zero() * context.config.prone.slide_impulse);
        }
    }

    fn step(&mut self, context: &mut Context<'_, G>, dt: f64) -> Next<G> {
        if context.motor.gravity() < 0.0 {
            context.motor.leave_ground();
        }
        if !context.motor.state().is_grounded() {
            return Next::leave(dt);
        }
        let wants_to_stand = context.consume(Button::JUMP) || !context.config.prone.enabled;
        let wants_to_kneel = context.consume(Button::CROUCH);
        let (feet, crouch_height) = (context.motor.position(), context.motor.crouch_height());
        if (wants_to_stand || wants_to_kneel) && context.motor.fits(feet, crouch_height) {
            context.set_crouch_toggle(!wants_to_stand);
            return Next::leave(dt);
        }
        let (config, wish, motor) = (context.config, context.wish(), &mut context.motor);
        let (velocity, top_speed) =
            (math::across(motor.velocity(), motor.up()), config.prone.speed * motor.state().speed_scale());
        let motion = match velocity.length() > 1.01 * top_speed {
            true => models::approach(velocity, wish * top_speed, config.prone.braking * motor.grip(), dt),
            false => models::ground(&config.walk, velocity, wish, top_speed, motor.grip(), dt),
        };
        motor.set_velocity(motion.velocity);
        let moved = motor.walk_guarded(motion.displacement);
        if motor.state().is_grounded() { Next::stay() } else { Next::leave(dt * (1.0 - moved.fraction)) }
    }
}
