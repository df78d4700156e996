//! The mantle: follow a route that was found whole, up and over onto a ledge.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::grip::Grip;
use super::ladder::{self, Ladder};
use super::ledge::{self, Route};
use super::route::{CLEARANCE, follow};
use crate::modes::{Context, Game, Mode, Next, Role, Stance, Traits};
use crate::tolerances::RISING;
use crate::{BodyId, Button, Motor, Timer, math};

/// A swimmer glides over an edge that is lower than this share of its radius.
const GLIDED: f64 = 0.7;

/// Pulling up onto a ledge, out of water, or off the top of a ladder. Its name is `"mantling"`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mantling {
    ledge: BodyId,
    /// Where the feet are going, in the ledge's frame.
    target: DVec3,
    /// There is room up there only to crouch.
    is_low: bool,
}

impl Mantling {
    fn along(motor: &Motor<'_>, route: Route) -> Option<Self> {
        let target = motor.body(route.ledge)?.end.point_to_local(route.target);
        Some(Self { ledge: route.ledge, target, is_low: route.is_low })
    }

    fn out_of_water(motor: &mut Motor<'_>, direction: DVec3) -> Option<Self> {
        let (config, feet, up) = (motor.config(), motor.position(), motor.up());
        let depth = motor.immersion().filter(|water| water.depth < motor.standing_height())?.depth;
        let is_low_step = motor.sweep(direction * config.mantle.reach).is_some_and(|hit| {
            motor.is_walkable(hit.surface_normal) && (hit.point - feet).dot(up) < GLIDED * motor.state().radius()
        });
        let route =
            (!is_low_step).then(|| ledge::route_ahead(motor, direction, 0.0..=depth + config.swim.climb_height))??;
        Self::along(motor, route)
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
        if config.swim.enabled && context.role() == Some(Role::Swim) {
            let direction = context.wish().try_normalize()?;
            return Self::out_of_water(&mut context.motor, direction);
        }
        if !config.mantle.enabled || !context.input.is_held(Button::JUMP) {
            return None;
        }
        let is_asked_for = context.role() == Some(Role::Fall)
            || matches!(context.role(), Some(Role::Walk | Role::WallSlide)) && context.is_pressed(Button::JUMP);
        let (forward, lowest) = (context.motor.state().forward(), config.step_height + CLEARANCE);
        let is_backing_off = context.wish().normalize_or_zero().dot(forward) < -0.5;
        let route = (is_asked_for && !is_backing_off)
            .then(|| ledge::route_ahead(&mut context.motor, forward, lowest..=config.mantle.max_height))??;
        Self::along(&context.motor, route)
    }

    /// A climber who leaves on the way up, and has not let go, has a landing or a ledge to get onto.
    #[inline]
    fn fallback(context: &mut Context<'_, G>) -> Option<Self> {
        let (role, wish, motor) = (context.role(), context.wish(), &mut context.motor);
        if !matches!(role, Some(Role::Climb | Role::Hang))
            || motor.velocity().dot(motor.up()) <= RISING
            || motor.state().timers().is_running(Timer::Regrab)
        {
            return None;
        }
        let route = match role {
            Some(Role::Hang) => Grip::pull_up(motor, math::across(motor.velocity(), motor.up()).try_normalize()?)?,
            _ => Ladder::at_hand_or_foot(motor, wish)?.landing(motor)?.0,
        };
        Self::along(motor, route)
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
        let (up, target) = (motor.up(), ledge.end.point_to_world(self.target));
        let (rise, over) = ((target - motor.position()).dot(up), math::across(target - motor.position(), up));
        let (radius, standing) = (motor.state().radius(), motor.standing_height());
        let highest = config.mantle.max_height.max(config.swim.climb_height.max(config.hang.reach) + standing);
        let is_in_reach = over.length() <= config.mantle.reach + ladder::REACH + 4.0 * radius
            && (-2.0 * standing..=highest + standing).contains(&rise);
        // A knockback has taken it away.
        if !is_in_reach {
            return Next::leave(dt);
        }
        let speed = config.mantle.speed;
        follow(motor, target, speed * dt).map_or_else(Next::stay, |spare| Next::leave(spare / speed))
    }
}
