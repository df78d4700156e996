//! Rapier's `KinematicCharacterController`.

use glam::{Quat, Vec3};
use rapier3d::control::{CharacterAutostep, CharacterLength, KinematicCharacterController};
use rapier3d::prelude::*;

use super::{Peer, SNAP};
use crate::scene::{Block, Mesh, Platform, Scene};
use crate::wander::{Gait, TICK_SECONDS, Wish};

struct Walker {
    centre: Vec3,
    fall_speed: f32,
    grounded: bool,
    /// What other characters collide with, in a crowd.
    collider: Option<ColliderHandle>,
}

struct Rapier {
    world: PhysicsWorld,
    controller: KinematicCharacterController,
    capsule: Capsule,
    gait: Gait,
    platforms: Vec<(Platform, RigidBodyHandle)>,
    walkers: Vec<Walker>,
}

/// Parry's mesh with its tree and nothing optional, which Surefoot's build time is compared with.
pub fn build_trimesh(mesh: Mesh) -> anyhow::Result<TriMesh> {
    Ok(TriMesh::new(mesh.vertices, mesh.triangles)?)
}

pub fn build(scene: &Scene, gait: &Gait) -> anyhow::Result<Box<dyn Peer>> {
    let cuboid = |block: &Block| ColliderBuilder::cuboid(block.size.x / 2.0, block.size.y / 2.0, block.size.z / 2.0);
    let mut world = PhysicsWorld::new();
    world.integration_parameters.dt = TICK_SECONDS;
    for block in &scene.blocks {
        world.colliders.insert(cuboid(block).translation(block.centre));
    }
    if let Some(mesh) = &scene.mesh {
        world.colliders.insert(ColliderBuilder::new(SharedShape::new(build_trimesh(mesh.clone())?)));
    }
    let mut platforms = Vec::new();
    for platform in &scene.platforms {
        let body = RigidBodyBuilder::kinematic_position_based().pose(pose(platform, 0));
        platforms.push((*platform, world.insert(body, cuboid(&platform.block)).0));
    }
    let capsule = Capsule::new_y(gait.height / 2.0 - gait.radius, gait.radius);
    let mut walkers = Vec::new();
    for feet in &scene.spawns {
        let centre = *feet + Vec3::Y * gait.height / 2.0;
        // Without a kinematic parent, which the controller would take for a platform that drags it along.
        let collider = scene
            .solid_characters
            .then(|| world.colliders.insert(ColliderBuilder::new(SharedShape::new(capsule)).translation(centre)));
        walkers.push(Walker { centre, fall_speed: 0.0, grounded: false, collider });
    }
    let controller = KinematicCharacterController {
        offset: CharacterLength::Absolute(0.02),
        autostep: Some(CharacterAutostep {
            max_height: CharacterLength::Absolute(gait.step_height),
            min_width: CharacterLength::Absolute(0.1),
            include_dynamic_bodies: false,
        }),
        snap_to_ground: Some(CharacterLength::Absolute(SNAP)),
        max_slope_climb_angle: gait.max_slope,
        min_slope_slide_angle: gait.max_slope,
        ..Default::default()
    };
    world.step();
    Ok(Box::new(Rapier { world, controller, capsule, gait: *gait, platforms, walkers }))
}

fn pose(platform: &Platform, tick: usize) -> Pose {
    let (centre, yaw) = platform.pose(tick);
    Pose::from_parts(centre, Quat::from_rotation_y(yaw))
}

impl Peer for Rapier {
    // The controller moves a rider on by its platform's velocity, so platforms are left where the tick starts.
    fn advance_world(&mut self, tick: usize) {
        self.world.step();
        for (platform, handle) in &self.platforms {
            self.world.bodies[*handle].set_next_kinematic_position(pose(platform, tick));
        }
    }

    fn step(&mut self, character: usize, wish: Wish) {
        let walker = &mut self.walkers[character];
        walker.fall_speed = if walker.grounded { 0.0 } else { walker.fall_speed } + self.gait.gravity * TICK_SECONDS;
        let filter = QueryFilter { exclude_collider: walker.collider, ..QueryFilter::default() };
        let movement = self.controller.move_shape(
            TICK_SECONDS,
            &self.world.query_pipeline_with_filter(filter),
            &self.capsule,
            &Pose::from_translation(walker.centre),
            (wish.velocity - Vec3::Y * walker.fall_speed) * TICK_SECONDS,
            |_| {},
        );
        walker.centre += movement.translation;
        walker.grounded = movement.grounded;
        if let Some(collider) = walker.collider {
            self.world.colliders[collider].set_translation(walker.centre);
        }
    }

    fn read(&self, character: usize) -> (Vec3, bool) {
        let walker = &self.walkers[character];
        (walker.centre - Vec3::Y * self.gait.height / 2.0, walker.grounded)
    }
}
