use glam::DVec3;
use serde::{Deserialize, Serialize};

use crate::config::{Slide, SlideTrigger};
use crate::modes::{Context, Game, Mode, Next, Stance, Traits};
use crate::{Button, Timer, math, models};

/// Slower than this many m/s there is no direction to slide in.
const LEAST_SPEED: f64 = 0.1;

/// The momentum slide. Its name is `"sliding"`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sliding {
    had_impulse: bool,
}

impl<G: Game> Mode<G> for Sliding {
    fn name(&self) -> &'static str {
        "sliding"
    }

    fn traits(&self) -> Traits {
        Traits::GROUNDED.with_stance(Stance::Crouched)
    }

    #[inline]
    fn entry(context: &mut Context<'_, G>) -> Option<Self> {
        let (slide, state) = (&context.config.slide, context.motor.state());
        let button = if slide.trigger == SlideTrigger::Button { Button::SLIDE } else { Button::CROUCH };
        if !context.is_pressed(button) || !slide.enabled || !state.is_grounded() || context.mode_name() == "prone" {
            return None;
        }
        let speed = state.relative_velocity().length();
        let is_fast = speed >= slide.min_speed.max(LEAST_SPEED);
        if button == Button::SLIDE {
            return is_fast.then(Self::default);
        }
        if context.wants_crouch() {
            let was_fast = state.timers().is_running(Timer::SlideWindow) && speed >= LEAST_SPEED;
            return (is_fast || was_fast).then(Self::default);
        }
        // The first press starts to slow the character, so the speed that it had then is what counts.
        context.motor.timers_mut().set(Timer::SlideWindow, if is_fast { slide.second_press_time } else { 0.0 });
        None
    }

    fn enter(&mut self, context: &mut Context<'_, G>) {
        let (slide, state) = (&context.config.slide, context.motor.state());
        let (direction, speed) = state.relative_velocity().normalize_and_length();
        self.had_impulse = !state.timers().is_running(Timer::SlideCooldown);
        let start = speed.max(slide.min_speed);
        let boosted = (start + slide.impulse).min(context.upright_speed() + slide.impulse).max(speed);
        context.motor.set_velocity(direction * if self.had_impulse { boosted } else { speed });
        context.motor.timers_mut().set(Timer::SlideWindow, 0.0);
        if slide.trigger == SlideTrigger::SecondCrouch {
            context.consume(Button::CROUCH);
        }
    }

    fn step(&mut self, context: &mut Context<'_, G>, dt: f64) -> Next<G> {
        let slide = &context.config.slide;
        let is_asked_for = if slide.trigger == SlideTrigger::Button {
            context.input.is_held(Button::SLIDE)
        } else {
            context.wants_crouch()
        };
        let Some(ground) = context.motor.state().ground().filter(|_| is_asked_for) else { return Next::leave(dt) };
        if context.try_jump() {
            return Next::leave(dt);
        }
        let (wish, motor) = (context.wish(), &mut context.motor);
        let (up, normal) = (motor.up(), ground.surface_normal);
        let direction = motor.state().relative_velocity().normalize_or_zero();
        let steered = direction * motor.velocity().length() + steering(slide, wish, direction, normal, up) * dt;
        let velocity = steered.normalize_or_zero() * motor.velocity().length();
        let (pull, drag) = (math::across(-up, normal) * slide.gravity, slide.friction * motor.grip());
        let after = |time: f64| models::drag(velocity, pull, drag, time);
        let is_fast = |end: DVec3| end.length() >= slide.min_speed && end.dot(velocity) > 0.0;

        let whole = after(dt);
        let time = if is_fast(whole.velocity) { dt } else { last_time(dt, |time| is_fast(after(time).velocity)) };
        let motion = if time == dt { whole } else { after(time) };
        motor.set_velocity(motion.velocity);
        let moved = motor.walk(motion.displacement);
        // A new slope turns the velocity, and only a wall takes from it.
        let bent = motor.state().relative_velocity();
        motor.set_velocity(if moved.hit.is_some() {
            bent
        } else {
            bent.normalize_or_zero() * motion.velocity.length()
        });
        motor.lean_to(normal, velocity);
        let goes_on = time == dt && motor.state().is_grounded() && is_fast(motor.velocity());
        if goes_on { Next::stay() } else { Next::leave(dt - time * moved.fraction) }
    }

    fn exit(&mut self, context: &mut Context<'_, G>) {
        if self.had_impulse {
            context.motor.timers_mut().set(Timer::SlideCooldown, context.config.slide.cooldown);
        }
    }
}

/// The acceleration from the sideways part of the input.
fn steering(slide: &Slide, wish: DVec3, direction: DVec3, normal: DVec3, up: DVec3) -> DVec3 {
    let sideways = wish.dot(direction.cross(up).normalize_or_zero());
    if sideways == 0.0 || sideways.abs() <= math::sin_cos(slide.steering_dead_angle).0 * wish.length() {
        return DVec3::ZERO;
    }
    direction.cross(normal) * (sideways * slide.steering)
}

/// The last time within `dt` at which something that is false at `dt` still holds.
fn last_time(dt: f64, holds: impl Fn(f64) -> bool) -> f64 {
    let halve = |(early, late): (f64, f64), _| {
        let middle = early.midpoint(late);
        if holds(middle) { (middle, late) } else { (early, middle) }
    };
    (0..16).fold((0.0, dt), halve).0
}
