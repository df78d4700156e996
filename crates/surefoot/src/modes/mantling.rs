use glam::DVec3;
use serde::{Deserialize, Serialize};

use crate::modes::{Context, Game, Mode, Next, Stance, Traits};
use crate::{BodyId, Button, Capsule, Motor, math};

/// The feet pass this many metres above the ledge.
const CLEARANCE: f64 = 0.02;
/// The wall is tried for an opening at this many heights.
const TRIES: u32 = 8;
/// Within this many metres the character has arrived.
const ARRIVED: f64 = 1e-5;

/// Pulling up onto a ledge, or out of water. Its name is `"mantling"`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mantling {
    ledge: BodyId,
    /// Where the feet are going, in the ledge's frame.
    target: DVec3,
    /// There is room up there only to crouch.
    is_low: bool,
}

impl Mantling {
    /// A ledge along `direction` whose top is between `lowest` and `highest` metres above the feet.
    fn find(motor: &mut Motor<'_>, direction: DVec3, lowest: f64, highest: f64) -> Option<Self> {
        let mantle = &motor.config().mantle;
        let (feet, up, radius) = (motor.position(), motor.up(), motor.state().radius());
        let wall = motor.sweep(direction * mantle.reach.max(CLEARANCE)).filter(|wall| !wall.is_character)?;
        let inward = -math::across(wall.normal, up).try_normalize()?;
        if motor.is_walkable(wall.normal) || inward.dot(direction) < math::sin_cos(mantle.max_angle).1 {
            return None;
        }
        let over = inward * ((wall.point - feet).dot(inward) + 0.5 * radius);
        let raised = |rise: f64, height: f64| Capsule::standing(feet + up * rise, up, radius, height);

        // The bottom cap alone finds the ledge, so that a window is not missed between two tries.
        let top = highest + CLEARANCE;
        let top = motor.cast_capsule(raised(0.0, 2.0 * radius), up * top).map_or(top, |ceiling| ceiling.distance);
        let opening = (1..=TRIES)
            .map(|try_number| lowest + (top - lowest) * f64::from(try_number) / f64::from(TRIES))
            .find(|&rise| rise > lowest && motor.cast_capsule(raised(rise, 2.0 * radius), over).is_none())?;
        let floor = motor.find_floor(feet + up * opening + over, opening)?;
        let is_in_range = (lowest..=highest).contains(&(floor.contact.point - feet).dot(up));
        let ledge = motor.body(floor.contact.body).filter(|_| is_in_range && !floor.contact.is_character)?;

        // A lip at the edge needs more height than the floor behind it.
        let (snug, standing) = ((floor.feet - feet).dot(up) + CLEARANCE, motor.state().height());
        let crouched = motor.crouch_height().min(standing);
        let ways = [(snug, standing), (opening, standing), (snug, crouched), (opening, crouched)];
        let (rise, height) = ways.into_iter().find(|&(rise, height)| {
            motor.cast_capsule(raised(0.0, height), up * rise).is_none()
                && motor.cast_capsule(raised(rise, height), over).is_none()
        })?;
        let target = ledge.end.point_to_local(feet + up * rise + over);
        Some(Self { ledge: ledge.id, target, is_low: height < motor.standing_height() })
    }
}

impl<G: Game> Mode<G> for Mantling {
    fn name(&self) -> &'static str {
        "mantling"
    }

    fn traits(&self) -> Traits {
        let stance = if self.is_low { Stance::Crouched } else { Stance::Standing };
        Traits::AIRBORNE.with_stance(stance).uninterruptible().without_gravity()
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
        let is_backing_off = context.wish().normalize_or_zero().dot(forward) < -0.5;
        (is_asked_for && !is_backing_off)
            .then(|| Self::find(&mut context.motor, forward, lowest, config.mantle.max_height))?
    }

    fn enter(&mut self, context: &mut Context<'_, G>) {
        context.consume(Button::JUMP);
    }

    fn step(&mut self, context: &mut Context<'_, G>, dt: f64) -> Next<G> {
        let (config, motor) = (context.config, &mut context.motor);
        let Some(ledge) = motor.body(self.ledge).filter(|_| motor.hold_base(self.ledge)) else {
            motor.set_velocity(DVec3::ZERO);
            return Next::leave(dt);
        };
        let (up, way) = (motor.up(), ledge.end.point_to_world(self.target) - motor.position());
        let (rise, over) = (way.dot(up), math::across(way, up));
        let highest = config.mantle.max_height.max(config.swim.climb_height + motor.standing_height());
        let is_in_reach = over.length() <= config.mantle.reach + 2.0 * (motor.state().radius() + CLEARANCE)
            && (-motor.standing_height()..=highest + motor.standing_height()).contains(&rise);
        // A knockback has taken it away.
        if !is_in_reach {
            return Next::leave(dt);
        }
        let speed = config.mantle.speed;
        let mut budget = speed * dt;
        for (direction, distance) in [(up, rise), over.normalize_and_length()] {
            if distance < ARRIVED {
                continue;
            }
            let (from, length) = (motor.position(), budget.min(distance));
            motor.set_velocity(direction * speed);
            motor.slide_along(direction * length);
            if (motor.position() - from).dot(direction) < 0.25 * length - ARRIVED {
                motor.set_velocity(DVec3::ZERO);
                return Next::leave(0.0);
            }
            if length < distance {
                return Next::stay();
            }
            budget -= length;
        }
        motor.set_velocity(DVec3::ZERO);
        motor.snap_to_floor(config.step_height + 2.0 * CLEARANCE);
        Next::leave(budget / speed)
    }
}
