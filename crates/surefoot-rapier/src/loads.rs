//! Characters' pushes and weight, as forces that last for one physics step.
//!
//! A sudden impulse is all spent in Rapier's first substep, which makes a crate creep away under a standing character.

use std::collections::HashMap;

use rapier3d::math::Vector;
use rapier3d::prelude::{RigidBody, RigidBodyHandle, RigidBodySet};

/// A body's force and torque.
type Wrench = [Vector; 2];

fn wrench(body: &RigidBody) -> Wrench {
    [body.user_force(), body.user_torque()]
}

/// Rapier keeps a force until it is removed, so each loaded body's wrench is noted before and after the loads.
#[derive(Clone, Default)]
pub(crate) struct Loads(HashMap<RigidBodyHandle, (Wrench, Wrench)>);

impl Loads {
    pub fn add(&mut self, handle: RigidBodyHandle, body: &mut RigidBody, force: Vector, point: Vector) {
        let found = wrench(body);
        body.add_force_at_point(force, point, true);
        let (before, after) = self.0.entry(handle).or_insert((found, found));
        *before = [0, 1].map(|part| games_share(before[part], after[part], found[part]));
        *after = wrench(body);
    }

    /// Leaves each body with the game's own forces.
    pub fn take_back(&mut self, bodies: &mut RigidBodySet) {
        for (handle, (before, after)) in self.0.drain() {
            let Some(body) = bodies.get_mut(handle) else { continue };
            let [force, torque] = [0, 1].map(|part| games_share(before[part], after[part], wrench(body)[part]));
            body.reset_forces(false);
            body.reset_torques(false);
            body.add_force(force, false);
            body.add_torque(torque, false);
        }
    }
}

/// The game may have added to a force since it was loaded, or reset it.
fn games_share(before: Vector, after: Vector, now: Vector) -> Vector {
    if now == Vector::ZERO && now != after { now } else { before + (now - after) }
}
