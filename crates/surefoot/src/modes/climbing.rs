use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::wall_running::REGRAB_TIME;
use crate::modes::{Context, Game, Mode, Next, Stance, Traits};
use crate::{BodyView, Button, Motor, Timer, Volume, math};

/// How fast the character steps off the top, in m/s.
const DISMOUNT_SPEED: f64 = 2.5;

/// On a ladder. Its name is `"climbing"`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Climbing {
    is_rising: bool,
}

/// The first ladder that the character is in and in front of, with the level direction that it faces.
fn ladder<'a>(motor: &Motor<'a>) -> Option<(BodyView<'a>, DVec3)> {
    motor.volumes().filter(|(_, volume)| *volume == Volume::Ladder).find_map(|(view, _)| {
        let outward = math::across(view.end.rotation * DVec3::Z, motor.up()).try_normalize()?;
        let is_in_front = view.end.point_to_local(motor.state().capsule().low()).z >= view.body.shape().bounds().min.z;
        is_in_front.then_some((view, outward))
    })
}

/// Whether the character is off the floor and can step forward onto another.
fn is_at_landing(motor: &mut Motor<'_>, outward: DVec3) -> bool {
    let (feet, step, depth) =
        (motor.position(), outward * (-2.0 * motor.state().radius()), motor.config().step_height + 0.1);
    motor.sweep(step).is_none()
        && motor.find_floor(feet + step, depth).is_some()
        && motor.find_floor(feet, 2.0 * depth).is_none()
}

impl<G: Game> Mode<G> for Climbing {
    fn name(&self) -> &'static str {
        "climbing"
    }

    fn traits(&self) -> Traits {
        Traits::AIRBORNE.with_stance(Stance::Standing).uninterruptible().without_gravity()
    }

    #[inline]
    fn entry(context: &mut Context<'_, G>) -> Option<Self> {
        if !context.config.ladder.enabled || context.motor.state().timers().is_running(Timer::Regrab) {
            return None;
        }
        let (_, outward) = ladder(&context.motor).filter(|_| context.mode_name() != "flying")?;
        (context.wish().normalize_or_zero().dot(outward) < -0.5).then(Self::default)
    }

    fn step(&mut self, context: &mut Context<'_, G>, dt: f64) -> Next<G> {
        let (config, wish, up) = (context.config, context.wish(), context.motor.up());
        let Some((ladder, outward)) = ladder(&context.motor).filter(|(view, _)| context.motor.hold_base(view.id))
        else {
            if self.is_rising {
                context.motor.set_velocity(context.motor.velocity() + wish.normalize_or_zero() * DISMOUNT_SPEED);
            }
            return Next::leave(dt);
        };
        if context.consume(Button::JUMP) {
            context.jump(outward * config.ladder.jump_push + up * (0.5 * config.jump.speed));
            return Next::leave(dt);
        }
        if context.consume(Button::CROUCH) {
            context.motor.set_velocity(DVec3::ZERO);
            return Next::leave(dt);
        }
        let (motor, climb) = (&mut context.motor, -wish.dot(outward));
        self.is_rising = climb > 0.0;
        if self.is_rising && is_at_landing(motor, outward) {
            motor.set_velocity((up - outward) * DISMOUNT_SPEED);
            return Next::leave(dt);
        }
        // A ladder that leans is followed along its own length.
        let rails = math::across(up, ladder.end.rotation * DVec3::Z).normalize_or(up);
        let speed = config.ladder.speed * motor.state().speed_scale();
        let velocity = (rails * climb + math::across(wish, outward) * 0.5) * speed;
        motor.set_velocity(velocity);
        motor.slide_along(velocity * dt);
        if climb < 0.0 && motor.snap_to_floor(0.01) { Next::leave(0.0) } else { Next::stay() }
    }

    fn exit(&mut self, context: &mut Context<'_, G>) {
        context.motor.timers_mut().set(Timer::Regrab, REGRAB_TIME);
    }
}
