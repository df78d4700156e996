//! The level that is played when no file is given.

use std::f32::consts::TAU;

use glam::{Vec3, vec3};

use super::Mesh;

const ROOMS: u32 = 5;
const ROOM: f32 = 12.0;
const WALL_HEIGHT: f32 = 4.0;

/// Twenty-five rooms joined by doorways, each with round pillars, a stepped dais and a mound.
pub fn generated_level() -> Mesh {
    let mut mesh = Mesh::default();
    let side = ROOMS as f32 * ROOM;
    mesh.add_grid([ROOMS * 8; 2], |u, v| vec3(u * side, 0.0, v * side));
    for line in 0..=ROOMS {
        let doorway = if line == 0 || line == ROOMS { 0.0 } else { 1.5 };
        for room in 0..ROOMS {
            let (across, along) = (line as f32 * ROOM, room as f32 * ROOM);
            for [from, to] in [[0.0, ROOM / 2.0 - doorway], [ROOM / 2.0 + doorway, ROOM]] {
                let (low, high) = (vec3(across - 0.2, 0.0, along + from), vec3(across + 0.2, WALL_HEIGHT, along + to));
                add_block(&mut mesh, low, high);
                add_block(&mut mesh, vec3(low.z, low.y, low.x), vec3(high.z, high.y, high.x));
            }
        }
    }
    for room in 0..ROOMS * ROOMS {
        furnish(&mut mesh, vec3((room % ROOMS) as f32, 0.0, (room / ROOMS) as f32) * ROOM);
    }
    mesh
}

fn furnish(mesh: &mut Mesh, corner: Vec3) {
    for foot in [vec3(3.0, 0.0, 3.0), vec3(9.0, 0.0, 9.0)] {
        add_round(mesh, corner + foot, |_| 0.5, WALL_HEIGHT);
    }
    add_round(mesh, corner + vec3(3.0, 0.0, 9.0), |up| 2.0 * (1.0 - up) + 0.01, 0.8);
    for step in 0..3 {
        let (half, top) = (2.0 - 0.4 * step as f32, 0.2 * (step + 1) as f32);
        let centre = corner + vec3(9.0, top, 3.0);
        add_block(mesh, centre - vec3(half, 0.2, half), centre + vec3(half, 0.0, half));
    }
}

/// A sixteen-sided tube whose radius depends on the share of its height.
fn add_round(mesh: &mut Mesh, foot: Vec3, radius: impl Fn(f32) -> f32, height: f32) {
    mesh.add_grid([16, 2], |u, v| {
        let (sin, cos) = (u * TAU).sin_cos();
        foot + vec3(radius(v) * cos, v * height, radius(v) * sin)
    });
}

/// A box's top and four sides.
fn add_block(mesh: &mut Mesh, low: Vec3, high: Vec3) {
    let at = |x, y, z| low + (high - low) * vec3(x, y, z);
    mesh.add_grid([1, 1], |u, v| at(u, 1.0, v));
    mesh.add_grid([1, 1], |u, v| at(u, v, 0.0));
    mesh.add_grid([1, 1], |u, v| at(v, u, 1.0));
    mesh.add_grid([1, 1], |u, v| at(0.0, u, v));
    mesh.add_grid([1, 1], |u, v| at(1.0, v, u));
}
