//! Where characters start.

use anyhow::{Context, ensure};
use glam::{Vec3, vec3};
use rapier3d::parry::query::{Ray, RayCast, intersection_test};
use rapier3d::parry::shape::{Capsule, TriMesh};
use rapier3d::prelude::Pose;

use super::{DROP, Mesh};
use crate::wander::Gait;

/// X and Z of points spread evenly over a square around the origin.
pub fn grid(count: usize, side: f32) -> impl Iterator<Item = [f32; 2]> {
    let columns = (count as f32).sqrt().ceil() as usize;
    (0..count).map(move |index| {
        [index % columns, index / columns].map(|place| ((place as f32 + 0.5) / columns as f32 - 0.5) * side)
    })
}

/// Random points on a level's floors, evenly by area, with room to stand and ground all around.
pub fn on_floors(level: &Mesh, count: usize, gait: &Gait) -> anyhow::Result<Vec<Vec3>> {
    let mesh = TriMesh::new(level.vertices.clone(), level.triangles.clone()).context("the level is not a mesh")?;
    let mut area = 0.0;
    let floors: Vec<_> = mesh
        .triangles()
        .filter(|triangle| triangle.normal().is_some_and(|normal| normal.y > 0.85))
        .map(|triangle| {
            area += f64::from(triangle.area());
            (area, triangle)
        })
        .collect();
    ensure!(!floors.is_empty(), "the level has no floor: no triangle faces up along Y");

    let capsule = Capsule::new_y(gait.height / 2.0 - gait.radius, gait.radius + 0.03);
    let has_room = |feet: Vec3| {
        let pose = Pose::from_translation(feet + Vec3::Y * gait.height / 2.0);
        intersection_test(&Pose::IDENTITY, &mesh, &pose, &capsule).is_ok_and(|test| !test.intersecting)
    };
    let has_ground = |feet: Vec3| {
        [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z]
            .iter()
            .all(|side| mesh.intersects_local_ray(&Ray::new(feet + *side + Vec3::Y, Vec3::NEG_Y), 2.0))
    };
    let mut random = fastrand::Rng::with_seed(1);
    let spawns: Vec<_> = (0..count * 200)
        .map(|_| {
            let chosen = random.f64() * area;
            let triangle = floors[floors.partition_point(|(sum, _)| *sum < chosen)].1;
            let (out, across) = (random.f32().sqrt(), random.f32());
            triangle.a.lerp(triangle.b.lerp(triangle.c, across), out) + vec3(0.0, DROP, 0.0)
        })
        .filter(|feet| has_room(*feet) && has_ground(*feet))
        .take(count)
        .collect();
    ensure!(spawns.len() == count, "the level has too little floor on which a {} m character can stand", gait.height);
    Ok(spawns)
}
