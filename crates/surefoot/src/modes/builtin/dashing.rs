//! The dash: a constant velocity for a fixed time, along the ground or level through the air.

use serde::{Deserialize, Serialize};

use crate::modes::{Context, Game, Mode, Next, Role, Traits};
use crate::tolerances::{CLOCK_SLACK, NEAR_GROUND, RISING};
use crate::{Button, Timer, limits, math};

/// A dash that walls have slowed to this share of its speed is over.
const BLOCKED: f64 = 0.2;

/// A short burst of speed, on the ground or level through the air. Its name is `"dashing"`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dashing {
    time_left: f64,
    is_grounded: bool,
}

impl<G: Game> Mode<G> for Dashing {
    fn name(&self) -> &'static str {
        "dashing"
    }

    fn traits(&self) -> Traits {
        if self.is_grounded { Traits::GROUNDED } else { Traits::AIRBORNE }.uninterruptible()
    }

    #[inline]
    fn entry(context: &mut Context<'_, G>) -> Option<Self> {
        let dash = &context.config.dash;
        if !dash.enabled || !context.is_waiting(Button::DASH) {
            return None;
        }
        let wait = context.motor.state().timers().left(Timer::DashCooldown);
        context.motor.timers_mut().set(Timer::DashWaiting, wait);
        let (state, is_due) = (context.motor.state(), wait == 0.0);
        let is_free =
            matches!(context.role(), Some(Role::Walk | Role::Fall | Role::Slide | Role::WallRun | Role::WallSlide));
        let is_grounded = state.is_grounded();
        (is_due && is_free && (is_grounded || dash.in_air)).then_some(Self { time_left: dash.duration, is_grounded })
    }

    fn enter(&mut self, context: &mut Context<'_, G>) {
        let (dash, direction) = (&context.config.dash, context.wish().normalize_or(context.motor.state().forward()));
        context.motor.set_velocity(direction * dash.speed);
        context.motor.timers_mut().set(Timer::DashCooldown, dash.cooldown);
        context.consume(Button::DASH);
    }

    fn step(&mut self, context: &mut Context<'_, G>, dt: f64) -> Next<G> {
        self.time_left = self.time_left.clamp(0.0, context.config.dash.duration);
        let (motor, time) = (&mut context.motor, dt.min(self.time_left));
        let mut left = time;
        // Off one edge and onto the next is as much as one tick needs.
        for _ in 0..3 {
            let velocity = motor.velocity();
            let moved =
                if motor.state().is_grounded() { motor.walk(velocity * left) } else { motor.fall(velocity, left) };
            left *= 1.0 - moved.fraction;
            if left < limits::LEAST_TIME_STEP {
                break;
            }
        }
        let is_level = motor.velocity().dot(motor.up()) <= RISING;
        self.is_grounded = motor.state().is_grounded() || is_level && motor.snap_to_floor(NEAR_GROUND);
        self.time_left -= time;
        let is_blocked = motor.velocity().length() < BLOCKED * context.config.dash.speed;
        if self.time_left > CLOCK_SLACK && !is_blocked { Next::stay() } else { Next::leave(dt - time) }
    }

    fn exit(&mut self, context: &mut Context<'_, G>) {
        let (top_speed, motor) = (context.top_speed(), &mut context.motor);
        let level = math::across(motor.velocity(), motor.up());
        motor.set_velocity(motor.velocity() - level + level.clamp_length_max(top_speed));
    }
}
