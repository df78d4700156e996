//! The ledge hang: hold an edge at head height, shimmy along it, and climb up or drop.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::grip::{Grip, LEAN};
use super::wall::{self, REGRAB_TIME, let_go};
use crate::modes::{Context, Game, Mode, Next, Role, Stance, Traits};
use crate::tolerances::{ARRIVED, IN_TOUCH, LEANING_BACK, RISING, SKIN};
use crate::{BodyId, Button, Motor, Timer, math};

/// The cosine of the most that input may differ from straight at the ledge, or away from it, and count as that: 60°.
const STRAIGHT: f64 = 0.5;
/// The share of the input that must be along the ledge to shimmy.
const SIDEWAYS: f64 = 0.3;
/// How far, as a product of shares of the input, the shimmy along the next edge may go against that along this one.
const BACK: f64 = 0.02;
/// How fast the character settles to arm's length, in m/s.
const SETTLE_SPEED: f64 = 3.0;

/// Hanging from a ledge. Its name is `"hanging"`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hanging {
    ledge: BodyId,
    /// The direction from the edge to the character, in the ledge's axes.
    outward: DVec3,
}

impl<G: Game> Mode<G> for Hanging {
    fn name(&self) -> &'static str {
        "hanging"
    }

    fn traits(&self) -> Traits {
        Traits::AIRBORNE.with_stance(Stance::Standing).uninterruptible().without_gravity().with_role(Role::Hang)
    }

    #[inline]
    fn entry(context: &mut Context<'_, G>) -> Option<Self> {
        if !context.config.hang.enabled
            || !matches!(context.role(), Some(Role::Fall | Role::WallSlide))
            || context.motor.state().timers().is_running(Timer::Regrab)
        {
            return None;
        }
        let (wish, motor) = (context.wish().try_normalize()?, &mut context.motor);
        let (feet, up) = (motor.position(), motor.up());
        let grip = Grip::near(motor, feet + wish * LEAN).filter(|grip| wish.dot(grip.outward) < -STRAIGHT)?;
        let is_falling = (motor.velocity() - motor.velocity_of(grip.body, grip.point)).dot(up) <= RISING;
        let sinks = (motor.standing_height() - (grip.point - feet).dot(up)).max(0.0);
        if !is_falling || motor.find_floor(feet, sinks + IN_TOUCH).is_some() {
            return None;
        }
        Some(Self { ledge: grip.body, outward: motor.body(grip.body)?.end.rotation.conjugate() * grip.outward })
    }

    fn step(&mut self, context: &mut Context<'_, G>, dt: f64) -> Next<G> {
        let (config, wish, up) = (context.config, context.wish(), context.motor.up());
        let motor = &mut context.motor;
        let last = motor.body(self.ledge).map_or(DVec3::ZERO, |ledge| ledge.end.rotation * self.outward);
        let last = math::across(last, up).normalize_or_zero();
        let lean = (wish.normalize_or_zero() - last * 0.5) * LEAN;
        let grip = Grip::near(motor, motor.position() + lean).filter(|grip| motor.hold_base(grip.body));
        let Some((grip @ Grip { point, outward, .. }, ledge)) =
            grip.and_then(|grip| Some((grip, motor.body(grip.body)?)))
        else {
            return let_go(context, dt);
        };
        motor.set_velocity(DVec3::ZERO);
        // The facing goes round corners too, so that input in its axes keeps its meaning.
        motor.face(math::turn(up, math::angle_about(up, last, outward)) * motor.state().forward());
        motor.lean_to(up, -outward);
        *self = Self { ledge: ledge.id, outward: ledge.end.rotation.conjugate() * outward };

        if context.consume(Button::CROUCH) || !config.hang.enabled {
            return let_go(context, dt);
        }
        if wish.dot(outward) > STRAIGHT * wish.length() && context.consume(Button::JUMP) {
            context.jump(outward * config.hang.jump_push + up * config.jump.speed);
            return let_go(context, dt);
        }
        let is_asked_up =
            context.is_waiting(Button::JUMP) || context.motor.state().timers().is_running(Timer::JumpBuffer);
        if is_asked_up && Grip::pull_up(&mut context.motor, -outward).is_some() {
            // The mantle takes over. In a game without one, this is a leap at the ledge.
            context.consume(Button::JUMP);
            context.motor.set_velocity(up * config.jump.speed.max(SETTLE_SPEED) - outward);
            return Next::leave(dt);
        }

        let (motor, most) = (&mut context.motor, SETTLE_SPEED * dt);
        let skin = motor.state().capsule().grown(SKIN);
        let gap_to = |grip: &Grip, feet: DVec3| (feet - grip.point).dot(grip.outward) - skin.reach(grip.outward);
        let gap = gap_to(&grip, motor.position());
        let rise = (point - motor.position()).dot(up) - motor.standing_height();
        let (closer, higher) =
            (outward * -gap.clamp(-most, most), up * rise.clamp(-most, most.max(rise - config.hang.reach)));
        // Each move is made only if the hands would still have a hold, and neither the input nor settling to that hold
        // would lead straight back.
        let sideways = math::across(wish, outward);
        let keeps_hold = |motor: &mut Motor<'_>, motion: DVec3| {
            let feet = motor.position() + motion;
            let goes_on = |next: Grip| {
                math::across(wish, next.outward).dot(sideways) >= -BACK * wish.length_squared()
                    && gap_to(&next, feet) > gap.min(0.0) - LEAN
            };
            motion.length() < ARRIVED || Grip::near(motor, feet + lean).is_some_and(goes_on)
        };
        if keeps_hold(motor, closer + higher) {
            motor.safe_move(closer);
            motor.slide_along(higher);
        }
        let velocity = sideways * (config.hang.speed * motor.state().speed_scale());
        if sideways.length() > SIDEWAYS * wish.length() && keeps_hold(motor, velocity * dt) {
            // Sliding up or down what is in the way would only be undone by the next tick's settling.
            let strays = |motor: &mut Motor<'_>| {
                let from = motor.position();
                motor.slide_along(velocity * dt);
                let moved = motor.position() - from;
                moved.dot(up).abs() > LEANING_BACK * moved.length()
            };
            if motor.rehearse(motor.state().height(), strays) {
                motor.safe_move(velocity * dt);
            } else {
                motor.set_velocity(velocity);
                motor.slide_along(velocity * dt);
            }
        }
        if wall::lands(motor) { Next::leave(0.0) } else { Next::stay() }
    }

    fn exit(&mut self, context: &mut Context<'_, G>) {
        context.motor.timers_mut().set(Timer::Regrab, REGRAB_TIME);
    }
}
