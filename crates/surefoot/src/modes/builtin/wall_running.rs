//! The wall run: hold the wall as the base, run along it, and sink under weak gravity.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::wall::{self, REGRAB_TIME, Wall};
use crate::modes::{Context, Game, Mode, Next, Role, Stance, Traits};
use crate::tolerances::CLOCK_SLACK;
use crate::{Button, Motor, Timer, math, models};

/// A wall this many metres from the capsule is near enough.
const REACH: f64 = 0.15;
/// During a run the reach grows by this share of a tick's travel, which takes the runner wide of a bend.
const WIDE: f64 = 0.3;
/// A run that keeps this share of its speed at a bend or a panel's edge keeps all of it.
const GLANCING: f64 = 0.7;

/// Running along a wall. Its name is `"wall-running"`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct WallRunning {
    elapsed: f64,
    /// The seconds for which the input has not gone with the run.
    unwanted: f64,
}

/// The level velocity along the wall, if that is fast enough and the fall is not too fast.
fn run_along(motor: &Motor<'_>, normal: DVec3, velocity: DVec3) -> Option<DVec3> {
    let (config, up) = (&motor.config().wall_run, motor.up());
    let run = math::across(math::across(velocity, up), normal);
    (run.length() >= config.min_speed && velocity.dot(up) >= -config.max_fall_speed).then_some(run)
}

/// Whether the input goes with the run, and less than 30° away from the wall.
fn is_wanted(wish: DVec3, normal: DVec3, run: DVec3) -> bool {
    wish.dot(normal) < 0.5 * wish.length() && wish.dot(run) > 0.0
}

impl<G: Game> Mode<G> for WallRunning {
    fn name(&self) -> &'static str {
        "wall-running"
    }

    fn traits(&self) -> Traits {
        Traits::AIRBORNE.with_stance(Stance::Standing).with_role(Role::WallRun)
    }

    #[inline]
    fn entry(context: &mut Context<'_, G>) -> Option<Self> {
        let config = &context.config.wall_run;
        if !config.enabled
            || context.role() != Some(Role::Fall)
            || context.motor.state().timers().is_running(Timer::Regrab)
        {
            return None;
        }
        let Wall { normal, velocity, .. } = Wall::beside(&mut context.motor, REACH, DVec3::ZERO)?;
        let run = run_along(&context.motor, normal, velocity)?;
        if !is_wanted(context.wish(), normal, run) || velocity.dot(normal) >= 0.5 {
            return None;
        }
        let feet = context.motor.position();
        context.motor.find_floor(feet, config.min_height).is_none().then_some(Self { elapsed: 0.0, unwanted: 0.0 })
    }

    fn step(&mut self, context: &mut Context<'_, G>, dt: f64) -> Next<G> {
        let (config, jump, up) = (&context.config.wall_run, &context.config.jump, context.motor.up());
        let reach = REACH + WIDE * context.motor.velocity().length() * dt;
        let Some(Wall { body, normal, gap, velocity }) = Wall::beside(&mut context.motor, reach, DVec3::ZERO) else {
            context.motor.timers_mut().set(Timer::Coyote, jump.coyote_time);
            return Next::leave(dt);
        };
        let has_time = config.enabled && self.elapsed < config.max_time - CLOCK_SLACK;
        let run = run_along(&context.motor, normal, velocity);
        let Some(run) = run.filter(|_| has_time && context.motor.hold_base(body)) else { return Next::leave(dt) };
        let level_speed = math::across(velocity, up).length();
        let follows_bend = self.elapsed > 0.0 && run.length() > GLANCING * level_speed;
        let run = if follows_bend { run.normalize_or_zero() * level_speed } else { run };
        if context.consume(Button::JUMP) {
            let rise = context.motor.wall_jump_speed(normal, jump.speed);
            context.jump(run + normal * config.jump_push + up * rise);
            return Next::leave(dt);
        }
        // Players steer away from the wall a moment before they jump from it, so it holds them for that long.
        let is_wanted = is_wanted(context.wish(), normal, run);
        self.unwanted = if is_wanted { 0.0 } else { self.unwanted + dt };
        if self.unwanted > jump.coyote_time + CLOCK_SLACK {
            return Next::leave(dt);
        }
        let (push, motor) = (context.wish().length(), &mut context.motor);
        let speed = config.speed * push * motor.state().speed_scale();
        let wanted = if is_wanted { run.normalize_or_zero() * speed } else { run };
        let along = models::approach(run, wanted, config.acceleration, dt);
        let rise = if self.elapsed == 0.0 { velocity.dot(up).min(config.max_rise_speed) } else { velocity.dot(up) };
        let down = models::drag(up * rise, up * (-motor.gravity() * config.gravity_scale), 0.0, dt);
        motor.set_velocity(along.velocity + down.velocity);
        motor.slide_along(along.displacement + down.displacement - normal * gap);
        if motor.velocity().dot(along.velocity) >= GLANCING * along.velocity.length_squared() {
            motor.set_velocity(along.velocity + up * motor.velocity().dot(up).min(down.velocity.dot(up).max(0.0)));
        }
        self.elapsed += dt;
        if down.velocity.dot(up) <= 0.0 && wall::lands(motor) { Next::leave(0.0) } else { Next::stay() }
    }

    fn exit(&mut self, context: &mut Context<'_, G>) {
        // A run that has lasted its time cannot be had again from the same fall.
        let is_spent = self.elapsed >= context.config.wall_run.max_time - CLOCK_SLACK;
        context.motor.timers_mut().set(Timer::Regrab, if is_spent { 3.0 * REGRAB_TIME } else { REGRAB_TIME });
    }
}
