//! The mesh of the level scenes.

use std::collections::HashMap;
use std::path::Path;

use rig::scene::{Mesh, generated_level};
use surefoot_scene::Level;

/// A file's triangles, with anything animated standing still, or else the generated level.
pub fn load(path: Option<&Path>) -> anyhow::Result<Mesh> {
    let Some(path) = path else { return Ok(generated_level()) };
    let (mut mesh, mut numbers) = (Mesh::default(), HashMap::new());
    // Jolt finds a mesh's inner edges by the vertices that triangles share.
    for corners in Level::load(path)?.triangles() {
        mesh.triangles.push(corners.map(|corner| corner.as_vec3()).map(|corner| {
            *numbers.entry(corner.to_array().map(f32::to_bits)).or_insert_with(|| {
                mesh.vertices.push(corner);
                mesh.vertices.len() as u32 - 1
            })
        }));
    }
    Ok(mesh)
}
