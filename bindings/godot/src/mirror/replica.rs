//! Stops Godot from moving a node whose place a server gives.

use godot::classes::node::PhysicsInterpolationMode;
use godot::classes::rigid_body_3d::FreezeMode;
use godot::classes::{AnimatableBody3D, RigidBody3D};
use godot::prelude::*;

/// A node with the values that its properties had before.
pub struct Replica(Gd<Node3D>, Vec<(&'static str, Variant)>);

impl Replica {
    pub fn of(mut node: Gd<Node3D>) -> Self {
        let mut settings = match_class! { node.clone(),
            _ @ RigidBody3D => vec![("freeze_mode", FreezeMode::KINEMATIC.to_variant()), ("freeze", true.to_variant())],
            _ @ AnimatableBody3D => vec![("sync_to_physics", false.to_variant())],
            _ => Vec::new(),
        };
        settings.push(("physics_interpolation_mode", PhysicsInterpolationMode::OFF.to_variant()));
        for (name, value) in &mut settings {
            let before = node.get(*name);
            node.set(*name, &std::mem::replace(value, before));
        }
        Self(node, settings)
    }

    pub fn restore(mut self) {
        self.1.iter().for_each(|(name, value)| self.0.set(*name, value));
    }
}

/// For a node that is put in place on every frame.
pub fn stop_interpolating(node: &mut Node) {
    node.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
}
