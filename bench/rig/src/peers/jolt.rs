//! Jolt's `CharacterVirtual`, through `shim/jolt.cpp`.

use std::ffi::c_void;

use anyhow::ensure;
use glam::Vec3;

use super::{Peer, SNAP};
use crate::scene::{Platform, Scene};
use crate::wander::{Gait, TICK_SECONDS, Wish};

#[repr(C)]
struct ShimGait {
    radius: f32,
    height: f32,
    step_height: f32,
    max_slope: f32,
    gravity: f32,
    snap: f32,
    tick_seconds: f32,
}

/// Made only by `jolt_new` and freed only on drop, which is what makes the functions that take it safe.
#[repr(transparent)]
#[derive(Clone, Copy)]
struct World(*mut c_void);

// `Vec3` is three `f32`s in C layout, as Jolt's `Float3` is. The shim checks every character's and platform's index.
unsafe extern "C" {
    safe fn jolt_new(gait: &ShimGait, max_bodies: u32) -> World;
    fn jolt_free(world: World);
    safe fn jolt_add_box(world: World, half_size: &Vec3, centre: &Vec3, yaw: f32, moving: bool);
    fn jolt_add_mesh(
        world: World,
        vertices: *const Vec3,
        vertex_count: usize,
        triangles: *const [u32; 3],
        triangle_count: usize,
    ) -> bool;
    safe fn jolt_add_character(world: World, feet: &Vec3, solid: bool);
    safe fn jolt_optimise(world: World);
    safe fn jolt_move_platform(world: World, index: usize, centre: &Vec3, yaw: f32);
    safe fn jolt_step_physics(world: World);
    safe fn jolt_step_character(world: World, index: usize, walk: &Vec3);
    safe fn jolt_read_character(world: World, index: usize, feet: &mut Vec3) -> bool;
}

struct Jolt {
    world: World,
    platforms: Vec<Platform>,
}

pub fn build(scene: &Scene, gait: &Gait) -> anyhow::Result<Box<dyn Peer>> {
    let Gait { radius, height, step_height, max_slope, gravity, .. } = *gait;
    let gait = ShimGait { radius, height, step_height, max_slope, gravity, snap: SNAP, tick_seconds: TICK_SECONDS };
    let bodies = scene.blocks.len() + scene.platforms.len() + scene.spawns.len() + 1;
    let jolt = Jolt { world: jolt_new(&gait, bodies.try_into()?), platforms: scene.platforms.clone() };
    for block in &scene.blocks {
        jolt_add_box(jolt.world, &(block.size / 2.0), &block.centre, 0.0, false);
    }
    if let Some(mesh) = &scene.mesh {
        let (vertices, triangles) = (&mesh.vertices, &mesh.triangles);
        ensure!(triangles.as_flattened().iter().all(|&corner| (corner as usize) < vertices.len()), "a bad mesh index");
        // SAFETY: the counts are the slices' own, every index is in range, and the shim copies what it reads.
        let added = unsafe {
            jolt_add_mesh(jolt.world, vertices.as_ptr(), vertices.len(), triangles.as_ptr(), triangles.len())
        };
        ensure!(added, "Jolt refused the mesh");
    }
    for platform in &scene.platforms {
        let (centre, yaw) = platform.pose(0);
        jolt_add_box(jolt.world, &(platform.block.size / 2.0), &centre, yaw, true);
    }
    for feet in &scene.spawns {
        jolt_add_character(jolt.world, feet, scene.solid_characters);
    }
    jolt_optimise(jolt.world);
    Ok(Box::new(jolt))
}

impl Peer for Jolt {
    // As in Jolt's samples, characters move before the physics step, by the velocity that platforms are about to have.
    fn advance_world(&mut self, tick: usize) {
        jolt_step_physics(self.world);
        for (index, platform) in self.platforms.iter().enumerate() {
            let (centre, yaw) = platform.pose(tick);
            jolt_move_platform(self.world, index, &centre, yaw);
        }
    }

    fn step(&mut self, character: usize, wish: Wish) {
        jolt_step_character(self.world, character, &wish.velocity);
    }

    fn read(&self, character: usize) -> (Vec3, bool) {
        let mut feet = Vec3::ZERO;
        let grounded = jolt_read_character(self.world, character, &mut feet);
        (feet, grounded)
    }
}

impl Drop for Jolt {
    fn drop(&mut self) {
        // SAFETY: this is the world's only owner, and it is not used again.
        unsafe { jolt_free(self.world) }
    }
}
