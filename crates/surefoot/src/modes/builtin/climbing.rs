//! Ladders: input toward the ladder climbs along its rails, until a landing or the foot is reached.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::ladder::Ladder;
use super::wall::{REGRAB_TIME, let_go};
use crate::modes::{Context, Game, Mode, Next, Role, Stance, Traits};
use crate::tolerances::{IN_TOUCH, RISING};
use crate::{Button, Motor, Timer, math};

/// How fast the character hops off the top in a game that has no mantle among its modes, in m/s.
const DISMOUNT_SPEED: f64 = 2.5;
/// A character whose axis is nearer to a ladder's back than this share of its radius is over the landing's edge.
const OVER_EDGE: f64 = 0.9;
/// The cosine of the most that input may differ from straight at the ladder, or away from it, and still climb: 60°.
const STRAIGHT: f64 = 0.5;

/// On a ladder. Its name is `"climbing"`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Climbing {
    is_rising: bool,
}

/// Whether a character who moves at a ladder has anywhere to climb to, and is not already at its landing.
fn leads_up(motor: &mut Motor<'_>, ladder: &Ladder) -> bool {
    if motor.state().is_grounded() {
        ladder.distance > OVER_EDGE * motor.state().radius() || !ladder.drops_from(motor, 0.0)
    } else {
        ladder.landing(motor).is_none_or(|(_, height)| height > 0.0)
    }
}

/// Whether a character who moves away from a ladder is walking off its landing.
fn leads_down(motor: &mut Motor<'_>, ladder: &Ladder) -> bool {
    motor.velocity().dot(motor.up()) <= RISING && ladder.drops_from(motor, 0.0) && ladder.landing(motor).is_some()
}

impl<G: Game> Mode<G> for Climbing {
    fn name(&self) -> &'static str {
        "climbing"
    }

    fn traits(&self) -> Traits {
        Traits::AIRBORNE.with_stance(Stance::Standing).uninterruptible().without_gravity().with_role(Role::Climb)
    }

    #[inline]
    fn entry(context: &mut Context<'_, G>) -> Option<Self> {
        if !context.config.ladder.enabled || context.motor.state().timers().is_running(Timer::Regrab) {
            return None;
        }
        let (wish, motor) = (context.wish().try_normalize()?, &mut context.motor);
        let ladder = Ladder::at_hand_or_foot(motor, wish)?;
        let away = wish.dot(ladder.outward);
        let is_taken = away < -STRAIGHT && Ladder::at_hand(motor, wish).is_some() && leads_up(motor, &ladder)
            || away > STRAIGHT && leads_down(motor, &ladder);
        is_taken.then(Self::default)
    }

    fn step(&mut self, context: &mut Context<'_, G>, dt: f64) -> Next<G> {
        let (config, wish, up) = (context.config, context.wish(), context.motor.up());
        let find = if self.is_rising { Ladder::at_hand } else { Ladder::at_hand_or_foot };
        let Some(ladder) = find(&context.motor, wish).filter(|ladder| context.motor.hold_base(ladder.body)) else {
            return let_go(context, dt);
        };
        let outward = ladder.outward;
        if context.consume(Button::JUMP) {
            context.jump(outward * config.ladder.jump_push + up * (0.5 * config.jump.speed));
            return let_go(context, dt);
        }
        if context.consume(Button::CROUCH) || !config.ladder.enabled {
            context.motor.set_velocity(DVec3::ZERO);
            return let_go(context, dt);
        }
        // Input that is a little off must not walk the character off the side of a long ladder.
        let (motor, toward) = (&mut context.motor, -wish.dot(outward));
        let (climb, sideways) = match toward.abs() > STRAIGHT * wish.length() {
            true => (wish.length().copysign(toward), DVec3::ZERO),
            false => (0.0, math::across(wish, outward) * 0.5),
        };
        self.is_rising = climb > 0.0;
        if self.is_rising && ladder.landing(motor).is_some() {
            motor.set_velocity((up - outward) * DISMOUNT_SPEED);
            return Next::leave(dt);
        }
        let speed = config.ladder.speed * motor.state().speed_scale();
        // A top that leads nowhere holds the climber.
        let climb = if self.is_rising && ladder.ends_within(motor, climb * speed * dt) { 0.0 } else { climb };
        // It is drawn in to the rungs and, coming down from the top, out past the landing's edge.
        let most = config.ladder.speed * dt;
        motor.safe_move(outward * -ladder.gap.clamp(if climb < 0.0 { -most } else { 0.0 }, most));
        let velocity = (ladder.rails * climb + sideways) * speed;
        motor.set_velocity(velocity);
        motor.slide_along(velocity * dt);
        // That edge holds the capsule up, but is not under a climber.
        let radius = motor.state().radius();
        let is_at_foot = climb < 0.0
            && Ladder::at_hand_or_foot(motor, wish).unwrap_or(ladder).has_floor(motor, radius)
            && motor.snap_to_floor(IN_TOUCH);
        if is_at_foot { Next::leave(0.0) } else { Next::stay() }
    }

    fn exit(&mut self, context: &mut Context<'_, G>) {
        context.motor.timers_mut().set(Timer::Regrab, REGRAB_TIME);
    }
}
