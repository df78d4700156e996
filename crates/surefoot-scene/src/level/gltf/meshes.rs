//! The triangles of glTF meshes, and where GPU instancing puts them.

use std::collections::HashMap;

use glam::{DAffine3, DVec3};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked;

use super::accessor::Reader;
use super::document::{Node, item, unit_rotation, unsupported};
use crate::error::{Error, Result};
use crate::limits;
use crate::mesh::Mesh;

/// A primitive that is made of triangles. Points and lines do not collide.
struct Surface {
    mode: Mode,
    positions: usize,
    indices: Option<usize>,
}

impl Surface {
    fn of(primitive: &Primitive) -> Option<Self> {
        let Checked::Valid(mode @ (Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan)) = primitive.mode else {
            return None;
        };
        let positions = primitive.attributes.get(&Checked::Valid(Semantic::Positions))?.value();
        Some(Self { mode, positions, indices: primitive.indices.map(|indices| indices.value()) })
    }

    fn triangle_count(&self, reader: &Reader) -> Result<u64> {
        let accessor = self.indices.unwrap_or(self.positions);
        let corners = reader.count(accessor)?;
        let triangles = if self.mode == Mode::Triangles { corners / 3 } else { corners.saturating_sub(2) };
        limits::check(triangles, limits::TRIANGLES, "triangles")
            .map_err(|error| error.about(format!("accessor {accessor} has a count of {corners}")))?;
        Ok(triangles)
    }

    fn corners_of(&self, triangle: usize) -> [usize; 3] {
        match self.mode {
            Mode::TriangleStrip => [triangle, triangle + 1 + triangle % 2, triangle + 2 - triangle % 2],
            Mode::TriangleFan => [triangle + 1, triangle + 2, 0],
            _ => [3 * triangle, 3 * triangle + 1, 3 * triangle + 2],
        }
    }

    fn add_to(&self, mesh: &mut Mesh, reader: &Reader) -> Result<()> {
        self.refuse_without_data(reader)?;
        let positions = reader.elements::<3>(self.positions)?;
        let indices = self.indices.map(|accessor| reader.elements::<1>(accessor)).transpose()?;
        let mut renumbered = HashMap::new();
        for triangle in 0..self.triangle_count(reader)? as usize {
            let corners = self.corners_of(triangle).map(|i| indices.as_ref().map_or(i, |all| all.get(i)[0] as usize));
            if let Some(stray) = corners.iter().find(|&&corner| corner >= positions.count) {
                return Err(Error::new(format!("a triangle uses vertex {stray}, but there are {}", positions.count)));
            }
            mesh.indices.push(corners.map(|corner| {
                *renumbered.entry(corner).or_insert_with(|| {
                    mesh.vertices.push(positions.get(corner).into());
                    mesh.vertices.len() as u32 - 1
                })
            }));
        }
        Ok(())
    }

    /// Compressed geometry leaves its accessors empty, which would otherwise read as a heap of zeros.
    fn refuse_without_data(&self, reader: &Reader) -> Result<()> {
        let accessor = item(&reader.document.accessors, self.positions, "accessor")?;
        if accessor.buffer_view.is_some() || accessor.sparse.is_some() {
            return Ok(());
        }
        Err(match reader.document.extensions_used.iter().find(|name| name.contains("compression")) {
            Some(extension) => unsupported(extension),
            None => Error::new(format!("accessor {} has no data for its vertices", self.positions)),
        })
    }
}

fn surfaces(reader: &Reader, mesh: usize) -> Result<Vec<Surface>> {
    Ok(item(&reader.document.meshes, mesh, "mesh")?.primitives.iter().filter_map(Surface::of).collect())
}

/// What a mesh claims to hold, found without loading a buffer.
pub(super) fn triangle_count(reader: &Reader, mesh: usize) -> Result<u64> {
    surfaces(reader, mesh)?.iter().map(|surface| surface.triangle_count(reader)).sum()
}

pub(super) fn read(reader: &Reader, index: usize) -> Result<Mesh> {
    let mut mesh = Mesh::default();
    for surface in surfaces(reader, index)? {
        surface.add_to(&mut mesh, reader).map_err(|error| error.about(format!("mesh {index}")))?;
    }
    Ok(mesh)
}

fn instance_attribute(node: &Node, name: &str) -> Option<usize> {
    node.extensions.instancing.as_ref()?.attributes.get(name).copied()
}

pub(super) fn instance_count(reader: &Reader, node: &Node) -> Result<u64> {
    let attributes = node.extensions.instancing.iter().flat_map(|instancing| instancing.attributes.values());
    let counts = attributes.map(|&accessor| reader.count(accessor)).collect::<Result<Vec<_>>>()?;
    if counts.windows(2).any(|pair| pair[0] != pair[1]) {
        return Err(Error::new("its instancing accessors differ in count"));
    }
    Ok(counts.first().copied().unwrap_or(1))
}

/// Each instance's transform within its node.
pub(super) fn instances(reader: &Reader, node: &Node) -> Result<Vec<DAffine3>> {
    let vectors = |name| instance_attribute(node, name).map(|accessor| reader.all::<3>(accessor)).transpose();
    let (translations, scales) = (vectors("TRANSLATION")?, vectors("SCALE")?);
    let rotations = instance_attribute(node, "ROTATION").map(|accessor| reader.all::<4>(accessor)).transpose()?;
    let instance = |index: usize| {
        DAffine3::from_scale_rotation_translation(
            scales.as_ref().map_or(DVec3::ONE, |all| all[index].into()),
            unit_rotation(rotations.as_ref().map_or([0.0, 0.0, 0.0, 1.0], |all| all[index])),
            translations.as_ref().map_or(DVec3::ZERO, |all| all[index].into()),
        )
    };
    Ok((0..instance_count(reader, node)? as usize).map(instance).collect())
}
