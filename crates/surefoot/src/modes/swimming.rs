use serde::{Deserialize, Serialize};

use crate::config::Swim;
use crate::modes::{Context, Game, Mode, Next, Stance, Traits};
use crate::{math, models};

/// Swimming ends at this share of the depth that it starts at, so that the two do not flicker.
const SHALLOWER: f64 = 0.85;
/// In the shallows, a bottom this many metres below the feet is stood on.
const FOOTHOLD: f64 = 0.05;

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
        Traits::AIRBORNE.with_stance(Stance::Standing).without_gravity()
    }

    #[inline]
    fn entry(context: &mut Context<'_, G>) -> Option<Self> {
        let (swim, motor) = (&context.config.swim, &context.motor);
        (swim.enabled && motor.immersion()?.depth >= least_share(swim) * motor.standing_height()).then_some(Self {})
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
        // Swimming upward fades out once coasting would reach the surface, or the character would hop out.
        let afloat = (1.0 / swim.buoyancy.max(1.25)).max(least_share(swim));
        let coasted = water.depth - motor.velocity().dot(up).max(0.0) / swim.drag;
        let most_rise = ((coasted / height - afloat) * 5.0).clamp(0.0, 1.0);
        let stroke = math::across(wish, up) + up * wish.dot(up).min(most_rise);
        let thrust = stroke * (swim.speed * motor.state().speed_scale() * swim.drag);
        let lift = up * (motor.gravity() * (swim.buoyancy * share - 1.0));
        let motion = models::drag(motor.velocity(), thrust + lift, swim.drag, dt);
        motor.set_velocity(motion.velocity);
        motor.slide_along(motion.displacement);
        Next::stay()
    }
}
