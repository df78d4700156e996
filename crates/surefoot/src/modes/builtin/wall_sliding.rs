//! The wall slide: a fall that is slowed by pushing into a wall, and a jump off it.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::wall::{self, Wall};
use crate::modes::{Context, Game, Mode, Next, Role, Traits};
use crate::tolerances::{CLOCK_SLACK, RISING};
use crate::{Button, Timer, math, models};

/// A wall this many metres from the capsule is near enough to start on, and this many to stay on.
const REACH: (f64, f64) = (0.02, 0.15);

/// Sliding down a wall. Its name is `"wall-sliding"`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct WallSliding {
    /// The seconds for which the input has not pushed into the wall.
    unwanted: f64,
}

/// Whether the input is within 60° of straight into the wall.
fn is_wanted(wish: DVec3, normal: DVec3) -> bool {
    -wish.dot(normal) > 0.5 * wish.length()
}

impl<G: Game> Mode<G> for WallSliding {
    fn name(&self) -> &'static str {
        "wall-sliding"
    }

    fn traits(&self) -> Traits {
        Traits::AIRBORNE.with_role(Role::WallSlide)
    }

    #[inline]
    fn entry(context: &mut Context<'_, G>) -> Option<Self> {
        if !context.config.wall_slide.enabled || context.role() != Some(Role::Fall) || context.wish() == DVec3::ZERO {
            return None;
        }
        // A wall that moves has made this tick's move, and the character has not.
        let travel = math::across(context.motor.velocity(), context.motor.up()).length() * context.motor.tick().dt();
        let (reach, wish) = ((REACH.0 + travel).min(REACH.1), context.wish());
        let Wall { normal, velocity, .. } = Wall::beside(&mut context.motor, reach, wish)?;
        let is_falling = velocity.dot(context.motor.up()) <= RISING && velocity.dot(normal) < 0.5;
        (is_falling && is_wanted(wish, normal)).then(Self::default)
    }

    fn step(&mut self, context: &mut Context<'_, G>, dt: f64) -> Next<G> {
        let (config, wish, top_speed, up) = (context.config, context.wish(), context.top_speed(), context.motor.up());
        let Some(Wall { body, normal, gap, velocity }) = Wall::beside(&mut context.motor, REACH.1, wish) else {
            context.motor.timers_mut().set(Timer::Coyote, config.jump.coyote_time);
            return Next::leave(dt);
        };
        // A launch takes it off the wall.
        let is_launched = velocity.dot(up) > RISING || velocity.dot(normal) >= 0.5;
        if is_launched || !config.wall_slide.enabled || !context.motor.hold_base(body) {
            return Next::leave(dt);
        }
        let along = math::across(math::across(velocity, up), normal);
        if context.consume(Button::JUMP) {
            let rise = context.motor.wall_jump_speed(normal, config.jump.speed);
            context.jump(along + normal * config.wall_slide.jump_push + up * rise);
            return Next::leave(dt);
        }
        // Players steer away from the wall a moment before they jump from it, so it holds them for that long.
        self.unwanted = if is_wanted(wish, normal) { 0.0 } else { self.unwanted + dt };
        if self.unwanted > config.jump.coyote_time + CLOCK_SLACK {
            return Next::leave(dt);
        }
        let (motor, fastest) = (&mut context.motor, up * -config.wall_slide.speed);
        let along = models::air(config, along, math::across(wish, normal), top_speed, dt);
        let caught = up * velocity.dot(up).max(-config.wall_slide.speed);
        let down = models::approach(caught, fastest, motor.gravity().max(0.0), dt);
        motor.set_velocity(along + down.velocity);
        motor.slide_along(along * dt + down.displacement - normal * gap);
        // The top of a panel that is a little proud must not turn the slide outward.
        motor.set_velocity(math::across(math::across(motor.velocity(), up), normal) + down.velocity);
        if wall::lands(motor) { Next::leave(0.0) } else { Next::stay() }
    }
}
