use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::wall_running::REGRAB_TIME;
use crate::modes::{Context, Game, Mode, Next, Stance, Traits};
use crate::{BodyView, Button, Motor, Timer, Volume, math};

/// How fast the character steps off the top, in m/s.
const DISMOUNT_SPEED: f64 = 2.5;
/// The cosine of the most that input may differ from straight at the ladder, or away from it, and still climb: 60°.
const STRAIGHT: f64 = 0.5;

/// On a ladder. Its name is `"climbing"`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Climbing {
    is_rising: bool,
}

/// The first ladder that the character is in and in front of, with the level direction that it faces.
fn ladder<'a>(motor: &Motor<'a>) -> Option<(BodyView<'a>, DVec3)> {
    motor.volumes().filter(|(_, volume)| *volume == Volume::Ladder).find_map(|(view, _)| {
        let outward = math::across(view.end.rotation * DVec3::Z, motor.up()).try_normalize()?;
        (distance_from_back(motor, &view) >= 0.0).then_some((view, outward))
    })
}

/// How far the centre of the bottom cap is in front of the volume's back face, in metres.
fn distance_from_back(motor: &Motor<'_>, ladder: &BodyView<'_>) -> f64 {
    ladder.end.point_to_local(motor.state().capsule().low()).z - ladder.body.shape().bounds().min.z
}

/// Whether the character has just walked off the floor that the ladder leads to.
fn is_off_the_top(motor: &mut Motor<'_>, ladder: &BodyView<'_>, outward: DVec3) -> bool {
    let (feet, up, radius) = (motor.position(), motor.up(), motor.state().radius());
    let (depth, behind) = (motor.config().step_height + 0.1, outward * -(distance_from_back(motor, ladder) + radius));
    !motor.state().is_grounded()
        && motor.velocity().dot(up) <= 0.0
        && motor.cast_ray(feet + up * depth, behind).is_none()
        && motor.cast_ray(feet + up * depth + behind, up * (-2.0 * depth)).is_some()
        && motor.cast_ray(feet, up * (-2.0 * depth)).is_none()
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
        let (ladder, outward) = ladder(&context.motor)?;
        let away = context.wish().normalize_or_zero().dot(outward);
        (away < -STRAIGHT || away > STRAIGHT && is_off_the_top(&mut context.motor, &ladder, outward))
            .then(Self::default)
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
        if context.consume(Button::CROUCH) || !config.ladder.enabled {
            context.motor.set_velocity(DVec3::ZERO);
            return Next::leave(dt);
        }
        // Input that is a little off must not walk the character off the side of a long ladder.
        let (motor, toward) = (&mut context.motor, -wish.dot(outward));
        let (climb, sideways) = match toward.abs() > STRAIGHT * wish.length() {
            true => (wish.length().copysign(toward), DVec3::ZERO),
            false => (0.0, math::across(wish, outward) * 0.5),
        };
        self.is_rising = climb > 0.0;
        if self.is_rising && is_at_landing(motor, outward) {
            motor.set_velocity((up - outward) * DISMOUNT_SPEED);
            return Next::leave(dt);
        }
        // A ladder that leans is followed along its own length.
        let rails = math::across(up, ladder.end.rotation * DVec3::Z).normalize_or(up);
        let speed = config.ladder.speed * motor.state().speed_scale();
        let velocity = (rails * climb + sideways) * speed;
        // It is drawn in to the rungs and, coming down from the top, out past the landing's edge.
        let (radius, most) = (motor.state().radius(), config.ladder.speed * dt);
        let pull = (distance_from_back(motor, &ladder) - radius).clamp(if climb < 0.0 { -most } else { 0.0 }, most);
        motor.set_velocity(velocity);
        motor.slide_along(velocity * dt - outward * pull);
        // That edge holds the capsule up, but is not below its middle.
        let is_at_foot = climb < 0.0 && motor.cast_ray(motor.position() + up * radius, up * (-2.0 * radius)).is_some();
        if is_at_foot && motor.snap_to_floor(0.01) { Next::leave(0.0) } else { Next::stay() }
    }

    fn exit(&mut self, context: &mut Context<'_, G>) {
        context.motor.timers_mut().set(Timer::Regrab, REGRAB_TIME);
    }
}
