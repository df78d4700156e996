//! Characters' pushes and weight, given to Avian's bodies.

use avian3d::prelude::*;
use bevy::prelude::*;
use surefoot::{BodyId, Impulse, World as _};

use crate::{CharacterController, CharacterOutcome, CharacterWorld, ToBevy};

/// The most acceleration that weight gives a body, in m/s². More would drive a pebble through the floor.
const MOST_WEIGHT: f32 = 100.0;

pub(crate) fn push_bodies(
    outcomes: Query<&CharacterOutcome, With<CharacterController>>,
    colliders: Query<&ColliderOf>,
    mut bodies: Query<Forces>,
    world: Res<CharacterWorld>,
) {
    let body_of = |id: BodyId| Some(colliders.get(world.entity(id)?).ok()?.body);
    for outcome in &outcomes {
        let floor = outcome.after.ground().map(|ground| ground.body);
        for push in outcome.impulses() {
            let (target, is_weight) = (body_of(push.body), floor == Some(push.body));
            // Pushing a truck's cab from its bed moves nothing.
            let target = target.filter(|_| is_weight || floor.and_then(body_of) != target);
            let Some(mut forces) = target.and_then(|body| bodies.get_mut(body).ok()) else { continue };
            let point = push.point.to_bevy();
            let impulse = fitted(push, is_weight, forces.velocity_at_point(point), &world).unwrap_or_default();
            if is_weight {
                // Spread over the next step, since a jolt on every tick makes a crate creep.
                forces.apply_force_at_point(impulse / world.tick().dt() as f32, point);
            } else {
                forces.apply_linear_impulse_at_point(impulse, point);
            }
        }
    }
}

/// `velocity` is that of the pushed point as Avian's step left it.
fn fitted(push: &Impulse, is_weight: bool, velocity: Vec3, world: &CharacterWorld) -> Option<Vec3> {
    let (view, dt) = (world.body(push.body, world.tick())?, world.tick().dt());
    let (mass, (direction, size)) = (view.body.mass()? as f32, push.impulse.to_bevy().normalize_and_length());
    if is_weight {
        return Some(direction * size.min(mass * MOST_WEIGHT * dt as f32));
    }
    // The character saw the body's mean velocity. If the hitbox has stopped it since, a second stop would throw it back.
    let given = mass * (velocity - view.velocity_at(push.point, dt).to_bevy()).dot(direction);
    Some(direction * (size - given.clamp(0.0, size)))
}
