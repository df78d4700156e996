use glam::DVec3;
use serde::{Deserialize, Serialize};

use crate::modes::{Context, Game, Mode, Next, Stance, Traits};
use crate::{Button, Hit, Motor, Timer, math, models};

/// A wall this many metres from the capsule is near enough.
const REACH: f64 = 0.15;
/// The sine of the most that a wall may lean, 20°.
const MOST_LEAN: f64 = 0.342;
/// The seconds after letting go of a wall or a ladder before another is taken.
pub(super) const REGRAB_TIME: f64 = 0.3;

/// Running along a wall. Its name is `"wall-running"`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct WallRunning {
    elapsed: f64,
    /// The seconds for which the input has not gone with the run.
    unwanted: f64,
}

/// The wall beside the capsule, with its level normal and the character's velocity relative to it.
fn wall_beside(motor: &mut Motor<'_>) -> Option<(Hit, DVec3, DVec3)> {
    let (up, middle) = (motor.up(), motor.position() + motor.up() * (0.5 * motor.state().height()));
    let wall = motor.nearest_surface(REACH, |hit| !hit.is_character && hit.normal.dot(up).abs() < MOST_LEAN)?;
    let normal = math::across(wall.normal, up).normalize();
    // A railing or the end of a wall touches the capsule but is not beside its middle.
    let flat = motor.cast_ray(middle, normal * -(2.0 * motor.state().radius() + REACH))?;
    let velocity = motor.velocity() - motor.velocity_of(wall.body, wall.point);
    (flat.surface_normal.dot(wall.normal) > 0.95).then_some((wall, normal, velocity))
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
        Traits::AIRBORNE.with_stance(Stance::Standing)
    }

    #[inline]
    fn entry(context: &mut Context<'_, G>) -> Option<Self> {
        let config = &context.config.wall_run;
        if !config.enabled
            || context.mode_name() != "falling"
            || context.motor.state().timers().is_running(Timer::Regrab)
        {
            return None;
        }
        let (_, normal, velocity) = wall_beside(&mut context.motor)?;
        let run = run_along(&context.motor, normal, velocity)?;
        if !is_wanted(context.wish(), normal, run) || velocity.dot(normal) >= 0.5 {
            return None;
        }
        let feet = context.motor.position();
        context.motor.find_floor(feet, config.min_height).is_none().then_some(Self { elapsed: 0.0, unwanted: 0.0 })
    }

    fn step(&mut self, context: &mut Context<'_, G>, dt: f64) -> Next<G> {
        let (config, jump, up) = (&context.config.wall_run, &context.config.jump, context.motor.up());
        let Some((wall, normal, velocity)) = wall_beside(&mut context.motor) else {
            context.motor.timers_mut().set(Timer::Coyote, jump.coyote_time);
            return Next::leave(dt);
        };
        let has_time = config.enabled && self.elapsed < config.max_time - 1e-9;
        let run = run_along(&context.motor, normal, velocity);
        let Some(run) = run.filter(|_| has_time && context.motor.hold_base(wall.body)) else { return Next::leave(dt) };
        if context.consume(Button::JUMP) {
            context.jump(run + normal * config.jump_push + up * jump.speed);
            return Next::leave(dt);
        }
        // Players steer away from the wall a moment before they jump from it, so it holds them for that long.
        let is_wanted = is_wanted(context.wish(), normal, run);
        self.unwanted = if is_wanted { 0.0 } else { self.unwanted + dt };
        if self.unwanted > jump.coyote_time + 1e-9 {
            return Next::leave(dt);
        }
        let (push, motor) = (context.wish().length(), &mut context.motor);
        let speed = config.speed * push * motor.state().speed_scale();
        let wanted = if is_wanted { run.normalize_or_zero() * speed } else { run };
        let along = models::approach(run, wanted, config.acceleration, dt);
        let rise = if self.elapsed == 0.0 { velocity.dot(up).min(config.max_rise_speed) } else { velocity.dot(up) };
        let down = models::drag(up * rise, up * (-motor.gravity() * config.gravity_scale), 0.0, dt);
        motor.set_velocity(along.velocity + down.velocity);
        motor.slide_along(along.displacement + down.displacement - normal * wall.distance);
        self.elapsed += dt;
        if down.velocity.dot(up) <= 0.0 && motor.snap_to_floor(0.01) { Next::leave(0.0) } else { Next::stay() }
    }

    fn exit(&mut self, context: &mut Context<'_, G>) {
        // A run that has lasted its time cannot be had again from the same fall.
        let is_spent = self.elapsed >= context.config.wall_run.max_time - 1e-9;
        context.motor.timers_mut().set(Timer::Regrab, if is_spent { 3.0 * REGRAB_TIME } else { REGRAB_TIME });
    }
}
