//! What a level file holds: fixed triangles, and pieces that are bodies of their own.

use std::sync::Arc;

use glam::{DAffine3, DMat3, DQuat, DVec3};
use surefoot::{Pose, Shape};

use super::joint::Joint;
use crate::error::Result;
use crate::limits;
use crate::mesh::Mesh;

#[derive(Default)]
pub(super) struct Content {
    pub fixed: Mesh,
    pub pieces: Vec<Piece>,
    /// Whether any of it comes from a physics extension.
    pub has_declared: bool,
    /// What the user should know about parts of the file that were left out.
    pub notes: Vec<String>,
}

/// A node that moves, is solid or is a trigger. Its geometry is in its joint's frame, or else in the level's.
#[derive(Clone, Debug)]
pub(crate) struct Piece {
    pub name: String,
    pub joint: Option<Arc<Joint>>,
    pub is_trigger: bool,
    pub(super) mesh: Mesh,
    pub(super) solids: Vec<(Arc<Solid>, DAffine3)>,
}

impl Piece {
    pub fn triangle_count(&self) -> usize {
        self.meshes().map(|(mesh, _)| mesh.indices.len()).sum()
    }

    /// What it collides as, moved by `transform`.
    pub fn shape(&self, transform: &DAffine3) -> Result<Shape> {
        let mesh = (!self.mesh.indices.is_empty()).then(|| self.mesh.shape(transform));
        let solids = self.solids.iter().map(|(solid, own)| solid.moved(&(*transform * *own)));
        let mut parts = mesh.into_iter().chain(solids).collect::<Result<Vec<_>>>()?;
        match parts.len() {
            1 => Ok(parts.remove(0)),
            _ => Ok(Shape::compound(parts.into_iter().map(|part| (Pose::IDENTITY, part)))?),
        }
    }

    /// Its triangles within the level at time 0.
    pub(super) fn triangles_at_start(&self) -> impl Iterator<Item = [DVec3; 3]> + Clone + '_ {
        let start = self.joint.as_ref().map_or(DAffine3::IDENTITY, |joint| joint.at(0.0));
        self.meshes().flat_map(move |(mesh, own)| {
            let placed = start * own;
            mesh.triangles().map(move |corners| corners.map(|corner| placed.transform_point3(corner)))
        })
    }

    pub(super) fn starts_in_range(&self) -> bool {
        self.triangles_at_start().flatten().flat_map(|corner| corner.to_array()).all(limits::in_range)
    }

    fn meshes(&self) -> impl Iterator<Item = (&Mesh, DAffine3)> + Clone {
        let solids = self.solids.iter().map(|(solid, own)| (&solid.surface, *own));
        [(&self.mesh, DAffine3::IDENTITY)].into_iter().chain(solids)
    }
}

/// A convex shape, which unlike a mesh has an inside.
#[derive(Debug)]
pub(super) struct Solid {
    shape: Shape,
    pub surface: Mesh,
}

impl Solid {
    pub fn new(shape: Shape) -> Arc<Self> {
        Arc::new(Self { surface: Mesh::of_triangles(shape.triangles()), shape })
    }

    fn moved(&self, transform: &DAffine3) -> Result<Shape> {
        let DMat3 { x_axis, y_axis, z_axis } = transform.matrix3;
        let mirror = transform.matrix3.determinant().signum();
        let scale = DVec3::new(x_axis.length() * mirror, y_axis.length(), z_axis.length());
        let (x, y, z) = (x_axis / scale.x, y_axis / scale.y, z_axis / scale.z);
        let is_square = [x.dot(y), y.dot(z), z.dot(x)].iter().all(|cosine| cosine.abs() < 1e-6);
        // A shape can be scaled and posed, but not sheared or flattened.
        if !is_square || scale.abs().min_element() < 1e-9 {
            return self.surface.hull(transform);
        }
        let pose = Pose::new(transform.translation, DQuat::from_mat3(&DMat3::from_cols(x, y, z)).normalize());
        Ok(Shape::compound([(pose, self.shape.scaled(scale)?)])?)
    }
}
