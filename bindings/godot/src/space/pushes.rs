//! What a character does to rigid bodies.
//!
//! To Godot a character is kinematic, so it would stop a truck dead and hold down a raft. Heavy bodies near it, and the
//! one that it stands on, therefore pass through its shape, and get only the impulses that Surefoot works out.

use godot::classes::RigidBody3D;
use surefoot::{BodyId, Tick, World};

use super::Space;
use crate::actor::Actor;
use crate::convert::vector;

/// A body is heavy from this share of the character's mass. Lighter ones bounce off, and report the contact.
const HEAVY: f64 = 0.1;
/// How far a body may come in one tick, in metres.
const NEAR: f64 = 1.5;
/// The most acceleration that weight gives a body, in m/s². More would drive a pebble through the floor.
const MOST_WEIGHT: f64 = 100.0;

impl Space {
    pub(super) fn push_bodies(&self, actor: &mut Actor, tick: Tick) {
        let (world, character) = (&self.mirror.store.world, &actor.character);
        let rigid = |id: BodyId| self.mirror.store.names.node(id)?.try_cast::<RigidBody3D>().ok();
        let (floor, least) = (character.ground().map(|ground| ground.body), HEAVY * character.config().collision.mass);
        let mut heavy = Vec::new();
        world.moving_near(character.capsule().bounds().padded(NEAR), tick, &mut |view| {
            if view.body.mass().is_some_and(|mass| mass >= least || floor == Some(view.id)) {
                heavy.extend(rigid(view.id).map(|body| (view.id, body.get_rid())));
            }
        });
        actor.proxy.ignore(&actor.node, heavy);

        for push in actor.outcome().impulses().iter().filter(|push| !push.is_reaction || actor.proxy.ignores(push.body))
        {
            let Some(mut body) = rigid(push.body) else { continue };
            let offset = vector(push.point) - body.get_global_position();
            if floor == Some(push.body) {
                // Spread over the next step, since a jolt on every tick makes a crate creep.
                let force = (push.impulse / tick.dt()).clamp_length_max(f64::from(body.get_mass()) * MOST_WEIGHT);
                body.apply_force_ex(vector(force)).position(offset).done();
            } else {
                body.apply_impulse_ex(vector(push.impulse)).position(offset).done();
            }
        }
    }
}
