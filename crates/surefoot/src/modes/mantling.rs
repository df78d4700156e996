use glam::{DVec3, Vec3};
use serde::{Deserialize, Serialize};

use crate::modes::{Context, Game, Mode, Next, Traits};
use crate::{BodyId, Button, Capsule, Motor, math};

/// The feet pass this many metres above the ledge.
const CLEARANCE: f64 = 0.02;
/// The wall is tried for an opening at this many heights.
const TRIES: u32 = 8;

/// Pulling up onto a ledge, or out of water. Its name is `"mantling"`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mantling {
    ledge: BodyId,
    /// The way over the ledge, in its body's axes so that it turns with it.
    inward: Vec3,
    /// The metres still to go.
    rise: f32,
    run: f32,
}

impl Mantling {
    /// A ledge along `direction` whose top is between `lowest` and `highest` metres above the feet.
    fn find(motor: &mut Motor<'_>, direction: DVec3, lowest: f64, highest: f64) -> Option<Self> {
        let (mantle, state) = (&motor.config().mantle, *motor.state());
        let (feet, up) = (state.position(), state.up());
        let wall = motor.sweep(direction * mantle.reach.max(CLEARANCE)).filter(|wall| !wall.is_character)?;
        let inward = -math::across(wall.normal, up).try_normalize()?;
        if motor.is_walkable(wall.normal) || inward.dot(direction) < math::sin_cos(mantle.max_angle).1 {
            return None;
        }
        let run = (wall.point - feet).dot(inward) + 0.5 * state.radius();
        let top = highest + CLEARANCE;
        let top = motor.sweep(up * top).map_or(top, |ceiling| ceiling.distance);
        let mut is_open = |rise: f64| {
            let raised = Capsule::standing(feet + up * rise, up, state.radius(), state.height());
            motor.sweep_capsule(raised, inward * run).is_none()
        };
        let mut heights =
            (1..=TRIES).map(|try_number| lowest + (top - lowest) * f64::from(try_number) / f64::from(TRIES));
        let opening = heights.find(|&rise| rise > lowest && is_open(rise))?;
        let floor = motor.find_floor(feet + up * opening + inward * run, opening)?;
        let snug = (floor.feet - feet).dot(up) + CLEARANCE;
        let raised = Capsule::standing(feet + up * snug, up, state.radius(), state.height());
        let rise = if snug < opening && motor.sweep_capsule(raised, inward * run).is_none() { snug } else { opening };
        let ledge = motor
            .body(floor.contact.body)
            .filter(|_| (lowest..=highest).contains(&(floor.contact.point - feet).dot(up)))?;
        let inward = (ledge.end.rotation.conjugate() * inward).as_vec3();
        Some(Self { ledge: ledge.id, inward, rise: rise as f32, run: run as f32 })
    }
}

impl<G: Game> Mode<G> for Mantling {
    fn name(&self) -> &'static str {
        "mantling"
    }

    fn traits(&self) -> Traits {
        Traits::AIRBORNE.uninterruptible().without_gravity()
    }

    #[inline]
    fn entry(context: &mut Context<'_, G>) -> Option<Self> {
        let config = context.config;
        if config.swim.enabled && context.mode_name() == "swimming" {
            let (direction, depth) = (context.wish().try_normalize()?, context.motor.immersion()?.depth);
            let is_at_surface = depth < context.motor.state().height();
            return is_at_surface
                .then(|| Self::find(&mut context.motor, direction, 0.0, depth + config.swim.climb_height))?;
        }
        if !config.mantle.enabled || !context.input.is_held(Button::JUMP) {
            return None;
        }
        let is_asked_for =
            context.mode_name() == "falling" || context.mode_name() == "walking" && context.is_pressed(Button::JUMP);
        let (forward, lowest) = (context.motor.state().forward(), config.step_height + CLEARANCE);
        is_asked_for.then(|| Self::find(&mut context.motor, forward, lowest, config.mantle.max_height))?
    }

    fn enter(&mut self, context: &mut Context<'_, G>) {
        context.consume(Button::JUMP);
    }

    fn step(&mut self, context: &mut Context<'_, G>, dt: f64) -> Next<G> {
        let (motor, speed) = (&mut context.motor, context.config.mantle.speed);
        let Some(ledge) = motor.body(self.ledge).filter(|_| motor.hold_base(self.ledge)) else {
            return Next::leave(dt);
        };
        let inward = math::across(ledge.end.rotation * self.inward.as_dvec3(), motor.up()).normalize_or_zero();
        let mut budget = speed * dt;
        for (left, direction) in [(&mut self.rise, motor.up()), (&mut self.run, inward)] {
            let (from, length) = (motor.position(), budget.min((*left).into()));
            if length > 0.0 {
                motor.set_velocity(direction * speed);
                motor.slide_along(direction * length);
                (*left, budget) = ((f64::from(*left) - length) as f32, budget - length);
                if (motor.position() - from).dot(direction) < 0.25 * length - 1e-6 {
                    motor.set_velocity(DVec3::ZERO);
                    return Next::leave(0.0);
                }
            }
        }
        if self.run > 0.0 {
            return Next::stay();
        }
        motor.set_velocity(DVec3::ZERO);
        motor.snap_to_floor(context.config.step_height + 2.0 * CLEARANCE);
        Next::leave(budget / speed)
    }
}
