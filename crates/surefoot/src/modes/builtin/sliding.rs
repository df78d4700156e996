//! The momentum slide: one impulse, then the pull of the slope against drag, until it is too slow.
//!
//! A press in the air waits for the landing, and a slide that leaves the ground goes on there with no second impulse.
//! Stairs count as the ramp of their pitch.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use crate::config::{Slide, SlideTrigger};
use crate::modes::{Context, Game, Mode, Next, Role, Stance, Traits};
use crate::tolerances::LEAST_GROUND_COSINE;
use crate::{Button, Motor, Timer, math, models};

/// Slower than this many m/s there is no direction to slide in.
const LEAST_SPEED: f64 = 0.1;
/// The longest flight, in seconds, after which a slide goes on.
const LONGEST_FLIGHT: f64 = 60.0;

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
        Traits::GROUNDED.with_stance(Stance::Crouched).with_role(Role::Slide)
    }

    #[inline]
    fn entry(context: &mut Context<'_, G>) -> Option<Self> {
        let slide = &context.config.slide;
        if let landed @ Some(_) = Self::fallback(context) {
            return landed;
        }
        let state = context.motor.state();
        let is_crouch_press = slide.trigger == SlideTrigger::SecondCrouch && context.is_pressed(Button::CROUCH);
        if !is_crouch_press || !slide.enabled || !state.is_grounded() || context.role() == Some(Role::Prone) {
            return None;
        }
        let speed = state.relative_velocity().length();
        let is_fast = speed >= slide.min_speed.max(LEAST_SPEED);
        if context.wants_crouch() {
            let was_fast = state.timers().is_running(Timer::SlideWindow) && speed >= LEAST_SPEED;
            return (is_fast || was_fast).then(Self::default);
        }
        // The first press starts to slow the character, so the speed that it had then is what counts.
        context.motor.timers_mut().set(Timer::SlideWindow, if is_fast { slide.second_press_time } else { 0.0 });
        None
    }

    /// A press of slide, or a slide that left the ground, is settled as soon as there is ground.
    #[inline]
    fn fallback(context: &mut Context<'_, G>) -> Option<Self> {
        let (slide, state) = (&context.config.slide, context.motor.state());
        let is_resumed = state.timers().is_running(Timer::SlideResume);
        if !(is_resumed || slide.trigger == SlideTrigger::Button && context.is_waiting(Button::SLIDE)) {
            return None;
        }
        let is_wanted = slide.enabled && is_asked_for(context);
        if is_wanted && !state.is_grounded() {
            return None;
        }
        let is_fast = state.relative_velocity().length() >= slide.min_speed.max(LEAST_SPEED);
        if is_wanted && is_fast && context.role() != Some(Role::Prone) {
            return Some(Self::default());
        }
        forget_press(context);
        None
    }

    fn enter(&mut self, context: &mut Context<'_, G>) {
        let (slide, timers) = (&context.config.slide, *context.motor.state().timers());
        let (direction, speed) = along_ramp(&mut context.motor).1.normalize_and_length();
        let (is_resumed, is_cooling) = (timers.is_running(Timer::SlideResume), timers.is_running(Timer::SlideCooldown));
        // One that goes on answers for its first part's impulse, so the cooldown counts from the end of it all.
        self.had_impulse = is_cooling == is_resumed;
        let start = speed.max(slide.min_speed);
        let boosted = (start + slide.impulse).min(context.upright_speed() + slide.impulse).max(speed);
        context.motor.set_velocity(direction * if is_resumed || is_cooling { speed } else { boosted });
        context.motor.timers_mut().set(Timer::SlideWindow, 0.0);
        forget_press(context);
        if slide.trigger == SlideTrigger::SecondCrouch && !is_resumed {
            context.consume(Button::CROUCH);
        }
    }

    fn step(&mut self, context: &mut Context<'_, G>, dt: f64) -> Next<G> {
        let slide = &context.config.slide;
        if !context.motor.state().is_grounded() || !is_asked_for(context) || context.try_jump() {
            return Next::leave(dt);
        }
        let (wish, motor) = (context.wish(), &mut context.motor);
        let (up, (normal, bent)) = (motor.up(), along_ramp(motor));
        let direction = bent.normalize_or_zero();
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
        let bent = along_ramp(motor).1;
        motor.set_velocity(if moved.hit.is_some() {
            bent.clamp_length_max(motion.velocity.length())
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
        if !context.motor.state().is_grounded() && is_asked_for(context) {
            context.motor.timers_mut().set(Timer::SlideResume, LONGEST_FLIGHT);
        }
    }
}

fn is_asked_for<G: Game>(context: &Context<'_, G>) -> bool {
    match context.config.slide.trigger {
        SlideTrigger::Button => context.input.is_held(Button::SLIDE),
        _ => context.wants_crouch(),
    }
}

/// After this, another slide needs a new press.
fn forget_press<G: Game>(context: &mut Context<'_, G>) {
    context.motor.timers_mut().set(Timer::SlideResume, 0.0);
    if context.config.slide.trigger == SlideTrigger::Button {
        context.consume(Button::SLIDE);
    }
}

/// The normal of the ground, or of the stairs, and the velocity bent along it. In the air nothing bends it.
fn along_ramp(motor: &mut Motor<'_>) -> (DVec3, DVec3) {
    let (up, velocity) = (motor.up(), motor.velocity());
    let Some(normal) = motor.ramp_normal() else { return (up, velocity) };
    (normal, velocity - up * (velocity.dot(normal) / normal.dot(up).max(LEAST_GROUND_COSINE)))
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
