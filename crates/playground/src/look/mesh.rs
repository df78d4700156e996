//! Drawable meshes from collision triangles.

use bevy::asset::RenderAssetUsages;
use bevy::mesh::PrimitiveTopology;
use bevy::prelude::*;

use super::texture::GRID_SPAN;

/// A flat-shaded mesh on which the grid keeps its true size, whatever the slope.
pub fn gridded_mesh(triangles: impl IntoIterator<Item = [Vec3; 3]>) -> Mesh {
    let (mut points, mut normals, mut uvs) = (Vec::new(), Vec::new(), Vec::new());
    for [a, b, c] in triangles {
        let Some(normal) = (b - a).cross(c - a).try_normalize() else { continue };
        let across = if normal.y.abs() > 0.999 { Vec3::X } else { Vec3::Y.cross(normal).normalize() };
        let along = normal.cross(across);
        for point in [a, b, c] {
            points.push(point);
            normals.push(normal);
            uvs.push(Vec2::new(point.dot(across), point.dot(along)) / GRID_SPAN);
        }
    }
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, points)
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, normals)
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, uvs)
}
