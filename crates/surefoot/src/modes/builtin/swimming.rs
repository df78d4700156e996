//! Swimming: thrust and buoyancy against drag, relative to the water.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use crate::config::Swim;
use crate::modes::{Context, Game, Mode, Next, Role, Stance, Traits};
use crate::{Button, Timer, math, models};

/// Swimming ends at this share of the depth that it starts at, so that the two do not flicker.
const SHALLOWER: f64 = 0.85;
/// In the shallows, a bottom this many metres below the feet is stood on.
const FOOTHOLD: f64 = 0.05;
/// A swimmer whose depth is within this share of its height of floating is at the surface.
const AT_SURFACE: f64 = 0.1;
/// The seconds for which a jump from the surface may go on rising through the water.
const LEAP_TIME: f64 = 1.0;

/// In water that is deep enough. Its name is `"swimming"`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Swimming {}

/// The share of the height under water from which the character swims. It must not float higher than that.
fn least_share(swim: &Swim) -> f64 {
    swim.depth.min(0.9 / swim.buoyancy.max(0.9))
}

impl<G: Game> Mode<G> for Swimming {
    fn name(&self) -> &'static str {
        "swimming"
    }

    fn traits(&self) -> Traits {
        Traits::AIRBORNE.with_stance(Stance::CrouchedWhileHeld).without_gravity().with_role(Role::Swim)
    }

    #[inline]
    fn entry(context: &mut Context<'_, G>) -> Option<Self> {
        let (swim, motor) = (&context.config.swim, &context.motor);
        let is_leaping = || motor.state().timers().is_running(Timer::Leap) && motor.velocity().dot(motor.up()) > 0.0;
        (swim.enabled && !is_leaping() && motor.immersion()?.depth >= least_share(swim) * motor.standing_height())
            .then_some(Self {})
    }

    #[inline]
    fn fallback(context: &mut Context<'_, G>) -> Option<Self> {
        Self::entry(context)
    }

    fn step(&mut self, context: &mut Context<'_, G>, dt: f64) -> Next<G> {
        let (swim, wish, motor) = (&context.config.swim, context.free_wish(), &mut context.motor);
        let (up, height) = (motor.up(), motor.standing_height());
        let Some(water) = motor.immersion().filter(|_| swim.enabled) else { return Next::leave(dt) };
        // Over deep water it may bob higher than this, and must not flicker to falling when it does.
        if water.depth < SHALLOWER * least_share(swim) * height && motor.snap_to_floor(FOOTHOLD) {
            return Next::leave(dt);
        }
        motor.hold_base(water.body);
        let share = (water.depth / height).min(1.0);
        let afloat = (1.0 / swim.buoyancy.max(1.25)).max(least_share(swim));
        if swim.jump_speed > 0.0 && share < afloat + AT_SURFACE && context.is_waiting(Button::JUMP) {
            context.jump(math::across(context.motor.velocity(), up) + up * swim.jump_speed);
            context.motor.timers_mut().set(Timer::Leap, LEAP_TIME);
            return Next::leave(dt);
        }
        let motor = &mut context.motor;
        // Swimming upward fades out once coasting would reach the surface, or the character would hop out.
        let coasted = water.depth - motor.velocity().dot(up).max(0.0) / swim.drag;
        let most_rise = ((coasted / height - afloat) * 5.0).clamp(0.0, 1.0);
        let stroke = math::across(wish, up) + up * wish.dot(up).min(most_rise);
        let thrust = stroke * (swim.speed * motor.state().speed_scale() * swim.drag);
        let lift = motor.gravity() * (swim.buoyancy * share - 1.0);
        // The bottom bears the weight of a swimmer who makes way along it, or a steep beach would be too much to swim up.
        // That fades with the gap, so that the swimmer does not bob.
        let may_be_borne = lift < 0.0 && math::across(wish, up) != DVec3::ZERO;
        let bottom = may_be_borne.then(|| motor.find_floor(motor.position(), FOOTHOLD)).flatten();
        let lift = bottom.map_or(lift, |bottom| lift * (motor.position() - bottom.feet).dot(up) / FOOTHOLD);
        let motion = models::drag(motor.velocity(), thrust + up * lift, swim.drag, dt);
        motor.set_velocity(motion.velocity);
        motor.slide_along(motion.displacement);
        Next::stay()
    }
}
